//! What a partial log may have left out, and what a complete one may not.

use crate::bench::check;

const UNITS: &str = "unit pair: ada, 2 legionary with bolter";
/// Three of the ten fall, so they owe a check.
const THREE_DEAD: &str = "shoot pair at tactical\nhit: 6 6 6 1\nwound: 6 6 6\nsave: 1 1 1";

fn partial(rest: &str) {
    check(&format!("# partial\n{UNITS}\n{rest}"));
}

fn complete(rest: &str) {
    check(&format!("{UNITS}\n{rest}"));
}

#[test]
fn a_forgotten_turn_line_is_supposed_once() {
    partial(
        "turn 1 ada\nmove pair 6\nmove tactical 6 # unchecked\nmove guard 6\nturn 2 ada # unchecked\nmove pair 6",
    );
    complete("turn 1 ada\nmove pair 6\nmove tactical 6 # breach: log.turns");
}

#[test]
fn a_forgotten_turn_line_hides_no_other_breach() {
    partial("turn 1 ada\nmove tactical 30 # breach: heresy.movement");
}

#[test]
fn a_second_move_needs_a_whole_turn_to_be_missing() {
    partial("move pair 6\nmove pair 6 # unchecked");
    partial("turn 1 ada\nmove pair 6\nmove pair 6 # query");
    complete("turn 1 ada\nmove pair 6\nmove pair 6 # breach");
}

#[test]
fn an_unstated_fact_may_have_had_any_of_its_values() {
    partial("turn 1 bo\nmove tactical 4 # unchecked\n=> tactical lost 1");
    complete("turn 1 bo\nmove tactical 4 # breach\n=> tactical lost 1");
    partial("turn 1 bo\nmove tactical 4 # breach\nterrain: open\n=> tactical lost 1");
}

#[test]
fn a_check_that_is_owed_at_the_end_is_not_passed_over() {
    complete(&format!("turn 4 ada\n{THREE_DEAD}\nresult ada 0 bo 5 # query: heresy.morale"));
    complete(&format!("turn 4 ada\n{THREE_DEAD}\ntime\nresult ada 0 bo 5 # unchecked"));
}

#[test]
fn a_unit_that_falls_owes_only_the_checks_whose_time_had_come() {
    let few = "unit more: ada, 2 legionary with bolter\nstate tactical left 4\nturn 1 ada";
    let last = "hit: 6 1 1 1\nwound: 6\nsave: 1\n=> tactical left 0\nturn 1 bo";
    complete(&format!("{few}\n{THREE_DEAD}\nshoot more at tactical\n{last}"));
    let charge = "charge more at tactical\nrange: 8\nvolley more at tactical";
    let last = last.replace("turn 1 bo", "resume\nturn 1 bo # query: heresy.morale");
    complete(&format!("{few}\n{THREE_DEAD}\n{charge}\n{last}"));
}

#[test]
fn a_model_that_is_named_late_may_be_any_of_its_like() {
    let hurt = "turn 1 ada\nshoot pair at guard\nhit: 6 1 1 1\nwound: 6\nsave: 1\nturn 1 bo";
    complete(&format!("# loose\n{hurt}\nmove guard 3\n=> guard.2 wounds 1, guard.5 wounds 2"));
    complete(&format!("{hurt}\nmove guard 3 # breach\n=> guard.2 wounds 1, guard.5 wounds 1"));
}

#[test]
fn every_allocate_line_is_read() {
    let mixed = "unit mixed: bo, 1 terminator, 2 legionary\nturn 1 ada\nshoot pair at mixed";
    let dice = "hit: 6 6 1 1\nwound: 6 6\nallocate: mixed.3\nallocate: mixed.1\nsave: 1 1";
    complete(&format!("{mixed}\n{dice}\n=> mixed lost 1, mixed.3 dead"));
    complete(&format!("{mixed} # breach\n{dice}\n=> mixed.1 dead"));
}

