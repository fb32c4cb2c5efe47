use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_audit::{Diagnostic, Files, Refusal};
use provost_log::{PublicKey, SigningKey, limits};
use provost_tournament::{
    BUNDLE, Correction, Edition, Event, Finding, MANIFEST, MANIFEST_BYTES, Manifest, PUBLICATION,
    SIGNATURE, write_bundle,
};

use super::corrections::{self, Accounts};
use super::edit::Edit;
use super::history::{self, History};
use super::site_folder::SiteFolder;
use super::{folder, output};
use crate::disk::{self, Disk};
use crate::keys;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};

/// The changes that a warning names.
const MOST_NAMED: usize = 20;

/// Write a signed static site, from which anyone can recompute the standings
///
/// Each publication links to the one before, through published.txt in the event's folder.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event publish siege -o site --key organiser --force
  provost event publish siege -o site --key organiser --force --reason \"the scores were swapped\"")]
pub struct Publish {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The folder to write
    #[arg(short, long, value_name = "SITE")]
    output: PathBuf,
    /// The organiser's private key. Its passphrase is typed, piped in or set as PROVOST_PASSPHRASE
    #[arg(long, value_name = "PATH")]
    key: PathBuf,
    /// Why something that was published has changed. It is signed and published with each change
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: Option<String>,
    /// The site to link to, if it isn't the last in published.txt
    #[arg(long, value_name = "OLD")]
    previous: Option<PathBuf>,
    /// Leave out each game's report, for a much smaller site
    #[arg(long)]
    no_reports: bool,
    /// Replace an earlier publication that is in the folder
    #[arg(long)]
    force: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Publish {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        if disk::is_stdin(&self.output) {
            return Err(Diagnostic::new("a site isn't written to standard output").into());
        }
        let place =
            SiteFolder::claim(&self.output).map_err(disk::unwritable).in_file(&self.output)?;
        self.check_may_replace(&place).in_file(&self.output)?;
        let key = keys::signing_key(&self.key)?;
        let (journal, accounts) = (History::of(&self.folder), Accounts::of(&self.folder));
        let mut history = match &self.previous {
            Some(old) => history::through(&folder::site(old, &key.public())?),
            None => journal.read(&self.output, &key.public())?,
        };
        let mut page = Page::default();
        let Some((event, unexplained)) = self.read(&key.public(), &accounts, &mut page)? else {
            page.remark("nothing was published");
            terminal.print(&page);
            return Ok(());
        };
        // If the event's folder can't be written, that is said below.
        let _ = journal.begin(&history, place.path());
        self.write_games(&place, &event)?;
        let may_be_same = self.previous.is_some() || !accounts.differs_from(&event);
        let written = self.write_the_rest(&place, &event, &key, &mut history, may_be_same);
        written.and_then(|()| place.finish()).map_err(disk::unwritable).in_file(&self.output)?;
        accounts.keep(&event, unexplained.is_empty());
        warn_of(&unexplained, &mut page);
        if let Err(why) = journal.finish(&history) {
            page.remark(format!(
                "warning: {} {why}; next time, give --previous",
                name(&journal.list)
            ));
        }
        page.line(format!("published  {}", self.output.join("index.html").display()));
        page.line(format!("results    {}", output::tally(&event)));
        page.line(format!("key        {}", key.public().fingerprint()));
        for (label, digest) in ["digest  ", "previous"].iter().zip(history.iter().rev()) {
            page.line(format!("{label}   {digest}"));
        }
        terminal.print(&page);
        Ok(())
    }

    /// The event, unless it has an error, and the changes to what was published that have no reason.
    fn read(
        &self,
        key: &PublicKey,
        accounts: &Accounts,
        page: &mut Page,
    ) -> Result<Option<(Event, Vec<Correction>)>, Failure> {
        let (mut event, mut findings) = folder::audited(&self.folder, &Disk, self.jobs)?;
        let mut unexplained = Vec::new();
        if output::exit(&findings, false) == Exit::Clean {
            unexplained = self.unexplained(&event, key, accounts);
        }
        match self.reason.as_deref().map(str::trim) {
            Some("") => return Err(Diagnostic::new("the reason is empty").into()),
            Some(reason) if !unexplained.is_empty() => {
                let mut edit = Edit::open(&self.folder)?;
                corrections::record(&mut edit, &unexplained, reason)?;
                (event, findings) = folder::audited(&self.folder, &edit, self.jobs)?;
                edit.save(false)?;
                unexplained
                    .drain(..)
                    .for_each(|change| page.line(format!("corrected  {}", in_words(&change))));
            }
            Some(_) if output::exit(&findings, false) == Exit::Clean => page
                .remark("note: nothing that was published has changed, so the reason isn't needed"),
            _ => {}
        }
        findings.iter().map(Finding::to_string).for_each(|finding| page.remark(finding));
        page.exit = output::exit(&findings, false);
        Ok((page.exit == Exit::Clean).then_some((event, unexplained)))
    }

