//! Turns, phases, scores and the end of a game, which every game shares.

use crate::cx::{Cx, Flow, Gravity};
use crate::muster::{PlayerId, UnitId};
use crate::rule::keeping::{RESULT, STATE, TURNS};
use crate::say;
use crate::table::Cell;

const CALLED: i32 = 1;
const RESULT_GIVEN: i32 = 2;

impl Cx<'_> {
    /// The player whose turn it is, once the log shows it.
    #[inline]
    pub fn active(&mut self) -> Option<PlayerId> {
        PlayerId::from_stored(self.get(self.layout.common.active))
    }

    /// The number of the round; 0 until the log gives one.
    #[inline]
    pub fn round(&mut self) -> i32 {
        self.get(self.layout.common.round)
    }

    /// Whether the log has had no `turn` line, so that it may have opened in the middle of one.
    pub fn opened_mid_turn(&mut self) -> bool {
        !self.is(self.layout.common.turns_seen)
    }

    /// Whether the log's first turn or round is the game's.
    pub fn opened_at_the_start(&mut self) -> bool {
        self.is(self.layout.common.from_the_start)
    }

    /// Whether any action but `state`, `place`, `turn` or `round` came before this one.
    pub fn has_begun(&mut self) -> bool {
        self.before(self.layout.common.begun) != 0
    }

    /// The cell of a player's victory points.
    pub fn score(&self, player: PlayerId) -> Cell {
        self.layout.common.scores[player.index()]
    }

    /// Gives a player victory points that the rules derive.
    pub fn award(&mut self, player: PlayerId, points: i32) {
        self.set(self.layout.common.scored, true);
        self.add(self.score(player), points);
    }

    /// Starts a round, for a game whose rounds aren't made of player turns.
    pub fn begin_round(&mut self, round: i32) -> Flow {
        let common = &self.layout.common;
        let last = self.get(common.round);
        if last == 0 {
            let from_the_start = round == 1 && !self.has_begun();
            self.set(common.from_the_start, from_the_start);
        } else if round <= last {
            self.foul(TURNS, say!("round {} can't follow round {}", round, last))?;
        } else if round > last + 1 {
            self.gap_at(Gravity::Foul, self.here(), TURNS, say!("round {} is skipped", last + 1))?;
        }
        self.add(common.turns_seen, 1);
        self.set(common.round, round);
        self.set(common.phase, 0);
        Ok(())
    }

    /// Requires it to be the turn of the unit's player. Gives true if that shows an unlogged
    /// `turn`, after which the game should clear what lasts a turn.
    pub fn own_turn(&mut self, unit: UnitId) -> Flow<bool> {
        let (player, common) = (self.muster[unit].player, &self.layout.common);
        let Some(active) = self.active() else {
            self.set(common.active, player.stored());
            return Ok(false);
        };
        if active == player {
            return Ok(false);
        }
        let say = say!("it is {}'s turn, and {} is {}'s unit", active, unit, player);
        if !self.opened_mid_turn() {
            return self.foul(TURNS, say).map(|()| false);
        }
        self.hint("a `turn N PLAYER` line starts each turn");
        self.gap_at(Gravity::Foul, self.here(), TURNS, say)?;
        self.set(common.active, player.stored());
        self.set(common.phase, 0);
        Ok(true)
    }

    /// The index of the turn's current phase.
    #[inline]
    pub fn phase(&mut self) -> usize {
        self.get(self.layout.common.phase) as usize
    }

    /// Moves to one of the turn's `phases`. Going back is a fault.
    pub fn enter_phase(&mut self, phase: usize, phases: &'static [&'static str]) -> Flow {
        let now = self.phase();
        if phase < now {
            let say =
                say!("this belongs to {}, but play has reached {}", phases[phase], phases[now]);
            match self.opened_mid_turn() {
                true => self.gap_at(Gravity::Foul, self.here(), TURNS, say)?,
                false => self.foul(TURNS, say)?,
            }
        }
        if phase != now {
            self.set(self.layout.common.phase, phase as i32);
        }
        Ok(())
    }

    /// Faults a `turn` line that isn't the next.
    pub(crate) fn check_turn(&mut self, round: i32, player: PlayerId) -> Flow {
        let common = &self.layout.common;
        let (last, Some(active)) = (self.get(common.round), self.active()) else { return Ok(()) };
        let leader = PlayerId::from_stored(self.get(common.leader));
        let two = self.muster.players().len() == 2;
        if last == 0 {
            Ok(())
        } else if round < last {
            self.foul(TURNS, say!("turn {} can't follow turn {}", round, last))
        } else if round == last && self.get(common.played) >> player.index() & 1 == 1 {
            self.foul(TURNS, say!("{} has already had turn {}", player, round))
        } else if round > last + 1
            || round > last && two && (player == active || leader == Some(active))
        {
            let say = say!("a turn is skipped between {}'s turn {} and this one", active, last);
            self.gap_at(Gravity::Foul, self.here(), TURNS, say)
        } else {
            Ok(())
        }
    }

    pub(crate) fn begin_turn(&mut self, round: i32, player: PlayerId) {
        let common = &self.layout.common;
        let (last, active) = (self.get(common.round), self.get(common.active));
        if last == 0 {
            let from_the_start = round == 1 && !self.has_begun();
            self.set(common.from_the_start, from_the_start);
        }
        let leader = match round - last {
            0 if active == player.stored() => self.get(common.leader),
            0 => active,
            1 if last > 0 && active != player.stored() => player.stored(),
            _ => 0,
        };
        let played = if round == last { self.get(common.played) } else { 0 };
        self.set(common.leader, leader);
        self.set(common.played, played | 1 << player.index());
        self.set(common.round, round);
        self.set(common.active, player.stored());
        self.set(common.phase, 0);
        self.add(common.turns_seen, 1);
    }

    /// Faults play after the end. It then goes on, so that one slip faults one action.
    pub(crate) fn check_not_ended(&mut self) -> Flow {
        if self.is(self.layout.common.ended) {
            self.foul(RESULT, say!("the game is already over"))?;
            self.set(self.layout.common.ended, 0);
        }
        Ok(())
    }

    pub(crate) fn check_state(&mut self) -> Flow {
        if !self.has_begun() {
            return Ok(());
        }
        let say = say!("the table is set by agreement after play has started");
        self.gap_at(Gravity::Foul, self.here(), STATE, say)
    }

    pub(crate) fn call_the_end(&mut self, conceding: Option<PlayerId>) {
        self.step(RESULT, conceding.map_or(say!("time is called"), |it| say!("{} concedes", it)));
        let ended =
            self.get(self.layout.common.ended).max(CALLED + 2 * i32::from(conceding.is_some()));
        self.set(self.layout.common.ended, ended);
    }

    pub(crate) fn check_result(&mut self, scores: &[(PlayerId, i32)]) -> Flow {
        let common = &self.layout.common;
        let ended = self.get(common.ended);
        if ended == RESULT_GIVEN {
            self.hint("to change a result, put `correct` before the new one");
            self.foul(RESULT, say!("the game already has a result"))?;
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
            if !adds_up || stated > points - penalty && !self.opened_at_the_start() {
                self.trust();
            } else {
                let say =
                    say!("{}'s scores add up to {}, not {}", player, points - penalty, stated);
                self.gap(RESULT, say)?;
            }
        }
        Ok(())
    }
}
