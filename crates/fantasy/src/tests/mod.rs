//! Tests that span several procedures.

mod breath;
mod characters;
mod logs;
mod partial;
mod positions;
mod turn;
