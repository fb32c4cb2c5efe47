//! Troop types. Their figures are a table of the core rules.

use std::collections::BTreeMap;

use provost_engine::{Held, KindId, Muster, Profile, RuleId, UnitId, key};

use crate::core_rules::TROOP_TYPES;
use crate::vocabulary::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Troop {
    Infantry,
    LargeInfantry,
    MonstrousInfantry,
    Cavalry,
    MonstrousCavalry,
    WarBeast,
    MonstrousBeast,
    Swarm,
    MonstrousCreature,
    Monster,
    Chariot,
    Shrine,
    WarMachine,
}

use Troop::*;

/// In the order of [`Troop`].
pub const NAMES: &[&str] = &[
    "Infantry",
    "Large Infantry",
    "Monstrous Infantry",
    "Cavalry",
    "Monstrous Cavalry",
    "War Beast",
    "Monstrous Beast",
    "Swarm",
    "Monstrous Creature",
    "Monster",
    "Chariot",
    "Shrine",
    "War Machine",
];

/// A column of the table of troop types.
#[derive(Clone, Copy)]
pub enum Figure {
    /// The models of a complete rank; 0 for a type that forms none.
    Rank,
    /// The supporting attacks of a rider, of its mount, and of a model with one profile.
    RiderSupport,
    MountSupport,
    Support,
    Strength,
    /// The Unit Strength that each Wound adds.
    StrengthAWound,
    Height,
}

pub const FIGURES: &[&str] = &[
    "rank",
    "rider's support",
    "mount's support",
    "support",
    "Unit Strength",
    "Unit Strength a Wound",
    "Line of Sight",
];

impl Troop {
    /// The type that a line names, with the words in its brackets.
    pub fn of(profile: &Profile) -> Option<(Troop, &[String])> {
        let mut all = <Troop as strum::VariantArray>::VARIANTS.iter().zip(NAMES);
        all.find_map(|(&troop, name)| {
            Some((troop, profile.mark(name).or_else(|| profile.mark(&format!("{name}s")))?))
        })
    }

    pub fn figure(self, muster: &Muster, figure: Figure) -> i32 {
        muster.cell(Table::Troops, self as usize, figure as usize).max(0)
    }

    /// Whether it neither joins nor is joined by another type, unless its army list says so.
    pub fn keeps_apart(self) -> bool {
        matches!(self, MonstrousCreature | Monster | Chariot | WarMachine)
    }

    pub fn is_mounted(self) -> bool {
        matches!(self, Cavalry | MonstrousCavalry | Chariot)
    }

    fn built_in(self, is_version_2: bool) -> &'static [&'static str] {
        match (self, is_version_2) {
            (Infantry | LargeInfantry | Shrine, _) | (Cavalry, false) => &[],
            (MonstrousInfantry | MonstrousCavalry, false) => &["Fear"],
            (MonstrousInfantry | MonstrousBeast, true) => &["Fear", "Swiftstride"],
            (Cavalry, true) => &["Impact Hits (1)", "Swiftstride"],
            (MonstrousCavalry, true) => &["Fear", "Impact Hits (1)", "Swiftstride"],
            (WarBeast, false) => &["Expendable", "Independent", "Vanguard"],
            (WarBeast, true) => &["Expendable", "Swiftstride", "Vanguard"],
            (MonstrousBeast, false) => &["Fear", "Independent"],
            (Swarm, false) => &["Swarm", "Expendable", "Independent", "Unstable", "Vanguard"],
            (Swarm, true) => &["Swarm", "Expendable", "Skirmishers", "Unstable"],
            (MonstrousCreature, false) => &["Independent", "Stomp (D3)", "Terror"],
            (MonstrousCreature, true) => &["Stomp (D3)", "Swiftstride", "Terror"],
            (Monster, false) => &["Independent", "Stomp (D6)", "Terror"],
            (Monster, true) => &["Stomp (D6)", "Swiftstride", "Terror"],
            (Chariot, false) => &["Impact Hits (D6)"],
            (Chariot, true) => &["Impact Hits (D6)", "Swiftstride"],
            (WarMachine, _) => &["Cumbersome", "Move or Fire"],
        }
    }
}

