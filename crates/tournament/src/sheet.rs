//! `results.csv`, as spreadsheets save it.

use std::collections::BTreeMap;
use std::ops::Range;

use provost_audit::Diagnostic;
use provost_log::{Limit, limits};
use serde::Deserialize;

use crate::plan::placed;
use crate::roll::{Roll, folded, narrow};
use crate::{Pairing, Side};

pub(crate) const SHEET: &str = "results.csv";
pub(crate) const ROUNDS: Limit = Limit { most: 1_000, what: "rounds" };
const ROWS: Limit = Limit { most: 200_000, what: "rows of results" };
/// Enough to fix in one sitting.
const MOST_ERRORS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Column {
    Round,
    Player1,
    Score1,
    Player2,
    Score2,
    Conceded,
}

/// All but the last are needed.
pub(crate) const COLUMNS: [(Column, &str); 6] = [
    (Column::Round, "round"),
    (Column::Player1, "player1"),
    (Column::Score1, "score1"),
    (Column::Player2, "player2"),
    (Column::Score2, "score2"),
    (Column::Conceded, "conceded"),
];

/// Where a column is: under this heading, or at this place, counted from 1.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a column's heading in quotes, or its number")]
pub(crate) enum Heading {
    Text(String),
    Number(std::num::NonZeroU16),
}

/// A row of the file, and its line.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u32,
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
struct Layout([Option<usize>; 6]);

