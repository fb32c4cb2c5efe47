//! One file a command.

mod baseline;
mod compare;
mod completions;
mod coverage;
mod demo;
mod diff;
mod event;
mod explain;
mod fmt;
mod hash;
mod import;
mod keygen;
mod luck;
mod man;
mod minimise;
mod new;
mod odds;
mod record;
mod report;
mod rules;
mod schema;
mod seal;
mod show;
mod sign;
mod simulate;
mod state;
mod verify;

use crate::terminal::{Failure, Terminal};

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    New(new::New),
    Fmt(fmt::Fmt),
    Verify(verify::Verify),
    Explain(explain::Explain),
    State(state::State),
    Report(report::Report),
    Hash(hash::Hash),
    Record(record::Record),
    Seal(seal::Seal),
    Show(show::Show),
    Keygen(keygen::Keygen),
    Sign(sign::Sign),
    Event(event::EventCommand),
    Compare(compare::Compare),
    Import(import::Import),
    Rules(rules::Rules),
    Diff(diff::Diff),
    Baseline(baseline::Baseline),
    Coverage(coverage::Coverage),
    Minimise(minimise::Minimise),
    Odds(odds::Odds),
    Luck(luck::Luck),
    Simulate(simulate::Simulate),
    Schema(schema::Schema),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        match self {
            Command::Demo(it) => it.run(terminal),
            Command::New(it) => it.run(terminal),
            Command::Fmt(it) => it.run(terminal),
            Command::Verify(it) => it.run(terminal),
            Command::Explain(it) => it.run(terminal),
            Command::State(it) => it.run(terminal),
            Command::Report(it) => it.run(terminal),
            Command::Hash(it) => it.run(terminal),
            Command::Record(it) => it.run(terminal),
            Command::Seal(it) => it.run(terminal),
            Command::Show(it) => it.run(terminal),
            Command::Keygen(it) => it.run(terminal),
            Command::Sign(it) => it.run(terminal),
            Command::Event(it) => it.run(terminal),
            Command::Compare(it) => it.run(terminal),
            Command::Import(it) => it.run(terminal),
            Command::Rules(it) => it.run(terminal),
            Command::Diff(it) => it.run(terminal),
            Command::Baseline(it) => it.run(terminal),
            Command::Coverage(it) => it.run(terminal),
            Command::Minimise(it) => it.run(terminal),
            Command::Odds(it) => it.run(terminal),
            Command::Luck(it) => it.run(terminal),
            Command::Simulate(it) => it.run(terminal),
            Command::Schema(it) => it.run(terminal),
            Command::Completions(it) => it.run(terminal),
            Command::Man(it) => it.run(terminal),
        }
    }
}
