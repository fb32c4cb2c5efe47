//! Doing what a rule says happens to a fighter.

use provost_engine::{Bearing, Cell, Done};

use crate::fighter::{Combat, mark};
use crate::prelude::*;
use crate::procedures::activation;
use crate::procedures::injury::{self, Injury};
use crate::procedures::{darkness, dazzling, hits, interrupts, throwing};
use crate::profile::Strength;
use crate::vocabulary::Deed;
use crate::{accessories, writes};

/// What the rules have left for the procedure in hand to act on.
#[derive(Clone, Copy, Default)]
pub struct Upshot {
    pub avoids: bool,
    pub passes: bool,
    /// The rule that stopped the action.
    pub stopped: Option<Held>,
    /// How far the fighter may move, and by which rule.
    pub stride: Option<(Inches, RuleId)>,
    /// Whether that counts as moving.
    pub stirs: bool,
    /// How much of the move may be along the table, if not all.
    pub across: Option<Inches>,
    /// The fighter whose activation is over.
    pub ends: Option<UnitId>,
}

pub fn perform(game: &Necromunda, cx: &mut Cx, done: Done, upshot: &mut Upshot) -> Flow {
    let (fighter, rule, amount) = (&game[done.to.unit], done.by.id, done.amounts[0]);
    let deed = Deed::from(done.deed);
    let is_a_cost = matches!(deed, Deed::Spends | Deed::SpendsOnce);
    if cx.is(fighter.out) && !is_a_cost {
        return Ok(());
    }
    if !is_a_cost {
        let words = Deed::TERMS[deed as usize].name().split(" #").next().unwrap_or_default();
        cx.working().fired(
            rule,
            match amount {
                0 => say!("{}: {} {}", done.by.printed, fighter.id, words),
                _ => say!("{}: {} {} {}", done.by.printed, fighter.id, words, amount),
            },
        );
    }
    match deed {
        Deed::Avoids => upshot.avoids = true,
        Deed::MayAvoid => upshot.avoids |= cx.forks().option(2) == 0,
        Deed::Passes => upshot.passes = true,
        Deed::IsStopped => upshot.stopped = Some(done.by),
        Deed::Moves | Deed::IsPlaced => {
            upshot.stride = Some((Inches::whole(amount.clamp(0, 1_000)), rule));
            upshot.stirs = deed == Deed::Moves;
        }
        Deed::Descends => {
            let [down, across] = [amount, done.amounts[1]].map(|inches| inches.clamp(0, 1_000));
            upshot.stride = Some((Inches::whole(down + across), rule));
            (upshot.across, upshot.stirs) = (Some(Inches::whole(across)), true);
        }
        Deed::Spends | Deed::SpendsOnce => {
            let cost = (amount, deed == Deed::SpendsOnce);
            activation::spend_on_rule(cx, &game.scene(fighter), done.by, cost)?;
            if !cx.is(game.turn.order) {
                interrupts::address(game, cx, done.by, done.other.map(|other| other.unit));
            }
        }
        Deed::Ends => upshot.ends = Some(fighter.id),
        Deed::Hides => {
            let is_hidden = darkness::hide(game, cx, fighter);
            cx.reset(fighter.lurking, is_hidden);
        }
        Deed::IsRevealed => darkness::reveal(cx, fighter),
        Deed::IsThrown => throwing::throw(game, cx, fighter, rule)?,
        Deed::IsDisplaced => throwing::displace(game, cx, fighter, rule)?,
        Deed::Recovers => put_status(cx, fighter.broken, false),
        Deed::MayStayUp if cx.has_changed(fighter.pinned) && cx.forks().option(2) == 1 => {
            cx.set(fighter.pinned, false);
        }
        Deed::MayStayUp => {}
        Deed::Orders => interrupts::order(game, cx, &done)?,
        Deed::Rallies => rally_friends(game, cx, fighter, amount, done.by),
        Deed::LosesReady => {
            cx.reset(fighter.activated, true);
            cx.reset(fighter.grouped, false);
        }
        Deed::TakesAHit => {
            cx.involve(Bearing::FIGHTING | Bearing::FOUGHT);
            let arm =
                Arm::plain("the blow", Strength::Fixed(amount), 0, done.amounts[1].clamp(0, 100));
            let delivery = if done.is_own { Delivery::Hazard } else { Delivery::Melee };
            hits::resolve(cx, &Strike { delivery, ..Strike::hazard(game, fighter, &arm) }, &[0])?;
        }
        Deed::FleshWound => injury::flesh_wound(game, cx, fighter)?,
        Deed::InjuryRoll => injury::roll_alone(game, cx, fighter, rule)?,
        Deed::GoesOut => injury::suffer(game, cx, fighter, Injury::Out)?,
        Deed::DiscardsFlesh => discard_flesh(cx, fighter),
        Deed::RegainsWound => regain_wound(cx, fighter),
        Deed::IsTreated => {
            let is_hurt = cx.wounds_of(fighter.model()) < cx.full_wounds(fighter.model());
            match is_hurt && (!cx.is(fighter.flesh) || cx.forks().option(2) == 0) {
                true => regain_wound(cx, fighter),
                false => discard_flesh(cx, fighter),
            }
        }
        Deed::IsPinned if game.is_active(cx, fighter) => put_status(cx, fighter.pinned, true),
        Deed::IsPinned => {}
        Deed::StandsUp => put_status(cx, fighter.pinned, false),
        Deed::IsWebbed => {
            game.put_down(cx, fighter);
            put_status(cx, fighter.webbed, true);
        }
        Deed::IsBlinded | Deed::IsBlindedNow => {
            let is_late = deed == Deed::IsBlinded && cx.before(fighter.activated) != 0;
            fighter.dazzle(cx, is_late);
        }
        Deed::Dazzles => dazzling::dazzle(game, cx, &done)?,
        Deed::MarksWeapon => {
            done.to.weapon.into_iter().for_each(|weapon| accessories::mark(cx, fighter, weapon))
        }
        Deed::IsConcussed => put_status(cx, fighter.concussed, true),
        Deed::IsDisarmed => put_status(cx, fighter.disarmed, true),
        Deed::DropsItsGuard => mark(cx, fighter.combat, Combat::Disarmed as i32),
        Deed::IsEntangled => mark(cx, fighter.combat, Combat::Entangled as i32),
        Deed::CatchesFire => fighter.ignite(cx),
        Deed::OwesNerve => cx.add(fighter.nerve_owed, 1),
    }
    Ok(())
}

