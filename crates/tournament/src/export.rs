//! Writing CSV that a spreadsheet reads rightly, and won't run.

use crate::sheet::{COLUMNS, DRAWS, Row};
use crate::{Event, Outcome, Pairing, Side};

/// Places of a value that isn't whole. Ranks come from the exact one.
pub const PLACES: u8 = 4;

/// The two kinds of CSV that spreadsheets expect, by where they are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Commas,
    /// With decimal commas.
    Semicolons,
}

/// A spreadsheet takes a cell that starts with `'` for text, whatever follows.
fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Without its end. Any delimiter is quoted, since some spreadsheet would start a cell there.
pub(crate) fn line(cells: impl IntoIterator<Item = String>, delimiter: char) -> String {
    let quoted = |cell: String| match cell.contains([delimiter, ',', ';', '"', '\t', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    };
    cells.into_iter().map(quoted).collect::<Vec<_>>().join(&delimiter.to_string())
}

/// Excel reads a file as UTF-8 only if it starts with a byte order mark. Plain ASCII needs none.
pub(crate) fn marked(text: String) -> String {
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

impl Event {
    /// The standings as CSV. There is a `name` column if any player has a display name.
    pub fn to_csv(&self, dialect: Dialect) -> String {
        let (delimiter, point) = if dialect == Dialect::Commas { (',', ".") } else { (';', ",") };
        let named = self.standings().iter().any(|row| row.name.is_some());
        let headings = ["rank", "player"].into_iter().chain(named.then_some("name"));
        let headings =
            headings.map(str::to_owned).chain(self.columns().iter().map(|by| by.to_string()));
        let rows = self.standings().iter().map(|row| {
            let name = named.then(|| guarded(row.name.as_deref().unwrap_or_default()));
            let who = [row.rank.to_string(), guarded(&row.player)].into_iter().chain(name);
            let values = row.values.iter().map(|value| value.decimal(PLACES).replace('.', point));
            values.fold(line(who, delimiter), |line, value| format!("{line}{delimiter}{value}"))
                + "\n"
        });
        marked(line(headings, delimiter) + "\n" + &rows.collect::<String>())
    }
}

/// The rows in one fixed layout, without whatever else the organiser's sheet held.
pub(crate) fn results(rows: &[Row]) -> String {
    let width = match rows.iter().map(|row| &row.pairing) {
        all if all.clone().any(|pairing| pairing.table.is_some()) => 8,
        all if all.clone().any(|pairing| pairing.sides[0].declared.is_some()) => 7,
        _ => 6,
    };
    let rows = rows.iter().map(|row| line(cells(&row.pairing).into_iter().take(width), ',') + "\n");
    let headings = line(COLUMNS[..width].iter().map(|column| column.1.to_owned()), ',');
    marked(headings + "\n" + &rows.collect::<String>())
}

fn cells(pairing: &Pairing) -> [String; 8] {
    let is_forfeit = pairing.sides.iter().all(|side| side.conceded);
    let who = |side: Option<&Side>| side.map(|side| guarded(&side.player)).unwrap_or_default();
    let score = |side: Option<&Side>| match side.and_then(|side| side.score) {
        _ if is_forfeit => "conceded".to_owned(),
        score => score.map(|score| score.to_string()).unwrap_or_default(),
    };
    let winner = match pairing.sides[0].declared {
        // A player may be called `draw`.
        Some(Outcome::Drawn) => {
            let is_free = |word: &&str| pairing.players().all(|id| !id.eq_ignore_ascii_case(word));
            DRAWS.into_iter().find(is_free).unwrap_or_default().to_owned()
        }
        _ => who(pairing.sides.iter().find(|side| side.declared == Some(Outcome::Won))),
    };
    let (first, second) = (pairing.sides.first(), pairing.sides.get(1));
    [
        if pairing.stage.is_some() { pairing.title() } else { pairing.round.to_string() },
        who(first),
        score(first),
        who(second),
        score(second),
        who(pairing.sides.iter().find(|side| side.conceded && !is_forfeit)),
        winner,
        pairing.table.map(|table| table.to_string()).unwrap_or_default(),
    ]
}
