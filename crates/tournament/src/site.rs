//! Opening a published site against nothing but the organiser's key.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Files, NoFiles, Refusal};
use provost_engine::Ruleset;
use provost_log::{Limit, PublicKey};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::bundle::{BUNDLE, BUNDLE_BYTES};
use crate::draw::DRAWS;
use crate::finding::abridged;
use crate::folder::{Folder, Leniency};
use crate::manifest::{MANIFEST, Manifest, SIGNATURE};
use crate::plan::PLAN;
use crate::publish::{
    FORMAT, Heading, KEY, PUBLICATION, RULES, SCORING, SIGNERS, STANDINGS, VERSION,
};
use crate::setup::refuse;
use crate::sheet::SHEET;
use crate::{Edition, Setup, lists};

pub const SITE_FILE_BYTES: Limit = Limit { most: 256 << 20, what: "bytes in a site's file" };
/// It is read before its signature is checked.
pub const MANIFEST_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in a site's manifest" };
pub(crate) const DOES_NOT_FOLLOW: &str = "does-not-follow";
/// Differences to list, of one kind.
pub(crate) const MOST_LISTED: usize = 20;
/// The first release that wrote format 2.
const FIRST_OF_FORMAT: [u32; 3] = [0, 2, 0];

type Source = Box<dyn Files + Send + Sync>;

/// A site whose files are exactly those that the organiser signed. It holds none of them, and
/// checks each again when it is read.
pub struct Site {
    pub(crate) path: PathBuf,
    pub(crate) key: PublicKey,
    pub(crate) digest: String,
    pub(crate) manifest: Manifest,
    pub(crate) has_pages: bool,
    pub(crate) heading: Heading,
    source: Source,
}

/// Which publication an event was read from.
#[derive(Clone, Debug)]
pub(crate) struct Imprint {
    pub digest: String,
    pub history: Vec<String>,
    pub format: u32,
    pub version: Option<[u32; 3]>,
    pub is_of_this_build: bool,
}

fn version(text: &str) -> Option<[u32; 3]> {
    let numbers: Option<Vec<u32>> =
        text.split(['.', '-']).take(3).map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}

fn limit(name: &str) -> Limit {
    match name {
        MANIFEST | SIGNATURE => MANIFEST_BYTES,
        BUNDLE => BUNDLE_BYTES,
        _ => SITE_FILE_BYTES,
    }
}

impl Site {
    /// `names` are the paths of everything in the site's folder but folders, with `/` between
    /// their parts. Nothing else is read, whatever the manifest lists.
    pub fn open(
        path: &Path,
        names: &BTreeSet<String>,
        disk: Source,
        key: &PublicKey,
    ) -> Result<Site, Refusal> {
        Site::check(path, names, disk, key, |_| true)
    }

    /// `is_due` says which of the listed files have to be there.
    pub(crate) fn check(
        path: &Path,
        names: &BTreeSet<String>,
        source: Source,
        key: &PublicKey,
        is_due: fn(&str) -> bool,
    ) -> Result<Site, Refusal> {
        let read = |name: &str| match names.contains(name) {
            true => source
                .read(&path.join(name), limit(name))
                .map_err(|why| format!("{name} can't be read: {why}")),
            false => Err(format!("{name} is missing")),
        };
        let listed = read(MANIFEST).map_err(Refusal::Altered)?;
        let signer = PublicKey::that_signed(&listed, &read(SIGNATURE).map_err(Refusal::Altered)?);
        let signer = signer.ok_or_else(|| {
            Refusal::Altered(format!("{SIGNATURE} isn't a signature of {MANIFEST}"))
        })?;
        if signer != *key {
            let (signer, key) = (signer.fingerprint(), key.fingerprint());
            return Err(Refusal::Altered(format!("it is signed with the key {signer}, not {key}")));
        }
        let (manifest, mut faults, mut heading) =
            (Manifest::read(&listed), Vec::new(), read_heading(&[]));
        for name in manifest.names().filter(|name| is_due(name)) {
            match read(name) {
                Ok(bytes) if !manifest.has(name, &bytes) => {
                    faults.push(format!("{name} has changed"))
                }
                Ok(bytes) if name == PUBLICATION => heading = read_heading(&bytes),
                Ok(_) => {}
                Err(why) => faults.push(why),
            }
        }
        let is_expected = |name: &str| {
            [MANIFEST, SIGNATURE].contains(&name) || manifest.lists(name) && is_due(name)
        };
        let extra = names.iter().filter(|name| !is_expected(name));
        faults.extend(extra.map(|name| format!("{name} is extra: it isn't in the manifest")));
        if !faults.is_empty() {
            return Err(Refusal::Altered(abridged(faults, MOST_LISTED).join("; ")));
        }
        let heading = heading.map_err(|why| refuse(path, PUBLICATION, [Diagnostic::new(why)]))?;
        let digest = blake3::hash(&listed).to_string();
        Ok(Site {
            path: path.to_owned(),
            key: signer,
            digest,
            manifest,
            has_pages: true,
            heading,
            source,
        })
    }

