//! `diff` for each change by itself: what it says, what it is blamed for, and what it leaves alone.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL, each};
use crate::diff::{BURNING, changed, diff};

/// After the attack of [`LEGAL`], a cannon misses from 40" on line 19.
pub fn with_a_cannon() -> String {
    let armed =
        "weapon cannon: R 48, FP 1, RS 9, AP 2, D 1\nunit gun: kit, 1 trooper with cannon\n";
    LEGAL.replace("\nturn 1", &format!("\n{armed}turn 1"))
        + "shoot gun at blue\n  range: 40\n  hit: 1\n"
}

pub fn change<'a>(found: &'a Value, name: &str) -> &'a Value {
    let all = found["changes"].as_array().unwrap();
    all.iter()
        .find(|change| change["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {found}"))
}

fn classes(same: u32, outcome: u32, legality: u32, undetermined: u32) -> Value {
    json!({ "same": same, "route": 0, "outcome": outcome, "legality": legality, "undetermined": undetermined })
}

#[test]
fn one_change_hides_nothing_of_another() {
    let desk = changed(&with_a_cannon(), "weapons.Carbine.FP = 2\nweapons.cannon.R = 24");
    let found = desk.run("diff a.game --to new.toml --json").exits(1).json();
    assert_eq!(
        (&found["class"], &found["classes"]),
        (&json!("undetermined"), &classes(0, 0, 1, 1))
    );
    assert_eq!(change(&found, "weapon \"Carbine\" FP")["classes"], classes(1, 0, 0, 1));
    assert_eq!(change(&found, "weapon \"cannon\" R")["classes"], classes(1, 0, 1, 0));

    desk.write("b.game", with_a_cannon());
    let run = desk.run("diff . --to new.toml").says("weapon \"cannon\" R (48 → 24)");
    run.says("legality in 2 games, e.g. ./a.game:19").says("undetermined in 2 games");

    let whole = provost::Game::open(desk.path("a.game")).unwrap();
    let pack = provost::Ruleset::open(desk.path("new.toml").to_str().unwrap()).unwrap();
    assert_eq!(whole.diff(&pack).unwrap().changes[1].actions, [(19, provost::Class::Legality)]);
}

#[test]
fn two_changes_to_one_action_each_get_their_own_class() {
    let found = diff(LEGAL, "[weapons.Carbine]\nAP = 3\nR = 10");
    assert_eq!(change(&found, "weapon \"Carbine\" AP")["classes"], classes(0, 1, 0, 0));
    assert_eq!(change(&found, "weapon \"Carbine\" R")["classes"], classes(0, 0, 1, 0));
    // The one that gives the class comes first.
    assert_eq!(found["blame"], json!(["weapon \"Carbine\" R", "weapon \"Carbine\" AP"]));
}

#[test]
fn the_step_that_is_shown_is_of_the_change_that_is_blamed() {
    // Strength 5 comes first, but wounds with the same dice. It is the 2+ save that spares a model.
    let found = diff(LEGAL, "weapons.Carbine.RS = 5\nmodels.trooper.SAV = '2+'");
    assert_eq!(found["blame"], json!(["model \"trooper\" SAV"]));
    let saves = "was: 2 wounds against a 3+ armour save; now: 2 wounds against a 2+ armour save";
    assert_eq!(found["message"], saves);
    // And where it takes two changes, the step is theirs.
    let desk =
        changed(LEGAL, "weapons.Carbine.RS = 5\nweapons.Carbine.AP = 4\nmodels.trooper.SAV = '4+'");
    let found = desk.run("diff a.game --to new.toml --json").json();
    assert_eq!(found["blame"], json!(["weapon \"Carbine\" AP", "model \"trooper\" SAV"]));
    assert!(found["message"].as_str().unwrap().ends_with("4+ armour gives no save"), "{found}");
    desk.run("diff a.game --to new.toml").says("no one change accounts for 1 action");
}

#[test]
fn a_file_changes_only_what_it_names() {
    let own = "complete\nruleset revision necromunda.blaze: 2018\nruleset model \"ganger\" T: 4";
    let desk = Desk::with(BURNING.replace("complete", own).replace("douse: 6", "wound: 4"));
    desk.run("seal a.game -o a.replay");
    desk.write("other.toml", "extends = 'necromunda-2017'\nrevisions.'necromunda.toxin' = '2023'");
    desk.write("later.toml", "extends = 'necromunda-2023'");
    desk.write("back.toml", "extends = 'necromunda-2017'\nrevisions.'necromunda.blaze' = '2017'");
    let names =
        |args: &str| each(&desk.run(&format!("diff {args} --json")).json()["changes"], "name");
    for log in ["a.game", "a.replay"] {
        desk.run(&format!("diff {log} --to other.toml")).exits(0);
        desk.run(&format!("diff {log} --to later.toml")).exits(0).complains("--from");
        // To name the revision that the file's own edition has is still to name it.
        assert_eq!(names(&format!("{log} --to back.toml")), json!(["necromunda.blaze"]));
    }
    desk.run("minimise a.game --to other.toml").exits(2).complains("no difference");
    // A built-in ruleset takes the place of the log's, and two that are given are compared whole.
    assert_eq!(
        names("a.game --to necromunda-2017"),
        json!(["necromunda.blaze", "model \"ganger\" T"])
    );
    assert_eq!(names("a.game --from other.toml --to back.toml"), json!(["necromunda.toxin"]));
}

