//! `diff` between rulesets.

use serde_json::{Value, json};

use crate::desk::{Desk, LEGAL, each};

pub const BURNING: &str = "\
game necromunda-2017
complete
player kit
player noor
model ganger: M 5, WS 4+, BS 4+, S 3, T 3, W 2, I 4+, A 1, Cl 7+, Sv -
unit ash: kit, 1 ganger
unit bex: noor, 1 ganger

state bex burning
activate bex
  douse: 6
";

/// A desk with the game, and `new.toml`, which changes `heresy-3`.
pub fn changed(game: &str, changes: &str) -> Desk {
    let desk = Desk::with(game);
    desk.write("new.toml", format!("extends = \"heresy-3\"\n{changes}\n"));
    desk
}

pub fn diff(game: &str, changes: &str) -> Value {
    changed(game, changes).run("diff a.game --to new.toml --json").json()
}

fn brief(found: &Value) -> Value {
    json!([found["class"], found["line"], found["blame"]])
}

#[test]
fn each_class_is_told_from_the_others() {
    let gun = |change: &str| brief(&diff(LEGAL, &format!("[weapons.Carbine]\n{change}")));
    // Neither AP beats 3+ armour.
    assert_eq!(gun("AP = 4"), json!(["same", null, []]));
    // The wound dice are 5, 4 and 2, so 3+ gives the same two wounds.
    assert_eq!(gun("RS = 5"), json!(["route", 11, ["weapon \"Carbine\" RS"]]));
    // Both wounds kill, and the saves go unused.
    assert_eq!(gun("AP = 3"), json!(["outcome", 11, ["weapon \"Carbine\" AP"]]));
    assert_eq!(gun("R = 10"), json!(["legality", 11, ["weapon \"Carbine\" R"]]));
    // A third wound needs a third save, and one wound too few leaves a save too many.
    assert_eq!(gun("RS = 6")[0], "undetermined");
    assert_eq!(gun("RS = 3")[0], "undetermined");
}

#[test]
fn the_exit_code_says_whether_anything_differs() {
    changed(LEGAL, "").run("diff a.game --to new.toml").exits(0).says("same");
    let desk = changed(LEGAL, "[weapons.Carbine]\nRS = 5");
    desk.run("diff a.game --to new.toml").exits(1).says("was: Strength 4").says("now: Strength 5");
    desk.run("diff a.game --to new.toml --allow-route").exits(0);
    desk.run("diff a.game --from new.toml --to new.toml").exits(0);
    desk.run("diff a.game").exits(2);
    desk.run("diff a.game --to fantasy-2.3").exits(2).complains("this is a heresy game");
    desk.run("diff a.game --to new.toml --line 3")
        .exits(2)
        .complains("no action is played at line 3");
}

#[test]
fn only_the_change_that_matters_is_blamed() {
    let found = diff(
        LEGAL,
        "[weapons.Carbine]\nAP = 3\nR = 30\n[revisions]\n\"heresy.melta\" = \"add-first\"",
    );
    assert_eq!(found["blame"], json!(["weapon \"Carbine\" AP"]));
    assert_eq!(
        found["table"],
        json!({ "old": ["blue took 1, lost 1"], "new": ["blue took 2, lost 2"] })
    );
    // AP 4 beats 4+ armour, though neither change does anything alone: the saves are 6 and 2.
    let found = diff(LEGAL, "[weapons.Carbine]\nAP = 4\nR = 30\n[models.trooper]\nSAV = \"4+\"");
    assert_eq!(found["blame"], json!(["weapon \"Carbine\" AP", "model \"trooper\" SAV"]));
}

#[test]
fn a_model_with_more_wounds_survives() {
    let found = diff(LEGAL, "[models.trooper]\nW = 2");
    assert_eq!(found["table"]["new"], json!(["blue took 1, lost 0"]));
}

