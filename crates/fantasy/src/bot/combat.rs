//! The Close Combat phase.

use provost_engine::{DeadEnd, ModelId, Question, UnitId, WeaponId};

use super::field::{Battle, Field, INCH};
use crate::positions::block::Ranks;
use crate::procedures::contact::{FRONT, REAR};
use crate::procedures::initiative::{IMPACT_STEP, LAST_STEP};
use crate::vocabulary::{Moment, Value};

/// Attacks that fall at one step of a combat.
struct Blow {
    step: i32,
    unit: UnitId,
    /// The words before the target, and those after it, for each way to attack in order of choice.
    ways: Vec<(String, String)>,
}

impl Battle<'_, '_> {
    pub fn combats(&mut self) -> Result<(), DeadEnd> {
        for unit in self.muster.units() {
            if self.field[unit].is_engaged
                && self.field[unit].ranks.models > 0
                && !self.sim.look(|game, cx| cx.is(game[unit].turn.decided))
            {
                let members = self.sim.look(|game, cx| game.combat(cx, unit));
                let mut blows: Vec<Blow> = members.iter().flat_map(|&it| self.blows(it)).collect();
                blows.sort_by_key(|it| it.step);
                let (impacts, rest) =
                    blows.split_at(blows.partition_point(|blow| blow.step <= IMPACT_STEP));
                let mut struck = impacts.iter().filter(|blow| self.strike(blow)).count();
                self.challenge(unit);
                struck += rest.iter().filter(|blow| self.strike(blow)).count();
                if struck == 0 {
                    return Err(self.sim.dead_end(&format!("{}'s combat", self.name(unit))));
                }
                // Characters that outlive their unit are now in the combat in its place.
                let members = self.sim.look(|game, cx| game.combat(cx, unit));
                self.act(&format!("resolve {}", self.name(unit)));
                members.iter().for_each(|&it| self.break_test(it));
                let members = self.sim.look(|game, cx| game.combat(cx, unit));
                members.iter().for_each(|&heir| self.break_test(heir));
                members.iter().for_each(|&it| self.follow_up(it));
                self.panic_tests();
                members.iter().for_each(|&member| self.turn_to_face(member));
            }
        }
        Ok(())
    }

    /// Sets one of the unit's characters against one of an enemy's.
    fn challenge(&mut self, unit: UnitId) {
        let pair = self.sim.look(|game, cx| {
            let mut sides = game.opponents(cx, unit);
            sides.insert(0, unit);
            let mut characters = sides.into_iter().map(|side| {
                game.everyone(cx, side).into_iter().find(|&model| game[model].is_character)
            });
            characters.next()?.zip(characters.flatten().next())
        });
        if let Some((own, rival)) = pair.filter(|_| self.sim.dice.chance(70)) {
            let (name, theirs) = (self.model_name(own), self.model_name(rival));
            let host = self.sim.look(|game, cx| game.host(cx, rival.unit));
            let refusal = format!("challenge {name} at {}\nretires: {theirs}", self.name(host));
            if !(self.muster[host].size() > 1 && self.sim.dice.chance(25) && self.act(&refusal)) {
                self.act(&format!("challenge {name} at {theirs}"));
            }
        }
    }

    /// Reforms a unit that is caught in the flank or the rear. The map can't show that with positions.
    fn turn_to_face(&mut self, unit: UnitId) {
        let is_caught = self.sim.look(|game, cx| {
            game.in_contact(cx, unit).into_iter().any(|enemy| game.side(cx, enemy, unit) != FRONT)
        });
        if is_caught && !self.sim.positions {
            self.act(&format!("reform {}", self.name(unit)));
        }
    }

    fn blows(&mut self, unit: UnitId) -> Vec<Blow> {
        let game = self.game;
        let (models, trooper) =
            self.sim.look(|game, cx| (game.everyone(cx, unit), game.trooper(cx, unit)));
        let mut blows = Vec::new();
        for model in models {
            let carried = |wanted: fn(&crate::profile::Weapon) -> bool| {
                game[model].weapons.iter().copied().find(|&it| wanted(&game[it]))
            };
            let stands_out = !self.sim.look(|game, cx| game.fights_like(cx, model, trooper))
                || game[unit].size() == 1;
            let own_name = self.model_name(model);
            if stands_out || model == trooper {
                let name = if stands_out { &own_name } else { self.name(unit) };
                let mut blow = self.blow(model, name, carried(|it| it.is_hand_weapon()));
                if let Some(breath) =
                    self.breath(model).filter(|_| stands_out && self.sim.dice.chance(50))
                {
                    blow.ways.insert(0, (format!("breathe {name}"), self.with(Some(breath))));
                }
                blows.push(blow);
                let crash = game.scene(game.attacker(model, None, Moment::Impacting));
                if self.sim.look(|game, cx| {
                    game.has_charged(cx, unit) && crash.dice(cx, Value::Impact).is_some()
                }) {
                    let ways = vec![(format!("impact {name}"), String::new())];
                    blows.push(Blow { step: IMPACT_STEP, unit, ways });
                }
                if let Some(mount) = carried(|it| it.is_mount) {
                    blows.push(self.blow(model, name, Some(mount)));
                }
            }
            if self.sim.look(|game, cx| {
                game.scene(game.attacker(model, None, Moment::Stomping))
                    .dice(cx, Value::Stomp)
                    .is_some()
            }) {
                let ways = vec![(format!("stomp {own_name}"), String::new())];
                blows.push(Blow { step: LAST_STEP, unit, ways });
            }
        }
        blows
    }

