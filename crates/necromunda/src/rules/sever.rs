use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.sever",
    summary: "Each Injury die is Out of Action without being rolled.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::InjuryRoll(sever)])],
};

fn sever(game: &Necromunda, cx: &mut Cx, strike: &Strike) -> Flow<Fires> {
    game.remove(cx, strike.victim);
    Ok(Ok(say!("{} goes straight Out of Action", strike.victim.id)))
}

#[test]
fn the_last_wound_is_the_end() {
    blade(
        "Sever",
        "state grim wounds 1
         fight kade at grim with it
           hit: 4
           wound: 4
           save: 1
           => grim out, kade not engaged",
    );
}
