//! What positions show of a shot: range, arcs, facings, cover, and who is under a marker.

use provost_engine::geometry::{
    Answer, Corners, Footprint, Outline, Point, Polygon, Side, Vicinity,
};
use provost_engine::{
    Cx, Flow, Inches, ModelId, Party, Place, RuleId, Scatter, Situation, UnitId, Value, WeaponId,
    say,
};
use smallvec::SmallVec;

use super::ground::count_within;
use super::markers::{Covered, Under};
use super::measure::{Gap, any_of, cover_of, sees};
use super::scene::Scene;
use crate::Heresy;
use crate::core_rules::{SAVES, SHOOTING};
use crate::keys::{BEARING, MARKER, RANGE, SCATTER, TEMPLATE};
use crate::model::{Is, NONE};
use crate::weapon::Range;
use crate::{native, vocabulary};

impl Heresy {
    /// Whether the positions show that a model can't fire a weapon at any of these models.
    pub(super) fn is_out_of_reach(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: WeaponId,
        aim: &Situation,
        targets: &[Footprint],
    ) -> bool {
        let Some(from) = cx.positions().footprint(model) else { return false };

        let Some(Range::Between(_, printed)) = self[weapon].stats.range else { return false };
        let most = cx.rules().changes(vocabulary::Value::Range, aim).on(printed);
        let (muster, most) =
            (cx.muster, Inches::whole(most).0.saturating_add(cx.muster.tolerance().0));
        let is_blind =
            muster.could_change_for(model.unit, Some(weapon), vocabulary::Value::FireOutOfSight)
                && cx.rules().given(vocabulary::Value::FireOutOfSight, aim).is_some()
                || self[model.unit].can_be(Is::FLYER);
        let reaches = |to: &Footprint| match from.is_within(to, most) {
            true if is_blind => Answer::Yes,
            true => sees(muster, &from, to, &[]),
            false => Answer::No,
        };
        let question = ("out of reach", &from, targets, most, is_blind);
        muster.measure_once(question, || any_of(targets, Answer::Borderline, reaches) == Answer::No)
    }
}

impl Scene<'_, '_> {
    /// Where the models that may have made this fire group stand, and the unit being hit.
    fn both_ends(&mut self) -> Option<(Vec<Footprint>, Vec<Footprint>)> {
        let unit = self.shot.unit;
        self.cx.placed_cell(unit)?;
        let groups = &self.cx.muster[unit].models;
        let fired = |index: usize| self.shot.firers >> groups[index].min(30) & 1 == 1;
        // The fallen may be among them, in Return Fire.
        let row = if self.occasion.answers_fire() {
            self.game[unit].standing
        } else {
            self.cx.wounds(unit)
        };
        let models: Vec<usize> = self
            .cx
            .row_before(row)
            .iter()
            .enumerate()
            .filter(|it| *it.1 > 0 && fired(it.0))
            .map(|it| it.0)
            .collect();
        let ours: Option<Vec<Footprint>> = models
            .into_iter()
            .map(|index| self.cx.positions().footprint(ModelId { unit, index }))
            .collect();
        let theirs = self.game.whereabouts(self.cx, self.victim)?;
        Some((ours?, theirs)).filter(|(ours, theirs)| !ours.is_empty() && !theirs.is_empty())
    }

    /// The measured distances from the nearest and the farthest of the firers.
    fn measured_ranges(&mut self) -> Option<(Inches, Inches)> {
        let (ours, theirs) = self.both_ends()?;
        let gaps =
            || ours.iter().filter_map(|model| model.nearest(&theirs)).map(|gap| Inches(gap.max(0)));
        self.cx.muster.measure_once(("ranges", &ours, &theirs), || gaps().min().zip(gaps().max()))
    }

    /// The distance to the unit being hit: as declared, or else from the nearest firer.
    pub fn range(&mut self) -> Option<Gap> {
        let (gap, [own, theirs]) = (self.true_range()?, self.occasion.moments());
        let (target, firer) =
            (Party::unit(self.victim).during(theirs), Party::unit(self.shot.unit).during(own));
        Some(Gap { inches: self.game.apparent(self.cx, gap.inches, target, firer), ..gap })
    }

