//! Necromunda gangs: the armoury, one-line fighters and crews.

use serde_json::json;

use crate::desk::Desk;

const CARD: &str = "M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Ld 7+, Cl 7+, Wil 7+, Int 7+";

/// Three fighters of ada's, of whom `hask` has these items, and one of bo's.
fn game(items: &str, rest: &str) -> String {
    format!(
        "game necromunda-2023\ncomplete\nplayer ada\nplayer bo\nmodel ganger: {CARD}\n\
         unit hask: ada, Road Captain, {CARD}, {items}\nunit moss: ada, 1 ganger with lasgun\n\
         unit tull: ada, 1 ganger\nunit vex: bo, 1 ganger\n{rest}\n"
    )
}

/// A lasgun's +1 at 10" makes the 3 a hit, and its Strength 3 doesn't wound on a 3.
const SHOT: &str = "shoot moss at vex with lasgun\n range: 10\n hit: 3\n firepower: 1\n wound: 3\n => vex pinned, vex took 0";

#[test]
fn the_verdict_names_the_weapons_that_came_from_the_armoury() {
    let desk = Desk::with(game("Stub Gun", SHOT));
    desk.run("verify a.game").exits(0).says("a.game: legal").says("profiles for Lasgun, Stub gun");
    desk.run("seal a.game -o a.replay").exits(0);
    assert_eq!(desk.run("verify a.replay --json").json()["armoury"], json!(["Lasgun", "Stub gun"]));
    let report = provost::Game::open(desk.path("a.game")).unwrap().verify().unwrap();
    assert_eq!(report.armoury, ["Lasgun", "Stub gun"]);
}

#[test]
fn the_logs_own_profile_wins() {
    let own = "weapon lasgun: Short 18, Long 24, AccS -, AccL -, Str 3, AP -, D 1, Ammo 2+";
    let desk = Desk::with(game("Lasgun w/ Infra-sight", &format!("{own}\n{SHOT}")));
    desk.run("verify a.game").exits(1).says("a.game: illegal");
    assert_eq!(desk.run("verify a.game --json").json()["armoury"], json!([]));
}

#[test]
fn a_one_line_fighter_has_its_rank_ammunition_and_skills() {
    let shot = |weapon: &str| {
        format!("shoot hask at vex with {weapon}\n range: 4\n hit: 4\n firepower: 1\n wound: 3\n")
    };
    let (plain, dumdum) = (shot("stub-gun"), shot("stub-gun/dumdum"));
    let play = format!(
        "group hask with moss and tull\n{plain} => vex took 0\n{dumdum} injury: out\n => vex out"
    );
    let desk = Desk::with(game("Stub Gun, Dum-dum Rounds, Fast Shot", &play));
    desk.run("verify a.game").exits(0).says("a.game: legal");
}

#[test]
fn a_mistake_on_a_one_line_fighter_is_reported_at_its_line() {
    let desk = Desk::with(game("T 4", ""));
    desk.run("verify a.game").exits(2).complains("T is given twice").complains("a.game:6");
}

#[test]
fn a_bottle_test_counts_only_the_crew() {
    let test = "state moss out\nbottle ada\n roll: 2\n => hask bottled";
    Desk::with(game("Axe", test)).run("verify a.game").exits(1);
    let desk = Desk::with(game("Axe", &format!("crew ada: hask, moss\n{test}")));
    desk.run("verify a.game").exits(0).says("a.game: legal");
}

#[test]
fn a_crew_is_of_its_players_own_and_nobody_else_acts() {
    for (lines, message) in [
        ("crew ada: hask, vex", "vex isn't one of ada's"),
        ("crew ada: hask, mos", "did you mean `moss`?"),
        ("crew ada: hask\nmove tull 3", "tull isn't fielded"),
    ] {
        Desk::with(game("Axe", lines)).run("verify a.game").exits(2).complains(message);
    }
}

#[test]
fn every_profile_of_the_armoury_is_read_and_has_known_traits() {
    let fighter = |(number, name)| format!("unit f{number}: ada, Ganger, {CARD}, \"{name}\"\n");
    let fighters: String = provost_roster::armoury().enumerate().map(fighter).collect();
    let report = Desk::with(game("Axe", &fighters)).run("verify a.game --json").exits(0).json();
    let unchecked = "Burrowing, Chem Delivery, Cursed, Defoliate, Demolition, Haemophagic, \
                     Lance-bomb";
    assert_eq!(report["unknown"], json!(unchecked.split(", ").collect::<Vec<_>>()));
}

#[test]
fn a_gun_is_reloaded_without_its_spent_special_ammunition() {
    let play = "shoot hask at vex with stub-gun/dumdum\n range: 4\n hit: 1\n firepower: ammo\n ammo: 1\n\
                reload hask stub-gun\n => hask stub-gun not empty, hask stub-gun/dumdum spent";
    Desk::with(game("Stub Gun, Dum-dum Rounds", play))
        .run("verify a.game")
        .exits(0)
        .says("a.game: legal");
}
