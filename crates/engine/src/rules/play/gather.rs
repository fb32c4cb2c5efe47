//! The dispatcher: finding the clauses that apply to one party and bear on one question.

use smallvec::SmallVec;

use super::conditions::Reading;
use super::{Party, Situation};
use crate::muster::{NameId, Rules, UnitId};
use crate::play::Cx;
use crate::report::StepKind;
use crate::rules::in_play::{Held, Masks, Played};
use crate::rules::limits::GRANT_DEPTH;
use crate::rules::mask::{Bit, Mask, Slot};
use crate::rules::terms::{Id, Moments, Stance};
use crate::rules::tree::{Clause, EffectKind, Role, Scope, Wording};
use crate::say;
use crate::say::Arg;

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    bit: Bit,
    goal: Goal,
    /// Whether it asks the weapons that a party carries, where it is using none.
    is_carried: bool,
}

impl Wanted {
    #[inline]
    pub fn new(slot: Slot, goal: Goal) -> Wanted {
        Wanted { bit: slot.into(), goal, is_carried: false }
    }

    #[inline]
    pub fn on_any_weapon(self, is_carried: bool) -> Wanted {
        Wanted { is_carried, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Clauses,
    /// Only one rule's own.
    ClausesOf(u16),
    /// Those that wait on a natural die, whatever it will show.
    Triggers(Id<()>),
    /// Those that alter a rule.
    Altering(u16),
    /// The ways in which the party has a rule, or any that is native.
    Holding(Option<u16>),
}

/// A clause that applies.
#[derive(Clone, Copy)]
pub(super) struct Applied<'a> {
    pub held: Held,
    pub clause: &'a Clause,
    /// The unit that has the rule.
    pub origin: UnitId,
    /// The bit of its natural die.
    pub die: u64,
    /// Where the rule came from, if the clause counts once for each source.
    pub source: Source,
}

/// Tells the sources of one rule apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Model,
    Weapon,
    /// The rule that grants it.
    Rule(u16),
}

/// Why a rule that was in reach didn't apply.
#[derive(Clone, Copy)]
pub(super) struct Missed {
    pub held: Held,
    pub why: Miss,
    wording: Wording,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    Moment,
    Condition,
    Exception,
}

impl Missed {
    /// What it would have needed, after a colon.
    pub fn reason(&self) -> (&'static str, Arg) {
        let lead = ["it applies only when", "it applies only if", "it doesn't apply if"];
        (lead[self.why as usize], Arg::Wording(self.held.rule, self.wording))
    }
}

#[derive(Default)]
pub(super) struct Found<'a> {
    pub applied: SmallVec<[Applied<'a>; 2]>,
    pub holdings: SmallVec<[Held; 2]>,
    /// Where each of the holdings came from.
    pub sources: SmallVec<[Source; 2]>,
    pub missed: SmallVec<[Missed; 2]>,
}

/// How the holder of a rule stands to the party.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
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

struct Gathering<'g, 'a> {
    cx: &'g mut Cx<'a>,
    situation: &'g Situation<'g>,
    wanted: Wanted,
    found: &'g mut Found<'a>,
    followed: SmallVec<[Followed; 8]>,
    source: Source,
}

impl<'a> Cx<'a> {
    /// Whether any rule could answer a question for a unit's army. For most questions none can.
    #[inline]
    pub(super) fn army_could_answer(&self, unit: UnitId, slot: impl Into<Bit>) -> bool {
        self.muster.rules.for_player[self.muster[unit].player.index()].has(slot)
    }

    /// Whether any could for the party itself.
    #[inline]
    pub(super) fn could_answer(&self, party: &Party, wanted: Wanted) -> bool {
        self.army_could_answer(party.unit, wanted.bit) && self.could_reach(party, wanted)
    }

    fn could_reach(&self, party: &Party, Wanted { bit, is_carried, .. }: Wanted) -> bool {
        let (rules, unit) = (&self.muster.rules, party.unit.index());
        let by_weapon = match party.weapon {
            Some(weapon) => self.muster[weapon].profile.rules.masks.any.has(bit),
            None => is_carried && rules.carried[unit].has(bit),
        };
        by_weapon
            || rules.of_unit[unit].any.has(bit)
            || rules.afar.has(bit)
            || party.brought.is_some()
            || self.may_have_fellows(party.unit, |other| rules.of_unit[other.index()].any.has(bit))
    }

