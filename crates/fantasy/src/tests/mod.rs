//! Tests that span several procedures.

mod breath;
mod logs;
mod positions;
mod turn;
