use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.backstab",
    summary: "+1 Strength from outside the target's vision arc.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Hits(stab)])],
};

fn stab(_: &Necromunda, cx: &mut Cx, strike: &Strike, blows: &mut [Blow]) -> Flow<Fires> {
    let why = say!("this fits only if {} was attacked from behind", strike.victim.id);
    let front = facts::from_the_front(cx, strike, RULE.id)?;
    if front.unwrap_or_else(|| cx.suppose_if_partial(2, RULE.id, why) == 0) {
        return Ok(Err(say!("{} is facing the attacker", strike.victim.id)));
    }
    blows.iter_mut().for_each(|blow| blow.strength = blow.strength.map(|it| it + 1));
    Ok(Ok(say!("+1 Strength from behind")))
}

#[test]
fn it_needs_the_back() {
    blade(
        "Backstab",
        "fight kade at grim with it
           facing: rear
           hit: 4
           wound: 3
           save: 1
           => grim took 1",
    );
    blade(
        "Backstab",
        "fight kade at grim with it
           hit: 4
           wound: 3
           => grim took 0",
    );
}
