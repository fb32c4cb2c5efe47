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

/// The kinds of finding that a person has to answer for.
fn objections(text: &str) -> Vec<FindingKind> {
    let kinds = replay(text, Lines::None).findings.into_iter().map(|finding| finding.kind);
    kinds.filter(|&kind| kind != FindingKind::Unchecked).collect()
}

/// Two more Flesh Wounds take the last of Toughness 3, unless an unlogged recovery came first.
#[test]
fn what_is_worked_out_across_gaps_is_asked_about() {
    let log = |between: &str| {
        format!(
            "game necromunda-2023
         player red
         player blue
         weapon gun: Short 8, Long 24, AccS -, AccL -, Str 3, AP -, D 2, Ammo 4+
         model hand: M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Ld 7+, Cl 7+, Wil 7+, Int 7+
         unit ash: red, 1 hand with gun
         unit bex: red, 1 hand with gun
         unit fen: blue, 1 hand
         unit rex: blue, 1 hand
         state fen down, fen flesh 1
         round 1
           priority red: 6
           priority blue: 1
         move ash 2
         {between}
         shoot bex at fen with gun
           range: 5
           hit: 6
           firepower: 1
           wound: 6
           injury: flesh flesh
         round 2
           priority red: 6
           priority blue: 1
         shoot ash at fen with gun
           range: 5
           hit: 1
           firepower: 1"
        )
    };
    assert_eq!(objections(&log("activate rex")), [FindingKind::Breach]);
    // Red goes twice running, so the log leaves actions out.
    assert_eq!(objections(&log("")), [FindingKind::Query]);
    assert_eq!(
        objections(&log("").replace("flesh flesh", "flesh flesh\n=> fen out")),
        [FindingKind::Breach]
    );
}

/// Only a friend within 3" of where the fighter was dragged to has to test.
#[test]
fn a_place_in_doubt_stays_so_as_its_fighter_leaves_the_table() {
    let log = |dragged_to: i32| {
        format!(
        "game necromunda-2023
         complete
         player red
         player blue
         weapon harpoon: Short 6, Long 18, AccS +2, AccL -, Str 5, AP -3, D 1, Ammo 5+, Drag
         model hand: M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Ld 7+, Cl 7+, Wil 7+, Int 7+, base 25mm
         unit nix: red, 1 hand with harpoon
         unit pell: blue, 1 hand
         unit tam: blue, 1 hand
         place nix
           to: (10, 10, 0)
         place pell
           to: (10, 22)
         place tam
           to: (10, 24)
         round 1
         shoot nix at pell with harpoon
           to pell: (10, {dragged_to})
           => pell took 1, pell down
         nerve tam
           roll: 6 6
         activate pell
         activate tam
         bottle blue
           roll: 1
         recover pell
           injury: out
           => pell out
         round 2"
        )
    };
    assert_eq!(objections(&log(19)), []);
    assert_eq!(objections(&log(21)), [FindingKind::Query]);
}

/// A shot after a rush is wrong only if both were in one turn. No turn allows a move of 30".
#[test]
fn after_a_gap_only_what_is_wrong_on_any_table_is_a_breach() {
    let log = |first: &str, last: &str| {
        format!(
            "game heresy-3
         player ada
         player bo
         weapon bolter: R 24, FP 1, RS 4, AP 5, D 1
         model legionary: Infantry, M 7, BS 4, T 4, W 1, I 4, LD 7, CL 7, SAV 3+
         unit pair: ada, 2 legionary with bolter
         unit lone: ada, 1 legionary
         unit line: bo, 10 legionary
         turn 1 bo
         {first}
         turn 2 ada
         rush pair 9
         {last}"
        )
    };
    let (gap, shot) = ("move lone 3", "shoot pair at line with bolter\nhit: 1 1");
    assert_eq!(objections(&log("", shot)), [FindingKind::Breach]);
    assert_eq!(objections(&log(gap, shot)), [FindingKind::Query]);
    assert_eq!(objections(&log(gap, "move lone 30")), [FindingKind::Breach]);
    let extra_die = "shoot pair at line with bolter\nhit: 1 1 1";
    assert_eq!(objections(&log(gap, extra_die).replace("rush pair 9", "")), [FindingKind::Breach]);
}

#[test]
fn a_rule_may_rest_on_a_combat_that_a_partial_log_leaves_out() {
    let log = |extent: &str| {
        format!(
            "game heresy-3
         {extent}
         ruleset text: \"rule `Duellist`\"
         ruleset text: \"ability, if in combat: once a turn\"
         ruleset text: \"when fighting: WS +1\"
         player ada
         player bo
         model legionary: Infantry, M 7, WS 4, T 4, W 1, LD 7, CL 7, SAV 3+
         unit blade: ada, 1 legionary, Duellist
         unit line: bo, 10 legionary
         turn 1 ada
         use blade Duellist"
        )
    };
    assert_eq!(objections(&log("complete")), [FindingKind::Breach]);
    assert_eq!(objections(&log("")), []);
}

#[test]
fn a_target_is_stationary_by_how_it_moved_in_its_own_turn() {
    let log = |movement: &str| {
        format!(
            "game heresy-3
         complete
         ruleset text: \"core rule `Dug In`\"
         ruleset text: \"when being shot, if stationary: re-roll armour saves of 1\"
         player ada
         player bo
         weapon bolter: R 24, FP 1, RS 4, AP 5, D 1
         model legionary: Infantry, M 7, BS 4, T 4, W 1, LD 7, CL 7, SAV 3+
         unit firer: ada, 1 legionary with bolter
         unit line: bo, 10 legionary
         turn 1 bo
         {movement}
         turn 1 ada
         shoot firer at line with bolter
           hit: 6
           wound: 6
           save: 1>5"
        )
    };
    assert_eq!(objections(&log("hold line")), []);
    assert_eq!(objections(&log("move line 5")), [FindingKind::Breach]);
}
