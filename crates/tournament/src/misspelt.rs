//! Names in the results that are a listed player's, misspelt.

use std::collections::{BTreeMap, BTreeSet};

use crate::Pairing;
use crate::roll::{Roll, nearest};

/// Comparing one name with all the others is slow, and an event with more has no true list.
const MOST_COMPARED: usize = 200;

/// Each unlisted player who first plays in a round from which a listed player with a like name is
/// missing, and the message that says so. A stranger who has no such look is only a stranger.
pub(crate) fn misspelt<'a>(
    pairings: impl Iterator<Item = &'a Pairing> + Clone,
    roll: &Roll,
) -> BTreeMap<String, String> {
    let mut first_rounds: BTreeMap<&str, u32> = BTreeMap::new();
    if roll.all().any(|entrant| entrant.listed) {
        for pairing in pairings.clone() {
            for player in
                pairing.players().filter(|id| roll.get(id).is_none_or(|entrant| !entrant.listed))
            {
                let first = first_rounds.entry(player).or_insert(pairing.round);
                *first = pairing.round.min(*first);
            }
        }
    }
    let strangers: Vec<(&str, u32)> = first_rounds.into_iter().take(MOST_COMPARED).collect();
    let rounds: BTreeSet<u32> = strangers.iter().map(|stranger| stranger.1).collect();
    let seats = pairings.filter(|pairing| rounds.contains(&pairing.round));
    let seated: BTreeSet<(u32, &str)> =
        seats.flat_map(|pairing| pairing.players().map(|id| (pairing.round, id))).collect();
    let slips = strangers.into_iter().filter_map(|(stranger, round)| {
        let missing = roll.all().filter(|entrant| {
            entrant.listed && entrant.is_due(round) && !seated.contains(&(round, entrant.id.as_str()))
        });
        let meant = nearest(stranger, missing)?;
        let message = format!("there is no player `{stranger}`; did you mean `{meant}`? If not, list them in event.toml");
        Some((stranger.to_owned(), message))
    });
    slips.collect()
}
