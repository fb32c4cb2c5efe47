//! Keys and results from phones.

use serde_json::{Value, json};

use super::{cup, game, listing};
use crate::desk::{Desk, each};

const SLIP: &str =
    "game heresy-3\nmeta event: Cup\nmeta round: 1\nplayer kit\nplayer noor\nresult kit 9 noor 4\n";

/// Round 1 is kit v noor and ash v bay. Kit, Noor and the judge have keys.
fn paired() -> Desk {
    let desk = cup(&listing("kit noor ash bay"), "");
    desk.keys(&["kit", "noor", "jo", "host"]);
    for who in ["kit", "noor", "jo --judge"] {
        desk.run(&format!(
            "event register cup {who} --key {}.pub",
            who.trim_end_matches(" --judge")
        ))
        .exits(0);
    }
    desk.pair("--save --match kit,noor --reason test");
    desk
}

impl Desk {
    /// Seals a game into the inbox, as a phone would send it.
    fn send(&self, name: &str, game: &str, signers: &[&str]) {
        self.enter(&format!("../inbox/{name}.replay.txt"), game, signers);
    }

    /// Each file's status. The inbox is then emptied.
    fn collect(&self, options: &str, code: i32) -> Value {
        let report =
            self.run(&format!("event collect cup inbox --json{options}")).exits(code).json();
        std::fs::remove_dir_all(self.path("inbox")).unwrap();
        each(&report["files"], "status")
    }
}

#[test]
fn what_is_new_is_taken_and_what_is_missing_is_named() {
    let desk = paired();
    desk.send("a", SLIP, &["kit"]);
    desk.send("b", SLIP, &["kit", "noor"]);
    desk.write("inbox/holiday.jpg", "not a game");
    let run = desk
        .run("event collect cup inbox")
        .exits(0)
        .says("2 files: 1 taken, 1 in already, 0 left out");
    assert!(
        run.out.lines().any(|line| line.starts_with("missing") && line.contains("ash")),
        "{}",
        run.out
    );
    assert_eq!(desk.collect("", 0), json!(["known", "known"]));
    assert_eq!(desk.table("points margin")[0], "kit 3 5");

    // The whole game follows its slip, and then a ruling follows the game.
    desk.send("a", &game(1), &["kit", "noor"]);
    assert_eq!(desk.collect("", 0), json!(["updated"]));
    desk.feed("record a.replay", b"ruling penalty kit 9 by jo\n").exits(0);
    desk.write("inbox/ruled", desk.read("a.replay"));
    assert_eq!(desk.collect("", 1), json!(["unsigned"]));
    desk.sign("a.replay", &["jo"]);
    desk.write("inbox/ruled", desk.read("a.replay"));
    assert_eq!(desk.collect("", 0), json!(["updated"]));
    desk.send("stale", &game(1), &["kit", "noor"]);
    assert_eq!(desk.collect("", 0), json!(["known"]));
    desk.run("event standings cup --strict").exits(0).says("kit 0 v noor 4");
    assert_eq!(std::fs::read_dir(desk.path("cup/.replaced")).unwrap().count(), 2);
}

#[test]
fn what_is_unsigned_or_in_conflict_is_left_out_unless_forced() {
    let desk = paired();
    for (log, signers, why) in [
        (SLIP.to_owned(), &["kit"][..], "noor hasn't signed"),
        (SLIP.replace("noor", "ash"), &["kit"], "they aren't paired in round 1"),
        (SLIP.replace("noor", "nor"), &["kit"], "did you mean `noor`?"),
        (SLIP.replace("noor", "Nora-B"), &["kit"], "missing from round 1: ash, bay, noor"),
        (SLIP.replace("round: 1", "round: 2"), &["kit", "noor"], "round 2 isn't paired yet"),
        (SLIP.replace("Cup", "Shield"), &["kit", "noor"], "another event"),
        (SLIP.replace("result", "# result"), &["kit", "noor"], "no result"),
    ] {
        desk.send("a", &log, signers);
        desk.run("event collect cup inbox").exits(1).says(why).says("2 results to come");
    }
    desk.send("a", SLIP, &["kit", "noor"]);
    desk.collect("", 0);
    let other = SLIP.replace("kit 9", "kit 2");
    desk.send("a", &other, &["kit", "noor"]);
    desk.run("event collect cup inbox")
        .exits(1)
        .says("another game is in for this table, which says kit 9 v noor 4");
    assert_eq!(desk.collect(" --force", 0), json!(["conflict"]));
    desk.standings().exits(0).says("kit 2 v noor 4");

    // Players with no listed key needn't sign, but their slip must agree with the sheet.
    let slip = SLIP.replace("kit", "ash").replace("noor", "bay");
    desk.run("event score cup ash 4 bay 9").exits(0);
    desk.send("a", &slip, &[]);
    desk.run("event collect cup inbox").exits(1).says("results.csv says ash 4 v bay 9");
    desk.run("event score cup ash 9 bay 4 --force").exits(0);
    desk.run("event collect cup inbox")
        .exits(0)
        .says("0 of its 2 players signed it")
        .says("1 taken");

    desk.write("inbox/cut.replay", &desk.read("a.replay")[..150]);
    desk.write("inbox/typed.game", SLIP);
    assert_eq!(desk.collect("", 2), json!(["unreadable", "unreadable", "known"]));
    desk.run("event collect cup cup/round-1").exits(2).complains("event's own folder");
}