    /// Against the folder's own account of the last publication, or else against that site.
    fn unexplained(&self, event: &Event, key: &PublicKey, accounts: &Accounts) -> Vec<Correction> {
        let by_site = |path: &PathBuf| {
            let old =
                folder::site(path, key).and_then(|site| folder::recheck(&site, path, self.jobs));
            event.changes(old.ok()?.account())
        };
        let changes = match &self.previous {
            Some(old) => by_site(old),
            None => accounts.changes(event).or_else(|| by_site(&self.output)),
        };
        corrections::unexplained(changes.into_iter().flatten())
    }

    /// Each is read again and let go, so that memory doesn't grow with their number.
    fn write_games(&self, place: &SiteFolder, event: &Event) -> Result<(), Failure> {
        let written =
            folder::each_game(&event.sealed_games(), self.jobs, |&(pairing, file, source)| {
                let source = self.folder.join(source);
                let bytes = Disk
                    .read(&source, limits::FILE_BYTES)
                    .map_err(disk::unreadable)
                    .in_file(&source)?;
                event.check_is_game_of(pairing, &bytes).in_file(&source)?;
                let report = (!self.no_reports)
                    .then(|| provost_report::game_report(event, pairing, file, &bytes));
                let report = report.transpose().in_file(&source)?;
                let written = report.map_or(Ok(()), |(path, page)| place.write(&path, page));
                written
                    .and_then(|()| place.write(file, bytes))
                    .map_err(disk::unwritable)
                    .in_file(&self.output)
            });
        written?.into_iter().collect()
    }

    /// Adds the new site's digest to the history, unless it is the last publication again.
    fn write_the_rest(
        &self,
        place: &SiteFolder,
        event: &Event,
        key: &SigningKey,
        history: &mut Vec<String>,
        may_be_same: bool,
    ) -> io::Result<()> {
        event
            .data_files(&key.public())
            .iter()
            .try_for_each(|(name, text)| place.write(name, &**text))?;
        let build = |earlier: &[String]| -> io::Result<String> {
            let edition = Edition::new(key.public(), earlier.to_vec());
            let mut pages = provost_report::site_pages(event, &edition, !self.no_reports);
            pages.try_for_each(|(name, page)| place.write(&name, page))?;
            place.stream(PUBLICATION, |file| event.write_publication(earlier, file))?;
            let mut rest = place.manifest().clone();
            rest.remove(BUNDLE);
            place.stream(BUNDLE, |file| write_bundle(file, &rest, key, |name| place.open(name)))?;
            Ok(place.manifest().digest())
        };
        let is_same = match history.split_last().filter(|_| may_be_same) {
            Some((last, earlier)) => build(earlier)? == *last,
            None => false,
        };
        if !is_same {
            history.push(build(history)?);
        }
        let manifest = place.manifest().to_string();
        place.write(SIGNATURE, key.sign(manifest.as_bytes()))?;
        place.write(MANIFEST, manifest)
    }

    /// Nothing but a site is ever replaced, since the folder is emptied.
    fn check_may_replace(&self, place: &SiteFolder) -> Result<(), Refusal> {
        let mut names = match self.output.symlink_metadata() {
            Ok(_) => folder::site_names(&self.output)?,
            Err(_) => return Ok(()),
        };
        if names.is_empty() {
            return Ok(());
        }
        if !self.force {
            return Err(disk::already_exists().into());
        }
        if names.remove(MANIFEST) {
            names.remove(SIGNATURE);
            let manifest = Disk.read(&self.output.join(MANIFEST), MANIFEST_BYTES);
            let manifest = manifest.map_err(disk::unreadable)?;
            Manifest::read(&manifest).names().for_each(|name| _ = names.remove(name));
        }
        let is_inside =
            self.folder.canonicalize().is_ok_and(|event| event.starts_with(place.path()));
        let error = match names.first() {
            Some(foreign) => {
                Diagnostic::new(format!("holds {foreign}, which Provost didn't publish"))
            }
            None if is_inside => Diagnostic::new("holds the event that is being published"),
            None => return Ok(()),
        };
        Err(error.help("move it away, or publish to another folder").into())
    }
}

fn in_words(change: &Correction) -> String {
    change.round.map(|round| format!("round {round}, ")).unwrap_or_default() + &change.change()
}

fn warn_of(unexplained: &[Correction], page: &mut Page) {
    unexplained
        .iter()
        .take(MOST_NAMED)
        .for_each(|change| page.remark(format!("warning: {} [changed]", in_words(change))));
    if !unexplained.is_empty() {
        page.remark(format!(
            "warning: anyone who kept an earlier publication will refuse this one, for {}. \
             Put that back, or publish again with --reason, before you upload it",
            crate::summary::count(unexplained.len(), "change")
        ));
    }
}
