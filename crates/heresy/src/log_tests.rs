//! How the engine reads partial, corrected and ruled-on logs, shown in this game.

use provost_engine::Watch;

use crate::bench::{BENCH, check};

const PAIRS: &str =
    "unit pair: ada, 2 legionary with bolter\nunit more: ada, 2 legionary with bolter\nturn 2 ada";
const FIRST: &str = "shoot pair at tactical with bolter";
const SECOND: &str = "shoot more at tactical with bolter";
/// Three hits, two wounds and one failed save.
const ONE_DEAD: &str = "hit: 6 5 3 2\nwound: 6 4 3\nsave: 4 2";

fn log(rest: &str) {
    check(&format!("{PAIRS}\n{rest}"));
}

fn partial(rest: &str) {
    check(&format!("# partial\n{PAIRS}\n{rest}"));
}

#[test]
fn dice_are_read_in_every_spelling() {
    for hit in ["6 5 3 2", "6, 5, 3, 2", "[6, 5, 3, 2]", "6532", "65 32", "3 of 4", "1 failed of 4"]
    {
        log(&format!("{FIRST}\nhit: {hit}\nwound: 6 4 3\nsave: 4 2\n=> tactical lost 1"));
    }
}

#[test]
fn a_lone_number_is_ambiguous_only_if_it_could_be_a_count() {
    log(&format!("{FIRST}  # unchecked\nhit: 3\nwound: 6 4 3\nsave: 4 2\n=> tactical lost 1"));
    log(&format!("{FIRST}  # breach\nhit: 6\nwound: 1"));
    log(&format!("{FIRST}\nhit: 3 1 1 1\nwound: 4\nsave: 1\n=> tactical lost 1"));
    BENCH.refuses(&format!("{PAIRS}\n{FIRST}\nhit: 7"), "7 is neither");
    BENCH.refuses(&format!("{PAIRS}\n{FIRST}\nhit: 6 0 1 2"), "no face `0`");
    BENCH.refuses(&format!("{PAIRS}\n{FIRST}\nhit: 5 of 4"), "more than the 4 rolled");
}

#[test]
fn a_forgotten_die_is_unchecked_but_still_bounds_the_outcome() {
    log(&format!(
        "{FIRST}  # unchecked\nhit: 6 5 3 2\nwound: 6 4 3\nsave: 4 ?\n=> tactical lost 1"
    ));
    log(&format!("{FIRST}  # breach\nhit: 6 5 3 2\nwound: 6 4 3\nsave: 4 ?\n=> tactical lost 2"));
}

#[test]
fn a_pool_that_was_not_rolled_is_a_breach_only_if_it_was_due() {
    log(&format!("{FIRST}\nhit: 1 1 2 2\nwound: none\n=> nothing"));
    log(&format!("{FIRST}  # breach\nhit: 6 5 3 2\nwound: 6 4 3\nsave: none\n=> tactical lost 2"));
    partial(&format!("{FIRST}  # breach\nhit: 6 5 3 2\nwound: none"));
}

#[test]
fn a_reroll_needs_something_that_allows_it() {
    let dice = "hit: 6 5 1>3 2\nwound: 6 4 3\nsave: 4 2\n=> tactical lost 1";
    log(&format!("{FIRST}  # breach: log.dice\n{dice}"));
    log(&format!("{FIRST}  # query\nusing: Oath of Moment\n{dice}"));
}

#[test]
fn a_partial_log_excuses_only_what_an_unlogged_action_could_explain() {
    partial(&format!("{FIRST}  # unchecked\nhit: 6 5\nwound: 1 1"));
    partial(&format!("{FIRST}  # breach\nhit: 6 5 1 1 1\nwound: 1 1"));
    partial(&format!("{FIRST}  # unchecked\n{ONE_DEAD}\n=> tactical left 7"));
    partial(&format!("{FIRST}  # breach\n{ONE_DEAD}\n=> tactical left 10"));
    partial(&format!("{FIRST}  # breach\n{ONE_DEAD}\n=> tactical lost 2"));
    partial(&format!("{FIRST}  # breach\n{ONE_DEAD}\n=> tactical lost 0"));
    partial(&format!("{FIRST}\n{ONE_DEAD}\n{FIRST}  # query\n{ONE_DEAD}"));
}

