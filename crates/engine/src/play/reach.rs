//! Which unimplemented rules bear on an action, and what else unknown could excuse a fault.

use crate::Forks;
use std::ops::ControlFlow;

use super::parties::Parties;
use super::{Code, Cx};
use crate::muster::{Influence, NameId, UnitId};
use crate::say::Say;
use crate::schema::{After, Bearing, Clause, Roll, Whom};
use crate::script::NamedKind;
use crate::table::{Belief, Owner, Role};

/// Where the name of something unimplemented stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Profile(NameId),
    /// Among the names that actions bring in.
    Action(u32),
}

/// Something unknown that might explain a mismatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excuse {
    /// The fault is then a query.
    Rule(Source),
    /// A field, and the line since which it is unknown. The fault is then unchecked.
    Field(u32, u32),
    /// The fault is then a query.
    Guess(Guess),
}

/// Something that Provost had to guess at, which a person can settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guess {
    /// Whose unit a short name is.
    Side,
    /// Which weapon was used.
    Weapon,
    /// That nothing left out of the log explains it, as there is too much to try.
    NothingLeftOut,
    /// How the table stood after actions that the log leaves out.
    Gaps,
}

/// A clause that reaches someone in the action, and the part that they play.
struct Reaching {
    source: Source,
    clause: Clause,
    part: Bearing,
    /// Whether the action itself names the rule, as one that was applied.
    is_applied: bool,
}

/// What is owed at a turn's end is a check, a flight or a combat's result.
const OWED: Bearing = Bearing::CHECKS.and(Bearing::FLEEING).and(Bearing::RESULT);

impl Reaching {
    fn may_excuse(&self, code: Code) -> bool {
        let (part, latest) = match code {
            Code::Declaration | Code::Repeat => (self.part, After::Nothing),
            Code::Size(Roll::Hit) => (self.part.without(Bearing::PERMISSIONS), After::Nothing),
            Code::Size(Roll::Wound) => (self.part.without(Bearing::PERMISSIONS), After::Hit),
            _ => (self.part.without(Bearing::PERMISSIONS), After::Wound),
        };
        self.clause.may_excuse() && self.clause.bears.overlaps(part) && self.clause.after <= latest
    }
}

impl Forks<'_, '_> {
    /// Says that the action names no weapon, and that this run tries one of several.
    pub fn guess_the_weapon(&mut self) {
        self.cx.run.marks.guess = Some(Guess::Weapon);
    }
}

