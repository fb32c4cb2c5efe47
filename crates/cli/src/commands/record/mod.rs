//! A prompt for logging a game as it is played.

mod input;
mod journal;
mod seed;

use std::path::PathBuf;

use provost_audit::{Diagnostic, FindingKind, NoFiles, Refusal};
use provost_engine::Watch;
use provost_recorder::{Recorder, Reply};

use crate::disk::{self, Disk};
use crate::render::Subject;
use crate::summary::Grounds;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};
use input::Input;
use journal::{Journal, Unsaved};
use seed::SeedFile;

const HELP: &str = "\
Type the game in the notation, a line at a time. Tab completes names.
  6 5 1 3            the dice that are asked for; a dice bot's message does as well
  undo               withdraw the last action
  undo line          take back only its last line
  quit               close the file; so does Ctrl-D
With --dice seeded:
  nonce NAME WORDS   each player's share of the dice, before the first roll
  Enter, or roll     roll what is due, once range, cover and the like are typed
  roll 2 KEY         roll dice that you choose to
  pause              leave without revealing the seed";

/// Log a game as it is played, at a prompt or from a pipe
///
/// Each line is on disk before it is acknowledged. A file that exists is carried on, even after a
/// crash. Type `help` at the prompt for more.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost record round2.replay
  provost record round2.replay --dice seeded
  echo 'ruling stand @31 by kim \"play has moved on\"' | provost record round2.replay")]
pub struct Record {
    /// The sealed file to start or carry on
    replay: PathBuf,
    /// Who rolls [default: as the file left off, or else table]
    #[arg(long, value_enum, value_name = "HOW")]
    dice: Option<DiceFrom>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum DiceFrom {
    /// The players roll, and type the faces
    Table,
    /// Provost rolls, from a seed that it reveals at the end
    Seeded,
}

struct Desk<'a> {
    recorder: Recorder<'a>,
    journal: Journal,
    terminal: &'a mut Terminal,
    file: String,
    /// Whether a person is typing, who has seen each error as it came.
    is_live: bool,
}

impl Record {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        if disk::is_stdin(&self.replay) {
            return Err(
                Diagnostic::new("a game is recorded to a file, so give a file's name").into()
            );
        }
        self.record(terminal).in_file(&self.replay)
    }

    fn record(&self, terminal: &mut Terminal) -> Result<(), Refusal> {
        let (mut journal, old) = Journal::open(&self.replay)?;
        let mut recorder = Recorder::resume(&old, &self.replay, &Disk)?;
        let mut input = Input::open()?;
        let mut page = Page::default();
        if let Some(saved) = journal.trim(&old, recorder.bytes())? {
            page.remark(format!(
                "warning: the last write was cut short; it is saved as {}",
                name(&saved)
            ));
        }
        let seed = SeedFile::beside(&self.replay);
        terminal.print(&page);
        let is_seeded = seed.give(&mut recorder, self.dice)?;
        let mut desk = Desk {
            recorder,
            journal,
            terminal,
            file: name(&self.replay),
            is_live: input.is_live(),
        };
        desk.greet();
        let reveal = desk.take_lines(&mut input)?;
        desk.recorder.close(reveal)?;
        desk.settle()?;
        if desk.recorder.game().is_some() {
            // A file that was closed already has had no write to check it.
            let held = desk.journal.make_hold(desk.recorder.bytes());
            held.map_err(|why| desk.unsaved(why, &[]))?;
        }
        if is_seeded {
            seed.remove_if_spent(&desk.recorder);
        }
        desk.conclude()
    }
}

