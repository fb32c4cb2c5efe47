//! Putting a unit down in its ranks, and closing them after losses.

use provost_engine::geometry::{Answer, Footprint, Outline, Point, Vicinity};
use provost_engine::{Cx, Flow, Inches, Lack, ModelId, TO, UnitId, say};

use super::block::{Block, Ranks};
use super::{Footing, footing, footings, seems_placed};
use crate::Fantasy;
use crate::core_rules::{FORMATION, JOINING};
use crate::keys::{self, FRONT, INTO};
use crate::procedures::turn::{Phase, are_friends};
use crate::vocabulary::{Moment, Value};

impl Fantasy {
    pub(crate) fn deploy(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if cx.turns().has_begun() && cx.positions().is_placed(unit) {
            cx.faults()
                .gap(FORMATION, say!("{} is already on the table, and play has started", unit))?;
        }
        match keys::units(cx, &INTO, JOINING).first() {
            Some(&host) => {
                if cx.turns().has_begun() {
                    cx.faults().gap(
                        JOINING,
                        say!("play has started, so {} has to move to join {}", unit, host),
                    )?;
                }
                self.attach(cx, unit, host, Moment::Deploying)?;
            }
            None => {
                self.relocate(cx, unit, true)?;
                self.keep_clear(cx, unit)?;
                self.take_the_field(cx, unit)?;
            }
        }
        cx.declared()
    }

    /// Holds a unit that is set up to any distance from the enemy that a rule asks for.
    fn keep_clear(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let changes = cx
            .rules()
            .changes(Value::Clearance, &self.unit_when(unit, Moment::Deploying).situation());
        let Some(rule) = changes.by() else { return Ok(()) };
        let least = Inches::whole(cx.rules().changed(&changes, 0));
        for enemy in cx.muster.units().filter(|&other| self[other].player != self[unit].player) {
            let gap = footings(cx, [unit, enemy], rule.id).map(|[ours, theirs]| ours.gap(&theirs));
            if let Some(gap) = gap.filter(|&gap| cx.at_most(least, gap) == Answer::No) {
                return cx.faults().breach(
                    rule.id,
                    say!(
                        "{} is set up {} from {}, and has to keep {} away",
                        unit,
                        gap,
                        enemy,
                        least
                    ),
                );
            }
        }
        Ok(())
    }

    /// Whether the action says where the unit ends.
    pub(crate) fn is_sent(&self, cx: &Cx, unit: UnitId, is_actor: bool) -> bool {
        [&FRONT, &TO]
            .iter()
            .any(|key| cx.facts().get(key.by(FORMATION).about(unit, is_actor)).is_some())
    }

    /// Moves a unit to its `front:` or its `to:`. With neither it has no position any more.
    pub(crate) fn relocate(&self, cx: &mut Cx, unit: UnitId, is_actor: bool) -> Flow {
        let Some((front, bearing, _)) = cx.point(FRONT.by(FORMATION).about(unit, is_actor)) else {
            return if is_actor {
                cx.positions().move_to(unit)
            } else {
                cx.positions().move_other(unit)
            }
            .map(drop);
        };
        let bearing = bearing.or_else(|| Some(footing(cx, unit)?.block?.bearing));
        let models = self.living(cx, unit);
        let ranks = self.ranks(cx, unit).filter(|_| cx.placed_cell(unit).is_some());
        let Some((ranks, bearing)) = ranks.zip(bearing) else {
            cx.faults().hint("`front:` needs a bearing, a `Frontage` and rectangular bases of one size; `to:` places each model");
            cx.faults().unchecked(
                Lack::Procedure,
                FORMATION,
                say!("{} can't be drawn up from one point", unit),
            );
            cx.positions().lose_track_of(unit);
            return Ok(());
        };
        let bases = form_up(cx, &models, ranks, front, bearing);
        check_room(cx, unit, ranks.block(front, bearing), &bases)
    }

