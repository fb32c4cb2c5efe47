//! The size of each change. Every expected value is worked out in a comment.
//!
//! A carbine's shot kills with 2/3 × 1/2 × 1/3 = 1/9, and the cannon's with 2/3 × 5/6 = 5/9.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL};
use crate::diff::{changed, diff};
use crate::diff_changes::{change, with_a_cannon};

#[track_caller]
fn assert_exactly(figure: &Value, before: f64, after: f64) {
    let is = |key: &str, due: f64| figure[key].as_f64().is_some_and(|own| (own - due).abs() < 1e-9);
    let is_right = is("before", before) && is("after", after) && is("change", after - before);
    assert!(is_right && figure["intervals"].is_null(), "{figure}, not {before} and {after}");
}

fn named<'a>(all: &'a Value, name: &str) -> &'a Value {
    all.as_array().unwrap().iter().find(|own| own["name"] == name).unwrap()
}

#[test]
fn each_change_has_its_own_size_by_unit_and_weapon() {
    let found = diff(
        &with_a_cannon(),
        "weapons.Carbine.AP = 3\nmodels.trooper.BS = 3\nweapons.cannon.R = 24",
    );
    let size = |name: &str| &change(&found, name)["size"];
    // With no save, four shots kill 4 × 1/3.
    let piercing = size("weapon \"Carbine\" AP");
    assert_eq!(json!([piercing["touched"], piercing["exact"]]), json!([1, true]));
    assert_exactly(&piercing["total"]["losses"], 4.0 / 9.0, 4.0 / 3.0);
    // Three of twelve call for a check: 4 × 8 + 1 ways of 9⁴, and then 4 × 2 + 1 of 3⁴.
    assert_exactly(&piercing["total"]["checks-due"], 33.0 / 6561.0, 9.0 / 81.0);
    // On 4+ to hit, the carbines kill 4 × 1/12 and the cannon 5/12.
    let aim = size("model \"trooper\" BS");
    assert_exactly(&named(&aim["units"], "red")["dealt"]["wounds"], 4.0 / 9.0, 1.0 / 3.0);
    assert_exactly(&named(&aim["weapons"], "cannon")["dealt"]["wounds"], 5.0 / 9.0, 5.0 / 12.0);
    assert_exactly(&named(&aim["units"], "blue")["taken"]["wounds"], 1.0, 3.0 / 4.0);
    // A shot that is out of range does nothing.
    assert_exactly(&size("weapon \"cannon\" R")["total"]["wounds"], 5.0 / 9.0, 0.0);
    // Together, only the carbines are left, at 4 × 1/2 × 1/2.
    assert_exactly(&found["size"]["total"]["wounds"], 1.0, 1.0);
}

#[test]
fn a_shot_that_missed_counts_as_much_as_one_that_hit() {
    // Against two wounds, Damage 2 doubles the cannon's 5/9 and makes it a kill.
    let game =
        with_a_cannon().replace("W 1", "W 2").replace("save: 6 2\n  => blue lost 1", "save: 6 6");
    for others in ["", "\nweapons.Carbine.R = 30"] {
        let desk = changed(&game, &format!("weapons.cannon.D = 2{others}"));
        let found = desk.run("diff a.game --to new.toml --json --effort 1").exits(0).json();
        let size = &change(&found, "weapon \"cannon\" D")["size"];
        assert_eq!(json!([found["class"], size["touched"]]), json!(["same", 1]));
        assert_exactly(&size["total"]["wounds"], 5.0 / 9.0, 10.0 / 9.0);
        assert_exactly(&size["total"]["losses"], 0.0, 5.0 / 9.0);
    }
}

