//! The app's copy of the messages' types. `UPDATE=1 cargo test -p provost-web` rewrites it.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::failure::Failure;
use crate::{Reply, Request};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/app/src/engine/messages.ts");

/// Each declaration, by its name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
        match self.1.insert(T::ident(&self.0), text.clone()) {
            Some(known) => assert_eq!(known, text, "two types have one name"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_app_has_the_present_types() {
    let mut all = Declarations(Config::default(), BTreeMap::new());
    all.visit::<Request>();
    all.visit::<Reply>();
    all.visit::<Failure>();
    let header =
        "// Written by `UPDATE=1 cargo test -p provost-web`, from the Rust types.\n".to_owned();
    let text = [header].into_iter().chain(all.1.into_values()).collect::<Vec<_>>().join("\n");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let kept = std::fs::read_to_string(PATH).unwrap_or_default().replace('\r', "");
    assert!(kept == text, "run `UPDATE=1 cargo test -p provost-web`");
}
