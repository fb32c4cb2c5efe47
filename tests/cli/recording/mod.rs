//! `record`, from a pipe.

mod pasted;
mod safety;
mod seeded;

use serde_json::json;

use crate::desk::{Desk, LEGAL, Run, each, illegal, in_repository};

/// The first 10 lines of the small game: everything before its attack.
fn set_up() -> &'static str {
    &LEGAL[..LEGAL.find("shoot").unwrap()]
}

const ATTACK: &str = "shoot red at blue with carbine\n";

impl Desk {
    fn record(&self, lines: &str) -> Run {
        self.feed("record a.replay", lines.as_bytes())
    }

    fn shown(&self) -> String {
        self.run("show a.replay").exits(0).out
    }
}

#[test]
fn a_piped_game_keeps_its_lines_and_its_verdict() {
    for name in ["heresy-firefight", "necromunda-pump-house", "fantasy-ashen-ford"] {
        let desk =
            Desk::with(std::fs::read(in_repository(&format!("replays/{name}.game"))).unwrap());
        desk.record(&desk.text("a.game")).exits(0);
        assert_eq!(desk.shown(), desk.run("show a.game").out);
        let [text, sealed] =
            ["game", "replay"].map(|it| desk.run(&format!("verify a.{it} --json")).json());
        assert_eq!(
            (&text["verdict"], &text["findings"]),
            (&sealed["verdict"], &sealed["findings"])
        );
    }
}

#[test]
fn it_asks_for_each_pool_and_takes_bare_or_pasted_faces() {
    let desk = Desk::new();
    let rolls = "5 4 3 1\n🎲 **kit** Request: `3d6` Roll: `[5, 4, 2]` = **11**\nsave: kit Roll: [6] Result: 6\n2\n";
    let run = desk.record(&format!("{}{ATTACK}{rolls}", set_up())).exits(0);
    let advice = run.out.lines().filter(|it| it.starts_with("next:") || it.starts_with("table:"));
    let due = [
        "4 dice to hit, 3+",
        "3 dice to wound, 4+",
        "2 dice to save, 3+",
        "1 die to save, 3+",
        "blue has 11 left",
    ];
    assert_eq!(advice.map(|it| &it[8..]).collect::<Vec<_>>(), due);
    run.says("ok 13   wound: 5 4 2").says("a.replay: legal");
    desk.record("6 6\n").exits(2).complains("no dice are due");
}

#[test]
fn only_failed_saves_are_asked_to_be_mitigated() {
    let game = set_up().replace("12 trooper", "12 trooper, Feel No Pain (5+)");
    let run = Desk::new().record(&format!("{game}{ATTACK}6 6 6 6\n6 6 6 6\n6 1 6 1\n"));
    run.exits(0).says("4 dice to save, 3+").says("2 dice for mitigate, 5+");
}

#[test]
fn a_breach_is_shown_and_logged_and_dice_are_still_asked_for() {
    let desk = Desk::new();
    desk.record(&illegal())
        .exits(0)
        .says("ok 16   => blue lost 0")
        .says("breach by noor: blue should lose");
    desk.run("verify a.replay").exits(1);
    desk.record(ATTACK).exits(0).says("resuming a.replay at line 17").says("4 dice to hit");
}

#[test]
fn what_is_owed_is_shown() {
    let game = LEGAL.replace("12 trooper", "3 trooper");
    Desk::new().record(&game).exits(0).says("owed:   blue owes");
}

#[test]
fn a_line_that_cannot_be_read_is_left_out_with_its_details() {
    let desk = Desk::new();
    let run = desk.record(&format!(
        "{LEGAL}shoot rde at blue\n  hit: 1\nmove \u{1b}\nturn 1 noor\n  hit: 9 9\n"
    ));
    let run = run.exits(2).complains("a.replay:17:7").complains("did you mean `red`").says("ok 20");
    assert!(!format!("{}{}", run.out, run.err).contains('\u{1b}'));
    assert_eq!(desk.shown(), format!("{LEGAL}\n\n\nturn 1 noor\n"));

    let desk = Desk::new();
    desk.record("player kit\n").exits(2).complains("no `game` line");
    assert!(!desk.path("a.replay").exists());
}

#[test]
fn set_up_lines_wait_for_what_they_name() {
    let mut lines: Vec<&str> = LEGAL.lines().collect();
    lines[..8].reverse();
    let desk = Desk::new();
    desk.record(&lines.join("\n")).exits(0).says("ok 11   shoot").says("a.replay: legal");
}

