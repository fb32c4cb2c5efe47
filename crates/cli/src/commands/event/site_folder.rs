//! Putting a site in its place, so that a kill at any moment leaves the old one or the new.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use provost_tournament::Manifest;

use crate::disk;
use crate::lock::lock;

/// A site's place, and a locked folder beside it to build in.
pub struct SiteFolder {
    site: PathBuf,
    scratch: PathBuf,
    /// The files that have been written so far.
    manifest: Mutex<Manifest>,
    _lock: File,
}

impl SiteFolder {
    /// Also clears up after a publication that was killed.
    pub fn claim(site: &Path) -> io::Result<SiteFolder> {
        let site = site.canonicalize().or_else(|_| std::path::absolute(site))?;
        let mut name = OsString::from(".provost-");
        name.push(site.file_name().unwrap_or_default());
        let scratch = site.with_file_name(name);
        fs::create_dir_all(&scratch)?;
        let _lock = lock(&scratch.join("lock"), File::options().write(true).create(true))?;
        let folder = SiteFolder { site, scratch, manifest: Mutex::default(), _lock };
        folder.restore()?;
        for left in ["new", "old"].map(|name| folder.scratch.join(name)) {
            if left.exists() {
                fs::remove_dir_all(left)?;
            }
        }
        Ok(folder)
    }

    /// Without links.
    pub fn path(&self) -> &Path {
        &self.site
    }

    pub fn manifest(&self) -> MutexGuard<'_, Manifest> {
        self.manifest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file of the new site.
    pub fn open(&self, name: &str) -> io::Result<File> {
        File::open(self.scratch.join("new").join(name))
    }

    /// Writes a file of the new site, in place of any other of that name, and lists it.
    pub fn stream(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<()> {
        let path = self.scratch.join("new").join(name);
        fs::create_dir_all(disk::folder_of(&path))?;
        let mut file = BufWriter::new(File::create(&path)?);
        fill(&mut file)?;
        file.into_inner()?.sync_all()?;
        disk::sync_name(&path);
        self.manifest().add(name, self.open(name)?)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.stream(name, |file| file.write_all(bytes.as_ref()))
    }

    /// Puts the new site in its place.
    pub fn finish(&self) -> io::Result<()> {
        let new = self.scratch.join("new");
        if !self.site.exists() {
            fs::rename(&new, &self.site)?;
        } else if exchange(&new, &self.site).is_err() {
            // Where folders can't swap places, a kill between these leaves `restore` the old site.
            fs::rename(&self.site, self.scratch.join("old"))?;
            fs::rename(&new, &self.site)?;
        }
        disk::sync_name(&self.site);
        Ok(())
    }

    fn restore(&self) -> io::Result<()> {
        let old = self.scratch.join("old");
        if old.exists() && !self.site.exists() { fs::rename(old, &self.site) } else { Ok(()) }
    }
}

impl Drop for SiteFolder {
    fn drop(&mut self) {
        if self.restore().is_ok() {
            let _ = fs::remove_dir_all(&self.scratch);
        }
    }
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
