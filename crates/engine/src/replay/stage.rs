//! A log made ready to play under one ruleset.

use provost_log::Log;

use super::{Content, shelf};
use crate::game::Game;
use crate::lexicon::Lexicon;
use crate::muster::{Muster, UnitId};
use crate::play::Cx;
use crate::problem::Problem;
use crate::ruleset::Ruleset;
use crate::script::{self, Script};
use crate::table::{Layout, Table};

pub(crate) struct Stage<'a, G: Game> {
    pub game: G,
    pub muster: Muster,
    pub layout: Layout,
    pub script: Script<G::Action>,
    pub lexicon: Lexicon<'a>,
    pub(super) content: Content,
}

/// Reads the armies and lays out the table. `None` if a problem leaves nothing to go on with.
pub(crate) fn muster<G: Game>(
    lexicon: &Lexicon,
    ruleset: &Ruleset,
    problems: &mut Vec<Problem>,
) -> Option<(G, Muster, Layout)> {
    let mut muster = Muster::read(lexicon, ruleset, problems);
    // A unit whose player is unknown stands in as the first player's, and here there is none.
    if muster.players().len() == 0 && !problems.is_empty() {
        return None;
    }
    G::prepare(&mut muster);
    muster.link_rules().map_err(|problem| problems.push(problem)).ok()?;
    let mut layout = Layout::new(&muster);
    let game = G::set_up(&mut muster, &mut layout).map_err(|more| problems.extend(more)).ok()?;
    Some((game, muster, layout))
}

impl<'a, G: Game> Stage<'a, G> {
    pub fn set(log: &'a Log, ruleset: &Ruleset) -> Result<Self, Vec<Problem>> {
        Stage::read(Lexicon::new(log), ruleset)
    }

    pub fn read(lexicon: Lexicon<'a>, ruleset: &Ruleset) -> Result<Self, Vec<Problem>> {
        let (mut problems, content) = (Vec::new(), shelf::set_up_of(&lexicon));
        let mut kept = ruleset.game.shelf.take::<G>(&content, ruleset);
        kept.iter_mut().for_each(|(_, muster, _)| muster.read_meta_again(&lexicon));
        let Some((game, muster, layout)) =
            kept.or_else(|| muster(&lexicon, ruleset, &mut problems))
        else {
            return Err(problems);
        };
        let script = script::read(&game, &muster, &layout, &lexicon, &mut problems);
        if problems.is_empty() {
            Ok(Stage { game, muster, layout, script, lexicon, content })
        } else {
            Err(problems)
        }
    }

    /// Keeps the set-up for the next log that has it.
    pub fn put_away(self) {
        let Stage { game, muster, layout, content, .. } = self;
        muster.ruleset.game.shelf.put(content, (game, muster, layout));
    }

    /// An entry's verb, by its own name.
    pub fn verb(&self, index: usize) -> Option<&str> {
        let entry = &self.script.entries[index];
        let own = entry.header.signature.filter(|_| entry.resumes.is_none());
        let event = self.lexicon.log.event(entry.event)?;
        Some(own.map_or(self.lexicon.folded(*event.words.first()?), |signature| signature.name))
    }

    /// The unit that acts, and the one that it acts on, which may be itself.
    pub fn parties(&self, index: usize) -> Option<(UnitId, UnitId)> {
        let mut units = self.script.entries[index].header.parties.iter().map(|party| party.0);
        let actor = units.next()?;
        Some((actor, units.find(|&unit| unit != actor).unwrap_or(actor)))
    }
}

/// Looks on while a log is replayed.
pub(crate) trait Observer {
    /// Whether it reads which clauses had their say, which is dear to record.
    fn wants_clauses(&self) -> bool {
        false
    }

    /// The replay starts, perhaps not for the first time.
    fn start(&mut self);

    /// An action has been judged. `moment` is the table's before it.
    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize);

    /// A ruling has been applied. If it was a rewind, it took back the actions from this one on.
    fn ruled(&mut self, _index: usize, _table: &Table, _taken_back: Option<usize>) {}
}
