//! Reading what a clause does.

use super::amounts::ENEMY;
use super::body::{Reader, phrases};
use super::words::{Kind, Words};
use super::{Read, heading};
use crate::play::{Reroll, Rerolled};
use crate::rule::stem;
use crate::rules::takes::Rolled;
use crate::rules::terms::{Duration, Id, Scale, Stance, Term, ValueKind};
use crate::rules::tree::{Amount, Clause, Effect, EffectKind, Operand, Operation};

/// An effect, with what its words say of its clause.
pub(super) struct Written {
    pub effect: Effect,
    pub lasts: Option<Duration>,
    pub is_for_the_unit: bool,
    /// The places of its first word and of the one past its last.
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Own,
    Unit,
    Bearer,
    Enemy,
}

fn is_a_number(scale: Scale) -> bool {
    matches!(scale, Scale::More | Scale::Less | Scale::Score | Scale::Dice)
}

/// Whether an effect has been read to its end.
fn is_over(words: &Words) -> bool {
    words.is_at_a_break() || lasting(&mut { *words }).is_some()
}

fn lasting(words: &mut Words) -> Option<Duration> {
    { *words }.eat_any(&["for", "until"]).then(|| heading::duration(words)).flatten()
}

impl Reader<'_> {
    pub fn effect(&mut self, words: &mut Words, clause: &Clause) -> Read<Written> {
        let (start, mut after) = (words.at, *words);
        let subject = after.pick(&[
            (ENEMY, Subject::Enemy),
            (&["unit", "its unit"], Subject::Unit),
            (&["bearer"], Subject::Bearer),
            (&["model", "fighter", "weapon", "attack", "its", "it"], Subject::Own),
        ]);
        // A term's own name may start with one of those words.
        let mut whole = *words;
        let (kind, subject) = match self.effect_kind(&mut whole) {
            Ok(Some(kind)) if is_over(&whole) => {
                *words = whole;
                (kind, Subject::Own)
            }
            _ => {
                *words = after;
                let kind = self.effect_kind(words)?.ok_or_else(|| self.unknown_effect(&after))?;
                (kind, subject.unwrap_or(Subject::Own))
            }
        };
        let (wording, end) = (self.wording(words.since(start)), words.at);
        let lasts = lasting(words);
        let (mut is_theirs, owner) = (
            subject == Subject::Enemy,
            kind.value().map(|value| self.vocabulary.values[value.index()].kind.stance),
        );
        let is_now = lasts.is_none();
        match (self.stance(clause), owner, &kind) {
            (Stance::Attacker, Some(Stance::Defender), _)
            | (Stance::Defender, Some(Stance::Attacker), _)
                if is_now =>
            {
                is_theirs = true
            }

            (_, _, EffectKind::Grant(_) | EffectKind::Become(_))
                if is_theirs && lasts.is_none() =>
            {
                let problem = words.problem_since(start, "the enemy gains a rule only for a time");
                return Err(
                    problem.help("say for how long, or start the clause with `for enemy units`")
                );
            }
            _ => {}
        }
        let effect = Effect { kind, is_theirs, is_bearers: subject == Subject::Bearer, wording };
        Ok(Written { effect, lasts, is_for_the_unit: subject == Subject::Unit, start, end })
    }

    fn unknown_effect(&self, words: &Words) -> super::RuleProblem {
        let mut ahead = *words;
        let _ = ahead.eat_any(MODALS) || ahead.eat_any(&["has", "gets"]);
        let known = phrases(self.vocabulary.values).chain(phrases(self.vocabulary.deeds));
        ahead.unknown(
            "something that a rule can change or do",
            known.chain(["gains", "loses", "ignores", "re-roll"]),
        )
    }

    fn effect_kind(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        let forms = [
            Reader::deed,
            Reader::reroll,
            Reader::switch,
            Reader::change,
            Reader::count,
            Reader::naming,
        ];
        let mut first = None;
        for form in forms {
            let mut ahead = *words;
            match form(self, &mut ahead) {
                Ok(Some(kind)) if is_over(&ahead) => {
                    *words = ahead;
                    return Ok(Some(kind));
                }
                Ok(Some(_)) => {
                    first = first.or(Some(ahead.expected("a comma or the end of the line")))
                }
                Ok(None) => {}
                Err(problem) => first = first.or(Some(problem)),
            }
        }
        first.map_or(Ok(None), Err)
    }

    fn deed(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        Ok(self
            .term(words, self.vocabulary.deeds)
            .map(|(deed, amounts)| EffectKind::Deed(deed, amounts.into())))
    }

    fn value(
        &mut self,
        words: &mut Words,
        is_wanted: impl Fn(Scale) -> bool,
    ) -> Option<(Id<ValueKind>, Scale)> {
        let (value, _) =
            self.term_among(words, self.vocabulary.values, |kind| is_wanted(kind.scale))?;
        Some((value, self.vocabulary.values[value.index()].kind.scale))
    }

    fn reroll(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        let is_compulsory = words.eat("must");
        words.eat_any(&["may", "can"]);
        if !words.eat("re-roll") {
            return Ok(None);
        }
        let is_single = words.eat_any(&["one", "a single"]);
        let outcome = words.pick(&[
            (&["failed", "missed"], Rerolled::Failed),
            (&["successful", "passed"], Rerolled::Passed),
        ]);
        let Some((value, _)) = self.value(words, |scale| scale == Scale::Reroll) else {
            let pools =
                self.vocabulary.values.iter().filter(|term| term.kind.scale == Scale::Reroll);
            let known = pools.clone().flat_map(|term| term.words).copied();
            let names: Vec<&str> = pools.map(Term::name).collect();
            return Err(words.unknown("a roll that can be re-rolled", known).or_help(format!(
                "write `re-roll ROLLS`, `re-roll failed ROLLS` or `re-roll ROLLS of 1`, with one of `{}`",
                names.join("`, `")
            )));
        };
        let face = match outcome.is_none() && words.eat("of") {
            true => Some(
                words
                    .pick(&[(&["1"], Rerolled::Ones), (&["6"], Rerolled::Sixes)])
                    .ok_or_else(|| words.expected("1 or 6"))?,
            ),
            false => None,
        };
        let which = outcome.or(face).unwrap_or(Rerolled::Any);
        Ok(Some(EffectKind::Reroll(value, Reroll { which, is_compulsory, is_single })))
    }

    fn switch(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        let (start, mut plain) = (words.at, *words);
        if let Some((value, _)) = self.value(&mut plain, |scale| scale == Scale::Property) {
            *words = plain;
            return Ok(Some(EffectKind::Switch(value, true)));
        }
        let modal = words.pick(&[
            (
                &["can't", "cannot", "can not", "may not", "may never", "can never"],
                (Scale::Permission, false),
            ),
            (&["may", "can"], (Scale::Permission, true)),
            (&["needn't", "need not"], (Scale::Duty, false)),
            (&["must"], (Scale::Duty, true)),
            (&["never"], (Scale::Property, false)),
        ]);
        let Some((wanted, is_on)) = modal else { return Ok(None) };
        let Some((value, scale)) = self.value(words, |scale| {
            matches!(scale, Scale::Permission | Scale::Duty | Scale::Property)
        }) else {
            return Ok(None);
        };
        if scale != wanted && is_on {
            let modals = match scale {
                Scale::Permission => "`may` or `can't`",
                Scale::Duty => "`must` or `needn't`",
                _ => "`never`, or nothing",
            };
            return Err(words.problem_since(start, format!("this takes {modals} before it")));
        }
        Ok(Some(EffectKind::Switch(value, is_on)))
    }

    fn change(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        let start = words.at;
        words.eat_any(&["has", "gets", "gains", "takes"]);
        words.skip_articles();
        let (value, scale, (operation, amount)) = if let Some((value, scale)) =
            self.value(words, is_a_number)
        {
            (value, scale, self.operation(words, scale)?)
        } else {
            // As in `+1 to hit`, or `a 5+ invulnerable save`.
            let mut before = *words;
            let Some(_) = self.amount(words) else { return Ok(None) };
            words.eat_kind(Kind::OrMore);
            let mut bare = *words;
            bare.eat("to");
            let found = self
                .value(words, is_a_number)
                .or_else(|| self.value(&mut bare, is_a_number).inspect(|_| *words = bare));
            let Some((value, scale)) = found else {
                return Err(bare
                    .unknown("something that a rule can change", phrases(self.vocabulary.values)));
            };
            (value, scale, self.operation(&mut before, scale)?)
        };
        let amount = match (scale, &amount.0[..]) {
            (Scale::Dice, _) if operation != Operation::Set => {
                return Err(words.problem_since(start, "this can only be set, with `is`"));
            }
            (Scale::Dice, [(1, Operand::Dice { count, halved }), rest @ ..])
                if rest.iter().all(|more| more.0 >= 0 && more.1 == Operand::One) =>
            {
                let plus = rest.iter().map(|more| more.0).sum();
                Amount::number(Rolled { dice: *count, halved: *halved, plus }.stored())
            }
            _ if amount.rolls() => {
                let problem = words.problem_since(start, "a value isn't rolled for");
                return Err(problem.help("roll a counter at an event, and use the counter here"));
            }
            _ => amount,
        };
        Ok(Some(EffectKind::Change(value, operation, amount)))
    }

    fn operation(&mut self, words: &mut Words, scale: Scale) -> Read<(Operation, Amount)> {
        let (start, better) = (words.at, if scale == Scale::More { 1 } else { -1 });
        let (best, worst) = match scale {
            Scale::More => (Operation::AtMost, Operation::AtLeast),
            _ => (Operation::AtLeast, Operation::AtMost),
        };
        let is_set = words.eat_any(&["is", "are", "becomes"]);
        if words.eat("doubled") {
            return Ok((Operation::Multiply, Amount::number(2)));
        } else if words.eat("halved") {
            let is_down = words.pick(&[(&["rounding down"], true), (&["rounding up"], false)]);
            return Ok((Operation::Halve, Amount::number((is_down != Some(true)).into())));
        }
        let is_signed = !is_set
            && words.peek().is_some_and(|sign| matches!(sign.kind, Kind::Plus | Kind::Minus));
        let is_numeric = { *words }.eat_any(&["at least", "at most"]);
        let named = words.pick(&[
            (&["improves by", "improved by"], (Operation::Add, better)),
            (&["worsens by", "worsened by"], (Operation::Add, -better)),
            (&["times"], (Operation::Multiply, 1)),
            (&["at least"], (Operation::AtLeast, 1)),
            (&["at most"], (Operation::AtMost, 1)),
            (&["at best"], (best, 1)),
            (&["at worst"], (worst, 1)),
        ]);
        if scale == Scale::Score && is_set && words.eat("none") {
            return Ok((Operation::Set, Amount::number(7)));
        }
        let amount = self.required_amount(words)?;
        let is_score = words.eat_kind(Kind::OrMore);
        match named {
            Some(_) if scale == Scale::Score && is_numeric => {
                Err(words
                    .problem_since(start, "where lower is better, write `at best` or `at worst`"))
            }
            Some((operation, factor)) => Ok((operation, amount.times(factor))),
            None if is_signed && scale == Scale::Score => {
                let problem = words.problem_since(start, "a sign is unclear where lower is better");
                Err(problem.help("write `improves by 1` or `worsens by 1`"))
            }
            None if is_signed => Ok((Operation::Add, amount)),
            None if is_set => Ok((Operation::Set, amount)),
            None if scale == Scale::Score => Ok((Operation::Offer, amount)),
            None if is_score => Err(words
                .problem_since(start, "this isn't a score")
                .help("write `+1`, `-1` or `is 4`")),
            None => Ok((Operation::Set, amount)),
        }
    }

    fn count(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        if let Some(counter) = self.counter(words, false) {
            let (operation, amount) = self.operation(words, Scale::More)?;
            return Ok(Some(EffectKind::Count(counter, operation, amount)));
        }
        let is_set =
            words.pick(&[(&["is no longer", "stops being"], false), (&["is", "becomes"], true)]);
        Ok(is_set.and_then(|is_set| Some(EffectKind::Mark(self.counter(words, true)?, is_set))))
    }

    /// An effect that names a rule, a type or a trait.
    fn naming(&mut self, words: &mut Words) -> Read<Option<EffectKind>> {
        Ok(Some(if words.eat_any(&["gains", "has", "gets"]) {
            EffectKind::Grant(self.mention(words, true)?)
        } else if let Some(is_others) = words.pick(&[(&["loses"], false), (&["ignores"], true)]) {
            EffectKind::Alter { rule: self.mention(words, false)?, change: None, is_others }
        } else if words.eat("X of") {
            let other = self.mention(words, false)?;
            let (operation, amount) = self.operation(words, Scale::More)?;
            if amount.rolls() {
                return Err(words.problem_since(words.at - 1, "an X isn't rolled for"));
            }
            EffectKind::Alter { rule: other, change: Some((operation, amount)), is_others: false }
        } else if words.eat_any(&["counts as", "is", "becomes"]) {
            let types = self.vocabulary.types;
            words.skip_articles();
            let quoted = words.take_kind(Kind::Name).map(str::to_owned);
            let name = quoted.or_else(|| {
                self.bare_name(words, |name| {
                    types.iter().any(|own| crate::rule::same_stem(own, name))
                })
            });
            let known = phrases(self.vocabulary.deeds).chain(types.iter().copied());
            EffectKind::Become(stem(&name.ok_or_else(|| {
                words.unknown("a type, a mark, or a trait in double quotes", known)
            })?))
        } else {
            return Ok(None);
        }))
    }
}

const MODALS: &[&str] = &["can't", "cannot", "may not", "may", "can", "must", "needn't", "never"];
