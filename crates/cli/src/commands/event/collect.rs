use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Refusal};
use provost_log::limits;
use provost_tournament::{Event, Intake, Pairing, Receipt, Status};
use serde_json::json;

use super::edit::Edit;
use super::{folder, output};
use crate::summary::count;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};
use crate::{disk, json, walk};

/// Where a game goes when another takes its place. An event counts nothing in a hidden folder.
const REPLACED: &str = ".replaced";

/// Take in the games and score slips that players send, and say what is missing
///
/// Each is copied into the event's folder, unless it is in conflict or lacks a listed key's signature.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event collect siege ~/Downloads
  provost event collect siege        # only what is missing")]
pub struct Collect {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Sealed games under any name, or folders that hold some
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also take those that are unsigned or in conflict
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Collect {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut page = Page::default();
        let done = self.collect(&mut page);
        if let Some(failure) = done.as_ref().err().filter(|_| self.json) {
            json::refused(&mut page, failure.file.as_ref(), &failure.refusal);
        }
        terminal.print(&page);
        done
    }

    fn collect(&self, page: &mut Page) -> Result<(), Failure> {
        let edit = Edit::open(&self.folder)?;
        let event = edit.event(self.jobs)?;
        let files = self.offered()?;
        // A folder's name, such as round-2, says nothing of what was sent to it.
        let games = folder::each_game(&files, self.jobs, |entry| {
            let own = entry.path.file_name().unwrap_or_default().to_string_lossy();
            event.setup().examine(&own, entry.readable().and_then(sealed))
        })?;
        let mut intake = Intake::new(&event, self.force);
        let receipts = intake.take(games);
        for (at, receipt) in &receipts {
            self.file(&files[*at].path, receipt)?;
            page.exit = page.exit.max(match receipt.status {
                Status::Unreadable => Exit::Unreadable,
                Status::Unsigned | Status::Conflict if receipt.destination.is_none() => Exit::Found,
                _ => Exit::Clean,
            });
        }
        let receipts: Vec<(&Path, &Receipt)> =
            receipts.iter().map(|(at, receipt)| (&*files[*at].path, receipt)).collect();
        if self.json {
            json::print(page, &object(&receipts, &intake.missing()));
        } else {
            show(page, &event, &receipts, &intake.missing());
        }
        Ok(())
    }

    fn offered(&self) -> Result<Vec<walk::Entry>, Failure> {
        let home = self.folder.canonicalize().map_err(disk::unreadable).in_file(&self.folder)?;
        let is_inside =
            |path: &&PathBuf| path.canonicalize().is_ok_and(|path| path.starts_with(&home));
        if let Some(path) = self.paths.iter().find(is_inside) {
            let help =
                "every sealed game there counts as it is, so keep what players send elsewhere";
            return Err(Diagnostic::new("it is in the event's own folder").help(help))
                .in_file(path);
        }
        if self.paths.iter().any(|path| disk::is_stdin(path)) {
            return Err(
                Diagnostic::new("games are collected from files, not from standard input").into()
            );
        }
        // A folder with nothing in it yet is no mistake.
        let is_a_game =
            |entry: &walk::Entry| !is_inside(&&entry.path) && fs::read_dir(&entry.path).is_err();
        Ok(walk::logs(&self.paths).filter(is_a_game).collect())
    }

    /// Keeps a copy of the game that goes, so that nothing is lost.
    fn file(&self, source: &Path, receipt: &Receipt) -> Result<(), Failure> {
        let Some(destination) = &receipt.destination else { return Ok(()) };
        let (bytes, destination) = (sealed(source).in_file(source)?, self.folder.join(destination));
        let old = receipt.replaces.as_ref().map(|old| self.folder.join(old));
        if let Some(old) = &old {
            let name = old.file_name().unwrap_or_default().to_string_lossy();
            let mut places =
                (1..).map(|nth| self.folder.join(REPLACED).join(format!("{nth}-{name}")));
            let aside = places.find(|place| place.symlink_metadata().is_err()).unwrap_or_default();
            put(&aside, &sealed(old).in_file(old)?, false)?;
        }
        put(&destination, &bytes, old.as_ref() == Some(&destination))?;
        match old.filter(|old| *old != destination) {
            Some(old) => fs::remove_file(&old).map_err(disk::unwritable).in_file(&old),
            None => Ok(()),
        }
    }
}

fn put(path: &Path, bytes: &[u8], force: bool) -> Result<(), Failure> {
    disk::make_folder(disk::folder_of(path))
        .and_then(|()| disk::write(path, bytes, force))
        .in_file(path)
}

fn sealed(path: &Path) -> Result<Vec<u8>, Refusal> {
    let bytes = disk::read_file(disk::open(path).map_err(disk::unreadable)?, limits::FILE_BYTES)
        .map_err(disk::unreadable)?;
    match provost_log::is_sealed(&bytes) {
        true => Ok(bytes),
        false => Err(Diagnostic::new(
            "it isn't a sealed game: export it from the app, or see `provost seal`",
        )
        .into()),
    }
}

fn word(status: Status) -> String {
    json!(status).as_str().unwrap_or_default().to_owned()
}

fn object(receipts: &[(&Path, &Receipt)], missing: &[&Pairing]) -> serde_json::Value {
    let files = receipts.iter().map(|(path, receipt)| {
        json!({
            "file": path.to_string_lossy(), "status": receipt.status, "taken": receipt.destination,
            "result": receipt.pairing.as_ref().map(Pairing::to_json), "remarks": receipt.remarks,
        })
    });
    json!({ "files": Vec::from_iter(files), "missing": Vec::from_iter(missing.iter().map(|pairing| pairing.to_json())) })
}

fn show(page: &mut Page, event: &Event, receipts: &[(&Path, &Receipt)], missing: &[&Pairing]) {
    let place = |pairing: &Pairing| {
        let paired = event
            .round(pairing.round)
            .iter()
            .find(|own| own.players().all(|id| pairing.players().any(|other| other == id)));
        output::place(paired.unwrap_or(pairing))
    };
    let (mut known, mut taken, mut left) = (0, 0, 0);
    for (path, receipt) in receipts {
        *match (receipt.status, &receipt.destination) {
            (Status::Known, _) => &mut known,
            (_, Some(_)) => &mut taken,
            (_, None) => &mut left,
        } += 1;
        if receipt.status == Status::Known {
            continue;
        }
        // A verdict on the play would read as a second opinion of a file that is turned away.
        let is_refused = receipt.status == Status::Conflict || receipt.destination.is_none();
        let what = receipt.pairing.as_ref().map(|pairing| match is_refused {
            true => format!("{}  {pairing}  ", place(pairing)),
            false => format!("{}  {pairing}: {}  ", place(pairing), output::basis(pairing)),
        });
        page.line(format!(
            "{:<10}  {}({})",
            word(receipt.status),
            what.unwrap_or_default(),
            name(path)
        ));
        receipt.remarks.iter().for_each(|remark| page.line(format!("{:12}{remark}", "")));
        if receipt.status != Status::New && receipt.status != Status::Updated {
            page.line(format!(
                "{:12}{}",
                "",
                if receipt.destination.is_some() { "taken all the same" } else { "left out" }
            ));
        }
    }
    missing.iter().for_each(|pairing| {
        page.line(format!("missing     {}  {pairing}", output::place(pairing)))
    });
    page.line(format!(
        "{}: {taken} taken, {known} in already, {left} left out",
        count(receipts.len(), "file")
    ));
    page.line(output::to_come(missing.len()));
}
