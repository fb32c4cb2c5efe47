//! Reading an event's folder, or a published site.

use std::collections::BTreeSet;
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use provost_audit::{Files, Refusal};
use provost_log::{Limit, PublicKey, limits};
use provost_tournament::{
    BUNDLE_BYTES, Event, Finding, Gravity, MANIFEST, Memo, SHEET, SITE_FILE_BYTES, Setup, Site,
};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::batch::{thread_pool, threads};
use crate::disk::{self, Disk};
use crate::litter::is_harmless_litter;
use crate::progress::Progress;
use crate::terminal::{Failure, InFile};
use crate::walk::{self, Obstacle, starts_sealed, stem_as};

const MEMO: &str = ".examined";

/// Which of an event's games to replay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replays {
    All,
    /// Those that the folder has no memo of.
    New,
    /// The same, and the memo is brought up to date.
    NewAndNote,
}

fn check_is_folder(path: &Path) -> Result<(), Refusal> {
    match path.metadata().map_err(disk::unreadable)?.is_dir() {
        true => Ok(()),
        false => Err(disk::unreadable(io::Error::other("it isn't a folder"))),
    }
}

/// The path from `root`, with `/` between its parts.
fn name_in(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|it| it.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// The names of everything but folders and litter.
pub fn site_names(site: &Path) -> Result<BTreeSet<String>, Refusal> {
    check_is_folder(site)?;
    let files = WalkDir::new(site).into_iter();
    let is_passed_over =
        |entry: &DirEntry| entry.file_type().is_dir() || is_harmless_litter(entry.path());
    let files = files.filter(|found| !found.as_ref().is_ok_and(is_passed_over));
    let names = files.map(|it| it.map(|it| name_in(site, it.path())));
    names.collect::<Result<_, _>>().map_err(|it| disk::unreadable(io::Error::other(it)))
}

/// The names of an event's files, and a finding for each place that could hide more.
fn event_names(folder: &Path) -> Result<(BTreeSet<String>, Vec<Finding>), Refusal> {
    check_is_folder(folder)?;
    // A site that was published inside the folder has a copy of every game.
    let is_own = |it: &DirEntry| {
        let is_hidden = it.file_name().to_string_lossy().starts_with('.');
        it.depth() == 0 || !is_hidden && !it.path().join(MANIFEST).is_file()
    };
    let (mut names, mut findings) = (BTreeSet::new(), Vec::new());
    for found in walk::tree(folder, is_own) {
        match found {
            Ok(found) if found.file_type().is_dir() => {}
            Ok(found) => _ = names.insert(name_in(folder, found.path())),
            // It is reported if anything tries to read it.
            Err(link) if link.is_dead_link() => _ = names.insert(name_in(folder, &link.path)),
            Err(Obstacle { path, cause }) => {
                let message = format!("games may be missing, as this can't be read: {cause}");
                let place = Some(name_in(folder, &path)).filter(|it| !it.is_empty());
                let finding = Finding::new(Gravity::Unreadable, "unreadable", message);
                findings.push(finding.at(place.as_deref().unwrap_or(".")));
            }
        }
    }
    Ok((names, findings))
}

/// An event's folder with its saved pairings recomputed, and all that is found about it.
pub fn audited(
    folder: &Path,
    files: &dyn Files,
    jobs: Option<NonZeroUsize>,
) -> Result<(Event, Vec<Finding>), Failure> {
    let (mut event, mut findings) =
        event_in(folder, || Setup::read(folder, files), jobs, Replays::All)?;
    event.recompute_pairings();
    findings.extend_from_slice(event.findings());
    Ok((event, findings))
}

/// An event's folder, and what is odd about the files in it. `setup` reads all but the games.
pub fn event_in(
    folder: &Path,
    setup: impl FnOnce() -> Result<Setup, Refusal>,
    jobs: Option<NonZeroUsize>,
    replays: Replays,
) -> Result<(Event, Vec<Finding>), Failure> {
    let (names, mut findings) = event_names(folder).in_file(folder)?;
    let ends_in = |name: &str, kind| stem_as(Path::new(name), kind).is_some();
    let is_sealed = |name: &&String| ends_in(name, "replay") || starts_sealed(&folder.join(name));
    let (sealed, rest): (Vec<&String>, Vec<_>) = names.iter().partition(is_sealed);
    let setup = setup().in_file(folder)?;
    let memo =
        (replays != Replays::All).then(|| Disk.read(&folder.join(MEMO), SITE_FILE_BYTES).ok());
    let memo = memo.flatten().map(|bytes| Memo::read(&bytes, &setup)).unwrap_or_default();
    let games = each_game(&sealed, jobs, |name| {
        memo.examine(
            &setup,
            name,
            Disk.read(&folder.join(name), limits::FILE_BYTES).map_err(disk::unreadable),
        )
    })?;
    if let Some(text) =
        (replays == Replays::NewAndNote).then(|| memo.renewed(&setup, &games)).flatten()
    {
        // Without it the next command is only slower.
        let _ = disk::write(&folder.join(MEMO), text.as_bytes(), true);
    }
    let stems: BTreeSet<_> = sealed.iter().filter_map(|name| Path::new(name).file_stem()).collect();
    let is_unsealed = |name: &&&String| {
        stem_as(Path::new(name), "game").is_some_and(|stem| !stems.contains(stem))
    };
    let unread = rest.iter().filter(|it| ends_in(it, "csv") && !it.contains('/'));
    let unread = unread.filter(|_| !folder.join(SHEET).exists()).map(|name| {
        Finding::new(Gravity::Warning, "unread", "results are read only from `results.csv`")
            .at(*name)
    });
    let unsealed = rest.iter().filter(is_unsealed).map(|name| {
        Finding::new(Gravity::Warning, "unsealed", "only a sealed game counts: see `provost seal`")
            .at(*name)
    });
    findings.extend(unsealed.chain(unread));
    Ok((setup.finish(games).in_file(folder)?, findings))
}

/// Does the same work for each game, on no more threads than `--jobs` allows.
pub fn each_game<T: Sync, R: Send>(
    all: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
) -> Result<Vec<R>, Failure> {
    let (progress, pool) =
        (Progress::new("games", || all.len()), thread_pool(threads(jobs).min(all.len().max(1)))?);
    Ok(pool.install(|| all.par_iter().map(|game| progress.step(|| work(game))).collect()))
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

/// A site's folder, or its one file.
pub fn site(path: &Path, key: &PublicKey) -> Result<Site, Failure> {
    match path.is_file() {
        true => Disk
            .read(path, BUNDLE_BYTES)
            .map_err(disk::unreadable)
            .and_then(|bytes| Site::unpack(bytes, key)),
        false => {
            site_names(path).and_then(|names| Site::open(path, &names, Box::new(NoLinks), key))
        }
    }
    .in_file(path)
}

/// A site's event, worked out afresh.
pub fn recheck(site: &Site, path: &Path, jobs: Option<NonZeroUsize>) -> Result<Event, Failure> {
    let setup = site.setup().in_file(path)?;
    let games = each_game(&site.game_names(), jobs, |name| setup.examine(name, site.read(name)))?;
    site.conclude(setup, games).in_file(path)
}
