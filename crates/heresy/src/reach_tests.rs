//! How far the rules that Provost lacks reach, and what they then excuse.

use provost_engine::Ruleset;

use crate::bench::BENCH;

/// Rules of the tests' own, so that implementing a real one takes no test away.
const UNCHECKED: [(&str, &str); 7] = [
    ("Veil", "always bearer shot after wound"),
    ("Siege Gun", "forbids bearer shooting reacting"),
    ("Hail of Shot", "may unit shooting charging"),
    ("Sure Feet", "may unit moving charging fleeing"),
    ("Own Aim", "may bearer shooting"),
    ("Lock Ranks!", "named unit shot fought after wound; named unit reacting"),
    ("Fury", "always unit fighting"),
];

#[track_caller]
fn check(text: &str) {
    let rules = UNCHECKED.map(|(name, reach)| {
        format!("rule \"{name}\"\n  about: A test's.\n  unchecked \"all of it\": {reach}\n")
    });
    let mut ruleset = Ruleset::built_in(BENCH.game, BENCH.ruleset).unwrap();
    ruleset.add_rules("reach.rules", &rules.concat()).unwrap();
    if let Err(failure) = provost_rule_tests::check(&ruleset, text, provost_rule_tests::Props::NONE)
    {
        panic!("line {}: {}\n{text}", failure.line, failure.message);
    }
}

/// Three hits, two wounds and one failed save.
const ONE_DEAD: &str = "hit: 6 5 3 2\nwound: 6 4 3\nsave: 4 2";
const SHOT: &str = "shoot pair at line with bolter";

/// `ours` and `theirs` are more items for the two units' lines.
fn play(ours: &str, theirs: &str, rest: &str) {
    check(&format!(
        "# loose
         unit pair: ada, 2 legionary with bolter, {ours}
         unit line: bo, 10 legionary with bolter, {theirs}
         {rest}"
    ));
}

#[test]
fn a_compulsory_rule_leaves_what_fits_unchecked_and_an_optional_one_does_not() {
    let shot = |mark: &str| format!("turn 1 ada\nmove pair 7\n{SHOT} {mark}\n{ONE_DEAD}");
    play("", "Veil", &shot("# unchecked"));
    play("Siege Gun", "", &shot("# unchecked"));
    play("Hail of Shot", "", &shot(""));
    play("Veil", "", &shot(""));
}

#[test]
fn a_ban_excuses_nothing_and_a_rule_about_saves_no_extra_shots() {
    let too_many = |mark: &str| format!("turn 1 ada\n{SHOT} {mark}\nhit: 1 1 1 1 1");
    play("Siege Gun", "", &too_many("# breach"));
    play("", "Veil", &too_many("# breach"));
    play("Hail of Shot", "", &too_many("# query"));
}

#[test]
fn an_enemys_aura_reaches_a_check_until_its_bearer_is_gone() {
    let check = |state: &str, marks: [&str; 2]| {
        let rest = format!(
            "unit ghost: ada, 1 legionary, Fear\n{state}\nturn 1 ada\n{SHOT} {}
             hit: 6 5 3 2\nwound: 6 4 5\nsave: 1 2 1
             check line routed {}\nroll: 3 4\n=> line routed",
            marks[0], marks[1]
        );
        play("", "", &rest);
    };
    check("", ["", "# query"]);
    check("state ghost dead", ["", "# breach"]);
}

#[test]
fn a_leader_shares_a_units_rule_and_keeps_his_own() {
    let moves = |rule: &str, mark: &str| {
        let leader = format!("unit boss: ada, 1 centurion, {rule}\nstate boss joined pair");
        play("", "", &format!("{leader}\nturn 1 ada\nmove pair 9 {mark}"));
    };
    moves("Sure Feet", "# query");
    moves("Own Aim", "# breach");
    let apart = "unit boss: ada, 1 centurion, Sure Feet\nturn 1 ada\nmove pair 9 # breach";
    play("", "", apart);
}

#[test]
fn a_reaction_counts_only_once_named_and_only_for_its_turn() {
    let spared = format!("{ONE_DEAD}\n=> line lost 0");
    play("", "Lock Ranks!", &format!("turn 1 ada\n{SHOT} # breach\n{spared}"));
    play("", "Lock Ranks!", &format!("turn 1 ada\n{SHOT} # query\nusing: Lock Ranks\n{spared}"));
    play(
        "",
        "Lock Ranks!",
        &format!("turn 1 ada\n{SHOT} # unchecked\nusing: Lock Ranks\n{ONE_DEAD}"),
    );
    let named = "turn 1 ada\nlock-ranks line # unchecked\n=> nothing";
    play("", "Lock Ranks!", &format!("{named}\n{SHOT} # query\n{spared}"));
    play("", "Lock Ranks!", &format!("{named}\nturn 1 bo\nturn 2 ada\n{SHOT} # breach\n{spared}"));
}

