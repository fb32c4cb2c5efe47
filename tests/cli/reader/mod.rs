//! A second reader of sealed files, written from the manual and sharing no code with Provost.
//! If it can't read a released file, the manual is wrong.

mod dice;
pub mod file;
mod signature;
mod text;

use std::fs;
use std::path::PathBuf;

use crate::desk::{Desk, in_repository};
use crate::released::{FOLDER, SEALED, run};
use file::Sealed;

const EMBEDDED: usize = 1;
const NOTE: usize = 5;

fn path(name: &str) -> PathBuf {
    in_repository(FOLDER).join(name)
}

fn open(name: &str) -> Sealed {
    file::read(&fs::read(path(name)).unwrap())
}

/// The events that stand on lines of their own, as `(line, kind, words)`.
fn stored(sealed: &Sealed) -> Vec<(usize, usize, Vec<&str>)> {
    let events = sealed.events.iter().filter(|e| e.kind != EMBEDDED);
    events.map(|e| (e.line, e.kind, e.words.iter().map(|w| &w[..]).collect())).collect()
}

fn written(log: &str) -> Vec<(usize, usize, Vec<&str>)> {
    let events = |(line, text)| {
        let events = text::events(text).into_iter();
        events.map(move |(kind, words)| (line, kind, words))
    };
    (1..).zip(log.lines()).flat_map(events).collect()
}

#[test]
fn every_released_file_has_its_pinned_head_and_the_events_that_are_shown() {
    for pin in SEALED {
        let sealed = open(pin.file);
        assert_eq!(sealed.head, (pin.head.into(), pin.length), "{}", pin.file);
        assert_eq!(sealed.states.last().unwrap(), pin.state, "{}", pin.file);
        assert!(sealed.closed, "{}", pin.file);

        let shown = run(&format!("show {}", pin.file)).exits(0).out;
        let (log, copied) = (shown.split_once("# Copied in from")).unwrap_or((&shown, ""));
        let (stored, shown) = (stored(&sealed), written(log));
        for at in 0..stored.len().max(shown.len()) {
            assert_eq!(stored.get(at), shown.get(at), "{}", pin.file);
        }
        for (_, _, words) in written(copied).iter().filter(|event| event.0 > 1) {
            let is_it = |e: &file::Event| e.kind == EMBEDDED && e.words == *words;
            assert!(sealed.events.iter().any(is_it), "{}: {words:?}", pin.file);
        }
    }
}

#[test]
fn a_sealed_game_has_the_events_of_the_text_that_it_was_sealed_from() {
    let log = fs::read_to_string(path("text/skirmish.game")).unwrap();
    let log = log
        .replace("game house.toml", "game heresy-3 # as changed by \"house.toml\"")
        .replace("army ada", "# army ada")
        + "ruling stand @long by kim \"play has moved on\"";
    assert_eq!(stored(&open("signed.replay")), written(&log));
}

#[test]
fn signatures_state_the_head_before_them_and_hold_under_the_listed_keys() {
    let sealed = open("signed.replay");
    let listed = fs::read_to_string(path("keys/allowed_signers")).unwrap();
    let signers = [("player", "ada"), ("player", "bo"), ("judge", "kim")];
    assert_eq!(sealed.signatures.len(), signers.len());
    for (record, (role, name)) in sealed.signatures.iter().zip(signers) {
        let (statement, key) = signature::check(&record.text);
        let (head, length) = &record.covers;
        assert_eq!(
            statement,
            format!("provost-signature-1 head={head} length={length} role={role} name={name}")
        );
        assert!(listed.contains(&format!("{name} ssh-ed25519 {key}")));
        // The ruling came after the players had signed.
        assert_eq!(record.covers == sealed.head, role == "judge");
    }
}

#[test]
fn seeded_dice_follow_from_the_revealed_seed() {
    let sealed = open("recorded/seeded.replay");
    let lines: Vec<_> = stored(&sealed).into_iter().map(|event| event.2).collect();
    let dice = |kind: &'static str| lines.iter().filter(move |l| l.starts_with(&["dice", kind]));
    let seed = blake3::Hash::from_hex(dice("reveal").next().unwrap()[2]).unwrap();
    let commitment = blake3::hash(seed.as_bytes()).to_string();
    assert_eq!(dice("commit").next().unwrap()[2..], ["1", &commitment]);
    let nonces: Vec<_> = dice("nonce").map(|l| l[3].trim_matches('"')).collect();
    assert_eq!(nonces, ["raven", "Zoë 42"]);

    let mut pools = 0;
    for pair in lines.windows(2) {
        if let ["dice", "pool", number, size] = pair[0][..] {
            pools += 1;
            assert_eq!(number, pools.to_string());
            let size = size.strip_suffix("d6").unwrap().parse().unwrap();
            let faces = dice::faces(seed.as_bytes(), &nonces, pools).take(size);
            let faces: Vec<_> = faces.map(|face| face.to_string()).collect();
            assert_eq!(pair[1][2..], faces, "pool {pools}");
        }
    }
    assert_eq!(pools, 6);
}

