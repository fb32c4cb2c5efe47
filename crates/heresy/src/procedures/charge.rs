//! Charges, and the volleys that come before the roll.

use provost_engine::{Cuts, Cx, Flow, Held, Inches, Part, Party, UnitId, say};

use super::extras::Extra;
use super::measure::Gap;
use super::reserves::OUTFLANKED;
use super::travel::Pace;
use super::turn::Phase;
use crate::Heresy;
use crate::action::Attack;
use crate::core_rules::{CHARGES, STATUSES, VOLLEYS};
use crate::keys::{GAP, RANGE, ROLL, SET_UP, SIGHT};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Quantity, Use, Value};

const FARTHEST: i32 = 12;
/// In `volleyed`, that this charge allows the unit no volley.
const BARRED: i32 = -1;

/// In `measured`, that the charge has ended with no roll.
pub const ENDED: i32 = -1;

/// Values of `charge_end`.
const FELL_SHORT: i32 = 1;
const MET_AT_ONCE: i32 = 2;

/// The set-up move for a total of Initiative and Movement.
fn set_up_move(total: i32) -> i32 {
    1 + [7, 10, 12, 14, 20].into_iter().filter(|&least| total >= least).count() as i32
}

fn parties(unit: UnitId, target: UnitId) -> (Party, Party) {
    (Party::unit(unit).when(Moment::Charging), Party::unit(target).when(Moment::Charged))
}

