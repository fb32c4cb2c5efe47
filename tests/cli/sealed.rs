//! Sealing, showing, hashes, and files that changed afterwards.

use provost_log::{Kind, Log, StateMark};
use serde_json::json;

use crate::desk::{Desk, LEGAL, each, illegal};

fn sealed(game: &str) -> Desk {
    let desk = Desk::with(game);
    desk.run("seal a.game -o a.replay").exits(0);
    desk
}

/// A list, a ruleset file, a unit of the log's own below the list, and a pool that is too big.
fn club_game() -> Desk {
    let desk = Desk::new();
    desk.copy_roster("ash-patrol.ros", "club/private/patrol.ros");
    desk.write("club/private/house.toml", "extends = \"heresy-3\"\n[weapons.carbine]\nFP = 2\n");
    desk.write(
        "club/a.game",
        "game private/house.toml # club night\ncomplete\nplayer kit\nplayer noor
         army noor \"private\\patrol.ros\"  # as handed in
         weapon carbine: R 24, FP 1, RS 4, AP 5, D 1
         model trooper: Infantry, M 7, BS 4, T 4, W 1, SAV 3+
         unit red: kit, 2 trooper with carbine

         turn 1 kit
         move red 3
         move noor-tactical-squad-1 2
         shoot red at noor-tactical-squad-1 with carbine
           hit: 1 1 2 2 1
           => nothing\n",
    );
    desk.run("seal club/a.game -o a.replay").exits(0);
    desk
}

#[test]
fn a_sealed_file_and_its_text_stand_alone() {
    let desk = club_game();
    let text = desk.run("verify club/a.game --json").exits(1).json();
    let state = desk.run("hash club/a.game --json").json()["state"].clone();
    std::fs::remove_dir_all(desk.path("club")).unwrap();

    let shown = desk.run("show a.replay").exits(0);
    let shown = shown.says("# army noor \"patrol.ros\"  # as handed in\n").says("# club night").out;
    assert!(!shown.contains("private") && !shown.contains("ruleset closed"), "{shown}");
    assert!(!String::from_utf8_lossy(&desk.read("a.replay")).contains("private"));
    assert_eq!(shown.lines().nth(13), Some("  hit: 1 1 2 2 1"));
    desk.write("b.game", shown);
    for file in ["a.replay", "b.game"] {
        let again = desk.run(&format!("verify {file} --json")).exits(1).json();
        for field in ["findings", "events", "checked", "changes"] {
            assert_eq!(again[field], text[field], "{field} of {file}");
        }
        assert_eq!(desk.run(&format!("hash {file} --json")).json()["state"], state);
    }
    desk.run("compare a.replay b.game").exits(0);
}

#[test]
fn sealing_again_gives_the_same_bytes() {
    let desk = club_game();
    desk.run("seal club/a.game -o b.replay").exits(0);
    desk.run("seal a.replay -o c.replay").exits(0);
    assert_eq!(desk.read("a.replay"), desk.read("b.replay"));
    assert_eq!(desk.read("a.replay"), desk.read("c.replay"));
}

#[test]
fn a_finding_in_a_sealed_file_shows_its_lines() {
    let run = sealed(&illegal()).run("verify a.replay").exits(1);
    run.says("--> a.replay:16:6").says("=> blue lost 0").says("sealed, with a hash only");
}

