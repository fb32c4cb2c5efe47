//! Noticing that a publication changes an earlier one, and recording why.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use provost_tournament::{Change, Correction, Event};
use toml_edit::Value;

use super::edit::{self, Edit};
use crate::disk;
use crate::terminal::Failure;

/// What an event's folder keeps of its publications, as [`Event::account`] gives it.
pub struct Accounts {
    last: PathBuf,
    /// The last one before any change that has no reason yet. A reader may still hold that.
    unsettled: PathBuf,
}

fn lines(path: &Path) -> impl Iterator<Item = String> + use<> {
    let file = disk::open(path).into_iter();
    file.flat_map(|file| BufReader::new(file).lines().map_while(Result::ok))
}

/// The changes that nobody answers for yet.
pub fn unexplained(changes: impl IntoIterator<Item = Change>) -> Vec<Correction> {
    let mut all: Vec<Correction> = changes
        .into_iter()
        .filter(|change| !change.is_accepted)
        .map(|change| change.correction)
        .collect();
    all.sort_by(|one, other| one.subject().cmp(&other.subject()));
    all.dedup_by(|one, other| one.subject() == other.subject());
    all
}

impl Accounts {
    pub fn of(event: &Path) -> Accounts {
        Accounts { last: event.join(".published"), unsettled: event.join(".published-before") }
    }

    /// `None` if no account is kept, or none can be read.
    pub fn changes(&self, event: &Event) -> Option<Vec<Change>> {
        let mut changes = event.changes(lines(&self.last))?;
        changes.extend(event.changes(lines(&self.unsettled)).into_iter().flatten());
        Some(changes)
    }

    /// Whether the last publication is known to have said something else.
    pub fn differs_from(&self, event: &Event) -> bool {
        self.last.is_file() && !lines(&self.last).eq(event.account())
    }

    /// Once the event is published. Without an account the next publication asks the old site, so a
    /// failure here loses little.
    pub fn keep(&self, event: &Event, is_settled: bool) {
        if is_settled {
            let _ = fs::remove_file(&self.unsettled);
        } else if !self.unsettled.exists() {
            let _ = fs::rename(&self.last, &self.unsettled);
        }
        if self.write(event).is_none() {
            let _ = fs::remove_file(&self.last);
        }
    }

    fn write(&self, event: &Event) -> Option<()> {
        let mut spool = BufWriter::new(tempfile::tempfile_in(disk::folder_of(&self.last)).ok()?);
        event.account().try_for_each(|line| writeln!(spool, "{line}")).ok()?;
        let mut spool: File = spool.into_inner().ok()?;
        spool.rewind().ok()?;
        disk::write_from(&self.last, spool, true).ok()
    }
}

/// Adds a `[[correction]]` for each change.
pub fn record(edit: &mut Edit, changes: &[Correction], reason: &str) -> Result<(), Failure> {
    changes.iter().try_for_each(|change| {
        let fields = [
            ("round", change.round.map(|round| i64::from(round).into())),
            ("players", (!change.players.is_empty()).then(|| Value::from_iter(&change.players))),
            ("of", Some(Value::from(&change.of))),
            ("was", change.was.as_ref().map(Value::from)),
            ("now", change.now.as_ref().map(Value::from)),
            ("reason", Some(reason.into())),
        ];
        edit::append(
            edit.plan.as_table_mut(),
            "correction",
            fields.into_iter().filter_map(|(key, value)| Some((key, value?))),
        )
    })
}
