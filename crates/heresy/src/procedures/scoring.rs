//! Scoring a mission's objectives.

use provost_engine::{Arg, Cell, Cx, Flow, Party, PlayerId, UnitId, say};

use super::mission::Briefing;
use super::secondaries::MOST_DISCOUNT;
use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::OBJECTIVES;
use crate::keys::NEAR;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

impl Heresy {
    /// Checks a marker's number and the turn, and marks it in a set of those used this turn.
    fn use_marker(&self, cx: &mut Cx, marker: i32, used: Cell) -> Flow<&Briefing> {
        let briefing = self.briefing(cx)?;
        if !(1..=briefing.markers.len() as i32).contains(&marker) {
            cx.faults().breach(
                OBJECTIVES,
                say!(
                    "{} has markers 1 to {}",
                    briefing.rule.printed,
                    briefing.markers.len() as i32
                ),
            )?;
            return Err(cx.halt());
        }
        cx.consulted(briefing.rule.id);
        if cx.written_round() > briefing.last_turn {
            cx.faults().breach(
                OBJECTIVES,
                say!("the mission lasts {} Battle Turns", briefing.last_turn),
            )?;
        }
        let before = cx.get(used);
        if before >> marker & 1 == 1 {
            cx.faults().repeated(
                OBJECTIVES,
                say!("marker {} has already been scored this turn", marker),
            )?;
        }
        cx.set(used, before | 1 << marker);
        Ok(briefing)
    }

    /// A number of a unit's that bears on scoring, as its rules leave it.
    pub(super) fn scored(&self, cx: &mut Cx, unit: UnitId, value: Value, base: i32) -> i32 {
        cx.rules().value(value, base, &self.context().unit(unit, Moment::Scoring))
    }

    /// What so many of a unit's models count for. Which of them are near isn't logged.
    fn tactical_strength(&self, cx: &mut Cx, unit: UnitId, near: i32) -> i32 {
        let mut each: Vec<i32> = Vec::new();
        for member in self.band(cx, unit) {
            for (group, _, count) in self.living(cx, member) {
                let models = Party::group(member, group).when(Moment::Scoring);
                each.extend(std::iter::repeat_n(
                    cx.rules().value(Value::TacticalStrength, 1, &self.context().of(models)),
                    count as usize,
                ));
            }
        }
        each.sort_unstable();
        let near = (near.max(0) as usize).min(each.len());
        let [most, least] = [&each[each.len() - near..], &each[..near]]
            .map(|models| models.iter().copied().fold(0, i32::saturating_add));
        if most == least || cx.forks().option(2) == 0 { most } else { least }
    }