#[test]
fn nothing_is_overwritten_without_force() {
    let desk = Desk::with(LEGAL);
    desk.write("a.replay", "precious");
    desk.run("seal a.game -o a.replay").exits(2).complains("--force");
    desk.feed("seal - -o a.replay --force", b"nonsense").exits(2);
    assert_eq!(desk.read("a.replay"), b"precious");
    desk.run("seal a.game -o a.replay --force").exits(0);
    desk.feed("verify -", &desk.read("a.replay")).exits(0).says("sealed");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn the_head_is_the_hash_of_the_first_bytes() {
    let desk = sealed(LEGAL);
    let hashes = desk.run("hash a.replay --json").exits(0).json();
    let length = hashes["length"].as_u64().unwrap() as usize;
    let head = blake3::hash(&desk.read("a.replay")[..length]).to_string();
    assert_eq!(hashes["head"], head);
    assert_eq!(desk.run("verify a.replay --json").json()["head"], head);
    let text = desk.run("hash a.game --json").json();
    assert!(["head", "length", "state"].iter().all(|&it| text[it] == hashes[it]), "{text}");

    desk.run(&format!("verify a.replay --head {head}")).exits(0).says("matches --head");
    desk.run(&format!("verify a.game --head {}", head.to_uppercase())).exits(0);
    desk.write("b.game", LEGAL.replace("range: 12", "range: 11"));
    desk.run("seal b.game -o b.replay").exits(0);
    for other in ["b.game", "b.replay"] {
        desk.run(&format!("verify {other} --head {head}")).exits(3).says("altered");
    }
}

#[test]
fn no_changed_byte_or_cut_verifies() {
    let desk = sealed(LEGAL);
    let file = desk.read("a.replay");
    for at in 0..file.len() {
        let mut changed = file.clone();
        changed[at] ^= 0x10;
        desk.write(&format!("changed/{at}.replay"), changed);
        desk.write(&format!("cut/{at}.replay"), &file[..at]);
    }
    for (folder, verdict) in [("changed", "altered"), ("cut", "truncated")] {
        let reports = desk.run(&format!("verify {folder} --json")).exits(3).objects();
        assert_eq!(reports.len(), file.len());
        reports.iter().for_each(|report| assert_eq!(report["verdict"], verdict, "{report}"));
    }
    for command in ["show", "hash", "explain", "state", "seal -o x", "compare a.game"] {
        desk.run(&format!("{command} changed/50.replay")).exits(3).complains("altered");
    }
}

/// As another build might have sealed it.
fn reseal(desk: &Desk, change: impl Fn(&mut StateMark)) {
    let mut file = provost_log::open(&desk.read("a.replay")).unwrap();
    file.marks.iter_mut().for_each(change);
    desk.write("a.replay", provost_log::seal(&file.log, &file.marks).unwrap());
}

#[test]
fn another_state_hash_is_drift_and_leaves_the_verdict() {
    let desk = sealed(&format!("{LEGAL}turn 1 noor\nhold blue\n"));
    desk.run("verify a.replay --strict").exits(0);
    reseal(&desk, |mark| mark.hash[0] ^= 1);
    let report = desk.run("verify a.replay --json").exits(0).json();
    assert_eq!(report["verdict"], "legal");
    assert_eq!(each(&report["findings"], "kind"), json!(["drift"]));
    assert_eq!(each(&report["findings"], "rule"), json!(["log.drift"]));
    desk.run("verify a.replay --strict").exits(1).says("drift: ");
    desk.run("verify a.replay --strict --rules heresy-3").exits(0);
    reseal(&desk, |mark| mark.scheme += 1);
    desk.run("verify a.replay --strict").exits(0);
}

#[test]
fn a_sealed_file_keeps_a_ruleset_that_lacks_a_rule() {
    let desk = sealed(&LEGAL.replace("AP 5, D 1", "AP 5, D 1, Breaching (6+)"));
    let (old, mut log) = (provost_log::open(&desk.read("a.replay")).unwrap().log, Log::default());
    for event in old.events() {
        let words: Vec<&str> = event.words.iter().map(|&word| old.text(word)).collect();
        if !words.contains(&"heresy.breaching") {
            log.push(event.kind, event.line, words).unwrap();
        }
    }
    desk.write("old.replay", provost_log::seal(&log, &[]).unwrap());
    desk.run("seal old.replay -o new.replay").exits(0);
    desk.write("b.game", desk.run("show new.replay").out);
    for file in ["old.replay", "new.replay", "b.game"] {
        desk.run(&format!("verify {file}")).says("heresy.breaching is unknown to this log");
    }
}

#[test]
fn a_sealed_file_reads_no_other() {
    let desk = Desk::new();
    desk.copy_roster("ash-patrol.ros", "list.ros");
    let mut log = Log::default();
    for (line, text) in (1..).zip(["game heresy-3", "player kit", "army kit \"list.ros\""]) {
        log.push(Kind::Setup, line, text.split(' ')).unwrap();
    }
    desk.write("a.replay", provost_log::seal(&log, &[]).unwrap());
    desk.run("verify a.replay").exits(2).complains("may not name other files");
}

#[test]
fn set_up_from_a_later_release_needs_a_newer_provost() {
    for (game, embedded, why) in [
        ("game heresy-4", "ruleset closed", "there is no ruleset `heresy-4`"),
        ("game heresy-3", "ruleset revision heresy.blasts : 2030", "no rule `heresy.blasts`"),
        ("game heresy-3", "ruleset frozen", "this `ruleset` line can't be read"),
        ("game heresy-3", "weather fog", "it uses the set-up line `weather`"),
    ] {
        let (desk, mut log) = (Desk::new(), Log::default());
        log.push(Kind::Setup, 1, game.split(' ')).unwrap();
        log.push(Kind::Embedded, 1, embedded.split(' ')).unwrap();
        desk.write("a.replay", provost_log::seal(&log, &[]).unwrap());
        desk.run("verify a.replay").exits(2).complains(why).complains("a newer Provost");
    }
}
