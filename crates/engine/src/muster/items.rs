//! The items between commas on a set-up line: characteristics, marks and special rules.

use provost_log::limits;

use super::{Known, Muster, Profile, Rules, Stranger};
use crate::number;
use crate::phrase::{Phrase, unquoted};
use crate::positions;
use crate::problem::{Place, Problem};
use crate::report::UnknownRule;
use crate::rule::{Bearing, key};
use crate::ruleset::Changed;

/// A name and what stood in its brackets.
struct Named {
    name: String,
    brackets: String,
}

impl Muster {
    pub(super) fn read_item(
        &mut self,
        of: Changed,
        item: Phrase,
        profile: &mut Profile,
    ) -> Result<(), Problem> {
        let place = item.rest_place();
        if of == Changed::Model
            && let Some(base) = positions::read::base(&item)?
        {
            return match profile.base.replace(base) {
                Some(_) => Err(Problem::new(place, "the base or hull is given twice")),
                None => Ok(()),
            };
        }
        if let Some((stat, value)) = self.characteristic(of, &item) {
            if number::too_large(&value) {
                return Err(Problem::past(place, limits::NUMBER));
            }
            if value.is_empty() {
                return Err(Problem::new(place, format!("{stat} has no value"))
                    .help(format!("write `{stat} -` for none")));
            }
            if profile.stat(stat).is_some() {
                return Err(Problem::new(place, format!("{stat} is given twice")));
            }
            let next = value.split(' ').skip(1).find(|word| self.stat_named(of, word).is_some());
            if let Some(next) = next.filter(|_| !item.written().any(|it| it.starts_with('"'))) {
                return Err(Problem::new(place, format!("a comma is missing before `{next}`")));
            }
            profile.stats.push((stat, value));
            return Ok(());
        }
        for named in split_rules(&item) {
            let mark = key(&named.name);
            if self.ruleset.game.marks.contains(&mark) {
                let words = named.brackets.split(',').map(|word| word.trim().to_lowercase());
                profile.marks.push((mark, words.filter(|word| !word.is_empty()).collect()));
            } else {
                self.add_rule(&named, place, &mut profile.rules)?;
            }
        }
        Ok(())
    }

    pub(super) fn read_rules(&mut self, item: Phrase, rules: &mut Rules) -> Result<(), Problem> {
        let place = item.rest_place();
        split_rules(&item).iter().try_for_each(|named| self.add_rule(named, place, rules))
    }

