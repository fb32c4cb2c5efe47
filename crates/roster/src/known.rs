//! Finds a weapon that a list only names among the profiles that the log defines.

use std::collections::BTreeMap;

use crate::text::{clean, key, split_suffix};

pub struct Known<'a> {
    families: BTreeMap<String, &'a str>,
}

impl<'a> Known<'a> {
    /// A printed name is a better match than a name, and an earlier weapon than a later one.
    pub fn new(weapons: &[(&'a str, &str)]) -> Self {
        let family = |name: &'a str| name.split_once('/').map_or(name, |(family, _)| family);
        let mut families = BTreeMap::new();
        let mut offer = |text: &str, name| {
            families.entry(key(text)).or_insert(family(name));
        };
        for &(name, printed) in weapons {
            offer(&clean(printed), name);
        }
        for &(name, printed) in weapons {
            offer(family(name).rsplit('.').next().unwrap_or_default(), name);
            if name.contains('/') {
                offer(split_suffix(&clean(printed)).0, name);
            }
        }
        families.remove("");
        Self { families }
    }

    pub fn find(&self, printed: &str) -> Option<&'a str> {
        self.families.get(&key(printed)).copied()
    }
}
