//! An event before its games are read: the plan, the people, the saved pairings and the sheet.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use provost_audit::{Diagnostic, Files, Refusal};
use provost_engine::Ruleset;

use crate::calendar::{Calendar, When};
use crate::draw::{self, DRAWS, Draw};
use crate::folder::{Folder, Leniency, Own, Registrar};
use crate::pairing::meeting;
use crate::plan::{PLAN, Plan, decoded, placed};
use crate::roll::Roll;
use crate::sheet::{self, MOST_ERRORS, Row, SHEET};
use crate::{Finding, Gravity, Pairing, exception};

type Meetings = BTreeMap<Vec<String>, BTreeSet<u32>>;

/// Each game is [examined](Setup::examine) against this, on any thread, and then the event is
/// [finished](Setup::finish).
pub struct Setup {
    pub(crate) path: PathBuf,
    pub(crate) plan: Plan,
    /// As the event has it, and open to every rule that this build knows.
    pub(crate) ruleset: Option<Ruleset>,
    pub(crate) open_ruleset: Option<Ruleset>,
    pub(crate) roll: Roll,
    pub(crate) judges: Roll,
    /// The keys that `event.toml` gives by path.
    pub(crate) key_files: BTreeMap<String, String>,
    pub(crate) leniency: Leniency,
    pub(crate) calendar: Calendar,
    /// By round.
    pub(crate) draws: BTreeMap<u32, Draw>,
    pub(crate) sheet: String,
    pub(crate) rows: Vec<Row>,
    /// The rounds in which each two players have a row or a table, once a game needs that.
    meetings: OnceLock<Meetings>,
    pub(crate) findings: Vec<Finding>,
}

/// Errors in one of the event's files, unless they already name another.
pub(crate) fn refuse(
    folder: &Path,
    name: &str,
    errors: impl IntoIterator<Item = Diagnostic>,
) -> Refusal {
    let place = |mut error: Diagnostic| {
        error.file = Some(folder.join(error.file.as_deref().unwrap_or(name.as_ref())));
        error
    };
    Refusal::Unreadable(errors.into_iter().take(MOST_ERRORS).map(place).collect())
}

fn unread(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("can't be read: {error}"))
}

/// A file that an event may lack, as text.
fn optional(folder: &impl Folder, name: &str) -> Result<String, Box<Diagnostic>> {
    match folder.file(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        other => decoded(&other.map_err(unread)?),
    }
}

impl Setup {
    /// Reads `event.toml`, what it names, and any `results.csv` and `pairings.json` in the folder.
    pub fn read(folder: &Path, files: &dyn Files) -> Result<Setup, Refusal> {
        Setup::assemble(folder, &Own(folder, files))
    }

    pub(crate) fn assemble<F: Folder>(path: &Path, folder: &F) -> Result<Setup, Refusal> {
        let plan = folder.file(PLAN);
        let plan =
            plan.map_err(|error| unread(error).help("`provost event init` starts one").into());
        let plan = plan
            .and_then(|bytes| Plan::read(&bytes))
            .map_err(|error| refuse(path, PLAN, [*error]))?;
        let mut setup =
            Setup::planned(path, plan, folder).map_err(|errors| refuse(path, PLAN, errors))?;

        let draws = optional(folder, DRAWS).and_then(|text| draw::read(&text, &mut setup.roll));
        setup.draws = draws.map_err(|error| refuse(path, DRAWS, [*error]))?;
        setup.sheet = optional(folder, SHEET).map_err(|error| refuse(path, SHEET, [*error]))?;
        let mapping = if F::PUBLISHED { &BTreeMap::new() } else { &setup.plan.columns };
        let rows = sheet::read(&setup.sheet, mapping, F::PUBLISHED, &mut setup.roll);
        let (rows, warnings) = rows.map_err(|errors| refuse(path, SHEET, errors))?;
        setup.rows = rows;
        setup.findings.extend(warnings);
        setup.number_rounds()?;
        Ok(setup)
    }

