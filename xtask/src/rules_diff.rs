//! The working tree's rules against those of a commit.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::tools::{cargo, output, root, run};

const BUILD: &str = "build --quiet --profile quick --package provost";

/// Build a commit, and show which games the working tree's rules change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask rules-diff main games/ -- --markdown summary.md")]
pub struct RulesDiff {
    /// The commit whose rules are the old ones
    #[arg(value_name = "GIT_REV")]
    revision: String,
    /// Logs or folders of logs [default: replays/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Options for `provost diff`
    #[arg(last = true)]
    options: Vec<OsString>,
}

impl RulesDiff {
    /// Exits as `provost diff` does.
    pub fn run(&self) -> Result<ExitCode, String> {
        let named = format!("{}^{{commit}}", self.revision);
        let commit =
            output(git().args(["rev-parse", "--verify", "--quiet", "--end-of-options", &named]));
        let commit = commit.map_err(|_| format!("git knows no commit `{}`", self.revision))?;
        let work = root().join("target/rules-diff");
        let old = built(commit.trim(), &work)?;
        let here = std::env::current_dir().unwrap_or_default();
        let replays = root().join("replays");
        let replays = [replays.strip_prefix(&here).unwrap_or(&replays).to_owned()];
        let paths = if self.paths.is_empty() { &replays[..] } else { &self.paths };

        let baseline = work.join(format!("{}.txt", &commit[..12]));
        let _ = fs::remove_file(&baseline);
        // A game that the old build can't read is no reason to stop: the baseline says so.
        let help = output(Command::new(&old).args(["baseline", "--help"]))?;
        let mut write = Command::new(old);
        write.arg("baseline").args(Some("--all-rules").filter(|option| help.contains(option)));
        let _ = output(write.args(paths).arg("-o").arg(&baseline));
        if !baseline.exists() {
            return Err(format!("{} wrote no baseline", self.revision));
        }
        let mut diff = cargo("run --quiet --profile quick --package provost --manifest-path");
        diff.arg(root().join("Cargo.toml")).current_dir(here).args(["--", "diff"]).args(paths);
        let status = diff.arg("--baseline").arg(baseline).args(&self.options).status();
        let code = status.map_err(|error| format!("can't start cargo: {error}"))?.code();
        Ok(code.and_then(|it| u8::try_from(it).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
    }
}

fn git() -> Command {
    let mut git = Command::new("git");
    git.current_dir(root());
    git
}

/// The commit's binary, which is kept for next time. The checkout and its index aren't touched.
fn built(commit: &str, work: &Path) -> Result<PathBuf, String> {
    let name = |stem: &str| format!("{stem}{}", std::env::consts::EXE_SUFFIX);
    let (binary, source) = (work.join(name(commit)), work.join("source"));
    if binary.exists() {
        return Ok(binary);
    }
    let _ = fs::remove_dir_all(&source);
    fs::create_dir_all(&source).map_err(|error| format!("{}: {error}", source.display()))?;
    let apart = || {
        let mut git = git();
        git.env("GIT_INDEX_FILE", work.join("index")).arg("--work-tree").arg(&source);
        git
    };
    output(apart().args(["read-tree", commit]))?;
    output(apart().args(["checkout-index", "--all", "--force"]))?;
    run(cargo(BUILD).arg("--target-dir").arg(work.join("target")).current_dir(&source))?;
    fs::copy(work.join("target/quick").join(name("provost")), &binary)
        .map_err(|error| format!("{}: {error}", binary.display()))?;
    Ok(binary)
}
