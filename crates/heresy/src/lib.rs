//! Warhammer: The Horus Heresy, 3rd edition.

mod action;
mod bot;
mod circumstances;
mod core_rules;
mod duties;
mod guide;
mod keys;
mod labels;
mod model;
mod native;
mod procedures;
mod quantities;
mod squad;
mod status;
mod verbs;
mod vocabulary;
mod weapon;
mod witness;

use action::Action;
use model::Model;
use procedures::mission::Mission;
use provost_engine::terms::{Id, Vocabulary};
use provost_engine::{
    BuiltIn, Cell, Claim, Cx, FLAME_END, FLAME_LENGTH, FLAME_TIP, Field, Flow, Game, Key, Layout,
    Muster, Phrase, PlayerId, Problem, RuleFile, Setting, TOLERANCE, UnitId, Verb, rule_files,
};
use squad::Squad;
use weapon::Weapon;

/// Both armies, with every rule resolved.
pub struct Heresy {
    weapons: Vec<Weapon>,
    squads: Vec<Squad>,
    /// Whether any rule in play can hurt a unit that isn't being attacked.
    rules_can_hurt: bool,
    /// Whether any can demand dangerous terrain tests of a move.
    rules_make_ground_dangerous: bool,
    /// Whether any leader is of another faction than a unit of its side.
    has_allies: bool,
    /// The game's points limit, which sets the reaction points.
    points: Option<i32>,
    /// The reaction points that each player has spent this turn.
    reactions: Vec<Cell>,
    /// The unit whose attack or charge may still be answered.
    provoker: Cell,
    /// The unit that the last curse of this turn was cast on.
    cursed: Cell,
    /// The units that can join others.
    joiners: Vec<UnitId>,
    mission: Mission,
}

impl Game for Heresy {
    type Action = Action;

    const NAME: &'static str = "heresy";
    const RULESETS: &'static [BuiltIn] = &[BuiltIn {
        name: "heresy-3",
        summary: "The 3rd edition of 2025, with its later text and FAQ.",
        picks: &[],
    }];
    const SETTINGS: &'static [&'static Setting] =
        &[&TOLERANCE, &FLAME_LENGTH, &FLAME_TIP, &FLAME_END];
    const VOCABULARY: &'static Vocabulary = &vocabulary::VOCABULARY;
    const RULES: &'static [RuleFile] = rule_files![
        "core",
        "gambits",
        "missions",
        "weapons",
        "models",
        "alpha-legion",
        "assassins",
        "blood-angels",
        "custodes",
        "daemons",
        "dark-angels",
        "death-guard",
        "emperors-children",
        "fortifications",
        "general",
        "imperial-fists",
        "iron-hands",
        "iron-warriors",
        "legiones-astartes",
        "mechanicum",
        "militia",
        "night-lords",
        "psychic",
        "questoris",
        "raven-guard",
        "salamanders",
        "solar-auxilia",
        "sons-of-horus",
        "space-wolves",
        "special",
        "thousand-sons",
        "traits",
        "ultramarines",
        "wargear",
        "white-scars",
        "word-bearers",
        "world-eaters"
    ];
    const STOCK: &'static str = include_str!("../rules/stock.game");
    const WEAPON_STATS: &'static [&'static str] = weapon::STATS;
    const MODEL_STATS: &'static [&'static str] = model::STATS;
    const MARKS: &'static [&'static str] = &[
        "Infantry",
        "Cavalry",
        "Paragon",
        "Walker",
        "Automata",
        "Vehicle",
        "Traits",
        "Mount",
        "Defensive",
        "Assault",
    ];
    const KEYS: &'static [&'static Key] = keys::ALL;
    const VERBS: &'static [Verb<Self>] = verbs::ALL;

    fn prepare(muster: &mut Muster) {
        muster.weapons().for_each(|id| Weapon::prepare(muster, id));
        muster.kinds().for_each(|id| Model::prepare(muster, id));
    }

    fn set_up(muster: &mut Muster, layout: &mut Layout) -> Result<Heresy, Vec<Problem>> {
        let weapons: Vec<Weapon> = muster.weapons().map(|id| Weapon::read(muster, id)).collect();
        let models: Vec<Model> = muster.kinds().map(|id| Model::read(muster, id)).collect();
        layout.wounds_can_return = procedures::deeds::can_heal(muster);
        let needs = squad::Needs::of(muster);
        let squads: Vec<Squad> =
            muster.units().map(|id| Squad::new(muster, layout, id, &models, needs)).collect();
        let spent = |player| layout.cell(Field::control("reaction points").of_player(player));
        let joiners: Vec<UnitId> =
            muster.units().filter(|unit| squads[unit.index()].joined.is_some()).collect();
        Ok(Heresy {
            has_allies: joiners
                .iter()
                .any(|&leader| procedures::joining::is_an_ally(muster, leader)),
            reactions: muster.players().map(spent).collect(),
            provoker: layout.cell(Field::control("last attacker")),
            cursed: layout.cell(Field::control("last curse")),
            joiners,
            mission: Mission::new(muster, layout),
            points: procedures::reactions::points_limit(muster),
            rules_can_hurt: procedures::deeds::can_hurt(muster),
            rules_make_ground_dangerous: squads.iter().any(|squad| squad.makes_ground_dangerous),
            weapons,
            squads,
        })
    }

    fn label(&self, word: &str) -> Option<u32> {
        labels::of_word(word)
    }

    fn claim(
        &self,
        unit: UnitId,
        _: Option<usize>,
        words: &mut Phrase,
    ) -> Result<Option<Vec<Claim>>, Problem> {
        self.read_claim(unit, words)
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

    fn writes_of_deed(&self, cx: &Cx, deed: Id<()>, unit: UnitId) -> Vec<Cell> {
        self.writes_of_doing(cx, deed, unit)
    }

    fn check_owed(&self, cx: &mut Cx) -> Flow {
        self.fault_what_is_owed(cx)
    }

    fn next_turn(&self, cx: &mut Cx) {
        self.end_turn(cx);
    }

    fn checks_due(&self, cx: &Cx, unit: UnitId) -> i32 {
        self.newly_owed(cx, unit)
    }

    fn most_points(&self, cx: &mut Cx, player: PlayerId) -> Option<i32> {
        self.points_on_offer(cx, player)
    }

    fn imposed(&self, cx: &mut Cx, unit: UnitId) {
        self.tidy_statuses(cx, unit);
    }
}

#[cfg(test)]
mod bench;
#[cfg(test)]
mod doubt_tests;
#[cfg(test)]
mod log_tests;
#[cfg(test)]
mod partial_tests;
#[cfg(test)]
mod reach_tests;
#[cfg(test)]
mod typing_tests;
#[cfg(test)]
mod writing_tests;
