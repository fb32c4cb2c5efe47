//! What must hold of any game that loads.

use std::path::Path;

use provost_audit::{Audit, FindingKind, Game, NoFiles, Refusal, load};
use provost_engine::study::Focus;
use provost_engine::{Lines, Watch};

/// Verifies, explains and shows the table. `dear` picks one of the slower checks, or none.
pub fn game(loaded: Result<Game, Refusal>, dear: usize) {
    let watch = Watch { explain: Lines::All, table_at: Some(u32::MAX), ..Watch::default() };
    let (audit, game) = match loaded.and_then(|game| Ok((game.verify(&watch)?, game))) {
        Ok(judged) => judged,
        Err(why) => return refusal(&why),
    };
    places(&game, &audit);
    match dear % 16 {
        0 | 1 => sealing(&game, &audit),
        2 => drop(game.chronicle().expect("a game that replays has a chronicle")),
        3 => game.luck().expect("a game that replays has luck").players().for_each(drop),
        4 => drop(game.coverage().expect("a game that replays has coverage").revisions()),
        5 => drop(game.diff(game.ruleset(), Focus::default())),
        _ => {}
    }
}

/// A refusal says something, and points at whole characters.
pub fn refusal(why: &Refusal) {
    if let Refusal::Unreadable(errors) = why {
        assert!(!errors.is_empty());
        for error in errors {
            assert!(!error.message.is_empty());
            assert!(error.text.get(error.span.clone()).is_some(), "{error:?}");
        }
    }
}

fn places(game: &Game, audit: &Audit) {
    let source = game.source();
    let working = audit.findings.iter().flat_map(|it| &it.working);
    let steps = audit.replay.explanations.iter().flat_map(|it| &it.steps);
    let remarks = working.chain(steps).filter_map(|it| it.place);
    for place in audit.findings.iter().map(|it| it.place).chain(remarks) {
        assert!(source.line(place.line).get(source.span(place)).is_some(), "{place:?}");
    }
}

/// Sealing keeps the verdict, and this build reproduces its own state hashes.
fn sealing(game: &Game, audit: &Audit) {
    let sealed = match game.seal() {
        Ok(sealed) => sealed,
        Err(why) => return refusal(&why),
    };
    let opened = load(&sealed.bytes, Path::new("fuzz.replay"), &NoFiles);
    let again = opened.and_then(|it| it.verify(&Watch::default())).expect("a sealed game reads");
    assert_eq!(again.verdict, audit.verdict);
    assert_eq!(again.count(FindingKind::Drift), 0);
}
