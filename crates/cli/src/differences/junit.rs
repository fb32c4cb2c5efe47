//! A test case for each game, in the XML that CI servers read.

use quick_xml::escape::escape;

use super::{Compared, Standing, detail, words};
use crate::render::Style;
use crate::spool::Spool;
use crate::terminal::{Failure, Page, harmless, name};

pub struct Junit {
    cases: Spool,
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

impl Junit {
    pub fn new(cases: Spool) -> Junit {
        Junit { cases, tests: 0, failures: 0, errors: 0, skipped: 0 }
    }

    pub fn add(&mut self, compared: &Compared, fails: bool) {
        let (class, message) =
            (compared.class(), text(&words::headline(compared).unwrap_or_default()));
        let body = match &compared.result {
            Err(_) => {
                self.errors += 1;
                format!(r#"<error type="{class}" message="{message}"/>"#)
            }
            Ok(Standing::Skipped) => {
                self.skipped += 1;
                format!(r#"<skipped message="{message}"/>"#)
            }
            Ok(_) if fails => {
                self.failures += 1;
                let mut page = Page::default();
                detail::write(&mut page, compared, Style { colour: false });
                let detail: Vec<String> = page.text().lines().map(text).collect();
                format!(
                    r#"<failure type="{class}" message="{message}">{}</failure>"#,
                    detail.join("\n")
                )
            }
            Ok(_) => String::new(),
        };
        self.tests += 1;
        let file = text(&name(&compared.path));
        self.cases.add(&format!(
            "    <testcase classname=\"provost.diff\" name=\"{file}\" file=\"{file}\">{body}</testcase>\n"
        ));
    }

    pub fn finish(self, title: &str) -> Result<(), Failure> {
        let Junit { cases, tests, failures, errors, skipped } = self;
        let counts = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#);
        let opening = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
             <testsuite name=\"{}\" {counts} skipped=\"{skipped}\">\n",
            text(title)
        );
        cases.finish(&opening, "  </testsuite>\n</testsuites>\n")
    }
}

/// XML has no way to write most control characters, or the last two of the basic plane.
fn text(raw: &str) -> String {
    escape(harmless(raw).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
