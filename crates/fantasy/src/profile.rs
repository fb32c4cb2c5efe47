//! Models and weapons, as their set-up lines give them.

use std::ops::Index;

use provost_engine::{
    Cx, Flow, Held, Inches, Lack, ModelId, Muster, Possible, Problem, Profile, RuleId, Rules,
    UnitId, WeaponId, number, say,
};

use crate::Fantasy;
use crate::native::{self, OfWeapon, necromancy};
use crate::procedures::arms::{Arm, Missile};
use crate::procedures::presence::{GENERALS_REACH, TOWERING};
use crate::race::Race;
use crate::scene::Scene;
use crate::troop::{Figure, Troop};
use crate::vocabulary::{Moment, Native, Value};

pub const MARKS: &[&str] = &[
    "Infantry",
    "Large Infantry",
    "Monstrous Infantry",
    "Cavalry",
    "Monstrous Cavalry",
    "War Beast",
    "War Beasts",
    "Monstrous Beast",
    "Monstrous Beasts",
    "Swarm",
    "Swarms",
    "Monstrous Creature",
    "Monstrous Creatures",
    "Monster",
    "Monsters",
    "Chariot",
    "Chariots",
    "Shrine",
    "Shrines",
    "War Machine",
    "War Machines",
    "General",
    "Mount",
    "Temporary",
];

/// The score of a save that a model doesn't have.
pub const NO_SAVE: i32 = 7;

/// Far above any printed value, and low enough that sums over an army can't overflow.
const HIGHEST: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    M,
    Ws,
    Bs,
    S,
    T,
    W,
    I,
    A,
    Ld,
    Sv,
    Ward,
}

const STAT_NAMES: [&str; 11] = ["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv", "Ward"];

/// Characteristics; `None` where one is missing or isn't a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats([Option<i32>; 11]);

impl Stats {
    fn read(profile: &Profile) -> Stats {
        Stats(STAT_NAMES.map(|name| {
            let is_save = matches!(name, "Sv" | "Ward");
            match profile.stat(name) {
                None => is_save.then_some(NO_SAVE),
                Some(text) if number::is_none(text) => Some(if is_save { NO_SAVE } else { 0 }),
                Some(text) => {
                    // `Ward Save (5+)` arrives as a Ward of `save (5+)`.
                    let bare = text.trim_start_matches("save").trim_matches([' ', '(', ')', '"']);
                    number::target(bare).filter(|&it| it <= HIGHEST)
                }
            }
        }))
    }

    pub fn get(&self, stat: Stat) -> Option<i32> {
        self.0[stat as usize]
    }
}

/// One group of a unit's models.
pub struct Model {
    pub group: usize,
    pub troop: Troop,
    pub race: Race,
    pub stats: Stats,
    pub unit_strength: i32,
    /// Its Line of Sight value.
    pub height: i32,
    pub mount: Option<WeaponId>,
    pub is_general: bool,
    pub is_character: bool,
    pub has_battle_standard: bool,
    /// Whether it has a shield, barding or the like.
    pub wears_more: bool,
    pub weapons: Vec<WeaponId>,
    /// What it may fight with, the usual choice first. Never empty.
    pub arms: Vec<Arm>,
    /// Whether it may choose among those in each round, and its hand weapon too.
    pub may_swap: bool,
    pub missiles: Vec<Missile>,
    /// The inches that each `Presence` reaches.
    pub presence: [i32; 2],
    pub is_necromancer: bool,
}

