//! `odds` and `luck`. Each expected value is worked out in a comment.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL, each};

/// The attack of [`LEGAL`], with only these lines under it.
fn attack(details: &str) -> String {
    format!("{}{details}\n", LEGAL.split("  hit:").next().unwrap())
}

fn odds(game: &str) -> Value {
    Desk::with(game).run("odds a.game --json").exits(0).json()
}

fn chance_of(odds: &Value, change: &str) -> Value {
    let found = odds["changes"].as_array().unwrap().iter().find(|it| it["change"] == change);
    found.unwrap_or_else(|| panic!("no `{change}` in {odds}"))["fraction"].clone()
}

#[test]
fn four_shots_are_a_binomial() {
    // A shot kills with 2/3 × 1/2 × 1/3 = 1/9, so k of 4 do in C(4, k) × 8^(4-k) ways of 6,561.
    let odds = odds(&attack(""));
    assert_eq!((&odds["exact"], &odds["mean-fraction"]["lost"]), (&json!(true), &json!("4/9")));
    assert_eq!(each(&odds["outcomes"], "lost"), json!([0, 1, 2, 3, 4]));
    let fractions = json!(["4096/6561", "2048/6561", "128/2187", "32/6561", "1/6561"]);
    assert_eq!(each(&odds["outcomes"], "fraction"), fractions);
    // Three of twelve are a quarter.
    assert_eq!(chance_of(&odds, "blue owes routed check"), "11/2187");
}

#[test]
fn written_pools_are_kept_unless_every_die_is_there() {
    // Three hits, each 1/2 × 1/3.
    assert_eq!(odds(&attack("hit: 5 4 3 1"))["mean-fraction"]["took"], "1/2");
    assert_eq!(odds(&attack("hit: 3 of 4\nwound: 5 4 ?"))["mean-fraction"]["took"], "5/6");
    let whole = odds(LEGAL);
    assert_eq!(whole["mean-fraction"]["took"], "4/9");
    assert_eq!(whole["happened"]["lost"], 1);
    Desk::with(LEGAL).run("odds a.game --line 14").exits(0).says("← as played");
}

#[test]
fn a_unit_loses_no_more_than_it_has() {
    // Two models: none dies in 4,096 ways of 6,561, one in 2,048, and both in the other 417.
    let odds = odds(&attack("").replace("12 trooper", "2 trooper"));
    assert_eq!(each(&odds["outcomes"], "fraction"), json!(["4096/6561", "2048/6561", "139/2187"]));
}

#[test]
fn the_exact_mean_lies_near_an_estimate() {
    // With W 1 the last two rules only split the pools: 2/3 × (2/6 × 1/3 + 1/6) = 5/27 a shot.
    let game = attack("").replace("D 1", "D 1, Breaching (6+), Shred (5+), Precision (5+)");
    assert_eq!(odds(&game)["mean-fraction"]["lost"], "20/27");
    let odds = Desk::with(game).run("odds a.game --json --samples 4000").exits(0).json();
    assert_eq!(
        json!([odds["exact"], odds["samples"], odds["mean-fraction"]["lost"]]),
        json!([false, 4000, null])
    );
    // The variance is 4 × 5/27 × 22/27, so the standard error is 0.0123, and the interval 0.048 wide.
    let [low, high] = [0, 1].map(|end| odds["mean-interval"]["lost"][end].as_f64().unwrap());
    assert!((high - low - 0.048).abs() < 0.004, "{odds}");
    assert!((odds["mean"]["lost"].as_f64().unwrap() - 20.0 / 27.0).abs() < 4.0 * 0.0123, "{odds}");
}

#[test]
fn a_fighter_is_lost_by_going_out_of_action() {
    let game = "game necromunda-2023\ncomplete\nplayer kit\nplayer noor
         weapon stub: Short 6, Long 12, AccS -, AccL -, Str 3, AP -, D 1, Ammo 4+
         model ganger: M 5, BS 4+, S 3, T 3, W 1, Sv -
         unit ash: kit, 1 ganger with stub\nunit bex: noor, 1 ganger
         shoot ash at bex with stub\nrange: 5";
    let odds = odds(game);
    // Hit 1/2, wound 1/2, and one Injury face in six. The Ammo symbol is 1/6, and its check 1/2.
    assert_eq!(odds["mean-fraction"], json!({ "took": "1/4", "lost": "1/24" }));
    assert_eq!(chance_of(&odds, "bex down"), "1/8");
    assert_eq!(chance_of(&odds, "ash stub empty"), "1/12");
    // A miss would call for no Injury die, so this one can't be taken as given.
    assert_eq!(self::odds(&format!("{game}\ninjury: out"))["mean-fraction"]["lost"], "1/24");
}

