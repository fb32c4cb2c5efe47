//! Embarking and disembarking, and what follows when a unit is destroyed.

use provost_engine::{Arg, Cell, Cx, Flow, Held, Inches, Lack, Party, UnitId, say};

use super::travel::Way;
use super::turn::Phase;
use crate::Heresy;
use crate::action::Gait;
use crate::core_rules::{STATUSES, TRANSPORTS};
use crate::keys::RANGE;
use crate::model::Is;
use crate::squad::moved;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

impl Heresy {
    /// The transport that a unit, or the unit that it has joined, is in.
    pub(crate) fn transport(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        let host = self.host(cx, unit);
        UnitId::from_stored(cx.get(self[host].aboard))
            .filter(|&transport| cx.alive_before(transport) > 0)
    }

    pub(crate) fn passengers(&self, cx: &mut Cx, transport: UnitId) -> Option<UnitId> {
        if !self[transport].can_be(Is::VEHICLE) {
            return None;
        }
        cx.muster
            .units()
            .find(|&unit| cx.get(self[unit].aboard) == transport.stored() && cx.survives(unit))
    }

    /// The room that a unit and its leaders take up, and the rule that makes any model bulky.
    pub(crate) fn bulk(&self, cx: &mut Cx, unit: UnitId) -> (i32, Option<Held>) {
        let (mut total, mut bulky) = (0_i32, None);
        for member in self.band(cx, unit) {
            for (group, _, count) in self.living(cx, member) {
                let changes = cx
                    .rules()
                    .changes(Value::Size, &self.context().of(Party::group(member, group)));
                total = total.saturating_add(count.saturating_mul(changes.on(1)));
                bulky = bulky.or(changes.by());
            }
        }
        (total, bulky)
    }

    pub(crate) fn size_of(&self, cx: &mut Cx, unit: UnitId, group: usize) -> i32 {
        cx.rules().changes(Value::Size, &self.context().of(Party::group(unit, group))).on(1)
    }

    pub(crate) fn embark(&self, cx: &mut Cx, unit: UnitId, transport: UnitId) -> Flow {
        self.begin_boarding(cx, unit)?;
        self.exposed(cx, unit, TRANSPORTS)?;
        self.on_the_table(cx, transport, TRANSPORTS)?;
        self.out_of_combat(cx, unit, TRANSPORTS)?;
        let said = self.said_of_boarding(cx, unit, transport);
        if cx.muster[unit].player != cx.muster[transport].player {
            // A rule that lets enemies in may say how the transport is captured.
            let say = say!("{} is the enemy's", transport);
            if said.is_some_and(|said| said.0) {
                cx.faults().breach(TRANSPORTS, say)
            } else {
                cx.faults().foul(TRANSPORTS, say)
            }?;
        } else if !cx.muster.are_of_one_faction(unit, transport) {
            cx.faults().breach(TRANSPORTS, say!("{} carries only its own faction", transport))?;
        }
        if let Some((false, by)) = said {
            cx.faults()
                .breach(by.id, say!("with {}, {} can't board {}", by.printed, unit, transport))?;
        }
        if !self.any(cx, transport, Is::TRANSPORT)
            || said.is_none() && !self.all(cx, unit, Is::INFANTRY.or(Is::PARAGON))
        {
            cx.faults()
                .breach(TRANSPORTS, say!("only infantry embark, and only in a Transport"))?;
        }
        if let Some(other) = self.passengers(cx, transport).filter(|&other| {
            other != unit
                && cx
                    .rules()
                    .given(Value::CarrySeveral, &self.context().unit(transport, Moment::Carrying))
                    .is_none()
        }) {
            cx.faults().gap(TRANSPORTS, say!("{} already carries {}", transport, other))?;
        }
        match self.distance(cx, RANGE.by(TRANSPORTS), unit, transport)? {
            Some(range) if range.is_over(cx, 2) => {
                cx.faults().breach(TRANSPORTS, say!("{} is over 2\" from {}", unit, transport))?
            }
            Some(_) => {}
            None => cx.forks().trust(),
        }
        self.check_room(cx, unit, transport)?;
        let host = self.host(cx, unit);
        cx.reset(self[host].aboard, transport.stored());
        cx.set(self[host].turn.moved, moved::MOVED);
        self.take_off_the_table(cx, unit);
        cx.working().step(TRANSPORTS, say!("{} is aboard {}", unit, transport));
        Ok(())
    }

    fn said_of_boarding(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        transport: UnitId,
    ) -> Option<(bool, Held)> {
        let carrier = Party::unit(transport).when(Moment::Carrying);
        cx.rules()
            .said(Value::Embark, &self.context().unit(unit, Moment::Embarking).against(carrier))
    }

