//! All that the app can ask, and the answers. Each reply has its request's name.

use crate::event::{Briefing, Organiser, Rechecked};
use provost_recorder::guide::{Entry, Next, Sheet, Step};
use serde::{Deserialize, Serialize};

use crate::army::Army;
use crate::catalogue::Catalogue;
use crate::file::{Bytes, File};
use crate::odds::Odds;
use crate::set_up::{Coverage, SetUp};
use crate::signing::Key;
use crate::verdict::Verdict;

/// A game in progress, as the app stores it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    /// A sealed file, which is closed only once the game has a result.
    pub bytes: Bytes,
    /// 32 secret bytes, if Provost rolls.
    pub seed: Option<Bytes>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Request {
    Catalogue,
    /// Reads a list or pasted set-up lines. `game` is for lines that don't name one.
    Armies {
        file: File,
        game: String,
    },
    Coverage {
        set_up: SetUp,
    },
    Begin {
        set_up: SetUp,
    },
    Next {
        game: Saved,
    },
    Sheet {
        game: Saved,
        unit: String,
    },
    Step {
        game: Saved,
        entry: Entry,
    },
    Odds {
        game: Saved,
        entry: Entry,
    },
    Append {
        game: Saved,
        entry: Entry,
    },
    Roll {
        game: Saved,
        entry: Entry,
    },
    Undo {
        game: Saved,
    },
    /// The findings so far, which are quick to give.
    Log {
        game: Saved,
    },
    Working {
        game: Saved,
        line: u32,
    },
    /// The game as a file that anyone can open.
    Export {
        game: Saved,
    },
    /// As `provost verify`. The files that a text log names are looked for `beside` it.
    Verify {
        file: File,
        beside: Vec<File>,
    },
    /// As `provost report`.
    Report {
        file: File,
        beside: Vec<File>,
    },
    /// Who signed a file, if it is an event's publication.
    Organiser {
        file: Bytes,
    },
    /// `key` is the organiser's.
    Briefing {
        file: Bytes,
        key: String,
    },
    /// As `provost event verify`.
    Recheck {
        file: Bytes,
        key: String,
    },
    /// From 32 random bytes.
    NewKey {
        seed: Bytes,
    },
    ReadKey {
        file: Bytes,
        passphrase: Option<String>,
    },
    Sign {
        file: Bytes,
        key: Key,
        name: String,
    },
    Countersign {
        file: Bytes,
        codes: Vec<String>,
    },
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "value")]
pub enum Reply {
    Catalogue(Catalogue),
    Armies(Vec<Army>),
    Coverage(Coverage),
    Begin(Grown),
    Next(Next),
    Sheet(Sheet),
    Step(Step),
    Odds(Odds),
    Append(Grown),
    Roll((Grown, Entry)),
    Undo(Grown),
    Log(Verdict),
    Working(Vec<String>),
    Export(Bytes),
    Verify(Verdict),
    Report(String),
    Organiser(Option<Organiser>),
    Briefing(Briefing),
    Recheck(Rechecked),
    NewKey(Key),
    ReadKey(Key),
    Sign(Bytes),
    Countersign(Bytes),
}

/// A game with more in it. The app stores it before it shows any of this.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grown {
    pub game: Saved,
    pub next: Next,
}
