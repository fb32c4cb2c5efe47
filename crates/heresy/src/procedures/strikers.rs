//! Which models strike in a fight, and with what.

use crate::Heresy;
use crate::action::{Fight, Fighter, FireLine, Occasion};
use crate::core_rules::FIGHT;
use provost_engine::{Arg, Cx, Flow, Lack, ModelId, Row, UnitId, WeaponId, WeaponName, say};
use smallvec::SmallVec;

pub(super) type StrikeLine = FireLine<Option<WeaponName>>;

/// Models of one kind, and the profile that they strike with.
pub(super) type Strikers = (Vec<usize>, Option<WeaponId>);

impl Heresy {
    /// How many of a unit's models could use a weapon.
    pub(super) fn bearers(&self, cx: &Cx, unit: UnitId, weapon: WeaponId) -> usize {
        let models = (0..cx.muster[unit].size()).map(|index| ModelId { unit, index });
        models.filter(|&model| self.holds(cx, model, weapon)).count()
    }

    /// With no weapon named, a unit strikes with one that it has, the commonest by default, or else
    /// bare-handed.
    pub(super) fn implied_weapon(&self, cx: &mut Cx, fight: &Fight) -> Flow<StrikeLine> {
        let unit = &cx.muster[fight.unit];
        let profiles = unit.carried().flat_map(|family| &cx.muster[family].profiles);
        let mut melee: SmallVec<[WeaponId; 4]> =
            profiles.copied().filter(|&weapon| self[weapon].is_melee).collect();
        let bearers = |weapon: WeaponId| self.bearers(cx, fight.unit, weapon);
        melee.sort_by_cached_key(|&weapon| (std::cmp::Reverse(bearers(weapon)), weapon));
        melee.dedup();
        let is_mixed =
            melee.len() > 1 || melee.first().is_some_and(|&only| bearers(only) < unit.size());
        if is_mixed && cx.facts().pools_left(crate::keys::HIT.by(FIGHT)) != 1 {
            cx.faults()
                .hint("add `with WEAPON` or `with unarmed`, or a `strike:` line for each weapon");
            let why = say!("the log doesn't say what {} struck with", fight.unit);
            return Err(cx.faults().need(Lack::Fact, FIGHT, why));
        }
        if is_mixed {
            cx.forks().guess_the_weapon();
        }
        let first =
            melee.get(if is_mixed { cx.forks().option(melee.len() + 1) } else { 0 }).copied();
        let weapon = first.map(|it| WeaponName {
            profiles: SmallVec::from_elem(it, 1),
            carried: true,
            place: cx.here(),
        });
        Ok(FireLine { section: 0, count: None, weapon, target: fight.target })
    }

    /// The models that strike on a line, in runs of one kind with one profile.
    pub(super) fn pick_strikers(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        line: &StrikeLine,
        standing: Row,
        is_extra: bool,
    ) -> Flow<SmallVec<[Strikers; 2]>> {
        if let Some(name) =
            line.weapon.as_ref().filter(|name| !name.carried || !self[name.profiles[0]].is_melee)
        {
            cx.faults().breach_at(
                name.place,
                FIGHT,
                say!("{} has no melee weapon called {}", unit, name.profiles[0]),
            )?;
            return Err(cx.halt());
        }
        let (listed, away) = (&cx.muster[unit], self.duellist(cx, unit));
        let mut able: Vec<(usize, Option<WeaponId>)> = Vec::new();
        for index in (0..listed.size()).filter(|&index| away != Some(index)) {
            let weapon = line.weapon.as_ref().map(|name| {
                name.profiles
                    .iter()
                    .copied()
                    .find(|&it| self.holds(cx, ModelId { unit, index }, it))
            });
            if weapon != Some(None)
                && cx.get(standing.cell(index)) > 0
                && (is_extra || !cx.is(self[unit].fought.cell(index)))
            {
                able.push((index, weapon.flatten()));
            }
        }
        let mut speeds: SmallVec<[Option<i32>; 4]> =
            able.iter().map(|it| self[unit].models[listed.models[it.0]].initiative).collect();
        speeds.sort_by(|one, other| other.cmp(one));
        speeds.dedup();
        // One action is one step. With a status, every model strikes at the same one,
        // but for those of the step that gave it.
        if speeds.len() > 1
            && !is_extra
            && (!self.has_any_status(cx, unit)
                || cx.is(self[unit].turn.shaken_at) && cx.forks().option(2) == 1)
        {
            let speed = speeds[cx.forks().option(speeds.len())];
            able.retain(|it| self[unit].models[listed.models[it.0]].initiative == speed);
        }
        let wanted = line.count.map_or(able.len(), |count| count as usize);
        if able.is_empty() || wanted > able.len() {
            let left = Arg::Count(able.len() as i32, "model");
            self.out_of_step(cx, unit, say!("{} has {} left to strike in this way", unit, left))?;
            return Err(cx.halt());
        }
        able.sort_by_key(|it| listed.models[it.0]);
        let (mut runs, mut left, mut spare) = (SmallVec::new(), wanted, able.len() - wanted);
        for run in able.chunk_by(|one, other| listed.models[one.0] == listed.models[other.0]) {
            let least = run.len().saturating_sub(spare);
            let count = run.len().min(left) - cx.forks().option(run.len().min(left) - least + 1);
            (left, spare) = (left - count, spare - (run.len() - count));
            for &(index, weapon) in &run[..count] {
                if !is_extra {
                    cx.set(self[unit].fought.cell(index), true);
                }
                self.spend_use(cx, ModelId { unit, index }, weapon)?;
            }
            runs.extend(
                (count > 0).then(|| (run[..count].iter().map(|it| it.0).collect(), run[0].1)),
            );
        }
        Ok(runs)
    }