    fn check_room(&self, cx: &mut Cx, unit: UnitId, transport: UnitId) -> Flow {
        let (mut bulk, bulky) = self.bulk(cx, unit);
        for other in cx
            .muster
            .units()
            .filter(|&other| other != unit && cx.muster.could_change(Value::CarrySeveral))
            .collect::<Vec<_>>()
        {
            bulk += if cx.get(self[other].aboard) == transport.stored() {
                self.bulk(cx, other).0
            } else {
                0
            };
        }
        if let Some(held) = bulky {
            cx.working().fired(
                held.id,
                say!("with {}, {} takes up {}", held.printed, unit, Arg::Count(bulk, "place")),
            );
        }
        let room = self.living(cx, transport).first().and_then(|group| group.1.capacity);
        match room.map(|room| {
            cx.rules().value(
                Value::Capacity,
                room,
                &self.context().unit(transport, Moment::Carrying),
            )
        }) {
            Some(room) if bulk > room => cx.faults().gap(
                TRANSPORTS,
                say!("{} needs {} places, and {} has {}", unit, bulk, transport, room),
            )?,
            Some(_) => {}
            None => cx.faults().unchecked(
                Lack::Characteristic,
                TRANSPORTS,
                say!("{} has no Capacity that can be read", transport),
            ),
        }
        Ok(())
    }

    pub(crate) fn disembark(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        if self.is_leaving_a_wreck(cx, unit) {
            return self.leave_a_wreck(cx, unit, inches);
        }
        self.begin_boarding(cx, unit)?;
        self.on_the_table(cx, unit, TRANSPORTS)?;
        let (host, transport) = (self.host(cx, unit), self.transport(cx, unit));
        if transport.is_none() {
            cx.faults().gap(TRANSPORTS, say!("{} isn't aboard a transport", unit))?;
        } else if cx.get(self[host].turn.moved) > moved::HELD {
            cx.faults().repeated(TRANSPORTS, say!("{} has already moved this turn", unit))?;
        }
        if let Some(transport) = transport {
            if cx.get(self[transport].turn.moved) == moved::RUSHED {
                cx.faults().breach(
                    TRANSPORTS,
                    say!("{} rushed, so nobody leaves it this turn", transport),
                )?;
            }
            cx.reset(self[transport].turn.unloaded, true);
            let context = self.context();
            self.happen(
                cx,
                Moment::PassengerLeaves,
                &context.of(Party::unit(transport)).against(Party::unit(unit)),
            )?;
        }
        let ramp = transport.and_then(|transport| {
            cx.rules().given(
                Value::PassengersCharge,
                &self.context().unit(transport, Moment::Carrying).against(Party::unit(unit)),
            )
        });
        cx.reset(self[host].aboard, 0);
        cx.reset(
            self[host].turn.disembarked,
            if ramp.is_some() || transport.is_none() { 1 } else { 2 },
        );
        for member in self.band(cx, unit) {
            cx.reset(self[member].turn.moved, moved::MOVED);
        }
        cx.reset(self.provoker, host.stored());
        cx.declared()?;
        self.travel(
            cx,
            unit,
            Way { rule: TRANSPORTS, gait: Gait::Disembark, inches, is_slowed: true },
            |pace| pace.movement,
        )
    }

    /// A partial log may leave out that the unit was aboard.
    fn is_leaving_a_wreck(&self, cx: &mut Cx, unit: UnitId) -> bool {
        if cx.is(self[unit].turn.spilled) {
            return self.transport(cx, unit).is_none();
        }
        let (muster, player) = (cx.muster, cx.muster[unit].player);
        let why =
            say!("this fits only if {} was aboard the wreck, which the log doesn't say", unit);
        !cx.is_complete()
            && cx.turns().active().is_some_and(|active| active != player)
            && muster.units().any(|other| {
                let turn = &self[other].turn;
                muster[other].player == player
                    && self[other].can_be(Is::TRANSPORT)
                    && (cx.is(turn.attacked_by) || cx.is(turn.struck_at))
                    && !cx.survives(other)
            })
            && cx.forks().suppose(2, TRANSPORTS, why) == 1
    }

    /// An Emergency Disembarkation belongs to no turn or phase, and isn't the unit's move.
    fn leave_a_wreck(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        cx.reset(self[unit].turn.spilled, 0);
        cx.declared()?;
        cx.working().step(TRANSPORTS, say!("{} makes an Emergency Disembarkation", unit));
        if inches > Some(Inches(0)) {
            cx.faults().hint("leave the distance out");
            let why = say!("{} is set down against the wreck, so it has no move to measure", unit);
            cx.faults().unchecked(Lack::Fact, TRANSPORTS, why);
        }
        self.relocate(cx, unit)?;
        self.check_standing(cx, unit, TRANSPORTS, 1)
    }

