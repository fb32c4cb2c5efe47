//! The game as the engine sees it.

use std::ops::Index;

use provost_engine::terms::{Id, Vocabulary};
use provost_engine::{
    BuiltIn, Cell, Claim, FLAME_END, FLAME_LENGTH, FLAME_TIP, Field, Game, Key, Layout, Muster,
    Phrase, Problem, RuleFile, Setting, TOLERANCE, Unlogged, Verb, WeaponId, rule_files,
};

use crate::action::Action;
use crate::fighter::has_a_say;
use crate::prelude::*;
use crate::procedures::checks::{self, IdleTest};
use crate::procedures::darkness::Visibility;
use crate::procedures::{
    activation, ammo, bottle, charge, coup, falling, fight, group, interrupts, movement, nerve,
    recovery, round, shoot, uses,
};
use crate::profile::{Stats, Strength};
use crate::{claims, deeds, native, profile, verbs, vocabulary, writes};

pub const WEAPON_STATS: &[&str] = &["Short", "Long", "AccS", "AccL", "Str", "AP", "D", "Ammo"];

static INCIDENT_SIZE: Setting = Setting {
    name: "incident-size",
    summary: "A log with at most this many fighters owes no End phase until it has logged one.",
    default: "6",
};

/// Necromunda, under the rulesets `necromunda-2017` and `necromunda-2023`.
pub struct Necromunda {
    pub(crate) fighters: Vec<Fighter>,
    pub(crate) gangs: Vec<Gang>,
    pub(crate) arms: Vec<Arm>,
    pub(crate) unarmed: Arm,
    pub(crate) turn: Turn,
    pub(crate) idle_tests: Vec<IdleTest>,
    /// `None` in a lit battle.
    pub(crate) visibility: Option<Visibility>,
}

pub(crate) struct Gang {
    pub bottled: Cell,
    pub tested: Cell,
}

/// Where play stands within the round.
pub(crate) struct Turn {
    /// Whether a `round` line opened this round.
    pub in_round: Cell,
    /// Whether the log holds whole crews, and so owes the End phase.
    pub whole: Cell,
    pub priority: Cell,
    /// The player who activated last.
    pub last: Cell,
    /// A player whose turn to activate was wrongly passed over.
    pub skipped: Cell,
    pub acting: Cell,
    pub actions: Cell,
    /// The kinds of action made, a bit each.
    pub made: Cell,
    /// Those of them that were Basic.
    pub basics: Cell,
    /// The rules whose own actions have been made and can't be repeated, a bit each.
    pub special: Cell,
    /// Whether an order has been given, which may hang on dice.
    pub order: Cell,
    /// The rule of that order, and the friend who is to act on it. Both are known before the dice.
    pub order_rule: Cell,
    pub ordered: Cell,
    /// Whether the flames took up the activation.
    pub burnt: Cell,
    /// An [`activation::Sequel`].
    pub sequel: Cell,
    pub charged_unseen: Cell,
    pub clouds: Cell,
    pub clouds_rolled: Cell,
}

impl Index<UnitId> for Necromunda {
    type Output = Fighter;

    fn index(&self, id: UnitId) -> &Fighter {
        &self.fighters[id.index()]
    }
}

impl Necromunda {
    pub(crate) fn arm(&self, id: WeaponId) -> &Arm {
        &self.arms[id.index()]
    }

    pub(crate) fn perform(&self, cx: &mut Cx, action: &Action) -> Flow {
        match *action {
            Action::Round(number) => round::begin(self, cx, number),
            Action::Group(leader, ref led) => group::declare(self, cx, &self[leader], led),
            Action::Activate(who) => activation::activate(self, cx, &self[who]),
            Action::Move(who, gait, inches) => movement::go(self, cx, &self[who], gait, inches),
            Action::Aim(who) => shoot::aim(self, cx, &self[who]),
            Action::Stand(who) => movement::stand(self, cx, &self[who]),
            Action::Operate(who, cost) => movement::operate(self, cx, &self[who], cost),
            Action::Reload(who, ref weapon) => ammo::reload(self, cx, &self[who], weapon),
            Action::Shoot(ref volley) => shoot::shoot(self, cx, volley),
            Action::Charge(who, ref targets) => charge::charge(self, cx, &self[who], targets),
            Action::Fight(ref bout) => fight::fight(self, cx, bout),
            Action::Coup(who, victim) => coup::finish(self, cx, &self[who], &self[victim]),
            Action::Fall(who, height) => falling::fall(self, cx, &self[who], height),
            Action::Nerve(who) => nerve::test(self, cx, &self[who]),
            Action::Bottle(player, chosen) => bottle::test(self, cx, player, chosen),
            Action::Flee(who) => bottle::flee(self, cx, &self[who]),
            Action::Recover(who) => recovery::recover(self, cx, &self[who]),
            Action::Rally(who) => nerve::rally(self, cx, &self[who]),
            Action::Clouds => native::smoke::disperse(self, cx),
            Action::Upkeep(who) => round::upkeep(self, cx, &self[who]),
            Action::Use(who, _) => uses::ability(self, cx, &self[who]),
            Action::AnyOf(ref attacks) => {
                cx.forks().guess_the_weapon();
                if cx.facts().pools_left(keys::HIT.by(activation::ACTIONS)) != 1 {
                    cx.faults()
                        .hint("add `with WEAPON`, or a `fire:` or `strike:` line for each weapon");
                    let why = say!("the log doesn't say which weapons were used");
                    cx.faults().need_once_declared(Lack::Fact, activation::ACTIONS, why);
                }
                let pick = cx.forks().option(attacks.len());
                self.perform(cx, &attacks[pick])
            }
        }
    }
}

