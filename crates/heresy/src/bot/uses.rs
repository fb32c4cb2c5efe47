//! Using the rules that an army has, and doing what they then allow or demand.

use provost_engine::{Outline, UnitId, key};

use super::Battle;
use super::factions::GAME;
use crate::action::Occasion;
use crate::procedures::extras::Extra;
use crate::procedures::uses::OWN_PHASES;
use crate::vocabulary::{Moment, Use, Value};

/// The rules that a log's name for one, with any choice in brackets, can mean.
fn outlines(written: &str) -> impl Iterator<Item = Outline<'static>> {
    let name = key(written.split('(').next().unwrap_or_default());
    GAME.book().named(&name).map(|rule| rule.outline(&GAME))
}

/// Whether a rule is for this phase or for any. Using one of a later phase would skip to that.
fn is_for(written: &str, now: Moment) -> bool {
    let names = |moment: Moment| outlines(written).any(|rule| rule.moments_of_use().has(moment));
    let is_for_one = names(Moment::Scoring) || OWN_PHASES.into_iter().any(|phase| names(phase.0));
    names(now) || !is_for_one && !closes_the_turn(written)
}

/// Whether a rule leaves nobody free to move, attack or charge, so that it has to be used last.
fn closes_the_turn(written: &str) -> bool {
    let all = [Value::Move, Value::UseWeapon, Value::Charge];
    outlines(written).any(|rule| all.into_iter().all(|value| rule.changes(value)))
}

/// Whether a reaction leaves a duty that hangs on no mark, so that no action of the unit's ends it.
/// The bot can't bring about what else would, such as its unit's fall.
fn is_beyond_the_bot(written: &str) -> bool {
    outlines(written).any(|rule| rule.changes(Value::Pending) && rule.marks().next().is_none())
}

impl Battle<'_, '_> {
    /// Now and then, one of a unit's rules of some kind, as a log names it.
    fn pick_rule(&mut self, unit: UnitId, kind: Use) -> Option<String> {
        let mut all = self.sim.muster.usable(unit, kind);
        all.retain(|rule| kind != Use::Reaction || !is_beyond_the_bot(rule));
        (!all.is_empty() && self.sim.dice.chance(40))
            .then(|| all.swap_remove(self.sim.dice.below(all.len())))
    }

    /// Any gambit or none, and most often one that only this unit's army has.
    pub(super) fn pick_gambit(&mut self, unit: UnitId) -> Option<String> {
        let mut all = self.sim.muster.usable(unit, Use::Gambit);
        let is_common =
            |slug: &String| GAME.book().named(&key(slug)).any(|rule| !rule.is_special());
        if !all.iter().all(is_common) && self.sim.dice.chance(60) {
            all.retain(|slug| !is_common(slug));
        }
        let pick = self.sim.dice.below(all.len() + 1);
        all.into_iter().nth(pick)
    }

    /// Now and then, a `using:` line for one of a unit's rules of some kind.
    pub(super) fn using(&mut self, unit: UnitId, kind: Use) -> Option<String> {
        let rule = self.pick_rule(unit, kind)?;
        Some(format!("\nusing {}: {rule}", self.name(unit)))
    }

    /// Tries the powers and abilities of a unit and its leaders, on whoever is near.
    pub(super) fn use_powers(&mut self, host: UnitId, now: Moment) {
        for unit in self.sim.look(|game, cx| game.band(cx, host)) {
            for kind in [Use::Power, Use::Ability] {
                let Some(rule) = self.pick_rule(unit, kind).filter(|rule| is_for(rule, now)) else {
                    continue;
                };
                let player = self.sim.muster[unit].player;
                let mut friends = self.hosts(|other| other == player);
                friends.sort_by_key(|&friend| self.apart(unit, friend).0);
                let mut targets =
                    self.enemies_of(unit).into_iter().take(1).chain(friends.into_iter().take(4));
                targets.any(|target| self.use_on(unit, &rule, target));
            }
        }
    }

    pub(super) fn close_the_turn(&mut self, unit: UnitId) {
        for rule in self.sim.muster.usable(unit, Use::Ability) {
            if closes_the_turn(&rule) && self.sim.dice.chance(40) {
                self.use_on(unit, &rule, unit);
            }
        }
    }

    /// Tries an advanced reaction to what an enemy has just done.
    pub(super) fn react(&mut self, unit: UnitId, enemy: UnitId) -> bool {
        self.pick_rule(unit, Use::Reaction).is_some_and(|rule| self.use_on(unit, &rule, enemy))
    }

    fn use_on(&mut self, unit: UnitId, rule: &str, target: UnitId) -> bool {
        let range = if target == unit { String::new() } else { self.range_line(unit, target) };
        let is_used =
            self.act(&format!("use {} {rule} on {}{range}", self.name(unit), self.name(target)));
        if is_used {
            self.take_extras(unit, target);
            self.take_extras(target, unit);
        }
        is_used
    }

    /// Makes the moves and attacks that a rule has just given a unit.
    pub(super) fn take_extras(&mut self, unit: UnitId, other: UnitId) {
        let name = self.name(unit);
        for extra in Extra::ALL {
            if !self.sim.look(|game, cx| game.has_extra(cx, unit, extra)) {
                continue;
            }
            match extra {
                Extra::Shot => drop(self.fire(Occasion::Reaction, unit, other)),
                Extra::FallBack => drop(self.flee(unit)),
                Extra::Move | Extra::NormalMove => {
                    let to = self.shifted(unit, self.forwards(unit), 1000);
                    // A rule may want the whole move, whose length is then taken on trust, and the range.
                    let range = self.range_line(unit, other);
                    let _ = self.act(&format!("move {name} 1{to}"))
                        || self.act(&format!("move {name}"))
                        || self.act(&format!("move {name}{range}"));
                }
                Extra::Fight => {
                    let weapon = self.melee_weapon(unit, self.sim.muster[unit].size() - 1, false);
                    let with = weapon.map_or("unarmed", |weapon| &self.sim.muster[weapon].short);
                    self.act(&format!("fight {name} at {} with {with}", self.name(other)));
                }
                Extra::Charge => {}
            }
        }
    }

    /// Whether a rule has left a unit with something to do in this turn.
    pub(super) fn has_a_duty(&mut self, unit: UnitId) -> bool {
        self.sim.look(|game, cx| cx.alive(unit) > 0 && game.duty_of(cx, unit).is_some())
    }

    /// Uses whichever abilities rid the units of what their rules demand before the turn ends.
    pub(super) fn see_to_duties(&mut self) {
        // One duty may bring another, as a second status of a rite's does.
        for unit in (0..4).flat_map(|_| self.sim.muster.units()) {
            let Some(by) =
                self.sim.look(|game, cx| game.duty_of(cx, unit).filter(|_| cx.alive(unit) > 0))
            else {
                continue;
            };
            let named = by.id.split('.').skip(1).map(str::to_owned);
            let mut abilities = named.chain(self.sim.muster.usable(unit, Use::Ability));
            abilities.any(|rule| {
                self.act(&format!("use {} {rule}", self.name(unit))) && !self.has_a_duty(unit)
            });
        }
    }
}

#[test]
fn a_rule_that_halts_play_is_kept_for_the_end_of_the_turn() {
    assert!(closes_the_turn("desecrators") && !is_for("desecrators", Moment::StartPhase));
    assert!(!closes_the_turn("skill-unmatched") && is_for("skill-unmatched", Moment::AssaultPhase));
}
