use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.limited",
    summary: "A failed Ammo check uses up that kind of ammunition for the battle.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::LostWhenEmpty)])],
};

#[test]
fn it_is_gone_for_good() {
    gun(
        "Limited",
        "shoot kade at grim with it
           hit: 1
           firepower: ammo
           ammo: 1
           => kade it spent
         reload kade it # breach: necromunda.limited
           ammo: 6",
    );
}
