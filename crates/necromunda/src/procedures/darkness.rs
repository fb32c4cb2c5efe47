//! Being Hidden, and how far fighters see.

use provost_engine::{Muster, Problem};

use crate::measure::Length;
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.visibility";

/// How near a fighter who has hidden in a lit battle has to be.
const IN_THE_LIGHT: Inches = Inches::whole(3);

/// The conditions of a battle in the dark.
#[derive(Clone, Copy)]
pub struct Visibility {
    pub inches: Inches,
    /// In the ash wastes every shot has its Long Accuracy.
    pub is_outdoors: bool,
}

impl Visibility {
    /// Reads `meta visibility:`, which a game that was sealed without the rule goes without.
    pub fn read(muster: &Muster, problems: &mut Vec<Problem>) -> Option<Visibility> {
        muster.ruleset.revision_name(RULE)?;
        let (text, place) = muster.meta("visibility")?;
        let text = text.to_lowercase();
        let words: Vec<&str> =
            text.split([' ', ',', '"']).filter(|word| !word.is_empty()).collect();
        let read = match words[..] {
            [inches] | [inches, "ash", "wastes"] => Inches::parse(inches).filter(|it| it.0 >= 0),
            _ => None,
        };
        if read.is_none() {
            let help = "write `meta visibility: 6`, or `meta visibility: 12, ash wastes`";
            problems.push(Problem::new(place, "the visibility is a number of inches").help(help));
        }
        Some(Visibility { inches: read?, is_outdoors: words.len() > 1 })
    }
}

/// Hides a fighter, unless something on it gives off light.
pub fn hide(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> bool {
    let is_hidden =
        game.scene(fighter).denied(cx, Value::BeHidden).is_none() && !cx.is(fighter.burning);
    cx.reset(fighter.hidden, is_hidden);
    is_hidden
}

pub fn reveal(cx: &mut Cx, fighter: &Fighter) {
    if cx.may_be_set(fighter.hidden) {
        cx.reset(fighter.hidden, false);
    }
    cx.forget(fighter.lurking);
}

/// Reveals an attacker: for any shot but a quiet one, and for a blow only if its weapon shines.
pub fn attack(cx: &mut Cx, scene: &Scene) {
    let fighter = scene.fighter();
    if !cx.may_be_set(fighter.hidden) {
        return;
    }
    let is_noticed = match scene.own.moments.has(Moment::Shooting) {
        true => scene.denied(cx, Value::GivesAway).is_none(),
        false => scene.has(cx, Value::GivesAway),
    };
    if is_noticed {
        reveal(cx, fighter);
        cx.working().step(RULE, say!("{} is Revealed", fighter.id));
    }
}

/// How far away a fighter makes out one who is Hidden.
pub fn sight(cx: &mut Cx, scene: &Scene) -> Inches {
    let usual = scene.game.visibility.map_or(IN_THE_LIGHT, |dark| dark.inches);
    let more = Inches::whole(scene.value(cx, Value::NightSight, 0));
    Inches(usual.0.saturating_add(more.0))
}

/// Whether a target is Hidden, and out of sight at a range that the log gives.
fn is_lost(cx: &mut Cx, scene: &Scene, whom: facts::Whom, range: Option<Length>) -> Option<Inches> {
    let (hidden, range) = (scene.game[whom.0].hidden, range?);
    if !cx.may_be_set(hidden) && !cx.has_changed(hidden) {
        return None;
    }
    let most = sight(cx, scene);
    // The first of two pistols may have lit it up, but both were declared together.
    (range.exceeds(cx, most) && cx.before(hidden) != 0 && !facts::is_so(cx, &keys::LIT, whom, RULE))
        .then_some(most)
}

/// Faults a shot or a charge at a fighter who can't be made out.
pub fn check(cx: &mut Cx, scene: &Scene, whom: facts::Whom, range: Option<Length>) -> Flow {
    let Some(most) = is_lost(cx, scene, whom, range) else { return Ok(()) };
    cx.faults().hint("write `lit: yes` if it stands in the light of a flare");
    cx.faults()
        .breach(RULE, say!("{} is Hidden, and {} sees only {}", whom.0, scene.own.unit, most))
}

/// Whether the shooter may have been unable to make out a nearer enemy.
pub fn may_overlook(cx: &mut Cx, scene: &Scene, other: &Fighter, range: Option<Length>) -> bool {
    cx.is(other.hidden) && {
        let most = sight(cx, scene);
        range.is_none_or(|range| !range.is_within(cx, most))
    }
}

#[cfg(test)]
mod tests;
