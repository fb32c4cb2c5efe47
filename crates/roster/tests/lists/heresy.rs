//! Units, models and weapons from Horus Heresy rosters.

use provost_roster::read;

use crate::build::*;

#[test]
fn a_whole_list() {
    let roster = read(ROS.as_bytes()).unwrap();
    assert_eq!((roster.game(), roster.name()), ("heresy", "Ash Patrol"));
    assert_eq!((roster.points(), roster.points_limit()), (265, Some(500)));
    let army = roster.army("ada", &[]).unwrap();
    let expected = r#"player ada: Loyalist, Ashen Resolve, Low Guard
weapon ada.combi-melta/primary "Bolter (Primary)": R 24, FP 2, RS 4, AP 5, D 1, Combi, Traits (Bolt)
weapon ada.combi-melta/secondary "Meltagun (Secondary)": R 12, FP 1, RS 8, AP 2, D 3, Melta (6), Limited (1), Combi, Traits (Melta)
weapon ada.chainfist "Chainfist": IM -3, AM -1, SM +6, AP 2, D 2, Armourbane, Shred (6+), Traits (Chain)
weapon ada.plasma-pistol/sustained "Plasma pistol (Sustained)": R 12, FP 1, RS 6, AP 4, D 1, Pistol, Breaching (6+), Traits (Assault, Plasma)
weapon ada.plasma-pistol/maximal "Plasma pistol (Maximal)": R 12, FP 1, RS 7, AP 4, D 1, Pistol, Breaching (5+), Overload (1), Traits (Assault, Plasma)
weapon ada.bolter "Bolter": R 24, FP 2, RS 4, AP 5, D 1, Traits (Bolt)
weapon ada.frag-grenades "Frag grenades": R 6, FP 1, RS 3, AP 6, D 1, Blast (3"), Traits (Assault)
weapon ada-2.bolter "Bolter": R 24, FP 2, RS 4, AP 5, D 1, Traits (Bolt), Mount (Pintle)
model ada.centurion "Centurion": Infantry (Command), M 7, WS 5, BS 5, S 4, T 4, W 3, I 5, A 4, LD 9, CL 8, WP 8, IN 8, SAV 2+, INV 5++
model ada.sergeant "Sergeant": Infantry (Sergeant), M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 8, CL 7, WP 7, IN 7, SAV 3+
model ada.legionary "Legionary": Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, WP 7, IN 7, SAV 3+, INV -
model ada-2.legionary "Legionary": Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, WP 7, IN 7, SAV 3+, INV -, Nuncio-vox
model ada.rhino "Rhino": Vehicle (Transport), M 12, BS 4, Front 12, Side 11, Rear 10, HP 5, Capacity 12, Access "Sides, Rear", Dozer blade
unit ada-centurion-1 "Centurion": ada, 1 ada.centurion with ada.combi-melta and ada.chainfist, "A Talent for Murder"
unit ada-tactical-squad-1 "Tactical Squad": ada, 1 ada.sergeant with ada.plasma-pistol, 8 ada.legionary with ada.bolter, 1 ada-2.legionary with ada.bolter, with 1 ada.frag-grenades, Line (2)
unit ada-rhino-1 "Rhino": ada, 1 ada.rhino with 2 ada-2.bolter, Smokescreen"#;
    assert_eq!(army.lines, expected.lines().collect::<Vec<_>>());
    assert_eq!(army.units.iter().map(|unit| unit.models).collect::<Vec<_>>(), [1, 10, 1]);
    assert!(army.warnings.is_empty() && army.missing_weapons.is_empty());
}

#[test]
fn points_are_checked_under_any_of_their_names() {
    for name in ["pts", "Pts", " Points"] {
        let file = ROS.replace("Point(s)", name).replace("265", "270.0").replace("500", "-1");
        let roster = read(file.as_bytes()).unwrap();
        assert_eq!((roster.points(), roster.points_limit()), (270, None));
        let warnings = roster.army("ada", &[]).unwrap().warnings;
        assert_eq!(warnings, ["the list declares 270 points, but its costs add up to 265"]);
    }
}

#[test]
fn an_empty_list_warns() {
    assert_eq!(army(&troopers(0, "")).warnings, ["the list has no units"]);
}

#[test]
fn profiles_that_share_a_name_and_id_stay_apart() {
    let army = army(&(troopers(1, "") + &troopers(1, "").replace("7<", "6<") + &troopers(1, "")));
    assert_has(&army, r#"model ada-2.trooper "Trooper": Infantry, M 6"#);
    assert_has(&army, r#"unit ada-trooper-2 "Trooper": ada, 1 ada-2.trooper"#);
    assert_has(&army, r#"unit ada-trooper-3 "Trooper": ada, 1 ada.trooper"#);
}

#[test]
fn numbers_are_totals_and_guns_may_be_siblings() {
    let crew = troopers(4, "").replace(r#""model""#, r#""crew""#);
    let below = crew + &troopers(2, "") + &selection("upgrade", 2, "Gun", &gun("Gun"), "");
    let army = army(&squad(&selection("unit-group", 2, "Battery", "", &below)));
    let line = r#"unit ada-squad-1 "Squad": ada, 4 ada.trooper, 2 ada.trooper, with 2 ada.gun"#;
    assert_has(&army, line);
}

#[test]
fn what_does_not_divide_among_models_hangs_on_the_unit() {
    let below = selection("upgrade", 3, "Gun", &gun("Gun"), "")
        + &selection("upgrade", 14, "Pistol", &gun("Pistol"), "")
        + &selection("upgrade", 1, "Flag", "", "");
    let line =
        r#"unit ada-squad-1 "Squad": ada, 7 ada.trooper with 2 ada.pistol, with 3 ada.gun, Flag"#;
    assert_has(&army(&squad(&troopers(7, &below))), line);
}

#[test]
fn a_unit_inside_a_unit_is_its_own() {
    let transport = selection("unit", 1, "Truck", "", &selection("model", 1, "Truck", "", ""));
    let army = army(&squad(&(transport + &troopers(5, ""))));
    let expected = [
        r#"model ada.trooper "Trooper": Infantry, M 7"#,
        r#"model ada.truck "Truck":"#,
        r#"unit ada-squad-1 "Squad": ada, 5 ada.trooper"#,
        r#"unit ada-truck-1 "Truck": ada, 1 ada.truck"#,
    ];
    assert_eq!(army.lines, expected);
    assert_eq!(army.warnings, [r#"selection "Truck" (id "x") has no profile"#]);
}

#[test]
fn a_wrapper_passes_its_rules_to_its_units() {
    let army = army(&selection("unit", 1, "Host", &rule("Swift"), &squad(&troopers(2, ""))));
    assert_eq!(army.lines[1..], [r#"unit ada-squad-1 "Squad": ada, 2 ada.trooper, Swift"#]);
}

#[test]
fn a_unit_taken_twice_is_two_units() {
    let army = army(&selection("unit", 2, "Squad", "", &troopers(10, "")));
    assert_has(&army, r#"unit ada-squad-2 "Squad": ada, 5 ada.trooper"#);
}

#[test]
fn a_profile_may_sit_on_the_unit() {
    let knight = profile("Knight", "Paladin", "Type=Knight|Front=13|Rear=12|HP=7");
    for below in ["".into(), selection("model", 1, "Paladin", "", "")] {
        let army = army(&selection("unit", 1, "Knight", &knight, &below));
        assert_has(&army, r#"model ada.paladin "Paladin": Knight, Front 13, Rear 12, HP 7"#);
        assert_has(&army, r#"unit ada-knight-1 "Knight": ada, 1 ada.paladin"#);
    }
}

#[test]
fn a_type_rule_is_dropped_only_if_the_type_says_it() {
    let rules = rule("Infantry Type") + &rule("Heavy Sub-Type");
    let army = army(
        &(troopers(1, &selection("upgrade", 1, "Plate", &rules, ""))
            + &selection("model", 1, "Ogre", &rules, "")),
    );
    assert_has(&army, r#"model ada.trooper "Trooper": Infantry, M 7, Heavy Sub-Type"#);
    assert_has(&army, r#"model ada.ogre "Ogre": Infantry (Heavy)"#);
}

#[test]
fn a_hidden_rule_is_left_out_with_a_warning() {
    let rules = rule("Swift") + r#"<rules><rule name="Slow" hidden="true"/></rules>"#;
    let army = army(&selection("unit", 1, "Squad", &rules, &troopers(1, "")));
    assert_has(&army, r#"unit ada-squad-1 "Squad": ada, 1 ada.trooper, Swift"#);
    assert_eq!(army.warnings, [r#""Slow" in "Squad" is hidden by the list builder and left out"#]);
}

#[test]
fn mounts_and_numbers_come_from_names() {
    let named = |name, number| selection("upgrade", number, name, &gun("Gun"), "");
    let under = |name, below: String| selection("upgrade", 1, name, "", &below);
    let grouped = named("Gun", 1).replacen(r#"id="x""#, r#"group="Turret weapon""#, 1);
    for (fitted, mount, carried) in [
        (named("Dorsal (Front, Rear) Mounted gun", 1), "Dorsal", "ada.gun"),
        (named("Two Sponson Mounted guns", 1), "Sponson", "2 ada.gun"),
        (named("Hull (Front) Mounted gun", 1), "Hull Front", "ada.gun"),
        (named("Co-axial gun", 1), "Co-axial", "ada.gun"),
        (named("Centreline Mounted two guns", 1), "Centreline", "2 ada.gun"),
        (under("Two Sponson Mounted weapons", named("Gun", 1)), "Sponson", "2 ada.gun"),
        (under("Two Sponson Mounted weapons", named("Gun", 2)), "Sponson", "2 ada.gun"),
        (grouped, "Turret", "ada.gun"),
    ] {
        let army = army(&troopers(1, &fitted));
        assert_has(&army, &format!(r#"weapon ada.gun "Gun": R 24, Mount ({mount})"#));
        let unit = format!(r#"unit ada-trooper-1 "Trooper": ada, 1 ada.trooper with {carried}"#);
        assert_has(&army, &unit);
    }
}

#[test]
fn profiles_are_grouped_into_weapons() {
    let blade = profile("Melee Weapon", "Lance", "IM=I");
    for (name, profiles, expected) in [
        (
            "Launcher",
            gun("Launcher - Frag") + &gun("Launcher - Krak"),
            "launcher/frag launcher/krak",
        ),
        ("Hull Mounted rack", gun("Frag") + &gun("Krak"), "rack/frag rack/krak"),
        ("Lance", gun("Lance") + &blade, "lance/ranged lance/melee"),
        ("Pistol and lance", gun("Pistol") + &blade, "pistol lance"),
    ] {
        let army = army(&troopers(1, &selection("upgrade", 1, name, &profiles, "")));
        let names =
            army.lines.iter().filter_map(|l| l.strip_prefix("weapon ada.")?.split(' ').next());
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn weapon_columns_keep_their_text() {
    for (columns, items) in [
        ("R=12\"|FP=D3|RS=|AP=None|D=N/A", r#"R 12", FP D3, AP -, D -, Linked"#),
        ("R=&gt;30-45|RS=4 / 5|Special Rules=", r#"R ">30-45", RS "4 / 5""#),
        (
            "Special Rules=Shock (Pinned, Stunned),\u{A0}Ordinance (D)",
            "Shock (Pinned, Stunned), Ordinance (D)",
        ),
        ("Special Rules=Impact (AM, Shred (6+)", "Impact (AM), Shred (6+)"),
        (
            "Special Rules=-|Traits=Las, Armourbane, Breaching (6+)",
            "Armourbane, Breaching (6+), Traits (Las)",
        ),
    ] {
        let own = rule("Linked") + &profile("Ranged Weapon", "Gun", columns);
        let army = army(&troopers(1, &selection("upgrade", 1, "Gun", &own, "")));
        assert_has(&army, &format!(r#"weapon ada.gun "Gun": {items}"#));
    }
}

#[test]
fn a_gun_written_once_on_the_unit_is_every_models_unless_it_is_for_a_few() {
    let with = |name: &str, group: &str| {
        let upgrade =
            selection("upgrade", 1, name, &profile("Ranged Weapon", name, "R=12|FP=1"), "");
        let upgrade = upgrade.replace("<selection ", &format!(r#"<selection group="{group}" "#));
        army(&squad(&(troopers(5, "") + &upgrade)))
    };
    let each = r#"unit ada-squad-1 "Squad": ada, 5 ada.trooper with ada.gun"#;
    assert_has(&with("Gun", ""), each);
    assert_has(&with("Gun", "All may take"), each);
    let one = r#"unit ada-squad-1 "Squad": ada, 5 ada.trooper, with 1 ada.gun"#;
    assert_has(&with("Gun", "One in five may additionally equip:"), one);
    assert_has(&with("Frag grenades", ""), &one.replace("gun", "frag-grenades"));
}

#[test]
fn grenades_that_are_linked_only_as_wargear_can_be_thrown() {
    let wargear = profile("Wargear", "Frag grenades", "Summary=For volleys");
    let army =
        army(&squad(&(troopers(5, "") + &selection("upgrade", 1, "Frag grenades", &wargear, ""))));
    assert_has(&army, r#"unit ada-squad-1 "Squad": ada, 5 ada.trooper, with 1 ada.frag-grenades"#);
    assert!(army.lines.iter().any(|line| line.contains("R 6, FP 1, RS 3, AP 6, D 1")));
}

#[test]
fn a_list_pasted_as_text_is_told_what_to_export() {
    assert_refused(
        "++ Crusade Primary Detachment [500 Points] ++\nTactical Squad [100]",
        "`.rosz`",
    );
}
