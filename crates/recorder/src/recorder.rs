//! The file, the log that it holds, and what has been made of that.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use provost_audit::{Audit, Diagnostic, Files, Game, Memory, Refusal, prompter};
use provost_engine::{Focus, Key, Prompt, Prompter, RuleId};
use provost_log::{Appender, Kind, Log, OpenError, Role, StateMark};

use crate::console::{Backlog, Inbox, Reply, Told};
use crate::guide::Rehearsal;

/// A game being recorded.
pub struct Recorder<'a> {
    pub(crate) path: PathBuf,
    pub(crate) files: &'a dyn Files,
    pub(crate) file: Appender,
    pub(crate) is_closed: bool,
    /// How many events the file came with.
    pub(crate) resumed_at: usize,
    /// The state hashes in the file.
    pub(crate) marks: Vec<StateMark>,
    /// The rules that the file's own lines meet, and that it was begun without. They stay unknown
    /// to it, so that its state hashes hold.
    pub(crate) withheld: Vec<RuleId>,
    /// `None` until the log has its `game` line.
    pub(crate) judged: Option<Judged>,
    pub(crate) memory: Memory,
    /// The last lines that were tried in full, which are likely to be logged next.
    pub(crate) rehearsal: Option<Rehearsal>,
    /// The number of the last line, whether or not it was logged.
    pub(crate) line: u32,
    pub(crate) backlog: Backlog,
    pub(crate) inbox: Inbox,
    pub(crate) seed: Option<[u8; 32]>,
    pub(crate) told: Told,
    pub(crate) replies: Vec<Reply>,
    /// Among the lines that were last entered.
    pub(crate) refusals: usize,
}

pub(crate) struct Judged {
    pub game: Game,
    pub audit: Audit,
    /// What its last action lacks, once that has been asked.
    pub prompt: OnceCell<Prompt>,
}

pub(crate) fn is_play(kind: Kind) -> bool {
    matches!(kind, Kind::Action | Kind::Detail | Kind::Outcome)
}

impl<'a> Recorder<'a> {
    /// Goes on with a sealed file, which may be empty or have a torn end. Whatever of it
    /// [`Recorder::bytes`] lacks is that end. The files that lines name are found beside `path`.
    pub fn resume(
        bytes: &[u8],
        path: &Path,
        files: &'a dyn Files,
    ) -> Result<Recorder<'a>, Refusal> {
        let (file, sealed) = Appender::resume(bytes).map_err(|error| match error {
            OpenError::NotSealed => {
                let help = "to go on with a text log, `provost seal` it first";
                Diagnostic::new(error).help(help).into()
            }
            other => Refusal::from(other),
        })?;
        let is_signed = sealed.signatures()?.iter().any(|signature| signature.role == Role::Player);
        let mut recorder = Recorder {
            path: path.to_owned(),
            files,
            is_closed: provost_log::open(file.bytes()).is_ok(),
            file,
            resumed_at: sealed.log.events().len(),
            marks: sealed.marks,
            withheld: Vec::new(),
            judged: None,
            memory: Memory::default(),
            rehearsal: None,
            line: sealed.log.events().map(|it| it.line).max().unwrap_or(0),
            backlog: Backlog::default(),
            inbox: Inbox::default(),
            seed: None,
            told: Told::default(),
            replies: Vec::new(),
            refusals: 0,
        };
        if sealed.log.events().len() > 0 {
            let judged = recorder.judge(Game::in_progress(sealed.log, &recorder.marks)?)?;
            recorder.withheld = judged.game.withheld_rules();
            recorder.judged = Some(judged);
            recorder.take_as_told();
        }
        if is_signed {
            let text = "this game is signed: a line that is added counts once every player signs \
                        again, or for a ruling, once its judge does";
            recorder.replies.push(Reply::Advice("note", text.to_owned()));
        }
        Ok(recorder)
    }

    /// The whole file so far. It only ever gains bytes.
    pub fn bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// `None` until a line has been logged.
    pub fn game(&self) -> Option<&Game> {
        self.judged.as_ref().map(|it| &it.game)
    }

    /// The findings so far. They are those of `verify` on [`Recorder::closed`], but that signatures
    /// aren't weighed, and no breach says which other revision would clear it.
    pub fn audit(&self) -> Option<&Audit> {
        self.judged.as_ref().map(|judged| &judged.audit)
    }

    /// A copy of the file, ended as it stands. Any seed stays secret.
    pub fn closed(&self) -> Result<Vec<u8>, Refusal> {
        Ok(self.closed_file()?.bytes().to_vec())
    }

    fn closed_file(&self) -> Result<Appender, Refusal> {
        let mut file = self.file.clone();
        if let Some(Judged { game, audit, .. }) = self.judged.as_ref().filter(|_| !self.is_closed) {
            file.close(game.log(), audit.replay.marks.last().copied().as_slice())?;
        }
        Ok(file)
    }

    /// The number that the next line will have.
    pub fn next_line(&self) -> u32 {
        self.line + 1 + self.inbox.waiting()
    }

    /// What there is to say since this was last asked.
    pub fn replies(&mut self) -> Vec<Reply> {
        std::mem::take(&mut self.replies)
    }

    /// Ends the file. With `reveal`, any seeded dice that are due are rolled and the seed is logged.
    pub fn close(&mut self, reveal: bool) -> Result<(), Refusal> {
        self.end_input();
        self.drop_held(false);
        if reveal {
            self.reveal()?;
        }
        self.report(true, false);
        (self.file, self.is_closed) = (self.closed_file()?, self.judged.is_some());
        Ok(())
    }

    pub(crate) fn log(&self) -> Option<&Log> {
        self.game().map(Game::log)
    }

    pub(crate) fn prompter(&self) -> Option<Prompter> {
        prompter(self.game()?.ruleset().game())
    }

    pub(crate) fn key(&self, word: &str) -> Option<&'static Key> {
        let Judged { game, audit, .. } = self.judged.as_ref()?;
        game.key(&audit.replay, word)
    }

    /// What the last action lacks.
    pub(crate) fn prompt(&self) -> Prompt {
        let Some(Judged { game, prompt, .. }) = &self.judged else { return Prompt::default() };
        prompt.get_or_init(|| self.prompt_now(game.log(), 0)).clone()
    }

    /// The same for a longer log, where only the dice that could be logged next are due.
    pub(crate) fn prompt_now(&self, log: &Log, unlogged: usize) -> Prompt {
        let mut prompt = self.prompt_for(log, Focus { action: None, unlogged }).unwrap_or_default();
        prompt.due.take_if(|due| due.section > prompt.section && due.section != usize::MAX);
        prompt
    }

    pub(crate) fn prompt_for(&self, log: &Log, focus: Focus) -> Option<Prompt> {
        self.prompter()?.prompt((log, self.game()?.ruleset(), &self.memory.bookmark), focus)
    }

    pub(crate) fn refuse(&mut self, error: Diagnostic) {
        self.refusals += 1;
        self.replies.push(Reply::Refused(error, false));
    }
}
