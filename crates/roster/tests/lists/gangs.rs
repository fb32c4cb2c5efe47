//! YakTribe gangs.

use provost_roster::read;

use crate::build::*;

#[test]
fn a_whole_gang() {
    let roster = read(GANG.as_bytes()).unwrap();
    assert_eq!((roster.game(), roster.name(), roster.points()), ("necromunda", "Sump Rats", 275));
    let army = roster.army("ada", &[("plasma/low", "Plasma-gun (Low)")]).unwrap();
    let expected = r#"weapon ada.stub-gun "Stub gun": Short 6, Long 12, AccS +2, AccL -, Str 3, AP -, D 1, Ammo 4+, Plentiful, Sidearm
weapon ada.lasgun "Lasgun": Short 18, Long 24, AccS +1, AccL -, Str 3, AP -, D 1, Ammo 2+, Plentiful, Infra-sight
model ada.mother-rust "Gang Leader": M 5, WS 3+, BS 3+, S 3, T 3, W 2, I 4+, A 2, Ld 5+, Cl 6+, Wil 6+, Int 7+, Leader, Nerves of Steel, Eye Injury, Mesh Armour
model ada.tick "Ganger": M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Ld 7+, Cl 7+, Wil 7+, Int 7+, Respirator
model ada-2.tick "Juve": M 6, WS 5+, BS -, S 2, T 3, W 1, I 3+, A 1, Ld 9+, Cl 8+, Wil 9+, Int 8+, Juve
unit ada-mother-rust-1 "Mother Rust": ada, 1 ada.mother-rust with 2 ada.stub-gun and plasma
unit ada-tick-1 "Tick": ada, 1 ada.tick with ada.lasgun and ada.stub-gun
unit ada-tick-2 "Tick": ada, 1 ada-2.tick"#;
    assert_eq!(army.lines, expected.lines().collect::<Vec<_>>());
    assert!(army.missing_weapons.is_empty());
    let warnings = [
        r#""Mother Rust" has "Eye Injury", which the characteristics may not show"#,
        r#"fighter 4, "Old Gasket", is in recovery and left out"#,
        r#"fighter 5, "Wick", is dead and left out"#,
    ];
    assert_eq!(army.warnings, warnings);
}

