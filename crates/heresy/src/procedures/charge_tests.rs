use crate::bench::check;

fn charge(before: &str, mark: &str, rest: &str) {
    check(&format!(
        "weapon pistol: R 12, FP 1, RS 4, AP 5, D 1, Traits (Assault)
         weapon rifle: R 24, FP 1, RS 4, AP 5, D 1, Traits (Bolt)
         unit pair: ada, 2 legionary with pistol and rifle
         unit watch: bo, 2 legionary with pistol and rifle
         turn 1 ada
         {before}
         charge pair at watch {mark}
         {rest}"
    ));
}

#[test]
fn the_higher_die_covers_what_the_set_up_move_leaves() {
    charge("", "", "range: 8\nroll: 2 5\n=> pair engaged watch\nturn 1 bo  # query: heresy.fight");
    charge("", "", "range: 2\nroll: 5 2\n=> pair engaged watch");
    charge("", "# breach", "range: 8\nroll: 4 4\n=> pair engaged watch");
    charge("", "", "range: 3\n=> pair engaged watch");
    charge("", "# breach", "range: 12.5\nroll: 1 1\ncheck pair stunned\nroll: 2");
}

#[test]
fn falling_short_owes_a_cool_check() {
    charge("", "", "range: 8\nroll: 4 4\ncheck pair stunned\nroll: 8\n=> pair stunned");
    charge("", "", "range: 8\nroll: 4 4\nturn 1 bo  # breach");
}

#[test]
fn a_disordered_charge_has_no_set_up_move_and_no_volley() {
    charge("state pair stunned", "# breach", "range: 8\nroll: 6 6\n=> pair engaged watch");
    charge(
        "state pair stunned",
        "",
        "range: 5\nvolley pair at watch with pistol  # breach\nhit: 1 1\nresume\nroll: 5 1",
    );
    charge("state pair pinned", "# breach: heresy.statuses", "range: 5\nroll: 5 1");
    charge("rush pair 9", "# breach: heresy.charges", "range: 5\nroll: 5 1");
}

#[test]
fn volleys_are_snap_shots_with_assault_weapons_and_overwatch_is_neither() {
    let end = "resume\nroll: 6 1\n=> pair engaged watch";
    let first = "range: 7\nvolley pair at watch with pistol\nhit: 4 4";
    charge(
        "",
        "",
        &format!(
            "{first}\nvolley watch at pair with pistol\nhit: 5 4\nwound: 4\nsave: 1\n=> pair lost 1\n{end}\nturn 1 bo  # query: heresy.fight"
        ),
    );
    charge(
        "",
        "",
        &format!(
            "{first}\nvolley watch at pair with rifle  # breach: heresy.volleys\nhit: 1 1\n{end}"
        ),
    );
    charge(
        "",
        "",
        &format!("{first}\noverwatch watch at pair with rifle\nhit: 3 2\nwound: 1\n{end}"),
    );
    let twice = "overwatch watch at pair with rifle\nhit: 1 1\nvolley watch at pair with pistol  # breach\nhit: 1 1";
    charge("", "", &format!("{first}\n{twice}\n{end}"));
}

#[test]
fn nothing_answers_a_charge_that_was_resumed_and_fell_short() {
    let failed = "range: 8\nvolley pair at watch with pistol\nhit: 1 1\nresume\nroll: 1 1";
    charge("", "", &format!("{failed}\noverwatch watch at pair with rifle  # breach\nhit: 1 2"));
}

#[test]
fn overwatch_may_follow_a_charge_that_is_logged_whole_but_not_a_set_up_contact() {
    charge("", "", "range: 7\nroll: 4 1\noverwatch watch at pair with rifle\nhit: 1 2");
    charge("", "", "range: 2\noverwatch watch at pair with rifle  # breach\nhit: 1 2");
}

#[test]
fn overwatch_never_follows_the_roll_of_a_resumed_charge() {
    let made = "range: 8\nresume\ngap: 5\nroll: 6 6";
    charge("", "", &format!("{made}\noverwatch watch at pair with rifle  # breach\nhit: 1 2"));
}