#[test]
fn a_key_is_read_from_what_the_app_shows_and_replaced_with_a_reason() {
    let desk = paired();
    desk.send("a", SLIP, &["kit", "noor"]);
    desk.collect("", 0);
    desk.run("event publish cup -o old --key host").exits(0);
    desk.keys(&["new"]);
    let shown = desk.text("new.pub");
    desk.write(
        "chat.txt",
        format!("here it is:\n```\nkit  {}\n{}```\nthanks", &shown[..40], &shown[40..]),
    );
    desk.run("event register cup kit --key chat.txt").exits(2).complains("--reason");
    desk.run("event register cup kit --key new").exits(2).complains("private key");
    desk.run("event register cup ash --key kit.pub").exits(2).complains("each needs their own");
    desk.run("event register cup kit --key chat.txt --reason lost")
        .exits(0)
        .says("through round 1");
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --since old --strict")
        .exits(0)
        .says("after round 1 (lost)");

    desk.run("event score cup ash 1 bay 2").exits(0);
    desk.pair("--save --match kit,noor --match ash,bay --reason test");
    desk.send("a", &SLIP.replace("round: 1", "round: 2"), &["kit", "noor"]);
    assert_eq!(desk.collect("", 1), json!(["unsigned"]));
    desk.run("sign a.replay --key new --as kit").exits(0);
    desk.write("inbox/a", desk.read("a.replay"));
    assert_eq!(desk.collect("", 0), json!(["new"]));
}

#[test]
fn a_memo_spares_replays_but_outlives_no_change_and_is_never_published_from() {
    let desk = cup("", "");
    desk.keys(&["kit", "host"]);
    let winner =
        |desk: &Desk| desk.pair("--allow-rematches")[0].split(' ').next().unwrap().to_owned();
    desk.enter("a.replay", &game(1), &[]);
    desk.run("event collect cup").exits(0);
    desk.replace("cup/.examined", "\"score\":9", "\"score\":1");
    assert_eq!((winner(&desk), desk.table("points")[0].clone()), ("noor".into(), "kit 3".into()));
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --strict").exits(0);
    desk.plan("player = [{ id = 'kit', key = '../kit.pub' }, { id = 'noor' }]");
    assert_eq!(winner(&desk), "kit");
    desk.run("event collect cup").exits(0);
    desk.run("event pair cup").complains("kit hasn't signed");
    desk.enter("a.replay", &game(1).replace("kit 9", "kit 2"), &["kit"]);
    assert_eq!(winner(&desk), "noor");
}

#[test]
fn a_first_key_that_comes_late_asks_nothing_of_earlier_games() {
    let desk = cup("", "");
    desk.keys(&["kit", "host"]);
    desk.enter("a.replay", SLIP, &[]);
    desk.run("event publish cup -o old --key host").exits(0);
    desk.run("event register cup kit --key kit.pub").exits(0);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --since old --strict")
        .exits(0)
        .says("having no key");
    desk.enter("b.replay", &SLIP.replace("round: 1", "round: 2"), &[]);
    desk.standings().exits(3).complains("round 2: kit v noor: kit hasn't signed");
}

#[test]
fn a_game_in_conflict_is_given_no_verdict() {
    let desk = paired();
    desk.send("a", &game(2), &["kit", "noor"]);
    let run = desk.run("event collect cup inbox").exits(1).says("conflict");
    assert!(!run.out.contains("legal"), "{}", run.out);
    desk.send("a", &game(1), &["kit", "noor"]);
    desk.run("event collect cup inbox").exits(0).says("kit 9 v noor 4: legal");
}