#[test]
fn an_understated_loss_is_a_query_whatever_comes_after_it() {
    let two_dead = "hit: 6 5 3 2\nwound: 6 4 3\nsave: 1 2\n=> tactical lost 1";
    partial(&format!("{FIRST}  # query\n{two_dead}"));
    partial(&format!("{FIRST}  # query\n{two_dead}\nturn 2 bo\nmove tactical 3  # unchecked"));
    partial(&format!("{FIRST}  # unchecked\n{two_dead}, tactical left 0"));
}

#[test]
fn what_an_unchecked_action_left_open_is_unknown_until_a_claim_fixes_it() {
    log(&format!("{FIRST}  # unchecked\n{SECOND}  # unchecked\n{ONE_DEAD}\n=> tactical left 7"));
    log(&format!("{FIRST}  # unchecked\n{SECOND}  # breach\n{ONE_DEAD}\n=> tactical left 4"));
    log(&format!(
        "{FIRST}  # unchecked\n=> tactical lost 2\n{SECOND}\n{ONE_DEAD}\n=> tactical left 7"
    ));
    log(&format!(
        "{FIRST}  # unchecked\n=> tactical lost 2\n{SECOND}  # breach\n{ONE_DEAD}\n=> tactical left 8"
    ));
}

#[test]
fn what_is_owed_follows_the_stated_outcome() {
    log(&format!("{FIRST}  # unchecked\n=> tactical lost 3\nturn 2 bo  # breach: heresy.morale"));
    log(&format!("{FIRST}  # unchecked\nturn 2 bo  # unchecked"));
    log(&format!(
        "{FIRST}  # breach\n{ONE_DEAD}\n=> tactical lost 3\ncheck tactical routed\nroll: 7\nturn 2 bo"
    ));
}

#[test]
fn a_slip_in_a_claim_is_no_second_breach() {
    let slip = format!("{FIRST}  # breach\n{ONE_DEAD}\n=> tactical lost 2");
    log(&format!("{slip}\n{SECOND}\n{ONE_DEAD}\n=> tactical left 7"));
    log(&format!("{slip}\n{SECOND}  # unchecked\n{ONE_DEAD}\n=> tactical left 8"));
    log(&format!("{slip}\n{SECOND}  # breach\n{ONE_DEAD}\n=> tactical left 6"));
}

#[test]
fn an_unknown_rule_excuses_only_what_it_can_bear_on() {
    let wrong = |rule: &str, mark: &str| {
        check(&format!(
            "unit odd: bo, 10 legionary, {rule}\n{PAIRS}\nshoot pair at odd with bolter {mark}\n{ONE_DEAD}\n=> odd lost 0"
        ));
    };
    wrong("Ghostly", "# query");
    wrong("Void Shields", "# query");
    wrong("Hatred (Traitors)", "# breach");
    wrong("Ghostly\nruleset ignore: Ghostly", "# breach");
}

#[test]
fn unknown_verbs_keys_and_claims_are_queries_and_their_claims_applied() {
    log(&format!(
        "bombard tactical  # query\nhit: 9 9\n=> tactical lost 4\n{FIRST}  # breach\n{ONE_DEAD}\n=> tactical left 6"
    ));
    log(&format!("{FIRST}  # query\nweather: rain\n{ONE_DEAD}"));
    log(&format!("{FIRST}  # query\n{ONE_DEAD}\n=> tactical lost 1, tactical dazzled"));
    log("other bombard tactical  # breach\n=> tactical lost 11");
}

#[test]
fn what_is_unknown_excuses_only_what_it_could_explain() {
    let too_many = format!("{FIRST}  # breach\nhit: 1 1 1 1 1");
    log(&format!("bombard tactical  # query\n{too_many}"));
    log(&format!("bombard pair  # query\n{FIRST}  # unchecked\nhit: 1 1"));
    log("ambush pair tactical  # query\n=> nothing\nfight pair at tactical  # unchecked\nhit: 1 1");
}

#[test]
fn the_table_is_set_by_agreement_only_before_play() {
    log(&format!("state tactical left 5\n{FIRST}\n{ONE_DEAD}\n=> tactical left 4"));
    log("hold pair\nturn 2 bo\nstate tactical left 5  # breach: log.state");
    partial("hold pair\nstate tactical left 5  # unchecked");
}

#[test]
fn a_ruling_waives_one_rule_or_all() {
    let twice_wrong = format!("{FIRST} @x  # waived\nrange: 30\n{ONE_DEAD}\n=> tactical lost 2");
    log(&format!("{twice_wrong}\nruling stand @x by kim \"too late\""));
    let findings = BENCH
        .replay(&format!("{PAIRS}\n{twice_wrong}\nruling stand heresy.shooting by kim"))
        .findings;
    let kinds: Vec<_> = findings.iter().map(|it| (it.kind, it.place.line)).collect();
    assert_eq!(
        kinds,
        [(provost_engine::FindingKind::Waived, 5), (provost_engine::FindingKind::Breach, 9)]
    );
}

