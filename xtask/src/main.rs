//! Development tasks, run as `cargo xtask TASK`.

mod app;
#[cfg(unix)]
mod bench;
mod cheats;
mod cross;
#[cfg(unix)]
mod event;
mod fuzz;
mod install;
mod mutants;
mod reference;
mod rules_diff;
mod tools;
mod verbs;
mod words;

use std::process::ExitCode;

use clap::Parser;

use tools::{cargo, run};

/// Provost's development tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check formatting and lints, build, and run every test
    Ci,
    #[cfg(unix)]
    Bench(bench::Bench),
    #[cfg(unix)]
    #[command(hide = true)]
    Probe(bench::Probe),
    App(app::App),
    Browser(app::Browser),
    Cheats(cheats::Cheats),
    /// Compare hashes and verdicts with a 32-bit and a big-endian build, and build for wasm
    Cross,
    #[cfg(unix)]
    Event(event::Event),
    Fuzz(fuzz::Fuzz),
    Install(install::Install),
    /// Write docs/rules.md, verbs.md and rule-words.md from what the games declare
    Reference,
    /// Accept this build's traces of replays/ as the baseline
    Accept,
    RulesDiff(rules_diff::RulesDiff),
    Mutants(mutants::Mutants),
}

/// The quickest to fail come first.
const CI: [&str; 7] = [
    "fmt --all --check",
    "fmt --manifest-path fuzz/Cargo.toml --check",
    "clippy --locked --workspace --all-targets -- -D warnings",
    "clippy --manifest-path fuzz/Cargo.toml --target-dir target --no-default-features -- -D warnings",
    "check --locked --workspace",
    "test --locked --workspace",
    // The time goes in our own crates, so optimising the others would only slow the build.
    // The engine's assertions hold each action to the writes that it declares.
    "run --locked --profile quick --config profile.quick.package.'*'.opt-level=0 \
     --config profile.quick.package.provost-engine.debug-assertions=true \
     --package xtask -- cheats --quick",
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
        Task::Cross => cross::run(),
        Task::App(app) => app.run(),
        Task::Browser(browser) => browser.run(),
        #[cfg(unix)]
        Task::Bench(bench) => bench.run().map_err(|it| it.to_string()),
        #[cfg(unix)]
        Task::Probe(probe) => probe.run().map_err(|it| it.to_string()),
        #[cfg(unix)]
        Task::Event(event) => event.run().map_err(|it| it.to_string()),
        Task::Fuzz(fuzz) => fuzz.run().map_err(|it| it.to_string()),
        Task::Install(install) => install.run(),
        Task::Reference => reference::write(),
        Task::Accept => run(&mut cargo(
            "run --quiet -- baseline replays --all-rules -o replays/baseline.txt --force",
        )),
        Task::RulesDiff(diff) => return diff.run().unwrap_or_else(|why| fail(&why, 2)),
        Task::Mutants(mutants) => mutants.run(),
    };
    done.map_or_else(|why| fail(&why, 1), |()| ExitCode::SUCCESS)
}

fn fail(why: &str, code: u8) -> ExitCode {
    eprintln!("error: {why}");
    code.into()
}
