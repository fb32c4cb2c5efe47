//! The order of a turn, and its end.

use provost_engine::{Cx, Flow, Held, Party, RuleId, UnitId, say};

use crate::Heresy;
use crate::core_rules::{OBJECTIVES, RESERVES};
use crate::vocabulary::{Moment, VOCABULARY, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Start,
    Reserves,
    Move,
    Rout,
    Attack,
    Morale,
    Charge,
    Challenge,
    Fight,
    Resolution,
    Statuses,
    Victory,
}

const PHASES: &[&str] = &[
    "the Start phase",
    "the Reserves sub-phase",
    "the Move sub-phase",
    "the Rout sub-phase",
    "the Shooting phase",
    "the Morale sub-phase",
    "the Charge sub-phase",
    "the Challenge sub-phase",
    "the Fight sub-phase",
    "the Resolution sub-phase",
    "the Statuses sub-phase",
    "the Victory sub-phase",
];

impl Heresy {
    pub(crate) fn enter(&self, cx: &mut Cx, phase: Phase) -> Flow {
        let last = self.mission.briefing.as_ref().map(|briefing| briefing.last_turn);
        // Scoring has a fault of its own for this.
        if let Some(last) =
            last.filter(|&last| phase != Phase::Victory && cx.written_round() > last)
            && cx.turns().phase() == Phase::Start as usize
        {
            cx.faults().omitted(
                OBJECTIVES,
                say!("play goes on past the mission's {} Battle Turns", last),
            )?;
        }
        cx.reset(self.provoker, 0);
        self.advance_to(cx, phase)
    }

    /// As [`Heresy::enter`], while the last attack may still be answered.
    pub(super) fn advance_to(&self, cx: &mut Cx, phase: Phase) -> Flow {
        let passed = cx.turns().phase() + 1..=phase as usize;
        if VOCABULARY.phase_starts.iter().any(|start| passed.contains(start)) {
            self.end_reactive_extras(cx);
        }
        cx.turns().enter_phase(phase as usize, PHASES)
    }

    pub(crate) fn own_turn(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        cx.turns().own_turn(unit)?;
        self.check_seized(cx)
    }

