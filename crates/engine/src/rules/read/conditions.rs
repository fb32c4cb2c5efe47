//! Reading conditions. `or` binds more tightly than `and`.

use super::amounts::ENEMY;
use super::body::{Reader, phrases};
use super::words::{Kind, Words};
use super::{Read, heading};
use crate::rule::{has_key, key, stem};
use crate::rules::takes::Takes;
use crate::rules::terms::FactKind;
use crate::rules::tree::{
    Amount, Clause, Comparison, Condition, DieTest, Name, Operand, Share, Test, TestKind, Who,
    Whose,
};
use crate::schema::{Key, Shape};

const DENYING: &[&str] = &[
    "isn't",
    "is not",
    "aren't",
    "are not",
    "wasn't",
    "was not",
    "hasn't",
    "has not",
    "has no",
    "haven't",
    "have not",
    "have no",
    "doesn't have",
    "does not have",
    "don't have",
    "lacks",
    "doesn't",
    "does not",
    "didn't",
    "did not",
    "not",
];
const AFFIRMING: &[&str] = &["is", "are", "was", "has", "have", "includes"];

impl Reader<'_> {
    pub fn conditions(
        &mut self,
        words: &mut Words,
        clause: &mut Clause,
        is_denied: bool,
    ) -> Read<()> {
        loop {
            let start = words.at;
            if let Some(test) = self.die_test(words)? {
                if is_denied || clause.die.replace(test).is_some() || { *words }.eat("or") {
                    return Err(words.problem_since(
                        start,
                        "a clause asks one thing of one natural die, after `if` or `and`",
                    ));
                }
            } else {
                let any_of = self.alternatives(words)?;
                let rolls = any_of.iter().any(|test| match &test.kind {
                    TestKind::Fact(_, fact, _) => {
                        self.vocabulary.facts[fact.index()].kind == FactKind::Rolled
                    }
                    TestKind::Compare(left, _, right) => left.rolls() || right.rolls(),
                    _ => false,
                });
                let wording = self.wording(words.since(start));
                clause.conditions.push(Condition { any_of, wording, is_denied, rolls });
            }
            let mut ahead = *words;
            ahead.eat_kind(Kind::Comma);
            if !ahead.eat("and") || { ahead }.eat("if") {
                return Ok(());
            }
            if is_denied {
                let problem = ahead.problem_since(ahead.at - 1, "`and` is unclear after `unless`");
                return Err(problem.help("write `unless A or B`, or `if not A or not B`"));
            }
            *words = ahead;
        }
    }

    /// Tests joined by `or`. In `the enemy is A or B`, B too is asked of the enemy.
    fn alternatives(&mut self, words: &mut Words) -> Read<Vec<Test>> {
        let (mut all, mut subject) = (Vec::new(), None);
        loop {
            all.push(match subject.and_then(|whose| self.bare_state(words, whose)) {
                Some(test) => test,
                None => {
                    subject = described(*words);
                    self.test(words)?
                }
            });
            if !words.eat("or") {
                return Ok(all);
            }
        }
    }

    /// A state with no subject before it, and nothing after it.
    fn bare_state(&mut self, words: &mut Words, whose: Whose) -> Option<Test> {
        let mut ahead = *words;
        let kind = self.state(&mut ahead, whose).filter(|_| ahead.is_at_a_break())?;
        *words = ahead;
        Some(Test { kind, is_denied: false })
    }

    fn die_test(&mut self, words: &mut Words) -> Read<Option<DieTest>> {
        let mut ahead = *words;
        ahead.eat("natural");
        let Some((die, _)) =
            self.term(&mut ahead, self.vocabulary.dice).filter(|_| ahead.eat_any(&["is", "shows"]))
        else {
            return Ok(None);
        };
        ahead.eat("natural");
        let (comparison, face) = self
            .comparison(&mut ahead)
            .ok_or_else(|| ahead.expected("a face, as in `6`, `5+` or `2 or less`"))?;
        if face.rolls() {
            return Err(ahead.problem_since(words.at, "a natural die is held against a number"));
        }
        *words = ahead;
        Ok(Some(DieTest { die, comparison, face }))
    }

    fn comparison(&mut self, words: &mut Words) -> Option<(Comparison, Amount)> {
        let before = words.pick(&[
            (&["at least"], Comparison::AtLeast),
            (&["at most"], Comparison::AtMost),
            (&["more than", "higher than", "greater than", "over", "above"], Comparison::More),
            (&["less than", "lower than", "fewer than", "under", "below"], Comparison::Less),
            (&["exactly", "equal to"], Comparison::Equal),
        ]);
        words.skip_articles();
        let amount = self.amount(words)?;
        let after = || match words.eat_kind(Kind::OrMore) {
            true => Some(Comparison::AtLeast),
            false => words.pick(&[
                (&["or more", "or higher", "or greater"], Comparison::AtLeast),
                (&["or less", "or lower", "or fewer"], Comparison::AtMost),
            ]),
        };
        Some((before.or_else(after).unwrap_or(Comparison::Equal), amount))
    }

    /// Tries each form of test, and takes the first that reads up to a break.
    fn test(&mut self, words: &mut Words) -> Read<Test> {
        let is_denied = words.eat("not");
        let forms = [Reader::of_the_rule, Reader::of_an_amount, Reader::of_someone];
        let mut farthest = None;
        for form in forms {
            let mut ahead = *words;
            match form(self, &mut ahead) {
                Ok(Some(test)) if ahead.is_at_a_break() => {
                    *words = ahead;
                    return Ok(Test { is_denied: test.is_denied != is_denied, ..test });
                }
                Ok(Some(_)) => {
                    farthest = farthest.or(Some(ahead.expected("`and`, `or`, a comma or a colon")))
                }
                Ok(None) => {}
                Err(problem) => farthest = farthest.or(Some(problem)),
            }
        }
        Err(farthest.unwrap_or_else(|| words.expected("a condition")))
    }

    /// A test of the rule's brackets, of a choice, or of a detail in the log.
    fn of_the_rule(&mut self, words: &mut Words) -> Read<Option<Test>> {
        let bits = |words: &mut Words, known: &[&str]| {
            let is_denied = words.eat_any(DENYING);
            words.eat_any(AFFIRMING);
            let before = *words;
            let bit = |word: &String| Some(1 << known.iter().position(|own| has_key(own, word))?);
            let all =
                heading::choices(words)?.iter().try_fold(0, |all, word| Some(all | bit(word)?));
            let all = all.ok_or_else(|| {
                words.problem_since(before.at, format!("expected one of `{}`", known.join("`, `")))
            })?;
            Ok((is_denied, all))
        };
        let listed = |all: &'_ [String]| all.iter().map(String::clone).collect::<Vec<_>>();
        let (known, kind): (Vec<String>, &dyn Fn(i32) -> TestKind) = if words
            .eat_any(&["the player chooses", "its owner chooses"])
        {
            return Ok(Some(Test { kind: TestKind::Chosen, is_denied: false }));
        } else if let Takes::Words(known, _) = &self.rule.takes
            && words.eat("X")
        {
            (listed(known), &TestKind::Variant)
        } else if let Some(using) = self.body.using.as_ref().filter(|_| words.eat("the choice")) {
            (listed(&using.choices), &TestKind::Choice)
        } else if words.eat("the log says") {
            let keys =
                || self.context.game.keys.iter().copied().filter(|key| choices_of(key).is_some());
            let key = words.peek().and_then(|token| Key::find(&token.text.to_lowercase(), keys()));
            let key = key.ok_or_else(|| {
                words.unknown("a detail with a choice of words", keys().map(|key| key.name))
            })?;
            words.take();
            let (is_denied, all) = bits(words, choices_of(key).unwrap_or_default())?;
            return Ok(Some(Test { kind: TestKind::Logged(key, all), is_denied }));
        } else {
            return Ok(None);
        };
        let (is_denied, all) = bits(words, &known.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(Some(Test { kind: kind(all), is_denied }))
    }

    fn of_an_amount(&mut self, words: &mut Words) -> Read<Option<Test>> {
        let Some(left) = self.amount(words) else { return Ok(None) };
        let is_denied = words.eat_any(DENYING);
        if !is_denied && !words.eat_any(&["is", "are", "shows"]) {
            return Ok(None);
        }
        let found = self
            .comparison(words)
            .map(|(comparison, right)| TestKind::Compare(left, comparison, right));
        Ok(found.map(|kind| Test { kind, is_denied }))
    }

    fn of_someone(&mut self, words: &mut Words) -> Read<Option<Test>> {
        if let Some(test) = self.bare_state(words, Whose::Own) {
            return Ok(Some(test));
        }
        let known = || {
            phrases(self.vocabulary.facts)
                .chain(phrases(self.vocabulary.moments))
                .chain(self.vocabulary.types.iter().copied())
        };
        let Some((who, is_none)) = who(words) else {
            let subjects = [
                "the unit",
                "the model",
                "the weapon",
                "the attack",
                "the enemy",
                "the target",
                "the bearer",
            ];
            let all = known()
                .chain(subjects)
                .chain(phrases(self.vocabulary.quantities))
                .chain(phrases(self.vocabulary.dice));
            return Err(words.unknown("something that a condition can ask about", all));
        };
        let (unknown, names) = (known().collect::<Vec<_>>(), self.context.names());
        let is_denied = words.eat_any(DENYING) != is_none;
        let mut after_verb = *words;
        after_verb.eat_any(AFFIRMING);
        let whose = match who {
            Who::Model(Whose::Own) => Some(Whose::Model),
            Who::Model(whose) | Who::Unit(whose, _) | Who::Weapon(whose) => Some(whose),
            Who::Attack => Some(Whose::Own),
            Who::Opponents(_) | Who::Friend | Who::Army => None,
        };
        for mut ahead in [*words, after_verb] {
            if let Some(kind) = whose
                .and_then(|whose| self.state(&mut ahead, whose))
                .filter(|_| ahead.is_at_a_break())
            {
                *words = ahead;
                return Ok(Some(Test { kind, is_denied }));
            }
        }
        if let Some(kind) = whose.and_then(|whose| self.has_any(&mut after_verb, whose)) {
            *words = after_verb;
            return Ok(Some(Test { kind, is_denied }));
        }
        *words = after_verb;
        let Some(first) = self.name(words, who) else {
            let problem = words
                .unknown("a fact, a type or a rule of this game", unknown.into_iter().chain(names));
            return Err(problem
                .or_help("a trait, or the name of a model or a weapon, goes in double quotes"));
        };
        let mut all = vec![first];
        loop {
            let mut ahead = *words;
            let is_listed = ahead.eat_kind(Kind::Comma) | ahead.eat("or");
            let Some(next) = is_listed
                .then(|| self.name(&mut ahead, who))
                .flatten()
                .filter(|_| ahead.is_at_a_break())
            else {
                return Ok(Some(Test { kind: TestKind::Named(who, all), is_denied }));
            };
            all.push(next);
            *words = ahead;
        }
    }

    /// A quantity by itself, as in `has a Flesh Wound`, unless a rule has that name.
    fn has_any(&mut self, words: &mut Words, whose: Whose) -> Option<TestKind> {
        let mut ahead = *words;
        let (quantity, _) = self.term(&mut ahead, self.vocabulary.quantities)?;
        if !ahead.is_at_a_break() || self.name(&mut { *words }, Who::Model(whose)).is_some() {
            return None;
        }
        *words = ahead;
        let [own, one] = [self.quantity(whose, quantity), Operand::One]
            .map(|operand| Amount([(1, operand)].into()));
        Some(TestKind::Compare(own, Comparison::AtLeast, one))
    }

    /// A fact, a mark or a moment.
    fn state(&mut self, words: &mut Words, whose: Whose) -> Option<TestKind> {
        let (mut as_fact, mut as_moment) = (*words, *words);
        let fact = self.term(&mut as_fact, self.vocabulary.facts);
        let moment =
            self.term_among(&mut as_moment, self.vocabulary.moments, |kind| !kind.is_event);
        if let Some((moment, _)) = moment.filter(|_| as_moment.at > as_fact.at) {
            *words = as_moment;
            return Some(TestKind::Moment(whose, crate::terms::Moments::NONE.and(moment)));
        }
        if let Some((fact, mut amounts)) = fact.filter(|fact| !fact.1.iter().any(Amount::rolls)) {
            *words = as_fact;
            return Some(TestKind::Fact(whose, fact, amounts.pop().unwrap_or_default()));
        }
        self.counter(words, true).map(|mark| TestKind::Marked(whose, mark))
    }

    fn name(&self, words: &mut Words, who: Who) -> Option<Name> {
        if words.eat_any(&["this rule", "it"]) {
            return Some(Name::ThisRule);
        }
        if self.rule.takes == Takes::Names && words.eat("X") {
            return Some(Name::X);
        }
        let is_type =
            |name: &str| self.vocabulary.types.iter().any(|own| crate::rule::same_stem(own, name));
        let is_known = |name: &str| is_type(name) || self.context.special(name).is_some();
        let mut ahead = *words;
        ahead.skip_articles();
        let quoted = ahead.take_kind(Kind::Name).inspect(|_| *words = ahead).map(str::to_owned);
        let name = quoted.or_else(|| self.bare_name(words, is_known))?;
        let brackets = words.take_kind(Kind::Brackets);
        Some(match self.context.special(&key(&name)) {
            _ if name.contains('*') => Name::Part(key(&name)),
            _ if is_type(&name) && !matches!(who, Who::Weapon(_) | Who::Attack) => {
                Name::Type(stem(&name))
            }
            Some(rule) => {
                let x = brackets.filter(|_| matches!(rule.takes, Takes::Number(_)));
                match x.and_then(|x| rule.takes.read(x)) {
                    Some(x) => Name::Variant(stem(&rule.names[0]), x),
                    None => Name::Other(stem(&rule.names[0])),
                }
            }
            None => Name::Other(stem(&name)),
        })
    }
}

