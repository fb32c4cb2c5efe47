//! The games that this build knows, and armies to try them with.

use provost_audit::{example_armies, games};
use provost_engine::{GameDoc, RuleKind};
use serde::Serialize;

use crate::army::{self, Army};

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    pub version: String,
    pub games: Vec<System>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct System {
    pub name: String,
    /// Each one's name and summary, the newest last.
    pub rulesets: Vec<(String, String)>,
    pub missions: Vec<String>,
    /// The size of a battle between the example armies, in a game whose rules ask for one.
    pub points: Option<u32>,
    pub armies: Vec<Army>,
}

pub fn catalogue() -> Catalogue {
    Catalogue {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        games: games().iter().map(system).collect(),
    }
}

fn system(game: &GameDoc) -> System {
    let text = example_armies(game).unwrap_or_default();
    let named = |army: Army| Army { name: format!("The {} example", army.owner), ..army };
    let missions = game.book().rules().filter(|rule| rule.kind == RuleKind::Mission);
    System {
        name: game.name.to_owned(),
        rulesets: game
            .rulesets
            .iter()
            .map(|own| (own.name.to_owned(), own.summary.to_owned()))
            .collect(),
        missions: missions.map(|rule| rule.name.clone()).collect(),
        points: text.lines().find_map(|line| line.strip_prefix("meta points: ")?.parse().ok()),
        armies: army::split(&text, game.name).into_iter().map(named).collect(),
    }
}
