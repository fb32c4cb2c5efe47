//! What a verdict rests on, in words.

use provost_audit::{Audit, FindingKind, Game, SEEDED};
use provost_engine::Rule;
use provost_engine::{Bearing, UnknownRule};
use provost_log::Signature;

use crate::words::some_of;
use crate::{checked, count};

/// What is known of dice that aren't seeded.
pub const DICE: &str = "dice are as the players wrote them";
/// In a short verdict: the names in one line, and the rows of warnings and of corrections.
const MOST_NAMES: usize = 8;
const MOST_ROWS: usize = 4;

pub(crate) const GRAVEST_FIRST: [FindingKind; 5] = [
    FindingKind::Breach,
    FindingKind::Query,
    FindingKind::Unchecked,
    FindingKind::Waived,
    FindingKind::Drift,
];

/// How much of a verdict to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Short,
    Full,
}

impl Length {
    fn most(self, if_short: usize) -> usize {
        if self == Length::Short { if_short } else { usize::MAX }
    }
}

/// A verdict's grounds.
pub struct Grounds<'a> {
    pub game: &'a Game,
    pub audit: &'a Audit,
    /// Whether `--head` matched.
    pub matched: bool,
    /// Whether `--rules` took the place of the log's own ruleset.
    pub replaced: bool,
}

