//! Who signed a game, and what that is worth.

use provost_engine::{Intervention, Replay};
use provost_log::{Kind, Role, Signature, Signers};

use crate::{Game, Refusal, setup};

impl Game {
    /// The players' names, as first written.
    pub fn players(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for name in setup::lines(&self.log, "player").filter_map(|it| it.words.get(1).copied()) {
            if !names.iter().any(|known| same_name(known, name)) {
                names.push(name);
            }
        }
        names
    }

    /// The signatures in the file, in order. Each holds for the lines that it covers.
    pub fn signatures(&self) -> &[Signature] {
        &self.signatures
    }

    pub(crate) fn unread_signatures(&self) -> Option<String> {
        let count = self.newer_signatures;
        (count > 0)
            .then(|| format!("{count} of its signatures can only be checked by a newer Provost"))
    }

    /// The same game, where a signature counts only if its key is listed for its name.
    pub fn with_signers(mut self, signers: &Signers) -> Game {
        let listed = self.signatures.iter().map(|it| signers.lists(&it.name, &it.key));
        self.listed = Some(listed.collect());
        self
    }

    /// Whether the signature's key is listed for its name; `None` if no signers were given.
    pub fn is_listed(&self, signature: &Signature) -> Option<bool> {
        let index = self.signatures.iter().position(|it| it == signature);
        Some(self.listed.as_ref()?.get(index?) == Some(&true))
    }

    /// Why a signature doesn't speak for the person that it names, if it doesn't.
    pub fn doubt(&self, signature: &Signature) -> Option<String> {
        let Signature { name, key, role, .. } = signature;
        let plays = self.players().iter().any(|it| same_name(it, name));
        let is_borrowed = |it: &&Signature| {
            it.key == *key
                && it.role == Role::Player
                && !same_name(&it.name, name)
                && self.is_listed(it) != Some(false)
        };
        if self.is_listed(signature) == Some(false) {
            Some(format!("the key isn't listed for {name}"))
        } else if plays != (*role == Role::Player) {
            Some(format!("{name} isn't a {role} of this game"))
        } else {
            let other = self.signatures.iter().find(is_borrowed)?;
            Some(format!("the same key signed for {}", other.name))
        }
    }

    fn counted(&self) -> impl Iterator<Item = &Signature> {
        self.signatures.iter().filter(|it| self.doubt(it).is_none())
    }

    /// Those who signed the final head with a key of their own, in order.
    pub fn signed(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for signature in self.counted().filter(|it| it.is_final) {
            if !names.iter().any(|known| same_name(known, &signature.name)) {
                names.push(&signature.name);
            }
        }
        names
    }

    /// Whether this is one of the replay's rulings that its judge signed.
    pub fn is_signed(&self, ruling: &Intervention, replay: &Replay) -> bool {
        self.counted().any(|it| {
            it.role == Role::Judge
                && self.covers(it, ruling.line, replay)
                && ruling.judge.as_ref().is_some_and(|judge| same_name(judge, &it.name))
        })
    }

    /// Whether a line is signed, and nothing added since could have changed what it is about.
    fn covers(&self, signature: &Signature, line: u32, replay: &Replay) -> bool {
        let later = self.log.events().skip(signature.events).find(|it| it.kind == Kind::Action);
        let Some(next) = later.map(|it| it.line) else { return line <= signature.line };
        let reaches_back = |it: &Intervention| {
            it.line >= next && it.replaced.is_some_and(|old| old <= signature.line)
        };
        line < next && !replay.interventions.iter().any(reaches_back)
    }

    /// Fails unless every player is among those who [`signed`](Game::signed).
    pub fn require_signatures(&self) -> Result<(), Refusal> {
        let (players, signed) = (self.players(), self.signed());
        let lacking = players.iter().filter(|it| !signed.iter().any(|name| same_name(name, it)));
        let reasons = lacking.map(|player| {
            let own = self.signatures.iter().filter(|it| same_name(&it.name, player));
            match own.max_by_key(|it| self.doubt(it).is_none()).map(|it| (it, self.doubt(it))) {
                None if self.newer_signatures > 0 => {
                    format!("{player} hasn't signed, unless in a way that needs a newer Provost")
                }
                None => format!("{player} hasn't signed"),
                Some((it, Some(why))) => {
                    format!("{player} signed with {}, but {why}", it.key.fingerprint())
                }
                Some((it, None)) => {
                    format!("{player} signed through line {}, and more was added", it.line)
                }
            }
        });
        let reasons: Vec<String> = match self.head() {
            None => vec!["it is text, which holds no signatures".to_owned()],
            Some(_) if players.is_empty() => vec!["it has no players to sign it".to_owned()],
            Some(_) => reasons.collect(),
        };
        if reasons.is_empty() { Ok(()) } else { Err(Refusal::Altered(reasons.join("; "))) }
    }
}

/// Letter case means nothing in a log.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}
