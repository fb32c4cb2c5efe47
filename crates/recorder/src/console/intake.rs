//! Deciding which lines are logged. One that can't be read never is, since nothing can be erased.

use provost_audit::Diagnostic;
use provost_log::Kind;

use super::pasting::{Above, Inbox};
use super::typed::{Entry, Outline, Typed};
use crate::staging::Line;
use crate::{Recorder, Reply};

/// Every line costs a reading of the whole log, so more than this many are logged at a stroke.
const MOST_ONE_BY_ONE: usize = 100;
/// Past this, the oldest line that was kept back is refused.
const MOST_WAITING: usize = 200;
/// Among lines that came together. So many mean that the input isn't a game.
const MOST_REFUSALS: usize = 200;

/// Lines that don't make sense yet: a unit before its models, or an action before its `fire:`.
#[derive(Default)]
pub(crate) struct Backlog {
    lines: Vec<Waiting>,
    /// Their line numbers, which go to lines in the order that those are logged.
    numbers: Vec<u32>,
}

struct Waiting {
    text: String,
    outline: Outline,
    /// The number that it was typed under.
    typed_at: u32,
    error: Diagnostic,
}

impl Backlog {
    /// Moves the lines after whatever has been logged meanwhile.
    pub fn renumber(&mut self, last: &mut u32) {
        for number in &mut self.numbers {
            *last += 1;
            *number = *last;
        }
    }

    /// Whether an action is waiting, so that a detail would be its own.
    pub fn has_action(&self) -> bool {
        self.lines.iter().any(|it| it.outline.kind == Kind::Action)
    }

    fn numbered(&self) -> Vec<Line> {
        self.numbers.iter().copied().zip(self.lines.iter().map(|it| it.text.clone())).collect()
    }
}

