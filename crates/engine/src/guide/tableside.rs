//! A table in mid-game, at which actions can be tried without being played.

use std::ops::RangeInclusive;

use provost_log::Log;

use super::{Guide, Saying};
use crate::evidence::{Evidence, slice};
use crate::game::Game;
use crate::judge;
use crate::lexicon::Lexicon;
use crate::muster::{Muster, PlayerId, Rules, UnitId, WeaponId};
use crate::play::{Cx, Extent, Keep, Lack, NoteKind, Run, Search};
use crate::replay::{Bookmark, Stage};
use crate::report::TableView;
use crate::ruleset::Ruleset;
use crate::script::{self, Entry, Header};
use crate::table::{Role, Table};

/// Why an action isn't open, going by the likeliest table. It is no finding: nothing was searched.
#[derive(Clone, Debug)]
pub struct Objection {
    pub why: String,
    /// The units that it speaks of.
    pub units: Vec<UnitId>,
    /// Whether it might not hold for another weapon.
    pub is_of_a_weapon: bool,
}

/// An `offer` is a place in [`Prompter::listings`](crate::Prompter::listings).
pub trait Tableside {
    fn muster(&self) -> &Muster;
    fn view(&self) -> TableView;
    /// Plays a log's one action as far as its declaration.
    fn objection(&mut self, action: &Log) -> Option<Objection>;
    fn is_worth_trying(&mut self, offer: usize, unit: UnitId) -> bool;
    fn takes(&mut self, offer: usize, unit: UnitId, weapon: WeaponId) -> bool;
    fn numbers(&mut self, offer: usize) -> RangeInclusive<i32>;
    fn results(&mut self, offer: usize, unit: UnitId) -> Vec<Saying>;
    fn is_gone(&mut self, unit: UnitId) -> bool;
    /// Each of the unit's statuses, and whether it holds. One that is in doubt is given both ways.
    fn statuses(&self, unit: UnitId) -> Vec<(&'static str, bool)>;
    fn states(&mut self, unit: UnitId) -> Vec<Saying>;
    /// The round and the player whose turn it is, as the log last gave them.
    fn turn(&self) -> (i32, Option<PlayerId>);
    /// The turns that could come next, each by its round.
    fn next_turns(&self) -> Vec<(i32, PlayerId)>;
    /// Whether the log has a result.
    fn is_over(&mut self) -> bool;
}

struct Seat<'s, 'a, G: Game> {
    stage: &'s Stage<'a, G>,
    table: Table,
    run: Run,
}

/// Visits the table before the action on a line, or else after the last.
pub(crate) fn sit<G: Guide>(
    log: &Log,
    ruleset: &Ruleset,
    bookmark: &Bookmark,
    before: Option<u32>,
    visit: &mut dyn FnMut(&mut dyn Tableside),
) {
    let Ok(stage) = Stage::<G>::set(log, ruleset) else { return };
    let index = stage.script.entries.iter().position(|entry| Some(entry.header.line) == before);
    if let Some(table) = bookmark.table_before(&stage, index.unwrap_or(usize::MAX)) {
        visit(&mut Seat { stage: &stage, table, run: Run::new(&stage.layout) });
    }
    stage.put_away();
}

impl<G: Game> Stage<'_, G> {
    /// Gives `play` a view of an action on the table, and then puts the table back.
    pub(crate) fn try_out<T>(
        &self,
        (table, run): (&mut Table, &mut Run),
        (header, evidence): (&Header, &Evidence),
        search: &mut Search,
        play: impl FnOnce(&mut Cx) -> T,
    ) -> T {
        let (muster, layout, moment) = (&self.muster, &self.layout, table.moment());
        let details = slice(&evidence.details, &header.details);
        run.reset(details.len());
        let seen = play(&mut Cx { muster, layout, evidence, header, details, table, search, run });
        table.undo_to(moment);
        seen
    }

    pub(crate) fn objection(
        &self,
        at: (&mut Table, &mut Run),
        entry: &Entry<G::Action>,
        evidence: &Evidence,
    ) -> Option<Objection> {
        let (extent, keep) = (Extent::Declaration, Keep::Nothing);
        let search = &mut Search { extent, keep, ..Search::default() };
        let say = self.try_out(at, (&entry.header, evidence), search, |cx| {
            let _ = judge::play(&self.game, entry, cx);
            let mut notes = cx.run.notes.iter().take_while(|note| !note.kind.is_invented());
            let gap = notes.find(|note| note.kind == NoteKind::Assumed(Lack::Action));
            let fault = cx.run.faults.iter().find(|fault| !fault.is_invented);
            gap.map(|note| note.say).or(fault.map(|fault| fault.say))
        })?;
        let (why, units) = (say.render(&self.muster), say.units().collect());
        Some(Objection { why, units, is_of_a_weapon: say.names_a_weapon() })
    }
}

