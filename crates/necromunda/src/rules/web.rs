use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.web",
    summary: "A wound allows no save and does no Damage: the target is Webbed, which \
              counts as Seriously Injured.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Hits(cling), Hook::Harm(bind)])],
};

fn cling(_: &Necromunda, _: &mut Cx, _: &Strike, blows: &mut [Blow]) -> Flow<Fires> {
    blows.iter_mut().for_each(Blow::deny_saves);
    Ok(Ok(say!("no save is allowed")))
}

fn bind(game: &Necromunda, cx: &mut Cx, strike: &Strike) -> Say {
    game.put_down(cx, strike.victim);
    put_status(cx, strike.victim.webbed, true);
    say!("{} is Webbed", strike.victim.id)
}

#[test]
fn a_webbed_fighter_recovers_as_if_injured() {
    gun(
        "Web",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 4
           => grim webbed, grim down, grim took 0
         recover grim
           injury: flesh
           => grim not webbed, grim pinned",
    );
}
