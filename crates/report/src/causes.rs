//! Each cause of a finding, in words.

use provost_engine::Cause;

/// All the findings of one cause share these, whichever unimplemented rule they name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wording {
    /// As JSON has it. It is permanent.
    pub code: &'static str,
    /// It follows "since".
    pub why: &'static str,
    /// What to add to the log, or else what to do.
    pub advice: &'static str,
}

impl Wording {
    pub fn of(cause: &Cause) -> Wording {
        let (code, why, advice) = match cause {
            Cause::Broken => ("broken", "a rule was broken", "check it against the book"),
            Cause::Unimplemented(_) => {
                ("unimplemented", "a rule in play isn't fully implemented", "check by the book")
            }
            Cause::Unread => ("unread", "a line can't be read", "correct its spelling"),
            Cause::FarFetched => {
                ("far-fetched", "only a far-fetched history fits", "add the actions that led there")
            }
            Cause::Unfounded => (
                "unfounded",
                "no rule in play provides for what is stated",
                "name the rule with `using:`",
            ),
            Cause::LeftOut => (
                "left-out",
                "something was left out of the log",
                "add the missing action or table fact",
            ),
            Cause::NoDice => {
                ("no-dice", "dice weren't logged", "add each roll, as in `hit: 6 4 1`")
            }
            Cause::NoFaces => (
                "no-faces",
                "a rule needs faces that weren't logged",
                "write each die, in place of a count or `?`",
            ),
            Cause::NoFact => (
                "no-fact",
                "a table fact or a choice wasn't logged",
                "add a line for it under its action",
            ),
            Cause::NoCharacteristic => (
                "no-characteristic",
                "a profile lacks a characteristic",
                "add it to the `model` or `weapon` line",
            ),
            Cause::Earlier => (
                "earlier",
                "an earlier action left something unknown",
                "add that action's dice or its `=>` outcome, or a `state` line",
            ),
            Cause::TooMany => (
                "too-many",
                "the log leaves too much open to follow",
                "add some of the dice, or a `state` line before",
            ),
            Cause::NotModelled => {
                ("not-modelled", "Provost doesn't model this play", "check by the book")
            }
            Cause::Unauthorised => (
                "unauthorised",
                "the record was changed without authority",
                "have both players or a judge sign it",
            ),
            Cause::Unseeded => (
                "unseeded",
                "dice can't be recomputed from a seed",
                "let `record` roll every die, and finish the game to reveal the seed",
            ),
            Cause::Drift => (
                "drift",
                "the build that sealed it applied some rule differently",
                "compare `provost hash --each` of both builds",
            ),
        };
        Wording { code, why, advice }
    }
}

/// The name of the unimplemented rule that is the cause, if one is.
pub fn unimplemented(cause: &Cause) -> Option<&str> {
    match cause {
        Cause::Unimplemented(name) => Some(name),
        _ => None,
    }
}