#[test]
fn army_lists_and_ruleset_files_are_copied_in() {
    let desk =
        Desk::with("game house.toml\nplayer kit\nplayer noor\narmy kit \"list.ros\"\nturn 1 kit\n");
    desk.write("house.toml", "extends = 'heresy-3'\nignore = ['Loyalist']");
    desk.copy_roster("ash-patrol.ros", "list.ros");
    desk.record(&desk.text("a.game")).exits(0);
    desk.run("compare a.game a.replay").exits(0);
}

#[test]
fn undo_appends_a_correction() {
    let desk = Desk::new();
    desk.record(&format!("{}undo line\n=> blue lost 1\nmove blue 50\nundo\n", illegal())).exits(0);
    let report = desk.run("verify a.replay --json --strict").exits(0).json();
    assert_eq!(each(&report["interventions"], "line"), json!([17, 25]));
    assert!(desk.shown().starts_with(&illegal()));
    desk.record("undo\nundo\n")
        .exits(0)
        .says("correct @18 withdrawn")
        .says("correct @10 withdrawn");
    desk.record("undo\n").exits(2).complains("no action to undo");
    desk.record("hit: 6\n").exits(2).complains("needs an action above");
    desk.record(&format!("turn 1 kit\n{ATTACK}ruling stand @18 by jo\n"))
        .exits(2)
        .complains("no earlier action");
}

#[test]
fn only_the_last_action_can_be_withdrawn() {
    let desk = Desk::with(format!("{LEGAL}correct @10 withdrawn\n"));
    desk.run("verify a.game").exits(2).complains("only the last action");
}

#[test]
fn changing_an_earlier_turn_is_not_drift() {
    for change in ["correct @11\nhold red\n", "ruleset model \"trooper\" W: 2\n"] {
        let desk = Desk::new();
        desk.record(&format!("{}turn 1 noor\n", LEGAL.replace("  => blue lost 1\n", "\n")))
            .exits(0);
        desk.record(change).exits(0);
        assert_eq!(desk.run("verify a.replay --json").json()["findings"], json!([]), "{change}");
    }
}

#[test]
fn a_ruling_may_follow_the_signatures_of_an_event_game() {
    let desk = Desk::new();
    desk.keys(&["kit", "noor", "jo"]);
    let people = "player = [{ id = 'kit', key = 'kit.pub' }, { id = 'noor' }]\njudge = [{ id = 'jo', key = 'jo.pub' }]";
    desk.write("event.toml", format!("name = 'Cup'\n{people}"));
    desk.record(&format!("{LEGAL}meta round: 1\nresult kit 9 noor 4\n")).exits(0);
    desk.sign("a.replay", &["kit", "noor"]);
    let signed = desk.read("a.replay");
    desk.record("").exits(0);
    assert_eq!(desk.read("a.replay"), signed);

    desk.record("ruling penalty kit 7 by jo\n").exits(0).says("signed through line 18");
    desk.run("event standings .").exits(3);
    desk.sign("a.replay", &["jo"]);
    desk.run("event standings .").exits(0).says("kit 2 v noor 4");
    desk.record("correct @18\nresult kit 0 noor 50\n").exits(0);
    desk.sign("a.replay", &["jo"]);
    desk.run("event standings .").exits(3);
}

#[test]
fn names_are_completed_by_their_place() {
    let mut recording =
        provost_recorder::Recorder::resume(&[], "".as_ref(), &provost_audit::NoFiles).unwrap();
    recording.enter(&set_up().lines().collect::<Vec<_>>());
    let words = recording.vocabulary();
    for (typed, start, word) in [
        ("shoo", 0, "shoot"),
        ("shoot red at B", 13, "blue"),
        ("shoot red at blue with 2 ", 25, "carbine"),
    ] {
        assert_eq!(words.complete(typed), (start, vec![word.to_owned()]));
    }
}

#[test]
fn input_that_is_no_game_is_given_up_on() {
    let desk = Desk::with(format!("{LEGAL}{}", "move nobody\n".repeat(50_000)));
    desk.shell("provost record a.replay < a.game").exits(2).complains("after 200 errors");
    assert_eq!(desk.shown(), LEGAL);
}

#[test]
fn an_unknown_verb_is_refused_with_one_mention_of_other() {
    let typed = format!("{}juggle red\n", set_up());
    let run = Desk::new().feed("record a.replay", typed.as_bytes()).complains("`juggle`");
    assert_eq!(run.err.matches("`other`").count(), 1, "{}", run.err);
}
