//! The file that is being recorded: locked, only ever appended to, and synced.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Refusal};
use provost_log::limits;

use crate::disk;
use crate::lock::lock;
use crate::terminal::name;

pub struct Journal {
    path: PathBuf,
    file: File,
    /// The bytes that are known to be on disk.
    length: usize,
    is_new: bool,
}

impl Journal {
    /// Opens or makes the file, and gives what it holds.
    pub fn open(path: &Path) -> Result<(Journal, Vec<u8>), Refusal> {
        // Past a limit on file size, a write should fail as on a full disk, and not kill us.
        #[cfg(unix)]
        let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
        let is_new = path.symlink_metadata().is_err();
        let file = lock(path, File::options().read(true).write(true).create(true));
        let file = file.map_err(disk::unwritable)?;
        let bytes = disk::read_all(&file, 0, limits::FILE_BYTES).map_err(disk::unreadable)?;
        disk::sync_name(path);
        Ok((Journal { path: path.to_owned(), file, length: bytes.len(), is_new }, bytes))
    }

    /// Cuts off whatever `old` has beyond `intact`, once that is safe in a file beside this one.
    pub fn trim(&mut self, old: &[u8], intact: &[u8]) -> Result<Option<PathBuf>, Refusal> {
        // A file cut inside its first bytes has less than a new one.
        let keep = intact.len().min(old.len());
        if keep == old.len() {
            return Ok(None);
        }
        let mut names = (1..).map(|number| self.path.with_added_extension(format!("torn{number}")));
        let saved = names.find(|it| it.symlink_metadata().is_err()).unwrap_or_default();
        disk::write(&saved, &old[keep..], false).map_err(|why| {
            Diagnostic::new(format!("has a torn end, and {} {why}", name(&saved)))
        })?;
        disk::sync_name(&saved);
        self.file
            .set_len(keep as u64)
            .and_then(|()| self.file.sync_all())
            .map_err(disk::unwritable)?;
        self.length = keep;
        Ok(Some(saved))
    }

    /// Makes the file hold all of `bytes`, of which it has the start.
    pub fn catch_up(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() == self.length {
            return Ok(());
        }
        let mut append = || {
            self.file.seek(SeekFrom::Start(self.length as u64))?;
            self.file.write_all(&bytes[self.length..])?;
            self.file.sync_all()
        };
        // If even this fails, the part that was written is a torn end for the next run.
        append().inspect_err(|_| _ = self.file.set_len(self.length as u64))?;
        self.length = bytes.len();
        Ok(())
    }
}

impl Drop for Journal {
    /// A file that was made for nothing isn't left behind.
    fn drop(&mut self) {
        if self.is_new && self.length == 0 {
            let _ = fs::remove_file(&self.path);
        }
    }
}
