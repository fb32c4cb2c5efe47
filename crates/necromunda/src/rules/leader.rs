use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.leader",
    summary: "Activates two friends along with itself, and by staying keeps friends \
              within 12\" from fleeing.",
    source: BOTH_EDITIONS,
    spellings: &["Gang Leader"],
    takes: Takes::Nothing,
    revisions: &[Revision::only(
        "2023",
        &[Hook::Is(Quality::Leads(Some(2))), Hook::Is(Quality::Steadies(12))],
    )],
};

#[test]
fn it_leads_two_and_holds_the_gang() {
    play(
        "state mog down
         model chief: M 5, Cl 6+, Leader
         unit rex: ada, 1 chief
         round 1
         group rex with kade and mog
         move rex
         move kade
         bottle ada voluntarily
         flee rex
           roll: 6
           leads: kade mog
           apart kade: 12
         recover mog
           injury: out
         round 2",
    );
}
