//! House rules and amendments. Each expected value is worked out beside it.

mod authoring;
mod keeping;
mod slips;
mod studies;

use serde_json::json;

use crate::desk::{Desk, LEGAL, at_strength_six, each};

/// Strength 6, as `at_strength_six` needs.
const HOT: &str =
    "game heresy-3\nrule \"Hot (X)\"\n  when shooting, if the target is within 12\": Strength +X\n";

/// A game under `house.rules`, in which the unit `red` has a rule.
fn under_house_rules(game: &str, rule: &str) -> String {
    game.replace("heresy-3", "house.rules")
        .replace("with carbine\nunit", &format!("with carbine, {rule}\nunit"))
}

/// `a.game` is legal only by `house.rules`.
fn hot() -> Desk {
    let desk = Desk::with(under_house_rules(&at_strength_six(), "Hot (2)"));
    desk.write("house.rules", HOT);
    desk
}

#[test]
fn a_file_of_rules_is_a_ruleset_and_the_verdict_lists_them() {
    let desk = hot();
    desk.run("verify a.game")
        .exits(0)
        .says("a.game: legal")
        .says("but \"Hot (X)\" is a house rule");
    let report = desk.run("verify a.game --json").json();
    assert_eq!(each(&report["house-rules"], "id"), json!(["house.hot"]));
    desk.run("report a.game -o a.html").exits(0);
    assert!(desk.text("a.html").contains("is a house rule"));
    let report = provost::Game::open(desk.path("a.game")).unwrap().verify().unwrap();
    assert_eq!(report.house_rules, ["Hot (X)"]);

    desk.write("house.rules", HOT.replace("12", "6"));
    desk.run("verify a.game").exits(1).says("a.game: illegal");
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let desk = hot();
    let utf16 = format!("\u{feff}{HOT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pasted =
        format!("```\n{}```", HOT.replacen('"', "“", 1).replace('"', "”").replace(' ', "\u{a0}"));
    let western = [b"# Zo\xeb's\n", HOT.as_bytes()].concat();
    let [windows, mac] =
        ["\r\n", "\r"].map(|end| format!("\u{feff}{}", HOT.replace('\n', end)).into_bytes());
    for saved in
        [utf16, pasted.into_bytes(), western, windows, mac, HOT.to_uppercase().into_bytes()]
    {
        desk.write("house.rules", saved);
        desk.run("verify a.game").exits(0).says("a.game: legal");
    }
    desk.write("house.rules", [0, 159, 146, 150, 1, 2]);
    desk.run("verify a.game").exits(2).complains("it isn't text");
}

#[test]
fn a_file_has_to_say_which_ruleset_it_is_for() {
    let desk = hot();
    for (first, words) in [
        ("", "don't say which game"),
        ("game heresy3", "did you mean `heresy-3`?"),
        ("game necromunda", "`game necromunda-2017` or `game necromunda-2023`"),
    ] {
        desk.write("house.rules", HOT.replace("game heresy-3", first));
        desk.run("verify a.game").exits(2).complains(words);
    }
}

#[test]
fn a_ruleset_file_loads_rules_and_gives_them_to_profiles() {
    let desk = Desk::with(
        at_strength_six().replace("heresy-3", "club/club.toml").replace("D 1", "D 1, Shred (2+)"),
    );
    desk.write("club/hot.rules", HOT);
    let profile = "weapons.Carbine = { add = ['Hot (2)'], remove = 'Shred' }\n";
    desk.write("club/club.toml", format!("{profile}rules = ['hot.rules']\nextends = 'heresy-3'"));
    desk.run("verify a.game")
        .exits(0)
        .says("a.game: legal")
        .says("gains Hot (2); the weapon \"Carbine\" loses Shred");

    desk.write(
        "club/club.toml",
        "extends = 'heresy-3'\n[weapons.Carbine]\nadd = ['Shread (6+)',\n'Shred']",
    );
    desk.run("verify a.game")
        .exits(2)
        .complains("did you mean `Shred`?")
        .complains("club.toml:4:1");
    desk.write("club/club.toml", "extends = 'heresy-3'\nrules = ['cold.rules', 'hot.rules']");
    desk.write("club/hot.rules", HOT.replace("Strength", "Strenth"));
    let errors = &desk.run("verify a.game --json").exits(2).json()["errors"];
    assert_eq!(each(errors, "file"), json!(["club/club.toml", "club/hot.rules"]));
    assert_eq!(each(errors, "line"), json!([2, 3]));
}

#[test]
fn every_verdict_lists_amendments() {
    let desk = Desk::with(at_strength_six() + "amend carbine: RS 6\n");
    desk.run("verify a.game").exits(0).says("amendment   line 17: carbine: RS 6");
    desk.write("b.game", LEGAL);
    desk.run("verify a.game b.game").says("1 amendment");
    let report = desk.run("verify a.game --json").json();
    assert_eq!(report["amendments"], json!([{ "line": 17, "text": "carbine: RS 6" }]));
    desk.run("report a.game -o a.html").exits(0);
    assert!(desk.text("a.html").contains("line 17: carbine: RS 6"));
    let report = provost::Game::open(desk.path("a.game")).unwrap().verify().unwrap();
    assert_eq!((report.amendments[0].line, &*report.amendments[0].text), (17, "carbine: RS 6"));
}

#[test]
fn an_amendment_may_wrap_and_is_tidied() {
    let desk = Desk::with(at_strength_six() + "amend  carbine : AP 6,\nRS 6\n");
    desk.run("fmt a.game").exits(0);
    desk.run("verify a.game").exits(0).says("carbine: AP 6, RS 6");
}

#[test]
fn a_rule_that_is_partly_checked_is_called_so() {
    let desk = hot();
    desk.write("house.rules", format!("{HOT}  unchecked \"the rest\": always bearer shooting\n"));
    let run = desk.run("verify a.game").exits(0).says("part of Hot (2) isn't checked");
    assert!(!run.says("could bear on play: part of Hot (2)").out.contains("isn't implemented"));
    assert_eq!(desk.run("verify a.game --json").json()["partly"], json!(["Hot (2)"]));
    desk.run("odds a.game").says("part of Hot (2) isn't checked");
    desk.write("b.game", LEGAL.replace("D 1", "D 1, Moonfire"));
    desk.run("verify b.game").says("Moonfire isn't implemented");
}
