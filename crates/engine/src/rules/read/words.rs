//! The words of a clause, and a cursor over them.

use super::{Read, RuleProblem};
use crate::problem::nearest;
use crate::rules::limits::{DICE, NUMBER};
use crate::rules::takes::Rolled;

/// A sealed game holds its house rules between double quotes, so there a backtick stands for one.
pub(in crate::rules) const QUOTES: [char; 7] = ['"', '`', '“', '”', '„', '«', '»'];
const APOSTROPHES: [char; 2] = ['\'', '’'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// What stands between quotes.
    Name,
    /// What stands between brackets.
    Brackets,
    Number(i32),
    Plus,
    Minus,
    /// The plus of `5+`.
    OrMore,
    Comma,
    Colon,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// With its quotes or brackets.
    written: &'a str,
    line: u32,
    at: usize,
}

/// A line without its comment and the space around it.
pub(in crate::rules) fn uncommented(line: &str) -> &str {
    let is_comment = |at: &usize| line[..*at].chars().next_back().is_none_or(char::is_whitespace);
    let end = memchr::memchr_iter(b'#', line.as_bytes()).find(is_comment);
    line[..end.unwrap_or(line.len())]
        .trim_ascii()
        .trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Adds a line's words.
pub(super) fn split<'a>(whole: &'a str, line: u32, tokens: &mut Vec<Token<'a>>) -> Read<()> {
    let mut rest = uncommented(whole);
    let end = whole.find(rest).unwrap_or(0) + rest.len();
    while let Some(first) = rest.chars().next() {
        let (at, after) = (end - rest.len(), &rest[first.len_utf8()..]);
        let problem = |message: String, length: usize| RuleProblem {
            span: at..at + length,
            ..RuleProblem::on(line, message)
        };
        let touches = tokens.last().filter(|last| last.line == line && last.end() == at);
        let is_measure = touches.is_some_and(|last| last.is("x") || last.number().is_some());
        let enclosed = |close: &[char], what: &str| {
            let found = after.char_indices().find(|(_, letter)| close.contains(letter));
            let (inside, close) =
                found.ok_or_else(|| problem(format!("this {what} isn't closed"), rest.len()))?;
            Ok((after[..inside].trim(), first.len_utf8() + inside + close.len_utf8()))
        };
        let single = |kind: Kind| (Some(kind), (&rest[..first.len_utf8()], first.len_utf8()));
        let (kind, (text, length)) = match first {
            _ if QUOTES.contains(&first) && !is_measure => {
                (Some(Kind::Name), enclosed(&QUOTES, "quote")?)
            }
            '(' => (Some(Kind::Brackets), enclosed(&[')'], "bracket")?),
            ',' | ';' => single(Kind::Comma),
            ':' => single(Kind::Colon),
            '+' if is_measure && !after.starts_with(char::is_alphanumeric) => single(Kind::OrMore),
            '+' => single(Kind::Plus),
            '-' | '–' | '—' | '−' => single(Kind::Minus),
            '×' | '*' => (Some(Kind::Word), ("times", first.len_utf8())),
            'x' if after.starts_with(|next: char| next.is_ascii_digit()) => {
                (Some(Kind::Word), ("times", 1))
            }
            _ if first.is_whitespace()
                || QUOTES.contains(&first)
                || first == '.' && after.is_empty() =>
            {
                (None, ("", first.len_utf8()))
            }
            _ if first.is_alphanumeric() => {
                let word = &rest[..word_length(rest)];
                let kind = match word.bytes().all(|byte| byte.is_ascii_digit()) {
                    true => {
                        let number = word.parse().unwrap_or(usize::MAX);
                        NUMBER
                            .check(number)
                            .map_err(|limit| problem(limit.to_string(), word.len()))?;
                        Kind::Number(number as i32)
                    }
                    false => {
                        let dice =
                            Rolled::read(&word.to_lowercase()).map_or(0, |rolled| rolled.dice);
                        DICE.check(dice as usize)
                            .map_err(|limit| problem(limit.to_string(), word.len()))?;
                        Kind::Word
                    }
                };
                (Some(kind), (word, word.len()))
            }
            _ => {
                return Err(problem(
                    format!("`{}` means nothing in a rule", first.escape_debug()),
                    first.len_utf8(),
                ));
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, text, written: &rest[..length], line, at }));
        rest = &rest[length..];
    }
    Ok(())
}

/// A hyphen or an apostrophe between letters is part of the word.
fn word_length(text: &str) -> usize {
    let joins = |at: usize, letter: char| {
        (letter == '-' || APOSTROPHES.contains(&letter))
            && text[..at].ends_with(char::is_alphabetic)
            && text[at + letter.len_utf8()..].starts_with(char::is_alphabetic)
    };
    let end =
        text.char_indices().find(|&(at, letter)| !letter.is_alphanumeric() && !joins(at, letter));
    end.map_or(text.len(), |(at, _)| at)
}

/// A word's letters, without the ending of a plural or a possessive.
fn letters(word: &str) -> impl Iterator<Item = char> {
    let stem = word.strip_suffix(['s', 'S']).filter(|_| word.len() > 3).unwrap_or(word);
    stem.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase())
}

/// `A` is a characteristic.
fn is_article(word: &str) -> bool {
    word == "a" || word.eq_ignore_ascii_case("an") || word.eq_ignore_ascii_case("the")
}

impl Token<'_> {
    fn end(&self) -> usize {
        self.at + self.written.len()
    }

    pub fn is(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Number(_)) && letters(self.text).eq(letters(word))
    }

    pub fn number(&self) -> Option<i32> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    tokens: &'a [Token<'a>],
    pub at: usize,
}

