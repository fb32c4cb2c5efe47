//! What the games know that tells a line of play from the rest of a wrapped set-up line.

use provost_engine::{Rule, key};
use provost_log::Kind;

use crate::games::{games, prompter};

/// Details of free text, which any action may have.
pub const TEXT_KEYS: [&str; 2] = ["using", "note"];

/// Whether a line of these words is an action or a detail in any game. The `game` line may come
/// later, or name a file, so all of them are asked.
pub fn is_play(kind: Kind, words: &[&str]) -> bool {
    let first = words.first().map(|word| word.to_lowercase()).unwrap_or_default();
    let mut prompters = games().iter().filter_map(prompter);
    if kind == Kind::Detail {
        // A rule's own dice go under its name.
        return TEXT_KEYS.contains(&&*first)
            || prompters.any(|game| game.key(&first).is_some())
            || has_special_rule(&key(&first));
    }
    // `Move Through Cover` and `Vanguard (3)` start with verbs.
    let name = words.iter().take_while(|word| **word != "," && !word.starts_with('('));
    let name = key(&name.copied().collect::<String>());
    prompters.any(|game| game.verbs().any(|verb| verb == first)) && !has_special_rule(&name)
}

fn has_special_rule(name: &str) -> bool {
    games().iter().any(|game| game.book().named(name).any(Rule::is_special))
}
