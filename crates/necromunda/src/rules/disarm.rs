use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.disarm",
    summary: "A natural 6 to hit leaves the target to make its reaction attacks \
              unarmed.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[
        Revision {
            name: "2017",
            note: "It lasts for that combat.",
            hooks: &[Hook::HitSix(for_the_combat)],
        },
        Revision {
            name: "2023",
            note: "It lasts for the round.",
            hooks: &[Hook::HitSix(for_the_round)],
        },
    ],
};

fn for_the_combat(cx: &mut Cx, strike: &Strike, _: &mut Blow) -> Fires {
    mark(cx, strike.victim.combat, Combat::Disarmed as i32);
    Ok(say!("{} is disarmed", strike.victim.id))
}

fn for_the_round(cx: &mut Cx, strike: &Strike, blow: &mut Blow) -> Fires {
    put_status(cx, strike.victim.disarmed, true);
    for_the_combat(cx, strike, blow)
}

pub fn check_unarmed(cx: &mut Cx, fighter: &Fighter) -> Flow {
    if fighter.is_marked(cx, Combat::Disarmed) || cx.is(fighter.disarmed) {
        cx.breach(RULE.id, say!("{} is disarmed, and has to react unarmed", fighter.id))?;
    }
    Ok(())
}

#[test]
fn the_reaction_is_unarmed() {
    blade(
        "Disarm",
        "fight kade at grim with it
           hit: 6
           wound: 1
         react grim at kade with sword # breach: necromunda.disarm
           hit: 1 1",
    );
    blade(
        "Disarm",
        "game necromunda-2023
         fight kade at grim with it
           hit: 6
           wound: 1
           => grim disarmed
         react grim at kade with unarmed
           hit: 1 1",
    );
}
