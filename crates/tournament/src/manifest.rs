//! The list of a site's files and their hashes, which the organiser signs.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};

/// The file that lists the hash of every other, but for its own signature.
pub const MANIFEST: &str = "manifest.b3";
pub const SIGNATURE: &str = "manifest.b3.sig";

/// As text, it is what `b3sum` writes.
#[derive(Clone, Debug, Default)]
pub struct Manifest(BTreeMap<String, String>);

impl Manifest {
    /// It may be anyone's. A line with no hash lists a file that nothing matches.
    pub fn read(bytes: &[u8]) -> Manifest {
        let text = String::from_utf8_lossy(bytes);
        let mut files = BTreeMap::new();
        for (hash, name) in text.lines().map(|line| line.split_once("  ").unwrap_or(("", line))) {
            // Nor does one that is listed twice.
            files.entry(name.to_owned()).and_modify(String::clear).or_insert(hash.to_owned());
        }
        Manifest(files)
    }

    /// Lists a file, in place of any other of that name.
    pub fn add(&mut self, name: &str, content: impl Read) -> io::Result<()> {
        let hash = blake3::Hasher::new().update_reader(content)?.finalize();
        self.0.insert(name.to_owned(), hash.to_string());
        Ok(())
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// In order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn lists(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether this is the content that it lists under the name.
    pub fn has(&self, name: &str, content: &[u8]) -> bool {
        self.0.get(name).is_some_and(|hash| blake3::hash(content).to_hex().as_str() == hash)
    }

    /// What names a publication.
    pub fn digest(&self) -> String {
        blake3::hash(self.to_string().as_bytes()).to_string()
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, hash)| writeln!(f, "{hash}  {name}"))
    }
}
