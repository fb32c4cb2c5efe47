//! What the engine concludes where an action has many branches, or leaves the table in doubt.

use crate::bench::check;

#[test]
fn a_fault_stands_when_what_follows_has_too_many_branches() {
    let shot = |mark: &str, hit: &str| {
        check(&format!(
            "weapon gun: R 24, FP 3, RS 6, AP 4, D 1, Breaching (5+), Shred (6+)
             unit many: ada, 10 legionary with gun
             unit mixed: bo, 10 legionary, 10 terminator
             turn 1 ada
             shoot many at mixed with gun  {mark}
               hit: {hit}"
        ))
    };
    shot("# unchecked", "30 of 30");
    shot("# breach: heresy.hit-test", "31 of 31");
}

#[test]
fn heavy_losses_in_a_led_unit_leave_the_score_checked() {
    // Sixteen of the eighteen dice are under 5. The horde lives, so Giant Killer pays nothing.
    let fallen: Vec<String> = (15..=30).map(|model| format!("horde.{model} dead")).collect();
    let battle = |end: &str| {
        check(&format!(
            "# loose
             meta mission: Take and Hold
             weapon cannon: R 24, FP 18, RS 7, AP 4, D 1, Breaching (6+)
             model thrall: Infantry, T 4, W 1, LD 7, SAV 6+, Feel No Pain (5+)
             unit gunner: ada, 1 legionary with cannon
             unit horde: bo, 30 thrall, Lord of War
             unit lord: bo, 1 centurion, High Command
             state lord joined horde
             turn 1 ada
             shoot gunner at horde
               hit: 18 of 18
               wound: 2 2 2 2 2 2 2 2 2 2 2 2 6 6 6 6 6 6
               mitigate: 1 1 1 1 4 1 1 2 6 2 3 4
               mitigate breaching: 5 2 3 2 2 2
               => horde lost 16, {}
             check horde routed
               roll: 2
             turn 1 bo\nturn 2 ada\nturn 2 bo\nturn 3 ada\nturn 3 bo\nturn 4 ada\nturn 4 bo
             victory {end}",
            fallen.join(", ")
        ))
    };
    battle("\n=> ada scores 0");
    battle("# breach: heresy.secondaries\n=> ada scores 4");
}

#[test]
fn whichever_model_fell_the_survivors_have_spent_their_weapons() {
    // The last line tells the second model from the third, and either may be the one that died.
    let battle = |first: &str, mark: &str| {
        check(&format!(
            "# loose
             weapon once: R 24, FP 1, RS 4, AP 5, D 1, Limited (1)
             unit three: ada, 3 legionary with once
             unit foe: bo, 1 legionary with krak
             turn 1 bo
             shoot foe at three
               hit: 3
               wound: 2
               => three lost 1, three.1 wounds 1
             check three routed
               roll: 2
             turn 1 ada
             shoot three at foe with {first}
             turn 2 bo
             turn 2 ada
             shoot three at foe with 1 once  {mark}
               hit: 1
             turn 3 bo
             shoot foe at three
               hit: 3
               wound: 1
               allocate: three.2"
        ))
    };
    battle("1 once\nhit: 1", "");
    battle("2 once\nhit: 1 1", "# breach: heresy.limited");
}

#[test]
fn a_stated_gain_leaves_an_unknown_score_unknown() {
    // The unknown rule may have made the first marker worth nothing, as it made the second worth 4.
    check(
        "meta mission: Take and Hold
         unit one: ada, 5 legionary, Ploy
         turn 1 ada
         objective 1  # unchecked
           near one: 5
         turn 1 bo
         turn 2 ada
         objective 2  # query
           near one: 5
           => ada scores 4
         result ada 4 bo 0  # query",
    );
}

