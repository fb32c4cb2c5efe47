//! Everything that a publication tells its reader, as statements that can be compared.
//!
//! What follows from these, such as the table and the verdicts, isn't among them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::played::Kept;
use crate::roll::{Entrant, folded};
use crate::{Event, Pairing, versus};

pub(crate) const TO_BE_PLAYED: &str = "to be played";
pub(crate) const NO_RESULT: &str = "no result";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) enum What {
    /// One of the terms that every round's meaning hangs on.
    Term(String),
    /// One that may be settled later, but not changed.
    Setting(String),
    Player,
    Judge,
    /// A name, a side or the like, by which a reader knows who is meant.
    Label(String),
    /// A player's or a judge's.
    Key {
        of_judge: bool,
    },
    List,
    /// A replaced key or list, a drop or a missed round.
    Remark(String),
    SoftScore(String),
    /// Each with its words, and how many like it came before.
    Adjustment {
        words: String,
        has_reason: bool,
        nth: usize,
    },
    Exception {
        words: String,
        has_reason: bool,
    },
    Correction(usize),
    Draw,
    Result,
    Winner,
    Table,
    Game,
    Slip,
    Signature(String),
    Ruling(u32),
    VoidRuling(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) struct Subject {
    pub round: Option<u32>,
    /// In lower case and in order, since how a name is spelt follows the first row that has it.
    pub players: Vec<String>,
    pub what: What,
}

pub(crate) type Statements = BTreeMap<Subject, String>;

/// One line of an account: a round's pairings, or for round 0 all the rest.
#[derive(Deserialize, Serialize)]
pub(crate) struct Section {
    pub round: u32,
    pub last_round: u32,
    pub statements: Vec<(Subject, String)>,
}

/// These words are kept in each `[[correction]]`, so they never change.
impl fmt::Display for What {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            What::Term(name) | What::Setting(name) | What::Label(name) | What::Remark(name) => {
                f.write_str(name)
            }
            What::Player => f.write_str("the player"),
            What::Judge => f.write_str("the judge"),
            What::Key { of_judge: false } => f.write_str("the key"),
            What::Key { of_judge: true } => f.write_str("the judge's key"),
            What::List => f.write_str("the list"),
            What::SoftScore(name) => write!(f, "the score for {name}"),
            What::Adjustment { .. } => f.write_str("an adjustment"),
            What::Exception { .. } => f.write_str("an exception"),
            What::Correction(index) => write!(f, "correction {}", index + 1),
            What::Draw => f.write_str("the saved pairing"),
            What::Result => f.write_str("the result"),
            What::Winner => f.write_str("the named winner"),
            What::Table => f.write_str("the table"),
            What::Game => f.write_str("the sealed game"),
            What::Slip => f.write_str("the score slip"),
            What::Signature(player) => write!(f, "{player}'s signature"),
            What::Ruling(line) => write!(f, "the ruling on line {line}"),
            What::VoidRuling(line) => write!(f, "the unsigned ruling on line {line}"),
        }
    }
}

/// Enough of a hash that nobody can make two things with the same.
pub(crate) fn fingerprint(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}

/// A reason that is nobody's is none.
fn is_answered_for(by: &str, reason: &str) -> bool {
    !by.trim().is_empty() && !reason.trim().is_empty()
}

#[derive(Default)]
struct Account(Statements);

impl Account {
    fn state(&mut self, round: Option<u32>, players: &[String], what: What, value: Option<String>) {
        self.0
            .extend(value.map(|value| (Subject { round, players: players.to_vec(), what }, value)));
    }

