//! The face-off of a challenge: gambits, and the Focus roll that says who strikes first.

use crate::Heresy;
use crate::action::Fighter;
use crate::core_rules::CHALLENGES;
use crate::keys::{FOCUS, SUPPORT};
use crate::model::Is;
use crate::vocabulary::{Moment, Quantity, Value};
use crate::witness::Context;
use provost_engine::{Cuts, Cx, Flow, ModelId, Party, WeaponId, say};

/// Ties of Focus are rolled again, but not for ever.
const MOST_TIES: usize = 20;

/// What is added to a duellist's Focus die, how much of that is against it, and the dice besides it.
#[derive(Clone, Copy, Default, Hash)]
struct Focus {
    bonus: i32,
    penalty: i32,
    dice: i32,
}

impl Heresy {
    pub(crate) fn face_off(&self, cx: &mut Cx, duellists: &[Fighter; 2]) -> Flow {
        let models = [duellists[0].model, duellists[1].model];
        self.swap_duellists(cx, models);
        self.begin_duelling(cx, models[0], models[1])?;
        if let Some(late) = models.into_iter().find(|it| cx.is(self[it.unit].turn.to_strike)) {
            cx.faults().gap(CHALLENGES, say!("{} hasn't struck in the last round", late))?;
        }
        self.check_gambits(cx, models)?;
        let has_just_fallen = |model: ModelId| {
            cx.wounds_of(model) == 0 && cx.before(cx.wounds(model.unit).cell(model.index)) > 0
        };
        if models.into_iter().any(has_just_fallen) {
            cx.working().step(CHALLENGES, say!("a duellist has fallen, so the challenge is over"));
            return cx.declared();
        }
        let mut weapons = [None; 2];
        for (at, duellist) in duellists.iter().enumerate() {
            let turn = &self[duellist.model.unit].turn;
            weapons[at] = self.wielded(cx, duellist, true)?;
            if cx.get(turn.duel_weapon) != weapons[at].map_or(0, WeaponId::stored) {
                self.spend_use(cx, duellist.model, weapons[at])?;
            }
            cx.reset(turn.duel_weapon, weapons[at].map_or(0, WeaponId::stored));

            let so_far = cx.get(turn.face_offs);
            cx.set(turn.face_offs, (so_far + 1).min(2));
        }
        cx.declared()?;
        cx.forks().unless_unlogged(CHALLENGES)?;
        let parties = [0, 1]
            .map(|at| Party::model(cx.muster, models[at]).with(weapons[at]).when(Moment::Duelling));
        let is_first = [0, 1].map(|at| {
            cx.rules()
                .given(Value::WinsFocus, &self.context().of(parties[at]).against(parties[1 - at]))
                .is_some()
        });
        let leader = match is_first {
            [true, false] => 0,
            [false, true] => 1,
            _ => self.roll_focus(cx, models, parties)?,
        };
        for (at, model) in models.into_iter().enumerate() {
            cx.reset(self[model.unit].turn.advantage, at == leader);
            cx.reset(self[model.unit].turn.to_strike, 1 + i32::from(at == leader));
        }
        Ok(())
    }

    /// Gives the place of the duellist who wins.
    fn roll_focus(&self, cx: &mut Cx, models: [ModelId; 2], parties: [Party; 2]) -> Flow<usize> {
        let mut all = [Focus::default(); 2];
        for at in 0..2 {
            all[at] = self.focus_bonus(cx, models[at], parties[at].weapon, models[1 - at])?;
        }
        for _ in 0..MOST_TIES {
            let mut totals = [0; 2];
            for (at, Focus { bonus, penalty, dice }) in all.into_iter().enumerate() {
                let ask = FOCUS.by(CHALLENGES).about(models[at].unit, false);
                let faces = cx.rolls().faces(ask, 1 + dice.abs(), Cuts::EVERY_FACE)?.into_iter();
                let die = i32::from(if dice > 0 { faces.max() } else { faces.min() }.unwrap_or(0));
                let context = Context { focus: Some((die, penalty)), ..self.context() };
                let duel = context.of(parties[at]).against(parties[1 - at]);
                totals[at] = cx.rules().settle(
                    Moment::RolledFocus,
                    die + bonus,
                    &duel,
                    &mut |cx, done| self.perform(cx, done),
                )?;
            }
            cx.working().step(
                CHALLENGES,
                say!(
                    "Focus is {} for {} and {} for {}",
                    totals[0],
                    models[0],
                    totals[1],
                    models[1]
                ),
            );
            if totals[0] != totals[1] {
                return Ok(usize::from(totals[1] > totals[0]));
            }
            cx.forks().join(all)?;
        }
        Err(cx.impossible())
    }

