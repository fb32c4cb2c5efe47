//! Reaction points, and the reactions that shoot.

use provost_engine::{Arg, Cx, Flow, Lack, Muster, Party, Row, Situation, UnitId, number, say};

use super::turn::Phase;
use crate::Heresy;
use crate::action::{Attack, Occasion};
use crate::core_rules::{INTERCEPT, OVERWATCH, REACTIONS, RETURN_FIRE, STATUSES};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Use, Value};
use crate::witness::Context;

const MOST_POINTS: i32 = 4;

/// The number in `meta points`, however its thousands are written.
pub fn points_limit(muster: &Muster) -> Option<i32> {
    let (text, _) = muster.meta("points")?;
    let text = text.to_lowercase();
    let digits: String =
        text.chars().filter(|it| !matches!(it, ',' | '.' | '\'') && !it.is_whitespace()).collect();
    number::count(digits.trim_end_matches("points").trim_end_matches("pts"))
}

fn allotment(points: i32) -> i32 {
    match points {
        ..=1500 => 1,
        1501..=3500 => 2,
        3501..=5000 => 3,
        _ => MOST_POINTS,
    }
}

impl Heresy {
    pub(super) fn begin_reaction(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let Attack { unit, target, occasion, .. } = *attack;
        let (rule, wanted) = match occasion {
            Occasion::ReturnFire => (RETURN_FIRE, "shot at it"),
            Occasion::Intercept => (INTERCEPT, "arrived"),
            _ => (OVERWATCH, "charged it"),
        };
        if !self.is_provoked(cx, attack) {
            if cx.turns().opened_mid_turn() && !cx.turns().has_begun() {
                cx.forks().trust();
            } else {
                cx.faults().gap(
                    rule,
                    say!("{} can do this only when {} has just {}", unit, target, wanted),
                )?;
            }
        }
        // If a leader's joining is left out, so is which of the fallen fell in this attack.
        if occasion == Occasion::ReturnFire
            && self.joiners.iter().any(|&it| cx.peek(self[it].turn.shot) != 0)
        {
            cx.forks().unless_unlogged(rule)?;
        }
        let standing = self.firing_models(cx, attack);
        if standing == cx.wounds(unit) {
            cx.take_as_logged(unit);
            self.exposed(cx, unit, rule)?;
        }
        // The charge that Overwatch answers may already be logged as made.
        if let Some(enemy) = self
            .locked_with(cx, unit)
            .filter(|&enemy| enemy != target || occasion != Occasion::Overwatch)
        {
            cx.faults().gap(REACTIONS, say!("{} is locked in combat with {}", unit, enemy))?;
        }
        if occasion == Occasion::Overwatch {
            self.use_volley(cx, unit, target)?;
        }
        self.spend_reaction(cx, Party::unit(unit), Some(target), occasion)?;
        cx.working().step(rule, say!("{} reacts to {}, and counts as Stationary", unit, target));
        Ok(())
    }

    pub(super) fn is_provoked(&self, cx: &mut Cx, attack: &Attack) -> bool {
        let Attack { unit, target, occasion, .. } = *attack;
        let is_latest = cx.get(self.provoker) == target.stored();
        match occasion {
            Occasion::Intercept => {
                cx.is(self[target].turn.arrived) && cx.turns().phase() <= Phase::Reserves as usize
            }
            _ => {
                cx.get(self[unit].turn.attacked_by) == target.stored()
                    && is_latest
                    && (cx.turns().phase() == Phase::Attack as usize)
                        == (occasion == Occasion::ReturnFire)
            }
        }
    }

    /// Casualties are removed only after Return Fire, so the fallen still shoot.
    pub(super) fn firing_models(&self, cx: &mut Cx, attack: &Attack) -> Row {
        let answers = match attack.occasion {
            Occasion::ReturnFire => self.is_provoked(cx, attack),
            // Some advanced reactions come before the casualties are removed, and some after.
            Occasion::Answer => {
                cx.forks().once(("the fallen fire", attack.unit), |cx| cx.forks().option(2)) == 0
            }
            _ => false,
        };
        if answers { self[attack.unit].standing } else { cx.wounds(attack.unit) }
    }

    /// Whether a unit had a status when it began to shoot. Those that an attack gives come after
    /// the Return Fire that answers it.
    pub(crate) fn had(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        status: Status,
        occasion: Occasion,
    ) -> bool {
        self.has(cx, unit, status)
            && (!occasion.answers_fire() || cx.get(self[unit].turn.just_gained) & status.bit() == 0)
    }