impl Heresy {
    pub(crate) fn charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        if cx.part() != Part::Rest {
            self.suppose_left(cx, unit);
        }
        let (unit, target) = (self.host_before(cx, unit), self.host_before(cx, target));
        if cx.part() != Part::Rest {
            self.declare_charge(cx, unit, target)?;
        }
        cx.declared()?;
        if self.band_size(cx, unit) == 0 || self.band_size(cx, target) == 0 {
            cx.rolls().allow(ROLL.by(CHARGES));
            cx.working().step(CHARGES, say!("one side is gone, so the charge ends"));
            return Ok(());
        }
        if cx.part() != Part::Rest && cx.awaits(Moment::Threatened, target) {
            let (own, theirs) = parties(unit, target);
            self.happen(cx, Moment::Threatened, &self.context().of(theirs).against(own))?;
        }
        let is_over = cx.get(self[unit].turn.measured) == ENDED;
        if is_over || cx.part() != Part::Opening && self.declines_to_roll(cx, unit, target) {
            cx.reset(self[unit].turn.measured, ENDED);
            cx.working().step(CHARGES, say!("{}'s charge ends with no roll", unit));
            return Ok(());
        }
        let gap = self.gap_after_set_up(cx, unit, target)?;
        let in_contact = gap.is_some_and(|gap| gap <= Inches(0));
        if in_contact && cx.part() != Part::Rest {
            cx.working().step(CHARGES, say!("the set-up move reaches {}", target));
            [unit, target].into_iter().for_each(|it| cx.reset(self[it].turn.volleyed, BARRED));
            cx.reset(self[unit].turn.charge_end, MET_AT_ONCE);
            self.fault_a_skipped_reaction(cx, parties(unit, target).1, unit)?;
        }
        if cx.part() == Part::Opening {
            // Where the set-up move ends isn't logged, so the volleys can't be measured.
            self.take_off_the_table(cx, unit);
            return Ok(());
        }
        let made = in_contact || self.roll_charge(cx, unit, target, gap)?;
        if made {
            self.engage(cx, unit, target, true);
        }
        self.close_in(cx, unit, target, made)?;
        cx.working().step(
            CHARGES,
            say!("{} {} {}", unit, if made { "reaches" } else { "falls short of" }, target),
        );
        let (context, (own, theirs)) = (self.context(), parties(unit, target));
        if !made {
            return self.happen(cx, Moment::ChargeFails, &context.of(own).against(theirs));
        }
        self.happen(cx, Moment::ChargeSucceeds, &context.of(own).against(theirs))?;
        self.happen(cx, Moment::Reached, &context.of(theirs).against(own))
    }

    /// Whether it is too late to react to a unit's charge.
    pub(super) fn has_fallen_short(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.get(self[unit].turn.charge_end) == FELL_SHORT
    }

    /// A set-up move that makes contact skips the volleys, and the reactions of that step.
    pub(super) fn fault_a_skipped_reaction(
        &self,
        cx: &mut Cx,
        own: Party,
        charger: UnitId,
    ) -> Flow {
        let (charger, context) = (self.host_before(cx, charger), self.context());
        if cx.is_using(Use::Reaction, own.unit)
            && cx.get(self[charger].turn.charge_end) == MET_AT_ONCE
            && let Some(by) = cx
                .rules()
                .given(Value::ReactsAtVolleys, &context.of(own).against(Party::unit(charger)))
        {
            let say = say!(
                "{}'s set-up move made contact, which leaves no step for {}",
                charger,
                by.printed
            );
            cx.faults().gap(by.id, say)?;
        }
        Ok(())
    }

    fn declines_to_roll(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        let (own, theirs) = parties(unit, target);
        cx.muster.could_change(Value::DeclineChargeRoll)
            && cx.facts().pool_size(ROLL.by(CHARGES)).is_none_or(|size| size == 0)
            && cx
                .rules()
                .given(Value::DeclineChargeRoll, &self.context().of(own).against(theirs))
                .is_some()
            && cx.forks().option(2) == 0
    }

    /// A charge that a rule has a unit make at once: the roll alone, or the set-up move alone.
    pub(super) fn charge_at_once(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
        is_rolled: bool,
        by: Held,
    ) -> Flow {
        let (unit, target) = (self.host(cx, unit), self.host(cx, target));
        self.free_to_move(cx, unit)?;
        let stated = [&GAP, &RANGE]
            .into_iter()
            .find_map(|key| cx.facts().length(key.by(by.id)))
            .map(|stated| stated.0);
        let gap = stated
            .or_else(|| self.measured(cx, unit, target).map(|measured| measured.either_way(cx)));
        let made = match gap {
            _ if is_rolled => self.roll_charge(cx, unit, target, gap)?,
            Some(gap) => gap <= Inches::whole(self.set_up_inches(cx, unit, target)?),
            None => {
                cx.forks().trust();
                cx.forks().option(2) == 0
            }
        };
        cx.working().fired(
            by.id,
            say!(
                "with {}, {} {} {}",
                by.printed,
                unit,
                if made { "reaches" } else { "falls short of" },
                target
            ),
        );
        self.take_off_the_table(cx, unit);
        if !made {
            return Ok(());
        }
        self.engage(cx, unit, target, true);
        cx.reset(self[unit].turn.charging, target.stored());
        cx.reset(self[target].turn.measured, ENDED);
        let in_order = !self.is_disordered(cx, unit, target);
        self.band(cx, unit)
            .into_iter()
            .for_each(|member| cx.reset(self[member].turn.impetus, in_order));
        let (own, theirs) = parties(unit, target);
        self.happen(cx, Moment::ChargeSucceeds, &self.context().of(own).against(theirs))
    }

    fn declare_charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        let is_extra = self.take_extra(cx, unit, Extra::Charge).is_some();
        if !is_extra {
            self.own_turn(cx, unit)?;
            self.enter(cx, Phase::Charge)?;
        }
        if cx.muster[unit].player == cx.muster[target].player {
            cx.faults().foul(CHARGES, say!("{} and {} are on the same side", unit, target))?;
        }
        self.exposed(cx, unit, CHARGES)?;
        self.exposed(cx, target, CHARGES)?;
        self.out_of_combat(cx, unit, CHARGES)?;
        let (turn, context, (own, theirs)) =
            (&self[unit].turn, self.context(), parties(unit, target));
        let charging = context.of(own).against(theirs);
        self.forbid(cx, Value::Charge, own, Some(theirs), "make this charge")?;
        let bar = match () {
            () if self.is_a_hull(cx, unit) => Some("is a vehicle"),
            () if self.any(cx, target, Is::FLYER) => Some("has picked a flyer"),
            () if is_extra => None,
            () if cx.is(turn.charging) => Some("has already charged"),
            () if self.has_rushed(cx, unit)
                && cx.rules().given(Value::ChargeAfterRushing, &charging).is_none() =>
            {
                Some("rushed")
            }
            () if cx.get(turn.arrived) >= OUTFLANKED
                && cx.rules().given(Value::ChargeAfterArriving, &charging).is_none() =>
            {
                Some("came on behind the lines this turn")
            }
            () => None,
        };
        if let Some(why) = bar {
            cx.faults().breach(CHARGES, say!("{} {} and can't charge", unit, why))?;
        }
        for status in [Status::Pinned, Status::Routed] {
            if self.has(cx, unit, status) {
                cx.faults()
                    .breach(STATUSES, say!("{} is {} and can't charge", unit, status.name()))?;
            }
        }
        if cx.facts().number(SIGHT.by(CHARGES)) == Some(0)
            || self.is_surely_hidden(cx, unit, target)
        {
            cx.faults().breach(CHARGES, say!("{} can't see {}", unit, target))?;
        }
        let range = self.distance(cx, RANGE.by(CHARGES), unit, target)?;
        match range.map(|gap| Gap { inches: self.apparent(cx, gap.inches, theirs, own), ..gap }) {
            Some(range) if range.is_over(cx, FARTHEST) => {
                cx.faults().breach(
                    CHARGES,
                    say!("{} is {} away, and a charge reaches 12\"", target, range.inches),
                )?;
            }
            Some(_) => {}
            None => cx.forks().trust(),
        }
        cx.reset(turn.charging, target.stored());
        cx.reset(turn.measured, 0);
        cx.reset(turn.charge_end, 0);
        if cx.muster.could_read(Quantity::ModelsJustLost)
            || cx.muster.could_read(Quantity::WoundsJustLost)
        {
            for member in self.band(cx, unit).into_iter().chain(self.band(cx, target)) {
                cx.copy(cx.wounds(member), self[member].standing);
            }
        }
        cx.reset(self.provoker, unit.stored());
        let is_locked = self.locked_with(cx, target).is_some();
        let is_disordered = self.would_be_disordered(cx, unit, target);
        if cx.part() == Part::Opening {
            cx.reset(turn.disordered, is_disordered);
        }
        for member in self.band(cx, unit) {
            cx.reset(
                self[member].turn.volleyed,
                if is_locked || is_disordered { BARRED } else { 0 },
            );
        }
        for member in self.band(cx, target) {
            cx.reset(self[member].turn.attacked_by, unit.stored());
            cx.reset(self[member].turn.volleyed, if is_locked { BARRED } else { 0 });
        }
        Ok(())
    }

    /// A status that it gains in the volleys comes too late for that.
    fn is_disordered(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        if cx.part() == Part::Rest {
            cx.get(self[unit].turn.disordered) == 1
        } else {
            self.would_be_disordered(cx, unit, target)
        }
    }

    fn would_be_disordered(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        let usual = cx.get(self[unit].turn.disembarked) == 2 || self.has_any_status(cx, unit);
        let (own, theirs) = parties(unit, target);
        cx.rules().is_on(Value::Disordered, usual, &self.context().of(own).against(theirs)).0
    }

    /// Whether an enemy that a unit is engaged with has charged it this turn.
    pub(crate) fn was_charged(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let host = self.host(cx, unit);
        let has_charged = |cx: &mut Cx, enemy: UnitId| {
            cx.get(self[enemy].turn.charging) == host.stored()
                || cx.peek(self[enemy].turn.charging) == 0 && cx.is(self[enemy].turn.impetus)
        };
        self.opponents(cx, unit).into_iter().any(|enemy| has_charged(cx, enemy))
    }

    /// The inches of set-up move that the unit makes.
    fn set_up_inches(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow<i32> {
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
    fn gap_after_set_up(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow<Option<Inches>> {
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

    fn roll_charge(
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
        let faces = cx.rolls().faces(ask, dice, Cuts::NONE.at(need.unwrap_or(0)))?.into_iter();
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

    pub(crate) fn settle_charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) {
        let (unit, target) = (self.host_before(cx, unit), self.host_before(cx, target));
        if cx.part() == Part::Opening
            || cx.peek(self[unit].turn.measured) == ENDED
            || !cx.survives(unit)
            || !cx.survives(target)
        {
            return;
        }
        if cx.is(self[unit].engaged.cell(target.index())) {
            let in_order =
                !self.is_disordered(cx, unit, target) && cx.peek(self[unit].turn.disordered) != 2;
            self.band(cx, unit)
                .into_iter()
                .for_each(|member| cx.reset(self[member].turn.impetus, in_order));
        } else {
            self.owe_at_once(cx, unit, Status::Stunned, CHARGES);
            cx.reset(self[unit].turn.charge_end, FELL_SHORT);
            // Shots may be written after a charge that is logged whole, but not after `resume`.
            if cx.part() == Part::Rest {
                cx.reset(self.provoker, 0);
            }
        }
    }

    pub(super) fn begin_volley(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let Attack { unit, target, .. } = *attack;
        cx.take_as_logged(unit);
        self.exposed(cx, unit, VOLLEYS)?;
        let own = Party::unit(unit).during(attack.occasion.moments()[0]);
        self.forbid(cx, Value::Volley, own, Some(Party::unit(target)), "fire a volley")?;
        let host = self.host(cx, unit);
        let charger = UnitId::from_stored(cx.get(self.provoker))
            .filter(|_| cx.turns().phase() == Phase::Charge as usize);
        let is_charging =
            charger == Some(host) && cx.get(self[host].turn.charging) == target.stored();
        let is_charged =
            charger == Some(target) && cx.get(self[unit].turn.attacked_by) == target.stored();
        if !is_charging && !is_charged {
            return cx
                .faults()
                .gap(VOLLEYS, say!("a volley is fired only between a charger and its target"));
        }
        if is_charging && cx.get(self[target].turn.volleyed) == host.stored() {
            cx.faults().foul(VOLLEYS, say!("the charger's volley comes first"))?;
        }
        self.use_volley(cx, unit, if is_charging { host } else { target })
    }

    /// Each side fires once in a charge, by a volley or by Overwatch.
    pub(super) fn use_volley(&self, cx: &mut Cx, unit: UnitId, charger: UnitId) -> Flow {
        match cx.get(self[unit].turn.volleyed) {
            BARRED => cx
                .faults()
                .gap(VOLLEYS, say!("this charge allows {} no volley or Overwatch", unit))?,
            last if last == charger.stored() => {
                cx.faults().breach(VOLLEYS, say!("{} has already fired in this charge", unit))?
            }
            _ => {}
        }
        cx.reset(self[unit].turn.volleyed, charger.stored());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn the_set_up_table_is_as_printed() {
        let inches: Vec<i32> =
            [1, 6, 7, 9, 10, 11, 12, 13, 14, 19, 20, 30].map(super::set_up_move).to_vec();
        assert_eq!(inches, [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]);
    }

    fn charge(before: &str, mark: &str, rest: &str) {
        check(&format!(
            "weapon pistol: R 12, FP 1, RS 4, AP 5, D 1, Traits (Assault)
             weapon rifle: R 24, FP 1, RS 4, AP 5, D 1, Traits (Bolt)
             unit pair: ada, 2 legionary with pistol and rifle
             unit watch: bo, 2 legionary with pistol and rifle
             turn 1 ada
             {before}
             charge pair at watch {mark}
             {rest}"
        ));
    }

    #[test]
    fn the_higher_die_covers_what_the_set_up_move_leaves() {
        charge(
            "",
            "",
            "range: 8\nroll: 2 5\n=> pair engaged watch\nturn 1 bo  # query: heresy.fight",
        );
        charge("", "", "range: 2\nroll: 5 2\n=> pair engaged watch");
        charge("", "# breach", "range: 8\nroll: 4 4\n=> pair engaged watch");
        charge("", "", "range: 3\n=> pair engaged watch");
        charge("", "# breach", "range: 12.5\nroll: 1 1\ncheck pair stunned\nroll: 2");
    }

    #[test]
    fn falling_short_owes_a_cool_check() {
        charge("", "", "range: 8\nroll: 4 4\ncheck pair stunned\nroll: 8\n=> pair stunned");
        charge("", "", "range: 8\nroll: 4 4\nturn 1 bo  # breach");
    }

    #[test]
    fn a_disordered_charge_has_no_set_up_move_and_no_volley() {
        charge("state pair stunned", "# breach", "range: 8\nroll: 6 6\n=> pair engaged watch");
        charge(
            "state pair stunned",
            "",
            "range: 5\nvolley pair at watch with pistol  # breach\nhit: 1 1\nresume\nroll: 5 1",
        );
        charge("state pair pinned", "# breach: heresy.statuses", "range: 5\nroll: 5 1");
        charge("rush pair 9", "# breach: heresy.charges", "range: 5\nroll: 5 1");
    }

    #[test]
    fn volleys_are_snap_shots_with_assault_weapons_and_overwatch_is_neither() {
        let end = "resume\nroll: 6 1\n=> pair engaged watch";
        let first = "range: 7\nvolley pair at watch with pistol\nhit: 4 4";
        charge(
            "",
            "",
            &format!(
                "{first}\nvolley watch at pair with pistol\nhit: 5 4\nwound: 4\nsave: 1\n=> pair lost 1\n{end}\nturn 1 bo  # query: heresy.fight"
            ),
        );
        charge(
            "",
            "",
            &format!(
                "{first}\nvolley watch at pair with rifle  # breach: heresy.volleys\nhit: 1 1\n{end}"
            ),
        );
        charge(
            "",
            "",
            &format!("{first}\noverwatch watch at pair with rifle\nhit: 3 2\nwound: 1\n{end}"),
        );
        let twice = "overwatch watch at pair with rifle\nhit: 1 1\nvolley watch at pair with pistol  # breach\nhit: 1 1";
        charge("", "", &format!("{first}\n{twice}\n{end}"));
    }

    #[test]
    fn nothing_answers_a_charge_that_was_resumed_and_fell_short() {
        let failed = "range: 8\nvolley pair at watch with pistol\nhit: 1 1\nresume\nroll: 1 1";
        charge(
            "",
            "",
            &format!("{failed}\noverwatch watch at pair with rifle  # breach\nhit: 1 2"),
        );
    }

    #[test]
    fn overwatch_may_follow_a_charge_that_is_logged_whole_but_not_a_set_up_contact() {
        charge("", "", "range: 7\nroll: 4 1\noverwatch watch at pair with rifle\nhit: 1 2");
        charge("", "", "range: 2\noverwatch watch at pair with rifle  # breach\nhit: 1 2");
    }
}
