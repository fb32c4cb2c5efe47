//! Catching fire, and a burning fighter's activation.

use super::Fires;
use crate::prelude::*;
use crate::procedures::{hits, movement, paths};
use crate::profile::Strength;

pub const RULE: RuleId = "necromunda.blaze";

/// A reading of what the 2017 text leaves open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    None,
    BurnPins,
    EngagedRuns,
    EngagedStays,
}

/// What the revision in force says. A log may start with a fighter on fire and no weapon that has
/// the rule, so this can't be in the rule's clauses.
pub struct Reading {
    /// Whether the hit and the run come before the roll to put the fire out.
    burns_first: bool,
    /// Whether the fighter has no action even if that roll succeeds, and can't hide.
    is_engulfing: bool,
    rolls_for_each_hit: bool,
    pub may_react: bool,
    doubt: Doubt,
}

pub fn reading(cx: &Cx) -> Reading {
    let name = cx.muster.ruleset.revision_name(RULE).unwrap_or_default();
    Reading {
        burns_first: matches!(name, "2018" | "2023"),
        is_engulfing: name == "2023",
        rolls_for_each_hit: name == "2017-each-hit",
        may_react: name == "2018",
        doubt: match name {
            "2017-burn-pins" => Doubt::BurnPins,
            "2017-engaged-runs" => Doubt::EngagedRuns,
            "2017-engaged-stays" => Doubt::EngagedStays,
            _ => Doubt::None,
        },
    }
}

/// Whether flames keep a fighter from hiding.
pub fn gives_away(cx: &mut Cx, fighter: &Fighter) -> bool {
    let is_seen = cx.is(fighter.burning) && reading(cx).is_engulfing;
    if is_seen {
        cx.working().fired(RULE, say!("the flames give {} away", fighter.id));
    }
    is_seen
}