    /// Pays for a core reaction, unless it is being made as an advanced one, which has paid.
    pub(crate) fn spend_reaction(
        &self,
        cx: &mut Cx,
        reactor: Party,
        enemy: Option<UnitId>,
        occasion: Occasion,
    ) -> Flow {
        match cx.is_using(Use::Reaction, reactor.unit) {
            true => Ok(()),
            false => self.pay_for_reaction(cx, reactor, enemy, occasion, 1),
        }
    }

    /// An advanced reaction is that of a unit and its leaders together.
    pub(super) fn pay_for_an_advanced_reaction(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        enemy: Option<UnitId>,
        occasion: Occasion,
        cost: i32,
    ) -> Flow {
        let band = self.band(cx, unit);
        if !cx.is(self[unit].turn.reacted)
            && let Some(&other) = band.iter().find(|&&other| cx.is(self[other].turn.reacted))
        {
            cx.faults().gap(
                REACTIONS,
                say!("{} is one unit with {}, which has already reacted", unit, other),
            )?;
        }
        self.pay_for_reaction(cx, Party::unit(unit), enemy, occasion, cost)?;
        band.into_iter().for_each(|member| cx.reset(self[member].turn.reacted, true));
        Ok(())
    }

    /// Checks that a unit may react, and pays for it.
    fn pay_for_reaction(
        &self,
        cx: &mut Cx,
        reactor: Party,
        enemy: Option<UnitId>,
        occasion: Occasion,
        cost: i32,
    ) -> Flow {
        let (unit, context) =
            (reactor.unit, Context { occasion: Some(occasion), ..self.context() });
        let reacting = context.unit(unit, Moment::Reacting).against(enemy.map(Party::unit));
        let player = cx.muster[unit].player;
        if cx.turns().active() == Some(player) {
            cx.faults().foul(REACTIONS, say!("{} can't react in its own turn", unit))?;
        }
        for status in [Status::Stunned, Status::Routed] {
            if self.had(cx, unit, status, occasion) {
                cx.faults()
                    .breach(STATUSES, say!("{} is {} and can't react", unit, status.name()))?;
            }
        }
        let usual = !self.any(cx, unit, Is::AUTOMATA.or(Is::FLYER));
        match cx.rules().is_on(Value::React, usual, &reacting) {
            (false, Some(by)) => cx
                .faults()
                .breach(by.id, say!("with {}, {} can't make this reaction", by.printed, unit))?,
            (false, None) if self[unit].can_be(Is::FLYER) => cx
                .faults()
                .breach(REACTIONS, say!("{} is a flyer, and can't make this reaction", unit))?,
            (false, None) => {
                cx.faults().breach(REACTIONS, say!("{} has Automata and can't react", unit))?
            }
            (true, _) => {}
        }
        if cx.is(self[unit].turn.reacted) {
            cx.faults().repeated(REACTIONS, say!("{} has already reacted this turn", unit))?;
        }
        // A joined model reacts with its unit, for the same point.
        let along = self
            .band(cx, unit)
            .into_iter()
            .any(|other| other != unit && cx.is(self[other].turn.reacted));
        cx.reset(self[unit].turn.reacted, true);
        if along {
            return Ok(());
        }
        let paying = Situation { own: reactor.when(Moment::Reacting), ..reacting };
        let cost = cx.rules().value(Value::ReactionCost, cost, &paying);
        self.happen(cx, Moment::Reacts, &reacting)?;
        self.spend_points(cx, &reacting, cost)
    }

