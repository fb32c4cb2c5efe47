use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.light-carapace",
    summary: "A 4+ save.",
    source: RULEBOOK,
    spellings: &[
        "Light Carapace Armour",
        "Light Carapace Armor",
        "Carapace - Light",
        "Carapace Armour - Light",
    ],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Armour(|_, _, _, armour| Ok(armour.wear(4)))])],
};

#[test]
fn it_saves_as_printed() {
    saves_on(4, "Light Carapace Armour", "", "");
}
