//! Rulesets and set-ups that have been resolved, kept by their content for the next log that has the same.
//!
//! A corpus repeats its armies, and recording or minimising reads one set-up again and again.
//! Nothing of play is kept here, so no verdict is.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use provost_log::Event;

use super::content::Content;
use crate::game::Game;
use crate::lexicon::Lexicon;
use crate::muster::Muster;
use crate::ruleset::Ruleset;
use crate::table::Layout;

const MOST_KEPT: usize = 24;
/// A larger one isn't kept, so that the shelf stays small.
const MOST_BYTES: usize = 64 << 10;

/// Every set-up line that resolving reads. The title and seeded dice bear on nothing, and `ruleset`
/// lines count through the ruleset that they make.
pub(super) fn set_up_of(lexicon: &Lexicon) -> Content {
    let is_read = |event: &Event| {
        let word = |at: usize| event.words.get(at).map_or("", |&word| lexicon.folded(word));
        match word(0) {
            "ruleset" | "dice" => false,
            "meta" => (word(1), word(2)) != ("title", ":"),
            _ => true,
        }
    };
    Content::of(lexicon.log, lexicon.log.set_up().filter(is_read))
}

/// What some lines came to under a ruleset, the latest first. A replay takes one off while it uses it.
#[derive(Debug)]
struct Rack<T>(Mutex<VecDeque<(Content, Ruleset, T)>>);

impl<T> Default for Rack<T> {
    fn default() -> Rack<T> {
        Rack(Mutex::default())
    }
}

impl<T> Rack<T> {
    fn take(&self, content: &Content, ruleset: &Ruleset) -> Option<T> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let at = all.iter().position(|kept| kept.0 == *content && kept.1.is(ruleset))?;
        Some(all.remove(at)?.2)
    }

    fn put(&self, content: Content, ruleset: Ruleset, resolved: T) {
        if content.bytes() <= MOST_BYTES {
            let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            all.push_front((content, ruleset, resolved));
            all.truncate(MOST_KEPT);
        }
    }
}

type SetUp<G> = (G, Muster, Layout);

/// One game's.
#[derive(Debug, Default)]
pub(crate) struct Shelf {
    rulesets: Rack<Ruleset>,
    set_ups: Rack<Box<dyn Any + Send>>,
}

impl Shelf {
    /// What `ruleset` lines make of a base, which `resolve` is asked for unless it is kept.
    pub fn ruleset<E>(
        &self,
        lines: Content,
        base: Ruleset,
        resolve: impl FnOnce(Ruleset) -> Result<Ruleset, E>,
    ) -> Result<Ruleset, E> {
        let ruleset =
            self.rulesets.take(&lines, &base).map_or_else(|| resolve(base.clone()), Ok)?;
        self.rulesets.put(lines, base, ruleset.clone());
        Ok(ruleset)
    }

    pub(super) fn take<G: Game>(&self, content: &Content, ruleset: &Ruleset) -> Option<SetUp<G>> {
        Some(*self.set_ups.take(content, ruleset)?.downcast().ok()?)
    }

    pub(super) fn put<G: Game>(&self, content: Content, set_up: SetUp<G>) {
        set_up.1.forget_measurements();
        self.set_ups.put(content, set_up.1.ruleset.clone(), Box::new(set_up));
    }
}
