//! The engine as WebAssembly.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use provost_engine::Book;

use super::ordering;
use crate::tools::{cargo, output, root, run, target};

const TRIPLE: &str = "wasm32-unknown-unknown";
/// The Rust that conda-forge has with this target.
const CONDA_RUST: &str = "1.96.0";
/// Even when it optimises for size, LLVM copies an `#[inline]` function of up to 325 units into each caller.
const FLAGS: &str = "--cfg provost_app -C llvm-args=-inlinehint-threshold=70";

/// Writes the module, and the JavaScript that loads it.
pub fn build(folder: &Path) -> Result<(), String> {
    // With a folder of its own, another toolchain rebuilds nothing of the usual one's.
    let built = target().join("app");
    let rules = built.join("rules");
    write_rules(&rules).map_err(|error| format!("can't write {}: {error}", rules.display()))?;
    let mut cargo = toolchain()?;
    cargo.env("RUSTFLAGS", FLAGS).env("PROVOST_APP_RULES", rules);
    cargo.args(
        "rustc --locked --package provost-web --lib --crate-type cdylib --profile app".split(' '),
    );
    run(cargo.args(["--target", TRIPLE, "--target-dir"]).arg(&built).current_dir(root()))?;
    let bound = bind(&built.join(TRIPLE).join("app/provost_web.wasm"), folder);
    bound.map_err(|error| format!("can't bind the module to JavaScript: {error:#}"))
}

/// The games' rules without their tests, which are most of their text, for `rule_files!` to embed.
fn write_rules(folder: &Path) -> io::Result<()> {
    for game in provost_audit::games() {
        let folder = folder.join(format!("provost-{}", game.name));
        fs::create_dir_all(&folder)?;
        for file in game.files {
            let (path, text) = (folder.join(file.name), Book::without_tests(file.text));
            // A newer file would make cargo build it all again.
            if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
                fs::write(path, text)?;
            }
        }
    }
    Ok(())
}

fn bind(module: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).typescript(true).omit_default_module_path(false);
    bindgen.web(true)?.generate(folder)?;
    let bound = folder.join("provost_web_bg.wasm");
    Ok(fs::write(&bound, ordering::by_name(&fs::read(&bound)?)?)?)
}

/// A cargo that can build for the target: the usual one if rustup can add it, or else conda-forge's.
fn toolchain() -> Result<Command, String> {
    let conda = target().join(format!("rust-{CONDA_RUST}"));
    let is_installed = |sysroot: &Path| sysroot.join("lib/rustlib").join(TRIPLE).is_dir();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let own = PathBuf::from(output(rustc.args(["--print", "sysroot"]).current_dir(root()))?.trim());
    let add = || run(Command::new("rustup").args(["target", "add", TRIPLE]).current_dir(root()));
    if is_installed(&own) || !is_installed(&conda) && add().is_ok() && is_installed(&own) {
        return Ok(cargo(""));
    }
    if !is_installed(&conda) {
        let mut create = Command::new("micromamba");
        create.args(
            "create --yes --quiet --override-channels --channel conda-forge --prefix".split(' '),
        );
        create
            .arg(&conda)
            .args([format!("rust={CONDA_RUST}"), format!("rust-std-{TRIPLE}={CONDA_RUST}")]);
        let help = format!("the app needs Rust for {TRIPLE}, from rustup or else from micromamba");
        run(&mut create).map_err(|why| format!("{why}; {help}"))?;
    }
    let (bin, path) = (conda.join("bin"), env::var_os("PATH").unwrap_or_default());
    let path = env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)));
    let mut cargo = Command::new(bin.join("cargo"));
    cargo.env("PATH", path.map_err(|error| error.to_string())?).env("RUSTC", bin.join("rustc"));
    Ok(cargo)
}
