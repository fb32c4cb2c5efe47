//! Missions, and scoring their objectives.

use provost_engine::{
    Arg, Cell, Cx, Field, Flow, Held, Layout, Muster, Party, PlayerId, Possible, RuleId, UnitId,
    Unlogged, say,
};

use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::OBJECTIVES;
use crate::keys::{NEAR, ROLL};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Deed, MARKERS, Moment, Table, Value};

/// What a mission's tables say.
pub struct Briefing {
    pub rule: Held,
    pub markers: Vec<i32>,
    /// The points that a marker loses each time that it is scored.
    pub dwindles: i32,
    /// Slay the Warlord, Giant Killer, Last Man Standing, First Strike and Sudden Death.
    pub secondaries: [i32; 5],
    pub last_turn: i32,
}

impl Briefing {
    fn read(muster: &Muster) -> Option<Briefing> {
        let cell = |table: Table, row: usize| muster.cell(table, row, 0).clamp(0, 1_000);
        let mut markers: Vec<i32> = (0..MARKERS).map(|row| cell(Table::Objectives, row)).collect();
        markers.truncate(markers.iter().rposition(|&worth| worth > 0).map_or(0, |last| last + 1));
        Some(Briefing {
            rule: muster.mission()?,
            markers,
            dwindles: cell(Table::Objectives, MARKERS),
            secondaries: std::array::from_fn(|row| cell(Table::Secondaries, row)),
            last_turn: cell(Table::Length, 0).max(1),
        })
    }
}

const SPENT: [&str; MARKERS] = [
    "marker 1 spent",
    "marker 2 spent",
    "marker 3 spent",
    "marker 4 spent",
    "marker 5 spent",
    "marker 6 spent",
    "marker 7 spent",
    "marker 8 spent",
];

/// What a rule is taken to pay at most, where that hangs on play. More is a query, and no breach.
const UNKNOWN_POINTS: i32 = 3;

const AT_MARKERS: [Value; 2] = [Value::ObjectivePoints, Value::RaidPoints];

pub fn bears_on_points(possible: Possible) -> bool {
    match possible {
        Possible::Deed(deed, _) => deed == Deed::Score.id(),
        Possible::Change(value, _) => AT_MARKERS
            .iter()
            .chain(&super::secondaries::SECONDARY_POINTS)
            .any(|own| own.id() == value),
    }
}

pub struct Mission {
    pub briefing: Option<Briefing>,
    /// The markers scored this turn, and those that a Vanguard has been paid for, a bit each.
    pub scored: Cell,
    pub raided: Cell,
    /// The points that each marker has lost.
    spent: Vec<Cell>,
    /// The player whom a roll to seize the initiative has put first.
    pub first: Cell,
    pub is_tallied: Cell,
    /// Whether each player had half the enemy's points or fewer: as this turn began (bit 0), and
    /// as the one before it did (bit 1).
    behind: Vec<Cell>,
    /// What each player's first-turn kill is worth.
    pub first_strike: Vec<Cell>,
}

impl Mission {
    pub fn new(muster: &Muster, layout: &mut Layout) -> Mission {
        let briefing = Briefing::read(muster);
        let dwindling = briefing
            .as_ref()
            .filter(|briefing| briefing.dwindles > 0)
            .map_or(&[][..], |briefing| &briefing.markers);
        let (names, most) =
            (&SPENT[..dwindling.len().max(2)], dwindling.iter().copied().fold(3, i32::max));
        let first_strike = briefing.as_ref().map_or(4, |briefing| briefing.secondaries[3].max(4));
        let mut each = |field: Field| -> Vec<Cell> {
            muster.players().map(|it| layout.cell(field.of_player(it))).collect()
        };
        Mission {
            behind: each(Field::control("being behind").up_to(3)),
            first_strike: each(Field::control("First Strike").up_to(first_strike)),
            spent: names
                .iter()
                .map(|name| layout.cell(Field::table(name).up_to(most).unlogged(Unlogged::Up)))
                .collect(),
            scored: layout.cell(Field::control("markers scored")),
            raided: layout.cell(Field::control("markers raided")),
            first: layout.cell(Field::control("first player")),
            is_tallied: layout.cell(Field::control("final tally")),
            briefing,
        }
    }

    /// The count of points lost that an action can raise.
    pub fn spent_by(&self, action: &crate::action::Action) -> Option<Cell> {
        let crate::action::Action::Objective(marker) = *action else { return None };
        self.briefing.as_ref().filter(|briefing| briefing.dwindles > 0)?;
        self.spent.get((marker as usize).checked_sub(1)?).copied()
    }

