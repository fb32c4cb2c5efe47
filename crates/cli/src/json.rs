//! `--json`: one object a line.

use std::path::Path;

use provost_audit::Refusal;
use serde::Serialize;

use crate::terminal::{Page, is_harmful};

pub fn print(page: &mut Page, object: &impl Serialize) {
    let text = serde_json::to_string(object).expect("keys are strings, and memory takes any write");
    // JSON lets some control characters through. Escaped, they still read back the same.
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        match is_harmful(c) {
            true => line += &format!("\\u{:04x}", c as u32),
            false => line.push(c),
        }
    }
    page.rendered(&line);
}

#[derive(Serialize)]
pub struct Error {
    file: String,
    line: Option<u32>,
    column: Option<usize>,
    message: String,
    note: Option<String>,
    help: Option<String>,
}

pub fn errors(path: &Path, refusal: &Refusal) -> Vec<Error> {
    let whole;
    let errors = match refusal {
        Refusal::Unreadable(errors) => &errors[..],
        _ => {
            whole = [provost_audit::Diagnostic::new(refusal)];
            &whole
        }
    };
    let errors = errors.iter().map(|it| Error {
        file: it.file.as_deref().unwrap_or(path).to_string_lossy().into_owned(),
        line: (it.line > 0).then_some(it.line),
        column: (it.line > 0).then(|| it.column()),
        message: it.message.clone(),
        note: it.note.clone(),
        help: it.help.clone(),
    });
    errors.collect()
}

/// The line for a file that gave no result.
pub fn refused(page: &mut Page, path: &Path, refusal: &Refusal) {
    let (file, verdict) = (path.to_string_lossy(), refusal.verdict().to_string());
    let errors = errors(path, refusal);
    print(page, &serde_json::json!({ "file": file, "verdict": verdict, "errors": errors }));
}
