use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.grenade",
    summary: "No Firepower die is rolled. An Ammo check follows every throw, and \
              there is no reloading.",
    source: RULEBOOK,
    spellings: &["Grenades"],
    takes: Takes::Nothing,
    revisions: &[Revision::only(
        "2023",
        &[Hook::Is(Quality::AlwaysChecks), Hook::Is(Quality::NoReload)],
    )],
};

#[test]
fn every_throw_may_be_the_last() {
    weapon(
        "Short -, Long Sx3, AccS -, AccL -, Str 3, AP -, D 1, Ammo 4+, Grenade",
        "shoot kade at grim with it
           range: 9
           hit: 4
           ammo: 3
           wound: 1
           => grim pinned, kade it empty
         reload kade it # breach: necromunda.grenade
           ammo: 6",
    );
}
