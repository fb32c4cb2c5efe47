use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_tournament::{Event, Finding, Played, Site};

use super::{folder, output};
use crate::summary::count;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};
use crate::{json, keys};

/// Recheck a published site: every hash and signature, every game, and the table
///
/// Nothing in the site is trusted, only the key that you give.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event verify site --signer organiser.pub
  provost event verify site --signer organiser.pub --since last-week")]
pub struct Verify {
    /// The site's folder
    site: PathBuf,
    /// The organiser's public key, from somewhere other than the site
    #[arg(long, value_name = "PATH.pub")]
    signer: PathBuf,
    /// An earlier publication: list what has changed in the rounds that it had
    #[arg(long, value_name = "OLD")]
    since: Option<PathBuf>,
    /// Also print every result, and the table that follows from them
    #[arg(long)]
    table: bool,
    /// Also fail on a warning, such as a rematch
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Verify {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut page = Page::default();
        let (site, event, findings) = self.check().inspect_err(|failure| {
            if self.json {
                json::refused(&mut page, failure.file.as_ref(), &failure.refusal);
                terminal.print(&page);
            }
        })?;
        page.exit = output::exit(&findings, self.strict);
        let verdict = if page.exit == Exit::Clean { "verified" } else { "refused" };
        if self.json {
            let mut object = output::object(&event, &findings);
            object["file"] = self.site.to_string_lossy().into();
            object["verdict"] = verdict.into();
            object["digest"] = site.digest().into();
            object["previous"] = site.edition().history.pop().into();
            json::print(&mut page, &object);
        } else {
            if self.table {
                output::results(&mut page, &event);
                output::table(&mut page, &event);
            }
            findings.iter().for_each(|it| page.line(output::finding(it)));
            page.line(format!("{}: {verdict}", name(&self.site)));
            self.grounds(&mut page, &site, &event, &findings);
        }
        terminal.print(&page);
        Ok(())
    }

    fn check(&self) -> Result<(Site, Event, Vec<Finding>), Failure> {
        let key = keys::public_key(&self.signer)?;
        let site = folder::site(&self.site, &key)?;
        let old = self.since.as_deref().map(|old| folder::site(old, &key)).transpose()?;
        let games: Vec<_> = site.games().collect();
        let games = folder::replay(&games, self.jobs, |(path, bytes)| {
            Played::read(path, Ok(bytes.to_vec()))
        })?;
        let event = site.recheck(games).in_file(&self.site)?;
        let mut findings = event.findings().to_vec();
        let check = || provost_report::check_pages(&site, &event);
        findings.extend(folder::on_threads(event.pairings().len(), self.jobs, check)?);
        findings.extend(old.iter().flat_map(|old| site.changes_since(old)));
        Ok((site, event, findings))
    }

    fn grounds(&self, page: &mut Page, site: &Site, event: &Event, findings: &[Finding]) {
        let mut row = |label: &str, text: String| page.line(format!("  {label:<11} {text}"));
        let (edition, of_kind) =
            (site.edition(), |kind| findings.iter().filter(|it| it.kind == kind).count());
        row("event", format!("{}, publication {}", event.name(), edition.history.len() + 1));
        row(
            "files",
            format!("{}, all as signed with {}", site.files().len(), edition.key.fingerprint()),
        );
        let is_inside = |(key, site): (PathBuf, PathBuf)| key.starts_with(site);
        if self.signer.canonicalize().ok().zip(self.site.canonicalize().ok()).is_some_and(is_inside)
        {
            row(
                "warning",
                "that key came with the site, so it doesn't show who published it".to_owned(),
            );
        }
        row("digest", site.digest().to_owned());
        if let Some(previous) = edition.history.last() {
            row("previous", previous.clone());
        }
        let games = event.pairings().iter().filter_map(|it| it.game.as_ref());
        let signed = games.filter(|it| it.signed.len() == 2).count();
        row(
            "results",
            format!("{}; {signed} signed by both players' listed keys", output::tally(event)),
        );
        let follows = if of_kind("does-not-follow") == 0 { "follows" } else { "doesn't follow" };
        row(
            "table",
            format!("{}; it {follows} from the results", count(event.standings().len(), "player")),
        );
        if let Some(old) = &self.since {
            row(
                "since",
                format!(
                    "{}: {} to what it published",
                    name(old),
                    count(of_kind("changed"), "change")
                ),
            );
        }
    }
}