/// The rules of a mount that hold for the whole model.
const SHARED_WITH_THE_RIDER: &[RuleId] = &[
    "fantasy.always-strikes-last",
    "fantasy.ambushers",
    "fantasy.barding",
    "fantasy.dodge",
    "fantasy.ethereal",
    "fantasy.fast-cavalry",
    "fantasy.fear",
    "fantasy.fly",
    "fantasy.hold-your-ground",
    "fantasy.hover",
    "fantasy.ice-attacks",
    "fantasy.immunity",
    "fantasy.impact-hits",
    "fantasy.inspiring-presence",
    "fantasy.invulnerable-save",
    "fantasy.ithilmar-barding",
    "fantasy.magical-ward",
    "fantasy.natural-armour",
    "fantasy.parry",
    "fantasy.random-movement",
    "fantasy.regeneration",
    "fantasy.scouts",
    "fantasy.spectral-steeds",
    "fantasy.stomp",
    "fantasy.stubborn",
    "fantasy.stupidity",
    "fantasy.swiftstride",
    "fantasy.terror",
    "fantasy.vanguard",
];

/// The rules of this ruleset that are printed so.
fn rules_named(muster: &Muster, printed: &str) -> impl Iterator<Item = RuleId> {
    let name = key(printed.split('(').next().unwrap_or(printed));
    let ids: Vec<RuleId> = muster.ruleset.game().book().named(&name).map(|rule| rule.id).collect();
    ids.into_iter().filter(|id| muster.ruleset.revision_name(id).is_some())
}

/// A sealed game gains no rule that it didn't know.
fn add_if_known(muster: &mut Muster, kind: KindId, printed: &str) {
    if rules_named(muster, printed).next().is_some() {
        muster.add_to_model(kind, printed);
    }
}

/// What the mounts of a group's models give their riders, as printed.
fn from_the_mounts(muster: &Muster, (unit, group): (UnitId, usize)) -> Vec<String> {
    let carried = muster[unit].groups[group].carries.iter().chain(&muster[unit].shared);
    let weapons = carried.flat_map(|carried| &muster[carried.0].profiles);
    let lines = weapons.map(|&weapon| &muster[weapon].profile);
    let mounts = lines.filter(|line| line.mark("Mount").is_some());
    let shared = |held: &Held| match held.id {
        "fantasy.frenzy" => Some("Berserk Rage".to_owned()),
        id => SHARED_WITH_THE_RIDER.contains(&id).then(|| muster.name(held.printed).to_owned()),
    };
    let mut all: Vec<String> =
        mounts.flat_map(|mount| mount.rules.held()).filter_map(shared).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Gives riders the rules that they share with their mounts. Those of one line that gain different
/// rules each get a copy of it.
fn share_with_riders(muster: &mut Muster) {
    let mut riders = BTreeMap::<(KindId, Vec<String>), Vec<(UnitId, usize)>>::new();
    for unit in muster.units() {
        for (index, group) in muster[unit].groups.iter().enumerate() {
            let shared = from_the_mounts(muster, (unit, index));
            riders.entry((group.kind, shared)).or_default().push((unit, index));
        }
    }
    let mut riders = riders.into_iter().peekable();
    while let Some(((mut kind, shared), groups)) = riders.next() {
        if riders.peek().is_some_and(|((next, _), _)| *next == kind) {
            kind = muster.set_apart(kind, &groups);
        }
        shared.iter().for_each(|printed| add_if_known(muster, kind, printed));
    }
}

/// Gives each model its type and the rules that come with it. A rule on its own line stands, but
/// in version 2 the higher of two sets of Impact Hits counts.
pub fn prepare(muster: &mut Muster) {
    let is_version_2 = muster.ruleset.revision_name(TROOP_TYPES) == Some("2.32");
    share_with_riders(muster);
    for kind in muster.kinds() {
        let named = Troop::of(&muster[kind]);
        let is_character = muster[kind].mark("General").is_some()
            || named.is_some_and(|(_, words)| words.iter().any(|word| word.ends_with("character")));
        let troop = named.map(|named| named.0);
        // Army lists give a chariot's own save in the brackets of its type.
        let words = named.map(|named| named.1.join(" ")).unwrap_or_default();
        if let Some((_, save)) = words.split_once("armour save ") {
            let save: String = save.chars().take_while(char::is_ascii_digit).collect();
            add_if_known(muster, kind, &format!("Armoured Hull ({save}+)"));
        }
        if troop.is_none() {
            muster.add_type(kind, NAMES[Infantry as usize]);
        }
        let built_in = troop.unwrap_or(Infantry).built_in(is_version_2).iter().copied();
        for printed in built_in.chain(is_character.then_some("Character")) {
            let stands = |id: RuleId| {
                muster[kind].rules.times(id) > 0 && !(is_version_2 && id == "fantasy.impact-hits")
            };
            if !rules_named(muster, printed).any(stands) {
                add_if_known(muster, kind, printed);
            }
        }
    }
}
