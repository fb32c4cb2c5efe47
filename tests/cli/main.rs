//! The real binary, end to end.

mod baseline;
mod corpus;
mod desk;
mod diff;
mod errors;
mod events;
mod first_steps;
mod folders;
mod inspect;
mod minimise;
mod odds;
mod manual;
mod recording;
mod released;
mod rulesets;
mod schemas;
mod sealed;
mod signing;
mod simulate;
mod verify;
