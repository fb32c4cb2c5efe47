//! `results.csv`, as spreadsheets save it.

mod row;
mod spill;
mod writing;

use std::collections::BTreeMap;
use std::ops::Range;

use provost_audit::Diagnostic;
use provost_log::Limit;
use serde::Deserialize;

use crate::calendar::When;
use crate::plan::placed;
use crate::roll::{Roll, folded};
use crate::{Finding, Gravity, Pairing};
use row::{pairing, score};
use spill::Spills;

pub(crate) use row::{DRAWS, whole};
pub(crate) use writing::with_row;

pub const SHEET: &str = "results.csv";

const ROWS: Limit = Limit { most: 200_000, what: "rows of results" };
/// Enough to fix in one sitting.
pub(crate) const MOST_ERRORS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Column {
    Round,
    Player1,
    Score1,
    Player2,
    Score2,
    Conceded,
    Winner,
    Table,
}

/// The first five are needed.
pub(crate) const COLUMNS: [(Column, &str); 8] = [
    (Column::Round, "round"),
    (Column::Player1, "player1"),
    (Column::Score1, "score1"),
    (Column::Player2, "player2"),
    (Column::Score2, "score2"),
    (Column::Conceded, "conceded"),
    (Column::Winner, "winner"),
    (Column::Table, "table"),
];

/// Where a column is: under this heading, or at this place, counted from 1.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a column's heading in quotes, or its number")]
pub(crate) enum Heading {
    Text(String),
    Number(std::num::NonZeroU16),
}

/// A row of the file. Its pairing gets its round once the calendar is known.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u32,
    pub span: Range<usize>,
    pub when: When,
    pub pairing: Pairing,
}

struct Record {
    line: u32,
    span: Range<usize>,
    cells: Vec<String>,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    let (mut line, mut counted) = (1, 0);
    std::iter::from_fn(move || {
        let from = reader.position().byte() as usize;
        // The text is UTF-8 and rows may have any length, so nothing can fail.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let end = reader.position().byte() as usize;
        let start = end - text.get(from..end)?.trim_start_matches(['\r', '\n']).len();
        line += provost_notation::lines(&text[counted..start]).count() as u32;
        counted = start;
        Some(Record { line, span: start..end, cells: record.iter().map(str::to_owned).collect() })
    })
}

/// Each column's place in a row.
#[derive(PartialEq)]
struct Layout([Option<usize>; 8]);

impl Layout {
    fn under(headings: &[String], mapping: &BTreeMap<Column, Heading>) -> Layout {
        let bare = |text: &str| folded(text).replace([' ', '_', '-', '.'], "");
        let mut headings: Vec<String> = headings.iter().map(|it| bare(it)).collect();
        Layout(COLUMNS.map(|(column, usual)| {
            let wanted = match mapping.get(&column) {
                Some(Heading::Number(number)) => return Some(usize::from(number.get()) - 1),
                Some(Heading::Text(text)) if text.is_empty() => return None,
                Some(Heading::Text(text)) => bare(text),
                None => usual.to_owned(),
            };
            let at = headings.iter().position(|it| *it == wanted)?;
            // Two columns may have one heading, such as `Score`.
            headings[at] = "\n".to_owned();
            Some(at)
        }))
    }

    fn missing(&self) -> Vec<&'static str> {
        let needed = COLUMNS.iter().zip(&self.0).take(5);
        needed.filter(|(_, at)| at.is_none()).map(|(column, _)| column.1).collect()
    }

    fn cells<'a>(&self, record: &'a Record) -> [&'a str; 8] {
        self.0.map(|at| at.and_then(|at| record.cells.get(at)).map_or("", String::as_str))
    }
}

/// How a sheet is laid out.
struct Shape {
    delimiter: u8,
    layout: Layout,
    /// `None` if the columns are all given by number.
    headings: Option<Record>,
    /// The line of the first row that may be a result.
    first: u32,
}

