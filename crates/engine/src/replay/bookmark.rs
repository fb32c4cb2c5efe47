//! Where the last replay of a growing log got to, so that the next judges only what is new.
//!
//! A later line never changes an earlier action's finding, unless it corrects or resumes it. So each
//! action is kept under a digest of its lines, and a replay goes on from the first that differs.

use std::rc::Rc;

use provost_log::{Kind, Log};

use super::Content;
use super::Stage;
use crate::digest::{digest, mix};
use crate::game::Game;
use crate::judge::Budget;
use crate::report::{Explanation, Finding, Watch};
use crate::ruleset::Ruleset;
use crate::table::{Layout, Table};

/// It changes how long a replay takes, and never its answer.
#[derive(Clone, Default)]
pub struct Bookmark(Option<Kept>);

#[derive(Clone)]
struct Kept {
    set_up: Rc<(Content, Ruleset)>,
    passes: Passes,
}

/// The quick pass and the careful one.
pub(super) type Passes = [Progress; 2];

/// How far one pass has got.
#[derive(Clone)]
pub(super) struct Progress {
    pub table: Table,
    pub budget: Budget,
    pub pages: Vec<Rc<Page>>,
    /// Of each action that is to be played. `None` if nothing is kept.
    pub digests: Option<Vec<u64>>,
    /// The last ruling that took play back. It cut the journal, and so every moment before it.
    pub rewound_at: Option<usize>,
}

/// What came of one action.
pub(super) struct Page {
    pub digest: u64,
    /// The table's moment before it, and after.
    pub moments: [usize; 2],
    pub budget_after: Budget,
    /// The state hash before it, if it starts a turn.
    pub hash: Option<[u8; 32]>,
    pub findings: Vec<Finding>,
    pub trusted: usize,
    pub explanation: Option<Explanation>,
}

impl Progress {
    pub fn new(layout: &Layout) -> Progress {
        let (table, budget) = (Table::new(layout), Budget::new());
        Progress { table, budget, pages: Vec::new(), digests: None, rewound_at: None }
    }

    /// How many pages hold for these actions. `None` if the table can't be taken back to there.
    fn shared(&self, digests: &[u64]) -> Option<usize> {
        let pairs = self.pages.iter().zip(digests);
        let shared = pairs.take_while(|&(page, &digest)| page.digest == digest).count();
        self.rewound_at.is_none_or(|ruling| ruling < shared).then_some(shared)
    }

    fn moment_after(&self, pages: usize) -> usize {
        self.pages[..pages].last().map_or(0, |page| page.moments[1])
    }

    fn go_back_for(&mut self, digests: &[u64], layout: &Layout) {
        match self.shared(digests) {
            Some(shared) => {
                self.table.undo_to(self.moment_after(shared));
                self.pages.truncate(shared);
                let last = self.pages.last();
                self.budget = last.map_or_else(Budget::new, |page| page.budget_after.clone());
            }
            None => *self = Progress::new(layout),
        }
        self.digests = Some(digests.to_vec());
    }
}

impl Bookmark {
    /// Both passes, made ready to play these actions.
    pub(super) fn open<G: Game>(&mut self, stage: &Stage<G>, digests: &[u64]) -> &mut Passes {
        self.0.take_if(|kept| !kept.is_of(stage));
        let kept = self.0.get_or_insert_with(|| Kept {
            set_up: Rc::new((stage.content.clone(), stage.muster.ruleset.clone())),
            passes: [(); 2].map(|()| Progress::new(&stage.layout)),
        });
        kept.passes.iter_mut().for_each(|pass| pass.go_back_for(digests, &stage.layout));
        &mut kept.passes
    }

    /// The table as it was before one of the actions, or with `index` past them, after them all.
    pub(crate) fn table_before<G: Game>(&self, stage: &Stage<G>, index: usize) -> Option<Table> {
        let mut digests = stage.digests();
        digests.truncate(index);
        let at_hand = |bookmark: &Bookmark| {
            let mut passes = bookmark.0.as_ref().filter(|kept| kept.is_of(stage))?.passes.iter();
            let pass = passes.find(|pass| pass.shared(&digests) == Some(digests.len()))?;
            Some(pass.table.at(pass.moment_after(digests.len())))
        };
        at_hand(self).or_else(|| {
            let mut copy = self.clone();
            stage.play_on(&Watch::default(), None, Some(copy.open(stage, &digests))).ok()?;
            at_hand(&copy)
        })
    }
}

impl Kept {
    fn is_of<G: Game>(&self, stage: &Stage<G>) -> bool {
        self.set_up.0 == stage.content && self.set_up.1.is(&stage.muster.ruleset)
    }
}

impl<G: Game> Stage<'_, G> {
    /// For each action in the order of play, a digest of its lines and of those that resume it.
    pub(super) fn digests(&self) -> Vec<u64> {
        let written = written(self.lexicon.log);
        let mut digests = Vec::with_capacity(self.script.entries.len());
        for entry in &self.script.entries {
            let at = written.partition_point(|&(line, _)| line < entry.header.line);
            let own = mix(written[at].1, entry.stands_at.into());
            if let Some(resumed) = entry.resumes {
                digests[resumed] = mix(digests[resumed], own);
            }
            digests.push(own);
        }
        digests
    }
}

/// Each action's line, and a digest of it with the lines under it.
fn written(log: &Log) -> Vec<(u32, u64)> {
    let words: Vec<u64> = log.words().map(digest).collect();
    let mut actions = Vec::new();
    for event in log.events() {
        match event.kind {
            Kind::Action => actions.push((event.line, log.is_annulled(event.line).into())),
            Kind::Detail | Kind::Outcome => {}
            _ => continue,
        }
        let Some((_, sum)) = actions.last_mut() else { continue };
        let start = mix(*sum, digest((event.line, event.kind as u8)));
        *sum = event.words.iter().fold(start, |sum, word| mix(sum, words[word.index()]));
    }
    actions
}
