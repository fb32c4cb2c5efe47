//! Turns and phases, which every game shares.

use crate::game::Game;
use crate::muster::{PlayerId, UnitId};
use crate::play::{Code, Cx, Flow};
use crate::rule::log_rules::TURNS;
use crate::rules::terms::Duration;
use crate::say;

/// Whose turn it is, and how far it has got.
pub struct Turns<'c, 'a> {
    pub(crate) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn turns(&mut self) -> Turns<'_, 'a> {
        Turns { cx: self }
    }
}

impl Turns<'_, '_> {
    /// The player whose turn it is, once the log shows it.
    #[inline]
    pub fn active(&mut self) -> Option<PlayerId> {
        PlayerId::from_stored(self.cx.get(self.cx.layout.common.active))
    }

    /// The number of the round; 0 until the log gives one.
    #[inline]
    pub fn round(&mut self) -> i32 {
        self.cx.get(self.cx.layout.common.round)
    }

    /// Whether the log has had no `turn` line, so that it may have opened in the middle of one.
    pub fn opened_mid_turn(&mut self) -> bool {
        !self.cx.is(self.cx.layout.common.turns_seen)
    }

    /// Whether the log's first turn or round is the game's.
    pub fn opened_at_the_start(&mut self) -> bool {
        self.cx.is(self.cx.layout.common.from_the_start)
    }

    /// Whether any action but `state`, `place`, `turn` or `round` came before this one.
    pub fn has_begun(&mut self) -> bool {
        self.cx.before(self.cx.layout.common.begun) != 0
    }

    /// Starts a round, for a game whose rounds aren't made of player turns.
    pub fn begin_round(&mut self, round: i32) -> Flow {
        let common = &self.cx.layout.common;
        let last = self.cx.get(common.written_round);
        if last == 0 {
            let from_the_start = round == 1 && !self.has_begun();
            self.cx.set(common.from_the_start, from_the_start);
        } else if round <= last {
            self.cx.faults().foul(TURNS, say!("round {} can't follow round {}", round, last))?;
        } else if round > last + 1 {
            self.cx.gap_at(
                Code::Foul,
                self.cx.here(),
                TURNS,
                say!("round {} is skipped", last + 1),
            )?;
        }
        self.cx.expire(Duration::Turn);
        self.cx.expire(Duration::Round);
        self.cx.add(common.turns_seen, 1);
        self.cx.reset(common.round, round);
        self.cx.reset(common.written_round, round);
        self.cx.reset(common.phase, 0);
        self.cx.forget(common.guessed);
        Ok(())
    }

