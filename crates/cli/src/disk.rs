//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use provost_audit::{Diagnostic, Files, Game, Refusal};
use provost_engine::Ruleset;
use provost_log::{Limit, limits};

/// The files that a log names.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        // Merely opening a pipe can wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it isn't a regular file"));
        }
        read_file(path, limit)
    }
}

fn read_file(path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    limit.check(size).map_err(io::Error::other)?;
    read_all(file, size, limit)
}

fn read_all(from: impl Read, expected: usize, limit: Limit) -> io::Result<Vec<u8>> {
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
        read_file(path, limit)
    };
    bytes.map_err(|error| Diagnostic::new(format!("can't be read: {error}")).into())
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
    replace(path, bytes, force).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => already_exists().into(),
        _ => Diagnostic::new(format!("can't be written: {error}")).into(),
    })
}

pub fn already_exists() -> Diagnostic {
    Diagnostic::new("already exists").help("add --force to replace it")
}

fn replace(path: &Path, bytes: &[u8], force: bool) -> io::Result<()> {
    // Renaming over a device or a pipe would destroy it.
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return Err(io::Error::other("it isn't a regular file"));
    }
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::metadata(folder)?;
    // Made as any new file is, since a temporary one would be private.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".provost-").make_in(folder, create)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    if force { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}
