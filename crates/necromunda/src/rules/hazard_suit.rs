use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.hazard-suit",
    summary: "A 6+ save, and the wearer is immune to Blaze and Rad-phage.",
    source: "Necromunda Core Rulebook (2023), fan transcription; Rad-phage from \
             memory",
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only(
        "2023",
        &[Hook::Armour(|_, _, _, armour| Ok(armour.wear(6))), Hook::Is(Quality::Sealed)],
    )],
};

#[test]
fn it_saves_as_printed() {
    saves_on(6, "Hazard Suit", "", "");
}

#[test]
fn its_wearer_never_burns() {
    gun(
        "Blaze",
        "model miner: T 3, W 1, Hazard Suit
         unit pit: bo, 1 miner
         shoot kade at pit with it
           hit: 4
           firepower: 1
           wound: 1
           => pit not burning",
    );
}
