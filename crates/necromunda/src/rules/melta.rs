use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.melta",
    summary: "At short range, each Injury die is Out of Action without being rolled.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::InjuryRoll(melt)])],
};

fn melt(game: &Necromunda, cx: &mut Cx, strike: &Strike) -> Flow<Fires> {
    if !strike.short {
        return Ok(Err(say!("the shot isn't at short range")));
    }
    game.remove(cx, strike.victim);
    Ok(Ok(say!("at short range, {} goes straight Out of Action", strike.victim.id)))
}

#[test]
fn it_needs_short_range() {
    gun(
        "Melta",
        "shoot kade at vex with it
           range: 8
           hit: 4
           firepower: 1
           wound: 4
           => vex out",
    );
    gun(
        "Melta",
        "shoot kade at vex with it
           range: 9
           hit: 4
           firepower: 1
           wound: 4
           injury: flesh
           => vex not out",
    );
}