fn choices_of(key: &Key) -> Option<&'static [&'static str]> {
    match key.shape {
        Shape::Choice(choices) => Some(choices),
        Shape::YesNo => Some(&["no", "yes"]),
        _ => None,
    }
}

/// The other party that a test says something of, as in `the enemy is`.
fn described(mut words: Words) -> Option<Whose> {
    let (Who::Model(whose) | Who::Unit(whose, _) | Who::Weapon(whose), false) = who(&mut words)?
    else {
        return None;
    };
    let is_affirmed = !words.eat_any(DENYING) && words.eat_any(&["is", "are"]);
    (is_affirmed && !matches!(whose, Whose::Own)).then_some(whose)
}

/// Whom a condition is about, and whether it is that none of them is so.
fn who(words: &mut Words) -> Option<(Who, bool)> {
    if words.eat_any(&["any friend", "a friend", "a friendly model", "any friendly model"]) {
        return Some((Who::Friend, false));
    }
    if words.eat_any(&["the army", "its army"]) {
        return Some((Who::Army, false));
    }
    let mut ahead = *words;
    let share = ahead.pick(&[
        (&["any", "some"], (Share::Any, false)),
        (&["none", "no"], (Share::Any, true)),
        (&["most", "a majority"], (Share::Most, false)),
        (&["all", "every"], (Share::All, false)),
    ]);
    if let Some((share, is_none)) = share {
        let has_models = ahead.eat("models");
        ahead.eat_any(&["of", "in"]);
        let who = ahead.pick(&[
            (&["opponents"], Who::Opponents(share)),
            (ENEMY, Who::Unit(Whose::Enemy, share)),
            (&["bearer's unit"], Who::Unit(Whose::Bearer, share)),
            (&["unit", "its unit"], Who::Unit(Whose::Own, share)),
        ]);
        *words = ahead;
        return Some((who.or(has_models.then_some(Who::Unit(Whose::Own, share)))?, is_none));
    }
    let who = words.pick(&[
        (&["enemy weapon", "target weapon"], Who::Weapon(Whose::Enemy)),
        (&["enemy unit", "target unit"], Who::Unit(Whose::Enemy, Share::Any)),
        (ENEMY, Who::Model(Whose::Enemy)),
        (&["weapon", "its weapon"], Who::Weapon(Whose::Own)),
        (&["attack"], Who::Attack),
        (&["unit", "its unit"], Who::Unit(Whose::Own, Share::Any)),
        (&["model", "fighter", "it"], Who::Model(Whose::Own)),
        (&["bearer"], Who::Model(Whose::Bearer)),
    ]);
    who.map(|who| (who, false))
}
