use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.heavy-carapace",
    summary: "A 4+ save, or 3+ from the front.",
    source: RULEBOOK,
    spellings: &[
        "Heavy Carapace Armour",
        "Heavy Carapace Armor",
        "Carapace - Heavy",
        "Carapace Armour - Heavy",
    ],
    takes: Takes::Nothing,
    revisions: &[Revision::only(
        "2023",
        &[Hook::Armour(|cx, strike, _, armour| armour.wear_plated(cx, strike, 4, RULE.id))],
    )],
};

#[test]
fn it_saves_as_printed() {
    saves_on(3, "Heavy Carapace", "", "facing: front");
    saves_on(4, "Heavy Carapace", "", "facing: rear");
}
