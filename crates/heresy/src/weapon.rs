//! A weapon's profile.

use crate::native;
use provost_engine::{Muster, WeaponId, has_key, number};

use crate::model::{self};
use crate::vocabulary::Native;

pub const STATS: &[&str] = &["R", "FP", "RS", "AP", "D", "IM", "AM", "SM"];

/// The characteristics that a rule's brackets can name, a bit each.
pub mod stat {
    pub const RANGE: i32 = 1;
    pub const FIREPOWER: i32 = 2;
    pub const STRENGTH: i32 = 4;
    pub const AP: i32 = 8;
    pub const DAMAGE: i32 = 16;
    pub const INITIATIVE: i32 = 32;

    /// In melee, Attacks stand where Firepower does.
    pub fn named(brackets: &str) -> i32 {
        let bit = |word: &str| match word {
            "r" => RANGE,
            "fp" | "a" | "am" => FIREPOWER,
            "rs" | "s" | "sm" => STRENGTH,
            "ap" => AP,
            "d" => DAMAGE,
            "i" | "im" => INITIATIVE,
            _ => 0,
        };
        brackets.split(|letter: char| !letter.is_alphabetic()).fold(0, |all, word| all | bit(word))
    }
}

/// The most Strength that a vehicle's weapon can have and be Defensive without a mount that is.
pub const DEFENSIVE_STRENGTH: i32 = 6;

/// The whole inches at which a weapon can be fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    Between(i32, i32),
    Template,
}

/// A number that may be rolled for, as in `2D6` or `6+D3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Amount {
    pub dice: i32,
    pub halved: bool,
    pub times: i32,
    pub plus: i32,
}

/// A characteristic that the log leaves out, or that can't be read, is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stats {
    pub range: Option<Range>,
    pub firepower: Option<Amount>,
    pub strength: Option<i32>,
    pub ap: Option<i32>,
    pub damage: Option<i32>,

    /// In melee, the step at which it strikes.
    pub initiative: Option<i32>,
}

/// What a melee weapon does to one of its bearer's characteristics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Plus(i32),
    Times(i32),
    Becomes(Amount),
}

#[derive(Debug)]
pub struct Weapon {
    pub stats: Stats,
    pub is_melee: bool,

    /// IM, AM and SM.
    pub modifiers: [Option<Modifier>; 3],
    /// Whether it has the Assault trait; `None` if the log gives it no traits at all.
    pub is_assault: Option<bool>,
    /// Whether it is Defensive whatever its Strength.
    pub is_defensive: bool,
    natives: Vec<Native>,
}

impl Weapon {
    /// A Range of `Template` stands for the rule of that name, and so do grenades for theirs.
    pub fn prepare(muster: &mut Muster, id: WeaponId) {
        // A game that was sealed without that rule doesn't get it.
        if has_key(&muster[id].profile.printed, "fraggrenades")
            && muster.ruleset.revision_name("heresy.frag-grenades").is_some()
        {
            muster.add_to_weapon(id, "Frag grenades");
        }
        let profile = &muster[id].profile;
        let Some(range) =
            profile.stat("R").filter(|range| read_range(range) == Some(Range::Template))
        else {
            return;
        };
        if !native::is_a_template(muster, id) {
            muster.add_to_weapon(
                id,
                if range.contains("hellstorm") { "Template (Hellstorm)" } else { "Template" },
            );
        }
    }

    /// Whether its own line has a rule that is played so.
    pub fn has(&self, native: Native) -> bool {
        self.natives.contains(&native)
    }

    pub fn read(muster: &Muster, id: WeaponId) -> Weapon {
        let profile = &muster[id].profile;
        let natives: Vec<Native> =
            muster.natives_on(&profile.rules).map(|native| native.0.into()).collect();
        let range = match native::is_a_template(muster, id) {
            true => Some(Range::Template),
            false => profile.stat("R").and_then(read_range),
        };
        let marked = |mark: &str, words: &[&str]| {
            let given = profile.mark(mark).unwrap_or_default();
            given.iter().any(|given| words.iter().any(|word| given.contains(word)))
        };
        Weapon {
            stats: Stats {
                range,
                firepower: profile.stat("FP").and_then(Amount::read),
                strength: model::plain(profile, "RS"),
                ap: profile.stat("AP").and_then(model::save),
                damage: model::plain(profile, "D"),

                initiative: None,
            },
            is_melee: ["IM", "AM", "SM"].iter().any(|stat| profile.stat(stat).is_some()),
            modifiers: ["IM", "AM", "SM"].map(|stat| profile.stat(stat).and_then(Modifier::read)),
            is_assault: match profile.mark("Assault") {
                Some(_) => Some(true),
                None if profile.rules.counts_as("Assault") => Some(true),
                None => profile.mark("Traits").map(|_| marked("Traits", &["assault"])),
            },
            is_defensive: profile.mark("Defensive").is_some()
                || profile.rules.counts_as("Defensive")
                || marked("Traits", &["defensive"])
                || marked("Mount", &["sponson", "pintle"]),
            natives,
        }
    }
}

