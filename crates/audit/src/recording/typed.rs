//! What a typed line is: a line of the log, dice without their key, or an order to the recorder.

use provost_engine::Shape;
use provost_log::Kind;
use provost_notation::pasted_roll;

use super::Recording;
use super::staging::parse;
use crate::{Diagnostic, setup};

pub(super) enum Typed<'t> {
    Blank,
    Line(Outline),
    /// Values for whatever is asked next, or for the heading that came with them.
    Answer(Option<&'t str>, Result<String, String>),
    Undo {
        whole: bool,
    },
    Roll(&'t str),
    Nonce(&'t str),
}

/// What a line of the log is, before it is known to make sense.
#[derive(Clone)]
pub(super) struct Outline {
    pub kind: Kind,
    /// Its first word, in lower case.
    pub first: String,
}

impl Outline {
    pub fn of(text: &str) -> Option<Outline> {
        let Ok(log) = parse(text) else {
            let is_under =
                text.contains(':') || text.trim_start().starts_with(['=', '-', '→', '⇒']);
            let kind = if is_under { Kind::Detail } else { Kind::Action };
            return Some(Outline { kind, first: String::new() });
        };
        let event = log.events().nth(1)?;
        let first = setup::words(&log, event).next().unwrap_or_default().to_lowercase();
        Some(Outline { kind: event.kind, first })
    }

    pub fn is(&self, verb: &str) -> bool {
        self.kind == Kind::Action && self.first == verb
    }
}

impl Recording<'_> {
    pub(super) fn sort<'t>(&self, text: &'t str) -> Typed<'t> {
        let text = text.trim();
        let Some(outline) = Outline::of(text) else { return Typed::Blank };
        let is_key = self.prompter().is_some_and(|it| it.key(&outline.first).is_some());
        let is_verb =
            self.prompter().is_some_and(|it| it.verbs().any(|verb| verb == outline.first));
        let is_plain = is_verb || matches!(outline.kind, Kind::Setup | Kind::Note | Kind::Outcome);
        // In a comment, a paste is only a comment.
        let said = if is_key { text.split('#').next().unwrap_or(text) } else { text };
        if let Some(faces) = pasted_roll(said).filter(|_| !is_plain) {
            let first = text.split([' ', ':']).next().unwrap_or_default();
            let keyed = text.split_once(':').filter(|(_, rest)| pasted_roll(rest).is_some());
            let is_key = self.prompter().is_some_and(|it| it.key(first).is_some());
            return Typed::Answer(keyed.filter(|_| is_key).map(|it| it.0), faces);
        }
        if outline.kind != Kind::Action || is_verb {
            return Typed::Line(outline);
        }
        let rest = text.split_once(char::is_whitespace).map_or("", |it| it.1.trim());
        match outline.first.as_str() {
            "undo" if rest.is_empty() => Typed::Undo { whole: true },
            "undo" if rest.eq_ignore_ascii_case("line") => Typed::Undo { whole: false },
            "roll" => Typed::Roll(rest),
            "nonce" => Typed::Nonce(rest),
            first if self.is_value(first) => Typed::Answer(None, Ok(text.to_owned())),
            _ => Typed::Line(outline),
        }
    }

    /// Whether a line that starts with this word can only be a detail's values.
    fn is_value(&self, word: &str) -> bool {
        let keys = self.prompter().map_or(&[][..], |it| it.keys);
        word.starts_with(|c: char| c.is_ascii_digit() || "?[(".contains(c))
            || ["none", "yes", "no"].contains(&word)
            || keys.iter().any(|key| match key.shape {
                Shape::Dice(die) => die.names.iter().any(|it| it.0 == word),
                Shape::Scatter => word == "arrow" || word == "hit",
                Shape::Choice(choices) => choices.contains(&word),
                _ => false,
            })
    }

    /// The detail that these values make.
    pub(super) fn answer(
        &self,
        heading: Option<&str>,
        values: Result<String, String>,
    ) -> Result<String, Box<Diagnostic>> {
        let (values, prompt) = (values.map_err(Diagnostic::new)?, self.prompt());
        // Where a fact is asked for as well as dice, a number could be either.
        let asked = match (prompt.due, &prompt.questions[..]) {
            (Some(due), _) if !values.starts_with('(') && !self.is_choice(&values) => {
                Some(due.heading)
            }
            (_, [.., last]) => Some(last.clone()),
            _ => None,
        };
        let none =
            || Diagnostic::new("no dice are due").help("put a key before them, as in `hit: 6 5 1`");
        Ok(format!("{}: {values}", heading.map(str::to_owned).or(asked).ok_or_else(none)?))
    }

    fn is_choice(&self, values: &str) -> bool {
        let (keys, word) = (self.prompter().map_or(&[][..], |it| it.keys), values.to_lowercase());
        ["yes", "no"].contains(&&*word)
            || word != "none"
                && keys
                    .iter()
                    .any(|it| matches!(it.shape, Shape::Choice(all) if all.contains(&&*word)))
    }
}