impl Desk<'_> {
    fn greet(&mut self) {
        let mut page = Page::default();
        match self.recorder.game() {
            Some(_) => {
                page.line(format!("resuming {} at line {}", self.file, self.recorder.next_line()))
            }
            None if self.is_live => {
                page.line("start with a line such as `game heresy-3`, or type `help`")
            }
            None => {}
        }
        self.terminal.print(&page);
        self.recorder.advise();
    }

    /// Says whether to reveal the seed.
    fn take_lines(&mut self, input: &mut Input) -> Result<bool, Refusal> {
        loop {
            self.settle()?;
            let Some(lines) = input.next(&self.recorder)? else {
                // A pipe always ends, which doesn't mean that a paused game has.
                return Ok(self.is_live || self.recorder.has_played_on());
            };
            let order = |line: &str| {
                ["quit", "exit", "pause", "help"]
                    .into_iter()
                    .find(|it| line.trim().eq_ignore_ascii_case(it))
            };
            for run in lines.split_inclusive(|line| order(line).is_some()) {
                let plain: Vec<&str> =
                    run.iter().map(String::as_str).filter(|it| order(it).is_none()).collect();
                self.recorder.enter(&plain);
                self.settle()?;
                match run.last().and_then(|it| order(it)) {
                    Some("help") => {
                        let mut page = Page::default();
                        HELP.lines().for_each(|line| page.line(line));
                        self.terminal.print(&page);
                    }
                    Some(order) => return Ok(order != "pause"),
                    None => {}
                }
            }
        }
    }

    /// Puts what is new on disk, and only then says so.
    fn settle(&mut self) -> Result<(), Refusal> {
        let replies = self.recorder.replies();
        if self.recorder.game().is_some() {
            let saved = self.journal.catch_up(self.recorder.bytes());
            saved.map_err(|why| self.unsaved(why, &replies))?;
        }
        let (styles, mut source) = (self.terminal.styles, None);
        for reply in replies {
            let mut page = Page::default();
            let yet = if matches!(reply, Reply::Held(_)) { " yet" } else { "" };
            match reply {
                Reply::Logged(line, text) => page.line(format!("ok {line:<4} {text}")),
                Reply::Advice(label, text) => {
                    page.line(format!("{:<7} {text}", format!("{label}:")))
                }
                Reply::Looming(text) if self.is_live => page.line(format!("so far: {text}")),
                Reply::Held(error) if !self.is_live => {
                    page.line(format!("held:   line {}: {}", error.line, error.message))
                }
                Reply::Refused(_, true) if self.is_live => {}
                Reply::Held(mut error) | Reply::Refused(mut error, _) => {
                    error.message = format!("not logged{yet}: {}", error.message);
                    page.fail(&Failure { file: self.file.clone(), refusal: error.into() }, styles);
                    page.exit = if self.is_live { Exit::Clean } else { Exit::Unreadable };
                }
                Reply::Found(finding) if finding.kind == FindingKind::Breach => {
                    let Some(game) = self.recorder.game() else { continue };
                    let source = source.get_or_insert_with(|| game.source());
                    let subject = Subject { file: &self.file, source, rules: None, hint: false };
                    page.rendered(&styles.out.finding(&subject, &finding));
                }
                Reply::Found(it) => {
                    page.line(format!("{}: line {}: {}", it.kind, it.place.line, it.message))
                }
                _ => {}
            }
            self.terminal.print(&page);
        }
        self.terminal.flush();
        Ok(())
    }

    fn unsaved(&self, why: Unsaved, replies: &[Reply]) -> Diagnostic {
        let Unsaved::Failed(error) = why else {
            let error = Diagnostic::new("another program has put something else in its place");
            return error.help(match self.journal.save_beside("rescued", self.recorder.bytes()) {
                Ok(copy) => format!(
                    "every line is safe in {}: to go on, give that the log's name and run `provost record` on it",
                    name(&copy)
                ),
                Err(why) => format!("the lines above are now only on this screen, as {why}"),
            });
        };
        let first = replies.iter().find_map(|reply| match reply {
            Reply::Logged(line, _) => Some(format!("line {line} isn't logged")),
            _ => None,
        });
        let lost = first.unwrap_or("it isn't closed".to_owned());
        let help = "every line that was acknowledged is safe: make room, and run `provost record` on the file again";
        Diagnostic::new(format!("can't be written, so {lost}: {error}")).help(help)
    }

    fn conclude(self) -> Result<(), Refusal> {
        let mut page = Page::default();
        if self.recorder.game().is_none() {
            page.remark("nothing was logged");
        } else {
            let game = provost_audit::load(self.recorder.bytes(), self.file.as_ref(), &NoFiles)?;
            let audit = game.verify(&Watch::default())?;
            page.rendered(&format!(
                "{}: {}",
                self.file,
                self.terminal.styles.out.verdict(audit.verdict)
            ));
            if self.recorder.awaits_seed(None) {
                page.remark(
                    "note: the seed is still secret; `quit` in `provost record` reveals it",
                );
            }
            page.grounds(&Grounds { game: &game, audit: &audit, matched: false, replaced: false });
        }
        self.terminal.print(&page);
        Ok(())
    }
}
