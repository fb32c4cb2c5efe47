//! Working through many logs at once, in order and in flat memory.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use provost_audit::{Diagnostic, Game, Refusal};
use rayon::prelude::*;

use crate::progress::Progress;
use crate::terminal::{Failure, Page, Terminal};
use crate::walk::{self, Entry};

/// Enough that threads seldom wait for the slowest log of a batch.
const LOGS_A_THREAD: usize = 128;
const MOST_THREADS: usize = 256;

#[derive(clap::Args)]
pub struct Corpus {
    /// Logs, folders of logs, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Take only the Ith of every N logs, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy)]
struct Shard {
    index: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let (index, of) = text.split_once('/').unwrap_or_default();
        match (index.parse(), of.parse()) {
            (Ok(index @ 1..), Ok(of)) if index <= of => Ok(Shard { index, of }),
            _ => Err("write I/N with I from 1 to N, as in 2/4"),
        }
    }
}

/// The number of threads that `--jobs` stands for.
pub fn threads(jobs: Option<NonZeroUsize>) -> usize {
    let cores = || std::thread::available_parallelism().ok();
    jobs.or_else(cores).map_or(1, NonZeroUsize::get).min(MOST_THREADS)
}

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|it| Diagnostic::new(format!("can't start {threads} threads: {it}")).into())
}

impl Corpus {
    pub fn is_sharded(&self) -> bool {
        self.shard.is_some_and(|it| it.of > 1)
    }

    /// Whether work that belongs to no log falls to this run.
    pub fn is_first_shard(&self) -> bool {
        self.shard.is_none_or(|shard| shard.index == 1)
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool, Failure> {
        thread_pool(threads(self.jobs))
    }

    /// Hands what `work` makes of each game to `tally`, and gives the number that could be read.
    pub fn gather<T: Send>(
        &self,
        terminal: &mut Terminal,
        work: impl Fn(Game) -> Result<T, Refusal> + Sync,
        mut tally: impl FnMut(T),
    ) -> Result<usize, Failure> {
        let (styles, mut read) = (terminal.styles, 0);
        let work = |entry: &Entry, _| {
            let mut page = Page::default();
            let made = entry.load().and_then(&work);
            let made = made.map_err(|refusal| page.refuse(&entry.path, refusal, false, styles));
            (page, made)
        };
        self.run(terminal, work, |made| read += usize::from(made.map(&mut tally).is_ok()))?;
        Ok(read)
    }
    /// Prints each log's page, and hands the rest of its result to `tally`. `work` is told
    /// whether there are several logs, and so is the caller.
    pub fn run<T: Send>(
        &self,
        terminal: &mut Terminal,
        work: impl Fn(&Entry, bool) -> (Page, T) + Sync,
        mut tally: impl FnMut(T),
    ) -> Result<bool, Failure> {
        let Shard { index, of } = self.shard.unwrap_or(Shard { index: 1, of: 1 });
        let all = || walk::logs(&self.paths).skip(index - 1).step_by(of);
        let progress = Progress::new("logs", || all().count());
        let work = |entry: &Entry, many| progress.step(|| work(entry, many));
        let mut logs = all();
        let first: Vec<Entry> = logs.by_ref().take(2).collect();
        let many = first.len() > 1 || of > 1;
        let mut logs = first.into_iter().chain(logs);

        let jobs = if many { threads(self.jobs) } else { 1 };
        let pool = (jobs > 1).then(|| thread_pool(jobs)).transpose()?;
        let size = if pool.is_some() { jobs * LOGS_A_THREAD } else { 1 };
        while !terminal.is_closed() {
            let batch: Vec<Entry> = logs.by_ref().take(size).collect();
            if batch.is_empty() {
                break;
            }
            let done: Vec<(Page, T)> = match &pool {
                Some(pool) => pool.install(|| batch.par_iter().map(|it| work(it, many)).collect()),
                None => batch.iter().map(|it| work(it, many)).collect(),
            };
            progress.aside(|| {
                for (page, result) in done {
                    terminal.print(&page);
                    tally(result);
                }
            });
        }
        Ok(many)
    }
}
