//! Which models are hit, and which are removed.

use std::hash::Hash;

use provost_engine::{Cx, Flow, ModelId, UnitId, say};

use super::damage::Hits;
use crate::Fantasy;
use crate::core_rules::ALLOCATION;
use crate::hook::Hook;
use crate::profile::Stat;

/// This many rank and file take every hit meant for their characters.
const SHIELD: usize = 5;

/// Models that defend alike, and the hits or wounds that fall on them.
#[derive(Hash)]
pub struct Share {
    /// Never empty.
    pub models: Vec<ModelId>,
    pub count: i32,
}

impl Fantasy {
    pub(crate) fn defends_like(&self, one: ModelId, other: ModelId) -> bool {
        let stats = [Stat::T, Stat::W, Stat::Sv, Stat::Ward];
        self[one].is_like(&self[other], &stats, |hook| matches!(hook, Hook::Defence(_)))
    }

    /// The groups of a unit that a hit can fall on, the rank and file first.
    pub(crate) fn exposed(&self, cx: &mut Cx, unit: UnitId) -> Vec<Vec<ModelId>> {
        let mut groups: Vec<Vec<ModelId>> = Vec::new();
        for model in self.living(cx, unit) {
            match groups.iter_mut().find(|it| self.defends_like(it[0], model)) {
                Some(group) => group.push(model),
                None => groups.push(vec![model]),
            }
        }
        groups.sort_by_key(|it| std::cmp::Reverse(it.len()));
        if groups.first().is_some_and(|it| it.len() >= SHIELD) {
            groups.truncate(1);
        }
        groups
    }

    /// Shares out hits so that no model takes a second before each has one.
    pub(crate) fn allocate(&self, cx: &mut Cx, hits: &Hits) -> Flow<Vec<Share>> {
        let groups = match hits.victim {
            Some(victim) if cx.wounds_of(victim) == 0 => {
                cx.breach(ALLOCATION.id, say!("{} is already dead", victim))?;
                return Err(cx.halt());
            }
            Some(victim) => vec![vec![victim]],
            None => self.exposed(cx, hits.unit),
        };
        let sizes: Vec<i32> = groups.iter().map(|it| it.len() as i32).collect();
        let models = sizes.iter().sum::<i32>().max(1);
        let odd = deal(cx, hits.count % models, &sizes);
        let share = |(group, odd): (Vec<ModelId>, i32)| Share {
            count: hits.count / models * group.len() as i32 + odd,
            models: group,
        };
        Ok(groups.into_iter().zip(odd).map(share).collect())
    }

    /// Takes pooled wounds from some models, finishing one before starting the next. `locals` is
    /// whatever the rest of the action reads.
    pub(crate) fn remove(
        &self,
        cx: &mut Cx,
        models: &[ModelId],
        mut wounds: i32,
        locals: impl Hash,
    ) -> Flow {
        let Some(&ModelId { unit, .. }) = models.first() else { return Ok(()) };
        while wounds > 0 {
            let mut living = models.to_vec();
            living.retain(|&it| cx.wounds_of(it) > 0);
            let Some(usual) = self[unit].commonest(&living) else { break };
            let mut next = living.clone();
            next.retain(|&it| cx.wounds_of(it) < cx.full_wounds(it));
            if next.is_empty() {
                next = living;
                next.retain(|&it| cx.muster.kind_of(it) == cx.muster.kind_of(usual));
            }
            let may = |index| next.binary_search(&ModelId { unit, index }).is_ok();
            let Some(index) = cx.pick_model(unit, may) else { break };
            let taken = wounds.min(cx.wounds_of(ModelId { unit, index }));
            cx.hurt(ModelId { unit, index }, taken);
            wounds -= taken;
            cx.join(("remove", unit, wounds, &locals))?;
        }
        if cx.alive(unit) == 0 {
            self.disengage(cx, unit);
        }
        Ok(())
    }

    /// Takes wounds that allow no save, from the rank and file first.
    pub(crate) fn cut_down(&self, cx: &mut Cx, unit: UnitId, wounds: i32) -> Flow {
        let models = self.living(cx, unit);
        self.remove(cx, &models, wounds, ())
    }
}

/// The owner's way of dealing `count` things into places that each have so much room.
pub fn deal(cx: &mut Cx, mut count: i32, room: &[i32]) -> Vec<i32> {
    let mut later: i32 = room.iter().sum();
    let mut take = |&room: &i32| {
        later -= room;
        let most = room.min(count);
        let some = most - cx.option((most - (count - later).clamp(0, most)) as usize + 1) as i32;
        count -= some;
        some
    };
    room.iter().map(&mut take).collect()
}
