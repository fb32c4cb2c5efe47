//! An honest game is never accused, whatever its log leaves out or its armies add.

use provost_audit::{Simulation, games};
use provost_engine::{Dice, FindingKind, Lines, Replay, Ruleset, Watch};
use provost_testing::thinning::Thinning;
use provost_testing::transcript::Transcript;

const SEED: u64 = 13;

/// A simulated game of each game's first ruleset, with the game's name.
fn simulated(number: u64) -> impl Iterator<Item = (&'static str, String)> {
    games().iter().map(move |game| {
        let ruleset = Ruleset::built_in(game, game.rulesets[0].name).unwrap();
        let simulation = Simulation::new(ruleset, number.is_multiple_of(2)).unwrap();
        (game.name, simulation.play(SEED, number).unwrap())
    })
}

fn replay(text: &str, explain: Lines) -> Replay {
    Simulation::load(text).unwrap().replay(&Watch { explain, ..Watch::default() }).unwrap()
}

fn assert_no_breach(text: &str, what: &str) {
    let findings = replay(text, Lines::None).findings;
    let breach = findings.iter().find(|finding| finding.kind == FindingKind::Breach);
    assert!(breach.is_none(), "{text}\n{what}: {breach:?}");
}

/// The game as far as its third turn or round, since unoptimised searches are slow.
fn opening(text: &str, game: &'static str) -> String {
    let transcript = Transcript::new(text, game);
    let third = transcript.actions().filter(|action| action.is_boundary()).nth(2);
    transcript.lines[..third.map_or(transcript.lines.len(), |turn| turn.span().end)].join("\n")
}

#[test]
fn leaving_lines_out_adds_no_breach() {
    for (thinning, number) in Thinning::ALL.into_iter().zip(1..) {
        for (game, text) in simulated(number) {
            let text = opening(&text, game);
            let (transcript, dice) = (Transcript::new(&text, game), &mut Dice::new(SEED, !number));
            let thinned = thinning.of(&transcript, &replay(&text, Lines::All).explanations, dice);
            assert_no_breach(&thinned.text(), thinning.name());
        }
    }
}

#[test]
fn the_trace_gives_counts_in_every_game() {
    for (game, text) in simulated(1) {
        let (transcript, trace) = (Transcript::new(&text, game), replay(&text, Lines::All));
        let has_a_count = |number| {
            let thinned =
                Thinning::Counts.of(&transcript, &trace.explanations, &mut Dice::new(SEED, number));
            thinned.text().lines().any(|line| line.starts_with("  hit") && line.contains(" of "))
        };
        assert!((0..10).any(has_a_count), "{game}");
    }
}

#[test]
fn an_unknown_rule_adds_no_breach() {
    for (bearer, number) in
        ["weapon ", "model ", "unit ", "weapon ", "model ", "unit "].into_iter().zip(1..)
    {
        for (game, text) in simulated(number) {
            let dice = &mut Dice::new(SEED, !number);
            let add = |line: &str| match line.starts_with(bearer) && dice.chance(30) {
                true => format!("{line}, Ashen Resolve\n"),
                false => format!("{line}\n"),
            };
            let changed: String = text.lines().map(add).collect();
            assert!(changed.contains("Ashen Resolve"), "{game} {number}");
            assert_no_breach(&changed, bearer);
        }
    }
}

/// These need more of a game than a test in the notation can hold.
#[test]
fn no_thinned_log_that_was_kept_is_accused() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/thinned");
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let game = Simulation::load(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let findings = game.replay(&Watch::default()).unwrap().findings;
        let breach = findings.iter().find(|finding| finding.kind == FindingKind::Breach);
        assert!(breach.is_none() && !findings.is_empty(), "{}: {breach:?}", path.display());
    }
}