impl Grounds<'_> {
    /// `text`, `hash`, `head` or `signers`.
    pub fn integrity(&self) -> &'static str {
        let is_listed = |it| self.game.is_listed(it) == Some(true);
        match (self.matched, self.game.head()) {
            _ if self.game.signatures().iter().any(is_listed) => "signers",
            (true, _) => "head",
            (false, Some(_)) => "hash",
            (false, None) => "text",
        }
    }

    /// The rules that can bear on play, and that aren't checked or are only in part.
    pub fn unknown(&self) -> impl Iterator<Item = &UnknownRule> {
        self.audit.replay.unknown_rules.iter().filter(|it| it.bears != Bearing::NOTHING)
    }

    /// How the rules that the game was judged by differ from the built-in ones, in sentences.
    pub fn changes(&self) -> Vec<String> {
        let ruleset = self.game.ruleset();
        let lacking = ruleset.lacking(&self.audit.replay.rules_met).into_iter();
        let lacking = lacking.map(|id| format!("{id} is unknown to this log"));
        let is_idle = |rule: &&Rule| {
            rule.is_special()
                && rule.id.starts_with("house.")
                && !self.audit.replay.rules_met.contains(&rule.id)
        };
        let idle = ruleset.house_rules().rules().filter(is_idle);
        let idle = idle.map(|rule| format!("nobody has \"{}\"", rule.name));
        ruleset.differences().into_iter().chain(idle).chain(lacking).collect()
    }

    /// The findings, counted by kind; empty if there are none.
    pub fn findings(&self) -> String {
        let counted = |&kind: &FindingKind| match (self.audit.count(kind), kind) {
            (0, _) => None,
            (number, FindingKind::Breach | FindingKind::Query) => {
                Some(count(number, &kind.to_string()))
            }
            (number, _) => Some(format!("{number} {kind}")),
        };
        GRAVEST_FIRST.iter().filter_map(counted).collect::<Vec<_>>().join(", ")
    }

    fn extent(&self) -> &'static str {
        if self.audit.replay.complete { "complete" } else { "partial" }
    }

    /// `written`, `seeded` or `partly-seeded`.
    pub fn dice(&self) -> &'static str {
        match &self.audit.seeded {
            None => "written",
            Some(_) if self.audit.findings.iter().any(|it| it.rule == SEEDED) => "partly-seeded",
            Some(_) => "seeded",
        }
    }

    fn dice_in_words(&self) -> String {
        let Some(seeded) = &self.audit.seeded else { return DICE.to_owned() };
        let (pools, seeds) = (count(seeded.pools, "pool"), count(seeded.seeds, "seed"));
        let mut text = format!(
            "dice are {}: {} of {pools} recomputed from {seeds}",
            self.dice().replace('-', " "),
            seeded.recomputed
        );
        if !seeded.without_nonce.is_empty() {
            text += &format!(", with no nonce from {}", seeded.without_nonce.join(" or "));
        }
        text + "; whoever held a seed could look ahead"
    }

    fn checked(&self) -> String {
        let replay = &self.audit.replay;
        format!("{} of {}", replay.checked, count(replay.actions, "action"))
    }

    /// All of it in one line.
    pub fn brief(&self) -> String {
        let (replay, ruleset) = (&self.audit.replay, self.game.ruleset());
        let signed = self.game.signed().join(", ");
        let file = match self.integrity() {
            "signers" => format!("signed by {signed}, with listed keys"),
            "head" => "matches --head".to_owned(),
            "hash" if signed.is_empty() => "sealed, hash only".to_owned(),
            "hash" => format!("signed by {signed}, keys unchecked"),
            _ => "text".to_owned(),
        };
        let checked = format!("{} checked", self.checked());
        let mut parts = vec![file, self.extent().into(), checked, ruleset.base().into()];
        parts.extend(self.audit.seeded.as_ref().map(|_| format!("{} dice", self.dice())));
        let rulings = replay.interventions.iter().filter(|it| it.judge.is_some()).count();
        let counts = [
            (self.changes().len(), "rule change", ""),
            (replay.amendments.len(), "amendment", ""),
            (self.audit.armoury.len(), "weapon", " from the armoury"),
            (replay.trusted, "fact", " on trust"),
            (rulings, "ruling", ""),
            (replay.interventions.len() - rulings, "correction", ""),
            (self.unknown().count(), "unknown rule", ""),
            (replay.warnings.len(), "warning", ""),
        ];
        let present = counts.into_iter().filter(|it| it.0 > 0);
        parts.extend(present.map(|(number, thing, rest)| count(number, thing) + rest));
        parts.join("; ")
    }

    fn signature(&self, signature: &Signature) -> String {
        let Signature { name, role, key, line, is_final, .. } = signature;
        let mut text = format!("{name} ({role}), {}", key.fingerprint());
        match (self.game.doubt(signature), self.game.is_listed(signature)) {
            (Some(why), _) => text += &format!("; doesn't count: {why}"),
            (None, Some(true)) => text += ", a listed key",
            (None, _) => {}
        }
        if !is_final {
            text += &format!("; signed through line {line}, and more was added");
        }
        text
    }

    /// Each ground, after its label. A row with no label goes on from the one before.
    pub fn rows(&self, length: Length) -> Vec<(&'static str, String)> {
        let (replay, ruleset) = (&self.audit.replay, self.game.ruleset());
        let mut rows = Vec::new();
        let mut row = |label, text: &str| rows.push((label, text.to_owned()));
        let file = match (self.matched, self.game.head()) {
            (false, _) if !self.game.additions().is_empty() => {
                "sealed and signed, with later lines that don't count"
            }
            (false, _) if self.integrity() == "signers" => {
                "sealed, and signed by every player with a listed key"
            }
            (false, _) if !self.game.signed().is_empty() => {
                "sealed and signed, but anyone can make a key: --signers checks whose they are"
            }
            (true, Some(_)) => "sealed, and its head matches --head",
            (true, None) => "text that seals to the head given with --head",
            (false, Some(_)) => "sealed, with a hash only: anyone could have sealed it afresh",
            (false, None) => "text, which anyone can edit",
        };
        row("file", file);
        if let Some((head, _)) = self.game.head() {
            row("head", &head.to_string());
        }
        self.game.signatures().iter().for_each(|it| row("signed", &self.signature(it)));
        row("log", &format!("{}; {}", self.extent(), self.dice_in_words()));
        let trusted = count(replay.trusted, "table fact");
        row("checked", &format!("{}; {trusted} taken on trust", self.checked()));
        if replay.actions > 1 {
            checked::by_kind(&self.audit.tallies()).iter().for_each(|kinds| row("", kinds));
        }
        let (base, changes) = (ruleset.base(), self.changes());
        let whose = if self.replaced { " (from --rules)" } else { "" };
        match changes.is_empty() {
            true => row("rules", &format!("{base}{whose}, as built in")),
            false => row("rules", &format!("{base}{whose}, but {}", changes.join("; "))),
        }
        let amendments =
            replay.amendments.iter().map(|(line, text)| format!("line {line}: {text}"));
        match amendments.len() > length.most(MOST_ROWS) {
            true => row("amendments", &amendments.collect::<Vec<_>>().join("; ")),
            false => amendments.for_each(|text| row("amendment", &text)),
        }
        if !self.audit.armoury.is_empty() {
            row("armoury", &format!("built-in profiles for {}", self.audit.armoury.join(", ")));
        }
        if !replay.result.is_empty() {
            let scores = replay.result.iter().map(|(player, score)| format!("{player} {score}"));
            row("result", &scores.collect::<Vec<_>>().join(", "));
        }
        let corrections = replay.interventions.iter().filter(|change| change.judge.is_none());
        let corrections: Vec<_> = corrections.map(|change| change.line.to_string()).collect();
        let are_folded = corrections.len() > length.most(MOST_ROWS);
        if are_folded {
            row("corrections", &format!("lines {}", corrections.join(", ")));
        }
        for it in &replay.interventions {
            match &it.judge {
                Some(judge) => {
                    let signed = if self.game.is_signed(it) { "signed" } else { "unsigned" };
                    row("ruling", &format!("line {}, by {judge}, {signed}: {}", it.line, it.text))
                }
                None if are_folded => {}
                None => row("correction", &format!("line {}: {}", it.line, it.text)),
            }
        }
        let unknown: Vec<String> = self.unknown().map(named).collect();
        if !unknown.is_empty() {
            let names = some_of(&unknown, length.most(MOST_NAMES));
            row("unknown", &format!("rules that could bear on play: {names}"));
        }
        let listed = replay.warnings.len().min(length.most(MOST_ROWS));
        replay.warnings[..listed].iter().for_each(|warning| row("warning", warning));
        if listed < replay.warnings.len() {
            row("warning", &format!("and {} more", replay.warnings.len() - listed));
        }
        rows
    }
}

/// Says so of a rule that is partly checked.
pub fn named(rule: &UnknownRule) -> String {
    format!("{}{}", if rule.is_partly { "part of " } else { "" }, rule.name)
}
