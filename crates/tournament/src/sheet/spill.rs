//! A score with a delimiter in it, such as `1;5` for 15, whose end lands in the next column.

use std::ops::Range;

use super::{Layout, Record};
use crate::roll::folded;

/// A column under such a heading, or under none, isn't for numbers.
const FOR_WORDS: [&str; 3] = ["note", "comment", "remark"];

/// A row with a bare number straight after its last score.
struct Suspect {
    line: u32,
    span: Range<usize>,
    score: String,
    number: String,
    cells: usize,
    is_past_headings: bool,
}

pub(super) struct Spill {
    pub line: u32,
    pub span: Range<usize>,
    /// Whether the row's length shows it too. If not, the number may be meant.
    pub is_shown: bool,
    pub message: String,
}

/// What the rows have in the column after the last score.
pub(super) struct Spills {
    /// `None` if that column is a round or a player, where a number shows by itself.
    column: Option<usize>,
    is_for_words: bool,
    suspects: Vec<Suspect>,
    /// Of the other rows that have both scores' cells: how many, and the most cells in one.
    others: usize,
    longest: Option<usize>,
}

fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

impl Spills {
    pub fn new(layout: &Layout, headings: Option<&Record>) -> Spills {
        let column = layout.0[2].max(layout.0[4]).map(|score| score + 1);
        let column = column.filter(|at| !layout.0[..5].contains(&Some(*at)));
        let heading = headings.zip(column).and_then(|(headings, at)| headings.cells.get(at));
        let is_for_words = heading.is_some_and(|heading| {
            heading.is_empty() || FOR_WORDS.iter().any(|word| folded(heading).contains(word))
        });
        Spills { column, is_for_words, suspects: Vec::new(), others: 0, longest: None }
    }

    pub fn add(&mut self, record: &Record, headings: Option<usize>) {
        let cells = record.cells.len();
        match self.column.and_then(|at| record.cells.get(at - 1..)) {
            Some([score, number, ..]) if is_number(score) && is_number(number) => {
                self.suspects.push(Suspect {
                    line: record.line,
                    span: record.span.clone(),
                    score: score.clone(),
                    number: number.clone(),
                    cells,
                    is_past_headings: headings.is_none_or(|headings| cells > headings),
                })
            }
            Some([_, ..]) => {
                (self.others, self.longest) = (self.others + 1, self.longest.max(Some(cells)))
            }
            _ => {}
        }
    }

    pub fn found(self) -> impl Iterator<Item = Spill> {
        let Spills { is_for_words, suspects, others, longest, .. } = self;
        let holds_numbers = suspects.len() > others.max(1);
        suspects.into_iter().filter_map(move |suspect| {
            let Suspect { line, span, score, number, cells, is_past_headings } = suspect;
            let is_longer = longest.map_or(is_past_headings, |longest| cells > longest);
            // Nobody writes `020` for a number of its own.
            let is_thousands = number.len() == 3 && number.starts_with('0');
            let is_shown = is_longer && (is_for_words || is_thousands && is_past_headings);
            let is_odd = !holds_numbers && (is_for_words || is_longer && is_past_headings);
            let sign = if is_longer { ", in a row that is longer than the others" } else { "" };
            (is_shown || is_odd).then(|| Spill {
                line,
                span,
                is_shown,
                message: format!(
                    "`{number}` stands alone after the score {score}{sign}: was {score}{number} meant? \
                     If not, put a word with it"
                ),
            })
        })
    }
}
