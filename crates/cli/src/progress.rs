//! A bar on standard error for long work, when someone is watching.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const TEMPLATE: &str = "[{bar:30}] {human_pos}/{human_len} {msg}, {eta} left";

/// It clears its line when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// `total` is asked for only on a terminal, since counting may mean walking folders.
    pub fn new(what: &'static str, total: impl FnOnce() -> usize) -> Progress {
        // Logging shares the stream, and would break the bar up.
        let is_watched = io::stderr().is_terminal() && !tracing::enabled!(tracing::Level::INFO);
        let Some(total @ 2..) = is_watched.then(total) else {
            return Progress(ProgressBar::hidden());
        };
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is fixed");
        let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("=> "));
        Progress(bar.with_message(what).with_finish(ProgressFinish::AndClear))
    }

    /// Does one piece of the work, and counts it.
    pub fn step<T>(&self, work: impl FnOnce() -> T) -> T {
        let done = work();
        self.0.inc(1);
        done
    }

    /// Takes the bar off the screen while something else is printed.
    pub fn aside(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}