impl<'a> Words<'a> {
    /// There has to be at least one token.
    pub fn new(tokens: &'a [Token<'a>]) -> Words<'a> {
        Words { tokens, at: 0 }
    }

    pub fn peek(&self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at)
    }

    pub fn take(&mut self) -> Option<&'a Token<'a>> {
        self.peek().inspect(|_| self.at += 1)
    }

    pub fn take_kind(&mut self, kind: Kind) -> Option<&'a str> {
        self.peek()
            .filter(|token| token.kind == kind)
            .and_then(|_| self.take())
            .map(|token| token.text)
    }

    pub fn eat_kind(&mut self, kind: Kind) -> bool {
        self.take_kind(kind).is_some()
    }

    pub fn number(&mut self) -> Option<i32> {
        self.peek()?.number().inspect(|_| self.at += 1)
    }

    pub fn skip_articles(&mut self) {
        while self.peek().is_some_and(|token| token.kind == Kind::Word && is_article(token.text)) {
            self.at += 1;
        }
    }

    /// Passes these words, if they come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        self.may_start(phrase) && self.eat_words(phrase)
    }

    /// Most phrases are ruled out by their first letter, unless an article may come first.
    #[inline]
    pub fn may_start(&self, phrase: &str) -> bool {
        let initial = |text: &str| {
            text.bytes().next().map(|byte| byte.to_ascii_lowercase()).filter(u8::is_ascii_lowercase)
        };
        let (Some(wanted), Some(next)) = (initial(phrase), self.peek()) else { return true };
        if !matches!(initial(next.text), None | Some(b'a' | b't')) && !matches!(wanted, b'a' | b't')
        {
            return initial(next.text) == Some(wanted);
        }
        let may_be_article = |text: &str| {
            ["a ", "an ", "the "].iter().any(|article| text.starts_with(article))
                || is_article(text)
        };
        initial(next.text).is_none_or(|own| own == wanted)
            || matches!(wanted, b'a' | b't') && may_be_article(phrase)
            || is_article(next.text)
    }

    fn eat_words(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let fits = phrase.split_ascii_whitespace().filter(|word| !is_article(word)).all(|word| {
            ahead.skip_articles();
            ahead.take().is_some_and(|token| token.is(word))
        });
        if fits {
            *self = ahead;
        }
        fits
    }

    pub fn eat_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.eat(phrase))
    }

    /// What goes with the first of these phrases that comes next.
    pub fn pick<T: Copy>(&mut self, choices: &[(&[&str], T)]) -> Option<T> {
        choices.iter().find(|choice| self.eat_any(choice.0)).map(|choice| choice.1)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Whether one condition or effect has ended.
    pub fn is_at_a_break(&self) -> bool {
        self.peek().is_none_or(|token| {
            matches!(token.kind, Kind::Comma | Kind::Colon)
                || ["and", "or", "if", "unless", "but"].iter().any(|word| token.is(word))
        })
    }

    pub fn has_colon(&self) -> bool {
        self.tokens[self.at..].iter().any(|token| token.kind == Kind::Colon)
    }

    /// What was written from an earlier place up to here, on one line.
    pub fn since(&self, start: usize) -> String {
        let (mut text, mut last) = (String::new(), None::<&Token>);
        for token in &self.tokens[start..self.at] {
            if last.is_some_and(|last| last.line != token.line || last.end() < token.at) {
                text.push(' ');
            }
            match token.kind {
                Kind::Name => text.extend(["\"", token.text, "\""]),
                _ => text.push_str(token.written),
            }
            last = Some(token);
        }
        text
    }

    /// A mistake in the words from an earlier place up to here, or else in the next one.
    pub fn problem_since(&self, start: usize, message: impl Into<String>) -> RuleProblem {
        let first = &self.tokens[start.min(self.tokens.len() - 1)];
        let same_line =
            self.tokens[..self.at].iter().skip(start).filter(|token| token.line == first.line);
        let end = same_line.map(Token::end).max().unwrap_or(first.end());
        RuleProblem { span: first.at..end, ..RuleProblem::on(first.line, message) }
    }

    pub fn expected(&self, what: &str) -> RuleProblem {
        let message = match self.peek() {
            Some(token) => format!("expected {what}, not `{}`", token.written),
            None => format!("expected {what} after this"),
        };
        self.problem_since(self.at, message)
    }

    /// The error for words that are none of `known`, which are all `what`.
    pub fn unknown<'k>(&self, what: &str, known: impl Iterator<Item = &'k str>) -> RuleProblem {
        let mut ahead = *self;
        ahead.skip_articles();
        let (start, mut tries) = (ahead.at, Vec::new());
        while !ahead.is_at_a_break()
            && ahead.take_kind(Kind::Word).or_else(|| ahead.take_kind(Kind::Name)).is_some()
        {
            tries.push(ahead.since(start).replace('"', ""));
        }
        let Some(written) = tries.last() else { return ahead.expected(what) };
        let known: Vec<(String, &str)> =
            known.map(|phrase| (phrase.to_lowercase(), phrase)).collect();
        let near = tries.iter().take(6).rev().find_map(|text| {
            let near = nearest(&text.to_lowercase(), known.iter().map(|phrase| &*phrase.0))?;
            known.iter().find(|phrase| phrase.0 == near && near != text.to_lowercase())
        });
        let help = near.map(|(_, phrase)| format!("did you mean `{}`?", phrase.replace('#', "N")));
        RuleProblem { help, ..ahead.problem_since(start, format!("`{written}` isn't {what}")) }
    }

    pub fn end(&self) -> Read<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }
}
