//! From a file's bytes to a game that needs no other file.

use std::cell::OnceCell;
use std::io::ErrorKind;
use std::path::Path;

use provost_engine::{Place, Problem, Ruleset, Watch, ruleset_of};
use provost_log::{Log, is_sealed};
use provost_notation::SyntaxError;

use crate::fallout::{Lost, diagnose};
use crate::files::{beside, file_name};
use crate::game::{Game, Origin};
use crate::setup::{self, Edits, Replacement, SetupLine, unquoted};
use crate::{Diagnostic, Files, Head, NoFiles, Refusal, Source, games, newer, ruleset_file};

/// Reads a log, text or sealed. The files that it names are found beside `path`.
///
/// A refusal has every error in the log. When loading itself finds none, those that only a replay
/// can find, such as a misspelt unit, are left to [`Game::replay`].
pub fn load(bytes: &[u8], path: &Path, files: &dyn Files) -> Result<Game, Refusal> {
    // An empty file has no content to go by.
    let emptied = bytes.is_empty() && path.extension().is_some_and(|it| it == "replay");
    if is_sealed(bytes) || emptied {
        let sealed = provost_log::open(bytes)?;
        let (head, signatures) = (Head(sealed.head), sealed.signatures()?);
        let newer_signatures = sealed.newer_signatures();
        newer::check_setup(&sealed.log)?;
        let origin = Origin::Sealed { head, length: sealed.length, marks: sealed.marks };
        let game =
            finish(sealed.log, origin, Vec::new(), path, &NoFiles).map_err(newer::suggest)?;
        let listed = vec![None; signatures.len()];
        let mut game = Game { signatures, newer_signatures, listed, ..game };
        if !game.signatures.is_empty() {
            game.settle(None);
        }
        game.warnings.extend(game.unread_signatures());
        return Ok(game);
    }
    let text = provost_notation::decode(bytes).map_err(|it| syntax(it, ""))?;
    let text = provost_notation::unwrap(&text, crate::is_play).unwrap_or(text);
    let (log, errors) = provost_notation::parse(&text);
    finish(log, Origin::Text(text), errors, path, files)
}

/// A syntax error, on the line that has this text.
pub fn syntax(error: SyntaxError, text: &str) -> Diagnostic {
    let SyntaxError { line, span, message, help } = error;
    Diagnostic { help, ..Diagnostic::new(message) }.at(line, text, span)
}

pub(crate) fn finish(
    log: Log,
    origin: Origin,
    syntax_errors: Vec<SyntaxError>,
    path: &Path,
    files: &dyn Files,
) -> Result<Game, Refusal> {
    let mut loader = Loader::new(&log, &origin, path, files);
    // An error with no span is a limit, which ended the reading: the rest of the log is unseen.
    let unfinished = syntax_errors.last().is_some_and(|it| it.span.is_empty());
    for error in syntax_errors {
        let text = loader.source().line(error.line).to_owned();
        loader.lost.line(&text);
        loader.errors.push(syntax(error, &text));
    }
    if unfinished {
        return Err(Refusal::in_order(loader.errors));
    }
    let ruleset = loader.game_line().map(|base| loader.ruleset_lines(base));
    loader.armies(ruleset.as_ref().map(|it| it.game().name));
    // A sealed game holds every weapon that it was played with.
    let unsealed = ruleset.as_ref().filter(|_| matches!(origin, Origin::Text(_)));
    let problems = unsealed.map_or_else(Vec::new, |ruleset| loader.armoury(ruleset.game()));
    problems.into_iter().for_each(|problem| loader.report(problem));

    let Loader { edits, mut errors, warnings, lost, .. } = loader;
    let log = if edits.is_empty() { log } else { edits.apply(&log)? };
    let Some(ruleset) = ruleset else { return Err(Refusal::in_order(errors)) };
    let game = Game::unsigned(log, ruleset, origin, warnings);
    if errors.is_empty() {
        return Ok(game);
    }
    if let Err(problems) = provost_engine::replay(&game.log, &game.ruleset, &Watch::default()) {
        errors.extend(diagnose(&game, problems, lost));
    }
    Err(Refusal::in_order(errors))
}

