use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Files, Head, Refusal};
use provost_log::{Limit, PublicKey};
use provost_tournament::{Edition, MANIFEST, SITE_FILE_BYTES, Site};

use super::{folder, output};
use crate::disk::{self, Disk};
use crate::keys;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};

/// In the event's folder: the digest of each publication so far, one a line.
const JOURNAL: &str = "published.txt";
const JOURNAL_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a list of publications" };

/// Write a signed static site, from which anyone can recompute the standings
///
/// Each publication links to the one before, through published.txt in the event's folder.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost event publish siege -o site --key organiser")]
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
        let replaces = self.replaces().in_file(&self.output)?;
        let key = keys::signing_key(&self.key)?;
        let (event, mut findings) = folder::event(&self.folder, self.jobs)?;
        findings.extend_from_slice(event.findings());
        let mut page = Page::default();
        findings.iter().for_each(|it| page.remark(output::finding(it)));
        page.exit = output::exit(&findings, false);
        if page.exit != Exit::Clean {
            page.remark("nothing was published");
            terminal.print(&page);
            return Ok(());
        }
        let draw = || provost_report::game_reports(&event);
        let reports = match self.no_reports {
            true => BTreeMap::new(),
            false => folder::on_threads(event.pairings().len(), self.jobs, draw)?,
        };
        let build = |history: &[String]| {
            let mut pages = provost_report::site_pages(
                &event,
                &Edition::new(key.public(), history.to_vec()),
                !self.no_reports,
            );
            pages.extend(reports.clone());
            event.publish(pages, history, &key)
        };
        let mut history = self.history(&key.public(), replaces)?;
        // If nothing has changed, it is the last publication again.
        let again = history.split_last().map(|(last, earlier)| (last, build(earlier)));
        let files = match again {
            Some((last, (files, digest))) if *last == digest => files,
            _ => {
                let (files, digest) = build(&history);
                history.push(digest);
                files
            }
        };
        write(&self.output, &files).map_err(disk::unwritable).in_file(&self.output)?;
        let journal = self.folder.join(JOURNAL);
        if let Err(why) = disk::write(&journal, (history.join("\n") + "\n").as_bytes(), true) {
            page.remark(format!("warning: {} {why}; next time, give --previous", name(&journal)));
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

    /// Whether there is a site to replace. Nothing else ever is, since the folder is emptied.
    fn replaces(&self) -> Result<bool, Refusal> {
        if disk::is_stdin(&self.output) {
            return Err(Diagnostic::new("a site isn't written to standard output").into());
        }
        let mut names = match self.output.symlink_metadata() {
            Ok(_) => folder::site_names(&self.output)?,
            Err(_) => return Ok(false),
        };
        if names.is_empty() {
            return Ok(false);
        }
        if !self.force {
            return Err(disk::already_exists().into());
        }
        if names.remove(MANIFEST) {
            names.remove(&format!("{MANIFEST}.sig"));
            let manifest = Disk.read(&self.output.join(MANIFEST), SITE_FILE_BYTES);
            let manifest = manifest.map_err(disk::unreadable)?;
            Site::listed(&manifest).iter().for_each(|(_, name)| _ = names.remove(name));
        }
        let Some(foreign) = names.first() else { return Ok(true) };
        let error = Diagnostic::new(format!("holds {foreign}, which Provost didn't publish"));
        Err(error.help("move it away, or publish to another folder").into())
    }

    fn history(&self, key: &PublicKey, replaces: bool) -> Result<Vec<String>, Failure> {
        let after = |site: Site| [site.edition().history, vec![site.digest().to_owned()]].concat();
        if let Some(old) = &self.previous {
            return folder::site(old, key).map(after);
        }
        let journal = self.folder.join(JOURNAL);
        let text = match disk::read_text(&journal, JOURNAL_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let old = replaces.then(|| folder::site(&self.output, key).ok()).flatten();
                return Ok(old.map(after).unwrap_or_default());
            }
            other => other.map_err(disk::unreadable).in_file(&journal)?,
        };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let digests = lines.map(|(number, line)| match line.parse::<Head>() {
            Ok(digest) => Ok(digest.to_string()),
            Err(_) => Err(Diagnostic::new("this isn't a publication's digest").on_line(number))
                .in_file(&journal),
        });
        digests.collect()
    }
}

/// Builds the site beside its place and then moves it there, so that none is ever half written.
fn write(site: &Path, files: &BTreeMap<String, Vec<u8>>) -> io::Result<()> {
    fs::create_dir_all(disk::folder_of(site))?;
    let site = &site.canonicalize().unwrap_or(site.to_owned());
    let mut scratch =
        tempfile::Builder::new().prefix(".provost-").tempdir_in(disk::folder_of(site))?;
    let [new, old] = ["new", "old"].map(|it| scratch.path().join(it));
    for (name, bytes) in files {
        let path = new.join(name);
        fs::create_dir_all(disk::folder_of(&path))?;
        let mut file = File::create_new(path)?;
        file.write_all(bytes)?;
        file.sync_all()?;
    }
    if site.exists() {
        fs::rename(site, &old)?;
    }
    fs::rename(&new, site).inspect_err(|_| {
        scratch.disable_cleanup(old.exists() && fs::rename(&old, site).is_err());
    })
}