impl<G: Game> Seat<'_, '_, G> {
    fn look<T>(&mut self, read: impl FnOnce(&G, &mut Cx) -> T) -> T {
        let (at, nothing) = ((&mut self.table, &mut self.run), <(Header, Evidence)>::default());
        let (game, search) = (&self.stage.game, &mut Search::default());
        self.stage.try_out(at, (&nothing.0, &nothing.1), search, |cx| read(game, cx))
    }
}

impl<G: Guide> Tableside for Seat<'_, '_, G> {
    fn muster(&self) -> &Muster {
        &self.stage.muster
    }

    fn view(&self) -> TableView {
        crate::view::view(&self.stage.muster, &self.stage.layout, &self.table, 0)
    }

    fn objection(&mut self, action: &Log) -> Option<Objection> {
        let (Stage { game, muster, layout, .. }, mut problems) = (self.stage, Vec::new());
        let script = script::read(game, muster, layout, &Lexicon::new(action), &mut problems);
        if let Some(problem) = problems.into_iter().next() {
            return Some(Objection { why: problem.message, units: vec![], is_of_a_weapon: true });
        }
        let at = (&mut self.table, &mut self.run);
        self.stage.objection(at, script.entries.first()?, &script.evidence)
    }

    fn is_worth_trying(&mut self, offer: usize, unit: UnitId) -> bool {
        self.look(|game, cx| (G::OFFERS[offer].when)(game, cx, unit))
    }

    fn takes(&mut self, offer: usize, unit: UnitId, weapon: WeaponId) -> bool {
        self.look(|game, cx| (G::OFFERS[offer].takes)(game, cx, unit, weapon))
    }

    fn numbers(&mut self, offer: usize) -> RangeInclusive<i32> {
        self.look(G::OFFERS[offer].numbers)
    }

    fn results(&mut self, offer: usize, unit: UnitId) -> Vec<Saying> {
        self.look(|game, cx| (G::OFFERS[offer].results)(game, cx, unit))
    }

    fn is_gone(&mut self, unit: UnitId) -> bool {
        self.look(|game, cx| game.is_gone(cx, unit))
    }

    fn statuses(&self, unit: UnitId) -> Vec<(&'static str, bool)> {
        let layout = &self.stage.layout;
        let mut all = Vec::new();
        for &at in &layout.of_unit[unit.index()] {
            let field = &layout.fields[at as usize];
            if field.role == Role::Status && field.item.is_none() {
                let holds = self.table.values[field.start as usize] != 0;
                all.push((field.name, holds));
                all.extend(self.table.belief(at).map(|_| (field.name, !holds)));
            }
        }
        all
    }

    fn states(&mut self, unit: UnitId) -> Vec<Saying> {
        self.look(|game, cx| game.states(cx, unit))
    }

    fn turn(&self) -> (i32, Option<PlayerId>) {
        let common = &self.stage.layout.common;
        let value = |cell: crate::Cell| self.table.values[cell.at as usize];
        (value(common.written_round), PlayerId::from_stored(value(common.written_active)))
    }

    fn next_turns(&self) -> Vec<(i32, PlayerId)> {
        let (common, muster) = (&self.stage.layout.common, &self.stage.muster);
        let value = |cell: crate::Cell| self.table.values[cell.at as usize];
        let players = || muster.players().filter(|_| G::PLAYER_TURNS);
        let (round, played) = (value(common.written_round), value(common.played));
        let waiting = players().filter(|player| played >> player.index() & 1 == 0);
        let turns: Vec<_> = waiting.map(|player| (round.max(1), player)).collect();
        if !turns.is_empty() {
            return turns;
        }
        let leader = PlayerId::from_stored(value(common.leader));
        let first = players().filter(|&player| leader.is_none_or(|leader| leader == player));
        first.map(|player| (round.saturating_add(1), player)).collect()
    }

    fn is_over(&mut self) -> bool {
        self.look(|_, cx| cx.has_a_result())
    }
}

impl Muster {
    /// The special rules on a line, as printed.
    pub fn printed_rules(&self, rules: &Rules) -> Vec<&str> {
        let known = rules.held.iter().map(|held| held.printed);
        let names = known.chain(rules.unimplemented.iter().map(|rule| rule.printed));
        let mut names: Vec<&str> = names.map(|name| self.name(name)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The rules in play that count once a log names them, each with every choice that it offers.
    pub fn usable_rules(&self) -> Vec<String> {
        let mut names = Vec::new();
        for played in &self.rules.rules {
            let (Some(using), name) = (&played.body().using, &played.rule.names[0]) else {
                continue;
            };
            names.extend(using.choices.is_empty().then(|| name.clone()));
            names.extend(using.choices.iter().map(|choice| format!("{name} ({choice})")));
        }
        names
    }
}