    fn begin_boarding(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.own_turn(cx, unit)?;
        self.enter(cx, Phase::Move)?;
        for status in [Status::Pinned, Status::Routed] {
            if self.has(cx, unit, status) {
                cx.faults()
                    .breach(STATUSES, say!("{} is {} and can't move", unit, status.name()))?;
            }
        }
        Ok(())
    }

    pub(super) fn empty_wreck(&self, cx: &mut Cx, unit: UnitId) {
        let is_wrecked = self[unit].can_be(Is::VEHICLE)
            && cx.has_changed(cx.wounds(unit).whole())
            && !cx.survives(unit);
        while let Some(passengers) = is_wrecked.then(|| self.passengers(cx, unit)).flatten() {
            cx.reset(self[passengers].aboard, 0);
            for member in self.band(cx, passengers) {
                cx.reset(self[member].turn.spilled, true);
            }
            cx.working().step(TRANSPORTS, say!("{} climbs out of the wreck", passengers));
            self.owe_at_once(cx, passengers, Status::Pinned, TRANSPORTS);
        }
    }

    /// Whether a unit could embark in an empty transport.
    pub(crate) fn fits_aboard(&self, cx: &mut Cx, unit: UnitId, transport: UnitId) -> bool {
        let (bulk, _) = self.bulk(cx, unit);
        self.all(cx, unit, Is::INFANTRY)
            && cx.muster.are_of_one_faction(unit, transport)
            && self.living(cx, transport).iter().any(|group| group.1.capacity >= Some(bulk))
            && self.said_of_boarding(cx, unit, transport).is_none_or(|said| said.0)
    }

    /// What [`Heresy::settle_losses`] can change, besides the points for the kill.
    pub(super) fn writes_of_its_loss(&self, cx: &Cx, unit: UnitId) -> Vec<Cell> {
        let mut cells = Vec::from_iter(self[unit].explodes.map(|_| self[unit].explosion));
        for other in &self.squads {
            if cx.peek(other.aboard) == unit.stored() {
                cells.extend([
                    other.aboard,
                    other.turn.spilled,
                    other.checks[Status::Pinned as usize],
                ]);
            }
        }
        for leader in cx.companions(unit).into_iter().filter(|&other| self[other].joined.is_some())
        {
            for foe in self.possible_opponents(cx, unit) {
                cells.push(self[leader].engaged.cell(foe.index()));
                cells.push(self[foe].engaged.cell(leader.index()));
            }
        }
        cells
    }

    /// Notes what follows if the action has destroyed a unit.
    pub(super) fn settle_losses(&self, cx: &mut Cx, unit: UnitId, by: Option<UnitId>) {
        if !cx.has_changed(cx.wounds(unit).whole()) {
            return;
        }
        self.owe_explosion(cx, unit);
        if cx.survives(unit) {
            return;
        }
        self.excuse_checks(cx, unit);
        self.empty_wreck(cx, unit);
        self.hand_over_combat(cx, unit);
        self.note_kill(cx, unit, by);
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_transport_takes_one_unit_of_infantry_that_fits() {
        check(
            "turn 1 bo\nmove tactical 4\nembark tactical in carrier\n=> tactical embarked carrier",
        );
        check("turn 1 bo\nembark tactical in carrier\nembark guard in carrier  # breach");
        check("turn 1 bo\nembark tactical in carrier  # breach\nrange: 3");
        check("unit many: bo, 13 legionary\nturn 1 bo\nembark many in carrier  # breach");
        check("unit ancient: bo, 1 dreadnought\nturn 1 bo\nembark ancient in carrier  # breach");
    }

    #[test]
    fn passengers_neither_shoot_nor_are_shot_until_they_disembark() {
        let (aboard, volley) = (
            "unit foe: ada, 5 legionary\nstate tactical embarked carrier",
            "shoot tactical at foe with bolter",
        );
        check(&format!("{aboard}\nturn 1 bo\n{volley}  # breach\nhit: 0 of 20"));
        check(&format!("{aboard}\nturn 1 bo\ndisembark tactical 7\n{volley}\nhit: 0 of 20"));
        check(&format!("{aboard}\nturn 1 bo\ndisembark tactical 3\nmove tactical 3  # breach"));
        shot("R 24, FP 1, RS 4, AP 5, D 1", aboard, "tactical # breach", "hit: 1 1");
    }

    #[test]
    fn a_wreck_puts_its_passengers_out_to_check_their_cool() {
        let (gun, aboard) = ("R 24, FP 1, RS 10, AP 2, D 5", "state tactical embarked carrier");
        let wreck = "hit: 3 1\npen: 6\n=> carrier dead, tactical not embarked";
        shot(
            gun,
            aboard,
            "carrier",
            &format!("{wreck}\ncheck tactical pinned\nroll: 8\n=> tactical pinned"),
        );
        shot(gun, aboard, "carrier", &format!("{wreck}\nturn 2 bo  # breach"));
    }
}