/// The rows, and any warnings. `guarded` says that Provost wrote the file, with a `'` before text that looks like a formula.
pub(crate) fn read(
    text: &str,
    mapping: &BTreeMap<Column, Heading>,
    guarded: bool,
    roll: &mut Roll,
) -> Result<(Vec<Row>, Vec<Finding>), Vec<Diagnostic>> {
    if text.trim().is_empty() {
        return Ok(Default::default());
    }
    let Shape { delimiter, layout, headings, first } =
        shape(text, mapping).map_err(|error| vec![*error])?;
    let mut spills = Spills::new(&layout, headings.as_ref());
    let mut width = headings.map(|headings| headings.cells.len());
    let (mut rows, mut errors) = (Vec::new(), Vec::new());
    for record in records(text, delimiter).filter(|record| record.line >= first) {
        let cells = layout.cells(&record);
        let cells = cells.map(|cell| cell.strip_prefix('\'').filter(|_| guarded).unwrap_or(cell));
        let is_open =
            |cell: &String| cell.contains(['\r', '\n']) && cell.contains(char::from(delimiter));
        let read = if text[record.span.clone()].matches('"').count() % 2 == 1
            && record.cells.iter().any(is_open)
        {
            Err("a quote is never closed, so the rows below can't be read".to_owned())
        } else if cells[1..6].iter().all(|cell| cell.trim_matches(['-', '–']).is_empty()) {
            continue;
        } else if When::read(cells[0]).is_err()
            && Layout::under(&record.cells, mapping).0[..5] == layout.0[..5]
            && score(cells[2]).is_err()
        {
            width = width.map(|_| record.cells.len());
            continue;
        } else {
            let counted = ROWS.check(rows.len() + 1).map_err(|limit| limit.to_string());
            let fits = width.map_or(Ok(()), |width| check_width(&record, width));
            counted.and(fits).and_then(|()| Ok((When::read(cells[0])?, pairing(cells, roll)?)))
        };
        match read {
            Ok((when, pairing)) => {
                spills.add(&record, width);
                rows.push(Row { line: record.line, span: record.span, when, pairing })
            }
            Err(why) => errors.push(placed(text, record.span, why)),
        }
        if errors.len() == MOST_ERRORS {
            break;
        }
    }
    let (shown, doubtful): (Vec<_>, Vec<_>) = spills.found().partition(|spill| spill.is_shown);
    errors.extend(
        shown.into_iter().take(MOST_ERRORS).map(|spill| placed(text, spill.span, spill.message)),
    );
    // They name no round, so that no page has them: the column isn't published.
    let warnings = doubtful.into_iter().take(MOST_ERRORS).map(|spill| {
        Finding::new(Gravity::Warning, "stray-number", spill.message)
            .at(format!("{SHEET}:{}", spill.line))
    });
    if errors.is_empty() { Ok((rows, warnings.collect())) } else { Err(errors) }
}

/// A score such as `1,020` is two cells unless it is quoted. Empty cells at the end do no harm.
fn check_width(record: &Record, headings: usize) -> Result<(), String> {
    match record.cells.iter().skip(headings).find(|cell| !cell.is_empty()) {
        Some(cell) => Err(format!(
            "this row has {} cells under {headings} headings, and `{cell}` is extra: \
             write a score with no thousands separator, or give the column a heading",
            record.cells.len()
        )),
        None => Ok(()),
    }
}

fn shape(text: &str, mapping: &BTreeMap<Column, Heading>) -> Result<Shape, Box<Diagnostic>> {
    let mut nearest: Option<(Vec<&str>, Range<usize>)> = None;
    let by_number = Layout::under(&[], mapping).missing().is_empty();
    for delimiter in *b",;\t|" {
        for record in records(text, delimiter) {
            let layout = Layout::under(&record.cells, mapping);
            let (missing, cells) = (layout.missing(), layout.cells(&record));
            if missing.is_empty()
                && (!by_number || When::read(cells[0]).is_ok() && !cells[1].is_empty())
            {
                let first = record.line + u32::from(!by_number);
                return Ok(Shape {
                    delimiter,
                    layout,
                    headings: Some(record).filter(|_| !by_number),
                    first,
                });
            }
            if nearest.as_ref().is_none_or(|it| missing.len() < it.0.len()) {
                nearest = Some((missing, record.span));
            }
        }
    }
    let (missing, span) = nearest.unwrap_or_default();
    let message = match by_number {
        true => "no row has a round and a player in the columns that `[columns]` gives".to_owned(),
        false => format!("no column is headed {}", missing.join(", ")),
    };
    let help = "head the columns round, player1, score1, player2, score2, \
                or map yours under `[columns]` in event.toml";
    Err(placed(text, span, message).help(help).into())
}
