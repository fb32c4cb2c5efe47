//! Reading the words of an action.

use provost_engine::{Phrase, Problem, WeaponId, WeaponName};

use crate::prelude::*;
use crate::procedures::activation::Cost;
use crate::procedures::fight::{Attacks, Bout};
use crate::procedures::movement::Gait;
use crate::procedures::shoot::Volley;

pub enum Action {
    Round(i32),
    Group(UnitId, Vec<UnitId>),
    Activate(UnitId),
    Move(UnitId, Gait, Option<Inches>),
    Aim(UnitId),
    Stand(UnitId),
    Operate(UnitId, Cost),
    Reload(UnitId, WeaponName),
    Shoot(Volley),
    Charge(UnitId, Vec<UnitId>),
    Fight(Bout),
    Coup(UnitId, UnitId),
    Fall(UnitId, Inches),
    Nerve(UnitId),
    /// With whether the player chose to fail.
    Bottle(PlayerId, bool),
    Flee(UnitId),
    Recover(UnitId),
    Rally(UnitId),
    Smoke,
}

#[rustfmt::skip]
pub const VERBS: &[&str] = &[
    "round", "group", "activate", "move", "take-cover", "crawl", "run", "retreat", "consolidate",
    "aim", "stand", "operate", "reload", "shoot", "blind-fire", "charge", "fight", "react", "coup",
    "coup-de-grace", "fall", "nerve", "bottle", "flee", "recover", "rally", "smoke",
];

pub fn read(
    game: &Necromunda,
    verb: &str,
    words: &mut Phrase,
    sections: &mut [Phrase],
) -> Result<Option<Action>, Problem> {
    let moving = |words: &mut Phrase, gait| Ok(Action::Move(words.unit()?, gait, words.inches()?));
    let action = match verb {
        "shoot" | "blind-fire" => {
            return volley(words, sections, verb == "blind-fire").map(|it| Some(Action::Shoot(it)));
        }
        "fight" | "react" => {
            return bout(game, words, sections, verb == "react").map(|it| Some(Action::Fight(it)));
        }
        "round" => match words.number()? {
            0 => return Err(Problem::new(words.last_place(), "rounds are counted from 1")),
            number => Action::Round(number),
        },
        "group" => Action::Group(words.unit()?, several(words, "with")?),
        "activate" => Action::Activate(words.unit()?),
        "move" => moving(words, Gait::Move)?,
        "take-cover" => moving(words, Gait::TakeCover)?,
        "crawl" => moving(words, Gait::Crawl)?,
        "run" => moving(words, Gait::RunForCover)?,
        "retreat" => moving(words, Gait::Retreat)?,
        "consolidate" => moving(words, Gait::Consolidate)?,
        "aim" => Action::Aim(words.unit()?),
        "stand" => Action::Stand(words.unit()?),
        "operate" => {
            let who = words.unit()?;
            let cost =
                if words.is_done() { 0 } else { words.choice(&["simple", "basic", "double"])? };
            Action::Operate(who, [Cost::Simple, Cost::Basic, Cost::Double][cost])
        }
        "reload" => {
            let who = words.unit()?;
            Action::Reload(who, words.weapon(who)?)
        }
        "charge" => Action::Charge(words.unit()?, several(words, "at")?),
        "coup" | "coup-de-grace" => {
            let who = words.unit()?;
            words.expect("at")?;
            Action::Coup(who, words.unit()?)
        }
        "fall" => {
            let who = words.unit()?;
            Action::Fall(who, words.inches()?.ok_or_else(|| words.expected("a height in inches"))?)
        }
        "nerve" => Action::Nerve(words.unit()?),
        "bottle" => Action::Bottle(words.player()?, words.eat("voluntarily")),
        "flee" => Action::Flee(words.unit()?),
        "recover" => Action::Recover(words.unit()?),
        "rally" => {
            let who = words.unit()?;
            words.eat("broken");
            Action::Rally(who)
        }
        "smoke" => Action::Smoke,
        _ => return Ok(None),
    };
    match sections.first() {
        Some(section) => {
            Err(Problem::new(section.rest_place(), format!("`{verb}` has no weapon groups")))
        }
        None => Ok(Some(action)),
    }
}

