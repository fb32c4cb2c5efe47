//! Armour and field saves.

use provost_engine::Stream;

use crate::prelude::*;
use crate::profile::NO_SAVE;

pub const RULE: RuleId = "necromunda.saves";

/// The score that saves one wound.
#[derive(Clone, Copy, Hash)]
pub struct Save {
    pub need: u8,
    pub is_field: bool,
    /// The dice that are rolled, all of which have to pass.
    pub dice: i32,
}

/// What cover adds to the victim's armour.
pub fn shelter(cx: &mut Cx, strike: &Strike) -> Flow<i32> {
    if !matches!(strike.delivery, Delivery::Template | Delivery::Blast)
        || cx.reading(Value::CoverNeverSaves)
    {
        return Ok(0);
    }
    let cover = match strike.attacker.filter(|_| strike.delivery == Delivery::Template) {
        Some(firer) => facts::cover(strike.game, cx, firer, strike.whom(), RULE)?,
        None => facts::shelter(cx, strike.victim, strike.whom(), RULE),
    };
    if cover > 0 {
        cx.working().step(RULE, say!("cover adds {} to {}'s save", cover, strike.victim.id));
    }
    Ok(cover)
}

pub fn field(cx: &mut Cx, victim: &Scene, blow: &Blow) -> i32 {
    if blow.field_saves { victim.value(cx, Value::FieldSave, NO_SAVE) } else { NO_SAVE }
}

/// Rolls a field for each hit, if its wearer does so before the wound rolls, and drops the hits
/// that it stops. Gives whether that was all of them.
pub fn on_being_hit(cx: &mut Cx, strike: &Strike, blows: &mut Vec<Blow>) -> Flow<bool> {
    // It is never the default, so only a search comes to it.
    if !cx.is_searching() || !cx.muster.could_change_for(strike.victim.id, None, Value::WearsAField)
    {
        return Ok(false);
    }
    let scene = strike.defending();
    if !blows.iter().any(|blow| field(cx, &strike.sides(blow).1, blow) < NO_SAVE)
        || !scene.has(cx, Value::WearsAField)
        || cx.forks().option(2) == 0
    {
        return Ok(false);
    }
    cx.forks().keep_apart();
    let each = scene.value(cx, Value::FieldDice, 1);
    let ask = strike.ask(&keys::SAVE, RULE).rerolled(scene.reroll(cx, Value::SaveDice));
    let mut dice = Stream::new(ask, each * blows.len() as i32, false);
    for blow in std::mem::take(blows) {
        let need = field(cx, &strike.sides(&blow).1, &blow);
        if need >= NO_SAVE {
            blows.push(blow);
            continue;
        }
        cx.working().step(RULE, say!("{}'s field stops a hit on {}+", strike.victim.id, need));
        let mut is_stopped = true;
        for _ in 0..each {
            is_stopped &= cx.rolls().next(&mut dice, need.max(2) as u8)?;
        }
        match is_stopped {
            true => drop(scene.happen(cx, Moment::FieldSaves)?),
            false => blows.push(Blow { is_past_saving: true, ..blow }),
        }
    }
    cx.rolls().close(dice, 0);
    cx.forks().keep_apart();
    if blows.is_empty() {
        // The attacker may have rolled to wound meanwhile.
        cx.rolls().allow(strike.ask(&keys::WOUND, RULE));
    }
    Ok(blows.is_empty())
}

/// The save that the victim takes, which by default is the better, if a die can make either.
pub fn against(cx: &mut Cx, strike: &Strike, blow: &Blow, shelter: i32) -> Flow<Option<Save>> {
    let (victim, scene) = (strike.victim, strike.sides(blow).1);
    if blow.is_past_saving {
        return Ok(None);
    }
    let (field, mut armour) = (field(cx, &scene, blow), NO_SAVE);
    if blow.armour_saves {
        let printed = victim.stat(cx, victim.stats.save, "Sv", RULE)?.min(NO_SAVE);
        let worn = scene.value(cx, Value::ArmourSave, printed).min(NO_SAVE);
        let bonus = shelter + scene.value(cx, Value::SaveRoll, 0);
        armour = scene.value(cx, Value::ModifiedSave, worn - bonus - blow.piercing);
    }
    let has_a_choice = field.max(armour) < NO_SAVE && scene.has(cx, Value::WearsAField);
    let is_field = (field < armour) != (has_a_choice && cx.forks().option(2) == 1);
    let (need, dice) = match is_field {
        true => (field.max(2), scene.value(cx, Value::FieldDice, 1)),
        false => (armour.max(2), 1),
    };
    cx.working().step(
        RULE,
        match need {
            ..NO_SAVE => say!("{} saves on {}+ against AP {}", victim.id, need, blow.piercing),
            _ => say!("{} has no save", victim.id),
        },
    );
    if blow.armour_saves {
        scene.happen(cx, Moment::SaveDue)?;
    }
    Ok((need < NO_SAVE).then_some(Save { need: need as u8, is_field, dice }))
}
