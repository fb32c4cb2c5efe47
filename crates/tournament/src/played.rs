//! A sealed game, replayed, and the little that an event keeps of it.

use std::path::Path;

use provost_audit::{Audit, Game, NoFiles, Refusal};
use provost_engine::RuleId;
use provost_log::{Kind, Log};
use serde::{Deserialize, Serialize};

use crate::roll::folded;
use crate::{Finding, Pairing};

/// What examining one of an event's files gave. It doesn't hold the game.
pub struct Played {
    /// From the event's folder, with `/` between its parts.
    pub(crate) path: String,
    pub(crate) read: Result<Examined, Box<Finding>>,
}

pub(crate) struct Examined {
    pub pairing: Pairing,
    pub findings: Vec<Finding>,
    pub kept: Kept,
}

/// What is needed of a game later, besides its pairing.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Kept {
    pub path: String,
    /// Of the whole file.
    pub hash: [u8; 32],
    pub identity: [u8; 32],
    /// Of its lines before any closing run of rulings.
    pub play: [u8; 32],
    pub states_result: bool,
    /// Itself or by its folder, and not by a row or a table with its players.
    pub names_its_round: bool,
    /// The players who signed it, with any key that is theirs to use.
    pub signers: usize,
    /// The lines of the rulings that the organiser vouches for.
    pub vouched: Vec<u32>,
    /// Only a publication needs these.
    #[serde(skip)]
    pub rules_met: Vec<RuleId>,
    pub base: String,
    /// The mission that it names.
    pub mission: Option<String>,
    /// For each side: whether it has units, and whether its score is past the mission's offer.
    pub has_army: [bool; 2],
    pub is_past_offer: [bool; 2],
    /// The ruleset's changes that it doesn't feel, if it has units.
    pub idle_changes: Option<Vec<String>>,
}

pub(crate) struct Replayed {
    pub game: Game,
    pub audit: Audit,
    pub log: Log,
}

pub(crate) fn load(bytes: &[u8]) -> Result<(Game, Log), Refusal> {
    let log = provost_log::open(bytes)?.log;
    Ok((provost_audit::load(bytes, Path::new(""), &NoFiles)?, log))
}

impl Replayed {
    /// Every value that `meta` lines give a key.
    pub fn meta(&self, key: &str) -> impl Iterator<Item = &str> {
        let lines = self.audit.replay.meta.iter().filter(move |line| line.0 == key);
        lines.map(|line| line.1.trim_matches(['"', '“', '”']))
    }

    pub fn words<'a>(&'a self, event: provost_log::Event<'a>) -> impl Iterator<Item = &'a str> {
        event.words.iter().map(|&word| self.log.text(word))
    }

    /// Whether a player typed `ruleset closed`, which sealing would otherwise have embedded.
    pub fn closes_its_own_ruleset(&self) -> bool {
        self.log.set_up().filter(|event| event.kind == Kind::Setup).any(|event| {
            self.words(event)
                .map(|word| word.trim_matches('"').to_lowercase())
                .eq(["ruleset", "closed"])
        })
    }

    pub fn head(&self) -> String {
        self.game.head().map(|(head, _)| head.to_string()).unwrap_or_default()
    }

    /// What stays the same when a game is given another round and sealed afresh. Without dice
    /// two games can truly be alike, so then it is only the head.
    pub fn identity(&self) -> blake3::Hash {
        let is_play = |kind| matches!(kind, Kind::Action | Kind::Detail | Kind::Outcome);
        let is_pool = |kind, words: usize| kind == Kind::Detail && words > 3;
        if !self.log.events().any(|event| is_pool(event.kind, event.words.len())) {
            return blake3::hash(self.head().as_bytes());
        }
        let mut players: Vec<String> = self.game.players().into_iter().map(folded).collect();
        players.sort();
        let mut text = players.join(" ");
        for event in self.log.events().filter(|event| is_play(event.kind)) {
            text.extend(self.words(event).flat_map(|word| [" ", word]));
        }
        blake3::hash(text.to_lowercase().as_bytes())
    }

    /// What stays the same when nothing but rulings, which are on these lines, is added to a game.
    pub fn play(&self, rulings: &[u32]) -> blake3::Hash {
        let (mut text, mut length, mut is_in_ruling) = (String::new(), 0, false);
        for event in self.log.events() {
            text += &format!("\n{} {}", event.line, event.kind as u8);
            text.extend(self.words(event).flat_map(|word| [" ", word]));
            is_in_ruling = match event.kind {
                Kind::Note => continue,
                Kind::Action => rulings.contains(&event.line),
                Kind::Detail | Kind::Outcome => is_in_ruling,
                Kind::Setup | Kind::Embedded => false,
            };
            length = if is_in_ruling { length } else { text.len() };
        }
        blake3::hash(&text.as_bytes()[..length])
    }

    /// How the player signed the game that counts: `Some(true)` with the key that is listed for
    /// them, and `Some(false)` with a key of their choice.
    pub fn signature_of(&self, player: &str) -> Option<bool> {
        let own = self
            .game
            .sound_signatures()
            .filter(|signature| folded(&signature.name) == folded(player));
        own.map(|signature| self.game.is_listed(signature) == Some(true)).max()
    }
}
