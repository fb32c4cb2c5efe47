use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.mesh-armour",
    summary: "A 5+ save.",
    source: BOTH_EDITIONS,
    spellings: &["Mesh", "Mesh Armor"],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Armour(|_, _, _, armour| Ok(armour.wear(5)))])],
};

#[test]
fn it_saves_as_printed() {
    saves_on(5, "Mesh Armour", "", "");
}
