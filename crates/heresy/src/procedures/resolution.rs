//! Who won a combat, and the loser's check.

use provost_engine::{Cx, Flow, Lack, ModelId, Party, PlayerId, UnitId, say};
use smallvec::SmallVec;

use super::checks::{Basis, Check, Nerve};
use super::combat::Units;
use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::{AFTERMATH, FIGHT, RESOLUTION};
use crate::keys::POINTS;
use crate::model::{Is, Model};
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

/// Values of `outcome`.
pub const WON: i32 = 1;
pub const LOST: i32 = 2;
pub const TIED: i32 = 3;

impl Model {
    /// The number of models that it counts as in a combat's result.
    pub fn weight(&self) -> i32 {
        if self.is.meets(Is::WALKER.or(Is::PARAGON)) { self.wounds.unwrap_or(1) } else { 1 }
    }
}

struct Side {
    player: PlayerId,
    /// Its units that have models left.
    units: Units,
    models: i32,
    points: i32,
}

impl Heresy {
    pub(crate) fn resolve(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.enter(cx, Phase::Resolution)?;
        let combat = self.combat(cx, unit);
        if combat.iter().any(|&it| cx.is(self[it].turn.outcome)) {
            cx.faults().gap(RESOLUTION, say!("this combat has already been resolved"))?;
        }
        let own = cx.muster[unit].player;
        let Some(enemy) = combat.iter().map(|&it| cx.muster[it].player).find(|&it| it != own)
        else {
            cx.faults().gap(RESOLUTION, say!("{} isn't in a combat", unit))?;
            return Err(if cx.is_complete() {
                cx.halt()
            } else {
                cx.faults().need(Lack::Action, RESOLUTION, say!("the combat isn't in the log"))
            });
        };
        for &member in &combat {
            cx.reset(self[member].turn.outcome, TIED);
            cx.reset(self[member].turn.combat, combat[0].stored());
        }
        combat.iter().for_each(|&it| self.take_off_the_table(cx, it));
        cx.declared()?;
        cx.forks().unless_unlogged(RESOLUTION)?;
        self.happen_in_combat(cx, unit, Moment::FightEnds)?;
        for member in combat.iter().flat_map(|&host| self.band(cx, host)).collect::<Units>() {
            if cx.awaits(Moment::WinsChallenge, member)
                && let Some(duel) = self.duel(cx, member)
                && self.glory(cx, member) > 0
            {
                let [own, foe] =
                    duel.map(|model| Party::model(cx.muster, model).when(Moment::Duelling));
                self.happen(cx, Moment::WinsChallenge, &self.context().of(own).against(foe))?;
            }
        }
        let mut sides = [self.side(cx, &combat, own, true), self.side(cx, &combat, enemy, false)];
        if let Some(more) = (0..2).find(|&at| sides[at].models > sides[1 - at].models) {
            sides[more].points += 1;
        }
        if sides.iter().any(|side| side.units.is_empty()) {
            cx.working().step(RESOLUTION, say!("one side is wiped out, so there is no check"));
            sides
                .iter()
                .flat_map(|side| &side.units)
                .for_each(|&it| cx.reset(self[it].turn.outcome, WON));
            return Ok(());
        }
        cx.working().step(
            RESOLUTION,
            say!("{} has {} points and {} has {}", own, sides[0].points, enemy, sides[1].points),
        );
        for side in &mut sides {
            let Some((&[stated], place)) =
                cx.facts().get(POINTS.by(RESOLUTION).about_player(side.player))
            else {
                continue;
            };
            if stated.number() != side.points {
                cx.faults().breach_at(
                    place,
                    RESOLUTION,
                    say!("{} has {} points, not {}", side.player, side.points, stated.number()),
                )?;
                side.points = stated.number();
            }
        }
        sides.sort_by_key(|side| side.points);
        let [loser, winner] = sides;
        if loser.points < winner.points {
            winner.units.iter().for_each(|&it| cx.reset(self[it].turn.outcome, WON));
            loser.units.iter().for_each(|&it| cx.reset(self[it].turn.outcome, LOST));
            for (side, other, moment) in
                [(&winner, &loser, Moment::WinsCombat), (&loser, &winner, Moment::LosesCombat)]
            {
                for &unit in &side.units {
                    self.happen(
                        cx,
                        moment,
                        &self
                            .context()
                            .unit(unit, Moment::Resolving)
                            .against(Party::unit(other.units[0])),
                    )?;
                }
            }
            self.test_loser(cx, &loser.units, winner.points - loser.points)?;
        }
        Ok(())
    }

