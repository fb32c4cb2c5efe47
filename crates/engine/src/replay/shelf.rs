//! Set-ups that have been resolved, kept by their content for the next log that has the same one.
//!
//! A corpus repeats its armies, and recording or minimising reads one set-up again and again.
//! Nothing of play is kept here, so no verdict is.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::Game;
use crate::lexicon::Lexicon;
use crate::muster::Muster;
use crate::ruleset::Ruleset;
use crate::table::Layout;

const MOST_SET_UPS: usize = 24;
/// A larger one isn't kept, so that the shelf stays small.
const MOST_BYTES: usize = 64 << 10;

/// Every set-up line that resolving reads, with its number. The title and seeded dice bear on nothing, and
/// `ruleset` lines count through the ruleset that they make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Content(Vec<u8>);

impl Content {
    pub fn of(lexicon: &Lexicon) -> Content {
        let mut bytes = Vec::with_capacity(16 << 10);
        for event in lexicon.log.set_up() {
            let word = |at: usize| event.words.get(at).map_or("", |&word| lexicon.folded(word));
            if matches!(word(0), "ruleset" | "dice")
                || (word(0), word(1), word(2)) == ("meta", "title", ":")
            {
                continue;
            }
            bytes.extend(event.line.to_le_bytes());
            bytes.extend(event.words.len().to_le_bytes());
            for &word in event.words {
                bytes.extend(lexicon.log.text(word).as_bytes());
                // No text has this byte.
                bytes.push(0xff);
            }
        }
        Content(bytes)
    }
}

#[derive(Debug)]
struct SetUp {
    content: Content,
    game: Box<dyn Any + Send>,
    muster: Muster,
    layout: Layout,
}

/// One game's set-ups, the latest first. A replay takes one off while it uses it.
#[derive(Debug, Default)]
pub(crate) struct Shelf(Mutex<VecDeque<Box<SetUp>>>);

impl Shelf {
    fn set_ups(&self) -> MutexGuard<'_, VecDeque<Box<SetUp>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn take<G: Game>(
        &self,
        content: &Content,
        ruleset: &Ruleset,
    ) -> Option<(G, Muster, Layout)> {
        let mut all = self.set_ups();
        let is_it = |kept: &SetUp| kept.content == *content && kept.muster.ruleset.is(ruleset);
        let at = all.iter().position(|kept| is_it(kept))?;
        let SetUp { game, muster, layout, .. } = *all.remove(at)?;
        Some((*game.downcast().ok()?, muster, layout))
    }

    pub(super) fn put<G: Game>(
        &self,
        content: Content,
        (game, muster, layout): (G, Muster, Layout),
    ) {
        if content.0.len() <= MOST_BYTES {
            muster.forget_measurements();
            let set_up = Box::new(SetUp { content, game: Box::new(game), muster, layout });
            let mut all = self.set_ups();
            all.push_front(set_up);
            all.truncate(MOST_SET_UPS);
        }
    }
}
