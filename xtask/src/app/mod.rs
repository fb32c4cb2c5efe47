//! Building the phone app, serving it, and driving it in a browser.

mod ordering;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{cargo, root, run, target};

/// Build the phone app, and serve it on the loopback address
///
/// It needs Node.js 20.19 or later, and installs the rest.
#[derive(clap::Args)]
pub struct App {
    /// Write it to this folder, for any static host, and exit
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value = "4173", conflicts_with = "output")]
    port: u16,
}

/// Lint the app, and drive it and the HTML pages in headless Chromium
///
/// Screenshots go to target/browser. Chromium is looked for in $CHROMIUM, and then on the PATH.
#[derive(clap::Args)]
pub struct Browser {
    /// Only the tests whose names match this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Measure the app's taps, speed and size instead
    #[arg(long)]
    bench: bool,
}

fn folder() -> PathBuf {
    root().join("crates/web/app")
}

fn npm(args: &str) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(args.split(' ')).current_dir(folder());
    npm
}

/// Leaves the app in its `dist` folder.
fn build() -> Result<(), String> {
    if npm("--version").output().is_err() {
        return Err(
            "the app is built with Node.js 20.19 or later and npm: install them first".into()
        );
    }
    let changed =
        |path: &str| fs::metadata(folder().join(path)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        run(&mut npm("ci --no-audit --no-fund"))?;
    }
    wasm::build(&folder().join("src/engine/wasm"))?;
    run(&mut npm("run build"))
}

/// Adds a folder's files to another, which keeps whatever else it has.
fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(std::io::Error::other)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy)?,
            false => drop(fs::copy(entry.path(), copy)?),
        }
    }
    Ok(())
}

impl App {
    pub fn run(&self) -> Result<(), String> {
        build()?;
        let Some(output) = &self.output else {
            return run(&mut npm(&format!("run serve -- --port {}", self.port)));
        };
        let copied = copy(&folder().join("dist"), output);
        copied.map_err(|error| format!("can't write {}: {error}", output.display()))?;
        println!("the app is in {}; serve it over HTTPS", output.display());
        Ok(())
    }
}

impl Browser {
    pub fn run(&self) -> Result<(), String> {
        build()?;
        run(&mut npm("run check"))?;
        // These are the tests' features, so after a test run there is nothing to build.
        run(&mut cargo("build --quiet --workspace --all-targets"))?;
        let mut test =
            npm(&format!("test -- --project {}", if self.bench { "bench" } else { "check" }));
        test.args(self.only.iter().flat_map(|only| ["--grep", only]));
        run(test.env("PROVOST", target().join("debug/provost")))
    }
}