    /// Requires it to be the turn of the unit's player.
    pub fn own_turn(&mut self, unit: UnitId) -> Flow {
        let player = self.cx.muster[unit].player;
        match self.active() {
            None => self.cx.set(self.cx.layout.common.active, player.stored()),
            Some(active) if active != player => {
                let say = say!("it is {}'s turn, and {} is {}'s unit", active, unit, player);
                self.cx.faults().out_of_order(TURNS, say)?;
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// The index of the turn's current phase.
    #[inline]
    pub fn phase(&mut self) -> usize {
        self.cx.get(self.cx.layout.common.phase) as usize
    }

    /// Moves to one of the turn's `phases`. Going back is a fault.
    pub fn enter_phase(&mut self, phase: usize, phases: &'static [&'static str]) -> Flow {
        let now = self.phase();
        if phase < now {
            let say =
                say!("this belongs to {}, but play has reached {}", phases[phase], phases[now]);
            self.cx.faults().out_of_order(TURNS, say)?;
        }
        if self
            .cx
            .muster
            .vocabulary()
            .phase_starts
            .iter()
            .any(|start| (now + 1..=phase).contains(start))
        {
            self.cx.expire(Duration::Phase);
        }
        if phase != now {
            self.cx.set(self.cx.layout.common.phase, phase as i32);
        }
        Ok(())
    }
}

impl Cx<'_> {
    /// The last round that the log gives for certain. Play may be past it, and is never short of it.
    pub fn written_round(&self) -> i32 {
        self.peek(self.layout.common.written_round)
    }

    /// The round at its likeliest. As with [`Cx::peek`], no fault may rest on it.
    pub fn peek_round(&self) -> i32 {
        self.peek(self.layout.common.round)
    }

    /// Plays a `turn` line.
    pub(crate) fn take_turn<G: Game>(&mut self, game: &G, round: i32, player: PlayerId) -> Flow {
        let common = &self.layout.common;
        let is_begun = self.is(common.just_ended);
        let written = (self.get(common.written_round), self.get(common.written_active));
        self.reset(common.just_ended, false);
        if is_begun && written == (round, player.stored()) {
            return Ok(());
        }
        self.check_turn(round, player)?;
        if !is_begun {
            game.check_owed(self)?;
            self.close_turn(game);
        }
        self.begin_turn(round, player);
        Ok(())
    }

    /// Clears what lasts a turn.
    pub(crate) fn close_turn<G: Game>(&mut self, game: &G) {
        game.next_turn(self);
        self.expire(Duration::Turn);
    }

    /// Plays `end turn`.
    pub(crate) fn end_turn<G: Game>(&mut self, game: &G) -> Flow {
        let common = &self.layout.common;
        game.check_owed(self)?;
        self.close_turn(game);
        let is_sure = self.get(common.round) == self.get(common.written_round)
            && self.get(common.active) == self.get(common.written_active)
            && self.muster.players().len() == 2
            && self.leader().is_some();
        self.pass_the_turn(true);
        match self.turns().active().filter(|_| is_sure) {
            Some(player) => {
                let round = self.turns().round();
                self.begin_turn(round, player);
            }
            // The next `turn` line then has nothing certain to follow.
            None => {
                self.reset(common.written_round, 0);
                self.add(common.turns_seen, 1);
            }
        }
        self.reset(common.just_ended, true);
        Ok(())
    }

    /// The player who goes first in each round, if the log shows it.
    fn leader(&mut self) -> Option<PlayerId> {
        let common = &self.layout.common;
        let is_first_turn = self.turns().opened_at_the_start() && self.get(common.turns_seen) == 1;
        PlayerId::from_stored(self.get(if is_first_turn {
            common.written_active
        } else {
            common.leader
        }))
    }

    /// Moves on to a turn, or a round, that no line names.
    pub(crate) fn pass_the_turn(&mut self, has_player_turns: bool) {
        let (common, round) = (&self.layout.common, self.turns().round());
        let mut is_new_round = !has_player_turns;
        if let Some(active) = self.turns().active().filter(|_| has_player_turns) {
            let mut others = self.muster.players().filter(|&player| player != active);
            let count = self.muster.players().len() - 1;
            let next = others.nth(self.forks().option(count)).unwrap_or(active);
            let leader = self.leader();
            is_new_round = round > 0
                && leader.map_or_else(|| self.forks().option(2) == 1, |first| first == next);
            self.reset(common.active, next.stored());
        }
        if is_new_round {
            self.expire(Duration::Round);
        }
        self.reset(common.round, round + i32::from(is_new_round && round > 0));
        self.reset(common.phase, 0);
        self.forget(common.guessed);
    }

    /// Faults a `turn` line that doesn't follow the last one written.
    fn check_turn(&mut self, round: i32, player: PlayerId) -> Flow {
        let common = &self.layout.common;
        let last = self.get(common.written_round);
        let active = PlayerId::from_stored(self.get(common.written_active));
        let Some(active) = active.filter(|_| last > 0) else { return Ok(()) };
        let leader = PlayerId::from_stored(self.get(common.leader));
        let two = self.muster.players().len() == 2;
        self.run.marks.answerer = Some(player);
        if round < last {
            self.faults().foul(TURNS, say!("turn {} can't follow turn {}", round, last))?;
        } else if round == last && self.get(common.played) >> player.index() & 1 == 1 {
            self.faults().foul(TURNS, say!("{} has already had turn {}", player, round))?;
        } else if round > last + 1
            || round > last && two && (player == active || leader == Some(active))
        {
            let say = say!("a turn is skipped between {}'s turn {} and this one", active, last);
            self.gap_at(Code::Foul, self.here(), TURNS, say)?;
        }
        self.run.marks.answerer = None;
        Ok(())
    }

    fn begin_turn(&mut self, round: i32, player: PlayerId) {
        let common = &self.layout.common;
        let (last, active) = (self.get(common.written_round), self.get(common.written_active));
        if !self.is(common.turns_seen) {
            let from_the_start = round == 1 && !self.turns().has_begun();
            self.set(common.from_the_start, from_the_start);
        }
        let leader = match round - last {
            0 if active == player.stored() => self.get(common.leader),
            0 => active,
            // With a turn left out, either player may be first in the new round.
            1 if last > 0 && active != player.stored() && self.is_complete() => player.stored(),
            _ if self.is_complete() => 0,
            _ => self.get(common.leader),
        };
        if round != last && last > 0 {
            self.expire(Duration::Round);
        }
        let played = if round == last { self.get(common.played) } else { 0 };
        self.set(common.leader, leader);
        self.set(common.played, played | 1 << player.index());
        for cell in [common.round, common.written_round] {
            self.reset(cell, round);
        }
        for cell in [common.active, common.written_active] {
            self.reset(cell, player.stored());
        }
        self.reset(common.phase, 0);
        self.forget(common.guessed);
        self.add(common.turns_seen, 1);
    }
}
