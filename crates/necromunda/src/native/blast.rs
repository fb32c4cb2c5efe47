//! Blast markers.

use provost_engine::Muster;
use provost_engine::geometry::{Answer, Outline, Point};

use crate::measure::Crowd;
use crate::prelude::*;
use crate::procedures::shoot::{Share, Shot};
use crate::procedures::{aiming, ammo, targeting};

/// The marker's width, if the trait gives just one.
pub fn width(muster: &Muster, held: Held) -> Option<i32> {
    let text = muster.name(held.text).trim_end_matches(['"', '\'', '’', '”', ' ']);
    Inches::parse(text).map(|it| it.0).filter(|&it| it > 0)
}

/// Where the marker's centre was put, and how far from there it may really have been.
fn placement(
    game: &Necromunda,
    cx: &mut Cx,
    shot: &Shot,
    rule: RuleId,
) -> Flow<Option<(Point, i32)>> {
    let base = shot.target.and_then(|it| measure::start(cx, &game[it]));
    let Some((point, _, place)) = cx.point(keys::MARKER.by(rule)) else {
        return Ok(base.map(|it| (it.point(), survey::radius(&it))));
    };
    if let Some((target, base)) = shot.target.zip(base) {
        let off = Inches(base.gap_to_point(point));
        if cx.at_most(off, Inches(0)) == Answer::No {
            cx.faults().hint("to put it anywhere else, shoot `at point`");
            cx.faults().breach_at(
                place,
                rule,
                say!("the marker's centre is {} off {}'s base", off, target),
            )?;
            return Ok(None);
        }
    }
    Ok(Some((point, 0)))
}

fn beneath(
    game: &Necromunda,
    cx: &mut Cx,
    held: Held,
    (point, slack): (Point, i32),
) -> Option<Crowd> {
    let (muster, centre) = (cx.muster, survey::dot(point));
    let marker = Outline::Round { across: width(muster, held)? }.at(point, 0);
    Some(measure::crowd(cx, &game.fighters, |it| {
        survey::under(muster, (&marker, &centre), slack, it)
    }))
}

/// What becomes of a marker whose shot missed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Landing {
    Dud,
    OnTheFirer,
    /// So many inches off, if the log says.
    Away(Option<i32>),
}

fn scatter(cx: &mut Cx, shot: &Shot, rule: RuleId) -> Flow<Landing> {
    let roll = cx.rolls().scatter(keys::SCATTER.by(rule), 1, false)?;
    let misfires = roll.on_target
        && roll.inches.map_or_else(|| cx.forks().option(2) == 1, |inches| inches == 1);
    Ok(if !misfires {
        Landing::Away(roll.inches)
    } else if cx.rolls().passes(keys::MISFIRE.by(rule), 2)? {
        cx.working().fired(rule, say!("the shot is a dud"));
        Landing::Dud
    } else {
        cx.working().fired(rule, say!("the shot goes off on {}", shot.shooter.id));
        Landing::OnTheFirer
    })
}

pub fn burst(cx: &mut Cx, shot: &Shot, held: Held) -> Flow<Vec<Share>> {
    let (game, rule) = (shot.scene.game, held.id);
    let (seen, face) = aiming::take_aim(cx, shot)?;
    targeting::check_covered(cx, shot)?;
    let mut markers = ammo::fire(cx, &shot.scene, shot.arm, shot.gun)?;
    // A log places only one marker, so who is under those of a burst is on trust.
    let mut spot = placement(game, cx, shot, rule)?.filter(|_| seen.in_range && markers == 1);
    let placed = spot;
    let mut centre = shot.target.filter(|_| face.is_some());
    let mut inches = Some(0);
    if face.is_none() {
        let landings = (0..markers).map(|_| scatter(cx, shot, rule));
        let mut landings = landings.collect::<Flow<Vec<Landing>>>()?;
        landings.retain(|&landing| landing != Landing::Dud);
        let Some(&first) = landings.first() else { return Ok(Vec::new()) };
        markers = landings.len() as i32;
        if let Landing::Away(length) = first {
            inches = length;
        }
        if landings.contains(&Landing::OnTheFirer) {
            (centre, inches) = (Some(shot.shooter.id), Some(0));
            let base = measure::start(cx, shot.shooter).filter(|_| markers == 1);
            spot = base.map(|base| (base.point(), 0));
        } else {
            let way =
                cx.facts().number(keys::BEARING.by(rule)).zip(inches.map(|it| it * survey::INCH));
            spot = spot.zip(way).and_then(|((from, slack), (bearing, length))| {
                let to = survey::scattered(cx.muster, from, bearing, length)?;
                // Where the start is uncertain, so is the place at which an edge stops it.
                let stopped = to != from.moved(bearing, length);
                (slack == 0 || !stopped).then_some((to, slack + survey::sway(length)))
            });
        }
    }
    if let Some((((to, _), (from, slack)), across)) = spot.zip(placed).zip(width(cx.muster, held)) {
        cx.lay(&Outline::Round { across }.at(to, 0), face.is_none().then_some(from), slack == 0);
    }
    if shot.natives.billows(game, cx, markers) {
        return Ok(Vec::new());
    }
    let key = if face.is_some() { &keys::COVERED } else { &keys::SCATTERED };
    if face.is_none() && cx.facts().each(key).next().is_none() {
        cx.forks().ask_the_table(key.by(rule), inches.unwrap_or(0))?;
    }
    let crowd = spot.and_then(|it| beneath(game, cx, held, it));
    let mut victims = facts::under(game, cx, (key, rule), centre, (crowd, "under the marker"))?;
    victims.extend(centre.filter(|it| !victims.contains(it)));
    victims.iter().try_for_each(|&it| targeting::check_present(cx, &game[it], rule))?;
    cx.working().fired(rule, say!("the blast hits {}", Count(victims.len() as i32, "fighter")));
    let (face, modifier, short) = (face.unwrap_or(0), seen.modifier, seen.short);
    let share = |victim| {
        let hits = if markers > 1 { cx.forks().option_in(1..=markers, 1) } else { 1 };
        Share { hits, face, modifier, short, ..Share::one(victim, Delivery::Blast) }
    };
    Ok(victims.into_iter().map(share).collect())
}

#[test]
fn a_miss_scatters() {
    gun(
        "Blast (3\")",
        "shoot kade at point with it
           covered: grim
           hit: 5
           firepower: 1
           scatter: arrow 3
           scattered: vex
           wound vex: 1
           => vex pinned, grim not pinned",
    );
}

#[test]
fn a_misfire_is_a_dud_or_hits_the_firer() {
    gun(
        "Blast (3\")",
        "shoot kade at grim with it
           hit: 1
           firepower: 1
           scatter: hit 1
           misfire: 2
           => nothing",
    );
    gun(
        "Blast (3\")",
        "shoot kade at grim with it
           hit: 1
           firepower: 1
           scatter: hit 1
           misfire: 1
           wound kade: 1
           => kade pinned",
    );
}

#[test]
fn cover_adds_to_the_save() {
    saves_on(4, "Mesh Armour", "Blast (3)", "cover: partial");
    saves_on(6, "Sv -", "Blast (3)", "cover: partial");
    saves_on(5, "Sv -", "Blast (3)", "cover: full");
}
