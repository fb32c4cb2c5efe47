//! Heresy's actions, as read from the log.

use provost_engine::terms::Moments;
use provost_engine::{Inches, ModelId, Party, PlayerId, UnitId, WeaponName};
use smallvec::SmallVec;

use crate::status::Status;
use crate::vocabulary::Moment;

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
    /// A rule that the line names, its user, and whom it is aimed at.
    Use(Party, Option<Party>),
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

impl Gait {
    pub fn moments(self) -> Moments {
        match self {
            Gait::Move | Gait::Disembark => Moments::NONE.and(Moment::Moving),
            Gait::Rush => Moments::NONE.and(Moment::Moving).and(Moment::Rushing),
            Gait::FallBack => Moments::NONE.and(Moment::FallingBack),
            _ => Moments::NONE.and(Moment::Sidestepping),
        }
    }
}

/// Why hits are being dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    Shooting,
    ReturnFire,
    Intercept,
    Overwatch,
    /// An advanced reaction to being shot at.
    Answer,
    /// Any other advanced reaction.
    Reaction,
    Volley,
    GunDown,
    /// One duellist's shot at the other.
    DuelShot,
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
        matches!(
            self,
            Occasion::ReturnFire
                | Occasion::Intercept
                | Occasion::Overwatch
                | Occasion::Answer
                | Occasion::Reaction
        )
    }

    /// Whether it answers a shooting attack, before that has given any status.
    pub fn answers_fire(self) -> bool {
        matches!(self, Occasion::ReturnFire | Occasion::Answer)
    }

    /// What the attacker is doing, and the defender.
    pub fn moments(self) -> [Moments; 2] {
        let (attacking, attacked) =
            (Moments::NONE.and(Moment::Attacking), Moments::NONE.and(Moment::Attacked));
        match self {
            Occasion::Melee | Occasion::Challenge | Occasion::DeathOrGlory => {
                [attacking.and(Moment::Fighting), attacked.and(Moment::Fought)]
                    .map(|moments| moments.and_if(self == Occasion::Challenge, Moment::Duelling))
            }
            Occasion::Explosion | Occasion::Hazard => [Moments::NONE, attacked],
            _ => [attacking.and(Moment::Shooting), attacked.and(Moment::Shot)]
                .map(|moments| moments.and_if(self == Occasion::DuelShot, Moment::Duelling)),
        }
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
    /// Whether the line names neither a weapon nor `unarmed`.
    pub is_unstated: bool,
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
