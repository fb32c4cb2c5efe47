//! Writing CSV that a spreadsheet won't run.

use crate::sheet::{COLUMNS, Row};
use crate::{Event, Side};

/// Places of a value that isn't whole. Ranks come from the exact one.
const PLACES: u8 = 4;

/// A spreadsheet takes a cell that starts with `'` for text, whatever follows.
fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// A `;` is quoted too, since some spreadsheets would start a cell there.
fn line(cells: impl IntoIterator<Item = String>) -> String {
    let quoted = |cell: String| match cell.contains([',', ';', '"', '\t', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    };
    cells.into_iter().map(quoted).collect::<Vec<_>>().join(",") + "\n"
}

impl Event {
    /// The standings as CSV. There is a `name` column if any player has a display name.
    pub fn to_csv(&self) -> String {
        let named = self.standings().iter().any(|it| it.name.is_some());
        let headings = ["rank", "player"].into_iter().chain(named.then_some("name"));
        let headings = headings.chain(self.columns().iter().map(|it| it.name()));
        let rows = self.standings().iter().map(|row| {
            let name = named.then(|| guarded(row.name.as_deref().unwrap_or_default()));
            let who = [row.rank.to_string(), guarded(&row.player)].into_iter().chain(name);
            line(who.chain(row.values.iter().map(|it| it.decimal(PLACES))))
        });
        line(headings.map(str::to_owned)) + &rows.collect::<String>()
    }
}

/// The rows in one fixed layout, without whatever else the organiser's sheet held.
pub(crate) fn results(rows: &[Row]) -> String {
    let cells = |side: Option<&Side>| match side {
        Some(it) => [guarded(&it.player), it.score.map(|it| it.to_string()).unwrap_or_default()],
        None => Default::default(),
    };
    let rows = rows.iter().map(|Row { pairing, .. }| {
        let sides = [0, 1].map(|at| cells(pairing.sides.get(at))).concat();
        let [conceded, _] = cells(pairing.sides.iter().find(|it| it.conceded));
        line([pairing.round.to_string()].into_iter().chain(sides).chain([conceded]))
    });
    line(COLUMNS.map(|it| it.1.to_owned())) + &rows.collect::<String>()
}