impl Recorder<'_> {
    /// Takes lines that were typed or pasted together.
    pub fn enter(&mut self, texts: &[&str]) {
        self.refusals = 0;
        self.inbox.start_batch();
        self.forget_sender(texts);
        let open = std::mem::take(&mut self.inbox.open);
        let texts: Vec<&str> =
            open.iter().map(String::as_str).chain(texts.iter().copied()).collect();
        self.enter_all(&texts, true);
    }

    /// Takes whatever waits for its rest as it stands.
    pub(crate) fn end_input(&mut self) {
        let open = std::mem::take(&mut self.inbox.open);
        if !open.is_empty() {
            self.enter_all(&open.iter().map(String::as_str).collect::<Vec<_>>(), false);
        }
    }

    fn enter_all(&mut self, texts: &[&str], may_wait: bool) {
        let (mut rest, line) = (texts, self.line);
        while !rest.is_empty() && !self.gives_up() {
            // Until the game is known, its verbs aren't; and seeded dice come between lines.
            let may_join = self.seed.is_none() && self.judged.is_some();
            let is_plain =
                |&at: &usize| matches!(self.sort(&rest[at..]).typed, Typed::Line(_) | Typed::Blank);
            let plain = if may_join { (0..rest.len()).take_while(is_plain).count() } else { 0 };
            if plain > 1 {
                self.enter_plain(&rest[..plain]);
                rest = &rest[plain..];
                continue;
            }
            let entry = self.sort(rest);
            if entry.is_open && may_wait {
                self.inbox.open = rest.iter().map(|&text| text.to_owned()).collect();
                let text = "the rest of that; an empty line ends it";
                let is_new = rest.len() == 1;
                self.replies.extend(is_new.then(|| Reply::Advice("next", text.to_owned())));
                return;
            }
            let (own, after) = rest.split_at(entry.lines);
            self.enter_entry(own[0], entry);
            rest = after;
        }
        if self.gives_up() {
            let message =
                format!("after {MOST_REFUSALS} errors, any more lines that came with them");
            self.refuse(Diagnostic::new(message));
            self.line = self.line.max(line + texts.len() as u32);
        }
    }

    fn gives_up(&self) -> bool {
        self.refusals >= MOST_REFUSALS
    }

    fn enter_plain(&mut self, texts: &[&str]) {
        if self.gives_up() {
            return;
        }
        let new = (self.line + 1..).zip(texts).filter(|(_, it)| !it.trim().is_empty());
        let mut lines = self.backlog.numbered();
        lines.extend(new.map(|(number, text)| (number, (*text).to_owned())));
        if lines.is_empty() || self.attempt(&lines).is_err() {
            if texts.len() <= MOST_ONE_BY_ONE {
                return texts.iter().for_each(|text| self.enter_one(text));
            }
            let (first, second) = texts.split_at(texts.len() / 2);
            self.enter_plain(first);
            return self.enter_plain(second);
        }
        if texts.iter().any(|text| !text.trim().is_empty()) {
            self.inbox = Inbox::default();
        }
        (self.line, self.backlog) = (self.line + texts.len() as u32, Backlog::default());
        // Together they can be read, so one that can't be alone only has to wait for the rest.
        let ends = if lines.len() > MOST_ONE_BY_ONE { lines.len() } else { 1 }..=lines.len();
        let mut from = 0;
        for end in ends {
            match self.write(&lines[from..end]) {
                Ok(()) => {
                    from = end;
                    self.advise();
                }
                Err(error) if end == lines.len() => self.refuse(*error),
                Err(_) => {}
            }
        }
    }

    /// Takes a line that is known to stand alone.
    fn enter_one(&mut self, text: &str) {
        self.enter_entry(text, self.sort(&[text]));
    }

    /// `text` is the entry's first line.
    fn enter_entry(&mut self, text: &str, Entry { typed, lines, .. }: Entry) {
        let (is_blank, first) = (matches!(typed, Typed::Blank), self.line + 1);
        let is_dice = matches!(typed, Typed::Pasted(..) | Typed::Total | Typed::Answer(_));
        let before = self.bytes().len();
        let heading = if is_blank { None } else { self.inbox.heading.take() };
        let done = match typed {
            Typed::Blank => self.roll_on(),
            Typed::Line(outline) => {
                self.inbox.above = Above::Other;
                self.take(text, outline)
            }
            Typed::Wrapped(joined) => return self.enter_wrapped(&joined),
            Typed::Answer(values) => self.answer(values).and_then(|line| self.take_detail(&line)),
            Typed::Pasted(own, roll) => self.take_roll(own.or(heading), roll),
            Typed::Total if self.inbox.above == Above::Other => {
                let error = Diagnostic::new("this total has no roll above it");
                Err(error.help("paste the whole message, or type the faces").into())
            }
            Typed::Total => return self.skip(text, lines),
            Typed::Chat(own) => {
                self.inbox.heading = own.or(heading);
                return self.skip(text, lines);
            }
            Typed::Undo { whole } => self.undo(whole),
            Typed::Roll(what) => self.roll_typed(what),
            Typed::Nonce(words) => self.nonce(words),
        };
        if let Err(error) = done {
            let placed = error.line > 0;
            self.refuse(if placed { *error } else { error.at(self.line + 1, text, 0..text.len()) });
        }
        if self.bytes().len() > before {
            self.commit().unwrap_or_else(|error| self.refuse(*error));
            self.advise();
        } else if is_blank {
            self.line += 1;
        }
        // Dice take up their lines even when refused, so that a pipe's lines keep their numbers.
        if is_dice {
            self.line = self.line.max(first - 1 + lines as u32);
        }
    }

    fn enter_wrapped(&mut self, joined: &[String]) {
        for text in joined {
            match Outline::of(text) {
                Some(outline) => {
                    let typed = Typed::Line(outline);
                    self.enter_entry(text, Entry { typed, lines: 1, is_open: false });
                }
                // Unlike an empty line that was typed, it doesn't roll seeded dice.
                None => self.line += 1,
            }
        }
    }

    /// Passes over a chat's own lines.
    fn skip(&mut self, text: &str, lines: usize) {
        self.replies.push(Reply::Advice("skip", text.trim().to_owned()));
        self.line += lines as u32;
    }

    /// A sender's name is known only by the line below it, which may come later. By then the name
    /// is being held as an action that can't be read.
    fn forget_sender(&mut self, texts: &[&str]) {
        let last = self.backlog.lines.last().filter(|last| last.typed_at == self.line);
        let (Some(last), Some(below)) = (last, texts.first()) else { return };
        if self.inbox.open.is_empty()
            && matches!(self.sort(&[&last.text, below]).typed, Typed::Chat(None))
        {
            self.backlog.numbers.pop();
            self.replies
                .extend(self.backlog.lines.pop().map(|name| Reply::Advice("skip", name.text)));
        }
    }

    pub(crate) fn take_detail(&mut self, text: &str) -> Result<(), Box<Diagnostic>> {
        self.take(text, Outline { kind: Kind::Detail, first: String::new() })
    }

    fn take(&mut self, text: &str, outline: Outline) -> Result<(), Box<Diagnostic>> {
        self.roll_before(text, &outline)?;
        self.line += 1;
        let own = [(self.line, text.to_owned())];
        let together = |it: &Self| [&it.backlog.numbered()[..], &own].concat();
        let mut tried = self.write(&together(self));
        if tried.is_err() && outline.kind == Kind::Action && !self.backlog.lines.is_empty() {
            self.drop_held(!outline.is("correct"));
            tried = self.write(&together(self));
        }
        let Err(error) = tried else {
            self.backlog = Backlog::default();
            return Ok(());
        };
        let (kind, is_first) = (outline.kind, self.backlog.lines.is_empty());
        let is_under = matches!(kind, Kind::Detail | Kind::Outcome);
        if is_under && is_first {
            return Err(error);
        }
        let waits = is_under && self.backlog.has_action();
        let error = match waits {
            true => Diagnostic::new("the action above this line wasn't logged").at(
                self.line,
                text,
                0..text.len(),
            ),
            false => *error,
        };
        self.backlog.lines.push(Waiting {
            text: text.to_owned(),
            outline,
            typed_at: self.line,
            error,
        });
        self.backlog.numbers.push(self.line);
        let last = self.backlog.lines.len() - 1;
        if !(is_first || waits || kind == Kind::Action) && self.release(last) {
            while (0..self.backlog.lines.len()).any(|at| self.is_set_up(at) && self.release(at)) {}
        } else if is_under && !waits {
            self.backlog.numbers.pop();
            return self.backlog.lines.pop().map_or(Ok(()), |it| Err(it.error.into()));
        } else {
            self.replies.push(Reply::Held(self.backlog.lines[last].error.clone()));
        }
        if self.backlog.lines.len() > MOST_WAITING {
            // The action itself stays, to keep its details from the one before.
            let at = usize::from(self.backlog.lines[0].outline.kind == Kind::Action);
            self.backlog.numbers.remove(0);
            let dropped = self.backlog.lines.remove(at);
            self.refuse_held(dropped);
        }
        Ok(())
    }

    fn refuse_held(&mut self, waiting: Waiting) {
        self.refusals += 1;
        self.replies.push(Reply::Refused(waiting.error, true));
    }

    fn is_set_up(&self, at: usize) -> bool {
        matches!(self.backlog.lines[at].outline.kind, Kind::Setup | Kind::Note)
    }

    /// Logs one held line by itself, if it can be read.
    fn release(&mut self, at: usize) -> bool {
        let number = self.backlog.numbers[0];
        match self.write(&[(number, self.backlog.lines[at].text.clone())]) {
            Ok(()) => {
                self.backlog.lines.remove(at);
                self.backlog.numbers.remove(0);
                true
            }
            Err(error) => {
                let waiting = &mut self.backlog.lines[at];
                let is_own = error.file.is_none() && error.line == number;
                waiting.error = if is_own { error.on_line(waiting.typed_at) } else { *error };
                false
            }
        }
    }

    /// Gives up on the held lines. With `keep_correct`, a `correct` goes on waiting for its action.
    pub(crate) fn drop_held(&mut self, keep_correct: bool) -> bool {
        let Backlog { lines, numbers } = std::mem::take(&mut self.backlog);
        let had_any = !lines.is_empty();
        for (waiting, number) in lines.into_iter().zip(numbers) {
            if keep_correct
                && waiting.outline.is("correct")
                && self.can_correct(number, &waiting.text)
            {
                self.backlog = Backlog { lines: vec![waiting], numbers: vec![number] };
            } else {
                self.refuse_held(waiting);
            }
        }
        had_any
    }

    /// Whether a `correct` line lacks only its action. Any unknown verb can stand in for that.
    fn can_correct(&mut self, number: u32, text: &str) -> bool {
        let lines = [(number, text.to_owned()), (number + 1, "something".to_owned())];
        self.judge_with(&lines).is_ok()
    }
}
