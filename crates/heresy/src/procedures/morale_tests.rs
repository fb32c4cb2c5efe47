use crate::bench::check;

/// Two of eight models are killed by a weapon with these rules.
fn quarter(models: &str, rules: &str, then: &str) -> String {
    format!(
        "weapon gun: R 24, FP 2, RS 6, AP 2, D 1, {rules}
         model brute: Infantry (Heavy), T 4, W 1, LD 7, CL 7
         model robot: Automata, T 4, W 1, LD 7, CL 7
         model coward: Infantry, T 4, W 1, LD 2, CL 1
         model hero: Infantry, T 4, W 1, LD 12, CL 12
         unit gunner: ada, 1 legionary with gun
         unit eight: bo, {models}
         turn 1 ada
         shoot gunner at eight with gun
           hit: 3 3
           wound: 2 2
           allocate: eight.8 eight.7
           => eight lost 2
         {then}"
    )
}

#[test]
fn a_quarter_of_the_models_owes_a_leadership_check() {
    check(&quarter(
        "8 legionary",
        "-",
        "check eight routed\nroll: 7\n=> eight not routed\nturn 1 bo",
    ));
    check(&quarter("8 legionary", "-", "check eight routed\nroll: 4 4\n=> eight routed"));
    check(&quarter("8 legionary", "-", "turn 1 bo  # breach: heresy.morale"));
    check(&quarter("9 legionary", "-", "check eight routed  # breach\nroll: 4 4"));
    check(&quarter("8 robot", "Pinning (1)", "turn 1 bo"));
}

#[test]
fn a_sergeant_may_lend_his_leadership() {
    check(&quarter(
        "1 sergeant, 7 legionary",
        "-",
        "check eight routed\nroll: 8\n=> eight not routed",
    ));
    check(&quarter(
        "1 sergeant, 7 legionary",
        "-",
        "check eight routed  # breach\nroll: 9\n=> eight not routed",
    ));
    check(&quarter(
        "7 legionary, 1 sergeant",
        "-",
        "check eight routed  # breach\nroll: 8\n=> eight not routed",
    ));
}

#[test]
fn double_one_passes_double_six_fails_and_zero_is_not_rolled() {
    check(&quarter("8 hero", "-", "check eight routed\nroll: 6 6\n=> eight routed"));
    check(&quarter("9 coward", "Panic (1)", "check eight routed\nroll: 1 1\n=> eight not routed"));
    check(&quarter("9 coward", "Pinning (1)", "check eight pinned\n=> eight pinned"));
}

#[test]
fn heavy_models_add_one_to_cool() {
    check(&quarter("9 brute", "Pinning (0)", "check eight pinned\nroll: 8\n=> eight not pinned"));
    check(&quarter("8 brute", "-", "check eight routed\nroll: 8\n=> eight routed"));
}

#[test]
fn routed_is_checked_first_and_cancels_the_rest() {
    let pinning = |then: &str| quarter("8 legionary", "Pinning (0)", then);
    check(&pinning("check eight routed\nroll: 9\nturn 1 bo"));
    check(&pinning("check eight routed\nroll: 9\ncheck eight pinned  # breach\nroll: 5"));
    check(&pinning("check eight routed\nroll: 5\nturn 1 bo  # breach: heresy.pinning"));
    check(&pinning(
        "check eight pinned  # breach\nroll: 5\ncheck eight routed\nroll: 5\nturn 1 bo",
    ));
}

#[test]
fn the_active_player_picks_between_rival_causes() {
    let panic = |claim: &str| {
        quarter(
            "8 legionary",
            "Panic (2)",
            &format!("check eight routed\nroll: 6\n=> {claim}\nturn 1 bo"),
        )
    };
    check(&panic("eight routed"));
    check(&panic("eight not routed"));
}

#[test]
fn broken_coherency_owes_a_cool_check() {
    check(&quarter(
        "9 legionary",
        "-",
        "coherency: broken\ncheck eight suppressed\nroll: 8\n=> eight suppressed",
    ));
    check(&quarter("9 legionary", "-", "coherency: broken\nturn 1 bo  # breach"));
}

#[test]
fn each_status_is_rallied_once_in_the_owners_end_phase() {
    let state = "state tactical pinned, tactical stunned";
    check(&format!(
        "{state}
         turn 2 bo
         rally tactical pinned
           roll: 7
           => tactical not pinned
         rally tactical stunned
           roll: 8
           => tactical stunned
         rally tactical stunned  # breach: heresy.rally
           roll: 3"
    ));
    check(&format!("{state}\nturn 2 ada\nrally tactical pinned  # breach\nroll: 7"));
    check(&format!(
        "{state}\nturn 2 bo\nrally tactical pinned\nroll: 7\nmove tactical 3  # breach"
    ));
    check("turn 2 bo\nrally tactical routed  # breach\nroll: 7");
}

#[test]
fn a_vehicle_has_one_repair_test() {
    check(
        "state carrier pinned, carrier stunned
         turn 2 bo
         rally carrier pinned
           roll: 5
           => carrier pinned
         rally carrier stunned  # breach
           roll: 6",
    );
}

#[test]
fn a_log_may_open_at_a_check() {
    check("check tactical pinned\nroll: 9\n=> tactical pinned");
    check("check tactical pinned  # unchecked\nroll: 6\n=> tactical pinned");
    check("check tactical pinned  # breach\nroll: 9\n=> tactical not pinned");
}

#[test]
fn falling_in_the_fight_does_not_cancel_a_check_from_the_shooting() {
    let battle = |test: &str, mark: &str| {
        crate::bench::check(&format!(
            "weapon sword: IM I, AM A, SM S, AP 3, D 1
             unit gunner: ada, 1 legionary with krak and sword
             unit pair: bo, 2 legionary
             turn 1 ada
             shoot gunner at pair with krak
               hit: 3
               wound: 2
             {test}
             charge gunner at pair
               range: 1
             fight gunner at pair with sword
               hit: 4
               wound: 4
               => pair left 0
             turn 1 bo  {mark}"
        ))
    };
    battle("check pair routed\nroll: 2", "");
    battle("", "# breach: heresy.morale");
}
