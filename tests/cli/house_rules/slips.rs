//! An author's slips, which load but don't do what was meant.

use super::{HOT, hot, under_house_rules};
use crate::desk::{Desk, LEGAL};

#[test]
fn a_rule_that_nobody_has_is_said_to_be_so() {
    let desk = Desk::with(LEGAL.replace("heresy-3", "house.rules"));
    desk.write("house.rules", HOT);
    desk.run("verify a.game").exits(0).says("nobody has \"Hot (X)\"");
    assert!(!hot().run("verify a.game").out.contains("nobody has"));
}

#[test]
fn a_name_in_quotes_that_is_near_one_in_the_log_gets_a_warning() {
    let desk = Desk::with(under_house_rules(LEGAL, "Keen"));
    let rule = |name: &str| {
        format!(
            "game heresy-3\nrule \"Keen\"\n  when shooting, if the weapon is \"{name}\": range +1\n"
        )
    };
    desk.write("house.rules", rule("Crabine"));
    desk.run("verify a.game").says("did you mean \"carbine\"?");
    for name in ["Carbine", "Volkite"] {
        desk.write("house.rules", rule(name));
        assert!(!desk.run("verify a.game").exits(0).out.contains("did you mean"));
    }
}

#[test]
fn a_house_core_rule_says_why_it_did_nothing() {
    let desk = Desk::with(LEGAL.replace("heresy-3", "house.rules"));
    let rule = "core rule \"Drill\"\n  when shooting, if the target is within 6: +1 to hit";
    desk.write("house.rules", format!("game heresy-3\n{rule}\n"));
    desk.run("explain a.game")
        .says("Drill does nothing: it applies only if the target is within 6");
    desk.run("rules test house.rules").says("Drill: it needs a test");
}

#[test]
fn a_test_that_names_an_army_list_is_told_what_to_do() {
    let desk = Desk::new();
    desk.write("house.rules", format!("{HOT}  test \"a\"\n    army ada \"list.rosz\"\n"));
    desk.run("rules test house.rules").exits(1).says("a test can't load an army list");
}

#[test]
fn a_table_that_the_game_lacks_is_one_error() {
    let desk = Desk::new();
    desk.write(
        "house.rules",
        "game heresy-3\ncore rule \"A\"\n  table weather\n    1: 2\n    2: 3\n",
    );
    desk.run("rules test house.rules").complains("`to wound`").says("1 error");
}

#[test]
fn to_have_a_quantity_is_to_have_one_or_more() {
    let test = |state: &str, mark: &str| {
        format!(
            "  test \"a 3\"\n    state {state}kade engaged grim\n    activate kade\n    \
             fight kade at grim with knife{mark}\n      hit: 3\n      wound: 1\n"
        )
    };
    let rule = "game necromunda-2023\nset-up\n  unit kade: ada, 1 ganger with knife, Bully\n  \
                unit grim: bo, 1 boss\nrule \"Bully\"\n  \
                when fighting, if the target has a Flesh Wound: +1 to hit\n";
    let desk = Desk::new();
    desk.write(
        "house.rules",
        [rule, &test("grim flesh 1, ", ""), &test("", "  # breach")].concat(),
    );
    desk.run("rules test house.rules").exits(0).says("2 tests passed");
}

/// A long las has Strength 4, and wounds Toughness 4 on a 4. The hit that Pins a fighter doesn't find it Pinned.
#[test]
fn a_test_has_the_armoury_and_sees_a_target_as_it_was_shot_at() {
    let desk = Desk::new();
    let shot = |name: &str, state: &str, rest: &str| {
        format!(
            "test \"{name}\"\nunit kade: ada, 1 ganger with long-las, Finisher\n\
             unit grim: bo, M 5, WS 4+, BS 4+, S 3, T 4, W 2, I 4+, A 1, Ld 7+, Cl 7+, Wil 7+, Int 7+\n\
             {state}\nshoot kade at grim\nrange: 5\nhit: 6\nfirepower: 1\nwound: 3\n{rest}\n"
        )
    };
    let rule = "game necromunda-2023\nrule \"Finisher\"\nwhen shooting, if the target is Pinned: +1 to wound\n";
    let tests = shot("prone", "state grim pinned", "=> grim took 1")
        + &shot("standing", "", "=> grim took 0");
    desk.write("house.rules", rule.to_owned() + &tests);
    desk.run("rules test house.rules").exits(0).says("2 tests passed");
}

/// Strength 3 wounds Toughness 3 on a 4, and Strength 4 on a 3.
#[test]
fn a_weapon_is_found_by_name_on_its_models_line_too() {
    let blow = |name: &str, unit: &str, lost: i32| {
        format!(
            "test \"{name}\"\nunit one: ada, {unit}, Keen\nunit foe: bo, 1 hand\nstate one engaged foe\n\
             fight one at foe\nhit: 6\nwound: 3\n=> foe lost {lost}\n"
        )
    };
    let rule = "game fantasy-2.3\nset-up\nmodel hand: Infantry, M 4, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, Ld 7\n\
                rule \"Keen\"\nwhen fighting, if the weapon is \"Spear\": +1 Strength\n";
    let tests = [
        blow("with", "1 hand with spear", 1),
        blow("on", "1 hand, Spear", 1),
        blow("none", "1 hand", 0),
    ];
    let desk = Desk::new();
    desk.write("house.rules", rule.to_owned() + &tests.concat());
    desk.run("rules test house.rules").exits(0).says("3 tests passed");
}
