//! Saying what each rule did, for `explain` and for the working of a finding.

use super::{Cx, Keep, Spot, Step};
use crate::report::StepKind;
use crate::rule::RuleId;
use crate::say::Say;

/// How a procedure says what each rule did.
pub struct Working<'c, 'a> {
    pub(crate) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn working(&mut self) -> Working<'_, 'a> {
        Working { cx: self }
    }
}

impl Working<'_, '_> {
    /// Traces a core rule's effect.
    #[inline]
    pub fn step(&mut self, rule: RuleId, say: Say) {
        self.cx.trace(StepKind::Core, rule, say, Spot::Nowhere);
    }

    /// As [`Working::step`], for an outcome that the table doesn't show, so that odds can list it.
    pub fn result(&mut self, rule: RuleId, say: Say) {
        self.cx.run.marks.result = Some(say);
        self.step(rule, say);
    }

    /// Traces a core rule's reading of the last pool.
    #[inline]
    pub fn step_on_pool(&mut self, rule: RuleId, say: Say) {
        self.cx.trace(
            StepKind::Core,
            rule,
            say,
            self.cx.run.marks.last_pool.map_or(Spot::Nowhere, Spot::Pool),
        );
    }

    /// Traces a step that `explain` shows, but that a finding can do without.
    #[inline]
    pub fn aside(&mut self, rule: RuleId, say: Say) {
        self.cx.trace(StepKind::Die, rule, say, Spot::Nowhere);
    }

    /// Traces a special rule's effect.
    #[inline]
    pub fn fired(&mut self, rule: RuleId, say: Say) {
        self.cx.trace(StepKind::Fired, rule, say, Spot::Nowhere);
    }

    /// Traces a special rule set off by the dice of the last pool that show `face` or more.
    #[inline]
    pub fn fired_on(&mut self, rule: RuleId, face: u8, say: Say) {
        let spot = self.cx.run.marks.last_pool.map_or(Spot::Nowhere, |it| Spot::AtLeast(it, face));
        self.cx.trace(StepKind::Fired, rule, say, spot);
    }

    /// As [`Working::fired_on`], for dice that show `face` or less.
    pub fn fired_under(&mut self, rule: RuleId, face: u8, say: Say) {
        let spot = self.cx.run.marks.last_pool.map_or(Spot::Nowhere, |it| Spot::AtMost(it, face));
        self.cx.trace(StepKind::Fired, rule, say, spot);
    }

    /// Traces why a special rule that is in play does nothing.
    #[inline]
    pub fn idle(&mut self, rule: RuleId, say: Say) {
        self.cx.trace(StepKind::Idle, rule, say, Spot::Nowhere);
    }
}

impl Cx<'_> {
    #[inline(always)]
    pub(crate) fn trace(&mut self, kind: StepKind, rule: RuleId, say: Say, spot: Spot) {
        if self.search.keep != Keep::Nothing {
            self.run.steps.push(Step { kind, rule, say, spot });
        }
    }
}
