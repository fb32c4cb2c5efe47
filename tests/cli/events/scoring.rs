//! Points, tie-breaks and the audit of pairings.

use serde_json::json;

use super::{cup, game, listing};
use crate::desk::{Desk, documented};

/// At 3, 1 and 0: a has 3+3+1 = 7, b 0+3+3 = 6, c 1+3+1 = 5, d 1+0+3 = 4 and e 3+0+0 = 3.
const FIVE: &str = "1,a,10,b,4\n1,c,5,d,5\n1,e,,,\n2,a,8,e,7\n2,b,9,d,0\n2,c,,,\n\
                    3,a,2,c,2\n3,b,6,e,1\n3,d,,,\n";

#[test]
fn points_margins_and_opponents_add_up() {
    let desk = cup("", FIVE);
    // a met b, e and c: 6+3+5. c met d and a: 4+7.
    let due = ["a 1 7 7 14", "b 2 6 8 14", "c 3 5 0 11", "d 4 4 -9 11", "e 5 3 -6 13"];
    assert_eq!(desk.table("rank points margin opponent-points"), due);
    let row = &desk.run("event standings cup --json").exits(0).json()["standings"][3];
    assert_eq!((&row["points"], &row["margin"]), (&json!(4), &json!(-9)));
    desk.run("event standings cup --explain C")
        .says("opponent-points: 4 (d) + 7 (a) = 11")
        .says("below b on points, 5 to 6");
    desk.run("event standings cup --explain z").exits(2).complains("no player `z`");
}

#[test]
fn each_strength_of_schedule_is_exact() {
    let all =
        "opponent-average opponent-win-rate extended-opponent-points extended-opponent-average";
    let plan = format!("rank-by = ['points', '{}']\n", all.replace(' ', "', '"));
    // c met d and a. Average: (4/3 + 7/3) / 2. Win rate: (1.5/3 + 2.5/3) / 2. Extended: 11 + 14,
    // and the mean of d's average, (5/3 + 6/3) / 2, and a's, (6/3 + 3/3 + 5/3) / 3.
    assert_eq!(cup(&plan, FIVE).table(all)[2], "c 11/6 2/3 25 61/36");
    let with_byes = format!("{plan}[scoring]\nbye = {{ counts-as-opponent = true }}");
    assert_eq!(cup(&with_byes, FIVE).table("opponent-average")[2], "c 11/9");
    // b lost its only game, which counts as the floor.
    assert_eq!(cup(&plan, "1,a,1,b,0\n").table("opponent-win-rate"), ["a 33/100", "b 1"]);
}

#[test]
fn level_players_share_a_rank() {
    let desk = cup("", "1,d,5,c,1\n1,b,5,a,1\n");
    assert_eq!(desk.table("rank"), ["b 1", "d 1", "a 3", "c 3"]);
    let drawn = "rank-by = ['points', 'lot']\nlot-seed = 'x'";
    let lot = u32::from_be_bytes(*blake3::hash(b"x\nb\n").as_bytes().first_chunk().unwrap());
    assert_eq!(cup(drawn, "1,B,5,a,1\n").table("lot")[0], format!("B {lot}"));
}

#[test]
fn head_to_head_counts_only_if_all_the_level_players_met() {
    let plan = "rank-by = ['points', 'head-to-head', 'margin']";
    // a and b have 3 each and b won their game, though a has the better margin.
    let desk = cup(plan, "1,b,2,a,1\n1,c,9,d,0\n2,a,20,d,0\n2,c,5,b,0\n");
    assert_eq!(desk.table("rank"), ["c 1", "b 2", "a 3", "d 4"]);
    // Now all four have 3, and a and c never met.
    let desk = cup(plan, "1,b,2,a,1\n1,d,9,c,0\n2,a,20,d,0\n2,c,5,b,0\n");
    assert_eq!(desk.table("head-to-head margin"), ["a 0 19", "b 0 -4", "c 0 -4", "d 0 -11"]);
}

#[test]
fn the_documented_bands_include_their_lower_edge() {
    let rows = "1,a,200,b,0\n1,c,0,d,201\n1,e,2400,f,400\n1,g,2001,h,0\n";
    let desk = cup(&documented("events.md", "margin = 2001"), rows);
    let due = ["g 16 1", "e 15 1", "d 11 1", "a 10 0", "b 10 0", "c 9 0", "f 5 0", "h 4 0"];
    assert_eq!(desk.table("points won"), due);
}

#[test]
fn halves_byes_and_concessions_score_as_written() {
    let plan = "[scoring]\nwin = 1\ndraw = 0.5\nbye = { points = 0.75, margin = 6 }
                concession = { winner = 2, loser = -1, margin = 10 }";
    let desk = cup(plan, "1,a,3,b,3\n1,c,conceded,d,2\n1,e,,bye,\n");
    assert_eq!(
        desk.table("points margin"),
        ["d 2 10", "e 3/4 6", "a 1/2 0", "b 1/2 0", "c -1 -10"]
    );
    desk.write("cup/event.toml", "name = 'Cup'");
    desk.write("cup/results.csv", "round,player1,score1,player2,score2,conceded\n1,a,9,b,2,A\n");
    assert_eq!(desk.table("points margin"), ["b 3 0", "a 0 0"]);
}

