//! What `--since` says that an amendment does.

use super::cup;
use crate::desk::Desk;

/// By margin the order is a, b, c, d. The first publication is in `old`.
fn published(plan: &str, more_rows: &str) -> Desk {
    let desk = cup(plan, &format!("1,a,9,d,1\n1,b,5,c,3\n{more_rows}"));
    desk.keys(&["host"]);
    desk.run("event publish cup -o old --key host").exits(0);
    desk
}

#[test]
fn an_adjustment_that_turns_the_final_names_the_new_champion() {
    let desk =
        published("pairing = { rounds = 1, cut = 2 }\njudge = [{ id = 'jo' }]", "Final,a,9,b,9\n");
    desk.plan(
        "adjustment = [{ player = 'b', vp = 1, round = 2, reason = 'miscounted', by = 'jo' }]",
    );
    desk.publish("");
    desk.since("old --strict")
        .exits(0)
        .says("final: b: an adjustment was added: +1 victory points by jo (miscounted)")
        .says("final: a v b was a win for a, and is now a win for b")
        .says("places in the cut move: b from 2 to 1, a from 1 to 2")
        .says("the champion was a, and is now b");
    super::site::doctor(&desk, "event.toml", "by = 'jo'", "by = 'nobody'");
    desk.since("old").exits(2).complains("there is no judge `nobody`");
}

#[test]
fn games_that_were_played_since_are_no_part_of_an_amendments_effect() {
    let desk = published("", "2,a,,b,\n2,c,,d,\n");
    desk.replace("cup/results.csv", "2,a,,b,\n2,c,,d,\n", "2,a,0,b,20\n2,c,0,d,20\n");
    desk.publish("");
    assert!(!desk.since("old").exits(0).out.contains("[effect]"));
    // b 2 v c 3 puts c second on 3 points, and b third on a margin of -1.
    desk.plan("adjustment = [{ player = 'b', vp = -3, round = 1, reason = 'slow', by = 'jo' }]");
    desk.publish("");
    desk.since("old")
        .exits(0)
        .says("round 1: b v c was a win for b, and is now a win for c")
        .says("ranks move: c from 3 to 2, b from 2 to 3 [effect]");
}

#[test]
fn an_adjustment_hides_neither_in_a_later_round_nor_without_a_name() {
    let desk = published("", "");
    desk.plan("adjustment = [{ player = 'd', points = 9, round = 7, reason = 'x', by = 'jo' }]");
    desk.publish("");
    desk.since("old").exits(0).says("+9 event points by jo").says("d from 4 to 1");
    desk.replace("cup/event.toml", "'jo'", "''");
    desk.publish("");
    desk.since("old").exits(1);
}

#[test]
fn a_late_soft_score_is_shown_with_its_effect_and_a_changed_one_needs_a_reason() {
    let desk = published("pairing.rounds = 1\n[soft.painting]\nmax = 5", "");
    desk.run("event award cup painting c 4").exits(0);
    desk.run("event publish cup -o painted --key host").exits(0);
    desk.run("event verify painted --signer host.pub --since old")
        .exits(0)
        .says("c: the score for painting was added: 4; awarded by the organiser")
        .says("ranks move: c from 3 to 1, a from 1 to 2, b from 2 to 3");
    desk.run("event award cup painting c 1").exits(0);
    desk.publish("").complains("--reason");
    desk.since("painted").exits(1).says("c from 1 to 3");
    desk.publish(" --reason misread");
    desk.since("painted")
        .exits(0)
        .says("corrected by the organiser: misread")
        .says("c from 1 to 3");
}
