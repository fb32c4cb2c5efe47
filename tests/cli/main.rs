//! The real binary, end to end.

mod answer;
mod authority;
mod baseline;
mod corpus;
mod desk;
mod diff;
mod diff_changes;
mod diff_sizes;
mod errors;
mod events;
mod expanding;
mod first_steps;
mod folders;
mod gangs;
mod house_rules;
mod inspect;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod minimise;
#[cfg(target_os = "linux")]
mod nothing_lost;
mod odd_files;
mod odds;
mod pages;
mod reader;
mod recording;
mod regiments;
mod released;
mod rulesets;
mod saved;
mod schemas;
mod sealed;
mod signing;
mod simulate;
mod verify;
