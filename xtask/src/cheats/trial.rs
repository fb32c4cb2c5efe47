//! Playing one honest game, and judging its cheats or a thinning of it.

use std::sync::{Mutex, MutexGuard};

use provost_audit::{Attempt, Simulation};
use provost_engine::{Cause, Dice, Finding, FindingKind, Lines, Replay, Watch};
use provost_testing::thinning::Thinning;
use provost_testing::transcript::Transcript;

use super::failures::{Failure, Failures, Fault};
use super::kinds::Kind;
use super::tally::{Caught, Judged, Tally};

/// A ruleset and two armies.
pub struct Table {
    pub name: String,
    pub game: &'static str,
    pub simulation: Simulation,
    /// Only army lists and factions' armies have rules that aren't checked in full.
    pub may_be_unchecked: bool,
}

/// What the trials of a run add to.
pub struct Records {
    pub tally: Mutex<Tally>,
    pub failures: Failures,
}

impl Records {
    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no thread panics while counting")
    }
}

struct Honest {
    name: String,
    text: String,
    replay: Replay,
    /// For the edits: another stream than any game's.
    dice: Dice,
}

impl Table {
    /// `None` if the game as simulated is at fault.
    fn play(&self, seed: u64, number: u64, records: &Records) -> Result<Option<Honest>, String> {
        let name = format!("{}-{seed}-{number}", self.name);
        let Attempt { text, dead_end } =
            self.simulation.attempt(seed, number).map_err(|why| format!("{name}: {why}"))?;
        if let Some(why) = dead_end {
            records.tally().simulated(false);
            let failure =
                Failure::at(Fault::Simulated, self.game, text.lines().count() as u32, &why);
            return records.failures.add(failure, &name, &text, None).map(|()| None);
        }
        let watch = Watch { explain: Lines::All, ..Watch::default() };
        let replay = Simulation::load(&text).and_then(|game| game.replay(&watch));
        let replay = replay.map_err(|why| format!("{name}: {why}"))?;
        let is_expected =
            |finding: &&Finding| self.may_be_unchecked && finding.kind == FindingKind::Unchecked;
        let fault = replay.findings.iter().find(|finding| !is_expected(finding));
        records.tally().simulated(fault.is_none());
        if let Some(finding) = fault {
            let failure = Failure::of(Fault::Simulated, self.game, finding, &text);
            return records.failures.add(failure, &name, &text, None).map(|()| None);
        }
        Ok(Some(Honest { name, text, replay, dice: Dice::new(seed, !number) }))
    }

    /// Tries each kind of cheat once, in its own copy of one game.
    pub fn cheat(
        &self,
        seed: u64,
        number: u64,
        kinds: &[&Kind],
        records: &Records,
    ) -> Result<(), String> {
        let Some(honest) = self.play(seed, number, records)? else { return Ok(()) };
        let transcript = Transcript::new(&honest.text, self.game);
        for kind in kinds {
            let mut sites: Vec<_> = transcript.actions().collect();
            // A stream for each kind, so that it makes the same edit when it is run alone.
            let stream =
                kind.name.bytes().fold(!number, |sum, byte| sum.rotate_left(7) ^ u64::from(byte));
            Dice::new(seed, stream).shuffle(&mut sites);
            let Some(edit) = sites.into_iter().find_map(kind.edit) else { continue };
            let (text, due) = edit.apply(&transcript, kind.name);
            let name = format!(
                "{}-{}",
                honest.name,
                kind.name.replace(' ', "-").replace(['"', ',', '\''], "")
            );
            let found = findings(&text).map_err(|why| format!("{name}: {why}"))?;
            let here = |wanted| {
                found
                    .iter()
                    .filter(|finding| due.contains(&finding.action))
                    .filter(move |finding| finding.kind == wanted)
            };
            let mut before =
                honest.replay.findings.iter().filter(|finding| edit.faults(finding.action));
            let is_excusable =
                before.any(is_unimplemented) || here(FindingKind::Query).any(is_unimplemented);
            let fail = |fault, finding| Some(Failure::of(fault, self.game, finding, &text));
            let (caught, failure) = match here(FindingKind::Breach).next() {
                Some(own) => {
                    let mut breaches =
                        found.iter().filter(|finding| finding.kind == FindingKind::Breach);
                    match breaches.find(|finding| finding.action != own.action) {
                        Some(other) => (Caught::WithOthers, fail(Fault::Spread(kind.name), other)),
                        None => (Caught::Alone, None),
                    }
                }
                None => {
                    let fault = if is_excusable {
                        Fault::Excused(kind.name)
                    } else {
                        Fault::Missed(kind.name)
                    };
                    match (here(FindingKind::Query).next(), here(FindingKind::Unchecked).next()) {
                        (Some(query), _) => (Caught::Queried, fail(fault, query)),
                        (None, Some(unchecked)) => (Caught::Not, fail(fault, unchecked)),
                        (None, None) => {
                            (Caught::Not, Some(Failure::at(fault, self.game, due[0], "no finding")))
                        }
                    }
                }
            };
            records.tally().cheated(kind.name, self.game, caught, is_excusable);
            if let Some(failure) = failure {
                records.failures.add(failure, &name, &text, None)?;
            }
        }
        Ok(())
    }

    pub fn thin(
        &self,
        seed: u64,
        number: u64,
        thinning: Thinning,
        records: &Records,
    ) -> Result<(), String> {
        let Some(mut honest) = self.play(seed, number, records)? else { return Ok(()) };
        let transcript = Transcript::new(&honest.text, self.game);
        let thinned = thinning.of(&transcript, &honest.replay.explanations, &mut honest.dice);
        let (name, text) = (format!("{}-{}", honest.name, thinning.name()), thinned.text());
        let found = match findings(&text) {
            Ok(found) => found,
            Err(why) => {
                records.tally().thinned(thinning, self.game, Judged::Unreadable);
                let failure = Failure::at(Fault::Unreadable, self.game, 1, &why);
                return records.failures.add(failure, &name, &text, None);
            }
        };
        let first = |kind| found.iter().find(|finding| finding.kind == kind);
        let (judged, fault, finding) = match (first(FindingKind::Breach), first(FindingKind::Query))
        {
            (Some(breach), _) => (Judged::Illegal, Fault::FalseBreach, breach),
            (None, Some(query)) => (Judged::Queried, Fault::Query, query),
            (None, None) => {
                records.tally().thinned(thinning, self.game, Judged::Honest);
                return Ok(());
            }
        };
        records.tally().thinned(thinning, self.game, judged);
        let is_same = |other: &Finding| {
            (other.kind, other.action, other.rule) == (finding.kind, finding.action, finding.rule)
        };
        let fails = |text: &str| findings(text).is_ok_and(|found| found.iter().any(is_same));
        let shortened = || thinned.shortened(finding.action, fails);
        let failure = Failure::of(fault, self.game, finding, &text);
        records.failures.add(failure, &name, &text, Some(&shortened))
    }
}

fn is_unimplemented(finding: &Finding) -> bool {
    matches!(finding.cause, Cause::Unimplemented(_))
}

/// A panic fails its own log, which can then be kept, and not the whole run.
fn findings(text: &str) -> Result<Vec<Finding>, String> {
    let judge = || Simulation::load(text).and_then(|game| game.replay(&Watch::default()));
    let replay = std::panic::catch_unwind(judge).map_err(|panic| {
        format!("a panic: {}", panic.downcast_ref::<String>().map_or("", String::as_str))
    })?;
    replay.map(|replay| replay.findings).map_err(|refusal| refusal.to_string())
}
