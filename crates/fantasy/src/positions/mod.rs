//! What is measured where units have positions.

pub mod block;
