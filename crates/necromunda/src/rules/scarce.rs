use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.scarce",
    summary: "The weapon can't be reloaded.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::NoReload)])],
};

#[test]
fn it_stays_empty() {
    gun(
        "Scarce",
        "state kade it empty
         reload kade it # breach: necromunda.scarce
           ammo: 6",
    );
}