#[test]
fn a_wrong_loss_is_found_among_models_that_the_log_tells_apart() {
    let each = |models: std::ops::RangeInclusive<i32>, claim: &str| {
        models.map(|model| format!("crowd.{model} {claim}")).collect::<Vec<_>>().join(", ")
    };
    // Ten wounds allow no save, so ten of the thirty die.
    let battle = |mark: &str, lost: i32| {
        check(&format!(
            "# loose
             unit ten: ada, 10 legionary with krak
             unit crowd: bo, 30 legionary
             turn 1 ada
             shoot ten at crowd  {mark}
               hit: 10 of 10
               wound: 10 of 10
               => crowd lost {lost}, crowd left 20, {}
             check crowd routed
               roll: 2
               => {}",
            each(21..=30, "dead"),
            each(1..=20, "wounds 1"),
        ))
    };
    battle("", 10);
    battle("# breach", 11);
}

#[test]
fn a_counted_unit_owes_its_check_whichever_models_are_left() {
    // There are hundreds of ways to take seven models from these six kinds.
    let battle = |last: &str| {
        check(&format!(
            "unit ten: ada, 10 legionary with krak
             unit motley: bo, 4 legionary with bolter, 3 legionary with krak, 3 legionary, \
               2 legionary with bolter and krak, 2 legionary with 2 krak, 2 legionary with 2 bolter
             turn 1 ada
             shoot ten at motley
               hit: 7 of 10
               wound: 7 of 7
               => motley lost 7, motley left 9
             {last}"
        ))
    };
    battle("check motley routed\nroll: 2\nturn 1 bo");
    battle("turn 1 bo  # breach: heresy.morale");
}

#[test]
fn a_unit_is_not_taken_for_dead_to_explain_a_check_that_may_not_be_owed() {
    check(
        "unit one: ada, 15 legionary with bolter
         unit two: ada, 15 legionary with bolter
         unit eight: bo, 1 sergeant, 7 legionary
         turn 1 ada
         shoot one at eight  # unchecked
         shoot two at eight  # unchecked
           => eight lost 1, eight left 4
         turn 1 bo           # unchecked
         move eight 6",
    );
}

#[test]
fn a_partial_log_may_leave_out_what_would_make_an_action_legal() {
    check(
        "# partial
         unit foe: ada, 5 legionary
         unit lord: bo, 1 centurion
         state lord joined tactical
         turn 1 bo
         charge lord at foe
           range: 9
           roll: 1 5
         charge tactical at foe  # unchecked
           range: 9
           roll: 5 4",
    );
    for (extent, mark) in [("# partial", "# unchecked"), ("", "# breach")] {
        check(&format!(
            "{extent}
             weapon mortar: R 48, FP 1, RS 5, AP 4, D 1, Blast (3), Barrage (2)
             unit crew: ada, 1 legionary with mortar
             turn 1 ada
             shoot crew at tactical  {mark}
               scatter: arrow 5 4
               scattered: 0"
        ));
        check(&format!(
            "{extent}
             state tactical routed
             turn 2 bo
             fall-back tactical  {mark}
               roll: 1
               roll: 3 1"
        ));
    }
}

#[test]
fn a_vehicle_of_unknown_hull_points_may_explode() {
    check(
        "weapon lance: R 48, FP 30, RS 9, AP 2, D 1
         model tank: Vehicle, M 10, BS 4, Front 11, Side 11, Rear 11, HP 20, Explodes (6+)
         unit many: ada, 30 legionary with lance
         unit last: ada, 1 legionary with krak
         unit tank: bo, 1 tank
         turn 1 ada
         shoot many at tank  # unchecked
         shoot last at tank  # unchecked
           hit: 6
           pen: 6
         explode tank        # unchecked
           roll: 1",
    );
}

#[test]
fn an_unlogged_leader_may_lengthen_a_set_up_move() {
    // M 7 and I 4 give 3", which leaves 4" to roll. The centurion's I 5 gives 4".
    for (extent, mark) in [("# partial", "# unchecked"), ("", "# breach")] {
        check(&format!(
            "{extent}
             unit foe: ada, 5 legionary
             unit lord: bo, 1 centurion
             turn 1 bo
             charge tactical at foe  {mark}
               range: 7
               roll: 1 3
               => tactical engaged foe"
        ));
    }
}

