//! The claims that are Necromunda's own.

use provost_engine::{Claim, Phrase, Problem, WeaponId};

use crate::prelude::*;

pub fn read(
    game: &Necromunda,
    fighter: &Fighter,
    words: &mut Phrase,
) -> Result<Option<Vec<Claim>>, Problem> {
    let mut ahead = words.clone();
    ahead.eat("second");
    ahead.word();
    let _ = ahead.eat("is") | ahead.eat("not");
    if matches!(ahead.peek(), Some("empty" | "jammed" | "spent")) {
        return ammunition(game, fighter, words).map(Some);
    }
    words.eat("is");
    let yes = !words.eat("not");
    let is = |cell| vec![Claim::Is(cell, yes.into())];
    Ok(match (words.word().unwrap_or_default(), words.peek()) {
        ("flesh", _) if yes => Some(vec![Claim::Is(fighter.flesh, words.number()?)]),
        ("dead", _) => Some(is(fighter.out)),
        ("ready", _) => Some(vec![Claim::Is(fighter.activated, (!yes).into())]),
        ("hidden", _) => Some(is(fighter.hidden)),
        ("revealed", _) => Some(vec![Claim::Is(fighter.hidden, (!yes).into())]),
        ("bottled", _) => Some(is(game.gangs[fighter.player.index()].bottled)),
        ("fled", _) if yes => Some([is(fighter.fled), is(fighter.out)].concat()),
        ("engaged", Some(_)) => {
            words.eat("with");
            let enemy = &game[words.unit()?];
            let contact = fighter.contact(enemy.id);
            let contact = contact.ok_or(Problem::new(words.last_place(), "only enemies engage"))?;
            let both = [contact, fighter.engaged, enemy.engaged].map(is).concat();
            Some(if yes { both } else { is(contact) })
        }
        _ => None,
    })
}

fn ammunition(
    game: &Necromunda,
    fighter: &Fighter,
    words: &mut Phrase,
) -> Result<Vec<Claim>, Problem> {
    let copy = usize::from(!words.at_weapon() && words.eat("second"));
    let mut name = words.weapon_word(fighter.id)?;
    words.eat("is");
    let yes = !words.eat("not");
    let state = words.choice(&["empty", "jammed", "spent"])?;
    // A whole weapon is loaded without its Limited ammunition, and empty whatever its blade.
    let counts =
        |id: &WeaponId| if yes { game.arm(*id).ammo != Some(0) } else { !game.arm(*id).is_limited };
    if name.profiles.iter().any(counts) {
        name.profiles.retain(|id| counts(id));
    }
    let mut claims = Vec::new();
    for gun in
        fighter.guns.iter().filter(|it| it.copy == copy && name.profiles.contains(&it.weapon))
    {
        claims.push(Claim::Is([gun.empty, gun.jammed, gun.spent][state], yes.into()));
        claims.extend((yes && state > 0).then_some(Claim::Is(gun.empty, 1)));
    }
    match claims.is_empty() {
        true => Err(Problem::new(name.place, "the fighter doesn't carry this weapon")),
        false => Ok(claims),
    }
}

/// Draws out what the claims just made true imply.
pub fn tidy(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) {
    let says = |cx: &Cx, cell| cx.is_claimed(cell, 1);
    let stays = [fighter.down, fighter.webbed, fighter.pinned].into_iter().any(|it| says(cx, it));
    if says(cx, fighter.out) || !stays && cx.has_changed(fighter.out) && cx.is(fighter.out) {
        game.remove(cx, fighter);
    } else if says(cx, fighter.down) || says(cx, fighter.webbed) {
        cx.reset(fighter.out, false);
        game.put_down(cx, fighter);
    } else if says(cx, fighter.pinned) {
        cx.reset(fighter.out, false);
        cx.reset(fighter.down, false);
    } else if cx.is_claimed(fighter.engaged, 0) {
        game.disengage(cx, fighter);
    }
    // As played, the Nerve test was passed, and so cost no activation.
    let unready = cx.has_changed(fighter.activated) && !game.is_acting(cx, fighter);
    if cx.is_claimed(fighter.broken, 0) && unready && !cx.is(fighter.blind) {
        for cell in [fighter.activated, fighter.grouped] {
            let before = cx.before(cell);
            cx.set(cell, before);
        }
    }
    for &(enemy, contact) in &fighter.contacts {
        if cx.is_claimed(contact, 0) {
            game.part(cx, fighter, &game[enemy]);
        }
    }
    if says(cx, fighter.burning) && cx.has_changed(fighter.burning) {
        fighter.ignite(cx);
    }
    for gun in &fighter.guns {
        if cx.is_claimed(gun.empty, 0) {
            cx.reset(gun.jammed, false);
            cx.reset(gun.spent, false);
        } else if says(cx, gun.empty) {
            let sharing = crate::procedures::ammo::sharing(cx, fighter, gun);
            let unclaimed = |it: &&Gun| !cx.is_claimed(it.empty, 0);
            let sharing: Vec<&Gun> = sharing.into_iter().filter(unclaimed).collect();
            sharing.into_iter().for_each(|it| cx.reset(it.empty, true));
        }
    }
}

#[test]
fn a_fighter_is_lost_by_going_out_and_not_by_losing_its_wounds() {
    let shot = "shoot kade at vex with it\nhit: 4\nfirepower: 1\nwound: 4";
    gun("", &format!("{shot}\ninjury: serious\n=> vex took 1, vex lost 0, vex left 1, vex down"));
    gun("", &format!("{shot}\ninjury: out\n=> vex dead, vex lost 1, vex left 0"));
}

#[test]
fn play_goes_on_from_a_misstated_injury_or_test() {
    let shot = "hit: 4\nfirepower: 1\nwound: 4\ninjury: out";
    play(&format!("shoot kade at vex with it # breach\n{shot}\n=> vex down\ncrawl vex 1"));
    play(&format!(
        "shoot kade at vex with it\n{shot}
         nerve grim # breach\nroll: 1 1\nrun: 7\n=> grim not broken\nmove grim 5"
    ));
}
