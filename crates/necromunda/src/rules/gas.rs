use crate::prelude::*;
use crate::procedures::hits::Wounds;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.gas",
    summary: "It doesn't Pin, wound or allow a save. A D6 that reaches Toughness, or \
              a 6, causes an Injury roll.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Hits(choke)])],
};

fn choke(_: &Necromunda, _: &mut Cx, _: &Strike, blows: &mut [Blow]) -> Flow<Fires> {
    for blow in blows {
        (blow.wounds, blow.damage, blow.pins) = (Wounds::ByToughness, 0, false);
        blow.deny_saves();
    }
    Ok(Ok(say!("the gas is rolled against Toughness, with no save")))
}

#[test]
fn it_injures_without_taking_wounds() {
    gun(
        "Gas",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 3
           injury: flesh
           => grim took 0, grim flesh 1, grim not pinned",
    );
}
