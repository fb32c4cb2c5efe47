//! Charges and their reactions.

use provost_engine::geometry::Answer;
use provost_engine::{
    Cell, Cx, Field, Flow, Goal, Held, Inches, Layout, Muster, Party, RuleId, Say, UnitId, say,
};

use super::contact::{FLANK, FRONT, LEFT, RIGHT, SIDES, side_index};
use super::distances::{self, Counting, Distance};
use super::leadership::Test;
use super::movement::Moved;
use super::turn::on_the_table;
use crate::Fantasy;
use crate::core_rules::{CHARGE, CHARGE_RANGE, FAILED_CHARGE, REACTIONS};
use crate::keys::{self, ARC, DISORDERED, INTO, RANGE, REDIRECT, ROLL, SIDE, SIGHT, TEST};
use crate::positions::{Footing, Journey, footing, footings};
use crate::scene::Scene;
use crate::vocabulary::{Moment, Quantity, Value};

/// The charge that may still be answered by shooting.
pub struct LastCharge {
    pub charger: Cell,
    pub target: Cell,
    /// 1 if it began too close for a volley, and 2 if within the charger's Movement.
    pub sudden: Cell,
    /// How near it came, in thousandths of an inch.
    pub nearest: Cell,
    /// How far its range fell short, in the same.
    pub shortfall: Cell,
    /// The dice that its target fled by, where a rule asks.
    pub flight_dice: Option<Cell>,
}

impl LastCharge {
    pub fn new(muster: &Muster, layout: &mut Layout) -> LastCharge {
        let [charger, target, nearest, shortfall] =
            ["charger", "unit charged", "charge's end", "charge's shortfall"]
                .map(|name| layout.cell(Field::control(name)));
        let sudden = layout.cell(Field::control("charge's start").up_to(2));
        let flight_dice = muster
            .could_read(Quantity::FlightDice)
            .then(|| layout.cell(Field::control("dice of the flight").up_to(6)));
        LastCharge { charger, target, sudden, nearest, shortfall, flight_dice }
    }

    pub fn is_by(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.get(self.charger) == unit.stored()
    }

    pub fn forget(&self, cx: &mut Cx) {
        [self.charger, self.target, self.sudden, self.nearest, self.shortfall]
            .into_iter()
            .for_each(|cell| cx.reset(cell, 0));
        if let Some(cell) = self.flight_dice {
            cx.reset(cell, 0);
        }
    }
}

pub(super) struct Charge {
    pub unit: UnitId,
    pub target: UnitId,
    /// False after a redirection, when details have to name the new target.
    pub is_first: bool,
    /// What its dice are added to.
    pace: i32,
    adds_dice: bool,
    pub distance: Option<Inches>,
    /// The inches of that by which the target has run.
    pub fled: i32,
    /// How far out `distance` may be: the tolerance, where only the positions give it.
    slack: i32,
    pub side: i32,
}

impl Charge {
    pub fn is_sudden(&self) -> bool {
        self.distance.is_some_and(|it| {
            it.0 + self.slack <= Inches::whole(self.pace + 1 + i32::from(self.adds_dice)).0
        })
    }

    /// Takes the distance and the side from the positions, or holds the log's to them.
    fn measure(&mut self, cx: &mut Cx, ours: &Footing, theirs: &Footing) -> Flow {
        let (rule, tolerance) = (CHARGE, cx.muster.tolerance().0);
        ours.must_see(cx, theirs, [self.unit, self.target], rule)?;
        match cx.facts().length(RANGE.by(rule).about(self.target, self.is_first)) {
            Some((declared, place)) => {
                cx.positions().agree(declared, ours.gap(theirs), place, rule)?
            }
            None => (self.distance, self.slack) = (Some(ours.gap(theirs)), tolerance),
        }
        let Some((own, block)) = ours.block.zip(theirs.block) else { return Ok(()) };
        let sides = block.sides_open_to(&own.front_rank(&ours.bases), tolerance);
        let sides: Vec<i32> = sides.into_iter().map(side_index).collect();
        let fits = |&it: &i32| it == self.side || self.side == FLANK && matches!(it, LEFT | RIGHT);
        if cx.facts().number(SIDE.by(rule).about(self.target, self.is_first)).is_none() {
            self.side = sides.get(cx.forks().option(sides.len())).copied().unwrap_or(FRONT);
        } else if let Some(&due) = sides.first().filter(|_| !sides.iter().any(fits)) {
            let (due, given) = (SIDES[due as usize], SIDES[self.side as usize]);
            cx.faults().breach(
                rule,
                say!("{} stands to the {} of {}, not the {}", self.unit, due, self.target, given),
            )?;
        }
        Ok(())
    }

