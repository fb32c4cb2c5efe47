use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.plentiful",
    summary: "Reloading needs no Ammo check.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::FreeReload)])],
};

#[test]
fn it_reloads_without_a_die() {
    gun(
        "Plentiful",
        "state kade it empty
         reload kade it
           => kade it not empty",
    );
}
