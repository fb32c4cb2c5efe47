//! Tournaments.

mod award;
mod collect;
mod corrections;
mod drop;
mod edit;
mod folder;
mod history;
mod init;
mod output;
mod pair;
mod publish;
mod register;
mod score;
mod site_folder;
mod standings;
mod verify;

use crate::terminal::{Failure, Terminal};

/// Pair, rank and publish a tournament, or recheck someone else's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event init siege --name \"Winter Siege\" --ruleset heresy-3
  provost event register siege ada --list list.ros
  provost event pair siege --save
  provost event collect siege inbox
  provost event standings siege
  provost event publish siege -o site --key organiser
  provost event verify site --signer organiser.pub")]
pub struct EventCommand {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    Init(init::Init),
    Register(register::Register),
    Drop(drop::DropOut),
    Pair(pair::Pair),
    Collect(collect::Collect),
    Score(score::Score),
    Award(award::Award),
    Standings(standings::Standings),
    Publish(publish::Publish),
    Verify(verify::Verify),
}

impl EventCommand {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        match &self.job {
            Job::Init(job) => job.run(terminal),
            Job::Register(job) => job.run(terminal),
            Job::Drop(job) => job.run(terminal),
            Job::Pair(job) => job.run(terminal),
            Job::Collect(job) => job.run(terminal),
            Job::Score(job) => job.run(terminal),
            Job::Award(job) => job.run(terminal),
            Job::Standings(job) => job.run(terminal),
            Job::Publish(job) => job.run(terminal),
            Job::Verify(job) => job.run(terminal),
        }
    }
}