    fn true_range(&mut self) -> Option<Gap> {
        let (declared, measured) =
            (self.cx.facts().length(self.ask(&RANGE, SHOOTING)), self.measured_ranges());
        match (declared, measured) {
            (Some((inches, _)), Some((least, most))) => {
                Some(Gap { inches: inches.clamp(least, most), is_measured: true })
            }
            (None, Some((inches, _))) => Some(Gap { inches, is_measured: true }),
            (declared, None) => declared.map(|(inches, _)| Gap { inches, is_measured: false }),
        }
    }

    /// A declared range may be the units' nearest or any firer's, and may be rounded up.
    pub(super) fn check_declared_range(&mut self) -> Flow {
        let Some((declared, place)) = self.cx.facts().length(self.ask(&RANGE, SHOOTING)) else {
            return Ok(());
        };
        let Some((least, most)) = self.measured_ranges() else { return Ok(()) };
        let least = self
            .game
            .measured(self.cx, self.shot.unit, self.victim)
            .map_or(Inches(0), |gap| gap.inches.min(least));
        let most = Inches::whole(Inches(most.0 + self.cx.muster.tolerance().0).rounded_up());
        self.cx.positions().agree(declared, declared.clamp(least, most), place, SHOOTING)
    }

    /// A hull or centreline weapon fires only ahead, or to the side that its mount names.
    pub(super) fn check_arc(&mut self) -> Flow {
        let (muster, hull) = (self.cx.muster, ModelId { unit: self.shot.unit, index: 0 });
        let Some(mount) = self.shot.profile.and_then(|weapon| muster[weapon].profile.mark("Mount"))
        else {
            return Ok(());
        };
        // No chart of the arcs of a vehicle that strides is at hand.
        if self.game[hull.unit].strides {
            return Ok(());
        }
        let Some((ours, theirs)) = self.cx.positions().facing(hull).and_then(|_| self.both_ends())
        else {
            return Ok(());
        };
        let says = |word: &str| mount.iter().any(|it| it.contains(word));
        let sides = [
            ("front", Side::Front),
            ("rear", Side::Rear),
            ("left", Side::Left),
            ("right", Side::Right),
        ];
        let arcs: Vec<Polygon> = match () {
            () if says("centreline") => vec![ours[0].corridor()],
            () if says("hull") => sides
                .into_iter()
                .filter(|it| says(it.0))
                .map(|it| ours[0].zone(it.1, Corners::Diagonal))
                .collect(),
            () => Vec::new(),
        };
        let is_inside =
            |arc: &Polygon| theirs.iter().any(|model| arc.gap(model) <= muster.tolerance().0);
        if !arcs.is_empty() && !arcs.iter().any(is_inside) {
            self.cx.faults().breach(
                SHOOTING,
                say!("{} is outside the arc of {}", self.victim, self.shot.weapon),
            )?;
        }
        Ok(())
    }

    /// The facings, as front, side and rear, in which any firer stands.
    pub(super) fn facings_seen(&mut self) -> Option<SmallVec<[usize; 3]>> {
        self.cx.placed_cell(self.victim)?;
        self.cx.positions().facing(ModelId { unit: self.victim, index: 0 })?;
        let ((ours, theirs), tolerance) = (self.both_ends()?, self.cx.muster.tolerance().0);
        let zones = [(0, Side::Front), (1, Side::Left), (1, Side::Right), (2, Side::Rear)];
        let is_seen = |it: &(usize, Side)| {
            ours.iter().any(|model| theirs[0].zone(it.1, Corners::Diagonal).gap(model) <= tolerance)
        };
        let mut seen: SmallVec<[usize; 3]> =
            zones.into_iter().filter(is_seen).map(|it| it.0).collect();
        seen.dedup();
        Some(seen).filter(|seen| !seen.is_empty() && self.victim != self.shot.unit)
    }