    fn person(&mut self, person: &Entrant, of_judge: bool) {
        let who = [folded(&person.id)];
        let mut state = |what, value| self.state(None, &who, what, value);
        state(if of_judge { What::Judge } else { What::Player }, Some(who[0].clone()));
        state(What::Key { of_judge }, person.key.as_ref().map(|key| key.fingerprint()));
        for (number, former) in (1..).zip(&person.replaced) {
            let key = former.key.iter().map(|key| format!("the key {}", key.fingerprint()));
            let list =
                former.list.iter().map(|list| format!("the list {}", fingerprint(&list.text)));
            let old = key.chain(list).reduce(|key, list| format!("{key} and {list}"));
            let old = old.unwrap_or_else(|| "having no key".to_owned());
            let what =
                format!("{}replacement {number}", if of_judge { "the judge's " } else { "" });
            state(
                What::Remark(what),
                Some(format!("an end to {old} after round {} ({})", former.until, former.reason)),
            );
        }
        if of_judge {
            return;
        }
        let labels = [
            ("name", &person.name),
            ("side", &person.side),
            ("faction", &person.faction),
            ("club", &person.club),
        ];
        labels
            .into_iter()
            .for_each(|(label, value)| state(What::Label(format!("the {label}")), value.clone()));
        state(What::List, person.list.as_ref().map(|list| fingerprint(&list.text)));
        state(
            What::Remark("the drop".to_owned()),
            person.dropped.map(|round| format!("after round {round}")),
        );
        for round in &person.misses {
            state(What::Remark(format!("missing round {round}")), Some("an absence".to_owned()));
        }
    }

    fn pairing(&mut self, pairing: &Pairing, kept: Option<&Kept>) {
        let mut sides: Vec<_> =
            pairing.sides.iter().map(|side| (folded(&side.player), side)).collect();
        sides.sort_by(|one, other| one.0.cmp(&other.0));
        let who: Vec<String> = sides.iter().map(|side| side.0.clone()).collect();
        let mut state = |what, value| self.state(Some(pairing.round), &who, what, value);
        let scores = sides.iter().map(|(id, side)| {
            let stated = crate::Side { declared: None, ..(*side).clone() }.stated();
            format!("{id} {stated}").trim_end().to_owned()
        });
        let result = match pairing.has_result() || pairing.is_bye() {
            true => versus(&scores.collect::<Vec<_>>()),
            false => if pairing.waiting { TO_BE_PLAYED } else { NO_RESULT }.to_owned(),
        };
        state(What::Result, Some(result));
        let winner = sides.iter().find(|(_, side)| side.declared == Some(crate::Outcome::Won));
        state(
            What::Winner,
            sides[0].1.declared.map(|_| winner.map_or("a draw", |side| &side.0).to_owned()),
        );
        state(What::Table, pairing.table.map(|table| format!("table {table}")));
        let Some((game, kept)) = pairing.game.as_ref().zip(kept) else { return };
        state(
            if game.actions > 0 { What::Game } else { What::Slip },
            Some(blake3::Hash::from(kept.play).to_hex()[..32].to_owned()),
        );
        for player in &game.signed {
            state(What::Signature(folded(player)), Some("a signature".to_owned()));
        }
        for ruling in &game.rulings {
            let what = if ruling.counts {
                What::Ruling(ruling.line)
            } else {
                What::VoidRuling(ruling.line)
            };
            state(what, Some(format!("{} (by {})", ruling.text, ruling.by)));
        }
    }
}

impl Event {
    /// What a later publication is compared with, a line at a time.
    pub fn account(&self) -> impl Iterator<Item = String> {
        (0..=self.last_round()).map(|round| {
            let statements = self.statements(round).into_iter().collect();
            let section = Section { round, last_round: self.last_round(), statements };
            serde_json::to_string(&section).expect("it has no map")
        })
    }

    pub(crate) fn kept(&self, pairing: &Pairing) -> Option<&Kept> {
        self.games.get(&pairing.game.as_ref()?.file)
    }

    pub(crate) fn statements(&self, round: u32) -> Statements {
        let mut account = Account::default();
        if round == 0 {
            self.state_terms(&mut account);
            self.state_decisions(&mut account);
            self.setup.roll.all().for_each(|player| account.person(player, false));
            self.setup.judges.all().for_each(|judge| account.person(judge, true));
        }
        let draw = self
            .setup
            .draws
            .get(&round)
            .map(|draw| fingerprint(&crate::draw::text([draw].into_iter())));
        account.state(Some(round), &[], What::Draw, draw);
        self.round(round).iter().for_each(|pairing| account.pairing(pairing, self.kept(pairing)));
        account.0
    }

