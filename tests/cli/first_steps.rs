//! `demo`, `new`, `fmt`, and what a terminal and a shell get.

use crate::desk::{Desk, LEGAL, Run, has_tools, illegal, in_repository};

impl Desk {
    /// A desk with the demo's files on it.
    pub fn demo() -> Desk {
        let desk = Desk::new();
        desk.run("demo .").exits(0);
        desk
    }

    /// What a command writes to a terminal.
    fn watch(&self, command: &str) -> String {
        let script = format!("unset NO_COLOR; TERM=xterm script -qc '{command}' /dev/null");
        self.shell(&script).out
    }
}

#[test]
fn the_demo_suggests_commands_that_work() {
    let desk = Desk::new();
    let tour = Run::of(desk.command().args(["demo", "Kit's tour"]), b"").exits(0).out;
    let script = tour.split_once("\n\n").unwrap().1;
    (desk.play(script).exits(0))
        .says("dispute.game: illegal")
        .says("5 logs: 5 legal")
        .says("round2.game: outcome at line 19")
        .says("necromunda.blaze")
        .says("ada 12 v bo 7: illegal")
        .complains("Provost checks")
        .complains("Melta (6)");
    let readme = std::fs::read_to_string(in_repository("README.md")).unwrap();
    assert!(readme.contains(&desk.text("Kit's tour/dispute.game")));
}

#[test]
fn the_demo_overwrites_nothing_unasked() {
    let desk = Desk::new();
    desk.write("tour/event/results.csv", "mine");
    desk.run("demo tour").exits(2).complains("results.csv: already exists");
    assert_eq!(desk.text("tour/event/results.csv"), "mine");
    assert!(!desk.path("tour/dispute.game").exists());
    desk.run("demo tour --force").exits(0);
    desk.run("event standings tour/event --strict").exits(0);
    desk.run("demo tour/dispute.game").exits(2).complains("can't be made a folder");
}

#[test]
fn a_new_incident_is_legal_and_tidy_in_every_ruleset() {
    let desk = Desk::new();
    desk.write("#1.toml", "extends = 'necromunda-2023'");
    let built_in = provost_audit::games().iter().flat_map(|it| it.rulesets).map(|it| it.name);
    for name in built_in.chain(["#1.toml"]) {
        let text = desk.run(&format!("new {name}")).exits(0).says(name).out;
        desk.write("a.game", &text);
        desk.run("verify a.game --strict").exits(0);
        desk.run("fmt a.game --check").exits(0);
        desk.write("a.game", text.replace("# ruling", "ruling").replace("# state", "state"));
        assert_ne!(desk.run("verify a.game --json").json()["verdict"], "unreadable");
    }
    desk.run("new heresy3").exits(2).complains("did you mean `heresy-3`?");
}

