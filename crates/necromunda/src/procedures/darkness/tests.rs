use crate::bench::*;

fn dark(log: &str) {
    play(&format!("game necromunda-2023\nmeta visibility: 6\n{log}"));
}

const MISS: &str = "hit: 1\nfirepower: 1\n=> nothing";

#[test]
fn a_shot_reveals_its_firer_until_the_round_ends() {
    dark(&format!(
        "unit rex: bo, 1 ganger with stub
         round 1
         shoot kade at grim with it\nrange: 6\n{MISS}, kade revealed
         shoot rex at kade with stub\nrange: 10\n{MISS}
         round 2
         shoot rex at kade with stub # breach: necromunda.visibility\nrange: 10\n{MISS}"
    ));
}

#[test]
fn fire_or_a_flare_shows_a_target() {
    dark(&format!("state grim burning\nshoot kade at grim with it\nrange: 20\n{MISS}"));
    dark(&format!("shoot kade at grim with it\nrange: 20\nlit: yes\n{MISS}"));
    dark(
        "amend it: add Blaze
         shoot kade at grim with it
           range: 6
           hit: 4
           firepower: 1
           wound: 1
           blaze: 4
           => grim not hidden, vex hidden
         round 2
         move mog
           => grim revealed, kade hidden",
    );
}

#[test]
fn a_charge_needs_an_enemy_in_sight() {
    dark("charge kade at grim\nrange: 6\nd3: 1\n=> kade engaged grim");
    dark("charge kade at grim # breach: necromunda.visibility\nrange: 7\nd3: 1");
}

#[test]
fn a_nearer_enemy_who_is_hidden_has_no_priority() {
    let shot = |range, mark| {
        dark(&format!(
            "state grim revealed\nshoot kade at grim with it {mark}
             range: 8\ncloser: vex\nrange vex: {range}\ncool: 1 1\n{MISS}"
        ))
    };
    shot(7, "");
    shot(6, "# breach: necromunda.target-priority");
}

#[test]
fn a_partial_log_may_lack_the_shot_that_revealed_a_target() {
    dark(&format!("# partial\nshoot kade at grim with it # unchecked\nrange: 20\nlit: no\n{MISS}"));
}

#[test]
fn the_wastes_leave_only_long_accuracy() {
    for (place, outcome) in [("", "wound: 1\n=> grim pinned"), (", ash wastes", "=> nothing")] {
        armed(
            "stub",
            &format!(
                "meta visibility: 6{place}
                 shoot kade at grim with stub\nrange: 3\nhit: 2\nfirepower: 1\n{outcome}"
            ),
        );
    }
}

#[test]
fn the_visibility_is_a_distance() {
    BENCH.refuses("meta visibility: poor", "a number of inches");
}
