//! Breath Weapons, clause by clause.

use crate::bench::check;

#[test]
fn each_weapon_is_free_once() {
    check(
        "state drake flame used
         turn 2 ada
         breathe drake at spears with fumes
           covered: 2
           wound: 1 1",
    );
    check(
        "turn 2 ada
         breathe drake at spears with fumes  # breach: fantasy.breath-weapon
           breath: 4
           covered: 2
           wound: 1 1",
    );
}

#[test]
fn a_failed_attempt_is_the_turns_attempt() {
    check(
        "state drake flame used
         turn 2 ada
         breathe drake at spears with flame
           breath: 3
         breathe drake at spears with fumes  # breach: fantasy.breath-weapon
           covered: 2
           wound: 1 1",
    );
}

#[test]
fn each_model_has_its_own_breath() {
    check(
        "unit pair: ada, 2 dragon with flame
         state pair.1 flame used
         turn 2 ada
         breathe pair.2 at spears with flame
           covered: 2
           wound: 1 1
         breathe pair.1 at spears with flame
           breath: 4
           covered: 2
           wound: 1 1",
    );
}

#[test]
fn a_template_spares_combats() {
    check(
        "state mob engaged spears
         turn 2 ada
         breathe drake at spears with flame  # breach: fantasy.breath-weapon
           covered: 2
           wound: 1 1",
    );
    check(
        "state drake engaged spears
         turn 2 ada
         breathe drake at archers with flame  # breach: fantasy.breath-weapon
           covered: 2
           wound: 1 1",
    );
}

#[test]
fn combat_hits_need_contact() {
    check(
        "state drake engaged spears
         turn 2 ada
         breathe drake at bulls with flame  # breach: fantasy.breath-weapon
           hits: 1 1
           wound: 1 1",
    );
}

#[test]
fn a_template_hits_a_model_once() {
    check(
        "breathe drake at bulls with flame  # breach: fantasy.breath-weapon
           covered: 4
           wound: 1 1 1 1",
    );
}

#[test]
fn attacks_rule_out_a_breath() {
    check(
        "state drake engaged spears
         turn 2 ada
         fight drake at spears
           hit: 1 1 1 1
         breathe drake at spears with flame  # breach: fantasy.breath-weapon
           hits: 1 1
           wound: 1 1",
    );
}

#[test]
fn it_comes_again_in_the_enemys_turn() {
    check(
        "state drake engaged spears
         turn 2 ada
         breathe drake at spears with flame
           hits: 1 1
           wound: 1 1
         turn 2 bo
         breathe drake at spears with flame
           breath: 4
           hits: 1 1
           wound: 1 1",
    );
}

#[test]
fn a_round_may_be_read_as_a_game_turn() {
    check(
        "ruleset revision fantasy.breath-round: game-turn
         state drake flame used
         state drake engaged spears
         turn 2 ada
         breathe drake at spears with flame
           breath: 1
         turn 2 bo
         breathe drake at spears with flame  # breach: fantasy.breath-round
           breath: 2",
    );
}

#[test]
fn only_the_older_text_caps_the_hits() {
    check(
        "game fantasy-3.11
         state drake engaged bulls
         breathe drake at bulls with flame
           hits: 4 5
           wound: 4 4 4 4 4 1 1 1 1
           => bulls lost 1, bulls took 5",
    );
    check(
        "state drake engaged bulls
         breathe drake at bulls with flame  # breach: fantasy.breath-weapon
           hits: 4 5
           wound: 4 4 4 4 4 1 1 1 1",
    );
}

#[test]
fn a_temporary_breath_needs_no_roll_in_3_11() {
    check(
        "game fantasy-3.11
         weapon draught: S 4, Breath Weapon, Temporary
         unit hero: ada, 1 orc with draught
         state hero draught used
         breathe hero at spears with draught
           covered: 2
           wound: 1 1",
    );
}

#[test]
fn a_failed_charge_bars_it() {
    check(
        "turn 2 ada
         charge drake at spears
           range: 12
           roll: 1 1
         breathe drake at spears with flame  # breach: fantasy.breath-bars
           covered: 2
           wound: 1 1",
    );
}

#[test]
fn saves_may_stop_at_the_last_casualty() {
    check(
        "game fantasy-3.11
         unit last: bo, 1 spearman
         state drake engaged last
         breathe drake at last with flame
           hits: 2 2
           wound: 3 3 3 3
           save: 6 2
           => last lost 1",
    );
}

#[test]
fn five_troopers_shield_a_character() {
    check(
        "unit band: bo, 5 spearman, 1 ogre
         breathe drake at band with flame
           covered: 2
           wound: 3 3
           save: 1 6
           => band lost 1, band.6 wounds 3",
    );
}

#[test]
fn a_mount_s_breath_needs_a_line_of_its_own() {
    let log =
        "weapon wyrm: Mount, WS 5, S 6, I 2, A 4, Fiery Breath\nunit one: ada, 1 orc with wyrm";
    crate::bench::BENCH.refuses(log, "both a mount and a breath");
}
