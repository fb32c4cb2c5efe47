//! Wounds that a rule deals, or gives back.

use provost_engine::{Arg, Cx, Flow, Held, ModelId, Party, UnitId, say};

use super::checks::{Check, Nerve};
use super::scene::{Batch, Protection, Shot};
use crate::Heresy;
use crate::action::Occasion;
use crate::model::NONE;
use crate::vocabulary::{Fact, Moment, Value};
use crate::weapon::Stats;
use crate::witness::Context;

impl Heresy {
    /// Resolves hits or wounds that a rule deals to a unit, or in a challenge to a duellist.
    pub(super) fn harm(
        &self,
        cx: &mut Cx,
        to: Party,
        dealer: Option<Party>,
        by: Held,
        stats: Stats,
        batch: Batch,
    ) -> Flow {
        let (count, is_duellist) = (batch.hits + batch.wounds, to.moments.has(Moment::Duelling));
        if count == 0 || self.band_size(cx, to.unit) == 0 {
            return Ok(());
        }
        cx.faults().within_pool_limit(by.id, count)?;
        let noun = if batch.hits > 0 { "hit" } else { "wound" };
        cx.working()
            .fired(by.id, say!("{} deals {} to {}", by.printed, Arg::Count(count, noun), to.unit));
        let unit = if is_duellist { to.unit } else { self.host_before(cx, to.unit) };
        let dealer = dealer.map_or(unit, |dealer| dealer.unit);
        let shot = Shot {
            duellist: to.model.filter(|_| is_duellist),
            dealt_by: Some(by),
            ..Shot::plain(by.printed, dealer, unit, stats)
        };
        // Whatever was under way has values of its own, which these joins can't see.
        cx.forks().keep_apart();
        self.batter(
            cx,
            Occasion::Hazard,
            shot,
            &[Batch { unit, labels: cx.muster.label_of(by), ..batch }],
        )
    }

    /// Deals wounds that only an invulnerable save stops.
    pub(super) fn harm_past_armour(&self, cx: &mut Cx, to: Party, wounds: i32, by: Held) -> Flow {
        let stats = Stats { ap: Some(NONE), damage: Some(1), ..Stats::default() };
        let batch = Batch { wounds, protection: Protection::Invulnerable, ..Batch::default() };
        self.harm(cx, to, None, by, stats, batch)
    }

    pub(crate) fn wounds_of_a_rupture(&self, cx: &mut Cx, to: Party, by: Held) -> Flow<i32> {
        let bases = self.bases(cx, &Check::of(to, Nerve::Willpower, by.id))?;
        let (models, printed) = bases[cx.forks().option(bases.len())];
        let context = Context { fact: Some(Fact::Rupture), ..self.context() };
        Ok((13 - cx.rules().value(Value::Willpower, printed, &context.of(models))).max(0))
    }

    pub(super) fn rupture(&self, cx: &mut Cx, to: Party, by: Held) -> Flow {
        let wounds = self.wounds_of_a_rupture(cx, to, by)?;
        self.harm_past_armour(cx, to, wounds, by)
    }

    /// Gives wounds back to one hurt model of some units, or `only` to the model at that place.
    pub(super) fn regain(
        &self,
        cx: &mut Cx,
        units: &[UnitId],
        only: Option<usize>,
        wounds: i32,
        by: Held,
    ) {
        let mut hurt: Vec<ModelId> = models_of(cx, units);
        hurt.retain(|&model| {
            only.is_none_or(|index| index == model.index)
                && (1..cx.full_wounds(model)).contains(&cx.wounds_of(model))
        });
        let mut units: Vec<UnitId> = hurt.iter().map(|model| model.unit).collect();
        units.dedup();
        let Some(&unit) = units.get(cx.forks().option(units.len())) else { return };
        let Some(index) = cx.pick_model(unit, |index| hurt.contains(&ModelId { unit, index }))
        else {
            return;
        };
        let model = ModelId { unit, index };
        let left = cx.wounds_of(model).saturating_add(wounds).min(cx.full_wounds(model));
        cx.set(cx.wounds(unit).cell(index), left);
        cx.working().fired(
            by.id,
            say!("{} leaves {} with {}", by.printed, model, Arg::Count(left, "wound")),
        );
    }

    /// Brings back models that the last attack took, which were then no casualties.
    pub(super) fn revive(&self, cx: &mut Cx, unit: UnitId, count: i32, by: Held) {
        let band = self.band_when_struck(cx, unit);
        let mut fallen = models_of(cx, &band);
        fallen.retain(|model| cx.get(self[model.unit].standing.cell(model.index)) > 0);
        let had = fallen.len();
        fallen.retain(|&model| cx.wounds_of(model) == 0);
        let may_differ = band.len() > 1 || cx.muster[unit].groups.len() > 1;
        for _ in 0..fallen.len().min(count as usize) {
            let model = fallen.remove(if may_differ { cx.forks().option(fallen.len()) } else { 0 });
            cx.set(cx.wounds(model.unit).cell(model.index), cx.full_wounds(model));
            cx.working().fired(by.id, say!("{} brings {} back", by.printed, model));
        }
        if 4 * fallen.len() < had {
            band.into_iter().for_each(|member| self.waive_the_check_for_casualties(cx, member));
        }
    }
}

fn models_of(cx: &Cx, units: &[UnitId]) -> Vec<ModelId> {
    let of = |&unit: &UnitId| (0..cx.muster[unit].size()).map(move |index| ModelId { unit, index });
    units.iter().flat_map(of).collect()
}
