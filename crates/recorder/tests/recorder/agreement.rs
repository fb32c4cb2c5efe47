//! The recorder judges only what is appended, and has to find just what `verify` does.

use provost_audit::Audit;
use provost_engine::Dice;
use provost_recorder::Recorder;
use provost_testing::thinning::Thinning;
use provost_testing::transcript::Transcript;

use crate::{RULESETS, parted, recorder, simulated, verified};

/// Of each game. A whole one with no dice is slow to verify again and again without optimising.
const LINES: usize = 45;
const THINNINGS: [Thinning; 2] = [Thinning::SomeLines, Thinning::NoTableFacts];

fn summary(audit: &Audit) -> impl PartialEq + std::fmt::Debug + use<> {
    let findings: Vec<_> = audit.findings.iter().map(|finding| format!("{finding:?}")).collect();
    let replay = &audit.replay;
    (
        audit.verdict,
        findings,
        replay.state_hash,
        replay.marks.clone(),
        replay.checked,
        replay.trusted,
    )
}

fn assert_agrees(recorder: &Recorder, case: &str) {
    let mut own = recorder.audit().unwrap().clone();
    recorder.game().unwrap().try_other_readings(&mut own);
    assert_eq!(summary(&own), summary(&verified(recorder)), "{case}");
}

/// A slip, a second thought or a ruling, about one of the actions so far.
fn meddle(recorder: &mut Recorder, dice: &mut Dice) {
    let played = &recorder.audit().unwrap().replay.played;
    let lines: Vec<u32> = played.iter().rev().take(12).map(|action| action.line).collect();
    let Some(line) = dice.pick(&lines) else { return };
    let text = match dice.below(7) {
        0 => "undo".to_owned(),
        1 => "undo line".to_owned(),
        2 => format!("ruling stand @{line} by kim"),
        3 => format!("ruling rewind @{line} by kim"),
        4 => format!("correct @{line}\nother a slip of the pen"),
        5 => format!("resume @{line}"),
        _ => "=> nothing".to_owned(),
    };
    recorder.enter(&text.lines().collect::<Vec<_>>());
}

#[test]
fn its_findings_are_those_of_verify_on_its_bytes() {
    let mut faults = 0;
    for (seed, thinning) in (0..).zip(THINNINGS) {
        for ruleset in RULESETS {
            let (whole, dice) = (simulated(ruleset, seed), &mut Dice::new(seed, 18));
            let transcript = Transcript::new(&whole, ruleset.split('-').next().unwrap());
            let text = thinning.of(&transcript, &[], dice).text();
            let (set_up, play) = parted(&text);
            let mut recorder = recorder(set_up);
            for (number, line) in play.lines().take(LINES).enumerate() {
                recorder.enter(&[line]);
                if dice.chance(8) {
                    meddle(&mut recorder, dice);
                }
                if dice.chance(3) {
                    assert_agrees(
                        &recorder,
                        &format!("{ruleset}, seed {seed}, after {number} lines"),
                    );
                }
            }
            let last = recorder.audit().unwrap().replay.played.last().unwrap().line;
            let repeated = recorder.game().unwrap().source().line(last).to_owned();
            recorder.enter(&[&repeated]);
            assert_agrees(&recorder, &format!("{ruleset}, seed {seed}"));
            faults += recorder.next().unwrap().faults;
        }
    }
    assert!(faults > 0, "no meddling made a breach or a query, so none was compared");
}