/// Reads `with vex and mog`.
fn several(words: &mut Phrase, joiner: &str) -> Result<Vec<UnitId>, Problem> {
    words.expect(joiner)?;
    let mut units = vec![words.unit()?];
    while !words.is_done() {
        let _ = words.eat(",") | words.eat("and");
        let unit = words.unit()?;
        if units.contains(&unit) {
            return Err(Problem::new(words.last_place(), "this fighter is named twice"));
        }
        units.push(unit);
    }
    Ok(units)
}

fn weapon(words: &mut Phrase, who: UnitId) -> Result<WeaponId, Problem> {
    Ok(words.weapon_profile(who)?.profiles[0])
}

fn one_way(words: &Phrase, key: &str) -> Problem {
    Problem::new(words.last_place(), format!("name weapons by `with` or by `{key}:`, not both"))
}

fn volley(words: &mut Phrase, sections: &mut [Phrase], blind: bool) -> Result<Volley, Problem> {
    let shooter = words.unit()?;
    words.expect("at")?;
    let target = if !words.at_piece() && words.eat("point") { None } else { Some(words.unit()?) };
    let mut weapons = Vec::new();
    if sections.is_empty() {
        words.expect("with")?;
        weapons.push((0, weapon(words, shooter)?));
        if words.eat("and") {
            let help = "start each weapon's dice with a `fire: WEAPON` line";
            return Err(Problem::new(words.last_place(), "`with` names one weapon").help(help));
        }
    } else if words.eat("with") {
        return Err(one_way(words, "fire"));
    }
    for (section, line) in (1..).zip(sections) {
        weapons.push((section, weapon(line, shooter)?));
        line.end()?;
    }
    Ok(Volley { shooter, target, weapons, blind })
}

fn bout(
    game: &Necromunda,
    words: &mut Phrase,
    sections: &mut [Phrase],
    reaction: bool,
) -> Result<Bout, Problem> {
    let attacker = words.unit()?;
    words.expect("at")?;
    let target = words.unit()?;
    let wielded = |words: &mut Phrase| match !words.at_weapon() && words.eat("unarmed") {
        true => Ok(None),
        false => weapon(words, attacker).map(Some),
    };
    let mut groups = Vec::new();
    if sections.is_empty() {
        let mut carried = game[attacker].guns.iter().map(|gun| gun.weapon);
        let armed = |it: WeaponId| game.arm(it).is(Quality::Melee) || game.arm(it).blank;
        let weapon = match words.eat("with") {
            true => wielded(words)?,
            false if !carried.any(armed) => None,
            false => return Err(words.expected("`with WEAPON` or `with unarmed`")),
        };
        groups.push(Attacks { section: 0, dice: None, weapon, target });
    } else if words.eat("with") {
        return Err(one_way(words, "strike"));
    }
    for (section, line) in (1..).zip(sections) {
        let (dice, weapon) = (line.count()?, wielded(line)?);
        let target = if line.eat("at") { line.unit()? } else { target };
        line.end()?;
        groups.push(Attacks { section, dice, weapon, target });
    }
    Ok(Bout { attacker, groups, reaction })
}

#[test]
fn unreadable_actions_say_what_to_write() {
    let refuses =
        |action: &str, words| BENCH.refuses(&format!("{action}\n{}", cast("knife")), words);
    refuses("round 0", "counted from 1");
    refuses("move kade -2", "unexpected");
    refuses("fight kade at grim", "`with WEAPON`");
    refuses("shoot kade at grim with stub and stub", "fire: WEAPON");
    refuses("move kade\nfire: stub", "no weapon groups");
    refuses("state kade stub empty", "doesn't carry");
}
