//! Tests written in the notation, with the expected findings as comments.
//!
//! A comment `# breach`, `# query`, `# unchecked` or `# waived` marks an action's line, and may go
//! on with `: RULE` for a rule that is broken or involved. The log is `complete` unless a line says
//! `# partial`. A line `# loose` says that a claim could be higher by another legal choice.

mod edits;
mod marks;

use provost_engine::{
    Finding, FindingKind, GameDoc, Place, Problem, Replay, Rule, RuleStatus, RuleTest, Ruleset,
    Watch,
};

use provost_log::{Event, Log};

use marks::{has_line, marks, one_higher};

pub use edits::{Edit, EditKind, edits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// In the test, or for a [`Report`] in the rule's file.
    pub line: u32,
    pub message: String,
}

/// How one rule's tests went.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub passed: usize,
    /// One for each test that failed.
    pub failures: Vec<Failure>,
    /// Why the tests show less than they should.
    pub lacks: Vec<&'static str>,
}

/// Adds to a log the built-in weapons that it only names.
pub type Armoury = fn(Log, &GameDoc) -> Result<Log, Vec<Problem>>;

pub const NO_ARMOURY: Armoury = |log, _| Ok(log);

/// What a test's log is played with, besides its own lines.
#[derive(Clone, Copy)]
pub struct Props<'a> {
    /// The lines that every test of its file starts from.
    pub set_up: &'a str,
    pub armoury: Armoury,
}

impl Props<'_> {
    pub const NONE: Props<'static> = Props { set_up: "", armoury: NO_ARMOURY };

    pub fn of(test: &RuleTest, armoury: Armoury) -> Props<'_> {
        Props { set_up: &test.set_up, armoury }
    }
}

/// Runs the tests that stand beside a rule.
pub fn run(ruleset: &Ruleset, rule: &Rule, armoury: Armoury) -> Report {
    let mut report = Report::default();
    let try_under =
        |ruleset: &Ruleset, test: &RuleTest| check(ruleset, &test.text, Props::of(test, armoury));
    for test in &rule.tests {
        match try_under(ruleset, test) {
            Ok(()) => report.passed += 1,
            Err(Failure { line, message }) => {
                let line =
                    test.line + if line as usize <= test.text.lines().count() { line } else { 0 };
                report
                    .failures
                    .push(Failure { line, message: format!("\"{}\": {message}", test.name) });
            }
        }
    }
    let status = rule.status(ruleset.game());
    if rule.is_special() && matches!(status, RuleStatus::Checked | RuleStatus::Partly) {
        let mut without = ruleset.clone();
        let is_ignored = rule.names.iter().all(|name| without.ignore(name).is_ok());
        if rule.tests.len() < 2 {
            report.lacks.push("it needs a test in which it applies, and one in which it mustn't");
        } else if is_ignored
            && rule.tests.iter().all(|test| is_the_same(&without, test, armoury, status))
        {
            report.lacks.push("its tests all pass without it");
        }
    } else if rule.is_house && !rule.is_special() && rule.tests.is_empty() {
        report.lacks.push("it needs a test");
    }
    report
}

/// Whether a test passes with its rule ignored. What is unchecked in the rule goes with it, so that
/// alone is no sign that its clauses were tested.
fn is_the_same(without: &Ruleset, test: &RuleTest, armoury: Armoury, status: RuleStatus) -> bool {
    let checked = |text: &str| check(without, text, Props::of(test, armoury)).is_ok();
    checked(&test.text)
        || status == RuleStatus::Partly && checked(&test.text.replace("# unchecked", ""))
}

