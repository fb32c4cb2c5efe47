//! Beasts, which activate and leave the battle with their owners.

use provost_engine::{Muster, Problem, WITHIN, Witness, nearest};

use crate::fighter::card;
use crate::prelude::*;
use crate::procedures::{activation, round};

#[derive(Clone, Copy)]
pub struct Pet {
    pub rule: RuleId,
    /// `None` if the log doesn't say.
    pub owner: Option<UnitId>,
}

pub fn find_owners(muster: &Muster, fighters: &mut [Fighter], problems: &mut Vec<Problem>) {
    for id in muster.units() {
        let unit = &muster[id];
        let natives = card(muster, id).flat_map(|line| muster.natives_on(line));
        let rules = natives.filter(|own| own.0 == Native::Pet.id()).map(|own| own.1);
        let Some(held) = rules.max_by_key(|held| muster.name(held.text).len()) else { continue };
        let name = muster.name(held.text);
        let friends =
            || muster.units().filter(|&other| other != id && muster[other].player == unit.player);
        let owner = friends().find(|&other| muster[other].name.to_lowercase() == name);
        if owner.is_none() && !name.is_empty() {
            let message = format!("{}'s owner, `{name}`, isn't in its crew", unit.name);
            let help = match nearest(name, friends().map(|other| &*muster[other].name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "a beast is fielded only with its owner".to_owned(),
            };
            problems.push(Problem::new(unit.place, message).help(help));
        }
        fighters[id.index()].pet = Some(Pet { rule: held.id, owner });
        owner.into_iter().for_each(|owner| fighters[owner.index()].pets.push(id));
    }
}

/// Lets a Ready beast act in its owner's turn, and says whether it does.
pub fn joins_its_owner(game: &Necromunda, cx: &mut Cx, beast: &Fighter) -> Flow<bool> {
    let Some(pet) = beast.pet.filter(|_| !cx.is(beast.activated)) else { return Ok(false) };
    match pet.owner.map(|owner| &game[owner]) {
        None => {
            cx.forks().trust();
            round::enter_action_phase(cx)?;
        }
        Some(owner) if cx.is(owner.activated) => return Ok(false),
        Some(owner) => {
            if !cx.is(owner.grouped) {
                activation::take_turn(game, cx, owner)?;
                cx.set(owner.grouped, true);
            }
            call(game, cx, owner);
        }
    }
    cx.played_native(pet.rule, Native::Pet);
    cx.working().fired(pet.rule, say!("{} acts in its owner's turn", beast.id));
    Ok(true)
}

/// Adds a fighter's Ready beasts to its activation.
pub fn call(game: &Necromunda, cx: &mut Cx, owner: &Fighter) {
    for beast in owner.pets.iter().map(|&beast| &game[beast]) {
        if !cx.is(beast.activated) && !cx.is(beast.out) {
            cx.set(beast.grouped, true);
        }
    }
}

pub fn is_near_its_owner(
    cx: &mut Cx,
    scene: &Scene,
    beast: &Fighter,
    inches: i32,
    rule: RuleId,
) -> bool {
    let (owner, ask) = (beast.pet.and_then(|pet| pet.owner), WITHIN.by(rule).anywhere());
    let shown = owner.and_then(|owner| scene.is_within(cx, beast.id, owner, inches));
    let stated = |cx: &Cx| {
        Some(facts::listed(cx, ask)?.iter().any(|&near| owner.is_none_or(|owner| owner == near)))
    };
    shown.or_else(|| stated(cx)).unwrap_or_else(|| {
        let why = say!("this fits only if {} ended near its owner", beast.id);
        cx.forks().ask_the_table(ask, owner.map_or(0, UnitId::stored)).is_ok()
            && cx.forks().suppose(2, rule, why) == 1
    })
}

/// An incident's log may leave the beast out, and a list may not say whose it is.
pub fn is_attended(cx: &mut Cx, scene: &Scene, owner: &Fighter, inches: i32) -> bool {
    let may_be_its = |beast: &&Fighter| {
        beast.pet.is_some_and(|pet| pet.owner.is_none_or(|known| known == owner.id))
    };
    let mut beasts = scene.game.friends(owner).filter(may_be_its).peekable();
    cx.forks().trust();
    beasts.peek().is_none()
        || beasts.any(|beast| {
            cx.before(beast.out) == 0
                && scene.is_within(cx, owner.id, beast.id, inches) != Some(false)
        })
}
