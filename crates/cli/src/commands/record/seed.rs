//! The secret seed, kept beside the log until the log has revealed it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use provost_audit::{Diagnostic, Head, Refusal};
use provost_log::Limit;
use provost_recorder::Recorder;

use super::DiceFrom;
use crate::disk;
use crate::terminal::name;

const SEED_BYTES: Limit = Limit { most: 4 << 10, what: "bytes in a seed file" };

pub struct SeedFile(PathBuf);

impl SeedFile {
    pub fn beside(replay: &Path) -> SeedFile {
        SeedFile(replay.with_added_extension("seed"))
    }

    fn read(&self) -> Result<Option<[u8; 32]>, Refusal> {
        match disk::read_text(&self.0, SEED_BYTES).map(|text| text.parse::<Head>()) {
            Ok(Ok(seed)) => Ok(Some(seed.0)),
            Ok(Err(_)) => Err(self.error("isn't 64 hexadecimal digits").into()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.error(&format!("can't be read: {error}")).into()),
        }
    }

    fn error(&self, what: &str) -> Diagnostic {
        Diagnostic::new(format!("its seed, {}, {what}", name(&self.0)))
    }

    /// Gives the recording its seed, if it is to roll, and says whether it is. A new one is on disk first.
    pub(super) fn give(
        &self,
        recorder: &mut Recorder,
        wanted: Option<DiceFrom>,
    ) -> Result<bool, Refusal> {
        let is_awaited = recorder.awaits_seed(None);
        if !wanted.map_or(is_awaited, |it| it == DiceFrom::Seeded) {
            return Ok(false);
        }
        let kept = self.read()?;
        let is_right = kept.as_ref().is_some_and(|it| recorder.awaits_seed(Some(it)));
        if is_awaited && !is_right && (kept.is_some() || wanted.is_none()) {
            let what = if kept.is_some() {
                "isn't the one that the log committed to"
            } else {
                "is missing"
            };
            let help = "put the right one back; or, with none there, give --dice to go on without it, \
                        which leaves the game unproven";
            return Err(self.error(what).help(help).into());
        }
        if kept.is_some_and(|it| recorder.use_seed(it)) {
            return Ok(true);
        }
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|it| self.error(&format!("can't be drawn: {it}")))?;
        let written =
            disk::write_private(&self.0, format!("{}\n", Head(seed)).as_bytes(), kept.is_some());
        written.map_err(|why| self.error(&why.to_string()))?;
        disk::sync_name(&self.0);
        recorder.use_seed(seed);
        Ok(true)
    }

    /// For when the file is closed.
    pub fn remove_if_spent(&self, recorder: &Recorder) {
        if self.read().is_ok_and(|it| it.is_some_and(|seed| !recorder.awaits_seed(Some(&seed)))) {
            let _ = fs::remove_file(&self.0);
        }
    }
}
