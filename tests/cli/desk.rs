//! A scratch folder to run the binary in, and the small invented games that the tests start from.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// Three hits on 3+, two wounds on 4+, and one failed 3+ save. The attack is on lines 11 to 16.
pub const LEGAL: &str = "\
game heresy-3
complete
player kit
player noor
weapon carbine \"Carbine\": R 24, FP 1, RS 4, AP 5, D 1
model trooper: Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, SAV 3+
unit red: kit, 4 trooper with carbine
unit blue: noor, 12 trooper

turn 1 kit
shoot red at blue with carbine
  range: 12
  hit: 5 4 3 1
  wound: 5 4 2
  save: 6 2
  => blue lost 1
";

/// The failed save is overlooked.
pub fn illegal() -> String {
    LEGAL.replace("lost 1", "lost 0")
}

/// The saves aren't written down.
pub fn unproven() -> String {
    LEGAL.replace("  save: 6 2\n", "")
}

/// The 2 wounds too, which takes Strength 6.
pub fn at_strength_six() -> String {
    LEGAL.replace("save: 6 2", "save: 6 2 1").replace("lost 1", "lost 2")
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The first fenced block of a page under `docs/` that holds this text.
pub fn documented(page: &str, holding: &str) -> String {
    let page = fs::read_to_string(in_repository("docs").join(page)).unwrap();
    let block = page.split("```").skip(1).step_by(2).find(|it| it.contains(holding)).unwrap();
    block.split_once('\n').unwrap().1.to_owned()
}

/// Whether the tools that check our work are installed. `.ci/run` insists on them.
pub fn has_tools(tools: &[&str]) -> bool {
    let found = tools.iter().all(|it| Command::new(it).arg("-?").output().is_ok());
    assert!(found || std::env::var_os("PROVOST_ALL_TOOLS").is_none(), "install {tools:?}");
    found
}

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    /// A desk with `a.game` on it.
    pub fn with(game: impl AsRef<[u8]>) -> Desk {
        let desk = Desk::new();
        desk.write("a.game", game);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn copy_roster(&self, roster: &str, to: &str) {
        self.write(to, fs::read(in_repository("fixtures/rosters").join(roster)).unwrap());
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_provost"));
        command.current_dir(self.0.path()).env_remove("RUST_LOG");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a script that stops at its first failure, with the binary on its path.
    pub fn shell(&self, script: &str) -> Run {
        let binary = Path::new(env!("CARGO_BIN_EXE_provost")).parent().unwrap();
        let path = format!("{}:{}", binary.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.0.path()).env("PATH", path);
        Run::of(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), b"")
    }

    /// As [`Desk::run`], but a hang or a blow-up ends in a failure. `args` may redirect.
    #[cfg(target_os = "linux")]
    pub fn capped(&self, args: &str) -> Run {
        use std::os::unix::fs::MetadataExt;

        // File modes don't bind root until it gives up these powers.
        let powers = "-dac_override,-dac_read_search";
        let humbled = match self.0.path().metadata().unwrap().uid() {
            0 => format!("setpriv --bounding-set {powers} --inh-caps {powers}"),
            _ => String::new(),
        };
        self.shell(&format!(
            "ulimit -t 60; ulimit -d 1048576; {humbled} timeout 300 provost {args}"
        ))
    }

    /// Makes a key for each name, and gives an allowed-signers file that lists them.
    pub fn keys(&self, names: &[&str]) -> String {
        let line = |name: &&str| {
            self.run(&format!("keygen {name}")).exits(0);
            format!("{name} {}", self.text(&format!("{name}.pub")))
        };
        names.iter().map(line).collect()
    }

    /// Signs as each name, with the key of that name.
    pub fn sign(&self, file: &str, names: &[&str]) {
        for name in names {
            self.run(&format!("sign {file} --key {name} --as {name}")).exits(0);
        }
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `args` is split at spaces.
    pub fn run(&self, args: &str) -> Run {
        self.feed(args, b"")
    }

    pub fn feed(&self, args: &str, input: &[u8]) -> Run {
        Run::of(self.command().args(args.split(' ')), input)
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Run {
        let mut child = command.spawn().unwrap();
        // A command that refuses to start reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input);
        let done = child.wait_with_output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { code: done.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "\n{}{}", self.out, self.err);
        self
    }

    /// On standard output.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.out.contains(text), "no `{text}` in:\n{}{}", self.out, self.err);
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn complains(self, text: &str) -> Run {
        assert!(self.err.contains(text), "no `{text}` in:\n{}", self.err);
        self
    }

    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let [object] = self.objects().try_into().expect("one line of JSON");
        object
    }
}

/// One field of each object in a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}
