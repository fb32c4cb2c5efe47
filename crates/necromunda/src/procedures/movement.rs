//! The actions that move a fighter or change its stance.

use provost_engine::terms::Moments;
use provost_engine::{Ask, TO};

use super::activation::{self, Cost, Kind, Sequel};
use super::{checks, darkness, paths};
use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.movement";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    Move,
    TakeCover,
    Crawl,
    RunForCover,
    Retreat,
    /// The 2" after winning a fight.
    Consolidate,
}

impl Gait {
    pub fn moment(self) -> Moment {
        match self {
            Gait::Move => Moment::Moving,
            Gait::TakeCover => Moment::TakingCover,
            Gait::Crawl => Moment::Crawling,
            Gait::RunForCover => Moment::Running,
            Gait::Retreat => Moment::Retreating,
            Gait::Consolidate => Moment::Consolidating,
        }
    }
}

/// How far a move may go that isn't rolled for.
pub fn allowance(cx: &mut Cx, scene: &Scene, gait: Gait) -> Flow<Inches> {
    let base = match gait {
        Gait::Consolidate => Inches::whole(2),
        Gait::Move => scene.movement(cx, RULE)?,
        _ => Inches(scene.movement(cx, RULE)?.0 / 2),
    };
    Ok(scene.inches(cx, Value::MoveDistance, base))
}

/// How far a move goes that is so many dice.
pub fn roll_distance(cx: &mut Cx, scene: &Scene, ask: Ask, dice: i32) -> Flow<Inches> {
    let ask = ask.rerolled(scene.reroll(cx, Value::DistanceDice));
    let rolled = Inches::whole(cx.rolls().total(ask, dice)?);
    Ok(scene.inches(cx, Value::MoveDistance, rolled))
}

/// Whether a first Move is the start of a Run and Gun: by name, by its length, or for all the log says.
fn is_run_and_gun(cx: &mut Cx, scene: &Scene, length: Option<Inches>) -> Flow<bool> {
    let Some(held) =
        scene.given(cx, Value::RunAndGun).filter(|_| cx.get(scene.game.turn.actions) == 1)
    else {
        return Ok(false);
    };
    Ok(cx.rules().uses(held.id)
        || match length {
            Some(length) => length > allowance(cx, scene, Gait::Move)?,
            None => cx.forks().option(2) == 1,
        })
}

pub fn go(
    game: &Necromunda,
    cx: &mut Cx,
    fighter: &Fighter,
    gait: Gait,
    inches: Option<Inches>,
) -> Flow {
    let (kind, cost) = match gait {
        Gait::Move => (Kind::Move, Cost::Simple),
        Gait::TakeCover => (Kind::TakeCover, Cost::Basic),
        Gait::Crawl => (Kind::Crawl, Cost::Double),
        Gait::RunForCover => (Kind::RunForCover, Cost::Double),
        Gait::Retreat => (Kind::Retreat, Cost::Basic),
        Gait::Consolidate => (Kind::Consolidate, Cost::Free),
    };
    let scene = game.scene(fighter).when(gait.moment());
    let has_won = |cx: &mut Cx| match game.sequel(cx) {
        Sequel::Fought => true,
        Sequel::Finished | Sequel::Couped => scene.has(cx, Value::ConsolidateAfterCoup),
        _ => false,
    };
    // A free move may follow a Fight that was made in the enemy's activation.
    let interrupts = gait == Gait::Retreat && scene.has(cx, Value::Interrupts)
        || (gait == Gait::Consolidate || gait == Gait::Retreat && scene.has(cx, Value::IsFree))
            && fighter.take_mark(cx, Combat::Responded);
    if gait == Gait::Consolidate && !(interrupts || game.is_acting(cx, fighter) && has_won(cx)) {
        cx.faults().gap(RULE, say!("{} hasn't just fought", fighter.id))?;
    }
    if !interrupts {
        activation::enter(game, cx, fighter)?;
    }
    let earlier = cx.get(game.turn.made);
    let is_free = interrupts || gait == Gait::Retreat && scene.has(cx, Value::IsFree);
    if interrupts {
        activation::check_status(cx, &scene, kind)?;
    } else {
        activation::spend(cx, &scene, kind, cost)?;
    }
    // To the rules that bear on its length, this move hasn't been made yet.
    cx.set(game.turn.made, earlier);
    if gait == Gait::TakeCover {
        put_status(cx, fighter.pinned, true);
    }
    let breaks_off =
        gait == Gait::Retreat || gait == Gait::RunForCover && game.is_engaged(cx, fighter);
    let mut already_reacting = Vec::new();
    if is_free {
        mark(cx, fighter.combat, Combat::Withdrew as i32);
        already_reacting.extend(game.opponents(cx, fighter));
        already_reacting.retain(|&enemy| game[enemy].is_marked(cx, Combat::MayReact));
    }
    if breaks_off {
        expose(game, cx, fighter);
    }
    let rolled = matches!(gait, Gait::Retreat | Gait::RunForCover);
    let mut moved = if rolled { None } else { paths::arrive(cx, fighter)? };
    let length =
        inches.or(moved.as_ref().map(|moved| Inches(moved.farthest.0 - cx.muster.tolerance().0)));
    let is_running = gait == Gait::Move && is_run_and_gun(cx, &scene, length)?;
    let is_crawling = gait == Gait::RunForCover && fighter.is_prone(cx);
    let is_measured = length.is_some() || rolled && cx.placed_cell(fighter.id).is_some();
    let is_fixed = gait == Gait::Consolidate
        || is_measured && (!rolled || is_crawling) && fighter.stats.movement.is_some();
    let allowed = is_fixed.then(|| allowance(cx, &scene, gait)).transpose()?;
    let is_second = gait == Gait::Move && earlier & kind.bit() != 0;
    let also = [(is_running, Kind::RunAndGun), (is_second, Kind::SecondMove)];
    let also = also.into_iter().filter(|extra| extra.0).map(|extra| extra.1.bit());
    if !interrupts {
        cx.set(game.turn.made, also.fold(earlier | kind.bit(), |made, bit| made | bit));
    }
    stir(game, cx, fighter)?;
    cx.declared()?;
    let held = breaks_off && !break_off(cx, &scene)?;
    // They can still answer the Fight, which needs no test.
    for enemy in already_reacting.into_iter().filter(|_| held) {
        let marks = cx.get(game[enemy].combat);
        cx.set(game[enemy].combat, marks & !(Combat::Pursuing as i32));
    }
    let most = match gait {
        _ if held => Some(Inches(0)),
        Gait::Retreat => Some(roll_distance(cx, &scene, keys::ROLL.by(RULE), 1)?),
        Gait::RunForCover if !is_crawling => {
            Some(roll_distance(cx, &scene, keys::RUN.by(RULE), 2)?)
        }
        _ if is_measured => {
            Some(Inches(fighter.stat(cx, allowed, "M", RULE)?.0 * (1 + i32::from(is_running))))
        }
        _ => allowed,
    };
    if rolled && (!held || cx.facts().mentions(&TO)) {
        paths::ask_where(cx, (fighter.id, true), most.map_or(0, |it| it.0))?;
        moved = paths::arrive(cx, fighter)?;
    }
    paths::check_distance(cx, fighter, (inches, moved.as_ref()), most, RULE)?;
    if !held {
        paths::keep_clear(game, cx, fighter, moved.as_ref(), RULE)?;
    }
    match gait {
        Gait::Move => scene.happen(cx, Moment::Moves).map(drop),
        Gait::RunForCover => scene.happen(cx, Moment::Runs).map(drop),
        _ => Ok(()),
    }
}