#[test]
fn a_resized_pool_is_rolled_afresh_and_the_earlier_ones_are_kept() {
    // The three hits all wound on 2+, and each save fails one time in three.
    let found = diff(LEGAL, "[weapons.Carbine]\nRS = 6");
    assert_eq!(each(&found["odds"]["outcomes"], "fraction"), json!(["8/27", "4/9", "2/9", "1/27"]));
    assert_eq!(
        (&found["table"]["new"], &found["score"]["change"]),
        (&json!([]), &json!("unknown"))
    );
    // One wound: the first of two sorted saves is no fair sample.
    let found = diff(LEGAL, "[weapons.Carbine]\nRS = 3");
    assert_eq!(each(&found["odds"]["outcomes"], "fraction"), json!(["2/3", "1/3"]));
}

#[test]
fn a_count_holds_only_for_the_score_that_it_was_made_against() {
    for (faces, count, change) in [
        ("wound: 5 4 2", "wound: 2 of 3", "[weapons.Carbine]\nRS = 5"),
        ("save: 6 2", "save: 1 failed of 2", "[models.trooper]\nSAV = \"2+\""),
    ] {
        let counted = LEGAL.replace(faces, count);
        assert_eq!(diff(&counted, change)["class"], "undetermined");
        assert_eq!(diff(&counted, "[weapons.Carbine]\nR = 30")["class"], "same");
    }
}

#[test]
fn an_attack_with_no_dice_differs_if_its_odds_do() {
    let bare = LEGAL.replace("  hit: 5 4 3 1\n  wound: 5 4 2\n  save: 6 2\n", "");
    assert_eq!(diff(&bare, "[weapons.Carbine]\nAP = 4")["class"], "same");
    let found = diff(&bare, "[weapons.Carbine]\nAP = 3");
    // Four shots at 2/3 × 1/2.
    assert_eq!([&found["class"], &found["odds"]["mean-fraction"]["lost"]], ["undetermined", "4/3"]);
}

#[test]
fn a_partial_log_gets_no_cover_that_it_never_had() {
    let partial =
        LEGAL.replace("complete", "").replace("save: 6 2", "save: 6 5").replace("lost 1", "lost 0");
    assert_eq!(diff(&partial, "[weapons.Carbine]\nAP = 3")["class"], "outcome");
}

#[test]
fn what_was_taken_back_makes_no_difference() {
    let rewound = format!("{LEGAL}ruling rewind by jo \"wrong target\"\n");
    let found = diff(&rewound, "[weapons.Carbine]\nAP = 3");
    assert_eq!([&found["class"], &found["score"]["change"]], ["same", "unchanged"]);
}

#[test]
fn an_action_that_only_one_edition_leaves_time_for_is_legality() {
    let game = BURNING.replace("complete", "complete\nruleset revision necromunda.blaze: 2018")
        + "wound: 1\nscatter: hit\nrun: 7\nmove bex 5\n";
    let found = Desk::with(game).run("diff a.game --to necromunda-2023 --json").exits(1).json();
    assert_eq!(brief(&found), json!(["legality", 16, ["necromunda.blaze"]]));
}

#[test]
fn the_new_table_is_carried_to_the_final_score() {
    // The one save is passed, and AP 3 would deny it. A unit lost in the first turn is First Strike.
    let battle = LEGAL
        .replace("complete", "complete\nmeta mission: Take and Hold")
        .replace("12 trooper", "1 trooper\nunit rest: noor, 1 trooper")
        .replace("wound: 5 4 2\n  save: 6 2\n  => blue lost 1", "wound: 5 1 2\n  save: 6")
        + "turn 1 noor\nturn 2 kit\nturn 2 noor\nturn 3 kit\nturn 3 noor\nturn 4 kit\nturn 4 noor\nvictory\n";
    let score = diff(&battle, "[weapons.Carbine]\nAP = 3")["score"].clone();
    assert_eq!(
        (&score["change"], &score["winner-changes"]),
        (&json!("changed"), &json!(true)),
        "{score}"
    );

    let on_trust = format!("{LEGAL}result kit 3 noor 2\n");
    let score = diff(&on_trust, "[weapons.Carbine]\nAP = 3")["score"].clone();
    assert_eq!(
        json!([score["change"], score["line"], score["winner-changes"]]),
        json!(["unknown", 17, null])
    );
}

