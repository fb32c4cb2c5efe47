//! Scores and the end of a game, which every game shares.

use crate::game::Game;
use crate::muster::PlayerId;
use crate::play::{Code, Cx, Ending, Flow};
use crate::rule::log_rules::{RESULT, STATE};
use crate::say;
use crate::table::Cell;

const CALLED: i32 = 1;
const RESULT_GIVEN: i32 = 2;

impl Cx<'_> {
    /// The cell of a player's victory points.
    pub fn score(&self, player: PlayerId) -> Cell {
        self.layout.common.scores[player.index()]
    }

    /// Gives a player victory points that the rules derive.
    pub fn award(&mut self, player: PlayerId, points: i32) {
        self.set(self.layout.common.scored, true);
        self.add(self.score(player), points);
    }

    /// Gives a player points on the players' word.
    pub(crate) fn score_on_trust<G: Game>(
        &mut self,
        game: &G,
        player: PlayerId,
        points: i32,
    ) -> Flow {
        self.forks().trust();
        self.award(player, points);
        let total = self.get(self.score(player));
        self.check_points(game, player, total)
    }

    /// Questions a score that is past what the mission offers.
    pub(crate) fn check_points<G: Game>(&mut self, game: &G, player: PlayerId, total: i32) -> Flow {
        let Some(most) = game.most_points(self, player).filter(|&most| total > most) else {
            return Ok(());
        };
        let say = say!(
            "the mission offers {} at most {} points by now; what made it {}?",
            player,
            most,
            total
        );
        self.run.marks.answerer = Some(player);
        self.fault(Code::Unfounded, self.here(), RESULT, say)
    }

    /// Faults play after the end. It then goes on, so that one slip faults one action.
    pub(crate) fn check_not_ended(&mut self) -> Flow {
        if self.is(self.layout.common.ended) {
            self.faults().foul(RESULT, say!("the game is already over"))?;
            self.set(self.layout.common.ended, 0);
        }
        Ok(())
    }

    pub(crate) fn has_a_result(&mut self) -> bool {
        self.get(self.layout.common.ended) == RESULT_GIVEN
    }

    pub(crate) fn check_state(&mut self) -> Flow {
        if !self.turns().has_begun() {
            return Ok(());
        }
        let say = say!("the table is set by agreement after play has started");
        self.gap_at(Code::Foul, self.here(), STATE, say)
    }

    pub(crate) fn call_the_end(&mut self, conceding: Option<PlayerId>) {
        self.working()
            .step(RESULT, conceding.map_or(say!("time is called"), |it| say!("{} concedes", it)));
        let ended =
            self.get(self.layout.common.ended).max(CALLED + 2 * i32::from(conceding.is_some()));
        self.set(self.layout.common.ended, ended);
    }

    pub(crate) fn check_result<G: Game>(&mut self, game: &G, scores: &[(PlayerId, i32)]) -> Flow {
        let common = &self.layout.common;
        let ended = self.get(common.ended);
        if ended == RESULT_GIVEN {
            self.faults().hint("to change a result, put `correct` before the new one");
            self.faults().foul(RESULT, say!("the game already has a result"))?;
        }
        if ended != RESULT_GIVEN {
            self.run.marks.ending =
                Some(if ended == 0 { Ending::PlayedOut } else { Ending::Called });
            game.check_owed(self)?;
            self.run.marks.ending = None;
        }
        self.set(common.ended, RESULT_GIVEN);
        // What a concession scores is the event's business.
        let adds_up = self.is(common.scored) && ended <= CALLED;
        for &(player, stated) in scores {
            let points = self.get(common.scores[player.index()]);
            let penalty = self.get(common.penalties[player.index()]);
            if adds_up && (stated == points || stated == points - penalty) {
                continue;
            }
            if !adds_up || stated > points - penalty && !self.turns().opened_at_the_start() {
                self.forks().trust();
                if ended <= CALLED {
                    self.check_points(game, player, stated)?;
                }
            } else {
                let say =
                    say!("{}'s scores add up to {}, not {}", player, points - penalty, stated);
                self.faults().gap(RESULT, say)?;
            }
        }
        Ok(())
    }
}