impl Cx<'_> {
    /// Whether any unimplemented rule is in the armies or has been named. Without one, this module
    /// has nothing to do.
    #[inline]
    pub(crate) fn has_unimplemented(&self) -> bool {
        let header = self.header;
        !self.muster.influences().is_empty || !header.named.is_empty() || header.in_force.is_some()
    }

    fn each_reaching<T>(
        &self,
        parties: &Parties,
        mut visit: impl FnMut(Reaching) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let played = parties.iter().fold(Bearing::NOTHING, |all, party| all | party.1);
        for rule in &self.header.named {
            let is_implemented = matches!(rule.kind, NamedKind::Implemented(_) | NamedKind::Use(_));
            if is_implemented && rule.id.is_some_and(|id| self.run.used.contains(&id)) {
                continue;
            }
            let (source, is_applied) =
                (Source::Action(rule.name), rule.kind == NamedKind::Unimplemented);
            let part = if parties.is_empty() { Bearing::ANYTHING } else { played };
            for &clause in &rule.clauses {
                visit(Reaching { source, clause, part, is_applied })?;
            }
        }
        let influences = self.muster.influences();
        for &(unit, part) in parties {
            let (companions, player) = (self.companions(unit), self.muster[unit].player);
            let mut pass = |influence: &Influence, part: Bearing| {
                if !influence.clause.bears.overlaps(part) || self.is_gone(influence.source, unit) {
                    return ControlFlow::Continue(());
                }
                let (source, clause) = (Source::Profile(influence.printed), influence.clause);
                visit(Reaching { source, clause, part, is_applied: false })
            };
            for own in &influences.of_unit[unit.index()] {
                if own.weapon.is_none_or(|weapon| self.may_use(unit, weapon)) {
                    pass(own, part)?;
                }
            }
            for theirs in companions.iter().flat_map(|other| &influences.of_unit[other.index()]) {
                let is_shared = theirs.clause.whom == Whom::Unit;
                pass(theirs, if is_shared { part } else { part.without(Bearing::OWN) })?;
            }
            influences.on_player[player.index()].iter().try_for_each(|wide| pass(wide, part))?;
            for rule in self.header.in_force.iter().flat_map(|rules| rules.iter()) {
                let is_friend = self.muster[rule.bearer].player == player;
                let reaches = match rule.clause.whom {
                    Whom::Bearer | Whom::Unit => {
                        rule.bearer == unit || companions.contains(&rule.bearer)
                    }
                    Whom::Friends => is_friend,
                    Whom::Enemies => !is_friend,
                    Whom::Everyone => true,
                };
                if reaches {
                    let (source, clause) = (Source::Action(rule.name), rule.clause);
                    visit(Reaching { source, clause, part, is_applied: false })?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether a rule's only bearer, if that is another unit, was surely destroyed before the action.
    fn is_gone(&self, bearer: Option<UnitId>, reached: UnitId) -> bool {
        let Some(row) = bearer.filter(|&unit| unit != reached).map(|unit| self.wounds(unit)) else {
            return false;
        };
        self.muster.ruleset.game.removed_at_zero
            && self.peeks_clear(row)
            && !self.has_changed(row.whole())
            && self.table.doubt(row.first.field).is_none()
            && self.table.caveat(row.first.field).is_none()
    }

    /// An unimplemented rule that could make this kind of fault no fault.
    pub(crate) fn rule_excusing(&self, code: Code, parties: &Parties) -> Option<Source> {
        let found = self.each_reaching(parties, |rule| match rule.may_excuse(code) {
            true => ControlFlow::Break(rule.source),
            false => ControlFlow::Continue(()),
        });
        found.break_value()
    }

    /// The unimplemented rules that had to be applied here, or that the log says were.
    pub(crate) fn rules_passed_over(&self) -> Vec<Source> {
        const MOST: usize = 3;
        let mut all = Vec::new();
        let _ = self.each_reaching(&self.parties(), |rule| {
            let counts = rule.clause.is_compulsory() && rule.clause.bears.overlaps(rule.part);
            if (counts || rule.is_applied) && !all.contains(&rule.source) {
                all.push(rule.source);
            }
            if all.len() < MOST { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        all
    }

    pub(super) fn excuse(&self, code: Code, say: &Say) -> Option<Excuse> {
        let by_rule = || {
            let mut parties = self.parties();
            let part = self.header.signature.filter(|_| !self.header.is_boundary);
            let part = part.map_or(OWED, |signature| signature.others);
            let is_new = |unit: &UnitId| self.header.parties.iter().all(|party| party.0 != *unit);
            parties.extend(say.units().filter(is_new).map(|unit| (unit, part)));
            self.rule_excusing(code, &parties)
        };
        let (unknown, caveat) = self.unlisted_fields_read(say);
        let guess = self.header.guesses_side.then_some(Guess::Side).or(self.run.marks.guess);
        unknown
            .or_else(|| self.has_unimplemented().then(by_rule).flatten().map(Excuse::Rule))
            .or(caveat)
            .or(guess.map(Excuse::Guess))
    }

    /// Says that what the action scores hangs on the scores so far, as it seldom does.
    pub fn rest_on_the_scores(&mut self) {
        self.run.marks.rests_on_scores = true;
    }

    /// Of the fields read whose values can't be listed: one that is unknown, and what may have
    /// changed another. Those that can be listed are searched, and so excuse only what they explain.
    fn unlisted_fields_read(&self, say: &Say) -> (Option<Excuse>, Option<Excuse>) {
        let (mut unknown, mut caveat) = (None, None);
        for touch in self.run.touches.iter().filter(|touch| touch.is_read) {
            let field = &self.layout.fields[touch.field as usize];
            // A turn's end reads every unit, and what one owes doesn't hang on another.
            let is_owing = self.header.is_boundary || field.role == Role::Owed;
            let mut concerned = say.units().chain(self.header.parties.iter().map(|party| party.0));
            let is_another = matches!(field.owner, Owner::Unit(unit)
                if is_owing && concerned.all(|other| other != unit));
            let is_a_total = self.header.signature.is_some()
                && !self.run.marks.rests_on_scores
                && self.layout.common.scores.iter().any(|score| score.field == touch.field);
            if field.role == Role::Wounds || is_another || is_a_total {
                continue;
            }
            if let Some(doubt) = self.table.doubt(touch.field).filter(|_| touch.unknown.is_some()) {
                unknown = Some(Excuse::Field(touch.field, doubt.since));
            }
            let own = self.table.caveat(touch.field);
            let own = own.filter(|own| matches!(*own.belief, Belief::Anything { .. }));
            caveat = own
                .map(|own| own.rule.map_or(Excuse::Guess(Guess::NothingLeftOut), Excuse::Rule))
                .or(caveat);
        }
        (unknown, caveat)
    }

    pub(crate) fn name_of(&self, source: Source) -> &str {
        match source {
            Source::Profile(name) => self.muster.name(name),
            Source::Action(index) => &self.evidence.names[index as usize],
        }
    }

    /// Whether an action names a rule that Provost would apply, if an army had it.
    pub(crate) fn is_in_no_army(&self, source: Source) -> bool {
        let (ruleset, rules) = (&self.muster.ruleset, &self.muster.rules);
        let named = ruleset.named(&crate::key(self.name_of(source)));
        matches!(source, Source::Action(_))
            && named.is_some_and(|rule| {
                rules.place_of(rule.id).is_none()
                    && ruleset.revision_of(&rule).is_some()
                    && rule.body(ruleset.game, 0).using.is_some()
            })
    }

    /// "Fear isn't implemented", or "part of Fear isn't checked".
    pub(crate) fn shortfall_of(&self, source: Source) -> String {
        let (name, ruleset) = (self.name_of(source), &self.muster.ruleset);
        let is_partly = match source {
            Source::Profile(_) => {
                self.muster.unknown_rules.iter().any(|rule| rule.is_partly && rule.name == name)
            }
            Source::Action(_) => ruleset
                .named(&crate::key(name))
                .and_then(|rule| self.muster.rules.place_of(rule.id))
                .is_some_and(|place| self.muster.rules[place].body().is_live()),
        };
        match is_partly {
            true => format!("part of {name} isn't checked"),
            false => format!("{name} isn't implemented"),
        }
    }
}
