//! What the branches that fit the log leave on the table, field by field.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::play::Cx;
use crate::table::{
    Basis, Belief, Cell, Doubt, Field, Grade, Holds, Layout, Role, Terms, standing,
};

#[derive(Default)]
struct Seen {
    /// The join of what the branches left in it.
    belief: Belief,
    /// The number of branches that touched the field, and how many of them assumed something.
    branches: usize,
    assuming: usize,
    is_changed: bool,
    /// Whether some branch leaves it with a value that hangs on the old one.
    carries_over: bool,
    /// Whether the claims settle it.
    is_claimed: bool,
    /// Whether some branch took it to be other than the log has it.
    is_supposed: bool,
    /// For wounds, the most models that the unit could have had before the action.
    most_before: Option<i32>,
    /// If some branch could have changed it in any way, what the value that it left is.
    widened: Option<Basis>,
    /// The cells that were widened.
    cells: BTreeSet<u32>,
}

#[derive(Default)]
pub(super) struct Outcomes {
    fields: BTreeMap<u32, Seen>,
    branches: usize,
    assuming: usize,
}

/// How much the run has supposed.
pub(super) fn grade(cx: &Cx) -> Grade {
    let grades = cx
        .run
        .notes
        .iter()
        .map(|note| if note.kind.is_assumed() { Grade::Assumed } else { Grade::Open });
    grades.fold(if cx.run.marks.slip { Grade::Assumed } else { Grade::Free }, Grade::max)
}

/// Widens a belief to whatever these cells of the field could hold. The values are listed where
/// they are few, so that being unknown excuses only what one of them would explain.
pub(super) fn widen(
    belief: &mut Belief,
    layout: &Layout,
    field: &Field,
    cells: &BTreeSet<u32>,
    basis: Basis,
) {
    // A lone model's wounds are listed too, or nothing that it leads could be checked again.
    let is_lone = field.role == Role::Wounds && field.len == 1 && basis == Basis::Derived;
    let full = layout.initial[field.span()].first().copied().filter(|&full| is_lone && full < 16);
    let is_by_cell = field.holds == Holds::Units
        && cells.iter().all(|&at| field.span().contains(&(at as usize)));
    if let Some(most) = full.or(field.listed_values()) {
        belief.free_cell(0, most, basis.grade());
    } else if is_by_cell && !cells.is_empty() {
        cells.iter().for_each(|at| belief.free_cell((at - field.start) as usize, 1, basis.grade()));
    } else {
        belief.join(&Belief::Anything { basis, standing: 0..=field.len as i32 });
    }
}

impl Seen {
    fn widen(&mut self, at: u32, basis: Basis) {
        self.widened = self.widened.max(Some(basis));
        self.cells.insert(at);
    }

    fn widen_whole(&mut self, field: u32, basis: Basis) {
        self.widen(Cell::whole(field).at, basis);
    }

    fn is_affected(&self) -> bool {
        self.is_changed || self.widened.is_some()
    }
}

impl Outcomes {
    /// Adds the table as the run has left it.
    pub fn add(&mut self, cx: &Cx) {
        let grade = grade(cx);
        self.branches += 1;
        self.assuming += usize::from(grade == Grade::Assumed);
        for touch in &cx.run.touches {
            let seen = self.fields.entry(touch.field).or_default();
            let values = &cx.table.values[cx.layout.fields[touch.field as usize].span()];
            seen.branches += 1;
            seen.assuming += usize::from(grade == Grade::Assumed);
            seen.is_changed |= cx.differs(touch);
            seen.is_supposed |= touch.is_supposed;
            seen.carries_over |= !touch.fixed;
            seen.is_claimed |= touch.fixed && cx.is_claimed_field(touch.field);
            seen.belief.allow(values, Terms { grade, fallen: cx.fallen_behind(touch.field) });
            if let Some(old @ Belief::Anything { basis, standing }) =
                cx.table.belief(touch.field).filter(|_| !touch.fixed)
            {
                let lowered = Belief::Anything { basis: *basis, standing: 0..=*standing.end() };
                seen.belief.join(if cx.differs(touch) { &lowered } else { old });
            }
        }
        for &(cell, basis) in &cx.run.widened {
            self.fields.entry(cell.field).or_default().widen(cell.at, basis);
        }
    }

