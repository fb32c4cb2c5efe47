//! Names in quotes that a house rule asks for, which no vocabulary can check.

use std::collections::BTreeSet;

use super::Muster;
use crate::problem::nearest;
use crate::rules::tree::{Clause, Name, TestKind};

impl Muster {
    /// A name that nothing has is no mistake, since a rule serves many armies. One that is a
    /// letter or two from what something has probably is.
    pub(super) fn warn_of_misspelt_names(&mut self) {
        let mut warnings = Vec::new();
        for played in self.rules.rules.iter().filter(|played| played.rule.is_house) {
            let lines = self.units().flat_map(|unit| self.lines_of(unit)).map(|line| &line.0.tags);
            let had: BTreeSet<&str> = lines
                .flat_map(|tags| [&tags.traits, &tags.rules, &tags.printed])
                .flatten()
                .map(String::as_str)
                .collect();
            let tests = played.body().clauses.iter().flat_map(Clause::tests);
            let names = tests.flat_map(|test| match &test.kind {
                TestKind::Named(_, names) => &names[..],
                _ => &[],
            });
            for name in names {
                if let Name::Other(name) = name
                    && !had.contains(&**name)
                    && self.ruleset.special(name, None).is_none()
                    && let Some(near) = nearest(name, had.iter().copied())
                {
                    warnings.push(format!(
                        "the house rule {} asks for \"{name}\", which nothing in this log has; did you mean \"{near}\"?",
                        played.rule.names[0]
                    ));
                }
            }
        }
        self.warnings.extend(warnings);
    }
}