fn corpus() -> Desk {
    let desk = changed(LEGAL, "");
    desk.write("b<&>.game", BURNING);
    desk.write("c.game", BURNING.replace("douse: 6", "douse: 5\n  drop: yes"));
    desk.write("d.game", BURNING.replace("state bex burning", "").replace("douse: 6", ""));
    desk
}

#[test]
fn a_corpus_is_grouped_by_blame_and_class() {
    let desk = corpus();
    let run = desk.run("diff . --to necromunda-2023").exits(1);
    let run = run
        .says("necromunda.blaze (2017 → 2023)")
        .says("undetermined in 2 games, e.g. ./b<&>.game:10");
    run.says("4 logs: 2 undetermined, 1 same, 1 skipped");
    let classes = |args: &str| each(&desk.run(args).objects().into(), "class");
    assert_eq!(
        classes("diff . --to necromunda-2023 --json --shard 2/2"),
        json!(["undetermined", "same"])
    );
    desk.run("diff . --to fantasy-2.3").exits(2).complains("none of these logs");
}

#[test]
fn ci_gets_markdown_and_junit() {
    let desk = corpus();
    desk.write("e.game", "game necromunda-2017\nunit");
    let args = "diff . --to necromunda-2023 --markdown out.md --junit out.xml";
    desk.run(args).exits(2);
    let [markdown, xml] = ["out.md", "out.xml"].map(|it| String::from_utf8(desk.read(it)).unwrap());
    assert!(markdown.contains(r"| 2 | 2 | undetermined | ./b\<\&\>.game:10 |"), "{markdown}");
    let (mut reader, mut tags) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        use quick_xml::events::Event::{Empty, Eof, Start};
        match reader.read_event().unwrap() {
            Start(tag) | Empty(tag) => tags.push(format!("{:?}", tag.name())),
            Eof => break,
            _ => {}
        }
    }
    let count = |name: &str| tags.iter().filter(|it| it.contains(name)).count();
    assert_eq!(["testcase", "failure", "error", "skipped"].map(count), [5, 2, 1, 1]);
    assert!(xml.contains(r#"tests="5" failures="2" errors="1" skipped="1""#), "{xml}");
    desk.run(args).exits(2).complains("--force");
}

#[test]
fn a_word_is_no_strength() {
    let desk = changed(LEGAL, "[weapons.Carbine]\nRS = \"high\"");
    desk.run("diff a.game --to new.toml")
        .exits(2)
        .complains("`high` is no value for RS")
        .complains("new.toml:3");
}

#[test]
fn a_query_that_appears_is_a_change_of_legality() {
    // At 12" the target is out of the new range, unless the rule that Provost lacks adds to it.
    let game = LEGAL.replace("AP 5, D 1", "AP 5, D 1, Farsight");
    let desk = changed(&game, "[weapons.Carbine]\nR = 10");
    desk.run("verify a.game").exits(0).says("unproven");
    desk.run("verify a.game --rules new.toml").exits(1).says("queried");
    let found = desk.run("diff a.game --to new.toml --json").exits(1).json();
    assert_eq!(brief(&found), json!(["legality", 11, ["weapon \"Carbine\" R"]]));
    desk.run("diff a.game --to new.toml --allow-route")
        .exits(1)
        .says("away, unless Farsight changes that");
    let back = desk.run("diff a.game --from new.toml --to heresy-3 --json").exits(1).json();
    assert_eq!(back["class"], "legality");
}
