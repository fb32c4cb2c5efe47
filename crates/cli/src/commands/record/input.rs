//! Lines from a person at a terminal, or from a pipe.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin};

use provost_audit::{Diagnostic, Refusal};
use provost_log::limits;
use provost_recorder::{Recorder, Vocabulary};
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use crate::terminal::is_harmful;

pub enum Input {
    Prompt(Box<Editor<Names, MemHistory>>),
    Pipe { reader: BufReader<Stdin>, at_start: bool },
}

pub struct Names(Vocabulary);

impl rustyline::completion::Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, mut words) = self.0.complete(&line[..at]);
        // A resumed file's names are anyone's to choose.
        words.retain(|it| !it.contains(is_harmful));
        if let [only] = &mut words[..] {
            only.push(' ');
        }
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for Names {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Names {}
impl rustyline::validate::Validator for Names {}
impl rustyline::Helper for Names {}

fn failed(error: impl std::fmt::Display) -> Refusal {
    let help = "every line that was acknowledged is safe: run `provost record` on the file again";
    Diagnostic::new(format!("its input can't be read: {error}")).help(help).into()
}

impl Input {
    pub fn open() -> Result<Input, Refusal> {
        if !io::stdin().is_terminal() {
            return Ok(Input::Pipe {
                reader: BufReader::with_capacity(1 << 20, io::stdin()),
                at_start: true,
            });
        }
        let config =
            Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        let history = MemHistory::with_config(&config);
        Ok(Input::Prompt(Box::new(Editor::with_history(config, history).map_err(failed)?)))
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Input::Prompt(_))
    }

    /// Waits for a line, and gives it with any that came along. `None` at the end.
    pub fn next(&mut self, recorder: &Recorder) -> Result<Option<Vec<String>>, Refusal> {
        let text = match self {
            Input::Prompt(editor) => {
                editor.set_helper(Some(Names(recorder.vocabulary())));
                match editor.readline(&format!("{}> ", recorder.next_line())) {
                    Ok(text) if text.ends_with('\n') => text,
                    Ok(text) => text + "\n",
                    Err(ReadlineError::Interrupted) => return Ok(Some(Vec::new())),
                    Err(ReadlineError::Eof) => return Ok(None),
                    Err(error) => return Err(failed(error)),
                }
            }
            Input::Pipe { reader, at_start } => {
                let bytes = waiting(reader, std::mem::take(at_start)).map_err(failed)?;
                if bytes.is_empty() {
                    return Ok(None);
                }
                // A line that isn't text gets a control character, for the parser to point at.
                provost_notation::decode(&bytes).unwrap_or_else(|_| {
                    String::from_utf8_lossy(&bytes).replace('\u{fffd}', "\u{1a}")
                })
            }
        };
        Ok(Some(provost_notation::lines(&text).map(str::to_owned).collect()))
    }
}

/// One line, and every other whole one that has already arrived.
fn waiting(reader: &mut BufReader<Stdin>, at_start: bool) -> io::Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), limits::FILE_BYTES.most as u64 + 1);
    let start = reader.fill_buf()?;
    // UTF-16 can't be split at a byte, and only ever comes from a file.
    if at_start && (start.starts_with(&[0xff, 0xfe]) || start.starts_with(&[0xfe, 0xff])) {
        reader.take(most).read_to_end(&mut bytes)?;
    } else {
        reader.take(most).read_until(b'\n', &mut bytes)?;
        let whole = reader.buffer().iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        bytes.extend(&reader.buffer()[..whole]);
        reader.consume(whole);
    }
    limits::FILE_BYTES.check(bytes.len()).map_err(io::Error::other)?;
    Ok(bytes)
}
