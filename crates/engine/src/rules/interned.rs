//! Ids and keys that last as long as the program, as findings and details need.
//!
//! Each distinct one is kept once, and is a few dozen bytes. A house rule's text and clauses aren't
//! kept here, and go when its ruleset does.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::digest::Index;
use crate::schema::Key;

pub(super) fn name(text: &str) -> &'static str {
    static NAMES: LazyLock<Mutex<Index<&str, ()>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get_key_value(text).map(|known| *known.0).unwrap_or_else(|| {
        let kept: &str = String::leak(text.to_owned());
        names.insert(kept, ());
        kept
    })
}

/// The key of a rule's own dice.
pub(super) fn dice(text: &str) -> &'static Key {
    static KEYS: Mutex<BTreeMap<&str, &Key>> = Mutex::new(BTreeMap::new());
    let (text, mut keys) = (name(text), KEYS.lock().unwrap_or_else(PoisonError::into_inner));
    keys.entry(text).or_insert_with(|| Box::leak(Box::new(Key::dice(text))))
}