impl Turn {
    fn lay_out(muster: &Muster, layout: &mut Layout) -> Turn {
        let players = muster.players().len() as i32;
        let priority = layout.cell(Field::table("priority").holds_player().up_to(players));
        let clouds = layout.cell(Field::table("smoke clouds").up_to(15).unlogged(Unlogged::Any));
        let burnt = layout.cell(Field::control("fire").up_to(1).unlogged(Unlogged::Down));
        // What dice decide is bounded, so that a doubt about it is searched value by value.
        let mut bounded = |name, most| layout.cell(Field::control(name).up_to(most));
        let order = bounded("order", 1);
        let actions = bounded("actions made", activation::ENDED);
        let sequel = bounded("free action", activation::Sequel::Couped as i32);
        let mut cell = |name| layout.cell(Field::control(name));
        Turn {
            priority,
            clouds,
            in_round: cell("round"),
            whole: cell("whole game"),
            last: cell("last activation"),
            skipped: cell("skipped activation"),
            acting: cell("active fighter"),
            actions,
            made: cell("kinds of action made"),
            basics: cell("Basic actions made"),
            special: cell("special action made"),
            order,
            order_rule: cell("rule of an order"),
            ordered: cell("fighter under orders"),
            burnt,
            sequel,
            charged_unseen: cell("charge"),
            clouds_rolled: cell("smoke roll"),
        }
    }
}

fn muster_fighters(
    muster: &Muster,
    layout: &mut Layout,
    problems: &mut Vec<Problem>,
) -> Vec<Fighter> {
    let stats: Vec<Stats> = muster.kinds().map(|it| Stats::read(&muster[it], problems)).collect();
    let mut fighters: Vec<Fighter> = Vec::new();
    // They lie together, so that one sweep clears them as an activation ends.
    let of_an_activation =
        |id| ["close combat", "nerve"].map(|name| layout.cell(Field::control(name).of(id)));
    let passing: Vec<[Cell; 2]> = muster.units().map(of_an_activation).collect();
    for (id, passing) in muster.units().zip(passing) {
        let unit = &muster[id];
        if unit.size() > 1 {
            let message =
                format!("a fighter is a unit of one, and {} has {}", unit.name, unit.size());
            problems.push(Problem::new(unit.place, message).help("give each its own `unit` line"));
        }
        let stats = match unit.groups.first() {
            Some(group) => stats[group.kind.index()],
            None => Stats::read(&Default::default(), problems),
        };
        let mut fighter = Fighter::lay_out(muster, layout, id, stats, passing);
        for enemy in fighters.iter_mut().filter(|it| it.player != unit.player) {
            let cell = layout.cell(
                Field::table("in contact").claimed_as("engaged").of(id).about(enemy.id).up_to(1),
            );
            enemy.contacts.push((id, cell));
            fighter.contacts.push((enemy.id, cell));
        }
        fighters.push(fighter);
    }
    native::pets::find_owners(muster, &mut fighters, problems);
    fighters
}

impl Game for Necromunda {
    type Action = Action;

