//! Characters that join units. The figures follow the rulebook's chapter on characters.

use crate::bench::BENCH;

const SET_UP: &str = "game fantasy-3.11
    model captain: Infantry (Character), M 4, WS 5, BS 5, S 4, T 4, W 2, I 5, A 3, Ld 9
    model brute: Monstrous Infantry (Character), M 6, WS 3, S 4, T 4, W 3, I 2, A 3, Ld 7
    model boss: Infantry (Character), M 4, WS 5, S 4, T 4, W 2, I 3, A 3, Ld 8
    unit hero: bo, 1 captain with bow
    unit giant: bo, 1 brute
    unit chief: ada, 1 boss
    unit bows: ada, 10 orc with bow
";

#[track_caller]
fn check(text: &str) {
    BENCH.check(&format!("{SET_UP}{text}"));
}

#[test]
fn joining_ends_the_move_of_both() {
    check(
        "turn 1 bo
         move levy 4
         move hero 4
         join hero to levy
           => hero joined levy
         move hero 1  # breach",
    );
}

#[test]
fn a_character_that_walks_in_has_moved_and_its_unit_has_not() {
    check(
        "turn 1 bo
         join hero to archers
         shoot archers at mob with 1 bow
           range: 10
           hit: 4
           wound: 5
           => mob lost 1
         shoot hero at mob with bow
           range: 10
           hit: 2
           => mob lost 0",
    );
}

#[test]
fn nobody_joins_a_unit_that_fights_or_flees() {
    check("state levy engaged mob\njoin hero to levy  # breach: fantasy.joining");
    check("state levy fleeing\njoin hero to levy  # breach: fantasy.joining");
    check("join hero to mob  # breach: fantasy.joining");
    check("join archers to levy  # breach: fantasy.joining");
}

#[test]
fn larger_troops_are_joined_only_by_leave() {
    check("join hero to bulls  # query: fantasy.joining");
    check("join giant to bulls");
    check("join giant to levy");
}

#[test]
fn a_unit_goes_at_its_slowest_pace() {
    check("state hero joined bulls\nmove bulls 4");
    check("state hero joined bulls\nmove bulls 5  # breach: fantasy.movement");
}

#[test]
fn a_character_leaves_before_its_unit_moves() {
    let start = "deploy hero\n into: levy\nturn 1 bo\n";
    check(&format!("{start}march hero 8\n => hero not joined\nmove levy 4"));
    check(&format!("{start}leave hero\nmove levy 4\nmove hero 4"));
    check(&format!("{start}move levy 4\nmove hero 4  # breach: fantasy.joining"));
    check("state hero joined levy, levy engaged mob\nleave hero  # breach: fantasy.joining");
}

#[test]
fn a_unit_that_is_charged_out_of_may_move_but_not_charge() {
    let start = "state hero joined levy\nturn 1 bo\ncharge hero at mob\n range: 6\n roll: 3 3\n";
    check(&format!("{start} => hero engaged mob, levy not engaged\nmove levy 4"));
    check(&format!("{start}charge levy at mob  # breach: fantasy.joining\n range: 6\n roll: 3 3"));
}

#[test]
fn five_troops_shield_it_from_arrows_and_four_do_not() {
    let volley = |troops: i32, outcome: &str| {
        check(&format!(
            "unit few: bo, {troops} peasant
             state hero joined few
             shoot bows at few with 5 bow
               range: 10
               hit: 6 6 6 6 6
               wound: 6 6 6 6 6
               => {outcome}"
        ))
    };
    volley(5, "few lost 5, hero wounds 2");
    volley(4, "few lost 4, hero wounds 1");
}

#[test]
fn only_a_larger_character_is_picked_out_and_a_4_passes_the_hit_on() {
    check(
        "state giant joined levy
         shoot bows at giant with 2 bow
           range: 10
           hit: 4 4
           look-out: 4 3
           wound: 5
           wound: 4
           => giant wounds 2, levy lost 1",
    );
    check(
        "state hero joined levy
         shoot bows at hero with 1 bow  # breach: fantasy.allocation
           range: 10
           hit: 1",
    );
}

#[test]
fn a_trooper_takes_a_template_for_a_character_of_its_size() {
    let breath = |character: &str, outcome: &str| {
        check(&format!(
            "state {character} joined levy
             breathe drake at levy with flame
               covered: 0
               covered {character}: 1
               wound {character}: 4
               => {outcome}"
        ))
    };
    breath("hero", "levy lost 1, hero wounds 2");
    breath("giant", "levy lost 0, giant wounds 2");
}

