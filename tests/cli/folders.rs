//! Many logs at once.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL, Run, each, illegal, unproven};

fn field(run: &Run, name: &str) -> Value {
    each(&run.objects().into(), name)
}

fn event() -> Desk {
    let desk = Desk::new();
    desk.write("in/b/2.game", illegal());
    desk.write("in/a.game", LEGAL);
    desk.write("in/c.GAME", unproven());
    desk.write("in/notes.txt", "not a log");
    desk.run("seal in/a.game -o in/b/1.bin").exits(0);
    desk
}

#[cfg(unix)]
#[test]
fn a_folder_is_walked_in_path_order() {
    let run = event().run("verify in --json").exits(1);
    assert_eq!(field(&run, "file"), json!(["in/a.game", "in/b/1.bin", "in/b/2.game", "in/c.GAME"]));
    assert_eq!(field(&run, "verdict"), json!(["legal", "legal", "illegal", "unproven"]));
}

#[test]
fn a_legal_game_among_many_takes_one_line() {
    let run = event().run("verify in").exits(1).says("4 logs: 2 legal, 1 unproven, 1 illegal");
    let lines: Vec<&str> = run.out.lines().collect();
    assert!(lines[0].contains("a.game: legal (text; complete; 1 of 1 action checked; heresy-3"));
    assert!(lines[1].contains("1.bin: legal (sealed, hash only;"));
}

#[test]
fn the_highest_exit_code_wins() {
    let desk = event();
    desk.write("in/0.game", "nonsense");
    assert_eq!(desk.run("verify in --json").exits(2).objects().len(), 5);
    desk.write("in/1.replay", &desk.read("in/b/1.bin")[..40]);
    assert_eq!(desk.run("verify in --json").exits(3).objects().len(), 6);
}

#[test]
fn threads_and_shards_change_no_result() {
    let desk = Desk::new();
    for number in 0..300 {
        let game = if number % 7 == 0 { illegal() } else { LEGAL.to_owned() };
        desk.write(&format!("in/{number:03}.game"), game);
    }
    let whole = desk.run("verify in --json --jobs 1").exits(1).out;
    assert_eq!(whole.lines().count(), 300);
    assert_eq!(desk.run("verify in --json --jobs 2").out, whole);
    let shards = (1..=3).map(|index| desk.run(&format!("verify in --json --shard {index}/3")).out);
    let shards: String = shards.inspect(|it| assert_eq!(it.lines().count(), 100)).collect();
    let mut lines: Vec<&str> = shards.lines().collect();
    lines.sort_unstable();
    assert!(lines.into_iter().eq(whole.lines()));
}

#[test]
fn a_folder_with_no_logs_is_an_error() {
    let desk = Desk::new();
    desk.write("in/notes.txt", "");
    desk.run("verify in").exits(2).complains("no .game or .replay files");
}
