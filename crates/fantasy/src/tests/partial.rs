//! Honest logs with something left out. What it would have settled must not be held against them.

use provost_engine::FindingKind;

use crate::bench::BENCH;

/// The lines of the actions that are breaches or queries.
fn accused(text: &str) -> Vec<(u32, String)> {
    let findings = BENCH.replay(text).findings.into_iter();
    let faults = findings.filter(|finding| finding.kind != FindingKind::Unchecked);
    faults.map(|finding| (finding.action, finding.message)).collect()
}

/// The log is legal as it is, and isn't accused without its lines that end in `# cut`.
#[track_caller]
fn survives_the_cut(text: &str) {
    BENCH.check(&text.replace("# cut", ""));
    let kept: Vec<&str> = text.lines().filter(|line| !line.ends_with("# cut")).collect();
    assert_eq!(accused(&format!("{}\n# partial", kept.join("\n"))), []);
}

#[test]
fn a_charge_may_have_stopped_at_its_test_for_terror() {
    for formation in ["", ", Frontage (5)"] {
        survives_the_cut(&format!(
            "unit beast: ada, 1 dragon, Terror
             unit bows: bo, 10 peasant with bow{formation}
             turn 1 bo
             charge bows at beast
               test: 6 6  # cut
             move bows 3
             shoot bows at beast with bow
               range: 10
               hit: 1 1 1 1 1 1 1 1 1 1"
        ));
    }
}

#[test]
fn a_charge_that_is_given_up_may_have_stopped_at_that_test_too() {
    let text = "# partial
        model scout: WS 3, BS 3, T 3, W 1, Ld 7
        unit beast: ada, 1 dragon, Terror
        unit scouts: bo, 10 scout, Frontage (5)
        turn 1 bo
        charge scouts at beast
        move scouts";
    assert_eq!(accused(text), []);
}

#[test]
fn a_charge_that_was_rolled_for_has_spent_the_move() {
    BENCH.check(
        "unit beast: ada, 1 dragon, Terror
         turn 1 bo
         charge levy at beast
           range: 10
           roll: 1 1
         move levy 3  # breach: fantasy.movement",
    );
}

#[test]
fn a_test_may_have_been_taken_without_a_fallen_leader() {
    survives_the_cut(
        "model hero: Character, M 4, WS 4, T 3, W 1, Ld 9
         unit beast: ada, 1 dragon, Terror
         unit guard: bo, 1 hero, 9 peasant, Frontage (5)
         state guard.1 wounds 0  # cut
         turn 1 bo
         charge guard at beast
           test: 4 4
         move guard 3",
    );
}

#[test]
fn an_unlogged_charge_may_have_lowered_lances() {
    survives_the_cut(
        "model lancer: Cavalry, M 8, WS 3, S 3, T 3, W 1, I 3, A 1, Lance
         unit rider: ada, 1 lancer
         turn 1 ada
         charge rider at levy  # cut
           range: 6  # cut
           roll: 3 3 3  # cut
         fight rider at levy
           hit: 4
           wound: 2
           => levy lost 1",
    );
}

#[test]
fn an_unlogged_side_may_have_denied_a_parry() {
    survives_the_cut(
        "unit one: ada, 1 orc
         unit wall: bo, 10 peasant, Shield
         turn 1 ada
         charge one at wall
           range: 6
           side: rear  # cut
           roll: 3 3
         fight one at wall
           hit: 4
           wound: 4
           save: 5
           => wall lost 1",
    );
}

#[test]
fn an_unlogged_flight_may_have_been_feigned() {
    survives_the_cut(
        "unit few: bo, 5 orc, Fast Cavalry
         turn 2 ada
         charge mob at few  # cut
           range: 9  # cut
           reaction: flee  # cut
           flee: 6 6  # cut
           roll: 1 1  # cut
         turn 2 bo
         rally few
           roll: 1 1
         move few 4",
    );
}

#[test]
fn an_unlogged_check_may_have_given_a_free_move() {
    survives_the_cut(
        "unit boyz: ada, 10 orc, Animosity
         turn 1 ada
         check boyz animosity  # cut
           roll: 1  # cut
           squabble: 6  # cut
         move boyz 4
         march boyz 8",
    );
}

#[test]
fn an_unlogged_challenge_may_have_kept_a_character_from_harm() {
    survives_the_cut(
        "model hero: Character, WS 4, S 3, T 3, W 2, I 1, A 1, Ld 9
         unit band: bo, 1 hero, 2 peasant
         unit gang: ada, 1 hero, 5 knight
         state band engaged gang
         turn 1 ada
         challenge gang.1 at band.1  # cut
         fight gang at band
           hit: 6 6 6 1 1
           wound: 6 6 6
           => band lost 2, band.1 wounds 2",
    );
}

#[test]
fn a_breath_needs_neither_its_dice_nor_its_first_use() {
    let lines = [
        "turn 1 ada",
        "breathe drake at spears with flame\n covered: 3\n wound: 6 1 1\n save: 1\n => spears lost 1",
        "turn 1 bo",
        "charge spears at drake\n range: 6\n roll: 3 3",
        "breathe drake at spears with flame\n breath: 4\n hits: 1 2\n wound: 6 6 1\n save: 1 6\n => spears lost 1",
    ];
    BENCH.check(&lines.join("\n"));
    // Every set of actions, with every one kind of pool or with none.
    for kept in 0..1 << lines.len() {
        let actions = lines.iter().zip(0..).filter(|(_, place)| kept >> place & 1 == 1);
        let text: Vec<&str> = actions.flat_map(|(action, _)| action.lines()).collect();
        for pool in ["none", " breath:", " hits:", " covered:", " wound:", " save:"] {
            let thinned = text.iter().filter(|line| !line.starts_with(pool));
            let thinned = thinned.fold("# partial".to_owned(), |all, line| all + "\n" + line);
            assert_eq!(accused(&thinned), [], "{thinned}");
        }
    }
}

#[test]
fn a_shot_with_no_dice_may_have_been_a_misfire() {
    survives_the_cut(
        "model gun: War Machine, BS 3, T 7, W 3, Ld 7
         unit piece: ada, 1 gun, Stone Thrower
         shoot piece at levy
           misfire: 1  # cut
           => piece wounds 0",
    );
}

#[test]
fn a_character_that_runs_off_may_have_left_its_unit_behind() {
    survives_the_cut(
        "unit hero: bo, 1 knight, Character
         state hero joined levy
         state hero not joined, hero fleeing  # cut
         turn 1 bo
         flee hero
           roll: 6 6
           edge: yes
           => hero wounds 0
         move levy 4",
    );
}

#[test]
fn a_spell_that_raises_a_unit_past_its_size_is_asked_about() {
    let few = "unit few: ada, 2 orc\nturn 1 ada";
    crate::bench::check(&format!("{few}\nother a spell raises few  # query\n=> few left 5"));
    crate::bench::check(&format!("{few}\nmove few 1  # breach\n=> few left 5"));
}
