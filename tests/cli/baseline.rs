//! `baseline`, `diff --baseline` and `coverage`. An edited baseline stands for an older build's.

use serde_json::json;

use crate::desk::{Desk, LEGAL, each};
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
