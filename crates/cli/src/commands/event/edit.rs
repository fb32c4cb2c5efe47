//! Changing an event's files, but only into something that still reads.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Files, Refusal};
use provost_log::Limit;
use provost_tournament::{EVENT_FILE_BYTES, Event, PLAN, Setup, folded, plan_text};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::folder;
use crate::disk::{self, Disk};
use crate::lock::lock;
use crate::summary::count;
use crate::terminal::{Failure, InFile, Page};

/// An event's folder as it would be with some changes. No other Provost edits it meanwhile.
pub struct Edit {
    folder: PathBuf,
    pub plan: DocumentMut,
    /// As it was read, to tell whether it has changed.
    before: String,
    others: BTreeMap<PathBuf, String>,
    _lock: File,
}

impl Files for Edit {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        match self.others.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None if path == self.folder.join(PLAN) => Ok(self.plan.to_string().into_bytes()),
            None => Disk.read(path, limit),
        }
    }
}

impl Edit {
    pub fn open(folder: &Path) -> Result<Edit, Failure> {
        let path = folder.join(PLAN);
        let unread = |why| {
            Diagnostic::new(format!("can't be read: {why}")).help("`provost event init` starts one")
        };
        let locked = lock(&path, File::options().read(true)).map_err(unread).in_file(&path)?;
        let bytes = disk::read_all(&locked, 0, EVENT_FILE_BYTES).map_err(unread).in_file(&path)?;
        let plan: DocumentMut = match plan_text(&bytes).in_file(&path)?.parse() {
            Ok(plan) => plan,
            Err(why) => {
                // This says where.
                Setup::read(folder, &Disk).in_file(folder)?;
                return Err(Diagnostic::new(why)).in_file(&path);
            }
        };
        Ok(Edit {
            folder: folder.to_owned(),
            before: plan.to_string(),
            plan,
            others: BTreeMap::new(),
            _lock: locked,
        })
    }

    /// `name` is from the event's folder.
    pub fn put(&mut self, name: &str, text: String) {
        self.others.insert(self.folder.join(name), text);
    }

    pub fn setup(&self) -> Result<Setup, Failure> {
        Setup::read(&self.folder, self)
            .in_file(&self.folder)
            .map_err(|failure| self.unsaved(failure))
    }

    pub fn event(&self, jobs: Option<NonZeroUsize>) -> Result<Event, Failure> {
        self.event_with(|setup| setup, jobs)
    }

    /// The event, from its set-up as `prepare` leaves that.
    pub fn event_with(
        &self,
        prepare: fn(Setup) -> Setup,
        jobs: Option<NonZeroUsize>,
    ) -> Result<Event, Failure> {
        let setup = || Setup::read(&self.folder, self).map(prepare);
        let (event, _) = folder::event_in(&self.folder, setup, jobs, folder::Replays::NewAndNote)
            .map_err(|failure| self.unsaved(failure))?;
        Ok(event)
    }

    /// Once one player is listed all must be, so the first brings in those who have played.
    pub fn list_everyone(&mut self, event: &Event, page: &mut Page) -> Result<(), Failure> {
        if event.setup().lists_players() || event.standings().is_empty() {
            return Ok(());
        }
        let ids: BTreeSet<&str> = event.standings().iter().map(|row| &*row.player).collect();
        page.remark(format!(
            "note: event.toml now lists all who have played: {}",
            count(ids.len(), "player")
        ));
        ids.into_iter()
            .try_for_each(|id| append(self.plan.as_table_mut(), "player", [("id", id.into())]))
    }

    /// An error may quote a line that is in no file yet.
    fn unsaved(&self, mut failure: Failure) -> Failure {
        let is_changed = !self.others.is_empty() || self.plan.to_string() != self.before;
        if let (Refusal::Unreadable(errors), true) = (&mut failure.refusal, is_changed) {
            errors
                .iter_mut()
                .for_each(|error| _ = error.note.get_or_insert("nothing was changed".to_owned()));
        }
        failure
    }

    /// A table of the plan by its keys. It is made if need be.
    pub fn table(&mut self, keys: &[&str]) -> Result<&mut dyn TableLike, Failure> {
        let mut table: &mut dyn TableLike = self.plan.as_table_mut();
        for key in keys {
            let mut new = Table::new();
            new.set_implicit(true);
            if !table.contains_key(key) {
                table.insert(key, Item::Table(new));
            }
            table = table
                .get_mut(key)
                .and_then(Item::as_table_like_mut)
                .ok_or_else(|| not_a(key, "table"))?;
        }
        Ok(table)
    }

    /// The `[[player]]` or `[[judge]]` with this id, which is added if there is none.
    pub fn person(&mut self, kind: &str, id: &str) -> Result<&mut dyn TableLike, Failure> {
        let is_theirs = |table: &&mut dyn TableLike| {
            table.get("id").and_then(Item::as_str).is_some_and(|own| folded(own) == folded(id))
        };
        if !entries(self.plan.get_mut(kind)).iter().any(is_theirs) {
            append(self.plan.as_table_mut(), kind, [("id", id.into())])?;
        }
        entries(self.plan.get_mut(kind))
            .into_iter()
            .find(is_theirs)
            .ok_or_else(|| not_a(kind, "list"))
    }

    /// The plan goes first if `plan_first`, for a file that can't be read without it.
    pub fn save(self, plan_first: bool) -> Result<(), Failure> {
        let plan = Some((self.folder.join(PLAN), self.plan.to_string()))
            .filter(|plan| plan.1 != self.before);
        let mut files: Vec<_> = self.others.into_iter().chain(plan).collect();
        if plan_first {
            files.reverse();
        }
        files.iter().try_for_each(|(path, text)| {
            disk::make_folder(disk::folder_of(path)).in_file(path)?;
            disk::rewrite(path, text.as_bytes()).in_file(path)
        })
    }
}

fn not_a(key: &str, kind: &str) -> Failure {
    Diagnostic::new(format!("`{key}` in {PLAN} isn't a {kind}")).into()
}

/// The tables of a list, whether each has a heading or they are in braces.
fn entries(list: Option<&mut Item>) -> Vec<&mut dyn TableLike> {
    match list {
        Some(Item::ArrayOfTables(all)) => all.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(all))) => {
            all.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Adds a table to the list under a key, in the form that the list has.
pub fn append<'a>(
    parent: &mut dyn TableLike,
    key: &str,
    fields: impl IntoIterator<Item = (&'a str, Value)>,
) -> Result<(), Failure> {
    let table = Table::from_iter(fields);
    match parent.get_mut(key) {
        Some(Item::ArrayOfTables(all)) => all.push(table),
        Some(Item::Value(Value::Array(all))) => all.push(table.into_inline_table()),
        None => _ = parent.insert(key, Item::ArrayOfTables(ArrayOfTables::from_iter([table]))),
        Some(_) => return Err(not_a(key, "list")),
    }
    Ok(())
}

pub fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    table.insert(key, Item::Value(value.into()));
}

/// Adds rounds to those that a player sits out.
pub fn miss(player: &mut dyn TableLike, rounds: impl Iterator<Item = u32>) {
    let old = player
        .get("misses")
        .and_then(Item::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_integer);
    let all: std::collections::BTreeSet<i64> = old.chain(rounds.map(i64::from)).collect();
    if !all.is_empty() {
        set(player, "misses", Value::from_iter(all));
    }
}
