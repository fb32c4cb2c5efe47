use crate::bench::{check, strike};

#[test]
fn the_melee_hit_table_follows_its_formula() {
    for (against, need) in (1..).zip([2, 2, 3, 4, 5, 5, 5, 6, 6]) {
        let foe = format!("model foe: Infantry, WS {against}, T 4, W 1\nunit foes: bo, 3 foe");
        let dice = format!("hit: {need} {}\nwound: 6\n=> foes lost 1", need - 1);
        strike(SWORD, &foe, "foes", &dice);
    }
}

const SWORD: &str = "IM I, AM A, SM S, AP 3, D 1";

#[test]
fn a_weapons_columns_keep_change_or_replace_the_bearers_values() {
    strike(SWORD, "", "tactical", "hit: 4 3\nwound: 4\n=> tactical lost 1");
    strike(
        "IM I, AM +1, SM +2, AP 3, D 1",
        "",
        "tactical",
        "hit: 4 4 1 1\nwound: 2 1\n=> tactical lost 1",
    );
    strike(
        "IM I, AM 3, SM 3, AP 3, D 1",
        "",
        "tactical",
        "hit: 4 4 1 1 1 1\nwound: 5 4\n=> tactical lost 1",
    );
    strike(
        "IM I, AM A, SM x2, AP 2, D 2",
        "",
        "guard",
        "hit: 4 1\nwound: 2\nsave: 3\n=> guard took 2",
    );
}

#[test]
fn there_is_no_cover_and_a_vehicle_is_struck_in_the_rear_on_twos() {
    strike(SWORD, "", "tactical", "hit: 4 3\nwound: 4\n=> tactical lost 1");
    strike(
        SWORD,
        "",
        "tactical # query: log.facts",
        "cover: 4+\nhit: 4 3\nwound: 4\n=> tactical lost 1",
    );
    strike(
        "IM I, AM A, SM 6, AP 4, D 2, Armourbane",
        "",
        "carrier",
        "hit: 2 1\npen: 4\n=> carrier took 2",
    );
}

#[test]
fn the_shooting_rules_that_speak_of_strike_groups_apply() {
    strike(
        "IM I, AM A, SM S, AP -, D 1, Breaching (6+)",
        "",
        "tactical",
        "hit: 4 4\nwound: 6 4\nsave: 3\n=> tactical lost 1",
    );
    strike(
        "IM I, AM A, SM 1, AP 3, D 1, Poisoned (3+)",
        "",
        "tactical",
        "hit: 4 4\nwound: 3 2\n=> tactical lost 1",
    );
    strike(
        "IM I, AM A, SM S, AP 3, D 1, Shock (Stunned)",
        "",
        "carrier",
        "hit: 5 1\npen: 2\n=> carrier stunned",
    );
    let burn = "hit: 4 1\nwound: 4\nwound deflagrate: 3\nsave deflagrate: 2\n=> tactical lost 2";
    strike(&format!("{SWORD}, Deflagrate (5)"), "", "tactical", burn);
    let aimed = "hit: 6 1\nwound precision: 4\nallocate precision: tactical.1\n=> tactical.1 dead";
    strike(&format!("{SWORD}, Precision (6+)"), "", "tactical", aimed);
    let again = "hit: 1 1\nresolve fighters\nroll: 2\nturn 2 bo\nfight fighters at tactical with blade  # breach: heresy.limited\nhit: 1 1";
    strike(&format!("{SWORD}, Limited (1)"), "", "tactical", again);
}

fn melee(rest: &str) {
    check(&format!(
        "weapon sword: {SWORD}
         weapon fist: IM -3, AM A, SM +4, AP 2, D 2
         unit swords: ada, 3 legionary with sword
         unit mixed: bo, 1 legionary with fist, 2 legionary with sword
         state swords engaged mixed
         turn 1 ada
         {rest}"
    ));
}

