//! Necromunda's verbs: how each is written, what it takes, and whom it concerns.

use provost_engine::Param::{
    ChoiceOrFirst, Flag, Inches, Number, Player, Rule, Unit, UnitOr, Units, Weapon, With as Armed,
    Word,
};
use provost_engine::Side::{Either, Enemy, Friend};
use provost_engine::Timing::{Boundary, Reaction};
use provost_engine::{Args, Bearing as B, Key, Param, Problem, TO, WeaponGroup, WeaponId, With};

use crate::action::Action;
use crate::game::Necromunda;

use crate::keys::*;
use crate::procedures::activation::Cost;
use crate::procedures::fight::{Attacks, Bout};
use crate::procedures::movement::Gait;
use crate::procedures::shoot::{Barrel, Volley};
use crate::profile::Arm;

type Verb = provost_engine::Verb<Necromunda>;
type Keys = &'static [&'static Key];

const MOVES: &str = "moves";
const ATTACKS: &str = "attacks";
const CHARGES: &str = "charges";
const CHECKS: &str = "checks";
const OTHERS: &str = "other actions";

const HARM: Keys = &[&WOUND, &SAVE, &INJURY, &FACING, &NEAR];
/// A skill may call for a test in any action.
const TESTS: Keys = &[&INITIATIVE, &LEADERSHIP, &COOL, &WILLPOWER, &INTELLIGENCE, &CARD, &SIGHT];
/// Any action may open an activation, in which a burning fighter runs and is hurt.
const ACTIVATING: Keys =
    &[&DOUSE, &DROP, &HELPERS, &RUN, &SCATTER, &BEARING, &MOVED, &FACES, &TO, &APART];
const TRAITS: Keys = &[
    &HIT,
    &AMMO,
    &FIREPOWER,
    &BLAZE,
    &D3,
    &DRAG,
    &IMPALE,
    &KNOCKBACK,
    &PULVERISE,
    &RAD,
    &RECKLESS,
    &RESIST,
    &SCATTERSHOT,
    &TOXIN,
    &UNSTABLE,
    &BEHIND,
    &BLOCKED,
    &FOLLOW,
    &RANGE,
    &COVER,
    &ARC,
];
const SHOTS: Keys = &[
    &FIRE,
    &CLOSER,
    &IMPROBABLE,
    &SPLIT,
    &COVERED,
    &SCATTERED,
    &MISFIRE,
    &MARKER,
    &RISK,
    &STRAY,
    &LIT,
];
const ACTING: &[Keys] = &[ACTIVATING, HARM, TESTS];
const FLEEING: &[Keys] = &[&[&ROLL], ACTIVATING, HARM, TESTS];
const SHOOTING: &[Keys] = &[SHOTS, TRAITS, ACTIVATING, HARM, TESTS];
const FIGHTING: &[Keys] = &[&[&STRIKE, &TURNED, &ASSIST], TRAITS, ACTIVATING, HARM, TESTS];

const AT: Param = Word(&["at", "into", "against", "on", "vs"]);
const SHOT: &[Param] =
    &[Unit(Either, B::SHOOTING), AT, UnitOr("point", Enemy, B::SHOT), Armed(With::SOME)];
const CHARGE: &[Param] = &[Unit(Either, B::CHARGING), AT, Units(Enemy, B::CHARGED)];

const fn blows(bears: B) -> [Param; 4] {
    let weapon = With { melee: true, least: 0, ..With::SOME };
    [Unit(Either, B::FIGHTING.and(bears)), AT, Unit(Enemy, B::FOUGHT), Armed(weapon)]
}

macro_rules! moving {
    ($name:literal, $bears:expr, $gait:ident) => {
        Verb::new($name, MOVES, &[Unit(Either, $bears), Inches], |_, args| {
            Ok(Action::Move(args.unit(0), Gait::$gait, args.inches))
        })
        .taking(ACTING)
    };
}

macro_rules! alone {
    ($name:literal, $kind:expr, $bears:expr, $action:ident) => {
        Verb::new($name, $kind, &[Unit(Either, $bears)], |_, args| {
            Ok(Action::$action(args.unit(0)))
        })
    };
}

const fn coup(name: &'static str) -> Verb {
    const WORDS: &[Param] = &[Unit(Either, B::FIGHTING), AT, Unit(Enemy, B::FOUGHT)];
    const DETAILS: &[Keys] = &[&[&RANGE, &ARC], ACTIVATING, HARM, TESTS];
    Verb::new(name, ATTACKS, WORDS, |_, args| Ok(Action::Coup(args.unit(0), args.unit(1))))
        .taking(DETAILS)
}

