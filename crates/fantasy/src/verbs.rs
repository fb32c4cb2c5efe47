//! Fantasy's verbs: how each is written, what it takes, and whom it concerns.

use provost_engine::Param::{Choice, Flag, Inches, Piece, Rule, Text, Unit, With as Armed, Word};
use provost_engine::Side::{Active, Either, Enemy, Friend, InCombat, Waiting};
use provost_engine::Timing::{Boundary, Reaction};
use provost_engine::{Args, Bearing as B, Key, ModelId, Param, Problem, Side, TO, With};

use crate::Fantasy;
use crate::action::{Action, Attack};
use crate::keys::*;

type Verb = provost_engine::Verb<Fantasy>;
type Keys = &'static [&'static Key];

const MOVES: &str = "moves";
const ATTACKS: &str = "attacks";
const CHARGES: &str = "charges";
const CHECKS: &str = "checks";

const PLACING: Keys = &[&FRONT, &TO];
const HARM: Keys = &[&SIDE, &WOUND, &SAVE, &WARD, &DAMAGE, &NEAR, &LOOK_OUT];
const NERVE: Keys = &[&ROLL, &TEST, &GENERAL, &NEAR];
const FLIGHT: Keys = &[&FLEE, &THROUGH, &EDGE];
const MANOEUVRES: &[Keys] =
    &[&[&WHEEL, &DIRECTION, &MANOEUVRE, &FRONTAGE, &INTO, &SIDE], NERVE, PLACING];
/// A weapon that is shot or wielded may turn out to be a breath.
const BREATHS: Keys = &[&BREATH, &HITS, &COVERED, &TEMPLATE, &ARC];
const SHOOTING: &[Keys] = &[
    &[&HIT, &RANGE, &COVER, &SIGHT, &WATER, &TEST, &GENERAL],
    &[&SHOTS, &ARTILLERY, &DIRECT, &MISFIRE],
    BREATHS,
    HARM,
];

const AT: Param = Word(&["at", "into", "against", "on", "vs"]);

const fn shot(side: Side, bears: B, with: With) -> [Param; 4] {
    [Piece(side, B::SHOOTING.and(bears)), AT, Piece(Enemy, B::SHOT), Armed(with)]
}

macro_rules! alone {
    ($name:literal, $kind:expr, $side:expr, $bears:expr, $action:ident) => {
        Verb::new($name, $kind, &[Unit($side, $bears)], |_, args| Ok(Action::$action(args.unit(0))))
    };
}

