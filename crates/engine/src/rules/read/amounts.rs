//! Reading amounts, and the names of counters and of other rules.

use super::Read;
use super::body::Reader;
use super::words::{Kind, Words};
use crate::rule::{key, unbracketed};

use crate::rules::takes::{Rolled, Takes};
use crate::rules::terms::Id;
use crate::rules::tree::{Amount, Mention, Operand, Whose};

pub(super) const ENEMY: &[&str] =
    &["enemy unit", "enemy model", "enemy", "opponent", "target unit", "target", "foe"];

impl Reader<'_> {
    /// A sum such as `2`, `X`, `D3+1`, `4+` or `enemy WS - 1`. If there is none, no word is passed.
    pub fn amount(&mut self, words: &mut Words) -> Option<Amount> {
        let mut amount = Amount::default();
        loop {
            let mut ahead = *words;
            let sign = match () {
                () if ahead.eat_kind(Kind::Minus) || ahead.eat("minus") => -1,
                () if ahead.eat_kind(Kind::Plus) || ahead.eat("plus") || amount.0.is_empty() => 1,
                () => break,
            };
            let sign = if ahead.eat("twice") { 2 * sign } else { sign };
            let Some((factor, operand)) = self.operand(&mut ahead) else { break };
            ahead.eat_any(&["inches", "inch"]);
            amount.0.push((sign * factor, operand));
            *words = ahead;
        }
        Some(amount).filter(|amount| !amount.0.is_empty())
    }

    fn operand(&mut self, words: &mut Words) -> Option<(i32, Operand)> {
        if let Some(number) = words.number() {
            return Some((number, Operand::One));
        }
        if matches!(self.rule.takes, Takes::Number(_) | Takes::Dice(_)) && words.eat("X") {
            return Some((1, Operand::X));
        }
        words.skip_articles();
        let rolled = words.peek().filter(|token| token.kind == Kind::Word);
        if let Some(rolled) = rolled.and_then(|token| Rolled::read(&token.text.to_lowercase())) {
            words.take();
            return Some((1, Operand::Dice { count: rolled.dice, halved: rolled.halved }));
        }
        let mut ahead = *words;
        let whose = ahead.pick(&[
            (ENEMY, Whose::Enemy),
            (&["bearer"], Whose::Bearer),
            (&["its", "unit", "model"], Whose::Own),
        ]);
        // A quantity's own name may start with one of those words.
        for (mut words_after, whose) in [(*words, Whose::Own), (ahead, whose.unwrap_or_default())] {
            let operand = match self.term(&mut words_after, self.vocabulary.quantities) {
                Some((quantity, _)) => Some(self.quantity(whose, quantity)),
                None => self.counter(&mut words_after, false).map(|at| Operand::Counter(whose, at)),
            };
            if let Some(operand) = operand {
                *words = words_after;
                return Some((1, operand));
            }
        }
        None
    }

    pub fn quantity(&mut self, whose: Whose, quantity: Id<()>) -> Operand {
        self.body.quantities |= 1_u64.unbounded_shl(quantity.index() as u32);
        Operand::Quantity(whose, quantity)
    }

    pub fn required_amount(&mut self, words: &mut Words) -> Read<Amount> {
        self.amount(words).ok_or_else(|| {
            match { *words }.eat("X")
                || words.peek().is_some_and(|sign| matches!(sign.kind, Kind::Plus | Kind::Minus))
                    && self.rule.takes == Takes::Nothing
            {
                true => words
                    .expected("a number")
                    .help("to use X as a number, head the rule with it, as in `rule \"Fear (X)\"`"),
                false => words.expected("a number"),
            }
        })
    }

    /// The place among the rule's counters of the mark or the counter whose name comes next.
    pub fn counter(&mut self, words: &mut Words, is_mark: bool) -> Option<usize> {
        let mut ahead = *words;
        ahead.skip_articles();
        let name =
            key(ahead.take().filter(|token| matches!(token.kind, Kind::Word | Kind::Name))?.text);
        let counters = &mut self.body.counters;
        let at = counters.iter().position(|counter| counter.name == name).or_else(|| {
            counters.push(
                self.context.counter(&name).filter(|counter| counter.is_mark == is_mark)?.clone(),
            );
            Some(counters.len() - 1)
        })?;
        (counters[at].is_mark == is_mark).then(|| *words = ahead).map(|()| at)
    }

    /// The longest run of the next words whose key `is_known`, as written.
    pub fn bare_name(&self, words: &mut Words, is_known: impl Fn(&str) -> bool) -> Option<String> {
        const MOST_WORDS: usize = 8;
        let mut best: Option<(Words, String)> = None;
        let mut bare = *words;
        bare.skip_articles();
        for mut ahead in [*words, bare] {
            let (start, mut name) = (ahead.at, String::new());
            while let Some(word) =
                ahead.take_kind(Kind::Word).filter(|_| ahead.at <= start + MOST_WORDS)
            {
                name.push_str(&key(word));
                if is_known(&name) && best.as_ref().is_none_or(|best| best.0.at < ahead.at) {
                    best = Some((ahead, ahead.since(start)));
                }
            }
        }
        best.map(|(ahead, name)| {
            *words = ahead;
            name
        })
    }

    /// Reads the name of another rule, and gives its place among those that this one mentions.
    pub fn mention(&mut self, words: &mut Words, is_granted: bool) -> Read<usize> {
        let (context, before) = (self.context, *words);
        let written = words.take_kind(Kind::Name).map(str::to_owned);
        let written =
            written.or_else(|| self.bare_name(words, |name| context.special(name).is_some()));
        let found = written.as_ref().and_then(|name| context.special(&key(unbracketed(name))));
        let (Some(written), Some(other)) = (written, found) else {
            return Err(before.unknown("a rule of this game", context.names()));
        };
        let inside = written.split_once('(').map(|(_, brackets)| brackets.trim_end_matches(')'));
        let brackets =
            inside.or_else(|| words.take_kind(Kind::Brackets)).unwrap_or_default().to_owned();
        let mention = Mention { name: unbracketed(&written).to_owned(), brackets, is_granted };
        let is_read = match mention.passes_x() {
            true => {
                std::mem::discriminant(&other.takes) == std::mem::discriminant(&self.rule.takes)
            }
            false => other.takes.read(&mention.brackets.to_lowercase()).is_some(),
        };
        if is_granted && !is_read {
            let message = format!("these aren't brackets that {} takes", other.name);
            return Err(words
                .problem_since(before.at, message)
                .help(format!("`provost rules {}` shows them", other.id)));
        }
        self.body.mentions.push(mention);
        Ok(self.body.mentions.len() - 1)
    }
}
