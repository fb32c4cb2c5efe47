//! The points that a mission pays when the battle ends.

use provost_engine::{Cx, Flow, Held, Muster, Party, PlayerId, UnitId, say};

use super::mission::Briefing;
use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::SECONDARIES;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

pub const SECONDARY_POINTS: [Value; 4] =
    [Value::WarlordPoints, Value::GiantPoints, Value::SurvivorPoints, Value::FirstStrikePoints];

/// The most that a rule is taken to knock off the points for a kill.
pub const MOST_DISCOUNT: i32 = 14;

impl Heresy {
    /// Notes a destroyed unit, for Vanguard and for First Strike.
    pub(super) fn note_kill(&self, cx: &mut Cx, unit: UnitId, by: Option<UnitId>) {
        let Some(briefing) = &self.mission.briefing else { return };
        let loser = cx.muster[unit].player;
        if let Some(by) = by.filter(|&by| cx.muster[by].player != loser) {
            let host = self.host(cx, by);
            cx.reset(self[host].turn.broke, true);
            if self.counts_discounts(cx) {
                let worth = self.bounty(cx, unit, MOST_DISCOUNT);
                self.note_discount(cx, host, MOST_DISCOUNT - worth);
            }
        }
        if let Some(active) =
            cx.turns().active().filter(|&active| active != loser && cx.turns().round() == 1)
        {
            let cell = self.mission.first_strike[active.index()];
            let points = self.bounty(cx, unit, briefing.secondaries[3]).max(cx.get(cell));
            cx.set(cell, points);
        }
    }

    /// Whether one rule pays for clearing a marker, and another can make a victim worth less.
    pub(super) fn counts_discounts(&self, cx: &Cx) -> bool {
        cx.muster.could_change(Value::RaidPoints) && cx.muster.could_change(Value::Bounty)
    }

    pub(super) fn note_discount(&self, cx: &mut Cx, unit: UnitId, discount: i32) {
        let all = cx.peek(self[unit].turn.discounts) | 1 << discount.clamp(0, MOST_DISCOUNT);
        cx.reset(self[unit].turn.discounts, all);
    }

    fn bounty(&self, cx: &mut Cx, unit: UnitId, points: i32) -> i32 {
        if points > 0 { self.scored(cx, unit, Value::Bounty, points) } else { 0 }
    }

    pub(crate) fn score_secondaries(&self, cx: &mut Cx) -> Flow {
        self.enter(cx, Phase::Victory)?;
        let briefing = self.briefing(cx)?;
        // No `turn` line follows the last turn.
        for unit in cx.muster.units() {
            self.fault_owed_checks(cx, unit)?;
            self[unit].checks.iter().for_each(|&check| cx.forget(check));
        }
        if cx.is(self.mission.is_tallied) {
            cx.faults().breach(SECONDARIES, say!("the battle has already been tallied"))?;
        }
        cx.reset(self.mission.is_tallied, true);
        cx.declared()?;
        cx.forks().unless_unlogged(SECONDARIES)?;
        for unit in cx.muster.units() {
            self.happen(cx, Moment::BattleEnds, &self.context().unit(unit, Moment::Scoring))?;
        }
        let players: Vec<PlayerId> = cx.muster.players().collect();
        let (steady, present): (Vec<i32>, Vec<bool>) =
            players.iter().map(|&player| self.muster_roll(cx, player)).unzip();
        if cx.turns().round() < briefing.last_turn && present.iter().all(|&it| it) {
            cx.faults().hint("if time was called, write the `result` with no `victory`, and any points with `score`");
            cx.faults().breach(
                SECONDARIES,
                say!(
                    "the battle isn't over until Battle Turn {}, or until a side is gone",
                    briefing.last_turn
                ),
            )?;
        }
        for &player in &players {
            let enemies =
                || players.iter().map(|it| it.index()).filter(move |&it| it != player.index());
            let first_strike = match cx.turns().opened_at_the_start() {
                true => cx.get(self.mission.first_strike[player.index()]),
                false => cx.forks().option(briefing.secondaries[3] as usize + 1) as i32,
            };
            let mut earned = [
                ("Slay the Warlord", self.prize(cx, briefing, player, Value::IsWarlord)),
                ("Giant Killer", self.prize(cx, briefing, player, Value::IsGiant)),
                (
                    "Last Man Standing",
                    briefing.secondaries[2]
                        * i32::from(enemies().all(|it| steady[player.index()] > steady[it])),
                ),
                ("First Strike", first_strike),
                (
                    "Sudden Death",
                    briefing.secondaries[4]
                        * i32::from(present[player.index()] && enemies().all(|it| !present[it])),
                ),
            ];
            for (value, (_, points)) in
                SECONDARY_POINTS.into_iter().zip(&mut earned).filter(|paid| paid.1.1 > 0)
            {
                let own = cx.muster.units().filter(|&unit| {
                    cx.muster[unit].player == player && cx.muster.could_change(value)
                });
                let all = own
                    .collect::<Vec<_>>()
                    .into_iter()
                    .map(|unit| self.scored(cx, unit, value, *points));
                *points = all.max().unwrap_or(*points);
            }
            for (name, points) in earned.into_iter().filter(|it| it.1 > 0) {
                cx.working().step(SECONDARIES, say!("{} scores {} for {}", player, points, name));
            }
            cx.award(player, earned.iter().map(|it| it.1).sum());
        }
        Ok(())
    }

