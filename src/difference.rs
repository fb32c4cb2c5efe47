//! How a game differs under other rules.

use provost_engine::study;

/// What [`Game::diff`](crate::Game::diff) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// That of the first action whose play changes; else `Route` or `Same`.
    pub class: Class,
    /// The line of that action.
    pub line: Option<u32>,
    /// The rules, settings or characteristics that make it differ.
    pub blame: Vec<String>,
}

/// How an action differs under other rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// It takes the same steps.
    Same,
    /// Other steps lead to the same table.
    Route,
    /// The same dice leave another table.
    Outcome,
    /// It is allowed under only one ruleset.
    Legality,
    /// It needs dice that nobody rolled.
    Undetermined,
}

impl Difference {
    pub(crate) fn of(found: provost_audit::Difference) -> Difference {
        let class = match found.class {
            study::Class::Same => Class::Same,
            study::Class::Route => Class::Route,
            study::Class::Outcome => Class::Outcome,
            study::Class::Legality => Class::Legality,
            study::Class::Undetermined => Class::Undetermined,
        };
        let blame = found.blame.into_iter().map(|it| it.name).collect();
        Difference { class, line: found.action.map(|it| it.old.line), blame }
    }
}
