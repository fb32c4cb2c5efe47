//! Heresy's verbs, and reading them.

use provost_engine::{Inches, Phrase, Problem, Timing, UnitId, WeaponName};
use smallvec::SmallVec;

use crate::status::Status;

pub const VERBS: &[&str] = &[
    "shoot",
    "move",
    "hold",
    "check",
    "rally",
    "rush",
    "arrive",
    "fall-back",
    "return-fire",
    "intercept",
    "overwatch",
    "misfire",
];

pub fn timing(verb: &str) -> Timing {
    match verb {
        "return-fire" | "intercept" | "overwatch" => Timing::Reaction,
        _ => Timing::Plain,
    }
}

pub enum Action {
    Hold(UnitId),
    Move(UnitId, Option<Inches>),
    Rush(UnitId, Option<Inches>),
    FallBack(UnitId, Option<Inches>),
    Arrive(UnitId),
    Shoot(Attack),
    Misfire(UnitId, Option<WeaponName>),
    Check(UnitId, Status),
    Rally(UnitId, Status),
}

/// Why a unit is attacking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    Shooting,
    ReturnFire,
    Intercept,
    Overwatch,
    Misfire,
}

impl Occasion {
    pub fn is_reaction(self) -> bool {
        matches!(self, Occasion::ReturnFire | Occasion::Intercept | Occasion::Overwatch)
    }

    /// Whether its glancing hits and its weapons' rules give no status.
    pub fn gives_no_status(self) -> bool {
        self.is_reaction()
    }

    /// Whether its hits can bring checks.
    pub fn causes_checks(self) -> bool {
        self == Occasion::Shooting
    }
}

pub struct Attack {
    pub occasion: Occasion,
    pub unit: UnitId,
    pub target: UnitId,
    pub lines: SmallVec<[FireLine; 1]>,
}

/// A `fire:` line, or the `with` that stands for one.
pub struct FireLine {
    /// The section of the details that holds its dice.
    pub section: usize,
    pub count: Option<i32>,
    pub weapon: WeaponName,
    pub target: UnitId,
}

impl Action {
    pub fn read(
        verb: &str,
        words: &mut Phrase,
        sections: &mut [Phrase],
    ) -> Result<Option<Action>, Problem> {
        let mut attack =
            |occasion: Occasion| Attack::read(occasion, words, sections).map(Action::Shoot);
        Ok(Some(match verb {
            "shoot" => attack(Occasion::Shooting)?,
            "return-fire" => attack(Occasion::ReturnFire)?,
            "intercept" => attack(Occasion::Intercept)?,
            "overwatch" => attack(Occasion::Overwatch)?,
            _ if !VERBS.contains(&verb) => return Ok(None),
            _ if !sections.is_empty() => {
                let message = format!("`{verb}` has no fire groups");
                return Err(Problem::new(sections[0].rest_place(), message));
            }
            "hold" => Action::Hold(words.unit()?),
            "move" => Action::Move(words.unit()?, words.inches()?),
            "rush" => Action::Rush(words.unit()?, words.inches()?),
            "fall-back" => Action::FallBack(words.unit()?, words.inches()?),
            "arrive" => Action::Arrive(words.unit()?),
            "misfire" => {
                let unit = words.unit()?;
                Action::Misfire(unit, words.eat("with").then(|| words.weapon(unit)).transpose()?)
            }
            "check" => Action::Check(words.unit()?, read_status(words)?),
            "rally" => Action::Rally(words.unit()?, read_status(words)?),
            _ => return Ok(None),
        }))
    }
}

fn read_status(words: &mut Phrase) -> Result<Status, Problem> {
    Ok(Status::ALL[words.choice(&Status::NAMES)?])
}

impl Attack {
    fn read(
        occasion: Occasion,
        words: &mut Phrase,
        sections: &mut [Phrase],
    ) -> Result<Attack, Problem> {
        let unit = words.unit()?;
        words.expect("at")?;
        let target = words.unit()?;
        let line = |section: usize, words: &mut Phrase| -> Result<FireLine, Problem> {
            let count = words.count()?;
            if count == Some(0) {
                return Err(Problem::new(
                    words.last_place(),
                    "a fire group has at least one weapon",
                ));
            }
            let weapon = words.weapon_profile(unit)?;
            let target = if section > 0 && words.eat("at") { words.unit()? } else { target };
            words.end().map_err(|it| it.help("give each weapon a `fire:` line of its own"))?;
            Ok(FireLine { section, count, weapon, target })
        };
        let mut lines = SmallVec::new();
        if words.eat("with") {
            lines.push(line(0, words)?);
        }
        for (words, section) in sections.iter_mut().zip(1..) {
            lines.push(line(section, words)?);
        }
        Ok(Attack { occasion, unit, target, lines })
    }
}