    /// The BLAKE3 hash of its manifest, which names this publication.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn edition(&self) -> Edition {
        Edition::new(self.key.clone(), self.heading.history.clone())
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// False for a publication's one file.
    pub fn has_pages(&self) -> bool {
        self.has_pages
    }

    pub fn format(&self) -> u32 {
        self.heading.format
    }

    fn version(&self) -> Option<[u32; 3]> {
        version(&self.heading.provost)
    }

    /// Whether its pages and verdicts have to be exactly this build's. A format or a version that
    /// can't have made it is no excuse.
    pub fn is_of_this_build(&self) -> bool {
        match self.format() {
            FORMAT => self.heading.provost == VERSION || self.version() < Some(FIRST_OF_FORMAT),
            _ => {
                self.version().is_none_or(|version| version >= FIRST_OF_FORMAT)
                    || [BUNDLE, DRAWS].iter().any(|name| self.manifest.lists(name))
            }
        }
    }

    /// The version that it says it was made by, if that is later than this build's.
    pub fn newer_version(&self) -> Option<&str> {
        (self.version() > version(VERSION)).then_some(&self.heading.provost)
    }

    pub(crate) fn imprint(&self) -> Imprint {
        Imprint {
            digest: self.digest.clone(),
            history: self.heading.history.clone(),
            format: self.format(),
            version: self.version(),
            is_of_this_build: self.is_of_this_build(),
        }
    }

    /// Whether a file is one that the event is worked out from, or checked against, and not a page.
    pub fn is_data(path: &str) -> bool {
        [PLAN, SHEET, DRAWS, STANDINGS, PUBLICATION, KEY, SIGNERS, RULES].contains(&path)
            || path.ends_with(".replay")
            || path.starts_with("lists/") && path.ends_with(".txt")
    }

    /// The paths of its sealed games.
    pub fn game_names(&self) -> Vec<&str> {
        self.manifest.names().filter(|name| name.ends_with(".replay")).collect()
    }

    /// One of the files that were signed.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Refusal> {
        self.file(name).map_err(|why| Refusal::Altered(format!("{name} can't be read: {why}")))
    }

    pub(crate) fn publication<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let read = serde_json::from_slice(&self.read(PUBLICATION)?);
        read.map_err(|why| {
            refuse(&self.path, PUBLICATION, [Diagnostic::new(format!("can't be read: {why}"))])
        })
    }

    /// The first step of [`Site::recheck`], for a caller with threads to examine the games on.
    pub fn setup(&self) -> Result<Setup, Refusal> {
        Setup::assemble(&self.path, self)
    }
}

fn read_heading(bytes: &[u8]) -> Result<Heading, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct Versions {
        format: Option<u64>,
        scoring_version: Option<u64>,
    }
    let unread = |why: serde_json::Error| format!("can't be read: {why}");
    let Versions { format, scoring_version } = serde_json::from_slice(bytes).map_err(unread)?;
    for (what, given, known) in
        [("format", format, FORMAT), ("scoring-version", scoring_version, SCORING)]
    {
        match given {
            Some(number) if number > u64::from(known) => {
                return Err(format!("needs a newer Provost: it has {what} {number}"));
            }
            Some(1..) => {}
            _ => return Err(format!("it gives no {what}")),
        }
    }
    serde_json::from_slice(bytes).map_err(unread)
}

impl Folder for Site {
    const PUBLISHED: bool = true;

    fn file(&self, name: &str) -> io::Result<Vec<u8>> {
        if !self.manifest.lists(name) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes = self.source.read(&self.path.join(name), limit(name))?;
        if self.manifest.has(name, &bytes) {
            Ok(bytes)
        } else {
            Err(io::Error::other("it has changed"))
        }
    }

    fn key(&self, path: &str) -> io::Result<Vec<u8>> {
        let key = self.heading.key_files.get(path);
        key.map(|key| key.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, player: &str, path: &str) -> io::Result<Vec<u8>> {
        self.file(&lists::published_path(player, path))
    }

    fn ruleset(&self, _: &str) -> Result<Ruleset, Refusal> {
        let text =
            self.file(RULES).map_err(|_| Diagnostic::new(format!("the site has no {RULES}")))?;
        Ok(provost_audit::load(&text, Path::new(RULES), &NoFiles)?.ruleset().clone())
    }

    fn leniency(&self) -> Leniency {
        Leniency {
            vouches_for_all: !self.heading.rulings_need_signing,
            takes_any_row: self.format() == 1 && !self.is_of_this_build(),
        }
    }
}
