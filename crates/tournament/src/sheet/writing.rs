//! Putting a result into the organiser's own sheet, and leaving the rest as it was.

use std::collections::BTreeMap;
use std::ops::Range;

use provost_audit::Diagnostic;

use super::{COLUMNS, Column, Heading, Shape, records, shape};
use crate::export::line;

/// The sheet with these cells, in the order of [`COLUMNS`], in place of a row or else at the end. A
/// cell that is `None` stays as it was, and a column that is needed and missing is added.
pub(crate) fn with_row(
    text: &str,
    mapping: &BTreeMap<Column, Heading>,
    old: Option<Range<usize>>,
    cells: [Option<String>; 8],
) -> Result<String, Box<Diagnostic>> {
    let usual = line(COLUMNS[..5].iter().map(|column| column.1.to_owned()), ',') + "\n";
    let text = if text.trim().is_empty() { &usual } else { text };
    let Shape { delimiter, layout, headings, .. } = shape(text, mapping)?;
    let widest = records(text, delimiter).map(|record| record.cells.len()).max().unwrap_or(0);
    let old = records(text, delimiter).find(|record| Some(&record.span) == old.as_ref());
    let mut row = old.as_ref().map(|record| record.cells.clone()).unwrap_or_default();
    let (mut added, mut edits) = (Vec::new(), Vec::new());
    for ((cell, place), (column, heading)) in cells.into_iter().zip(layout.0).zip(COLUMNS) {
        let Some(cell) = cell.filter(|cell| place.is_some() || !cell.is_empty()) else { continue };
        if place.is_none() && (headings.is_none() || mapping.contains_key(&column)) {
            let help = "give it one, and map it under [columns] in event.toml";
            return Err(Diagnostic::new(format!("the sheet has no {heading} column"))
                .help(help)
                .into());
        }
        let place = place.unwrap_or(widest + added.len());
        added.extend((place >= widest && headings.is_some()).then(|| heading.to_owned()));
        row.resize(row.len().max(place + 1), String::new());
        row[place] = cell;
    }
    if let Some(mut headings) = headings.filter(|_| !added.is_empty()) {
        headings.cells.resize(widest, String::new());
        edits.push((headings.span, [headings.cells, added].concat()));
    }
    let (mut text, end) = (text.to_owned(), if text.contains("\r\n") { "\r\n" } else { "\n" });
    match old {
        Some(old) => edits.push((old.span, row)),
        None => {
            let gap = if text.ends_with(['\r', '\n']) { "" } else { end };
            text += &format!("{gap}{}{end}", line(row, delimiter.into()));
        }
    }
    for (span, cells) in edits.into_iter().rev() {
        let length = text[span.clone()].trim_end_matches(['\r', '\n']).len();
        text.replace_range(span.start..span.start + length, &line(cells, delimiter.into()));
    }
    Ok(text)
}