    /// The block that a unit fills with its characters, if one point can place it.
    pub(crate) fn ranks(&self, cx: &mut Cx, unit: UnitId) -> Option<Ranks> {
        let (models, files) = (self.everyone(cx, unit), self.frontage(cx, unit));
        let base = cx.muster.base(*models.first().filter(|first| first.unit == unit)?)?;
        if models.len() == 1 {
            return Some(Ranks { base, files: 1, models: 1 });
        }
        let is_even = models.iter().all(|&model| cx.muster.base(model) == Some(base));
        let ranks = Ranks { base, files: files?, models: models.len() as i32 };
        // Characters that have joined it are taken to stand between its front corners.
        let leaders = ranks.models - cx.alive(unit);
        let has_corners = leaders == 0 || leaders + 2 <= ranks.files.min(ranks.models);
        (is_even && has_corners && matches!(base, Outline::Rectangle { .. })).then_some(ranks)
    }

    /// Draws a block up again on the same front, once a character has come or gone.
    pub(crate) fn dress_ranks(&self, cx: &mut Cx, unit: UnitId) {
        let stood = footing(cx, unit);
        self.draw_up_on(cx, unit, stood);
    }

    fn draw_up_on(&self, cx: &mut Cx, unit: UnitId, stood: Option<Footing>) {
        let Some(block) = stood.and_then(|footing| footing.block) else { return };
        match self.ranks(cx, unit) {
            Some(ranks) => {
                let models = self.living(cx, unit);
                form_up(cx, &models, ranks, block.front, block.bearing);
            }
            None => cx.positions().unplace(unit),
        }
    }

    /// As [`Fantasy::relocate`], for a move that the dice decide. `clue` is for a simulation's bot.
    pub(crate) fn displace(&self, cx: &mut Cx, unit: UnitId, is_actor: bool, clue: i32) -> Flow {
        if seems_placed(cx, unit) && !self.is_sent(cx, unit, is_actor) {
            cx.forks().ask_the_table(FRONT.by(FORMATION).about(unit, is_actor), clue)?;
        }
        self.relocate(cx, unit, is_actor)
    }

    /// Whether this action has taken the unit from where it stood.
    pub(crate) fn has_left(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let Some((index, before)) =
            cx.positions().footprints_before(unit).and_then(|it| it.into_iter().next())
        else {
            return true;
        };
        cx.positions().footprint(ModelId { unit, index }) != Some(before)
    }

    /// Takes this action's casualties off the rear of a block, whichever models they were.
    pub(crate) fn close_ranks(&self, cx: &mut Cx, unit: UnitId) {
        // No fault rests on a partial log's positions, and its many branches make this dear.
        if !cx.is_complete() || !seems_placed(cx, unit) || cx.alive(unit) == 0 {
            return;
        }
        if self.band(cx, unit).len() > 1 {
            let before = cx
                .positions()
                .footprints_before(unit)
                .and_then(|bases| Footing::of(cx, unit, bases));
            self.draw_up_on(cx, unit, before);
            return self.nudge_enemies(cx, unit);
        }
        let stood = cx.row_before(cx.wounds(unit)).iter().enumerate().filter(|it| *it.1 > 0);
        let stood: Vec<ModelId> = stood.map(|(index, _)| ModelId { unit, index }).collect();
        let survivors = self.living(cx, unit);
        if survivors.len() >= stood.len() {
            return;
        }
        let bases = stood
            .iter()
            .map(|&it| Some((it.index, cx.positions().footprint(it)?)))
            .collect::<Option<_>>();
        let before = bases.and_then(|bases| Footing::of(cx, unit, bases));
        if let Some((ranks, block)) = before.and_then(|it| self.drawn_up(cx, unit, &it)) {
            let (models, abreast) = (survivors.len() as i32, ranks.files.min(ranks.models));
            // An odd loss from a single rank may come off either end.
            if models >= abreast || (abreast - models) % 2 == 0 {
                form_up(cx, &survivors, Ranks { models, ..ranks }, block.front, block.bearing);
            }
        }
        self.nudge_enemies(cx, unit);
    }

