//! A weapon's profile, and the changes that rules make to it.

use provost_engine::{Muster, WeaponId, key, number};

use crate::hook::{Held, Hook};
use crate::model::{self, NONE};
use crate::rules::template;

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
    pub const ANY: &[(&str, i32)] = &[
        ("r", RANGE),
        ("fp", FIREPOWER),
        ("a", FIREPOWER),
        ("am", FIREPOWER),
        ("rs", STRENGTH),
        ("s", STRENGTH),
        ("sm", STRENGTH),
        ("ap", AP),
        ("d", DAMAGE),
        ("i", INITIATIVE),
        ("im", INITIATIVE),
    ];

    pub const RANGED: &[(&str, i32)] = &[
        ("r", RANGE),
        ("fp", FIREPOWER),
        ("rs", STRENGTH),
        ("s", STRENGTH),
        ("ap", AP),
        ("d", DAMAGE),
    ];
}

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
    /// Kept apart, as a later doubling comes before any addition.
    pub extra_damage: i32,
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
    /// Whether one of its rules names its Range.
    pub may_reach_farther: bool,
    /// IM, AM and SM.
    pub modifiers: [Option<Modifier>; 3],
    /// Whether it has the Assault trait; `None` if the log gives it no traits at all.
    pub is_assault: Option<bool>,
    /// Whether it is Defensive whatever its Strength.
    pub is_defensive: bool,
    /// Its printed name as a key.
    pub name: String,
    pub rules: Vec<Held>,
}

impl Weapon {
    pub fn read(muster: &Muster, id: WeaponId, in_force: &[Held]) -> Weapon {
        let profile = &muster[id].profile;
        let mut rules = muster.held(&profile.rules, crate::rules::ALL);
        let mut range = profile.stat("R").and_then(read_range);
        let is_template = |held: &&Held| held.id == template::RULE.id;
        if rules.iter().any(|held| is_template(&held)) {
            range = Some(Range::Template);
        } else if range == Some(Range::Template) {
            rules.extend(in_force.iter().find(is_template));
        }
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
                extra_damage: 0,
                initiative: None,
            },
            is_melee: ["IM", "AM", "SM"].iter().any(|stat| profile.stat(stat).is_some()),
            may_reach_farther: rules.iter().any(|held| {
                held.x & stat::RANGE != 0
                    && held.hooks.iter().any(|hook| matches!(hook, Hook::Profile(_)))
            }),
            modifiers: ["IM", "AM", "SM"].map(|stat| profile.stat(stat).and_then(Modifier::read)),
            is_assault: match profile.mark("Assault") {
                Some(_) => Some(true),
                None => profile.mark("Traits").map(|_| marked("Traits", &["assault"])),
            },
            is_defensive: profile.mark("Defensive").is_some()
                || marked("Traits", &["defensive"])
                || marked("Mount", &["sponson", "pintle"]),
            name: key(&profile.printed),
            rules,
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
        let twice = |value: i32| value.saturating_mul(2);
        self.change(
            stats,
            twice,
            |_| 2,
            |it| Amount { times: twice(it.times), plus: twice(it.plus), ..it },
        );
        if stats & stat::DAMAGE != 0 {
            self.damage = self.damage.map(twice);
        }
    }

    /// Adds 1 to these characteristics; AP gets one step better.
    pub fn improve(&mut self, stats: i32) {
        let more = |value: i32| value.saturating_add(1);
        self.change(
            stats,
            more,
            |ap| (ap.min(NONE) - 1).max(2),
            |it| Amount { plus: more(it.plus), ..it },
        );
        self.extra_damage += i32::from(stats & stat::DAMAGE != 0);
    }

    fn change(
        &mut self,
        stats: i32,
        number: impl Fn(i32) -> i32,
        ap: fn(i32) -> i32,
        amount: impl Fn(Amount) -> Amount,
    ) {
        if let (true, Some(Range::Between(least, most))) = (stats & stat::RANGE != 0, self.range) {
            self.range = Some(Range::Between(least, number(most)));
        }
        if stats & stat::FIREPOWER != 0 {
            self.firepower = self.firepower.map(amount);
        }
        if stats & stat::STRENGTH != 0 {
            self.strength = self.strength.map(&number);
        }
        if stats & stat::INITIATIVE != 0 {
            self.initiative = self.initiative.map(&number);
        }
        if stats & stat::AP != 0 {
            self.ap = self.ap.map(ap);
        }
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