pub static ALL: &[Verb] = &[
    Verb::new("round", OTHERS, &[Number], |_, args| match args.number {
        0 => Err(Problem::new(args.end, "rounds are counted from 1")),
        number => Ok(Action::Round(number)),
    })
    .timed(Boundary)
    .taking(&[&[&PRIORITY]])
    .concerning_all(B::DEPLOYING),
    Verb::new(
        "group",
        OTHERS,
        &[Unit(Either, B::NOTHING), Word(&["with"]), Units(Friend, B::ACTING)],
        |_, args| Ok(Action::Group(args.unit(0), args.units(1))),
    )
    .taking(&[&[&APART]]),
    alone!("activate", OTHERS, B::NOTHING, Activate).also(&["activates"]).taking(ACTING),
    moving!("move", B::MOVING, Move).also(&["moves"]),
    moving!("take-cover", B::MOVING, TakeCover),
    moving!("crawl", B::MOVING, Crawl),
    moving!("run", B::FLEEING, RunForCover).also(&["run-for-cover"]).taking(FLEEING),
    moving!("retreat", B::MOVING.and(B::FLEEING), Retreat).taking(FLEEING),
    moving!("consolidate", B::FLEEING, Consolidate),
    alone!("aim", OTHERS, B::SHOOTING, Aim).also(&["aims"]).taking(ACTING),
    alone!("stand", MOVES, B::MOVING, Stand).also(&["stands"]).taking(ACTING),
    Verb::new(
        "operate",
        OTHERS,
        &[Unit(Either, B::MOVING), ChoiceOrFirst(&[&["simple"], &["basic"], &["double"]])],
        |_, args| {
            Ok(Action::Operate(
                args.unit(0),
                [Cost::Simple, Cost::Basic, Cost::Double][args.choice],
            ))
        },
    )
    .taking(ACTING),
    Verb::new("reload", CHECKS, &[Unit(Either, B::SHOOTING), Weapon], |_, args| {
        Ok(Action::Reload(args.unit(0), args.weapon(0).ok_or_else(|| args.expected("a weapon"))?))
    })
    .taking(&[&[&AMMO], ACTIVATING, HARM, TESTS]),
    Verb::new("shoot", ATTACKS, SHOT, |game, args| volley(game, &args, false))
        .also(&["shoots", "fire", "fires"])
        .taking(SHOOTING)
        .catching(B::SHOT),
    Verb::new("blind-fire", ATTACKS, SHOT, |game, args| volley(game, &args, true))
        .taking(SHOOTING)
        .catching(B::SHOT),
    Verb::new("overwatch", ATTACKS, SHOT, |game, args| volley(game, &args, false))
        .using("Overwatch")
        .taking(SHOOTING)
        .catching(B::SHOT),
    Verb::new("charge", CHARGES, CHARGE, |_, args| Ok(Action::Charge(args.unit(0), args.units(1))))
        .also(&["charges"])
        .taking(&[&[&RANGE, &LIT, &D3, &ROLL], ACTIVATING, HARM, TESTS]),
    Verb::new("fight", ATTACKS, &blows(B::NOTHING), |game, args| bout(game, &args, false))
        .also(&["fights"])
        .taking(FIGHTING)
        .catching(B::FOUGHT),
    Verb::new("react", ATTACKS, &blows(B::REACTING), |game, args| bout(game, &args, true))
        .also(&["reacts", "reaction"])
        .timed(Reaction)
        .taking(FIGHTING)
        .catching(B::FOUGHT),
    coup("coup"),
    coup("coup-de-grace"),
    Verb::new("fall", MOVES, &[Unit(Either, B::MOVING.and(B::SHOT)), Inches], |_, args| {
        Ok(Action::Fall(
            args.unit(0),
            args.inches.ok_or_else(|| args.expected("a height in inches"))?,
        ))
    })
    .also(&["falls"])
    .taking(&[&[&TO], HARM, TESTS]),
    alone!("nerve", CHECKS, B::CHECKS.and(B::FLEEING), Nerve)
        .taking(&[&[&FRIENDS, &ROLL, &RUN, &MOVED, &TO, &APART], TESTS]),
    Verb::new("bottle", CHECKS, &[Player(B::CHECKS), Flag("voluntarily")], |_, args| {
        Ok(Action::Bottle(args.player, args.flag))
    })
    .taking(&[&[&ROLL]]),
    alone!("flee", CHECKS, B::CHECKS, Flee)
        .taking(&[&[&ROLL, &LEADS, &APART], TESTS])
        .catching(B::CHECKS),
    alone!("recover", CHECKS, B::CHECKS, Recover)
        .also(&["recovery"])
        .taking(&[&[&ASSIST, &INJURY, &APART, &NEAR], TESTS])
        .catching(B::CHECKS),
    Verb::new("rally", CHECKS, &[Unit(Either, B::CHECKS), Flag("broken")], |_, args| {
        Ok(Action::Rally(args.unit(0)))
    })
    .taking(&[&[&FRIENDS, &ROLL, &APART], TESTS]),
    Verb::new("use", OTHERS, &[Unit(Either, B::ACTING), Rule(B::ACTING)], |_, args| {
        Ok(Action::Use(args.unit(0), args.units(1).first().copied()))
    })
    .also(&["uses"])
    .taking(&[&[&RANGE, &D3, &BLOCKED, &BEHIND], ACTIVATING, HARM, TESTS]),
    Verb::new("smoke", OTHERS, &[], |_, _| Ok(Action::Clouds)).taking(&[&[&ROLL]]),
    alone!("upkeep", CHECKS, B::CHECKS, Upkeep).taking(&[HARM, TESTS]),
];

