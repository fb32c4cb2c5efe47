//! Reading what follows a detail's colon.

use crate::evidence::{Body, Detail, Evidence, Subject, Value};
use crate::number;
use crate::phrase::Phrase;
use crate::positions;
use crate::problem::Problem;
use crate::rule::{has_key, key, unbracketed};
use crate::schema::{Key, Shape};

/// The choice that the rest of a line names. Spaces may stand for hyphens, and a rule may be named
/// with its brackets, as in `select: Breaching (4+)`.
pub(super) fn chosen(choices: &[&str], words: &Phrase) -> Option<usize> {
    let exact = choices.iter().position(|&choice| words.folded().eq([choice]));
    exact.or_else(|| {
        let wanted = key(words.text().split('(').next()?);
        choices.iter().position(|choice| has_key(choice, &wanted))
    })
}

impl Evidence {
    /// Reads the values after the colon and keeps the detail.
    pub(super) fn read(
        &mut self,
        key: &'static Key,
        (subject, labels): (Subject, u32),
        section: usize,
        mut words: Phrase,
    ) -> Result<(), Problem> {
        // A key with nothing after it is a blank that nobody filled in.
        if words.is_done() {
            return Ok(());
        }
        let is_sorted = key.is_pool() && words.eat_last("sorted");
        let (place, mut on_target) = (words.rest_place(), false);
        let body = match key.shape {
            Shape::Dice(die) => self.read_pool(die, words)?,
            Shape::Scatter if words.peek().is_some_and(number::is_none) => Body::NotRolled,
            Shape::Scatter => {
                on_target = words.choice(&["hit", "arrow"])? == 0;
                self.read_pool(&crate::D6, words)?
            }
            _ => {
                let start = self.values.len() as u32;
                self.read_values(&key.shape, words)?;
                Body::Values(start..self.values.len() as u32)
            }
        };
        self.details.push(Detail {
            key,
            subject,
            labels,
            section,
            place,
            body,
            on_target,
            is_sorted,
        });
        Ok(())
    }

    fn read_values(&mut self, shape: &Shape, mut words: Phrase) -> Result<(), Problem> {
        let is_none = words.peek().is_some_and(number::is_none);
        let one = match shape {
            Shape::Length => {
                let length = words.inches()?;
                Value::Length(length.ok_or_else(|| words.expected("a length in inches"))?)
            }
            Shape::Bearing => positions::read::bearing(&mut words)?,
            Shape::YesNo => {
                let index = words.choice(&["no", "yes", "n", "y", "false", "true", "none"]);
                Value::Number(index.map_err(|_| words.expected("`yes` or `no`"))? as i32 % 2)
            }
            Shape::Choice(choices) => {
                let expected = || words.expected(&format!("one of {}", choices.join(", ")));
                self.values
                    .push(Value::Number(chosen(choices, &words).ok_or_else(expected)? as i32));
                return Ok(());
            }
            Shape::Rule | Shape::RuleName => {
                let (muster, name) = (words.muster()?, key(unbracketed(&words.text())));
                let place =
                    muster.ruleset.named(&name).and_then(|rule| muster.rules.place_of(rule.id));
                self.values.push(Value::Number(
                    place.map_or(0, |place| muster.rules[place].variants[0].stored()),
                ));
                return Ok(());
            }
            Shape::Target => {
                let need = words.peek().and_then(number::target).filter(|it| (2..=6).contains(it));
                let need = need.or(is_none.then_some(7));
                let need = need.ok_or_else(|| words.expected("2+ to 6+, or `none`"))?;
                words.word();
                Value::Number(need)
            }
            _ if is_none && !words.at_piece() => {
                words.word();
                self.values.extend(matches!(shape, Shape::Numbers).then_some(Value::Number(0)));
                return words.end();
            }
            _ => return self.read_list(shape, words),
        };
        self.values.push(one);
        words.end()
    }

    fn read_list(&mut self, shape: &Shape, mut words: Phrase) -> Result<(), Problem> {
        while !words.is_done() {
            if [",", "[", "]", "and"].iter().any(|word| words.eat(word)) {
                continue;
            }
            self.values.push(match shape {
                Shape::Models => Value::Model(words.model()?),
                Shape::Points => positions::read::point(&mut words)?,
                Shape::Units => Value::Unit(words.unit()?),
                Shape::Shares => Value::Share(words.unit()?, words.number()?),
                _ => Value::Number(words.number()?),
            });
        }
        Ok(())
    }
}
