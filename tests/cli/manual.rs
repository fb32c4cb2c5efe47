//! The commands that the README and `docs/` show, run on the demo's files.
//!
//! A page's `sh` blocks and `$` lines run in order, in one folder. A block under a comment that
//! starts `<!-- not run` gives way to any command that the comment quotes. Of cargo's commands,
//! only `cargo run` is run.

use std::fs;
use std::path::Path;

use crate::desk::{Desk, Run, documented, has_tools, in_repository};

impl Desk {
    /// Runs a script in which a breach or a difference is no failure.
    pub fn play(&self, script: &str) -> Run {
        self.shell(&format!("provost() {{ command provost \"$@\" || [ $? = 1 ]; }}\n{script}"))
    }
}

/// A script, and the lines that it is shown to print.
pub struct Example {
    pub script: String,
    pub shown: Vec<String>,
}

fn runnable(line: &str) -> String {
    let line = line.replace("cargo run -- ", "provost ");
    if line.starts_with("cargo ") { String::new() } else { line + "\n" }
}

pub fn examples(page: &str) -> Vec<Example> {
    let (parts, mut examples) = (page.split("```").collect::<Vec<_>>(), Vec::new());
    for [before, block] in parts.as_chunks().0 {
        let (language, block) = block.split_once('\n').unwrap_or_default();
        let above = before.trim_end().lines().last().unwrap_or_default();
        if above.starts_with("<!-- not run") {
            let script = above.split('`').nth(1).unwrap_or_default().to_owned();
            examples.push(Example { script, shown: vec![] });
            continue;
        }
        if language == "sh" {
            examples.push(Example { script: block.lines().map(runnable).collect(), shown: vec![] });
        }
        for session in format!("\n{block}").split("\n$ ").skip(1) {
            let mut lines = session.lines();
            let script = runnable(lines.next().unwrap_or_default());
            examples.push(Example { script, shown: lines.map(|it| it.trim().into()).collect() });
        }
    }
    examples.retain(|it| !it.script.is_empty());
    examples
}

/// Gives the number of examples.
fn check(path: &Path) -> usize {
    let (examples, page) = (examples(&fs::read_to_string(path).unwrap()), path.display());
    let desk = std::cell::LazyCell::new(|| {
        let desk = Desk::demo();
        // The guide has its reader save these.
        desk.write("house.rules", documented("house-rules.md", "rule \""));
        desk.write("keen.rules", documented("mutating.md", "rule \""));
        desk.write("club.toml", documented("house-rules.md", "extends ="));
        desk
    });
    for Example { script, shown } in &examples {
        if script.contains("b3sum") && !has_tools(&["ssh-keygen", "b3sum"]) {
            continue;
        }
        let games = script.split("--games ").nth(1).and_then(|it| it.split(' ').next());
        assert!(games.is_none_or(|it| it.len() == 1), "{page}: mark `{script}` as not run");
        let run = desk.play(&format!("exec 2>&1\n{script}"));
        assert_eq!(run.code, 0, "{page}:\n{script}\n{}", run.out);
        // A page may leave lines out, but not reorder or change them.
        let mut printed = run.out.lines().map(str::trim);
        for line in shown.iter().filter(|it| !["", "..."].contains(&it.as_str())) {
            assert!(printed.any(|it| it == line), "{page}: no `{line}` in:\n{}", run.out);
        }
    }
    examples.len()
}

#[test]
fn the_readme_is_true() {
    assert!(check(&in_repository("README.md")) >= 2);
}

#[test]
fn the_manual_is_true() {
    let pages = fs::read_dir(in_repository("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = pages.filter(|it| it.extension().is_some_and(|it| it == "md"));
    // Side by side, so that every failing page is named.
    let checks: Vec<_> = pages.map(|page| std::thread::spawn(move || check(&page))).collect();
    let counts: Vec<_> = checks.into_iter().map(|it| it.join().ok()).collect();
    assert!(counts.into_iter().sum::<Option<usize>>().expect("a page failed") >= 15);
}
