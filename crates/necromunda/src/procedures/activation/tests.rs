use crate::bench::*;

#[test]
fn a_fighter_has_two_actions() {
    play(
        "move kade 5
         move kade 5
         aim kade # breach: necromunda.actions",
    );
    play(
        "shoot kade at grim with it
           hit: 1
           firepower: 1
         shoot kade at grim with it # breach: necromunda.actions
           hit: 1
           firepower: 1",
    );
}

#[test]
fn status_limits_actions() {
    play(
        "state kade pinned
         move kade # breach
         aim kade",
    );
    play(
        "state kade down
         crawl kade 2.5",
    );
    play(
        "state kade broken
         move kade # breach",
    );
    blade("", "move kade # breach");
}

#[test]
fn players_alternate_once_a_round_has_begun() {
    play(
        "move kade
         move mog
         move grim",
    );
    play(
        "round 1
         move kade
         move mog # breach: necromunda.activation
         move grim
         move vex",
    );
    play(
        "state vex down
         round 1
         move grim
         move kade
         move mog
         move grim # breach",
    );
}

#[test]
fn a_short_log_owes_no_idle_activations() {
    play(
        "round 1
         shoot kade at vex with it
           hit: 4
           firepower: ammo
           ammo: 1
           wound: 4
           injury: serious
         round 2
         reload kade it
           ammo: 4
           => kade it not empty",
    );
}

#[test]
fn a_partial_log_may_have_left_out_a_round() {
    play("# partial\naim kade\naim kade # unchecked");
    play("# partial\nround 1\naim kade\naim kade # unchecked");
    play("round 1\naim kade\naim kade # breach");
}

#[test]
fn a_partial_log_may_have_left_out_the_first_action() {
    let partial = |log: &str| play(&format!("# partial\n{log}"));
    partial("amend kade: add Sprint\nmove kade 10 # unchecked");
    partial("amend kade: add Sprint\nmove kade 10.5 # breach");
    partial("move kade 10 # breach");
    let miss = "shoot kade at grim with it MARK\ncover: none\nhit: 4\nfirepower: 1\n=> nothing";
    partial(&format!("amend kade: add Hip Shooting\n{}", miss.replace("MARK", "# unchecked")));
}

#[test]
fn a_partial_log_may_have_left_out_a_whole_activation() {
    play("# partial\nround 1\nmove kade # unchecked\n=> mog not ready");
    play("round 1\nmove kade # breach\n=> mog not ready");
}

#[test]
fn a_partial_log_may_have_left_out_what_a_reaction_answers() {
    let counter = "amend grim: add Counter-attack\nreact grim at kade with sword MARK\nhit: 1 1 1";
    blade("", &format!("# partial\n{}", counter.replace("MARK", "# unchecked")));
    play(
        "# partial
         amend mog: add Threat Response
         state kade engaged grim
         charge mog at grim # unchecked
           using: Threat Response
           range: 3
           d3: 1",
    );
}
