//! Reading real files, within limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use provost_log::Limit;

use crate::Files;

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

pub fn read_file(file: File, limit: Limit) -> io::Result<Vec<u8>> {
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
