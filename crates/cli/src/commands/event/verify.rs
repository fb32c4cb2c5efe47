use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_tournament::{Event, Finding, Gravity, Recomputed, Site, versus};

use super::{folder, output};
use crate::summary::count;
use crate::terminal::{Exit, Failure, Page, Terminal, name};
use crate::{json, keys};

/// Recheck a published site: every hash and signature, every game, the pairings and the table
///
/// Nothing in the site is trusted, only the key that you give.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event verify site --signer organiser.pub
  provost event verify publication.zip --signer organiser.pub --since last-week.zip")]
pub struct Verify {
    /// The site's folder, or its publication.zip
    site: PathBuf,
    /// The organiser's public key, from somewhere other than the site
    #[arg(long, value_name = "PATH.pub")]
    signer: PathBuf,
    /// An earlier publication: list what has changed, and refuse what nobody answers for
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
            object["recomputed"] = serde_json::json!(event.recomputed());
            object["digest"] = site.digest().into();
            object["previous"] = site.edition().history.pop().into();
            json::print(&mut page, &object);
        } else {
            if self.table {
                output::results(&mut page, &event);
                output::tables(&mut page, &event);
            }
            findings.iter().for_each(|finding| page.line(finding.to_string()));
            page.line(format!("{}: {verdict}", name(&self.site)));
            self.grounds(&mut page, &site, &event, &findings);
        }
        terminal.print(&page);
        Ok(())
    }

    fn check(&self) -> Result<(Site, Event, Vec<Finding>), Failure> {
        let key = keys::public_key(&self.signer)?;
        let site = folder::site(&self.site, &key)?;
        let old = self
            .since
            .as_deref()
            .map(|path| folder::recheck(&folder::site(path, &key)?, path, self.jobs));
        let (old, event) = (old.transpose()?, folder::recheck(&site, &self.site, self.jobs)?);
        let reported =
            if provost_report::has_reports(&site) { event.sealed_games() } else { Vec::new() };
        let others = folder::each_game(&reported, self.jobs, |&(pairing, _, file)| {
            provost_report::other_report(&site, &event, pairing, file)
        })?;
        let mut findings = event.findings().to_vec();
        findings.extend(provost_report::check_pages(
            &site,
            &event,
            others.into_iter().flatten().collect(),
        ));
        findings.extend(old.iter().flat_map(|old| event.changes_since(old)));
        Ok((site, event, findings))
    }

    fn grounds(&self, page: &mut Page, site: &Site, event: &Event, findings: &[Finding]) {
        let mut row = |label: &str, text: String| page.line(format!("  {label:<11} {text}"));
        let (edition, of_kind) =
            (site.edition(), |kind| findings.iter().filter(|it| it.kind == kind).count());
        row("event", format!("{}, publication {}", event.name(), edition.history.len() + 1));
        let files =
            site.manifest().names().filter(|name| site.has_pages() || Site::is_data(name)).count();
        row("files", format!("{files}, all as signed with {}", edition.key.fingerprint()));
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
        pairings(event).into_iter().for_each(|line| row("pairings", line));
        if let Some(old) = &self.since {
            let changes = findings.iter().filter(|finding| finding.kind == "changed");
            let refused = match changes.filter(|change| change.gravity > Gravity::Note).count() {
                0 => String::new(),
                refused => format!(", {refused} with no ruling or reason"),
            };
            row(
                "since",
                format!(
                    "{}: {} to what it published{refused}",
                    name(old),
                    count(of_kind("changed"), "change")
                ),
            );
        }
    }
}

/// How the rounds compare with pairing them again. The findings have a saved round's overrides.
fn pairings(event: &Event) -> Vec<String> {
    let (recomputed, rounds) = (event.recomputed(), event.rounds().count());
    let (saved, unsaved): (Vec<&Recomputed>, Vec<_>) =
        recomputed.iter().partition(|round| round.saved || round.overrides.is_empty());
    let overrides: usize = saved.iter().map(|round| round.overrides.len()).sum();
    let mut lines = Vec::new();
    if !saved.is_empty() {
        let (followed, overrides) = (count(rounds, "round"), count(overrides, "override"));
        lines.push(format!(
            "{} of {followed} recomputed from the seed and the results, with {overrides}",
            saved.len()
        ));
    }
    lines.extend(unsaved.iter().map(|Recomputed { round, overrides, .. }| {
        let named: Vec<String> = overrides.iter().take(3).map(|players| versus(players)).collect();
        let more = if overrides.len() > named.len() { ", ..." } else { "" };
        format!(
            "round {round} was paired by the organiser, with {}: {}{more}",
            count(overrides.len(), "override"),
            named.join(", ")
        )
    }));
    if rounds > recomputed.len() {
        lines.push(format!(
            "{} paired by the organiser, and not recomputed",
            count(rounds - recomputed.len(), "round")
        ));
    }
    lines
}
