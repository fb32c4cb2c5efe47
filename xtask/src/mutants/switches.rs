//! Many mutants in one build. An edited function gets a copy of its body for each, and a variable
//! in the environment says which one runs.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use serde_json::Value;

use crate::tools::root;

pub const CHOSEN: &str = "PROVOST_MUTANT";

/// With none chosen, each thread prints the mutants whose functions it enters.
const SWITCH: &str = r#"
pub(crate) fn mutant_is(number: usize) -> bool {
    use std::{cell::RefCell, collections::BTreeSet, sync::LazyLock};
    static CHOSEN: LazyLock<Option<usize>> =
        LazyLock::new(|| std::env::var("PROVOST_MUTANT").ok()?.parse().ok());
    thread_local!(static REACHED: RefCell<BTreeSet<usize>> = RefCell::default());
    if CHOSEN.is_none() && REACHED.with_borrow_mut(|all| all.insert(number)) {
        println!("reached {number}");
    }
    *CHOSEN == Some(number)
}
"#;

pub struct Mutant {
    pub number: usize,
    pub name: String,
    pub file: String,
    span: Range<usize>,
    replacement: String,
    /// Its function's body with the braces, if the mutant can share a build.
    pub body: Option<Range<usize>>,
    /// Whether that gives an iterator, which is of another type in each copy.
    is_lazy: bool,
}

/// Where the copies of a function have gone in an edited file.
pub struct Placed {
    pub file: String,
    pub whole: Range<usize>,
    pub copies: Vec<(usize, Range<usize>)>,
}

pub fn source(file: &str) -> String {
    fs::read_to_string(root().join(file)).unwrap_or_default()
}

fn bytes(text: &str, span: &Value) -> Option<Range<usize>> {
    let byte = |place: &Value| {
        let [line, column] = [&place["line"], &place["column"]].map(Value::as_u64);
        let start: usize = text.split_inclusive('\n').take(line? as usize - 1).map(str::len).sum();
        Some(start + text[start..].char_indices().nth(column? as usize - 1)?.0)
    };
    Some(byte(&span["start"])?..byte(&span["end"])?)
}

impl Mutant {
    /// From one of the objects that `cargo mutants --list --json` prints.
    pub fn read(number: usize, listed: &Value, text: &str) -> Option<Mutant> {
        let (file, span) =
            (listed["file"].as_str()?.replace('\\', "/"), bytes(text, &listed["span"])?);
        let parts = bytes(text, &listed["function"]["span"]).and_then(|function| {
            let is_remark = |line: &&str| line.trim_start().starts_with(['/', '#']);
            let lines = text[function.clone()].split_inclusive('\n');
            let start = function.start + lines.take_while(is_remark).map(str::len).sum::<usize>();
            let brace = start + text[start..function.end].find('{')?;
            Some((&text[start..brace], brace..function.end))
        });
        let parts = parts.filter(|(signature, _)| !signature.contains("const fn"));
        Some(Mutant {
            number,
            name: listed["name"].as_str().unwrap_or(&file).to_owned(),
            replacement: listed["replacement"].as_str()?.to_owned(),
            is_lazy: parts.as_ref().is_some_and(|parts| parts.0.contains("-> impl Iterator")),
            body: parts.map(|parts| parts.1),
            file,
            span,
        })
    }

    /// Some of a file's text, with the edit.
    pub fn applied(&self, text: &str, within: Range<usize>) -> String {
        let mut rest = &text[self.span.end..within.end];
        // An arm or a field that is deleted takes its comma along.
        if self.replacement.is_empty() && self.span.len() > 1 {
            rest = rest.strip_prefix(',').unwrap_or(rest);
        }
        format!("{} {} {rest}", &text[within.start..self.span.start], self.replacement)
    }
}

/// A file's text with the mutants in it, which are in the order of their functions.
fn switched(text: &str, mutants: &[&Mutant], placed: &mut Vec<Placed>) -> String {
    let (mut new, mut at) = (String::new(), 0);
    for same in mutants.chunk_by(|one, other| one.body == other.body) {
        let Some(body) = same[0].body.clone() else { continue };
        let (open, close, end) = match same[0].is_lazy {
            true => ("{ Iterator::collect::<Vec<_>>(", ") }", ".into_iter()"),
            false => ("", "", ""),
        };
        new += &text[at..body.start];
        let (start, mut copies) = (new.len(), Vec::new());
        new += "{ (";
        for mutant in same {
            new += &format!("if crate::mutant_is({}) ", mutant.number);
            let from = new.len();
            new.extend([open, &mutant.applied(text, body.clone()), close]);
            copies.push((mutant.number, from..new.len()));
            new += " else ";
        }
        new.extend([open, &text[body.clone()], close, ")", end, " }"]);
        placed.push(Placed { file: same[0].file.clone(), whole: start..new.len(), copies });
        at = body.end;
    }
    new + &text[at..]
}

/// The files that differ in a build with these mutants. One in a function inside another's edited
/// function loses its place.
pub fn files(mutants: &mut [Mutant]) -> (BTreeMap<String, String>, Vec<Placed>) {
    mutants
        .sort_by_key(|mutant| (mutant.file.clone(), mutant.body.as_ref().map(|body| body.start)));
    let (mut files, mut placed) = (BTreeMap::new(), Vec::new());
    for of_a_file in mutants.chunk_by_mut(|one, other| one.file == other.file) {
        let mut last = 0..0;
        for mutant in of_a_file.iter_mut() {
            mutant.body.take_if(|body| *body != last && body.start < last.end);
            last = mutant.body.clone().unwrap_or(last);
        }
        let (file, all) = (of_a_file[0].file.clone(), Vec::from_iter(&*of_a_file));
        let text = switched(&source(&file), &all, &mut placed);
        files.insert(file, text);
    }
    for game in provost_audit::games() {
        let file = format!("crates/{}/src/lib.rs", game.name);
        let allowed = "#![allow(warnings, unconditional_panic, arithmetic_overflow)]\n";
        files.insert(file.clone(), [allowed, &source(&file), SWITCH].concat());
    }
    (files, placed)
}

#[test]
fn a_function_gets_a_copy_of_its_body_for_each_mutant() {
    let text = "/// Sets {a}.\nfn é(a: i32) -> bool {\n    a > 1\n}\n";
    let span = |from: [u32; 2], to: [u32; 2]| {
        let place =
            |[line, column]: [u32; 2]| serde_json::json!({ "line": line, "column": column });
        serde_json::json!({ "start": place(from), "end": place(to) })
    };
    let listed = serde_json::json!({
        "file": "a.rs", "replacement": ">=", "span": span([3, 7], [3, 8]),
        "function": { "span": span([1, 1], [4, 2]) },
    });
    let (mutant, mut placed) = (Mutant::read(7, &listed, text).unwrap(), Vec::new());
    let new = switched(text, &[&mutant], &mut placed);
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(
        words(&new),
        "/// Sets {a}. fn é(a: i32) -> bool { (if crate::mutant_is(7) { a >= 1 } else { a > 1 }) }"
    );
    assert_eq!(words(&new[placed[0].copies[0].1.clone()]), "{ a >= 1 }");
}
