//! The crate through its public API.

mod build;
mod files;
mod gangs;
mod heresy;
mod names;
