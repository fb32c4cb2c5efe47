//! How one player's row came about.

use std::cmp::Ordering;

use crate::standings::{Known, Terms};
use crate::{Event, Standing};

impl Event {
    /// The working behind a player's row, as lines of text. The error says why there is no such player.
    pub fn explain(&self, player: &str) -> Result<Vec<String>, String> {
        let id = self.roll.require(player)?;
        let at = self.standings.iter().position(|it| it.player == id).unwrap_or_default();
        let (row, card) = (&self.standings[at], &self.cards.0[&id]);
        let mut lines = vec![format!("{id} is ranked {} of {}", row.rank, self.standings.len())];
        for pairing in self.pairings.iter().filter(|it| it.side(&id).is_some()) {
            let outing = card.outings.iter().find(|it| it.round == pairing.round);
            let earned = outing.map_or("no result".to_owned(), |it| {
                let result = match it.earned.result {
                    Ordering::Greater => "a win",
                    Ordering::Equal => "a draw",
                    Ordering::Less => "a loss",
                };
                format!("{result}, margin {}, points {}", it.earned.margin, it.earned.points)
            });
            lines.push(format!("round {}: {pairing}; {earned}", pairing.round));
        }
        lines.extend(row.dropped.map(|round| format!("dropped after round {round}")));
        lines.extend(card.adjustments.iter().map(|it| format!("adjustment for {it}")));
        let known = &mut Known::new();
        for (index, &by) in self.columns.iter().enumerate() {
            let level =
                self.standings.iter().filter(|it| it.values[..index] == row.values[..index]);
            let level: Vec<&str> = level.map(|it| it.player.as_str()).collect();
            let terms = self.cards.terms(&self.plan, by, &id, &level, known);
            lines.push(format!("{}: {}", by.name(), sum(&terms)));
        }
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
        lines.extend(neighbours.filter_map(|at| Some(self.against(row, self.standings.get(at)?))));
        Ok(lines)
    }

    fn against(&self, own: &Standing, other: &Standing) -> String {
        let mut pairs = self.rank_by().iter().zip(own.values.iter().zip(&other.values));
        let Some((by, (mine, theirs))) = pairs.find(|(_, (a, b))| a != b) else {
            return format!("level with {} on everything", other.player);
        };
        let place = if mine > theirs { "above" } else { "below" };
        format!("{place} {} on {}, {mine} to {theirs}", other.player, by.name())
    }
}

fn sum(terms: &Terms) -> String {
    let parts: Vec<String> =
        terms.parts.iter().map(|(what, it)| format!("{it} ({what})")).collect();
    match (parts.len(), terms.is_mean) {
        (0, _) => "0, with nothing to count".to_owned(),
        (count, true) => format!("({}) / {count} = {}", parts.join(" + "), terms.value()),
        (_, false) => format!("{} = {}", parts.join(" + "), terms.value()),
    }
}
