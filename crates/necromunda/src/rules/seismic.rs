use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.seismic",
    summary: "A hit Pins even a fighter who could avoid it, and a natural 6 to wound \
              allows no save.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Hits(quake), Hook::WoundSix(shatter)])],
};

fn quake(_: &Necromunda, _: &mut Cx, _: &Strike, blows: &mut [Blow]) -> Flow<Fires> {
    blows.iter_mut().for_each(|blow| blow.pins = true);
    Ok(Ok(say!("an Active target is always Pinned")))
}

fn shatter(blow: &mut Blow) -> Say {
    blow.deny_saves();
    say!("a natural 6 to wound allows no save")
}

#[test]
fn a_six_denies_the_save() {
    gun(
        "Seismic",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 6
           => grim took 1, grim pinned",
    );
}
