use clap::builder::PossibleValuesParser;
use serde_json::Value;

use crate::terminal::{Failure, Page, Terminal};

macro_rules! schemas {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../../schemas/", $name, ".json")))),*]
    };
}

const SCHEMAS: &[(&str, &str)] = schemas!(
    "verify" "hash" "import" "diff" "coverage" "rules" "odds" "luck" "event-pair" "event-collect" "event-standings" "event-verify"
    "ruleset" "event"
);
const COMMON: &str = include_str!("../../../../schemas/common.json");

/// Print the JSON Schema of a command's --json output, a ruleset file or event.toml
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  provost schema
  provost schema ruleset > ruleset.schema.json")]
pub struct Schema {
    /// Which one [default: list them]
    #[arg(value_parser = PossibleValuesParser::new(SCHEMAS.iter().map(|it| it.0)))]
    name: Option<String>,
}

impl Schema {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut page = Page::default();
        for (name, text) in SCHEMAS {
            let title = || read(text)["title"].as_str().unwrap_or_default().to_owned();
            match &self.name {
                None => page.line(format!("{name:16} {}", title())),
                Some(wanted) if wanted == name => page.rendered(&format!("{:#}", bundled(text))),
                Some(_) => {}
            }
        }
        terminal.print(&page);
        Ok(())
    }
}

fn read(text: &str) -> Value {
    serde_json::from_str(&text.replace("common.json#", "#")).expect("the tests read each schema")
}

/// The schema with the shared definitions that it uses, so that it needs no other file.
fn bundled(text: &str) -> Value {
    let (mut schema, common) = (read(text), read(COMMON));
    let definitions = || common["$defs"].as_object().into_iter().flatten();
    let lacks = |schema: &Value, name: &str| {
        schema["$defs"][name].is_null() && schema.to_string().contains(&format!("$defs/{name}\""))
    };
    while let Some((name, definition)) = definitions().find(|it| lacks(&schema, it.0)) {
        schema["$defs"][name] = definition.clone();
    }
    schema
}
