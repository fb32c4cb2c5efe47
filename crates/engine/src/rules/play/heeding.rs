//! What rules allow, as a baseline records it: the limits that an action is held to, what each
//! clause gives, and the questions that conditions ask, whose answers a study may turn round.
//!
//! All is put into words from what was read and done, and none from a condition's own text.

use super::conditions::Reading;
use super::found::Applied;
use crate::play::{Cx, Heed};
use crate::rules::in_play::Held;
use crate::rules::takes::Takes;
use crate::rules::terms::{Duration, Id, Moments, Term, ValueKind};
use crate::rules::tree::{
    Amount, Comparison, EffectKind, Extent, Name, Operand, Operation, Role, Share, TestKind, Who,
    Whose,
};

impl Cx<'_> {
    /// The answer to a test, which is `answer` unless a study has turned it round.
    #[inline]
    pub(super) fn heeded(&mut self, reading: &Reading, test: &TestKind, answer: bool) -> bool {
        if self.is_heeding() { self.heed_test(reading, test, answer) } else { answer }
    }

    #[cold]
    fn heed_test(&mut self, reading: &Reading, test: &TestKind, mut answer: bool) -> bool {
        let (rule, parts) = (reading.held.id, alternatives(test));
        for (index, part) in parts.iter().enumerate() {
            let question = self.question(reading.held, part);
            if has_a_number(part) {
                self.heed(Heed::Limit, rule, format!("asks whether {question}"));
            }
            if self.run.watched.turned.iter().any(|turned| *turned == (rule, question.clone())) {
                let mut others = parts.iter().enumerate().filter(|other| other.0 != index);
                answer = !answer || others.any(|other| self.test(reading, other.1) == Some(true));
            }
            self.heed(Heed::Question, rule, question);
        }
        answer
    }

    #[cold]
    pub(super) fn heed_reach(&self, held: Held, extent: Extent) {
        if let Extent::Within(inches) = extent {
            self.heed(Heed::Limit, held.id, format!("reaches {}\"", inches.unwrap_or(held.x)));
        }
    }

    /// `faces` has a bit for each face that sets the rule off.
    #[cold]
    pub(super) fn heed_trigger(&self, held: Held, die: Id<()>, faces: u8) {
        let faces = (1..7).filter(|face| faces >> face & 1 == 1).map(|face| format!(" {face}"));
        let die = self.muster.vocabulary().dice[die.index()].name();
        self.heed(Heed::Limit, held.id, format!("waits on the {die}:{}", String::from_iter(faces)));
    }

    #[cold]
    pub(super) fn heed_change(&self, held: Held, value: &Term<ValueKind>, how: Operation, by: i32) {
        let (kind, words) = match how {
            Operation::Offer => (Heed::Limit, "may be"),
            Operation::AtLeast => (Heed::Limit, "is at least"),
            Operation::AtMost => (Heed::Limit, "is at most"),
            Operation::Set => (Heed::Gift, "is"),
            Operation::Multiply => (Heed::Gift, "times"),
            Operation::Halve => (Heed::Gift, "is halved after adding"),
            Operation::Add => (Heed::Gift, "plus"),
        };
        self.heed(kind, held.id, format!("{} {words} {by}", value.name()));
    }

    /// What a clause that applies does at once, and for a use, what it is held to.
    #[cold]
    pub(super) fn heed_clause(&self, &Applied { held, clause, .. }: &Applied) {
        let body = self.muster.rules[held.rule].body();
        let lasts = |counter: usize| stretch(body.counters[counter].lasts);
        if let Some(using) = body.using.as_ref().filter(|_| clause.role == Role::Use) {
            let mut text = format!("a use lasts {}", lasts(using.mark));
            if self.muster.vocabulary().uses[using.kind.index()].kind.paid_by.is_some() {
                text += &format!(", costs {}", using.cost);
            }
            if let Some(limit) = using.limit {
                let whose = if limit.is_for_army { "army" } else { "unit" };
                text +=
                    &format!(", and each {whose} has {} in {}", limit.times, lasts(limit.counter));
            }
            self.heed(Heed::Limit, held.id, text);
        }
        for effect in &clause.effects {
            let words = &body.wordings[usize::from(effect.wording)];
            let text = match effect.kind {
                EffectKind::Mark(counter, true) | EffectKind::Count(counter, ..) => {
                    format!("{words}, for {}", lasts(counter))
                }
                EffectKind::Mark(..) | EffectKind::Deed(..) => words.clone(),
                _ => continue,
            };
            self.heed(Heed::Gift, held.id, text);
        }
    }

    /// A test that has no alternatives, as a statement.
    fn question(&self, held: Held, test: &TestKind) -> String {
        let (terms, played) = (self.muster.vocabulary(), &self.muster.rules[held.rule]);
        let word = |words: &[String], bit: i32| words[bit.trailing_zeros() as usize].clone();
        match test {
            TestKind::Moment(whose, moments) => {
                let moment = moments.each().find_map(|moment| terms.moments.get(moment.index()));
                format!("{}{}", owner(*whose), moment.map_or("used", Term::name))
            }
            TestKind::Fact(whose, fact, amount) => {
                let fact = terms.facts[fact.index()].name().replace('#', &self.sum(held, amount));
                format!("{}{fact}", owner(*whose))
            }
            TestKind::Named(who, names) => {
                let name = match &names[0] {
                    Name::Type(name) | Name::Other(name) => name.clone(),
                    Name::Variant(name, x) => format!("{name} ({x})"),
                    Name::Part(part) => format!("*{part}*"),
                    Name::X => "X".to_owned(),
                    Name::ThisRule => "this rule".to_owned(),
                };
                format!("{} has {name}", subject(*who))
            }
            TestKind::Marked(whose, mark) => {
                format!("{}{}", owner(*whose), played.body().counters[*mark].name)
            }
            TestKind::Compare(left, comparison, right) => {
                let sign = match comparison {
                    Comparison::Less => "<",
                    Comparison::AtMost => "<=",
                    Comparison::Equal => "=",
                    Comparison::AtLeast => ">=",
                    Comparison::More => ">",
                };
                format!("{} {sign} {}", self.sum(held, left), self.sum(held, right))
            }
            TestKind::Variant(bit) => match &played.rule.takes {
                Takes::Words(words, _) => format!("X is {}", word(words, *bit)),
                _ => "X".to_owned(),
            },
            TestKind::Choice(bit) => {
                let choice = played.body().using.as_ref().map(|using| word(&using.choices, *bit));
                format!("the choice is {}", choice.unwrap_or_default())
            }
            TestKind::Logged(key, bit) => {
                format!("`{}:` has its choice {}", key.name, bit.trailing_zeros() + 1)
            }
            TestKind::Chosen => "the player chooses".to_owned(),
        }
    }

    fn sum(&self, held: Held, amount: &Amount) -> String {
        let term = |&(factor, operand): &(i32, Operand)| {
            let name = match operand {
                Operand::One => return factor.to_string(),
                Operand::X => return factor.saturating_mul(held.x).to_string(),
                Operand::Dice { count, halved } => {
                    format!("{count}D{}", if halved { 3 } else { 6 })
                }
                Operand::Counter(whose, counter) => {
                    owner(whose).to_owned()
                        + &self.muster.rules[held.rule].body().counters[counter].name
                }
                Operand::Quantity(whose, quantity) => {
                    owner(whose).to_owned()
                        + self.muster.vocabulary().quantities[quantity.index()].name()
                }
            };
            if factor == 1 { name } else { format!("{factor} x {name}") }
        };
        amount.0.iter().map(term).collect::<Vec<_>>().join(" + ")
    }
}

