//! Rows of text, lined up.

use crate::terminal::Page;

/// Prints rows with two spaces between columns. `sides` has `<` or `>` for each column.
pub fn print(page: &mut Page, indent: &str, sides: &str, rows: &[Vec<String>]) {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|it| it.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..sides.len()).map(width).collect();
    for row in rows {
        let columns =
            row.iter().zip(sides.chars().zip(&widths)).filter(|(_, (_, width))| **width > 0);
        let cells = columns.map(|(cell, (side, &width))| match side {
            '>' => format!("{cell:>width$}"),
            _ => format!("{cell:width$}"),
        });
        page.line(format!("{indent}{}", cells.collect::<Vec<_>>().join("  ")));
    }
}

/// One row from cells of any type.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
