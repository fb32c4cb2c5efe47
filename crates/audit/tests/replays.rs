//! The regression corpus in `replays/`, and the tests beside the rules, against the baseline.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use provost_audit::{
    Baseline, Coverage, Edit, Game, Lookout, NoFiles, Recorded, TestedRule, games, load,
};
use provost_engine::study::{Class, Focus, Outcome};
use walkdir::WalkDir;

const ACCEPT: &str = "See `cargo run -- diff replays --baseline replays/baseline.txt`. \
                      If the change is meant, accept it with `cargo xtask accept`.";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../replays")
}

/// Each file with its size, the smallest first, as the plainest to read when it fails.
fn files() -> Vec<(u64, PathBuf)> {
    let found = WalkDir::new(folder()).into_iter().map(Result::unwrap);
    let files = found.filter(|it| it.file_type().is_file());
    let mut files: Vec<_> =
        files.map(|it| (it.metadata().unwrap().len(), it.into_path())).collect();
    files.sort();
    files
}

/// The logs but for the edges, which are there only for the baseline.
fn logs() -> impl Iterator<Item = (String, Game)> {
    logs_where(|path| !path.iter().any(|folder| folder == "edges"))
}

fn logs_where(is_wanted: fn(&Path) -> bool) -> impl Iterator<Item = (String, Game)> {
    let is_log = |path: &PathBuf| path.extension().is_some_and(|it| it == "game" || it == "replay");
    files().into_iter().map(|it| it.1).filter(is_log).filter(move |path| is_wanted(path)).map(
        |path| {
            let name = path.strip_prefix(folder()).unwrap().display().to_string();
            (name, load(&fs::read(&path).unwrap(), &path, &NoFiles).unwrap())
        },
    )
}

#[test]
fn every_game_is_as_the_baseline_has_it() {
    let text = fs::read_to_string(folder().join("baseline.txt")).unwrap();
    let baseline = Baseline::read(text.as_bytes()).unwrap();
    let mut games = 0;
    for (name, game) in logs_where(|_| true) {
        let listing =
            baseline.find(&game, &name).unwrap_or_else(|why| panic!("{name}: {why}. {ACCEPT}"));
        let recorded = Recorded::read(
            listing,
            &text[listing.bytes.start as usize..listing.bytes.end as usize],
        );
        let difference = game.diff_from(recorded, None).unwrap();
        let (class, blame) = (difference.class, difference.blame.first().map_or("", |it| &it.name));
        assert!(class == Class::Same, "{name} differs ({class}) through {blame}\n{ACCEPT}");
        games += 1;
    }
    assert_eq!(
        baseline.listings().count(),
        games,
        "the baseline has games that are gone. {ACCEPT}"
    );
}

#[test]
fn every_rule_allows_what_the_baseline_has_it_allow() {
    let text = fs::read_to_string(folder().join("baseline.txt")).unwrap();
    let baseline = Baseline::read(text.as_bytes()).unwrap();
    for listing in baseline.rules() {
        let name = &listing.name;
        let rule =
            TestedRule::listed(listing).unwrap_or_else(|why| panic!("{name}: {why}. {ACCEPT}"));
        let part = &text[listing.bytes.start as usize..listing.bytes.end as usize];
        let difference = rule.diff_from(&Recorded::read(listing, part));
        let blame = difference.blame.first().map_or("", |blame| &blame.name);
        assert!(
            difference.class == Class::Same,
            "the tests of {name} differ through {blame}\n{ACCEPT}"
        );
    }
    let listed: BTreeSet<&str> = baseline.rules().map(|listing| &*listing.name).collect();
    for rule in TestedRule::built_in().filter(|rule| !listed.contains(rule.id)) {
        assert!(rule.baseline().is_empty(), "the baseline lacks {}. {ACCEPT}", rule.id);
    }
}

#[test]
fn an_edit_to_the_wound_table_is_caught_and_blamed_with_no_rebuild() {
    let rule = TestedRule::find("heresy.wound-test").unwrap();
    let mut lookout = Lookout::default();
    lookout.add_rule(rule.clone());
    let text = rule.rule().text().replace("-5 or less: -", "-5 or less: 6+");
    let mutant = rule.mutant(Edit { text, ..rule.edits().remove(0) }).unwrap();
    let (_, difference) = lookout.differences(&mutant).next().unwrap();
    assert_eq!((difference.class, &*difference.blame[0].name), (Class::Legality, rule.id));
}

#[test]
fn every_revision_of_every_rule_fires_in_a_game_or_in_its_own_tests() {
    let mut coverage = Coverage::default();
    logs().for_each(|(_, game)| coverage.add(game.coverage().unwrap()));
    let revisions = coverage.revisions();
    for game in games() {
        assert!(revisions.iter().any(|it| it.rule.starts_with(game.name)), "no {} game", game.name);
    }
    let mut silent = Vec::new();
    for covered in &revisions {
        let name = format!("{} ({})", covered.rule, covered.revision);
        silent.extend(covered.exercise.is_silent().then_some(name));
    }
    let silent = silent.join("\n");
    assert!(
        silent.is_empty(),
        "add a test beside each, or a game to replays/, in which these fire:\n{silent}"
    );
}

#[test]
fn the_corpus_is_under_three_megabytes() {
    assert!(files().iter().map(|it| it.0).sum::<u64>() < 3_000_000);
}

#[test]
fn exact_odds_agree_with_sampled_ones() {
    const SAMPLES: usize = 300;
    let mut compared = 0;
    for (name, game) in logs().filter(|it| it.0.starts_with("incidents")).step_by(3) {
        let odds = |samples| game.odds(game.ruleset(), Focus { samples, ..Focus::default() });
        let Ok(sampled) = odds(Some(SAMPLES)).map(|it| it.distribution) else { continue };
        // Listing the branches of a large attack takes too long without optimising.
        if sampled.losses.len() > 6 {
            continue;
        }
        let exact = odds(None).unwrap().distribution;
        assert_eq!(exact.samples, None, "{name}");
        for (outcome, chance) in &exact.outcomes {
            let seen =
                sampled.outcomes.iter().find(|it| it.0 == *outcome).map_or(0.0, |it| it.1.value);
            let error = (chance.value * (1.0 - chance.value) / SAMPLES as f64).sqrt();
            assert!(
                (seen - chance.value).abs() <= 4.0 * error + 0.01,
                "{name}: {outcome:?} {seen} {chance:?}"
            );
        }
        let is_listed = |it: &(Outcome, _)| exact.outcomes.iter().any(|other| other.0 == it.0);
        assert!(sampled.outcomes.iter().all(is_listed), "{name}");
        compared += usize::from(exact.outcomes.len() > 1);
    }
    assert!(compared >= 20, "only {compared} incidents had more than one outcome");
}
