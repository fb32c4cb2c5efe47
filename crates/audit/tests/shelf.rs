//! A set-up that is resolved once for several logs gives each of them its own result.

use std::path::Path;

use provost_audit::{NoFiles, load};
use provost_engine::{FindingKind, Replay, Watch};

/// Two hits on 3+ wound on 4+, and two saves on 3+ both fail.
const GAME: &str = "game heresy-3
complete
meta title: First
meta mission: Take and Hold
player ada
player bo
weapon gun: R 24, FP 1, RS 4, AP 5, D 1
model trooper: Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, SAV 3+
unit red: ada, 2 trooper with gun
unit blue: bo, 12 trooper
turn 1 ada
shoot red at blue with gun
  hit: 3 3
  wound: 4 4
  save: 1 2
  => blue lost 2
";

fn replay(text: &str) -> Replay {
    load(text.as_bytes(), Path::new(""), &NoFiles).unwrap().replay(&Watch::default()).unwrap()
}

fn has_a_breach(text: &str) -> bool {
    replay(text).findings.iter().any(|finding| finding.kind == FindingKind::Breach)
}

#[test]
fn logs_that_differ_in_one_set_up_line_are_judged_apart() {
    let changed = [
        GAME.replace("SAV 3+", "SAV 2+"),
        GAME.replace("2 trooper with", "1 trooper with"),
        format!("{GAME}amend gun: FP 2\n"),
        format!("{GAME}ruleset weapon \"gun\" RS: 3\n"),
        format!(
            "{GAME}ruleset text: \"core rule `Fog`\"\nruleset text: \"when shooting: -1 to hit\"\n"
        ),
    ];
    for other in &changed {
        assert!(!has_a_breach(GAME));
        assert!(has_a_breach(other), "{other}");
        assert!(has_a_breach(other), "{other}");
    }
}

#[test]
fn nothing_of_one_log_s_play_or_title_is_left_for_the_next() {
    let (first, second) = (replay(GAME), replay(&GAME.replace("First", "Second")));
    assert_eq!(first.state_hash, second.state_hash);
    assert_eq!(second.meta[0], ("title".to_owned(), "Second".to_owned()));
    assert_eq!(second.meta[1..], first.meta[1..]);
    assert!(has_a_breach(&GAME.replace("lost 2", "lost 1")));
    assert!(!has_a_breach(GAME));
}