/// Plays the activation of a burning fighter, and says whether actions may follow.
pub fn burn(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow<bool> {
    cx.played_native(RULE, Native::Blaze);
    match reading(cx) {
        Reading { burns_first: true, is_engulfing, .. } => {
            Ok(burn_first(game, cx, fighter)? && !is_engulfing)
        }
        Reading { doubt, .. } => douse_first(game, cx, fighter, doubt),
    }
}

pub fn ignite(cx: &mut Cx, strike: &Strike, landed: Landed, rule: RuleId) -> Flow<Fires> {
    let dice = if reading(cx).rolls_for_each_hit { landed.hits } else { 1 };
    let (victim, ask) = (strike.victim, strike.ask(&keys::BLAZE, rule));
    if cx.is(victim.out) {
        return Ok(Err(say!("{} is Out of Action, and can't catch fire", victim.id)));
    }
    if let Some(suit) = strike.defending().denied(cx, Value::CatchFire) {
        cx.rolls().allow(ask);
        return Ok(Err(say!("{} keeps {} from catching fire", suit.printed, victim.id)));
    }
    if cx.facts().pool_size(ask).is_none_or(|it| it == 0) && cx.is(victim.burning) {
        return Ok(Err(say!("{} is already on fire", victim.id)));
    }
    let need =
        strike.attacking().map_or(7, |scene| scene.value(cx, Value::Ignition, 7)).clamp(1, 7) as u8;
    if cx.rolls().test(ask, dice, need, Cuts::NONE)?.at_least(need) == 0 {
        return Ok(Err(say!("{} doesn't catch fire", victim.id)));
    }
    victim.ignite(cx);
    Ok(Ok(say!("{} catches fire", victim.id)))
}

fn douse_first(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, doubt: Doubt) -> Flow<bool> {
    let dropped = drops(cx, fighter);
    if douse(game, cx, fighter, if dropped { 4 } else { 0 })? {
        return Ok(!dropped);
    }
    scorch(game, cx, fighter)?;
    if doubt == Doubt::BurnPins && game.is_active(cx, fighter) {
        put_status(cx, fighter.pinned, true);
    }
    if cx.is(fighter.out) || fighter.is_prone(cx) {
        return Ok(false);
    }
    let leaves_combat = doubt == Doubt::EngagedRuns
        || doubt != Doubt::EngagedStays
            && (cx.facts().mentions(&keys::RUN) || cx.facts().mentions(&keys::SCATTER));
    if leaves_combat || !game.is_engaged(cx, fighter) {
        run(game, cx, fighter)?;
    }
    Ok(false)
}

fn burn_first(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow<bool> {
    scorch(game, cx, fighter)?;
    if cx.is(fighter.out) {
        return Ok(false);
    }
    if cx.is(fighter.down) {
        // Already Prone, so there is nothing to choose.
    } else if !game.is_engaged(cx, fighter) {
        put_status(cx, fighter.pinned, false);
        run(game, cx, fighter)?;
        drops(cx, fighter);
    } else if cx.facts().number(keys::DROP.by(RULE).about(fighter.id, true)) == Some(1) {
        cx.faults()
            .breach(RULE, say!("{} is Engaged, and can't drop to the ground", fighter.id))?;
    }
    let bonus = if fighter.is_prone(cx) { 2 } else { 0 };
    douse(game, cx, fighter, bonus)
}

fn drops(cx: &mut Cx, fighter: &Fighter) -> bool {
    let dropped = facts::is_so(cx, &keys::DROP, (fighter.id, true), RULE);
    if dropped && !cx.is(fighter.down) {
        put_status(cx, fighter.pinned, true);
        cx.working().fired(RULE, say!("{} drops to the ground, and is Pinned", fighter.id));
    }
    dropped
}

fn douse(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, prone: i32) -> Flow<bool> {
    cx.working().caused_by(RULE);
    let active = |cx: &mut Cx, friend: &Fighter| game.is_active(cx, friend);
    let helpers = facts::helping(game, cx, (&keys::HELPERS, RULE), (fighter, 1), active)?;
    let (ask, need) = (keys::DOUSE.by(RULE).about(fighter.id, true), (6 - helpers - prone).max(1));
    let friends = Count(helpers, "helper");
    cx.working().fired(
        RULE,
        say!("with {} and +{} for lying down, the fire goes out on {}+", friends, prone, need),
    );
    let certain = need == 1 && cx.facts().pool_size(ask).is_none_or(|it| it == 0);
    let doused = certain || cx.rolls().passes(ask, need as u8)?;
    if doused {
        put_status(cx, fighter.burning, false);
    }
    cx.working().fired(
        RULE,
        say!("{} {}", fighter.id, if doused { "is no longer on fire" } else { "burns on" }),
    );
    Ok(doused)
}

fn scorch(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    cx.working().fired(RULE, say!("the fire hits {} at Strength 3, AP -1, Damage 1", fighter.id));
    let fire = Arm::plain("the fire", Strength::Fixed(3), -1, 1);
    hits::resolve(cx, &Strike::hazard(game, fighter, &fire), &[0]).map(drop)
}

fn run(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    let scatter = keys::SCATTER.by(RULE).about(fighter.id, true);
    let inches = if !cx.facts().mentions(&keys::RUN) && cx.facts().pool_size(scatter) > Some(0) {
        cx.rolls().scatter(scatter, 2, false)?.inches
    } else {
        cx.rolls().scatter(scatter, 0, false)?;
        Some(cx.rolls().total(keys::RUN.by(RULE).about(fighter.id, true), 2)?)
    };
    let most = Inches::whole(inches.unwrap_or(12));
    cx.working().fired(RULE, say!("{} runs {} in a random direction", fighter.id, most));
    game.disengage(cx, fighter);
    movement::stir(game, cx, fighter)?;
    paths::stumble(game, cx, fighter, inches, RULE)
}

#[test]
fn a_hit_ignites_without_wounding() {
    gun(
        "Blaze",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 1
           blaze: 4
           => grim burning, grim took 0",
    );
    gun(
        "Blaze",
        "shoot kade at grim with it # breach: necromunda.blaze
           hit: 3
           firepower: 1
           blaze: 4",
    );
}

#[test]
fn the_chart_of_putting_it_out() {
    let rows = [
        ("2017", "no", [6, 5, 4, 3]),
        ("2017", "yes", [2, 1, 1, 1]),
        ("2023", "yes", [4, 3, 2, 1]),
    ];
    let crowd = "unit a: bo, 1 ganger\nunit b: bo, 1 ganger\nstate grim burning\nactivate grim";
    for (edition, drop, needs) in rows {
        for (helpers, need, die) in
            (0..4).flat_map(|it| (1..=6).map(move |die| (it, needs[it], die)))
        {
            let burn = if edition == "2023" || die < need { "wound: 1" } else { "" };
            let runs = edition == "2023" || die < need && drop == "no";
            let run = if runs { "scatter: hit\nrun: 7" } else { "" };
            let not = if die < need { "" } else { "not" };
            play(&format!(
                "game necromunda-{edition}\n{crowd}\nhelpers: {helpers}\ndrop: {drop}
                 douse: {die}\n{burn}\n{run}\n=> grim {not} burning"
            ));
        }
    }
}

#[test]
fn only_an_active_friend_helps() {
    play(
        "state grim burning, vex pinned
         activate grim # breach: necromunda.blaze
           helpers: 1
           douse: 5",
    );
}

#[test]
fn dropping_takes_both_actions() {
    play(
        "state grim burning
         activate grim
           drop: yes
           douse: 2
         stand grim # breach: necromunda.blaze",
    );
}

#[test]
fn the_editions_differ_on_acting_afterwards() {
    play(
        "state grim burning
         activate grim
           douse: 6
         move grim 5
         move grim 5",
    );
    play(
        "game necromunda-2023
         state grim burning, grim pinned
         activate grim
           wound: 1
           scatter: arrow 3 4
           douse: 6
           => grim not burning, grim not pinned
         move grim # breach: necromunda.blaze",
    );
}

#[test]
fn a_burning_fighter_makes_no_reaction_attacks() {
    blade(
        "",
        "state grim burning
         fight kade at grim with it
           hit: 1
         react grim at kade with sword # breach: necromunda.blaze
           hit: 1 1",
    );
    blade(
        "",
        "ruleset revision necromunda.blaze: 2018
         state grim burning
         fight kade at grim with it
           hit: 1
         react grim at kade with sword
           hit: 1 1",
    );
}

#[test]
fn the_fire_cannot_be_sat_out() {
    play(
        "state grim burning
         round 1
         move kade
         round 2 # breach: necromunda.blaze",
    );
}

#[test]
fn the_open_readings() {
    play(
        "ruleset revision necromunda.blaze: 2017-burn-pins
         state grim burning
         activate grim
           douse: 1
           wound: 1
           => grim pinned",
    );
    blade(
        "",
        "ruleset revision necromunda.blaze: 2017-engaged-stays
         state grim burning
         activate grim # breach
           douse: 1
           wound: 1
           run: 7",
    );
    gun(
        "Blaze, Rapid Fire (1)",
        "ruleset revision necromunda.blaze: 2017-each-hit
         shoot kade at grim with it
           hit: 4
           firepower: 2
           wound: 1 1
           blaze: 1 4
           => grim burning",
    );
}
