//! What is offered, held against the bot, which plays only what the rules allow.

use std::collections::BTreeMap;

use provost_recorder::Recorder;
use provost_testing::transcript::Transcript;

use crate::{RULESETS, recorder, simulated};

/// Of each verb's actions in a game, as a sheet is slow to make without optimising.
const TRIED: usize = 2;

/// Why none of a verb's offers is open to a unit; empty if one is.
fn bars(recorder: &Recorder, unit: &str, verb: &str) -> Vec<String> {
    let game = recorder.game().unwrap().ruleset().game();
    let listings = provost_audit::prompter(game).unwrap().listings();
    let mut offers = recorder.sheet(unit).unwrap().unit.offers;
    offers.retain(|offer| listings.iter().any(|own| own.verb == verb && own.label == offer.label));
    offers.into_iter().map(|offer| offer.barred).collect::<Option<_>>().unwrap_or_default()
}

#[test]
fn whatever_the_bot_does_with_a_unit_was_open_to_it() {
    let mut missed = Vec::new();
    for ruleset in RULESETS {
        let text = simulated(ruleset, 3);
        let transcript = Transcript::new(&text, ruleset.split('-').next().unwrap());
        let mut seen = BTreeMap::<&str, usize>::new();
        for action in transcript.actions() {
            let count = seen.entry(action.word(0)).or_default();
            *count += 1;
            if *count > TRIED || transcript.armies.units().all(|unit| unit != action.actor()) {
                continue;
            }
            let before = transcript.lines[..action.line()].join("\n");
            let bars = bars(&recorder(&before), action.actor(), action.word(0));
            missed.extend(bars.iter().map(|why| format!("{}: {why}", action.heading())));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn every_verb_has_an_offer_and_every_offer_its_own_label() {
    for game in provost_audit::games() {
        let listings = provost_audit::prompter(game).unwrap().listings();
        // One is another's long name, and the other only gives positions.
        for verb in
            game.verbs.iter().filter(|verb| !["coup-de-grace", "deploy"].contains(&verb.name))
        {
            assert!(listings.iter().any(|listing| listing.verb == verb.name), "{}", verb.name);
        }
        for (at, listing) in listings.iter().enumerate() {
            assert!(game.verbs.iter().any(|verb| verb.name == listing.verb), "{}", listing.verb);
            assert!(
                listings[..at].iter().all(|other| other.label != listing.label),
                "{}",
                listing.label
            );
        }
    }
}
