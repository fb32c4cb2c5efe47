//! What a rule's clauses speak of, whoever has it: for bots, which pick rules before any log exists.

use super::Rule;
use super::terms::{FactKind, Id, Moments, UseKind, ValueKind};
use super::tree::{Body, Clause, EffectKind, Role, TestKind};
use crate::game::GameDoc;

/// A view of the clauses of a rule's first revision.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'r>(pub(crate) &'r Body);

impl Rule {
    pub fn outline(&self, game: &GameDoc) -> Outline<'_> {
        Outline(self.body(game, 0))
    }
}

impl<'r> Outline<'r> {
    fn effects(self) -> impl Iterator<Item = &'r EffectKind> {
        self.0.clauses.iter().flat_map(|clause| &clause.effects).map(|effect| &effect.kind)
    }

    /// How a log brings it into play, if it has to.
    pub fn used_as(self) -> Option<Id<UseKind>> {
        self.0.using.as_ref().map(|using| using.kind)
    }

    /// The moments that the line of its use asks for. With none, any will do.
    pub fn moments_of_use(self) -> Moments {
        let line = self.0.clauses.iter().find(|clause| clause.role == Role::Use);
        line.map_or(Moments::NONE, |line| line.moments)
    }

    pub fn changes(self, value: impl Into<Id<ValueKind>>) -> bool {
        let value = value.into();
        self.effects().any(|effect| effect.value() == Some(value))
    }

    /// Whether any of its conditions asks about a fact.
    pub fn asks(self, fact: impl Into<Id<FactKind>>) -> bool {
        let (fact, mut tests) = (fact.into(), self.0.clauses.iter().flat_map(Clause::tests));
        tests.any(|test| matches!(test.kind, TestKind::Fact(_, asked, _) if asked == fact))
    }

    /// Whether it has a model count as another type or trait.
    pub fn gives_a_type(self) -> bool {
        self.effects().any(|effect| matches!(effect, EffectKind::Become(_)))
    }

    /// The names of the rules that it can grant.
    pub fn grants(self) -> impl Iterator<Item = &'r str> {
        self.0.mentions.iter().filter(|mention| mention.is_granted).map(|mention| &*mention.name)
    }

    /// The names of the marks that it sets or asks about.
    pub fn marks(self) -> impl Iterator<Item = &'r str> {
        self.0.counters.iter().filter(|counter| counter.is_mark).map(|counter| &*counter.name)
    }
}
