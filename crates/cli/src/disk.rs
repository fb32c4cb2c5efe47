//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Files, Game, Refusal};
use provost_engine::Ruleset;
use provost_log::{Limit, limits};

use crate::lock::lock;

/// The files that a log names.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        read_file(open(path)?, limit)
    }
}

/// Opens a regular file. Merely opening a pipe can wait for ever.
pub fn open(path: &Path) -> io::Result<File> {
    match fs::metadata(path)?.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it isn't a regular file")),
    }
}

fn read_file(file: File, limit: Limit) -> io::Result<Vec<u8>> {
    let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    limit.check(size).map_err(io::Error::other)?;
    read_all(file, size, limit)
}

pub fn read_all(from: impl Read, expected: usize, limit: Limit) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    from.take(limit.most as u64 + 1).read_to_end(&mut bytes)?;
    limit.check(bytes.len()).map_err(io::Error::other)?;
    Ok(bytes)
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file that the user named, which may be `-` or a pipe.
pub fn read(path: &Path, limit: Limit) -> Result<Vec<u8>, Refusal> {
    let bytes = if is_stdin(path) {
        read_all(io::stdin().lock(), 0, limit)
    } else if path.is_dir() {
        Err(io::Error::other("it is a folder, and this command takes one file"))
    } else {
        File::open(path).and_then(|file| read_file(file, limit))
    };
    bytes.map_err(unreadable)
}

pub fn unreadable(error: io::Error) -> Refusal {
    Diagnostic::new(format!("can't be read: {error}")).into()
}

pub fn load(path: &Path) -> Result<Game, Refusal> {
    let bytes = read(path, limits::FILE_BYTES)?;
    tracing::info!(?path, bytes = bytes.len(), "loading");
    provost_audit::load(&bytes, path, &Disk)
}

/// The ruleset that `--rules` names.
pub fn ruleset(name: Option<&str>) -> Result<Option<Ruleset>, Refusal> {
    name.map(|name| provost_audit::ruleset(name, &Disk)).transpose()
}

/// The game under the ruleset of `--rules`, if there is one.
pub fn judged_by(game: Game, ruleset: Option<&Ruleset>) -> Result<Game, Refusal> {
    match ruleset {
        Some(ruleset) => game.judged_by(ruleset),
        None => Ok(game),
    }
}

/// Writes the whole file or none of it.
pub fn write(path: &Path, bytes: &[u8], force: bool) -> Result<(), Refusal> {
    write_from(path, bytes, force)
}

/// As [`write`], for more than memory should hold.
pub fn write_from(path: &Path, bytes: impl Read, force: bool) -> Result<(), Refusal> {
    let _lock = lock_old(path, force)?;
    replace(path, bytes, force, Access::Usual).map_err(unwritable)
}

/// As [`write`], for a file that only its owner may read.
pub fn write_private(path: &Path, bytes: &[u8], force: bool) -> Result<(), Refusal> {
    let _lock = lock_old(path, force)?;
    replace(path, bytes, force, Access::Private).map_err(unwritable)
}

/// A file that is being recorded must not be replaced under its writer.
fn lock_old(path: &Path, force: bool) -> Result<Option<File>, Refusal> {
    match force.then(|| lock(path, File::options().read(true))) {
        Some(Err(error)) if error.kind() == io::ErrorKind::ResourceBusy => Err(unwritable(error)),
        other => Ok(other.and_then(Result::ok)),
    }
}

pub fn unwritable(error: io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::AlreadyExists => already_exists().into(),
        _ => Diagnostic::new(format!("can't be written: {error}")).into(),
    }
}

pub fn already_exists() -> Diagnostic {
    Diagnostic::new("already exists").help("add --force to replace it")
}

/// A file that nobody else writes between its being read and replaced.
pub struct Held {
    path: PathBuf,
    file: File,
}

impl Held {
    pub fn read(path: &Path, limit: Limit) -> Result<(Held, Vec<u8>), Refusal> {
        let read = || {
            // Through a link, it is the file that changes.
            let path = fs::canonicalize(path)?;
            let file = lock(&path, File::options().read(true))?;
            let bytes = read_all(&file, 0, limit)?;
            Ok((Held { path, file }, bytes))
        };
        read().map_err(unreadable)
    }

    pub fn replace(self, bytes: &[u8]) -> Result<(), Refusal> {
        let access = Access::As(self.file.metadata().map_err(unwritable)?.permissions());
        replace(&self.path, bytes, true, access).map_err(unwritable)
    }
}

enum Access {
    Usual,
    Private,
    As(fs::Permissions),
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a new name last through a power cut. Not every system can, which is no reason to stop.
pub fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn replace(path: &Path, mut bytes: impl Read, force: bool, access: Access) -> io::Result<()> {
    // Renaming over a device or a pipe would destroy it.
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return Err(io::Error::other("it isn't a regular file"));
    }
    let folder = folder_of(path);
    fs::metadata(folder)?;
    let mut builder = tempfile::Builder::new();
    let builder = builder.prefix(".provost-");
    let mut file = match access {
        // A temporary file is private from the start.
        Access::Private => builder.tempfile_in(folder),
        _ => builder.make_in(folder, |path| File::create_new(path)),
    }?;
    if let Access::As(permissions) = access {
        file.as_file().set_permissions(permissions)?;
    }
    io::copy(&mut bytes, file.as_file_mut())?;
    file.as_file().sync_all()?;
    if force { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}
