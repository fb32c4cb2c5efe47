//! `event.toml`: how the event is scored, and who is in it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use provost_audit::Diagnostic;
use provost_log::Limit;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::calendar::ROUNDS;
use crate::roll::folded;
use crate::scoring::Scoring;
use crate::sheet::{Column, Heading};
use crate::unlisted::{no_such_side, spellings};
use crate::{Criterion, Finding, Fraction, Gravity};

pub const PLAN: &str = "event.toml";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Plan {
    pub name: String,
    #[serde(alias = "rules")]
    pub ruleset: Option<Spanned<String>>,
    pub rank_by: Option<Spanned<Vec<Spanned<Criterion>>>>,
    pub lot_seed: Option<String>,
    /// One for each round.
    #[serde(default)]
    pub missions: Vec<String>,
    /// Where there are any, each player's side is one of them.
    #[serde(default)]
    pub sides: Vec<String>,
    /// The address of the phone app.
    pub app: Option<Spanned<String>>,
    #[serde(default)]
    pub pairing: Method,
    #[serde(default)]
    pub soft: BTreeMap<String, Soft>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub columns: BTreeMap<Column, Heading>,
    #[serde(default)]
    pub player: Vec<Person>,
    #[serde(default)]
    pub judge: Vec<Person>,
    #[serde(default)]
    pub adjustment: Vec<Spanned<Adjustment>>,
    #[serde(default)]
    pub exception: Vec<Spanned<Exception>>,
    #[serde(default)]
    pub correction: Vec<Correction>,
    #[serde(skip)]
    pub text: String,
}

/// The `[pairing]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Method {
    pub seed: Option<String>,
    /// How many are Swiss.
    pub rounds: Option<Spanned<u32>>,
    /// How many players go on to a knock-out.
    pub cut: Option<Spanned<u32>>,
    pub win_path: bool,
    pub opposing_sides: bool,
    pub clubs_apart: Option<bool>,
    pub fresh_tables: bool,
}

/// A score that no game gives, such as for painting.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Soft {
    pub max: Option<Fraction>,
    weight: Option<Fraction>,
    pub scores: BTreeMap<String, Spanned<Fraction>>,
}

impl Soft {
    /// The event points that each of its own is worth.
    pub fn weight(&self) -> Fraction {
        self.weight.clone().unwrap_or(1.into())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Person {
    pub id: Spanned<String>,
    pub name: Option<String>,
    /// The content of a `.pub` file, or its path.
    pub key: Option<Spanned<String>>,
    /// The round after which they left.
    #[serde(alias = "dropped-after", alias = "drop")]
    pub dropped: Option<u32>,
    /// The rounds that they sit out.
    #[serde(default)]
    pub misses: Vec<u32>,
    /// The path of their army list.
    pub list: Option<Spanned<String>>,
    pub club: Option<String>,
    pub side: Option<String>,
    pub faction: Option<String>,
    #[serde(default)]
    pub replaced: Vec<Replaced>,
}

/// A key or a list that a player had through a round.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replaced {
    pub key: Option<Spanned<String>>,
    pub list: Option<Spanned<String>>,
    pub until: u32,
    pub reason: String,
}

/// A change to something that was published, and the organiser's reason for it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Correction {
    pub round: Option<u32>,
    #[serde(default)]
    pub players: Vec<String>,
    /// What changed, such as "the result".
    pub of: String,
    /// `None` for something that was added.
    pub was: Option<String>,
    /// `None` for something that was taken away.
    pub now: Option<String>,
    #[serde(default)]
    pub reason: String,
}

impl Correction {
    pub fn names(&self, player: &str) -> bool {
        self.players.iter().any(|named| folded(named) == folded(player))
    }

