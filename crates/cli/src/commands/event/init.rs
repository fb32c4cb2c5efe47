use std::path::PathBuf;

use crate::disk;
use crate::terminal::{Failure, InFile, Page, Terminal};

const PLAN: &str = include_str!("event.toml");
const SHEET: &str = "round,player1,score1,player2,score2\n";

/// Start an event's folder, with a commented event.toml and an empty results.csv
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  provost event init siege --name \"Winter Siege\" --ruleset heresy-3"
)]
pub struct Init {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The event's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// The built-in ruleset that games must use
    #[arg(long, value_name = "R")]
    ruleset: Option<String>,
    /// Replace event.toml if it exists. Results are always kept
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let ruleset = match &self.ruleset {
            Some(name) => format!(
                "ruleset = \"{}\"",
                provost_audit::ruleset(name, &provost_audit::NoFiles)?.base()
            ),
            None => "# ruleset = \"heresy-3\"".to_owned(),
        };
        disk::make_folder(&self.folder).in_file(&self.folder)?;
        let folder = self.folder.canonicalize().map_err(disk::unreadable).in_file(&self.folder)?;
        let own = folder.file_name().unwrap_or_default().to_string_lossy();
        // With no control character in it, a JSON string is a TOML one.
        let name = serde_json::Value::from(
            self.name.as_deref().unwrap_or(&own).replace(char::is_control, " "),
        );
        let plan = PLAN.replacen("RULESET", &ruleset, 1).replacen("NAME", &name.to_string(), 1);

        let [plan_path, sheet_path] = ["event.toml", "results.csv"].map(|it| self.folder.join(it));
        disk::write(&plan_path, plan.as_bytes(), self.force).in_file(&plan_path)?;
        if sheet_path.symlink_metadata().is_err() {
            disk::write(&sheet_path, SHEET.as_bytes(), false).in_file(&sheet_path)?;
        }
        let mut page = Page::default();
        page.line(format!("scoring  {}", plan_path.display()));
        page.line(format!("results  {}, and any sealed game in the folder", sheet_path.display()));
        terminal.print(&page);
        Ok(())
    }
}
