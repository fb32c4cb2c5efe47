//! Small rosters, put together in the tests.

use provost_roster::{Army, read};

pub const ROS: &str = include_str!("../../../../fixtures/rosters/ash-patrol.ros");
pub const JSON: &str = include_str!("../../../../fixtures/rosters/ash-patrol.json");
pub const GANG: &str = include_str!("../../../../fixtures/rosters/sump-rats.json");

pub fn roster(selections: &str) -> String {
    format!(
        r#"<roster gameSystemId="sys-9fe4-1dc3-b7c2-73cf"><forces><force>
        <selections>{selections}</selections></force></forces></roster>"#
    )
}

/// `own` is its rules and profiles, `below` its selections.
pub fn selection(kind: &str, number: u64, name: &str, own: &str, below: &str) -> String {
    format!(
        r#"<selection id="x" type="{kind}" number="{number}" name="{name}">{own}
        <selections>{below}</selections></selection>"#
    )
}

pub fn rule(name: &str) -> String {
    format!(r#"<rules><rule name="{name}"/></rules>"#)
}

/// `columns` reads `HEADING=VALUE|HEADING=VALUE`.
pub fn profile(kind: &str, name: &str, columns: &str) -> String {
    let columns: String = (columns.split('|').filter_map(|column| column.split_once('=')))
        .map(|(name, value)| format!(r#"<characteristic name="{name}">{value}</characteristic>"#))
        .collect();
    format!(
        r#"<profiles><profile id="p" typeName="{kind}" name="{name}">
        <characteristics>{columns}</characteristics></profile></profiles>"#
    )
}

pub fn gun(name: &str) -> String {
    profile("Ranged Weapon", name, "R=24|Special Rules=-")
}

pub fn troopers(number: u64, below: &str) -> String {
    selection(
        "model",
        number,
        "Trooper",
        &profile("Profile", "Trooper", "Type=Infantry|M=7"),
        below,
    )
}

pub fn squad(below: &str) -> String {
    selection("unit", 1, "Squad", "", below)
}

pub fn army(selections: &str) -> Army {
    read(roster(selections).as_bytes()).unwrap().army("ada", &[]).unwrap()
}

#[track_caller]
pub fn assert_has(army: &Army, line: &str) {
    assert!(army.lines.iter().any(|l| l == line), "no {line} in\n{}", army.lines.join("\n"));
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, expected: &str) {
    let army = read(file.as_ref()).and_then(|roster| roster.army("ada", &[]));
    let error = army.unwrap_err().to_string();
    assert!(error.contains(expected), "no {expected:?} in {error:?}");
}
