//! Who signed a game, and what that is worth.

use provost_log::{Log, Role, Signature, Signers};

use crate::{Game, Refusal, setup};

/// Each player's name as first written, and how many events come before that.
fn players_of(log: &Log) -> Vec<(usize, &str)> {
    let mut players: Vec<(usize, &str)> = Vec::new();
    for (index, event) in log.events().enumerate() {
        if setup::starts_with(log, event, "player")
            && let Some(name) = setup::words(log, event).nth(1)
            && !players.iter().any(|(_, known)| same_name(known, name))
        {
            players.push((index, name));
        }
    }
    players
}

/// The players that the log had named within so many events.
fn named<'a>(players: &'a [(usize, &str)], events: usize) -> impl Iterator<Item = &'a str> {
    players.iter().filter(move |&&(index, _)| index < events).map(|&(_, name)| name)
}

impl Game {
    /// The players' names, as first written.
    pub fn players(&self) -> Vec<&str> {
        players_of(self.counted_log()).into_iter().map(|(_, name)| name).collect()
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
        let lists = |signature: &Signature| Some(signers.lists(&signature.name, &signature.key));
        self.listed = self.signatures.iter().map(lists).collect();
        self.settle(None);
        self
    }

    fn number_of(&self, signature: &Signature) -> Option<usize> {
        self.signatures.iter().position(|own| own == signature)
    }

    /// Whether the signature's key is listed for its name; `None` if no list is asked.
    pub fn is_listed(&self, signature: &Signature) -> Option<bool> {
        self.listed[self.number_of(signature)?]
    }

    /// Why a signature doesn't speak for the person that it names, if it doesn't.
    pub fn doubt(&self, signature: &Signature) -> Option<String> {
        self.doubts[self.number_of(signature)?].clone()
    }

    /// Decides which signatures are sound. Gives the number of events in the game that the players
    /// signed: as the first of them found it, and then as all of them signed it again.
    pub(crate) fn weigh_signatures(&mut self) -> Option<usize> {
        let players = players_of(&self.log);
        let (mut agreed, mut doubts) = (None::<usize>, Vec::new());
        for (number, signature) in self.signatures.iter().enumerate() {
            let known = || named(&players, agreed.unwrap_or(signature.events));
            // One who joins in the added lines may sign them, but a judge can't be made a player.
            let plays = match signature.role {
                Role::Player => {
                    named(&players, signature.events).any(|name| same_name(name, &signature.name))
                }
                _ => known().any(|name| same_name(name, &signature.name)),
            };
            doubts.push(self.doubt_about(number, plays, &doubts));
            let sound = self.signatures.iter().zip(&doubts).filter(|(_, doubt)| doubt.is_none());
            let signed_through = |player: &str| {
                let own = sound.clone().filter(|(other, _)| same_name(&other.name, player));
                own.map(|(other, _)| other.events).max().unwrap_or(0)
            };
            if signature.role == Role::Player && doubts[number].is_none() {
                let by_all = known().map(signed_through).min().unwrap_or(0);
                agreed = Some(agreed.unwrap_or(signature.events).max(by_all));
            }
        }
        self.doubts = doubts;
        agreed
    }

    /// A player's signature is weighed against earlier ones alone, so nothing added can undo it.
    fn doubt_about(
        &self,
        number: usize,
        plays: bool,
        earlier: &[Option<String>],
    ) -> Option<String> {
        let Signature { name, key, role, .. } = &self.signatures[number];
        let others = if *role == Role::Player { number } else { self.signatures.len() };
        let lender =
            self.signatures.iter().zip(&self.listed).take(others).find(|(other, listed)| {
                other.key == *key
                    && other.role == Role::Player
                    && !same_name(&other.name, name)
                    && **listed != Some(false)
            });
        let mut sound = self.signatures.iter().zip(earlier).filter(|(_, doubt)| doubt.is_none());
        let has_other_key =
            sound.any(|(other, _)| same_name(&other.name, name) && other.key != *key);
        match (self.listed[number], lender) {
            (Some(false), _) => Some(format!("the key isn't listed for {name}")),
            _ if plays != (*role == Role::Player) => {
                Some(format!("{name} isn't a {role} of this game"))
            }
            (_, Some((other, _))) => Some(format!("the same key signed for {}", other.name)),
            (None, _) if has_other_key => Some(format!("{name} signed earlier with another key")),
            _ => None,
        }
    }

    /// The signatures that speak for the people that they name, in order.
    pub fn sound_signatures(&self) -> impl Iterator<Item = &Signature> {
        let all = self.signatures.iter().zip(&self.doubts);
        all.filter(|(_, doubt)| doubt.is_none()).map(|(signature, _)| signature)
    }

    /// How many events every player has signed over.
    pub(crate) fn signed_by_all(&self) -> usize {
        let players = players_of(&self.log);
        let by_players =
            || self.sound_signatures().filter(|signature| signature.role == Role::Player);
        let is_shared = |&events: &usize| {
            named(&players, events).all(|player| {
                by_players().any(|signature| {
                    signature.events >= events && same_name(&signature.name, player)
                })
            })
        };
        by_players().map(|signature| signature.events).filter(is_shared).max().unwrap_or(0)
    }

    /// Those who signed the final head with a key of their own, in order.
    pub fn signed(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for signature in self.sound_signatures().filter(|it| it.is_final) {
            if !names.iter().any(|known| same_name(known, &signature.name)) {
                names.push(&signature.name);
            }
        }
        names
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
pub fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}