    const NAME: &'static str = "necromunda";
    const RULESETS: &'static [BuiltIn] = &[
        BuiltIn {
            name: "necromunda-2017",
            summary: "The weapon traits of 2017, on the core rules of 2023.",
            picks: &[
                ("necromunda.flash", "next-activation"),
                ("necromunda.headbutt", "2017"),
                ("necromunda.iron-jaw", "2017"),
                ("necromunda.medicae", "2017"),
                ("necromunda.overseer", "2017"),
            ],
        },
        BuiltIn {
            name: "necromunda-2023",
            summary: "The Core Rulebook of 2023.",
            picks: &[
                ("necromunda.blaze", "2023"),
                ("necromunda.disarm", "2023"),
                ("necromunda.flak-armour", "2023"),
                ("necromunda.flash", "next-activation"),
                ("necromunda.knockback", "2023"),
                ("necromunda.power", "2023"),
                ("necromunda.toxin", "2023"),
                ("necromunda.versatile", "2023"),
            ],
        },
    ];
    const SETTINGS: &'static [&'static Setting] =
        &[&INCIDENT_SIZE, &TOLERANCE, &FLAME_LENGTH, &FLAME_TIP, &FLAME_END];
    const VOCABULARY: &'static Vocabulary = &vocabulary::VOCABULARY;
    const RULES: &'static [RuleFile] = rule_files![
        "core",
        "fighters",
        "traits",
        "skills",
        "gang-skills",
        "legends",
        "powers",
        "armour",
        "darkness",
        "wargear",
        "injuries"
    ];
    const STOCK: &'static str = include_str!("stock.game");
    const WEAPON_STATS: &'static [&'static str] = WEAPON_STATS;
    const MODEL_STATS: &'static [&'static str] =
        &["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Cl", "Wil", "Int", "Sv"];
    const MARKS: &'static [&'static str] = vocabulary::TYPES;
    const KEYS: &'static [&'static Key] = keys::ALL;
    const VERBS: &'static [Verb<Self>] = verbs::ALL;
    const PLAYER_TURNS: bool = false;
    const REMOVED_AT_ZERO: bool = false;

    fn prepare(muster: &mut Muster) {
        profile::add_implied_traits(muster);
    }

    fn set_up(muster: &mut Muster, layout: &mut Layout) -> Result<Self, Vec<Problem>> {
        let mut problems = Vec::new();
        let arms = muster.weapons().map(|id| Arm::read(muster, id, &mut problems)).collect();
        let fighters = muster_fighters(muster, layout, &mut problems);
        let visibility = Visibility::read(muster, &mut problems);
        if !problems.is_empty() {
            return Err(problems);
        }
        for fighter in fighters.iter().filter(|_| visibility.is_some()) {
            layout.start_at(fighter.hidden, (!has_a_say(muster, fighter, Value::BeHidden)).into());
        }
        let gang = |player| Gang {
            bottled: layout
                .cell(Field::table("bottled").of_player(player).up_to(1).unlogged(Unlogged::Up)),
            tested: layout.cell(Field::control("Bottle test").of_player(player)),
        };
        let gangs = muster.players().map(gang).collect();
        let turn = Turn::lay_out(muster, layout);
        let whole = fighters.len() as i32 > muster.ruleset.setting(&INCIDENT_SIZE).rounded_up();
        layout.start_at(turn.whole, whole.into());
        let unarmed = Arm::plain("bare hands", Strength::Own(0), 0, 1);
        let idle_tests = IdleTest::all(muster);
        Ok(Necromunda { fighters, gangs, arms, unarmed, turn, idle_tests, visibility })
    }

    fn claim(
        &self,
        unit: UnitId,
        _: Option<usize>,
        words: &mut Phrase,
    ) -> Result<Option<Vec<Claim>>, Problem> {
        claims::read(self, &self[unit], words)
    }

    fn play(&self, cx: &mut Cx, action: &Action) -> Flow {
        if cx.names_a_use() {
            uses::play(self, cx, action)?;
        } else {
            self.perform(cx, action)?;
        }
        checks::allow_idle_tests(self, cx);
        Ok(())
    }

    fn settle(&self, cx: &mut Cx, action: &Action) {
        match *action {
            Action::Charge(who, _) => charge::settle(self, cx, &self[who]),
            Action::Shoot(ref volley) => interrupts::settle(self, cx, &self[volley.shooter]),
            _ => {}
        }
        let spared = match action {
            &Action::Coup(who, _) => {
                coup::was_free(self, cx, &self[who]) && !cx.reading(Value::NerveAfterFreeCoup)
            }
            Action::Flee(_) | Action::Round(_) => true,
            _ => false,
        };
        if !spared {
            nerve::note_casualties(self, cx, writes::displacement(cx, action));
        }
    }

    fn writes(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        writes::of(self, cx, action)
    }

    fn writes_of_deed(&self, cx: &Cx, deed: Id<()>, unit: UnitId) -> Vec<Cell> {
        deeds::writes(self, cx, deed.into(), unit)
    }

    fn check_owed(&self, cx: &mut Cx) -> Flow {
        activation::close(self, cx)?;
        round::check_owed(self, cx)
    }

    /// With no `round` line, nothing shows who has Priority or what the End phase held.
    fn next_turn(&self, cx: &mut Cx) {
        round::ready_all(self, cx);
        cx.reset(self.turn.in_round, false);
        cx.reset(self.turn.priority, 0);
    }

    /// A fighter with no Wounds is still on the table, so the engine's counts of models won't do.
    fn restate(&self, claim: Claim) -> Claim {
        match claim {
            Claim::Lost(who, lost @ (0 | 1)) => Claim::Gains(self[who].out, lost),
            Claim::Left(who, left @ (0 | 1)) => Claim::Is(self[who].out, 1 - left),
            other => other,
        }
    }

    fn imposed(&self, cx: &mut Cx, unit: UnitId) {
        claims::tidy(self, cx, &self[unit]);
    }

    fn lost(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        cx.get(self[unit].out) - cx.before(self[unit].out)
    }

    fn checks_due(&self, cx: &Cx, unit: UnitId) -> i32 {
        cx.change_of(self[unit].nerve_owed).map_or(0, |(was, now)| (now - was).max(0))
    }
}