impl Layout {
    fn under(headings: &[String], mapping: &BTreeMap<Column, Heading>) -> Layout {
        let bare = |text: &str| folded(text).replace([' ', '_', '-', '.'], "");
        let mut headings: Vec<String> = headings.iter().map(|it| bare(it)).collect();
        Layout(COLUMNS.map(|(column, usual)| {
            let wanted = match mapping.get(&column) {
                Some(Heading::Number(number)) => return Some(usize::from(number.get()) - 1),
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

    fn cells<'a>(&self, record: &'a Record) -> [&'a str; 6] {
        self.0.map(|at| at.and_then(|at| record.cells.get(at)).map_or("", String::as_str))
    }
}

/// `guarded` says that Provost wrote the file, with a `'` before text that looks like a formula.
pub(crate) fn read(
    text: &str,
    mapping: &BTreeMap<Column, Heading>,
    guarded: bool,
    roll: &mut Roll,
) -> Result<Vec<Row>, Vec<Diagnostic>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let (delimiter, layout, first) = find_headings(text, mapping).map_err(|it| vec![*it])?;
    let (mut rows, mut errors) = (Vec::new(), Vec::new());
    for record in records(text, delimiter).filter(|it| it.line >= first) {
        let cells =
            layout.cells(&record).map(|it| it.strip_prefix('\'').filter(|_| guarded).unwrap_or(it));
        let is_open = |it: &String| it.contains(['\r', '\n']) && it.contains(char::from(delimiter));
        let read = if text[record.span.clone()].matches('"').count() % 2 == 1
            && record.cells.iter().any(is_open)
        {
            Err("a quote is never closed, so the rows below can't be read".to_owned())
        } else if cells[1..].iter().all(|it| it.trim_matches(['-', '–']).is_empty())
            || round(cells[0]).is_err()
                && Layout::under(&record.cells, mapping) == layout
                && score(cells[2]).is_err()
        {
            continue;
        } else {
            ROWS.check(rows.len() + 1)
                .map_err(|it| it.to_string())
                .and_then(|()| pairing(cells, roll))
        };
        match read {
            Ok(pairing) => rows.push(Row { line: record.line, pairing }),
            Err(why) => errors.push(placed(text, record.span, why)),
        }
        if errors.len() == MOST_ERRORS {
            break;
        }
    }
    if errors.is_empty() { Ok(rows) } else { Err(errors) }
}

/// The delimiter, the layout, and the line of the first row that may be a result.
fn find_headings(
    text: &str,
    mapping: &BTreeMap<Column, Heading>,
) -> Result<(u8, Layout, u32), Box<Diagnostic>> {
    let mut nearest: Option<(Vec<&str>, Range<usize>)> = None;
    let by_number = Layout::under(&[], mapping).missing().is_empty();
    for delimiter in *b",;\t|" {
        for record in records(text, delimiter) {
            let layout = Layout::under(&record.cells, mapping);
            let (missing, cells) = (layout.missing(), layout.cells(&record));
            if missing.is_empty() && (!by_number || round(cells[0]).is_ok() && !cells[1].is_empty())
            {
                return Ok((delimiter, layout, record.line + u32::from(!by_number)));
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

/// Reads `2`, `R2`, `Round 2` or `round-2`.
pub(crate) fn round(text: &str) -> Result<u32, String> {
    let lower = text.to_lowercase();
    let digits = lower.strip_prefix("round").or(lower.strip_prefix('r')).unwrap_or(&lower);
    let digits = if digits == lower { digits } else { digits.trim_start_matches([' ', '-', '_']) };
    match whole(digits).and_then(|it| u32::try_from(it).ok()) {
        Some(round @ 1..) => {
            ROUNDS.check(round as usize).map(|()| round).map_err(|it| it.to_string())
        }
        _ if text.is_empty() => Err("this row has no round".to_owned()),
        _ => Err(format!("`{text}` isn't a round: write a whole number from 1")),
    }
}

/// `12.0` and `12,00` are whole, but `12.000` may be twelve thousand.
fn whole(text: &str) -> Option<i64> {
    let text = &narrow(text);
    let digits = match text.split_once(['.', ',']) {
        Some((digits, "0" | "00")) => digits,
        _ => text,
    };
    digits.replace(['−', '–'], "-").parse().ok()
}

/// The score, and whether the cell says that the player conceded.
fn score(text: &str) -> Result<(Option<i64>, bool), String> {
    match (text.to_lowercase().as_str(), whole(text)) {
        ("" | "-" | "–", _) => Ok((None, false)),
        ("concede" | "conceded" | "forfeit", _) => Ok((None, true)),
        (_, Some(score)) => {
            let size = usize::try_from(score.unsigned_abs()).unwrap_or(usize::MAX);
            limits::NUMBER.check(size).map(|()| (Some(score), false)).map_err(|it| it.to_string())
        }
        _ => Err(format!("`{text}` isn't a score: write a whole number, `conceded`, or nothing")),
    }
}

fn pairing(cells: [&str; 6], roll: &mut Roll) -> Result<Pairing, String> {
    let [when, first, first_score, second, second_score, conceded] = cells;
    let (round, mut sides) = (round(when)?, Vec::new());
    let is_bye = |it: &str| ["", "-", "–", "bye", "(bye)"].contains(&it.to_lowercase().as_str());
    let is_nobody = [first, second].map(|it| is_bye(it) && roll.get(it).is_none());
    for (index, (player, written)) in
        [(first, first_score), (second, second_score)].iter().enumerate()
    {
        if !is_nobody[index] {
            let (score, conceded) =
                if is_nobody[1 - index] { (None, false) } else { score(written)? };
            sides.push(Side::new(roll.admit(player)?, score, conceded));
        } else if player.is_empty() && !is_bye(written) && whole(written) != Some(0) {
            return Err(format!("the score `{written}` has no player"));
        }
    }
    if !conceded.is_empty() {
        let player = roll.find(conceded)?;
        let side = sides.iter_mut().find(|it| Some(&it.player) == player.as_ref());
        side.ok_or(format!("`{conceded}` conceded, but isn't a player in this row"))?.conceded =
            true;
    }
    match &sides[..] {
        [] => Err("this row has no player".to_owned()),
        _ if sides.iter().all(|it| it.conceded) => Err("a concession needs a winner".to_owned()),
        _ => Ok(Pairing { round, sides, game: None }),
    }
}
