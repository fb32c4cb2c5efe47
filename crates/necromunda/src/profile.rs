//! The characteristics of fighters and weapons. `None` is one that the log doesn't give.

use std::borrow::Cow;

use provost_engine::{Arg, Muster, Problem, Profile, WeaponId, number};

use crate::prelude::*;

/// The score of a save that no die can make.
pub const NO_SAVE: i32 = 7;

#[derive(Clone, Copy, Debug)]
pub struct Stats {
    pub movement: Option<Inches>,
    pub weapon_skill: Option<i32>,
    pub ballistic_skill: Option<i32>,
    pub strength: Option<i32>,
    pub toughness: Option<i32>,
    pub wounds: Option<i32>,
    pub initiative: Option<i32>,
    pub attacks: Option<i32>,
    pub leadership: Option<i32>,
    pub cool: Option<i32>,
    pub willpower: Option<i32>,
    pub intelligence: Option<i32>,
    pub save: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    None,
    Engaged,
    Template,
    Fixed(Inches),
    TimesStrength(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Fixed(i32),
    /// The wielder's, plus this.
    Own(i32),
}

/// One profile of a weapon, or something else that hits.
pub struct Arm {
    pub id: Option<WeaponId>,
    pub name: Arg,
    pub short: Option<Range>,
    pub long: Option<Range>,
    pub short_accuracy: Option<i32>,
    pub long_accuracy: Option<i32>,
    pub strength: Option<Strength>,
    pub piercing: Option<i32>,
    /// 0 for a weapon that goes straight to an Injury die.
    pub damage: Option<i32>,
    /// 0 for a weapon that never runs out.
    pub ammo: Option<i32>,
    /// Whether the log names it and gives no profile, so that its traits aren't known either.
    pub blank: bool,
    /// The rules that make it a close combat weapon, a pistol, and a blade that is shot too.
    pub melee: Option<Held>,
    pub sidearm: Option<Held>,
    pub fires: Option<Held>,
    /// Whether it stays empty when the rest of its weapon is reloaded.
    pub is_limited: bool,
}

struct Reader<'a> {
    profile: &'a Profile,
    problems: &'a mut Vec<Problem>,
}

impl Reader<'_> {
    fn read<T>(&mut self, stat: &str, dash: Option<T>, parse: fn(&str) -> Option<T>) -> Option<T> {
        let mut text = Cow::Borrowed(self.profile.stat(stat)?);
        if text.contains([' ', '’', '\'']) {
            text = text.replace(' ', "").replace(['’', '\''], "\"").into();
        }
        if number::is_none(&text) {
            return dash;
        }
        let value = parse(&text);
        // A star, a die or a pair of values is printed where a rule decides.
        let varies = text.contains(['*', '?', '/']) || text.contains("d3") || text.contains("d6");
        if value.is_none() && !varies {
            let message = format!("{}'s {stat} can't be `{text}`", self.profile.name);
            let help = "write it as printed, `-` for none, or `*` if a rule decides it";
            self.problems.push(Problem::new(self.profile.place, message).help(help));
        }
        value
    }
}

fn small(text: &str) -> Option<i32> {
    number::target(text).filter(|&it| it <= 100)
}

fn modifier(text: &str) -> Option<i32> {
    number::signed(text).filter(|it| it.abs() <= 100)
}

fn length(text: &str) -> Option<Inches> {
    Inches::parse(text.trim_end_matches('"')).filter(|it| it.0 >= 0)
}

fn range(text: &str) -> Option<Range> {
    match (text, ["sx", "s×"].iter().find_map(|it| text.strip_prefix(it))) {
        ("t" | "template", _) => Some(Range::Template),
        ("e", _) => Some(Range::Engaged),
        ("s", _) => Some(Range::TimesStrength(1)),
        (_, Some(times)) => small(times).map(Range::TimesStrength),
        _ => length(text).map(Range::Fixed),
    }
}

fn strength(text: &str) -> Option<Strength> {
    // Published data has `5+1` for `S+1`.
    let own = text.strip_prefix('s').or(text.strip_prefix("5+").filter(|it| !it.is_empty()));
    match own {
        Some("") => Some(Strength::Own(0)),
        Some(bonus) => modifier(bonus).map(Strength::Own),
        None if text.starts_with(['+', '-']) => modifier(text).map(Strength::Own),
        None => small(text).map(Strength::Fixed),
    }
}

/// Gives each weapon the trait that a letter in its ranges stands for.
pub fn add_implied_traits(muster: &mut Muster) {
    for weapon in muster.weapons() {
        let ranges =
            ["Short", "Long"].map(|stat| muster[weapon].profile.stat(stat).and_then(range));
        for (letter, name) in [(Range::Template, "Template"), (Range::Engaged, "Melee")] {
            if ranges.contains(&Some(letter)) {
                muster.add_to_weapon(weapon, name);
            }
        }
    }
}