    /// Without the round or the reason.
    pub fn change(&self) -> String {
        let whose =
            if self.players.is_empty() { String::new() } else { self.players.join(" v ") + ": " };
        let how = match (&self.was, &self.now) {
            (Some(was), Some(now)) => format!("has changed: it was {was}, and is now {now}"),
            (Some(was), None) => format!("was removed: {was}"),
            (None, now) => format!("was added: {}", now.as_deref().unwrap_or("nothing")),
        };
        format!("{whose}{} {how}", self.of)
    }
}

/// A penalty or a bonus from the organiser.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Adjustment {
    pub player: String,
    /// With it, victory points change that round's game, and may change who won.
    pub round: Option<u32>,
    #[serde(default, alias = "event-points")]
    pub points: Fraction,
    #[serde(default, alias = "vp")]
    pub(crate) victory_points: i32,
    pub reason: String,
    pub by: String,
}

/// A finding that the organiser has seen and allowed.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exception {
    pub kind: String,
    pub round: Option<u32>,
    pub player: Option<String>,
    /// The ruling that an `unsigned-ruling` exception vouches for.
    pub line: Option<u32>,
    pub reason: String,
    pub by: String,
}

impl Exception {
    /// A finding as this exception leaves it.
    pub fn allow(&self, finding: &mut Finding) {
        finding.gravity = Gravity::Note;
        finding.message += &format!("; allowed by {}: {}", self.by, self.reason);
    }
}

impl Plan {
    /// The error is boxed for its size.
    pub fn read(bytes: &[u8]) -> Result<Plan, Box<Diagnostic>> {
        let text = plan_text(bytes)?;
        let plan = toml::from_str(&text)
            .map_err(|it| placed(&text, it.span().unwrap_or(0..0), it.message()))?;
        Ok(Plan { text, ..plan })
    }

    pub fn error(&self, span: Range<usize>, message: impl fmt::Display) -> Diagnostic {
        placed(&self.text, span, message)
    }

    pub fn rank_by(&self) -> Vec<Criterion> {
        match &self.rank_by {
            Some(all) => all.get_ref().iter().map(|by| by.get_ref().clone()).collect(),
            None => ALWAYS_SHOWN.to_vec(),
        }
    }

    /// What players are ranked by, then whatever else every table shows.
    pub fn columns(&self) -> Vec<Criterion> {
        let mut columns = self.rank_by();
        let adds_soft = self.soft.values().any(|soft| !soft.weight().is_zero());
        let rest = ALWAYS_SHOWN.into_iter().chain(adds_soft.then_some(Criterion::GamePoints));
        let rest = rest.chain(self.soft.keys().cloned().map(Criterion::Soft));
        columns.extend(rest.filter(|by| !self.rank_by().contains(by)));
        columns
    }

    /// What the lots of the pairing are drawn from.
    pub fn seed(&self) -> &str {
        self.pairing.seed.as_ref().or(self.lot_seed.as_ref()).unwrap_or(&self.name)
    }

