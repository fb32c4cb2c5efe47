//! Actions that a rule gives a unit, outside the usual order of play.

use provost_engine::{Cell, Cx, Field, Flow, Held, Layout, Muster, Party, UnitId, Unlogged, say};

use crate::Heresy;
use crate::action::{Attack, Occasion};
use crate::core_rules::{SHOOTING, STATUSES};
use crate::keys::RANGE;
use crate::status::Status;
use crate::vocabulary::{Deed, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Shot,
    Move,
    Charge,
    Fight,
    FallBack,
    NormalMove,
}

impl Extra {
    pub const ALL: [Extra; 6] =
        [Extra::Shot, Extra::Move, Extra::Charge, Extra::Fight, Extra::FallBack, Extra::NormalMove];

    pub fn deed(self) -> Deed {
        [
            Deed::ExtraShot,
            Deed::ExtraMove,
            Deed::ExtraCharge,
            Deed::ExtraFight,
            Deed::ExtraFallBack,
            Deed::ExtraNormalMove,
        ][self as usize]
    }

    pub fn is_a_move(self) -> bool {
        matches!(self, Extra::Move | Extra::NormalMove | Extra::FallBack)
    }

    fn name(self) -> &'static str {
        [
            "extra attack",
            "extra move",
            "extra charge",
            "extra fight",
            "extra fall back",
            "extra normal move",
        ][self as usize]
    }
}

/// The most inches of a move that a cell can list. That many stand for any number.
const FARTHEST: i32 = 14;

/// What a unit may still do this turn. Each has a cell only if some rule in play can give it.
pub struct Extras([Option<Cell>; 6]);

impl Extras {
    /// `given` says which of them the rules in play can give.
    pub fn new(layout: &mut Layout, unit: UnitId, given: [bool; 6]) -> Extras {
        Extras(Extra::ALL.map(|extra| {
            let most = if extra == Extra::Move { FARTHEST + 1 } else { 1 };
            let field = Field::control(extra.name()).of(unit).up_to(most).unlogged(Unlogged::Up);
            given[extra as usize].then(|| layout.cell(field))
        }))
    }

    pub fn given(muster: &Muster) -> [bool; 6] {
        Extra::ALL.map(|extra| muster.could_do(extra.deed()))
    }

    pub fn cell(&self, extra: Extra) -> Option<Cell> {
        self.0[extra as usize]
    }

    pub fn forget(&self, cx: &mut Cx) {
        self.0.iter().flatten().for_each(|&cell| cx.forget(cell));
    }
}

impl Heresy {
    pub(super) fn allow(&self, cx: &mut Cx, unit: UnitId, extra: Extra, inches: i32, by: Held) {
        cx.working().fired(by.id, say!("{} gives {} an {}", by.printed, unit, extra.name()));
        for cell in
            self.band(cx, unit).into_iter().filter_map(|member| self[member].extras.cell(extra))
        {
            cx.reset(cell, 1 + if extra == Extra::Move { inches.clamp(0, FARTHEST) } else { 0 });
        }
    }

    /// Uses up an action that a rule has given a unit. For a move it gives the inches, or `None`
    /// within for a move that is too long to have been kept.
    #[inline]
    pub(super) fn take_extra(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        extra: Extra,
    ) -> Option<Option<i32>> {
        let cell = self[unit].extras.cell(extra)?;
        let inches = Some(cx.get(cell) - 1).filter(|&inches| inches >= 0)?;
        cx.reset(cell, 0);
        Some(Some(inches).filter(|&inches| inches < FARTHEST))
    }

    /// What a unit was given in the enemy's turn is for the phase in which it was given.
    pub(super) fn end_reactive_extras(&self, cx: &mut Cx) {
        for unit in cx.muster.units() {
            let extras = &self[unit].extras;
            if extras.0.iter().flatten().any(|&cell| cx.may_be_set(cell))
                && cx.turns().active().is_some_and(|active| active != cx.muster[unit].player)
            {
                extras.forget(cx);
            }
        }
    }

    /// Faults a move or a charge that a rule has given a unit which was already pinned.
    pub(super) fn free_to_move(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        match self.had(cx, unit, Status::Pinned, Occasion::Answer) {
            true => cx.faults().breach(STATUSES, say!("{} is pinned and can't move", unit)),
            false => Ok(()),
        }
    }

    /// The attack's own `range:` is that between the two units, so it shows whether its trigger was met.
    /// A leader's is only his own, and positions were measured when the rule was used.
    pub(super) fn check_trigger_range(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let Attack { unit, target, occasion, .. } = *attack;
        let Some((stated, place)) = cx.facts().length(RANGE.by(SHOOTING)) else { return Ok(()) };
        let ([own, theirs], context) = (occasion.moments(), self.context());
        let (own, theirs) = (Party::unit(unit).during(own), Party::unit(target).during(theirs));
        let changes = cx.rules().changes(Value::TriggerRange, &context.of(own).against(theirs));
        let (Some(by), most) = (changes.by(), changes.on(0)) else { return Ok(()) };
        let inches = self.apparent(cx, stated, theirs, own);
        if inches.rounded_up() <= most
            || self.host(cx, unit) != unit
            || self.measured(cx, unit, target).is_some()
        {
            return Ok(());
        }
        cx.faults()
            .hint("the range of a fire group that stands further back goes under its `fire:`");
        let say = say!(
            "{} answers an enemy within {}\", and {} is {} away",
            by.printed,
            most,
            target,
            inches
        );
        cx.faults().breach_at(place, by.id, say)
    }

    pub(crate) fn has_extra(&self, cx: &mut Cx, unit: UnitId, extra: Extra) -> bool {
        self[unit].extras.cell(extra).is_some_and(|cell| cx.is(cell))
    }
}
