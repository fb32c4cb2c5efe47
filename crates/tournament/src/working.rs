//! How one player's row came about.

use std::cmp::Ordering;

use crate::standings::{Part, Terms};
use crate::{Event, Standing};

impl Event {
    /// The working behind a player's row, as lines of text. The error says why there is no such player.
    pub fn explain(&self, player: &str) -> Result<Vec<String>, String> {
        let id = self.setup.roll.require(player)?;
        Ok(self.working(self.standings.iter().position(|row| row.player == id).unwrap_or_default()))
    }

    /// The same, for the row at this place in the standings.
    pub fn working(&self, at: usize) -> Vec<String> {
        let row = &self.standings[at];
        let (id, card) = (&row.player, self.cards.of(&row.player));
        let mut lines = vec![format!("{id} is ranked {} of {}", row.rank, self.standings.len())];
        let mut outings = card.outings.iter().peekable();
        for pairing in self.pairings_of(id) {
            let earned = match outings.next_if(|outing| outing.round == pairing.round) {
                Some(outing) => {
                    let result = match outing.earned.result {
                        Ordering::Greater => "a win",
                        Ordering::Equal => "a draw",
                        Ordering::Less => "a loss",
                    };
                    format!(
                        "{result}, margin {}, points {}",
                        outing.earned.margin, outing.earned.points
                    )
                }
                None if pairing.waiting => "to be played".to_owned(),
                None if pairing.has_result() => "in the cut, which the table leaves out".to_owned(),
                None => "no result".to_owned(),
            };
            lines.push(format!("{}: {pairing}; {earned}", pairing.title().to_lowercase()));
        }
        lines.extend(row.dropped.map(|round| format!("dropped after round {round}")));
        lines.extend(
            card.adjustments.iter().map(|adjustment| format!("adjustment for {adjustment}")),
        );
        let mut level = &self.standings[..];
        for (index, by) in self.columns.iter().enumerate() {
            let rivals = self.cards.rivals(by, level);
            let terms = self.cards.terms(&self.setup.plan, by, self.cards.place(id), &rivals);
            lines.push(format!("{}: {}", by.heading(), sum(&terms)));
            if index < self.rank_by().len() {
                let own = &row.values[index];
                level = &level[level.partition_point(|other| other.values[index] > *own)..];
                level = &level[..level.partition_point(|other| other.values[index] == *own)];
            }
        }
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
        lines.extend(neighbours.filter_map(|at| Some(self.against(row, self.standings.get(at)?))));
        lines
    }

    fn against(&self, own: &Standing, other: &Standing) -> String {
        let mut pairs = self.rank_by().iter().zip(own.values.iter().zip(&other.values));
        let Some((by, (mine, theirs))) = pairs.find(|(_, (a, b))| a != b) else {
            return format!("level with {} on everything", other.player);
        };
        let place = if mine > theirs { "above" } else { "below" };
        format!("{place} {} on {}, {mine} to {theirs}", other.player, by.heading())
    }
}

fn sum(terms: &Terms) -> String {
    let parts = terms.parts.iter().map(|(part, value)| match part {
        Part::Round(round) => format!("{value} (round {round})"),
        Part::Named(name) => format!("{value} ({name})"),
    });
    let parts: Vec<String> = parts.collect();
    match (parts.len(), terms.is_mean) {
        (0, _) => "0, with nothing to count".to_owned(),
        (count, true) => format!("({}) / {count} = {}", parts.join(" + "), terms.value()),
        (_, false) => format!("{} = {}", parts.join(" + "), terms.value()),
    }
}
