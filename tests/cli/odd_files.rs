//! Things in a folder that can't be read as files. None may stop or hang the rest.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;

use serde_json::json;

use crate::desk::{Desk, LEGAL, Run, each};

const KINDS: [&str; 7] = ["dangling", "device", "forbidden", "loop", "pipe", "socket", "sparse"];

impl Desk {
    fn make_odd(&self, kind: &str, name: &str) {
        let path = self.path(name);
        match kind {
            "dangling" => symlink("gone", path).unwrap(),
            // A device of endless zeros, or a pipe where making one isn't allowed.
            "device" => drop(self.shell(&format!("mknod {name} c 1 5 || mkfifo {name}")).exits(0)),
            "forbidden" => {
                self.write(name, LEGAL);
                self.set_mode(name, 0);
            }
            "loop" => symlink(&path, &path).unwrap(),
            "pipe" => drop(self.shell(&format!("mkfifo {name}")).exits(0)),
            "socket" => drop(UnixListener::bind(path).unwrap()),
            _ => File::create(path).unwrap().set_len(1 << 36).unwrap(),
        }
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }
}

impl Run {
    #[track_caller]
    fn names_each_kind(self, extension: &str) -> Run {
        KINDS.iter().fold(self, |run, kind| run.complains(&format!("{kind}.{extension}")))
    }
}

/// A good game at each end of `in`, and between them each kind with a log's name and without.
fn corpus() -> Desk {
    let desk = Desk::new();
    desk.write("in/a.game", LEGAL);
    desk.write("in/z.game", LEGAL.replace("range: 12", "range:  11"));
    for kind in KINDS {
        desk.make_odd(kind, &format!("in/{kind}.game"));
        desk.make_odd(kind, &format!("in/{kind}"));
    }
    symlink(".", desk.path("in/here")).unwrap();
    desk
}

#[test]
fn every_command_reports_them_and_goes_on() {
    let desk = corpus();
    desk.write("house.toml", "extends = 'heresy-3'\nweapons.Carbine.RS = 6");
    for (command, outcome) in [
        ("verify in", "9 logs: 2 legal, 7 unreadable"),
        ("verify in --jobs 1", "9 logs: 2 legal, 7 unreadable"),
        ("verify in/*.game", "9 logs: 2 legal, 7 unreadable"),
        ("hash in", "in/z.game"),
        ("fmt in --check", "in/z.game isn't tidy"),
        ("coverage in", "2 logs"),
        ("luck in", "kit"),
        ("diff in --to house.toml", "2 undetermined"),
        ("baseline in -o before.txt", "rules; it lacks 7"),
        ("diff in --baseline before.txt", "2 same"),
        ("fmt in", "tidied in/z.game"),
    ] {
        desk.capped(command).exits(2).names_each_kind("game").says(outcome);
    }
}

#[test]
fn a_pipe_that_is_named_alone_or_made_by_the_shell_is_read() {
    let desk = Desk::with(LEGAL);
    desk.shell("mkfifo pipe; timeout 60 cp a.game pipe & provost verify pipe").exits(0);
    desk.shell("cat a.game | provost verify a.game /dev/fd/0").exits(0).says("2 legal");
}

#[test]
fn a_log_that_names_one_is_unreadable() {
    let desk = Desk::new();
    desk.write("in/z.game", LEGAL);
    for kind in KINDS {
        desk.make_odd(kind, &format!("{kind}.toml"));
        desk.write(&format!("via-{kind}.toml"), format!("extends = '{kind}.toml'"));
        desk.write(&format!("in/{kind}-1.game"), format!("{LEGAL}army kit \"../{kind}.toml\""));
        desk.write(&format!("in/{kind}-2.game"), format!("game ../{kind}.toml"));
        desk.write(&format!("in/{kind}-3.game"), format!("game ../via-{kind}.toml"));
    }
    let run = desk.capped("verify in").exits(2).says("22 logs: 1 legal, 21 unreadable");
    assert_eq!(run.err.matches("can't read the army list").count(), 7);
    assert_eq!(run.err.matches("can't read the ruleset file").count(), 14);
}

