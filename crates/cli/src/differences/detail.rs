//! How one game differs, in full.

use provost_audit::{Difference, Differing, Distribution, Side};
use provost_engine::study::{Class, Mark, Trace};
use provost_report::OddsRow;

use super::changes::Changes;
use super::{Compared, account, chances, words};
use crate::columns::{self, row};
use crate::histogram::{self, bar};
use crate::render::Style;
use crate::terminal::{Page, harmless, name};

/// Steps that both traces have are shown this near to one that differs.
const CONTEXT: usize = 3;
const MOST_LINES: usize = 8;

pub fn write(page: &mut Page, compared: &Compared, style: Style) {
    let (file, [old, new]) = (name(&compared.path), &compared.sides);
    let mut changes = Changes::default();
    compared.difference().inspect(|difference| changes.add(&file, difference));
    account::write(page, &changes, false, style);
    let heading = format!("{file}: {}", style.class(&compared.class()));
    let Some((difference, action)) =
        compared.difference().and_then(|it| Some((it, it.action.as_ref()?)))
    else {
        let dice = if changes.each().is_empty() { "" } else { " on these dice" };
        let why = words::headline(compared)
            .unwrap_or(format!("{old} and {new} take the same steps{dice}"));
        return page.rendered(&format!("{heading} ({})", harmless(&why)));
    };
    let through = match &difference.blame[..] {
        [] => String::new(),
        blame => format!(", through {}", words::blame(blame)),
    };
    page.rendered(&format!("{heading} at line {}{}", action.old.line, harmless(&through)));
    for (label, text) in
        ["was", "now"].into_iter().zip(words::both_partings(difference.shown().unwrap_or(action)))
    {
        page.line(format!("  {label}: {text}"));
    }
    page.line("");
    let excerpt = compared.excerpt(action.old.line);
    let width = excerpt.last().map_or(0, |it| it.0.to_string().len());
    excerpt.iter().for_each(|(number, text)| page.line(format!("  {number:>width$} | {text}")));
    page.line("");
    page.rendered(&style.painted(31, &format!("  - {old}")));
    page.rendered(&style.painted(32, &format!("  + {new}")));
    write_traces(page, action, style);
    if let Some(odds) = &action.odds {
        page.line("");
        match odds {
            Ok(odds) => write_odds(page, action, odds, new),
            Err(why) => page.line(format!("  no odds can be given: {why}")),
        }
    }
    page.line("");
    let rows = consequences(difference, action, &compared.sides).into_iter();
    columns::print(page, "  ", "<<", &rows.map(|it| row![it.0, it.1]).collect::<Vec<_>>());
}

fn write_traces(page: &mut Page, action: &Differing, style: Style) {
    let all = action.lined_up();
    let is_near = |at: usize| {
        all.iter()
            .take(at + CONTEXT + 1)
            .skip(at.saturating_sub(CONTEXT))
            .any(|it| it.0 != Side::Both)
    };
    for (at, (side, entry)) in all.iter().enumerate() {
        let rule =
            if entry.rule.is_empty() { String::new() } else { format!("  [{}]", entry.rule) };
        let text = words::step(entry) + &rule;
        match side {
            Side::Old => page.rendered(&style.painted(31, &format!("  -   {text}"))),
            Side::New => page.rendered(&style.painted(32, &format!("  +   {text}"))),
            Side::Both if is_near(at) => page.line(format!("      {text}")),
            Side::Both if at == 0 || is_near(at - 1) => page.line("      ..."),
            Side::Both => {}
        }
    }
}

fn write_odds(page: &mut Page, action: &Differing, odds: &Distribution, rules: &str) {
    page.line(format!(
        "  odds under {rules}, keeping the pools that still fit ({}):",
        histogram::method(odds)
    ));
    let columns = [(rules.to_owned(), odds)];
    let table = chances::table(&columns, action.target.as_deref(), action.happened.as_ref());
    let top = odds.outcomes.first().map_or(1.0, |it| it.1.value);
    let row = |it: &OddsRow| {
        let (chance, percent, precision) = &it.chances[0];
        let bar = if it.is_the_rest { String::new() } else { bar(*chance, top) };
        let mark = if it.is_as_played { "  ← as played" } else { "" };
        row![percent, precision, bar, format!("{}{mark}", it.outcome)]
    };
    columns::print(page, "    ", "><<<", &table.rows.iter().map(row).collect::<Vec<_>>());
    table.notes.iter().for_each(|it| page.line(format!("    note: {it}")));
}

/// What becomes of the table, after a label.
pub(super) fn tables(
    class: Class,
    action: &Differing,
    sides: &[String; 2],
) -> Vec<(&'static str, String)> {
    let only = |side: &str, one: &Trace, other: &Trace| {
        let own = one.marked(Mark::Leaves).filter(|it| !other.entries.contains(it));
        let own: Vec<&str> = own.map(|it| it.text.as_str()).collect();
        (!own.is_empty()).then(|| ("table", format!("only under {side}: {}", own.join("; "))))
    };
    match class {
        Class::Outcome => {
            let Differing { old, new, .. } = action;
            only(&sides[0], old, new).into_iter().chain(only(&sides[1], new, old)).collect()
        }
        Class::Undetermined => vec![("table", "can't be known".to_owned())],
        Class::Route => vec![("table", "the same".to_owned())],
        Class::Same | Class::Legality => Vec::new(),
    }
}

fn consequences(
    difference: &Difference,
    action: &Differing,
    sides: &[String; 2],
) -> Vec<(&'static str, String)> {
    let mut rows = tables(difference.class, action, sides);
    rows.push(("score", words::score(difference)));
    let others: Vec<_> = difference.actions.iter().filter(|it| it.0 != action.old.line).collect();
    if !others.is_empty() {
        let mut lines: Vec<String> =
            others.iter().take(MOST_LINES).map(|it| format!("{} ({})", it.0, it.1)).collect();
        lines.extend(
            (others.len() > MOST_LINES).then(|| format!("and {} more", others.len() - MOST_LINES)),
        );
        rows.push(("also", format!("at line {}; --line N shows one", lines.join(", "))));
    }
    rows
}
