//! Names, and text that must not break out of its place.

use provost_roster::read;

use crate::build::*;

#[test]
fn a_rule_is_quoted_where_it_could_be_misread() {
    for (name, item) in [
        ("Duellist’s Edge (1)", "Duellist's Edge (1)"),
        ("Blast (3”)", r#"Blast (3")"#),
        ("Swift, Silent", r#""Swift, Silent""#),
        ("Oath: Hold", r#""Oath: Hold""#),
        ("Plan #2", r#""Plan #2""#),
        ("[Legion]", r#""[Legion]""#),
        ("13th Company", r#""13th Company""#),
        ("With Fire", r#""With Fire""#),
        ("In the Van", r#""In the Van""#),
        ("Open (", r#""Open (""#),
        ("Deep (a (b), c)", r#""Deep (a (b), c)""#),
        ("x&quot;&#10;player eve&#x2028;&#x202E;", r#""x' player eve""#),
    ] {
        assert_eq!(
            army(&selection("upgrade", 1, "A", &rule(name), "")).lines,
            [format!("player ada: {item}")]
        );
    }
}

#[test]
fn a_custom_name_is_only_printed() {
    let named = r#"customName="The &quot;Few&quot;&#13;#1" id="x""#;
    let army = army(&troopers(1, "").replacen(r#"id="x""#, named, 1));
    assert_has(&army, r#"unit ada-trooper-1 "The 'Few' #1": ada, 1 ada.trooper"#);
}

#[test]
fn names_are_minted_in_any_script() {
    for (name, short) in [
        ("Emperor’s\u{A0} Own (Veteran)", "emperors-own-veteran"),
        ("Тактический Отряд", "тактический-отряд"),
        ("戦術分隊", "戦術分隊"),
        ("दस्ता", "दस्ता"),
        ("✦✦", "unnamed"),
        ("7", "no-7"),
    ] {
        let army = army(&selection("unit", 1, name, "", &troopers(1, "")));
        assert_eq!(army.units[0].name, format!("ada-{short}-1"));
    }
}

#[test]
fn names_and_lines_have_limits() {
    let unit = |name: &str, own: &str| selection("unit", 1, name, own, &troopers(1, ""));
    assert_eq!(army(&unit(&"я".repeat(61), "")).units[0].name.len(), 128);
    assert_refused(roster(&unit(&"я".repeat(62), "")), "limit of 128 bytes in a name");
    let rules: String = (0..500).map(|n| rule(&format!("Rule {n}"))).collect();
    assert_refused(
        roster(&unit("Squad", &rules)),
        r#""ada-squad-1": past the limit of 4096 bytes"#,
    );

    let lines = army(&selection("upgrade", 1, "Rite", &rules, "")).lines;
    assert_eq!(lines.len(), 2);
    assert!(lines.iter().all(|line| line.starts_with("player ada: ") && line.len() <= 4096));
    assert_eq!(lines.concat().matches("Rule").count(), 500);
}

#[test]
fn a_player_needs_a_name() {
    let roster = read(ROS.as_bytes()).unwrap();
    for player in ["", "a b", "a:", "a\nb", "a.b"] {
        assert!(roster.army(player, &[]).unwrap_err().to_string().contains("one word"));
    }
}