#[test]
fn an_unlogged_leader_may_have_lent_a_worse_value_to_a_check() {
    // The 7 passes on the unit's own Cool.
    let rally = "model clerk: Infantry (Command), T 3, W 1, LD 7, CL 5
        unit aide: ada, 1 clerk
        state pair pinned
        turn 1 ada
        rally pair pinned";
    partial(&format!("{rally} # unchecked\nroll: 3 4\n=> nothing"));
    complete(&format!("{rally} # breach\nroll: 3 4\n=> nothing"));
}

#[test]
fn a_bystander_known_only_by_its_dice_is_among_the_writes() {
    partial(
        "weapon flamer: R Template, FP 1, RS 6, AP 3, D 1
         unit burner: ada, 1 legionary with flamer
         turn 1 ada
         shoot burner at tactical # unchecked
           covered: 1
           wound: 1
           wound guard: 6
           save guard: 1
           => tactical lost 0",
    );
}

#[test]
fn a_leader_who_is_shot_at_by_name_may_have_left_his_unit() {
    // A 4 wounds his Toughness, and not that of the Terminators.
    let shot = "unit lord: bo, 1 centurion
        state lord joined guard
        turn 1 ada
        shoot pair at lord";
    let dice = "hit: 6 1 1 1\nwound: 4\nsave: 1\n=> lord took 1";
    partial(&format!("{shot} # unchecked\n{dice}"));
    complete(&format!("{shot} # breach\n{dice}"));
}

#[test]
fn a_branch_that_fits_only_by_a_gap_rules_out_no_other() {
    // The sergeant's kill needs an unlogged wound. That he was the one who fell is tried first, and
    // fits too, as a blow out of step.
    partial(
        "weapon sabre: IM -1, AM A, SM S, AP 5, D 1
         unit three: ada, 1 sergeant with sabre, 2 legionary
         unit foe: bo, 2 terminator
         state three engaged foe
         turn 1 ada
         fight foe at three
           hit: 6 1 1 1
           wound: 6
           save: 1
           => three lost 1
         fight three at foe with sabre # unchecked
           hit: 6
           wound: 6
           save: 1
           => foe lost 1
         resolve three # unchecked
         turn 1 bo # unchecked
         fight three at foe with sabre # unchecked
           hit: 1",
    );
}

#[test]
fn a_lone_model_that_is_said_to_be_destroyed_stays_so() {
    // One hull point is taken here, so unlogged attacks took the other four.
    check(
        "# partial
         weapon lance: R 48, FP 1, RS 9, AP 2, D 1
         unit gunner: ada, 1 legionary with lance
         turn 3 ada
         shoot gunner at carrier with lance  # unchecked
           facing: front
           hit: 5
           pen: 5
           => carrier destroyed
         turn 3 bo
         move carrier 12  # breach",
    );
}

#[test]
fn a_unit_is_not_taken_for_dead_to_explain_dice_that_an_unlogged_move_would() {
    // As the two stand, the marker is over neither, so its die fits only if the gun killed both.
    partial(
        "weapon gun: R 48, FP 2, RS 4, AP 3, D 1
         weapon shell: R 48, FP 1, RS 4, AP 3, D 1, Blast (3)
         model tank: Vehicle, M 12, BS 4, Front 12, Side 11, Rear 10, HP 5, base 2\" square
         model man: Infantry, M 7, T 4, W 1, LD 7, CL 7, SAV 3+, base 25mm
         unit tank: ada, 1 tank with gun and shell
         unit two: bo, 2 man
         place tank
           to: (10, 10, 0)
         place two
           to: (10, 30) (11.2, 30)
         turn 2 ada
         shoot tank at two  # unchecked
           fire: gun
           hit: 4 4
           fire: shell
           marker: (10, 24)
           hit: 6
         turn 2 bo
         hold two  # unchecked",
    );
}

#[test]
fn a_turn_that_was_only_supposed_does_not_run_past_the_mission() {
    partial(
        "meta mission: Take and Hold
         turn 4 ada
         turn 4 bo
         move tactical 3
         move pair 3  # unchecked
         objective 1
           near pair: 2",
    );
}
