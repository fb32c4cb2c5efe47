//! Names that an event's lists of players, judges and sides don't have.

use std::collections::{BTreeMap, BTreeSet};

use provost_audit::Diagnostic;

use crate::finding::abridged;
use crate::roll::{folded, nearest};
use crate::{Setup, title};

const MOST_NAMED: usize = 8;
/// Who may decide something though they are no judge, since they sign the site.
const ORGANISER: [&str; 2] = ["organiser", "the organiser"];

impl Setup {
    /// Whether anyone is listed. Then everyone has to be.
    pub fn lists_players(&self) -> bool {
        !self.plan.player.is_empty()
    }

    pub(crate) fn is_unlisted(&self, id: &str) -> bool {
        self.lists_players() && self.roll.get(id).is_none_or(|entrant| !entrant.listed)
    }

    /// Says who may have been meant. `has_result` tells who is accounted for in the round.
    pub(crate) fn no_such_player(
        &self,
        written: &str,
        round: u32,
        has_result: impl Fn(&str) -> bool,
    ) -> String {
        let drawn: Option<BTreeSet<&String>> = self.draws.get(&round).map(|draw| {
            let games = draw.tables.iter().filter(|table| table.players.len() == 2);
            games.flat_map(|table| &table.players).collect()
        });
        let listed = || self.roll.all().filter(|entrant| entrant.listed);
        let missing = listed().filter(|entrant| {
            let is_due =
                drawn.as_ref().map_or(entrant.is_due(round), |all| all.contains(&entrant.id));
            is_due && !has_result(&entrant.id)
        });
        let missing: Vec<_> = missing.collect();
        let near_and_missing = nearest(written, missing.iter().copied());
        let mut message = format!("there is no player `{written}`");
        if near_and_missing.is_none() && !missing.is_empty() {
            let ids =
                abridged(missing.iter().map(|entrant| entrant.id.clone()).collect(), MOST_NAMED);
            let round = title(round, self.calendar.stage(round)).to_lowercase();
            message += &format!(" (missing from {round}: {})", ids.join(", "));
        }
        let near = near_and_missing.or_else(|| nearest(written, listed()));
        message + &near.map(|id| format!("; did you mean `{id}`?")).unwrap_or_default()
    }

    /// The adjustments and exceptions that are by neither a listed judge nor the organiser.
    pub(crate) fn unknown_judges(&self) -> Vec<Diagnostic> {
        if self.plan.judge.is_empty() || self.leniency.takes_any_row {
            return Vec::new();
        }
        let adjustments = self.plan.adjustment.iter().map(|own| (own.span(), &own.get_ref().by));
        let exceptions = self.plan.exception.iter().map(|own| (own.span(), &own.get_ref().by));
        let unknown = adjustments.chain(exceptions).filter(|(_, by)| {
            self.judges.find(by) == Ok(None) && !ORGANISER.contains(&&*folded(by))
        });
        let errors = unknown.map(|(span, by)| {
            let near = nearest(by, self.judges.all()).map(|id| format!("; did you mean `{id}`?"));
            let ids =
                abridged(self.judges.all().map(|judge| judge.id.clone()).collect(), MOST_NAMED);
            self.plan
                .error(span, format!("there is no judge `{by}`{}", near.unwrap_or_default()))
                .help(format!("`by` is `organiser` or a listed judge: {}", ids.join(", ")))
        });
        errors.collect()
    }

    /// Fails for a side that isn't listed, or with no list for one besides the two or more that
    /// the other players have.
    pub fn check_side(&self, player: &str, side: &str) -> Result<(), Box<Diagnostic>> {
        let others = self.roll.all().filter(|entrant| entrant.id != player);
        let sides = match &self.plan.sides[..] {
            [] => spellings(others.filter_map(|entrant| entrant.side.as_ref())),
            listed => spellings(listed.iter()),
        };
        let is_open = self.plan.sides.is_empty() && sides.len() < 2;
        let help = "for another side, list them all at the top of event.toml: sides = [\"A\", \"B\", \"C\"]";
        match no_such_side(side, &sides).filter(|_| !is_open) {
            Some(why) => Err(Diagnostic::new(why).help(help).into()),
            None => Ok(()),
        }
    }
}

/// Each name as it is first spelt, by its folded form.
pub(crate) fn spellings<'a>(names: impl Iterator<Item = &'a String>) -> BTreeMap<String, &'a str> {
    let mut all = BTreeMap::new();
    names.for_each(|name| _ = all.entry(folded(name)).or_insert(name.as_str()));
    all
}

pub(crate) fn no_such_side(written: &str, sides: &BTreeMap<String, &str>) -> Option<String> {
    let side = Some(folded(written)).filter(|side| !sides.contains_key(side))?;
    let hint = match provost_engine::nearest(&side, sides.keys().map(String::as_str)) {
        Some(near) => format!("did you mean `{}`?", sides[near]),
        None => {
            let names = sides.values().map(|&name| name.to_owned()).collect();
            format!("the sides are {}", abridged(names, MOST_NAMED).join(", "))
        }
    };
    Some(format!("there is no side `{written}`; {hint}"))
}
