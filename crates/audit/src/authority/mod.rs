//! Which lines of a log count, once it is signed or in an event, and the queries about the rest.
//!
//! The engine replays only the log that counts. `show` and `seal` keep the log as it was written.

mod action;
mod additions;
mod rewrites;

use std::collections::BTreeSet;

use provost_engine::{AUTHORITY, Cause, Intervention, Place, Replay, Ruleset, ruleset_of};
use provost_log::{Log, Role, Signers};

use crate::signing::same_name;
use crate::{Finding, FindingKind, Game, Memory, Seeded, games};
use action::Action;

pub use additions::Addition;

/// The unsigned rulings that an event's organiser answers for.
#[derive(Clone, Debug)]
pub enum Vouched {
    Lines(BTreeSet<u32>),
    All,
}

impl Vouched {
    pub fn has(&self, line: u32) -> bool {
        match self {
            Vouched::Lines(lines) => lines.contains(&line),
            Vouched::All => true,
        }
    }
}

/// A ruling in a log, which may or may not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnsignedRuling {
    pub line: u32,
    /// The names that it gives.
    pub by: String,
}

/// What a game's signatures come to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Authority {
    additions: Vec<Addition>,
    unsigned: Vec<UnsignedRuling>,
    /// The lines of the rulings that are signed, and of those that an event leaves without effect.
    signed: BTreeSet<u32>,
    annulled: Vec<u32>,
    /// How many events a judge, or every player, has signed over.
    approved: usize,
    /// How many events come before the first that doesn't count.
    pub intact: Option<usize>,
}

/// Kept where some lines don't count.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    log: Log,
    /// The ruleset that all the lines would give.
    written_ruleset: Ruleset,
}

impl Game {
    /// The log without the lines that don't count.
    pub(crate) fn counted_log(&self) -> &Log {
        self.counted.as_ref().map_or(&self.log, |counted| &counted.log)
    }

    /// The game as it would be with no signatures and in no event.
    pub(crate) fn as_written(&self) -> Game {
        let mut game = self.clone();
        game.count_everything();
        game
    }

    fn count_everything(&mut self) {
        if let Some(counted) = self.counted.take().filter(|_| !self.rules_replaced) {
            self.ruleset = counted.written_ruleset;
        }
    }

    /// Goes by an event's keys, under which a ruling needs a listed judge or the organiser. A
    /// player with no listed key may sign with any. Says whether the verdict may have changed.
    pub fn enter_event(&mut self, signers: &Signers, vouched: &Vouched) -> bool {
        let listed = self.signatures.iter().map(|signature| {
            let needs_key = signature.role == Role::Judge || signers.knows(&signature.name);
            needs_key.then(|| signers.lists(&signature.name, &signature.key))
        });
        self.listed = listed.collect();
        let before = std::mem::take(&mut self.authority);
        self.settle(Some(vouched));
        self.authority != before
    }

    /// Works out what counts. `vouched` is given for a game in an event.
    pub(crate) fn settle(&mut self, vouched: Option<&Vouched>) {
        self.count_everything();
        let agreed = self.weigh_signatures();
        let actions: Vec<Action> = Action::all(&self.log).collect();
        let mut authority = Authority { approved: self.approved(), ..Authority::default() };
        for ruling in actions.iter().filter(|action| action.is("ruling")) {
            if self.has_signed(ruling, vouched.is_some()) {
                authority.signed.insert(ruling.line);
                continue;
            }
            let by = ruling.names().join(" and ");
            authority.unsigned.push(UnsignedRuling { line: ruling.line, by });
        }
        let is_vouched = |ruling: &Action| vouched.is_some_and(|all| all.has(ruling.line));
        let stands =
            |ruling: &Action| is_vouched(ruling) || self.has_signed(ruling, vouched.is_some());
        let left_out = self.left_out(&actions, agreed, stands);
        let is_annulled = |action: &&Action| {
            vouched.is_some()
                && action.is("ruling")
                && !left_out.events.contains(&action.index)
                && !stands(action)
        };
        let annulled: Vec<&Action> = actions.iter().filter(is_annulled).collect();
        authority.annulled = annulled.iter().map(|ruling| ruling.line).collect();
        let firsts = [left_out.events.first(), annulled.first().map(|ruling| &ruling.index)];
        authority.intact = firsts.into_iter().flatten().min().copied();
        authority.additions = left_out.additions;
        if authority.intact.is_some() {
            let mut log = self.log.keeping(|index, _| !left_out.events.contains(&index));
            authority.annulled.iter().for_each(|&line| log.annul(line));
            let written_ruleset = self.ruleset.clone();
            if let Some(base) =
                games::built_in(self.ruleset.base()).filter(|_| !self.rules_replaced)
            {
                self.ruleset = ruleset_of(&log, base.clone()).unwrap_or(base);
            }
            self.counted = Some(Counted { log, written_ruleset });
        }
        self.authority = authority;
    }

    fn approved(&self) -> usize {
        let judges = self.sound_signatures().filter(|signature| signature.role == Role::Judge);
        judges.map(|signature| signature.events).max().unwrap_or(0).max(self.signed_by_all())
    }

    /// Whether everyone that a ruling names has signed it. In an event, what the players agree
    /// between them needs a judge's signature instead.
    fn has_signed(&self, ruling: &Action, is_in_event: bool) -> bool {
        let names = ruling.names();
        let over = || self.sound_signatures().filter(|signature| signature.events > ruling.index);
        let signed_as = |name: &str, role: Role| {
            over().any(|signature| signature.role == role && same_name(&signature.name, name))
        };
        let is_the_players = names.iter().all(|name| signed_as(name, Role::Player));
        names.iter().any(|name| signed_as(name, Role::Judge))
            || is_the_players
                && (!is_in_event || over().any(|signature| signature.role == Role::Judge))
    }

    /// Whether this is a ruling that was signed by whoever made it.
    pub fn is_signed(&self, ruling: &Intervention) -> bool {
        ruling.judge.is_some() && self.authority.signed.contains(&ruling.line)
    }

    /// In order, for a game that is signed or in an event.
    pub fn unsigned_rulings(&self) -> &[UnsignedRuling] {
        &self.authority.unsigned
    }

    /// The lines that came after a signature and don't count, in order.
    pub fn additions(&self) -> &[Addition] {
        &self.authority.additions
    }

    /// A query for each change that nobody had the authority to make.
    pub(crate) fn unauthorised(
        &self,
        replay: &Replay,
        seeded: Option<&Seeded>,
        memory: &mut Memory,
    ) -> Vec<Finding> {
        let additions = self.additions().iter().map(|addition| {
            let note = "the game is judged as it was signed, until every player signs again; \
                        a ruling needs only its judge's signature";
            query(*addition.lines.start(), format!("{addition}: who agreed to that?"), note)
        });
        let annulled = self.authority.annulled.iter().map(|&line| {
            let note = "in an event, a ruling has no effect until a listed judge signs it \
                        or the organiser vouches for it";
            query(line, "who made this ruling? No listed judge has signed it".to_owned(), note)
        });
        additions.chain(annulled).chain(self.rewrites(replay, seeded, memory)).collect()
    }
}

fn query(line: u32, message: String, note: &str) -> Finding {
    Finding {
        kind: FindingKind::Query,
        cause: Cause::Unauthorised,
        player: None,
        place: Place::line(line),
        action: 0,
        rule: AUTHORITY,
        revision: None,
        involved: Vec::new(),
        message,
        working: Vec::new(),
        notes: vec![note.to_owned()],
    }
}
