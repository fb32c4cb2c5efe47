//! A mission: its tables, who goes first, who is behind, and the most that it can pay.

use provost_engine::{
    Cell, Cx, Field, Flow, Held, Layout, Muster, PlayerId, Possible, RuleId, Unlogged, say,
};

use crate::Heresy;
use crate::core_rules::OBJECTIVES;
use crate::keys::ROLL;
use crate::vocabulary::{Deed, MARKERS, Table, Value};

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
    pub spent: Vec<Cell>,
    /// The player whom a roll to seize the initiative has put first.
    pub first: Cell,
    pub is_tallied: Cell,
    /// Whether each player had half the enemy's points or fewer: as this turn began (bit 0), and
    /// as the one before it did (bit 1).
    pub behind: Vec<Cell>,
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

    pub fn last_turn(&self) -> i32 {
        self.briefing.as_ref().map_or(4, |briefing| briefing.last_turn)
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
        // The last turn may count double.
        let round = cx.turns().round();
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
