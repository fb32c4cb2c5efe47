//! Single logs far longer than a game, to show how time and memory grow.

use std::fs;
use std::path::Path;

use provost_audit::Simulation;

use super::{Outcome, verify_short};

/// About the events of a whole Heresy game.
const USUAL_EVENTS: usize = 1_200;
const LENGTHS: [usize; 3] = [1, 10, 100];

const SET_UP: &str = "\
game heresy-3
complete
player red
player blue
weapon bolter: R 24, FP 2, RS 4, AP 5, D 1
model legionary: Infantry, M 7, BS 4, T 4, W 1, I 4, LD 7, CL 7, SAV 3+
unit red-line: red, 10 legionary with bolter
unit blue-line: blue, 10 legionary with bolter
";

const MOVE: &str = "move OWN-line 3 @moved\n";
const HITS: &str = "\
shoot OWN-line at FOE-line with 5 bolter
  range: 12
  hit: 6 5 4 3 3 3 2 2 1 1
  wound: 6 5 4 3 2 1
";
const SAVED: &str = "  save: 6 4 3\n  => nothing\n";
const KILLED: &str = "  save: 6 4 1\n  => FOE-line lost 1\n";
const REWIND: &str = "ruling rewind @moved by judge\n";

/// What a player does in each turn. Nobody stays dead, so it can go on for ever.
const TURNS: [(&str, &[&str]); 3] = [
    ("Plain", &[MOVE, HITS, SAVED]),
    ("A rewind in every turn", &[MOVE, HITS, KILLED, REWIND, MOVE, HITS, SAVED]),
    ("Dice missing in every turn", &[MOVE, HITS, "  => nothing\n"]),
];

fn log(turn: &str, events: usize) -> String {
    let mut text = SET_UP.to_owned();
    for round in 1..=events / (2 * (1 + turn.lines().count())) {
        for (own, foe) in [("red", "blue"), ("blue", "red")] {
            text +=
                &format!("turn {round} {own}\n{}", turn.replace("OWN", own).replace("FOE", foe));
        }
    }
    text
}

pub fn measure(folder: &Path) -> Outcome {
    let lengths = LENGTHS.map(|it| format!("{} events", it * USUAL_EVENTS));
    println!("\n| One sealed log | {} |\n|---|--:|--:|--:|", lengths.join(" | "));
    for (name, turn) in TURNS {
        let mut row = format!("| {name} |");
        for length in LENGTHS {
            let (path, text) =
                (folder.join("long.replay"), log(&turn.concat(), length * USUAL_EVENTS));
            fs::write(&path, Simulation::load(&text)?.seal()?.bytes)?;
            let timed = verify_short(&path)?;
            row += &format!(" {:.1} ms, {:.0} MB |", 1e3 * timed.seconds, timed.megabytes);
        }
        println!("{row}");
    }
    Ok(())
}