    /// A player's units on the table that aren't routed, and whether there are any at all.
    pub(crate) fn muster_roll(&self, cx: &mut Cx, player: PlayerId) -> (i32, bool) {
        let (mut steady, mut present) = (0, false);
        for unit in cx.muster.units() {
            if cx.muster[unit].player == player
                && cx.survives(unit)
                && !cx.is(self[unit].in_reserve)
            {
                present = true;
                steady +=
                    i32::from(self.host(cx, unit) == unit && !self.has(cx, unit, Status::Routed));
            }
        }
        (steady, present)
    }

    /// A player's units whose loss pays for a role, and whether they are marked with it. Where none
    /// is, any that could have had it will do.
    fn prizes(
        &self,
        cx: &Cx,
        is_owner: impl Fn(PlayerId) -> bool,
        role: Value,
    ) -> (Vec<UnitId>, bool) {
        let likely =
            Is::PARAGON.or(if role == Value::IsWarlord { Is::COMMAND } else { Is::SUPER_HEAVY });
        let units = || cx.muster.units().filter(|&unit| is_owner(cx.muster[unit].player));
        let marked: Vec<UnitId> =
            units().filter(|&unit| mark_of(cx.muster, unit, role).is_some()).collect();
        match marked.is_empty() {
            true => (units().filter(|&unit| self[unit].can_be(likely)).collect(), false),
            false => (marked, true),
        }
    }

    pub(crate) fn has_just_lost_a_prize(&self, cx: &mut Cx, unit: UnitId, role: Value) -> bool {
        let owner = cx.muster[unit].player;
        let (prizes, _) = self.prizes(cx, |player| player == owner, role);
        self.band(cx, unit)
            .into_iter()
            .any(|member| prizes.contains(&member) && !cx.survives(member))
    }

    /// The points for destroying an enemy that has a role. One that isn't marked is the players' word.
    fn prize(&self, cx: &mut Cx, briefing: &Briefing, player: PlayerId, role: Value) -> i32 {
        let points = briefing.secondaries[usize::from(role != Value::IsWarlord)];
        let (mut slain, are_marked) = self.prizes(cx, |other| other != player, role);
        slain.retain(|&unit| !cx.survives(unit));
        if slain.is_empty() || !are_marked && cx.forks().option(2) == 0 {
            return 0;
        }
        if let Some(held) = mark_of(cx.muster, slain[0], role) {
            cx.rules().given(role, &self.context().of(Party::unit(slain[0])));
            cx.working().caused_by(held.id);
        }
        slain.into_iter().map(|unit| self.bounty(cx, unit, points)).max().unwrap_or(0)
    }
}

/// The rule that gives a unit a role in a secondary.
fn mark_of(muster: &Muster, unit: UnitId, role: Value) -> Option<Held> {
    let kinds = muster[unit].groups.iter().map(|group| &muster[group.kind].rules);
    kinds.chain([&muster[unit].rules]).find_map(|line| muster.always(line, role))
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    /// Ada kills bo's only marked unit in turn 1, and ends with one unit against three.
    fn battle(rules: &str, end: &str) {
        check(&format!(
            "meta mission: The Crucible of War
             unit gunner: ada, 1 legionary with krak
             unit lord: bo, 1 legionary, {rules}
             turn 1 ada
             shoot gunner at lord with krak
               hit: 3
               wound: 2
             turn 1 bo
             turn 2 ada
             turn 2 bo
             turn 3 ada
             turn 3 bo
             turn 4 ada
             turn 4 bo
             {end}"
        ));
    }

    #[test]
    fn the_tally_pays_for_the_commander_the_first_kill_and_numbers() {
        battle("High Command", "victory\n=> ada scores 6, bo scores 2\nresult ada 6 bo 2");
        battle("Lord of War", "victory\n=> ada scores 6");
        battle("-", "victory  # breach\n=> ada scores 6");
    }

    #[test]
    fn a_check_that_the_last_turn_owes_is_due_by_the_tally() {
        let shot = |rest: &str| {
            check(&format!(
                "meta mission: The Crucible of War
                 unit gunner: bo, 1 legionary with krak
                 unit four: ada, 4 legionary
                 turn 4 bo
                 shoot gunner at four with krak
                   hit: 3
                   wound: 2
                 {rest}"
            ))
        };
        shot("check four routed\nroll: 2\nvictory");
        shot("victory  # breach: heresy.morale");
    }

    #[test]
    fn the_tally_is_checked_however_many_units_have_unnamed_casualties() {
        // Each squad loses one of three different models. Bo has the more units, which is worth 2.
        let squads = (1..=14).map(|it| {
            format!(
                "unit gun-{it}: ada, 1 legionary with krak
                 unit mixed-{it}: bo, 1 sergeant, 1 legionary, 1 legionary with krak
                 shoot gun-{it} at mixed-{it} with krak
                   hit: 3
                   wound: 2
                   => mixed-{it} lost 1\n"
            )
        });
        let checks = (1..=14).map(|it| format!("check mixed-{it} routed\nroll: 1 1\n"));
        let squads: String = squads.chain(checks).collect();
        for end in ["victory\n=> bo scores 2", "victory  # breach\n=> bo scores 1"] {
            check(&format!(
                "meta mission: The Crucible of War\nturn 4 ada\n{squads}turn 4 bo\n{end}"
            ));
        }
    }

    #[test]
    fn an_expendable_unit_is_worth_at_least_one() {
        battle("High Command, Expendable (3)", "victory\n=> ada scores 2");
    }

    #[test]
    fn a_battle_ends_early_only_when_a_side_is_gone() {
        check(
            "meta mission: Take and Hold\nunit one: ada, 1 legionary\nturn 2 bo\nvictory  # breach",
        );
        check(
            "meta mission: Take and Hold\nunit one: ada, 1 legionary\nstate one dead\nturn 1 ada\nturn 1 bo\nvictory\n=> bo scores 7",
        );
    }
}