    pub fn mission(&self, round: u32) -> Option<&str> {
        let named = self.missions.get((round as usize).checked_sub(1)?);
        named.map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The mistakes that its types let through.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::from_iter(self.check_rank_by());
        let Method { rounds, cut, .. } = &self.pairing;
        let mut refuse = |span, why: &str| errors.push(self.error(span, why));
        if let Some(rounds) =
            rounds.as_ref().filter(|rounds| *rounds.get_ref() as usize > ROUNDS.most)
        {
            refuse(rounds.span(), &ROUNDS.to_string());
        }
        match cut {
            Some(cut) if !(2..=MOST_IN_A_CUT).contains(cut.get_ref()) => {
                refuse(cut.span(), &format!("a cut has from 2 to {MOST_IN_A_CUT} players"));
            }
            Some(cut) if rounds.is_none() => {
                refuse(cut.span(), "a cut needs `rounds`, the number of Swiss rounds before it");
            }
            _ => {}
        }
        let is_address = |text: &str| text.starts_with("https://") || text.starts_with("http://");
        if let Some(app) = self.app.as_ref().filter(|app| !is_address(app.get_ref())) {
            refuse(app.span(), "the app's address starts with https://");
        }
        let sides = spellings(self.sides.iter());
        for person in self.player.iter().filter(|_| !sides.is_empty()) {
            if let Some(why) = person.side.as_ref().and_then(|side| no_such_side(side, &sides)) {
                refuse(person.id.span(), &why);
            }
        }
        let is_name = |name: &str| {
            (1..=32).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || c == '-')
        };
        errors.extend(self.soft.keys().filter(|name| !is_name(name)).map(|name| {
            Diagnostic::new(format!("`{name}` can't name a soft score"))
                .help("use up to 32 letters, digits and hyphens, as in [soft.best-painted]")
        }));
        errors.extend(SOFT_SCORES.check(self.soft.len()).err().map(Diagnostic::new));
        errors
    }

    fn check_rank_by(&self) -> Option<Diagnostic> {
        let (span, all) = (self.rank_by.as_ref()?.span(), self.rank_by());
        let again = (1..all.len()).find(|&at| all[..at].contains(&all[at]));
        let is_unknown =
            |by: &&Criterion| matches!(by, Criterion::Soft(name) if !self.soft.contains_key(name));
        let message = match (again, all.iter().find(is_unknown)) {
            _ if all.is_empty() => "`rank-by` needs something to rank by".to_owned(),
            (Some(at), _) => format!("`{}` is here twice", all[at]),
            (_, Some(unknown)) => format!("there is no [{unknown}] table"),
            _ if all.contains(&Criterion::Lot) && self.lot_seed.is_none() => {
                "`lot` needs a `lot-seed`, which is best announced before the event".to_owned()
            }
            _ => return None,
        };
        Some(self.error(span, message))
    }
}

pub(crate) const MOST_IN_A_CUT: u32 = 256;
const SOFT_SCORES: Limit = Limit { most: 32, what: "soft scores" };
const ALWAYS_SHOWN: [Criterion; 3] =
    [Criterion::Points, Criterion::Margin, Criterion::OpponentPoints];

/// The bytes of an `event.toml` as TOML, however they were saved or pasted.
pub fn plan_text(bytes: &[u8]) -> Result<String, Box<Diagnostic>> {
    Ok(provost_audit::plain_toml(decoded(bytes)?))
}

pub(crate) fn decoded(bytes: &[u8]) -> Result<String, Box<Diagnostic>> {
    let help = "save it as plain text in UTF-8; in a spreadsheet, choose CSV";
    Ok(provost_notation::decode(bytes).map_err(|_| Diagnostic::new("it isn't text").help(help))?)
}

/// An error on the line where these bytes of the text start.
pub(crate) fn placed(text: &str, span: Range<usize>, message: impl fmt::Display) -> Diagnostic {
    let before = &text[..text.floor_char_boundary(span.start)];
    let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line = provost_notation::lines(&before[..start]).count() as u32 + 1;
    let own = provost_notation::lines(&text[start..]).next().unwrap_or_default();
    Diagnostic::new(message).at(line, own, before.len() - start..span.end.max(before.len()) - start)
}

impl Adjustment {
    /// Such as "-5 victory points".
    pub fn amount(&self) -> String {
        let amounts =
            [(self.points.clone(), "event"), (i64::from(self.victory_points).into(), "victory")];
        let amounts = amounts.iter().filter(|it| !it.0.is_zero()).map(|(amount, kind)| {
            let sign = if *amount > Fraction::default() { "+" } else { "" };
            format!("{sign}{} {kind} points", amount.decimal(4))
        });
        amounts.collect::<Vec<_>>().join(" and ")
    }

    pub fn is_penalty(&self) -> bool {
        self.points < Fraction::default() || self.victory_points < 0
    }
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.player, self.amount())?;
        if let Some(round) = self.round {
            write!(f, " in round {round}")?;
        }
        write!(f, ", by {}: {}", self.by, self.reason)
    }
}
