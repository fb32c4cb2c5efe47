//! Swiss rounds: pairing them, saving them, and recomputing them.

use std::collections::BTreeSet;

use serde_json::json;

use super::site::doctor;
use super::{HEADINGS, cup, listing};
use crate::desk::Desk;

const PUBLISH: &str = "event publish cup -o site --key host --force";
const VERIFY: &str = "event verify site --signer host.pub";
/// a has 6, b and c have 3, and d has none. Only a v d and b v c are left.
const TWO_ROUNDS: &str = "1,a,9,b,1\n1,c,5,d,1\n2,a,9,c,1\n2,b,9,d,1\n";

impl Desk {
    /// Adds rows in which the first player of each table wins.
    pub fn play_out(&self, round: u32, tables: &[String]) {
        let row = |table: &String| match table.split_once(' ') {
            Some((one, other)) => format!("{round},{one},9,{other},4\n"),
            None => format!("{round},{table},,,\n"),
        };
        self.write(
            "cup/results.csv",
            self.text("cup/results.csv") + &tables.iter().map(row).collect::<String>(),
        );
    }
}

fn unordered(tables: &[String]) -> BTreeSet<BTreeSet<&str>> {
    tables.iter().map(|table| table.split(' ').collect()).collect()
}

#[test]
fn a_folder_with_no_settings_is_paired_and_left_as_it_was() {
    let desk = cup("", TWO_ROUNDS);
    let due = json!({ "round": 3, "pairings": [{ "table": 1, "players": ["a", "d"] }, { "table": 2, "players": ["b", "c"] }] });
    assert_eq!(desk.run("event pair cup --json").exits(0).json(), due);
    assert_eq!(std::fs::read_dir(desk.path("cup")).unwrap().count(), 2);
}

#[test]
fn the_seed_and_the_results_decide_and_nothing_else_does() {
    let pair = |seed: &str, ids: &str| {
        cup(&format!("pairing.seed = '{seed}'\n{}", listing(ids)), "").pair("")
    };
    let first = pair("one", "a b c d e f g h i");
    // Published pairings are recomputed, so this may never change.
    assert_eq!(first, ["h b", "c d", "e a", "g i", "f"]);
    assert_eq!(pair("one", "i h g f e d c b a"), first);
    assert_ne!(unordered(&pair("two", "a b c d e f g h i")), unordered(&first));
}

#[test]
fn nobody_meets_twice_until_everybody_must() {
    let desk = cup(&listing("a b c d e"), "");
    let mut seen = BTreeSet::new();
    // After two rounds, the games that are left among five always make three more.
    for round in 1..=5 {
        let tables = desk.pair("");
        assert!(
            unordered(&tables)
                .iter()
                .all(|table| seen.insert(Vec::from_iter(table.clone()).join(" ")))
        );
        desk.play_out(round, &tables);
    }
    desk.run("event standings cup --strict").exits(0);
    let refused =
        desk.run("event pair cup --json").exits(1).complains("no pairing of round 6 avoids").json();
    assert_eq!(
        (&refused["pairings"], &refused["refused"]["kind"]),
        (&json!([]), &json!("no-pairing"))
    );
    assert_eq!(desk.pair("--allow-rematches --save").len(), 3);
    desk.run("event standings cup --strict").exits(0).complains("the organiser allowed that");
}

#[test]
fn the_bye_goes_to_the_lowest_who_has_had_none_and_the_dropped_are_out() {
    let rows = "1,a,9,b,1\n1,c,5,d,4\n1,e,,,\n";
    assert_eq!(cup("", rows).pair("")[2], "b");
    let desk = cup("", rows);
    desk.run("event drop cup B").exits(0).says("after round 1");
    assert!(unordered(&desk.pair("")).iter().all(|table| table.len() == 2 && !table.contains("b")));
    desk.run("event drop cup d --only 2").exits(0);
    desk.run("event register cup f").exits(0).says("in round 2");
    let tables = desk.pair("--save");
    assert_eq!(
        BTreeSet::from_iter(tables.iter().flat_map(|table| table.split(' '))),
        ["a", "c", "e", "f"].into()
    );
    desk.play_out(2, &tables);
    desk.run("event drop cup b --undo").exits(0);
    assert_eq!(desk.pair("").len(), 3);
    assert!(!desk.kinds().to_string().contains("absent"));
}

