use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.concussion",
    summary: "A fighter who is hit has Initiative 2 worse for the round, 6+ at \
              worst.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::After(daze)])],
};

fn daze(_: &Necromunda, cx: &mut Cx, strike: &Strike, _: Landed) -> Flow<Fires> {
    put_status(cx, strike.victim.concussed, true);
    Ok(Ok(say!("{} is concussed for the round", strike.victim.id)))
}

pub fn slowed(cx: &mut Cx, fighter: &Fighter, initiative: i32) -> i32 {
    let need = (initiative + 2).min(6).max(initiative);
    cx.fired(RULE.id, say!("{} is concussed, so has Initiative {}+", fighter.id, need));
    need
}

#[test]
fn a_concussed_fighter_is_slower_to_retreat() {
    blade(
        "Concussion",
        "fight kade at grim with it
           hit: 4
           wound: 1
         retreat grim
           initiative: 4
           => grim engaged kade",
    );
}
