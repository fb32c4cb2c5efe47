use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.unwieldy",
    summary: "Shooting it is a Double action, and in close combat it is the only \
              weapon used.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::TwoHanded)])],
};

#[test]
fn there_is_no_moving_and_firing() {
    gun(
        "Unwieldy",
        "move kade
         shoot kade at grim with it # breach: necromunda.unwieldy
           hit: 1
           firepower: 1",
    );
}