#[test]
fn a_penalty_can_flip_a_game_or_only_lower_a_total() {
    let with = |terms: &str| {
        let plan =
            format!("[[adjustment]]\nplayer = 'a'\nreason = 'slow play'\nby = 'jo'\n{terms}");
        cup(&plan, "1,a,10,b,8\n")
    };
    assert_eq!(with("victory-points = -5\nround = 1").table("points margin"), ["b 3 3", "a 0 -3"]);
    assert_eq!(with("victory-points = -5").table("points margin"), ["a 3 -3", "b 0 -2"]);
    assert_eq!(with("points = -1").table("points opponent-points"), ["a 2 0", "b 0 2"]);
    with("vp = -5\nround = 2").standings().exits(2).complains("no game in round 2");
    with("").standings().exits(2).complains("event.toml:2");
}

#[test]
fn pairings_are_audited_and_an_exception_is_recorded() {
    let rows = "1,a,2,b,1\n1,c,,,\n2,b,2,a,1\n2,c,,,\n3,a,4,c,\n";
    let desk = cup("", rows);
    assert_eq!(desk.kinds(), json!(["rematch", "second-bye", "missing-result", "absent"]));
    desk.standings().exits(0).complains("round 2: a rematch: b and a met in round 1");
    desk.run("event standings cup --strict").exits(1);

    let dropped =
        cup("player = [{ id = 'b', dropped = 2 }, { id = 'c', dropped = 2 }, { id = 'a' }]", rows);
    assert_eq!(dropped.kinds(), json!(["rematch", "second-bye", "missing-result", "after-drop"]));

    let rows = "1,a,2,b,1\n1,c,,,\n2,b,2,c,1\n2,a,,,\n";
    assert_eq!(cup("", rows).kinds(), json!(["bye-order"]));
    let plan = "exception = [{ kind = 'bye-order', round = 2, player = 'a', reason = 'unwell', by = 'jo' }]";
    cup(plan, rows).run("event standings cup --strict").exits(0).complains("allowed by jo: unwell");
}

#[test]
fn a_player_paired_twice_is_a_conflict() {
    for rows in ["1,a,2,b,1\n1,c,2,A,1\n", "1,a,2,b,1\n1,c,2,c,1\n", "1,a,2,b,1\n1,a,,,\n"] {
        cup("", rows).standings().exits(1).complains("results.csv:3").complains("paired twice");
    }
}

#[test]
fn a_wrong_plan_is_refused_with_its_place() {
    for (plan, why) in [
        ("rank-by = ['pints']", "event.toml:2:12"),
        ("rank-by = ['lot']", "lot-seed"),
        ("rank-by = []", "something to rank by"),
        ("ruleset = 'heresy3'", "did you mean `heresy-3`"),
        ("[scoring]\nband = []", "unknown field `band`"),
        ("[scoring]\nwin = 1e300", "up to 1000000"),
        (
            "[scoring]\nbands = [{ margin = 5, winner = 3, loser = 0 }]",
            "no band takes a margin of 1",
        ),
        ("player = [{ id = 'a' }, { id = 'A' }]", "listed twice"),
        ("rank-by = ['soft.paint']", "no [soft.paint] table"),
        ("soft.'a b'.max = 1", "can't name a soft score"),
        ("soft.paint.scores = { a = 1, A = 2 }", "two scores"),
        ("pairing.cut = 4", "needs `rounds`"),
        ("pairing = { rounds = 1, cut = 1 }", "from 2 to 256"),
        ("app = 'javascript:go()'", "https://"),
        ("player = [{ id = 'a', list = 'a.ros' }]", "needs the event's `ruleset`"),
        ("exception = [{ kind = 'rematch', reason = '', by = '' }]", "needs a `round`"),
        ("player = [{ id = 'a', key = 'a.pub' }]", "can't read the key file"),
    ] {
        cup(plan, "1,a,2,b,1\n").standings().exits(2).complains(why);
    }
    Desk::new().run("event standings .").exits(2).complains("provost event init");
}

#[test]
fn a_new_event_reads_and_keeps_its_results() {
    let desk = Desk::new();
    desk.run("event init cup --name \"A\\NAME\" --ruleset heresy-3").exits(0);
    assert_eq!(desk.run("event standings cup --json").exits(0).json()["name"], "\"A\\NAME\"");
    desk.write("cup/results.csv", desk.text("cup/results.csv") + "1,a,2,b,1\n");
    desk.run("event init cup").exits(2).complains("--force");
    desk.run("event init cup --force").exits(0);
    assert_eq!(desk.table("points"), ["a 3", "b 0"]);
}

#[test]
fn a_double_forfeit_is_a_loss_each() {
    let desk = cup("scoring.concession.margin = 10", "1,a,conceded,b,conceded\n");
    assert_eq!(desk.table("points lost margin"), ["a 0 1 -10", "b 0 1 -10"]);
    desk.write("cup/results.csv", "round,player1,score1,player2,score2,conceded\n1,a,4,b,2,both\n");
    assert_eq!(desk.table("points lost margin"), ["a 0 1 -10", "b 0 1 -10"]);
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --strict").exits(0);
}

