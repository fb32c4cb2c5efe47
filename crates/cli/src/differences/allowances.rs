//! Holding this build's rules to their own parts of a baseline.

use std::path::{Path, PathBuf};

use provost_audit::{Listing, TestedRule};
use provost_engine::study::Class;
use rayon::prelude::*;

use super::{Against, Compared, Standing, recorded};
use crate::batch::Corpus;
use crate::terminal::Failure;

impl Against {
    /// Each stands as a log would, under its file's name. One log of several in a baseline is
    /// compared by itself.
    pub fn rules_that_differ(&self, corpus: &Corpus, many: bool) -> Result<Vec<Compared>, Failure> {
        let Against::Baseline { path, index } = self else { return Ok(Vec::new()) };
        let listings: Vec<&Listing> =
            index.rules().filter(|_| many || index.listings().count() == 1).collect();
        let compare = |listing: &&Listing| self.compare_rule(path, listing);
        Ok(corpus.pool()?.install(|| listings.par_iter().filter_map(compare).collect()))
    }

    fn compare_rule(&self, baseline: &Path, listing: &Listing) -> Option<Compared> {
        let mut compared = Compared::of(PathBuf::from(&listing.name), self.sides(""));
        let rule = match TestedRule::listed(listing) {
            Ok(rule) => rule,
            Err(why) => return Some(Compared { result: Ok(Standing::New(why)), ..compared }),
        };
        let difference = recorded(baseline, listing).map(|old| rule.diff_from(&old));
        if difference.as_ref().is_ok_and(|difference| difference.class == Class::Same) {
            return None;
        }
        let (own, game) = (rule.rule(), rule.id.split('.').next().unwrap_or_default());
        compared.path = format!("{game}/rules/{}", own.file).into();
        let lines = (own.line..).zip(own.text().lines().map(str::to_owned));
        compared.rule_lines = lines.filter(|line| !line.1.trim().is_empty()).collect();
        compared.result = difference.map(|difference| Standing::Compared(difference.into()));
        Some(compared)
    }
}
