//! Whether a unit could do what a rule demands of it. What is forbidden is never owed.

use provost_engine::{Cx, Party, UnitId, View, Witness};

use crate::model::Is;
use crate::procedures::charge::parties;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::witness::Context;

const HALTING: [Status; 2] = [Status::Pinned, Status::Routed];

impl Context<'_> {
    fn is_free(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.is_on_the_table(cx, unit)
            && !HALTING.into_iter().any(|status| self.game.has(cx, unit, status))
    }

    pub(crate) fn could_move(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let moving = self.of(Party::unit(unit).when(Moment::Moving).when(Moment::Sidestepping));
        self.is_free(cx, unit)
            && cx.rules().with_facts(|cx| cx.rules().denied(Value::Move, &moving)).is_none()
    }

    /// Whether it is locked or halted, or was until it fought or rallied later in the turn.
    fn was_held_up(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let halting = HALTING.into_iter().fold(0, |bits, status| bits | status.bit());
        !self.is_free(cx, unit)
            || self.game.locked_with(cx, unit).is_some()
            || self.game.band(cx, unit).into_iter().any(|member| {
                let turn = &self.game[member].turn;
                cx.get(turn.rallied) & halting != 0
                    || [turn.step, turn.duellist, turn.outcome].into_iter().any(|cell| cx.is(cell))
            })
    }

    pub(crate) fn could_charge(&self, cx: &mut Cx, within: Option<i32>, view: &View) -> bool {
        let (game, unit) = (self.game, self.game.host_before(cx, view.own.unit));
        let is_open = |cx: &mut Cx, enemy: UnitId| {
            let enemy = game.host_before(cx, enemy);
            let (own, theirs) = parties(unit, enemy);
            let charging = self.of(own).against(theirs);
            cx.rules().with_facts(|cx| {
                game.bar_to_a_charge(cx, &charging).is_none()
                    && cx.rules().denied(Value::Charge, &charging).is_none()
            }) && !game.is_surely_hidden(cx, unit, enemy)
        };
        !self.was_held_up(cx, unit)
            && !game.is_a_hull(cx, unit)
            && match within {
                Some(inches) => self.is_near_an_enemy(cx, inches, view, is_open),
                None => self.enemies(cx, unit).into_iter().any(|enemy| is_open(cx, enemy)),
            }
    }

    pub(crate) fn could_challenge(&self, cx: &mut Cx, view: &View) -> bool {
        let (game, unit) = (self.game, view.own.unit);
        if game.has_had_a_challenge(cx, unit) {
            return false;
        }
        let mut enemies: Vec<Party> = Vec::new();
        for other in Witness::combat(self, cx, unit) {
            if cx.muster[other].player != cx.muster[unit].player {
                let groups = game.living(cx, other).into_iter();
                enemies.extend(groups.map(|group| Party::group(other, group.0)));
            }
        }
        let is_eligible = |cx: &mut Cx, models: Party, other: Party| {
            let kind = models.group.map(|group| game[models.unit].models[group].is);
            let usual = kind.is_some_and(|is| is.meets(Is::DUELLIST));
            let [own, other] = [models, other].map(|party| party.when(Moment::Challenging));
            let challenging = self.of(own).against(other);
            !game.has(cx, models.unit, Status::Routed)
                && cx
                    .rules()
                    .with_facts(|cx| cx.rules().is_on(Value::Challenge, usual, &challenging).0)
        };
        let bearers = cx.rules().bearers(view.rule, &self.of(Party::unit(unit)));
        bearers.into_iter().any(|own| {
            enemies.iter().any(|&foe| is_eligible(cx, own, foe) && is_eligible(cx, foe, own))
        })
    }
}