    fn focus_bonus(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: Option<WeaponId>,
        foe: ModelId,
    ) -> Flow<Focus> {
        let (turn, is) = (&self[model.unit].turn, self.model(cx, model).is);
        let initiative = self.duelling_blow(cx, model, weapon, foe, false)?.stats.initiative;
        let initiative = if self.has_any_status(cx, model.unit) { Some(1) } else { initiative };
        let initiative = cx.faults().require(
            initiative,
            CHALLENGES,
            say!("{} has no I or IM that can be read", model),
        )?;
        let (context, own) =
            (self.context(), Party::model(cx.muster, model).with(weapon).when(Moment::Duelling));
        let theirs = WeaponId::from_stored(cx.get(self[foe.unit].turn.duel_weapon));
        let duel = context
            .of(own)
            .against(Party::model(cx.muster, foe).with(theirs).when(Moment::Duelling));
        let lost = cx.full_wounds(model) - cx.wounds_of(model);
        let lost = cx.rules().value(Value::FocusLost, lost, &duel) + i32::from(is.meets(Is::HEAVY));
        let poised = cx.get(turn.poised);
        let by_rules = cx
            .rules()
            .settle(Moment::FacingOff, poised, &duel, &mut |cx, done| self.perform(cx, done))?;
        let bonus = cx.rules().value(Value::FocusFromInitiative, initiative, &duel)
            + i32::from(is.meets(Is::LIGHT))
            + by_rules
            - lost;

        cx.reset(turn.poised, 0);
        let support = self.outside_support(cx, model)?;
        let support = cx.rules().value(Value::Support, support, &duel);
        if cx.muster.could_read(Quantity::Support) {
            cx.reset(turn.supported, support);
        }
        let cheered =
            if cx.rules().given(Value::SupportAsAttacks, &duel).is_some() { support } else { 0 };
        cx.reset(turn.cheered, cheered);
        let (bonus, dice) =
            (bonus + support - cheered, cx.rules().value(Value::FocusDice, 0, &duel));
        Ok(Focus { bonus, penalty: lost - by_rules.min(0), dice })
    }

    /// How many friends are engaged is a table fact, so only the most that it can give is known:
    /// 2 for every five, or part of five, when the foe has none.
    fn outside_support(&self, cx: &mut Cx, model: ModelId) -> Flow<i32> {
        let (player, mut friends) = (cx.muster[model.unit].player, -1);
        for unit in self
            .combat(cx, model.unit)
            .into_iter()
            .filter(|&it| cx.muster[it].player == player)
            .collect::<Vec<_>>()
        {
            for member in self.band(cx, unit) {
                for (group, own, count) in self.living(cx, member) {
                    let usual = if own.is.meets(Is::WALKER) { 5 } else { 1 };
                    friends += count
                        * cx.rules()
                            .value(
                                Value::SupportWeight,
                                usual,
                                &self.context().of(Party::group(member, group)),
                            )
                            .min(100);
                }
            }
        }
        let most = 2 * ((friends.max(0) + 4) / 5);
        let Some(stated) = cx.facts().number(SUPPORT.by(CHALLENGES).about(model.unit, false))
        else {
            cx.forks().trust();
            return Ok(cx.forks().option(most as usize + 1) as i32);
        };
        if stated > most {
            cx.faults()
                .gap(CHALLENGES, say!("{}'s friends can give at most {} support", model, most))?;
        }
        Ok(stated)
    }
}