#[test]
fn soft_scores_add_to_points_and_to_nothing_else() {
    let desk = cup("", FIVE);
    let pairings = desk.pair("");
    desk.run("event award cup painting e 8").exits(2).complains("add --max");
    desk.run("event award cup painting e 8 c 1.5 --max 10 --weight 0.5").exits(0);
    desk.run("event award cup paintng d 1").exits(2).complains("did you mean `painting`");
    desk.run("event award cup painting d 11").exits(2).complains("out of 10");
    desk.run("event award cup painting d -1").exits(2).complains("below 0");
    desk.run("event award cup painting zed 1").exits(2).complains("no player `zed`");
    desk.run("event award cup sporting d 9 --max 10 --weight 0").exits(0);
    // e has 3 + 8/2 and c 5 + 1.5/2. The opponents' points are as they were without.
    let due = ["a 7 7 14 0", "e 7 3 13 8", "b 6 6 14 0", "c 23/4 5 11 3/2", "d 4 4 11 0"];
    assert_eq!(desk.table("points game-points opponent-points soft.painting"), due);
    assert_eq!(desk.pair(""), pairings);
    desk.run("event standings cup --explain e").says("+ 4 (painting) = 7");
    desk.replace("cup/event.toml", "\n", "\nrank-by = ['soft.sporting', 'game-points']\n");
    assert_eq!(desk.table("rank")[..2], ["d 1", "a 2"]);
}

#[test]
fn sides_and_factions_have_totals() {
    let desk = cup("", FIVE);
    for (id, side) in [("a", "Loyalist"), ("b", "Traitor"), ("c", "traitor"), ("e", "Loyalist")] {
        desk.run(&format!("event register cup {id} --side {side}")).exits(0);
    }
    desk.run("event register cup a --faction Salamanders").exits(0);
    let totals = json!([
        { "by": "side", "name": "Traitor", "players": 2, "won": 3, "drawn": 2, "lost": 1, "points": 11 },
        { "by": "side", "name": "Loyalist", "players": 2, "won": 3, "drawn": 1, "lost": 2, "points": 10 },
        { "by": "faction", "name": "Salamanders", "players": 1, "won": 2, "drawn": 1, "lost": 0, "points": 7 },
    ]);
    assert_eq!(desk.run("event standings cup --json").json()["totals"], totals);
}

#[test]
fn a_score_past_the_stated_maximum_is_not_published() {
    cup("scoring.max-score = 20", "1,a,20,b,0\n").run("event standings cup --strict").exits(0);
    let desk = cup("scoring.max-score = 20", "1,a,21,b,0\n");
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host")
        .exits(1)
        .complains("results.csv:2: round 1: a 21 v b 0: a's 21 is more");
    desk.plan(
        "exception = [{ kind = 'score', round = 1, player = 'a', reason = 'a bonus', by = 'jo' }]",
    );
    desk.run("event publish cup -o site --key host").exits(0);
}

#[test]
fn a_score_that_the_mission_rules_out_is_an_error() {
    // Its markers give 5 a turn, for four turns of which the last may be double;
    // secondaries 12, and Sudden Death 3.
    let plan = format!(
        "ruleset = 'heresy-3'\nmissions = ['The Heart of Battle']\n{}",
        listing("kit noor")
    );
    let scoring = |score: u32| cup(&plan, &format!("1,kit,{score},noor,0\n"));
    scoring(40).run("event standings cup --strict").exits(0);
    scoring(41).standings().exits(0).complains("an army with no rule that scores");
    // Line (3), Comptroller (2) and Vanguard (4) add 9 at each of 3 markers, 5 times.
    scoring(175).standings().exits(0);
    let by_name = format!("missions = ['The Heart of Battle']\n{}", listing("kit noor"));
    cup(&by_name, "1,kit,176,noor,0\n")
        .standings()
        .exits(1)
        .complains("more than The Heart of Battle");
    scoring(176).standings().exits(1).complains("a `max-score` overrides that bound");
    for (score, code) in [(41, 0), (200, 0), (201, 1)] {
        let desk = scoring(score);
        desk.plan("scoring.max-score = 200");
        desk.run("event standings cup --strict").exits(code);
    }
    // Line (2) adds 2 at each of 3 markers, 5 times.
    for (score, code) in [(70, 0), (71, 1)] {
        let desk = scoring(score);
        desk.copy_roster("ash-patrol.ros", "list.ros");
        desk.run("event register cup kit --list list.ros").exits(0);
        desk.run("event standings cup --strict").exits(code);
    }
    let desk = cup("", "");
    desk.enter(
        "a.replay",
        &(game(1).replace("kit 9", "kit 90") + "meta mission: Take and Hold\n"),
        &[],
    );
    desk.standings().exits(1).complains("kit's 90 is more than Take and Hold offers their army");
    desk.plan("missions = ['The Heart of Battle']");
    desk.standings().complains("[mission]");
}
