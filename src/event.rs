//! A published event, worked out again from its own games.

use provost_audit::{Diagnostic, Refusal};
use provost_tournament::{Gravity, Site, key_in};

use crate::Error;

/// What came of rechecking a publication, as `provost event verify` does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// As its organiser gave it.
    pub name: String,
    /// Whether every game, score and pairing is as published.
    pub is_verified: bool,
    /// Two readers who have the same digest have the same publication.
    pub digest: String,
    /// Each player's rank and id, from the top.
    pub standings: Vec<(usize, String)>,
    /// Its warnings, and any reasons why it isn't verified.
    pub findings: Vec<String>,
}

impl Event {
    /// Rechecks the `publication.zip` of a site. `organiser` holds the key that it must have been
    /// signed with, as `ssh-ed25519 AAAA...`. Another key, or a changed file, is an error.
    pub fn recheck(publication: impl Into<Vec<u8>>, organiser: &str) -> Result<Event, Error> {
        Event::of(publication.into(), organiser).map_err(Error::of)
    }

    fn of(publication: Vec<u8>, organiser: &str) -> Result<Event, Refusal> {
        let site = Site::unpack(publication, &key_in(organiser).map_err(Diagnostic::new)?)?;
        let event = site.recheck()?;
        let findings = event.findings().iter().filter(|finding| finding.gravity > Gravity::Note);
        Ok(Event {
            name: event.name().to_owned(),
            is_verified: event.is_sound(),
            digest: site.digest().to_owned(),
            standings: event.standings().iter().map(|row| (row.rank, row.player.clone())).collect(),
            findings: findings.map(ToString::to_string).collect(),
        })
    }
}
