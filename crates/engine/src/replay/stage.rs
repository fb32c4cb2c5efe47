//! A log made ready to play under one ruleset.

use provost_log::Log;

use crate::cx::Cx;
use crate::game::Game;
use crate::lexicon::Lexicon;
use crate::muster::{Muster, UnitId};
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
}

impl<'a, G: Game> Stage<'a, G> {
    pub fn set(log: &'a Log, ruleset: &Ruleset) -> Result<Self, Vec<Problem>> {
        let (lexicon, mut problems) = (Lexicon::new(log), Vec::new());
        let mut muster = Muster::read(&lexicon, ruleset, &mut problems);
        // A unit whose player is unknown stands in as the first player's, and here there is none.
        if muster.players().len() == 0 && !problems.is_empty() {
            return Err(problems);
        }
        let mut layout = Layout::new(&muster);
        let game = match G::set_up(&mut muster, &mut layout) {
            Ok(game) => game,
            Err(more) => return Err([problems, more].concat()),
        };
        let script = script::read(&game, &muster, &layout, &lexicon, &mut problems);
        if problems.is_empty() {
            Ok(Stage { game, muster, layout, script, lexicon })
        } else {
            Err(problems)
        }
    }

    /// The first word of an entry, in lower case.
    pub fn verb(&self, index: usize) -> Option<&str> {
        let event = self.lexicon.log.event(self.script.entries[index].event)?;
        Some(self.lexicon.folded(*event.words.first()?))
    }

    /// The unit that acts, and the one that it acts on, which may be itself.
    pub fn parties(&self, index: usize) -> Option<(UnitId, UnitId)> {
        let entries = &self.script.entries;
        let entry = &entries[entries[index].resumes.unwrap_or(index)];
        let words = self.lexicon.log.event(entry.event)?.words.get(1..)?;
        let unit = |word: &provost_log::Word| Some(self.lexicon.piece(*word, &self.muster)?.0);
        let actor = words.iter().find_map(unit)?;
        let mut after_at = words.iter().skip_while(|&&word| self.lexicon.folded(word) != "at");
        let other = || words.iter().filter_map(unit).find(|&it| it != actor);
        Some((actor, after_at.find_map(unit).or_else(other).unwrap_or(actor)))
    }
}

/// Looks on while a log is replayed.
pub(crate) trait Onlooker {
    /// Whether it reads which hooks had their say, which is dear to record.
    fn wants_hooks(&self) -> bool {
        false
    }

    /// The replay starts, perhaps not for the first time.
    fn start(&mut self);

    /// An action has been judged. `moment` is the table's before it.
    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize);

    /// A ruling has been applied. If it was a rewind, it took back the actions from this one on.
    fn ruled(&mut self, _index: usize, _table: &Table, _taken_back: Option<usize>) {}
}
