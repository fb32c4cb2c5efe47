//! Splitting a file into its rules and their tests.

use std::borrow::Cow;

use super::RuleProblem;
use super::heading::{self, Defaults};
use super::words::{QUOTES, uncommented};
use crate::game::GameDoc;
use crate::rules::book::RuleTest;
use crate::rules::rule::{Rule, RuleKind};

/// Where a file comes from.
pub(in crate::rules) struct Origin<'a> {
    pub file: Cow<'static, str>,
    /// The start of its rules' ids.
    pub prefix: &'static str,
    /// For house rules, the game whose own they may replace.
    pub built_in: Option<&'a GameDoc>,
}

#[derive(Clone, Copy)]
enum Block<'t> {
    Top,
    SetUp,
    Rule(RuleKind, &'t str),
    Test(&'t str),
}

/// What follows a keyword at the start of a line, in any letter case.
#[inline]
pub(super) fn after<'t>(line: &'t str, keyword: &str) -> Option<&'t str> {
    let (_, rest) = line
        .split_at_checked(keyword.len())
        .filter(|parts| parts.0.eq_ignore_ascii_case(keyword))?;
    let is_whole = keyword.ends_with(':')
        || !rest.starts_with(|next: char| next.is_alphanumeric() || next == '-');
    is_whole.then(|| rest.trim())
}

pub(super) fn unquoted(text: &str) -> &str {
    text.trim().trim_end_matches(':').trim_matches(QUOTES).trim()
}

fn block_at(line: &str) -> Option<Block<'_>> {
    let rule = |keyword: &str, kind: RuleKind| {
        Some(Block::Rule(kind, unquoted(uncommented(after(line, keyword)?))))
    };
    match line.as_bytes().first_chunk()?.map(|letter| letter.to_ascii_lowercase()) {
        [b'r', b'u', b'l'] => rule("rule", RuleKind::Special),
        [b'c', b'o', b'r'] => rule("core rule", RuleKind::Core),
        [b'm', b'i', b's'] => rule("mission", RuleKind::Mission),
        // In a log, `test` and `set-up:` may start a line too.
        [b't', b'e', b's'] => after(line, "test")
            .filter(|name| name.is_empty() || name.starts_with(QUOTES))
            .map(|name| Block::Test(unquoted(uncommented(name)))),
        [b's', b'e', b't'] => {
            after(line, "set-up").filter(|rest| uncommented(rest).is_empty()).map(|_| Block::SetUp)
        }
        _ => None,
    }
}

/// Each block, the number of its heading's line, and its text from there.
fn blocks(text: &str) -> Vec<(Block<'_>, u32, &str)> {
    let (mut starts, mut at) = (vec![(Block::Top, 1, 0)], 0);
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).chain([text.len()]);
    for (end, number) in ends.zip(1..) {
        let mut plain = text[at..end].trim_ascii_start();
        if !plain.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            plain = plain
                .trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
        }
        starts.extend(block_at(plain).map(|block| (block, number, at)));
        at = end;
    }
    let ends = starts.iter().skip(1).map(|start| start.2).chain([text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&(block, line, start), end)| (block, line, &text[start..end]))
        .collect()
}

/// The name on a `game` line, in lower case.
pub(super) fn game_on(line: &str) -> Option<String> {
    after(line, "game").map(|name| unquoted(name.trim_start_matches(':')).to_lowercase())
}

pub(in crate::rules) fn game_of(text: &str) -> Option<(u32, String)> {
    let mut top = (1..).zip(blocks(text).first()?.2.lines());
    top.find_map(|(number, line)| Some((number, game_on(uncommented(line))?)))
}

pub(in crate::rules) fn without_tests(text: &str) -> String {
    let kept = |(block, _, text): (Block, u32, &str)| {
        let heading = match block {
            Block::Top | Block::Rule(..) => return text.to_owned(),
            Block::SetUp => "set-up",
            Block::Test(_) => "test",
        };
        heading.to_owned() + &"\n".repeat(text.matches('\n').count())
    };
    blocks(text).into_iter().map(kept).collect()
}

/// Reads the headings of a file's rules. `keep` gives a piece of its text a life of its own.
pub(in crate::rules) fn file<'t>(
    origin: &Origin,
    text: &'t str,
    keep: impl Fn(&'t str) -> Cow<'static, str>,
) -> (Vec<Rule>, Vec<RuleProblem>) {
    let (mut rules, mut problems) = (Vec::<Rule>::new(), Vec::new());
    let (mut defaults, mut set_up) = (Defaults::default(), "");
    for (block, line, text) in blocks(text) {
        let under = text.split_once('\n').map_or("", |(_, rest)| rest);
        match (block, rules.last_mut()) {
            (Block::Top, _) => defaults = Defaults::read(origin, text, &mut problems),
            (Block::SetUp, _) => set_up = under,
            (Block::Rule(kind, name), _) => {
                let heading = (kind, name, line);
                rules.extend(heading::read(origin, &defaults, heading, keep(text), &mut problems));
            }
            (Block::Test(name), Some(rule)) => {
                let (name, text, set_up) = (name.to_owned(), keep(under), keep(set_up));
                rule.tests.push(RuleTest { name, line, text, set_up });
            }
            (Block::Test(_), None) => {
                problems.push(RuleProblem::on(line, "a test goes under the rule that it is for"));
            }
        }
    }
    problems.iter_mut().for_each(|problem| problem.file = origin.file.to_string());
    (rules, problems)
}

#[test]
fn a_rule_keeps_its_text_and_its_line_without_the_tests() {
    let text =
        "set-up\n  unit a\nrule \"A\"\n  no bearing\n  test \"one\"\n    hold a\n\nrule \"B\"\n";
    assert_eq!(without_tests(text), "set-up\n\nrule \"A\"\n  no bearing\ntest\n\n\nrule \"B\"\n");
}