#[test]
fn it_fights_with_its_unit_and_counts_towards_its_ranks() {
    // Two wounds, a charge and a second rank against one wound, three ranks and numbers.
    check(
        "unit few: bo, 9 peasant, Frontage (5)
         unit boyz: ada, 25 orc, Frontage (5)
         state hero joined few
         turn 1 bo
         charge few at boyz
           range: 6
           roll: 3 3
           => few engaged boyz, hero engaged boyz
         fight hero at boyz
           hit: 3 3 2
           wound: 4 4
           => boyz lost 2
         fight boyz at hero
           hit: 4 1
           wound: 5
           => hero wounds 1
         resolve few
           => few total 4, boyz total 5
         check few break
           roll: 5 4
           flee: 3
           => few fleeing, hero fleeing, boyz not engaged",
    );
}

#[test]
fn blows_at_the_troops_do_not_carry_over_and_it_fights_on_alone() {
    check(
        "unit few: bo, 2 peasant
         state hero joined few, few engaged chief
         turn 1 ada
         fight hero at chief
           hit: 1 1 1
         fight chief at few
           hit: 6 6 6
           wound: 6 6 6
           => few left 0, hero wounds 2
         resolve hero
           => hero beaten 2, hero engaged chief, hero not joined
         check hero break
           roll: 4 3
           => hero not fleeing",
    );
}

#[test]
fn joined_characters_fight_a_challenge() {
    let start = "state hero joined levy, chief joined mob, levy engaged mob
         turn 1 ada
         challenge chief at hero
         fight hero at chief
           hit: 4 4 4
           wound: 4 4 4
           => chief wounds 0\n";
    // Two wounds and one of overkill; with four ranks each, and numbers.
    check(&format!("{start}resolve levy\n => levy total 7"));
    check(&format!("{start}fight mob at hero  # breach: fantasy.challenge\n hit: 1"));
}

#[test]
fn a_general_in_a_fleeing_unit_lends_nothing() {
    let test = |state: &str, outcome: &str| {
        check(&format!(
            "model marshal: General, T 4, W 3, Ld 9
             unit lord: bo, 1 marshal
             state lord joined spears{state}
             check levy panic
               general: yes
               roll: 4 4
               => levy {outcome}"
        ))
    };
    test("", "not fleeing");
    test(", spears fleeing", "fleeing");
}

#[test]
fn a_battle_standard_reaches_from_the_unit_that_it_is_in() {
    check(
        "unit flag: bo, 1 peasant, Battle Standard
         state flag joined spears
         check levy panic
           within: spears
           roll: 6>1 6>1
           => levy not fleeing",
    );
}

#[test]
fn a_fallen_character_takes_its_rules_with_it() {
    let test = |state: &str, outcome: &str| {
        check(&format!(
            "state hero joined levy{state}\ncheck levy panic\n roll: 4 4\n => levy {outcome}"
        ))
    };
    test("", "not fleeing");
    test(", hero wounds 0", "fleeing");
}

#[test]
fn a_partial_log_may_leave_the_joining_out() {
    check(
        "# partial
         check levy panic  # unchecked
           roll: 4 5
           => levy not fleeing",
    );
}

#[test]
fn a_mount_gives_the_whole_model_its_fear_and_its_hide() {
    check(
        "weapon lizard: Mount, WS 3, S 4, I 2, A 2, Fear, Natural Armour (6+)
         model rider: Cavalry, M 7, WS 3, S 3, T 3, W 1, I 1, A 1, Ld 8
         unit one: bo, 1 rider with lizard
         unit two: ada, 2 orc
         state one engaged two
         fight two at one
           hit: 4 1
           wound: 4
           save: 6
           => one wounds 1
         resolve one
           => one total 1",
    );
}

#[test]
fn a_ridden_monster_stomps_at_its_own_strength_and_leaves_its_rider_to_fight() {
    check(
        "weapon wyrm: Mount, WS 6, S 6, I 2, A 5
         model prince: Monster (Character), M 6, WS 7, S 3, T 6, W 6, I 2, A 2, Ld 10
         unit lord: ada, 1 prince with wyrm and flame
         state lord engaged levy
         breathe lord at levy with flame
           hits: 1 1
           wound: 1 1
         fight lord at levy
           hit: 1 1
         stomp lord at levy
           hits: 1
           wound: 2
           => levy lost 1",
    );
}

#[test]
fn the_blow_that_leaves_it_alone_may_say_so() {
    for claim in ["hero engaged chief", "hero not joined"] {
        check(&format!(
            "unit few: bo, 2 peasant
             state hero joined few, few engaged chief
             fight chief at few
               hit: 6 6 6
               wound: 6 6 6
               => few left 0, {claim}
             resolve hero
               => hero beaten 2"
        ));
    }
}
