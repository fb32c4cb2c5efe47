use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_tournament::{Finding, Gravity, SHEET, Typed};

use super::edit::Edit;
use super::output;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal};

/// The findings that a result can bring about by itself.
const OF_A_RESULT: [&str; 4] = ["score", "winner", "disagreement", "paired-twice"];

/// Enter a result that was reported by word or on paper
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event score siege ada 14 bo 9
  provost event score siege cy conceded dee 6
  provost event score siege ada 8 bo 8 --winner bo")]
pub struct Score {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    player: String,
    /// A whole number, or `conceded`
    #[arg(allow_negative_numbers = true)]
    score: String,
    opponent: String,
    /// The same
    #[arg(allow_negative_numbers = true)]
    their_score: String,
    /// [default: the last in which the two are paired]
    #[arg(long)]
    round: Option<String>,
    /// A player or `draw`, where the scores don't say
    #[arg(long, value_name = "PLAYER")]
    winner: Option<String>,
    /// Replace their result, or enter one that the audit calls an error
    #[arg(long)]
    force: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Score {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut edit = Edit::open(&self.folder)?;
        let typed = Typed {
            sides: [
                (self.player.clone(), self.score.clone()),
                (self.opponent.clone(), self.their_score.clone()),
            ],
            round: self.round.clone(),
            winner: self.winner.clone(),
            replaces: self.force,
        };
        let (round, ids, sheet) = edit.setup()?.with_result(&typed).in_file(&self.folder)?;
        edit.put(SHEET, sheet);
        let event = edit.event(self.jobs)?;
        let is_its_own = |finding: &&Finding| {
            finding.round == Some(round)
                && OF_A_RESULT.contains(&finding.kind)
                && finding.gravity > Gravity::Note
                && finding.players.iter().any(|player| ids.contains(player))
        };
        let findings: Vec<&Finding> = event.findings().iter().filter(is_its_own).collect();
        let mut page = Page::default();
        findings.iter().for_each(|finding| page.remark(finding.to_string()));
        if output::exit(findings, false) != Exit::Clean && !self.force {
            page.remark("nothing was entered; --force enters it all the same");
            page.exit = Exit::Found;
        } else {
            edit.save(false)?;
            let own =
                event.round(round).iter().find(|pairing| pairing.players().any(|id| id == ids[0]));
            own.iter()
                .for_each(|pairing| page.line(format!("{}  {pairing}", output::place(pairing))));
            let open = event
                .round(round)
                .iter()
                .filter(|pairing| !pairing.is_bye() && !pairing.has_result());
            page.line(output::to_come(open.count()));
        }
        terminal.print(&page);
        Ok(())
    }
}
