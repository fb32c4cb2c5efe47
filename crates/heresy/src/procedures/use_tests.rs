use crate::bench::{BENCH, check};

const ARMIES: &str = "
    unit squad: ada, 1 legionary with krak
    unit gunner: bo, 1 legionary with krak
    unit other: bo, 1 legionary with krak";

#[test]
fn a_reaction_answers_only_the_enemy_that_gave_cause() {
    for (enemy, mark) in [("gunner", ""), ("other", "# breach: heresy.bitter-fury")] {
        check(&format!(
            "{ARMIES}\nplayer ada: Bitter Fury\nturn 1 bo
             shoot gunner at squad\nhit: 1
             use squad Bitter Fury on {enemy} {mark}"
        ));
    }
}

#[test]
fn a_reactions_attack_is_not_kept_for_a_later_phase() {
    check(&format!(
        "{ARMIES}\nplayer ada: Bastion of Fire\nturn 1 bo
         move gunner 3
         use squad Bastion of Fire on gunner\nrange: 9
         shoot other at squad\nhit: 1
         shoot squad at other  # breach\nhit: 1"
    ));
}

#[test]
fn a_reactions_reach_is_to_where_the_enemy_seems_to_be() {
    for (range, mark) in [(8, ""), (9, "# breach: heresy.bastion-of-fire")] {
        check(&format!(
            "{ARMIES}\nplayer ada: Bastion of Fire\nplayer bo: Lies and Obfuscation\nturn 1 bo
             move gunner 3
             use squad Bastion of Fire on gunner {mark}\nrange: {range}"
        ));
    }
}

#[test]
fn a_use_takes_play_on_to_its_phase() {
    check(&format!(
        "{ARMIES}\nunit seer: ada, 1 centurion, Foresight's Blessing\nturn 1 ada
         use seer Foresight's Blessing on seer\nforesights-blessing: 1 2
         move squad 3  # breach: log.turns"
    ));
}

#[test]
fn a_leader_can_be_named_for_a_rule_that_its_unit_uses() {
    check(&format!(
        "{ARMIES}\nunit seer: ada, 1 centurion, Force Barrier\nstate seer joined squad\nturn 1 bo
         shoot gunner at squad\nusing seer: Force Barrier\nforce-barrier: 1 2\nhit: 1"
    ));
}

#[test]
fn a_psyker_that_has_just_fallen_still_makes_its_check() {
    check(&format!(
        "{ARMIES}\nunit seer: ada, 1 legionary, Resurrection\nturn 1 bo
         shoot gunner at seer\nhit: 4\nwound: 4
         use seer Resurrection\nresurrection: 3 4\nresurrection: 5\n=> seer left 1"
    ));
}

#[test]
fn the_dice_and_outcome_of_a_refused_use_are_no_second_fault() {
    let armies = format!("{ARMIES}\nunit seer: ada, 1 centurion, Mind-burst\nturn 1 ada");
    let dice = "range: 9\nmind-burst: 1 1\nsave: 1\n=> seer took 1";
    check(&format!("{armies}\nuse squad Mind-burst on gunner  # query\n{dice}"));
    check(&format!(
        "# partial\n{armies}\nshoot squad at gunner\nhit: 1
         use seer Mind-burst on gunner  # unchecked\n{dice}"
    ));
}

#[test]
fn a_rule_that_no_army_has_is_not_said_to_be_unimplemented() {
    let text = format!(
        "complete\n{}{ARMIES}\nturn 1 bo\nshoot gunner at squad\nusing: Bitter Fury\nhit: 1",
        include_str!("../../rules/stock.game")
    );
    let (log, _) = provost_notation::parse(&text);
    let ruleset = provost_engine::Ruleset::built_in(BENCH.game, "heresy-3").unwrap();
    let findings = provost_engine::replay(&log, &ruleset, &Default::default()).unwrap().findings;
    assert!(findings[0].message.contains("army doesn't have Bitter Fury"), "{findings:?}");
}

#[test]
fn a_misfire_hits_no_facing() {
    check(
        "weapon plasma: R 24, FP 1, RS 7, AP 2, D 1, Overload (1)
         unit squad: ada, 1 legionary with plasma, Ion Shield
         turn 1 ada
         shoot squad at tactical\nhit: 1
         misfire squad\nwound: 2\n=> squad lost 1",
    );
}

#[test]
fn a_rules_hopeless_hits_leave_the_attacks_dice_to_it() {
    check(
        "weapon maul: IM I, AM A, SM 9, AP 2, D 1
         unit wardens: ada, 3 legionary with maul, Death Cloud
         turn 1 ada
         state wardens engaged carrier
         fight wardens at carrier with maul\nhit: 4 1 1\npen: 4\n=> carrier took 1",
    );
}

#[test]
fn a_fight_ends_if_a_rule_wipes_out_its_target_as_it_begins() {
    check(
        "unit wardens: ada, 1 legionary, Death Cloud
         unit lone: bo, 1 legionary
         state wardens engaged lone
         turn 1 ada
         fight wardens at lone\nwound: 6\nsave: 1\n=> lone left 0
         turn 1 bo",
    );
}

#[test]
fn a_rule_whose_use_has_lapsed_is_used_afresh_though_its_mark_lasts() {
    let charge = "charge gunner at squad";
    let short = "using: Twisted Desire\nrange: 8\nroll: 1 1\ncheck gunner stunned\nroll: 1 1";
    check(&format!(
        "{ARMIES}\nplayer ada: Twisted Desire\nturn 1 bo\n{charge}\n{short}
         turn 2 ada\nuse squad Stupefied\nstupefied: 6 6
         turn 2 bo\n{charge}  # breach: heresy.stupefied\n{short}"
    ));
}
