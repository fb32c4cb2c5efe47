use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.juve",
    summary: "Losing a Juve or a Prospect calls for Nerve tests only from others of \
              their kind.",
    source: RULEBOOK,
    spellings: &["Prospect"],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::Green)])],
};

#[test]
fn nobody_else_is_shaken() {
    play(
        "model kid: T 3, W 1, Prospect
         unit pup: bo, 1 kid
         shoot kade at pup with it
           hit: 4
           firepower: 1
           wound: 4
           injury: out
         nerve vex # breach: necromunda.nerve
           roll: 12",
    );
}
