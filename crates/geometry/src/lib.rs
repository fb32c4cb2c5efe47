//! A flat table, measured in integers so that every machine gets the same answer.
//!
//! It is internal to `provost`, and any release may change it.
//!
//! Lengths are thousandths of an inch. Bearings are whole degrees, clockwise from +y. Gaps are
//! signed, so that a tolerance can be applied both ways.
//!
//! ```
//! use provost_geometry::{Answer, Outline, Point};
//!
//! let base = Outline::Round { across: 1_000 };
//! let gap = base.at(Point::new(0, 0), 0).gap(&base.at(Point::new(3_000, 4_000), 0));
//! assert_eq!(gap, 4_000);
//! assert_eq!(Answer::at_most(gap, 3_900, 125), Answer::Borderline);
//! ```

mod answer;
mod arcs;
mod convex;
mod footprint;
mod point;
mod polygon;
mod sight;
mod vector;
mod vicinity;

pub use answer::Answer;
pub use arcs::{Corners, Side};
pub use footprint::{Footprint, Outline, connected};
pub use point::{Battlefield, Point};
pub use polygon::Polygon;
pub use sight::{Hidden, Obstacle, hidden, sight};
pub use vicinity::Vicinity;
