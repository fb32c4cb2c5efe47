//! What is believed of one field: its value, one of several, or anything.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Past this many possible values, a field may be anything.
const MOST_VALUES: usize = 256;

/// How much has to be assumed for a value to be the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Grade {
    /// Nothing: a player could simply have chosen it.
    Free,
    /// That a table fact which nobody wrote down wasn't the usual one.
    Assumed,
    /// An unchecked action left several values, and none is the usual one.
    Open,
}

/// What has to be so for a value to be the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Terms {
    pub grade: Grade,
    /// For a row with a cell for each model, those of the first 64 that have to be dead, a bit each.
    pub fallen: u64,
}

impl From<Grade> for Terms {
    fn from(grade: Grade) -> Terms {
        Terms { grade, fallen: 0 }
    }
}

/// What the cells hold, for a field that may be anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// What the rules most likely gave. What fits it is checked.
    Derived,
    /// A guess, so that whatever reads it is unchecked.
    Guess,
}

impl Basis {
    pub fn grade(self) -> Grade {
        if self == Basis::Guess { Grade::Open } else { Grade::Assumed }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Belief {
    /// One of these. With just one, the field is known; with none, no branch has been added yet.
    OneOf(BTreeMap<Box<[i32]>, Terms>),
    /// Any values, of which so many are above 0. For wounds, that is the models left.
    Anything { basis: Basis, standing: RangeInclusive<i32> },
}

impl Default for Belief {
    fn default() -> Belief {
        Belief::OneOf(BTreeMap::new())
    }
}

pub(crate) fn standing(values: &[i32]) -> i32 {
    values.iter().filter(|&&value| value > 0).count() as i32
}

impl Belief {
    pub fn known(values: &[i32], terms: impl Into<Terms>) -> Belief {
        Belief::OneOf(BTreeMap::from([(values.into(), terms.into())]))
    }

    pub fn is_known(&self) -> bool {
        matches!(self, Belief::OneOf(all) if all.len() <= 1)
    }

    /// The least and the most cells that may be above 0; `None` if it allows no value at all.
    pub fn standing(&self) -> Option<RangeInclusive<i32>> {
        match self {
            Belief::Anything { standing, .. } => Some(standing.clone()),
            Belief::OneOf(all) => {
                let counts = || all.keys().map(|values| standing(values));
                Some(counts().min()?..=counts().max()?)
            }
        }
    }

    /// Whether it allows every value that another does.
    pub fn covers(&self, other: &Belief) -> bool {
        match (self, other) {
            (Belief::OneOf(own), Belief::OneOf(more)) => {
                more.keys().all(|values| own.contains_key(values))
            }
            (Belief::OneOf(_), Belief::Anything { .. }) => false,
            (Belief::Anything { standing: own, .. }, _) => other
                .standing()
                .is_none_or(|more| own.contains(more.start()) && own.contains(more.end())),
        }
    }

    pub fn basis(&self) -> Option<Basis> {
        if let Belief::Anything { basis, .. } = self { Some(*basis) } else { None }
    }

    /// Allows whatever either allows, on the easier terms. Every belief is built by this alone.
    pub fn join(&mut self, other: &Belief) {
        if let (Belief::OneOf(own), Belief::OneOf(more)) = (&mut *self, other) {
            for (values, &terms) in more {
                match own.get_mut(values) {
                    Some(old) => *old = old.or(terms),
                    None => drop(own.insert(values.clone(), terms)),
                }
            }
            if own.len() <= MOST_VALUES {
                return;
            }
        }
        let ranges = || self.standing().into_iter().chain(other.standing());
        let least = ranges().map(|range| *range.start()).min().unwrap_or(0);
        let most = ranges().map(|range| *range.end()).max().unwrap_or(0);
        let basis = self.basis().max(other.basis()).unwrap_or(Basis::Derived);
        *self = Belief::Anything { basis, standing: least..=most };
    }

    /// As a join with one known value. Most are there already, so this spares building it.
    pub fn allow(&mut self, values: &[i32], terms: impl Into<Terms>) {
        let terms = terms.into();
        if let Belief::OneOf(own) = self
            && let Some(old) = own.get_mut(values)
        {
            *old = old.or(terms);
        } else {
            self.join(&Belief::known(values, terms));
        }
    }

    /// Also allows one cell to be any of `0..=most`, whatever the others are.
    pub fn free_cell(&mut self, index: usize, most: i32, grade: Grade) {
        let Belief::OneOf(own) = &*self else { return };
        for mut values in own.keys().cloned().collect::<Vec<_>>() {
            for value in 0..=most {
                values[index] = value;
                self.allow(&values, grade);
            }
        }
    }

    /// The same values, none on easier terms than these.
    pub fn at_least(mut self, grade: Grade) -> Belief {
        if let Belief::OneOf(own) = &mut self {
            own.values_mut().for_each(|terms| terms.grade = terms.grade.max(grade));
        }
        self
    }
}

impl Terms {
    fn or(self, other: Terms) -> Terms {
        Terms { grade: self.grade.min(other.grade), fallen: self.fallen & other.fallen }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn row() -> impl Strategy<Value = Vec<i32>> {
        prop::collection::vec(0..4, 5)
    }

    fn belief() -> impl Strategy<Value = Belief> {
        let grade = prop::sample::select(vec![Grade::Free, Grade::Assumed, Grade::Open]);
        let value = (row(), grade, 0..4_u64)
            .prop_map(|(row, grade, fallen)| (row.into(), Terms { grade, fallen }))
            .boxed();
        // Two of the longer lists together pass the limit.
        let listed = prop_oneof![
            prop::collection::vec(value.clone(), 0..4),
            prop::collection::vec(value, 120..200)
        ];
        let basis = prop::sample::select(vec![Basis::Derived, Basis::Guess]);
        prop_oneof![
            3 => listed.prop_map(|all| Belief::OneOf(all.into_iter().collect())),
            1 => (basis, 0..6, 0..6).prop_map(|(basis, one, other): (_, i32, i32)| {
                Belief::Anything { basis, standing: one.min(other)..=one.max(other) }
            }),
        ]
    }

    fn joined(one: &Belief, other: &Belief) -> Belief {
        let mut both = one.clone();
        both.join(other);
        both
    }

    fn allows(belief: &Belief, values: &[i32]) -> bool {
        match belief {
            Belief::OneOf(all) => all.contains_key(values),
            Belief::Anything { standing: range, .. } => range.contains(&standing(values)),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_order_of_branches_makes_no_difference(a in belief(), b in belief(), c in belief()) {
            prop_assert_eq!(joined(&a, &a), a.clone());
            prop_assert_eq!(joined(&a, &Belief::default()), a.clone());
            prop_assert_eq!(joined(&a, &b), joined(&b, &a));
            prop_assert_eq!(joined(&joined(&a, &b), &c), joined(&a, &joined(&b, &c)));
        }

        #[test]
        fn a_join_rules_out_nothing_that_either_allows(a in belief(), b in belief(), values in row()) {
            let both = joined(&a, &b);
            prop_assert!(both.covers(&a) && both.covers(&b));
            prop_assert!(!a.covers(&b) || allows(&a, &values) || !allows(&b, &values));
            prop_assert!(allows(&both, &values) || !allows(&a, &values) && !allows(&b, &values));
            if let Belief::OneOf(all) = &a {
                prop_assert!(all.keys().all(|values| allows(&both, values)));
            }
        }

        #[test]
        fn allowing_a_value_is_a_join(mut a in belief(), values in row()) {
            let both = joined(&a, &Belief::known(&values, Grade::Assumed));
            a.allow(&values, Grade::Assumed);
            prop_assert_eq!(a, both);
        }
    }
}