    fn with(&self, weapon: Option<WeaponId>) -> String {
        weapon.map_or(String::new(), |it| format!(" with {}", self.muster[it].short))
    }

    fn blow(&mut self, model: ModelId, name: &str, weapon: Option<WeaponId>) -> Blow {
        let step = self
            .sim
            .look(|game, cx| {
                let target = *game.opponents(cx, model.unit).first()?;
                game.step_of(cx, model, weapon, target)
            })
            .unwrap_or(0);
        Blow { step, unit: model.unit, ways: vec![(format!("fight {name}"), self.with(weapon))] }
    }

    /// Tries each enemy in turn, since a challenge or a charge may leave only one to strike.
    fn strike(&mut self, blow: &Blow) -> bool {
        let mut enemies = self.sim.look(|game, cx| game.opponents(cx, blow.unit));
        enemies.retain(|enemy| self.field[*enemy].ranks.models > 0);
        let Some(first) = self.sim.dice.pick(&enemies) else { return false };
        enemies.sort_by_key(|&enemy| enemy != first);
        enemies.into_iter().any(|target| self.strike_at(blow, target))
    }

    /// Tries every way, since a model that is out of breath may still fight. One that has breathed is refused.
    fn strike_at(&mut self, blow: &Blow, target: UnitId) -> bool {
        // Only the models along a flank or the rear fight an enemy that is there.
        let Ranks { files, models, .. } = self.field[blow.unit].ranks;
        let contact = match self.sim.look(|game, cx| game.side(cx, target, blow.unit)) {
            _ if self.muster[blow.unit].size() == 1 => String::new(),
            FRONT => String::new(),
            REAR => format!("contact: {}", files.min(models).max(1)),
            _ => format!("contact: {}", (models / files.max(1)).max(1)),
        };
        let ranked = format!("fight {}", self.name(blow.unit));
        let mark = self.character_in(target).filter(|_| self.sim.dice.chance(40));
        let mut struck = false;
        for (start, end) in &blow.ways {
            let contact = if start == &ranked { &contact } else { "" };
            let at = |whom: &str| format!("{start} at {whom}{end}\n{contact}");
            let is_aimed = start != &ranked && start.starts_with("fight");
            struck |= mark.as_ref().is_some_and(|mark| is_aimed && self.act(&at(mark)))
                || self.act(&at(self.name(target)));
        }
        struck
    }

    fn break_test(&mut self, unit: UnitId) {
        if self.sim.look(|game, cx| cx.is(game[unit].turn.owes_break)) {
            let field = &self.field;
            let is_near = |&it: &UnitId| {
                it != unit && field.are_friends(unit, it) && field.gap(unit, it) <= 6 * INCH
            };
            let near = self.near_line(unit, field.living().filter(is_near).collect());
            let standard = self.standard_line(unit);
            self.test_nerve(unit, &format!("check {} break\n{near}{standard}", self.name(unit)));
        }
    }

    fn follow_up(&mut self, unit: UnitId) {
        if !self.is_free(unit) {
            return;
        }
        let (name, beaten) = (self.name(unit), self.sim.look(|game, cx| game.opponents(cx, unit)));
        if self.sim.dice.chance(30)
            && self.act(&format!("restrain {name}"))
            && !self.sim.look(|game, cx| cx.is(game[unit].turn.owes_pursuit))
        {
            return;
        }
        // A pursuit is still owed when a friend has already run the quarry down.
        let is_owed = self.sim.look(|game, cx| cx.is(game[unit].turn.owes_pursuit));
        let broken: Vec<UnitId> = self.sim.look(|game, cx| {
            beaten.iter().copied().filter(|&enemy| cx.is(game[enemy].fleeing)).collect()
        });
        let living = broken.iter().copied().find(|&enemy| self.field[enemy].ranks.models > 0);
        let (text, mark) = match living.or(broken.first().copied().filter(|_| is_owed)) {
            Some(quarry) => (
                format!("pursue {name} at {}", self.name(quarry)),
                self.field[quarry].block.centre(),
            ),
            None => (format!("overrun {name}"), self.field[unit].block.at(0, 10 * INCH)),
        };
        let mut field = self.field.clone();
        if !self.is_placed(unit) {
            field.put(unit, field.follow(unit, mark, field[unit].pace + 3 * INCH), "");
        }
        let follow = |field: &mut Field, question: Question| {
            Some(field.put(unit, field.follow(unit, mark, question.clue * INCH), ""))
        };
        if !self.act_moving(field, &text, follow) && is_owed {
            self.insist(unit, &text, follow);
        }
    }
}

/// In this game, a winner owes a pursuit of one enemy after another has been wiped out.
#[test]
fn a_winner_pursues_the_enemy_that_broke() {
    use provost_engine::{Dice, Ruleset, Simulator};
    let (simulator, mut dice) = (Simulator::of::<crate::Fantasy>(), Dice::new(42, 922));
    let armies = (simulator.set_up_lines)(&["red", "blue"], false, &mut dice);
    let set_up = format!("game fantasy-3.11\ncomplete\nplayer red\nplayer blue\n{armies}");
    let ruleset = Ruleset::built_in(crate::bench::BENCH.game, "fantasy-3.11").unwrap();
    let played = simulator.play(&provost_notation::parse(&set_up).0, &ruleset, false, &mut dice);
    assert!(played.is_ok(), "{played:?}");
}
