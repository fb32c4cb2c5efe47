//! What the branches that fit the log leave on the table, field by field.

use std::collections::BTreeMap;

use crate::cx::{Cx, NoteKind};
use crate::table::{Alternative, Doubt, Grade, Layout, Role, Terms};

/// Past this many possible values, a field is simply unknown.
const MOST_ALTERNATIVES: usize = 256;

#[derive(Default)]
struct Seen {
    values: BTreeMap<Box<[i32]>, Terms>,
    /// The number of branches that touched the field, and how many of them assumed something.
    branches: usize,
    assuming: usize,
    changed: bool,
    still_unknown: bool,
    /// Whether some branch leaves it with a value that hangs on the old one.
    carries_over: bool,
    /// Whether the claims settle it.
    is_fixed: bool,
    /// If some branch could have changed it in any way, whether reading it is then unchecked.
    blurred: Option<bool>,
}

#[derive(Default)]
pub(super) struct Outcomes {
    fields: BTreeMap<u32, Seen>,
    branches: usize,
    assuming: usize,
}

/// How much the run has supposed.
pub(super) fn grade(cx: &Cx) -> Grade {
    let of = |kind: NoteKind| if kind == NoteKind::Assumed { Grade::Assumed } else { Grade::Open };
    let least = if cx.run.marks.slip { Grade::Assumed } else { Grade::Free };
    cx.run.notes.iter().map(|note| of(note.kind)).fold(least, Grade::max)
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
            seen.changed |= cx.differs(touch);
            seen.carries_over |= !touch.fixed;
            seen.is_fixed |= touch.fixed && cx.is_claimed_field(touch.field);
            seen.still_unknown |= touch.unknown.is_some() && !touch.fixed;
            seen.note(values, Terms { grade, fallen: cx.fallen_behind(touch.field) });
        }
        cx.run.blurred.iter().for_each(|&(field, loud)| self.blur(field, loud));
    }

    pub fn has_changed(&self, field: u32) -> bool {
        self.fields.get(&field).is_some_and(|seen| seen.changed)
    }

    pub fn blur(&mut self, field: u32, loud: bool) {
        let blurred = &mut self.fields.entry(field).or_default().blurred;
        *blurred = Some(loud).max(*blurred);
    }

    /// Allows for branches that were never followed. They may have left any value in a field that
    /// the others disagree on, and if `loud`, they may not owe what the others do.
    pub fn allow_for_the_rest(&mut self, layout: &Layout, loud: bool) {
        self.branches += 1;
        for (&field, seen) in &mut self.fields {
            let may_not_owe = loud && layout.fields[field as usize].role == Role::Owed;
            if seen.changed && seen.values.len() > 1 {
                seen.blurred = Some(loud).max(seen.blurred);
            } else if seen.changed && !may_not_owe {
                seen.branches = self.branches;
            }
        }
    }

    /// Lists a blurred unit's wounds after all, where the claims alone allow few enough values.
    pub fn narrow_to(&mut self, claimed: Outcomes, layout: &Layout) {
        for (index, other) in claimed.fields {
            let field = &layout.fields[index as usize];
            // A count of models doesn't say how the wounds lie on two that can each survive one.
            let sturdy = layout.initial[field.span()].iter().filter(|&&it| it > 1).count();
            let is_listed = other.is_fixed && other.blurred.is_none() && !other.still_unknown;
            if let Some(seen) = self.fields.get_mut(&index)
                && field.role == Role::Wounds
                && is_listed
                && sturdy < 2
            {
                seen.blurred = None;
                other.values.keys().for_each(|values| seen.note(values, Grade::Assumed));
            }
        }
    }

    /// Adds what a search found before it was abandoned, to the fields that nothing else covers.
    pub fn allow_for(&mut self, glimpsed: Outcomes) {
        let is_affected = |seen: &Seen| seen.changed || seen.blurred.is_some();
        for (field, other) in glimpsed.fields.into_iter().filter(|it| is_affected(&it.1)) {
            let seen = self.fields.entry(field).or_default();
            if !seen.is_fixed {
                (seen.changed, seen.blurred) = (true, seen.blurred.max(other.blurred));
                other.values.keys().for_each(|values| seen.note(values, Grade::Open));
            }
        }
    }

    /// Where every branch has a fault, or some fault is excused, the branch that is kept shows nothing
    /// of how the table stood, so what was in doubt stays so. An excused one may have changed it too.
    pub fn rule_nothing_out(&mut self, cx: &Cx, is_excused: bool) {
        for (&field, seen) in self.fields.iter_mut().filter(|it| it.1.carries_over) {
            let Some(Doubt::OneOf { alternatives, .. }) = cx.table.doubt(field) else { continue };
            if !seen.changed {
                alternatives.iter().for_each(|it| seen.note(&it.values, it.terms));
            } else if is_excused {
                seen.blurred = seen.blurred.or(Some(false));
            }
        }
    }

    /// Adds the values of the branches that never touched a field. The table is as it was before.
    pub fn add_untouched(&mut self, cx: &Cx) {
        for (&field, seen) in self.fields.iter_mut().filter(|it| it.1.branches < self.branches) {
            match cx.table.doubt(field) {
                Some(Doubt::OneOf { alternatives, .. }) => {
                    alternatives.iter().for_each(|it| seen.note(&it.values, it.terms));
                }
                Some(Doubt::Unknown { .. }) => seen.still_unknown = true,
                None => {
                    let values = &cx.table.values[cx.layout.fields[field as usize].span()];
                    // Only the branch that is kept can make the old value the usual one.
                    let all_assume = self.branches - seen.branches == self.assuming - seen.assuming;
                    seen.note(values, if all_assume { Grade::Assumed } else { Grade::Open });
                }
            }
        }
    }

    /// Records the doubts. The table is as the kept branch left it, whose grade is `kept`.
    pub fn keep(self, cx: &mut Cx, kept: Grade) {
        for (index, mut seen) in self.fields {
            let field = &cx.layout.fields[index as usize];
            let old = cx.table.doubt(index);
            let since = match old {
                Some(&(Doubt::OneOf { since, .. } | Doubt::Unknown { since, .. }))
                    if !seen.changed && seen.blurred.is_none() || cx.run.notes.is_empty() =>
                {
                    since
                }
                _ => cx.header.line,
            };
            let was_loud = matches!(old, Some(Doubt::Unknown { loud: true, .. }));
            let survives = match old {
                Some(&Doubt::Unknown { survives, .. })
                    if !seen.changed && seen.blurred.is_none() =>
                {
                    survives
                }
                _ => cx.run.faults.is_empty() && cx.claims_survivors(index),
            };
            let now: Box<[i32]> = cx.table.values[field.span()].into();
            if old.is_none() || cx.touch_of(index).is_some() {
                seen.note(&now, Terms { grade: kept, fallen: cx.fallen_behind(index) });
            }
            // A lone model's wounds are listed too, or nothing that it leads could be checked again.
            let full = cx.layout.initial[field.span()].first().copied().filter(|&it| it < 16);
            let is_lone =
                field.role == Role::Wounds && field.len == 1 && seen.blurred == Some(false);
            let bound = if is_lone { full } else { field.listed_values() };
            if let (Some(loud), Some(most)) = (seen.blurred, bound) {
                if loud {
                    seen.values.clear();
                }
                let grade = if loud { Grade::Open } else { Grade::Assumed };
                (0..=most).for_each(|value| seen.note(&[value], grade));
                seen.blurred = None;
            }
            let doubt = if seen.blurred.is_some() || seen.still_unknown {
                let loud = seen.blurred == Some(true) || seen.still_unknown && was_loud;
                Some(Doubt::Unknown { since, loud, survives })
            } else if seen.values.len() > MOST_ALTERNATIVES {
                Some(Doubt::Unknown { since, loud: kept == Grade::Open, survives })
            } else {
                one_of(since, now, seen.values)
            };
            cx.table.set_doubt(index, doubt);
        }
    }
}

impl Seen {
    fn note(&mut self, values: &[i32], terms: impl Into<Terms>) {
        let terms = terms.into();
        if let Some(known) = self.values.get_mut(values) {
            *known =
                Terms { grade: terms.grade.min(known.grade), fallen: terms.fallen & known.fallen };
        } else if self.values.len() <= MOST_ALTERNATIVES {
            self.values.insert(values.into(), terms);
        }
    }
}

fn one_of(since: u32, now: Box<[i32]>, mut others: BTreeMap<Box<[i32]>, Terms>) -> Option<Doubt> {
    let usual = others.remove(&now).unwrap_or(Grade::Open.into());
    if others.is_empty() {
        return None;
    }
    // What had to be assumed was reported then; from here on it is the usual value.
    let eased = |terms: Terms| match (usual.grade, terms.grade) {
        (Grade::Assumed, Grade::Assumed) => Terms { grade: Grade::Free, ..terms },
        _ => terms,
    };
    let all = [(now, usual)].into_iter().chain(others);
    let alternatives = all.map(|(values, terms)| Alternative { values, terms: eased(terms) });
    Some(Doubt::OneOf { since, alternatives: alternatives.collect() })
}
