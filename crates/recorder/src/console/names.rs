//! The words that a line may go on with.

use std::collections::BTreeSet;

use provost_audit::{TEXT_KEYS, built_in_names, setup};
use provost_engine::WITHIN;

use crate::Recorder;

const STARTS: [&str; 15] = [
    "game", "meta", "complete", "player", "weapon", "model", "unit", "army", "alias", "terrain",
    "amend", "crew", "undo", "help", "quit",
];
const LINKS: [&str; 10] =
    ["at", "with", "by", "lost", "took", "left", "dead", "wounds", "not", "nothing"];

/// The names in a game so far, for completing what is being typed.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    starts: BTreeSet<String>,
    /// Units, players and aliases.
    actors: BTreeSet<String>,
    weapons: BTreeSet<String>,
    models: BTreeSet<String>,
    /// The special rules in the armies.
    rules: BTreeSet<String>,
}

impl Recorder<'_> {
    pub fn vocabulary(&self) -> Vocabulary {
        let mut starts: BTreeSet<String> = STARTS.map(str::to_owned).into();
        let Some((log, prompter)) = self.log().zip(self.prompter()) else {
            return Vocabulary { starts, ..Vocabulary::default() };
        };
        starts.extend(prompter.verb_names().map(str::to_owned));
        let met = self
            .judged
            .iter()
            .map(|judged| (judged.game.ruleset(), &judged.audit.replay.rules_met));
        let of_rules =
            met.clone().flat_map(|(ruleset, met)| ruleset.dice_keys(met)).map(|own| own.1);
        let keys = prompter.keys.iter().copied().chain([&WITHIN]).chain(of_rules);
        let keys = keys.map(|key| key.name).chain(TEXT_KEYS);
        let rules = met.flat_map(|(ruleset, met)| met.iter().filter_map(|id| ruleset.rule(id)));
        let rules =
            rules.filter(|rule| rule.is_special()).map(|rule| rule.slug().to_owned()).collect();
        starts.extend(keys.map(|key| format!("{key}:")));
        starts.extend(self.seed.iter().flat_map(|_| ["nonce", "pause", "roll"].map(str::to_owned)));
        let named = |keyword| {
            setup::lines(log, keyword).filter_map(|it| Some(it.words.get(1)?.to_lowercase()))
        };
        // An action leaves out the prefix that tells two armies' weapons apart.
        let short = |name: String| name.rsplit('.').next().unwrap_or_default().to_owned();
        Vocabulary {
            starts,
            actors: ["unit", "player", "alias"].into_iter().flat_map(named).collect(),
            weapons: named("weapon").map(short).chain(named("alias")).collect(),
            models: named("model").collect(),
            rules,
        }
    }
}

impl Vocabulary {
    /// Where the last word of the text starts, and the words that it could become.
    pub fn complete(&self, typed: &str) -> (usize, Vec<String>) {
        let start =
            typed.trim_end_matches(|c: char| !c.is_whitespace() && !":,>".contains(c)).len();
        let (before, begun) = (typed[..start].to_lowercase(), typed[start..].to_lowercase());
        let words: Vec<&str> =
            before.split_whitespace().filter(|it| it.parse::<u32>().is_err()).collect();
        let fitting = |all: &mut dyn Iterator<Item = &str>| -> Vec<String> {
            all.filter(|it| it.starts_with(&begun)).map(str::to_owned).collect()
        };
        let among = |all: &BTreeSet<String>| fitting(&mut all.iter().map(String::as_str));
        let found = match words[..] {
            [] => among(&self.starts),
            ["game"] => fitting(&mut built_in_names().into_iter()),
            [.., "with" | "and" | "fire:"] => among(&self.weapons),
            ["using:" | "using", ..] if before.contains(':') => among(&self.rules),
            ["amend"] => [&self.actors, &self.weapons, &self.models].map(among).concat(),
            ["amend", .., "add" | "remove"] => among(&self.rules),
            ["amend", ..] => fitting(&mut ["add", "remove"].into_iter()),
            ["within:", ..] => among(&self.actors),
            ["unit", _, _, ..] => among(&self.models),
            [_] | [.., "at"] => among(&self.actors),
            _ => [among(&self.actors), among(&self.weapons), fitting(&mut LINKS.into_iter())]
                .concat(),
        };
        (start, found)
    }
}