    pub fn has_guesses(&self) -> bool {
        self.fields.values().any(|seen| seen.widened == Some(Basis::Guess))
    }

    /// The fields that some branch changed, or may have.
    pub fn affected(&self) -> impl Iterator<Item = u32> {
        self.fields.iter().filter(|(_, seen)| seen.is_affected()).map(|(&field, _)| field)
    }

    /// The fields that every branch set to a value that doesn't hang on the old one.
    pub fn overwritten(&self) -> impl Iterator<Item = u32> {
        let is_overwritten = |seen: &Seen| {
            seen.branches >= self.branches && !seen.carries_over && seen.widened.is_none()
        };
        self.fields.iter().filter(move |(_, seen)| is_overwritten(seen)).map(|(&field, _)| field)
    }

    /// For a checked action with more choices than could be followed: allows for whatever its
    /// declaration and its claims alone allow.
    pub fn allow_for_unfollowed(&mut self, declared: Outcomes, layout: &Layout) {
        for (index, other) in declared.fields.into_iter().filter(|(_, seen)| seen.is_affected()) {
            let (seen, field) =
                (self.fields.entry(index).or_default(), &layout.fields[index as usize]);
            // A count of models doesn't say how the wounds lie on two that can each survive one.
            let sturdy = layout.initial[field.span()].iter().filter(|&&full| full > 1).count();
            if field.role == Role::Wounds && sturdy > 1 {
                seen.widen_whole(index, Basis::Derived);
            }
            // The dice are all logged, and what they make owed doesn't hang on a player's choice.
            if field.role == Role::Owed && seen.is_changed && seen.belief.is_known() {
                continue;
            }
            other.cells.iter().for_each(|&at| seen.widen(at, Basis::Derived));
            if other.is_changed {
                seen.belief.join(&other.belief.at_least(Grade::Assumed));
            }
        }
    }

    /// For a declaration: adds what the whole action was seen to do, to the fields that its claims
    /// don't settle.
    pub fn allow_for_glimpsed(&mut self, glimpsed: Outcomes) {
        for (field, other) in glimpsed.fields.into_iter().filter(|(_, seen)| seen.is_affected()) {
            let seen = self.fields.entry(field).or_default();
            if !seen.is_claimed {
                seen.is_changed = true;
                other
                    .widened
                    .into_iter()
                    .for_each(|basis| other.cells.iter().for_each(|&at| seen.widen(at, basis)));
                seen.belief.join(&other.belief.at_least(Grade::Open));
            }
        }
    }

    /// For a declaration that was itself given up. The branches that were never followed may have
    /// left anything in a field that the others disagree on, and may not owe what the others do.
    pub fn doubt_what_varies(&mut self, layout: &Layout) {
        self.branches += 1;
        for (&index, seen) in self.fields.iter_mut().filter(|(_, seen)| seen.is_changed) {
            if !seen.belief.is_known() {
                seen.widen_whole(index, Basis::Guess);
            } else if layout.fields[index as usize].role != Role::Owed {
                seen.branches = self.branches;
            }
        }
    }

    /// Where every branch has a fault, or some fault is excused, the branch that is kept shows nothing
    /// of how the table stood, so what was in doubt stays so. Gives the fields in doubt that were
    /// changed, which an excused branch may have left otherwise.
    pub fn rule_nothing_out(&mut self, cx: &Cx) -> Vec<u32> {
        let mut changed = Vec::new();
        for (&field, seen) in self.fields.iter_mut().filter(|(_, seen)| seen.carries_over) {
            let Some(old @ Belief::OneOf(_)) = cx.table.belief(field) else { continue };
            if seen.is_changed { changed.push(field) } else { seen.belief.join(old) }
        }
        changed
    }

    pub fn widen_fields(&mut self, fields: &[u32]) {
        for &field in fields {
            self.fields.entry(field).or_default().widen_whole(field, Basis::Derived);
        }
    }

    /// For an action of a partial log that lacks dice. What is logged of it may fit only some losses
    /// as the table stands, and others after an unlogged move. Later actions can suppose more losses
    /// by themselves, so it is enough to allow for none.
    pub fn allow_for_no_losses(&mut self, cx: &Cx) {
        for (&index, seen) in self.fields.iter_mut().filter(|(_, seen)| seen.is_changed) {
            let field = &cx.layout.fields[index as usize];
            if field.role == Role::Wounds && !cx.is_claimed_field(index) {
                let before = Belief::known(&cx.table.values[field.span()], Grade::Assumed);
                let before = cx.table.belief(index).cloned().unwrap_or(before);
                seen.belief.join(&before.at_least(Grade::Assumed));
            }
        }
    }

