//! The players of an event, each known by one id however it is spelt.

use std::collections::BTreeMap;

use provost_log::{Limit, PublicKey, limits};
use unicode_normalization::UnicodeNormalization;

const ENTRANTS: Limit = Limit { most: 10_000, what: "players in an event" };

#[derive(Clone, Debug, Default)]
pub(crate) struct Entrant {
    pub id: String,
    pub name: Option<String>,
    pub key: Option<PublicKey>,
    pub dropped: Option<u32>,
    /// Whether `event.toml` has them.
    pub listed: bool,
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
pub(crate) fn folded(text: &str) -> String {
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
        let (id, names) = (&entrant.id, [Some(&entrant.id), entrant.name.as_ref()]);
        for name in names.into_iter().flatten() {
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
            let near =
                provost_engine::nearest(&folded(written), self.by_id.keys().map(String::as_str));
            let near = near.map(|it| format!("; did you mean `{}`?", self.by_id[it].id));
            format!("there is no player `{written}`{}", near.unwrap_or_default())
        })
    }

    /// In the order of their ids.
    pub fn all(&self) -> impl Iterator<Item = &Entrant> {
        self.by_id.values()
    }
}