    /// One side's points, before the one for numbers. Every player but `player` is the other side.
    fn side(&self, cx: &mut Cx, combat: &[UnitId], player: PlayerId, is_own: bool) -> Side {
        let own =
            if is_own { player } else { combat.first().map_or(player, |&it| cx.muster[it].player) };
        let mut side = Side { player, units: Units::new(), models: 0, points: 0 };
        let mut for_the_side = 0;
        for &unit in combat {
            let context = self.context();
            let enemy =
                combat.iter().find(|&&other| cx.muster[other].player != cx.muster[unit].player);
            let resolving = context
                .unit(unit, Moment::Resolving)
                .against(enemy.map(|&enemy| Party::unit(enemy)));
            if (cx.muster[unit].player == own) != is_own {
                let slain = cx.get(self[unit].turn.slain);
                side.points = side.points.saturating_add(cx.rules().value(
                    Value::LossPoints,
                    slain,
                    &resolving,
                ));
                continue;
            }
            // A leader who outlived his unit is in the combat by himself.
            let band = if cx.survives(unit) {
                self.band_of_host(cx, unit)
            } else {
                SmallVec::from_elem(unit, 1)
            };
            for leader in self.fallen_leaders(cx, unit) {
                if !combat.contains(&leader) {
                    side.points = side.points.saturating_add(self.glory(cx, leader));
                }
            }
            for member in band {
                side.points = side.points.saturating_add(self.glory(cx, member));
                for (_, model, count) in self.living(cx, member) {
                    side.models = side.models.saturating_add(count.saturating_mul(model.weight()));
                }
            }
            for_the_side =
                for_the_side.max(cx.rules().value(Value::SideResolutionPoints, 0, &resolving));
            if cx.survives(unit) {
                side.points = side.points.saturating_add(cx.rules().value(
                    Value::ResolutionPoints,
                    0,
                    &resolving,
                ));
            }
            side.units.extend((cx.survives(unit)).then_some(unit));
        }
        side.points = side.points.saturating_add(for_the_side);
        side
    }

    /// The losers make one check, on the value of any one of their units or leaders.
    fn test_loser(&self, cx: &mut Cx, units: &[UnitId], margin: i32) -> Flow {
        let can_break = |&unit: &UnitId| {
            cx.survives(unit)
                && !self.is_immune(cx, unit, Status::Routed)
                && !self.has(cx, unit, Status::Routed)
        };
        let shaken: Units = units.iter().copied().filter(can_break).collect();
        let Some(&first) = shaken.first() else { return Ok(()) };
        let (mut bases, mut penalty) = (SmallVec::<[(UnitId, Basis); 4]>::new(), 0);
        for &unit in units {
            bases.extend(self.leaderships(cx, unit).into_iter().map(|basis| (unit, basis)));
            let resolving = self.context();
            penalty = penalty.max(cx.rules().value(
                Value::SidePenalty,
                0,
                &resolving.unit(unit, Moment::Resolving),
            ));
        }
        bases.sort_by_key(|(_, basis)| std::cmp::Reverse(basis.1));
        let picked = bases.get(cx.forks().option(bases.len())).copied();
        let why = say!("{} has no Leadership that can be read", first);
        let (checker, basis) = cx.faults().require(picked, RESOLUTION, why)?;
        let check = |unit: UnitId| Check {
            penalty: margin + penalty,
            ..Check::against(unit, Status::Routed, RESOLUTION).when(Moment::Resolving)
        };
        let passed = self.roll_check(cx, check(checker), basis, false)?.passed;
        for unit in shaken {
            self.answer_to_a_check(cx, check(unit), passed)?;
            if !passed {
                self.gain(cx, unit, Status::Routed)?;
            }
        }
        Ok(())
    }

