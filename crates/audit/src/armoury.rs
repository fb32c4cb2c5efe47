//! Bringing in the built-in weapons of Necromunda and Fantasy. They are embedded as an army list is,
//! so a sealed game keeps those that it was played with.

use std::collections::BTreeSet;
use std::path::Path;

use provost_engine::{GameDoc, Place, Problem};
use provost_fantasy::equipment::{is_armour, weapon_named};
use provost_log::{Kind, Log};
use provost_roster::Card;

use crate::NoFiles;
use crate::game::Origin;
use crate::load::Loader;
use crate::setup::{self, Replacement, SetupLine, unquoted};

const GAME: &str = "necromunda";
const FANTASY: &str = "fantasy";

const CHARACTERISTICS: [&str; 13] =
    ["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Cl", "Wil", "Int", "Sv"];

impl Loader<'_> {
    /// Spells out each one-line fighter, and defines the weapons that other units only name.
    pub fn armoury(&mut self, game: &GameDoc) -> Vec<Problem> {
        let mut problems = Vec::new();
        if ![GAME, FANTASY].contains(&game.name) {
            return problems;
        }
        let lines_of = |name: &str| match game.name {
            GAME => provost_roster::weapon_lines(name),
            _ => weapon_named(game, name).map(|rule| vec![format!("weapon {name}: {}", rule.name)]),
        };
        let mut defined: BTreeSet<String> = ["weapon", "alias"]
            .into_iter()
            .flat_map(|keyword| setup::lines(self.log, keyword))
            .filter_map(|line| Some(line.words.get(1)?.split('/').next()?.to_lowercase()))
            .collect();
        let mut models = BTreeSet::new();
        for line in setup::lines(self.log, "unit") {
            let is_worn = |name: &str| {
                game.name == FANTASY
                    && !defined.contains(&name.to_lowercase())
                    && is_armour(game, name)
            };
            let dressed = self.put_on(&line, &is_worn, &mut models);
            let done = match card(&line).filter(|_| game.name == GAME) {
                Some(card) => self.spell_out(&line, &card),
                None => carried(&line)
                    .filter(|name| !name.contains(['/', '.', '"']))
                    .filter(|name| defined.insert(name.to_lowercase()))
                    .filter_map(lines_of)
                    .try_for_each(|lines| self.embed(line.line, &lines)),
            };
            let at_the_line = |message: String| Problem::new(Place::line(line.line), message);
            problems.extend(dressed.and(done).err().map(at_the_line));
        }
        problems
    }

    /// Armour that follows `with` is a rule of its wearers: of the unit if they all have it, and
    /// otherwise of a copy of their model. `models` are the copies made so far.
    fn put_on(
        &mut self,
        line: &SetupLine,
        is_worn: &dyn Fn(&str) -> bool,
        models: &mut BTreeSet<String>,
    ) -> Result<(), String> {
        if !carried(line).any(is_worn) {
            return Ok(());
        }
        let items = || line.words.split(|word| *word == ",");
        let kinds =
            items().filter(|item| item.first().is_some_and(|word| count(word).is_some())).count();
        let (mut lines, mut written) = (Vec::new(), Vec::new());
        for item in items() {
            let (wearer, list) =
                item.split_at(item.iter().position(|word| is_with(word)).unwrap_or(item.len()));
            let named = list.split(|word| is_joint(word)).filter(|words| !words.is_empty());
            let (worn, held): (Vec<_>, Vec<_>) =
                named.partition(|words| matches!(words, [name] if is_worn(name)));
            let (worn, mut wearer) = (worn.concat(), wearer.join(" "));
            let model = setup::lines(self.log, "model").find(|model| {
                model
                    .words
                    .get(1)
                    .zip(wearer.rsplit(' ').next())
                    .is_some_and(|(name, own)| name.eq_ignore_ascii_case(own))
            });
            match model
                .filter(|_| !worn.is_empty() && kinds + usize::from(!wearer.contains(' ')) > 1)
            {
                Some(model) => {
                    let (name, suffix) = (model.words[1], format!("-with-{}", worn.join("-")));
                    let is_printed = model.words.get(2).is_some_and(|word| word.starts_with('"'));
                    let printed = if is_printed { String::new() } else { format!("\"{name}\"") };
                    if models.insert(format!("{name}{suffix}").to_lowercase()) {
                        lines.push(format!(
                            "model {name}{suffix} {printed} {}, {}",
                            model.words[2..].join(" "),
                            worn.join(", ")
                        ));
                    }
                    wearer += &suffix;
                }
                None => written.extend(worn.iter().map(|&name| name.to_owned())),
            }
            let held: Vec<String> = held.iter().map(|words| words.join(" ")).collect();
            let with = if held.is_empty() {
                String::new()
            } else {
                format!(" with {}", held.join(" and "))
            };
            written.extend(Some(wearer + &with).filter(|item| !item.is_empty()));
        }
        lines.push(written.join(", "));
        self.embed(line.line, &lines)?;
        let comment = format!("unit {}, written out below", line.words[1]);
        self.edits.replaced.insert(line.line, Replacement { words: Vec::new(), comment });
        Ok(())
    }

    fn spell_out(&mut self, line: &SetupLine, card: &Card) -> Result<(), String> {
        let army = card.lines(&self.weapons()).map_err(|error| error.to_string())?;
        self.embed(line.line, &army.lines)?;
        let comment = format!("unit {}, written out below", card.name);
        self.edits.replaced.insert(line.line, Replacement { words: Vec::new(), comment });
        Ok(())
    }
}