pub(crate) struct Loader<'a> {
    pub log: &'a Log,
    pub origin: &'a Origin,
    pub path: &'a Path,
    pub files: &'a dyn Files,
    source: OnceCell<Source>,
    pub edits: Edits,
    errors: Vec<Diagnostic>,
    pub warnings: Vec<String>,
    pub lost: Lost,
}

impl<'a> Loader<'a> {
    pub fn new(log: &'a Log, origin: &'a Origin, path: &'a Path, files: &'a dyn Files) -> Self {
        let (source, edits, errors, warnings, lost) = Default::default();
        Loader { log, origin, path, files, source, edits, errors, warnings, lost }
    }

    fn source(&self) -> &Source {
        self.source.get_or_init(|| match self.origin {
            Origin::Text(text) => Source::new(text, self.log),
            Origin::Sealed { .. } => Source::new(&provost_notation::show(self.log), self.log),
        })
    }

    pub fn report(&mut self, Problem { place, message, help }: Problem) {
        let error = self.source().point(place, Diagnostic { help, ..Diagnostic::new(message) });
        self.errors.push(error);
    }

    /// The file that a line names from this word on.
    ///
    /// Reading a line evens out dashes, quotes and spaces, which a file's name may really have.
    /// So the name counts as typed, unless there is no such file.
    pub fn named_file(&self, line: &SetupLine, from: u16) -> String {
        const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
        let source = self.source();
        let typed = source.line(line.line)[source.span(line.rest(from))].trim_matches(QUOTES);
        let is_missing = |name| {
            let no_bytes = provost_log::Limit { most: 0, what: "bytes" };
            let read = self.files.read(&beside(self.path, name), no_bytes);
            read.is_err_and(|it| it.kind() == ErrorKind::NotFound)
        };
        match line.words[from.into()..] {
            [word] if unquoted(word) != typed && is_missing(typed) => unquoted(word).to_owned(),
            _ => typed.to_owned(),
        }
    }

    /// `None` only after an error.
    fn game_line(&mut self) -> Option<Ruleset> {
        let mut lines = setup::lines(self.log, "game");
        let help = || {
            let names = games::built_in_names().join(", ");
            format!("write `game NAME` with one of {names}, or with the path of a ruleset file")
        };
        let Some(first) = lines.next() else {
            if !self.lost.game {
                self.errors.push(Diagnostic::new("this log has no `game` line").help(help()));
            }
            return None;
        };
        for again in lines {
            let problem = Problem::new(Place::line(again.line), "a second `game` line");
            self.report(problem.help(format!("a log is one game; line {} names it", first.line)));
        }
        if let [_, name] = first.words[..]
            && let Some(ruleset) = games::built_in(unquoted(name))
        {
            return Some(ruleset);
        }
        if first.words.len() == 1 {
            self.report(Problem::new(first.word(0), "this names no ruleset").help(help()));
            return None;
        }
        let name = match (self.origin, &first.words[..]) {
            // Its embedded lines have this line's number, so no place picks out the word.
            (Origin::Sealed { .. }, [_, name]) => unquoted(name).to_owned(),
            _ => self.named_file(&first, 1),
        };
        let (ruleset, errors) = ruleset_file::resolve(&name, self.path, self.files);
        for error in errors {
            let error = match error.file {
                Some(_) => Diagnostic { order: first.line, ..error },
                None => self.source().point(first.rest(1), error),
            };
            self.errors.push(error);
        }
        let words = vec!["game", ruleset.as_ref()?.base()];
        let comment = format!("as changed by \"{}\"", file_name(&name));
        self.edits.replaced.insert(first.line, Replacement { words, comment });
        ruleset
    }

    fn ruleset_lines(&mut self, base: Ruleset) -> Ruleset {
        ruleset_of(self.log, base.clone()).unwrap_or_else(|problems| {
            problems.into_iter().for_each(|problem| self.report(problem));
            base
        })
    }
}