#[test]
fn a_failed_check_is_counted_in_each_game() {
    // 2D6 is above 7 in 15 ways of 36, and above 9 in 6.
    let rout = "wound: 5 4 4\n  save: 1 1 1\n  => blue lost 3\ncheck blue routed\n  roll: 1 2";
    let game = LEGAL.replace("wound: 5 4 2\n  save: 6 2\n  => blue lost 1", rout);
    let found = diff(&game, "models.trooper.LD = 9");
    assert_exactly(
        &named(&found["size"]["units"], "blue")["taken"]["failed-checks"],
        15.0 / 36.0,
        6.0 / 36.0,
    );

    // A Cool test passes on the score or more: 2D6 is below 7 in 15 ways, and below 5 in 6.
    let desk = Desk::with(
        "game necromunda-2023\nplayer kit\nplayer noor
         model ganger: M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Cl 7+, Sv -
         unit ash: kit, 1 ganger\nunit bex: noor, 1 ganger
         state ash broken\nrally ash\nfriends: 0\nroll: 6 6",
    );
    desk.write("new.toml", "extends = 'necromunda-2023'\nmodels.ganger.Cl = '5+'");
    let found = desk.run("diff a.game --to new.toml --json").json();
    assert_exactly(&found["size"]["total"]["failed-checks"], 15.0 / 36.0, 6.0 / 36.0);

    // Terror is tested on Leadership as the charge is declared: above 7 in 15 ways, and above 8 in 10.
    let desk = Desk::with(
        "game fantasy-3.11\ncomplete\nplayer kit\nplayer noor
         model wyrm: M 6, WS 5, S 6, T 5, W 5, I 6, A 4, Ld 9, Terror
         model spear: M 4, WS 3, S 3, T 3, W 1, I 3, A 1, Ld 7
         unit old: kit, 1 wyrm\nunit levy: noor, 10 spear
         turn 1 kit\ncharge old at levy\nrange: 7\nside: front\nterror: 1 2\nroll: 6 6",
    );
    desk.write("new.toml", "extends = 'fantasy-3.11'\nmodels.spear.Ld = 8");
    let found = desk.run("diff a.game --to new.toml --json").json();
    assert_exactly(&found["size"]["total"]["failed-checks"], 15.0 / 36.0, 10.0 / 36.0);
}

#[test]
fn a_large_attack_has_an_interval_around_its_true_size() {
    // 120 shots kill 120/9, and with no save 120/3.
    let volley = LEGAL.split("  hit:").next().unwrap().replace("4 trooper", "120 trooper");
    let desk = changed(
        &(volley.replace("12 trooper", "90 trooper") + "  hit: 0 of 120\n"),
        "weapons.Carbine.AP = 3",
    );
    let size = &desk.run("diff a.game --to new.toml --json --effort 1").json()["size"];
    assert_eq!(size["exact"], false);
    for (side, due) in [("before", 40.0 / 3.0), ("after", 40.0), ("change", 80.0 / 3.0)] {
        let [low, high] =
            [0, 1].map(|end| size["total"]["losses"]["intervals"][side][end].as_f64().unwrap());
        assert!(low < due && due < high && high - low < 4.0, "{side}: {low} to {high}");
    }
}

#[test]
fn a_corpus_has_a_mean_for_each_game_with_its_winners_and_losers() {
    // One more shot each is 4/9 more. That is in two games of three, so the mean is 8/27.
    let desk = changed(LEGAL, "weapons.Carbine.FP = 2");
    desk.write("b.game", LEGAL);
    desk.write("c.game", format!("{LEGAL}ruling rewind by jo \"wrong target\"\n"));
    let out = desk.run("diff . --to new.toml").says("touches 2 actions in 2 of 3 games").out;
    let lines: Vec<String> =
        out.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    for line in [
        "wounds 0.296 0.593 +0.296 +44.4% on the 0.667 as played",
        "red 0.296 → 0.593 +0.296",
        "blue 0.296 → 0.593 -0.296",
        "Carbine 0.296 → 0.593 +0.296",
    ] {
        assert!(lines.iter().any(|own| own == line), "no `{line}` in {out}");
    }
    assert_eq!(desk.run("diff a.game --to new.toml --effort 0 --json").json()["size"], Value::Null);
}