impl Model {
    pub fn read(muster: &Muster, unit: UnitId, group: usize, armoury: &[Weapon]) -> Model {
        let (whole, profile) = (&muster[unit], &muster[muster[unit].groups[group].kind]);
        let (troop, words) = Troop::of(profile).unwrap_or((Troop::Infantry, &[]));
        let lines = [&profile.rules, &whole.rules];
        let always = |value: Value| lines.iter().any(|line| muster.always(line, value).is_some());
        let possible = std::cell::LazyCell::new(|| muster.possible(unit));
        // The rules on a line that have a say on a value, each with the number that it gives.
        let setting = |line: &Rules, value: Value| -> Vec<(RuleId, i32)> {
            let given = |own: &Held| {
                possible.iter().find_map(|(held, what)| match *what {
                    Possible::Change(id, amount) if held == own && id == value.id() => {
                        Some((own.id, amount.unwrap_or(0)))
                    }
                    _ => None,
                })
            };
            line.held().iter().filter(|_| line.could_change(value)).filter_map(given).collect()
        };
        let race = Some(Race::read(&words.join(" "))).filter(|race| race.is_known());
        let wounds = profile.wounds().unwrap_or(1).min(HIGHEST);
        let carried = whole.groups[group].carries.iter().chain(&whole.shared);
        let is_general = profile.mark("General").is_some();
        let weapons: Vec<WeaponId> =
            carried.flat_map(|carried| &muster[carried.0].profiles).copied().collect();
        let mount = weapons.iter().copied().find(|&id| muster[id].profile.mark("Mount").is_some());
        let rider = i32::from(
            mount.is_some() && matches!(troop, Troop::MonstrousCreature | Troop::Monster),
        );
        let stated = |value: Value| {
            Some(lines.iter().find_map(|line| muster.always(line, value))?.x.clamp(0, HIGHEST))
        };
        let figure = |figure: Figure| troop.figure(muster, figure);
        let carried = weapons.iter().map(|&id| (Some(id), &muster[id].profile.rules));
        let all_lines = || lines.iter().map(|&line| (None, line)).chain(carried.clone());
        let mut missiles: Vec<Missile> = Vec::new();
        for (line, rules) in all_lines() {
            for (rule, _) in setting(rules, Value::Reach) {
                if missiles.iter().all(|known| (known.line, known.rule) != (line, rule)) {
                    let is_template = native::on_line(muster, rules, Native::Template)
                        .any(|held| held.id == rule);
                    missiles.push(Missile { line, rule, is_template });
                }
            }
        }
        let named =
            lines.iter().flat_map(|line| setting(line, Value::SpecialWeapon)).map(|found| found.0);
        let may_swap = muster.could_change_for(unit, None, Value::SwapWeapon);
        let arms = arms_of(&weapons, armoury, named, may_swap);
        // A mount's presence is on its rider's line by now.
        let is_own = |line: Option<WeaponId>| line.is_none_or(|id| !armoury[id.index()].is_mount);
        let mut presence = [Value::Steadying, Value::Inspiring].map(|value| {
            all_lines()
                .filter(|line| is_own(line.0))
                .flat_map(|line| setting(line.1, value))
                .map(|found| found.1.clamp(0, HIGHEST))
                .sum()
        });
        presence[1] += if is_general { GENERALS_REACH } else { 0 };
        let height = figure(Figure::Height) + rider * i32::from(troop == Troop::MonstrousCreature);
        Model {
            group,
            troop,
            mount,
            height: stated(Value::OwnHeight).unwrap_or(if always(Value::Towers) {
                height.max(TOWERING)
            } else {
                height
            }),
            race: race.unwrap_or_else(|| Race::read(&profile.printed)),
            stats: Stats::read(profile),
            unit_strength: stated(Value::OwnStrength).unwrap_or(
                figure(Figure::Strength) + figure(Figure::StrengthAWound).min(10) * wounds + rider,
            ),
            is_general,
            is_character: is_general
                || always(Value::Character)
                || muster.always(&profile.rules, Value::BattleStandard).is_some()
                || whole.size() == 1 && always(Value::BattleStandard),
            has_battle_standard: always(Value::BattleStandard),
            wears_more: lines.iter().any(|line| line.could_change(Value::Armour)),
            weapons,
            arms,
            may_swap,
            missiles,
            presence,
            is_necromancer: necromancy::is_necromancer(muster, lines),
        }
    }

    /// Whether its own lines name a missile weapon.
    pub fn names_a_missile(&self) -> bool {
        self.missiles.iter().any(|missile| missile.line.is_none())
    }

    pub fn is_mounted(&self) -> bool {
        self.troop.is_mounted() || self.mount.is_some()
    }

    /// The beast that carries it, where that is a monster with attacks of its own.
    pub fn ridden_monster(&self) -> Option<WeaponId> {
        self.mount.filter(|_| matches!(self.troop, Troop::MonstrousCreature | Troop::Monster))
    }

    /// Whether a missile can pick it out from among models like the other.
    pub fn stands_out_from(&self, other: &Model) -> bool {
        self.troop != other.troop && self.unit_strength > other.unit_strength
    }

