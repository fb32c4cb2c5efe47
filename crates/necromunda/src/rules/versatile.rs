use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.versatile",
    summary: "A close combat weapon that also attacks at a distance.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[
        Revision {
            name: "2017",
            note: "It is shot like a gun when its bearer isn't Engaged.",
            hooks: &[Hook::Is(Quality::Melee), Hook::Is(Quality::Shoots)],
        },
        Revision {
            name: "2023",
            note: "Its bearer fights as far as its Long range, in its own \
                   activation.",
            hooks: &[Hook::Is(Quality::Melee), Hook::Is(Quality::Reaches)],
        },
    ],
};

#[test]
fn it_shoots_in_2017_and_reaches_in_2023() {
    gun(
        "Versatile",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 1
           => grim pinned",
    );
    gun(
        "Versatile",
        "game necromunda-2023
         fight kade at grim with it
           range: 24
           hit: 4
           wound: 1
           => nothing
         react grim at kade with sword # breach
           hit: 1 1",
    );
    gun(
        "Versatile",
        "game necromunda-2023
         fight kade at grim with it # breach: necromunda.versatile
           range: 25
           hit: 1",
    );
}