    pub fn widen(&mut self, inches: i32) {
        self.distance = self.distance.map(|it| Inches((it.0 + Inches::whole(inches).0).max(0)));
    }
}

impl Fantasy {
    pub(super) fn charging(&self, unit: UnitId, target: UnitId) -> Scene<'_> {
        self.unit_when(unit, Moment::Charging).against(Party::unit(target).when(Moment::Charged))
    }

    pub(crate) fn charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        if let Some((rule, bar)) = self.may_support(cx, unit, target) {
            if let Some(why) = bar {
                cx.faults().gap(rule.id, why)?;
            }
            return self.charge_in_support(cx, unit, target, rule.id);
        }
        self.set_off(cx, unit, Moved::Charged, CHARGE)?;
        self.before_charging(cx, unit)?;
        if let Some(rule) = self.charging(unit, target).denied(cx, Value::Charge) {
            cx.faults().breach(rule.id, say!("{}: {} can't charge now", rule.printed, unit))?;
        } else if self.is_machine(unit) {
            cx.faults().breach(CHARGE, say!("{} is a war machine, so it can't charge", unit))?;
        } else if cx.get(self[unit].turn.balked) == target.stored() {
            cx.faults()
                .repeated(CHARGE, say!("{} has failed its test to charge {}", unit, target))?;
        } else if keys::denied(cx, &SIGHT, CHARGE) {
            cx.faults().breach(CHARGE, say!("{} can't see {}", unit, target))?;
        } else if keys::denied(cx, &ARC, CHARGE) {
            cx.faults().breach(CHARGE, say!("{} is outside the front arc of {}", target, unit))?;
        }
        let second = keys::units(cx, &REDIRECT, REACTIONS).first().copied();
        if cx.facts().number(DISORDERED.by(CHARGE)) == Some(1) {
            cx.set(self[unit].turn.disordered, true);
        }
        cx.reset(self.last_charge.charger, unit.stored());
        cx.reset(self.last_charge.target, second.unwrap_or(target).stored());
        cx.declared()?;
        let mut charge = self.declare(cx, unit, target, true)?;
        let mut is_declared = self.dares(cx, &charge)?;
        let mut fled = is_declared && self.announce(cx, &mut charge)?;
        if let Some(second) = second {
            if is_declared && !fled {
                cx.faults()
                    .breach(REACTIONS, say!("only a charge whose target flees is redirected"))?;
            }
            if self.tests(cx, Test::new(unit, Moment::Redirecting, TEST.by(REACTIONS)))? {
                let next = self.declare(cx, unit, second, false)?;
                if self.dares(cx, &next)? {
                    (charge, is_declared) = (next, true);
                    fled = self.announce(cx, &mut charge)?;
                }
            }
        }
        if !is_declared {
            cx.working().step(CHARGE, say!("{} declares no charge", unit));
            cx.reset(self[unit].turn.moved, Moved::Not as i32);
            cx.reset(self[unit].turn.balked, target.stored());
            self.last_charge.forget(cx);
            return Ok(());
        }
        cx.reset(self.last_charge.target, charge.target.stored());
        self.roll_charge(cx, &charge, fled)
    }

    /// Gives whether the target runs.
    fn announce(&self, cx: &mut Cx, charge: &mut Charge) -> Flow<bool> {
        self.charging(charge.unit, charge.target).happen(cx, Moment::Declared)?;
        self.react(cx, charge)
    }

    /// The rule by which a unit charges in the enemy's turn, at one that has reached its friend,
    /// and anything that keeps it from that.
    fn may_support(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
    ) -> Option<(Held, Option<Say>)> {
        let is_possible = self.could_have(cx, unit, Value::Aid)
            && cx.turns().active() == Some(cx.muster[target].player)
            && cx.is(self[target].turn.charged);
        is_possible
            .then(|| self.in_contact(cx, target))?
            .into_iter()
            .filter_map(|friend| {
                Some((self.supports(cx, unit, friend)?, self.bar_to_support(cx, unit, friend)))
            })
            .min_by_key(|support| support.1.is_some())
    }

    fn charge_in_support(&self, cx: &mut Cx, unit: UnitId, target: UnitId, rule: RuleId) -> Flow {
        self.enter(cx, super::turn::Phase::Charges)?;
        on_the_table(cx, unit, rule)?;
        if self.is_engaged(cx, unit) || cx.is(self[unit].fleeing) {
            cx.faults().gap(rule, say!("{} isn't free to support a friend", unit))?;
        }
        if let Some(side) = cx.facts().number(SIDE.by(CHARGE).about(target, true))
            && side != FLANK
            && self
                .in_contact(cx, target)
                .into_iter()
                .any(|friend| self.side(cx, friend, target) == side)
        {
            let side = SIDES[side as usize];
            cx.faults().gap(rule, say!("{} is already fighting to its {}", target, side))?;
        }
        self.spend_reaction(cx, unit)?;
        cx.declared()?;
        let charge = self.declare(cx, unit, target, true)?;
        match self.tests(cx, Test::new(unit, Moment::Supporting, TEST.by(rule)))?
            && self.dares(cx, &charge)?
        {
            true => self.roll_charge(cx, &charge, false),
            false => Ok(()),
        }
    }

    /// Takes a move into the enemies that `into:` names, as a charge that they can't answer.
    pub(super) fn run_into_enemies(&self, cx: &mut Cx, unit: UnitId, side: i32) -> Flow {
        for named in keys::units(cx, &INTO, CHARGE) {
            let enemy = self.host(cx, named);
            self.must_be_a_target(cx, unit, enemy, CHARGE)?;
            on_the_table(cx, enemy, CHARGE)?;
            if cx.is(self[enemy].fleeing) {
                self.run_down(cx, unit, enemy, CHARGE)?;
            } else {
                let side = cx.facts().number(SIDE.by(CHARGE).about(named, false)).unwrap_or(side);
                self.engage(cx, unit, enemy, side);
                self.note_charge(cx, unit, enemy);
            }
        }
        Ok(())
    }

    /// What a charge's dice are added to, and whether two of them count.
    pub(crate) fn charge_pace(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
    ) -> Flow<(i32, bool)> {
        let (pace, scene) = (self.pace(cx, unit, CHARGE)?, self.charging(unit, target));
        let adds_dice =
            pace >= 6 && cx.reading(Value::FastUnitsAdd) || scene.has(cx, Value::AddsDice);
        Ok((pace + scene.value(cx, Value::ChargeRange, 0), adds_dice))
    }

    fn declare(&self, cx: &mut Cx, unit: UnitId, target: UnitId, is_first: bool) -> Flow<Charge> {
        self.must_be_a_target(cx, unit, target, CHARGE)?;
        on_the_table(cx, target, CHARGE)?;
        let (pace, adds_dice) = self.charge_pace(cx, unit, target)?;
        let distance = cx.facts().length(RANGE.by(CHARGE).about(target, is_first)).map(|it| it.0);
        let side = cx.facts().number(SIDE.by(CHARGE).about(target, is_first)).unwrap_or(FRONT);
        let mut charge =
            Charge { unit, target, is_first, pace, adds_dice, distance, fled: 0, slack: 0, side };
        if let Some([ours, theirs]) = footings(cx, [unit, target], CHARGE) {
            charge.measure(cx, &ours, &theirs)?;
        }
        let most = Inches::whole(pace + if adds_dice { 12 } else { 6 });
        if let Some(distance) = charge.distance.filter(|it| it.0 - charge.slack > most.0) {
            cx.faults()
                .breach(CHARGE, say!("{} can charge {} at most, not {}", unit, most, distance))?;
        }
        let is_upon_it = charge
            .distance
            .is_some_and(|distance| distance.0 + charge.slack <= Inches::whole(pace).0);
        cx.reset(self.last_charge.sudden, i32::from(charge.is_sudden()) + i32::from(is_upon_it));
        Ok(charge)
    }

    fn roll_charge(&self, cx: &mut Cx, charge: &Charge, fled: bool) -> Flow {
        let (unit, target, scene) =
            (charge.unit, charge.target, self.charging(charge.unit, charge.target));
        let counting = Counting {
            dice: scene.value(cx, Value::ChargeDice, 2),
            best: 1 + usize::from(charge.adds_dice),
            needs_faces: !(charge.adds_dice && cx.reading(Value::ShortByBothDice)),
        };
        let counted = if charge.adds_dice { "to reach" } else { "on the highest die" };
        let goal =
            |distance: Inches| Goal::AtLeast((distance.rounded_up() - charge.pace).max(1), counted);
        let Distance { total: rolled, highest: short, first } =
            cx.rolls().towards(charge.distance.map(goal), |cx| {
                distances::roll(cx, &scene, Value::ChargeRolls, ROLL.by(CHARGE_RANGE), counting)
            })?;
        if first.zip(charge.distance).is_some_and(|(first, distance)| {
            Inches::whole(charge.pace + first).0 >= distance.0 + charge.slack
        }) {
            cx.faults().breach(
                CHARGE_RANGE,
                say!("the first roll reached {}, so it isn't re-rolled", target),
            )?;
        }
        let range = Inches::whole(charge.pace + rolled);
        cx.working().step(CHARGE_RANGE, say!("{} has a charge range of {}", unit, range));
        let arrives = match charge.distance {
            Some(distance) if charge.slack > 0 => cx.positions().within(distance, range),
            Some(distance) => range >= distance,
            None => {
                cx.forks().trust();
                (cx.forks().option(2) == 0) != fled
            }
        };
        if !arrives || cx.alive(target) == 0 {
            cx.working().step(
                FAILED_CHARGE,
                say!("the charge falls short, and {} moves {}\"", unit, short),
            );
            // Both sides shoot before the target runs.
            let gap = |closed: i32| {
                charge.distance.map_or(0, |distance| {
                    distance.0 - charge.slack - Inches::whole(charge.fled + closed).0
                })
            };
            cx.reset(self.last_charge.nearest, gap(short));
            cx.reset(self.last_charge.shortfall, gap(charge.pace + rolled));
            // If the players moved it in all the same, the combat is fought on the side that it chose.
            if cx.is_claimed(self[unit].engaged.cell(target.index()), 1) {
                cx.set(self[unit].sides.cell(target.index()), charge.side);
                cx.set(self[target].sides.cell(unit.index()), FRONT);
            }
            if !self.is_engaged(cx, target) && cx.is(self[target].turn.charged) {
                cx.set(self[target].turn.charged, false);
            }
            let start = footing(cx, unit);
            self.displace(cx, unit, true, short)?;
            if let Some(journey) = Journey::since(cx, unit, start).filter(|_| !arrives) {
                journey.keep_to(cx, unit, short, FAILED_CHARGE)?;
            }
        } else if fled {
            self.run_down(cx, unit, target, REACTIONS)?;
            if self.models_left(cx, target) == 0 {
                cx.reset(self[unit].turn.may_reform, true);
            }
            self.displace(cx, unit, true, charge.pace + rolled)?;
        } else {
            cx.working().step(CHARGE, say!("{} reaches {}", unit, target));
            self.engage(cx, unit, target, charge.side);
            self.run_into_enemies(cx, unit, FRONT)?;
            self.note_charge(cx, unit, target);
            self.displace(cx, unit, true, -target.stored())?;
            if self.is_sent(cx, target, false) && !cx.is(self[target].turn.charged) {
                // Where the charger can't close the gap, its target does.
                self.relocate(cx, target, false)?;
            }
            if let Some([ours, theirs]) = footings(cx, [unit, target], CHARGE)
                && let gap = ours.hull_gap(&theirs)
                && cx.at_most(gap, Inches(0)) == Answer::No
            {
                cx.faults().breach(
                    CHARGE,
                    say!("{} reaches {}, but ends {} from it", unit, target, gap),
                )?;
            }
        }
        Ok(())
    }
}
