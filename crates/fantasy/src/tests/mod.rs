//! Tests that span several procedures.

mod breath;
mod logs;
mod turn;