#[test]
fn a_baseline_names_a_game_by_its_events() {
    let sealed = open("recorded/corrected.replay");
    let is_left_out =
        |it: &&file::Event| it.kind == NOTE || it.kind == EMBEDDED && it.words[0] == "ruleset";
    let events = sealed.events.iter().filter(|it| !is_left_out(it));
    let text: String = events.map(|it| format!("{} {}\n", it.line, it.words.join(" "))).collect();
    let id = &blake3::hash(text.as_bytes()).to_hex()[..16];
    let baseline = fs::read_to_string(path("baseline.txt")).unwrap();
    assert!(baseline.contains(&format!("\ngame {id} recorded/corrected.replay\n")));
}

fn state_hash(fields: &[&str]) -> String {
    let mut fields = fields.to_vec();
    fields.sort();
    blake3::hash(format!("provost state 1\n{}\n", fields.join("\n")).as_bytes()).to_string()
}

/// The tables are worked out from `text/skirmish.game`, and not taken from Provost.
#[test]
fn stored_state_hashes_are_those_of_the_documented_text() {
    let placed = ["unit pair at: (10, 5) (11.5, 5.25, 90)", "unit pair placed: 1"];
    let played = ["game round: 1", "player ada score: 3", "unit watch wounds: 1 1 1 1 1 1 1 1 1 0"];
    let after = |active| state_hash(&[&placed[..], &played, &[active]].concat());
    let (ada, bo) = (after("game active: ada"), after("game active: bo"));
    assert_eq!(open("signed.replay").states, [state_hash(&placed), ada, bo.clone(), bo]);
}

#[test]
fn each_games_own_fields_are_hashed_as_documented() {
    let heresy = (
        "game heresy-3
         model man: Infantry, W 2
         model chief: Infantry (Command), W 3
         model truck: Vehicle (Transport), HP 4, Capacity 12
         unit Zed: ada, 2 man
         unit boss: ada, 1 chief
         unit late: ada, 1 man
         unit crew: bo, 1 man
         unit van: bo, 1 truck
         unit foe: bo, 1 man
         state Zed pinned, Zed engaged foe, late in reserve, crew embarked van, van wounds 3
         state boss joined late
         ruling penalty bo 2 by kim \"late\"",
        &[
            "player bo penalty: 2",
            "unit zed pinned: 1",
            "unit zed engaged: foe",
            "unit foe engaged: zed",
            "unit late reserve: 1",
            "unit boss joined: late",
            "unit crew embarked: van",
            "unit van wounds: 3",
        ][..],
    );
    let necromunda = (
        "game necromunda-2023
         weapon stub: Str 3, Ammo 4+
         model ganger: T 3, W 1
         unit rex: ada, 1 ganger with 2 stub
         unit vex: bo, 1 ganger
         state rex burning, rex flesh 2, rex second stub empty, rex engaged vex
         state vex bottled, vex not ready",
        &[
            "player bo bottled: 1",
            "unit rex burning: 1",
            "unit rex flesh: 2",
            "unit rex stub (second) empty: 1",
            "unit rex engaged: 1",
            "unit vex engaged: 1",
            "unit vex rex in contact: 1",
            "unit vex activated: 1",
        ][..],
    );
    let fantasy = (
        "game fantasy-3.11
         model man: Infantry, W 1
         unit pikes: ada, 4 man
         unit mob: bo, 4 man
         state pikes frontage 2, mob fleeing",
        &["unit pikes frontage: 2", "unit mob fleeing: 1"][..],
    );
    for (log, fields) in [heresy, necromunda, fantasy] {
        let log = format!("player ada\nplayer bo\n{log}");
        let hashes = Desk::with(&log).run("hash a.game --json").exits(0).json();
        assert_eq!(hashes["state"], state_hash(fields), "{log}");
    }
}
