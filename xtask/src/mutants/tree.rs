//! A copy of the workspace that can be edited, with a target folder of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use walkdir::WalkDir;

use crate::tools::{cargo, output, root, run, target};

/// A build is run hundreds of times. These keep their debug assertions, as in the tests.
const OPTIMISED: [&str; 6] = ["engine", "geometry", "heresy", "necromunda", "fantasy", "audit"];

pub struct Tree {
    source: PathBuf,
    pub work: PathBuf,
}

impl Tree {
    pub fn new() -> Tree {
        let work = target().join("mutants");
        Tree { source: work.join("source"), work }
    }

    /// Makes it the working tree with other text for some files. One that stays the same isn't
    /// written, so that it isn't compiled again.
    pub fn copy(&self, edited: &BTreeMap<String, String>) -> Result<(), String> {
        let listing = ["ls-files", "--cached", "--others", "--exclude-standard"];
        let names = output(Command::new("git").current_dir(root()).args(listing))?;
        let mut kept = BTreeSet::new();
        for name in names.lines() {
            let own = edited.get(name).map(|text| text.clone().into_bytes());
            let Some(bytes) = own.or_else(|| fs::read(root().join(name)).ok()) else { continue };
            let path = self.source.join(name);
            if fs::read(&path).ok().as_ref() != Some(&bytes) {
                let folder = path.parent().unwrap_or(&self.source);
                let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes));
                written.map_err(|error| format!("{}: {error}", path.display()))?;
            }
            kept.insert(path);
        }
        let files = WalkDir::new(&self.source).into_iter().flatten();
        let stale = files.filter(|file| file.file_type().is_file() && !kept.contains(file.path()));
        stale.for_each(|file| _ = fs::remove_file(file.path()));
        Ok(())
    }

    fn cargo(&self, args: &str) -> Command {
        let mut command = cargo(args);
        command.current_dir(&self.source).arg("--target-dir").arg(self.work.join("target"));
        command.env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    }

    pub fn build(&self) -> Result<(), String> {
        let mut build = self.cargo("build --quiet --package provost-audit --example mutants");
        for name in OPTIMISED {
            build.args(["--config", &format!("profile.dev.package.provost-{name}.opt-level=1")]);
        }
        run(&mut build)
    }

    /// The file and the byte of each error in the games' crates.
    pub fn errors(&self) -> Result<Vec<(String, usize)>, String> {
        let mut check = self.cargo("check --keep-going --message-format json");
        for game in provost_audit::games() {
            check.args(["--package", &format!("provost-{}", game.name)]);
        }
        let done = check
            .stderr(Stdio::null())
            .output()
            .map_err(|error| format!("can't start cargo: {error}"))?;
        let mut all = Vec::new();
        for line in String::from_utf8_lossy(&done.stdout).lines() {
            let said = &serde_json::from_str::<Value>(line).unwrap_or_default()["message"];
            let spans = said["spans"].as_array().filter(|_| said["level"] == "error");
            let Some(mut span) =
                spans.and_then(|all| all.iter().rfind(|span| span["is_primary"] == true))
            else {
                continue;
            };
            while span["expansion"].is_object() {
                span = &span["expansion"]["span"];
            }
            let file = span["file_name"].as_str().unwrap_or_default().replace('\\', "/");
            all.push((file, span["byte_start"].as_u64().unwrap_or_default() as usize));
        }
        match all.is_empty() && !done.status.success() {
            true => Err(format!("the copy in {} doesn't build", self.source.display())),
            false => Ok(all),
        }
    }

    /// `crates/audit/examples/mutants.rs`, as last built.
    pub fn runner(&self) -> Command {
        let mut runner = Command::new(self.work.join("target/debug/examples/mutants"));
        runner.current_dir(&self.source);
        runner
    }
}
