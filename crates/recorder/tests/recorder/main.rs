//! The recorder, on simulated games.

mod agreement;
mod guided;
mod offers;
mod signing;

use std::path::Path;

use provost_audit::{Audit, NoFiles, Simulation, built_in, load};
use provost_engine::Watch;
use provost_recorder::Recorder;

const RULESETS: [&str; 3] = ["heresy-3", "necromunda-2023", "fantasy-3.11"];

/// A whole legal game, as text.
fn simulated(ruleset: &str, seed: u64) -> String {
    Simulation::new(built_in(ruleset).unwrap(), false).unwrap().play(seed, 1).unwrap()
}

/// A recorder that has been given these lines.
fn recorder(text: &str) -> Recorder<'static> {
    let sealed = load(text.as_bytes(), Path::new(""), &NoFiles).unwrap().seal().unwrap();
    Recorder::resume(&sealed.bytes, Path::new(""), &NoFiles).unwrap()
}

/// What `verify` makes of the file so far.
fn verified(recorder: &Recorder) -> Audit {
    let game = load(&recorder.closed().unwrap(), Path::new(""), &NoFiles).unwrap();
    game.verify(&Watch::default()).unwrap()
}

/// A game's set-up lines, and its play.
fn parted(text: &str) -> (&str, &str) {
    text.split_once("\n\n").unwrap()
}