    /// Whether the two are of one type, and agree on these characteristics.
    pub fn is_like(&self, other: &Model, stats: &[Stat]) -> bool {
        (self.troop, self.is_character) == (other.troop, other.is_character)
            && stats.iter().all(|&stat| self.stats.get(stat) == other.stats.get(stat))
    }
}

/// A weapon with one use comes last, since nobody spends it unless the log shows that.
fn arms_of(
    carried: &[WeaponId],
    armoury: &[Weapon],
    named: impl Iterator<Item = RuleId>,
    may_swap: bool,
) -> Vec<Arm> {
    let lines = |has_one_use: bool| {
        let fits = move |weapon: &Weapon| {
            weapon.is_hand_weapon() && weapon.one_use.is_some() == has_one_use
        };
        carried.iter().filter(move |id| fits(&armoury[id.index()])).map(|&id| Arm::Line(id))
    };
    let mut arms: Vec<Arm> = lines(false).chain(named.map(Arm::Rule)).collect();
    arms.dedup();
    arms.extend((arms.is_empty() || may_swap).then_some(Arm::HandWeapon));
    arms.extend(lines(true));
    arms
}

/// A characteristic on a weapon's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Unstated,
    Fixed(i32),
    /// The wielder's, plus this.
    Bonus(i32),
    Unreadable,
}

impl Given {
    pub fn fixed(self) -> Option<i32> {
        if let Given::Fixed(fixed) = self { Some(fixed) } else { None }
    }

