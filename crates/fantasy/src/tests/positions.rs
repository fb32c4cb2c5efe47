//! What is measured. Bases are 1" square, so the distances can be read off the points.

use crate::bench::BARE;

const TABLE: &str = r#"
        meta battlefield: 72x48
        player ada
        player bo
        weapon bow: R 24, S 3
        weapon flame: S 4, Breath Weapon
        model pike: M 4, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, Ld 7, base 1" square
        model dragon: M 6, WS 5, S 6, T 5, W 5, I 6, A 4, Ld 8, base 2" square
        unit reds: ada, 10 pike with bow, Frontage (5)
        unit pinks: ada, 10 pike, Frontage (5)
        unit drake: ada, 1 dragon with flame
        unit blues: bo, 20 pike, Frontage (5)
        unit greens: bo, 10 pike, Frontage (5)
    "#;

#[track_caller]
fn on_the_table(log: &str) {
    BARE.check(&format!("{TABLE}{log}"));
}

/// Deploys each `UNIT (x, y, bearing)` between semicolons, and checks what follows in ada's turn.
#[track_caller]
fn check(units: &str, play: &str) {
    let deploy = |it: &str| format!("deploy {}\n", it.trim().replacen(' ', "\nfront: ", 1));
    on_the_table(&format!(
        "{}turn 1 ada\n{play}",
        units.split(';').map(deploy).collect::<String>()
    ));
}

/// From x 17.5 to 22.5 and from y 8 to 10.
const REDS: &str = "reds (20, 10, 0)";

#[test]
fn a_move_is_m_and_a_march_twice_that() {
    check(REDS, "move reds\n front: (20, 14.1, 0)");
    check(REDS, "move reds # breach: fantasy.movement\n front: (20, 14.2, 0)");
    check(REDS, "march reds\n front: (20, 18, 0)");
    check(REDS, "march reds # breach: fantasy.march\n front: (20, 18.2, 0)");
    check(REDS, "move reds 2 # breach: fantasy.movement\n front: (20, 13, 0)");
    check(REDS, "# partial\nmove reds # unchecked\n front: (20, 30, 0)");
}

#[test]
fn a_wheel_is_paid_at_the_outer_corner_and_a_step_back_twice() {
    // A quarter turn about (22.5, 10) takes the left corner 7.07" in a straight line.
    check(REDS, "move reds # breach: fantasy.movement\n front: (22.5, 12.5, 90)");
    check(REDS, "march reds\n front: (22.5, 12.5, 90)");
    check(REDS, "move reds\n front: (20, 8, 0)");
    check(REDS, "move reds # breach: fantasy.movement\n front: (20, 7, 0)");
}

#[test]
fn a_reform_is_about_the_centre() {
    check(REDS, "reform reds\n front: (21, 9, 90)");
    check(REDS, "reform reds # breach: fantasy.movement\n front: (24, 9, 90)");
}

#[test]
fn a_lone_model_pivots_freely_and_may_be_given_by_its_centre() {
    check("drake (20, 10, 0)", "move drake\n to: (26, 9, 180)");
    check("drake (20, 10, 0)", "move drake # breach: fantasy.movement\n to: (26.5, 9, 180)");
}

#[test]
fn a_move_ends_an_inch_from_others_and_on_the_table() {
    let units = "reds (20, 10, 0); blues (20, 14, 180)";
    check(units, "move reds\n front: (20, 13.1, 0)");
    check(units, "move reds # breach: fantasy.movement\n front: (20, 13.2, 0)");
    check(
        "reds (20, 10, 0); blues (20, 13, 180)",
        "move reds # breach: fantasy.formation\n front: (20, 14, 0)",
    );
    check("reds (20, 46, 0)", "move reds # breach: fantasy.formation\n front: (20, 49, 0)");
}

#[test]
fn a_march_within_six_inches_takes_a_test() {
    let at = |y: &str| format!("reds (20, 10, 0); blues (20, {y}, 180); greens (50, 40, 180)");
    let march =
        |mark: &str, test: &str| format!("march reds {mark}\n {test}\n front: (20, 14.5, 0)");
    check(&at("15.8"), &march("", "test: 3 3"));
    check(&at("15.8"), &march("# breach: fantasy.march", "test: 6 6"));
    check(&at("15.8"), &march("# unchecked", ""));
    check(&at("16.1"), &march("", "test: 3 3"));
    check(&at("16.1"), &march("", ""));
    check(&at("17"), &march("# breach", "test: 3 3"));
    check(&at("17"), &march("# breach: fantasy.march", "near: blues\n test: 3 3"));
}

