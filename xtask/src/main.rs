//! Development tasks, run as `cargo xtask TASK`.

mod cheats;
mod event;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use clap::Parser;

/// Provost's development tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check formatting and lints, build, and run every test
    Ci,
    Cheats(cheats::Cheats),
    Event(event::Event),
}

/// The quickest to fail come first.
const CI: [&str; 5] = [
    "fmt --all --check",
    "clippy --locked --workspace --all-targets -- -D warnings",
    "check --locked --workspace",
    "test --locked --workspace",
    "run --locked --profile quick --package xtask -- cheats --quick",
];

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Ci => CI.into_iter().try_for_each(|step| run(&mut cargo(step))),
        // The alias builds without optimising, which is too slow for this.
        Task::Cheats(_) if cfg!(debug_assertions) => {
            let mut optimised = cargo("run --quiet --profile quick --package xtask --");
            run(optimised.args(std::env::args_os().skip(1)).current_dir("."))
        }
        Task::Cheats(cheats) => cheats.run(),
        Task::Event(event) => event.run().map_err(|it| it.to_string()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::FAILURE
        }
    }
}

fn cargo(args: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or(OsString::from("cargo")));
    command.args(args.split(' ')).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    command
}

fn run(cargo: &mut Command) -> Result<(), String> {
    let args = cargo.get_args().map(|it| it.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ cargo {args}");
    let status = cargo.status().map_err(|error| format!("can't start cargo: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`cargo {args}` failed ({status})")) }
}