    #[inline]
    pub(super) fn gather(&mut self, situation: &Situation, wanted: Wanted) -> Found<'a> {
        let mut found = Found::default();
        self.gather_into(situation, wanted, &mut found);
        found
    }

    #[inline(never)]
    fn gather_into(&mut self, situation: &Situation, wanted: Wanted, found: &mut Found<'a>) {
        let (followed, source) = (SmallVec::new(), Source::Model);
        let mut gathering = Gathering { cx: self, situation, wanted, found, followed, source };
        gathering.own_lines();
        gathering.band_lines();
        if gathering.cx.muster.rules.afar.has(wanted.bit) {
            gathering.auras();
            gathering.marks();
        }
        gathering.pick_variants();
    }
}

impl<'g, 'a> Gathering<'g, 'a> {
    fn own_lines(&mut self) {
        let (muster, own) = (self.cx.muster, &self.situation.own);
        self.source = Source::Weapon;
        own.weapon.into_iter().for_each(|weapon| {
            self.line(&muster[weapon].profile.rules, own.unit, Relation::Bearer)
        });
        self.source = Source::Model;
        if own.weapon.is_none() && self.wanted.is_carried {
            for &weapon in muster[own.unit].carried().flat_map(|family| &muster[family].profiles) {
                self.line(&muster[weapon].profile.rules, own.unit, Relation::Bearer);
            }
        }
        own.brought.into_iter().for_each(|held| self.follow(held, own.unit, Relation::Bearer, 0));
        if !muster.rules.of_unit[own.unit.index()].any.has(self.wanted.bit) {
            return;
        }
        let kind = own.group.map(|group| muster[own.unit].groups[group].kind);
        let relation = if own.is_apart { Relation::Mate } else { Relation::Bearer };
        kind.into_iter().for_each(|kind| self.line(&muster[kind].rules, own.unit, relation));
        self.model_lines(own.unit, if kind.is_some() { Relation::Mate } else { relation }, kind);
        self.line(&muster[own.unit].rules, own.unit, relation);
        self.line(&muster[muster[own.unit].player].rules, own.unit, relation);
        self.line(&muster.rules.everyone, own.unit, Relation::Bearer);
    }

    /// The lines of a unit's living models, but for one kind.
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
        if self.cx.layout.joiners.is_empty() {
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
        for &(rule, mark) in &rules.marking {
            let played = &rules[rule];
            let bears = |clause: &Clause| {
                clause.scope == Scope::Marked(mark)
                    && (clause.mask.has(self.wanted.bit) || clause.mask.has(Slot::Grant))
            };
            if played.masks.any.has(self.wanted.bit) && played.body().clauses.iter().any(bears) {
                let variant =
                    (self.cx.counted_on(played.counters[mark], unit) as usize).checked_sub(1);
                if let Some(&held) =
                    variant.and_then(|at| played.variants.get(at).or(played.variants.first()))
                {
                    self.follow(held, unit, Relation::Marked(mark), 0);
                }
            }
        }
    }

