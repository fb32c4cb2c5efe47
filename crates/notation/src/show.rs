//! Events to text.

use provost_log::{Event, Kind, Log, limits};

use crate::cell::{INCH, is_invisible};
use crate::lex::Lexer;
use crate::parse::is_line_end;

const EMBEDDED_HEADING: &str = "# Copied in from army lists and the ruleset\n";

#[derive(Clone, Copy, Default)]
struct Style {
    /// No space that can be spared, for a line that would otherwise pass the limit.
    tight: bool,
    /// `″` for inch marks inside strings, where `"` would be read as the string's end.
    primes: bool,
}

/// The log as canonical text, which [`parse`](crate::parse) reads back as the same events on the
/// same lines. Embedded events follow the last line, as set-up lines under one comment.
pub fn show(log: &Log) -> String {
    let mut text = String::new();
    let mut written = 0;
    let mut events = log.events().filter(|event| event.kind != Kind::Embedded).peekable();
    while let Some(event) = events.next() {
        let note = events.next_if(|next| {
            event.kind != Kind::Note && next.kind == Kind::Note && next.line == event.line
        });
        let line = (event.line as usize).min(limits::FILE_BYTES.most).max(written + 1);
        text.extend(std::iter::repeat_n('\n', line - written - 1));
        written = line;
        text += &whole_line(log, event, note, true);
        text.push('\n');
    }
    for (index, event) in log.events().filter(|event| event.kind == Kind::Embedded).enumerate() {
        if index == 0 {
            text += EMBEDDED_HEADING;
        }
        text += &show_event(log, event);
        text.push('\n');
    }
    text
}

/// One event as canonical text, with no indentation or line end.
pub fn show_event(log: &Log, event: Event<'_>) -> String {
    whole_line(log, event, None, false)
}

fn whole_line(log: &Log, event: Event<'_>, note: Option<Event<'_>>, indent: bool) -> String {
    let spell = |style: Style| {
        let gap = if style.tight { "" } else { "  " };
        let mut line = String::new();
        let is_pool = || event.words.iter().take(2).map(|&it| log.text(it)).eq(["dice", "pool"]);
        if indent && (matches!(event.kind, Kind::Detail | Kind::Outcome) || is_pool()) {
            line += gap;
        }
        write_event(&mut line, log, event, style);
        if let Some(note) = note {
            line += gap;
            write_event(&mut line, log, note, style);
        }
        line
    };
    let mut style = Style::default();
    let mut line = spell(style);
    if line.len() > limits::LINE_BYTES.most {
        style.tight = true;
        line = spell(style);
    }
    let words = || event.words.iter().map(|&word| log.text(word));
    if event.kind != Kind::Note && words().any(|word| inside(word).is_some_and(|s| s.contains('"')))
    {
        let mut lexer = Lexer::default();
        lexer.read(&line);
        if !lexer.words().eq(words()) {
            line = spell(Style { primes: true, ..style });
        }
    }
    line
}

fn write_event(line: &mut String, log: &Log, event: Event<'_>, style: Style) {
    match event.kind {
        Kind::Note => line.push('#'),
        Kind::Outcome if style.tight => *line += "=>",
        Kind::Outcome => *line += "=> ",
        _ => {}
    }
    let mut previous = None;
    for &word in event.words {
        let word = log.text(word);
        if previous.replace(word).is_some_and(|previous| spaced(previous, word, style)) {
            line.push(' ');
        }
        match inside(word).filter(|_| style.primes && event.kind != Kind::Note) {
            Some(text) => {
                line.push('"');
                line.extend(text.chars().map(|c| if c == '"' { INCH } else { harmless(c) }));
                line.push('"');
            }
            None => line.extend(word.chars().map(harmless)),
        }
    }
}

fn spaced(previous: &str, next: &str, style: Style) -> bool {
    let is_mark = |word| matches!(word, ":" | "," | "[" | "]");
    if style.tight {
        let after_group = previous.starts_with('(') && previous.ends_with(')');
        let after_string = inside(previous).is_some();
        let before_group = next.starts_with('(');
        !(is_mark(previous) || is_mark(next) || before_group || after_group || after_string)
    } else {
        previous != "[" && !matches!(next, ":" | "," | "]")
    }
}

/// The text of a quoted string.
fn inside(word: &str) -> Option<&str> {
    word.strip_prefix('"')?.strip_suffix('"')
}

/// A sealed file's words are anyone's to choose, and this text goes to a terminal.
fn harmless(c: char) -> char {
    if c.is_control() || is_line_end(c) || is_invisible(c) { '?' } else { c }
}
