//! Ruleset files, `ruleset` lines and `--rules`.

use serde_json::json;

use crate::desk::{Desk, LEGAL, at_strength_six, each};

const STRONGER: &str = "extends = \"heresy-3\"\n[weapons.\"Carbine\"]\nRS = 6\n";

fn under(ruleset: &str) -> String {
    at_strength_six().replace("heresy-3", ruleset)
}

#[test]
fn a_log_names_a_file_beside_it_in_any_style() {
    let desk = Desk::new();
    desk.write(
        "club/rules/house rules.toml",
        format!("\u{feff}{}", STRONGER.replace('\n', "\r\n")),
    );
    for path in
        ["\"rules/house rules.toml\"", "rules\\house rules.toml", "“rules/house rules.toml”"]
    {
        desk.write("club/a.game", under(path));
        desk.run("verify club/a.game").exits(0).says("but the weapon \"Carbine\" has RS 6");
    }
}

#[test]
fn rules_replaces_the_logs_own_ruleset() {
    let desk = Desk::with(at_strength_six());
    desk.write("house.toml", STRONGER);
    desk.run("verify a.game").exits(1);
    desk.run("verify a.game --rules house.toml").exits(0).says("(from --rules)");
    desk.write("b.game", under("house.toml"));
    desk.run("verify b.game --rules heresy-3").exits(1).says("--line 11 --rules heresy-3`");
    desk.run("verify a.game --rules heresy3").exits(2).complains("did you mean `heresy-3`?");
}

#[test]
fn the_logs_own_lines_come_after_its_file() {
    let own = "ruleset weapon \"Carbine\" RS: 4\nruleset ignore: Moonfire\n";
    let desk = Desk::with(LEGAL.replace("heresy-3", "house.toml") + own);
    desk.write("house.toml", format!("ignore = [\"Sunfire\"]\n{STRONGER}"));
    desk.run("verify a.game").exits(0);
    desk.run("seal a.game -o a.replay").exits(0);
    desk.run("verify a.replay").exits(0).says("has RS 4");
    desk.run("seal a.replay -o b.replay").exits(0);
    assert_eq!(desk.read("a.replay"), desk.read("b.replay"));
    desk.write("b.game", desk.run("show a.replay").out);
    desk.run("compare a.game b.game").exits(0);
}

#[test]
fn every_error_in_a_file_has_its_place_there() {
    let desk = Desk::with(under("house.toml").replace("at blue", "at bleu"));
    desk.write(
        "house.toml",
        "extends = \"heresy-3\"\nignores = []\n[revisions]\nheresy.breaching = 1066\n\
         \"heresy.breeching\" = \"2025\"\n[settings]\nzzz = 1\n[weapons.Carbine]\nXY = 1\nRS = true\n",
    );
    let errors = &desk.run("verify a.game --json").exits(2).json()["errors"];
    assert_eq!(each(errors, "line"), json!([2, 4, 5, 7, 9, 10, 11]));
    assert_eq!((&errors[5]["file"], &errors[6]["file"]), (&json!("house.toml"), &json!("a.game")));
    desk.run("verify a.game")
        .complains("did you mean `ignore`?")
        .complains("house.toml:4:20")
        .complains("did you mean `heresy.breaching`?");
    desk.write("house.toml", "extends = \"heresy-3\"\n[weapons\n");
    desk.run("verify a.game").exits(2).complains("house.toml:2:");
    desk.write("house.toml", "");
    desk.run("verify a.game").exits(2).complains("extends nothing");
}

#[test]
fn a_change_that_matches_nothing_is_reported() {
    let desk = Desk::with(LEGAL);
    desk.write("house.toml", "extends = \"heresy-3\"\n[models.\"Ogre\"]\nT = \"5\"\n");
    desk.run("verify a.game --rules house.toml").exits(0).says("\"Ogre\", which this log lacks");
}
