//! Rules that count only when the log names them: reactions, gambits, powers and abilities.

use super::Situation;
use super::events::{Done, Perform};
use super::found::{Applied, Goal, Miss, Missed, Wanted};
use crate::Dispatcher;
use crate::muster::UnitId;
use crate::play::{Code, Cx, Flow, Part};
use crate::rules::Outline;
use crate::rules::mask::{Mask, Slot};
use crate::rules::terms::{Id, Moments, USED, UseKind};
use crate::rules::tree::{Clause, EffectKind, Role, Scope, Using};
use crate::say;
use crate::say::Arg;
use crate::schema::Key;
use crate::script::{NamedKind, NamedUse};

impl Dispatcher<'_, '_> {
    /// Checks, pays for and starts each rule that the action names. `users` are those that take part.
    pub fn declare_uses(&mut self, users: &[Situation], perform: Perform) -> Flow {
        for named in &self.cx.header.named {
            if let NamedKind::Use(named) = named.kind {
                self.cx.declare_use(named, users, perform)?;
            }
        }
        for rule in self.cx.shown_uses() {
            for user in users
                .iter()
                .filter(|user| self.cx.army_could_answer(user.own.unit, Slot::Use))
                .collect::<Vec<_>>()
            {
                let found = self.cx.gather(user, wanted(rule)).applied.into_iter().next();
                if let Some(applied) = found.filter(|applied| {
                    self.cx.choice_in_use(rule, applied.origin) == 0
                        && self.cx.forks().option(2) == 1
                }) {
                    self.cx.start_use(user, &applied, 1, perform)?;
                }
            }
        }
        Ok(())
    }

    /// Ends a unit's uses of every rule of some kind.
    pub fn end_uses(&mut self, kind: impl Into<Id<UseKind>>, unit: UnitId) {
        let kind = kind.into();
        for played in &self.cx.muster.rules.rules {
            let mark = played
                .body()
                .using
                .as_ref()
                .filter(|using| using.kind == kind)
                .map(|using| played.counters[using.mark]);
            mark.and_then(|mark| self.cx.layout.counters.cell(mark, unit))
                .into_iter()
                .for_each(|cell| self.cx.forget(cell));
        }
    }
}

impl<'a> Cx<'a> {
    /// Whether the action may use any rule, so that [`Dispatcher::declare_uses`] has something to do.
    #[inline]
    pub fn names_a_use(&self) -> bool {
        self.header.named.iter().any(|named| matches!(named.kind, NamedKind::Use(_)))
            || self.shown_uses().next().is_some()
    }

