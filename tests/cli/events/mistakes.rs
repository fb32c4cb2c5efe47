//! Slips of the organiser's that mustn't be published.

use serde_json::json;

use super::{HEADINGS, cup, game, listing, signed_cup};

const PUBLISH: &str = "event publish cup -o site --key host";

#[test]
fn any_name_that_is_not_listed_is_an_error_until_it_is() {
    let desk = cup(&listing("ada bo eli hal"), "1,ada,3,bo,1\n1,hal,12,Ellie,7\n");
    desk.keys(&["host"]);
    let why = "there is no player `Ellie` (missing from round 1: eli)";
    desk.run(PUBLISH).exits(2).complains("results.csv:3").complains(why);
    desk.run("event register cup Ellie").exits(0);
    desk.run(PUBLISH).exits(0);

    // The two who were meant have a row already.
    let run = cup(&listing("ada bo"), "1,ada,3,bo,1\n1,aad,3,bob,1\n").standings().exits(2);
    run.complains("`aad`; did you mean `ada`?").complains("`bob`; did you mean `bo`?");

    let desk = cup(&listing("ada bo"), "");
    desk.pair("--save");
    desk.replace("cup/event.toml", "'bo'", "'cy'");
    desk.standings().exits(2).complains("pairings.json").complains("no player `bo`");
}

#[test]
fn the_first_player_to_be_listed_brings_in_the_rest() {
    for command in ["drop cup a", "register cup a --name Ada"] {
        let desk = cup("", "1,a,3,Bo B,1\n");
        desk.run(&format!("event {command}")).exits(0).complains("all who have played: 2 players");
        desk.run("event standings cup --strict").exits(0);
    }
}

#[test]
fn a_negative_score_is_an_error_unless_a_ruling_made_it() {
    let desk = cup("", "1,a,-12,b,7\n");
    desk.keys(&["host"]);
    desk.run(PUBLISH).exits(1).complains("results.csv:2").complains("a's -12 is below 0");
    desk.plan("exception = [{ kind = 'score', round = 1, player = 'a', reason = 'so it was', by = 'jo' }]");
    desk.run(PUBLISH).exits(0);
    cup("", "").run("event score cup a 3 b -1 --round 1").exits(1).complains("below 0");

    let desk = signed_cup();
    desk.enter("one.replay", &(game(1) + "ruling penalty kit 20 by jo\n"), &["kit", "noor", "jo"]);
    desk.run("event standings cup --strict").exits(0);
}

#[test]
fn a_score_that_spills_into_the_next_column_is_caught_where_the_file_shows_it() {
    let sheet = |heading: &str, rows: &str| {
        let desk = cup("", "");
        let headings = HEADINGS.trim().replace(',', ";");
        desk.write("cup/results.csv", format!("{headings};{heading}\n{rows}"));
        desk
    };
    for rows in ["1;a;12;b;7;late\n1;c;5;d;1;5;\n", "1;a;12;b;7\n1;c;5;d;1;5\n"] {
        let run = sheet("Notes", rows).standings().exits(2);
        run.complains("results.csv:3").complains("was 15 meant?");
    }
    // Nothing tells these from a number that was meant, so they are asked about and not refused.
    for (heading, rows) in
        [("Notes", "1;a;12;b;7;late\n1;c;5;d;1;5\n"), ("Turns", "1;a;12;b;7;\n1;c;5;d;1;5;\n")]
    {
        let desk = sheet(heading, rows);
        desk.keys(&["host"]);
        desk.run(PUBLISH).exits(0).complains("warning: results.csv:3").complains("was 15 meant?");
        desk.run("event verify site --signer host.pub --strict").exits(0);
    }
    for (heading, rows) in [
        ("Notes", "1;a;12;b;7\n1;c;5;d;1;5 turns\n"),
        ("Notes", "1;a;12;b;7;4\n1;c;5;d;1;5\n"),
        ("Turns", "1;a;12;b;7\n1;c;5;d;1;5\n"),
        ("Minutes", "1;a;12;b;7;120;\n1;c;5;d;1;150;\n"),
        ("Table", "1;a;12;b;7;1\n1;c;5;d;1;2;\n"),
    ] {
        assert_eq!(sheet(heading, rows).kinds(), json!([]), "{heading}: {rows}");
    }
}

#[test]
fn where_judges_are_listed_a_decision_is_one_of_theirs_or_the_organisers() {
    for decision in [
        "adjustment = [{ player = 'ash', points = 1, reason = 'x', by = 'WHO' }]",
        "exception = [{ kind = 'absent', round = 1, player = 'ash', reason = 'x', by = 'WHO' }]",
    ] {
        let desk = signed_cup();
        let plan = desk.text("cup/event.toml");
        let by =
            |who: &str| desk.write("cup/event.toml", plan.clone() + &decision.replace("WHO", who));
        for who in ["Jo", "organiser"] {
            by(who);
            desk.standings().exits(0);
        }
        by("joe");
        desk.run(PUBLISH).exits(2).complains("there is no judge `joe`; did you mean `jo`?");
        desk.run("event register cup joe --judge").exits(0);
        desk.run(PUBLISH).exits(0);
    }
}

#[test]
fn a_third_side_has_to_be_listed() {
    let desk = cup("", "");
    let register = |options: &str| desk.run(&format!("event register cup {options}"));
    for options in ["a --side Loyalist", "b --side Traitr", "b --side Traitor", "c --side traitor"]
    {
        register(options).exits(0);
    }
    register("d --side Traiter").exits(2).complains("no side `Traiter`; did you mean `Traitor`?");
    register("d --side Xenos").exits(2).complains("the sides are Loyalist, Traitor");
    desk.replace("cup/event.toml", "\n", "\nsides = ['Loyalist', 'Traitor', 'Xenos']\n");
    register("d --side Xenos").exits(0);
    register("e --side Xeno").exits(2).complains("did you mean `Xenos`?");
    desk.replace("cup/event.toml", "\"Xenos\"", "\"Zenos\"");
    desk.standings().exits(2).complains("no side `Zenos`");
}