#[test]
fn equipment_matches_a_name_or_a_printed_name() {
    let roster = read(GANG.as_bytes()).unwrap();
    for (known, carried) in [
        (&[("stubgun", "")][..], "stubgun"),
        (&[("bo.stub-gun", "Pistol")], "bo.stub-gun"),
        (&[("stub-gun/dumdum", "Dumdum rounds")], "stub-gun"),
        (&[("stub-gun", "Relic"), ("sg", "STUB-GUN")], "sg"),
    ] {
        let army = roster.army("ada", known).unwrap();
        let arms = format!("ada.lasgun and {carried}");
        assert_has(&army, &format!(r#"unit ada-tick-1 "Tick": ada, 1 ada.tick with {arms}"#));
        assert!(army.lines.iter().all(|line| !line.starts_with("weapon ada.stub-gun")));
    }
}

#[test]
fn a_rating_that_differs_from_the_costs_warns() {
    let army = read(GANG.replace("330", "340").as_bytes()).unwrap().army("ada", &[]).unwrap();
    assert_eq!(army.warnings[3], "the gang's rating is 340, but its living fighters cost 330");
}

#[test]
fn bad_fields_are_reported_with_their_place() {
    assert_refused(r#"{"gang": {}}"#, "gang.gangers: expected");
    assert_refused(
        GANG.replace("185", "lots"),
        r#"gangers[0].cost ("Mother Rust"): "lots" is not"#,
    );
    let many = GANG.replace(r#""qty": "2""#, r#""qty": "4000000000""#);
    assert_refused(many, r#"gangers[0].equipment[0] ("Mother Rust"): past the limit"#);
    let crowd = format!(r#"{{"gang": {{"gangers": [{}{{}}]}}}}"#, "{},".repeat(1_000));
    assert_refused(crowd, "limit of 1000 units");
}

/// A gang of fighters, each given as its name, type and equipment.
fn gang(fighters: &[(&str, &str, &[&str])]) -> provost_roster::Army {
    let fighter = |(name, kind, equipment): &(&str, &str, &[&str])| {
        format!(r#"{{"name": "{name}", "type": "{kind}", "equipment": {equipment:?}}}"#)
    };
    let fighters: Vec<String> = fighters.iter().map(fighter).collect();
    let file = format!(r#"{{"gang": {{"gangers": [{}]}}}}"#, fighters.join(","));
    read(file.as_bytes()).unwrap().army("ada", &[]).unwrap()
}

#[test]
fn ammunition_is_loaded_into_the_weapon_that_takes_it() {
    let equipment =
        ["Shotgun - Executioner", "Dum-Dum Ammo", "Shotgun - Solid/Scatter", "Stub Gun"];
    let army = gang(&[("Moss", "Gunner", &equipment)]);
    let weapons =
        army.lines.iter().filter_map(|line| line.strip_prefix("weapon ada.")?.split(' ').next());
    let expected = "shotgun/solid shotgun/scatter shotgun/executioner stub-gun stub-gun/dumdum";
    assert_eq!(weapons.collect::<Vec<_>>().join(" "), expected);
    assert_has(
        &army,
        r#"unit ada-moss-1 "Moss": ada, 1 ada.moss with ada.shotgun and ada.stub-gun"#,
    );
}

#[test]
fn a_weapon_that_the_armoury_lacks_is_blank() {
    let army = gang(&[("Moss", "Gunner", &["Heirloom Fowling Piece"])]);
    assert_has(&army, r#"weapon ada.heirloom-fowling-piece "Heirloom Fowling Piece":"#);
    assert_eq!(army.missing_weapons, ["Heirloom Fowling Piece"]);
}

#[test]
fn a_type_gives_its_rank() {
    let army = gang(&[("A", "Master of Shadow", &[]), ("B", "Shadow", &[]), ("C", "Ghost", &[])]);
    assert_has(&army, r#"model ada.a "Master of Shadow": Leader"#);
    assert_has(&army, r#"model ada.b "Shadow": Juve"#);
    assert_has(&army, r#"model ada.c "Ghost":"#);
}

#[test]
fn a_beast_has_an_owner_only_if_one_fighter_could_be_it() {
    let dog = ("Rust", "Cyber-mastiff", &[][..]);
    let owner = |name| (name, "Road Captain", &["Cyber-mastiff"][..]);
    let army = gang(&[dog, owner("Hask")]);
    assert_has(&army, r#"unit ada-rust-1 "Rust": ada, 1 ada.rust, Exotic Beast (ada-hask-1)"#);
    assert!(army.missing_weapons.is_empty());
    let army = gang(&[dog, owner("Hask"), owner("Tull")]);
    assert_has(&army, r#"unit ada-rust-1 "Rust": ada, 1 ada.rust"#);
}

#[test]
fn names_lose_their_html_entities() {
    let army = gang(&[("&quot;Ash&quot; &amp; O&#039;Dell &c", "Gunner", &[])]);
    assert_eq!(army.units[0].printed, "'Ash' & O'Dell &c");
}

#[test]
fn profiles_that_are_listed_apart_are_one_weapon() {
    let equipment = ["Sanction Pattern Mancatcher (melee)", "Sanction Pattern Mancatcher (ranged)"];
    let army = gang(&[("Moss", "Gunner", &equipment)]);
    assert!(army.lines.last().unwrap().ends_with("ada.moss with ada.sanction-pattern-mancatcher"));
}

#[test]
fn a_beast_has_the_rules_of_its_kind() {
    let army = gang(&[("Rust", "Hardcase Cyber-Mastiff", &[]), ("Tull", "Gunner", &[])]);
    let has_hardcase = |name: &str| {
        let model = format!("model ada.{name} ");
        army.lines.iter().any(|line| line.starts_with(&model) && line.contains(", Hardcase,"))
    };
    assert!(has_hardcase("rust") && !has_hardcase("tull"), "{:#?}", army.lines);
}

#[test]
fn an_enforcer_boltgun_takes_a_boltguns_penetrator_rounds() {
    let army = gang(&[("Hask", "Gunner", &["Enforcer Boltgun", "Penetrator Rounds-Boltgun"])]);
    assert_has(&army, r#"unit ada-hask-1 "Hask": ada, 1 ada.hask with ada.enforcer-boltgun"#);
}