pub static ALL: &[Verb] = &[
    // Deployment isn't play, so `state` and `place` may still follow it.
    alone!("deploy", MOVES, Either, B::DEPLOYING, Deploy)
        .timed(Boundary)
        .taking(&[PLACING, &[&INTO]]),
    Verb::new("move", MOVES, &[Unit(Active, B::MOVING), Inches], |_, args| {
        Ok(Action::Move(args.unit(0), args.inches))
    })
    .also(&["moves"])
    .taking(MANOEUVRES),
    Verb::new("march", MOVES, &[Unit(Active, B::MOVING), Inches], |_, args| {
        Ok(Action::March(args.unit(0), args.inches))
    })
    .also(&["marches", "run", "runs"])
    .taking(MANOEUVRES),
    alone!("reform", MOVES, InCombat, B::MOVING, Reform).taking(&[&[&FRONTAGE], NERVE, PLACING]),
    Verb::new(
        "join",
        MOVES,
        &[Unit(Active, B::EMBARKING), Word(&["to", "with"]), Unit(Friend, B::EMBARKING)],
        |_, args| Ok(Action::Join(args.unit(0), args.unit(1))),
    )
    .also(&["joins"]),
    alone!("leave", MOVES, Active, B::EMBARKING, Leave).also(&["leaves"]),
    Verb::new("arrive", MOVES, &[Unit(Active, B::DEPLOYING.and(B::MOVING)), Inches], |_, args| {
        Ok(Action::Arrive(args.unit(0), args.inches))
    })
    .also(&["arrives"])
    .taking(&[&[&ROLL], PLACING]),
    Verb::new(
        "charge",
        CHARGES,
        &[Unit(Active, B::CHARGING), AT, Unit(Enemy, B::CHARGED)],
        |_, args| Ok(Action::Charge(args.unit(0), args.unit(1))),
    )
    .also(&["charges"])
    .taking(&[
        &[&RANGE, &SIGHT, &ARC, &SIDE, &TERROR, &REACTION, &REDIRECT, &COUNTER, &INTO, &DISORDERED],
        NERVE,
        FLIGHT,
        PLACING,
    ])
    .catching(B::CHARGED),
    Verb::new("stand-and-shoot", ATTACKS, &shot(Waiting, B::REACTING, With::SOME), |game, args| {
        game.shooting(&args, true)
    })
    .timed(Reaction)
    .taking(SHOOTING)
    .catching(B::SHOT),
    Verb::new("shoot", ATTACKS, &shot(Active, B::NOTHING, With::SOME), |game, args| {
        game.shooting(&args, false)
    })
    .also(&["shoots", "fire", "fires"])
    .taking(SHOOTING)
    .catching(B::SHOT),
    Verb::new(
        "fight",
        ATTACKS,
        &[Piece(InCombat, B::FIGHTING), AT, Piece(Enemy, B::FOUGHT), Armed(With::ONE)],
        |game, args| game.unless_a_breath(&args, attack(&args, false), Action::Fight),
    )
    .also(&["fights"])
    .taking(&[&[&HIT, &CONTACT, &crate::keys::ATTACKS], BREATHS, HARM]),
    // The model's melee rules don't reach its breath, even in combat.
    Verb::new("breathe", ATTACKS, &shot(Active, B::NOTHING, With::ONE), |game, args| {
        automatic(&args, game.armed(&args, false, |weapon| weapon.is_breath())?)
            .map(Action::Breathe)
    })
    .also(&["breathes"])
    .taking(&[BREATHS, &[&SIGHT, &RANGE], HARM])
    .catching(B::SHOT),
    Verb::new(
        "stomp",
        ATTACKS,
        &[Piece(InCombat, B::FIGHTING), AT, Piece(Enemy, B::FOUGHT)],
        |_, args| automatic(&args, attack(&args, false)).map(Action::Stomp),
    )
    .also(&["stomps"])
    .taking(&[&[&HITS], HARM]),
    Verb::new(
        "impact",
        ATTACKS,
        &[Piece(InCombat, B::FIGHTING), AT, Unit(Enemy, B::FOUGHT)],
        |_, args| Ok(Action::Impact(attack(&args, false))),
    )
    .also(&["impact-hits"])
    .taking(&[&[&HITS, &CONTACT], HARM]),
    Verb::new(
        "challenge",
        "challenges",
        &[Param::Model(InCombat, B::DUELLING), AT, Piece(Enemy, B::DUELLING)],
        |_, args| {
            Ok(Action::Challenge {
                model: args.model(0)?,
                target: args.unit(1),
                rival: args.model_if_named(1),
            })
        },
    )
    .also(&["challenges"])
    .taking(&[&[&RETIRES]]),
    alone!("resolve", "combat results", InCombat, B::RESULT, Resolve)
        .taking(&[&[&GROUND, &NEAR]])
        .among(B::RESULT),
    Verb::new(
        "check",
        CHECKS,
        &[
            Unit(Either, B::CHECKS.and(B::RESULT).and(B::FLEEING)),
            Choice(&[
                &["panic"],
                &["break"],
                &["morale", "leadership", "ld"],
                &["stupidity"],
                &["animosity"],
                &["frenzy", "rage"],
            ]),
        ],
        |_, args| {
            let checks = [
                Action::Panic,
                Action::Break,
                Action::Morale,
                Action::Stupidity,
                Action::Animosity,
                Action::Rage,
            ];
            Ok(checks[args.choice](args.unit(0)))
        },
    )
    .also(&["test"])
    .taking(&[&[&GROUND, &SQUABBLE, &HITS, &WOUND, &SAVE, &WARD], NERVE, FLIGHT, PLACING])
    .among(B::RESULT),
    Verb::new(
        "pursue",
        CHARGES,
        &[Unit(InCombat, B::FLEEING), AT, Unit(Enemy, B::FLEEING)],
        |_, args| Ok(Action::Pursue(args.unit(0), Some(args.unit(1)))),
    )
    .taking(&[&[&INTO, &SIDE], NERVE, PLACING])
    .catching(B::CHARGED),
    Verb::new("overrun", CHARGES, &[Unit(InCombat, B::FLEEING)], |_, args| {
        Ok(Action::Pursue(args.unit(0), None))
    })
    .taking(&[&[&INTO, &SIDE], NERVE, PLACING])
    .catching(B::CHARGED),
    alone!("restrain", CHECKS, InCombat, B::CHECKS.and(B::FLEEING), Restrain)
        .taking(&[NERVE, PLACING]),
    alone!("flee", MOVES, Active, B::FLEEING, Flee).also(&["flees"]).taking(&[
        &[&ROLL, &NEAR],
        FLIGHT,
        PLACING,
    ]),
    Verb::new("rally", CHECKS, &[Unit(Active, B::CHECKS), Flag("fleeing")], |_, args| {
        Ok(Action::Rally(args.unit(0)))
    })
    .taking(&[&[&FRONTAGE], NERVE, PLACING]),
    Verb::new("use", "abilities", &[Unit(Either, B::ACTING), Rule(B::SHOT)], |_, args| {
        Ok(Action::Use(args.unit(0), args.units(1).first().copied()))
    })
    .also(&["uses"])
    .taking(&[&[&RANGE, &SIGHT], NERVE, HARM])
    .catching(B::SHOT),
    Verb::new("cast", "spells", &[Text(B::SHOT)], |_, args| Ok(Action::Cast(args.units(0))))
        .also(&["casts"])
        .taking(&[&[&RANGE, &SIGHT, &ARC, &COVERED, &TEMPLATE], HARM, PLACING]),
];