#[test]
fn a_rewind_takes_back_everything_after_it_but_a_penalty() {
    let text = format!(
        "{PAIRS}\nscore ada 3\n{FIRST}\n{ONE_DEAD}\n{SECOND}  # waived\nhit: 1\nwound: 6\nturn 2 bo
         ruling penalty ada 1 by kim \"slow play\"
         ruling rewind @5 by kim \"misread\"
         {FIRST}\n{ONE_DEAD}\n=> tactical left 9\nresult ada 2 bo 0"
    );
    check(&text.replace("hit: 1\n", "hit: 1 1 1 1 1\n"));
}

#[test]
fn a_correction_replays_what_came_after_it() {
    let slip = format!("{FIRST} @slip\n{ONE_DEAD}\n{SECOND}\n{ONE_DEAD}\n=> tactical left 7");
    log(&format!("{slip}\ncorrect @slip\n{FIRST}\nhit: 6 5 3 2\nwound: 6 4 3\nsave: 1 2"));
    log(&format!("{FIRST}\nhit: 7 7\ncorrect\n{FIRST}\n{ONE_DEAD}"));
    BENCH.refuses(&format!("{PAIRS}\n{FIRST}\ncorrect @slpi\n{FIRST}"), "no earlier action");
}

#[test]
fn an_attack_resumes_after_the_fire_that_answers_it() {
    log(&format!(
        "{FIRST}
           range: 12
         return-fire tactical at pair with bolter
           hit: 1 of 20
           wound: 4
           save: 1
           => pair lost 1
         resume
           {ONE_DEAD}
           => tactical lost 1, pair left 1"
    ));
}

#[test]
fn nothing_is_played_after_the_end() {
    log("concede bo\nresult ada 5 bo 0\nmove pair 3  # breach: log.result");
    check("turn 1 ada\nscore ada 2\nresult ada 3 bo 0  # breach: log.result");
    log("score ada 2\nresult ada 7 bo 4");
}

/// The text is in `docs/architecture.md`, and the hash is what `b3sum` makes of it.
#[test]
fn the_state_hash_is_as_specified() {
    let replay = BENCH.watch(&format!("{PAIRS}\n{FIRST}\n{ONE_DEAD}"), &Watch::default()).unwrap();
    let hex: String = replay.state_hash.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "c3c99af3de1838747e466a5f285b7a6cbbd152815bd138e0219148a150834653");
}

#[test]
fn a_line_of_claims_may_end_in_a_full_stop() {
    for claims in ["tactical lost 1.", "tactical left 9 .", "tactical lost 1, tactical not pinned."]
    {
        log(&format!("{FIRST}\n{ONE_DEAD}\n=> {claims}"));
    }
    log(&format!("{FIRST}  # breach\n{ONE_DEAD}\n=> tactical lost 2."));
    log(&format!("state pair engaged guard.\n{FIRST}  # breach\nhit: 1 1 2 2\n=> nothing."));
}

#[test]
fn an_excuse_that_looks_misspelt_gets_a_hint() {
    let hint = |item: &str| {
        let findings = BENCH
            .replay(&format!(
                "model scout: Infantry, T 4, W 1, {item}
                 unit scouts: bo, 10 scout
                 {PAIRS}
                 shoot pair at scouts with bolter
                   hit: 2 2 1 1 1"
            ))
            .findings;
        assert!(findings[0].player.as_deref() == Some("ada"), "{findings:?}");
        findings[0].notes.iter().find_map(|it| Some(it.split_once("did you mean ")?.1.to_owned()))
    };
    assert_eq!(hint("Sv 4+").as_deref(), Some("`SAV`?"));
    assert_eq!(hint("Shruoded (5+)").as_deref(), Some("`shrouded`?"));
    assert_eq!(hint("Void Shields (2)"), None);
    assert_eq!(hint("Vow of Silence"), None);
    let used =
        format!("{PAIRS}\nshoot pair at tactical with bolter\nusing: Bitter Furry\nhit: 1 1 1 1 1");
    assert!(BENCH.replay(&used).findings[0].notes.concat().contains("did you mean `bitter-fury`?"));
}
