use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.champion",
    summary: "Activates one friend along with itself, and by staying keeps friends \
              within 6\" from fleeing.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only(
        "2023",
        &[Hook::Is(Quality::Leads(Some(1))), Hook::Is(Quality::Steadies(6))],
    )],
};

#[test]
fn it_leads_one_and_holds_those_near() {
    play(
        "model chief: M 5, Cl 6+, Champion
         unit rex: ada, 1 chief
         round 1
         group rex with kade and mog # breach: necromunda.champion",
    );
    play(
        "state kade bottled
         model chief: M 5, Cl 6+, Champion
         unit rex: ada, 1 chief
         round 1
         flee rex # breach: necromunda.champion
           roll: 6
           leads: kade
           apart kade: 7",
    );
}
