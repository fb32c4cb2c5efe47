use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.furnace-plates",
    summary: "A 6+ save, or 5+ from the front.",
    source: BOTH_EDITIONS,
    spellings: &["Furnace Plate"],
    takes: Takes::Nothing,
    revisions: &[Revision::only(
        "2023",
        &[Hook::Armour(|cx, strike, _, armour| armour.wear_plated(cx, strike, 6, RULE.id))],
    )],
};

#[test]
fn it_saves_as_printed() {
    saves_on(5, "Furnace Plates", "", "facing: front");
    saves_on(6, "Furnace Plates", "", "facing: side");
}
