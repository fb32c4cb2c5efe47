//! Whose signatures a game has, and so which of its lines and rulings count.

use provost_audit::{FindingKind, Game, Refusal, UnsignedRuling, Vouched};
use provost_engine::{Cause, Watch};
use provost_log::{Kind, Signers};

use super::Seated;
use crate::exception::UNSIGNED_RULING;
use crate::played::Replayed;
use crate::roll::Entrant;
use crate::{Gravity, Ruling, Setup};

impl Setup {
    /// Leaves the game with the lines that count in a round, if the rulings on these lines are
    /// vouched for. Says whether its verdict may have changed.
    pub(crate) fn enter(&self, game: &mut Game, round: u32, vouched: &[u32]) -> bool {
        let entrant = |name| self.roll.get(&self.roll.find(name).ok()??);
        let players = game.players().into_iter().filter_map(|name| Some((name, entrant(name)?)));
        let players = players.filter(|(_, player)| player.needs_key(round));
        let people = players.chain(self.judges.all().map(|judge| (judge.id.as_str(), judge)));
        let keys = people.flat_map(|(name, person): (&str, &Entrant)| {
            person.keys(round).map(move |key| (name.to_owned(), key.clone()))
        });
        let signers: Signers = keys.collect();
        let vouched = match self.leniency.vouches_for_all {
            true => Vouched::All,
            false => Vouched::Lines(vouched.iter().copied().collect()),
        };
        game.enter_event(&signers, &vouched)
    }

    fn enter_again(
        &self,
        played: &mut Replayed,
        round: u32,
        vouched: &[u32],
    ) -> Result<(), Refusal> {
        if self.enter(&mut played.game, round, vouched) {
            played.audit = played.game.verify(&Watch::default())?;
        }
        Ok(())
    }

    /// Reports each unsigned ruling, and gives the lines of those that an exception vouches for. One
    /// that gives no line can only mean a game's one unsigned ruling, so that no other slips in.
    pub(super) fn weigh_rulings(
        &self,
        played: &mut Replayed,
        seated: &mut Seated,
    ) -> Result<Vec<u32>, Refusal> {
        self.enter_again(played, seated.round, &[])?;
        let (rulings, mut vouched) = (played.game.unsigned_rulings(), Vec::new());
        for UnsignedRuling { line, by } in rulings {
            let message =
                format!("the ruling on line {line}, by {by}, isn't signed by a listed judge");
            let mut unsigned = seated.finding(Gravity::Warning, UNSIGNED_RULING, &message);
            let voucher =
                self.plan.exception.iter().map(|written| written.get_ref()).find(|exception| {
                    (&*exception.kind, exception.round) == (UNSIGNED_RULING, Some(seated.round))
                        && exception.line.map_or(rulings.len() == 1, |named| named == *line)
                        && exception.is_for(&seated.ids, &self.roll)
                });
            match voucher {
                Some(exception) => {
                    exception.allow(&mut unsigned);
                    vouched.push(*line);
                }
                None if self.leniency.vouches_for_all => {}
                None => {
                    unsigned.message += &format!(
                        ", so it has no effect: have it signed, or vouch for it in an [[exception]] with `line = {line}`"
                    )
                }
            }
            seated.found.push(unsigned);
        }
        if !vouched.is_empty() {
            self.enter_again(played, seated.round, &vouched)?;
        }
        Ok(vouched)
    }

    /// Gives the players who signed with their listed keys.
    pub(super) fn check_signatures(
        &self,
        played: &Replayed,
        seated: &mut Seated,
        vouched: &[u32],
    ) -> Vec<String> {
        let round = seated.round;
        let has_key =
            |id: &String| self.roll.get(id).is_some_and(|entrant| entrant.needs_key(round));
        let mut signed = Vec::new();
        for (side, id) in seated.ids.clone().into_iter().enumerate() {
            if played.signature_of(&seated.names[side]) == Some(true) {
                signed.push(id);
            } else if has_key(&id) {
                let message = format!("{id} hasn't signed it with the key listed for them");
                seated.blame(side, Gravity::Tampered, "unsigned", &message);
            }
        }
        for addition in played.game.additions() {
            let gravity =
                if seated.ids.iter().any(has_key) { Gravity::Tampered } else { Gravity::Conflict };
            seated.report(
                gravity,
                "addition",
                &format!("{addition}, so the game counts as it was signed"),
            );
        }
        // Any query about the lines above is told already.
        let additions = played.game.additions().iter().map(|addition| *addition.lines.start());
        let rulings = played.game.unsigned_rulings().iter().map(|ruling| ruling.line);
        let told: Vec<u32> =
            additions.chain(rulings.filter(|line| !vouched.contains(line))).collect();
        for query in &played.audit.findings {
            let line = query.place.line;
            if (query.kind, &query.cause) == (FindingKind::Query, &Cause::Unauthorised)
                && !told.contains(&line)
            {
                seated.report(
                    Gravity::Warning,
                    "unauthorised",
                    &format!("line {line}: {}", query.message),
                );
            }
        }
        signed
    }

    /// The rulings of the game that counts.
    pub(super) fn rulings(
        &self,
        played: &Replayed,
        seated: &Seated,
        vouched: &[u32],
    ) -> Vec<Ruling> {
        let rulings = played.audit.replay.interventions.iter().filter_map(|ruling| {
            let (line, by) = (ruling.line, ruling.judge.clone()?);
            let counts = played.game.is_signed(ruling)
                || self.leniency.vouches_for_all
                || vouched.contains(&line);
            let action =
                played.log.events().find(|event| (event.kind, event.line) == (Kind::Action, line));
            let penalised = match action
                .iter()
                .flat_map(|&event| played.words(event))
                .collect::<Vec<_>>()[..]
            {
                [_, kind, player, ..] if counts && kind.eq_ignore_ascii_case("penalty") => {
                    seated.id_of(player)
                }
                _ => None,
            };
            Some(Ruling { line, by, text: ruling.text.clone(), counts, penalised })
        });
        let mut rulings: Vec<Ruling> = rulings.collect();
        // One that was added to a signed game isn't replayed at all.
        for UnsignedRuling { line, by } in played.game.unsigned_rulings() {
            if rulings.iter().all(|ruling| ruling.line != *line) {
                let text = "it has no effect".to_owned();
                rulings.push(Ruling {
                    line: *line,
                    by: by.clone(),
                    text,
                    counts: false,
                    penalised: None,
                });
            }
        }
        rulings
    }
}