#[test]
fn a_charge_is_measured() {
    let units = "reds (20, 10, 0); blues (20, 18, 180)";
    check(units, "charge reds at blues\n roll: 4 1\n front: (20, 18, 0)\n => reds engaged blues");
    check(units, "charge reds at blues\n roll: 4 1\n => reds not engaged");
    check(units, "charge reds at blues # breach\n roll: 3 1\n => reds engaged blues");
    check(units, "charge reds at blues # breach: fantasy.charge\n range: 7\n roll: 3 1");
    check(units, "charge reds at blues # breach: fantasy.charge\n roll: 5 1\n front: (20, 17, 0)");
    check(
        "reds (20, 10, 0); blues (20, 20.5, 180)",
        "charge reds at blues # breach: fantasy.charge\n roll: 6 6",
    );
}

#[test]
fn a_charge_needs_the_front_arc_and_strikes_the_side_that_it_faces() {
    check(
        "reds (20, 10, 0); blues (30, 9, 0)",
        "charge reds at blues # breach: fantasy.charge\n roll: 6 6",
    );
    // The blues face along x, so the reds are on their right.
    let units = "reds (20, 10, 0); blues (22, 18, 90)";
    check(units, "charge reds at blues\n roll: 6 6\n => reds engaged blues in right");
    check(units, "charge reds at blues\n side: flank\n roll: 6 6");
    check(units, "charge reds at blues # breach: fantasy.charge\n side: rear\n roll: 6 6");
}

/// Ten shots, of which three hit on 4+, two on 5+ and one on 6.
fn volley(mark: &str, details: &str, hits: usize) -> String {
    format!(
        "shoot reds at blues with bow {mark}\n {details}\n hit: 6 5 4 1 1 1 1 1 1 1\n wound: {}",
        "1 ".repeat(hits)
    )
}

#[test]
fn range_is_measured() {
    let at = |y: i32| format!("reds (20, 10, 0); blues (20, {y}, 180)");
    check(&at(20), &volley("", "", 3));
    check(&at(20), &volley("# breach", "", 2));
    check(&at(23), &volley("", "", 2));
    check(&at(23), &volley("# breach", "", 3));
    check(&at(23), &volley("# breach: fantasy.shooting", "range: 11", 3));
    check(&at(35), &volley("# breach: fantasy.shooting", "", 2));
    check("reds (20, 10, 180); blues (20, 20, 180)", &volley("# breach: fantasy.shooting", "", 3));
}

#[test]
fn terrain_blocks_sight_and_gives_cover() {
    let units = "reds (20, 10, 0); blues (20, 20, 180)";
    let past = |kind: &str, shot: String| {
        format!("terrain it: {kind}, (10, 15) (30, 15) (30, 16) (10, 16)\n{shot}")
    };
    check(units, &past("blocking", volley("# breach: fantasy.shooting", "", 1)));
    check(units, &past("soft cover", volley("", "", 2)));
    check(units, &past("soft cover", volley("# breach", "", 3)));
    check(units, &past("hard cover", volley("", "", 1)));
    check(
        units,
        &past("hard cover", volley("# breach: fantasy.shooting-to-hit", "cover: soft", 2)),
    );
    // A unit with no position may be what gives the cover.
    let aside = |shot: String| format!("terrain it: soft, (50, 15) (55, 15) (55, 20)\n{shot}");
    check(units, &aside(volley("", "cover: hard", 1)));
    let all = format!("{units}; pinks (40, 5, 0); drake (50, 5, 0); greens (40, 40, 180)");
    check(&all, &aside(volley("# breach: fantasy.shooting-to-hit", "cover: hard", 1)));
}

/// The flame ends at y 18.25. Its round end, centred on y 16.875, is 2.75" wide, so it covers three
/// models of the rank that starts at y 17.5, and doesn't reach the next.
#[test]
fn a_template_gives_the_models_covered() {
    let units = "drake (20, 10, 0); blues (20, 17.5, 180)";
    let breath = |mark: &str, rest: &str| {
        format!("breathe drake at blues with flame {mark}\n template: (20, 10, 0)\n {rest}")
    };
    check(units, &breath("", "wound: 6 6 1\n => blues lost 2"));
    check(units, &breath("# breach", "wound: 6 6 1 1"));
    check(units, &breath("# breach: fantasy.breath-weapon", "covered: 5\n wound: 1 1 1 1 1"));
}

