//! Finding the rules that reach one party and bear on one question.

use smallvec::SmallVec;

use super::found::{Applied, Found, Goal, Source, Wanted};
use super::{Party, Situation};
use crate::muster::{NameId, Rules, UnitId};
use crate::play::{Cx, Keep};
use crate::report::StepKind;
use crate::rules::in_play::{Held, Masks, Played};
use crate::rules::limits::GRANT_DEPTH;
use crate::rules::mask::{Bit, Mask, Slot};
use crate::rules::tree::{EffectKind, Scope};
use crate::say;
use crate::say::Arg;

/// How the holder of a rule stands to the party.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Bearer,
    /// Another model of its unit.
    Mate,
    Afar,
    /// It has left this mark on the party.
    Marked(usize),
}

impl Relation {
    #[inline]
    fn mask(self, masks: &Masks) -> &Mask {
        match self {
            Relation::Bearer | Relation::Marked(_) => &masks.any,
            Relation::Mate => &masks.shared,
            Relation::Afar => &masks.afar,
        }
    }
}

type Followed = ((u16, i32, NameId), Relation, UnitId, Source);

pub(super) struct Gathering<'g, 'a> {
    pub cx: &'g mut Cx<'a>,
    pub situation: &'g Situation<'g>,
    pub wanted: Wanted,
    pub found: &'g mut Found<'a>,
    pub followed: SmallVec<[Followed; 8]>,
    source: Source,
}

impl<'a> Cx<'a> {
    /// Whether any rule could answer a question for a unit's army. For most questions none can.
    #[inline]
    pub(super) fn army_could_answer(&self, unit: UnitId, slot: impl Into<Bit>) -> bool {
        self.muster.rules.of_army[unit.index()].has(slot)
    }

    /// Whether any could for the party itself.
    #[inline(always)]
    pub(super) fn could_answer(&self, party: &Party, wanted: Wanted) -> bool {
        self.army_could_answer(party.unit, wanted.bit)
            && self.could_reach(party, wanted.bit, wanted.is_carried)
    }

    #[inline]
    fn could_reach(&self, party: &Party, bit: Bit, is_carried: bool) -> bool {
        let (rules, unit) = (&self.muster.rules, party.unit.index());
        rules.of_unit[unit].any.has(bit)
            || match party.weapon {
                Some(weapon) => self.muster[weapon].profile.rules.masks.any.has(bit),
                None => is_carried && rules.carried[unit].has(bit),
            }
            || rules.afar.has(bit)
            || party.brought.is_some()
            || (party.group.is_none() || rules.shared.has(bit))
                && self.could_be_shared(party.unit, bit)
    }

    #[inline(never)]
    fn could_be_shared(&self, unit: UnitId, bit: Bit) -> bool {
        self.may_have_fellows(unit, |other| self.muster.rules.of_unit[other.index()].any.has(bit))
    }

    #[inline]
    pub(super) fn gather(&mut self, situation: &Situation, wanted: Wanted) -> Found<'a> {
        let mut found = Found::default();
        self.gather_into(situation, wanted, &mut found);
        found
    }

    #[inline(never)]
    pub(super) fn gather_into(
        &mut self,
        situation: &Situation,
        wanted: Wanted,
        found: &mut Found<'a>,
    ) {
        let (followed, source) = (SmallVec::new(), Source::Model);
        let mut gathering = Gathering { cx: self, situation, wanted, found, followed, source };
        gathering.own_lines();
        gathering.band_lines();
        if gathering.cx.muster.rules.afar.has(wanted.bit) {
            gathering.auras();
            gathering.marks();
        }
        if gathering.followed.len() > 1 && !gathering.found.applied.is_empty() {
            gathering.pick_variants();
        }
    }
}

impl<'g, 'a> Gathering<'g, 'a> {
    fn own_lines(&mut self) {
        let (muster, own) = (self.cx.muster, &self.situation.own);
        self.source = Source::Weapon;
        if let Some(weapon) = own.weapon {
            self.line(&muster[weapon].profile.rules, own.unit, Relation::Bearer);
        }
        self.source = Source::Model;
        if own.weapon.is_none() && self.wanted.is_carried {
            for &weapon in muster[own.unit].carried().flat_map(|family| &muster[family].profiles) {
                self.line(&muster[weapon].profile.rules, own.unit, Relation::Bearer);
            }
        }
        if own.brought.is_some() {
            self.follow_each(own.brought.as_slice(), own.unit, Relation::Bearer);
        }
        if !muster.rules.of_unit[own.unit.index()].any.has(self.wanted.bit) {
            return;
        }
        let kind = own.group.map(|group| muster[own.unit].groups[group].kind);
        let relation = if own.is_apart { Relation::Mate } else { Relation::Bearer };
        kind.into_iter().for_each(|kind| self.line(&muster[kind].rules, own.unit, relation));
        if kind.is_none() || muster.rules.of_unit[own.unit.index()].shared.has(self.wanted.bit) {
            self.model_lines(
                own.unit,
                if kind.is_some() { Relation::Mate } else { relation },
                kind,
            );
        }
        self.line(&muster[own.unit].rules, own.unit, relation);
        self.line(&muster[muster[own.unit].player].rules, own.unit, relation);
        self.line(&muster.rules.everyone, own.unit, Relation::Bearer);
    }

