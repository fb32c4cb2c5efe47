//! How far a charge goes: its set-up move, and its roll.

use provost_engine::{Cuts, Cx, Flow, Goal, Inches, Part, UnitId, say};

use super::charge::parties;
use super::travel::Pace;
use crate::Heresy;
use crate::core_rules::CHARGES;
use crate::keys::{GAP, RANGE, ROLL, SET_UP};
use crate::model::Is;
use crate::vocabulary::Value;

/// The set-up move for a total of Initiative and Movement.
fn set_up_move(total: i32) -> i32 {
    1 + [7, 10, 12, 14, 20].into_iter().filter(|&least| total >= least).count() as i32
}

impl Heresy {
    /// The inches of set-up move that the unit makes.
    pub(super) fn set_up_inches(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow<i32> {
        let stated = cx.facts().number(SET_UP.by(CHARGES));
        if stated == Some(0) {
            return Ok(0);
        }
        if self.is_disordered(cx, unit, target) {
            if stated.is_some() {
                cx.faults().breach(CHARGES, say!("a Disordered charge has no set-up move"))?;
            }
            return Ok(0);
        }
        let (own, theirs) = parties(unit, target);
        let paces = self.paces(cx, unit, own.moments);
        let is_heavy = paces.iter().any(|pace| pace.is.meets(Is::HEAVY));
        let total =
            |pace: &Pace| Some(pace.movement? + if is_heavy { 0 } else { pace.initiative? });
        let moves: Option<Vec<i32>> =
            paces.iter().map(|pace| total(pace).map(set_up_move)).collect();
        let mut moves = cx.faults().require(
            moves,
            CHARGES,
            say!("{} lacks the M or I that sets its move", unit),
        )?;
        // The model that leads the way may be any of them.
        moves.sort_by_key(|&inches| std::cmp::Reverse(inches));
        moves.dedup();
        let inches = moves.get(cx.forks().option(moves.len())).copied().unwrap_or(0);
        Ok(cx.rules().value(Value::SetUpMove, inches, &self.context().of(own).against(theirs)))
    }

    /// What is left to cover when the dice are rolled, if the log shows it.
    pub(super) fn gap_after_set_up(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
    ) -> Flow<Option<Inches>> {
        let (stated, range) =
            (cx.facts().length(GAP.by(CHARGES)), cx.facts().length(RANGE.by(CHARGES)));
        let range = match range {
            Some((range, _)) => Some(range),
            None if cx.part() == Part::Rest => {
                Some(Inches(cx.get(self[unit].turn.measured) - 1)).filter(|it| it.0 >= 0)
            }
            None => self.measured(cx, unit, target).map(|measured| measured.either_way(cx)),
        };
        cx.reset(self[unit].turn.measured, range.map_or(0, |range| range.0.max(0) + 1));
        let Some(range) = range else { return Ok(stated.map(|it| it.0)) };
        let least = Inches(range.0 - Inches::whole(self.set_up_inches(cx, unit, target)?).0);
        match stated {
            Some((gap, place)) if gap.rounded_up() < least.rounded_up() => {
                cx.faults().breach_at(
                    place,
                    CHARGES,
                    say!("the set-up move leaves at least {} to cover", least),
                )?;
                Ok(Some(gap))
            }
            Some((gap, _)) if least > Inches(0) || cx.facts().mentions(&ROLL) => Ok(Some(gap)),
            // The set-up move is optional, and dice show that the unit stopped short or stayed.
            None if least <= Inches(0) && cx.facts().pool_size(ROLL.by(CHARGES)) > Some(0) => {
                Ok(Some([range.min(Inches::whole(1)), range][cx.forks().option(2)]))
            }
            _ => Ok(Some(least)),
        }
    }

    pub(super) fn roll_charge(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
        gap: Option<Inches>,
    ) -> Flow<bool> {
        let (context, (own, theirs)) = (self.context(), parties(unit, target));
        let charging = context.of(own).against(theirs);
        let (bonus, dice) = (
            cx.rules().value(Value::ChargeRoll, 0, &charging),
            cx.rules().value(Value::ChargeDice, 2, &charging),
        );
        let ask = ROLL.by(CHARGES).rerolled(cx.rules().reroll(Value::ChargeRolls, &charging));
        // However the roll is lowered, it covers an inch.
        let gap = gap.map(|gap| self.apparent(cx, gap, theirs, own));
        let need = gap.map(|gap| if gap.rounded_up() <= 1 { gap.rounded_up().max(0) } else { (gap.rounded_up() - bonus).clamp(0, 7) } as u8);
        let goal = need.map(|need| Goal::AtLeast(need.max(1).into(), "on the die that counts"));
        let roll = |cx: &mut Cx| cx.rolls().faces(ask, dice, Cuts::NONE.at(need.unwrap_or(0)));
        let faces = cx.rolls().towards(goal, roll)?.into_iter();
        let roll = if cx.rules().given(Value::LowestChargeDie, &charging).is_some() {
            faces.min()
        } else {
            faces.max()
        }
        .unwrap_or(0);
        let Some(need) = need else {
            cx.forks().trust();
            return Ok(cx.forks().option(2) == 0);
        };
        cx.working().step(
            CHARGES,
            say!("the higher die is {}, with {} to cover", roll, gap.unwrap_or_default()),
        );
        // A volley's casualties may have widened the gap, if the log doesn't measure it again.
        let was_fired_on = cx.part() == Part::Rest
            && !cx.facts().mentions(&GAP)
            && [unit, target]
                .into_iter()
                .any(|it| cx.get(self[it].turn.volleyed) > 0 || !cx.is_complete());
        Ok(roll >= need && !(was_fired_on && cx.forks().option(2) == 1))
    }
}

#[test]
fn the_set_up_table_is_as_printed() {
    let inches: Vec<i32> = [1, 6, 7, 9, 10, 11, 12, 13, 14, 19, 20, 30].map(set_up_move).to_vec();
    assert_eq!(inches, [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]);
}
