//! What each change says and does, on a terminal.

use super::changes::{Changes, Group, Tally};
use super::{figures, words};
use crate::columns;
use crate::render::Style;
use crate::summary::count;
use crate::terminal::{Page, harmless};
use provost_audit::Side;

/// So many are given in full.
const MOST_CHANGES: usize = 5;
const MOST_CLAUSES: usize = 16;
const MOST_NAMES: usize = 3;

/// Each account ends in an empty line.
pub fn write(page: &mut Page, changes: &Changes, with_examples: bool, style: Style) {
    let each = changes.each();
    let (first, rest) = each.split_at(each.len().min(MOST_CHANGES));
    for tally in first {
        write_one(page, changes, tally, with_examples, style);
    }
    if !rest.is_empty() {
        page.line(format!("and {}, in full with --html:", count(rest.len(), "smaller change")));
        for tally in rest {
            page.line(format!("  {} {}: {}", tally.title(), changes.reach(tally), tally.counts()));
        }
        page.line("");
    }
    changes.whole().inspect(|whole| write_one(page, changes, whole, false, style));
}

fn write_one(page: &mut Page, changes: &Changes, tally: &Tally, with_examples: bool, style: Style) {
    page.rendered(&style.painted(1, &tally.title()));
    tally.notes.iter().for_each(|(name, note)| page.line(format!("  {name}: {note}")));
    for (side, line) in tally.clauses.iter().take(MOST_CLAUSES) {
        let line = format!("  {}", words::clause(*side, line));
        match side {
            Side::Old => page.rendered(&style.painted(31, &line)),
            Side::New => page.rendered(&style.painted(32, &line)),
            Side::Both => page.line(line),
        }
    }
    if let Some(more @ 1..) = tally.clauses.len().checked_sub(MOST_CLAUSES) {
        page.line(format!("    and {}", count(more, "more line")));
    }
    if tally.touched > 0 {
        page.line(format!("  {}: {}", changes.reach(tally), tally.counts()));
    }
    if let Some(size) = changes.size_of(tally) {
        for table in figures::tables(&size, changes.played(), changes.per(), MOST_NAMES) {
            page.line("");
            columns::print(page, "  ", "<>>><", &table);
        }
    }
    tally.caveats().iter().for_each(|caveat| page.line(format!("  note: {caveat}")));
    page.line("");
    if with_examples && !tally.classes.is_empty() {
        for (class, Group { games, place, headline, .. }) in tally.groups() {
            let (class, games) = (style.class(&class.to_string()), count(*games, "game"));
            page.rendered(&format!("  {class} in {games}, e.g. {}", harmless(place)));
            words::was_and_now(headline).for_each(|part| page.line(format!("    {part}")));
        }
        page.line("");
    }
}
