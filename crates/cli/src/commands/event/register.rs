use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use provost_audit::{ARMY_BYTES, Diagnostic};
use provost_engine::Ruleset;
use provost_log::PublicKey;
use provost_tournament::{EVENT_FILE_BYTES, Registered, Setup, key_in, list_as_text, slug};
use toml_edit::Item;

use super::edit::{self, Edit};
use super::output;
use crate::disk;
use crate::terminal::{Failure, InFile, Page, Terminal};

/// List a player or a judge, or change their name, key, army list or the like
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event register siege ada --name \"Ada L\" --list list.ros --key ada.pub.txt
  provost event register siege ada --key new.pub.txt --reason \"lost her phone\"
  provost event register siege kim --judge --key kim.pub")]
pub struct Register {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// One word, which their games use as their name
    id: String,
    /// The name that tables show
    #[arg(long)]
    name: Option<String>,
    /// The text that the app shows, a file that holds it, or - for standard input
    #[arg(long, value_name = "KEY")]
    key: Option<String>,
    /// An exported army list, or a file of set-up lines
    #[arg(long, value_name = "PATH")]
    list: Option<PathBuf>,
    /// Clubmates are kept apart in round 1
    #[arg(long)]
    club: Option<String>,
    /// Such as Loyalist, for totals and for pairing sides against each other
    #[arg(long)]
    side: Option<String>,
    /// For totals
    #[arg(long)]
    faction: Option<String>,
    /// List them as a judge, whose signed rulings count
    #[arg(long, conflicts_with_all = ["list", "club", "side", "faction"])]
    judge: bool,
    /// Why their key or list is replaced. It is published
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Register {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut edit = Edit::open(&self.folder)?;
        let event = edit.event_with(Setup::with_unlisted, self.jobs)?;
        let old = event.setup().registered(&self.id, self.judge);
        let id = old.as_ref().map_or(&self.id, |old| &old.id).clone();
        let is_a_word = |id: &str| {
            id.starts_with(char::is_alphabetic)
                && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        if old.is_none() && !is_a_word(&id) {
            let help = format!(
                "try `{} --name \"{id}\"`",
                if is_a_word(&slug(&id)) { slug(&id) } else { "ID".to_owned() }
            );
            return Err(Diagnostic::new(
                "an id is one word that starts with a letter, as in a log",
            )
            .help(help)
            .into());
        }
        if let Some(side) = self.side.as_deref().filter(|side| !side.is_empty()) {
            event.setup().check_side(&id, side).map_err(|error| *error)?;
        }
        let key = self.key.as_deref().map(read_key).transpose()?;
        let list =
            self.list.as_deref().map(|path| read_list(path, &id, event.ruleset())).transpose()?;
        let (old_key, old_list) =
            old.clone().map(|Registered { key, list, .. }| (key, list)).unwrap_or_default();
        let (key, list) = (
            key.filter(|key| Some(key) != old_key.as_ref()),
            list.filter(|list| Some(list) != old_list.as_ref()),
        );
        let list_path = list.map(|text| {
            let path = self.free_list_path(&id);
            edit.put(&path, text);
            path
        });

        let mut page = Page::default();
        if !self.judge {
            edit.list_everyone(&event, &mut page)?;
        }
        let person = edit.person(if self.judge { "judge" } else { "player" }, &id)?;
        let is_first_key = key.is_some() && old.is_some() && old_key.is_none() && !self.judge;
        if let Some(until) = is_first_key.then(|| event.last_sealed_by(&id)).flatten() {
            let reason = self.reason.as_deref().unwrap_or("the key was registered later");
            edit::append(
                person,
                "replaced",
                [("until", i64::from(until).into()), ("reason", reason.into())],
            )?;
        }
        let changes =
            [("key", key.as_ref().map(PublicKey::to_string)), ("list", list_path.clone())];
        for (what, new) in changes.into_iter().filter_map(|(what, new)| Some((what, new?))) {
            if let Some(old) = person.get(what).and_then(Item::as_str).map(str::to_owned) {
                let reason = self.reason.as_deref().filter(|reason| !reason.trim().is_empty());
                let help = "add --reason to replace it; the reason is published";
                let reason = reason.ok_or_else(|| {
                    Diagnostic::new(format!("{id} has another {what}")).help(help)
                })?;
                // A game of the round in hand may have been signed already.
                let until = if what == "key" { event.last_round() } else { event.last_begun() };
                let record = [
                    (what, old.into()),
                    ("until", i64::from(until).into()),
                    ("reason", reason.into()),
                ];
                edit::append(person, "replaced", record)?;
                let holds = if until > 0 {
                    format!("; the old one holds through round {until}")
                } else {
                    String::new()
                };
                page.line(format!("replaced    {id}'s {what}{holds}"));
            }
            edit::set(person, what, new);
        }
        for (what, value) in [
            ("name", &self.name),
            ("club", &self.club),
            ("side", &self.side),
            ("faction", &self.faction),
        ] {
            match value.as_deref() {
                Some("") => _ = person.remove(what),
                Some(value) => edit::set(person, what, value),
                None => {}
            }
        }
        let is_newcomer = old.is_none() && !self.judge;
        let missed = if is_newcomer { event.last_swiss_round().min(event.last_begun()) } else { 0 };
        edit::miss(person, 1..=missed);
        let setup =
            edit.setup().map_err(|failure| self.in_their_list(failure, list_path.as_deref()))?;
        edit.save(false)?;

        page.line(format!("{:<11} {id}", if old.is_some() { "updated" } else { "registered" }));
        key.iter().for_each(|key| {
            page.line(format!(
                "key         {}, which their phone should show too",
                key.fingerprint()
            ))
        });
        list_path.iter().for_each(|path| {
            page.line(format!("list        {}", self.folder.join(path).display()))
        });
        if missed > 0 {
            page.line(format!("joins       in round {}", missed + 1));
        }
        if is_newcomer && event.last_swiss_round() > missed {
            page.remark(output::paired_without(&id, event.last_swiss_round()));
        }
        if let Some((name, other)) = list_path.and_then(|_| setup.clash(&id)) {
            page.remark(format!("warning: {other}'s list defines `{name}` too, so one log can't hold both: call it `{id}.{name}`"));
        }
        terminal.print(&page);
        Ok(())
    }

    fn free_list_path(&self, id: &str) -> String {
        let stem =
            Some(slug(id)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "list".to_owned());
        let mut paths = [format!("lists/{stem}.txt")]
            .into_iter()
            .chain((2..).map(|nth| format!("lists/{stem}-{nth}.txt")));
        paths.find(|path| self.folder.join(path).symlink_metadata().is_err()).unwrap_or_default()
    }

    /// The copy was never written, so an error in it is shown in the file that was given.
    fn in_their_list(&self, mut failure: Failure, copy: Option<&str>) -> Failure {
        if let (provost_audit::Refusal::Unreadable(errors), Some(copy)) =
            (&mut failure.refusal, copy)
        {
            let own = errors.iter_mut().filter(|error| error.file == Some(self.folder.join(copy)));
            own.for_each(|error| error.file.clone_from(&self.list));
        }
        failure
    }
}

fn read_key(given: &str) -> Result<PublicKey, Failure> {
    if given.contains("ssh-") && !Path::new(given).exists() {
        return Ok(key_in(given).map_err(Diagnostic::new)?);
    }
    if given.starts_with("SHA256:") {
        let help = "give the line with `ssh-ed25519` in it";
        return Err(Diagnostic::new("that is a key's fingerprint, and not the key")
            .help(help)
            .into());
    }
    let path = Path::new(given);
    let text = provost_notation::decode(&disk::read(path, EVENT_FILE_BYTES).in_file(path)?)
        .unwrap_or_default();
    key_in(&text).map_err(Diagnostic::new).in_file(path)
}

fn read_list(path: &Path, id: &str, ruleset: Option<&Ruleset>) -> Result<String, Failure> {
    list_as_text(&disk::read(path, ARMY_BYTES).in_file(path)?, id, ruleset).in_file(path)
}
