//! Bounds on input. They hold when writing too, and are never lowered.

/// A bound on input; as an error, the bound that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("past the limit of {most} {what}")]
pub struct Limit {
    pub most: usize,
    pub what: &'static str,
}

impl Limit {
    /// Fails when `count` is past the limit.
    #[inline]
    pub fn check(self, count: usize) -> Result<(), Limit> {
        if count > self.most { Err(self) } else { Ok(()) }
    }
}

pub const FILE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a log file" };
pub const LINE_BYTES: Limit = Limit { most: 4 << 10, what: "bytes in a line" };
pub const NAME_BYTES: Limit = Limit { most: 128, what: "bytes in a name" };
pub const EVENTS: Limit = Limit { most: 200_000, what: "events in a log" };
pub const PLAYERS: Limit = Limit { most: 16, what: "players" };
pub const UNITS: Limit = Limit { most: 1_000, what: "units" };
pub const MODELS: Limit = Limit { most: 5_000, what: "models" };
pub const POOL_DICE: Limit = Limit { most: 2_000, what: "dice in a pool" };
pub const ACTION_DICE: Limit = Limit { most: 20_000, what: "dice in an action" };
pub const NUMBER: Limit = Limit { most: 1_000_000, what: "for a number, either way" };
pub const SIGNATURES: Limit = Limit { most: 64, what: "signatures" };
