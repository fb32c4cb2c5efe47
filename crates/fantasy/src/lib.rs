//! Warhammer Armies Project, versions 2.3 and 3.11.

mod action;
mod bookkeeping;
mod bot;
mod charts;
mod claims;
mod core_rules;

mod editions;
pub mod equipment;
mod guide;
mod keys;
mod native;
mod positions;
mod procedures;
mod profile;
mod race;
mod regiment;
mod scene;
mod troop;
mod verbs;
mod vocabulary;
mod witness;

use provost_engine::terms::{Id, Vocabulary};
use provost_engine::{
    BuiltIn, Cell, Claim, Cx, FLAME_END, FLAME_LENGTH, FLAME_TIP, Field, Flow, Game, Key, Layout,
    Muster, Phrase, Problem, RuleFile, Setting, TOLERANCE, UnitId, Verb, rule_files,
};

use action::Action;

use procedures::charge::LastCharge;
use profile::Weapon;
use regiment::Regiment;

/// Both armies, with every rule resolved.
pub struct Fantasy {
    weapons: Vec<Weapon>,
    regiments: Vec<Regiment>,
    /// The units that can join others.
    joiners: Vec<UnitId>,

    last_charge: LastCharge,
    /// Whether the set-up gives formations. Only then must Terror, flight and pursuit be logged.
    in_full: bool,
    /// Whether any turn has ended.
    turns_played: Cell,
}

impl Game for Fantasy {
    type Action = Action;

    const NAME: &'static str = "fantasy";
    const RULESETS: &'static [BuiltIn] = &[
        BuiltIn {
            name: "fantasy-2.3",
            summary: "Version 2.32 wherever its text is known, and otherwise 3.11.",
            picks: editions::VERSION_2,
        },
        BuiltIn {
            name: "fantasy-3.11",
            summary: "Version 3.11, without magic.",
            picks: editions::VERSION_3,
        },
    ];
    const SETTINGS: &'static [&'static Setting] =
        &[&TOLERANCE, &FLAME_LENGTH, &FLAME_TIP, &FLAME_END];
    const VOCABULARY: &'static Vocabulary = &vocabulary::VOCABULARY;
    const RULES: &'static [RuleFile] = rule_files![
        "core",
        "attacks",
        "combat",
        "defences",
        "shooting",
        "psychology",
        "movement",
        "formations",
        "command",
        "armour",
        "weapons",
        "missiles",
        "artillery",
        "empire",
        "orcs-and-goblins",
        "vampire-counts",
        "high-elves",
        "lizardmen",
        "dwarfs"
    ];
    const STOCK: &'static str = include_str!("stock.game");
    const WEAPON_STATS: &'static [&'static str] = &["R", "S", "WS", "I", "A"];
    const MODEL_STATS: &'static [&'static str] =
        &["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv", "Ward"];
    const MARKS: &'static [&'static str] = profile::MARKS;
    const KEYS: &'static [&'static Key] = keys::ALL;
    const VERBS: &'static [Verb<Self>] = verbs::ALL;

    fn prepare(muster: &mut Muster) {
        troop::prepare(muster);
    }

    fn set_up(muster: &mut Muster, layout: &mut Layout) -> Result<Fantasy, Vec<Problem>> {
        let weapons: Vec<Weapon> = muster.weapons().map(|id| Weapon::read(muster, id)).collect();
        let mut problems: Vec<Problem> = muster
            .weapons()
            .filter_map(|id| weapons[id.index()].mistake(&muster[id].profile))
            .collect();
        let mut regiments = Vec::new();
        for unit in muster.units() {
            match Regiment::new(muster, layout, unit, &weapons) {
                Ok(regiment) => regiments.push(regiment),
                Err(problem) => problems.push(problem),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        layout.units_can_grow = true;
        let in_full = regiments.iter().any(|regiment| regiment.deployed_in_ranks.is_some());
        let turns_played = layout.cell(Field::control("turns played"));
        Ok(Fantasy {
            joiners: muster
                .units()
                .filter(|unit| regiments[unit.index()].joined.is_some())
                .collect(),
            weapons,
            regiments,
            last_charge: LastCharge::new(muster, layout),
            in_full,
            turns_played,
        })
    }

    fn label(&self, word: &str) -> Option<u32> {
        (word == "again").then_some(keys::AGAIN)
    }

    fn claim(
        &self,
        unit: UnitId,
        model: Option<usize>,
        words: &mut Phrase,
    ) -> Result<Option<Vec<Claim>>, Problem> {
        self.read_claim(unit, model, words)
    }

    fn play(&self, cx: &mut Cx, action: &Action) -> Flow {
        self.play_action(cx, action)
    }

    fn settle(&self, cx: &mut Cx, action: &Action) {
        self.settle_action(cx, action);
    }

    fn writes(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        self.writes_of(cx, action)
    }

    fn writes_of_deed(&self, cx: &Cx, _: Id<()>, unit: UnitId) -> Vec<Cell> {
        self.writes_of_harm(cx, unit)
    }

    fn check_owed(&self, cx: &mut Cx) -> Flow {
        self.fault_what_is_owed(cx)
    }

    fn next_turn(&self, cx: &mut Cx) {
        self.end_turn(cx);
    }

    fn checks_due(&self, cx: &Cx, unit: UnitId) -> i32 {
        let owed = [self[unit].turn.owes_break, self[unit].turn.owes_panic].into_iter();
        owed.filter_map(|cell| cx.change_of(cell)).map(|(was, now)| (now - was).max(0)).sum()
    }

    fn imposed(&self, cx: &mut Cx, unit: UnitId) {
        self.tidy_contact(cx, unit);
    }
}

#[cfg(test)]
mod bench;
#[cfg(test)]
mod tests;
