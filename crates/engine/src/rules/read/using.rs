//! Reading the line that says how a rule is brought into play by name.

use super::body::Reader;
use super::words::{Kind, Words};
use super::{Read, heading};
use crate::rules::terms::{Duration, Id, UseKind};
use crate::rules::tree::{Counter, Role, UseLimit, Using};
use crate::schema::Key;

impl Reader<'_> {
    pub fn using(&mut self, kind: Id<UseKind>, words: &mut Words) -> Read<()> {
        if self.body.using.is_some() {
            return Err(words
                .problem_since(0, "a rule is used in one way")
                .help("make the other a rule of its own"));
        }
        let clause = self.opening(words, Role::Use)?;
        if clause.is_event || clause.die.is_some() {
            return Err(words.problem_since(
                0,
                "a rule is used during a stretch of play, and not at an event or on a die",
            ));
        }
        let mark = self.own_counter("in use", self.vocabulary.uses[kind.index()].kind.lasts);
        let mut using =
            Using { kind, cost: 1, limit: None, mark, choices: Vec::new(), shown_by: None };
        let mut effects = Vec::new();
        while !words.is_done() {
            let start = words.at;
            if words.eat("costs") {
                using.cost = words.number().ok_or_else(|| words.expected("a number"))?;
            } else if words.eat("lasts") {
                self.body.counters[mark].lasts =
                    heading::duration(words).ok_or_else(|| words.expected(heading::DURATIONS))?;
            } else if words.eat("a choice of") {
                using.choices = heading::choices(words)?;
                if !words.eat("or left out") {
                    continue;
                }
                using.choices.push(String::new());
            } else if words.eat("shown by") {
                let pools = || self.context.game.keys.iter().copied().filter(|key| key.is_pool());
                using.shown_by =
                    words.peek().and_then(|token| Key::find(&token.text.to_lowercase(), pools()));
                using.shown_by.ok_or_else(|| {
                    words.unknown("a pool of this game", pools().map(|key| key.name))
                })?;
                words.take();
            } else if let Some(times) = times(words) {
                words.eat_any(&["per", "each", "in"]);
                let lasts = heading::duration(words).ok_or_else(|| {
                    words.expected("`a battle`, `a round`, `a turn` or `a phase`")
                })?;
                let (is_for_army, counter) =
                    (words.eat("for the army"), self.own_counter("uses", lasts));
                using.limit = Some(UseLimit {
                    times,
                    counter,
                    is_for_army,
                    wording: self.wording(words.since(start)),
                });
            } else {
                effects.push(self.effect(words, &clause)?);
            }
            if !(words.eat_kind(Kind::Comma) | words.eat("and")) {
                words.end().map_err(|problem| {
                    problem.help("a comma goes between the parts of this line")
                })?;
            }
        }
        self.body.using = Some(using);
        self.add(words, clause, effects)
    }

    /// A counter that no clause can name.
    fn own_counter(&mut self, what: &str, lasts: Duration) -> usize {
        let name = format!("{} {what}", self.rule.id);
        self.body.counters.push(Counter { name, is_mark: false, lasts, start: Some(0) });
        self.body.counters.len() - 1
    }
}

fn times(words: &mut Words) -> Option<i32> {
    let mut ahead = *words;
    let times = ahead
        .pick(&[(&["once"], 1), (&["twice"], 2)])
        .or_else(|| ahead.number().filter(|_| ahead.eat("times")))?;
    *words = ahead;
    Some(times)
}