    fn read(text: Option<&str>) -> Given {
        let Some(text) = text.filter(|text| !number::is_none(text)) else { return Given::Unstated };
        let bonus = ["as user", "user", "s"].iter().find_map(|word| text.strip_prefix(word));
        let bonus = bonus.unwrap_or(text).replace(' ', "");
        match number::signed(&bonus).filter(|number| number.abs() <= HIGHEST) {
            _ if bonus.is_empty() => Given::Bonus(0),
            Some(change) if bonus.starts_with(['+', '-']) => Given::Bonus(change),
            Some(fixed) => Given::Fixed(fixed),
            None => Given::Unreadable,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: Inches,
    /// Where long range starts, if the profile has two ranges.
    pub effective: Option<Inches>,
    pub most: Inches,
}

impl Range {
    /// Reads `24`, `24/36` or `12-48`.
    fn read(text: &str) -> Option<Range> {
        let length = |text: &str| Inches::parse(text.trim()).filter(|length| length.0 > 0);
        let Some((near, far)) = text.split_once(['/', '-']) else {
            return Some(Range { least: Inches(0), effective: None, most: length(text)? });
        };
        let (near, most) = (length(near)?, length(far)?);
        Some(match text.contains('/') {
            true => Range { least: Inches(0), effective: Some(near), most },
            false => Range { least: near, effective: None, most },
        })
    }
}

pub struct Weapon {
    pub range: Option<Range>,
    /// Whether its line or a rule on it gives it a range.
    pub is_missile: bool,
    pub strength: Given,
    /// The Strength in the brackets of `4(8)`.
    pub direct: Option<i32>,
    pub skill: Given,
    pub initiative: Given,
    pub attacks: Given,
    /// Whether it stands for a mount's attacks, made besides the rider's.
    pub is_mount: bool,
    /// Whether an item or a spell grants it.
    pub is_temporary: bool,
    /// Whether it adds nothing to its wielder.
    pub is_plain: bool,
    /// Whether it is that, and no rule makes it a weapon of another kind.
    pub is_ordinary: bool,
    pub breath: Option<Held>,
    pub one_use: Option<Held>,
}

impl Weapon {
    pub fn read(muster: &Muster, id: WeaponId) -> Weapon {
        let profile = &muster[id].profile;
        let natives = OfWeapon::read(muster, &profile.rules);
        let split = profile.stat("S").and_then(|text| text.split_once('('));
        let strength = Given::read(split.map(|parts| parts.0.trim()).or(profile.stat("S")));
        let [skill, initiative, attacks] =
            ["WS", "I", "A"].map(|name| Given::read(profile.stat(name)));
        let range = profile.stat("R").and_then(Range::read);
        let stats = [strength, skill, initiative, attacks];
        let is_plain = stats.iter().all(|stat| matches!(stat, Given::Unstated | Given::Bonus(0)))
            && !profile.rules.could_change(Value::FightingRanks);
        Weapon {
            range,
            is_missile: range.is_some()
                || profile.rules.could_change(Value::Reach)
                || natives.is_artillery,
            strength,
            direct: split.and_then(|parts| number::count(parts.1.trim_end_matches(')'))),
            skill,
            initiative,
            attacks,
            is_mount: profile.mark("Mount").is_some(),
            is_temporary: profile.mark("Temporary").is_some(),
            is_plain,
            is_ordinary: is_plain && !profile.rules.could_change(Value::SpecialWeapon),
            breath: natives.breath,
            one_use: natives.one_use,
        }
    }

    /// One line's Strength and rules can't be those of both a mount's blows and its breath.
    pub fn mistake(&self, line: &Profile) -> Option<Problem> {
        (self.is_mount && self.is_breath()).then(|| {
            Problem::new(line.place, format!("{} is both a mount and a breath", line.name))
                .help("give the breath a line of its own, as in `with dragon and fiery-breath`")
        })
    }

    pub fn is_breath(&self) -> bool {
        self.breath.is_some()
    }

    pub fn is_hand_weapon(&self) -> bool {
        !self.is_missile && !self.is_mount && !self.is_breath()
    }
}

impl Index<WeaponId> for Fantasy {
    type Output = Weapon;

    fn index(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }
}

impl Index<ModelId> for Fantasy {
    type Output = Model;

    fn index(&self, id: ModelId) -> &Model {
        self[id.unit].model(id.index)
    }
}

impl Fantasy {
    /// A characteristic that the rule can't do without.
    pub(crate) fn stat(&self, cx: &mut Cx, model: ModelId, stat: Stat, rule: RuleId) -> Flow<i32> {
        let why = say!("{} has no {} that can be used here", model, STAT_NAMES[stat as usize]);
        cx.faults().require(self[model].stats.get(stat), rule, why)
    }

    /// A characteristic as the weapon in use leaves it. A fixed figure on its line prevails over its
    /// rules' bonus, unless that is a mount's own; of two bonuses the better counts.
    pub(crate) fn wielded(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        model: ModelId,
        stat: Stat,
    ) -> Option<i32> {
        let weapon = scene.own.weapon.map(|weapon| &self[weapon]);
        let (given, bonus) = match stat {
            Stat::S => (weapon.map(|weapon| weapon.strength), Some(Value::StrengthBonus)),
            Stat::I => (weapon.map(|weapon| weapon.initiative), Some(Value::InitiativeBonus)),
            Stat::A => (weapon.map(|weapon| weapon.attacks), Some(Value::AttacksBonus)),
            _ => (weapon.map(|weapon| weapon.skill), None),
        };
        let own = self[model].stats.get(stat);
        let mut by_its_name = || {
            let line = &cx.muster[scene.own.weapon?].profile.rules;
            bonus.filter(|&bonus| line.could_change(bonus)).map(|bonus| scene.value(cx, bonus, 0))
        };
        match given.unwrap_or(Given::Unstated) {
            Given::Fixed(fixed) if weapon?.is_mount => Some(fixed + by_its_name().unwrap_or(0)),
            Given::Fixed(fixed) => Some(fixed),
            Given::Bonus(bonus) => Some(own? + bonus.max(by_its_name().unwrap_or(bonus))),
            Given::Unreadable => None,
            Given::Unstated => {
                let fixed =
                    if stat == Stat::S { scene.value(cx, Value::WeaponStrength, 0) } else { 0 };
                Some(fixed)
                    .filter(|&fixed| fixed > 0)
                    .or_else(|| Some(own? + bonus.map_or(0, |bonus| scene.value(cx, bonus, 0))))
            }
        }
    }

    /// The Strength of a model's attack.
    pub(crate) fn strength(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        model: ModelId,
        rule: RuleId,
    ) -> Flow<i32> {
        let direct = scene.own.weapon.and_then(|weapon| self[weapon].direct);
        let direct = direct.filter(|_| scene.own.moments.has(Moment::DirectHit));
        let Some(base) = direct.or_else(|| self.wielded(cx, scene, model, Stat::S)) else {
            return Err(cx.faults().need(
                Lack::Characteristic,
                rule,
                say!("{} has no S that can be used here", model),
            ));
        };
        Ok(scene.value(cx, Value::S, base))
    }
}