    /// A model's cover from the terrain that it stands in, if the log has both. One that is partly
    /// in may have it or not.
    pub(super) fn measured_cover(
        &mut self,
        model: ModelId,
        stated: Option<i32>,
    ) -> Flow<Option<i32>> {
        let (muster, tolerance) = (self.cx.muster, self.cx.muster.tolerance().0);
        let Some(at) =
            (!muster.terrain().is_empty()).then(|| self.cx.positions().footprint(model)).flatten()
        else {
            return Ok(None);
        };
        let best = |holds: &dyn Fn(&Polygon) -> bool| {
            muster
                .terrain()
                .iter()
                .filter(|piece| holds(&piece.outline))
                .map(cover_of)
                .fold(NONE, i32::min)
        };
        if let Some(stated) = stated {
            let all = self.game.whereabouts(self.cx, model.unit);
            if all.is_some_and(|all| {
                stated < best(&|piece| all.iter().any(|it| piece.gap(it) <= tolerance))
            }) {
                self.cx.faults().breach(
                    SAVES,
                    say!("no model of {} is in terrain that gives {}+ cover", model.unit, stated),
                )?;
            }
            return Ok(Some(stated));
        }
        let (surely, maybe) = (
            best(&|piece| piece.inset(&at) > tolerance),
            best(&|piece| piece.gap(&at) <= tolerance),
        );
        Ok(Some(if surely == maybe || self.cx.forks().option(2) == 0 { maybe } else { surely }))
    }

    /// The blast marker where `marker:` places it, or where a scatter roll then takes it.
    pub(super) fn marker(&mut self, scatter: Option<Scatter>) -> Option<(Footprint, Place)> {
        let (mut centre, _, place) = self.cx.point(MARKER.by(SHOOTING))?;
        let from = scatter.map(|_| centre);
        if let Some(scatter) = scatter {
            let nth =
                self.cx.facts().each(&SCATTER).position(|it| Some(it.2.line) == scatter.line)?;
            let bearing = self.cx.facts().each(&BEARING).nth(nth)?.1.first()?.number();
            let distance = Inches::whole(scatter.inches?).0;
            centre =
                self.cx.muster.battlefield().map_or(centre.moved(bearing, distance), |it| {
                    it.moved(centre, bearing, distance)
                });
        }
        let across = native::marker_width(self)?;
        let marker = Outline::Round { across: Inches::whole(across).0 }.at(centre, 0);
        self.cx.lay(&marker, from, true);
        Some((marker, place))
    }

    /// Checks and completes the counts under the blast marker, if the log places it.
    pub(super) fn measure_blast(
        &mut self,
        counts: &mut Covered,
        scatter: Option<Scatter>,
        rule: RuleId,
    ) -> Flow {
        if scatter.is_some()
            && self.cx.facts().mentions(&MARKER)
            && self.cx.facts().each(&BEARING).count() < self.cx.facts().each(&SCATTER).count()
        {
            self.cx.forks().ask_the_table(BEARING.by(rule), 0)?;
        }
        let Some((marker, place)) = self.marker(scatter) else {
            if self.marker(None).is_some() {
                self.cx.muster.units().for_each(|unit| self.suppose_under(counts, unit, 1, rule));
            }
            return Ok(());
        };
        let (target, tolerance) = (self.shot.target, self.cx.muster.tolerance().0);
        let is_over = |models: Vec<Footprint>| {
            models.iter().any(|it| it.gap_to_point(marker.point()) <= tolerance)
        };
        if scatter.is_none()
            && self.game.whereabouts(self.cx, target).is_some_and(|models| !is_over(models))
        {
            self.cx.faults().breach_at(
                place,
                rule,
                say!("the marker's centre isn't over a model of {}", target),
            )?;
        }
        self.measure_under(&[marker], counts, place, rule)
    }

