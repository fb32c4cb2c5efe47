//! What the players say happened: checking it, and making it true.

use crate::muster::{ModelId, UnitId};
use crate::play::{Code, Cx, Flow};
use crate::report::StepKind;
use crate::rule::{RuleId, log_rules};
use crate::say;
use crate::say::{Arg, Arg::Count, Say};
use crate::table::{Cell, Holds, Layout, Owner, Role};

/// One thing that an outcome or a `state` line says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The cell holds this value afterwards.
    Is(Cell, i32),
    /// The cell rose by this much in the action.
    Gains(Cell, i32),
    Lost(UnitId, i32),
    Took(UnitId, i32),
    Left(UnitId, i32),
    Wounds(ModelId, i32),
    Nothing,
}

impl Claim {
    /// Whether it speaks of the action, and not of the table after it.
    pub(crate) fn is_change(self) -> bool {
        matches!(self, Claim::Gains(..) | Claim::Lost(..) | Claim::Took(..) | Claim::Nothing)
    }

    /// The unit that it speaks of.
    pub(crate) fn unit(self, layout: &Layout) -> Option<UnitId> {
        let (Claim::Is(cell, _) | Claim::Gains(cell, _)) = self else { return self.wounded() };
        if let Owner::Unit(unit) = layout.fields[cell.field as usize].owner {
            Some(unit)
        } else {
            None
        }
    }

    /// The unit whose wounds it speaks of.
    pub(crate) fn wounded(self) -> Option<UnitId> {
        match self {
            Claim::Lost(unit, _) | Claim::Took(unit, _) | Claim::Left(unit, _) => Some(unit),
            Claim::Wounds(model, _) => Some(model.unit),
            _ => None,
        }
    }
}

