//! The games that this build knows.

use std::sync::LazyLock;

use provost_engine::{GameDoc, Guide, Prompter, Ruleset, Simulator};

type Tools = (Simulator, Prompter);

static GAMES: LazyLock<(Vec<GameDoc>, Vec<Tools>)> = LazyLock::new(|| {
    let games = [
        // One line a game.
        game::<provost_heresy::Heresy>(),
        game::<provost_necromunda::Necromunda>(),
        game::<provost_fantasy::Fantasy>(),
    ];
    games.into_iter().unzip()
});

fn game<G: Guide>() -> (GameDoc, Tools) {
    (GameDoc::of::<G>(), (Simulator::of::<G>(), Prompter::of::<G>()))
}

pub fn games() -> &'static [GameDoc] {
    &GAMES.0
}

/// `None` for a game that isn't listed here.
fn tools(game: &GameDoc) -> Option<Tools> {
    Some(GAMES.1[games().iter().position(|it| it.name == game.name)?])
}

pub fn simulator(game: &GameDoc) -> Option<Simulator> {
    Some(tools(game)?.0)
}

pub fn prompter(game: &GameDoc) -> Option<Prompter> {
    Some(tools(game)?.1)
}

/// The built-in ruleset of this name, in any letter case.
pub fn built_in(name: &str) -> Option<Ruleset> {
    games().iter().find_map(|game| Ruleset::built_in(game, name))
}

pub fn built_in_names() -> Vec<&'static str> {
    games().iter().flat_map(|game| game.rulesets).map(|it| it.name).collect()
}
