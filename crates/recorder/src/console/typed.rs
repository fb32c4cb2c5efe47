//! What a typed line is: a line of the log, dice without their key, or an order to the recorder.

use provost_audit::{Diagnostic, TEXT_KEYS, is_play, setup};
use provost_engine::Shape;
use provost_log::Kind;
use provost_notation::{
    MESSAGE_LINES, Message, Paste, PasteError, Roll, Wrapping, pasted, show_event, wraps,
};

use crate::Recorder;
use crate::staging::parse;

pub(crate) enum Typed<'t> {
    Blank,
    Line(Outline),
    /// A set-up line made whole, and then what is left of each line that it wrapped onto.
    Wrapped(Vec<String>),
    /// Values for whatever is asked next.
    Answer(&'t str),
    /// A dice bot's roll, with any heading that was typed before it.
    Pasted(Option<String>, Result<Roll, PasteError>),
    /// A chat program's own lines, with any heading that was typed before them.
    Chat(Option<String>),
    /// A bot's total, on a line of its own.
    Total,
    Undo {
        whole: bool,
    },
    Roll(&'t str),
    Nonce(&'t str),
}

/// What some lines that belong together are.
pub(crate) struct Entry<'t> {
    pub typed: Typed<'t>,
    pub lines: usize,
    /// Whether a line that hasn't come yet could change it.
    pub is_open: bool,
}

/// What a line of the log is, before it is known to make sense.
#[derive(Clone)]
pub(crate) struct Outline {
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

/// Whether a set-up line has free text, which may read like a chat's.
fn may_quote(outline: &Outline, text: &str) -> bool {
    outline.first == "meta" || text.contains(['"', '“'])
}

/// The lines that a message could take up, with another in place of the first. A paste in that
/// line's comment is only a comment, so that is cut off.
fn with_first<'t>(first: &'t str, texts: &[&'t str]) -> Vec<&'t str> {
    let said = first.split('#').next().unwrap_or(first);
    [said].into_iter().chain(texts[1..].iter().take(MESSAGE_LINES).copied()).collect()
}

pub(crate) fn none_due() -> Diagnostic {
    Diagnostic::new("no dice are due").help("put a key before them, as in `hit: 6 5 1`")
}

impl Recorder<'_> {
    /// What the lines start with. There is at least one.
    pub(crate) fn sort<'t>(&self, texts: &[&'t str]) -> Entry<'t> {
        let text = texts[0].trim();
        let line = |typed| Entry { typed, lines: 1, is_open: false };
        let Some(outline) = Outline::of(text) else { return line(Typed::Blank) };
        if wraps(text) {
            let joined = self.wrapping().join(texts);
            let (lines, is_open) = (joined.lines.len(), joined.is_open);
            return Entry { typed: Typed::Wrapped(joined.lines), lines, is_open };
        }
        let is_verb =
            self.prompter().is_some_and(|game| game.verbs().any(|verb| verb == outline.first));
        let paste = match outline.kind {
            Kind::Detail => self.sort_keyed(texts),
            Kind::Action if !is_verb && outline.first != "undo" => self.sort_paste(texts),
            // As `Dice Maiden` and `Game Master` are.
            Kind::Setup if !may_quote(&outline, text) => {
                let paste = pasted(&with_first(text, texts)).filter(|paste| !paste.is_bare);
                paste.map(|paste| self.entry(paste))
            }
            _ => None,
        };
        paste.unwrap_or_else(|| line(self.sort_line(text, outline, is_verb)))
    }

    fn wrapping(&self) -> Wrapping {
        let mut wrapping = Wrapping::new(is_play);
        if let Some(log) = self.log() {
            log.set_up().for_each(|event| wrapping.learn(&show_event(log, event)));
            wrapping.has_begun = log.events().any(|event| event.kind == Kind::Action);
        }
        wrapping
    }

    /// Under a key of the game, a line is a paste only for what comes after the key.
    fn sort_keyed<'t>(&self, texts: &[&'t str]) -> Option<Entry<'t>> {
        let (heading, values) = texts[0].trim().split_once(':').unwrap_or_default();
        let first = heading.split_whitespace().next().unwrap_or_default().to_lowercase();
        if TEXT_KEYS.contains(&&*first) {
            return None;
        }
        if self.key(&first).is_none() {
            return self.sort_paste(texts);
        }
        let roll = self.sort_paste(&with_first(texts[0], texts));
        roll.filter(|entry| matches!(entry.typed, Typed::Pasted(..))).or_else(|| {
            let is_name = self.dice_key(heading).is_some()
                && values.split_whitespace().next().is_some_and(|word| !self.is_value(word));
            let chat = is_name.then(|| self.sort_paste(&with_first(values, texts)))??;
            let is_chat = matches!(chat.typed, Typed::Chat(_));
            is_chat.then(|| Entry { typed: Typed::Chat(Some(heading.to_owned())), ..chat })
        })
    }

    fn sort_paste<'t>(&self, texts: &[&'t str]) -> Option<Entry<'t>> {
        pasted(texts).map(|paste| self.entry(paste))
    }

    fn entry<'t>(&self, Paste { lines, message, is_open, .. }: Paste) -> Entry<'t> {
        let typed = match message {
            Message::Chat => Typed::Chat(None),
            Message::Total => Typed::Total,
            Message::Roll { lead, roll } => {
                Typed::Pasted(lead.filter(|lead| self.dice_key(lead).is_some()), roll)
            }
        };
        Entry { typed, lines, is_open }
    }

    fn sort_line<'t>(&self, text: &'t str, outline: Outline, is_verb: bool) -> Typed<'t> {
        if outline.kind != Kind::Action || is_verb {
            return Typed::Line(outline);
        }
        let rest = text.split_once(char::is_whitespace).map_or("", |it| it.1.trim());
        match outline.first.as_str() {
            "undo" if rest.is_empty() => Typed::Undo { whole: true },
            "undo" if rest.eq_ignore_ascii_case("line") => Typed::Undo { whole: false },
            "roll" => Typed::Roll(rest),
            "nonce" => Typed::Nonce(rest),
            first if self.is_value(first) => Typed::Answer(text),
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
    pub(crate) fn answer(&self, values: &str) -> Result<String, Box<Diagnostic>> {
        self.inbox.require_no_gap()?;
        let prompt = self.prompt();
        // Where a fact is asked for as well as dice, a number could be either.
        let asked = match (prompt.due, &prompt.questions[..]) {
            (Some(due), _) if !values.starts_with('(') && !self.is_choice(values) => {
                Some(due.heading)
            }
            (_, [.., last]) => Some(last.clone()),
            _ => None,
        };
        Ok(format!("{}: {values}", asked.ok_or_else(none_due)?))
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