    /// An enemy that the losses leave out of contact is nudged back in, and nobody logs that.
    fn nudge_enemies(&self, cx: &mut Cx, unit: UnitId) {
        for enemy in self.in_contact(cx, unit) {
            let both = footing(cx, unit).zip(footing(cx, enemy));
            if both.is_some_and(|(ours, theirs)| ours.gap(&theirs) > cx.muster.tolerance()) {
                cx.positions().unplace(enemy);
            }
        }
    }

    /// The ranks that a unit stands in, if its bases fill the block that its frontage gives.
    fn drawn_up(&self, cx: &mut Cx, unit: UnitId, footing: &Footing) -> Option<(Ranks, Block)> {
        let (block, base) = (footing.block?, footing.bases[0].outline());
        let models = (footing.bases.len() + self.leaders(cx, unit).len()) as i32;
        let ranks = Ranks { base, files: self.frontage(cx, unit)?, models };
        let due = ranks.block(block.front, block.bearing);
        let error = (due.width - block.width).abs().max((due.depth - block.depth).abs());
        let is_even = footing.bases.iter().all(|it| it.outline() == base);
        (is_even && error <= cx.muster.tolerance().0.max(10)).then_some((ranks, block))
    }

    /// Whether a unit has had losses that didn't all come off the rear of a block.
    pub(super) fn is_ragged(&self, cx: &mut Cx, unit: UnitId, footing: &Footing) -> bool {
        footing.bases.len() < self[unit].size()
            && self.drawn_up(cx, unit, footing).is_none_or(|it| it.0.models < it.0.files)
    }
}

fn form_up(
    cx: &mut Cx,
    models: &[ModelId],
    ranks: Ranks,
    front: Point,
    bearing: i32,
) -> Vec<Footprint> {
    let (unit, mut bases) = (models[0].unit, ranks.bases(front, bearing));
    bases.drain(1..1 + bases.len() - models.len());
    cx.positions().unplace(unit);
    if let Some(placed) = cx.placed_cell(unit) {
        cx.reset(placed, true);
    }
    models
        .iter()
        .zip(&bases)
        .for_each(|(&model, base)| cx.positions().put(model, base.point(), Some(bearing)));
    bases
}

fn check_room(cx: &mut Cx, unit: UnitId, block: Block, bases: &[Footprint]) -> Flow {
    let (tolerance, hull) = (cx.muster.tolerance().0, block.footprint());
    let inset =
        cx.muster.battlefield().and_then(|table| bases.iter().map(|it| table.inset(it)).min());
    if let Some(inset) = inset.filter(|&it| Answer::at_most(0, it, tolerance) == Answer::No) {
        return cx.faults().gap(
            FORMATION,
            say!("{} is {} over the edge of the battlefield", unit, Inches(-inset)),
        );
    }
    // Chargers move together, so a friend may be in the way only because its line comes later.
    let is_charging = cx.turns().has_begun() && cx.turns().phase() == Phase::Charges as usize;
    let vicinity = Vicinity::of([&hull], 0);
    for other in cx.muster.units().filter(|&it| it != unit) {
        let overlaps = |it: &(usize, Footprint)| {
            hull.is_within(&it.1, 0) && bases.iter().any(|own| own.is_within(&it.1, -tolerance - 1))
        };
        if cx.peek_near(other, vicinity).is_some_and(|it| it.iter().any(overlaps))
            && !(is_charging && are_friends(cx, unit, other))
            && cx.positions().footprints(other).is_some_and(|it| it.iter().any(overlaps))
        {
            return cx.faults().gap(FORMATION, say!("{} overlaps {}", unit, other));
        }
    }
    Ok(())
}
