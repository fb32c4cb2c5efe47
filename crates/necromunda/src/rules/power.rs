use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.power",
    summary: "Only another Power weapon parries it. A natural 6 to hit adds 1 Damage \
              and allows no armour save.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[
        Revision {
            name: "2017",
            note: "The 6 allows no field save either.",
            hooks: &[Hook::HitSix(through_everything), Hook::Is(Quality::Powered)],
        },
        Revision {
            name: "2023",
            note: "Field armour still saves.",
            hooks: &[Hook::HitSix(through_armour), Hook::Is(Quality::Powered)],
        },
    ],
};

fn through_armour(_: &mut Cx, _: &Strike, blow: &mut Blow) -> Fires {
    (blow.damage, blow.armour_saves) = (blow.damage + 1, false);
    Ok(say!("a natural 6 to hit adds 1 Damage and cuts through armour"))
}

fn through_everything(cx: &mut Cx, strike: &Strike, blow: &mut Blow) -> Fires {
    blow.field_saves = false;
    through_armour(cx, strike, blow)
}

#[test]
fn a_six_cuts_through() {
    blade(
        "Power",
        "fight kade at grim with it
           hit: 6
           wound: 4
           => grim took 2",
    );
    blade(
        "Power",
        "fight kade at grim with it # breach: necromunda.power
           hit: 5>1",
    );
}

#[test]
fn a_field_stops_it_only_in_2023() {
    gun(
        "Power",
        "model lord: T 3, W 3, Field Armour (5+)
         unit rex: bo, 1 lord
         shoot kade at rex with it
           hit: 6
           firepower: 1
           wound: 4
           => rex took 2",
    );
    gun(
        "Power",
        "game necromunda-2023
         model lord: T 3, W 3, Field Armour (5+)
         unit rex: bo, 1 lord
         shoot kade at rex with it
           hit: 6
           firepower: 1
           wound: 4
           save: 5
           => rex took 0",
    );
}
