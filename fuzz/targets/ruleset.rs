//! A ruleset file, and a game judged by it.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use provost_audit::{Game, NoFiles, load, ruleset};
use provost_fuzz::{OneFile, checks};

static GAMES: LazyLock<[Game; 3]> = LazyLock::new(|| {
    let texts: [&[u8]; 3] = [
        include_bytes!("../../replays/heresy-measured.game"),
        include_bytes!("../../replays/necromunda-measured.game"),
        include_bytes!("../../replays/fantasy-ashen-ford.game"),
    ];
    texts.map(|it| load(it, Path::new("fuzz.game"), &NoFiles).expect("the corpus loads"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rules = match ruleset("fuzz.toml", &OneFile(bytes)) {
        Ok(rules) => rules,
        Err(why) => return checks::refusal(&why),
    };
    for game in GAMES.iter().filter(|it| it.check_is_of(&rules).is_ok()) {
        checks::game(game.clone().judged_by(&rules), bytes.len());
        if bytes.len() % 16 == 15 {
            game.diff(&rules, Default::default())
                .map(drop)
                .unwrap_or_else(|it| checks::refusal(&it));
        }
    }
});

provost_fuzz::mutate_as_text!();