#[test]
fn sides_are_opposed_and_clubmates_apart_whatever_the_seed() {
    let player =
        |at: usize| format!("{{ id = 'p{at}', side = 's{}', club = 'c{}' }}", at % 2, at / 4);
    let players = format!("player = [{}]", (0..8).map(player).collect::<Vec<_>>().join(", "));
    for seed in 0..5 {
        let desk =
            cup(&format!("pairing = {{ seed = '{seed}', opposing-sides = true }}\n{players}"), "");
        for round in 1..=3 {
            let tables = desk.pair("");
            for table in &tables {
                let numbers: Vec<usize> =
                    table.split(' ').map(|id| id[1..].parse().unwrap()).collect();
                assert!(
                    numbers[0] % 2 != numbers[1] % 2
                        && (round > 1 || numbers[0] / 4 != numbers[1] / 4),
                    "{table}"
                );
            }
            desk.play_out(round, &tables);
        }
    }
}

#[test]
fn a_win_path_pairs_those_who_won_the_same_rounds() {
    // b and d won and then lost; e and g lost and then won.
    let rows =
        "1,a,9,e,1\n1,b,9,f,1\n1,c,9,g,1\n1,d,9,h,1\n2,a,9,b,1\n2,c,9,d,1\n2,e,9,f,1\n2,g,9,h,1\n";
    let due = ["a c", "b d", "e g", "f h"].map(str::to_owned);
    let follows = |seed: u32, is_on: bool| {
        let desk = cup(&format!("pairing = {{ seed = '{seed}', win-path = {is_on} }}"), rows);
        unordered(&desk.pair("")) == unordered(&due)
    };
    assert!((0..8).all(|seed| follows(seed, true)) && !(0..8).all(|seed| follows(seed, false)));
}

#[test]
fn nobody_has_a_table_twice_if_that_is_asked() {
    let ids: Vec<String> = (0..24).map(|at| format!("p{at}")).collect();
    for (is_on, has_repeats) in [(true, false), (false, true)] {
        let desk = cup(&format!("pairing.fresh-tables = {is_on}\n{}", listing(&ids.join(" "))), "");
        let mut seats = BTreeSet::new();
        for round in 1..=4 {
            let tables = desk.pair("--save");
            for (number, table) in tables.iter().enumerate() {
                seats.extend(table.split(' ').map(|id| (id.to_owned(), number)));
            }
            desk.play_out(round, &tables);
        }
        assert_eq!(seats.len() < 24 * 4, has_repeats);
    }
}

#[test]
fn a_round_that_is_not_yet_played_is_published_with_no_warning() {
    let desk = cup(&listing("a b c d e"), "");
    desk.keys(&["host"]);
    let tables = desk.pair("--save");
    assert_eq!(desk.pair(""), tables);
    assert!(desk.table("points").iter().all(|row| row.ends_with(" 0")), "the bye waits too");
    desk.run(PUBLISH).exits(0);
    desk.run(&format!("{VERIFY} --strict")).exits(0).says("1 of 1 round recomputed");
    assert!(
        desk.text("site/round-1.html").contains("Table 2")
            && desk.text("site/index.html").contains("Round 1 is paired")
    );

    desk.play_out(1, &tables[..1]);
    desk.run("event standings cup --strict").exits(0).says("1 to be played");
    desk.run("event pair cup").exits(1).complains(&tables[1].replace(' ', " v "));
    desk.run("event pair cup --redo").exits(2).complains("no row and no game");
    desk.pair("--anyway --save");
    assert_eq!(desk.kinds(), json!(["missing-result"]));
    desk.play_out(1, &tables[1..2]);
    desk.run("event standings cup --strict").exits(0);

    let desk = cup("", &format!("{TWO_ROUNDS}3,b,,c,\n3,a,,d,\n"));
    assert_eq!(
        (desk.kinds(), desk.pair("")),
        (json!([]), vec!["b c".to_owned(), "a d".to_owned()])
    );
}

#[test]
fn an_override_is_listed_with_its_reason_or_as_having_none() {
    // The winners would meet, and so would the losers.
    let desk = cup("", "1,a,9,b,1\n1,c,5,d,1\n");
    desk.keys(&["host"]);
    assert_eq!(desk.pair("--save"), ["a c", "d b"]);
    desk.run("event pair cup --match a,d --reason x").exits(2).complains("--redo");
    for (options, why) in [
        ("a,d", "--reason"),
        ("a,a --reason x", "twice"),
        ("a,zed --reason x", "no player"),
        ("a", "comma"),
    ] {
        desk.run(&format!("event pair cup --redo --match {options}")).exits(2).complains(why);
    }
    assert_eq!(desk.pair("--redo --save --match d,a --reason grudge"), ["a d", "c b"]);
    desk.run(PUBLISH).exits(0);
    let chose =
        "the organiser chose a v d, where the seed and the results give a v c and d v b: grudge";
    desk.run(&format!("{VERIFY} --strict")).exits(0).says(chose).says("with 1 override");

    desk.play_out(2, &["a c".to_owned(), "b d".to_owned()]);
    desk.run(PUBLISH).exits(0);
    desk.run(&format!("{VERIFY} --strict")).exits(1).says("a v c is an override with no reason");
    desk.plan("exception = [{ kind = 'override', round = 2, player = 'a', reason = 'sat wrongly', by = 'jo' },
                            { kind = 'override', round = 2, player = 'b', reason = 'sat wrongly', by = 'jo' }]");
    desk.run("event standings cup --strict").exits(0);
}

