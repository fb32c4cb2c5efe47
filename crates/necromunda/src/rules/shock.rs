use crate::prelude::*;
use crate::procedures::hits::Wounds;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.shock",
    summary: "A natural 6 to hit wounds automatically.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::HitSix(jolt)])],
};

fn jolt(_: &mut Cx, _: &Strike, blow: &mut Blow) -> Fires {
    blow.wounds = Wounds::Always;
    Ok(say!("a natural 6 to hit needs no wound roll"))
}

#[test]
fn a_six_skips_the_wound_roll() {
    blade(
        "Shock",
        "fight kade at grim with it
           hit: 6
           save: 4
           => grim took 1",
    );
}