    /// Checks and completes the counts under the templates, if the log places them.
    pub fn measure_templates(&mut self, counts: &mut Covered, scale: i32, rule: RuleId) -> Flow {
        let Some((values, place)) = self.cx.facts().get(TEMPLATE.by(rule)) else { return Ok(()) };
        let Outline::Flame { length, tip, end } = self.cx.muster.flame() else { return Ok(()) };
        let outline = Outline::Flame {
            length: length.saturating_mul(scale),
            tip,
            end: end.saturating_mul(scale),
        };
        let lay = |value: &Value| {
            if let Value::Point(point, Some(bearing)) = *value {
                Some(outline.at(point, bearing))
            } else {
                None
            }
        };
        let Some(flames) = values.iter().map(lay).collect::<Option<Vec<Footprint>>>() else {
            return Err(self.cx.faults().reject(
                place,
                rule,
                say!("a template is its tip and its bearing, as in `(10, 5, 90)`"),
            ));
        };
        flames.iter().for_each(|flame| self.cx.lay(flame, None, true));
        if flames.len() as i32 > self.shot.count {
            self.cx.faults().breach_at(
                place,
                rule,
                say!("there are more templates than weapons"),
            )?;
        }
        let tolerance = self.cx.muster.tolerance().0;
        if let Some((ours, theirs)) = self.both_ends() {
            let is_held =
                |tip: Point| ours.iter().any(|model| model.gap_to_point(tip).abs() <= tolerance);
            if !flames.iter().all(|flame| is_held(flame.point())) {
                self.cx.faults().breach_at(
                    place,
                    rule,
                    say!("a template's narrow end must touch the model that fires it"),
                )?;
            } else if flames.iter().any(|flame| flame.nearest(&theirs) > Some(tolerance)) {
                self.cx.faults().breach_at(
                    place,
                    rule,
                    say!("a template must cover a model of {}", self.victim),
                )?;
            }
        }
        self.measure_under(&flames, counts, place, rule)
    }

    fn measure_under(
        &mut self,
        shapes: &[Footprint],
        counts: &mut Covered,
        place: Place,
        rule: RuleId,
    ) -> Flow {
        let (game, tolerance) = (self.game, self.cx.muster.tolerance().0);
        let is_flame = shapes.iter().any(|it| matches!(it.outline(), Outline::Flame { .. }));
        let (target, near) = (self.shot.target, 40 * tolerance + 4000);
        let vicinity = Vicinity::of(shapes, near);
        for unit in self.cx.muster.units().filter(|&it| !game[it].can_be(Is::FLYER) || it == target)
        {
            let is_near = |models: provost_engine::Footprints| {
                models.iter().any(|it| shapes.iter().any(|shape| shape.is_within(&it.1, near)))
            };
            let is_named = unit == self.shot.target
                || counts.iter().any(|under| under.unit == unit)
                || super::markers::is_said_to_be_hit(self.cx, unit);
            if !is_named && !self.cx.peek_near(unit, vicinity).is_some_and(is_near)
                || game.host_before(self.cx, unit) != unit
            {
                continue;
            }
            let Some(models) = game.whereabouts(self.cx, unit) else {
                self.suppose_under(counts, unit, shapes.len(), rule);
                continue;
            };
            let (mut least, mut most) = (0, 0);
            for shape in shapes {
                // A template doesn't hit the model that holds it.
                let holds = |model: &&Footprint| {
                    is_flame
                        && model.gap_to_point(shape.point()).abs() <= tolerance
                        && self.is_own(unit)
                };
                let holder = models.iter().position(|model| holds(&model));
                let others: Vec<Footprint> = (0..models.len())
                    .filter(|&at| Some(at) != holder)
                    .map(|at| models[at].clone())
                    .collect();
                let (sure, possible) =
                    count_within(self.cx, &others, Inches(0), |model| model.gap(shape));
                (least, most) = (least + sure, most + possible);
            }
            self.settle_count(counts, Under { unit, models: least, place }, most, rule)?;
        }
        Ok(())
    }

    fn is_own(&self, unit: UnitId) -> bool {
        self.cx.muster[unit].player == self.cx.muster[self.shot.unit].player
    }

    /// `sure` has the fewest models that can be under it.
    fn settle_count(&mut self, counts: &mut Covered, sure: Under, most: i32, rule: RuleId) -> Flow {
        let stated = || counts.iter().filter(|under| under.unit == sure.unit);
        if let Some(first) = stated().next() {
            let total: i32 = stated().map(|under| under.models).fold(0, i32::saturating_add);
            if !(sure.models..=most).contains(&total) {
                let say = say!(
                    "the positions put {} of {} under it, not {}",
                    total.clamp(sure.models, most),
                    sure.unit,
                    total
                );
                self.cx.faults().breach_at(first.place, rule, say)?;
            }
        } else if most > 0 || sure.unit == self.shot.target {
            let least = if sure.unit == self.shot.target {
                sure.models.max(most.min(1))
            } else {
                sure.models
            };
            let choices: SmallVec<[i32; 4]> = (least..=most).chain(sure.models..least).collect();
            counts.push(Under { models: choices[self.cx.forks().option(choices.len())], ..sure });
        }
        Ok(())
    }
}
