use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.reckless",
    summary: "The target is picked at random from everyone in sight, friends \
              included.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::RandomTarget)])],
};

#[test]
fn it_may_hit_a_friend() {
    gun(
        "Reckless",
        "shoot kade at mog with it
           reckless: 2
           hit: 4
           firepower: 1
           wound: 1
           => mog pinned",
    );
    play(
        "shoot kade at mog with it # breach
           hit: 1
           firepower: 1",
    );
}