    fn state_terms(&self, account: &mut Account) {
        let (plan, method) = (&self.setup.plan, &self.setup.plan.pairing);
        let joined = |rows: Vec<(String, String)>| {
            rows.iter()
                .map(|(when, points)| format!("{when}: {points}"))
                .collect::<Vec<_>>()
                .join("; ")
        };
        let ruleset = self.setup.open_ruleset.as_ref().map(|ruleset| {
            let house = ruleset
                .lines()
                .into_iter()
                .filter(|line| line[1] == "text")
                .map(|line| line.join(" "));
            let house = house.collect::<Vec<_>>().join("\n");
            let mut parts = ruleset.differences();
            parts.sort();
            parts.extend(
                (!house.is_empty()).then(|| format!("house rules {}", fingerprint(&house))),
            );
            [vec![ruleset.base().to_owned()], parts].concat().join("; ")
        });
        let terms = [
            ("the event's name", Some(plan.name.clone())),
            ("the scoring", Some(joined(self.scoring()))),
            (
                "the order of tie-breaks",
                Some(plan.rank_by().into_iter().map(String::from).collect::<Vec<_>>().join(", ")),
            ),
            ("the lot-seed", plan.lot_seed.clone()),
            ("the ruleset", ruleset),
        ];
        terms
            .into_iter()
            .for_each(|(name, value)| account.state(None, &[], What::Term(name.to_owned()), value));

        let is_paired = method.seed.is_some() || !self.setup.draws.is_empty();
        let number = |written: &Option<toml::Spanned<u32>>| {
            written.as_ref().map(|number| number.get_ref().to_string())
        };
        let settings = [
            ("the pairing's seed", is_paired.then(|| plan.seed().to_owned())),
            ("the way of pairing", is_paired.then(|| self.pairing_options().join(", "))),
            ("the number of Swiss rounds", number(&method.rounds)),
            ("the size of the cut", number(&method.cut)),
            ("the maximum score", plan.scoring.max_score.map(|most| most.to_string())),
            ("the app's address", self.app().map(str::to_owned)),
        ];
        settings.into_iter().for_each(|(name, value)| {
            account.state(None, &[], What::Setting(name.to_owned()), value)
        });
        for round in 1..=plan.missions.len() as u32 {
            let mission = plan.mission(round).map(str::to_owned);
            account.state(Some(round), &[], What::Setting("the mission".to_owned()), mission);
        }
    }

    /// What the organiser has awarded, allowed and corrected.
    fn state_decisions(&self, account: &mut Account) {
        for card in &self.cards.all {
            let (who, mut seen) = ([folded(&card.id)], BTreeMap::new());
            for (name, score) in &card.soft {
                account.state(None, &who, What::SoftScore(name.clone()), Some(score.to_string()));
            }
            for adjustment in &card.adjustments {
                let words =
                    format!("{} by {} ({})", adjustment.amount(), adjustment.by, adjustment.reason);
                let nth = *seen
                    .entry((adjustment.round, words.clone()))
                    .and_modify(|nth| *nth += 1)
                    .or_default();
                let what = What::Adjustment {
                    words: words.clone(),
                    has_reason: is_answered_for(&adjustment.by, &adjustment.reason),
                    nth,
                };
                account.state(adjustment.round, &who, what, Some(words));
            }
        }
        for exception in self.setup.plan.exception.iter().map(|written| written.get_ref()) {
            let line = exception.line.map(|line| format!(" on line {line}")).unwrap_or_default();
            let words = format!(
                "leave for `{}`{line} by {} ({})",
                exception.kind, exception.by, exception.reason
            );
            let what = What::Exception {
                words: words.clone(),
                has_reason: is_answered_for(&exception.by, &exception.reason),
            };
            account.state(
                exception.round,
                &Vec::from_iter(exception.player.as_deref().map(folded)),
                what,
                Some(words),
            );
        }
        for (index, correction) in self.corrections().iter().enumerate() {
            let round =
                correction.round.map(|round| format!("round {round}, ")).unwrap_or_default();
            let words = format!("\"{round}{} ({})\"", correction.change(), correction.reason);
            account.state(None, &[], What::Correction(index), Some(words));
        }
    }

    /// How the Swiss rounds are paired, in words.
    pub fn pairing_options(&self) -> Vec<&'static str> {
        let method = &self.setup.plan.pairing;
        let options = [
            (true, "by points"),
            (method.win_path, "then by win path"),
            (method.opposing_sides, "sides opposed"),
            (method.clubs_apart != Some(false), "clubmates apart in round 1"),
            (method.fresh_tables, "no table twice"),
        ];
        options.into_iter().filter(|option| option.0).map(|option| option.1).collect()
    }
}
