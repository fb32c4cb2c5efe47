//! The players of an event, each known by one id however it is spelt.

use std::collections::BTreeMap;
use std::sync::Arc;

use provost_log::{Limit, PublicKey, limits};
use unicode_normalization::UnicodeNormalization;

use crate::lists::List;

const ENTRANTS: Limit = Limit { most: 10_000, what: "players in an event" };

#[derive(Clone, Debug, Default)]
pub(crate) struct Entrant {
    pub id: String,
    pub name: Option<String>,
    pub key: Option<PublicKey>,
    pub list: Option<Arc<List>>,
    pub replaced: Vec<Former>,
    pub club: Option<String>,
    pub side: Option<String>,
    pub faction: Option<String>,
    pub dropped: Option<u32>,
    pub misses: Vec<u32>,
    /// Whether `event.toml` has them.
    pub listed: bool,
}

/// A key or a list that was replaced, and that still holds through a round. With neither, it is
/// the time before they had a key.
#[derive(Clone, Debug)]
pub(crate) struct Former {
    pub key: Option<PublicKey>,
    pub list: Option<Arc<List>>,
    pub until: u32,
    pub reason: String,
}

impl Entrant {
    /// Whether they should have a game or a bye in a Swiss round.
    pub fn is_due(&self, round: u32) -> bool {
        self.dropped.is_none_or(|last| round <= last) && !self.misses.contains(&round)
    }

    fn former(&self, round: u32) -> impl Iterator<Item = &Former> {
        self.replaced.iter().filter(move |former| round <= former.until)
    }

    /// Whether they must sign a round's game with a listed key.
    pub fn needs_key(&self, round: u32) -> bool {
        self.key.is_some()
            && self.former(round).all(|former| former.key.is_some() || former.list.is_some())
    }

    /// The keys that they may sign a round's game with.
    pub fn keys(&self, round: u32) -> impl Iterator<Item = &PublicKey> {
        self.key.iter().chain(self.former(round).filter_map(|former| former.key.as_ref()))
    }

    /// The lists that they may field in a round, the present one first.
    pub fn lists(&self, round: u32) -> impl Iterator<Item = &List> {
        self.list
            .as_deref()
            .into_iter()
            .chain(self.former(round).filter_map(|former| former.list.as_deref()))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roll {
    by_id: BTreeMap<String, Entrant>,
    /// The ids of those who have each display name.
    by_name: BTreeMap<String, Vec<String>>,
}

pub(crate) fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// What is the same in every spelling of a name.
pub fn folded(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_ascii_lowercase();
    }
    narrow(&tidy(text)).to_lowercase()
}

/// Without the full-width letters and digits that East Asian keyboards give.
pub(crate) fn narrow(text: &str) -> String {
    let narrow =
        |c| if ('！'..='～').contains(&c) { char::from_u32(c as u32 - 0xfee0) } else { None };
    text.chars().map(|c| narrow(c).unwrap_or(c)).collect()
}

impl Roll {
    pub fn enter(&mut self, entrant: Entrant) -> Result<(), String> {
        let Entrant { id, name, club, side, faction, .. } = &entrant;
        for name in [name, club, side, faction].into_iter().flatten().chain([id]) {
            limits::NAME_BYTES.check(name.len()).map_err(|it| it.to_string())?;
            if name.contains(char::is_control) || name.is_empty() {
                return Err("a name can't be empty or hold a control character".to_owned());
            }
        }
        ENTRANTS.check(self.by_id.len() + 1).map_err(|it| it.to_string())?;
        if self.get(id).is_some() {
            return Err(format!("`{id}` is listed twice"));
        }
        if let Some(name) = &entrant.name {
            self.by_name.entry(folded(name)).or_default().push(id.clone());
        }
        self.by_id.insert(folded(id), entrant);
        Ok(())
    }

    pub fn get(&self, id: &str) -> Option<&Entrant> {
        self.by_id.get(&folded(id))
    }

    /// The id that an id or a display name stands for, if it is known.
    pub fn find(&self, written: &str) -> Result<Option<String>, String> {
        match (self.get(written), self.by_name.get(&folded(written)).map(Vec::as_slice)) {
            (Some(entrant), _) => Ok(Some(entrant.id.clone())),
            (None, Some([id])) => Ok(Some(id.clone())),
            (None, Some(ids)) => {
                Err(format!("`{written}` could be {}: use the id", ids.join(" or ")))
            }
            (None, None) => Ok(None),
        }
    }

    /// As [`Roll::find`], but someone new is entered.
    pub fn admit(&mut self, written: &str) -> Result<String, String> {
        if let Some(id) = self.find(written)? {
            return Ok(id);
        }
        self.enter(Entrant { id: tidy(written), ..Entrant::default() }).map(|()| tidy(written))
    }

    /// As [`Roll::find`], but someone unknown is an error.
    pub fn require(&self, written: &str) -> Result<String, String> {
        self.find(written)?.ok_or_else(|| {
            let near = nearest(written, self.all()).map(|id| format!("; did you mean `{id}`?"));
            format!("there is no player `{written}`{}", near.unwrap_or_default())
        })
    }

    /// In the order of their ids.
    pub fn all(&self) -> impl Iterator<Item = &Entrant> {
        self.by_id.values()
    }
}

/// The id of the player whose id or name this looks like a misspelling of.
pub(crate) fn nearest<'a>(
    written: &str,
    among: impl Iterator<Item = &'a Entrant>,
) -> Option<&'a str> {
    let spellings = among.flat_map(|entrant| {
        entrant.name.iter().chain([&entrant.id]).map(|name| (folded(name), entrant.id.as_str()))
    });
    let spellings: BTreeMap<String, &str> = spellings.collect();
    let near = provost_engine::nearest(&folded(written), spellings.keys().map(String::as_str));
    near.map(|name| spellings[name])
}

/// Part of a file's name that is safe on any system and in a link.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(48).collect()
}