fn check_one_way(args: &Args, key: &str) -> Result<(), Problem> {
    match args.groups[..] {
        [ref first, _, ..] if first.section == 0 => {
            Err(Problem::new(args.end, format!("name weapons by `with` or by `{key}:`, not both")))
        }
        _ => Ok(()),
    }
}

/// With no weapon named, the action with each of the fighter's weapons of a kind.
fn with_each(
    game: &Necromunda,
    args: &Args,
    is_of_kind: impl Fn(&Arm) -> bool,
    action: impl Fn(WeaponId) -> Action,
) -> Option<Action> {
    let carried = game[args.unit(0)].guns.iter().map(|gun| gun.weapon);
    let weapons: Vec<WeaponId> = carried.filter(|&weapon| is_of_kind(game.arm(weapon))).collect();
    match weapons[..] {
        [] => None,
        [only] => Some(action(only)),
        _ => Some(Action::AnyOf(weapons.into_iter().map(action).collect())),
    }
}

fn volley(game: &Necromunda, args: &Args, blind: bool) -> Result<Action, Problem> {
    check_one_way(args, "fire")?;
    let (shooter, target) = (args.unit(0), (!args.flag).then(|| args.unit(1)));
    let shoot = |guns| Action::Shoot(Volley { shooter, guns, blind });
    if args.groups.is_empty() {
        let implied = with_each(
            game,
            args,
            |arm| arm.melee.is_none() || arm.fires.is_some(),
            |weapon| shoot(vec![Barrel { section: 0, weapon, target }]),
        );
        return implied.ok_or_else(|| args.expected("`with WEAPON`"));
    }
    if args.groups.iter().any(|group| group.count > Some(1)) {
        return Err(Problem::new(args.end, "each weapon has dice of its own")
            .help("give each a `fire:` line"));
    }
    let named = |group: &WeaponGroup| {
        Some(Barrel {
            section: group.section,
            weapon: group.weapon.as_ref()?.profiles[0],
            target: group.target.or(target),
        })
    };
    Ok(shoot(args.groups.iter().filter_map(named).collect()))
}

fn bout(game: &Necromunda, args: &Args, reaction: bool) -> Result<Action, Problem> {
    check_one_way(args, "strike")?;
    let (attacker, target) = (args.unit(0), args.unit(1));
    let fight = |groups| Action::Fight(Bout { attacker, groups, reaction });
    if args.groups.is_empty() {
        let with = |weapon| fight(vec![Attacks { section: 0, dice: None, weapon, target }]);
        let is_melee = |arm: &Arm| arm.melee.or(arm.sidearm).is_some() || arm.blank;
        let has_blade = game[attacker]
            .guns
            .iter()
            .any(|gun| game.arm(gun.weapon).melee.is_some() || game.arm(gun.weapon).blank);
        let implied = with_each(game, args, is_melee, |weapon| with(Some(weapon)));
        return Ok(implied.filter(|_| has_blade).unwrap_or_else(|| with(None)));
    }
    let named = args.groups.iter().map(|group| Attacks {
        section: group.section,
        dice: group.count,
        weapon: group.weapon.as_ref().map(|name| name.profiles[0]),
        target: group.target.unwrap_or(target),
    });
    Ok(fight(named.collect()))
}

#[test]
fn unreadable_actions_say_what_to_write() {
    use crate::bench::*;
    let refuses =
        |action: &str, words| BENCH.refuses(&format!("{action}\n{}", cast("knife")), words);
    refuses("round 0", "counted from 1");
    refuses("move kade -2", "unexpected");
    refuses("shoot kade at grim", "`with WEAPON`");
    refuses("shoot kade at grim with stub and stub", "`fire:`");
    refuses("move kade\nfire: stub", "no groups of weapons");
    refuses("state kade stub empty", "doesn't carry");
    BENCH.check(&format!("end turn # query\n{}", cast("knife")));
}
