//! The kinds of action, what they cost, and the statuses that allow them.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Free,
    Simple,
    Basic,
    Double,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Active,
    Engaged,
    Pinned,
    Down,
}

/// What the last action lets a fighter do for nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequel {
    None,
    /// A charge made contact, so a Fight is due.
    Charged,
    /// A charge ended near enough to an enemy who isn't Engaged by it.
    Closed,
    Fought,
    /// The last action was itself the free Coup de Grace.
    Finished,
    /// An enemy has answered a charge that is yet to be made.
    Committed,
    /// The last action was a Coup de Grace that was paid for, and a rule has a move follow it.
    Couped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Move,
    TakeCover,
    Crawl,
    RunForCover,
    Retreat,
    Aim,
    Shoot,
    BlindFire,
    Reload,
    Stand,
    Operate,
    Charge,
    Fight,
    /// A Fight with a weapon that reaches past base contact.
    Lunge,
    Coup,
    Consolidate,
    /// A Move that goes twice as far, after which only a shot may follow.
    RunAndGun,
    /// A Move that follows another.
    SecondMove,
    /// A Shoot action that took both actions.
    DoubleShot,
    /// An action that a rule gives, which says itself who may make it.
    Special,
}

impl Kind {
    pub const MOVES: &[Kind] = &[
        Kind::Move,
        Kind::TakeCover,
        Kind::Crawl,
        Kind::RunForCover,
        Kind::Retreat,
        Kind::Charge,
        Kind::Consolidate,
    ];

    /// What it is called, and who may make it.
    pub(super) fn terms(self) -> (&'static str, &'static [Status]) {
        use Status::{Active, Down, Engaged, Pinned};
        match self {
            Kind::Special => ("do that", &[Active, Engaged, Pinned, Down]),
            Kind::Move | Kind::RunAndGun | Kind::SecondMove | Kind::Consolidate => {
                ("move", &[Active])
            }
            Kind::TakeCover => ("take cover", &[Active]),
            Kind::Crawl => ("crawl", &[Pinned, Down]),
            Kind::RunForCover => ("run for cover", &[Active, Engaged, Pinned, Down]),
            Kind::Retreat => ("retreat", &[Engaged]),
            Kind::Aim => ("aim", &[Active]),
            Kind::Shoot | Kind::DoubleShot => ("shoot", &[Active]),
            Kind::BlindFire => ("fire blind", &[Pinned]),
            Kind::Reload => ("reload", &[Active, Pinned]),
            Kind::Stand => ("stand up", &[Pinned]),
            Kind::Operate => ("operate scenery", &[Active]),
            Kind::Charge => ("charge", &[Active]),
            Kind::Fight => ("fight", &[Engaged]),
            Kind::Lunge => ("fight", &[Active, Engaged]),
            Kind::Coup => ("make a Coup de Grace", &[Active]),
        }
    }

    /// Its bit among the actions made.
    pub fn bit(self) -> i32 {
        1 << if self == Kind::Lunge { Kind::Fight } else { self } as i32
    }
}