    /// The lines of a unit's living models, but for one kind.
    #[inline(never)]
    fn model_lines(&mut self, unit: UnitId, relation: Relation, but: Option<crate::KindId>) {
        let muster = self.cx.muster;
        for group in muster[unit].groups.iter().filter(|group| Some(group.kind) != but) {
            let line = &muster[group.kind].rules;
            if relation.mask(&line.masks).has(self.wanted.bit) && self.cx.has_kind(unit, group.kind)
            {
                self.line(line, unit, relation);
            }
        }
    }

    fn band_lines(&mut self) {
        let (muster, own, wanted) = (self.cx.muster, &self.situation.own, self.wanted.bit);
        if self.cx.layout.joiners.is_empty()
            || own.group.is_some() && !muster.rules.shared.has(wanted)
        {
            return;
        }
        let relation = if own.group.is_some() { Relation::Mate } else { Relation::Bearer };
        let matters =
            |member: UnitId| relation.mask(&muster.rules.of_unit[member.index()]).has(wanted);
        for member in self.cx.fellows(self.situation.witness, own.unit, matters) {
            self.model_lines(member, relation, None);
            self.line(&muster[member].rules, member, relation);
        }
    }

    #[inline(never)]
    fn auras(&mut self) {
        let muster = self.cx.muster;
        for &source in &muster.rules.auras {
            if muster.rules.of_unit[source.index()].afar.has(self.wanted.bit) {
                self.model_lines(source, Relation::Afar, None);
                for line in [
                    &muster[source].rules,
                    &muster[muster[source].player].rules,
                    &muster.rules.everyone,
                ] {
                    self.line(line, source, Relation::Afar);
                }
            }
        }
    }

    fn marks(&mut self) {
        let (rules, unit) = (&self.cx.muster.rules, self.situation.own.unit);
        for (&(rule, mark), mask) in rules.marking.iter().zip(&rules.of_mark) {
            if mask.has(self.wanted.bit) {
                let played = &rules[rule];
                let variant =
                    (self.cx.counted_on(played.counters[mark], unit) as usize).checked_sub(1);
                if let Some(&held) =
                    variant.and_then(|at| played.variants.get(at).or(played.variants.first()))
                {
                    self.follow_each(&[held], unit, Relation::Marked(mark));
                }
            }
        }
    }

    #[inline]
    fn line(&mut self, line: &Rules, origin: UnitId, relation: Relation) {
        if relation.mask(&line.masks).has(self.wanted.bit) {
            self.follow_each(&line.held, origin, relation);
        }
    }

    fn follow_each(&mut self, all: &[Held], origin: UnitId, relation: Relation) {
        let (rules, bit) = (&self.cx.muster.rules.rules[..], self.wanted.bit);
        let sought = if let Goal::Holding(rule) = self.wanted.goal { rule } else { None };
        for held in all {
            // Most rules of a line are passed over by this alone.
            let could =
                rules[usize::from(held.rule)].masks.any.has(bit) || sought == Some(held.rule);
            if could && self.may_lead(held, relation) {
                self.follow(*held, origin, relation, 0);
            }
        }
    }

    /// Whether a rule, or one that it grants, could hold an answer.
    #[inline]
    fn may_lead(&self, held: &Held, relation: Relation) -> bool {
        let played = &self.cx.muster.rules[held.rule];
        let could = relation.mask(&played.masks).has(self.wanted.bit);
        match self.wanted.goal {
            Goal::Holding(Some(rule)) if rule == held.rule => relation == Relation::Bearer,
            Goal::Holding(Some(rule)) | Goal::ClausesOf(rule) => {
                could && (rule == held.rule || played.gives.contains(&rule))
            }
            _ => could,
        }
    }

