//! The short verdict on a long game.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL, in_repository};

const POOLS: &str = "hit hits wound save ward pen mitigate roll scatter dangerous glance firepower \
                     injury stray ammo initiative priority cool flee run blaze rad terror";

/// In each round Kit takes four shots, with no dice, at a fresh unit. `after` calls it `blue`.
pub fn turns(rounds: usize, after: &str) -> String {
    let mut game = LEGAL.split("unit blue").next().unwrap().to_owned();
    game.extend((1..=rounds).map(|round| format!("unit blue-{round}: noor, 12 trooper\n")));
    for round in 1..=rounds {
        let attack = format!("shoot red at blue with carbine\n{after}");
        let attack = attack.replace("blue", &format!("blue-{round}"));
        game += &format!("turn {round} kit\n{attack}turn {round} noor\n");
    }
    game
}

fn without_dice(game: &str) -> String {
    let is_pool = |line: &str| {
        let key = line.split_once(':').and_then(|(key, _)| key.split_whitespace().next());
        key.is_some_and(|key| POOLS.split(' ').any(|pool| pool == key))
    };
    game.lines().filter(|line| !is_pool(line)).flat_map(|line| [line, "\n"]).collect()
}

fn total(list: &Value, field: &str) -> u64 {
    list.as_array().unwrap().iter().map(|item| item[field].as_u64().unwrap()).sum()
}

#[test]
fn a_whole_game_with_no_dice_takes_at_most_60_lines() {
    for name in ["heresy-3", "necromunda-2023", "fantasy-3.11"] {
        let path = in_repository(&format!("replays/simulated/{name}.game"));
        let desk = Desk::with(without_dice(&std::fs::read_to_string(path).unwrap()));
        let run = desk.run("verify a.game").exits(0);
        assert!(run.out.lines().count() <= 60, "{}", run.out);
        run.says("since dice weren't logged").says("add each roll").says("--all");
    }
}

#[test]
fn all_and_json_keep_every_finding() {
    let desk = Desk::with(turns(30, "  => nothing\n"));
    let short = desk.run("verify a.game").exits(0).says("a.game: unproven (30 unchecked)");
    assert_eq!(short.out.matches("unchecked: ").count(), 1, "{}", short.out);
    short.says("unchecked: 30, since dice weren't logged (lines 39, 43, 47, ...): add each roll");
    desk.run("verify a.game").says(" 0 of 30, since dice weren't logged");

    let all = desk.run("verify a.game --all").exits(0);
    assert_eq!(all.out.matches("--> a.game:").count(), 30);
    let report = desk.run("verify a.game --json").json();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.iter().filter(|finding| finding["cause"] == "no-dice").count(), 30);
    assert_eq!([total(&report["kinds"], "actions"), total(&report["kinds"], "checked")], [30, 0]);
    assert_eq!(report["kinds"][0]["unchecked"], json!({"no-dice": 30}));
}

#[test]
fn breaches_past_the_room_are_counted() {
    let desk = Desk::with(turns(20, "  => blue lost 5\n"));
    let run = desk.run("verify a.game").exits(1);
    assert_eq!(run.out.lines().filter(|line| line.starts_with("breach")).count(), 20);

    let desk = Desk::with(turns(70, "  => blue lost 5\n"));
    let run = desk.run("verify a.game --strict").exits(1).says(" more breaches (lines ");
    assert!(run.out.lines().count() <= 60, "{}", run.out);
}

#[test]
fn many_unknown_rules_and_corrections_take_few_lines() {
    let rules: Vec<String> = (0..70).map(|number| format!("Moonfire-{number}")).collect();
    let game = turns(70, "correct\nshoot red at blue with carbine\n");
    let desk = Desk::with(game.replace("D 1", &format!("D 1, {}", rules.join(", "))));
    let run = desk.run("verify a.game").says("corrections lines 80, 85, ").says("and 62 more");
    assert!(run.out.lines().count() <= 60, "{}", run.out);
    let all = desk.run("verify a.game --all").says("Moonfire-69");
    assert_eq!(all.out.matches("\n  correction  line ").count(), 70);
}

/// One player penalises the other.
pub fn queried() -> String {
    format!("{LEGAL}ruling penalty noor 5 by kit\n")
}

#[test]
fn a_query_fails_a_game_a_folder_and_the_library_s_verdict() {
    let desk = Desk::with(queried());
    let run = desk.run("verify a.game").exits(1).says("query for kit: ");
    run.says("rule: log.authority\n").says("a.game: queried (1 query)");
    let finding = &desk.run("verify a.game --json").exits(1).json()["findings"][0];
    let fields = ["kind", "cause", "player"].map(|field| finding[field].clone());
    assert_eq!(fields, ["query", "unauthorised", "kit"]);
    desk.write("b.game", LEGAL);
    desk.run("verify .").exits(1).says("2 logs: 1 legal, 1 queried;");

    let report = provost::Game::from_bytes(queried()).unwrap().verify().unwrap();
    assert_eq!((report.verdict, report.verdict.passes()), (provost::Verdict::Queried, false));
    let provost::Finding { kind, cause, player, .. } = &report.findings[0];
    assert_eq!((kind, cause), (&provost::FindingKind::Query, &provost::Cause::Unauthorised));
    assert_eq!(player.as_deref(), Some("kit"));
    assert_eq!((report.kinds.len(), report.kinds[0].actions, report.kinds[0].checked), (1, 1, 1));
}

#[test]
fn a_query_that_only_one_build_raises_is_a_difference_of_legality() {
    let desk = Desk::with(LEGAL);
    desk.run("baseline a.game -o base.txt").exits(0);
    let raised = "\n    query heresy.saves: is that save allowed?\n\nrule ";
    desk.write("base.txt", desk.text("base.txt").replacen("\n\nrule ", raised, 1));
    let difference = desk.run("diff a.game --baseline base.txt --json").exits(1).json();
    assert_eq!(difference["class"], "legality");
}