    pub fn is_named(&self) -> bool {
        self.briefing.is_some()
    }
}

impl Heresy {
    pub(super) fn briefing(&self, cx: &mut Cx) -> Flow<&Briefing> {
        if self.mission.briefing.is_none() {
            cx.faults().hint("write `meta mission:` with The Heart of Battle, The Crucible of War or Take and Hold");
        }
        cx.faults().require(
            self.mission.briefing.as_ref(),
            OBJECTIVES,
            say!("the log names no mission that Provost knows"),
        )
    }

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
        self.pay(cx, cx.muster[unit].player, changes.on(0));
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

    /// The most that a player could have scored by now: every marker in every turn, by the unit that
    /// makes the most of it, every other rule of every unit in every turn, and every secondary.
    pub(crate) fn points_on_offer(&self, cx: &mut Cx, player: PlayerId) -> Option<i32> {
        let briefing = self.mission.briefing.as_ref()?;
        let own = cx.muster.units().filter(|&unit| cx.muster[unit].player == player);
        let mut best: Vec<(RuleId, i32)> = Vec::new();
        let mut paid = 0_i32;
        for &(held, possible) in own.flat_map(|unit| &self[unit].scoring) {
            let (Possible::Change(_, amount) | Possible::Deed(_, amount)) = possible;
            let amount = amount.unwrap_or(held.x.max(UNKNOWN_POINTS)).max(0);
            match possible {
                Possible::Change(value, _) if AT_MARKERS.contains(&value.into()) => {
                    best.push((held.id, amount))
                }
                _ => paid = paid.saturating_add(amount),
            }
        }
        best.sort_unstable_by(|one, other| other.cmp(one));
        best.dedup_by_key(|rule| rule.0);
        let bonus = best.iter().map(|rule| rule.1).fold(0, i32::saturating_add);
        let each_turn = briefing
            .markers
            .iter()
            .fold(paid, |sum: i32, worth| sum.saturating_add(bonus.saturating_add(*worth)));
        // The last turn may count double, and a partial log may have left out a round's `turn` lines.
        let round = cx.turns().round();
        let round = round + i32::from(round > 0 && !cx.is_complete());
        let turns =
            if (1..briefing.last_turn).contains(&round) { round } else { briefing.last_turn + 1 };
        let secondaries = briefing.secondaries.iter().sum::<i32>();
        Some(each_turn.saturating_mul(turns).saturating_add(secondaries))
    }

    pub(super) fn note_who_is_behind(&self, cx: &mut Cx) {
        if !self.mission.is_named() || !cx.is_complete() {
            return;
        }
        let scores: Vec<i32> = cx.muster.players().map(|player| cx.get(cx.score(player))).collect();
        let best = scores.iter().copied().max().unwrap_or(0);
        for (&cell, score) in self.mission.behind.iter().zip(scores) {
            let earlier = cx.get(cell) & 1;
            cx.reset(cell, earlier << 1 | i32::from(best > 0 && score <= best / 2));
            if cx.muster.players().any(|player| cx.is_unknown(cx.score(player))) {
                cx.may_change(cell);
            }
        }
    }

    /// The player who would go second goes first on a 6.
    pub(crate) fn seize(&self, cx: &mut Cx, player: PlayerId) -> Flow {
        if cx.turns().round() > 0 || cx.is(self.mission.first) {
            cx.faults()
                .foul(OBJECTIVES, say!("the initiative is seized once, before the first turn"))?;
        }
        cx.declared()?;
        let other = cx.muster.players().find(|&other| other != player).unwrap_or(player);
        let first = if cx.rolls().passes(ROLL.by(OBJECTIVES), 6)? { player } else { other };
        cx.working().step(OBJECTIVES, say!("{} goes first", first));
        cx.reset(self.mission.first, first.stored());
        Ok(())
    }

    pub(super) fn check_seized(&self, cx: &mut Cx) -> Flow {
        if cx.peek(self.mission.first) == 0 {
            return Ok(());
        }
        let (first, active) =
            (PlayerId::from_stored(cx.get(self.mission.first)), cx.turns().active());
        if let Some(first) = first.filter(|&first| cx.turns().round() == 1 && active != Some(first))
        {
            cx.faults()
                .gap(OBJECTIVES, say!("the roll to seize the initiative put {} first", first))?;
        }
        cx.reset(self.mission.first, 0);
        Ok(())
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
