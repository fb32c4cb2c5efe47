use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.flash",
    summary: "There is no wound roll. A fighter who is hit and fails an Initiative \
              test is blinded, and loses Ready.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Hits(harmless), Hook::After(dazzle)])],
};

fn harmless(_: &Necromunda, _: &mut Cx, _: &Strike, blows: &mut [Blow]) -> Flow<Fires> {
    blows.iter_mut().for_each(|blow| blow.wound_rolls = 0);
    Ok(Ok(say!("no wound roll is made")))
}

fn dazzle(_: &Necromunda, cx: &mut Cx, strike: &Strike, _: Landed) -> Flow<Fires> {
    let victim = strike.victim;
    if victim.passes_initiative(cx, RULE.id, strike.is_target)? {
        return Ok(Err(say!("{} looks away in time", victim.id)));
    }
    put_status(cx, victim.blind, true);
    cx.reset(victim.activated, true);
    Ok(Ok(say!("{} is blinded, and no longer Ready", victim.id)))
}

#[test]
fn a_blinded_fighter_loses_its_activation() {
    gun(
        "Flash",
        "round 1
         shoot kade at grim with it
           hit: 4
           firepower: 1
           initiative: 2
           => grim blind, grim took 0
         stand grim # breach: necromunda.activation",
    );
}
