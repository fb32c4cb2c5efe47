//! How far a unit may go in a move of any kind.

use super::measure::Gap;
use crate::Heresy;
use crate::action::Gait;
use crate::core_rules::{JOINING, MOVEMENT, RESERVES, TERRAIN};
use crate::keys::{self};
use crate::model::{Is, Model, withered};
use crate::vocabulary::{Fact, Moment, Value};
use provost_engine::terms::Moments;
use provost_engine::{Cx, Flow, Inches, Party, RuleId, Situation, UnitId, say};

/// A model's Movement and Initiative as they stand.
#[derive(Clone, Copy)]
pub struct Pace {
    pub is: Is,
    pub movement: Option<i32>,
    pub initiative: Option<i32>,
}

/// What a move is, for checking its length.
#[derive(Clone, Copy)]
pub struct Way {
    pub rule: RuleId,
    pub gait: Gait,
    pub inches: Option<Inches>,
    /// Whether difficult ground slows it.
    pub is_slowed: bool,
}

impl Heresy {
    /// The pace of each kind of living model in a unit and its leaders.
    pub(crate) fn paces(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        moments: Moments,
    ) -> smallvec::SmallVec<[Pace; 6]> {
        let mut paces = smallvec::SmallVec::new();
        for member in self
            .band(cx, unit)
            .into_iter()
            .filter(|&member| member == unit || self[unit].joined.is_none())
        {
            let [slow, dull] = [withered::MOVEMENT, withered::INITIATIVE]
                .map(|it| i32::from(self.is_withered(cx, member, it)));
            for (group, model, _) in self.living(cx, member) {
                let (context, models) =
                    (self.context(), Party::group(member, group).during(moments));
                let mut value = |value: Value, base: Option<i32>, lost: i32| {
                    Some(cx.rules().value(value, (base? - lost).max(0), &context.of(models)))
                };
                paces.push(Pace {
                    is: model.is,
                    movement: value(Value::Movement, model.movement, slow),
                    initiative: value(Value::Initiative, model.initiative, dull),
                });
            }
        }
        if !cx.is_complete() && self[unit].joined.is_none() && !self[unit].can_be(Is::VEHICLE) {
            paces.extend(self.suppose_a_faster_leader(cx, unit, &paces));
        }
        paces
    }

    /// A partial log may leave out that a leader has joined the unit.
    fn suppose_a_faster_leader(&self, cx: &mut Cx, unit: UnitId, own: &[Pace]) -> Option<Pace> {
        let muster = cx.muster;
        let friends = self.joiners.iter().filter(|&&it| muster[it].player == muster[unit].player);
        let models = friends.flat_map(|&leader| &self[leader].models);
        let is_faster = |model: &&Model| {
            own.iter().all(|it| it.movement < model.movement || it.initiative < model.initiative)
        };
        let faster: Vec<&Model> = models.filter(is_faster).collect();
        if faster.is_empty() {
            return None;
        }
        let why = say!("this fits only if a leader joined {}, which the log doesn't say", unit);
        let Model { is, movement, initiative, .. } =
            *faster[cx.forks().suppose(1 + faster.len(), JOINING, why).checked_sub(1)?];
        Some(Pace { is, movement, initiative })
    }

    /// Moves a unit. The stated distance is the farthest that any model went, so the fastest sets
    /// the limit.
    pub(super) fn travel(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        way: Way,
        allowance: impl Fn(Pace) -> Option<i32>,
    ) -> Flow {
        let ground = cx.facts().number(keys::TERRAIN.by(TERRAIN)).unwrap_or(0);
        let (context, moments) =
            (self.context(), way.gait.moments().and_if(way.rule == RESERVES, Moment::Arriving));
        let (paces, moving) =
            (self.paces(cx, unit, moments), context.of(Party::unit(unit).during(moments)));
        let moved = self.relocate(cx, unit)?;
        if let Some((stated, moved)) =
            way.inches.zip(moved.as_ref()).filter(|it| it.0 < it.1.farthest)
        {
            cx.positions().agree(stated, moved.farthest, moved.place, way.rule)?;
        }
        let mut is_short = false;
        let stated = way.inches.map(|inches| Gap { inches, is_measured: false });
        match stated.or(moved.as_ref().map(|it| Gap { inches: it.farthest, is_measured: true })) {
            None => {
                cx.forks().trust();
                cx.working().step(way.rule, say!("{} moves", unit));
            }
            Some(length) => {
                let most = paces.into_iter().try_fold(0, |most, it| Some(allowance(it)?.max(most)));
                let most = cx.faults().require(
                    most,
                    way.rule,
                    say!("{} lacks the M or I that sets its move", unit),
                )?;
                let most = (most + cx.rules().value(Value::Distance, 0, &moving)).max(0);
                let is_rough = ground > 0
                    || moved.is_some_and(|moved| {
                        way.inches.is_none_or(|it| it <= moved.farthest)
                            && self.crossed_difficult_ground(cx, &moved)
                    });
                let most = if way.is_slowed && is_rough && self.is_slowed(cx, &moving) {
                    (most - 2).max(0)
                } else {
                    most
                };
                is_short = length.inches.rounded_up() < most;
                if length.is_over(cx, most) {
                    let say = say!("{} can move {}\", not {}", unit, most, length.inches);
                    if (way.rule, way.gait) == (MOVEMENT, Gait::Move) {
                        cx.faults().hint("a Rush is written `rush UNIT INCHES`");
                    }
                    // A faster leader may have joined it, in a log that leaves that out.
                    let is_leaders = |it: &UnitId| {
                        cx.facts().units_under(&provost_engine::TO).any(|named| named == *it)
                    };
                    if self.joiners.iter().any(is_leaders) {
                        cx.faults().gap(way.rule, say)?
                    } else {
                        cx.faults().breach(way.rule, say)?
                    }
                }
                cx.working()
                    .step(way.rule, say!("{} moves {} of up to {}\"", unit, length.inches, most));
            }
        }
        let is_outflanking =
            way.rule == RESERVES && cx.get(self[unit].turn.arrived) == super::reserves::OUTFLANKED;
        self.check_standing(cx, unit, way.rule, if is_outflanking { 7 } else { 1 })?;
        if ground == 2
            || way.inches != Some(Inches(0))
                && cx.rules().given(Value::DangerousTests, &moving).is_some()
        {
            self.brave_dangerous_ground(cx, unit)?;
        }
        match way.gait {
            _ if way.rule == RESERVES => self.happen(cx, Moment::AfterArriving, &moving),
            Gait::Consolidate => self.happen(cx, Moment::Consolidated, &moving),
            // A move that a rule has given is made even if it goes nowhere.
            gait if way.inches != Some(Inches(0))
                || (way.rule, gait) == (MOVEMENT, Gait::Reposition) =>
            {
                self.after_moving(cx, moving.own, is_short.then_some(Fact::StoppedShort))
            }
            _ => Ok(()),
        }
    }

    fn is_slowed(&self, cx: &mut Cx, moving: &Situation) -> bool {
        let usual = !self.all(cx, moving.own.unit, Is::ANTIGRAV.or(Is::FLYER));
        let is_slowed = cx.rules().is_on(Value::BeSlowed, usual, moving).0;
        if is_slowed {
            cx.working().step(TERRAIN, say!("difficult ground takes 2\" off the move"));
        }
        is_slowed
    }
}