#[test]
fn an_attack_with_no_dice_may_have_stunned_its_psyker() {
    let battle = |rule: &str, mark: &str| {
        check(&format!(
            "weapon staff: IM I, AM 9, SM S, AP 2, D 1, Breaching (5+), Shred (6+){rule}
             unit seer: ada, 1 centurion with staff
             unit mixed: bo, 10 legionary, 10 terminator
             state seer engaged mixed
             turn 1 ada
             fight seer at mixed with staff  # unchecked
             rally seer stunned  {mark}
               roll: 2"
        ))
    };
    battle(", Force (D)", "# unchecked");
    battle("", "# breach: heresy.rally");
}

#[test]
fn a_combat_that_may_have_begun_may_rout_its_loser() {
    // The charge has no roll, so whether the two are engaged is in doubt when `resolve` is declared.
    check(
        "unit one: ada, 1 legionary
         unit lord: bo, 1 centurion
         state lord joined tactical
         state tactical suppressed
         turn 1 ada
         charge one at tactical  # unchecked
           range: 9
         fight one at tactical  # unchecked
         resolve one  # unchecked
         fallback tactical  # unchecked",
    );
}

#[test]
fn an_attack_that_is_not_worked_out_may_have_made_a_kill() {
    let raid = |outcome: &str, mark: &str| {
        check(&format!(
            "meta mission: Take and Hold
             weapon gun: R 24, FP 3, RS 6, AP 4, D 1, Breaching (5+), Shred (6+)
             unit many: ada, 20 legionary with gun, Vanguard (3)
             unit mixed: bo, 10 legionary, 10 terminator
             turn 2 ada
             shoot many at mixed with gun  # unchecked
               {outcome}
             vanguard many at 1  {mark}
               => ada scores 3"
        ))
    };
    raid("", "# unchecked");
    raid("=> mixed left 19", "# breach: heresy.vanguard");
}

#[test]
fn a_check_that_may_be_owed_is_still_held_to_its_dice() {
    let after_a_volley = |roll: &str, mark: &str| {
        check(&format!(
            "weapon gun: R 24, FP 3, RS 6, AP 4, D 1, Breaching (5+), Shred (6+)
             unit many: ada, 20 legionary with gun
             turn 1 ada
             shoot many at tactical with gun  # unchecked
               => tactical lost 2
             check tactical routed  {mark}
               roll: {roll}
               => tactical not routed"
        ))
    };
    after_a_volley("3 3", "# unchecked");
    after_a_volley("6 5", "# breach");
}

#[test]
fn a_leader_owes_no_check_while_his_unit_stands() {
    let owes = |outcome: &str| {
        let replay = crate::bench::BENCH.replay(&format!(
            "weapon gun: R 24, FP 3, RS 6, AP 4, D 1, Breaching (5+), Shred (6+)
             unit many: ada, 20 legionary with gun
             unit lord: bo, 1 centurion
             state lord joined tactical
             turn 1 ada
             shoot many at tactical with gun
               {outcome}
             turn 1 bo"
        ));
        replay.findings.iter().any(|finding| finding.message.contains("lord (routed check)"))
    };
    assert!(owes(""));
    assert!(!owes("=> tactical left 8") && !owes("=> nothing"));
}

/// Thirty bolters may have left any number of the ten, so six dice to hit are no fault.
#[test]
fn a_pool_that_unknown_losses_explain_is_not_faulted_with_a_later_one() {
    let text = "weapon gun: R 24, FP 3, RS 4, AP 5, D 1, Breaching (6+)
         unit many: ada, 10 legionary with gun
         unit mixed: bo, 10 legionary with gun, 10 terminator
         turn 1 ada
         shoot many at mixed with gun
         turn 1 bo
         shoot mixed at many with gun
           hit: 2 of 6
           wound: 1 of 5";
    let findings = crate::bench::BENCH.watch(text, &Default::default()).unwrap().findings;
    let is_breach =
        |finding: &&provost_engine::Finding| finding.kind == provost_engine::FindingKind::Breach;
    let lines: Vec<u32> =
        findings.iter().filter(is_breach).map(|finding| finding.place.line).collect();
    assert_eq!(lines, [9]);
}
