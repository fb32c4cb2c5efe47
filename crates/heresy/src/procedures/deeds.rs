//! Doing what rules ask for at an event.

use provost_engine::terms::Id;
use provost_engine::{Cell, Cuts, Cx, Done, Flow, Lack, Party, Row, Situation, UnitId, say};

use super::extras::Extra;
use super::morale::Threat;
use super::scene::{Batch, Protection};
use crate::Heresy;
use crate::action::Occasion;
use crate::model::{NONE, withered};
use crate::status::Status;
use crate::vocabulary::{Deed, Moment, Use, Value};
use crate::weapon::Stats;
use crate::witness::Context;

/// A deed, with those that differ only in a status or a characteristic taken together.
#[derive(Clone, Copy)]
pub enum Doing {
    Gain(Status),
    Lose(Status),
    Threaten(Status),
    CheckAtOnce(Status),
    Wither(i32),
    Allow(Extra),
    Other(Deed),
}

impl Doing {
    pub fn of(deed: Id<()>) -> Doing {
        let deed = Deed::from(deed);
        let status = |first: Deed| Status::ALL[deed as usize - first as usize];
        match deed {
            Deed::Rout | Deed::Pin | Deed::Stun | Deed::Suppress => Doing::Gain(status(Deed::Rout)),
            Deed::EndRout | Deed::EndPin | Deed::EndStun | Deed::EndSuppression => {
                Doing::Lose(status(Deed::EndRout))
            }
            Deed::ThreatenRout
            | Deed::ThreatenPin
            | Deed::ThreatenStun
            | Deed::ThreatenSuppression => Doing::Threaten(status(Deed::ThreatenRout)),
            Deed::CheckRout | Deed::CheckPin | Deed::CheckStun | Deed::CheckSuppression => {
                Doing::CheckAtOnce(status(Deed::CheckRout))
            }
            Deed::WitherToughness => Doing::Wither(withered::TOUGHNESS),
            Deed::WitherStrength => Doing::Wither(withered::STRENGTH),
            Deed::WitherInitiative => Doing::Wither(withered::INITIATIVE),
            Deed::WitherMovement => Doing::Wither(withered::MOVEMENT),
            _ => Extra::ALL
                .into_iter()
                .find(|extra| extra.deed() == deed)
                .map_or(Doing::Other(deed), Doing::Allow),
        }
    }
}

impl Heresy {
    /// Lets a party's rules answer to an event.
    #[inline]
    pub(crate) fn happen(&self, cx: &mut Cx, moment: Moment, situation: &Situation) -> Flow {
        cx.rules().happen(moment, situation, &mut |cx, done| self.perform(cx, done))
    }

    /// Faults what a rule says that a party can't do.
    pub(super) fn forbid(
        &self,
        cx: &mut Cx,
        value: Value,
        party: Party,
        other: Option<Party>,
        what: &'static str,
    ) -> Flow {
        match cx.rules().denied(value, &self.context().of(party).against(other)) {
            Some(by) => cx
                .faults()
                .breach(by.id, say!("with {}, {} can't {}", by.printed, party.unit, what)),
            None => Ok(()),
        }
    }

    pub(crate) fn perform(&self, cx: &mut Cx, done: Done) -> Flow {
        let (unit, by, [amount, ..]) = (done.to.unit, done.by, done.amounts);
        match Doing::of(done.deed) {
            Doing::Gain(status) if self.band_size(cx, unit) > 0 => {
                cx.working().fired(by.id, say!("{} makes {} {}", by.printed, unit, status.name()));
                self.gain(cx, unit, status)?;
            }
            Doing::Lose(status)
                if self.band(cx, unit).into_iter().any(|member| self.has(cx, member, status)) =>
            {
                cx.working().fired(by.id, say!("{} steadies {}", by.printed, unit));
                self.lose(cx, unit, status);
            }
            Doing::Gain(_) | Doing::Lose(_) => {}
            Doing::Threaten(status) => {
                self.owe_check(cx, &Threat { unit, status, modifier: -amount, by })
            }
            Doing::CheckAtOnce(status) => self.owe_at_once(cx, unit, status, by.id),
            Doing::Wither(stat) => {
                cx.working().fired(
                    by.id,
                    say!("{} weakens {} for the rest of the battle", by.printed, unit),
                );
                self.wither(cx, unit, stat);
            }
            Doing::Allow(extra) => {
                if extra.is_a_move() && cx.is_using(Use::Reaction, unit) {
                    let mover = Party::unit(unit).when(Moment::Sidestepping);
                    self.forbid(cx, Value::Move, mover, None, "make a reaction that moves it")?;
                }
                self.allow(cx, unit, extra, amount, by)
            }
            Doing::Other(deed) => self.perform_other(cx, deed, done)?,
        }
        Ok(())
    }

