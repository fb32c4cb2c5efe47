//! Animosity.

use crate::procedures::damage::Hits;
use provost_engine::{Cuts, Cx, Flow, Held, Inches, Party, Rolled, UnitId, say};

use crate::Fantasy;
use crate::bookkeeping::Chore;
use crate::core_rules::MOVEMENT;
use crate::keys::{HITS, ROLL, SQUABBLE};
use crate::procedures::compulsion::stop_short;
use crate::procedures::movement::{Moved, is_crabwise};
use crate::procedures::pools::roll_each;
use crate::procedures::turn::{Phase, dead_end};
use crate::profile::Stat;
use crate::vocabulary::{Moment, Native, Value};

const ID: &str = "fantasy.animosity";
/// A smaller unit keeps the peace.
const LEAST_MODELS: i32 = 5;

impl Fantasy {
    fn animosity(&self, cx: &mut Cx, unit: UnitId) -> Option<Held> {
        let is_unruly = |member: &UnitId| self[*member].is_unruly;
        let could = is_unruly(&unit)
            || self.joiners.iter().any(is_unruly)
            || self.could_have(cx, unit, Value::AnimosityCheck);
        could.then(|| self.native(cx, &self.scene(Party::unit(unit)), Native::Animosity)).flatten()
    }

    /// The rule by which a free unit owes a check before it moves, and the mark that this leaves.
    pub(crate) fn owed_before_moving(&self, cx: &mut Cx, unit: UnitId) -> Option<(Held, Chore)> {
        let rule =
            self.animosity(cx, unit).filter(|_| self.models_left(cx, unit) >= LEAST_MODELS)?;
        Some((rule, Chore::CheckedAnimosity))
    }

    /// The checks follow the charges, but for those that a check brings on.
    pub(crate) fn before_charging(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if !cx.muster.could_change(Value::AnimosityCheck) {
            return Ok(());
        }
        let turn = &self[unit].turn;
        let mut friends =
            cx.muster.units().filter(|&other| self[other].player == self[unit].player);
        if let Some(checked) =
            friends.find(|&other| self.has_had(cx, other, Chore::CheckedAnimosity))
            && ![turn.squabbling, turn.surging, turn.goaded].into_iter().any(|flag| cx.is(flag))
        {
            let why =
                say!("{} has made its check for Animosity, which comes after the charges", checked);
            cx.faults().repeated(ID, why)?;
        }
        Ok(())
    }

    /// The move for nothing, which is a whole one forwards. A charge may still follow.
    pub(crate) fn make_free_move(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        cx.turns().own_turn(unit)?;
        if is_crabwise(cx) {
            cx.faults().breach(ID, say!("{} has to surge forwards", unit))?;
        }
        self.relocate(cx, unit, true)?;
        cx.declared()?;
        if let Some(inches) = inches
            && inches < Inches::whole(self.pace(cx, unit, ID)?)
        {
            stop_short(cx, unit, ID);
        }
        self.within_reach(cx, unit, inches, 4, MOVEMENT)
    }

    pub(crate) fn fault_owed_free_move(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if cx.is(self[unit].turn.surging) && !self.has_had(cx, unit, Chore::Surged) {
            cx.faults().omitted(ID, say!("{} had to surge forwards, and made no move", unit))?;
        }
        Ok(())
    }

    /// Whether its check has given it a move for nothing.
    pub(crate) fn has_free_move(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let Some(rule) = self.animosity(cx, unit) else { return false };
        let why = say!("this fits only if an unlogged check sent {} forward", unit);
        cx.is(self[unit].turn.surging)
            || !self.has_had(cx, unit, Chore::CheckedAnimosity)
                && cx.turns().phase() < Phase::RemainingMoves as usize
                && cx.forks().suppose_if_partial(2, rule.id, why) == 1
    }

    pub(crate) fn check_animosity(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let Some(rule) = self.animosity(cx, unit) else {
            return dead_end(cx, ID, say!("{} has no Animosity", unit));
        };
        cx.played_native(rule.id, Native::Animosity);
        if self.models_left(cx, unit) < LEAST_MODELS
            || cx.is(self[unit].fleeing)
            || self.moved(cx, unit) != Moved::Not
        {
            cx.faults().breach(
                rule.id,
                say!("{} makes no such check: it is small, fleeing or on the move", unit),
            )?;
        }
        self.begin_check(cx, unit, rule, Chore::CheckedAnimosity)?;
        if cx.rolls().passes(ROLL.by(rule.id), 2)? {
            return Ok(());
        }
        let mut is_quelled = false;
        for model in self.everyone(cx, unit) {
            if let Some(by) = self.scene(self.party(model)).given(cx, Value::Quells) {
                let (count, strength) =
                    (cx.rolls().total(HITS.by(by.id), 1)?, self.stat(cx, model, Stat::S, by.id)?);
                let spared = Some(Value::Quells);
                self.suffer_hits(
                    cx,
                    by,
                    &Hits { spared, ..self.hits_of_rule(unit, unit, count, strength) },
                )?;
                is_quelled = true;
                // The rule doesn't say whether a second such model deals its hits too.
                if cx.facts().pools_left(HITS.by(by.id)) == 0 {
                    break;
                }
            }
        }
        if is_quelled {
            return Ok(());
        }
        let bonus = self.unit_when(unit, Moment::Testing).value(cx, Value::SquabbleRoll, 0);
        let cuts = if bonus == 0 { Cuts::NONE.at(2).at(5) } else { Cuts::EVERY_FACE };
        match i32::from(cx.rolls().die(SQUABBLE.by(rule.id), cuts)?) + bonus {
            1 => return self.brawl(cx, unit, rule),
            2..=4 => {
                cx.working().fired(rule.id, say!("{} may do nothing but charge", unit));
                cx.reset(self[unit].turn.squabbling, true);
            }
            _ => {
                cx.working().fired(
                    rule.id,
                    say!("{} surges forward, and then goes on with its turn", unit),
                );
                cx.reset(self[unit].turn.surging, true);
            }
        }
        Ok(())
    }

    fn brawl(&self, cx: &mut Cx, unit: UnitId, rule: Held) -> Flow {
        cx.set(self[unit].turn.moved, Moved::Stalled as i32);
        let (depths, trooper) = (self.full_ranks(cx, unit), self.trooper(cx, unit));
        let shown = cx.facts().pool_size(HITS.by(rule.id)).filter(|ranks| depths.contains(ranks));
        let ranks = shown.unwrap_or_else(|| depths[cx.forks().option(depths.len())]);
        let count = roll_each(
            cx,
            HITS.by(rule.id),
            Rolled { dice: 1, halved: true, plus: 0 },
            ranks,
            i32::MAX,
        )?;
        let strength = self.stat(cx, trooper, Stat::S, rule.id)?;
        self.suffer_hits(cx, rule, &self.hits_of_rule(unit, unit, count, strength))
    }
}
