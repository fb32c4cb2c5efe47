//! Who can change a result in an event.

use serde_json::json;

use super::{cup, signed_cup};
use crate::authority::ADDITIONS;
use crate::desk::{Desk, LEGAL, each};

const AS_SIGNED: [&str; 2] = ["kit 3 5", "noor 0 -5"];
const PUBLISH: &str = "event publish cup -o site --key host --force";
const VERIFY: &str = "event verify site --signer host.pub";

/// Kit wins by 12 to 7, on line 18.
fn game() -> String {
    format!("{LEGAL}meta event: Cup\nresult kit 12 noor 7\n")
}

/// An event that lists only its judge's key.
fn judged_cup() -> Desk {
    let desk = cup("[[judge]]\nid = 'jo'\nkey = '../jo.pub'\n", "");
    desk.keys(&["kit", "noor", "jo", "host"]);
    desk
}

impl Desk {
    fn allow(&self, kind: &str, more: &str) {
        let exception = format!(
            "[[exception]]\nkind = '{kind}'\nround = 1\nplayer = 'kit'\nreason = 'seen'\nby = 'organiser'\n{more}\n"
        );
        self.write("cup/event.toml", self.text("cup/event.toml") + &exception);
    }

    fn verdicts(&self) -> serde_json::Value {
        let results = &self.run("event standings cup --json").json()["results"];
        each(&each(results, "game"), "verdict")
    }
}

#[test]
fn the_loser_cannot_add_to_a_signed_game() {
    let desk = judged_cup();
    for added in ADDITIONS {
        desk.enter("r1/a.replay", &game(), &["kit", "noor"]);
        desk.feed("record cup/r1/a.replay", added.as_bytes()).exits(0);
        desk.sign("cup/r1/a.replay", &["noor"]);
        desk.run("sign cup/r1/a.replay --key host --as jo").exits(0);
        assert_eq!(desk.table("points margin"), AS_SIGNED, "{added}");
        desk.standings().exits(1).says("1 game: 1 queried").complains("after kit and noor signed");
        desk.run(PUBLISH).exits(1).complains("nothing was published");
    }
    desk.allow("addition", "");
    desk.run(PUBLISH).exits(0);
    assert!(desk.text("site/round-1.html").contains("tag queried"));
    desk.run(&format!("{VERIFY} --table")).exits(0).says("kit 12 v noor 7: queried");
}

#[test]
fn a_key_that_is_not_listed_neither_changes_nor_freezes_a_game() {
    let desk = signed_cup();
    desk.feed("record cup/one.replay", b"concede kit\n").exits(0);
    desk.sign("cup/one.replay", &["noor"]);
    desk.run("sign cup/one.replay --key host --as kit").exits(0);
    desk.standings().exits(3).says("kit 9 v noor 4: queried");

    desk.enter("one.replay", LEGAL, &[]);
    desk.run("sign cup/one.replay --key host --as kit").exits(0);
    desk.feed("record cup/one.replay", b"meta round: 1\nresult kit 1 noor 2\n").exits(0);
    desk.sign("cup/one.replay", &["kit", "noor"]);
    desk.standings().exits(0).says("kit 1 v noor 2: legal");
}

#[test]
fn a_ruling_needs_a_listed_judges_signature() {
    let desk = judged_cup();
    for by in ["jo", "someone", "kit and noor"] {
        desk.enter(
            "r1/a.replay",
            &format!("{}ruling penalty kit 9 by {by}\n", game()),
            &["kit", "noor"],
        );
        desk.run("sign cup/r1/a.replay --key host --as someone").exits(0);
        assert_eq!(desk.table("points margin"), AS_SIGNED, "{by}");
        assert_eq!(
            (desk.verdicts(), desk.kinds()),
            (json!(["queried"]), json!(["unsigned-ruling"]))
        );
        desk.run(PUBLISH).exits(0);
        desk.run(VERIFY).exits(0);
        desk.run(&format!("{VERIFY} --strict")).exits(1);
        desk.sign("cup/r1/a.replay", &["jo"]);
        let first = if by == "someone" { "kit 3 5" } else { "noor 3 4" };
        assert_eq!(desk.table("points margin")[0], first, "{by}");
    }
    desk.enter(
        "r1/a.replay",
        &(game().replace("lost 1", "lost 0") + "ruling stand @11 by jo\n"),
        &[],
    );
    assert_eq!(desk.verdicts(), json!(["illegal"]));
    desk.sign("cup/r1/a.replay", &["jo"]);
    assert_eq!(desk.verdicts(), json!(["legal"]));
}

#[test]
fn the_organiser_vouches_for_one_ruling_at_a_time() {
    let desk = judged_cup();
    desk.enter("r1/a.replay", &game(), &["kit", "noor"]);
    desk.feed("record cup/r1/a.replay", b"ruling penalty kit 2 by jo\n").exits(0);
    desk.allow("unsigned-ruling", "");
    assert_eq!(desk.table("margin")[0], "kit 3");
    desk.run(PUBLISH).exits(0);
    desk.run(&format!("{VERIFY} --strict")).exits(0).says("allowed by organiser");

    desk.feed("record cup/r1/a.replay", b"ruling penalty kit 9 by jo\n").exits(0);
    assert_eq!(desk.table("margin")[0], "kit 5");
    desk.allow("unsigned-ruling", "line = 19");
    assert_eq!(desk.table("margin")[0], "kit 3");
    desk.standings().exits(1).complains("`line = 20`");
    desk.allow("rematch", "line = 19");
    desk.standings().exits(2).complains("takes a `line`");
}

#[test]
fn nobody_can_vouch_for_one_players_ruling() {
    let desk = judged_cup();
    desk.enter("r1/a.replay", &(game() + "ruling penalty kit 9 by noor\n"), &[]);
    desk.allow("unsigned-ruling", "");
    assert_eq!(desk.table("points margin"), AS_SIGNED);
    desk.run("event standings cup --strict").exits(1).complains("[unauthorised]");
}

#[test]
fn stripping_a_ruling_from_a_published_game_is_caught() {
    let desk = signed_cup();
    let before = desk.read("cup/one.replay");
    desk.feed("record cup/one.replay", b"ruling penalty kit 9 by jo\n").exits(0);
    desk.sign("cup/one.replay", &["jo"]);
    desk.run("event publish cup -o old --key host").exits(0);
    desk.write("cup/one.replay", before);
    desk.run(PUBLISH).exits(0);
    desk.run(&format!("{VERIFY} --since old")).exits(1).says("was kit 0 v noor 4");
}
