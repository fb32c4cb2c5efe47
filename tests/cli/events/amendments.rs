//! What may change in a round that was published, and what may not.

use super::{game, signed_cup};
use crate::desk::{Desk, Run};

/// Kit and Noor have names, and the first publication is in `old`.
fn published() -> Desk {
    let desk = signed_cup();
    for options in ["kit --name Kit --side Red", "noor --name Noor", "ash", "bay"] {
        desk.run(&format!("event register cup {options}")).exits(0);
    }
    desk.run("event award cup painting ash 4 --max 10").exits(0);
    desk.run("event publish cup -o old --key host").exits(0);
    desk
}

impl Desk {
    pub(super) fn publish(&self, options: &str) -> Run {
        self.run(&format!("event publish cup -o site --key host --force{options}")).exits(0)
    }

    pub(super) fn since(&self, old: &str) -> Run {
        self.run(&format!("event verify site --signer host.pub --since {old}"))
    }

    fn rule(&self, ruling: &str) {
        self.feed("record cup/one.replay", format!("{ruling}\n").as_bytes()).exits(0);
    }
}

#[test]
fn a_judges_signed_ruling_is_shown_and_accepted() {
    let desk = published();
    desk.rule("ruling penalty kit 9 by jo \"slow play\"");
    desk.plan(
        "[[exception]]\nkind = 'addition'\nround = 1\nplayer = 'kit'\nreason = 'seen'\nby = 'jo'",
    );
    desk.publish("").complains("[changed]");
    desk.since("old").exits(1);
    desk.run("event publish cup -o unsigned --key host").exits(0);
    desk.sign("cup/one.replay", &["jo"]);
    assert_eq!(desk.publish("").err, "");
    for old in ["old", "old/publication.zip", "unsigned"] {
        let run = desk
            .since(&format!("{old} --strict"))
            .exits(0)
            .says("kit loses 9 victory points: slow play");
        run.says("it was kit 9 v noor 4, and is now kit 0 v noor 4");
    }
}

#[test]
fn a_ruling_answers_for_nothing_but_itself() {
    let desk = published();
    let other = game(1).replace("noor 4", "noor 14") + "ruling penalty kit 1 by jo\n";
    desk.enter("one.replay", &other, &["kit", "noor", "jo"]);
    desk.publish("");
    desk.since("old").exits(1).says("the sealed game has changed");

    // The game has no result of its own, so the row's is the organiser's word.
    let desk = signed_cup();
    desk.enter("one.replay", &game(1).replace("result", "# result"), &["kit", "noor"]);
    desk.run("event score cup kit 9 noor 4 --round 1").exits(0);
    desk.run("event publish cup -o old --key host").exits(0);
    desk.rule("ruling penalty kit 1 by jo");
    desk.sign("cup/one.replay", &["jo"]);
    desk.replace("cup/results.csv", "noor,4", "noor,14");
    desk.publish("");
    desk.since("old").exits(1).says("the result has changed");
}

#[test]
fn whatever_a_reader_would_see_otherwise_needs_a_reason() {
    for (file, from, to, what) in [
        ("results.csv", "ash,3", "ash,4", "ash v bay: the result has changed"),
        (
            "results.csv",
            "2\n1,ash,3,bay,3",
            "2,winner\n1,ash,3,bay,3,bay",
            "the named winner was added",
        ),
        ("results.csv", "1,ash,3,bay,3", "1,ash,,,\n1,bay,,,", "was added: a bye for ash"),
        ("event.toml", "\"Kit\"", "\"Noor\"", "kit: the name has changed"),
        ("event.toml", "id = \"ash\"", "id = \"ash\", name = \"Kit\"", "ash: the name was added"),
        ("event.toml", "\"Red\"", "\"Blue\"", "the side has changed"),
        ("event.toml", "ash = 4", "ash = 9", "the score for painting has changed"),
        ("event.toml", "max = 10", "weight = 2", "the scoring has changed"),
        (
            "event.toml",
            "ruleset",
            "rank-by = ['margin']\nruleset",
            "the order of tie-breaks has changed",
        ),
        ("event.toml", "../jo.pub", "../host.pub", "the judge's key has changed"),
        ("event.toml", "ruleset =", "# ruleset =", "the ruleset was removed"),
        (
            "event.toml",
            "ruleset",
            "adjustment = [{ player = 'ash', points = 5, reason = '', by = 'jo' }]\nruleset",
            "an adjustment was added",
        ),
    ] {
        let desk = published();
        desk.replace(&format!("cup/{file}"), from, to);
        desk.publish("").complains(what).complains("publish again with --reason");
        desk.since("old").exits(1).says(what).says("no reason is given");
        desk.publish(" --reason misheard").says(what);
        desk.since("old").exits(0).says(what).says("corrected by the organiser: misheard");
        assert!(desk.text("site/index.html").contains("Reason: misheard"));
        assert!(!desk.publish("").err.contains("[changed]"));
    }
}

#[test]
fn a_correction_answers_for_one_change_once() {
    let desk = published();
    desk.replace("cup/results.csv", "ash,3", "ash,4");
    desk.run("event publish cup -o corrected --key host --reason misheard").exits(0);
    desk.replace("cup/results.csv", "ash,4", "ash,5");
    desk.publish("");
    ["old", "corrected"].iter().for_each(|old| _ = desk.since(old).exits(1));
    desk.run("event publish cup -o second --key host --reason again").exits(0);
    desk.replace("cup/results.csv", "ash,5", "ash,4");
    desk.publish("");
    desk.since("second").exits(1);
    desk.replace("cup/event.toml", "misheard", "never said");
    desk.publish("");
    desk.since("corrected").exits(1).says("correction 1 has changed");
}

#[test]
fn an_adjustment_has_its_own_reason_and_cannot_be_quietly_taken_back() {
    let desk = published();
    let plan = desk.text("cup/event.toml");
    desk.plan(
        "[[adjustment]]\nplayer = 'kit'\nvp = -6\nround = 1\nreason = 'slow play'\nby = 'jo'",
    );
    desk.run("event publish cup -o adjusted --key host").exits(0);
    desk.run("event verify adjusted --signer host.pub --since old")
        .exits(0)
        .says("-6 victory points by jo (slow play)");
    desk.write("cup/event.toml", plan);
    desk.publish("");
    desk.since("adjusted").exits(1).says("an adjustment was removed");
    desk.publish(" --reason appeal");
    desk.since("adjusted").exits(0);
}

#[test]
fn a_published_pairing_is_changed_only_with_a_reason() {
    let desk = published();
    desk.pair("--save");
    desk.run("event publish cup -o paired --key host").exits(0);
    desk.run("event drop cup bay").exits(0).complains("--redo");
    desk.pair("--save --redo");
    desk.publish("");
    desk.since("old").exits(0);
    desk.since("paired").exits(1).says("the saved pairing has changed");
    // With no account in the folder, the old site is asked.
    std::fs::remove_file(desk.path("cup/.published-before")).unwrap();
    desk.publish(" --previous paired --reason bay-left");
    desk.since("paired --strict").exits(0);
}