    #[inline]
    fn line(&mut self, line: &Rules, origin: UnitId, relation: Relation) {
        if relation.mask(&line.masks).has(self.wanted.bit) {
            line.held.iter().for_each(|&held| self.follow(held, origin, relation, 0));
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

    fn follow(&mut self, held: Held, origin: UnitId, relation: Relation, depth: usize) {
        if !self.may_lead(&held, relation) || depth > GRANT_DEPTH {
            return;
        }
        let played = &self.cx.muster.rules[held.rule];
        let is_sought = self.wanted.goal == Goal::Holding(Some(held.rule));
        let source = if played.adds_up || is_sought { self.source } else { Source::Model };
        if self.followed.contains(&(held.variant(), relation, origin, source)) {
            return;
        }
        self.followed.push((held.variant(), relation, origin, source));
        let Some(held) = self.altered(held, origin) else { return };
        let is_wanted = |rule: Option<u16>| {
            rule.map_or(!played.body().natives.is_empty(), |rule| rule == held.rule)
        };
        if matches!(self.wanted.goal, Goal::Holding(rule) if relation == Relation::Bearer && is_wanted(rule))
        {
            self.found.holdings.push(held);
            self.found.sources.push(source);
        }
        let mut next_die = played.first_die;
        for clause in &played.body().clauses {
            let die = clause.die.as_ref().map_or(0, |_| 1_u64.unbounded_shl(next_die));
            next_die += u32::from(clause.die.is_some());
            if clause.mask.has(self.wanted.bit) || clause.mask.has(Slot::Grant) {
                let source = if clause.is_for_each_source { source } else { Source::Model };
                self.try_clause(
                    played,
                    Applied { held, clause, origin, die, source },
                    relation,
                    depth,
                );
            }
        }
    }

    fn try_clause(
        &mut self,
        played: &'a Played,
        applied: Applied<'a>,
        relation: Relation,
        depth: usize,
    ) {
        let Applied { held, clause, origin, .. } = applied;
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
        let (holder, onward) =
            if reaches { (self.situation.own.unit, Relation::Bearer) } else { (origin, relation) };
        let mut granted = SmallVec::<[Held; 1]>::new();
        if clause.mask.has(Slot::Grant) {
            let all = clause.grants().filter_map(|mention| played.granted(mention, &held));
            granted.extend(all.filter(|granted| self.may_lead(granted, onward)));
        }
        let is_same = |other: &Applied| {
            std::ptr::eq(other.clause, clause)
                && (other.held.variant(), other.source) == (held.variant(), applied.source)
        };
        let answers =
            reaches && self.answers(played, &applied) && !self.found.applied.iter().any(is_same);
        if !answers && granted.is_empty() {
            return;
        }
        let situation = if reaches { *self.situation } else { self.seen_from(origin) };
        let holds = match answers {
            true => self.holds(&situation, &applied),
            false => {
                let outer = std::mem::replace(&mut self.cx.run.asked.layer.is_granting, true);
                let holds = self.holds(&situation, &applied);
                self.cx.run.asked.layer.is_granting = outer;
                holds
            }
        };
        if !holds {
            return;
        }
        self.found.applied.extend(answers.then_some(applied));
        let before = (self.found.applied.len(), self.found.holdings.len());
        // What is always granted is on the line too, and is one source with that.
        let outer = self.source;
        self.source = if clause.is_standing() { outer } else { Source::Rule(held.rule) };
        granted.into_iter().for_each(|granted| self.follow(granted, holder, onward, depth + 1));
        self.source = outer;
        if before != (self.found.applied.len(), self.found.holdings.len()) {
            self.cx.clause_applied(&applied);
            let grants =
                clause.effects.iter().filter(|effect| matches!(effect.kind, EffectKind::Grant(_)));
            for effect in grants.filter(|_| played.rule.is_special()) {
                self.cx.trace_once(
                    StepKind::Die,
                    held,
                    say!("{}: {}", held.printed, Arg::Wording(held.rule, effect.wording)),
                );
            }
        }
    }

    /// Whether a clause is itself one of those that are wanted.
    fn answers(&self, played: &Played, Applied { held, clause, .. }: &Applied) -> bool {
        clause.mask.has(self.wanted.bit)
            && (clause.role == Role::Use) == (self.wanted.bit == Slot::Use.into())
            && match self.wanted.goal {
                Goal::Clauses | Goal::Triggers(_) => true,
                Goal::ClausesOf(rule) => rule == held.rule,
                Goal::Altering(rule) => {
                    clause.effects.iter().any(|effect| played.alters(effect, rule))
                }
                Goal::Holding(_) => false,
            }
    }

    /// The situation of a unit other than the party.
    fn seen_from(&self, unit: UnitId) -> Situation<'g> {
        let turned = self.situation.turned().filter(|turned| turned.own.unit == unit);
        let is_friend =
            self.cx.muster[unit].player == self.cx.muster[self.situation.own.unit].player;
        let is_with_it = is_friend && self.cx.companions(unit).contains(&self.situation.own.unit)
            || unit == self.situation.own.unit;
        turned.unwrap_or(match is_with_it {
            true => Situation {
                own: Party::unit(unit).during(self.situation.own.moments),
                ..*self.situation
            },
            false => Situation::new(self.situation.witness, Party::unit(unit)),
        })
    }

    fn holds(&mut self, situation: &Situation, applied: &Applied) -> bool {
        let Applied { held, clause, origin, die, .. } = *applied;
        self.cx.run.asked.clauses += 1;
        let is_awaited = matches!((self.wanted.goal, &clause.die), (Goal::Triggers(wanted), Some(test)) if test.die == wanted);
        let is_timely = clause.moments == Moments::NONE
            || clause.moments.overlaps(situation.own.moments)
            || is_awaited && clause.is_event && self.is_on_its_side(clause, situation.own);
        if !is_timely {
            if clause.role != Role::InUse && !clause.is_event {
                self.found.missed.push(Missed {
                    held,
                    why: Miss::Moment,
                    wording: clause.moments_wording,
                });
            }
            return false;
        }
        let is_felt = || {
            let using = self.cx.muster.rules[held.rule].body().using.as_ref();
            using.is_none_or(|using| situation.witness.feels(using.kind, &situation.own))
        };
        if clause.role == Role::InUse
            && (!is_felt() || self.cx.choice_in_use(held.rule, origin) == 0)
        {
            return false;
        }
        if clause.die.is_some() && !is_awaited {
            return situation.fired & die != 0;
        }
        let reading = Reading { situation, held, origin };
        for condition in clause.conditions.iter().filter(|condition| !condition.rolls) {
            match self.cx.meets(&reading, condition) {
                Some(true) => {}
                Some(false) if condition.cost() > 0 => {
                    let why = if condition.is_denied { Miss::Exception } else { Miss::Condition };
                    self.found.missed.push(Missed { held, why, wording: condition.wording });
                    return false;
                }
                _ => return false,
            }
        }
        match clause.scope {
            Scope::Aura(_, extent) => self.cx.is_in_reach(&reading, extent),
            _ => true,
        }
    }

    /// Whether an event that is yet to come will be on the party's side of the attack.
    fn is_on_its_side(&self, clause: &Clause, party: Party) -> bool {
        let terms = self.cx.muster.vocabulary().moments;
        let stances = |moments: Moments| {
            moments.each().filter_map(move |moment| Some(terms.get(moment.index())?.kind.stance))
        };
        stances(clause.moments).any(|stance| {
            stance == Stance::Either || stances(party.moments).any(|own| own == stance)
        })
    }

    /// A rule as others leave it; `None` if one of them sets it aside.
    fn altered(&mut self, mut held: Held, origin: UnitId) -> Option<Held> {
        let (muster, own) = (self.cx.muster, *self.situation);
        if !muster.rules[held.rule].is_altered || self.cx.run.asked.layer.is_altering {
            return Some(held);
        }
        let is_hostile = muster[origin].player != muster[own.own.unit].player;
        let wanted = Wanted::new(Slot::Alter, Goal::Altering(held.rule));
        for (situation, is_own) in
            [(Some(own), true), (own.turned().filter(|_| !is_hostile), false)]
        {
            let Some(situation) = situation else { continue };
            let found = self.cx.in_layer(
                |layer| (layer.is_altering, layer.is_granting) = (true, true),
                |cx| cx.gather(&situation, wanted),
            );
            for applied in &found.applied {
                for effect in applied
                    .clause
                    .effects
                    .iter()
                    .filter(|effect| muster.rules[applied.held.rule].alters(effect, held.rule))
                {
                    let EffectKind::Alter { change, is_others, .. } = &effect.kind else {
                        continue;
                    };
                    if if *is_others || effect.is_theirs { is_own && !is_hostile } else { !is_own }
                    {
                        continue;
                    }
                    self.cx.clause_applied(applied);
                    self.cx.trace_effect(applied.held, effect.wording);
                    let (operation, amount) = change.as_ref()?;
                    let reading = Reading {
                        situation: &situation,
                        held: applied.held,
                        origin: applied.origin,
                    };
                    held.x = operation
                        .apply(held.x, self.cx.amount(&reading, amount).unwrap_or(0))
                        .max(0);
                }
            }
        }
        Some(held)
    }

    /// Of a rule whose variants don't count together, keeps the one that its owner picks.
    fn pick_variants(&mut self) {
        if self.followed.len() < 2 {
            return;
        }
        let (rules, own) = (&self.cx.muster.rules, self.situation.own);
        let picky = self
            .found
            .applied
            .iter()
            .map(|applied| applied.held.rule)
            .filter(|&rule| rules[rule].body().has_one_variant);
        for rule in picky.collect::<SmallVec<[u16; 2]>>() {
            let mut all: SmallVec<[i32; 2]> =
                self.followed.iter().filter(|seen| seen.0.0 == rule).map(|seen| seen.0.1).collect();
            all.dedup();
            if all.len() > 1 {
                let pick = self
                    .cx
                    .forks()
                    .once(("variant", rule, own.unit, own.group, own.weapon), |cx| {
                        cx.forks().option(all.len())
                    });
                self.found.applied.retain(|applied| {
                    applied.held.rule != rule || Some(&applied.held.x) == all.get(pick)
                });
            }
        }
    }
}

impl Played {
    fn alters(&self, effect: &crate::rules::tree::Effect, other: u16) -> bool {
        matches!(effect.kind, EffectKind::Alter { rule, .. } if self.mentions[rule].is_some_and(|held| held.rule == other))
    }
}