/// Reads `24`, `Template`, `<15`, `15-30` or `>30-45`. A band's own edge counts as inside it.
fn read_range(text: &str) -> Option<Range> {
    if text == "t" || text.starts_with("template") || text.starts_with("hellstorm") {
        return Some(Range::Template);
    }
    let text: String = text.chars().filter(|it| !matches!(it, '"' | ' ' | '<' | '>')).collect();
    let (least, most) = text.split_once('-').unwrap_or(("0", &text));
    Some(Range::Between(number::count(least)?, number::count(most)?))
}

impl Modifier {
    /// A letter keeps the bearer's value, a sign changes it, and a bare number replaces it.
    fn read(text: &str) -> Option<Modifier> {
        match text {
            "i" | "a" | "s" | "-" => Some(Modifier::Plus(0)),
            _ if text.starts_with(['+', '-']) => number::signed(text).map(Modifier::Plus),
            _ => match text.strip_prefix(['x', '×']) {
                Some(times) => number::count(times).map(Modifier::Times),
                None => Amount::read(text).map(Modifier::Becomes),
            },
        }
    }

    pub fn apply(self, own: Option<i32>) -> Option<Amount> {
        Some(match self {
            Modifier::Plus(more) => Amount::fixed((own? + more).max(0)),
            Modifier::Times(times) => Amount::fixed(own?.saturating_mul(times).min(1_000_000)),
            Modifier::Becomes(amount) => amount,
        })
    }
}

impl Amount {
    pub const fn fixed(plus: i32) -> Amount {
        Amount { dice: 0, halved: false, times: 1, plus }
    }
    pub fn read(text: &str) -> Option<Amount> {
        let mut amount = Amount { dice: 0, halved: false, times: 1, plus: 0 };
        for term in text.split('+').map(str::trim) {
            match term.split_once('d') {
                Some((dice, sides @ ("3" | "6"))) if amount.dice == 0 => {
                    amount.dice = if dice.is_empty() { 1 } else { number::count(dice)? };
                    amount.halved = sides == "3";
                }
                _ => amount.plus = amount.plus.saturating_add(number::count(term)?),
            }
        }
        Some(amount)
    }
}

impl Stats {
    /// Doubles these characteristics; AP becomes 2.
    pub fn double(&mut self, stats: i32) {
        let twice =
            |value: i32, stat: i32| value.saturating_mul(if stats & stat == 0 { 1 } else { 2 });
        if let Some(Range::Between(least, most)) = self.range {
            self.range = Some(Range::Between(least, twice(most, stat::RANGE)));
        }
        if let Some(amount) = &mut self.firepower {
            [amount.times, amount.plus] =
                [amount.times, amount.plus].map(|part| twice(part, stat::FIREPOWER));
        }
        self.strength = self.strength.map(|strength| twice(strength, stat::STRENGTH));
        self.damage = self.damage.map(|damage| twice(damage, stat::DAMAGE));
        self.initiative = self.initiative.map(|step| twice(step, stat::INITIATIVE));
        self.ap = self.ap.map(|ap| if stats & stat::AP == 0 { ap } else { 2 });
    }
}
#[test]
fn published_ranges_and_firepowers_are_read() {
    for (text, least, most) in [("24", 0, 24), ("12\"", 0, 12), ("<15", 0, 15), (">30-45", 30, 45)]
    {
        assert_eq!(read_range(text), Some(Range::Between(least, most)));
    }
    assert_eq!(read_range("t"), Some(Range::Template));
    assert_eq!(read_range("-"), None);
    assert_eq!(Amount::read("2d6"), Some(Amount { dice: 2, halved: false, times: 1, plus: 0 }));
    assert_eq!(Amount::read("6+d3"), Some(Amount { dice: 1, halved: true, times: 1, plus: 6 }));
    assert_eq!(Amount::read("*"), None);
}
