//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use provost_audit::disk::{Disk, open, read_all, read_file};
use provost_audit::{Diagnostic, Game, Refusal};
use provost_engine::Ruleset;
use provost_log::{Limit, limits};

use crate::lock::lock;
use crate::terminal::{Failure, InFile};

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

/// A file of Provost's own, which must be a regular one.
pub fn read_text(path: &Path, limit: Limit) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&read_file(open(path)?, limit)?).into_owned())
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

/// The rules that `--to` gives a game, if it is there.
pub fn rules_under(game: &Game, to: Option<&str>) -> Result<Option<Ruleset>, Refusal> {
    to.map(|name| game.rules_under(&provost_audit::pack(name, &Disk)?)).transpose()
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

/// Writes files under a folder, or none of them if one is in the way.
pub fn write_all(folder: &Path, files: &[(&str, &[u8])], force: bool) -> Result<(), Failure> {
    let paths = || files.iter().map(|it| folder.join(it.0));
    if let Some(taken) = paths().find(|it| !force && it.symlink_metadata().is_ok()) {
        return Err(already_exists()).in_file(&taken);
    }
    for path in paths() {
        let folder = folder_of(&path);
        make_folder(folder).in_file(folder)?;
    }
    paths().zip(files).try_for_each(|(path, it)| write(&path, it.1, force).in_file(&path))
}

pub fn make_folder(path: &Path) -> Result<(), Refusal> {
    let cant = |error| Diagnostic::new(format!("can't be made a folder: {error}")).into();
    fs::create_dir_all(path).map_err(cant)
}

/// As [`write`], for more than memory should hold.
pub fn write_from(path: &Path, bytes: impl Read, force: bool) -> Result<(), Refusal> {
    let _lock = lock_old(path, force)?;
    replace(path, bytes, force, Access::Usual).map_err(unwritable)
}

/// As [`write`], for a file that the caller has kept other writers from. It keeps its permissions,
/// and through a link it is the file that changes.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<(), Refusal> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let access = fs::metadata(&path).map_or(Access::Usual, |old| Access::As(old.permissions()));
    replace(&path, bytes, true, access).map_err(unwritable)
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
pub struct LockedFile {
    path: PathBuf,
    file: File,
}

impl LockedFile {
    pub fn read(path: &Path, limit: Limit) -> Result<(LockedFile, Vec<u8>), Refusal> {
        let read = || {
            // Through a link, it is the file that changes.
            let path = fs::canonicalize(path)?;
            let file = lock(&path, File::options().read(true))?;
            let bytes = read_all(&file, 0, limit)?;
            Ok((LockedFile { path, file }, bytes))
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