#[test]
fn a_change_to_a_weapon_reaches_each_of_its_profiles() {
    let game = LEGAL
        .replace("carbine \"Carbine\"", "carbine/low")
        .replace("blue with carbine", "blue with carbine/low");
    assert_eq!(diff(&game, "weapons.carbine.AP = 3")["class"], "outcome");
}

#[test]
fn a_house_rule_that_never_fires_is_no_difference() {
    let desk = Desk::with(LEGAL);
    desk.write("b.game", LEGAL.split("  hit:").next().unwrap());
    let rule = "game heresy-3\ncore rule \"Close\"\n  when shooting, if the target is within 6\": +1 to hit\n";
    desk.write("house.rules", rule);
    let run = desk.run("diff . --to house.rules").exits(0);
    run.says("2 logs: 2 same").says("1 change touches no action");
    desk.write("house.rules", rule.replace('6', "12"));
    desk.run("diff a.game --to house.rules").exits(1).says("route");
}

#[test]
fn a_rule_that_a_profile_gains_is_part_of_that_change() {
    let changes = "rules = ['house.rules']\nweapons.Carbine.add = ['Keen']\nweapons.cannon.add = ['Shred (6+)']";
    let desk = changed(&with_a_cannon(), changes);
    desk.write("house.rules", "game heresy-3\nrule \"Keen\"\n  when shooting: AP is 3\n");
    // Sealed, the game knows neither rule.
    desk.run("seal a.game -o a.replay").exits(0);
    let found = desk.run("diff a.replay --to new.toml --json").json();
    let (keen, shred) = ("weapon \"Carbine\" add Keen", "weapon \"cannon\" add Shred");
    assert_eq!(each(&found["changes"], "name"), json!([keen, shred]));
    assert_eq!(found["blame"], json!([keen, "house.keen"]));
    assert_eq!(change(&found, keen)["classes"], classes(1, 1, 0, 0));
    assert_eq!(change(&found, keen)["clauses"]["added"][1], "when shooting: AP is 3");
    assert_eq!(change(&found, shred)["size"]["touched"], 1);
}

#[test]
fn it_opens_with_the_change_in_words() {
    let desk = Desk::with(LEGAL.replace("D 1", "D 1, Breaching (6+)"));
    let clause = "when attacking, if the wound die is 5+: AP is 2";
    desk.write("house.rules", format!("game heresy-3\nrule \"Breaching (X+)\"\n  {clause}\n"));
    let run = desk.run("diff a.game --to house.rules").says(&format!("  + {clause}"));
    let out = run.says("  - when attacking, if the wound die is X+: AP is 2").out;
    assert!(out.starts_with("heresy.breaching ("), "{out}");

    // To drop and roll isn't gone in 2023. It comes after dice that nobody rolled.
    let run = Desk::with(BURNING.replace("douse: 6", "drop: yes\n  douse: 1\n  wound: 1"))
        .run("diff a.game --to necromunda-2023");
    let run = run.says("2017: The roll comes first").says("2018: The hit and the run come first");
    run.says("2023: As 2018").says("now: first, the fire hits bex");
}

#[test]
fn markdown_fits_a_pull_request_however_large_the_pack() {
    // More changes than are tried in one replay, with names that escaping makes long.
    let name = |nth: usize| format!("{}{nth}", "&".repeat(120));
    let (mut game, mut changes) = (LEGAL.split("turn").next().unwrap().to_owned(), String::new());
    let mut play = "turn 1 kit\n".to_owned();
    for nth in 0..38 {
        let weapon = name(nth);
        game += &format!("weapon w{nth} \"{weapon}\": R 24, FP 1, RS 4, AP 5, D 1\n");
        game += &format!("unit u{nth}: kit, 1 trooper with w{nth}\n");
        play += &format!("shoot u{nth} at blue\n  range: 12\n  hit: 1\n");
        changes += &format!("weapons.'{weapon}'.R = 6\n");
    }
    let (desk, log) = (changed("", &changes), name(0) + ".game");
    desk.write(&log, game + &play);
    let found = desk
        .run(&format!("diff {log} --to new.toml --json --effort 0 --markdown out.md"))
        .exits(1)
        .json();
    let counts = each(&each(&found["changes"], "classes"), "legality");
    assert_eq!(counts, json!(vec![1; 38]));
    let markdown = desk.text("out.md");
    assert!(
        markdown.len() < 65_536 && markdown.contains("There is no room for"),
        "{}",
        markdown.len()
    );
    assert_eq!(markdown.matches("<details").count(), markdown.matches("</details>").count());
}