#[test]
fn a_saved_round_that_was_rigged_is_found_out() {
    let rigged = |edit: &dyn Fn(&Desk)| {
        let desk = cup("", "1,a,9,b,1\n1,c,5,d,1\n");
        desk.keys(&["host"]);
        edit(&desk);
        desk.run(PUBLISH).exits(0);
        desk.run(&format!("{VERIFY} --strict")).exits(1)
    };
    rigged(&|desk| {
        desk.pair("--save");
        desk.replace(
            "cup/pairings.json",
            r#"["a","c"]},{"table":2,"players":["d","b"]"#,
            r#"["a","d"]},{"table":2,"players":["c","b"]"#,
        );
    })
    .says("with 2 overrides");
    rigged(&|desk| {
        desk.replace("cup/results.csv", "c,5,d,1", "c,1,d,5");
        desk.pair("--save");
        desk.replace("cup/results.csv", "c,1,d,5", "c,5,d,1");
    })
    .says("paired from other standings than the results give: c had 0 points, not 3");
    rigged(&|desk| {
        desk.write("cup/results.csv", HEADINGS);
        desk.plan(&format!("pairing.seed = 'lucky'\n{}", listing("a b c d e f g h")));
        desk.pair("--save");
        desk.replace("cup/event.toml", "lucky", "announced");
    })
    .says("with the seed \"lucky\"");

    let desk = cup("", "1,a,9,b,1\n1,c,5,d,1\n");
    desk.keys(&["host"]);
    desk.pair("--save");
    desk.run(PUBLISH).exits(0);
    doctor(&desk, "publication.json", "\"table\": 1", "\"table\": 2");
    desk.run(VERIFY).exits(1).says("at table 2");
}

#[test]
fn a_penalty_after_a_round_was_paired_makes_no_override() {
    let desk = cup("", "1,a,9,b,1\n1,c,5,d,1\n");
    desk.pair("--save");
    desk.plan(
        "adjustment = [{ player = 'c', vp = -5, round = 1, reason = 'slow play', by = 'jo' }]",
    );
    desk.run("event standings cup --strict")
        .exits(0)
        .complains("before a later result, ruling")
        .complains("c had 3 points, not 0");
    assert_eq!(desk.kinds(), json!(["paired-otherwise"]));
}

#[test]
fn a_round_that_was_not_saved_is_recomputed_too() {
    let desk = cup(&listing("a b c d e f"), "");
    desk.keys(&["host"]);
    let first = desk.pair("");
    desk.play_out(1, &first);
    let [won, lost] = [0, 1].map(|side| {
        first.iter().map(|table| table.split(' ').nth(side).unwrap()).collect::<Vec<_>>()
    });
    desk.play_out(2, &[0, 1, 2].map(|at| format!("{} {}", won[at], lost[(at + 1) % 3])));
    desk.run(PUBLISH).exits(0);
    desk.run(&format!("{VERIFY} --strict"))
        .exits(0)
        .says("1 of 2 rounds recomputed")
        .says("round 2 was paired by the organiser");
}

#[test]
fn what_cannot_be_paired_is_said() {
    cup(&listing("a"), "").run("event pair cup").exits(1).complains("too few players");
    cup("", "1,a,1,b,2\n1,a,1,c,2\n").run("event pair cup").exits(1).complains("in doubt");
    cup("pairing.rounds = 2", TWO_ROUNDS)
        .run("event pair cup")
        .exits(1)
        .complains("the event is over");
    for (from, to, why) in [
        ("[\n", "", "can't be read"),
        ("\"d\"]", "\"a\"]", "a is there twice"),
        (":3,", ":0,", "no such round"),
    ] {
        let desk = cup("", TWO_ROUNDS);
        desk.pair("--save");
        desk.replace("cup/pairings.json", from, to);
        desk.standings().exits(2).complains("pairings.json").complains(why);
    }
}

#[test]
fn a_late_arrival_joins_a_round_that_has_not_begun_or_sits_it_out() {
    for (mend, tables) in [("pair cup --redo --save", 3), ("drop cup e --only 1", 2)] {
        let desk = cup(&listing("a b c d"), "");
        desk.pair("--save");
        desk.run("event register cup e").exits(0).complains("round 1 is paired without e");
        desk.run("event standings cup --strict").exits(1);
        desk.run(&format!("event {mend}")).exits(0);
        desk.run("event standings cup --strict").exits(0);
        assert_eq!(desk.pair("").len(), tables);
    }
}
