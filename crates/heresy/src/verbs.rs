//! Heresy's verbs: how each is written, what it takes, and whom it concerns.

use provost_engine::Param::{Choice, Inches, Model, Number, Player, Unit, With as Armed, Word};
use provost_engine::Side::{Active, Either, Enemy, Friend, InCombat, Waiting};
use provost_engine::Timing::{Boundary, Reaction, Split};
use provost_engine::{Args, Bearing as B, Key, Param, Party, Problem, Side, TO, With};

use crate::Heresy;
use crate::action::{Action, Attack, Fight, Fighter, FireLine, Gait, Occasion};
use crate::keys::*;
use crate::status::Status;

type Verb = provost_engine::Verb<Heresy>;
type Keys = &'static [&'static Key];

const MOVES: &str = "moves";
const ATTACKS: &str = "attacks";
const CHARGES: &str = "charges";
const COMBATS: &str = "challenges and combat results";
const CHECKS: &str = "checks";
const SCORES: &str = "scores";

const HARM: Keys = &[&WOUND, &PEN, &BREAK, &ALLOCATE, &SAVE, &MITIGATE, &GLANCE, &FACING];
const BLOWS: Keys = &[&HIT, &SHOTS, &FORCE, &OVERLOAD, &SELECT, &COHERENCY];
const SHOTS_FIRED: Keys =
    &[&FIRE, &RANGE, &SIGHT, &COVER, &COVERED, &SCATTER, &SCATTERED, &MARKER, &TEMPLATE, &BEARING];
const GROUND: Keys = &[&TO, &TERRAIN, &DANGEROUS];
const SHOOTING: &[Keys] = &[SHOTS_FIRED, BLOWS, HARM];
const MOVING: &[Keys] = &[GROUND, HARM];

const AT: Param = Word(&["at", "into", "against", "on", "vs"]);
const STATUS: Param = Choice(&[
    &["routed", "morale", "rout", "panic", "leadership", "ld"],
    &["pinned", "pinning", "pin"],
    &["stunned", "stun"],
    &["suppressed", "suppression", "suppressive"],
]);
const BLADE: With = With { melee: true, ..With::ONE };
const DUELLING: B = B::DUELLING.and(B::FIGHTING).and(B::FOUGHT);
const HIT_BY_ANYTHING: B = B::SHOT.and(B::FOUGHT);

macro_rules! moving {
    ($name:literal, $side:expr, $bears:expr, $gait:ident) => {
        Verb::new($name, MOVES, &[Unit($side, $bears), Inches], |_, args| {
            Ok(Action::Move(Gait::$gait, args.unit(0), args.inches))
        })
        .taking(MOVING)
    };
}

macro_rules! shooting {
    ($name:literal, $side:expr, $bears:expr, $occasion:ident) => {
        Verb::new(
            $name,
            ATTACKS,
            &[Unit($side, B::SHOOTING.and($bears)), AT, Unit(Enemy, B::SHOT), Armed(With::SOME)],
            |_, args| Ok(Action::Shoot(attack(Occasion::$occasion, args))),
        )
        .taking(SHOOTING)
        .catching(B::SHOT)
    };
}

const fn duel(side: Side, bears: B) -> [Param; 3] {
    [Model(side, bears), AT, Model(Enemy, B::DUELLING)]
}