impl Stats {
    pub fn read(profile: &Profile, problems: &mut Vec<Problem>) -> Stats {
        let mut reader = Reader { profile, problems };
        Stats {
            movement: reader.read("M", Some(Inches(0)), length),
            weapon_skill: reader.read("WS", None, small),
            ballistic_skill: reader.read("BS", None, small),
            strength: reader.read("S", None, small),
            toughness: reader.read("T", None, small),
            wounds: reader.read("W", None, number::count),
            initiative: reader.read("I", None, small),
            attacks: reader.read("A", Some(0), small),
            leadership: reader.read("Ld", None, small),
            cool: reader.read("Cl", None, small),
            willpower: reader.read("Wil", None, small),
            intelligence: reader.read("Int", None, small),
            save: match profile.stat("Sv") {
                None => Some(NO_SAVE),
                Some(_) => reader.read("Sv", Some(NO_SAVE), small),
            },
        }
    }
}

impl Arm {
    pub fn read(muster: &Muster, id: WeaponId, problems: &mut Vec<Problem>) -> Arm {
        let profile = &muster[id].profile;
        let mut reader = Reader { profile, problems };
        let always = |value: Value| muster.always(&profile.rules, value);
        Arm {
            id: Some(id),
            name: id.into(),
            short: reader.read("Short", Some(Range::None), range),
            long: reader.read("Long", Some(Range::None), range),
            short_accuracy: reader.read("AccS", Some(0), modifier),
            long_accuracy: reader.read("AccL", Some(0), modifier),
            strength: reader.read("Str", None, strength),
            piercing: reader.read("AP", Some(0), modifier),
            damage: reader.read("D", Some(0), small),
            ammo: reader.read("Ammo", Some(0), small),
            blank: crate::game::WEAPON_STATS.iter().all(|stat| profile.stat(stat).is_none()),
            melee: always(Value::Melee),
            sidearm: always(Value::Sidearm),
            fires: always(Value::Fires),
            is_limited: always(Value::LostWhenEmpty).or(always(Value::OneUse)).is_some()
                || profile.rules.could_change(Value::Reload),
        }
    }

    /// A hit that comes from no weapon.
    pub fn plain(name: &'static str, strength: Strength, piercing: i32, damage: i32) -> Arm {
        Arm {
            id: None,
            name: name.into(),
            short: None,
            long: None,
            short_accuracy: Some(0),
            long_accuracy: Some(0),
            strength: Some(strength),
            piercing: Some(piercing),
            damage: Some(damage),
            ammo: Some(0),
            blank: false,
            melee: None,
            sidearm: None,
            fires: None,
            is_limited: false,
        }
    }

    /// Whether it can be shot.
    pub fn is_ranged(&self) -> bool {
        self.melee.is_none() || self.sidearm.is_some() || self.fires.is_some()
    }

    pub fn stat<T>(
        &self,
        cx: &mut Cx,
        value: Option<T>,
        name: &'static str,
        rule: RuleId,
    ) -> Flow<T> {
        cx.faults().require(value, rule, say!("the log doesn't give {}'s {}", self.name, name))
    }

    /// Stops at a weapon whose profile the log lacks.
    pub fn known(&self, cx: &mut Cx, rule: RuleId) -> Flow {
        self.stat(cx, (!self.blank).then_some(()), "profile", rule)
    }

    /// How far one of its ranges is in a fighter's hands; `None` for a dash or a letter.
    pub fn inches(
        &self,
        cx: &mut Cx,
        long: bool,
        wielder: &Scene,
        rule: RuleId,
    ) -> Flow<Option<Inches>> {
        let (range, name, value) = if long {
            (self.long, "Long", Value::LongRange)
        } else {
            (self.short, "Short", Value::ShortRange)
        };
        let printed = match self.stat(cx, range, name, rule)? {
            Range::Fixed(inches) => Some(inches),
            Range::TimesStrength(times) => {
                Some(Inches::whole((times * wielder.strength(cx, rule)?).min(1_000)))
            }
            Range::None | Range::Engaged | Range::Template => None,
        };
        let inches = wielder.inches(cx, value, printed.unwrap_or(Inches(0)));
        Ok((printed.is_some() || inches.0 > 0).then_some(inches))
    }
}

#[test]
fn published_spellings_are_read() {
    assert_eq!(strength("5+1"), Some(Strength::Own(1)));
    assert_eq!(strength("s-1"), Some(Strength::Own(-1)));
    assert_eq!(strength("5"), Some(Strength::Fixed(5)));
    assert_eq!(range("sx3"), Some(Range::TimesStrength(3)));
    assert_eq!(range("12\""), Some(Range::Fixed(Inches::whole(12))));
    BENCH.refuses("weapon odd: Str big", "odd's Str can't be `big`");
    BENCH.refuses("unit mob: ada, 2 ganger", "a unit of one");
}
