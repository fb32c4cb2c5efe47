//! A summary that fits a comment on a pull request.

use provost_engine::study::{Class, Measure};
use provost_report::amounts;

use super::changes::{Changes, Group, Tally};
use super::figures::{self, Table};
use super::{Summary, words};
use crate::columns::row;
use crate::summary::count;
use crate::terminal::harmless;

/// GitHub takes 65,536 characters. This leaves room for the last remarks.
const MOST_BYTES: usize = 50_000;
const MOST_ROWS: usize = 40;
const MOST_CLAUSES: usize = 40;
const MOST_NAMES: usize = 5;
/// Of any one name or sentence.
const MOST_CHARACTERS: usize = 300;

pub fn markdown(summary: &Summary) -> String {
    let changes = &summary.changes;
    let tallies: Vec<&Tally> = changes.each().into_iter().chain(changes.whole()).collect();
    let mut text =
        format!("## Provost diff: {}\n\n{}\n", literal(&summary.title), summary.totals());
    text += &overview(changes, &tallies);
    let groups = summary.groups().into_iter().map(|((class, blame), group)| {
        row![group.games, class, blame, group.place, group.headline]
    });
    let headings = row!["Games", "Class", "Blame", "Example", "First step that differs"];
    text += &table(&[headings].into_iter().chain(groups).collect(), ">");
    let mut left_out = 0;
    for tally in &tallies {
        let section = section(changes, tally, tallies.len() == 1);
        match text.len() + section.len() <= MOST_BYTES {
            true => text += &section,
            false => left_out += 1,
        }
    }
    if left_out > 0 {
        text += &format!(
            "\nThere is no room for {}; `--html` has them.\n",
            count(left_out, "more change")
        );
    }
    for (heading, lines) in summary.remarks() {
        text += &format!("\n{}\n", capitalised(&heading));
        lines.iter().for_each(|line| text += &format!("- {}\n", literal(line)));
    }
    text
}

fn overview(changes: &Changes, tallies: &[&Tally]) -> String {
    let sizes: Vec<_> = tallies.iter().map(|tally| changes.size_of(tally)).collect();
    let has =
        |measure: &Measure| sizes.iter().flatten().any(|size| !size.total[*measure].is_nothing());
    let measures: Vec<Measure> = Measure::ALL.into_iter().filter(has).collect();
    let named = measures.iter().map(|measure| format!("{} {}", measure.words(), changes.per()));
    let mut rows = vec![[row!["Change", "Actions"], named.collect()].concat()];
    for (tally, size) in tallies.iter().zip(&sizes) {
        let change = |&measure: &Measure| {
            size.as_ref().map_or(String::new(), |size| amounts::change(size.total[measure].change))
        };
        rows.push(
            [row![tally.title(), tally.counts()], measures.iter().map(change).collect()].concat(),
        );
    }
    table(&rows, "<<>>>>")
}

fn section(changes: &Changes, tally: &Tally, is_open: bool) -> String {
    // Markdown's escapes don't hold inside HTML.
    let title = quick_xml::escape::escape(shortened(&tally.title())).into_owned();
    let mut text =
        format!("\n<details{}><summary>{title}</summary>\n\n", if is_open { " open" } else { "" });
    for (name, note) in &tally.notes {
        text += &format!("- **{}**: {}\n", literal(name), literal(note));
    }
    if !tally.clauses.is_empty() {
        let lines = tally.clauses.iter().take(MOST_CLAUSES);
        let lines: Vec<String> =
            lines.map(|(side, line)| shortened(&words::clause(*side, line))).collect();
        let more = if tally.clauses.len() > MOST_CLAUSES { "\n  ..." } else { "" };
        text += &format!("\n```diff\n{}{more}\n```\n", lines.join("\n"));
    }
    text += &format!("\n{}.\n", capitalised(&changes.reach(tally)));
    if let Some(size) = changes.size_of(tally) {
        for rows in figures::tables(&size, changes.played(), changes.per(), MOST_NAMES) {
            text += &table(&rows, "<>>>");
        }
    }
    for caveat in tally.caveats() {
        text += &format!("\n{}.\n", capitalised(&literal(&caveat)));
    }
    if tally.key.is_some() {
        let example = |(class, Group { actions, games, place, headline }): (Class, &Group)| {
            row![actions, games, class, place, headline]
        };
        let headings = row!["Actions", "Games", "Class", "Example", "First step that differs"];
        let rows = [headings].into_iter().chain(tally.groups().into_iter().map(example));
        text += &table(&rows.collect(), ">>");
    }
    text + "\n</details>\n"
}

/// `sides` has `>` for each column that is set to the right. A table with only headings is nothing.
fn table(rows: &Table, sides: &str) -> String {
    let Some((headings, rows @ [_, ..])) = rows.split_first() else { return String::new() };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = |column| if sides.chars().nth(column) == Some('>') { "--:|" } else { "---|" };
    let mut text =
        format!("\n{}|", line(headings.iter().map(|heading| capitalised(heading)).collect()));
    text.extend((0..headings.len()).map(rule).chain(["\n"]));
    let mut shown = 0;
    while shown < rows.len().min(MOST_ROWS) && text.len() < MOST_BYTES / 3 {
        text += &line(rows[shown].iter().map(|cell| literal(cell)).collect());
        shown += 1;
    }
    if shown < rows.len() {
        text += &format!("\nAnd {}; `--html` has them.\n", count(rows.len() - shown, "more row"));
    }
    text
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => harmless(&text[..end]) + "...",
        None => harmless(text),
    }
}

/// Text from a log, with nothing in it that Markdown would act on.
fn literal(text: &str) -> String {
    let escaped =
        |c: char| if "\\`*_[]<>|#!&~@$".contains(c) { format!("\\{c}") } else { c.to_string() };
    shortened(text).chars().map(escaped).collect()
}

#[test]
fn a_name_stays_text_in_markdown() {
    assert_eq!(literal("a|b <img> [x](y)"), r"a\|b \<img\> \[x\](y)");
}