#[test]
fn a_template_starts_on_the_base_stays_in_the_arc_and_spares_friends() {
    let fault = |units: &str, before: &str, details: &str| {
        let breath = "breathe drake at blues with flame # breach: fantasy.breath-weapon";
        check(&format!("drake (20, 10, 0); {units}"), &format!("{before}\n{breath}\n{details}"));
    };
    fault("blues (20, 18.5, 180)", "", "template: (20, 11, 0)\n wound: 1 1 1");
    fault("blues (20, 30, 180)", "", "template: (20, 10, 60)");
    fault(
        "blues (20, 30, 180); pinks (20, 17.5, 180)",
        "",
        "template: (20, 10, 0)\n wound pinks: 1 1 1",
    );
    fault(
        "blues (20, 17.5, 180)",
        "state blues engaged pinks",
        "template: (20, 10, 0)\n wound: 1 1 1",
    );
    fault("blues (20, 19, 180)", "", "covered: 1\n wound: 1");
}

#[test]
fn casualties_come_off_the_rear_unnamed() {
    // The blues face away, with their rear rank from y 21 to 22. Without it they are past half range.
    let play = |mark: &str, hits| {
        let first = "shoot reds at blues with bow\n range: 11.5\n hit: 6 6 6 6 6 1 1 1 1 1\n wound: 6 6 6 6 6";
        format!(
            "{first}\n check blues panic\n roll: 1 1\n turn 1 bo\n turn 2 ada\n{}",
            volley(mark, "", hits)
        )
    };
    let units = "reds (20, 9.5, 0); blues (20, 25, 0)";
    check(units, &play("", 2));
    check(units, &play("# breach", 3));
}

#[test]
fn panic_spreads_six_inches() {
    let rout =
        "shoot reds at greens with bow\n hit: 6 6 6 6 6 6 6 6 6 6\n wound: 6 6 6 6 6 6 6 6 6 6";
    let at = |x: &str| format!("reds (20, 10, 0); greens (20, 20, 180); blues ({x}, 20, 180)");
    let test = "check blues panic\n roll: 1 1";
    check(&at("30"), &format!("{rout}\n turn 1 bo # breach: fantasy.panic"));
    check(&at("30"), &format!("{rout}\n {test}\n turn 1 bo"));
    check(&at("31.1"), &format!("{rout}\n turn 1 bo"));
    check(&at("31.1"), &format!("{rout}\n {test}"));
    check(&at("32"), &format!("{rout}\n check blues panic # breach: fantasy.panic\n roll: 1 1"));
}

#[test]
fn a_unit_that_runs_unseen_has_no_position() {
    let units = "reds (20, 10, 0); pinks (30, 10, 0); blues (20, 18, 180)";
    let flight = "charge pinks at blues\n reaction: flee\n flee: 6\n roll: 1 1\n => blues lost 0";
    check(units, &format!("{flight}\n{}", volley("", "range: 18", 2)));
    let seen = flight.replace("flee: 6", "flee: 6\n front blues: (20, 32, 0)");
    check(units, &format!("{seen}\n{}", volley("", "range: 18", 2)));
    check(units, &format!("{seen}\n{}", volley("# breach: fantasy.shooting", "range: 8", 3)));
}

#[test]
fn one_point_needs_ranks_and_a_bearing() {
    on_the_table("unit mob: ada, 4 pike\n deploy mob # unchecked\n front: (20, 10, 0)");
    on_the_table("deploy reds # unchecked\n front: (20, 10)");
    on_the_table("deploy reds\n front: (20, 10, 0)\n state blues left 15");
    check(REDS, "move pinks\n deploy reds # breach: fantasy.formation\n front: (20, 30, 0)");
    check(REDS, "move reds # breach\n front: (1000000, -1000000, 33)");
}

#[test]
fn a_lost_position_denies_no_cover() {
    // The volley has the hits of a shot into hard cover, which only the positions would show.
    let after = |before: &str, mark: &str| {
        let wall = "terrain it: hard cover, (10, 15) (30, 15) (30, 16) (10, 16)";
        let play = format!("{wall}\n{before}\n{}", volley(mark, "range: 10", 1));
        check("reds (20, 10, 0); blues (20, 20, 180)", &play);
    };
    after("", "");
    after("other blues shuffle # unchecked", "# unchecked");
}

#[test]
fn positions_overrule_a_unit_that_is_listed_as_near() {
    // 9 passes on the lord's Leadership of 9, and fails on the orc's 7.
    let panic = |x: i32, outcome: &str| {
        crate::bench::check(&format!(
            "model lord: M 6, WS 3, S 5, T 5, W 5, I 1, A 1, Ld 9, base 25mm square
             model grunt: M 4, WS 3, S 3, T 4, W 1, I 2, A 1, Ld 7, base 25mm square
             unit flag: ada, 1 lord, Inspiring Presence (6)
             unit few: ada, 1 grunt
             deploy flag
               front: (10, 10, 0)
             deploy few
               front: ({x}, 10, 0)
             check few panic {outcome}
               within: flag
               roll: 4 5
               => few not fleeing"
        ))
    };
    panic(14, "");
    panic(46, "# breach");
}
