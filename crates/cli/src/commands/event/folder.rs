//! Reading an event's folder, or a published site.

use std::collections::BTreeSet;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use provost_audit::{Files, Refusal};
use provost_log::{Limit, PublicKey, limits};
use provost_tournament::{Event, Finding, Gravity, MANIFEST, Played, Site};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::batch::{thread_pool, threads};
use crate::disk::{self, Disk};
use crate::progress::Progress;
use crate::terminal::{Failure, InFile};
use crate::walk::starts_sealed;

/// The paths of everything but folders, from `root` and with `/` between their parts.
fn names(
    root: &Path,
    walk: impl Iterator<Item = walkdir::Result<DirEntry>>,
) -> Result<BTreeSet<String>, Refusal> {
    if !root.metadata().map_err(disk::unreadable)?.is_dir() {
        return Err(disk::unreadable(io::Error::other("it isn't a folder")));
    }
    let mut names = BTreeSet::new();
    for entry in walk {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => match error.path() {
                // A link that leads nowhere is reported if anything tries to read it.
                Some(path) if path.is_symlink() => path.to_owned(),
                _ => return Err(disk::unreadable(io::Error::other(error))),
            },
        };
        let parts = path.strip_prefix(root).unwrap_or(&path).iter().map(|it| it.to_string_lossy());
        names.insert(parts.collect::<Vec<_>>().join("/"));
    }
    Ok(names)
}

pub fn site_names(site: &Path) -> Result<BTreeSet<String>, Refusal> {
    names(site, WalkDir::new(site).into_iter())
}

/// An event's folder, and what is odd about the files in it.
pub fn event(folder: &Path, jobs: Option<NonZeroUsize>) -> Result<(Event, Vec<Finding>), Failure> {
    // A site that was published inside the folder has a copy of every game.
    let is_own = |it: &DirEntry| {
        let is_hidden = it.file_name().to_string_lossy().starts_with('.');
        it.depth() == 0 || !is_hidden && !it.path().join(MANIFEST).is_file()
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_own);
    let names = names(folder, walk).in_file(folder)?;
    let ends_in = |name: &str, kind| {
        Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case(kind))
    };
    let is_sealed = |name: &&String| {
        let path = folder.join(name);
        ends_in(name, "replay") || path.is_file() && starts_sealed(&path)
    };
    let (sealed, rest): (Vec<&String>, Vec<_>) = names.iter().partition(is_sealed);
    let games = replay(&sealed, jobs, |name| {
        Played::read(
            name,
            Disk.read(&folder.join(name), limits::FILE_BYTES).map_err(disk::unreadable),
        )
    })?;
    let stem = |name: &String| Path::new(name).file_stem().map(PathBuf::from);
    let stems: BTreeSet<_> = sealed.iter().map(|it| stem(it)).collect();
    let unread = rest.iter().filter(|it| ends_in(it, "csv") && !it.contains('/'));
    let unread = unread.filter(|_| !folder.join("results.csv").exists()).map(|name| {
        Finding::new(Gravity::Warning, "unread", "results are read only from `results.csv`")
            .at(*name)
    });
    let unsealed =
        rest.iter().filter(|it| ends_in(it, "game") && !stems.contains(&stem(it))).map(|name| {
            Finding::new(
                Gravity::Warning,
                "unsealed",
                "only a sealed game counts: see `provost seal`",
            )
            .at(*name)
        });
    Ok((Event::read(folder, &Disk, games).in_file(folder)?, unsealed.chain(unread).collect()))
}

pub fn replay<T: Sync>(
    all: &[T],
    jobs: Option<NonZeroUsize>,
    read: impl Fn(&T) -> Played + Sync,
) -> Result<Vec<Played>, Failure> {
    let progress = Progress::new("games", || all.len());
    on_threads(all.len(), jobs, || all.par_iter().map(|it| progress.step(|| read(it))).collect())
}

/// Does work on so many games, with no more threads than `--jobs` allows.
pub fn on_threads<T: Send>(
    games: usize,
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Failure> {
    Ok(thread_pool(threads(jobs).min(games.max(1)))?.install(work))
}

/// A site is a stranger's, and a link in it could lead to the reader's own files.
struct NoLinks;

impl Files for NoLinks {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        match path.is_symlink() {
            true => Err(io::Error::other("it is a link")),
            false => Disk.read(path, limit),
        }
    }
}

pub fn site(path: &Path, key: &PublicKey) -> Result<Site, Failure> {
    site_names(path).and_then(|names| Site::open(path, &names, &NoLinks, key)).in_file(path)
}
