//! The models under a blast marker or a template, as the log gives them.

use std::ops::RangeInclusive;

use provost_engine::geometry::Vicinity;
use provost_engine::{Arg, Cx, Flow, Inches, Key, Lack, Place, RuleId, Scatter, UnitId, say};
use smallvec::SmallVec;

use super::scene::Scene;
use crate::action::Attack;
use crate::keys::{COVERED, MARKER, PEN, SAVE, SCATTER, SCATTERED, TEMPLATE, WOUND};
use crate::native;
use crate::vocabulary::Value;

/// The models of one unit under one marker or template.
#[derive(Clone, Copy, Debug)]
pub struct Under {
    pub unit: UnitId,
    pub models: i32,
    pub place: Place,
}

pub type Covered = SmallVec<[Under; 4]>;

/// A marker's scatter and its radius, or a template's length, come to no more than this.
const FARTHEST_HARM: Inches = Inches::whole(18);

/// Whether the action has dice or claims for a unit.
pub(super) fn is_said_to_be_hit(cx: &Cx, unit: UnitId) -> bool {
    let mut rolled_for =
        [&WOUND, &PEN, &SAVE].into_iter().flat_map(|it| cx.facts().units_under(it));
    cx.claims_wounds_of(unit) || rolled_for.any(|it| it == unit)
}

/// Whom a marker or a template may have caught, in an attack that wasn't followed as far as laying it.
pub(super) fn bystanders(cx: &Cx, attack: &Attack) -> Vec<UnitId> {
    if !cx.stops_when_declared() || !cx.facts().mentions(&MARKER) && !cx.facts().mentions(&TEMPLATE)
    {
        return Vec::new();
    }
    let targets: Vec<_> =
        attack.targets().filter_map(|it| cx.peek_footprints(it)).flatten().collect();
    let vicinity = Vicinity::of(targets.iter().map(|it| &it.1), FARTHEST_HARM.0);
    cx.muster.units().filter(|&it| cx.peek_near(it, vicinity).is_some()).collect()
}

impl Scene<'_, '_> {
    /// Each number on the `covered:` lines.
    pub fn covered(&mut self) -> Covered {
        let mut counts = self.counts(&COVERED);
        self.suppose_bystanders(&mut counts, crate::core_rules::SHOOTING);
        counts
    }

    /// A partial log may give a bystander's dice or losses, and not how many of it were covered.
    fn suppose_bystanders(&mut self, counts: &mut Covered, rule: RuleId) {
        let is_measured = self.cx.facts().mentions(&MARKER) || self.cx.facts().mentions(&TEMPLATE);
        if !self.cx.is_complete() && !is_measured {
            for unit in
                self.cx.muster.units().filter(|&unit| unit != self.shot.unit).collect::<Vec<_>>()
            {
                self.suppose_under(counts, unit, self.shot.count.max(1) as usize, rule);
            }
        }
    }

    /// Faults a count that is more than the unit had when the attack began.
    pub fn check_count(&mut self, under: Under, markers: i32, rule: RuleId) -> Flow {
        let had = self.had(under.unit);
        if under.models > had.saturating_mul(markers) {
            let say = say!("{} has only {} to cover", under.unit, Arg::Count(had, "model"));
            // A leader may have joined it, in a log that leaves that out.
            match under.models <= (had + self.game.joiners.len() as i32).saturating_mul(markers)
                && !self.cx.is_complete()
            {
                true => self.cx.faults().gap(rule, say)?,
                false => self.cx.faults().breach_at(under.place, rule, say)?,
            }
        }
        Ok(())
    }

    /// The models under a blast marker as it was placed, over a model of the target.
    pub fn placed_marker(&mut self, rule: RuleId, is_needed: bool) -> Flow<Covered> {
        let (mut covered, target) = (self.covered(), self.shot.target);
        self.measure_blast(&mut covered, None, rule)?;
        for (index, &under) in covered.iter().enumerate() {
            if covered[..index].iter().any(|other| other.unit == under.unit) {
                self.cx.faults().breach_at(
                    under.place,
                    rule,
                    say!("a fire group places one marker, whatever its size"),
                )?;
                return Err(self.cx.halt());
            }
            if under.unit == target && under.models == 0 {
                self.cx.faults().breach_at(
                    under.place,
                    rule,
                    say!("the marker must be placed over a model of {}", target),
                )?;
            }
            self.check_count(under, 1, rule)?;
        }
        if is_needed && covered.iter().all(|under| under.unit != target) {
            let most = self.had(target);
            let models = self.missing_count(1..=most, rule);
            covered.push(Under { unit: target, models, place: self.cx.here() });
        }
        Ok(covered)
    }

    /// Forks over a count that `covered:` should have given. A lone model leaves no doubt.
    pub fn missing_count(&mut self, range: RangeInclusive<i32>, rule: RuleId) -> i32 {
        let why = say!("`covered:` isn't in the log, so the number of hits is unknown");
        let least = *range.start();
        if *range.end() <= least {
            least
        } else {
            self.cx.forks().missing_in(range, least, rule, why)
        }
    }

