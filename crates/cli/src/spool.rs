//! A file that is written whole at the end, and that waits on disk until then.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use provost_audit::Diagnostic;

use crate::disk;
use crate::terminal::{Failure, InFile};

pub struct Spool {
    path: PathBuf,
    force: bool,
    /// The first error stays.
    body: io::Result<BufWriter<File>>,
}

impl Spool {
    /// Fails now, before any work, if the file couldn't be written.
    pub fn new(path: &Path, force: bool) -> Result<Spool, Failure> {
        if disk::is_stdin(path) {
            return Err(Diagnostic::new("this is written to a file, so `-` won't do").into());
        }
        if crate::walk::is_log(path) {
            let error =
                Diagnostic::new("is a log's name, and this would write something else there");
            return Err(error.help("write to another file")).in_file(path);
        }
        if !force && path.exists() {
            return Err(disk::already_exists()).in_file(path);
        }
        let body =
            tempfile::tempfile_in(disk::folder_of(path)).map_err(disk::unwritable).in_file(path)?;
        Ok(Spool { path: path.to_owned(), force, body: Ok(BufWriter::new(body)) })
    }

    pub fn add(&mut self, text: &str) {
        if let Some(Err(error)) = self.body.as_mut().ok().map(|it| it.write_all(text.as_bytes())) {
            self.body = Err(error);
        }
    }

    /// Writes the file, with text before and after all that was added.
    pub fn finish(self, before: &str, after: &str) -> Result<(), Failure> {
        let body = self.body.and_then(|body| {
            let mut file = body.into_inner()?;
            file.rewind().map(|()| file)
        });
        let whole = body.map(|body| before.as_bytes().chain(body).chain(after.as_bytes()));
        let whole = whole.map_err(disk::unwritable).in_file(&self.path)?;
        disk::write_from(&self.path, whole, self.force).in_file(&self.path)
    }
}
