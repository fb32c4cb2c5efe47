//! Keeping a second writer away from a file.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use same_file::Handle;

/// Enough to outlast a `sign` or two, but not a recording.
const TRIES: usize = 50;
const PAUSE: Duration = Duration::from_millis(20);

/// Opens a regular file and locks it until it is dropped, or the process dies.
pub fn lock(path: &Path, options: &OpenOptions) -> io::Result<File> {
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return Err(io::Error::other("it isn't a regular file"));
    }
    for _ in 0..TRIES {
        let file = options.open(path)?;
        match file.try_lock() {
            // The last holder may have renamed a new file over this one.
            Ok(()) if Handle::from_file(file.try_clone()?)? != Handle::from_path(path)? => {}
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::new(io::ErrorKind::ResourceBusy, "it is locked: another Provost is writing it"))
}
