//! Building for another target, with its standard library or else with the source of one.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::tools::{cargo, output, root, run, target};

pub struct Toolchain {
    rustlib: PathBuf,
    target: PathBuf,
}

impl Toolchain {
    pub fn find() -> Result<Toolchain, String> {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        let sysroot = output(rustc.args(["--print", "sysroot"]).current_dir(root()))?;

        Ok(Toolchain {
            rustlib: PathBuf::from(sysroot.trim()).join("lib/rustlib"),
            target: target(),
        })
    }

    fn has_std(&self, triple: &str) -> bool {
        self.rustlib.join(triple).join("lib").is_dir()
    }

    /// What to install, if the target can't be built.
    pub fn missing(&self, triple: &str) -> Option<String> {
        let has_source = self.rustlib.join("src/rust/library/Cargo.toml").is_file();
        let how = format!("`rustup target add {triple}`, or `rustup component add rust-src`");
        (!self.has_std(triple) && !has_source).then(|| format!("Rust for {triple}: run {how}"))
    }

    /// Gives the binary's path.
    pub fn build_for_host(&self) -> Result<PathBuf, String> {
        run(cargo("build --quiet --locked --bin provost --target-dir").arg(&self.target))?;
        Ok(self.target.join("debug/provost"))
    }

    /// Gives the folder of what was built. Unoptimised builds are quick, and check for overflow.
    pub fn build(&self, triple: &str, what: &str, linker: Option<&str>) -> Result<PathBuf, String> {
        let folder = self.target.join("cross");
        let mut build = cargo(&format!("build --quiet --locked --target {triple} {what}"));
        build.arg("--target-dir").arg(&folder);
        build.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        // Unoptimised, its vector code takes minutes under qemu.
        build.args(["--config", "profile.dev.package.blake3.opt-level=2"]);
        if !self.has_std(triple) {
            build.arg("-Zbuild-std=std,panic_abort").env("RUSTC_BOOTSTRAP", "1");
        }
        let setting = format!("CARGO_TARGET_{}_LINKER", triple.to_uppercase().replace('-', "_"));
        if let Some(linker) = linker.filter(|_| env::var_os(&setting).is_none()) {
            build.env(setting, linker);
        }
        run(&mut build)?;
        Ok(folder.join(triple).join("debug"))
    }
}
