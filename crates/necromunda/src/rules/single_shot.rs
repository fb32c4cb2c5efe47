use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.single-shot",
    summary: "The weapon is used once in a battle.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::OneUse)])],
};

#[test]
fn there_is_no_second_shot() {
    gun(
        "Single Shot",
        "round 1
         shoot kade at grim with it
           hit: 1
           firepower: 1
         round 2
         shoot kade at grim with it # breach: necromunda.single-shot
           hit: 1
           firepower: 1",
    );
}
