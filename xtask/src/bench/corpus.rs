//! Simulated games on disk, sealed, signed and as text.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use provost_audit::{Simulation, games};
use provost_engine::Ruleset;
use provost_log::{Kind, Role, SigningKey};
use rayon::prelude::*;

use super::Outcome;

const SEED: u64 = 1;

#[derive(Clone, Copy)]
pub enum Form {
    Sealed,
    /// By both players.
    Signed,
    Text,
}

impl Form {
    pub const ALL: [Form; 3] = [Form::Sealed, Form::Signed, Form::Text];

    pub fn name(self) -> &'static str {
        ["sealed", "signed", "text"][self as usize]
    }
}

pub struct Corpus {
    pub ruleset: &'static str,
    /// Actions, details and outcomes in all its games, as `verify --json` counts them.
    pub events: usize,
    games: u64,
    home: PathBuf,
}

impl Corpus {
    /// Plays the games that the folder lacks.
    pub fn simulate(ruleset: &'static str, count: u64, folder: &Path) -> Outcome<Corpus> {
        eprintln!("simulating {count} games of {ruleset}");
        let home = folder.join(format!("{ruleset}-{count}"));
        let corpus = Corpus { ruleset, events: 0, games: count, home };
        Form::ALL.iter().try_for_each(|&form| fs::create_dir_all(corpus.folder(form)))?;
        let rules = games().iter().find_map(|game| Ruleset::built_in(game, ruleset));
        let simulation = Simulation::new(rules.ok_or("no such ruleset")?, false)?;
        let keys = [("red", SigningKey::generate()?), ("blue", SigningKey::generate()?)];
        let events = (1..count + 1).into_par_iter().map(|number| -> Outcome<usize> {
            // The text is written last, so it shows that the others are whole.
            if !corpus.file(Form::Text, number).exists() {
                let text = simulation.play(SEED, number)?;
                let mut file = Simulation::load(&text)?.seal()?.bytes;
                fs::write(corpus.file(Form::Sealed, number), &file)?;
                for (player, key) in &keys {
                    file = provost_log::sign(&file, key, Role::Player, player)?;
                }
                fs::write(corpus.file(Form::Signed, number), file)?;
                fs::write(corpus.file(Form::Text, number), text)?;
            }
            let log = provost_log::open(&fs::read(corpus.file(Form::Sealed, number))?)?.log;
            let in_play = |kind: Kind| !kind.is_set_up() && kind != Kind::Note;
            Ok(log.events().filter(|event| in_play(event.kind)).count())
        });
        Ok(Corpus { events: events.sum::<Outcome<usize>>()?, ..corpus })
    }

    pub fn folder(&self, form: Form) -> PathBuf {
        self.home.join(form.name())
    }

    fn file(&self, form: Form, number: u64) -> PathBuf {
        let extension = if matches!(form, Form::Text) { "game" } else { "replay" };
        self.folder(form).join(format!("{number:07}.{extension}"))
    }

    /// The seconds that it takes to read, hash and decode the files, and do nothing else.
    pub fn floor(&self, form: Form) -> Outcome<f64> {
        let start = Instant::now();
        for number in 1..=self.games {
            let bytes = fs::read(self.file(form, number))?;
            black_box(match form {
                Form::Sealed | Form::Signed => provost_log::open(&bytes)?.log,
                Form::Text => provost_notation::parse(&provost_notation::decode(&bytes)?).0,
            });
        }
        Ok(start.elapsed().as_secs_f64())
    }

    /// Gives each sealed game so many names in one folder. Provost caches nothing, so each is a
    /// game's work.
    pub fn link_into(&self, folder: &Path, times: usize) -> Outcome {
        for (copy, number) in (0..times).flat_map(|it| (1..=self.games).map(move |n| (it, n))) {
            let link = folder.join(format!("{copy}-{number:07}.replay"));
            fs::hard_link(self.file(Form::Sealed, number), link)?;
        }
        Ok(())
    }
}
