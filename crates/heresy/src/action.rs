//! Heresy's verbs, and reading them.

use provost_engine::{Inches, ModelId, Phrase, PlayerId, Problem, Timing, UnitId, WeaponName};
use smallvec::SmallVec;

use crate::status::Status;

#[rustfmt::skip]
pub const VERBS: &[&str] = &[
    "shoot", "move", "hold", "check", "rally", "rush", "fight", "charge", "volley", "objective",
    "return-fire", "intercept", "overwatch", "misfire", "reserves", "arrive", "fall-back", "embark",
    "disembark", "join", "leave", "drive", "explode", "reposition", "evade", "death-or-glory", "nullify",
    "challenge", "heroic-intervention", "face-off", "strike", "resolve", "disengage", "pursue", "gun-down",
    "consolidate", "vanguard", "victory", "seize",
];

pub fn timing(verb: &str) -> Timing {
    match verb {
        "return-fire" | "intercept" | "overwatch" | "volley" | "evade" | "reposition"
        | "death-or-glory" | "nullify" | "misfire" | "explode" | "check" => Timing::Reaction,
        "charge" => Timing::Split,
        "seize" => Timing::Boundary,
        _ => Timing::Plain,
    }
}

pub enum Action {
    Hold(UnitId),
    Move(Gait, UnitId, Option<Inches>),
    Reserves(UnitId),
    Arrive(UnitId, Option<Inches>),
    Embark(UnitId, UnitId),
    Join(UnitId, UnitId),
    Leave(UnitId),
    Drive(UnitId, UnitId),
    Shoot(Attack),
    Misfire(UnitId, Option<WeaponName>),
    Explode(UnitId),
    Check(UnitId, Status),
    Rally(UnitId, Status),
    DeathOrGlory(Fighter, UnitId),
    Nullify(UnitId),
    Charge(UnitId, UnitId),
    Challenge(ModelId, ModelId, bool),
    FaceOff([Fighter; 2]),
    Strike(ModelId, ModelId),
    Fight(Fight),
    Resolve(UnitId),
    Pursue(UnitId, UnitId),
    Objective(i32),
    Vanguard(UnitId, i32),
    Victory,
    Seize(PlayerId),
}

/// A way of moving a stated distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Move,
    Rush,
    FallBack,
    Disembark,
    Reposition,
    Evade,
    Disengage,
    Consolidate,
}

/// Why hits are being dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    Shooting,
    ReturnFire,
    Intercept,
    Overwatch,
    Volley,
    GunDown,
    Misfire,
    Melee,
    Challenge,
    DeathOrGlory,
    Explosion,
    /// A collision, or dangerous ground.
    Hazard,
}

impl Occasion {
    /// Whether it is a reaction that shoots.
    pub fn is_reaction(self) -> bool {
        matches!(self, Occasion::ReturnFire | Occasion::Intercept | Occasion::Overwatch)
    }

    pub fn is_volley(self) -> bool {
        matches!(self, Occasion::Volley | Occasion::GunDown)
    }

    pub fn is_melee(self) -> bool {
        matches!(self, Occasion::Melee | Occasion::Challenge)
    }

    /// Whether its glancing hits and its weapons' rules give no status.
    pub fn gives_no_status(self) -> bool {
        self.is_reaction() || self.is_volley()
    }

    /// Whether its hits can bring checks.
    pub fn causes_checks(self) -> bool {
        self == Occasion::Shooting
    }
}

#[derive(Clone)]
pub struct Attack {
    pub occasion: Occasion,
    pub unit: UnitId,
    pub target: UnitId,
    pub lines: SmallVec<[FireLine; 1]>,
}

/// A `fire:` or `strike:` line, or the `with` that stands for one.
#[derive(Clone)]
pub struct FireLine<W = WeaponName> {
    /// The section of the details that holds its dice.
    pub section: usize,
    pub count: Option<i32>,
    pub weapon: W,
    pub target: UnitId,
}

/// One unit's blows at one Initiative step. A line with no weapon is bare hands.
pub struct Fight {
    pub unit: UnitId,
    pub target: UnitId,
    pub lines: SmallVec<[FireLine<Option<WeaponName>>; 1]>,
}

/// One model, and its weapon if it has one.
pub struct Fighter {
    pub model: ModelId,
    pub weapon: Option<WeaponName>,
}

impl Action {
    pub fn read(
        verb: &str,
        words: &mut Phrase,
        sections: &mut [Phrase],
    ) -> Result<Option<Action>, Problem> {
        let occasion = match verb {
            "shoot" => Occasion::Shooting,
            "return-fire" => Occasion::ReturnFire,
            "intercept" => Occasion::Intercept,
            "overwatch" => Occasion::Overwatch,
            "volley" => Occasion::Volley,
            "gun-down" => Occasion::GunDown,
            "fight" => {
                let (unit, target) = pair(words, "at")?;
                let lines = read_lines(unit, target, words, sections, melee_weapon)?;
                return Ok(Some(Action::Fight(Fight { unit, target, lines })));
            }
            _ if !sections.is_empty() && VERBS.contains(&verb) => {
                return Err(Problem::new(
                    sections[0].rest_place(),
                    format!("`{verb}` has no groups of weapons"),
                ));
            }
            _ => return Action::read_plain(verb, words),
        };
        let (unit, target) = pair(words, "at")?;
        let lines =
            read_lines(unit, target, words, sections, |words, unit| words.weapon_profile(unit))?;
        Ok(Some(Action::Shoot(Attack { occasion, unit, target, lines })))
    }