pub static ALL: &[Verb] = &[
    shooting!("shoot", Active, B::NOTHING, Shooting).also(&["shoots", "fire", "fires"]),
    moving!("move", Active, B::MOVING, Move).also(&["moves"]).taking(&[&[&RANGE], GROUND, HARM]),
    Verb::new("hold", MOVES, &[Unit(Active, B::NOTHING)], |_, args| Ok(Action::Hold(args.unit(0))))
        .also(&["holds", "stay"]),
    Verb::new("check", CHECKS, &[Unit(Either, B::CHECKS), STATUS], |_, args| {
        Ok(Action::Check(args.unit(0), Status::ALL[args.choice]))
    })
    .also(&["test"])
    .timed(Reaction)
    .taking(&[&[&ROLL, &COHERENCY], HARM]),
    Verb::new("rally", CHECKS, &[Unit(Active, B::CHECKS), STATUS], |_, args| {
        Ok(Action::Rally(args.unit(0), Status::ALL[args.choice]))
    })
    .taking(&[&[&ROLL]]),
    moving!("rush", Active, B::MOVING, Rush).also(&["run", "runs"]),
    Verb::new(
        "fight",
        ATTACKS,
        &[
            Unit(InCombat, B::FIGHTING),
            AT,
            Unit(Enemy, B::FOUGHT),
            Armed(With { counted: true, ..BLADE }),
        ],
        |_, args| Ok(Action::Fight(fight(args))),
    )
    .also(&["fights"])
    .taking(&[&[&STRIKE], BLOWS, HARM])
    .catching(B::FOUGHT),
    Verb::new(
        "charge",
        CHARGES,
        &[Unit(Active, B::CHARGING), AT, Unit(Enemy, B::CHARGED)],
        |_, args| Ok(Action::Charge(args.unit(0), args.unit(1))),
    )
    .also(&["charges", "assault"])
    .timed(Split)
    .taking(&[&[&RANGE, &SIGHT, &SET_UP, &GAP, &ROLL, &TO], HARM]),
    shooting!("volley", InCombat, B::NOTHING, Volley).timed(Reaction),
    Verb::new("objective", SCORES, &[Number], |_, args| Ok(Action::Objective(args.number)))
        .taking(&[&[&NEAR]])
        .concerning_all(B::SCORING),
    shooting!("return-fire", Waiting, B::REACTING, ReturnFire).timed(Reaction),
    shooting!("intercept", Waiting, B::REACTING, Intercept).also(&["interceptor"]).timed(Reaction),
    shooting!("overwatch", Waiting, B::REACTING, Overwatch).timed(Reaction),
    Verb::new(
        "misfire",
        ATTACKS,
        &[Unit(Either, B::SHOOTING.and(B::SHOT)), Armed(With { whole: true, ..With::ONE })],
        |_, args| Ok(Action::Misfire(args.unit(0), args.weapon(0))),
    )
    .timed(Reaction)
    .taking(&[HARM]),
    Verb::new("reserves", MOVES, &[Unit(Active, B::DEPLOYING)], |_, args| {
        Ok(Action::Reserves(args.unit(0)))
    })
    .also(&["reserve"])
    .taking(&[&[&ROLL]]),
    Verb::new("arrive", MOVES, &[Unit(Active, B::DEPLOYING.and(B::MOVING)), Inches], |_, args| {
        Ok(Action::Arrive(args.unit(0), args.inches))
    })
    .also(&["arrives"])
    .taking(&[&[&ROLL, &BY, &ASSIGNMENT], GROUND, HARM]),
    moving!("fall-back", Either, B::FLEEING, FallBack).also(&["fallback", "flee"]).taking(&[
        &[&ROLL, &EDGE],
        GROUND,
        HARM,
    ]),
    Verb::new(
        "embark",
        MOVES,
        &[
            Unit(Active, B::EMBARKING),
            Word(&["in", "into", "on", "onto"]),
            Unit(Friend, B::EMBARKING),
        ],
        |_, args| Ok(Action::Embark(args.unit(0), args.unit(1))),
    )
    .taking(&[&[&RANGE]]),
    moving!("disembark", Active, B::MOVING.and(B::EMBARKING), Disembark).catching(B::EMBARKING),
    Verb::new(
        "join",
        MOVES,
        &[Unit(Active, B::EMBARKING), Word(&["to", "with"]), Unit(Friend, B::EMBARKING)],
        |_, args| Ok(Action::Join(args.unit(0), args.unit(1))),
    )
    .taking(&[&[&RANGE]]),
    Verb::new("leave", MOVES, &[Unit(Active, B::EMBARKING)], |_, args| {
        Ok(Action::Leave(args.unit(0)))
    }),
    Verb::new(
        "drive",
        ATTACKS,
        &[
            Unit(Active, B::MOVING),
            Word(&["through", "over", "into"]),
            Unit(Enemy, HIT_BY_ANYTHING),
        ],
        |_, args| Ok(Action::Drive(args.unit(0), args.unit(1))),
    )
    .taking(&[&[&HITS], HARM]),
    Verb::new("explode", ATTACKS, &[Unit(Either, B::NOTHING)], |_, args| {
        Ok(Action::Explode(args.unit(0)))
    })
    .also(&["explodes"])
    .timed(Reaction)
    .taking(&[&[&ROLL, &CAUGHT, &COVER], HARM])
    .catching(B::SHOT),
    moving!("reposition", Waiting, B::MOVING.and(B::REACTING), Reposition)
        .timed(Reaction)
        .taking(&[&[&RANGE, &SIGHT], GROUND, HARM]),
    moving!("evade", Waiting, B::MOVING.and(B::REACTING), Evade).timed(Reaction),
    Verb::new(
        "death-or-glory",
        ATTACKS,
        &[
            Model(Waiting, B::FIGHTING.and(B::REACTING)),
            AT,
            Unit(Enemy, HIT_BY_ANYTHING),
            Armed(BLADE),
        ],
        |_, args| Ok(Action::DeathOrGlory(fighter(&args, 0)?, args.unit(1))),
    )
    .timed(Reaction)
    .taking(&[HARM]),
    Verb::new("nullify", CHECKS, &[Unit(Waiting, B::CHECKS.and(B::REACTING))], |_, args| {
        Ok(Action::Nullify(args.unit(0)))
    })
    .concerning_all(B::CHECKS)
    .timed(Reaction)
    .taking(&[&[&ROLL]]),
    Verb::new("challenge", COMBATS, &duel(Active, B::DUELLING), |_, args| {
        Ok(Action::Challenge(args.model(0)?, args.model(1)?, false))
    })
    .taking(&[&[&REFUSED]]),
    Verb::new(
        "heroic-intervention",
        COMBATS,
        &duel(Waiting, B::DUELLING.and(B::REACTING)),
        |_, args| Ok(Action::Challenge(args.model(0)?, args.model(1)?, true)),
    )
    .taking(&[&[&REFUSED]]),
    Verb::new(
        "face-off",
        COMBATS,
        &[
            Model(Active, B::DUELLING),
            Armed(BLADE),
            Word(&["against", "at", "vs"]),
            Model(Enemy, B::DUELLING),
            Armed(With { of: 1, ..BLADE }),
        ],
        |_, args| Ok(Action::FaceOff([fighter(&args, 0)?, fighter(&args, 1)?])),
    )
    .also(&["faceoff"])
    .taking(&[&[&GAMBIT, &BARS, &SUPPORT, &FOCUS], HARM]),
    Verb::new(
        "strike",
        ATTACKS,
        &[
            Model(InCombat, DUELLING.without(B::FOUGHT)),
            AT,
            Model(Enemy, DUELLING.without(B::FIGHTING)),
        ],
        |_, args| Ok(Action::Strike(args.model(0)?, args.model(1)?)),
    )
    .taking(&[BLOWS, HARM]),
    Verb::new("resolve", COMBATS, &[Unit(InCombat, B::RESULT)], |_, args| {
        Ok(Action::Resolve(args.unit(0)))
    })
    .taking(&[&[&POINTS, &ROLL], HARM])
    .among(B::RESULT),
    moving!("disengage", InCombat, B::FLEEING, Disengage),
    Verb::new(
        "pursue",
        CHARGES,
        &[Unit(InCombat, B::FLEEING), AT, Unit(Enemy, B::FLEEING)],
        |_, args| Ok(Action::Pursue(args.unit(0), args.unit(1))),
    )
    .taking(&[&[&RANGE, &ROLL, &TO]]),
    shooting!("gun-down", InCombat, B::FLEEING, GunDown),
    moving!("consolidate", InCombat, B::FLEEING, Consolidate),
    Verb::new("vanguard", SCORES, &[Unit(Active, B::SCORING), AT, Number], |_, args| {
        Ok(Action::Vanguard(args.unit(0), args.number))
    }),
    Verb::new(
        "use",
        CHECKS,
        &[Param::Piece(Either, B::ACTING), Param::Rule(B::ACTING)],
        |_, args| {
            let party = |at: usize| {
                args.model_if_named(at)
                    .map_or(Party::unit(args.unit(at)), |model| Party::model(args.muster, model))
            };
            Ok(Action::Use(party(0), (!args.units(1).is_empty()).then(|| party(1))))
        },
    )
    .also(&["uses"])
    .timed(provost_engine::Timing::Provoking)
    .taking(&[&[&RANGE, &SIGHT, &GAP, &ROLL], HARM]),
    Verb::new("victory", SCORES, &[], |_, _| Ok(Action::Victory)).concerning_all(B::SCORING),
    Verb::new("seize", CHECKS, &[Player(B::DEPLOYING)], |_, args| Ok(Action::Seize(args.player)))
        .timed(Boundary)
        .taking(&[&[&ROLL]]),
];

fn fight(args: Args) -> Fight {
    let (unit, target) = (args.unit(0), args.unit(1));
    let lines = args.groups.into_iter().map(|group| FireLine {
        section: group.section,
        count: group.count,
        weapon: group.weapon,
        target: group.target.unwrap_or(target),
    });
    Fight { unit, target, lines: lines.collect() }
}

fn attack(occasion: Occasion, args: Args) -> Attack {
    let Fight { unit, target, lines } = fight(args);
    let armed = lines.into_iter().filter_map(|FireLine { section, count, weapon, target }| {
        Some(FireLine { section, count, weapon: weapon?, target })
    });
    Attack { occasion, unit, target, lines: armed.collect() }
}

fn fighter(args: &Args, index: usize) -> Result<Fighter, Problem> {
    let is_unstated = args.groups.iter().all(|group| group.of != index);
    Ok(Fighter { model: args.model(index)?, weapon: args.weapon(index), is_unstated })
}