#[test]
fn naming_a_gambit_is_never_an_error() {
    for gambit in ["Sword of the Order", "sword-of-the-order", "A Gambit Of Our Own"] {
        check(&format!(
            "unit one: ada, 1 centurion\nunit two: bo, 1 centurion\nstate one engaged two\nturn 1 ada
             challenge one at two
             face-off one against two # unchecked
               gambit one: {gambit}
               gambit two: guard up
               focus one: 6
               focus two: 1"
        ));
    }
}

#[test]
fn what_a_rule_may_have_changed_in_silence_is_a_query_later() {
    // By the known rules one of ten fell, so nine fire 18 shots.
    let later = |mark: &str, dice: i32| {
        let first = format!("turn 1 ada\n{SHOT} # unchecked\n{ONE_DEAD}");
        play(
            "",
            "Veil",
            &format!("{first}\nturn 1 bo\nshoot line at pair {mark}\nhit: 0 of {dice}"),
        );
    };
    later("", 18);
    later("# query", 20);
    later("# breach", 22);
}

#[test]
fn a_name_in_no_list_reaches_everything_but_the_order_of_play() {
    play("", "Ashen Resolve", "turn 1 ada\nmove pair 9 # query");
    play("", "Ashen Resolve", "turn 1 ada\nmove pair 7 # unchecked");
    play("", "Ashen Resolve", "turn 1 ada\nmove line 7 # breach: log.turns");
}

#[test]
fn play_that_is_not_modelled_is_unchecked_and_its_claims_stand() {
    let other = "turn 1 ada\nother orbital strike on line # unchecked\n=> line lost 2";
    play("", "", &format!("{other}\nturn 1 bo\nshoot line at pair\nhit: 0 of 16"));
    play("", "", &format!("{other}\nturn 1 bo\nshoot line at pair # breach\nhit: 0 of 20"));
}

#[test]
fn a_fact_that_no_rule_gives_or_reads_is_a_query_and_a_note_is_nothing() {
    let shot = |mark: &str, line: &str| {
        play("", "", &format!("turn 1 ada\n{SHOT} {mark}\n{line}\n{ONE_DEAD}"))
    };
    shot("", "cover: 4+");
    shot("# query: log.facts", "cover: 3+");
    shot("# query: log.facts", "range: 12\nrange: 20");
    shot("# query: log.facts", "terrain: dangerous");
    shot("", "note: using: Lock Ranks, 30 dice");
    shot("# breach", "note: a long shot\n=> line lost 0");
}

#[test]
fn points_past_what_the_mission_offers_are_a_query() {
    // Four markers of 2 in one turn, and 2 + 2 + 2 + 4 for secondaries and 3 for Sudden Death.
    let mission = "meta mission: The Crucible of War\nturn 1 ada";
    play("", "", &format!("{mission}\nscore ada 21"));
    play("", "", &format!("{mission}\nscore ada 22 # query"));
    play("", "", &format!("{mission}\nresult ada 22 bo 0 # query"));
    play("", "", "turn 1 ada\nscore ada 40");
    // What Vanguard pays hangs on play, and that doesn't lift every bound.
    play(
        "",
        "",
        &format!("unit van: ada, 5 legionary, Vanguard (2)\n{mission}\nscore ada 40 # query"),
    );
}

#[test]
fn a_finding_names_the_player_who_answers_for_it() {
    let player = |lines: &str| {
        let text = format!(
            "unit pair: ada, 2 legionary with bolter\nturn 1 ada\nshoot pair at tactical\n{lines}"
        );
        BENCH.replay(&text).findings[0].player.clone().unwrap()
    };
    assert_eq!(player("hit: 1 1 1 1 1"), "ada");
    assert_eq!(player(&format!("{ONE_DEAD} 6")), "bo");
    assert_eq!(player(&format!("{ONE_DEAD}\n=> tactical lost 0")), "bo");
    assert_eq!(player(&format!("{ONE_DEAD}\n=> tactical lost 2")), "ada");
    assert_eq!(player("hit: 6 6 6 1\nwound: 6 6 6\nsave: 1 1 1\nturn 1 bo"), "bo");
}

#[test]
fn a_rule_that_excuses_only_a_branch_that_was_not_taken_leaves_nothing_unknown() {
    // The hero may be the model that fell, and the leader's rule would excuse that branch.
    check(
        "# loose
         unit tank: ada, 1 rhino
         unit pair: ada, 2 legionary with krak
         unit brave: bo, 1 sergeant, 4 legionary
         unit lord: bo, 1 centurion, Fury
         state lord joined brave
         turn 1 ada
         move tank 9
         drive tank through brave
           hits: 1
           wound: 6
           save: 1
           => brave lost 1, brave left 4, lord took 0
         death-or-glory brave.3 at tank with unarmed  # unchecked
           => brave lost 1, brave left 3
         shoot pair at brave
           hit: 6 6
           wound: 6 6
           => brave lost 2, brave left 1
         turn 1 bo  # breach: heresy.morale",
    );
}
