//! Charging into close combat.

use super::activation::{self, Cost, Kind, Sequel};
use super::targeting;
use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub static RULE: Rule<Hook> = core_rule(
    "necromunda.charge",
    "A charge moves up to M and a D3. On contact a free Fight follows, and a Pinned enemy stands.",
    &[
        Revision { name: "2023", note: "The Fight is compulsory.", hooks: &[] },
        Revision {
            name: "optional-fight",
            note: "The Fight may be declined, as before 2022.",
            hooks: &[Hook::Reads(Reading::FightAfterChargeOptional)],
        },
    ],
);

/// Rolls a D3, written as `d3:` or as a D6 under `roll:`.
pub fn d3(cx: &mut Cx, rule: RuleId) -> Flow<i32> {
    let key = if cx.mentions(&keys::ROLL) { &keys::ROLL } else { &keys::D3 };
    Ok((i32::from(cx.die(key.by(rule), Cuts::NONE.at(3).at(5))?) + 1) / 2)
}

pub fn charge(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, targets: &[UnitId]) -> Flow {
    cx.involve(Scope::Unit(fighter.id), Bearing::MOVEMENT);
    activation::spend(game, cx, fighter, Kind::Charge, Cost::Double)?;
    for target in targets.iter().map(|&it| &game[it]) {
        if target.player == fighter.player {
            cx.foul(RULE.id, say!("{} isn't an enemy of {}", target.id, fighter.id))?;
        }
        targeting::check_present(cx, target, RULE.id)?;
    }
    let whom = (targets[0], true);
    let unseen = facts::is_denied(cx, &keys::SIGHT, whom, RULE.id);
    cx.set(game.turn.charged_unseen, unseen);
    cx.declared()?;
    let movement = fighter.stat(cx, fighter.stats.movement, "M", RULE.id)?;
    let most = Inches(movement.0 + Inches::whole(d3(cx, RULE.id)?).0);
    cx.step(RULE.id, say!("{} can charge {}", fighter.id, most));
    let short_by = match facts::range(cx, whom, RULE.id) {
        Some(range) => range.0 - most.0,
        None => cx.option(2) as i32,
    };
    let mut sequel = Sequel::Closed;
    if short_by > 0 {
        cx.step(RULE.id, say!("the charge stops short of {}", targets[0]));
        let reaches = fighter.guns.iter().any(|gun| game.arm(gun.weapon).is(Quality::Reaches));
        let finishes = short_by <= Inches::whole(1).0 && cx.is(game[targets[0]].down);
        sequel = if reaches || finishes { Sequel::Closed } else { Sequel::None };
    }
    for target in targets.iter().map(|&it| &game[it]).filter(|_| short_by <= 0) {
        if target.player == fighter.player || target.is_casualty(cx) {
            continue;
        }
        if cx.is(target.pinned) {
            cx.set(target.pinned, false);
            mark(cx, target.combat, Combat::StoodUp as i32);
            cx.step(RULE.id, say!("{} stands to meet the charge", target.id));
        }
        game.engage(cx, fighter, target);
        cx.step(RULE.id, say!("{} engages {}", fighter.id, target.id));
        sequel = Sequel::Charged;
    }
    cx.set(game.turn.sequel, sequel as i32);
    Ok(())
}

/// Faults an activation that ends between a charge and its Fight.
pub fn check_fought(game: &Necromunda, cx: &mut Cx) -> Flow {
    let acting = UnitId::from_stored(cx.get(game.turn.acting));
    if let Some(fighter) = acting.map(|it| &game[it])
        && !game.reads(Reading::FightAfterChargeOptional)
        && game.sequel(cx) == Sequel::Charged
        && game.is_engaged(cx, fighter)
    {
        cx.gap(RULE.id, say!("{} charged into contact, and has to fight first", fighter.id))?;
    }
    Ok(())
}

#[test]
fn contact_makes_a_fight_compulsory() {
    play(
        "charge kade at grim
           range: 7
           d3: 2
           => kade engaged grim
         move vex # breach: necromunda.charge",
    );
    play(
        "charge kade at grim
           range: 7
           roll: 2
           => kade not engaged",
    );
}
