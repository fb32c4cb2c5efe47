//! `baseline`, `diff --baseline` and `coverage`. An edited baseline stands for an older build's.

use serde_json::json;

use crate::desk::{Desk, LEGAL, documented, each};
use crate::diff::BURNING;

fn desk() -> (Desk, String) {
    let desk = Desk::new();
    desk.write("games/a.game", LEGAL);
    desk.write("games/b.game", BURNING);
    desk.run("baseline games -o games/old.txt").exits(0).says("2 games");
    let text = String::from_utf8(desk.read("games/old.txt")).unwrap();
    (desk, text)
}

#[test]
fn a_baseline_is_the_same_text_from_anywhere() {
    let (desk, text) = desk();
    assert!(text.contains(" a.game\n  10 turn 1 kit\n"), "{text}");
    assert!(text.contains("\n    leaves: blue took 1, lost 1\n"), "{text}");
    desk.run("baseline games -o games/old.txt").exits(2).complains("--force");
    desk.run("baseline games/../games --jobs 1 -o games/old.txt --force").exits(0);
    assert_eq!(desk.read("games/old.txt"), text.as_bytes());
    desk.run("diff games --baseline games/old.txt").exits(0).says("2 logs: 2 same");
    desk.write("windows.txt", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    desk.run("diff games --baseline windows.txt").exits(0);
}

#[test]
fn the_rule_on_the_first_step_that_differs_is_blamed() {
    let (desk, text) = desk();
    let older = text.replace("goes out on 6+", "goes out on 5+");
    desk.write(
        "old.txt",
        older
            .replace("blue took 1, lost 1", "blue took 2, lost 2")
            .replace("3+ armour", "4+ armour"),
    );
    let found = desk.run("diff games --baseline old.txt --json").exits(1).objects().into();
    assert_eq!(each(&found, "class"), json!(["outcome", "route"]));
    assert_eq!(each(&found, "blame"), json!([["heresy.saves"], ["necromunda.blaze"]]));
    assert_eq!(each(&found, "line"), json!([11, 10]));
}

/// A baseline of one log, as a build with an edit would have written it, against this build.
fn against_an_edit(log: &str, today: &str, edited: &str) -> serde_json::Value {
    let desk = Desk::with(log);
    desk.run("baseline a.game -o old.txt").exits(0);
    let text = String::from_utf8(desk.read("old.txt")).unwrap();
    assert!(text.contains(today), "{text}");
    // Another result on a tie changes the steps of the Injury too, which isn't to blame.
    let text = text.replacen(", necromunda.injury ", ", necromunda.injury 0", 1);
    desk.write("old.txt", text.replace(today, edited));
    let found = desk.run("diff a.game --baseline old.txt --allow-route --json").exits(1).objects();
    let differing = found.into_iter().filter(|game| game["class"] != "same");
    differing.map(|game| json!([game["class"], game["blame"]])).collect()
}

#[test]
fn the_last_column_of_the_wound_table_is_held_though_no_attack_used_it() {
    let found = against_an_edit(LEGAL, "has `-5 or less: -`", "has `-5 or less: 6`");
    assert_eq!(found, json!([["legality", ["heresy.wound-test"]]]));
}

#[test]
fn the_longest_charge_is_held_though_the_charge_was_from_seven_inches() {
    let start = LEGAL.split_once("shoot").unwrap().0;
    let log = format!("{start}charge red at blue\n  range: 7\n  roll: 6 1\n");
    let found = against_an_edit(&log, "`range:` turns past 12\"", "`range:` turns past 13\"");
    assert_eq!(found, json!([["legality", ["heresy.charges"]]]));
}

#[test]
fn a_toxin_tie_is_held_though_the_toxin_won_by_far() {
    let log = "game necromunda-2017
        complete
        player ada
        player bo
        weapon spike: Short -, Long E, AccS -, AccL -, Str S, AP -, D 1, Ammo -, Melee, Toxin
        model ganger: M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Ld 7+, Cl 7+, Sv -
        unit kade: ada, 1 ganger with spike
        unit vex: bo, 1 ganger
        state kade engaged vex
        fight kade at vex with spike
          hit: 4
          wound: 4
          toxin: 6 6
          resist: 4
          => vex out";
    // A 4 and Toughness 3 make 7. So 6 does nothing, 7 is a Serious Injury, and 8 is Out of Action.
    let [level, higher] =
        [6, 7].map(|total| format!("    limit necromunda.toxin: `toxin:` turns past {total}\n"));
    let found = against_an_edit(log, &format!("{level}{higher}"), &higher);
    assert_eq!(found, json!([["legality", ["necromunda.toxin"]]]));
}

#[test]
fn a_limit_that_has_moved_is_blamed_before_the_core_step_that_shows_it() {
    let desk = Desk::with(LEGAL.replace("D 1", "D 1, Breaching (6+)"));
    desk.run("baseline a.game -o old.txt").exits(0);
    let text = String::from_utf8(desk.read("old.txt")).unwrap();
    let limit = "limit heresy.breaching: waits on the wound die:";
    desk.write(
        "old.txt",
        text.replace(limit, &format!("{limit} 5")).replace("3+ armour", "4+ armour"),
    );
    let found = desk.run("diff a.game --baseline old.txt --json").exits(1).objects().remove(0);
    assert_eq!(found["blame"], json!(["heresy.breaching"]));
    assert_eq!(
        found["message"],
        "was: waits on the wound die: 5 6; now: waits on the wound die: 6"
    );
}

/// Its tests try neither the number nor the condition, and no test charges.
fn keen() -> String {
    documented("mutating.md", "rule \"Keen\"")
}

#[test]
fn mutating_a_pack_lists_what_its_tests_let_through() {
    let desk = Desk::new();
    desk.write("keen.rules", keen());
    // With M 7, only the loss of the first clause makes 8 too far. The second is never reached.
    desk.run("rules mutate keen.rules")
        .exits(1)
        .says("keen.rules:3: Keen: no test fails, though it changes the tests of house.keen")
        .says("+ when moving: M +2")
        .says("keen.rules:4: Keen: it changes nothing that was played")
        .says("7 edits to 1 rule: 1 caught by a test, 3 only seen, 3 unseen");
    let start = LEGAL.split_once("shoot").unwrap().0.replace("with carbine", "with carbine, Keen");
    desk.write("a.game", format!("{start}charge red at blue\n  range: 7\n  roll: 6 1\n"));
    desk.run("rules mutate keen.rules --corpus a.game").exits(0).says("6 only seen, 0 unseen");
    desk.run("rules mutate keen.rules --corpus a.game --strict").exits(1);
    desk.write("keen.rules", keen().replace("tactical 8", "tactical 10"));
    desk.run("rules mutate keen.rules").exits(2).complains("with no edit, 1 test failed");
}

#[test]
fn an_edit_that_changes_only_the_words_of_a_rule_is_not_caught() {
    let desk = Desk::new();
    // Whichever `unless` is dropped, the other says the same.
    let twice = "unless the unit is a Vehicle, unless the unit is a Vehicle";
    desk.write("keen.rules", keen().replace("unless the unit is a Vehicle", twice));
    desk.run("rules mutate keen.rules").exits(1).says("1 caught by a test, 2 only seen, 5 unseen");
}

#[test]
fn it_says_which_games_it_lacks() {
    let (desk, _) = desk();
    desk.write("games/c.game", "game heresy-3\nunit");
    desk.run("baseline games -o games/old.txt --force").exits(2).says("it lacks 1");
    desk.write("games/a.game", LEGAL.replace("range: 12", "range: 11"));
    desk.write("games/c.game", LEGAL.replace("range: 12", "range: 10"));
    desk.write("games/d.game", LEGAL.replace("range: 12", "range: 9"));
    desk.write("games/renamed.game", format!("{BURNING}# a comment\n"));
    desk.run("diff games --baseline games/old.txt")
        .exits(1)
        .says("a.game: it has been edited")
        .says("c.game: the baseline's build found it unreadable")
        .says("d.game: it isn't in the baseline")
        .says("1 game that no log matches:\n  a.game")
        .says("3 new, 2 same");
}

#[test]
fn shards_join_end_to_end_and_damage_is_refused() {
    let (desk, text) = desk();
    desk.run("baseline games --shard 1/2 -o one.txt").exits(0);
    desk.run("baseline games --shard 2/2 -o two.txt").exits(0);
    desk.write("both.txt", [desk.read("one.txt"), desk.read("two.txt")].concat());
    desk.run("diff games --baseline both.txt").exits(0).says("2 same");
    for (damaged, why) in [
        (text.replace("\nend\n", ""), "cut short"),
        (text.replace("baseline 2", "baseline 3"), "needs a newer Provost"),
        (text.replacen("  10 turn", "<<<<<<< HEAD\n  10 turn", 1), "bad.txt:4"),
        (LEGAL.to_owned(), "isn't a baseline"),
    ] {
        desk.write("bad.txt", damaged);
        desk.run("diff games --baseline bad.txt").exits(2).complains(why);
    }
}

#[test]
fn coverage_counts_actions_by_revision_and_clause() {
    let desk = Desk::new();
    let breaching = LEGAL.replace("D 1", "D 1, Breaching (6+)");
    desk.write("a.game", &breaching);
    desk.write("b.game", breaching.replace("wound: 5", "wound: 6").replace("save: 6 2", "save: 6"));
    desk.write("c.game", BURNING);
    let rows = desk.run("coverage . --json").exits(0).objects();
    let row = |rule: &str, revision: &str| {
        rows.iter().find(|it| it["rule"] == rule && it["revision"] == revision).unwrap()
    };
    let once_each = json!([{
        "hook": "when attacking, if the wound die is X+: AP is 2", "fired": 1, "idle": 1, "tested": true
    }]);
    assert_eq!(row("heresy.breaching", "2025")["hooks"], once_each);
    assert_eq!(row("heresy.hit-test", "2025")["fired"], 2);
    // The fire burns, and nobody is set alight.
    let blaze = &row("necromunda.blaze", "2017")["hooks"];
    assert_eq!(each(blaze, "hook"), json!(["always: ignition 4+", "blaze"]));
    assert_eq!(each(blaze, "fired"), json!([0, 1]));
    assert_eq!(row("necromunda.blaze", "2023")["fired"], 0);
    desk.write("a.game", breaching.replace("D 1", "D 1, Melta (6)"));
    let run = desk.run("coverage .").exits(0);
    let never = run.out.split_once("never fired:").unwrap().1;
    assert!(never.contains("heresy.melta") && !never.contains("heresy.breaching"), "{never}");
}

#[test]
fn sealing_leaves_a_game_the_same() {
    let (desk, _) = desk();
    desk.run("seal games/a.game -o a.replay").exits(0);
    desk.run("diff a.replay --baseline games/old.txt").exits(0).says("same");
}

#[test]
fn no_report_takes_the_place_of_what_it_is_about() {
    let (desk, text) = desk();
    desk.write("a.game", crate::desk::illegal());
    for args in [
        "minimise a.game -o ./a.game",
        "baseline a.game -o a.game",
        "diff a.game --to heresy-3 --markdown a.game",
        "diff games --baseline games/old.txt --junit games/old.txt",
    ] {
        desk.run(&format!("{args} --force")).exits(2).complains("write to another file");
    }
    assert_eq!(desk.read("a.game"), crate::desk::illegal().as_bytes());
    assert_eq!(desk.read("games/old.txt"), text.as_bytes());
}