const FIRST: &str = "fight swords at mixed with sword\nhit: 4 4 4\nwound: 4 4 1";

#[test]
fn one_step_is_simultaneous_and_the_dead_miss_later_ones() {
    let both = format!(
        "{FIRST}\nallocate: mixed.2 mixed.3\nfight mixed at swords with sword\nhit: 4 1\nwound: 4\n=> swords lost 1"
    );
    melee(&format!("{both}\nfight mixed at swords with fist\nhit: 1"));
    melee(&format!(
        "{FIRST}\nallocate: mixed.1 mixed.2\nfight mixed at swords with fist  # breach\nhit: 1"
    ));
}

#[test]
fn steps_run_from_high_to_low_and_a_status_means_the_last() {
    melee(
        "fight mixed at swords with fist\nhit: 1\nfight swords at mixed with sword  # breach: heresy.fight\nhit: 1 1 1",
    );
    melee(
        "state swords stunned\nfight mixed at swords with fist\nhit: 1\nfight swords at mixed with sword\nhit: 1 1 1",
    );
}

#[test]
fn each_model_strikes_once_and_only_in_its_own_combat() {
    melee(
        "fight swords at mixed with 2 sword\nhit: 1 1\nfight swords at mixed with 1 unarmed\nhit: 1",
    );
    melee(
        "fight swords at mixed with 2 sword\nhit: 1 1\nfight swords at mixed with 2 sword  # breach\nhit: 1 1",
    );
    melee("fight swords at tactical with sword  # breach\nhit: 1 1 1");
}

#[test]
fn an_unknown_rule_never_makes_a_dead_models_blow_legal() {
    check(
        "weapon sword: IM I, AM A, SM S, AP 3, D 1
         weapon axe: IM -1, AM A, SM +1, AP 3, D 1
         unit one: ada, 1 legionary with sword
         unit three: bo, 1 legionary with axe, 2 legionary with sword, Last Breath
         state one engaged three
         turn 2 ada
         fight one at three  # unchecked
           hit: 4
           wound: 4
           allocate: three.1
           => three lost 1
         fight three at one with axe  # query
           hit: 4
           wound: 3
           => one dead",
    );
}

#[test]
fn an_unlogged_status_may_have_made_two_blows_fall_together() {
    // Pinned, the centurion and the squad would both strike at Initiative 1.
    let blows = |log: &str, mark: &str| {
        check(&format!(
            "{log}
             unit chief: ada, 1 centurion
             unit pair: ada, 2 legionary
             unit last: bo, 1 legionary
             state chief engaged last, pair engaged last
             turn 2 ada
             fight chief at last
               hit: 4 1 1 1
               wound: 4
               save: 1
               => last dead
             fight pair at last  # {mark}"
        ));
    };
    blows("# partial", "unchecked");
    blows("", "breach");
}

#[test]
fn a_status_that_blows_give_slows_only_the_steps_after_theirs() {
    let shocked = |rest: &str| {
        check(&format!(
            "weapon maul: IM I, AM A, SM S, AP -, D 1, Shock (Stunned)
             weapon claw: {SWORD}
             weapon fist: IM -1, AM A, SM S, AP 3, D 1
             unit mauls: ada, 1 legionary with maul
             unit swords: ada, 1 legionary with claw
             unit fists: ada, 1 legionary with fist
             unit ancient: bo, 1 dreadnought with claw and fist
             state mauls engaged ancient
             state swords engaged ancient
             state fists engaged ancient
             turn 1 ada
             fight mauls at ancient with maul
               hit: 5
               wound: 1
               => ancient stunned
             {rest}"
        ));
    };
    shocked(
        "fight ancient at mauls with claw\nhit: 0 of 4\nfight swords at ancient with claw\nhit: 1",
    );
    shocked(
        "fight ancient at mauls with fist\nhit: 0 of 4
         fight fists at ancient with fist  # breach\nhit: 1",
    );
}
