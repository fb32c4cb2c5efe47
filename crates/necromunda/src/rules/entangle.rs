use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.entangle",
    summary: "Its hits can't be parried, and a natural 6 to hit puts the target's \
              reaction attacks at -2.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::HitSix(snare), Hook::Is(Quality::Unparriable)])],
};

fn snare(cx: &mut Cx, strike: &Strike, _: &mut Blow) -> Fires {
    mark(cx, strike.victim.combat, Combat::Entangled as i32);
    Ok(say!("{} is entangled", strike.victim.id))
}

pub fn penalty(cx: &mut Cx, fighter: &Fighter) -> i32 {
    if !fighter.is_marked(cx, Combat::Entangled) {
        return 0;
    }
    cx.fired(RULE.id, say!("-2 to hit for being entangled"));
    2
}

#[test]
fn a_six_hampers_the_reaction() {
    blade(
        "Entangle",
        "fight kade at grim with it
           hit: 6
           wound: 1
         react grim at kade with sword
           hit: 4 5
           wound: 1",
    );
}

#[test]
fn it_cannot_be_parried() {
    blade(
        "Entangle",
        "fight kade at grim with it # breach: necromunda.entangle
           hit: 4>1",
    );
}
