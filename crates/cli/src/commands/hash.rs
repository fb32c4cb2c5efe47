use provost_audit::{Head, Refusal};
use provost_engine::{STATE_SCHEME, Watch};
use serde::Serialize;

use crate::batch::Corpus;
use crate::json;
use crate::terminal::{Failure, Page, Terminal};
use crate::walk::Entry;

/// Print a log's head and the hash of its final state
///
/// For text, the head is the one that sealing it would give.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  provost hash round2.replay\n  provost hash round2.game --each"
)]
pub struct Hash {
    #[command(flatten)]
    corpus: Corpus,
    /// Also print the state hash after every action
    #[arg(long)]
    each: bool,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Hashes {
    file: String,
    head: String,
    length: usize,
    state: String,
    scheme: u32,
    sealed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    each: Option<Vec<After>>,
}

#[derive(Serialize)]
struct After {
    line: u32,
    state: String,
}

impl Hash {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let styles = terminal.styles;
        let work = |entry: &Entry, many| {
            let mut page = Page::default();
            match self.hashes(entry) {
                Ok(hashes) if self.json => json::print(&mut page, &hashes),
                Ok(hashes) => write(&mut page, &hashes, many),
                Err(refusal) => page.refuse(&entry.path, refusal, self.json, styles),
            }
            (page, ())
        };
        self.corpus.run(terminal, work, drop).map(drop)
    }

    fn hashes(&self, entry: &Entry) -> Result<Hashes, Refusal> {
        let game = entry.load()?;
        let replay = game.replay(&Watch { each_hash: self.each, ..Watch::default() })?;
        let (head, length) = match game.head() {
            Some(head) => head,
            None => game.seal().map(|it| (it.head, it.length))?,
        };
        let hex = |hash| Head(hash).to_string();
        let each = replay.each_hash.iter().map(|&(line, hash)| After { line, state: hex(hash) });
        Ok(Hashes {
            file: entry.path.to_string_lossy().into(),
            head: head.to_string(),
            length,
            state: hex(replay.state_hash),
            scheme: STATE_SCHEME,
            sealed: game.head().is_some(),
            each: self.each.then(|| each.collect()),
        })
    }
}

fn write(page: &mut Page, hashes: &Hashes, many: bool) {
    if many {
        page.line(format!("file    {}", hashes.file));
    }
    for After { line, state } in hashes.each.iter().flatten() {
        page.line(format!("{line:<7} {state}"));
    }
    let when = if hashes.sealed { "" } else { "  (once sealed)" };
    page.line(format!("head    {}{when}", hashes.head));
    page.line(format!("length  {}", hashes.length));
    page.line(format!("state   {}", hashes.state));
}
