//! Working a site's event out afresh, and holding what the site says against that.

use std::fmt::Display;

use provost_audit::Refusal;

use crate::bundle::BUNDLE;
use crate::finding::abridged;
use crate::publish::{Claims, KEY, PUBLICATION, Row, SIGNERS, STANDINGS, VERSION};
use crate::site::{DOES_NOT_FOLLOW, MOST_LISTED};
use crate::{Dialect, Event, Finding, Gravity, Pairing, Played, Setup, Site};

impl Site {
    /// Replays every game, and works out the table and the pairings again. Whatever the site says
    /// otherwise is among the event's findings.
    pub fn recheck(&self) -> Result<Event, Refusal> {
        let setup = self.setup()?;
        let games = self
            .game_names()
            .into_iter()
            .map(|name| setup.examine(name, self.read(name)))
            .collect();
        self.conclude(setup, games)
    }

    /// The last step of [`Site::recheck`].
    pub fn conclude(&self, setup: Setup, games: Vec<Played>) -> Result<Event, Refusal> {
        let mut event = setup.finish(games)?;
        event.recompute_pairings();
        let (said, due): (Claims, _) = (self.publication()?, event.claims());
        let mut wrong =
            differences("the signed table", &said.standings, &due.standings, PartialEq::eq, row);
        let is_same = |said: &Pairing, due: &Pairing| {
            said == due || self.unjudged(said) == self.unjudged(due)
        };
        wrong.extend(differences(
            "the signed list of results",
            &said.pairings,
            &due.pairings,
            is_same,
            pairing,
        ));
        let (what, text) = ("the signed list of adjustments", ToString::to_string);
        wrong.extend(differences(what, &said.adjustments, &due.adjustments, PartialEq::eq, text));
        if self.heading.name != event.name()
            || self.heading.previous.as_ref() != self.heading.history.last()
        {
            wrong.push(format!(
                "{PUBLICATION} disagrees with the event's name or with its own history"
            ));
        }
        let texts = [
            (STANDINGS, event.to_csv(Dialect::Commas)),
            (KEY, format!("{}\n", self.key)),
            (SIGNERS, event.allowed_signers()),
        ];
        for (name, text) in texts {
            let found = String::from_utf8_lossy(&self.read(name).unwrap_or_default()).into_owned();
            let [found, due] = [&found, &text]
                .map(|text| text.trim_start_matches('\u{feff}').lines().collect::<Vec<_>>());
            wrong
                .extend(differences(name, &found, &due, PartialEq::eq, |line| format!("`{line}`")));
        }
        let wrong = abridged(wrong, MOST_LISTED).into_iter();
        let mut found: Vec<Finding> =
            wrong.map(|why| Finding::new(Gravity::Conflict, DOES_NOT_FOLLOW, why)).collect();
        found.extend(self.other_bundle());
        found.extend(self.other_verdicts(&said, &due));
        event.setup.calendar.name_stages(&mut found);
        event.findings.extend(found);
        event.findings.sort_by_key(|finding| finding.round);
        event.imprint = Some(self.imprint());
        Ok(event)
    }

    /// Whether the one file that the app would open is another publication than the site.
    fn other_bundle(&self) -> Option<Finding> {
        if !self.has_pages || self.format() == 1 {
            return None;
        }
        let why = match self.read(BUNDLE).and_then(|bytes| Site::unpack(bytes, &self.key)) {
            Ok(bundle) if bundle.digest == self.digest => return None,
            Ok(_) => "it holds other files than the site".to_owned(),
            Err(refusal) => refusal.to_string(),
        };
        Some(Finding::new(Gravity::Conflict, "bundle", why).at(BUNDLE))
    }

    /// Without what another build's rules may change, or what format 1 lacks.
    fn unjudged(&self, pairing: &Pairing) -> Pairing {
        let mut pairing = pairing.clone();
        if let Some(game) = &mut pairing.game {
            game.verdict.clear();
            if !self.is_of_this_build() {
                (game.actions, game.checked, game.breaches, game.queries, game.rulings) =
                    Default::default();
            }
        }
        if self.format() == 1 {
            (pairing.table, pairing.waiting) = (None, false);
        }
        pairing
    }

    fn other_verdicts(&self, said: &Claims, due: &Claims) -> Vec<Finding> {
        let (gravity, whose) = match self.is_of_this_build() || self.heading.provost == VERSION {
            true => (Gravity::Conflict, String::new()),
            false => (Gravity::Warning, format!(" by Provost {}", self.heading.provost)),
        };
        let games = said.pairings.iter().zip(&*due.pairings).filter_map(|(said, due)| {
            let (old, new) = (said.game.as_ref()?, due.game.as_ref()?);
            (old.head == new.head && old.verdict != new.verdict).then(|| {
                let message = format!(
                    "{due} was published as {}{whose}, and replays as {}",
                    old.verdict, new.verdict
                );
                Finding::new(gravity, "verdict", message)
                    .about(due.round, due.players())
                    .at(&new.file)
            })
        });
        games.collect()
    }
}

fn differences<T>(
    what: impl Display,
    said: &[T],
    due: &[T],
    is_same: impl Fn(&T, &T) -> bool,
    show: impl Fn(&T) -> String,
) -> Vec<String> {
    let differs =
        |&at: &usize| said.get(at).zip(due.get(at)).is_none_or(|(said, due)| !is_same(said, due));
    let shown = |all: &[T], at: usize| all.get(at).map_or("nothing".to_owned(), &show);
    let places = (0..said.len().max(due.len())).filter(differs);
    places
        .map(|at| {
            format!("{what} has {}, but the results give {}", shown(said, at), shown(due, at))
        })
        .collect()
}

fn row(row: &Row) -> String {
    let values: Vec<String> =
        row.values.iter().map(|(by, value)| format!("{by} {value}")).collect();
    format!("{} ranked {} ({})", row.player, row.rank, values.join(", "))
}

fn pairing(pairing: &Pairing) -> String {
    let points = pairing.sides.iter().filter_map(|side| Some(side.points.as_ref()?.to_string()));
    let game = pairing.game.as_ref().map(|game| {
        let (signed, breaches) = (game.signed.join(", "), game.breaches.len());
        format!(
            ", {} signed by [{signed}], {} of {} actions checked, breaches {breaches}",
            game.file, game.checked, game.actions
        )
    });
    let table = pairing.table.map(|table| format!(" at table {table}")).unwrap_or_default();
    let (points, game) = (points.collect::<Vec<_>>().join(" to "), game.unwrap_or_default());
    format!("round {}, {pairing}{table} (points {points}{game})", pairing.round)
}