#[test]
fn links_that_fork_at_every_level_are_followed_once() {
    let desk = Desk::new();
    desk.write("40/a.game", LEGAL);
    desk.write("0/event.toml", "name = 'Cup'");
    for level in 10..40 {
        fs::create_dir(desk.path(&level.to_string())).unwrap();
        for link in ["left", "right"] {
            symlink(format!("../{}", level + 1), desk.path(&format!("{level}/{link}"))).unwrap();
        }
    }
    symlink("../10", desk.path("0/games")).unwrap();
    assert_eq!(desk.capped("verify 0 --json").exits(0).objects().len(), 1);
    let run = desk.capped("event standings 0").exits(0);
    assert_eq!((run.out + &run.err).matches("[unsealed]").count(), 1);
}

/// An event in which Kit has beaten Noor in a sealed game.
fn event() -> Desk {
    let desk = Desk::with(format!("{LEGAL}result kit 9 noor 4\nmeta event: Cup\nmeta round: 1\n"));
    desk.write("cup/event.toml", "name = 'Cup'");
    desk.run("seal a.game -o cup/z.replay").exits(0);
    desk
}

#[test]
fn a_folder_that_cannot_be_entered_is_reported() {
    let desk = event();
    desk.write("cup/closed/a.game", LEGAL);
    desk.write("away/a.game", LEGAL);
    symlink("../away", desk.path("cup/linked")).unwrap();
    ["cup/closed", "away"].iter().for_each(|it| desk.set_mode(it, 0));
    let runs = ["verify cup", "event standings cup --json"].map(|it| desk.capped(it));
    ["cup/closed", "away"].iter().for_each(|it| desk.set_mode(it, 0o700));

    let [verified, ranked] = runs.map(|it| it.exits(2));
    verified.says("3 logs: 1 legal, 2 unreadable").complains("cup/closed");
    let ranked = ranked.says("something in it won't open").json();
    assert_eq!(each(&ranked["findings"], "kind"), json!(["unreadable", "unreadable"]));
    assert_eq!(ranked["standings"][0]["player"], "kit");
}

#[test]
fn an_event_reports_them_and_ranks_the_rest() {
    let desk = event();
    for kind in KINDS {
        desk.make_odd(kind, &format!("cup/{kind}.replay"));
        desk.make_odd(kind, &format!("cup/{kind}"));
    }
    symlink(".", desk.path("cup/here")).unwrap();
    let report = desk.capped("event standings cup --json").exits(2).json();
    assert_eq!(report["standings"][0]["player"], "kit");
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.iter().filter(|it| it["kind"] == "unreadable").count(), 7);
    desk.keys(&["host"]);
    desk.capped("event publish cup -o site --key host").exits(2).names_each_kind("replay");
}

#[test]
fn one_in_place_of_a_file_of_our_own_is_an_error() {
    let desk = event();
    desk.keys(&["host"]);
    let (publish, recheck) =
        ("event publish cup -o site --key host --force", "event verify site --signer host.pub");
    desk.run(publish).exits(0);
    desk.write("cup/results.csv", "");
    desk.write("b.replay.seed", "");
    for (name, command, code) in [
        ("cup/event.toml", "event standings cup", 2),
        ("cup/results.csv", "event standings cup", 2),
        ("cup/published.txt", publish, 2),
        ("site/manifest.b3", publish, 2),
        ("site/manifest.b3", recheck, 3),
        ("site/index.html", recheck, 3),
        ("b.replay.seed", "record b.replay --dice seeded < a.game", 2),
    ] {
        let kept = desk.read(name);
        fs::remove_file(desk.path(name)).unwrap();
        for (kind, why) in [("pipe", "regular file"), ("sparse", "past the limit")] {
            desk.make_odd(kind, name);
            let run = desk.capped(command).exits(code);
            assert!((run.out + &run.err).contains(why), "{kind} as {name}");
            fs::remove_file(desk.path(name)).unwrap();
        }
        if !kept.is_empty() {
            desk.write(name, kept);
        }
    }
}
