//! Scores that a stated maximum or the mission rules out, and winners that the scores don't bear out.

use std::collections::BTreeMap;
use std::path::Path;

use provost_audit::{Audit, FindingKind, NoFiles, games, ruleset_as_log};
use provost_engine::{Cause, GameDoc, RuleKind, Watch, key};

use crate::played::Kept;
use crate::roll::folded;
use crate::{Finding, Gravity, Outcome, Pairing, Setup};

/// An army's rules add to what a mission offers, so one that isn't known is taken to be this.
const TOP_SCORERS: &str = include_str!("top-scorers.txt");

/// Whether the replay questions a player's score as more than the mission offers.
pub(crate) fn is_past_offer(audit: &Audit, player: &str) -> bool {
    audit.findings.iter().any(|finding| {
        (finding.kind, &finding.cause, finding.rule)
            == (FindingKind::Query, &Cause::Unfounded, "log.result")
            && finding.player.as_ref().is_some_and(|name| folded(name) == folded(player))
    })
}

/// The built-in ruleset that has a mission of this name.
fn ruleset_with(mission: &str) -> Option<&'static str> {
    let names = [key(mission), key(&format!("the {mission}"))];
    let has_it = |game: &&GameDoc| {
        names
            .iter()
            .flat_map(|name| game.book().named(name))
            .any(|rule| rule.kind == RuleKind::Mission)
    };
    Some(games().iter().find(has_it)?.rulesets[0].name)
}

pub(crate) struct Ceilings<'a> {
    setup: &'a Setup,
    /// For each set-up that was tried, the most that it is known to allow and the least that it isn't.
    known: BTreeMap<[u8; 32], (i64, i64)>,
}

impl<'a> Ceilings<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Ceilings { setup, known: BTreeMap::new() }
    }

    pub fn check(&mut self, pairing: &Pairing, game: Option<&Kept>) -> Vec<Finding> {
        let mut found = Vec::from_iter(self.odd_winner(pairing));
        for (at, side) in pairing.sides.iter().enumerate() {
            let Some(score) = side.score else { continue };
            let mut rulings = pairing.game.iter().flat_map(|game| &game.rulings);
            let is_penalised = rulings
                .any(|ruling| ruling.counts && ruling.penalised.as_ref() == Some(&side.player));
            let remark = match self.setup.plan.scoring.max_score {
                _ if score < 0 && !is_penalised => Some((
                    Gravity::Conflict,
                    "below 0; a penalty is an adjustment or a ruling".to_owned(),
                )),
                Some(most) if score > i64::from(most) => {
                    Some((Gravity::Conflict, format!("more than the event's maximum of {most}")))
                }
                _ => self.past_mission(pairing, at, score, game),
            };
            found.extend(remark.map(|(gravity, limit)| {
                let message = format!("{pairing}: {}'s {score} is {limit}", side.player);
                Finding::new(gravity, "score", message).about(pairing.round, pairing.players())
            }));
        }
        found
    }

    fn odd_winner(&self, pairing: &Pairing) -> Option<Finding> {
        let [one, other] = &pairing.sides[..] else { return None };
        let (declared, own, others) = (one.declared?, one.score?, other.score?);
        let is_odd = match declared {
            Outcome::Drawn => {
                self.setup.plan.scoring.game(own, others).is_ok_and(|earned| earned.result.is_ne())
            }
            _ => own.cmp(&others) == declared.ordering().reverse(),
        };
        let message =
            format!("{pairing}: the `winner` column goes against the scores, and it counts");
        is_odd.then(|| {
            Finding::new(Gravity::Warning, "winner", message)
                .about(pairing.round, pairing.players())
        })
    }

    fn past_mission(
        &mut self,
        pairing: &Pairing,
        at: usize,
        score: i64,
        game: Option<&Kept>,
    ) -> Option<(Gravity, String)> {
        let (setup, player) = (self.setup, &pairing.sides[at].player);
        let logged = game.and_then(|game| game.mission.as_deref());
        let mission = setup.plan.mission(pairing.round).or(logged)?;
        let refusal = (Gravity::Conflict, format!("more than {mission} offers their army"));
        if let Some(game) =
            game.filter(|game| game.states_result && game.has_army[at] && logged.is_some())
        {
            return game.is_past_offer[at].then_some(refusal);
        }
        let rules = match &setup.open_ruleset {
            Some(ruleset) => ruleset_as_log(ruleset).join("\n"),
            None => match game {
                Some(game) => format!("game {}", game.base),
                None => format!("game {}", ruleset_with(mission)?),
            },
        };
        let opening =
            format!("{rules}\nmeta mission: {}\n", mission.replace(char::is_control, " "));
        let lists =
            setup.roll.get(player).into_iter().flat_map(|entrant| entrant.lists(pairing.round));
        let allowed =
            lists.map(|list| self.allows(&(opening.clone() + &list.text), player, score)).max();
        match allowed {
            Some(allowed) => (!allowed).then_some(refusal),
            None if setup.plan.scoring.max_score.is_some() => None,
            None if self.allows(&opening, "anyone", score) => None,
            None if self.allows(&(opening.clone() + TOP_SCORERS), "anyone", score) => {
                let is_logged = game.is_some_and(|game| game.has_army[at]);
                let why = format!(
                    "more than {mission} offers an army with no rule that scores; their list or a `max-score` would settle it"
                );
                (!is_logged).then_some((Gravity::Warning, why))
            }
            None => {
                let why = format!(
                    "more than {mission} offers even an army with the best rules for markers; a `max-score` overrides that bound"
                );
                Some((Gravity::Conflict, why))
            }
        }
    }

    /// Asks the rules, by replaying a game that has nothing but this set-up and the score.
    fn allows(&mut self, set_up: &str, player: &str, score: i64) -> bool {
        let known =
            self.known.entry(*blake3::hash(set_up.as_bytes()).as_bytes()).or_insert((0, i64::MAX));
        if known.0 < score && score < known.1 {
            let log = format!(
                "{set_up}\nplayer {player}\nplayer {player}-foe\nresult {player} {score} {player}-foe 0\n"
            );
            let game = provost_audit::load(log.as_bytes(), Path::new(""), &NoFiles);
            match game.and_then(|game| game.verify(&Watch::default())) {
                Ok(audit) if is_past_offer(&audit, player) => known.1 = score,
                _ => known.0 = score,
            }
        }
        score <= known.0
    }
}
