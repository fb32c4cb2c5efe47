//! Files, which cross to the app as text.

use std::io;
use std::path::Path;

use base64ct::{Base64, Encoding};
use provost_audit::{Diagnostic, Files, Refusal};
use provost_log::Limit;
use serde::{Deserialize, Serialize};

/// In Base64.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bytes(String);

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct File {
    pub name: String,
    pub bytes: Bytes,
}

impl Bytes {
    pub fn of(bytes: &[u8]) -> Bytes {
        Bytes(Base64::encode_string(bytes))
    }

    pub fn read(&self) -> Result<Vec<u8>, Refusal> {
        Base64::decode_vec(&self.0).map_err(|_| Diagnostic::new("these bytes are damaged").into())
    }

    pub fn seed(&self) -> Result<[u8; 32], Refusal> {
        self.read()?.try_into().map_err(|_| Diagnostic::new("a seed has 32 bytes").into())
    }
}

/// Files that were picked together. A phone doesn't tell of folders, so only names count.
pub struct Folder<'a>(pub &'a [File]);

impl Files for Folder<'_> {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| path.file_name() == Some(file.name.as_ref()));
        let missing = || io::Error::new(io::ErrorKind::NotFound, "pick it along with this file");
        let bytes = file.ok_or_else(missing)?.bytes.read().map_err(io::Error::other)?;
        limit.check(bytes.len()).map_err(io::Error::other)?;
        Ok(bytes)
    }
}
