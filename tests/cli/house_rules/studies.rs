//! What works for a house rule with no further code: odds, diffs, explanations, prompts, seeded dice and the bots.

use serde_json::{Value, json};

use super::{HOT, hot, under_house_rules};
use crate::desk::{Desk, LEGAL, each};

/// The four shots of [`LEGAL`], with no dice, by a unit whose rule has this clause.
fn shooting(clause: &str) -> Desk {
    let desk = Desk::with(under_house_rules(LEGAL.split("  hit:").next().unwrap(), "Keen"));
    desk.write("house.rules", format!("game heresy-3\nrule \"Keen\"\n  {clause}\n"));
    desk
}

#[test]
fn odds_follow_from_the_clauses() {
    // With no rule, a shot hits with 2/3, wounds with 1/2 and isn't saved with 1/3.
    let cases = [
        // 4 × 5/6 × 1/2 × 1/3.
        ("when shooting: +1 to hit", "5/9"),
        // It hits with 2/3 + 1/3 × 2/3 = 8/9.
        ("when shooting: re-roll failed hit rolls", "16/27"),
        // It wounds with 1/2 + 1/6 × 1/2 = 7/12.
        ("when shooting: re-roll wound rolls of 1", "14/27"),
        // It isn't saved with 1 - (2/3)² = 5/9.
        ("when shooting: the enemy must re-roll successful saves", "20/27"),
        // Some shot misses with 1 - (2/3)⁴ = 65/81, so there are 8/3 + 65/81 × 2/3 = 778/243 hits.
        ("when shooting: re-roll one failed hit roll", "389/729"),
        // A hit kills with 1/6 + 2/6 × 1/3 = 5/18.
        ("when shooting, if the wound die is 6: AP is 2", "20/27"),
    ];
    for (clause, mean) in cases {
        let odds = shooting(clause).run("odds a.game --json").exits(0).json();
        assert_eq!(
            (&odds["exact"], &odds["mean-fraction"]["lost"]),
            (&json!(true), &json!(mean)),
            "{clause}"
        );
    }
}

#[test]
fn odds_weigh_a_rule_s_own_dice() {
    let desk = shooting("after attacking, if a D6 is 5+: the enemy suffers 1 wound with no saves");
    // 4/9 + 1/3.
    assert_eq!(desk.run("odds a.game --json").json()["mean-fraction"]["lost"], "7/9");
}

#[test]
fn an_explanation_names_the_rule_and_says_why_it_did_nothing() {
    let desk = hot();
    desk.run("explain a.game")
        .exits(0)
        .says("Hot (2) changes Strength from 4 to 6")
        .says("house.hot");
    desk.write("a.game", desk.text("a.game").replace("range: 12", "range: 13"));
    desk.run("explain a.game")
        .says("Hot (2) does nothing: it applies only if the target is within 12");
}

#[test]
fn a_diff_blames_the_rule_that_was_edited() {
    let (desk, cold) = (hot(), "rule \"Cold\"\n  always: M -1\n");
    desk.write("a.game", desk.text("a.game") + "amend blue: add Cold\n");
    desk.write("house.rules", format!("{HOT}{cold}"));
    desk.run("seal a.game -o a.replay").exits(0);
    desk.write("house.rules", format!("{HOT}  # a remark\n{}", cold.replace(": ", ":   ")));
    desk.run("diff a.replay --to house.rules").exits(0);
    desk.write("house.rules", format!("{}{}", HOT.replace("+X", "+1"), cold.replace('1', "2")));
    let blame = &desk.run("diff a.replay --to house.rules --json").exits(1).json()["blame"];
    assert!(
        blame.to_string().contains("house.hot") && !blame.to_string().contains("cold"),
        "{blame}"
    );
}

#[test]
fn coverage_counts_clauses_and_is_strict_about_a_rule_that_nothing_fires() {
    let desk = hot();
    desk.write("house.rules", format!("{HOT}  when fighting: A +1\n"));
    let all = desk.run("coverage a.game --json").objects();
    let hot: &Value = all.iter().find(|covered| covered["rule"] == "house.hot").unwrap();
    assert_eq!((each(&hot["hooks"], "fired"), &hot["tested"]), (json!([1, 0]), &json!(false)));
    let shred = all.iter().find(|covered| covered["rule"] == "heresy.shred").unwrap();
    assert_eq!((&shred["fired"], &shred["tested"]), (&json!(0), &json!(true)));

    desk.write("house.rules", format!("{HOT}rule \"Cold\"\n  always: M -1\n"));
    let run = desk.run("coverage a.game --strict").exits(1);
    assert!(
        run.out
            .lines()
            .any(|line| line.contains("house.cold") && line.contains("no test of its own"))
    );
}

#[test]
fn the_prompt_asks_for_a_rule_s_dice_and_offers_its_re_rolls() {
    let desk = shooting(
        "when shooting: +1 to hit, re-roll hit rolls of 1\nafter attacking, if a D6 is 6+: the unit is pinned",
    );
    let run = desk.feed(
        "record a.replay",
        (desk.text("a.game") + "1>1 1 1 1\nKeen: 1d6 (6) = 6\n=> red pinned\n").as_bytes(),
    );
    run.exits(0).says("4 dice to hit, 2+; any that show 1 may be re-rolled").says("1 die for keen");
    desk.run("verify a.replay --strict").exits(0);
}

#[test]
fn seeded_dice_make_only_the_re_rolls_that_a_rule_gives() {
    let desk = shooting(
        "when shooting: FP is 8, re-roll hit rolls of 1\nafter attacking, if a D6 is 6+: the unit is pinned",
    );
    desk.write("a.replay.seed", "07".repeat(32));
    desk.feed("record a.replay --dice seeded", (desk.text("a.game") + "roll\nquit\n").as_bytes())
        .exits(0);
    let shown = desk.run("show a.replay").says("1>").says("keen: ").out;
    assert!(shown.contains(" 2 ") && !shown.contains("2>"), "{shown}");
    desk.run("verify a.replay --strict").exits(0).says("dice are seeded");

    let lines: Vec<&str> = shown.lines().collect();
    let own = lines.iter().position(|line| line.contains("keen: ")).unwrap();
    desk.write("typed.game", [&lines[..own - 1], &lines[own..]].concat().join("\n"));
    desk.run("verify typed.game").says("weren't drawn from the log's seed");
}

#[test]
fn the_bots_play_by_house_rules() {
    let desk = Desk::new();
    let clauses =
        "when shooting: re-roll hit rolls of 1\nafter moving, if a D6 is 6+: is concussed";
    desk.write("house.rules", format!("game necromunda-2023\ncore rule \"Storm\"\n{clauses}\n"));
    desk.run("simulate house.rules --games 1 --seed 1 --text -o games").exits(0);
    let file = std::fs::read_dir(desk.path("games")).unwrap().next().unwrap().unwrap().path();
    let game = std::fs::read_to_string(file).unwrap();
    assert!(game.contains(" 1>") && game.contains("  storm: "));
    desk.run("verify games").exits(0).says(": legal");
}

#[test]
fn a_diff_against_the_rules_that_the_log_names_says_so() {
    hot().run("diff a.game --to house.rules").exits(0).says("give the old ones with --from");
}
