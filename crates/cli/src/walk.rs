//! Finding the logs under the paths that were given.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Game, Refusal};
use walkdir::{DirEntry, WalkDir};

use crate::disk;

/// A log to read, or what stood in the way of one.
pub struct Entry {
    pub path: PathBuf,
    fault: Option<String>,
}

impl Entry {
    pub fn load(&self) -> Result<Game, Refusal> {
        disk::load(self.readable()?)
    }

    pub fn readable(&self) -> Result<&Path, Refusal> {
        match &self.fault {
            Some(fault) => Err(Diagnostic::new(fault).into()),
            None => Ok(&self.path),
        }
    }
}

/// Every log, in path order. Folders are read as they are reached.
pub fn logs(paths: &[PathBuf]) -> impl Iterator<Item = Entry> {
    let mut paths = paths.to_vec();
    paths.sort();
    paths.dedup();
    paths.into_iter().flat_map(|path| -> Box<dyn Iterator<Item = Entry>> {
        if disk::is_stdin(&path) || !path.is_dir() {
            return Box::new([Entry { path, fault: None }].into_iter());
        }
        let walk = WalkDir::new(&path).follow_links(true).sort_by_file_name();
        let mut found = walk.into_iter().filter_map(entry).peekable();
        let none = "this folder has no .game or .replay files";
        let empty = found.peek().is_none().then(|| Entry { path, fault: Some(none.to_owned()) });
        Box::new(found.chain(empty))
    })
}

fn entry(found: walkdir::Result<DirEntry>) -> Option<Entry> {
    let found = match found {
        Ok(found) => found,
        Err(error) => {
            let path = error.path()?.to_owned();
            // A link back to a folder above has no cause: its logs are being read anyway.
            let cause = error.io_error().filter(|_| is_named_as_log(&path) || path.is_dir());
            let Some(cause) = cause else {
                tracing::info!(?path, "skipping a link that leads nowhere new");
                return None;
            };
            return Some(Entry { path, fault: Some(format!("can't be read: {cause}")) });
        }
    };
    let (kind, path) = (found.file_type(), found.into_path());
    if kind.is_file() {
        (is_named_as_log(&path) || starts_sealed(&path)).then_some(Entry { path, fault: None })
    } else {
        let fault = Some("can't be read: it isn't a regular file".to_owned());
        (!kind.is_dir() && is_named_as_log(&path)).then_some(Entry { path, fault })
    }
}

/// Whether a walk would take the file for a log.
pub fn is_log(path: &Path) -> bool {
    is_named_as_log(path) || path.is_file() && starts_sealed(path)
}

fn is_named_as_log(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("game") || extension.eq_ignore_ascii_case("replay")
}

pub fn starts_sealed(path: &Path) -> bool {
    let mut start = [0; 8];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && provost_log::is_sealed(&start)
}
