//! Tests that span several procedures.

mod breath;
mod logs;
mod partial;
mod positions;
mod turn;