    /// Adds what the branches that never touched a field left in it, and what was widened. The
    /// table is as it was before the action.
    pub fn add_the_rest(&mut self, cx: &Cx) {
        for (&index, seen) in &mut self.fields {
            let field = &cx.layout.fields[index as usize];
            let before = Belief::known(&cx.table.values[field.span()], Grade::Assumed);
            let before = cx.table.belief(index).unwrap_or(&before);
            seen.most_before = field.wounds_of().and(before.standing()).map(|models| *models.end());
            // The plainest history that fits needn't be the true one, so it rules out no other.
            match seen.most_before {
                _ if !seen.is_supposed || cx.claimed_left(index).is_some() => {}
                Some(_) if field.len > 1 || !seen.is_claimed => {
                    seen.widen_whole(index, Basis::Derived)
                }
                None if seen.carries_over => {
                    seen.belief.join(&before.clone().at_least(Grade::Assumed))
                }
                _ => {}
            }
            match cx.table.belief(index) {
                _ if seen.branches >= self.branches => {}
                Some(old) => seen.belief.join(old),
                None => {
                    // Only the branch that is kept can make the old value the usual one.
                    let all_assume = self.branches - seen.branches == self.assuming - seen.assuming;
                    let grade = if all_assume { Grade::Assumed } else { Grade::Open };
                    seen.belief.allow(&cx.table.values[field.span()], grade);
                }
            }
        }
    }

    /// Records the doubts. The table is as the kept branch left it, whose grade is `kept`.
    pub fn keep(self, cx: &mut Cx, kept: Grade) {
        for (index, mut seen) in self.fields {
            let (field, old) = (&cx.layout.fields[index as usize], cx.table.doubt(index));
            let since = old.filter(|_| !seen.is_affected() || cx.run.notes.is_empty());
            let since = since.map_or(cx.header.line, |old| old.since);
            let now = &cx.table.values[field.span()];
            if old.is_none() || cx.touch_of(index).is_some() {
                seen.belief.allow(now, Terms { grade: kept, fallen: cx.fallen_behind(index) });
            }
            if let Some(basis) = seen.widened {
                seen.belief = seen.belief.at_least(if basis == Basis::Guess {
                    Grade::Open
                } else {
                    Grade::Free
                });
                let most = seen.most_before.max(seen.belief.standing().map(|models| *models.end()));
                widen(&mut seen.belief, cx.layout, field, &seen.cells, basis);
                // No rule that Provost knows brings a model back.
                let is_known_play = cx.header.signature.is_some() && !cx.run.is_excused();
                if let Belief::Anything { standing: models, .. } = &mut seen.belief
                    && let (Some(most), Some(_), true) = (most, seen.most_before, is_known_play)
                {
                    *models = 0..=most;
                }
            }
            let counted = cx.claimed_left(index).filter(|_| cx.run.faults.is_empty());
            let was_listed = old.is_none_or(|old| old.belief.basis().is_none());
            match &mut seen.belief {
                Belief::Anything { basis, standing: models } => {
                    if kept == Grade::Open && was_listed && seen.widened.is_none() {
                        *basis = Basis::Guess;
                    }
                    if counted == Some(standing(now)) {
                        *models = standing(now)..=standing(now);
                    }
                }
                // What had to be assumed was reported then; from here on it is the usual value.
                Belief::OneOf(all)
                    if all.get(now).is_some_and(|usual| usual.grade == Grade::Assumed) =>
                {
                    let assumed = all.values_mut().filter(|terms| terms.grade == Grade::Assumed);
                    assumed.for_each(|terms| terms.grade = Grade::Free);
                }
                Belief::OneOf(all) if !all.contains_key(now) => seen.belief.allow(now, Grade::Open),
                Belief::OneOf(_) => {}
            }
            let doubt =
                (!seen.belief.is_known()).then(|| Doubt { since, belief: Rc::new(seen.belief) });
            cx.table.set_doubt(index, doubt);
        }
    }
}
