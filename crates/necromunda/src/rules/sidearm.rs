use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.sidearm",
    summary: "The weapon may be shot, alone or as one of a pair, and makes one \
              attack in close combat.",
    source: BOTH_EDITIONS,
    spellings: &["Pistol"],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::Sidearm)])],
};

#[test]
fn it_makes_one_attack_and_can_run_dry() {
    armed(
        "stub and knife",
        "state kade engaged grim
         fight kade at grim
           strike: stub
           hit: 3
           firepower: ammo
           ammo: 1
           strike: knife
           hit: 1
           => kade stub empty",
    );
    armed(
        "stub and knife",
        "charge kade at grim
           d3: 1
         fight kade at grim # breach
           strike: stub
           hit: 1 1
           firepower: 1
           strike: knife
           hit: 1",
    );
}
