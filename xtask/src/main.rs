//! Development tasks, run as `cargo xtask TASK`.

use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str =
    "usage: cargo xtask ci    check formatting and lints, build, and run every test";

/// The quickest to fail come first.
const CI: [&str; 4] = [
    "fmt --all --check",
    "clippy --locked --workspace --all-targets -- -D warnings",
    "check --locked --workspace",
    "test --locked --workspace",
];

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args != ["ci"] {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    }
    match CI.into_iter().try_for_each(cargo) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::FAILURE
        }
    }
}

fn cargo(args: &str) -> Result<(), String> {
    eprintln!("$ cargo {args}");
    let status = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(args.split(' '))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
        .status()
        .map_err(|error| format!("can't start cargo: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`cargo {args}` failed ({status})")) }
}
