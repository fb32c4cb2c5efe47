use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.melee",
    summary: "The weapon is used in close combat, and isn't shot.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::Melee)])],
};

#[test]
fn knives_are_not_shot_and_guns_do_not_stab() {
    armed(
        "knife",
        "shoot kade at grim with knife # breach: necromunda.melee
           hit: 1",
    );
    play(
        "state kade engaged grim
         fight kade at grim with it # breach
           hit: 1",
    );
}
