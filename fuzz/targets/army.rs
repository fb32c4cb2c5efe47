//! An army list of any format, imported and then named by a log.
#![no_main]

use std::path::Path;

use provost_audit::{games, import, load};
use provost_fuzz::{OneFile, checks};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let list = match import(bytes, "ada") {
        Ok(list) => list,
        Err(why) => return checks::refusal(&why),
    };
    let game = games().iter().find(|it| it.name == list.game).expect("the list's game is built in");
    // A gang is armed from the log's own profiles.
    let rules = game.rulesets[0].name;
    let log =
        format!("game {rules}\nplayer ada\nweapon gun \"Stub gun\": D 1\narmy ada \"list\"\n");
    checks::game(load(log.as_bytes(), Path::new("fuzz.game"), &OneFile(bytes)), bytes.len());
});

provost_fuzz::mutate_as_text!();
