//! Input that can't be read.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL, each};

fn errors(desk: &Desk) -> Value {
    let report = desk.run("verify a.game --json").exits(2).json();
    assert_eq!(report["verdict"], "unreadable");
    report["errors"].clone()
}

#[test]
fn wrong_usage_is_exit_2() {
    let desk = Desk::with(LEGAL);
    for args in ["verify", "verfy a.game", "seal a.game", "verify a.game --head 12ab"] {
        desk.run(args).exits(2).complains("error");
    }
    for option in ["--shard 0/2", "--shard 3/2", "--shard 2", "--jobs 0"] {
        desk.run(&format!("verify a.game {option}")).exits(2).complains("invalid value");
    }
}

#[test]
fn every_command_names_a_missing_file() {
    for args in ["verify", "explain", "state", "hash", "show", "import", "seal -o x", "compare x"] {
        Desk::new().run(&format!("{args} gone")).exits(2).complains("gone: can't be read");
    }
}

#[test]
fn a_log_has_one_game_line_that_names_a_ruleset() {
    let with = |line: &str| Desk::with(LEGAL.replace("game heresy-3", line)).run("verify a.game");
    with("").exits(2).complains("no `game` line");
    with("game").exits(2).complains("names no ruleset");
    with("game Heresey-3").exits(2).complains("a.game:1:6").complains("did you mean `heresy-3`?");
    with("game heresy-3\ngame heresy-3").exits(2).complains("a second `game` line");
    with("game gone.toml").exits(2).complains("can't read the ruleset file gone.toml");
}

#[test]
fn errors_of_every_kind_come_together_in_line_order() {
    let game = LEGAL
        .replace("12 trooper\n\n", "12 troper\narmy noor \"gone.ros\"\n")
        .replace("range: 12", "range: 12: 3")
        .replace("hit: 5", "hit: 7");
    let desk = Desk::with(game);
    assert_eq!(each(&errors(&desk), "line"), json!([8, 9, 12, 13]));
    let run = desk.run("verify a.game").complains("did you mean `trooper`?");
    assert_eq!(run.out, "a.game: unreadable (4 errors)\n");
}

#[test]
fn a_failed_army_is_one_error_however_often_its_units_act() {
    let desk = Desk::with(
        "game heresy-3\nplayer kit\nplayer noor\narmy kit \"gone.ros\"
         alias squad kit-tactical-squad-1
         alias gun bolter
         turn 1 kit
         move squad 5
         shoot kit-rhino-1 at squad with gun
         => squad.2 dead
         move nobody",
    );
    assert_eq!(each(&errors(&desk), "line"), json!([4, 11]));
}

#[test]
fn a_broken_unit_line_is_one_error() {
    let desk = Desk::with(LEGAL.replace("unit red:", "unit red \"Reds:"));
    assert_eq!(each(&errors(&desk), "line"), json!([7]));
}

#[test]
fn an_army_needs_its_player_and_its_game() {
    let desk = Desk::new();
    desk.copy_roster("ash-patrol.ros", "list.ros");
    desk.copy_roster("sump-rats.json", "gang.json");
    desk.write("notes.txt", "bring dice");
    desk.write("folder/x", "");
    for (line, complaint) in [
        ("army kip \"list.ros\"", "did you mean `kit`?"),
        ("army kit \"gang.json\"", "gang.json is a necromunda list, and this is a heresy game"),
        ("army kit \"notes.txt\"", "notes.txt: this is neither XML"),
        ("army kit \"folder\"", "isn't a regular file"),
        ("army \"list.ros\"", "write `army PLAYER \"FILE\"`"),
        ("army kit list.ros\narmy kit list.ros", "kit already has an army, from line 3"),
    ] {
        desk.write("a.game", format!("game heresy-3\nplayer kit\n{line}\n"));
        desk.run("verify a.game").exits(2).complains(complaint).says("(1 error)");
    }
}

#[test]
fn a_log_with_no_player_line_takes_its_players_from_its_armies() {
    let desk = Desk::with(
        "game heresy-3\narmy kit \"list.ros\"\narmy noor \"list.ros\"\nturn 1 noor\nmove noor-rhino-1 5\n",
    );
    desk.copy_roster("ash-patrol.ros", "list.ros");
    // The list has rules that no book has.
    desk.run("verify a.game").exits(0).says("a.game: unproven");
}

#[test]
fn a_problem_inside_an_army_points_at_the_whole_army_line() {
    let desk = Desk::with(
        "game heresy-3\nplayer kit\nmodel m: Infantry, W 1\nunit kit-rhino-1: kit, 1 m\n\
         army kit \"list.ros\"\n",
    );
    desk.copy_roster("ash-patrol.ros", "list.ros");
    let error = &errors(&desk)[0];
    assert_eq!((&error["line"], &error["column"]), (&json!(5), &json!(1)));
    desk.run("verify a.game").complains("defined twice").complains("brings in `unit kit-rhino-1");
}

#[cfg(unix)]
#[test]
fn control_characters_never_reach_the_terminal() {
    let desk = Desk::new();
    desk.write("in/a\u{1b}[2J\u{9b}.game", LEGAL.replace("turn 1", "turn \u{1b}[31m1"));
    desk.write(
        "in/b\u{7}.game",
        crate::desk::illegal().replace("range: 12", "range: 12 # \u{1b}c"),
    );
    for args in ["verify in -vv", "verify in --json", "hash in", "explain in/b\u{7}.game"] {
        let run = desk.run(args);
        let printed = run.out + &run.err;
        assert!(printed.contains(".game"), "{printed}");
        assert!(printed.chars().all(|it| it == '\n' || !it.is_control()), "{printed:?}");
    }
    let files = each(&desk.run("verify in --json").objects().into(), "file");
    assert_eq!(files, json!(["in/a\u{1b}[2J\u{9b}.game", "in/b\u{7}.game"]));
}

#[test]
fn a_unit_in_a_log_with_no_players_is_an_error_in_every_game() {
    for game in ["heresy-3", "necromunda-2023", "fantasy-3.11"] {
        let text = format!("game {game}\nmodel scout: T 3, W 1\nunit lone: kit, 1 scout\n");
        Desk::with(text).run("verify a.game").exits(2).complains("a.game:3");
    }
}

#[test]
fn a_unit_whose_models_cannot_be_read_may_still_be_named() {
    let game = format!("{LEGAL}unit odd: kit, 1 nobody\nuse odd Cogitator Purge on odd\n");
    Desk::with(format!("{game}amend red: add Cogitator Purge\n"))
        .run("verify a.game")
        .exits(2)
        .complains("nobody");
}
