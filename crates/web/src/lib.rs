//! The engine as the phone app sees it: one function from a JSON [`Request`] to a JSON [`Reply`].
//!
//! Every request carries all that it needs, so the app can restart the engine at any time. The
//! interface is in `app/`, and its types are generated from these.

mod army;
mod catalogue;
mod event;
mod failure;
mod file;
mod merging;
mod messages;
mod odds;
mod service;
mod set_up;
mod signing;
#[cfg(test)]
mod typescript;
mod verdict;

pub use messages::{Reply, Request};
pub use service::Service;

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::RefCell;

    use wasm_bindgen::prelude::wasm_bindgen;

    thread_local!(static SERVICE: RefCell<crate::Service> = RefCell::default());

    #[wasm_bindgen]
    pub fn handle(request: &str) -> String {
        SERVICE.with_borrow_mut(|service| service.handle(request))
    }
}