    pub(super) fn spend_points(&self, cx: &mut Cx, reacting: &Situation, cost: i32) -> Flow {
        if cost == 0 {
            return Ok(());
        }
        let player = cx.muster[reacting.own.unit].player;
        let spent = cx.get(self.reactions[player.index()]) + cost;
        cx.set(self.reactions[player.index()], spent);
        let bonus =
            if spent > 1 { cx.rules().value(Value::ReactionPoints, 0, reacting) } else { 0 };
        let most = self.points.map_or(MOST_POINTS, allotment) + bonus;
        if spent > most {
            let points = Arg::Count(most, "reaction point");
            let say = say!("{} has {} a turn, and none is left", player, points);
            // A model that reacted along with its unit paid nothing, if the log leaves out their joining.
            match self.joiners.iter().any(|&it| cx.peek(self[it].turn.reacted) != 0) {
                true => cx.faults().gap(REACTIONS, say)?,
                false => cx.faults().breach(REACTIONS, say)?,
            }
        } else if spent > 1 + bonus && self.points.is_none() {
            cx.faults().hint("give the game's size with `meta points: 3000`");
            cx.faults().unchecked(
                Lack::Fact,
                REACTIONS,
                say!("whether {} has {} reaction points hangs on the game's size", player, spent),
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    const ARMIES: &str = "
        unit one: ada, 1 legionary with krak
        unit two: ada, 1 legionary with krak
        unit left: bo, 5 legionary with krak
        unit right: bo, 5 legionary with krak";
    const MISS: &str = "with krak\nhit: 1";
    const VOLLEY: &str = "hit: 1 1 1 2 2";

    fn exchanges(points: &str, second: &str, mark: &str) -> String {
        format!(
            "{ARMIES}
             {points}
             turn 1 ada
             shoot one at left {MISS}
             return-fire left at one with krak
               {VOLLEY}
             shoot two at {second} {MISS}
             return-fire {second} at two with krak {mark}
               {VOLLEY}"
        )
    }

    #[test]
    fn the_games_size_sets_the_reaction_points() {
        check(&exchanges("meta points: 1,501", "right", ""));
        check(&exchanges("meta points: 1500", "right", "# breach: heresy.reactions"));
        check(&exchanges("", "right", "# unchecked"));
    }

    #[test]
    fn a_unit_reacts_once_a_turn() {
        check(&exchanges("meta points: 3000", "left", "# breach: heresy.reactions"));
    }

    #[test]
    fn return_fire_answers_the_attack_just_made_on_that_unit() {
        let attack = format!("{ARMIES}\nturn 1 ada\nshoot one at left {MISS}");
        check(&format!("{attack}\nreturn-fire right at one with krak  # breach\n{VOLLEY}"));
        check(&format!("{attack}\nreturn-fire left at two with krak  # breach\n{VOLLEY}"));
        check(&format!(
            "{attack}\nshoot two at right {MISS}\nreturn-fire left at one with krak  # breach\n{VOLLEY}"
        ));
    }

    #[test]
    fn a_stunned_unit_does_not_react_but_one_stunned_by_that_attack_does() {
        check(&format!(
            "{ARMIES}\nstate left stunned\nturn 1 ada\nshoot one at left {MISS}
             return-fire left at one with krak  # breach: heresy.statuses\n{VOLLEY}"
        ));
        check(&format!(
            "{ARMIES}
             unit tank: bo, 1 rhino with bolter
             turn 1 ada
             shoot one at tank with krak
               facing: rear
               hit: 3
               pen: 4
               glance: 1
               => tank stunned
             return-fire tank at one with bolter
               hit: 1 2"
        ));
    }

    #[test]
    fn a_wiped_out_unit_still_returns_fire_and_causes_no_check() {
        check(
            "unit four: ada, 4 legionary with krak
             unit lone: bo, 1 legionary with krak
             turn 1 ada
             shoot four at lone with krak
               hit: 3 1 1 1
               wound: 2
               => lone left 0
             return-fire lone at four with krak
               hit: 3
               wound: 2
               => four lost 1
             turn 1 bo",
        );
    }

    #[test]
    fn a_bonus_for_standing_still_can_put_a_gun_past_defensive() {
        let reaction = |items: &str, mark: &str| {
            format!(
                "{ARMIES}
                 weapon cannon: R 36, FP 1, RS 6, AP 4, D 1, Heavy (RS){items}
                 unit tank: bo, 1 rhino with cannon
                 turn 1 ada
                 shoot one at tank {MISS}
                 return-fire tank at one with cannon {mark}
                   hit: 1"
            )
        };
        check(&reaction("", "# breach: heresy.reactions"));
        check(&reaction(", Mount (Sponson)", ""));
    }

    #[test]
    fn an_intercept_needs_an_arrival_and_fires_snap_shots() {
        check(&format!(
            "{ARMIES}\nturn 2 ada\narrive one\nintercept left at one with krak\nhit: 4 4 4 3 3\n=> nothing"
        ));
        check(&format!(
            "{ARMIES}\nturn 2 ada\nmove one 3\nintercept left at one with krak  # breach\n{VOLLEY}"
        ));
    }
}
