//! Answering requests.

use std::path::Path;

use provost_audit::{Diagnostic, NoFiles, Refusal};
use provost_recorder::Recorder;

use crate::failure::Failure;
use crate::file::Bytes;
use crate::messages::{Grown, Reply, Request, Saved};
use crate::odds::Odds;
use crate::{army, catalogue, event, signing, verdict};

/// It keeps the last game's recorder, so that the next request about that game is quick.
#[derive(Default)]
pub struct Service(Option<(Saved, Recorder<'static>)>);

impl Service {
    /// Gives `{"Ok": Reply}` or `{"Err": Failure}`.
    pub fn handle(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(|error| Diagnostic::new(error).into());
        let reply = request.and_then(|request| self.answer(request)).map_err(Failure::from);
        serde_json::to_string(&reply).expect("a reply has no map, and so is always JSON")
    }

    fn answer(&mut self, request: Request) -> Result<Reply, Refusal> {
        Ok(match request {
            Request::Catalogue => Reply::Catalogue(catalogue::catalogue()),
            Request::Armies { file, game } => Reply::Armies(army::read(&file, &game)?),
            Request::Coverage { set_up } => Reply::Coverage(set_up.coverage()?),
            Request::Begin { set_up } => {
                let (game, nonces) = set_up.seal()?;
                Reply::Begin(self.grow(game, |recorder| Ok(recorder.add_nonces(&nonces)?))?.0)
            }
            Request::Next { game } => Reply::Next(self.recorder(game)?.next()?),
            Request::Sheet { game, unit } => Reply::Sheet(self.recorder(game)?.sheet(&unit)?),
            Request::Step { game, entry } => Reply::Step(self.recorder(game)?.step(&entry)?),
            Request::Odds { game, entry } => {
                let recorder = self.recorder(game)?;
                Reply::Odds(Odds::of(&recorder.odds(&entry)?, &recorder.labels()?))
            }
            Request::Append { game, entry } => {
                Reply::Append(self.grow(game, |recorder| Ok(recorder.append(&entry)?))?.0)
            }
            Request::Roll { game, entry } => {
                Reply::Roll(self.grow(game, |recorder| Ok(recorder.roll(&entry)?))?)
            }
            Request::Undo { game } => {
                Reply::Undo(self.grow(game, |recorder| Ok(recorder.undo(true)?))?.0)
            }
            Request::Log { game } => Reply::Log(verdict::so_far(self.recorder(game)?)?),
            Request::Working { game, line } => Reply::Working(self.recorder(game)?.working(line)?),
            Request::Export { game } => Reply::Export(Bytes::of(&self.recorder(game)?.closed()?)),
            Request::Verify { file, beside } => Reply::Verify(verdict::verify(&file, &beside)?),
            Request::Report { file, beside } => Reply::Report(verdict::report(&file, &beside)?),
            Request::Organiser { file } => Reply::Organiser(event::organiser(&file)?),
            Request::Briefing { file, key } => Reply::Briefing(event::briefing(&file, &key)?),
            Request::Recheck { file, key } => Reply::Recheck(event::recheck(&file, &key)?),
            Request::NewKey { seed } => Reply::NewKey(signing::new_key(&seed)?),
            Request::ReadKey { file, passphrase } => {
                Reply::ReadKey(signing::read_key(&file, passphrase.as_deref())?)
            }
            Request::Sign { file, key, name } => Reply::Sign(signing::sign(&file, &key, &name)?),
            Request::Countersign { file, codes } => {
                Reply::Countersign(signing::countersign(&file, &codes)?)
            }
        })
    }

    fn take(&mut self, game: &Saved) -> Result<Recorder<'static>, Refusal> {
        if let Some((_, recorder)) = self.0.take().filter(|(kept, _)| kept == game) {
            return Ok(recorder);
        }
        let mut recorder = Recorder::resume(&game.bytes.read()?, Path::new(""), &NoFiles)?;
        if let Some(seed) = &game.seed {
            recorder.use_seed(seed.seed()?);
        }
        Ok(recorder)
    }

    fn recorder(&mut self, game: Saved) -> Result<&mut Recorder<'static>, Refusal> {
        let recorder = self.take(&game)?;
        Ok(&mut self.0.insert((game, recorder)).1)
    }

    /// Adds to a game. One that has a result is closed, ready to be signed.
    fn grow<T>(
        &mut self,
        old: Saved,
        add: impl FnOnce(&mut Recorder) -> Result<T, Refusal>,
    ) -> Result<(Grown, T), Refusal> {
        let mut recorder = self.take(&old)?;
        let added = add(&mut recorder).and_then(|added| {
            let next = recorder.next()?;
            if next.is_over {
                recorder.close(true)?;
            }
            Ok((next, added))
        });
        recorder.replies();
        let game = Saved { bytes: Bytes::of(recorder.bytes()), ..old };
        self.0 = Some((game.clone(), recorder));
        added.map(|(next, added)| (Grown { game, next }, added))
    }
}