    /// Why a unit can't hold or contest a marker, if it can't.
    fn hindrance(&self, cx: &mut Cx, unit: UnitId) -> Option<&'static str> {
        let context = self.context();
        let scoring = context.unit(unit, Moment::Scoring);
        let said = cx.rules().said(Value::Hold, &scoring).map(|said| said.0);
        Some(match () {
            () if !cx.survives(unit) || cx.is(self[unit].in_reserve) => "isn't on the table",
            () if said.is_none()
                && self.any(cx, unit, Is::VEHICLE.or(Is::CAVALRY).or(Is::AUTOMATA)) =>
            {
                "is a vehicle, Cavalry or Automata"
            }
            () if self.has(cx, unit, Status::Routed)
                && cx.rules().given(Value::HoldWhileRouted, &scoring).is_none()
                || !self.has(cx, unit, Status::Routed)
                    && self.has_any_status(cx, unit)
                    && cx.rules().given(Value::HoldWithStatus, &scoring).is_none() =>
            {
                "has a status"
            }
            () if self.locked_with(cx, unit).is_some() => "is locked in combat",
            () if self.transport(cx, unit).is_some() => "is aboard a transport",
            () if said == Some(false) => "has a rule against it",
            () => return None,
        })
    }

    pub(crate) fn score_objective(&self, cx: &mut Cx, marker: i32) -> Flow {
        self.enter(cx, Phase::Victory)?;
        let briefing = self.use_marker(cx, marker, self.mission.scored)?;
        let active = cx.turns().active();
        let active = cx.faults().require(
            active,
            OBJECTIVES,
            say!("the log doesn't show whose turn it is"),
        )?;
        cx.declared()?;
        cx.forks().unless_unlogged(OBJECTIVES)?;
        let (mut holder, mut rival): (Option<(i32, UnitId)>, i32) = (None, 0);
        for (unit, models) in self.near_marker(cx, marker)? {
            let is_own = cx.muster[unit].player == active;
            let is_taken =
                (is_own && cx.is(self[unit].turn.holds)).then_some("holds another marker");
            let is_absent = (models == 0).then_some("has no model near");
            if let Some(why) = is_absent.or_else(|| self.hindrance(cx, unit)).or(is_taken) {
                cx.working().step(
                    OBJECTIVES,
                    say!("{} {}, so it can't hold or contest this marker", unit, why),
                );
                continue;
            }
            let strength = self.tactical_strength(cx, unit, models);
            cx.working().step(OBJECTIVES, say!("{} has a Tactical Strength of {}", unit, strength));
            match is_own {
                true => holder = holder.max(Some((strength, unit))),
                false => rival = rival.max(strength),
            }
        }
        let Some((_, unit)) = holder.filter(|&(strength, _)| strength > rival) else {
            cx.working().step(
                OBJECTIVES,
                match holder {
                    Some(_) => say!("{} doesn't control marker {}", active, marker),
                    None => {
                        say!("{} has no unit within 3\" that can hold marker {}", active, marker)
                    }
                },
            );
            cx.award(active, 0);
            return Ok(());
        };
        cx.reset(self[unit].turn.holds, true);
        let mut points = briefing.markers[marker as usize - 1];
        if briefing.dwindles > 0 {
            let spent = self.mission.spent[marker as usize - 1];
            points -= cx.get(spent);
            cx.add(spent, briefing.dwindles.min(points.max(0)));
        }
        // A marker that is worth nothing any more has left the table.
        let worth = if points > 0 {
            cx.rules().settle(
                Moment::AboutToScore,
                points,
                &self.context().unit(unit, Moment::Scoring),
                &mut |cx, done| self.perform(cx, done),
            )?
        } else {
            0
        };
        self.pay(cx, active, worth);
        Ok(())
    }

    /// Each unit with models within 3" of a marker, and their number.
    fn near_marker(&self, cx: &mut Cx, marker: i32) -> Flow<Vec<(UnitId, i32)>> {
        let mut near: Vec<(UnitId, i32)> = Vec::new();
        for (unit, values, place) in cx.facts().each(&NEAR) {
            let (Some(unit), [models]) = (unit, values) else {
                return Err(cx.faults().reject(
                    place,
                    OBJECTIVES,
                    say!("write `near UNIT: N`, with the models within 3\""),
                ));
            };
            let (host, models) = (self.host(cx, unit), models.number());
            if models > self.band_size(cx, host) {
                cx.faults().breach_at(
                    place,
                    OBJECTIVES,
                    say!("{} has fewer than {}", host, Arg::Count(models, "model")),
                )?;
            }
            match near.iter_mut().find(|it| it.0 == host) {
                Some(known) => known.1 += models,
                None => near.push((host, models)),
            }
        }
        self.measure_marker(cx, marker, &mut near)?;
        Ok(near)
    }

    pub(crate) fn score_vanguard(&self, cx: &mut Cx, unit: UnitId, marker: i32) -> Flow {
        self.use_marker(cx, marker, self.mission.raided)?;
        let changes =
            cx.rules().changes(Value::RaidPoints, &self.context().unit(unit, Moment::Scoring));
        let Some(held) = changes.by() else {
            cx.faults().gap(OBJECTIVES, say!("no rule pays {} for clearing a marker", unit))?;
            return Err(cx.halt());
        };
        if !cx.is(self[unit].turn.broke) {
            cx.faults()
                .breach(held.id, say!("{} has destroyed or broken no unit this turn", unit))?;
        }
        cx.forks().trust();
        cx.declared()?;
        cx.forks().unless_unlogged(OBJECTIVES)?;
        cx.working().fired(held.id, say!("{} pays for clearing marker {}", held.printed, marker));
        // The log doesn't say which of its victims was on the marker.
        let host = self.host(cx, unit);
        let all = cx.get(self[host].turn.discounts);
        let discounts: Vec<i32> =
            (0..=MOST_DISCOUNT).filter(|discount| all >> discount & 1 == 1).collect();
        let discount = discounts.get(cx.forks().option(discounts.len())).unwrap_or(&0);
        self.pay(cx, cx.muster[unit].player, (changes.on(0) - discount).max(changes.on(0).min(1)));
        self.happen(cx, Moment::Raided, &self.context().unit(unit, Moment::Scoring))
    }

    /// In the last Battle Turn, a player who is far behind scores double. The texts don't say
    /// whether that is judged as the Battle Turn or the Player Turn begins, so either will do.
    fn pay(&self, cx: &mut Cx, player: PlayerId, points: i32) {
        let is_last = self
            .mission
            .briefing
            .as_ref()
            .is_some_and(|briefing| briefing.last_turn == cx.turns().round());
        if is_last {
            cx.rest_on_the_scores();
        }
        let behind = if is_last { cx.get(self.mission.behind[player.index()]) } else { 0 };
        let doubles =
            behind == 3 || behind != 0 && (behind & 1 == 1) == (cx.forks().option(2) == 0);
        if doubles {
            cx.working()
                .step(OBJECTIVES, say!("{} is on a Counter Offensive, and scores double", player));
        }
        let points = if doubles { 2 * points } else { points };
        cx.working().step(OBJECTIVES, say!("{} scores {}", player, points));
        cx.award(player, points);
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    fn mission(name: &str, rules: &str, rest: &str) {
        check(&format!(
            "meta mission: {name}\nunit holders: ada, 5 legionary, {rules}\nunit bike: ada, 1 rhino\n{rest}"
        ));
    }

    #[test]
    fn the_stronger_unit_scores_and_a_tie_scores_for_nobody() {
        let turn = "turn 1 ada\nobjective 1\nnear holders: 3";
        mission("The Heart of Battle", "-", &format!("{turn}\nnear tactical: 2\n=> ada scores 3"));
        mission("The Heart of Battle", "-", &format!("{turn}\nnear tactical: 3\n=> ada scores 0"));
        mission(
            "heart of battle",
            "-",
            "turn 1 ada\nobjective 2  # breach\nnear holders: 3\n=> ada scores 3",
        );
    }

    #[test]
    fn vehicles_and_shaken_units_hold_nothing_and_a_unit_holds_one_marker() {
        let crucible = "The Crucible of War";
        mission(crucible, "-", "turn 1 ada\nobjective 1\nnear bike: 1\n=> ada scores 0");
        mission(
            crucible,
            "-",
            "state holders stunned\nturn 1 ada\nobjective 1\nnear holders: 5\n=> ada scores 0",
        );
        mission(
            crucible,
            "-",
            "turn 1 ada\nobjective 1\nnear holders: 2\n=> ada scores 2\nobjective 2\nnear holders: 2\n=> ada scores 0",
        );
        mission(
            crucible,
            "-",
            "turn 1 ada\nobjective 1\nnear holders: 2\nobjective 1  # breach\nnear holders: 2",
        );
    }

    #[test]
    fn a_marker_of_take_and_hold_dwindles() {
        let hold = "objective 1\nnear holders: 1";
        mission(
            "Take and Hold",
            "-",
            &format!(
                "turn 1 ada\n{hold}\n=> ada scores 3\nturn 1 bo\nturn 2 ada\n{hold}\n=> ada scores 2\nresult ada 5 bo 0"
            ),
        );
        mission(
            "Take and Hold",
            "-",
            &format!("turn 1 ada\n{hold}\nresult ada 4 bo 0  # breach: log.result"),
        );
    }

    #[test]
    fn a_player_far_behind_scores_double_in_the_last_turn() {
        let last = "turn 3 ada\nscore bo 4\nscore ada 2\nturn 3 bo\nturn 4 ada\nobjective 2\nnear holders: 1";
        mission("The Heart of Battle", "-", &format!("{last}\n=> ada scores 2"));
    }

    #[test]
    fn a_six_seizes_the_initiative() {
        mission("Take and Hold", "-", "seize ada\nroll: 6\nturn 1 ada\nhold holders");
        mission("Take and Hold", "-", "seize ada\nroll: 5\nturn 1 ada\nhold holders  # breach");
    }

    #[test]
    fn in_a_mission_a_routed_unit_has_to_fall_back() {
        mission(
            "Take and Hold",
            "-",
            "state tactical routed\nturn 2 ada\nturn 2 bo\nturn 3 ada  # breach: heresy.statuses",
        );
    }
}
