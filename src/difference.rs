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
    /// The line and class of every action that differs.
    pub actions: Vec<(u32, Class)>,
    /// Each thing that the two rulesets differ on.
    pub changes: Vec<Change>,
}

/// One rule, setting or characteristic, changed by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// As in [`Difference::blame`].
    pub name: String,
    /// The line and class of every action that it makes differ.
    pub actions: Vec<(u32, Class)>,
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

impl Class {
    fn of(class: study::Class) -> Class {
        match class {
            study::Class::Same => Class::Same,
            study::Class::Route => Class::Route,
            study::Class::Outcome => Class::Outcome,
            study::Class::Legality => Class::Legality,
            study::Class::Undetermined => Class::Undetermined,
        }
    }
}

impl Difference {
    pub(crate) fn of(found: provost_audit::Difference) -> Difference {
        let classed = |actions: Vec<(u32, study::Class)>| {
            actions.into_iter().map(|(line, class)| (line, Class::of(class))).collect()
        };
        let changes = found.changes.into_iter();
        Difference {
            class: Class::of(found.class),
            line: found.action.map(|action| action.old.line),
            blame: found.blame.into_iter().map(|blame| blame.name).collect(),
            actions: classed(found.actions),
            changes: changes
                .map(|own| Change { name: own.name, actions: classed(own.actions) })
                .collect(),
        }
    }
}
