//! Limits on army lists, for every command that reads one.

use std::fs::File;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::desk::Desk;

const ARMY_BYTES: usize = 32 << 20;
const LOG: &str = "game heresy-3\nplayer kit\narmy kit \"list\"\n";

fn roster(selections: &str) -> String {
    let force = format!("<forces><force><selections>{selections}</selections></force></forces>");
    format!("<roster gameSystemId='sys-9fe4-1dc3-b7c2-73cf'>{force}</roster>")
}

fn troopers(number: usize) -> String {
    format!("<selection type='model' name='Trooper' number='{number}'/>")
}

/// A roster, and these other entries.
fn zipped(others: &[&[u8]]) -> Vec<u8> {
    let (mut zip, list) = (ZipWriter::new(Cursor::new(Vec::new())), roster(&troopers(1)));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (number, content) in [list.as_bytes()].iter().chain(others).enumerate() {
        zip.start_file(number.to_string(), options.compression_level(Some(1))).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn is_refused(list: impl AsRef<[u8]>, why: &str) {
    let desk = Desk::with(LOG);
    desk.write("list", list);
    for command in ["import list", "seal a.game -o out", "simulate heresy-3 --army list -o out"] {
        desk.capped(command).exits(2).complains(why);
    }
    assert!(!desk.path("out").exists());
}

#[track_caller]
fn check<T: AsRef<[u8]>>(most: usize, what: &str, list: impl Fn(usize) -> T) {
    let desk = Desk::new();
    desk.write("list", list(most));
    desk.capped("import list").exits(0).says("unit me-");
    is_refused(list(most + 1), &format!("past the limit of {most} {what}"));
}

#[test]
fn zip_entries() {
    check(64, "zip entries", |entries| zipped(&vec![&b""[..]; entries - 1]));
}

#[test]
fn size_as_inflated() {
    let list = roster(&troopers(1)).len();
    let (desk, padding) = (Desk::new(), vec![b'x'; ARMY_BYTES - list]);
    desk.write("list", zipped(&[&padding]));
    desk.capped("import list").exits(0).says("unit me-");
    // Packing it twice would be slow.
    let file = File::options().read(true).write(true).open(desk.path("list")).unwrap();
    let mut zip = ZipWriter::new_append(file).unwrap();
    zip.start_file("more", SimpleFileOptions::default()).unwrap();
    zip.write_all(b"x").unwrap();
    zip.finish().unwrap();
    desk.capped("import list").stops_at("33554432 bytes in an army list");
}

#[test]
fn size_of_the_file() {
    is_refused(vec![b'x'; ARMY_BYTES + 1], "past the limit of 33554432 bytes in an army list");
}

#[test]
fn depth() {
    let xml = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
    check(64, "levels of nesting", |depth| roster(&(troopers(1) + &xml(depth - 4))));
    let json = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let gang = r#""gang": {"gangers": [{"name": "Vex"}]}"#;
    check(64, "levels of nesting", |depth| format!(r#"{{{gang}, "a": {}}}"#, json(depth - 1)));
}

#[test]
fn no_dtd() {
    let list = format!("<!DOCTYPE roster [<!ENTITY a 'b'>]>{}", roster(&troopers(1)));
    is_refused(list, "an army list may have no DTD");
}

#[test]
fn units_and_models() {
    check(1000, "units", |units| roster(&troopers(1).repeat(units)));
    check(5000, "models", |models| roster(&troopers(models)));
}

#[test]
fn two_armies_count_together() {
    let desk = Desk::with(format!("{LOG}player noor\narmy noor \"list\"\n"));
    desk.write("list", roster(&troopers(2500)));
    desk.capped("seal a.game -o a.replay").exits(0);
    desk.write("list", roster(&troopers(2501)));
    desk.capped("seal a.game -o b.replay").stops_at("5000 models");
    desk.capped("simulate heresy-3 --army list --army list -o out").stops_at("5000 models");
}

/// A model with these attributes, and this inside it.
fn model(attributes: &str, inside: &str) -> String {
    roster(&format!("<selection type='model' {attributes}>{inside}</selection>"))
}

#[test]
fn what_one_selection_holds() {
    let many = |tag: &str, count| format!("<{tag} hidden='true'/>").repeat(count);
    check(1000, "rules in a selection", |count| model("", &many("rule", count)));
    check(1000, "profiles in a selection", |count| model("", &many("profile", count)));
    let profile = |count| format!("<profile>{}</profile>", many("characteristic", count));
    check(64, "characteristics in a profile", |count| model("", &profile(count)));
}

#[test]
fn a_huge_name_in_many_warnings_is_cut_short() {
    let hidden = super::lines(999, |it| format!("<rule hidden='true' name='{it}'/>"));
    let upgrade =
        format!("<selection name='{}'>{hidden}<rule name='A'/></selection>", "x".repeat(2 << 20));
    let desk = Desk::new();
    desk.write("list", model("name='Vex'", &upgrade));
    let run = desk.capped("import list").exits(0).says("1 unit, 1 model");
    assert_eq!(run.err.matches(&format!("in \"{}...\" is hidden", "x".repeat(77))).count(), 999);
}
