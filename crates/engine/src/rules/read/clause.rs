//! Reading a clause: whom it is for, when, on what conditions, and then what it does.

use super::Read;
use super::body::{Reader, phrases};
use super::effects::Written;
use super::words::{Kind, Words};
use crate::rules::mask::Slot;
use crate::rules::terms::{Id, MomentKind, Moments, Stance, USED};
use crate::rules::tree::{
    Allegiance, Clause, Condition, Counter, Effect, EffectKind, Extent, Operand, Role, Scope,
    TestKind,
};
use crate::schema::Bearing;

/// Whether a clause has dice of its own.
pub(super) fn rolls(clause: &Clause) -> bool {
    clause.conditions.iter().any(|condition| condition.rolls)
        || clause.effects.iter().any(|effect| match &effect.kind {
            EffectKind::Count(_, _, amount) => amount.rolls(),
            EffectKind::Deed(_, amounts) => amounts.iter().any(|amount| amount.rolls()),
            _ => false,
        })
}

impl Reader<'_> {
    pub fn clause(&mut self, words: &mut Words) -> Read<()> {
        if !words.has_colon() {
            let problem = words.problem_since(0, "this clause has no colon");
            return Err(problem.help("write when it applies, a colon, and then what it does"));
        }
        let role = if self.body.using.is_some() { Role::InUse } else { Role::Always };
        let clause = self.opening(words, role)?;
        let mut effects = Vec::new();
        loop {
            effects.push(self.effect(words, &clause)?);
            if !(words.eat_kind(Kind::Comma) | words.eat("and")) {
                break;
            }
        }
        words.end().map_err(|problem| {
            problem.help("a comma goes between effects, and conditions go before the colon")
        })?;
        self.add(words, clause, effects)
    }

    /// Reads up to and past the colon.
    pub fn opening(&mut self, words: &mut Words, role: Role) -> Read<Clause> {
        let mut clause = Clause { role, ..Clause::default() };
        while !words.eat_kind(Kind::Colon) && !words.is_done() {
            if words.eat_kind(Kind::Comma) || words.eat("always") {
            } else if words.eat("for each source") {
                clause.is_for_each_source = true;
            } else if words.eat("for") {
                clause.scope = self.scope(words)?;
            } else if words.eat_any(&["if", "and if", "but only if"]) {
                self.conditions(words, &mut clause, false)?;
            } else if words.eat("unless") {
                self.conditions(words, &mut clause, true)?;
            } else if words.eat_any(&["when", "while"]) || { *words }.eat("after") {
                self.timing(words, &mut clause)?;
            } else {
                return Err(words.expected("`when`, `for`, `if`, `unless` or a colon"));
            }
        }
        Ok(clause)
    }

    fn timing(&mut self, words: &mut Words, clause: &mut Clause) -> Read<()> {
        let (start, mut ahead) = (words.at, *words);
        let Some(moments) = self.moments(&mut ahead).filter(|_| ahead.is_at_a_break()) else {
            // People write `when stationary` as readily as `if stationary`.
            let unknown = words.unknown("a moment of this game", phrases(self.vocabulary.moments));
            return self.conditions(words, clause, false).map_err(|problem| {
                if (problem.line, problem.span.start) > (unknown.line, unknown.span.start) {
                    problem
                } else {
                    unknown
                }
            });
        };
        *words = ahead;
        let events =
            moments.each().filter(|&moment| self.moment(moment).is_none_or(|kind| kind.is_event));
        let count = events.count();
        if clause.moments != Moments::NONE || count > 0 && count < moments.each().count() {
            let problem = words.problem_since(start, "these moments can't share a clause");
            return Err(problem.help("give each a clause, or put one after `if`"));
        }
        (clause.moments, clause.is_event) = (moments, count > 0);
        clause.moments_wording = self.wording(words.since(start));
        if { *words }.eat("and") && !{ *words }.eat("and if") {
            words.eat("and");
            self.conditions(words, clause, false)?;
        }
        Ok(())
    }

    /// One or more moments with `or` between them.
    pub fn moments(&mut self, words: &mut Words) -> Option<Moments> {
        let mut moments = Moments::NONE;
        loop {
            let mut ahead = *words;
            if moments != Moments::NONE && !ahead.eat("or") {
                break;
            }
            ahead.eat_any(&["when", "while"]);
            let mut bare = ahead;
            bare.eat_any(&["it is", "it", "the unit is", "the model is", "the unit", "the model"]);
            let found = [ahead, bare].into_iter().find_map(|mut ahead| {
                let moment = self.term(&mut ahead, self.vocabulary.moments).map(|term| term.0);
                let used = |ahead: &mut Words| {
                    (self.body.using.is_some() && ahead.eat("used")).then_some(USED)
                };
                Some((moment.or_else(|| used(&mut ahead))?, ahead))
            });
            let Some((moment, ahead)) = found else { break };
            (moments, *words) = (moments.and(moment), ahead);
        }
        Some(moments).filter(|&moments| moments != Moments::NONE)
    }

    fn moment(&self, moment: Id<MomentKind>) -> Option<&'static MomentKind> {
        self.vocabulary.moments.get(moment.index()).map(|term| &term.kind)
    }

    /// The side of an attack that a clause's moments all belong to.
    pub fn stance(&self, clause: &Clause) -> Stance {
        let stances = clause
            .moments
            .each()
            .map(|moment| self.moment(moment).map_or(Stance::Either, |kind| kind.stance));
        stances
            .reduce(|one, other| if one == other { one } else { Stance::Either })
            .unwrap_or(Stance::Either)
    }

    fn scope(&mut self, words: &mut Words) -> Read<Scope> {
        let mut ahead = *words;
        if let Some(mark) = self.counter(&mut ahead, true).filter(|_| ahead.eat("units")) {
            *words = ahead;
            return Ok(Scope::Marked(mark));
        }
        let allegiance = words.pick(&[
            (&["other friendly units", "other friends"], Allegiance::OtherFriends),
            (
                &["friendly units", "friendly models", "friendly fighters", "friends"],
                Allegiance::Friends,
            ),
            (&["enemy units", "enemy models", "enemy fighters", "enemies"], Allegiance::Enemies),
            (&["all units", "everyone"], Allegiance::Everyone),
        ]);
        let Some(allegiance) = allegiance else {
            let scope = words.pick(&[
                (&["the unit", "its unit", "the whole unit"], Scope::Unit),
                (&["the bearer"], Scope::Bearer),
                (&["the army", "its army"], Scope::Aura(Allegiance::Friends, Extent::Army)),
                (&["the enemy army"], Scope::Aura(Allegiance::Enemies, Extent::Army)),
            ]);
            let known = "`the unit`, `the army`, `friendly units`, `enemy units` or `all units`";
            return scope.ok_or_else(|| words.expected(known));
        };
        let extent = if words.eat_any(&["in the combat", "in its combat", "in the same combat"]) {
            Extent::Combat
        } else if words.eat("within") {
            let start = words.at;
            match self.required_amount(words)?.0[..] {
                [(inches, Operand::One)] => Extent::Within(Some(inches)),
                [(1, Operand::X)] => Extent::Within(None),
                _ => {
                    return Err(
                        words.problem_since(start, "an aura reaches a number of inches, or X")
                    );
                }
            }
        } else {
            Extent::Table
        };
        Ok(Scope::Aura(allegiance, extent))
    }

    /// Adds a clause, and one more for each of its effects that lasts on after it.
    pub fn add(&mut self, words: &Words, mut clause: Clause, effects: Vec<Written>) -> Read<()> {
        clause.wording = self.wording(words.since(0));
        let is_instant = clause.is_event || clause.role == Role::Use;
        let mut later = Vec::new();
        // A duration at the end is for every effect before it that has none.
        let mut lasts = None;
        for Written { effect, lasts: own, is_for_the_unit, start, end } in effects.into_iter().rev()
        {
            let mut place = *words;
            place.at = end;
            let problem =
                |message: &str, help: &str| Err(place.problem_since(start, message).help(help));
            lasts = own.or(lasts);
            match lasts.filter(|_| !effect.kind.is_done()) {
                _ if !is_instant && (effect.kind.is_done() || own.is_some()) => {
                    return problem(
                        "this happens once, so its clause needs an event",
                        "start it with an event, such as one that begins with `after`",
                    );
                }
                None if own.is_some() => {
                    return problem(
                        "this happens once, and doesn't last",
                        "a mark's own line says how long it lasts",
                    );
                }
                Some(lasts) => {
                    let (mark, wording) = (self.body.counters.len(), effect.wording);
                    let name = format!("{} {mark}", self.rule.id);
                    self.body.counters.push(Counter { name, is_mark: true, lasts, start: Some(0) });
                    let kind = EffectKind::Mark(mark, true);
                    clause.effects.push(Effect { kind, ..effect });
                    let effects = vec![Effect { is_theirs: false, ..effect }];
                    later.push(Clause {
                        wording,
                        scope: Scope::Marked(mark),
                        effects,
                        ..Clause::default()
                    });
                }
                None if clause.role == Role::Use && !effect.kind.is_done() => {
                    let scope = if is_for_the_unit { Scope::Unit } else { clause.scope };
                    let (wording, effects) = (effect.wording, vec![effect]);
                    later.push(Clause {
                        wording,
                        scope,
                        effects,
                        role: Role::InUse,
                        ..Clause::default()
                    });
                }
                None => {
                    if let Some((message, help)) = self.misfit(&clause, &effect) {
                        return problem(&message, help);
                    }
                    if is_for_the_unit && !effect.kind.is_done() && clause.scope == Scope::Bearer {
                        clause.scope = Scope::Unit;
                    }
                    clause.effects.push(effect);
                }
            }
        }
        clause.effects.reverse();
        clause.conditions.sort_by_key(Condition::cost);
        if rolls(&clause) && !is_instant {
            let problem = words.problem_since(0, "a rule rolls its own dice only at an event");
            return Err(problem
                .help("start the clause with an event, such as one that begins with `after`"));
        }
        self.body.tests_names |=
            clause.tests().any(|test| matches!(test.kind, TestKind::Named(..)));
        for mut clause in [clause].into_iter().chain(later.into_iter().rev()) {
            self.fill_mask(&mut clause);
            self.body.clauses.push(clause);
        }
        Ok(())
    }

    /// Why an effect could never apply in its clause, and what to do.
    fn misfit(&self, clause: &Clause, effect: &Effect) -> Option<(String, &'static str)> {
        let moments = || clause.moments.each().map(|moment| self.moment(moment));
        let value = effect.kind.value();
        if matches!(effect.kind, EffectKind::Become(_)) && !clause.is_standing() {
            return Some((
                "a type or a trait is gained for good".into(),
                "give it a clause of its own that starts with `always:`",
            ));
        }
        let is_settled = |kind: Option<&MomentKind>| {
            value.is_some() && kind.is_some_and(|kind| kind.settles == value)
        };
        if clause.is_event && !effect.kind.is_done() && !moments().all(is_settled) {
            return Some((
                "this is an event, and the effect has to last".into(),
                "say for how long, as in `for the turn`",
            ));
        }
        let term = &self.vocabulary.values[value?.index()];
        let bears = moments().fold(Bearing::NOTHING, |all, kind| {
            all | kind.map_or(Bearing::ANYTHING, |kind| kind.bears)
        });
        let bears = if effect.is_theirs { bears.mirrored() } else { bears };
        (bears != Bearing::NOTHING && !bears.overlaps(term.kind.bears)).then(|| {
            let whose = if effect.is_theirs { "the enemy's " } else { "" };
            (
                format!("nothing asks for {whose}`{}` at this moment", term.name()),
                "`provost rules words` says when each value counts",
            )
        })
    }

    fn fill_mask(&self, clause: &mut Clause) {
        let mut slots = Vec::from_iter(clause.die.as_ref().map(|test| Slot::Die(test.die)));
        match clause.role {
            Role::Use => slots.push(Slot::Use),
            _ if clause.is_event => slots.extend(clause.moments.each().map(Slot::Event)),
            _ => {}
        }
        slots.extend(clause.effects.iter().filter_map(|effect| match effect.kind {
            EffectKind::Grant(_) => Some(Slot::Grant),
            EffectKind::Alter { .. } => Some(Slot::Alter),
            _ if effect.is_theirs => effect.kind.value().map(Slot::Theirs),
            _ => effect.kind.value().map(Slot::Value),
        }));
        clause.mask = slots.into_iter().fold(clause.mask, |mask, slot| mask.and(slot));
    }
}
