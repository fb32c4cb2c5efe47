//! The games that this build knows.

use std::sync::LazyLock;

use provost_engine::{Bot, Dice, GameDoc, Prompter, Ruleset, Simulator};

/// Makes something for each game. Each thing has a list of its own, so that a program links only
/// those that it uses: the app has no bots.
macro_rules! for_each_game {
    ($($make:ident)::+) => {
        [
            // One line a game.
            $($make)::+::<provost_heresy::Heresy>(),
            $($make)::+::<provost_necromunda::Necromunda>(),
            $($make)::+::<provost_fantasy::Fantasy>(),
        ]
    };
}

pub fn games() -> &'static [GameDoc] {
    static GAMES: LazyLock<Vec<GameDoc>> = LazyLock::new(|| for_each_game!(GameDoc::of).into());
    &GAMES
}

/// `None` for a game that isn't listed here.
fn place(game: &GameDoc) -> Option<usize> {
    games().iter().position(|listed| listed.name == game.name)
}

pub fn simulator(game: &GameDoc) -> Option<Simulator> {
    Some(for_each_game!(Simulator::of)[place(game)?])
}

pub fn prompter(game: &GameDoc) -> Option<Prompter> {
    Some(for_each_game!(Prompter::of)[place(game)?])
}

/// The set-up lines of the armies that the bot plays with, for the players `red` and `blue`.
pub fn example_armies(game: &GameDoc) -> Option<String> {
    fn writer<G: Bot>() -> fn() -> String {
        || G::set_up_lines(&["red", "blue"], false, &mut Dice::new(0, 0))
    }
    Some(for_each_game!(writer)[place(game)?]())
}

/// The built-in ruleset of this name, in any letter case.
pub fn built_in(name: &str) -> Option<Ruleset> {
    games().iter().find_map(|game| Ruleset::built_in(game, name))
}

pub fn built_in_names() -> Vec<&'static str> {
    games().iter().flat_map(|game| game.rulesets).map(|it| it.name).collect()
}
