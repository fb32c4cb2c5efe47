//! The games that this build knows.

use std::sync::LazyLock;

use provost_engine::{GameDoc, Ruleset};

static GAMES: LazyLock<Vec<GameDoc>> = LazyLock::new(|| {
    vec![
        // One line a game.
        GameDoc::of::<provost_heresy::Heresy>(),
        GameDoc::of::<provost_fantasy::Fantasy>(),
    ]
});

pub fn games() -> &'static [GameDoc] {
    &GAMES
}

/// The built-in ruleset of this name, in any letter case.
pub(crate) fn built_in(name: &str) -> Option<Ruleset> {
    games().iter().find_map(|game| Ruleset::built_in(game, name))
}

pub(crate) fn built_in_names() -> Vec<&'static str> {
    games().iter().flat_map(|game| game.rulesets).map(|it| it.name).collect()
}
