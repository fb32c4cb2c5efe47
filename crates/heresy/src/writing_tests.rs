//! Honest play that has more than one natural way of being written.

use crate::bench::check;

/// A WS 5 centurion's 4 blows and two WS 4 squires' 2, all at Initiative 5.
fn mixed_blows(against: i32, mark: &str, dice: &str) {
    check(&format!(
        "model squire: Infantry, WS 4, S 4, T 4, W 1, I 5, A 1
         model foe: Infantry, WS {against}, T 4, W 1
         unit mixed: ada, 1 centurion, 2 squire
         unit foes: bo, 9 foe
         state mixed engaged foes
         turn 1 ada
         fight mixed at foes with unarmed {mark}
         {dice}"
    ));
}

#[test]
fn strike_groups_that_need_one_score_may_be_one_pool() {
    mixed_blows(3, "", "hit: 3 3 3 2 2 2\nwound: 4 4 3\n=> foes lost 2");
    mixed_blows(3, "# breach", "hit: 3 3 2 2 2 2\nwound: 4 4 3\n=> foes lost 2");
    mixed_blows(4, "# unchecked", "hit: 3 3 3 2 2 2\nwound: 4 4 3\n=> foes lost 2");
}

#[test]
fn strike_groups_come_in_either_order() {
    mixed_blows(4, "", "hit: 3 2 2 2\nwound: 4\nhit: 3 3\n=> foes lost 1");
    mixed_blows(4, "", "hit: 3 3\nhit: 3 2 2 2\nwound: 4\n=> foes lost 1");
}

#[test]
fn the_passengers_of_a_wreck_may_have_one_disembark_line() {
    let wreck = |before: &str, after: &str| {
        check(&format!(
            "weapon gun: R 24, FP 1, RS 10, AP 2, D 5
             unit firer: ada, 1 legionary with gun
             {before}
             turn 1 ada
             shoot firer at carrier
               hit: 3
               pen: 6
               => carrier dead
             {after}"
        ))
    };
    let (aboard, cool) = ("state tactical embarked carrier", "check tactical pinned\nroll: 3 3");
    wreck(aboard, &format!("disembark tactical\n{cool}\nturn 1 bo\nmove tactical 7"));
    wreck(aboard, &format!("{cool}\ndisembark tactical 3  # unchecked"));
    wreck(aboard, &format!("{cool}\ndisembark tactical\ndisembark tactical  # breach"));
    wreck(aboard, &format!("{cool}\ndisembark guard  # breach"));
    wreck("# partial", "disembark tactical  # unchecked");
}

#[test]
fn split_fire_on_lines_of_its_own_is_no_breach() {
    let split = |log: &str, model: &str, first: &str, second: &str| {
        check(&format!(
            "{log}
             weapon lascannon: R 48, FP 1, RS 9, AP 2, D 1
             unit tank: ada, 1 {model} with lascannon and bolter
             turn 1 ada
             shoot tank at guard with lascannon {first}
               => nothing
             shoot tank at {second}
               hit: 1 1"
        ))
    };
    split("", "rhino", "\nhit: 1", "tactical with bolter  # query");
    split("# partial", "rhino", "\nhit: 1", "tactical with bolter  # unchecked");
    // A 4 misses only as a Snap Shot.
    split("", "rhino", "# unchecked\nhit: 4\nwound: none", "tactical with bolter  # query");
    split("", "rhino", "\nhit: 1", "guard with bolter  # breach");
    split("", "dreadnought", "\nhit: 1", "tactical with bolter  # breach");
}

#[test]
fn a_duellist_with_no_weapon_named_uses_any_that_it_has() {
    let duel = |with: &str, mark: &str, dice: &str| {
        check(&format!(
            "# loose
             weapon knife: IM I, AM A, SM S, AP -, D 1
             weapon maul: IM I, AM A, SM S, AP 2, D 3
             unit red: ada, 1 centurion with knife and maul
             unit blue: bo, 1 centurion
             state red engaged blue
             turn 1 ada
             challenge red at blue
             face-off red {with} against blue
               focus red: 6
               focus blue: 1
             strike red at blue {mark}
               hit: 4 1 1 1 1
               wound: 4
               {dice}"
        ))
    };
    duel("", "", "save: 4\n=> blue dead");
    duel("", "", "save: 1\n=> blue took 1");
    duel("", "# breach", "save: 1\n=> blue took 2");
    duel("with unarmed", "# breach", "save: 4\n=> blue dead");
}

#[test]
fn a_reaction_that_is_named_twice_is_one_use() {
    let surge = |mark: &str, between: &str, enemy: &str, second: &str| {
        check(&format!(
            "player bo: Brutal Tide
             unit one: ada, 1 legionary with krak
             unit two: ada, 1 legionary with krak
             turn 1 ada
             shoot one at guard {mark}
               using: Brutal Tide
               range: 9
               hit: 1
               {between}
             use guard Brutal Tide on {enemy} {second}
               range: 9
               roll: 2 1
             turn 1 bo {mark}"
        ))
    };
    surge("# unchecked", "", "one", "# unchecked");
    surge("", "roll: 1 1\nshoot two at guard\nhit: 1", "two", "# breach");
}

#[test]
fn a_rule_s_check_that_is_in_a_partial_log_is_read() {
    check(
        "# partial
         unit seer: ada, 1 centurion with bolter, Foresight's Blessing
         turn 1 ada
         shoot seer at tactical  # breach
           using: Foresight's Blessing
           foresights-blessing: 3 3
           hit: 1 1
           => seer not stunned",
    );
}
