//! The time and peak memory of a whole process.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

use super::Outcome;
use crate::tools::output;

/// What the system counts peak memory in.
const RSS_BYTES: f64 = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };

#[derive(Clone, Copy)]
pub struct Timed {
    pub seconds: f64,
    pub megabytes: f64,
}

/// Run a command, and print its seconds and its peak megabytes
#[derive(clap::Args)]
pub struct Probe {
    program: OsString,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

impl Probe {
    pub fn run(&self) -> Outcome {
        let start = Instant::now();
        let status = Command::new(&self.program).args(&self.args).stdout(Stdio::null()).status()?;
        let seconds = start.elapsed().as_secs_f64();
        if !status.success() {
            return Err(format!("{} failed ({status})", self.program.display()).into());
        }
        let peak = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
        println!("{seconds} {}", peak as f64 * RSS_BYTES / 1e6);
        Ok(())
    }
}

impl Timed {
    /// Through a fresh [`Probe`], since the system keeps one peak for all of a process's children,
    /// and starts each child at its parent's.
    pub fn of(command: &mut Command) -> Outcome<Timed> {
        let mut probe = Command::new(std::env::current_exe()?);
        probe.arg("probe").arg(command.get_program()).args(command.get_args());
        let printed = output(&mut probe)?;
        let (seconds, megabytes) = printed.trim().split_once(' ').ok_or("no figures")?;
        Ok(Timed { seconds: seconds.parse()?, megabytes: megabytes.parse()? })
    }
}

/// The binary that was built beside this one, with these arguments.
pub fn provost(args: &str) -> Outcome<Command> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("provost"));
    command.args(args.split(' '));
    Ok(command)
}

/// Of an even number of values, the higher of the middle two; of none, NaN.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