    fn read_plain(verb: &str, words: &mut Phrase) -> Result<Option<Action>, Problem> {
        let moves = |gait: Gait, words: &mut Phrase| {
            Ok::<_, Problem>(Action::Move(gait, words.unit()?, words.inches()?))
        };
        let between = |words: &mut Phrase, word: &str, action: fn(UnitId, UnitId) -> Action| {
            pair(words, word).map(|(unit, other)| action(unit, other))
        };
        Ok(Some(match verb {
            "hold" => Action::Hold(words.unit()?),
            "move" => moves(Gait::Move, words)?,
            "rush" => moves(Gait::Rush, words)?,
            "fall-back" => moves(Gait::FallBack, words)?,
            "disembark" => moves(Gait::Disembark, words)?,
            "reposition" => moves(Gait::Reposition, words)?,
            "evade" => moves(Gait::Evade, words)?,
            "disengage" => moves(Gait::Disengage, words)?,
            "consolidate" => moves(Gait::Consolidate, words)?,
            "reserves" => Action::Reserves(words.unit()?),
            "arrive" => Action::Arrive(words.unit()?, words.inches()?),
            "embark" => between(words, "in", Action::Embark)?,
            "join" => between(words, "to", Action::Join)?,
            "leave" => Action::Leave(words.unit()?),
            "drive" => between(words, "through", Action::Drive)?,
            "misfire" => {
                let unit = words.unit()?;
                Action::Misfire(unit, words.eat("with").then(|| words.weapon(unit)).transpose()?)
            }
            "explode" => Action::Explode(words.unit()?),
            "check" => Action::Check(words.unit()?, read_status(words)?),
            "rally" => Action::Rally(words.unit()?, read_status(words)?),
            "nullify" => Action::Nullify(words.unit()?),
            "death-or-glory" => {
                let (model, _, vehicle) = (words.model()?, words.expect("at")?, words.unit()?);
                Action::DeathOrGlory(Fighter::armed(model, words)?, vehicle)
            }
            "charge" => between(words, "at", Action::Charge)?,
            "challenge" | "heroic-intervention" | "strike" => {
                let (model, _, foe) = (words.model()?, words.expect("at")?, words.model()?);
                if verb == "strike" {
                    Action::Strike(model, foe)
                } else {
                    Action::Challenge(model, foe, verb != "challenge")
                }
            }
            "face-off" => {
                let first = Fighter::armed(words.model()?, words)?;
                words.expect("against")?;
                Action::FaceOff([first, Fighter::armed(words.model()?, words)?])
            }
            "resolve" => Action::Resolve(words.unit()?),
            "pursue" => between(words, "at", Action::Pursue)?,
            "objective" => Action::Objective(words.number()?),
            "vanguard" => {
                let (unit, _) = (words.unit()?, words.expect("at")?);
                Action::Vanguard(unit, words.number()?)
            }
            "victory" => Action::Victory,
            "seize" => Action::Seize(words.player()?),
            _ => return Ok(None),
        }))
    }
}

fn pair(words: &mut Phrase, between: &str) -> Result<(UnitId, UnitId), Problem> {
    let unit = words.unit()?;
    words.expect(between)?;
    Ok((unit, words.unit()?))
}

fn read_status(words: &mut Phrase) -> Result<Status, Problem> {
    Ok(Status::ALL[words.choice(&Status::NAMES)?])
}

fn melee_weapon(words: &mut Phrase, unit: UnitId) -> Result<Option<WeaponName>, Problem> {
    if !words.at_weapon() && words.eat("unarmed") {
        Ok(None)
    } else {
        words.weapon_profile(unit).map(Some)
    }
}

fn read_lines<W>(
    unit: UnitId,
    target: UnitId,
    words: &mut Phrase,
    sections: &mut [Phrase],
    weapon: impl Fn(&mut Phrase, UnitId) -> Result<W, Problem>,
) -> Result<SmallVec<[FireLine<W>; 1]>, Problem> {
    let line = |section: usize, words: &mut Phrase| -> Result<FireLine<W>, Problem> {
        let count = words.count()?;
        if count == Some(0) {
            return Err(Problem::new(words.last_place(), "a group has at least one weapon"));
        }
        let weapon = weapon(words, unit)?;
        let target = if section > 0 && words.eat("at") { words.unit()? } else { target };
        words
            .end()
            .map_err(|it| it.help("give each weapon a `fire:` or `strike:` line of its own"))?;
        Ok(FireLine { section, count, weapon, target })
    };
    let mut lines = SmallVec::new();
    if words.eat("with") {
        lines.push(line(0, words)?);
    }
    for (words, section) in sections.iter_mut().zip(1..) {
        lines.push(line(section, words)?);
    }
    Ok(lines)
}

impl Fighter {
    fn armed(model: ModelId, words: &mut Phrase) -> Result<Fighter, Problem> {
        let weapon = if words.eat("with") { melee_weapon(words, model.unit)? } else { None };
        Ok(Fighter { model, weapon })
    }
}

impl Attack {
    pub fn targets(&self) -> impl Iterator<Item = UnitId> {
        self.lines.iter().map(|line| line.target).chain([self.target])
    }
}

impl Fight {
    pub fn targets(&self) -> impl Iterator<Item = UnitId> {
        self.lines.iter().map(|line| line.target).chain([self.target])
    }
}
