use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.rending",
    summary: "A natural 6 to wound adds 1 Damage.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::WoundSix(rend)])],
};

fn rend(blow: &mut Blow) -> Say {
    blow.damage += 1;
    say!("a natural 6 to wound adds 1 Damage")
}

#[test]
fn saves_follow_the_order_of_the_wounds() {
    gun(
        "Rending, Rapid Fire (1)",
        "shoot kade at grim with it
           hit: 4
           firepower: 2
           wound: 4 6
           save: 5 1
           => grim took 2",
    );
    gun(
        "Rending, Rapid Fire (1)",
        "shoot kade at grim with it
           hit: 4
           firepower: 2
           wound: 4 6
           save: 1 5
           => grim took 1",
    );
}
