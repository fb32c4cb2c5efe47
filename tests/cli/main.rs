//! The real binary, end to end.

mod corpus;
mod desk;
mod errors;
mod events;
mod folders;
mod inspect;
mod recording;
mod released;
mod rulesets;
mod sealed;
mod signing;
mod simulate;
mod verify;