#[test]
fn two_rulesets_stand_side_by_side() {
    let desk = Desk::with(
        "game fantasy-2.3\ncomplete\nplayer kit\nplayer noor
         weapon flame: R -, S 4, Breath Weapon
         model wyrm: M 6, WS 5, S 6, T 5, W 5, I 6, A 4, Ld 8
         model troll: M 6, WS 3, S 4, T 4, W 9, I 2, A 3, Ld 7
         unit old: kit, 1 wyrm with flame\nunit pair: noor, 2 troll
         state old engaged pair\nturn 1 kit\nbreathe old at pair with flame",
    );
    // Two models cap 2D6 at 2 hits; uncapped, the mean is 7. Half of them wound.
    let odds = desk.run("odds a.game --to fantasy-3.11 --json").exits(0).json();
    assert_eq!([&odds, &odds["to"]].map(|it| it["mean-fraction"]["took"].clone()), ["1", "7/2"]);
    desk.run("odds a.game --to fantasy-3.11").exits(0).says("fantasy-2.3").says("█").says("(7/2)");
}

#[test]
fn a_fact_that_has_no_chances_has_to_be_given() {
    let tank = attack("").replace("RS 4", "RS 8").replace(
        "unit blue: noor, 12 trooper",
        "model tank: Vehicle, Front 13, Side 12, Rear 10, HP 5\nunit blue: noor, 1 tank",
    );
    Desk::with(&tank).run("odds a.game").exits(2).complains("which facing").complains("a.game:12");
    let set_up = LEGAL.split("turn").next().unwrap();
    Desk::with(set_up).run("odds a.game --json").exits(2).says("no action to give the odds of");
    Desk::with(attack("").replace("range: 12", "range: 30"))
        .run("odds a.game")
        .exits(1)
        .complains("doesn't allow");
}

#[test]
fn luck_gives_each_roll_to_the_player_who_made_it() {
    let desk = Desk::with(LEGAL);
    let [kit, noor] = desk.run("luck a.game --json").exits(0).objects().try_into().unwrap();
    // 4 dice at 3+ and 3 at 4+; then 2 at 3+.
    assert_eq!([&kit["dice"], &kit["passed"], &kit["kinds"]["hit"]["passed"]], [7, 5, 3]);
    assert!((kit["expected"].as_f64().unwrap() - 25.0 / 6.0).abs() < 1e-9);
    assert_eq!(
        (&noor["player"], &noor["passed"], &noor["usual"]),
        (&json!("noor"), &json!(1), &json!([0, 2]))
    );
    desk.write("b.game", LEGAL.replace("hit: 5 4 3 1", "hit: 3 of 4"));
    assert_eq!(desk.run("luck . --json").objects()[0]["kinds"]["hit"]["dice"], 8);
    desk.run("luck .").exits(0).says("no sign of cheating");
}

#[test]
fn a_pool_is_kept_on_every_roll_or_on_none() {
    // Three wound dice suit only three hits, so these are the odds of the whole attack.
    let odds = odds(&attack("wound: 6 6 1"));
    assert_eq!(odds["mean-fraction"]["lost"], "4/9");
    assert!(odds["assumes"][0].as_str().unwrap().contains("`wound:` on line 13"), "{odds}");
    let run =
        Desk::with(attack("hit: 6 6 6 6 6")).run("odds a.game").exits(1).complains("has 5 dice");
    assert!(!run.out.contains("as played"), "{}", run.out);
}

#[test]
fn a_reserve_arrives_two_times_in_three() {
    let waiting =
        format!("{}state red in reserve\nturn 2 kit\n", LEGAL.split("turn").next().unwrap());
    assert_eq!(chance_of(&odds(&format!("{waiting}arrive red")), "red not reserve"), "2/3");
    assert_eq!(chance_of(&odds(&format!("{waiting}reserves red")), "red may arrive"), "2/3");
}

#[test]
fn a_huge_attack_stops_at_the_budget() {
    // With no save, each of 360 shots kills with 1/3, and at Strength 6 with 5/9.
    let game = attack("").replace("4 trooper", "360 trooper").replace("12 trooper", "300 trooper");
    let desk = Desk::with(game.replace("AP 5", "AP 3"));
    desk.write("b.game", desk.text("a.game"));
    desk.write("new.toml", "extends = 'heresy-3'\nweapons.Carbine.RS = 6");
    // Among many logs the budget is small, and so the test is quick.
    let odds = &desk.run("diff . --to new.toml --json --effort 0 --shard 1/2").json()["odds"];
    assert_eq!(json!([odds["exact"], odds["samples"]]), json!([false, 30]));
    let [low, high] = [0, 1].map(|end| odds["mean-interval"]["lost"][end].as_f64().unwrap());
    assert!(low < 200.0 && 200.0 < high, "{odds}");
}