#[test]
fn tidying_keeps_comments_line_numbers_and_the_head() {
    let tidy = illegal().replace("\nturn", "\n\n\n# Zoë’s turn\nturn")
        + "ruling stand @14 by jo \"too late\"  # agreed\n";
    let typed = tidy.replace("  ", "\t").replace(": ", " :").replace("=>", "→");
    let typed = typed.replace("\"too late\"", "“too late”").replace('\n', " \r\n");
    let desk = Desk::with(typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let judged = || ["verify", "hash"].map(|it| desk.run(&format!("{it} a.game --json")).json());
    let (before, bytes) = (judged(), desk.read("a.game"));
    assert_eq!(before[0]["findings"][0]["kind"], "waived");

    desk.run("fmt a.game --check").exits(1).says("a.game isn't tidy");
    assert_eq!(desk.read("a.game"), bytes);
    assert_eq!(desk.feed("fmt -", &bytes).exits(0).out, tidy);
    desk.run("fmt a.game").exits(0).says("tidied a.game");
    assert_eq!(desk.text("a.game"), tidy.replace('\n', "\r\n"));
    assert_eq!(judged(), before);
    assert_eq!(desk.run("fmt a.game").exits(0).out, "");
}

#[test]
fn what_cannot_be_tidied_is_left_alone() {
    let broken = LEGAL.replace("  hit:", "hit: 1:");
    let desk = Desk::with(&broken);
    desk.write("b.game", LEGAL.replace("  ", ""));
    desk.run("seal b.game -o c.replay").exits(0);
    let sealed = desk.read("c.replay");
    desk.run("fmt .").exits(2).complains("a.game:13:").says("b.game");
    desk.run("fmt c.replay").exits(2).complains("a sealed file can't be tidied");
    assert_eq!((desk.text("a.game"), desk.text("b.game")), (broken, LEGAL.into()));
    assert_eq!(desk.read("c.replay"), sealed);
}

#[test]
fn every_command_ends_quietly_on_a_closed_pipe() {
    let desk = Desk::demo();
    desk.write("a.game", LEGAL);
    let all = "--help, demo more, new heresy-3, fmt a.game, verify a.game, explain a.game, \
        state a.game, hash a.game, seal a.game -o a.replay, show a.replay, keygen key, \
        sign a.replay --key key --as kit, record b.replay, compare a.game a.replay, rules, \
        import list.ros, diff a.game --to house.toml, baseline a.game -o base.txt, odds a.game, \
        coverage a.game, minimise dispute.game, luck a.game, simulate fantasy-3.11 --text -o games, \
        event init cup, event register cup ada, event register cup bo, event pair cup --save, \
        event collect cup, event score cup ada 1 bo 2, event award cup painting ada 1 --max 5, \
        event drop cup bo, event standings event, event publish event -o site --key key, \
        event verify site --signer key.pub, schema verify, completions bash, man";
    for args in all.split(", ") {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(desk.command().args(args.split(' ')).stdout(writer), LEGAL.as_bytes());
        assert!(run.code == 0 && !run.err.contains("error"), "{args}: {run:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn colour_and_progress_are_only_for_a_terminal() {
    let desk = Desk::with(LEGAL);
    desk.write("b.game", illegal());
    let piped = desk.run("verify .").exits(1);
    assert!(piped.err.is_empty() && !piped.out.contains('\u{1b}'));
    if !has_tools(&["script"]) {
        return;
    }
    assert!(desk.watch("provost verify . > out.txt").contains("/2 logs"));
    assert_eq!(desk.text("out.txt"), piped.out);
    for args in ["verify b.game", "verify none.game", "diff b.game --to heresy-4", "--help"] {
        assert!(desk.watch(&format!("provost {args}")).contains("\u{1b}["), "{args}");
        assert!(!desk.watch(&format!("NO_COLOR=1 provost {args}")).contains('\u{1b}'), "{args}");
    }
}

#[test]
fn a_shell_gets_completions_and_manual_pages() {
    let desk = Desk::new();
    desk.write("provost.bash", desk.run("completions bash").exits(0).out);
    let ask = ". ./provost.bash; COMP_WORDS=(provost event sta); COMP_CWORD=2; \
               _provost provost sta event; echo $COMPREPLY";
    assert_eq!(desk.shell(&format!("bash -c '{ask}'")).exits(0).out, "standings\n");
    desk.run("completions zsh").exits(0).says("#compdef provost");

    let first = desk.run("man").exits(0).says(".TH provost 1").says("EXIT CODES").out;
    desk.run("man -o man1").exits(0);
    assert_eq!(desk.text("man1/provost.1"), first);
    assert!(desk.text("man1/provost-event-verify.1").contains("\n  provost event verify site"));
    desk.run("man -o man1").exits(2).complains("already exists");
}

#[test]
fn fmt_leaves_a_file_whose_encoding_is_a_guess() {
    let game = [b"game   heresy-3\n# ".as_slice(), b"\xcf\xf0\xe8\n"].concat();
    let desk = Desk::with(&game);
    desk.run("fmt a.game").exits(2).complains("save it as UTF-8");
    assert_eq!(desk.read("a.game"), game);
}
