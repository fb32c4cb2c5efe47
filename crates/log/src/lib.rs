//! The events of a recorded game, and the sealed file that holds them. This crate knows no rules.
//! `docs/format.md` specifies the bytes.
//!
//! ```
//! use provost_log::{Kind, Log, OpenError, open, seal};
//!
//! let mut log = Log::default();
//! log.push(Kind::Action, 1, ["concede", "bo"])?;
//! let mut file = seal(&log, &[])?;
//! assert_eq!(open(&file)?.log.events().len(), 1);
//!
//! file[20] ^= 1;
//! assert!(matches!(open(&file), Err(OpenError::Altered { .. })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod event;
mod extent;
mod frame;
mod keys;
pub mod limits;
mod open;
mod seal;
mod signature;
mod signers;
mod wire;

pub use event::{Event, Kind, Log, Word};
pub use frame::is_sealed;
pub use keys::{KeyError, PublicKey, SigningKey};
pub use limits::Limit;
pub use open::{OpenError, Sealed, open};
pub use seal::{Appender, StateMark, seal};
pub use signature::{Role, Signature, sign, sign_with};
pub use signers::{Signers, SignersError};
