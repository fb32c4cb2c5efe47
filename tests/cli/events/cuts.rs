//! The knock-out after the Swiss rounds.

use serde_json::json;

use super::{cup, game};
use crate::desk::{Desk, each};

/// By margin, the order is a b c d e f g h.
const ONE_ROUND: &str = "1,a,9,h,1\n1,b,8,g,1\n1,c,7,f,1\n1,d,6,e,1\n";

impl Desk {
    fn placings(&self) -> Vec<String> {
        let cut = &self.run("event standings cup --json").json()["cut"];
        cut.as_array()
            .unwrap()
            .iter()
            .map(|own| format!("{} {}", own["player"].as_str().unwrap(), own["place"]))
            .collect()
    }

    fn score(&self, result: &str) {
        self.run(&format!("event score cup {result}")).exits(0);
    }

    fn publishes_cleanly(&self) {
        self.keys(&["host"]);
        self.run("event publish cup -o site --key host").exits(0);
        self.run("event verify site --signer host.pub --strict").exits(0);
    }
}

#[test]
fn a_cut_follows_a_fixed_bracket_and_leaves_the_table_alone() {
    let desk = cup("", ONE_ROUND);
    let swiss = desk.table("points margin opponent-points");
    assert_eq!(desk.pair("--cut 8"), ["a h", "b g", "c f", "d e"]);
    assert_eq!(desk.text("cup/event.toml"), "name = \"Cup\"\n");
    desk.pair("--cut 8 --save");
    ["a 1 h 2", "b 2 g 1", "c 2 f 2"].into_iter().for_each(|result| desk.score(result));
    desk.run("event pair cup --anyway").exits(1).complains("d v e");
    desk.score("d 3 e 3 --winner e");
    // h takes the first place of the bracket, and e the fourth. c goes through as the higher seed.
    assert_eq!(desk.pair("--save"), ["h e", "b c"]);
    assert_eq!(desk.placings()[..5], ["b null", "c null", "e null", "h null", "a 5"]);
    ["h conceded e 0", "b 5 c 6"].into_iter().for_each(|result| desk.score(result));
    assert_eq!(desk.pair("--save"), ["e c"]);
    desk.score("c 4 e 9");
    assert_eq!(desk.placings(), ["e 1", "c 2", "b 3", "h 3", "a 5", "d 5", "f 5", "g 5"]);
    assert_eq!(
        (desk.table("points margin opponent-points"), desk.kinds()),
        (swiss, json!(["level"]))
    );
    desk.run("event pair cup").exits(1).complains("over");
    desk.publishes_cleanly();
}

#[test]
fn a_short_bracket_has_byes_and_a_drop_lets_the_next_in() {
    let desk = cup("pairing = { rounds = 1, cut = 6 }", ONE_ROUND);
    desk.run("event drop cup c").exits(0);
    assert_eq!(desk.pair("--save"), ["d g", "e f", "a", "b"]);
    ["d 2 g 1", "e conceded f conceded"].into_iter().for_each(|result| desk.score(result));
    assert_eq!(desk.pair("--save"), ["b d", "a"]);
    desk.score("b 1 d 2");
    desk.run("event drop cup d").exits(0);
    assert_eq!(desk.pair("--save"), ["a"]);
    assert_eq!(desk.placings()[..3], ["a 1", "d 2", "b 3"]);
    desk.run("event pair cup").exits(1).complains("over");
}

#[test]
fn a_saved_cut_keeps_its_seeds_after_a_late_penalty() {
    let desk = cup("pairing = { rounds = 1, cut = 4 }", ONE_ROUND);
    assert_eq!(desk.pair("--save"), ["a d", "b c"]);
    desk.plan("adjustment = [{ player = 'a', points = -3, reason = 'a wrong list', by = 'jo' }]");
    ["a 1 d 1", "b 2 c 1"].into_iter().for_each(|result| desk.score(result));
    assert_eq!(desk.pair(""), ["a b"]);
    desk.publishes_cleanly();
}

#[test]
fn a_saved_swiss_round_can_give_way_to_the_cut() {
    let desk = cup("", ONE_ROUND);
    desk.pair("--save");
    desk.run("event pair cup --cut 2").exits(2).complains("--redo");
    assert_eq!(desk.pair("--cut 2 --redo --save"), ["a b"]);
    assert_eq!(desk.placings(), ["a null", "b null"]);
    desk.replace("cup/event.toml", "rounds = 1", "rounds = 2");
    desk.standings().exits(2).complains("don't fit round 2");
}

#[test]
fn stages_named_in_a_sheet_need_no_settings() {
    let rows =
        "1,kit,9,b,1\n1,noor,5,d,1\nSemi-finals,kit,3,d,2\nSF,noor,3,b,2\nFinal,noor,,kit,\n";
    let desk = cup("", rows);
    desk.enter("a.replay", &game(1).replace("round: 1", "round: Final"), &[]);
    assert_eq!(desk.placings(), ["kit 1", "noor 2", "d 3", "b 3"]);
    assert_eq!(desk.table("points"), ["kit 3", "noor 3", "d 0", "b 0"]);
    assert_eq!(
        each(&desk.run("event standings cup --json").json()["results"], "round"),
        json!([1, 1, 2, 2, 3])
    );
    desk.publishes_cleanly();
    desk.enter("a.replay", &game(3), &[]);
    desk.standings().exits(2).complains("may be Swiss or in the cut");
    cup("pairing = { rounds = 1, cut = 2 }", rows).standings().exits(2).complains("no semi-final");
}

#[test]
fn a_level_final_has_a_champion_and_the_table_says_how_the_cut_is_seeded() {
    const NOTE: &str = "The cut is seeded without soft scores";
    let desk = cup("pairing = { rounds = 1, cut = 2 }", &format!("{ONE_ROUND}Final,a,4,b,4\n"));
    let run = desk.standings().exits(0);
    assert!(!run.out.contains(NOTE));
    run.complains("note: final: a 4 v b 4 is level, so the higher seed, a, is champion");
    desk.run("event award cup painting d 3 --max 3").exits(0);
    desk.standings().says(NOTE);
    desk.publishes_cleanly();
    let page = desk.text("site/index.html");
    assert!(page.contains(NOTE) && page.contains("Final: a 4 v b 4 is level"));
}