    fn perform_other(
        &self,
        cx: &mut Cx,
        deed: Deed,
        Done { to, other, is_own, amounts, by, .. }: Done,
    ) -> Flow {
        let dealer = other.filter(|_| !is_own);
        let (unit, count) = (to.unit, amounts[0].max(0));
        let stats = |strength: i32, ap: i32, damage: i32| Stats {
            strength: Some(strength),
            ap: Some(if ap <= 0 { NONE } else { ap }),
            damage: Some(damage.max(0)),
            ..Stats::default()
        };
        let wounds = Batch { wounds: count, ..Batch::default() };
        match deed {
            Deed::LoseStatuses => {
                for _ in 0..count.min(Status::ALL.len() as i32) {
                    let had: Vec<Status> = Status::ALL
                        .into_iter()
                        .filter(|&status| self.has(cx, unit, status))
                        .collect();
                    let Some(&status) = had.get(cx.forks().option(had.len())) else { break };
                    cx.working().fired(by.id, say!("{} steadies {}", by.printed, unit));
                    self.lose(cx, unit, status);
                }
            }
            Deed::CancelChecks => {
                cx.working().fired(by.id, say!("{} spares {} its checks", by.printed, unit));
                self.band(cx, unit)
                    .into_iter()
                    .flat_map(|member| self[member].checks)
                    .for_each(|check| cx.reset(check, 0));
            }
            Deed::SufferUnsaveable => self.harm(
                cx,
                to,
                dealer,
                by,
                stats(0, 0, 1),
                Batch { protection: Protection::None, ..wounds },
            )?,
            Deed::SufferWounds => {
                self.harm(cx, to, dealer, by, stats(0, amounts[1], amounts[2]), wounds)?
            }
            Deed::SufferHits => self.harm(
                cx,
                to,
                dealer,
                by,
                stats(amounts[1], amounts[2], amounts[3]),
                Batch { hits: count, ..Batch::default() },
            )?,
            Deed::SufferWarded => self.harm_past_armour(cx, to, count, by)?,
            // Outside an attack there is no group for them to follow.
            Deed::SufferFurtherHits => self.harm(
                cx,
                to,
                dealer,
                by,
                stats(amounts[1], 0, 1),
                Batch { hits: count, ..Batch::default() },
            )?,
            Deed::Rupture => self.rupture(cx, to, by)?,
            Deed::Regain => self.regain(cx, &[unit], to.model, count, by),
            Deed::Heal => {
                let band = self.band(cx, unit);
                self.regain(cx, &band, None, count, by);
            }
            Deed::Revive => self.revive(cx, unit, count, by),
            Deed::SufferOnLowRolls => {
                let (ask, models, most) =
                    (cx.dice_of(by, unit), self.band_size(cx, unit), count.min(6) as u8);
                let wounds = cx.rolls().test(ask, models, most + 1, Cuts::NONE)?.at_most(most);
                self.harm(
                    cx,
                    to,
                    dealer,
                    by,
                    stats(0, 0, 1),
                    Batch { wounds, ..Batch::default() },
                )?;
            }
            Deed::TakeAdvantage => {
                cx.working()
                    .fired(by.id, say!("{} gives {} Challenge Advantage", by.printed, unit));
                for (model, has_it) in self.duel(cx, unit).into_iter().flatten().zip([true, false])
                {
                    cx.reset(self[model.unit].turn.advantage, has_it);
                }
            }
            Deed::FightAgain => {
                cx.working().fired(by.id, say!("with {}, the combat is fought again", by.printed));
                for member in self
                    .combat(cx, unit)
                    .into_iter()
                    .flat_map(|host| self.band(cx, host))
                    .collect::<Vec<_>>()
                {
                    let turn = &self[member].turn;
                    cx.clear(self[member].fought);
                    [turn.step, turn.struck_at, turn.shaken_at, turn.slain]
                        .into_iter()
                        .for_each(|cell| cx.reset(cell, 0));
                }
            }
            Deed::CancelRoutCheck => {
                cx.working()
                    .fired(by.id, say!("{} spares {} its Leadership check", by.printed, unit));
                self.band(cx, unit)
                    .into_iter()
                    .for_each(|member| cx.reset(self[member].checks[Status::Routed as usize], 0));
            }
            Deed::Disorder => {
                cx.working()
                    .fired(by.id, say!("{} makes {}'s charge Disordered", by.printed, unit));
                cx.reset(self[unit].turn.disordered, 2);
            }
            Deed::StopCharge => {
                cx.working().fired(by.id, say!("{} stops {}'s charge", by.printed, unit));
                cx.reset(self[unit].turn.measured, super::charge::ENDED);
            }
            Deed::CounterCharge | Deed::Pounce => {
                let enemy = cx.faults().require(
                    other,
                    by.id,
                    say!("the log doesn't say whom {} is aimed at", by.printed),
                )?;
                self.charge_at_once(cx, unit, enemy.unit, deed == Deed::CounterCharge, by)?;
            }
            Deed::Destroy => {
                cx.working().fired(by.id, say!("{} destroys {}", by.printed, unit));
                self.band(cx, unit).into_iter().for_each(|member| self.destroy(cx, member));
            }
            Deed::Score => {
                let player = cx.muster[unit].player;
                cx.working().fired(by.id, say!("{} scores {} for {}", player, count, by.printed));
                cx.award(player, count);
            }
            Deed::React => {
                let occasion = if to.moments.has(Moment::Shot) {
                    Occasion::Answer
                } else {
                    Occasion::Reaction
                };
                self.pay_for_an_advanced_reaction(
                    cx,
                    unit,
                    other.map(|other| other.unit),
                    occasion,
                    count,
                )?;
            }
            Deed::Pay => {
                let context = Context { occasion: Some(Occasion::Reaction), ..self.context() };
                self.spend_points(cx, &context.unit(unit, Moment::Reacting).against(other), count)?;
            }
            Deed::PickOut => {
                let other = cx.faults().require(
                    other,
                    by.id,
                    say!("the log doesn't say whom {} is aimed at", by.printed),
                )?;
                let [unit, other] = [unit, other.unit].map(|unit| self.host_before(cx, unit));
                self[unit]
                    .picked
                    .into_iter()
                    .for_each(|picked| cx.set(picked.cell(other.index()), true));
            }
            Deed::LeaveOpen => {
                let dice = cx.dice_of(by, unit);
                cx.rolls().allow(dice);
                let why = say!("the log can't show that {} kept to {} here", unit, by.printed);
                cx.faults().unchecked(Lack::Fact, by.id, why);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn wither(&self, cx: &mut Cx, unit: UnitId, stats: i32) {
        for cell in self.band(cx, unit).into_iter().filter_map(|member| self[member].withered) {
            let all = cx.get(cell) | stats;
            cx.set(cell, all);
        }
    }

    pub(crate) fn writes_of_doing(&self, cx: &Cx, deed: Id<()>, unit: UnitId) -> Vec<Cell> {
        let squad = &self[unit];
        match Doing::of(deed) {
            Doing::Gain(Status::Routed) | Doing::Other(Deed::LoseStatuses) => {
                squad.statuses.to_vec()
            }
            Doing::Gain(status) | Doing::Lose(status) => vec![squad.statuses[status as usize]],
            Doing::Threaten(status) | Doing::CheckAtOnce(status) => {
                vec![squad.checks[status as usize]]
            }
            Doing::Wither(_) => squad.withered.into_iter().collect(),
            Doing::Allow(extra) => squad.extras.cell(extra).into_iter().collect(),
            Doing::Other(Deed::CancelChecks | Deed::CancelRoutCheck) => squad.checks.to_vec(),
            Doing::Other(Deed::Score) => vec![cx.score(cx.muster[unit].player)],
            Doing::Other(Deed::PickOut) => squad.picked.map(Row::whole).into_iter().collect(),
            Doing::Other(Deed::React | Deed::Pay) => {
                vec![squad.turn.reacted, self.reactions[cx.muster[unit].player.index()]]
            }
            Doing::Other(Deed::CounterCharge | Deed::Pounce) => {
                let rows = self.squads.iter().map(|other| other.engaged.cell(unit.index()));
                rows.chain([squad.engaged.whole(), squad.turn.impetus])
                    .chain(cx.placed_cell(unit))
                    .collect()
            }
            Doing::Other(
                Deed::TakeAdvantage
                | Deed::FightAgain
                | Deed::StopCharge
                | Deed::Disorder
                | Deed::LeaveOpen,
            ) => Vec::new(),
            Doing::Other(Deed::Regain | Deed::Heal | Deed::Revive) => vec![cx.wounds(unit).whole()],
            Doing::Other(_) => self.writes_of_hits(cx, unit),
        }
    }

    /// The units that a rule's deeds have hurt in this action, as may any that it names.
    pub(super) fn hurt_by_rules<'h>(&'h self, cx: &'h Cx) -> impl Iterator<Item = UnitId> + 'h {
        let units = cx.units_changed().take_while(move |_| self.rules_can_hurt);
        units.filter(|&unit| cx.has_changed(cx.wounds(unit).whole()))
    }
}

/// Whether any rule in play can take wounds from a unit.
pub fn can_hurt(muster: &provost_engine::Muster) -> bool {
    muster.could_roll_for_facts()
        || [
            Deed::SufferUnsaveable,
            Deed::SufferWounds,
            Deed::SufferHits,
            Deed::SufferWarded,
            Deed::SufferFurtherHits,
            Deed::SufferOnLowRolls,
            Deed::Rupture,
            Deed::Destroy,
        ]
        .into_iter()
        .any(|deed| muster.could_do(deed))
}

/// Whether any can give wounds back.
pub fn can_heal(muster: &provost_engine::Muster) -> bool {
    muster.could_change(Value::Recovery)
        || [Deed::Regain, Deed::Heal, Deed::Revive].into_iter().any(|deed| muster.could_do(deed))
}

/// Whether any can lower a characteristic for good.
pub fn can_wither(muster: &provost_engine::Muster) -> bool {
    [Deed::WitherToughness, Deed::WitherStrength, Deed::WitherInitiative, Deed::WitherMovement]
        .into_iter()
        .any(|deed| muster.could_do(deed))
}