    /// Gear with no known bearer, such as a unit's grenades, is to hand for any of its models.
    pub(super) fn holds(&self, cx: &Cx, model: ModelId, weapon: WeaponId) -> bool {
        let (listed, family) = (&cx.muster[model.unit], cx.muster[weapon].family);
        listed.group(model.index).carries.iter().chain(&listed.shared).any(|it| it.0 == family)
    }

    /// With no weapon named, a model uses any that it has, or else its bare hands.
    pub(super) fn unnamed_weapon(
        &self,
        cx: &mut Cx,
        fighter: &Fighter,
        melee_only: bool,
    ) -> Option<WeaponId> {
        let (muster, model) = (cx.muster, fighter.model);
        fighter.is_unstated.then_some(())?;
        let profiles = muster[model.unit].carried().flat_map(|family| &muster[family].profiles);
        let mut held: SmallVec<[WeaponId; 4]> = profiles.copied().collect();
        held.retain(|&mut weapon| {
            self.holds(cx, model, weapon) && (self[weapon].is_melee || !melee_only)
        });
        held.sort();
        held.dedup();
        let question = ("unnamed weapon", model.unit);
        held.get(cx.forks().once(question, |cx| cx.forks().option(held.len() + 1))).copied()
    }

    /// The profile that one model uses, which it must have.
    pub(super) fn wielded(
        &self,
        cx: &mut Cx,
        fighter: &Fighter,
        melee_only: bool,
    ) -> Flow<Option<WeaponId>> {
        if cx.wounds_of(fighter.model) == 0 {
            cx.faults().gap(FIGHT, say!("{} is dead", fighter.model))?;
        }
        let Some(name) = &fighter.weapon else {
            return Ok(self.unnamed_weapon(cx, fighter, melee_only));
        };
        let usable = |weapon: &WeaponId| {
            self.holds(cx, fighter.model, *weapon) && (self[*weapon].is_melee || !melee_only)
        };
        let Some(weapon) = name.profiles.iter().copied().find(usable) else {
            cx.faults().breach_at(
                name.place,
                FIGHT,
                say!("{} has no such weapon to strike with", fighter.model),
            )?;
            return Err(cx.halt());
        };
        Ok(Some(weapon))
    }

    pub(super) fn spend_use(&self, cx: &mut Cx, model: ModelId, weapon: Option<WeaponId>) -> Flow {
        let Some(&(weapon, row)) = self[model.unit].uses.iter().find(|it| Some(it.0) == weapon)
        else {
            return Ok(());
        };
        if let Some((held, uses)) = self.limit(cx, model, weapon, Occasion::Melee) {
            if cx.get(row.cell(model.index)) >= uses {
                cx.faults().breach(
                    held.id,
                    say!("{}'s {} is {} and has no use left", model, weapon, held.printed),
                )?;
            }
            cx.working().fired(held.id, say!("{}: {} spends a use", held.printed, weapon));
        }
        cx.add(row.cell(model.index), 1);
        Ok(())
    }
}
