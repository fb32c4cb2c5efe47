//! A loaded game.

use std::fmt;
use std::str::FromStr;

use provost_engine::study::{self, Chronicle};
use provost_engine::{ArmySheets, Key, Problem, Replay, Ruleset, Watch, has_key, key};
use provost_log::{Log, Signature, StateMark};

use crate::authority::{Authority, Counted};
use crate::fallout::{Lost, diagnose};
use crate::{Diagnostic, Refusal, Source, games};

/// The hash that identifies a sealed file. As text, it is 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head(pub [u8; 32]);

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl FromStr for Head {
    type Err = &'static str;

    /// Spaces may split the digits, as they do when copied from paper.
    fn from_str(text: &str) -> Result<Head, Self::Err> {
        let digits = text.chars().filter(|it| !it.is_whitespace()).map(|it| it.to_digit(16));
        let digits = digits.collect::<Option<Vec<u32>>>().filter(|it| it.len() == 64);
        let digits =
            digits.ok_or("a head is 64 hexadecimal digits, as `provost hash` prints it")?;
        Ok(Head(std::array::from_fn(|at| (digits[2 * at] * 16 + digits[2 * at + 1]) as u8)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Text(String),
    Sealed { head: Head, length: usize, marks: Vec<StateMark> },
}

/// A log with its armies copied in and its ruleset resolved.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) log: Log,
    pub(crate) ruleset: Ruleset,
    pub(crate) origin: Origin,
    pub(crate) warnings: Vec<String>,
    pub(crate) rules_replaced: bool,
    pub(crate) signatures: Vec<Signature>,
    /// How many more are of a later version, and count for nobody.
    pub(crate) newer_signatures: usize,
    /// For each signature, whether its key is listed for its name, if a list is asked.
    pub(crate) listed: Vec<Option<bool>>,
    /// For each signature, why it doesn't speak for the person that it names.
    pub(crate) doubts: Vec<Option<String>>,
    pub(crate) authority: Authority,
    pub(crate) counted: Option<Counted>,
}

impl Game {
    pub(crate) fn unsigned(
        log: Log,
        ruleset: Ruleset,
        origin: Origin,
        warnings: Vec<String>,
    ) -> Game {
        let (signatures, listed, doubts, authority, counted) = Default::default();
        Game {
            log,
            ruleset,
            origin,
            warnings,
            rules_replaced: false,
            signatures,
            newer_signatures: 0,
            listed,
            doubts,
            authority,
            counted,
        }
    }

    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// A sealed file's head and the number of bytes that it covers; `None` for text.
    pub fn head(&self) -> Option<(Head, usize)> {
        match self.origin {
            Origin::Text(_) => None,
            Origin::Sealed { head, length, .. } => Some((head, length)),
        }
    }

    /// What was odd about its army lists.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The text that places point into.
    pub fn source(&self) -> Source {
        match &self.origin {
            Origin::Text(text) => Source::new(text, &self.log),
            Origin::Sealed { .. } => Source::new(&provost_notation::show(&self.log), &self.log),
        }
    }

    /// Fails unless this is the file's head or, for text, the head that sealing would give.
    pub fn match_head(&self, expected: Head) -> Result<(), Refusal> {
        let (head, whose) = match self.head() {
            Some((head, _)) => (head, "its head is"),
            None => (self.seal()?.head, "sealing it gives the head"),
        };
        if head == expected {
            return Ok(());
        }
        Err(Refusal::Altered(format!("{whose} {head}, not {expected}")))
    }

    /// The same log under another ruleset of its game.
    pub fn judged_by(self, ruleset: &Ruleset) -> Result<Game, Refusal> {
        self.check_is_of(ruleset)?;
        Ok(Game { ruleset: ruleset.clone(), rules_replaced: true, ..self })
    }

    /// Fails unless the ruleset is of this log's game.
    pub fn check_is_of(&self, ruleset: &Ruleset) -> Result<(), Refusal> {
        let (own, other) = (self.ruleset.game().name, ruleset.game().name);
        if own != other {
            let message = format!("this is a {own} game, and {} is for {other}", ruleset.base());
            return Err(Diagnostic::new(message).into());
        }
        Ok(())
    }

    pub fn replay(&self, watch: &Watch) -> Result<Replay, Refusal> {
        self.study(|log| provost_engine::replay(log, &self.ruleset, watch))
    }

    /// Its armies as a ruleset of its game leaves them.
    pub fn army_sheets(&self, ruleset: &Ruleset) -> ArmySheets {
        provost_engine::army_sheets(self.counted_log(), ruleset)
    }

    /// The detail that a word stands for: one of the game's, or the dice of a rule in a replay.
    pub fn key(&self, replay: &Replay, word: &str) -> Option<&'static Key> {
        games::prompter(self.ruleset.game())?.key(word).or_else(|| {
            let (all, wanted) = (self.ruleset.dice_keys(&replay.rules_met), key(word));
            let by_rule =
                all.iter().find(|(rule, _)| rule.names.iter().any(|name| has_key(name, &wanted)));
            Key::find(&word.to_lowercase(), all.iter().map(|own| own.1))
                .or(by_rule.map(|own| own.1))
        })
    }

    /// Each action's dice and steps, and the table after it.
    pub fn chronicle(&self) -> Result<Chronicle, Refusal> {
        self.study(|log| study::chronicle(log, &self.ruleset))
    }

    /// Puts a question to the engine, and any problems with the log in their places.
    pub(crate) fn study<T>(
        &self,
        ask: impl FnOnce(&Log) -> Result<T, Vec<Problem>>,
    ) -> Result<T, Refusal> {
        ask(self.counted_log())
            .map_err(|problems| Refusal::in_order(diagnose(self, problems, Lost::default())))
    }
}

#[test]
fn a_head_reads_in_either_case_and_in_groups() {
    let head: Head = "0A1b ".repeat(16).parse().unwrap();
    assert_eq!(head.0[..3], [0x0a, 0x1b, 0x0a]);
    assert_eq!(head.to_string(), "0a1b".repeat(16));
    assert!("0a1b".parse::<Head>().is_err());
    assert!("g".repeat(64).parse::<Head>().is_err());
}