    /// The Leadership of each living model of a unit and its leaders, as far as they differ.
    fn leaderships(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[Basis; 4]> {
        let mut all = SmallVec::new();
        for member in self.band(cx, unit) {
            for model in (0..cx.muster[member].size()).map(|index| ModelId { unit: member, index })
            {
                if let Some(value) =
                    self.model(cx, model).leadership.filter(|_| cx.wounds_of(model) > 0)
                {
                    let value = if self.is_disgraced(cx, model) { value / 2 } else { value };
                    all.push((Party::model(cx.muster, model), value));
                }
            }
        }
        self.distinct(cx, Nerve::Leadership, all)
    }

    /// Questions a combat that a whole logged turn passed by.
    pub(super) fn fault_idle_combat(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let has_fought = |cx: &mut Cx, member: UnitId| {
            let turn = &self[member].turn;
            cx.is(turn.step) || cx.is(turn.dealt) || self.duellist(cx, member).is_some()
        };
        if !cx.is_complete() || cx.peeks_clear(self[unit].engaged) || has_fought(cx, unit) {
            return Ok(());
        }
        let Some(enemy) = self.locked_with(cx, unit).filter(|_| cx.survives(unit)) else {
            return Ok(());
        };
        let combat = self.combat(cx, unit);
        let is_logged = !cx.turns().opened_mid_turn()
            || combat.iter().any(|&member| cx.is(self[member].turn.charging));
        let is_first =
            combat.iter().all(|&member| member >= unit || cx.peeks_clear(self[member].engaged));
        if is_logged && is_first && !combat.iter().any(|&member| has_fought(cx, member)) {
            cx.faults().omitted(
                FIGHT,
                say!("no blow was struck in the combat between {} and {}", unit, enemy),
            )?;
        }
        Ok(())
    }

    /// A combat in which blows were struck has to be resolved, and the routed have to leave it.
    pub(super) fn fault_unfinished_combat(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let turn = &self[unit].turn;
        if cx.peek(turn.step) == 0 && cx.peek(turn.outcome) == 0 || !cx.survives(unit) {
            return Ok(());
        }
        let Some(enemy) = self.locked_with(cx, unit) else { return Ok(()) };
        if !cx.is(turn.outcome) && !cx.is(self[enemy].turn.outcome) && unit < enemy {
            cx.faults().gap(
                RESOLUTION,
                say!("the combat between {} and {} was never resolved", unit, enemy),
            )?;
        } else if cx.is(turn.outcome)
            && !cx.is(turn.aftermath)
            && self.has(cx, unit, Status::Routed)
        {
            cx.faults()
                .gap(AFTERMATH, say!("{} is routed and never fell back from its combat", unit))?;
            self.break_off(cx, unit);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    /// Five kill two of four, who kill nobody: 2 points and 1 for numbers, against none.
    fn combat(losers: &str, rest: &str) {
        check(&format!(
            "weapon sword: IM I, AM A, SM S, AP 3, D 1
             unit swords: ada, 5 legionary with sword
             unit four: bo, {losers}
             state swords engaged four
             turn 1 ada
             fight swords at four with sword
               hit: 2 of 5
               wound: 2 of 2
               allocate: four.4 four.3
               => four lost 2
             {rest}"
        ));
    }

    #[test]
    fn the_loser_checks_leadership_less_the_margin() {
        combat(
            "4 legionary",
            "resolve swords\npoints ada: 3\npoints bo: 0\nroll: 4\n=> four not routed\nturn 1 bo",
        );
        combat("4 legionary", "resolve four\nroll: 5\n=> four routed");
        combat("4 legionary", "resolve four  # breach\npoints ada: 2\nroll: 5");
        combat("1 sergeant, 3 legionary", "resolve four\nroll: 5\n=> four not routed");
    }

    #[test]
    fn a_combat_has_to_be_resolved_and_the_routed_have_to_run() {
        combat("4 legionary", "turn 1 bo  # breach: heresy.resolution");
        combat("4 legionary", "resolve four\nroll: 5\nturn 1 bo  # breach: heresy.aftermath");
    }

    #[test]
    fn a_walker_counts_as_its_wounds_and_a_tie_needs_no_check() {
        check(
            "unit ancient: ada, 1 dreadnought\nunit six: bo, 6 legionary\nstate ancient engaged six\nturn 1 ada\nresolve six\npoints ada: 0\npoints bo: 0",
        );
    }

    #[test]
    fn the_winner_may_chase_only_those_who_fell_back() {
        let fled = "resolve four\nroll: 5\nfall-back four 6\nroll: 2";
        combat(
            "4 legionary",
            &format!("{fled}\npursue swords at four\nrange: 6\nroll: 2\n=> swords engaged four"),
        );
        combat(
            "4 legionary",
            &format!(
                "{fled}\npursue swords at four\nrange: 6\nroll: 1\n=> swords not engaged four"
            ),
        );
        combat(
            "4 legionary",
            &format!("{fled}\nconsolidate swords 4\nconsolidate swords 1  # breach"),
        );
        let left = "resolve four\nroll: 4\ndisengage four 7";
        combat(
            "4 legionary",
            &format!(
                "{left}\npursue swords at four  # breach: heresy.aftermath\nrange: 7\nroll: 1"
            ),
        );
        combat("4 legionary", "resolve four\nroll: 4\nconsolidate swords 2  # breach");
        combat("4 legionary", "resolve four\nroll: 4\ndisengage swords 2  # breach");
    }

    #[test]
    fn a_steady_unit_that_falls_back_is_routed_and_may_leave_the_table() {
        combat("4 legionary", "resolve four\nroll: 4\nfall-back four\nroll: 2\n=> four routed");
        let edge = "resolve four\nroll: 5\nfall-back four\nroll: 2\nedge: yes";
        combat("4 legionary", &format!("{edge}\nroll: 7\n=> four not routed, four suppressed"));
        combat("4 legionary", &format!("{edge}\nroll: 8\n=> four left 0"));
    }
}
