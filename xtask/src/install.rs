//! Installing the binary as a user would, and running its demo away from the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{cargo, output, root, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Install the last commit from its packages and by a git URL, and run the demo with each
#[derive(clap::Args)]
pub struct Install {
    /// Where to build [default: target/install]
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
}

impl Install {
    pub fn run(&self) -> Result<(), String> {
        let target = root().join(self.target_dir.as_deref().unwrap_or("target/install".as_ref()));
        let scratch = tempfile::tempdir().map_err(|it| format!("no temporary folder: {it}"))?;
        let (scratch, target) = (scratch.path(), &target);
        let install = |name: &str, source: &[&str]| {
            let home = scratch.join(name);
            let mut install = cargo("install --locked --debug --target-dir");
            run(install.arg(target).arg("--root").arg(&home).args(source).current_dir(scratch))?;
            try_demo(&home)
        };

        let package = unpack(target, scratch)?;
        install("from-packages", &["--path", &package.to_string_lossy()])?;
        let commit = output(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(root()))?;
        let url = format!("file://{}", root().display());
        install("from-git", &["--git", &url, "--rev", commit.trim(), "provost"])?;
        println!("the demo runs from the packages and from git");
        Ok(())
    }
}

/// Unpacks every package, with the binary's pointed at the others in place of a registry.
fn unpack(target: &Path, scratch: &Path) -> Result<PathBuf, String> {
    // Installing builds them all, so cargo needn't build each as well.
    let package = "package --locked --workspace --exclude xtask --exclude provost-web --no-verify";
    run(cargo(package).arg("--target-dir").arg(target))?;
    let mut patch = "\n[patch.crates-io]\n".to_owned();
    let used = output(&mut cargo("tree --package provost --edges normal --prefix none"))?;
    let names = used.lines().filter_map(|line| line.split(' ').next());
    let own: std::collections::BTreeSet<_> = names.filter(|it| it.starts_with("provost")).collect();
    for name in own {
        let archive = target.join(format!("package/{name}-{VERSION}.crate"));
        output(Command::new("tar").arg("-xmzf").arg(archive).current_dir(scratch))?;
        if name != "provost" {
            patch += &format!("{name}.path = \"../{name}-{VERSION}\"\n");
        }
    }
    let package = scratch.join(format!("provost-{VERSION}"));
    let manifest = package.join("Cargo.toml");
    let patched = fs::read_to_string(&manifest).and_then(|it| fs::write(&manifest, it + &patch));
    patched.map_err(|error| format!("can't patch {}: {error}", manifest.display()))?;
    // This takes the patch into the lock file, and leaves every other version alone.
    output(cargo("tree --depth 0").current_dir(&package))?;
    Ok(package)
}

/// Runs each command that the demo suggests.
fn try_demo(home: &Path) -> Result<(), String> {
    let provost = || Command::new(home.join("bin/provost"));
    let tour = output(provost().args(["demo", "tour"]).current_dir(home))?;
    let commands = tour.lines().filter_map(|it| it.strip_prefix("  provost ")?.split('#').next());
    let commands: Vec<&str> = commands.map(str::trim).collect();
    for args in &commands {
        let done = provost().args(args.split(' ')).current_dir(home.join("tour")).output();
        let done = done.map_err(|error| format!("can't start provost: {error}"))?;
        // The examples have breaches and differences in them.
        if !matches!(done.status.code(), Some(0 | 1)) || done.stdout.is_empty() {
            let why = String::from_utf8_lossy(&done.stderr);
            return Err(format!("`provost {args}` failed ({}):\n{why}", done.status));
        }
        eprintln!("ok: provost {args}");
    }
    if commands.is_empty() { Err("the demo suggests no commands".into()) } else { Ok(()) }
}
