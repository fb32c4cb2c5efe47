//! Necromunda for Provost: the 2023 core rules, with the weapon traits of 2017 or of 2023.
//!
//! ```
//! let game = provost_engine::GameDoc::of::<provost_necromunda::Necromunda>();
//! assert!(game.book().get("necromunda.blaze").is_some());
//! ```

mod accessories;
mod action;
#[cfg(test)]
mod bench;
mod bot;
mod claims;
mod deeds;
mod facts;
mod fighter;
mod game;
mod guide;
mod keys;
mod measure;
mod native;
mod procedures;
mod profile;
mod scene;
mod vocabulary;
mod witness;

mod survey;
mod verbs;
mod writes;

pub use game::Necromunda;

/// What every rule and procedure works with.
mod prelude {
    pub(crate) use provost_engine::{
        Arg::Count, Cuts, Cx, Flow, Held, Inches, Lack, PlayerId, RuleId, Say, UnitId, say,
    };

    #[cfg(test)]
    pub(crate) use crate::bench::*;
    pub(crate) use crate::fighter::{Fighter, Gun, put_status};
    pub(crate) use crate::game::Necromunda;
    pub(crate) use crate::native::Natives;
    pub(crate) use crate::procedures::hits::{Blow, Delivery, Landed, Strike};
    pub(crate) use crate::profile::Arm;
    pub(crate) use crate::scene::Scene;
    pub(crate) use crate::vocabulary::{Moment, Native, Value};
    pub(crate) use crate::{facts, keys, measure, survey};
}