    /// The event before any pairing.
    fn planned(
        path: &Path,
        mut plan: Plan,
        folder: &impl Folder,
    ) -> Result<Setup, Vec<Diagnostic>> {
        let mut errors = plan.check();
        errors.extend(exception::check(&plan));
        let hidden = plan.scoring.settle().map_err(|why| errors.push(Diagnostic::new(why)));
        let findings = hidden.unwrap_or_default().into_iter().map(|margin| {
            let message =
                format!("the band for a margin of {margin} is never used: put wider margins first");
            Finding::new(Gravity::Warning, "bands", message).at(PLAN)
        });
        let ruleset = plan.ruleset.as_ref().and_then(|name| {
            let refusal = match folder.ruleset(name.get_ref()) {
                Ok(ruleset) => return Some(ruleset),
                Err(Refusal::Unreadable(all)) => all,
                Err(other) => vec![Diagnostic::new(other)],
            };
            errors.extend(refusal.into_iter().map(|error| match (&error.file, &error.help) {
                (Some(_), _) => error,
                (None, Some(help)) => plan.error(name.span(), &error.message).help(help),
                (None, None) => plan.error(name.span(), &error.message),
            }));
            None
        });
        if plan.ruleset.is_some() && ruleset.is_none() {
            return Err(errors);
        }
        let open_ruleset = ruleset.as_ref().map(Ruleset::opened);
        let mut registrar = Registrar::new(&plan, folder, open_ruleset.as_ref());
        let [roll, judges] = [&plan.player, &plan.judge].map(|people| {
            let mut roll = Roll::default();
            let faults =
                people.iter().filter_map(|person| registrar.enrol(person, &mut roll).err());
            errors.extend(faults.map(|error| *error).take(MOST_ERRORS));
            roll
        });
        let setup = Setup {
            path: path.to_owned(),
            key_files: registrar.key_files,
            leniency: folder.leniency(),
            findings: findings.collect(),
            calendar: Calendar::default(),
            draws: BTreeMap::new(),
            sheet: String::new(),
            rows: Vec::new(),
            meetings: Default::default(),
            plan,
            ruleset,
            open_ruleset,
            roll,
            judges,
        };
        if errors.is_empty() { Ok(setup) } else { Err(errors) }
    }

    fn number_rounds(&mut self) -> Result<(), Refusal> {
        let drawn = self.draws.keys().map(|&round| When::Round(round));
        self.calendar =
            Calendar::of(&self.plan.pairing, self.rows.iter().map(|row| row.when).chain(drawn));
        if let Some(draw) =
            self.draws.values().find(|draw| draw.stage != self.calendar.stage(draw.round))
        {
            let (round, was) =
                (draw.round, draw.stage.map_or("a Swiss round", |_| "a stage of the cut"));
            let error = Diagnostic::new(format!(
                "`rounds` and `cut` don't fit round {round}, which was paired as {was}"
            ));
            let help = "put them back as they were, or take that round's line out of pairings.json";
            return Err(refuse(&self.path, PLAN, [error.help(help)]));
        }
        let mut errors = Vec::new();
        for Row { when, pairing, span, .. } in &mut self.rows {
            match self.calendar.number(*when) {
                Ok(round) => (pairing.round, pairing.stage) = (round, self.calendar.stage(round)),
                Err(_) if errors.len() == MOST_ERRORS => break,
                Err(why) => errors.push(placed(&self.sheet, span.clone(), why)),
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(refuse(&self.path, SHEET, errors)) }
    }

    /// The rounds in which these players have a row or a saved table together.
    pub(crate) fn rounds_of(&self, players: &[String]) -> Option<&BTreeSet<u32>> {
        self.meetings(self.rows.iter().map(|row| &row.pairing)).get(&meeting(players))
    }

    /// Only the first call reads the pairings.
    pub(crate) fn meetings<'a>(&self, pairings: impl Iterator<Item = &'a Pairing>) -> &Meetings {
        self.meetings.get_or_init(|| {
            let rows = pairings.map(|pairing| (pairing.meeting(), pairing.round));
            let tables = self.draws.values().flat_map(|draw| {
                draw.tables.iter().map(|table| (meeting(&table.players), draw.round))
            });
            let mut all = Meetings::new();
            rows.chain(tables)
                .for_each(|(players, round)| _ = all.entry(players).or_default().insert(round));
            all
        })
    }
}
