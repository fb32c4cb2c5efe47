//! The same answers on other processors as on this one.

mod build;
mod compare;

use std::path::Path;
use std::process::Command;

use crate::tools::root;
use build::Toolchain;
use compare::Answer;

/// A processor unlike the host's, and the names that its tools go by.
struct Foreign {
    triple: &'static str,
    qemu: &'static str,
    /// What its gcc's name starts with, and the folder of its C library under `/usr`.
    gnu: &'static str,
    debian: &'static str,
}

const FOREIGN: [Foreign; 2] = [
    Foreign {
        triple: "i686-unknown-linux-gnu",
        qemu: "qemu-i386",
        gnu: "i686-linux-gnu",
        debian: "i386",
    },
    Foreign {
        triple: "s390x-unknown-linux-gnu",
        qemu: "qemu-s390x",
        gnu: "s390x-linux-gnu",
        debian: "s390x",
    },
];

const WASM: &str = "wasm32-unknown-unknown";
const PURE: &str = "-p provost-engine -p provost-heresy -p provost-necromunda -p provost-fantasy";

/// Each command, and its exit code. `OUT` is a new folder. One released file is cut short on purpose.
const QUESTIONS: [(&str, i32); 9] = [
    ("hash replays --each --json", 0),
    ("verify replays --json", 0),
    ("hash fixtures/released --each --json", 3),
    ("verify fixtures/released --json", 3),
    (
        "event verify fixtures/released/0.1/site --signer fixtures/released/0.1/organiser.pub --json",
        0,
    ),
    ("simulate heresy-3 --positions -o OUT", 0),
    ("simulate necromunda-2023 --positions -o OUT", 0),
    ("simulate fantasy-3.11 --positions -o OUT", 0),
    ("hash OUT --json", 0),
];

pub fn run() -> Result<(), String> {
    let toolchain = Toolchain::find()?;
    let mut missing: Vec<String> = FOREIGN.iter().flat_map(Foreign::missing).collect();
    let triples = FOREIGN.iter().map(|it| it.triple).chain([WASM]);
    missing.extend(triples.filter_map(|it| toolchain.missing(it)));
    if !missing.is_empty() {
        return Err(format!("these are missing:\n  {}", missing.join("\n  ")));
    }

    toolchain.build(WASM, PURE, None)?;
    println!("{WASM}: the engine and the three games build");

    let host = toolchain.build_for_host()?;
    let due = answers(|| Command::new(&host))?;
    compare::check(&due, &QUESTIONS.map(|it| it.1))?;
    for foreign in &FOREIGN {
        let built = toolchain.build(foreign.triple, "--bin provost", Some(&foreign.gcc()))?;
        let found = answers(|| foreign.emulating(&built.join("provost")))?;
        compare::same(&due, &found).map_err(|why| format!("{}: {why}", foreign.triple))?;
        println!("{}: as on this machine: {}", foreign.triple, compare::tally(&found));
    }
    Ok(())
}

fn answers(provost: impl Fn() -> Command) -> Result<Vec<Answer>, String> {
    let folder = tempfile::tempdir().map_err(|it| format!("no temporary folder: {it}"))?;
    let out = folder.path().to_string_lossy();
    let ask = |(question, _): (&'static str, i32)| {
        let args = question.split(' ').map(|it| if it == "OUT" { &*out } else { it });
        let done = provost().args(args).current_dir(root()).env_remove("RUST_LOG").output();
        let done = done.map_err(|error| format!("can't start `provost {question}`: {error}"))?;
        let [text, errors] =
            [done.stdout, done.stderr].map(|it| String::from_utf8_lossy(&it).replace(&*out, "OUT"));
        Ok(Answer { question, code: done.status.code(), text, errors })
    };
    QUESTIONS.into_iter().map(ask).collect()
}

impl Foreign {
    fn gcc(&self) -> String {
        format!("{}-gcc", self.gnu)
    }

    fn missing(&self) -> Vec<String> {
        let Foreign { qemu, gnu, debian, .. } = self;
        let lacks = |tool: &str| Command::new(tool).arg("--version").output().is_err();
        let gcc = format!("gcc-{gnu} and libc6-dev-{debian}-cross");
        let tools = [(qemu.to_string(), "qemu-user".to_owned()), (self.gcc(), gcc)];
        let tools = tools.into_iter().filter(|(tool, _)| lacks(tool));
        tools.map(|(tool, packages)| format!("{tool}: on Debian, install {packages}")).collect()
    }

    fn emulating(&self, binary: &Path) -> Command {
        let mut qemu = Command::new(self.qemu);
        qemu.arg("-L").arg(Path::new("/usr").join(self.gnu)).arg(binary);
        qemu
    }
}