/// The armoury for a log that isn't loaded from a file, as a rule's test isn't.
pub(crate) fn supply(log: Log, game: &GameDoc) -> Result<Log, Vec<Problem>> {
    let origin = Origin::Text(Default::default());
    let mut loader = Loader::new(&log, &origin, Path::new(""), &NoFiles);
    let (problems, edits) = (loader.armoury(game), loader.edits);
    match () {
        () if !problems.is_empty() => Err(problems),
        () if edits.is_empty() => Ok(log),
        () => edits
            .apply(&log)
            .map_err(|limit| vec![Problem::new(Place::default(), limit.to_string())]),
    }
}

fn is_with(word: &str) -> bool {
    word.eq_ignore_ascii_case("with")
}

/// The names that follow `with` and `and` on a `unit` line.
fn carried<'a>(line: &SetupLine<'a>) -> impl Iterator<Item = &'a str> {
    let words = line.words.iter().copied().filter(|word| count(word).is_none());
    let pairs = words.clone().zip(words.skip(1));
    let mut is_listing = false;
    pairs.filter_map(move |(joint, name)| {
        is_listing = is_with(joint) || is_listing && joint != ",";
        (is_listing && is_joint(joint)).then_some(name)
    })
}

fn is_joint(word: &str) -> bool {
    ["with", "and", "&"].iter().any(|joint| joint.eq_ignore_ascii_case(word))
}

fn count(word: &str) -> Option<usize> {
    word.trim_end_matches(['x', 'X']).parse().ok().filter(|_| !word.starts_with('+'))
}

/// `WS 3+`, `WS: 3+` or `WS3+`.
fn is_characteristic(item: &[&str]) -> bool {
    let text = item.concat();
    let (name, value) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
    let is_value = |c: char| c.is_ascii_digit() || "-*".contains(c);
    CHARACTERISTICS.iter().any(|stat| stat.eq_ignore_ascii_case(name))
        && value.trim_start_matches([':', '=']).starts_with(is_value)
}

/// Reads a `unit` line that has characteristics of its own.
fn card<'a>(line: &SetupLine<'a>) -> Option<Card<'a>> {
    let (name, printed, player, rest) = match line.words[1..] {
        [name, ":", player, ",", ref rest @ ..] => (name, "", player, rest),
        [name, printed, ":", player, ",", ref rest @ ..] if printed.starts_with('"') => {
            (name, unquoted(printed), player, rest)
        }
        _ => return None,
    };
    let items: Vec<&[&str]> = rest.split(|word| *word == ",").collect();
    let first = items.iter().position(|item| is_characteristic(item))?;
    let text =
        |words: &[&str]| words.iter().map(|word| unquoted(word)).collect::<Vec<_>>().join(" ");
    let mut card = Card { name, printed, player, ..Card::default() };
    for (place, item) in items.into_iter().enumerate() {
        let named: Vec<&[&str]> = match item {
            [] => continue,
            [word, ..] if is_characteristic(item) || word.eq_ignore_ascii_case("base") => {
                card.characteristics.push(item.join(" "));
                continue;
            }
            [with, list @ ..] if is_with(with) => list.split(|word| is_joint(word)).collect(),
            _ if place == 0 && first > 0 && !item.iter().any(|word| word.starts_with('(')) => {
                card.kind = text(item);
                continue;
            }
            _ => vec![item],
        };
        card.items.extend(named.into_iter().filter_map(|words| {
            let number = count(words.first()?).filter(|_| words.len() > 1);
            Some((text(&words[usize::from(number.is_some())..]), number.unwrap_or(1)))
        }));
    }
    Some(card)
}

/// The weapons that were brought into a log with the armoury's profiles, in order of name.
pub(crate) fn supplied(log: &Log, game: &GameDoc) -> Vec<&'static str> {
    let weapons = (game.name == GAME).then(|| log.set_up_lines("weapon")).into_iter().flatten();
    let embedded = weapons.filter(|event| event.kind == Kind::Embedded);
    let names =
        embedded.filter_map(|event| match setup::words(log, event).collect::<Vec<_>>()[..] {
            ["weapon", _, printed, ":", ref items @ ..] => {
                provost_roster::armoury_name(unquoted(printed), &items.concat())
            }
            _ => None,
        });
    names.collect::<BTreeSet<_>>().into_iter().collect()
}
