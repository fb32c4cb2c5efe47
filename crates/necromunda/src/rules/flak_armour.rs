use crate::prelude::*;
use crate::procedures::saves::Armour;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.flak-armour",
    summary: "A 6+ save, or 5+ against explosions.",
    source: BOTH_EDITIONS,
    spellings: &["Flak", "Flak Armor"],
    takes: Takes::Nothing,
    revisions: &[
        Revision {
            name: "2017",
            note: "5+ against blasts.",
            hooks: &[Hook::Armour(|_, strike, _, armour| wear(strike, armour, &[Delivery::Blast]))],
        },
        Revision {
            name: "2023",
            note: "5+ against blasts and templates.",
            hooks: &[Hook::Armour(|_, strike, _, armour| {
                wear(strike, armour, &[Delivery::Blast, Delivery::Template])
            })],
        },
    ],
};

fn wear(strike: &Strike, armour: &mut Armour, better_against: &[Delivery]) -> Flow<Say> {
    Ok(armour.wear(if better_against.contains(&strike.delivery) { 5 } else { 6 }))
}

#[test]
fn it_saves_as_printed() {
    saves_on(6, "Flak Armour", "", "");
    saves_on(5, "Flak Armour", "Blast (3)", "");
    saves_on(6, "Flak Armour", "Template", "");
    saves_on(5, "Flak Armour", "Template", "game necromunda-2023");
}