/// Checks that a log's findings are just those marked, and for a legal one that no claimed number
/// could be one higher.
pub fn check(ruleset: &Ruleset, text: &str, props: Props) -> Result<(), Failure> {
    let findings_of = |text: &str| match replay(ruleset, text, props, &Watch::default()) {
        Ok(replay) => Ok(replay.findings),
        Err(mut problems) => {
            let Problem { place, message, help } = problems.remove(0);
            let message = help.map_or(message.clone(), |help| format!("{message}; {help}"));
            Err(Failure { line: place.line, message })
        }
    };
    let (findings, marks) = (findings_of(text)?, marks(text));
    for finding in &findings {
        let is_marked = marks.iter().any(|&(line, kind, _)| {
            line == finding.action
                && (kind == finding.kind || finding.kind == FindingKind::Unchecked)
        });
        if !is_marked {
            return Err(Failure {
                line: finding.action,
                message: format!("this isn't marked, but is {}", described(finding)),
            });
        }
    }
    for &(line, kind, rule) in &marks {
        let here = || findings.iter().filter(|finding| finding.action == line);
        let is_by = |finding: &Finding| {
            rule.is_none_or(|rule| finding.rule == rule || finding.involved.contains(&rule))
        };
        if !here().any(|finding| finding.kind == kind && is_by(finding)) {
            let found = here().map(described).next().unwrap_or_else(|| "legal".to_owned());
            let by = rule.map_or(String::new(), |rule| format!(" of {rule}"));
            return Err(Failure {
                line,
                message: format!("this is marked as {}{by}, but is {found}", word(kind)),
            });
        }
    }
    let exempt = ["# partial", "# loose", "ruling", "correct"];
    if marks.is_empty() && !exempt.iter().any(|start| has_line(text, start)) {
        for (line, wrong) in one_higher(text) {
            if !findings_of(&wrong)?.iter().any(|finding| finding.kind == FindingKind::Breach) {
                let message = "a number here could be one higher too; if a choice allows that, add the line `# loose`";
                return Err(Failure { line, message: message.to_owned() });
            }
        }
    }
    Ok(())
}

fn word(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Breach => "a breach",
        FindingKind::Query => "a query",
        FindingKind::Unchecked => "unchecked",
        FindingKind::Waived => "waived",
    }
}

fn described(finding: &Finding) -> String {
    let working = finding.working.iter().map(|step| format!("\n    {}", step.text));
    format!(
        "{} ({}): {}{}",
        word(finding.kind),
        finding.rule,
        finding.message,
        working.collect::<String>()
    )
}

/// Replays a test's log. After it come its file's set-up and the game's stock, so that its own line
/// numbers hold. Of two lines that define one name, the first counts.
pub fn replay(
    ruleset: &Ruleset,
    text: &str,
    props: Props,
    watch: &Watch,
) -> Result<Replay, Vec<Problem>> {
    let (log, ruleset) = log_of(ruleset, text, props)?;
    provost_engine::replay(&log, &ruleset, watch)
}

/// A test's whole log, and the ruleset that it is played by.
pub fn log_of(ruleset: &Ruleset, text: &str, props: Props) -> Result<(Log, Ruleset), Vec<Problem>> {
    let mut whole =
        format!("{text}\n{}\n", if has_line(text, "# partial") { "" } else { "complete" });
    let mut defined: Vec<_> = text.lines().filter_map(marks::defined).collect();
    for line in props.set_up.lines().chain(ruleset.game().stock.lines()) {
        if marks::defined(line).is_none_or(|name| !defined.contains(&name)) {
            defined.extend(marks::defined(line));
            whole.extend([line, "\n"]);
        }
    }
    let (log, errors) = provost_notation::parse(&whole);
    if !errors.is_empty() {
        let problem = |error: provost_notation::SyntaxError| Problem {
            place: Place::line(error.line),
            message: error.message,
            help: error.help,
        };
        return Err(errors.into_iter().map(problem).collect());
    }
    let is_a_list = |event: &Event| {
        event.words.first().is_some_and(|&word| log.text(word).eq_ignore_ascii_case("army"))
    };
    if let Some(event) = log.set_up().find(is_a_list) {
        let problem = Problem::new(Place::line(event.line), "a test can't load an army list");
        return Err(vec![problem.help("put the lines that `provost import` prints in its place")]);
    }
    let named = text
        .lines()
        .zip(1..)
        .find_map(|(line, number)| Some((line.trim().strip_prefix("game ")?.trim(), number)));
    let base = match named {
        None => ruleset.clone(),
        Some((name, line)) => ruleset.rebased(name).ok_or_else(|| {
            vec![Problem::new(
                Place::line(line),
                format!("there is no ruleset `{name}` of this game"),
            )]
        })?,
    };
    let ruleset = provost_engine::ruleset_of(&log, base)?;
    Ok(((props.armoury)(log, ruleset.game())?, ruleset))
}