fn attack(args: &Args, is_reaction: bool) -> Attack {
    let (group, target) = (args.groups.first(), args.unit(1));
    Attack {
        unit: args.unit(0),
        model: args.model_if_named(0),
        target,
        victim: args.model_if_named(1).filter(|_| args.muster[target].size() > 1),
        weapon: args.weapon(0).map(|name| name.profiles[0]),
        count: group.and_then(|group| group.count),
        is_reaction,
    }
}

/// A breath or a stomp, which one model makes at a whole unit.
fn automatic(args: &Args, mut attack: Attack) -> Result<Attack, Problem> {
    // As a reaction a breath is a breach, whichever model it came from.
    let first = ModelId { unit: attack.unit, index: 0 };
    attack.model =
        Some(if attack.is_reaction { attack.model.unwrap_or(first) } else { args.model(0)? });
    match attack.victim {
        Some(_) => {
            Err(Problem::new(args.place(1), "automatic hits fall on a unit, not on one model"))
        }
        None => Ok(attack),
    }
}

impl Fantasy {
    /// An attack with the weapon named, or else with the unit's only one of a kind.
    fn armed(
        &self,
        args: &Args,
        is_reaction: bool,
        is_of_kind: fn(&crate::profile::Weapon) -> bool,
    ) -> Result<Attack, Problem> {
        let attack = attack(args, is_reaction);
        let carried =
            args.muster[attack.unit].carried().flat_map(|family| &args.muster[family].profiles);
        let mut fitting = carried.copied().filter(|&weapon| is_of_kind(&self[weapon]));
        let only = || fitting.next().filter(|&first| fitting.all(|other| other == first));
        let weapon = attack.weapon.or_else(only);
        Ok(Attack { weapon: Some(weapon.ok_or_else(|| args.expected("`with WEAPON`"))?), ..attack })
    }

    fn shooting(&self, args: &Args, is_reaction: bool) -> Result<Action, Problem> {
        let plain = attack(args, is_reaction);
        let names_one = |model: ModelId| self[model].names_a_missile();
        if plain.weapon.is_none() && self[plain.unit].one_of_each().any(names_one) {
            return Ok(Action::Shoot(plain));
        }
        let attack = self.armed(args, is_reaction, |weapon| weapon.is_missile)?;
        self.unless_a_breath(args, attack, Action::Shoot)
    }

    fn unless_a_breath(
        &self,
        args: &Args,
        attack: Attack,
        plain: fn(Attack) -> Action,
    ) -> Result<Action, Problem> {
        match attack.weapon.is_some_and(|weapon| self[weapon].is_breath()) {
            true => automatic(args, attack).map(Action::Breathe),
            false => Ok(plain(attack)),
        }
    }
}