    fn stat_named(&self, of: Changed, word: &str) -> Option<&'static str> {
        self.ruleset.game.stats(of).iter().copied().find(|it| it.eq_ignore_ascii_case(word))
    }

    /// Reads `R 24`, `R: 24` or `R24`.
    fn characteristic(&self, of: Changed, item: &Phrase) -> Option<(&'static str, String)> {
        let mut words = item.clone();
        let first = words.word()?;
        let Some(stat) = self.stat_named(of, first) else {
            let (name, value) = first.split_at(first.find(|it: char| !it.is_alphabetic())?);
            let numeric =
                value.trim_start_matches(['+', '-']).chars().all(|it| !it.is_alphabetic());
            return Some((self.stat_named(of, name).filter(|_| numeric)?, value.to_owned()))
                .filter(|_| words.is_done());
        };
        let _ = words.eat(":") || words.eat("=") || words.eat("armour");
        let value: Vec<&str> = std::iter::from_fn(|| words.word()).map(unquoted).collect();
        // "A Talent for Murder" is a rule, though A is a characteristic.
        let prose = value.len() > 1 && value.iter().all(|it| it.starts_with(char::is_alphabetic));
        (!prose).then(|| (stat, value.join(" ")))
    }

    fn add_rule(&mut self, named: &Named, place: Place, rules: &mut Rules) -> Result<(), Problem> {
        limits::NAME_BYTES.check(named.name.len()).map_err(|it| Problem::past(place, it))?;
        if number::too_large(&named.brackets) {
            return Err(Problem::past(place, limits::NUMBER));
        }
        let name = key(&named.name);
        if name.is_empty() || matches!(&*name, "none" | "na") {
            return Ok(());
        }
        let printed = match named.brackets.as_str() {
            "" => named.name.clone(),
            brackets => format!("{} ({brackets})", named.name),
        };
        if self.ruleset.ignored.iter().map(|it| key(it)).any(|it| it == name || it == key(&printed))
        {
            return Ok(());
        }
        let brackets = named.brackets.to_lowercase();
        if let Some((index, x)) = self.special(&name, &brackets) {
            let (text, printed) = (self.intern(&key(&brackets)), self.intern(&printed));
            if !rules.known.iter().any(|it| (it.index, it.x, it.text) == (index, x, text)) {
                rules.known.push(Known { index, x, text, printed });
            }
        } else if let Some((first, rest)) = self.two_rules(named) {
            self.add_rule(&first, place, rules)?;
            self.add_rule(&rest, place, rules)?;
        } else {
            rules.strangers.extend(self.stranger(&named.name, &printed));
        }
        Ok(())
    }

    /// The special rule that a name stands for in this ruleset, and its X.
    fn special(&self, name: &str, brackets: &str) -> Option<(usize, i32)> {
        let rules = &self.ruleset.game.rules;
        let index =
            rules.iter().position(|it| it.special && it.keys.iter().any(|it| it == name))?;
        self.ruleset.revision_name(rules[index].id)?;
        Some((index, rules[index].takes.read(brackets)?))
    }

    /// Splits two known rules that lost the comma between them, as in "Parry Rending".
    fn two_rules(&self, named: &Named) -> Option<(Named, Named)> {
        named.name.match_indices(' ').find_map(|(space, _)| {
            let (first, rest) = named.name.split_at(space);
            self.special(&key(first), "")?;
            self.special(&key(rest), &named.brackets.to_lowercase())?;
            let first = Named { name: first.to_owned(), brackets: String::new() };
            Some((first, Named { name: rest.trim().to_owned(), brackets: named.brackets.clone() }))
        })
    }

    /// Records a rule that isn't implemented; `None` if it can't excuse anything.
    pub(super) fn stranger(&mut self, name: &str, printed: &str) -> Option<Stranger> {
        let (game, name) = (self.ruleset.game, key(name));
        if self.ruleset.ignored.iter().any(|it| key(it) == name) {
            return None;
        }
        let listed = game.unimplemented_keys.iter().position(|it| *it == name);
        let bears = listed.map_or(Bearing::ANYTHING, |index| game.unimplemented[index].bears);
        let rule = UnknownRule { name: printed.to_owned(), bears, listed: listed.is_some() };
        self.unknown_rules.push(rule);
        (bears != Bearing::NOTHING).then(|| Stranger { printed: self.intern(printed), bears })
    }
}

/// The rules in one item. Published lists lose commas, as in "Shred (4+) Reaping Blow (2)".
fn split_rules(item: &Phrase) -> Vec<Named> {
    let mut all: Vec<Named> = Vec::new();
    let mut name: Vec<&str> = Vec::new();
    let mut close = |name: &mut Vec<&str>, brackets: &str| {
        if !name.is_empty() {
            let brackets = brackets.trim_matches(['(', ')', ' ']).to_owned();
            all.push(Named { name: name.join(" ").trim().to_owned(), brackets });
        }
        name.clear();
    };
    let mut words = item.written().peekable();
    while let Some(word) = words.next() {
        let last = words.peek().is_none();
        if word.starts_with('"') {
            let text = unquoted(word);
            let (front, brackets) = text.split_at(text.find('(').unwrap_or(text.len()));
            name.push(front);
            if !brackets.is_empty() {
                close(&mut name, brackets);
            }
        } else if word.starts_with('(')
            || last && !name.is_empty() && number::target(word.trim_end_matches('"')).is_some()
        {
            close(&mut name, word);
        } else if !matches!(word, "." | ";") {
            name.push(word);
        }
    }
    close(&mut name, "");
    all
}