    /// The rules whose dice the action has, though it doesn't name them.
    fn shown_uses(&self) -> impl Iterator<Item = u16> + use<'a> {
        let (rules, details, header) = (&self.muster.rules, self.details, self.header);
        let is_shown = move |&&(rule, key): &&(u16, &Key)| {
            details.iter().any(|pool| std::ptr::eq(pool.key, key) && pool.size() > Some(0))
                && !header.names_the_use_of(rule)
        };
        rules.shown.iter().filter(is_shown).map(|shown| shown.0)
    }

    fn declare_use(&mut self, named: NamedUse, users: &[Situation], perform: Perform) -> Flow {
        let (rules, choice) = (&self.muster.rules, named.choice);
        let (played, mut nearest) = (&rules[named.rule], None::<(Missed, UnitId)>);
        let Some(using) = &played.body().using else { return Ok(()) };
        // Its dice were rolled before the reactions.
        for user in users
            .iter()
            .filter(|_| played.body().dice.is_some() && self.header.part == Part::Rest)
            .collect::<Vec<_>>()
        {
            let dice = self.dice_of(played.variants[0], user.own.unit);
            while self.rolls().allow(dice) {}
        }
        let is_a_reminder =
            named.user.is_none() && self.is_still_in_force(named.rule, using, users);
        for user in users.iter().filter(|_| !is_a_reminder) {
            // A leader takes part with the unit that it has joined.
            let is_another = |unit: UnitId| {
                unit != user.own.unit && !user.witness.band(self, user.own.unit).contains(&unit)
            };
            if named.user.is_some_and(is_another) {
                continue;
            }
            let found = self.gather(user, wanted(named.rule));
            if let Some(applied) = self.pick_bearer(&found.applied, named) {
                self.run.used.push(played.rule.id);
                return self.start_use(user, applied, choice, perform);
            }
            let missed = found
                .missed
                .iter()
                .filter(|missed| missed.held.rule == named.rule)
                .map(|&missed| (missed, user.own.unit));
            nearest =
                nearest.into_iter().chain(missed).min_by_key(|missed| missed.0.why == Miss::Moment);
        }
        let (id, printed) = (played.rule.id, played.variants[0].printed);
        let Some((missed, unit)) = nearest else {
            self.run.used.extend(is_a_reminder.then_some(id));
            let say = say!("nobody in this action has {}; whose is it?", printed);
            return if is_a_reminder {
                Ok(())
            } else {
                self.fault(Code::Unfounded, self.here(), id, say)
            };
        };
        self.run.used.push(id);
        if self.part() != Part::Rest {
            let (lead, words) = missed.reason();
            let say = say!("{} can't use {} here: {} {}", unit, printed, lead, words);
            self.run.marks.answerer = Some(self.muster[unit].player);
            if missed.why == Miss::Moment {
                self.faults().gap(id, say)
            } else {
                self.faults().breach(id, say)
            }?;
            self.run.marks.answerer = None;
        }
        // It was played as if it could be, and that is one mistake.
        self.set_count_for_the_action(played.counters[using.mark], unit, choice);
        Ok(())
    }

    /// Whose variant of a rule is used: the named unit's own, any aura's, or else the nearest line's.
    fn pick_bearer<'f>(
        &mut self,
        all: &'f [Applied<'a>],
        named: NamedUse,
    ) -> Option<&'f Applied<'a>> {
        if matches!(all.first()?.clause.scope, Scope::Aura(..)) {
            return all.get(self.forks().option(all.len()));
        }
        all.iter().find(|applied| Some(applied.origin) == named.user).or(all.first())
    }

    /// Whether an earlier use still counts, so that naming the rule again only recalls it.
    fn is_still_in_force(&mut self, rule: u16, using: &Using, users: &[Situation]) -> bool {
        let played = &self.muster.rules[rule];
        let is_afar = played.masks.afar != Mask::default();
        let near = users.iter().map(|user| user.own.unit);
        let units: Vec<UnitId> =
            if is_afar { self.muster.units().collect() } else { near.collect() };
        let is_held = |cx: &mut Cx, at: usize| {
            units.iter().any(|&unit| {
                cx.layout.counters.cell(played.counters[at], unit).is_some_and(|cell| {
                    cx.may_be_set(cell) && cx.counted_on(played.counters[at], unit) > 0
                })
            })
        };
        if is_held(self, using.mark) {
            return true;
        }
        // A mark that the rule sets whether or not it is used is no trace of a use.
        let clauses = &played.body().clauses;
        let is_marked = |clause: &Clause| matches!(clause.scope, Scope::Marked(_));
        let has_left_a_mark = clauses
            .iter()
            .filter(|clause| clause.role != Role::Always || is_marked(clause))
            .flat_map(|clause| &clause.effects)
            .any(|effect| matches!(effect.kind, EffectKind::Mark(at, true) if is_held(self, at)));
        // What has lapsed with the use can only be had by using the rule again.
        let has_lapsed = clauses
            .iter()
            .any(|clause| clause.role == Role::InUse && !clause.is_event && !is_marked(clause));
        has_left_a_mark
            && !(has_lapsed
                && users.iter().any(|user| !self.gather(user, wanted(rule)).applied.is_empty()))
    }

    fn start_use(
        &mut self,
        user: &Situation,
        applied: &Applied,
        choice: i32,
        perform: Perform,
    ) -> Flow {
        let (held, played) = (applied.held, &self.muster.rules[applied.held.rule]);
        let Some(using) = &played.body().using else { return Ok(()) };
        let (mark, unit) = (played.counters[using.mark], user.own.unit);
        self.run.asked.using.push((using.kind, unit));
        if self.part() == Part::Rest {
            // It was paid for and rolled for before the reactions.
            let band = user.witness.band(self, applied.origin);
            let is_brief = self.layout.counters.cell(mark, unit).is_none();
            band.into_iter()
                .filter(|_| is_brief)
                .for_each(|member| self.set_count_for_the_action(mark, member, choice));
            return Ok(());
        }
        self.working().fired(held.id, say!("{} uses {}", unit, held.printed));
        self.run.marks.answerer = Some(self.muster[unit].player);
        self.spend_a_use(applied, using)?;
        if let Some(deed) = self.muster.vocabulary().uses[using.kind.index()].kind.paid_by {
            self.run.marks.answerer = Some(self.muster[unit].player);
            perform(
                self,
                Done {
                    deed,
                    to: user.own,
                    other: user.other,
                    is_own: true,
                    amounts: [using.cost, 0, 0, 0],
                    by: held,
                },
            )?;
        }
        self.run.marks.answerer = None;
        if !self.rolls_succeed(user, applied)? {
            return Ok(());
        }
        for member in user.witness.band(self, applied.origin) {
            self.set_count(mark, member, choice);
        }
        self.carry_out(user, applied, perform)?;
        self.answer(USED, Some(held), user, perform).map(drop)
    }

    fn spend_a_use(&mut self, applied: &Applied, using: &Using) -> Flow {
        let (muster, held) = (self.muster, applied.held);
        let Some(limit) = using.limit else { return Ok(()) };
        // An army's uses are counted on its first unit.
        let first =
            muster.units().find(|&unit| muster[unit].player == muster[applied.origin].player);
        let counter = muster.rules[held.rule].counters[limit.counter];
        // The log doesn't say whose aura it was, so it is that of any bearer with a use left.
        let is_afar = matches!(applied.clause.scope, Scope::Aura(..));
        let is_a_bearer = |&unit: &UnitId| {
            let mut all = muster.lines_of(unit).flat_map(|line| &line.0.held);
            muster[unit].player == muster[applied.origin].player
                && all.any(|own| own.variant() == held.variant())
        };
        let others = muster.units().filter(|unit| is_afar && is_a_bearer(unit));
        let mut bearers = [applied.origin].into_iter().chain(others);
        let holder = first
            .filter(|_| limit.is_for_army)
            .or_else(|| bearers.find(|&unit| self.counted_on(counter, unit) < limit.times))
            .unwrap_or(applied.origin);
        let used = self.counted_on(counter, holder);
        if used >= limit.times {
            let say = say!(
                "{} is used {}, and {} has no use left",
                held.printed,
                Arg::Wording(held.rule, limit.wording),
                applied.origin
            );
            self.faults().repeated(held.id, say)?;
        }
        self.set_count(counter, holder, used + 1);
        Ok(())
    }

    /// The choice with which a unit is using a rule, from 1; 0 if it isn't.
    pub(super) fn choice_in_use(&mut self, rule: u16, unit: UnitId) -> i32 {
        let played = &self.muster.rules[rule];
        played
            .body()
            .using
            .as_ref()
            .map_or(0, |using| self.counted_on(played.counters[using.mark], unit))
    }

    /// Whether this action uses a rule of some kind for a unit.
    #[inline]
    pub fn is_using(&self, kind: impl Into<Id<UseKind>>, unit: UnitId) -> bool {
        !self.run.asked.using.is_empty() && self.run.asked.using.contains(&(kind.into(), unit))
    }

    /// The rules of some kind that the action names, each with the unit that it names for it.
    pub fn uses_named(
        &self,
        kind: impl Into<Id<UseKind>>,
    ) -> impl Iterator<Item = (crate::Held, Option<UnitId>)> {
        let (rules, kind) = (&self.muster.rules, kind.into());
        self.header.named.iter().filter_map(move |named| match named.kind {
            NamedKind::Use(named) if rules[named.rule].body().using.as_ref()?.kind == kind => {
                Some((rules[named.rule].variants[0], named.user))
            }
            _ => None,
        })
    }

    /// The moments that the line of a rule's use asks for. With none, any will do.
    pub fn moments_of_use(&self, rule: crate::Held) -> Moments {
        Outline(self.muster.rules[rule.rule].body()).moments_of_use()
    }
}

fn wanted(rule: u16) -> Wanted {
    Wanted::new(Slot::Use, Goal::ClausesOf(rule)).on_any_weapon(true)
}