    /// The rule is one that [`Gathering::may_lead`] to an answer.
    fn follow(&mut self, mut held: Held, origin: UnitId, relation: Relation, depth: usize) {
        if depth > GRANT_DEPTH {
            return;
        }
        let played = &self.cx.muster.rules[held.rule];
        let is_sought = self.wanted.goal == Goal::Holding(Some(held.rule));
        let source = if played.adds_up || is_sought { self.source } else { Source::Model };
        if self.followed.contains(&(held.variant(), relation, origin, source)) {
            return;
        }
        self.followed.push((held.variant(), relation, origin, source));
        if played.is_altered && !self.cx.run.asked.layer.is_altering {
            let Some(altered) = self.altered(held, origin) else { return };
            held = altered;
        }
        let is_wanted = |rule: Option<u16>| {
            rule.map_or(!played.body().natives.is_empty(), |rule| rule == held.rule)
        };
        if matches!(self.wanted.goal, Goal::Holding(rule) if relation == Relation::Bearer && is_wanted(rule))
        {
            self.found.holdings.push(held);
            self.found.sources.push(source);
        }
        let (clauses, bit) = (&played.body().clauses, self.wanted.bit);
        for outline in played.outlines.iter().filter(|own| own.may_lead.has(bit)) {
            let clause = &clauses[outline.clause];
            let source = if clause.is_for_each_source { source } else { Source::Model };
            let applied = Applied { held, clause, origin, die: outline.die, source };
            self.try_clause(played, &applied, relation, depth);
        }
    }

    #[inline]
    fn try_clause(
        &mut self,
        played: &'a Played,
        applied: &Applied<'a>,
        relation: Relation,
        depth: usize,
    ) {
        let Applied { clause, origin, .. } = *applied;
        let reaches = match (clause.scope, relation) {
            (Scope::Bearer, Relation::Bearer)
            | (Scope::Unit, Relation::Bearer | Relation::Mate) => true,
            (Scope::Aura(allegiance, _), Relation::Afar) => {
                self.cx.is_of(allegiance, origin, self.situation.own.unit)
            }
            (Scope::Marked(own), Relation::Marked(mark)) if own == mark => true,
            // Its bearer may gain a rule that reaches further.
            (Scope::Bearer | Scope::Unit, Relation::Mate | Relation::Afar) => false,
            _ => return,
        };
        let is_same = |other: &Applied| {
            std::ptr::eq(other.clause, clause)
                && (other.held.variant(), other.source) == (applied.held.variant(), applied.source)
        };
        let answers =
            reaches && self.answers(played, applied) && !self.found.applied.iter().any(is_same);
        if clause.mask.has(Slot::Grant) {
            let onward = if reaches { None } else { Some(relation) };
            self.try_granting(played, applied, answers, onward, depth);
        } else if answers && self.holds(self.situation, applied) {
            self.found.applied.push(*applied);
        }
    }

    /// `through` is how the clause's bearer stands to the party, if the clause doesn't reach that.
    #[inline(never)]
    fn try_granting(
        &mut self,
        played: &'a Played,
        applied: &Applied<'a>,
        answers: bool,
        through: Option<Relation>,
        depth: usize,
    ) {
        let Applied { held, clause, origin, .. } = *applied;
        let (holder, onward) = through
            .map_or((self.situation.own.unit, Relation::Bearer), |relation| (origin, relation));
        let mut granted = SmallVec::<[Held; 2]>::new();
        for rule in clause.grants().filter_map(|mention| played.granted(mention, &held)) {
            if self.may_lead(&rule, onward) {
                granted.push(rule);
            }
        }
        if !answers && granted.is_empty() {
            return;
        }
        let outer = self.cx.run.asked.layer.is_granting;
        self.cx.run.asked.layer.is_granting |= !answers;
        let holds = match through {
            None => self.holds(self.situation, applied),
            Some(_) => self.holds(&self.seen_from(origin), applied),
        };
        self.cx.run.asked.layer.is_granting = outer;
        if !holds {
            return;
        }
        if answers {
            self.found.applied.push(*applied);
        }
        let before = (self.found.applied.len(), self.found.holdings.len());
        // What is always granted is on the line too, and is one source with that.
        let outer = self.source;
        self.source = if clause.is_standing() { outer } else { Source::Rule(held.rule) };
        granted.iter().for_each(|&granted| self.follow(granted, holder, onward, depth + 1));
        self.source = outer;
        if before != (self.found.applied.len(), self.found.holdings.len())
            && self.cx.search.keep != Keep::Nothing
        {
            self.cx.clause_applied(applied);
            let grants =
                clause.effects.iter().filter(|effect| matches!(effect.kind, EffectKind::Grant(_)));
            for effect in grants.filter(|_| played.rule.is_special()) {
                let say = say!("{}: {}", held.printed, Arg::Wording(held.rule, effect.wording));
                self.cx.trace_once(StepKind::Die, held, say);
            }
        }
    }
}
