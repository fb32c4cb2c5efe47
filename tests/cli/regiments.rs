//! Fantasy regiments, with their equipment by name.

use crate::desk::Desk;

/// One arrow wounds the unit from the front, and is saved on this face.
fn game(models: &str, save: u8) -> String {
    format!(
        "game fantasy-3.11\ncomplete\nplayer ada\nplayer bo\n\
         model man: M 4, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, Ld 7\n\
         unit guard: ada, {models}\nunit archer: bo, 1 man with longbow\n\
         shoot archer at guard\n range: 10\n hit: 4\n wound: 4\n save: {save}\n => guard lost 0\n"
    )
}

#[test]
fn armour_may_follow_with() {
    for (models, least) in [
        ("10 man with spear and shield", 5),
        ("9 man with light-armour and shield, 1 man with great-weapon", 4),
    ] {
        Desk::with(game(models, least)).run("verify a.game").exits(0).says("a.game: legal");
        Desk::with(game(models, least - 1)).run("verify a.game").says("a.game: illegal");
    }
}

#[test]
fn it_protects_only_the_models_that_have_it() {
    let desk = Desk::with(game("9 man, 1 man with shield", 5));
    desk.run("verify a.game").says("a.game: illegal");
}

#[test]
fn a_hand_weapon_may_follow_with_though_it_has_no_clauses() {
    let models = "10 man with hand-weapon and shield";
    Desk::with(game(models, 5)).run("verify a.game").exits(0).says("a.game: legal");
    Desk::with(game(models, 4)).run("verify a.game").says("a.game: illegal");
}
