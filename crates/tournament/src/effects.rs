//! What the changes since an earlier publication do to its results and ranks.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

use crate::cards::Cards;
use crate::finding::abridged;
use crate::roll::folded;
use crate::site::MOST_LISTED;
use crate::{Event, Finding, Gravity, Pairing, Standing};

/// By player: a rank, or a place in the cut.
type Places = BTreeMap<String, usize>;

fn effect(message: String) -> Finding {
    Finding::new(Gravity::Note, "effect", message)
}

/// Each row's rank among these rows alone, which are best first.
fn ranks<'a>(rows: impl Iterator<Item = &'a Standing>) -> Places {
    let rows: Vec<&Standing> = rows.collect();
    let rank = |row: &Standing| 1 + rows.partition_point(|other| other.rank < row.rank);
    rows.iter().map(|row| (folded(&row.player), rank(row))).collect()
}

/// Who has moved, the furthest first.
fn moves(what: &str, was: &Places, now: &Places) -> Option<Finding> {
    let both = was.iter().filter_map(|(id, &was)| Some((id, was, *now.get(id)?)));
    let mut moved: Vec<_> = both.filter(|(_, was, now)| was != now).collect();
    moved.sort_by_key(|&(_, was, now)| (Reverse(was.abs_diff(now)), now));
    let words = moved.iter().map(|(id, was, now)| format!("{id} from {was} to {now}")).collect();
    let finding = effect(format!("{what}: {}", abridged(words, MOST_LISTED).join(", ")));
    let players = moved.iter().map(|(id, ..)| (*id).clone()).collect();
    (!moved.is_empty()).then_some(Finding { players, ..finding })
}

impl Event {
    /// Games that were played since are left out, so that only what was amended shows.
    pub(crate) fn effects_since(&self, old: &Event) -> Vec<Finding> {
        let mut found = self.turned_games(old);
        let was = ranks(old.standings.iter());
        let rows = self.standings_as_of(old).unwrap_or_default();
        let now = ranks(rows.iter().filter(|row| was.contains_key(&folded(&row.player))));
        found.extend(moves("on the games that were published before, ranks move", &was, &now));

        let [was, now] = [old, self].map(Event::places_in_the_cut);
        found.extend(moves("places in the cut move", &was, &now));
        let [was, now] =
            [&was, &now].map(|all| all.iter().find(|own| *own.1 == 1).map(|own| own.0));
        if let Some(champion) = was.filter(|_| was != now) {
            let now = now.map_or("nobody", String::as_str);
            found.push(effect(format!("the champion was {champion}, and is now {now}")));
        }
        found
    }

    fn places_in_the_cut(&self) -> Places {
        let placings = self.placings().into_iter();
        placings.filter_map(|own| Some((folded(&own.player), own.place? as usize))).collect()
    }

    /// How a game came out, with its adjustments.
    fn outcome(&self, game: &Pairing) -> Option<String> {
        if game.is_bye() || !game.has_result() {
            return None;
        }
        let result = |id: &str| {
            let outing = self.cards.of(id).outings.iter().find(|outing| outing.round == game.round);
            outing.map(|outing| outing.earned.result)
        };
        let winner = match game.stage {
            Some(_) => self.goes_through(game),
            None => game.players().find(|id| result(id) == Some(Ordering::Greater)),
        };
        Some(match winner {
            Some(id) => format!("a win for {}", folded(id)),
            None if game.sides.iter().all(|side| side.conceded) => "a loss each".to_owned(),
            None => "a draw".to_owned(),
        })
    }

    fn turned_games(&self, old: &Event) -> Vec<Finding> {
        let turned = old.rounds().flat_map(|games| {
            let own = self.round(games[0].round).iter().map(|game| (game.meeting(), game));
            let own: BTreeMap<_, &Pairing> = own.collect();
            games.iter().filter_map(move |before| {
                let game = *own.get(&before.meeting())?;
                let (was, now) = (old.outcome(before)?, self.outcome(game)?);
                (was != now).then(|| {
                    let who = game.players().collect::<Vec<_>>().join(" v ");
                    effect(format!("{who} was {was}, and is now {now}"))
                        .about(game.round, game.players())
                })
            })
        });
        turned.collect()
    }

    /// The table without the games that the old one had still to come.
    fn standings_as_of(&self, old: &Event) -> Option<Vec<Standing>> {
        let last = old.last_round();
        let waiting = old.round(last).iter().filter(|pairing| pairing.waiting);
        let waiting: BTreeSet<String> = waiting.flat_map(Pairing::players).map(folded).collect();
        let earlier = self.pairings.iter().filter(|pairing| match pairing.round.cmp(&last) {
            Ordering::Equal => !pairing.players().any(|id| waiting.contains(&folded(id))),
            order => order.is_lt(),
        });
        let mut cards = Cards::blank(&self.setup);
        for (card, own) in cards.all.iter_mut().zip(&self.cards.all) {
            (card.adjustments, card.soft) = (own.adjustments.clone(), own.soft.clone());
        }
        cards.mark(&self.setup.plan.scoring, &mut earlier.cloned().collect::<Vec<_>>()).ok()?;
        Some(cards.standings(&self.setup))
    }
}
