//! What examining games showed, kept so that entering one score needn't replay them all.
//!
//! It is only for the commands that edit an event. Nothing is ranked for show or published from it.

use std::collections::BTreeMap;

use provost_audit::{Refusal, ruleset_as_log};
use serde::{Deserialize, Serialize};

use crate::account::fingerprint;
use crate::exception::{EXCUSABLE, UNSIGNED_RULING};
use crate::played::{Examined, Kept};
use crate::publish::VERSION;
use crate::{Finding, Gravity, Pairing, Played, Setup};

#[derive(Default, Deserialize, Serialize)]
pub struct Memo {
    /// Of all that a game is examined against.
    terms: String,
    /// By path.
    games: BTreeMap<String, Noted>,
}

#[derive(Deserialize, Serialize)]
struct Noted {
    pairing: Pairing,
    kept: Kept,
    /// Each one's gravity, kind, players and message.
    findings: Vec<(Gravity, String, Vec<String>, String)>,
}

impl Setup {
    fn terms(&self) -> String {
        let people =
            self.roll.all().chain(self.judges.all()).filter(|person| person.listed).map(|person| {
                let keys: Vec<String> = person.keys(0).map(ToString::to_string).collect();
                let lists: Vec<&str> = person.lists(0).map(|list| &*list.text).collect();
                let ends =
                    person.replaced.iter().map(|former| (former.until, former.key.is_some()));
                (&person.id, &person.name, keys, lists, Vec::from_iter(ends))
            });
        let exceptions = self.plan.exception.iter().map(|written| written.get_ref());
        let vouchers = exceptions.filter(|own| own.kind == UNSIGNED_RULING);
        let vouchers = vouchers.map(|own| (own.round, &own.player, own.line, &own.by, &own.reason));
        let calendar = self.calendar;
        let terms = serde_json::json!([
            VERSION,
            self.plan.name,
            self.plan.missions,
            self.ruleset.as_ref().map(ruleset_as_log),
            (calendar.cut > 0).then_some((calendar.swiss, calendar.cut, calendar.is_planned)),
            self.judges.all().count(),
            Vec::from_iter(people),
            Vec::from_iter(vouchers),
        ]);
        fingerprint(&terms.to_string())
    }
}

impl Memo {
    /// An empty one, unless the bytes are a memo that was made under the same terms.
    pub fn read(bytes: &[u8], setup: &Setup) -> Memo {
        let memo = serde_json::from_slice::<Memo>(bytes).ok();
        memo.filter(|memo| memo.terms == setup.terms()).unwrap_or_default()
    }

    /// As [`Setup::examine`], with no replay if the file is as it was.
    pub fn examine(&self, setup: &Setup, path: &str, bytes: Result<Vec<u8>, Refusal>) -> Played {
        let is_of = |noted: &&Noted| {
            bytes.as_ref().is_ok_and(|bytes| blake3::hash(bytes) == noted.kept.hash)
        };
        match self.games.get(path).filter(is_of).and_then(Noted::examined) {
            Some(examined) => Played { path: path.to_owned(), read: Ok(examined) },
            None => setup.examine(path, bytes),
        }
    }

    /// The memo of these games, unless this one has them all.
    pub fn renewed(&self, setup: &Setup, games: &[Played]) -> Option<String> {
        let sound = games.iter().filter_map(|played| played.read.as_ref().ok());
        // The sheet is no part of the terms.
        let sound = sound.filter(|examined| examined.kept.names_its_round);
        let is_noted = |kept: &Kept| {
            self.games.get(&kept.path).is_some_and(|noted| noted.kept.hash == kept.hash)
        };
        sound.clone().find(|examined| !is_noted(&examined.kept))?;
        let games = sound.map(|Examined { pairing, findings, kept }| {
            let plain = |own: &Finding| {
                (own.gravity, own.kind.to_owned(), own.players.clone(), own.message.clone())
            };
            let findings = findings.iter().map(plain).collect();
            (kept.path.clone(), Noted { pairing: pairing.clone(), kept: kept.clone(), findings })
        });
        serde_json::to_string(&Memo { terms: setup.terms(), games: games.collect() }).ok()
    }
}

impl Noted {
    fn examined(&self) -> Option<Examined> {
        let findings = self.findings.iter().map(|(gravity, kind, players, message)| {
            let kind = EXCUSABLE.into_iter().find(|known| known == kind)?;
            Some(
                Finding::new(*gravity, kind, message)
                    .about(self.pairing.round, players.iter().map(String::as_str)),
            )
        });
        let (pairing, kept) = (self.pairing.clone(), self.kept.clone());
        (pairing.sides.len() == 2).then_some(Examined {
            pairing,
            findings: findings.collect::<Option<_>>()?,
            kept,
        })
    }
}