fn discard_flesh(cx: &mut Cx, fighter: &Fighter) {
    if cx.is(fighter.flesh) {
        cx.add(fighter.flesh, -1);
    }
}

fn regain_wound(cx: &mut Cx, fighter: &Fighter) {
    let left = (cx.wounds_of(fighter.model()) + 1).min(cx.full_wounds(fighter.model()));
    cx.set(cx.wounds(fighter.id).cell(0), left);
}

fn rally_friends(game: &Necromunda, cx: &mut Cx, leader: &Fighter, inches: i32, rule: Held) {
    use provost_engine::Witness;
    // The rules don't say whether a fighter is its own friend.
    if cx.is(leader.broken) && cx.forks().option(2) == 1 {
        put_status(cx, leader.broken, false);
    }
    for friend in game.friends(leader) {
        if !cx.is(friend.broken) {
            continue;
        }
        let shown = game.scene(leader).is_within(cx, leader.id, friend.id, inches);
        if shown.unwrap_or_else(|| cx.rules().is_nearby(friend.id, friend.id, rule)) {
            put_status(cx, friend.broken, false);
        }
    }
}

pub fn writes(game: &Necromunda, cx: &Cx, deed: Deed, unit: UnitId) -> Vec<Cell> {
    let (fighter, turn) = (&game[unit], &game.turn);
    let harm = || writes::harm(game, cx, unit);
    match deed {
        Deed::Avoids | Deed::MayAvoid | Deed::Passes | Deed::Spends | Deed::SpendsOnce => {
            Vec::new()
        }
        Deed::Ends => vec![turn.actions],
        Deed::Recovers => vec![fighter.broken],
        Deed::IsDisplaced => harm(),
        Deed::Hides => vec![fighter.hidden, fighter.lurking],
        Deed::IsRevealed => writes::discovery(cx, fighter),
        Deed::IsThrown => {
            let struck = throwing::struck(cx).into_iter().chain([unit]);
            struck.flat_map(|victim| writes::harm(game, cx, victim)).collect()
        }
        Deed::IsStopped => vec![turn.sequel, turn.actions],
        Deed::Moves | Deed::IsPlaced | Deed::Descends => cx.placed_cell(unit).into_iter().collect(),
        Deed::Orders => vec![turn.order],
        Deed::Dazzles => dazzling::writes(game, cx, fighter),
        Deed::MarksWeapon => fighter.guns.iter().filter_map(|gun| gun.marked).collect(),
        Deed::Rallies => game.gang(fighter.player).map(|friend| friend.broken).collect(),
        Deed::LosesReady => vec![fighter.activated, fighter.grouped],
        Deed::TakesAHit | Deed::FleshWound | Deed::InjuryRoll | Deed::GoesOut => harm(),
        Deed::DiscardsFlesh => vec![fighter.flesh],
        Deed::RegainsWound | Deed::IsTreated => vec![fighter.flesh, cx.wounds(unit).whole()],
        Deed::IsPinned | Deed::StandsUp | Deed::MayStayUp => vec![fighter.pinned],
        Deed::IsWebbed => [harm(), vec![fighter.webbed]].concat(),
        Deed::IsBlinded | Deed::IsBlindedNow => {
            vec![fighter.blind, fighter.dazzled, fighter.activated]
        }
        Deed::IsConcussed => vec![fighter.concussed],
        Deed::IsDisarmed => vec![fighter.disarmed],
        Deed::DropsItsGuard | Deed::IsEntangled => vec![fighter.combat],
        Deed::CatchesFire => {
            [vec![fighter.burning, fighter.lit], writes::discovery(cx, fighter)].concat()
        }
        Deed::OwesNerve => vec![fighter.nerve_owed],
    }
}
