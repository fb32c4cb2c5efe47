//! The files that an event is made of, and the people that they list.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use provost_audit::{ARMY_BYTES, Diagnostic, Files, Refusal};
use provost_engine::Ruleset;
use provost_log::{KeyError, Limit, PublicKey, limits};
use toml::Spanned;

use crate::SITE_FILE_BYTES;
use crate::draw::DRAWS;
use crate::lists::List;
use crate::plan::{Person, Plan};
use crate::roll::{Entrant, Former, Roll, tidy};

pub const EVENT_FILE_BYTES: Limit =
    Limit { what: "bytes in an event's file", ..limits::FILE_BYTES };

/// How an event differs for having been published by an earlier Provost, whose site must still verify.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leniency {
    /// The organiser signed standings in which every ruling counts.
    pub vouches_for_all: bool,
    /// Nothing then refused a name that isn't listed, or an impossible score.
    pub takes_any_row: bool,
}

/// Where an event's files come from.
pub(crate) trait Folder {
    /// Whether Provost wrote `results.csv`.
    const PUBLISHED: bool;
    fn file(&self, name: &str) -> io::Result<Vec<u8>>;
    fn key(&self, path: &str) -> io::Result<Vec<u8>>;
    fn list(&self, player: &str, path: &str) -> io::Result<Vec<u8>>;
    fn ruleset(&self, name: &str) -> Result<Ruleset, Refusal>;

    fn leniency(&self) -> Leniency {
        Leniency::default()
    }
}

/// The organiser's own.
pub(crate) struct Own<'a>(pub &'a Path, pub &'a dyn Files);

impl Files for Own<'_> {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        self.1.read(&self.0.join(path), limit)
    }
}

impl Folder for Own<'_> {
    const PUBLISHED: bool = false;

    fn file(&self, name: &str) -> io::Result<Vec<u8>> {
        self.read(Path::new(name), if name == DRAWS { SITE_FILE_BYTES } else { EVENT_FILE_BYTES })
    }

    fn key(&self, path: &str) -> io::Result<Vec<u8>> {
        self.file(&path.replace('\\', "/"))
    }

    fn list(&self, _: &str, path: &str) -> io::Result<Vec<u8>> {
        self.read(Path::new(&path.replace('\\', "/")), ARMY_BYTES)
    }

    fn ruleset(&self, name: &str) -> Result<Ruleset, Refusal> {
        provost_audit::ruleset(name, self)
    }
}

/// Reads the keys and lists that `event.toml` gives its people.
pub(crate) struct Registrar<'a, F> {
    plan: &'a Plan,
    folder: &'a F,
    ruleset: Option<&'a Ruleset>,
    /// The keys that are given by path.
    pub key_files: BTreeMap<String, String>,
    owners: BTreeMap<String, String>,
}

type Read<T> = Result<T, Box<Diagnostic>>;

impl<'a, F: Folder> Registrar<'a, F> {
    pub fn new(plan: &'a Plan, folder: &'a F, ruleset: Option<&'a Ruleset>) -> Self {
        Registrar { plan, folder, ruleset, key_files: BTreeMap::new(), owners: BTreeMap::new() }
    }

    pub fn enrol(&mut self, person: &Person, roll: &mut Roll) -> Read<()> {
        let id = tidy(person.id.get_ref());
        let mut replaced = Vec::new();
        for old in &person.replaced {
            let (key, list) = (self.key(&id, &old.key)?, self.list(&id, &old.list)?);
            replaced.push(Former { key, list, until: old.until, reason: old.reason.clone() });
        }
        let [name, club, side, faction] =
            [&person.name, &person.club, &person.side, &person.faction]
                .map(|text| text.as_deref().map(tidy));
        let entrant = Entrant {
            key: self.key(&id, &person.key)?,
            list: self.list(&id, &person.list)?,
            dropped: person.dropped,
            misses: person.misses.clone(),
            listed: true,
            id,
            name,
            club,
            side,
            faction,
            replaced,
        };
        roll.enter(entrant).map_err(|why| self.plan.error(person.id.span(), why).into())
    }

    fn key(&mut self, id: &str, written: &Option<Spanned<String>>) -> Read<Option<PublicKey>> {
        let Some(written) = written else { return Ok(None) };
        let key = self.read_key(id, written.get_ref());
        key.map(Some).map_err(|why| self.plan.error(written.span(), why).into())
    }

    fn read_key(&mut self, id: &str, written: &str) -> Result<PublicKey, String> {
        let key: PublicKey = match written.parse() {
            Err(KeyError::NotPublic) if !written.starts_with("ssh-") => {
                let file = self.folder.key(written);
                let file = file.map_err(|error| format!("can't read the key file: {error}"))?;
                let key = key_in(&String::from_utf8_lossy(&file));
                key.inspect(|key| _ = self.key_files.insert(written.to_owned(), key.to_string()))
            }
            other => other,
        }
        .map_err(|error| error.to_string())?;
        match self.owners.insert(key.to_string(), id.to_owned()) {
            Some(other) if other != id => {
                Err(format!("this is {other}'s key too: each needs their own"))
            }
            _ => Ok(key),
        }
    }

    fn list(&self, id: &str, written: &Option<Spanned<String>>) -> Read<Option<Arc<List>>> {
        let Some(written) = written else { return Ok(None) };
        let (path, error) = (written.get_ref(), |why: String| self.plan.error(written.span(), why));
        let ruleset =
            self.ruleset.ok_or_else(|| error("a list needs the event's `ruleset`".to_owned()))?;
        let bytes = self
            .folder
            .list(id, path)
            .map_err(|why| error(format!("can't read the list: {why}")))?;
        let list = List::read(&bytes, id, path, ruleset);
        list.map(|list| Some(Arc::new(list))).map_err(|mut fault| {
            fault.file = Some(path.into());
            fault
        })
    }
}

/// The first public key in a text that may have come through a chat, with a name before it or its
/// line wrapped.
pub fn key_in(text: &str) -> Result<PublicKey, KeyError> {
    const KIND: &str = "ssh-ed25519";
    const LETTERS: usize = 68;
    match (text.parse(), text.split_once(KIND)) {
        (Err(KeyError::NotPublic), Some((_, rest))) => {
            let letters = rest.chars().filter(|c| c.is_ascii_alphanumeric() || "+/".contains(*c));
            format!("{KIND} {}", letters.take(LETTERS).collect::<String>()).parse()
        }
        (plain, _) => plain,
    }
}
