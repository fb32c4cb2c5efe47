//! A publication as one file: a zip archive of everything but the pages.
//!
//! The site's manifest lists the archive, so the archive can't hold that one. It holds the same
//! less its own line, signed apart, and the site's digest follows from the two.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use provost_audit::{Diagnostic, Files, Refusal};
use provost_log::{Limit, PublicKey, SigningKey};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::manifest::{MANIFEST, Manifest, SIGNATURE};
use crate::site::{MANIFEST_BYTES, Site};

pub const BUNDLE: &str = "publication.zip";
pub const BUNDLE_BYTES: Limit = Limit { most: 1 << 30, what: "bytes in a publication's one file" };

/// `manifest` lists the rest of the site, and `open` gives its files. The same input gives the same bytes.
pub fn write_bundle<R: Read>(
    out: impl Write + Seek,
    manifest: &Manifest,
    key: &SigningKey,
    open: impl Fn(&str) -> io::Result<R>,
) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(2))
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix);
    let (mut archive, listed) = (ZipWriter::new(out), manifest.to_string());
    for (name, text) in [(MANIFEST, &listed), (SIGNATURE, &key.sign(listed.as_bytes()))] {
        archive.start_file(name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    for name in manifest.names().filter(|name| Site::is_data(name)) {
        archive.start_file(name, options)?;
        io::copy(&mut open(name)?, &mut archive)?;
    }
    archive.finish()?.flush()
}

struct Archive<B>(ZipArchive<Cursor<B>>);

impl<B: AsRef<[u8]> + Clone> Files for Archive<B> {
    fn read(&self, path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        // A copy shares the bytes and the index.
        let (mut archive, mut bytes) = (self.0.clone(), Vec::new());
        let file = archive.by_name(&path.to_string_lossy())?;
        file.take(limit.most as u64 + 1).read_to_end(&mut bytes)?;
        limit.check(bytes.len()).map_err(io::Error::other)?;
        Ok(bytes)
    }
}

impl Site {
    /// Whether these bytes are meant as a publication's one file.
    pub fn is_bundle(bytes: &[u8]) -> bool {
        ZipArchive::new(Cursor::new(bytes))
            .is_ok_and(|archive| archive.index_for_name(MANIFEST).is_some())
    }

    /// The key that signed a publication's one file. Nothing shows whose it is.
    pub fn signer_of(bytes: &[u8]) -> Option<PublicKey> {
        let archive = Archive(ZipArchive::new(Cursor::new(bytes)).ok()?);
        let [manifest, signature] =
            [MANIFEST, SIGNATURE].map(|name| archive.read(Path::new(name), MANIFEST_BYTES));
        PublicKey::that_signed(&manifest.ok()?, &signature.ok()?)
    }

    /// As [`Site::open`], for a publication's one file.
    pub fn unpack(bytes: Vec<u8>, key: &PublicKey) -> Result<Site, Refusal> {
        let bytes: Arc<[u8]> = bytes.into();
        let archive = ZipArchive::new(Cursor::new(bytes.clone())).map_err(|why| {
            match bytes.starts_with(b"PK") {
                true => Refusal::Altered(format!("the archive is damaged or cut short: {why}")),
                false => Diagnostic::new("this is neither a site's folder nor its publication.zip")
                    .into(),
            }
        })?;
        let names: Result<BTreeSet<String>, _> =
            archive.file_names().map(|name| name.map(String::from)).collect();
        let names =
            names.map_err(|why| Refusal::Altered(format!("the archive is damaged: {why}")))?;
        let mut site =
            Site::check(Path::new(""), &names, Box::new(Archive(archive)), key, Site::is_data)?;
        let mut whole = site.manifest.clone();
        whole.add(BUNDLE, &bytes[..]).map_err(Diagnostic::new)?;
        (site.digest, site.has_pages) = (whole.digest(), false);
        Ok(site)
    }
}
