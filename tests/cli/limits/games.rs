//! Limits on what a game holds, for text and sealed logs, read and written.

use super::lines;
use crate::desk::{Desk, LEGAL, Run};

impl Desk {
    /// Records the rest of a game, onto a sealed file of its start.
    fn record_after(&self, start: &str, game: &str) -> Run {
        self.write("start.game", start);
        self.write("rest", &game[start.len()..]);
        self.run("seal start.game -o recorded.replay").exits(0);
        self.capped("record recorded.replay < rest")
    }
}

/// `game` makes a log with so many of the thing, which exits with `code` at the limit.
#[track_caller]
fn check(most: usize, what: &str, code: i32, game: impl Fn(usize) -> String) {
    let (at, past, limit) = (game(most), game(most + 1), &format!("{most} {what}"));
    let shared = at.lines().zip(past.lines()).take_while(|(one, other)| one == other);
    let start: String = shared.map(|(line, _)| format!("{line}\n")).collect();
    let desk = Desk::with(&at);
    desk.capped("seal a.game -o a.replay").exits(0);
    desk.record_after(&start, &at).exits(0);
    for log in ["a.game", "a.replay", "recorded.replay"] {
        desk.capped(&format!("verify {log}")).exits(code);
    }

    let desk = Desk::with(&past);
    desk.capped("verify a.game").stops_at(limit).says("(1 error)");
    desk.capped("seal a.game -o a.replay").stops_at(limit);
    assert!(!desk.path("a.replay").exists());
    // The line is refused, and what is kept can be read.
    desk.record_after(&start, &past).stops_at(limit);
    assert_ne!(desk.capped("verify recorded.replay").code, 2);
    // The format knows no game, so another program could seal this.
    if let (log, errors) = provost_notation::parse(&past)
        && errors.is_empty()
    {
        desk.write("a.replay", provost_log::seal(&log, &[]).unwrap());
        desk.capped("verify a.replay").stops_at(limit);
    }
}

#[test]
fn a_line() {
    check(4096, "bytes in a line", 0, |bytes| format!("{LEGAL}#{}\n", "x".repeat(bytes - 1)));
}

#[test]
fn a_name() {
    for line in ["player NAME", "weapon NAME: D 1", "unit NAME: kit, trooper", "alias NAME red"] {
        let game = |bytes| format!("{LEGAL}{}\n", line.replace("NAME", &"x".repeat(bytes)));
        check(128, "bytes in a name", 0, game);
    }
}

#[test]
fn players() {
    check(16, "players", 0, |count| {
        LEGAL.to_owned() + &lines(count - 2, |it| format!("player p{it}"))
    });
}

#[test]
fn units() {
    let units = |count| lines(count - 2, |it| format!("unit u{it}: kit, 1 trooper"));
    check(1000, "units", 0, |count| LEGAL.to_owned() + &units(count));
}

#[test]
fn models() {
    check(5000, "models", 0, |count| format!("{LEGAL}unit host: kit, {} trooper\n", count - 16));
}

/// One model has so many shots, and these are the details.
fn volley(shots: usize, details: &str) -> String {
    let set_up = LEGAL.split_once("  hit:").unwrap().0;
    set_up.replace("4 trooper", "1 trooper").replace("FP 1", &format!("FP {shots}")) + details
}

#[test]
fn dice_in_a_pool() {
    Desk::with(volley(2000, &format!("hit: {}", "1 ".repeat(2000))))
        .capped("verify a.game")
        .exits(0);
    // Only four are due, which is a breach and no error.
    check(2000, "dice in a pool", 1, |dice| volley(4, &format!("hit: {}\n", "1 ".repeat(dice))));
    check(2000, "dice in a pool", 1, |dice| volley(4, &format!("hit: 0 of {dice}\n")));
}

#[test]
fn dice_in_an_action() {
    let pools = |dice| "hit: 0 of 1000\n".repeat(19) + &format!("hit: 0 of {}\n", dice - 19_000);
    check(20_000, "dice in an action", 1, |dice| volley(4, &pools(dice)));
}

#[test]
fn claims() {
    let game = |count| format!("{LEGAL}turn 1 noor\nmove blue 1\n{}", "=> nothing\n".repeat(count));
    Desk::with(game(2000)).capped("verify a.game").exits(0);
    Desk::with(game(2001)).capped("verify a.game").stops_at("2000 claims in an action");
}

#[test]
fn a_number() {
    let what = "for a number, either way";
    check(1_000_000, what, 0, |number| format!("{LEGAL}score kit {number}\n"));
    check(1_000_000, what, 0, |number| format!("{LEGAL}weapon axe: IM -{number}\n"));
    check(1_000_000, what, 0, |number| format!("{LEGAL}weapon gun: R {number}\n"));
}

#[test]
fn ruleset_lines() {
    let ignored = |count| lines(count, |it| format!("ruleset ignore: {it}x"));
    let changed = |count| lines(count, |it| format!("ruleset weapon {it}x D: 1"));
    let desk = Desk::with([LEGAL, &ignored(1000), &changed(1000)].concat());
    desk.capped("verify a.game").exits(0);
    desk.write("a.game", [LEGAL, &ignored(1001), &changed(1001)].concat());
    desk.capped("verify a.game").stops_at("1000 ignored rules").stops_at("1000 changed");
}