impl Cx<'_> {
    /// Whether an outcome line says that the cell holds this value.
    pub fn is_claimed(&self, cell: Cell, value: i32) -> bool {
        self.header.claims.iter().any(|it| it.1 == Claim::Is(cell, value))
    }

    /// Whether an outcome line speaks of the unit's wounds.
    pub fn claims_wounds_of(&self, unit: UnitId) -> bool {
        self.header.claims.iter().any(|it| it.1.wounded() == Some(unit))
    }

    /// Whether an outcome line says what the unit has left, and not only what it lost.
    pub(crate) fn claims_what_is_left_of(&self, unit: UnitId) -> bool {
        let is_alone = self.muster[unit].size() == 1;
        self.header.claims.iter().any(|it| match it.1 {
            Claim::Left(of, _) => of == unit,
            Claim::Wounds(model, _) => is_alone && model.unit == unit,
            _ => false,
        })
    }

    /// Whether the outcome says that the action didn't wipe the unit out.
    pub fn claims_survivors_of(&self, unit: UnitId) -> bool {
        let is_spared = |claim: Claim| {
            [Claim::Nothing, Claim::Lost(unit, 0), Claim::Took(unit, 0)].contains(&claim)
        };
        self.claims_what_stands_of(unit) || self.header.claims.iter().any(|it| is_spared(it.1))
    }

    /// Whether the unit has models left after the action, on every branch that fits its claims.
    pub fn is_sure_to_stand(&self, unit: UnitId) -> bool {
        let wounds = self.wounds(unit);
        let stood = match self.table.belief(wounds.first.field) {
            Some(belief) => belief.standing().is_some_and(|models| *models.start() > 0),
            None => !self.peeks_clear(wounds),
        };
        self.claims_what_stands_of(unit) || stood && self.claims_survivors_of(unit)
    }

    /// Whether an outcome line says that the unit has some models left.
    fn claims_what_stands_of(&self, unit: UnitId) -> bool {
        self.header.claims.iter().any(|(_, claim)| match *claim {
            Claim::Left(of, left) => of == unit && left > 0,
            Claim::Wounds(model, left) => model.unit == unit && left > 0,
            _ => false,
        })
    }

    /// Whether an outcome line speaks of the field.
    pub(crate) fn is_claimed_field(&self, field: u32) -> bool {
        self.header.claims.iter().any(|&(_, claim)| match claim {
            Claim::Is(cell, _) | Claim::Gains(cell, _) => cell.field == field,
            _ => claim.wounded().is_some_and(|unit| self.wounds(unit).first.field == field),
        })
    }

    /// How many models are said to be left, if the field is a unit's wounds.
    pub(crate) fn claimed_left(&self, field: u32) -> Option<i32> {
        let unit = self.layout.fields[field as usize].wounds_of()?;
        self.header.claims.iter().find_map(|(_, claim)| match *claim {
            Claim::Left(of, left) if of == unit => Some(left),
            Claim::Wounds(model, left) if model.unit == unit && self.muster[unit].size() == 1 => {
                Some(left.min(1))
            }
            _ => None,
        })
    }

    /// Checks each claim against the table, and says whether all held. With `quietly`, one that
    /// fails is no fault, as it follows from one that was already found.
    pub(crate) fn check_claims(&mut self, quietly: bool) -> Flow<bool> {
        let mut all_hold = true;
        for &(place, claim) in &self.header.claims {
            if let Some(say) = self.mismatch(claim) {
                all_hold = false;
                // One claim as written may set several cells.
                if !quietly && self.run.faults.iter().all(|fault| fault.place != place) {
                    let invented = self.run.marks.invented.is_some();
                    let say = if invented { self.impossibility(claim) } else { say };
                    self.run.marks.answerer = self.gains_by(claim);
                    let rule = self.blame(0, self.last_core_rule());
                    self.fault(Code::Claim, place, rule, say)?;
                }
            }
            self.run.marks.progress += 1;
        }
        Ok(all_hold)
    }

    /// The player that a wrong claim favours, where that is its unit's own: it kept what it should have lost.
    fn gains_by(&mut self, claim: Claim) -> Option<crate::PlayerId> {
        let is_spared = match claim {
            Claim::Lost(unit, count) => count < self.alive_before(unit) - self.alive(unit),
            Claim::Took(unit, count) => count < self.wounds_taken(unit),
            Claim::Left(unit, count) => count > self.alive(unit),
            Claim::Wounds(model, count) => count > self.wounds_of(model),
            Claim::Is(cell, value) => {
                value == 0 && self.layout.fields[cell.field as usize].role == Role::Status
            }
            Claim::Gains(cell, _) => {
                return self.muster.players().find(|&player| self.score(player) == cell);
            }
            Claim::Nothing => return self.header.subject().map(|unit| self.muster[unit].player),
        };
        claim.unit(self.layout).filter(|_| is_spared).map(|unit| self.muster[unit].player)
    }

    /// Faults the claims that no dice and no rule could make true.
    pub(crate) fn check_bounds(&mut self) -> Flow {
        for &(place, claim) in &self.header.claims {
            let say = match claim {
                Claim::Left(..)
                    if self.layout.units_can_grow
                        && self.has_unimplemented()
                        && self.header.signature.is_some() =>
                {
                    continue;
                }
                Claim::Lost(unit, count) | Claim::Left(unit, count)
                    if count > self.muster[unit].size() as i32 =>
                {
                    let size = Count(self.muster[unit].size() as i32, "model");
                    say!("{} never had more than {}", unit, size)
                }
                _ => continue,
            };
            // Play that isn't modelled, such as a spell, may raise more models than the table holds.
            let may_be_raised = matches!(claim, Claim::Left(..))
                && self.header.signature.is_none()
                && !self.header.named.is_empty();
            let code = if may_be_raised { Code::Unfounded } else { Code::Foul };
            self.fault(code, place, log_rules::CLAIMS, say)?;
        }
        Ok(())
    }

    fn last_core_rule(&self) -> RuleId {
        let step = self.run.steps.iter().rfind(|step| step.kind != StepKind::Idle);
        step.map_or(log_rules::CLAIMS, |step| step.rule)
    }

    fn mismatch(&mut self, claim: Claim) -> Option<Say> {
        let differ = |derived: i32, claimed: i32| (derived != claimed).then_some(derived);
        match claim {
            Claim::Lost(unit, count) => {
                let lost = differ(self.alive_before(unit) - self.alive(unit), count)?;
                Some(say!("{} should lose {}, not {}", unit, Count(lost, "model"), count))
            }
            Claim::Took(unit, count) => {
                let took = Count(differ(self.wounds_taken(unit), count)?, self.wound_noun(unit));
                Some(say!("{} should lose {}, not {}", unit, took, count))
            }
            Claim::Left(unit, count) => {
                let left = Count(differ(self.alive(unit), count)?, "model");
                Some(say!("{} should have {} left, not {}", unit, left, count))
            }
            Claim::Wounds(model, count) => {
                let left =
                    Count(differ(self.wounds_of(model), count)?, self.wound_noun(model.unit));
                if count == self.full_wounds(model) && self.muster[model.unit].size() > 1 {
                    self.faults().hint("if another model was hurt in its place, name that one");
                }
                Some(say!("{} should have {} left, not {}", model, left, count))
            }
            Claim::Is(cell, value) => {
                differ(self.get(cell), value).map(|held| self.cell_mismatch(cell, held, value))
            }
            Claim::Gains(cell, amount) if self.is_scored_on_trust(cell) => {
                self.forks().trust();
                self.set(self.layout.common.scored, true);
                self.add(cell, amount);
                None
            }
            Claim::Gains(cell, amount) => {
                let gain = differ(self.get(cell) - self.before(cell), amount)?;
                let (owner, name) = self.describe(cell.field);
                Some(match self.layout.common.scores.contains(&cell) {
                    true => say!("{} should score {}, not {}", owner, gain, amount),
                    false => say!("{} should gain {} ({}), not {}", owner, gain, name, amount),
                })
            }
            Claim::Nothing => {
                let changed = self.run.touches.iter().find(|touch| {
                    let role = self.layout.fields[touch.field as usize].role;
                    matches!(role, Role::Wounds | Role::Status) && self.differs(touch)
                })?;
                let field = &self.layout.fields[changed.field as usize];
                match field.wounds_of() {
                    Some(unit) => self.mismatch(Claim::Took(unit, 0)),
                    None => {
                        let cell = Cell { field: changed.field, at: field.start };
                        let before = self.run.befores[changed.before];
                        Some(self.cell_mismatch(cell, self.peek(cell), before))
                    }
                }
            }
        }
    }

    /// Points that the action's rules don't speak of are the players' word.
    fn is_scored_on_trust(&self, cell: Cell) -> bool {
        self.layout.common.scores.contains(&cell) && self.touch_of(cell.field).is_none()
    }

    fn wound_noun(&self, unit: UnitId) -> &'static str {
        let kind = self.muster[unit].groups.first().map(|group| &self.muster[group.kind]);
        if kind.is_some_and(|kind| kind.stat("HP").is_some()) { "hull point" } else { "wound" }
    }

    fn cell_mismatch(&self, cell: Cell, held: i32, claimed: i32) -> Say {
        let field = &self.layout.fields[cell.field as usize];
        let (owner, name) = self.describe(cell.field);
        let not = if held == 0 { "not " } else { "" };
        match (field.most, field.item) {
            _ if field.holds == Holds::Units => {
                say!("{} should {}be {} with {}", owner, not, name, UnitId(cell.at - field.start))
            }
            (Some(1), None) => say!("{} should {}be {}", owner, not, name),
            (Some(1), Some(item)) => say!("{}'s {} should {}be {}", owner, item, not, name),
            _ if field.holds != Holds::Number || field.len > 1 => {
                say!("the table doesn't agree with this: {} ({})", owner, name)
            }
            _ => say!("{} should have {} {}, not {}", owner, name, held, claimed),
        }
    }

    pub(crate) fn impossibility(&self, claim: Claim) -> Say {
        let (unit, count) = match claim {
            Claim::Lost(unit, count) => (unit, Count(count, "model")),
            Claim::Took(unit, count) => (unit, Count(count, self.wound_noun(unit))),
            Claim::Left(unit, count) => {
                return say!(
                    "whatever the log leaves out, {} can't have {} left",
                    unit,
                    Count(count, "model")
                );
            }
            _ => return say!("whatever the log leaves out, this can't be the outcome"),
        };
        say!("whatever the log leaves out, {} can't lose {}", Arg::Unit(unit), count)
    }

    /// Makes every claim true, and gives the units that they speak of.
    pub(crate) fn impose_claims(&mut self, exact: bool) -> Flow<Vec<UnitId>> {
        let claims = &self.header.claims;
        if claims.iter().any(|it| it.1 == Claim::Nothing) {
            self.impose_nothing();
        }
        let mut units: Vec<UnitId> = claims.iter().filter_map(|it| it.1.wounded()).collect();
        units.sort();
        units.dedup();
        for &unit in &units {
            self.impose_wounds(unit, exact)?;
        }
        for &(_, claim) in claims {
            let (cell, value) = match claim {
                Claim::Is(cell, value) => (cell, value),
                Claim::Gains(cell, amount) => (cell, self.before(cell).saturating_add(amount)),
                _ => continue,
            };
            // A gain on an unknown total leaves it unknown.
            let was_unknown = self.touch_of(cell.field).is_some_and(|it| it.unknown.is_some());
            match claim {
                Claim::Gains(..) if was_unknown => self.set(cell, value),
                _ => self.reset(cell, value),
            }
            if let Owner::Unit(unit) = self.layout.fields[cell.field as usize].owner {
                units.extend((!units.contains(&unit)).then_some(unit));
            }
        }
        Ok(units)
    }

    /// Ends the doubt about what the claims fix, when they already hold.
    pub(crate) fn keep_claimed(&mut self) {
        for &(_, claim) in &self.header.claims {
            match (claim, claim.wounded()) {
                (_, Some(unit)) => self.fix_if_counted(unit),
                (Claim::Is(cell, value), _) => self.reset(cell, value),
                (Claim::Nothing, _) => self.impose_nothing(),
                _ => {}
            }
        }
    }

    fn impose_nothing(&mut self) {
        let fields = &self.layout.fields;
        let covered =
            |field: u32| matches!(fields[field as usize].role, Role::Wounds | Role::Status);
        self.run.widened.retain(|(cell, _)| !covered(cell.field));
        for touch in self.run.touches.iter_mut().filter(|touch| covered(touch.field)) {
            self.table.put_all(
                &fields[touch.field as usize],
                &self.run.befores[touch.before..][..fields[touch.field as usize].len as usize],
            );
        }
    }

    /// A unit that this branch needs unlogged attacks to have all but wiped out, when nothing in
    /// the log says so. Any understated loss could be explained that way.
    pub(crate) fn far_fetched(&mut self) -> Option<UnitId> {
        (0..self.run.touches.len()).find_map(|index| {
            let touch = self.run.touches[index];
            let field = &self.layout.fields[touch.field as usize];
            let unit = field.wounds_of().filter(|_| touch.is_supposed)?;
            let says_so = self.header.claims.iter().any(|(_, claim)| match *claim {
                Claim::Left(of, left) => of == unit && left == 0,
                Claim::Wounds(of, left) => of.unit == unit && left == 0,
                _ => false,
            });
            (self.alive(unit) == 0 && self.alive_before(unit) > 0 && !says_so).then_some(unit)
        })
    }
}