    /// Requires a unit that acts, or is attacked, to be on the table.
    pub(crate) fn on_the_table(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow {
        if !cx.survives(unit) {
            cx.faults().breach(rule, say!("{} has been destroyed", unit))?;
            return Err(cx.halt());
        }
        if cx.is(self[unit].in_reserve) && !self.came_with_others(cx, unit) {
            cx.faults().breach(RESERVES, say!("{} is in reserve", unit))?;
            cx.set(self[unit].in_reserve, false);
        }
        cx.reset(self[unit].seen, true);
        Ok(())
    }

    /// As [`Heresy::on_the_table`], and not inside a transport.
    pub(crate) fn exposed(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow {
        self.on_the_table(cx, unit, rule)?;
        if let Some(transport) = self.transport(cx, unit) {
            cx.faults().gap(rule, say!("{} is aboard {}", unit, transport))?;
            let host = self.host(cx, unit);
            cx.set(self[host].aboard, 0);
        }
        Ok(())
    }

    pub(crate) fn fault_what_is_owed(&self, cx: &mut Cx) -> Flow {
        for unit in cx.muster.units() {
            self.fault_owed_misfires(cx, unit)?;
            self.fault_owed_checks(cx, unit)?;
            self.fault_owed_explosion(cx, unit)?;
            self.fault_idle_combat(cx, unit)?;
            self.fault_unfinished_combat(cx, unit)?;
            self.fault_owed_moves(cx, unit)?;
            self.fault_what_rules_demand(cx, unit)?;
        }
        Ok(())
    }

    fn fault_what_rules_demand(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let (context, awaits) = (self.context(), cx.awaits(Moment::TurnEnds, unit));
        if !awaits && !cx.muster.could_change_for(unit, None, Value::Pending)
            || cx.turns().active().is_none()
        {
            return Ok(());
        }
        if awaits {
            self.happen(cx, Moment::TurnEnds, &context.of(Party::unit(unit)))?;
        }
        // A partial log may have left it out anyway.
        if !cx.is_complete() || !cx.survives(unit) {
            return Ok(());
        }
        match self.duty_of(cx, unit) {
            Some(by) => {
                cx.faults().gap(by.id, say!("{} never did what {} demands", unit, by.printed))
            }
            None => Ok(()),
        }
    }

    /// A rule that has left a unit with something to do before the turn ends.
    pub(crate) fn duty_of(&self, cx: &mut Cx, unit: UnitId) -> Option<Held> {
        let (context, duel) = (self.context(), self.duel(cx, unit));
        let duel = duel
            .map(|duel| duel.map(|model| Party::model(cx.muster, model).when(Moment::Duelling)));
        let situation =
            duel.map_or(context.of(Party::unit(unit)), |[own, foe]| context.of(own).against(foe));
        cx.rules().given(Value::Pending, &situation)
    }

    pub(crate) fn end_turn(&self, cx: &mut Cx) {
        for unit in cx.muster.units() {
            self.recall_flyer(cx, unit);
            self.part_from_vehicles(cx, unit);
            self.keep_the_last_move(cx, unit);
        }
        self.note_who_is_behind(cx);
        for squad in &self.squads {
            if cx.is_searching() || cx.peek(squad.turn.struck) != 0 {
                cx.clear(squad.fought);
            }
            squad.turn.forget(cx);
            squad.extras.forget(cx);
            squad.picked.into_iter().for_each(|picked| cx.clear(picked));
            squad.misfires.iter().for_each(|it| cx.forget(it.owed));
            cx.forget(squad.last_weapon);
            squad.checks.iter().for_each(|&cell| cx.forget(cell));
        }
        self.reactions
            .iter()
            .chain([&self.mission.scored, &self.mission.raided, &self.cursed])
            .for_each(|&cell| cx.forget(cell));
        cx.reset(self.provoker, 0);
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn phases_run_forwards_and_one_slip_faults_one_action() {
        check(
            "unit one: ada, 1 legionary with bolter
             unit two: ada, 1 legionary
             unit three: ada, 1 legionary
             turn 1 ada
             shoot one at tactical with bolter
               hit: 2 1
             move two 3    # breach: log.turns
             move three 3",
        );
    }

    #[test]
    fn no_unknown_rule_lets_a_unit_act_in_the_enemys_turn() {
        check(
            "unit odd: ada, 1 legionary, Timeslip
             turn 1 bo
             move odd 3    # breach: log.turns",
        );
    }

    #[test]
    fn a_turn_past_the_mission_s_last_is_asked_about_once() {
        let play = |round: i32, mark: &str| {
            check(&format!(
                "meta mission: Take and Hold\nturn {round} bo\nmove tactical 1 {mark}\nmove guard 1"
            ))
        };
        play(4, "");
        play(5, "# query");
    }

    #[test]
    fn turns_alternate() {
        check("turn 2 ada\nturn 3 bo\nturn 3 ada\nturn 4 bo");
        check("turn 2 ada\nturn 2 ada  # breach");
        check("turn 2 ada\nturn 1 bo  # breach");
        check("turn 2 ada\nturn 3 ada  # breach");
        check("turn 1 ada\nturn 1 bo\nturn 2 ada\nturn 3 bo  # breach");
        check("# partial\nturn 2 ada\nturn 4 ada  # unchecked");
    }

    #[test]
    fn a_destroyed_unit_neither_acts_nor_is_shot() {
        check(
            "unit one: ada, 1 legionary with bolter
             state tactical left 0
             turn 2 ada
             shoot one at tactical with bolter  # breach
             turn 2 bo
             move tactical 2  # breach",
        );
    }
}
