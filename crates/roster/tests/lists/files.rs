//! Formats, refusals and limits.

use std::io::{Cursor, Write};

use provost_roster::read;

use crate::build::*;

fn zip(entries: &[(impl AsRef<str>, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    for (name, content) in entries {
        zip.start_file(name.as_ref(), options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_encoding_gives_the_same_army() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let mut streamed = zip::ZipWriter::new_stream(Vec::new());
    streamed.start_file("a.ros", zip::write::SimpleFileOptions::default()).unwrap();
    streamed.write_all(ROS.as_bytes()).unwrap();
    let files: [Vec<u8>; 9] = [
        JSON.into(),
        JSON.replace(r#""$text": "24""#, r#""$text": 24"#).into(),
        format!("\u{FEFF}{ROS}").into(),
        utf16(&format!("\u{FEFF}{ROS}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{JSON}"), u16::to_be_bytes),
        utf16(ROS, u16::to_le_bytes),
        zip(&[("notes.txt", b"hello"), ("any name", ROS.as_bytes())]),
        zip(&[("index.xml", b"<a/>"), ("list.json", JSON.as_bytes())]),
        streamed.finish().unwrap().into_inner(),
    ];
    let army = |file: &[u8]| read(file).unwrap().army("ada", &[]).unwrap();
    for file in files {
        assert_eq!(army(&file), army(ROS.as_bytes()));
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    for (file, what) in [
        (r#"<roster gameSystemId="28d4-bd2e-4858-ece6"/>"#, "Horus Heresy 2nd edition"),
        (r#"<roster gameSystemId="ca571888-56a9-c58e-ddaf-54f4713538bc"/>"#, "Heresy 1st edition"),
        (r#"{"roster":{"gameSystemId":"1","gameSystemName":"Frog Wars"}}"#, r#"for "Frog Wars""#),
        (r#"<roster battleScribeVersion="1.14b"/>"#, "old layout of BattleScribe 1.14b"),
        (r#"<catalogue name="Legions"/>"#, r#"BSData catalogue "Legions""#),
        (r#"{"catalogue":{"name":"Legions"}}"#, r#"BSData catalogue "Legions""#),
        (r#"{"gameSystem":{"name":"Heresy"}}"#, "BSData game-system file"),
        (r#"{"roster":{"forces":{"force":[]}}}"#, "third-party converter"),
        (r#"{"roster":{"forces":[{"force":[]}]}}"#, "third-party converter"),
        (r#"{"roster":{"$":{"name":"a"}}}"#, "third-party converter"),
        (r#"{"characters":[],"core":[]}"#, "Old World Builder"),
        ("<!DOCTYPE html><html></html>", "a web page"),
        ("[]", "JSON with neither"),
        ("10 Legionaries", "neither XML, JSON nor a zip"),
        (" \n", "an empty file"),
    ] {
        assert_refused(file, what);
    }
}

#[test]
fn damage_is_reported_with_its_place() {
    assert_refused("<roster>\n  <a></b>", "line 2, column 6: bad XML");
    assert_refused("<roster><forces>", r#"ends inside "forces""#);
    assert_refused("<a/><b/>", "line 1, column 5: bad XML: a second root");
    assert_refused("<a>&x;</a>", r#"unknown entity "x""#);
    assert_refused("{\n\"roster\": }", "line 2 column 11");
    assert_refused(r#"{"roster":{"forces":[{"selections":3}]}}"#, "roster.forces[0].selections");
    assert_refused(b"<a>\x81", "byte 3: not UTF-8");
    assert_refused(b"\xFF\xFE<\0\0\xD8", "byte 4: not UTF-8 or UTF-16");
    assert_refused(ROS.replace(r#"number="8""#, r#"number="-8""#), r#""-8" is not a count"#);
    assert_refused(ROS.replace(r#"value="60""#, r#"value="NaN""#), r#""NaN" is not a cost"#);
    assert_refused(zip(&[("a.ros", b"<a/>"), ("b.ros", b"<a/>")]), r#"both "a.ros" and "b.ros""#);
    assert_refused(zip(&[("a.txt", b"hello")]), "no XML or JSON in it");
}

#[test]
fn a_file_cut_short_is_refused() {
    let archive = zip(&[("a.ros", ROS.as_bytes())]);
    for file in [ROS.trim().as_bytes(), JSON.trim().as_bytes(), GANG.trim().as_bytes(), &archive] {
        for length in (0..file.len()).step_by(97) {
            assert!(read(&file[..length]).is_err(), "cut at {length}");
        }
    }
}

#[test]
fn a_dtd_is_refused() {
    let file = r#"<!DOCTYPE roster [<!ENTITY a "aaaa">]><roster name="&a;"/>"#;
    assert_refused(file, "line 1, column 1: an army list may have no DTD");
}

#[test]
fn a_zip_has_at_most_64_entries() {
    let archive = |entries: usize| {
        let content = |index| if index == 0 { ROS.as_bytes() } else { b"" };
        zip(&(0..entries).map(|index| (index.to_string(), content(index))).collect::<Vec<_>>())
    };
    assert_eq!(read(&archive(64)).unwrap().points(), 265);
    assert_refused(archive(65), "limit of 64 zip entries");
}

#[test]
fn size_is_counted_as_inflated_over_all_entries() {
    let half = vec![b'x'; (16 << 20) + 1];
    assert_refused(zip(&[("a", &half), ("b", &half)]), r#"zip entry "b": past the limit"#);
    assert_refused(half.repeat(2), "limit of 33554432 bytes in an army list");
}

#[test]
fn nesting_stops_at_64() {
    let xml = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
    assert_refused(xml(64), "XML whose root");
    assert_refused(xml(65), "column 193: past the limit of 64 levels");
    let json = |depth| "[".repeat(depth) + r#""[\"[""# + &"]".repeat(depth);
    assert_refused(json(64), "JSON with neither");
    assert_refused(json(65), "column 65: past the limit of 64 levels");
    assert_refused(format!("[{}[]]", "[],".repeat(1_000_000)), "limit of 1000000 elements");
}

#[test]
fn counts_are_bounded() {
    assert_eq!(army(&squad(&troopers(5_000, ""))).units[0].models, 5_000);
    assert_refused(roster(&squad(&troopers(2_501, "").repeat(2))), "limit of 5000 models");
    let horde = roster(&squad(&troopers(4_000_000_000, "")));
    assert_refused(horde, r#"selection "Trooper" (id "x"): past the limit of 5000 models"#);
    assert_eq!(army(&troopers(1, "").repeat(1_000)).units.len(), 1_000);
    assert_refused(roster(&troopers(1, "").repeat(1_001)), "limit of 1000 units");
    assert_refused(roster(&selection("unit", u64::MAX, "Squad", "", "")), "limit of 1000 units");
    let guns = selection("upgrade", u64::MAX, "Two guns", &gun("Gun"), "");
    assert_refused(roster(&troopers(1, &guns)), "limit of 1000000 for a number");
}
