//! Carrying a table from one ruleset to another, which may lay it out differently.

use std::collections::{BTreeMap, VecDeque};

use super::changes::owner;
use crate::muster::Muster;
use crate::table::{Belief, Doubt, Field, Layout, Owner, Role, Table};

pub(super) struct Bridge<'a> {
    from: &'a Layout,
    to: &'a Layout,
    /// The fields that both have.
    pairs: Vec<(u32, u32)>,
    /// Whether the two layouts are cell for cell the same.
    is_level: bool,
}

impl<'a> Bridge<'a> {
    pub fn new([(old, from), (new, to)]: [(&Muster, &'a Layout); 2]) -> Self {
        let shape = |it: &Field| (it.name, it.owner, it.len);
        let alike = from.fields.iter().map(shape).eq(to.fields.iter().map(shape));
        let pairs = match alike {
            true => (0..from.fields.len() as u32).map(|it| (it, it)).collect(),
            false => {
                let mut places: BTreeMap<_, VecDeque<u32>> = BTreeMap::new();
                for (field, index) in to.fields.iter().zip(0..) {
                    places.entry(identity(new, field)).or_default().push_back(index);
                }
                let pair = |(field, index): (&Field, u32)| {
                    Some((index, places.get_mut(&identity(old, field))?.pop_front()?))
                };
                from.fields.iter().zip(0..).filter_map(pair).collect()
            }
        };
        Bridge { from, to, pairs, is_level: alike && from.initial == to.initial }
    }

    /// Whether `to` has no field of its own, such as a new rule's counter.
    pub fn carries_all(&self) -> bool {
        self.pairs.len() == self.to.fields.len()
    }

    /// Makes `to` the same as `from`, doubts too, but for the fields that are to `stay`.
    pub fn carry(&self, from: &Table, to: &mut Table, stay: &[u32]) {
        if self.is_level && stay.is_empty() && !from.has_caveats() {
            *to = from.at(usize::MAX);
            return;
        }
        for &(old, new) in self.pairs.iter().filter(|it| stay.binary_search(&it.1).is_err()) {
            let (field, values) = (&self.to.fields[new as usize], self.values(from, old));
            for (at, value) in (field.start..).zip(self.translated((old, new), values)) {
                to.put(at, value);
            }
            let doubt = from.doubt(old).map(|doubt| match &*doubt.belief {
                Belief::OneOf(all) if !self.is_level => {
                    let translated = all.iter().map(|(values, &terms)| {
                        (self.translated((old, new), values).collect(), terms)
                    });
                    Doubt { belief: Belief::OneOf(translated.collect()).into(), ..*doubt }
                }
                _ => doubt.clone(),
            });
            to.set_doubt(new, doubt);
        }
        to.forget_the_past();
    }

    /// The fields of `to`, in order, that have one of these roles and aren't as in `from`.
    pub fn differing(&self, from: &Table, to: &Table, role: fn(Role) -> bool) -> Vec<u32> {
        if self.is_level && from.values == to.values {
            return Vec::new();
        }
        let differs = |&(old, new): &(u32, u32)| {
            let field = &self.to.fields[new as usize];
            let expected = || self.translated((old, new), self.values(from, old));
            role(field.role) && !expected().eq(to.values[field.span()].iter().copied())
        };
        let mut fields: Vec<u32> =
            self.pairs.iter().copied().filter(differs).map(|it| it.1).collect();
        fields.sort_unstable();
        fields
    }

    fn values<'t>(&self, table: &'t Table, field: u32) -> &'t [i32] {
        &table.values[self.from.fields[field as usize].span()]
    }

    /// A model whose W has changed keeps the wounds that it has taken, and stays alive or dead.
    fn translated(&self, (old, new): (u32, u32), values: &[i32]) -> impl Iterator<Item = i32> {
        let (old, new) = (&self.from.fields[old as usize], &self.to.fields[new as usize]);
        let starts = self.from.initial[old.span()].iter().zip(&self.to.initial[new.span()]);
        values.iter().zip(starts).map(move |(&value, (&was, &is))| match new.role {
            Role::Wounds if value > 0 => value.saturating_add(is - was).max(1),
            _ if value == was => is,
            _ => value,
        })
    }
}

fn identity(muster: &Muster, field: &Field) -> (bool, String, &'static str, u32) {
    let mut subject = format!("{} ", owner(muster, field));
    field.item.inspect(|item| item.write(muster, &mut subject));
    (matches!(field.owner, Owner::Unit(_)), subject, field.name, field.len)
}
