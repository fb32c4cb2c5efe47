//! What people read: a verdict's grounds in words, and HTML pages. Each page stands alone: it has
//! its stylesheet and any script inside, and makes no request.
//!
//! It is internal to `provost`, and any release may change it.

mod answer;
mod causes;
mod checked;
mod diff;
mod game;
mod grounds;
mod layout;
mod site;
mod words;

pub use answer::{Answer, Group, more, title};
pub use causes::{Wording, unimplemented};
pub use diff::{AffectedGame, ChangeAccount, DiffPage, Example, OddsRow, OddsTable, amounts};
pub use game::game_page;
pub use grounds::{DICE, Grounds, Length, named};
pub use site::{check_pages, game_report, has_reports, other_report, site_pages};
pub use words::{between, count, harmless, is_harmful};