    /// A scatter roll as the rules leave it.
    pub fn drifted(&mut self, scatter: Scatter) -> Scatter {
        Scatter {
            inches: scatter.inches.map(|inches| self.value(Value::Scatter, inches)),
            ..scatter
        }
    }

    /// The `scattered:` counts that follow a scatter roll, before the next.
    pub fn written_after(&mut self, scatter: Scatter) -> Covered {
        let mut counts = self.counts(&SCATTERED);
        if let Some(line) = scatter.line {
            let rolls: SmallVec<[u32; 4]> =
                self.cx.facts().each(&SCATTER).map(|it| it.2.line).collect();
            let from = if rolls.first() == Some(&line) { 0 } else { line };
            let to = rolls.into_iter().find(|&next| next > line).unwrap_or(u32::MAX);
            counts.retain(|under| (from..to).contains(&under.place.line));
        }
        counts
    }

    /// The models under a marker that has moved. If the log names none, there were none.
    pub fn scattered(&mut self, scatter: Scatter, rule: RuleId) -> Flow<Covered> {
        let (mut counts, target) = (self.written_after(scatter), self.shot.target);
        let is_written = !counts.is_empty();
        if scatter.inches.is_none() && !is_written {
            self.lose_the_marker(rule)?;
        }
        self.measure_blast(&mut counts, Some(scatter), rule)?;
        self.suppose_bystanders(&mut counts, rule);
        for &under in &counts {
            self.check_count(under, 1, rule)?;
        }
        if !is_written && counts.iter().all(|under| under.unit != target) {
            let values = self.had(target) as usize + 1;
            let ask = self.ask(&SCATTERED, rule);
            self.cx.forks().ask_the_table(ask, scatter.inches.unwrap_or(0))?;
            let why = say!("`scattered:` isn't in the log, so the number of hits is unknown");
            let models = self.cx.forks().suppose(values, rule, why) as i32;
            counts.push(Under { unit: target, models, place: self.cx.here() });
        }
        Ok(counts)
    }

    /// Stops if the log places the marker and doesn't say how far it went. Anyone near may be hit.
    fn lose_the_marker(&mut self, rule: RuleId) -> Flow {
        let Some((marker, _)) = self.marker(None) else { return Ok(()) };
        let farthest = Inches::whole(6 * native::scatter_dice(self));
        let (game, vicinity) = (self.game, Vicinity::of([&marker], farthest.0));
        let near = self.cx.muster.units().filter(|&it| {
            self.cx.peek_near(it, vicinity).is_some() || is_said_to_be_hit(self.cx, it)
        });
        for unit in game.victims(self.cx, near) {
            for cell in game.writes_of_victim(self.cx, unit, self.occasion) {
                self.cx.may_change(cell);
            }
        }
        Err(self.cx.faults().need(
            Lack::Fact,
            rule,
            say!("the log doesn't say where the marker landed"),
        ))
    }

    /// Forks over the count for a bystander that was hit, where nothing gives or measures it.
    pub(super) fn suppose_under(
        &mut self,
        counts: &mut Covered,
        unit: UnitId,
        shapes: usize,
        rule: RuleId,
    ) {
        let is_counted = unit == self.shot.target || counts.iter().any(|it| it.unit == unit);
        if is_counted
            || !is_said_to_be_hit(self.cx, unit)
            || self.game.host_before(self.cx, unit) != unit
        {
            return;
        }
        let why = say!("the log doesn't say how many models of {} were hit", unit);
        let most = self.had(unit) as usize * shapes;
        let (models, place) = (self.cx.forks().suppose(most + 1, rule, why) as i32, self.cx.here());
        counts.extend((models > 0).then_some(Under { unit, models, place }));
    }

    /// The models that a unit and its leaders had when the attack began.
    pub fn had(&mut self, unit: UnitId) -> i32 {
        self.game.band(self.cx, unit).into_iter().map(|member| self.cx.alive_before(member)).sum()
    }

    fn counts(&mut self, key: &'static Key) -> Covered {
        let (target, section) = (self.shot.target, self.shot.section);
        // A line above the first `fire:` speaks for the whole attack.
        if self.cx.facts().each(key).next().is_none() && std::ptr::eq(key, &COVERED) {
            self.cx.enter(0);
        }
        let lines = self.cx.facts().each(key);
        self.cx.enter(section);
        let numbers = lines.flat_map(|(unit, values, place)| {
            values.iter().map(move |value| Under {
                unit: unit.unwrap_or(target),
                models: value.number(),
                place,
            })
        });
        let mut counts: Covered = numbers.collect();
        for under in &mut counts {
            self.game.suppose_joined(self.cx, under.unit);
            under.unit = self.game.host_before(self.cx, under.unit);
        }
        counts
    }
}