/// A test for each name or word that would satisfy this one.
fn alternatives(test: &TestKind) -> Vec<TestKind> {
    let each = |bits: i32| (0..31).map(|bit| 1 << bit).filter(move |bit| bits & bit != 0);
    match test {
        TestKind::Named(who, names) => {
            names.iter().map(|name| TestKind::Named(*who, vec![name.clone()])).collect()
        }
        TestKind::Moment(whose, moments) => {
            let one = |moment| TestKind::Moment(*whose, Moments::NONE.and(moment));
            moments.each().map(one).collect()
        }
        TestKind::Variant(bits) => each(*bits).map(TestKind::Variant).collect(),
        TestKind::Choice(bits) => each(*bits).map(TestKind::Choice).collect(),
        TestKind::Logged(key, bits) => each(*bits).map(|bit| TestKind::Logged(key, bit)).collect(),
        _ => vec![test.clone()],
    }
}

fn has_a_number(test: &TestKind) -> bool {
    match test {
        TestKind::Fact(_, _, amount) => !amount.0.is_empty(),
        TestKind::Named(_, names) => matches!(names[..], [Name::Variant(..)]),
        _ => matches!(test, TestKind::Compare(..)),
    }
}

fn owner(whose: Whose) -> &'static str {
    match whose {
        Whose::Own => "",
        Whose::Model => "model ",
        Whose::Enemy => "enemy ",
        Whose::Bearer => "bearer ",
    }
}

fn subject(who: Who) -> String {
    let share = |share: Share| ["any", "most", "all"][share as usize];
    match who {
        Who::Model(whose) => format!("{}model", owner(whose)),
        Who::Unit(whose, of) => format!("{} of {}unit", share(of), owner(whose)),
        Who::Weapon(whose) => format!("{}weapon", owner(whose)),
        Who::Opponents(of) => format!("{} of opponents", share(of)),
        Who::Attack => "attack".to_owned(),
        Who::Friend => "a friend".to_owned(),
        Who::Army => "army".to_owned(),
    }
}

fn stretch(duration: Duration) -> &'static str {
    match duration {
        Duration::Action => "the action",
        Duration::Phase => "the phase",
        Duration::Turn => "the turn",
        Duration::TwoTurns => "two turns",
        Duration::UntilOwnTurn => "the time to its next turn",
        Duration::Round => "the round",
        Duration::Battle => "the battle",
    }
}