/// Notes that a fighter has moved by itself, which brings it out of any hiding place.
pub fn stir(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    if cx.may_be_set(fighter.lurking) && cx.is(fighter.lurking) {
        darkness::reveal(cx, fighter);
    }
    game.scene(fighter).happen(cx, Moment::Stirs).map(drop)
}

/// Lets each opponent try for a reaction attack on a fighter who turns to leave.
pub fn expose(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) {
    for enemy in game.opponents(cx, fighter) {
        mark(cx, game[enemy].combat, Combat::MayReact as i32 | Combat::Pursuing as i32);
    }
}

pub fn break_off(cx: &mut Cx, scene: &Scene) -> Flow<bool> {
    let (game, fighter) = (scene.game, scene.fighter());
    let passed = checks::passes_initiative(cx, scene, RULE)?;
    if passed {
        game.disengage(cx, fighter);
    }
    cx.working().step(
        RULE,
        say!("{} {}", fighter.id, if passed { "breaks away" } else { "stays Engaged" }),
    );
    Ok(passed)
}

pub fn stand(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    activation::spend(cx, &game.scene(fighter).when(Moment::Standing), Kind::Stand, Cost::Basic)?;
    // A test to stand for free may be written here, after an `activate` line that lacked it.
    if cx.muster.could_change_for(fighter.id, None, Value::IsFree) {
        cx.rolls().allow(keys::INITIATIVE.by(RULE));
    }
    put_status(cx, fighter.pinned, false);
    cx.working().step(RULE, say!("{} stands up", fighter.id));
    cx.declared()
}

/// An action on a door, terminal, duct or casket, of which only the cost is checked.
pub fn operate(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, cost: Cost) -> Flow {
    let moments = Moments::NONE
        .and_if(cost == Cost::Simple, Moment::OperatingSimple)
        .and_if(cost == Cost::Basic, Moment::OperatingBasic);
    activation::spend(cx, &game.scene(fighter).during(moments), Kind::Operate, cost)?;
    // A duct takes a fighter any distance.
    paths::arrive(cx, fighter)?;
    cx.rolls().allow_section();
    cx.forks().trust();
    cx.declared()
}

#[test]
fn a_run_that_was_meant_as_a_double_move_is_told_how_to_be_written() {
    let log = "unit runner: ada, 1 ganger\nround 1\nrun runner 10\nrun: 5 5";
    let findings = crate::bench::BENCH.replay(log).findings;
    assert!(format!("{findings:?}").contains("write `move` twice"), "{findings:?}");
}

#[test]
fn each_move_has_its_distance() {
    play("move kade 5.5 # breach: necromunda.movement");
    play(
        "take-cover kade 2.5
           => kade pinned
         stand kade
           => kade not pinned",
    );
    play(
        "state kade broken
         run kade 8 # breach
           run: 3 4",
    );
    play(
        "move kade 3 # breach
           apart grim: 0.5",
    );
}

#[test]
fn a_retreat_risks_reactions() {
    blade(
        "",
        "retreat kade 3
           initiative: 4
           roll: 3
           => kade not engaged
         react grim at kade with sword
           initiative: 3
           hit: 3 1
           wound: 1",
    );
    blade(
        "",
        "retreat kade
           initiative: 3
         react grim at kade with sword # breach
           initiative: 2
           hit: 1 1",
    );
}
