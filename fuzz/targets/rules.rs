//! A file of house rules, its own tests, and a game in which the armies have those rules.

#![no_main]

use std::path::Path;

use provost_audit::{NoFiles, Refusal, RuleText, Simulation, Trial, load, ruleset, ruleset_as_log};
use provost_engine::study::Focus;
use provost_engine::{Changed, Rule, RuleKind, Ruleset};
use provost_fuzz::{OneFile, checks};

const GAMES: [(&str, &str); 3] = [
    ("heresy", include_str!("../../replays/heresy-measured.game")),
    ("necromunda", include_str!("../../replays/necromunda-measured.game")),
    ("fantasy", include_str!("../../replays/fantasy-ashen-ford.game")),
];
/// More would only slow each run.
const MOST_HELD: usize = 6;
/// New rules fault most actions, and each fault is a search.
const LINES_OF_PLAY: usize = 40;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rules = match ruleset("fuzz.rules", &OneFile(bytes)) {
        Ok(rules) => rules,
        Err(why) => return checks::refusal(&why),
    };
    let file = RuleText::decode(Path::new("fuzz.rules"), bytes).expect("it has been read once");
    let tried = Trial::default().as_house_rules(&[file]);
    if !tried.failures.is_empty() {
        checks::refusal(&Refusal::Unreadable(tried.failures));
    }

    let written = ruleset_as_log(&rules).join("\n");
    let copy = load(written.as_bytes(), Path::new(""), &NoFiles).expect("a ruleset's lines read");
    assert_eq!(copy.ruleset().differences().len(), rules.differences().len());

    let loaded = load(armed(&rules, &written, bytes.len()).as_bytes(), Path::new(""), &NoFiles);
    match (&loaded, bytes.len() % 64) {
        (Ok(game), 6 | 22 | 38) => {
            let plain = Ruleset::built_in(rules.game(), rules.base()).expect("it is built in");
            drop(game.diff(&plain, Focus::default()));
        }
        (_, 7) => drop(Simulation::new(rules, false).and_then(|games| games.attempt(1, 1))),
        _ => {}
    }
    checks::game(loaded, bytes.len());
});

/// The game's log under these rules. By `choice`, its players, weapons, models or units have them.
fn armed(rules: &Ruleset, written: &str, choice: usize) -> String {
    let (_, log) = GAMES.iter().find(|game| game.0 == rules.game().name).expect("a known game");
    let is_a_turn = |line: &str| line.starts_with("turn ") || line.starts_with("round ");
    let start = log.lines().position(is_a_turn).unwrap_or(0);
    let mut text: String = log
        .lines()
        .take(start + LINES_OF_PLAY)
        .filter(|line| !line.starts_with("game "))
        .flat_map(|line| [line, "\n"])
        .collect();
    text.extend([written, "\n"]);
    let keyword = ["player ", "weapon ", "model ", "unit ", "unit "][choice % 5];
    let holders =
        log.lines().filter_map(|line| line.strip_prefix(keyword)?.split([' ', ':']).next());
    for rule in rules.house_rules().rules().take(MOST_HELD) {
        match (rule.kind, printed(rules, rule)) {
            (RuleKind::Mission, _) => text += &format!("meta mission: {}\n", rule.names[0]),
            (_, Some(name)) => text
                .extend(holders.clone().map(|holder| format!("amend {holder}: add \"{name}\"\n"))),
            _ => {}
        }
    }
    text
}

/// The rule with brackets that it takes.
fn printed(rules: &Ruleset, rule: &Rule) -> Option<String> {
    let mut names = [" (d3)", " (3)", " (Infantry)", ""]
        .into_iter()
        .map(|brackets| format!("{}{brackets}", rule.names[0]));
    names.find(|name| rules.clone().change(Changed::Model, "any", "add", name).is_ok())
}

provost_fuzz::mutate_as_text!();
