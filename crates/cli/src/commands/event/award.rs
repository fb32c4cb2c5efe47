use std::path::PathBuf;

use provost_audit::Diagnostic;
use provost_tournament::Fraction;
use toml_edit::Value;

use super::edit::{self, Edit};
use crate::terminal::{Failure, Page, Terminal};

/// Give players a soft score, such as for painting
///
/// It is added to their points, and changes neither the pairings nor anyone else's tie-breaks.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event award siege painting --max 10
  provost event award siege painting ada 8 bo 6.5")]
pub struct Award {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The soft score's name
    name: String,
    /// Each player, and then their score
    #[arg(value_name = "PLAYER SCORE", allow_negative_numbers = true)]
    scores: Vec<String>,
    /// The highest score. It starts a new kind of soft score
    #[arg(long, value_name = "N")]
    max: Option<String>,
    /// The event points that each of its points is worth; 0 only shows it [default: 1]
    #[arg(long, value_name = "N")]
    weight: Option<String>,
}

impl Award {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let (pairs, []) = self.scores.as_chunks::<2>() else {
            return Err(Diagnostic::new("give a score after each player").into());
        };
        let mut edit = Edit::open(&self.folder)?;
        let event = edit.event(None)?;
        let kinds = edit.table(&["soft"])?;
        if !kinds.contains_key(&self.name) && self.max.is_none() {
            let help = match provost_engine::nearest(&self.name, kinds.iter().map(|kind| kind.0)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "to start one, add --max with its highest score".to_owned(),
            };
            return Err(Diagnostic::new(format!("there is no soft score `{}`", self.name))
                .help(help)
                .into());
        }
        let mut page = Page::default();
        for (key, text) in [("max", &self.max), ("weight", &self.weight)] {
            if let Some(text) = text {
                edit::set(edit.table(&["soft", &self.name])?, key, number(text)?);
                page.line(format!("{}  {key} {text}", self.name));
            }
        }
        for [player, score] in pairs {
            let id = event.setup().player(player).map_err(|error| *error)?;
            let scores = edit.table(&["soft", &self.name, "scores"])?;
            let is_theirs = |key: &&str| event.setup().player(key).is_ok_and(|own| own == id);
            let key = scores.iter().map(|score| score.0).find(is_theirs).unwrap_or(&id).to_owned();
            let was =
                scores.get(&key).map(|old| format!(", in place of {}", old.to_string().trim()));
            edit::set(scores, &key, number(score)?);
            page.line(format!("{}  {id} {score}{}", self.name, was.unwrap_or_default()));
        }
        edit.event(None)?;
        edit.save(false)?;
        terminal.print(&page);
        Ok(())
    }
}

fn number(text: &str) -> Result<Value, Failure> {
    Fraction::parse(text)
        .ok_or_else(|| Diagnostic::new(format!("`{text}` isn't a number such as 8, 6.5 or 1/3")))?;
    Ok(text.parse().unwrap_or_else(|_| text.into()))
}
