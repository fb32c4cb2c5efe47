//! What the commands that edit an event's files need to know of it.

use provost_audit::{Diagnostic, Refusal};
use provost_log::PublicKey;

use crate::calendar::When;
use crate::export::marked;
use crate::pairing::meeting;
use crate::setup::refuse;
use crate::sheet::{self, SHEET};
use crate::{Event, Setup, title};

/// A result that the organiser types.
#[derive(Clone, Debug, Default)]
pub struct Typed {
    /// Each player, and their score or `conceded`.
    pub sides: [(String, String); 2],
    /// By default, the last in which the two are paired.
    pub round: Option<String>,
    pub winner: Option<String>,
    /// Whether it may take the place of another result.
    pub replaces: bool,
}

/// What `event.toml` has for one player or judge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Registered {
    pub id: String,
    pub key: Option<PublicKey>,
    /// As set-up lines.
    pub list: Option<String>,
}

impl Setup {
    /// Lets in the names that aren't listed, for the command that lists them. Nothing is ranked
    /// for show or published from this.
    pub fn with_unlisted(mut self) -> Setup {
        self.leniency.takes_any_row = true;
        self
    }

    /// The id of a player who is known, or a message with the nearest one.
    pub fn player(&self, written: &str) -> Result<String, Box<Diagnostic>> {
        Ok(self.roll.require(written).map_err(Diagnostic::new)?)
    }

    pub fn registered(&self, id: &str, is_judge: bool) -> Option<Registered> {
        let entrant = if is_judge { &self.judges } else { &self.roll }.get(id)?;
        let list = entrant.list.as_ref().map(|list| list.text.clone());
        Some(Registered { id: entrant.id.clone(), key: entrant.key.clone(), list })
    }

    /// A name that a player's list defines and another's does too, and that other player.
    pub fn clash(&self, id: &str) -> Option<(String, &str)> {
        let own = self.roll.get(id)?.list.as_ref()?.names();
        self.roll.all().filter(|other| other.id != id).find_map(|other| {
            let (_, name) = other.list.as_ref()?.names().intersection(&own).next()?.clone();
            Some((name, other.id.as_str()))
        })
    }

    /// The round of a result, its players' ids, and the whole of `results.csv` with it.
    pub fn with_result(&self, typed: &Typed) -> Result<(u32, [String; 2], String), Refusal> {
        let is_open = !self.lists_players() && typed.round.is_some();
        let id = |written: &String| {
            self.player(written).or_else(|why| if is_open { Ok(written.clone()) } else { Err(why) })
        };
        let ids = [id(&typed.sides[0].0)?, id(&typed.sides[1].0)?];
        let round = match &typed.round {
            Some(written) => When::read(written)
                .and_then(|when| self.calendar.number(when))
                .map_err(Diagnostic::new)?,
            None => {
                self.rounds_of(&ids).and_then(|rounds| rounds.last().copied()).ok_or_else(|| {
                    Diagnostic::new(format!("{} and {} aren't paired in any round", ids[0], ids[1]))
                        .help("if they played all the same, give --round")
                })?
            }
        };
        let old = self
            .rows
            .iter()
            .find(|row| row.pairing.round == round && row.pairing.meeting() == meeting(&ids));
        if let Some(old) = old.filter(|old| old.pairing.has_result() && !typed.replaces) {
            let error = Diagnostic::new(format!("round {round} already has {}", old.pairing));
            return Err(error.help("add --force to replace it").into());
        }
        let when = match self.calendar.stage(round).filter(|_| !self.calendar.is_planned) {
            Some(stage) => title(round, Some(stage)),
            None => round.to_string(),
        };
        let [first, second] =
            [0, 1].map(|at| [Some(ids[at].clone()), Some(typed.sides[at].1.clone())]);
        let ([player1, score1], [player2, score2]) = (first, second);
        let (conceded, winner) =
            (Some(String::new()), Some(typed.winner.clone().unwrap_or_default()));
        let cells = [Some(when), player1, score1, player2, score2, conceded, winner, None];
        let text = sheet::with_row(
            &self.sheet,
            &self.plan.columns,
            old.map(|row| row.span.clone()),
            cells,
        );
        Ok((round, ids, marked(text.map_err(|error| refuse(&self.path, SHEET, [*error]))?)))
    }
}

impl Event {
    /// The last round in which a player has a result; 0 for none.
    pub fn last_played_by(&self, id: &str) -> u32 {
        self.pairings_of(id)
            .rfind(|pairing| pairing.has_result())
            .map_or(0, |pairing| pairing.round)
    }

    /// The last round in which a player has a sealed game.
    pub fn last_sealed_by(&self, id: &str) -> Option<u32> {
        self.pairings_of(id).rfind(|pairing| pairing.game.is_some()).map(|pairing| pairing.round)
    }

    /// The last round that has a row or a game; 0 for none.
    pub fn last_begun(&self) -> u32 {
        self.last_entered
    }

    /// The last round that is paired and isn't in a cut; 0 for none.
    pub fn last_swiss_round(&self) -> u32 {
        self.pairings
            .iter()
            .rfind(|pairing| pairing.stage.is_none())
            .map_or(0, |pairing| pairing.round)
    }
}
