use crate::bench::check;

/// Two centurions (WS 5, W 3, I 5, A 4, 2+ and 5+) in combat, one at the head of a squad.
fn duel(rest: &str) {
    check(&format!(
        "weapon sword: IM I, AM A, SM +1, AP 2, D 2, Precision (6+)
         weapon rapier: IM I, AM A, SM S, AP 2, D 1, Duellist's Edge (2)
         unit red: ada, 1 centurion with sword and rapier
         unit blue: bo, 1 centurion with sword, 2 legionary
         state red engaged blue
         turn 1 ada
         {rest}"
    ));
}

const BEGUN: &str =
    "challenge red at blue.1\nface-off red with sword against blue.1 with sword\nsupport blue: 0";

#[test]
fn the_better_focus_strikes_first_with_an_extra_attack_and_ties_are_rolled_again() {
    let focus = "focus red: 3\nfocus blue: 3\nfocus red: 4\nfocus blue: 2";
    duel(&format!(
        "{BEGUN}\n{focus}\nstrike red at blue.1\nhit: 0 of 5\nstrike blue.1 at red\nhit: 0 of 4"
    ));
    duel(&format!(
        "{BEGUN}\n{focus}\nstrike blue.1 at red  # breach: heresy.challenges\nhit: 0 of 4"
    ));
}

#[test]
fn wounds_and_a_duellists_edge_move_the_focus() {
    let rapier = "challenge red at blue.1\nface-off red with rapier against blue.1 with sword\nsupport blue: 0\nfocus red: 3\nfocus blue: 4";
    duel(&format!("{rapier}\nstrike red at blue.1\nhit: 0 of 5"));
    duel(&format!("state red wounds 1\n{rapier}\nstrike blue.1 at red\nhit: 0 of 5"));
}

#[test]
fn precision_cannot_reach_past_the_other_duellist() {
    let strike = format!("{BEGUN}\nfocus red: 6\nfocus blue: 1\nstrike red at blue.1");
    let dice = "hit: 6 1 1 1 1\nwound precision: 3";
    duel(&format!("{strike}\n{dice}\nsave precision: 1\n=> blue.1 wounds 1"));
    duel(&format!(
        "{strike}  # breach: heresy.precision\n{dice}\nallocate precision: blue.2\nsave precision: 1"
    ));
}

#[test]
fn a_kill_scores_the_victims_wounds_and_one_for_command() {
    duel(&format!(
        "{BEGUN}
           focus red: 6
           focus blue: 1
         strike red at blue.1
           hit: 4 4 1 1 1
           wound: 3 3
           save: 1 1
           => blue.1 dead
         resolve red
           points ada: 4
           points bo: 1
           roll: 5
           => blue routed"
    ));
}

#[test]
fn duellists_sit_out_the_fight() {
    let done = format!(
        "{BEGUN}\nfocus red: 6\nfocus blue: 1\nstrike red at blue.1\nhit: 0 of 5\nstrike blue.1 at red\nhit: 0 of 4"
    );
    duel(&format!("{done}\nfight red at blue with sword  # breach\nhit: 0 of 4"));
}

#[test]
fn refusing_halves_weapon_skill() {
    let refused = "challenge red at blue.1\nrefused: yes\nfight blue at red with sword";
    duel(&format!("{refused}\nhit: 5 5 5 5\n=> nothing"));
}

#[test]
fn only_leaders_duel_and_the_reactive_player_pays_a_point() {
    duel("challenge red at blue.2  # breach: heresy.challenges");
    duel("challenge blue.1 at red  # breach");
    duel("heroic-intervention blue.1 at red\nnullify tactical  # unchecked\nroll: 7");
}

fn face_off(gambits: &str, mark: &str) {
    let head = "challenge red at blue.1\nface-off red against blue.1";
    duel(&format!("{head} {mark}\nsupport blue: 0\n{gambits}\nfocus red: 1\nfocus blue: 3"));
}

#[test]
fn each_duellist_picks_one_gambit_and_not_the_others() {
    face_off("gambit red: withdraw\ngambit blue: none", "");
    face_off("gambit red: withdraw\ngambit blue: Withdraw", "# breach: heresy.gambits");
    face_off("gambit red: withdraw\ngambit red: guard up", "# breach: heresy.gambits");
}

#[test]
fn a_gambit_is_not_picked_once_the_focus_is_known() {
    duel(&format!(
        "{BEGUN}\nfocus red: 6\nfocus blue: 1
         strike red at blue.1  # breach: heresy.gambits
           using red: Finishing Blow
           hit: 0 of 5"
    ));
}
