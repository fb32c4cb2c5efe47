//! Limits on a log's file, and on the ruleset files that it names.

use provost_log::{Role, SigningKey};

use crate::desk::{Desk, LEGAL, at_strength_six};

const FILE_BYTES: usize = 16 << 20;
const HEADER_BYTES: usize = 6;
const CHECKPOINT_BYTES: usize = HEADER_BYTES + 32;

fn sealed(text: &str) -> Vec<u8> {
    provost_log::seal(&provost_notation::parse(text).0, &[]).unwrap()
}

fn record(kind: u8, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u32).to_le_bytes();
    let check = length.iter().fold(!kind, |check, byte| check ^ byte);
    [&[kind][..], &length, &[check], body].concat()
}

/// The file with one more record, which Provost might refuse to write.
fn extended(file: &[u8], kind: u8, body: &[u8]) -> Vec<u8> {
    let file = [file, &record(kind, body)].concat();
    [&file[..], &record(0x02, blake3::hash(&file).as_bytes())].concat()
}

#[test]
fn the_size_of_text() {
    let limit = "16777216 bytes in a log file";
    let mut text = LEGAL.to_owned() + &format!("#{}\n", "x".repeat(4000)).repeat(4200);
    text.truncate(FILE_BYTES);
    let desk = Desk::with(&text);
    desk.capped("verify a.game").exits(0).says("a.game: legal");
    desk.write("a.game", text + "x");
    desk.capped("verify a.game").stops_at(limit);
    desk.capped("verify - < a.game").stops_at(limit);
    desk.capped("seal a.game -o a.replay").stops_at(limit);
    desk.write("line", "x".repeat(FILE_BYTES + 1));
    desk.capped("record a.replay < line").stops_at(limit);
}

#[test]
fn the_size_of_a_sealed_file() {
    let (limit, start) = ("16777216 bytes in a log file", sealed(LEGAL));
    let room = FILE_BYTES - start.len() - HEADER_BYTES - CHECKPOINT_BYTES;
    let (desk, full) = (Desk::new(), extended(&start, 0xf0, &vec![0; room]));
    assert_eq!(full.len(), FILE_BYTES);
    desk.write("a.replay", &full);
    desk.capped("verify a.replay").exits(0).says("a.replay: legal");

    desk.keys(&["kit"]);
    desk.capped("sign a.replay --key kit --as kit").stops_at(limit);
    desk.write("more", "time\n");
    desk.capped("record a.replay < more").stops_at(limit);
    assert!(desk.read("a.replay") == full);

    desk.write("a.replay", extended(&start, 0xf0, &vec![0; room + 1]));
    desk.capped("verify a.replay").stops_at(limit);
}

#[test]
fn a_sealed_line() {
    let word =
        |bytes: u16| [&[1, 0xfb][..], &bytes.to_le_bytes(), &vec![b'x'; bytes.into()]].concat();
    let desk = Desk::new();
    desk.write("a.replay", extended(&sealed(LEGAL), 0x03, &word(4096)));
    desk.capped("verify a.replay").exits(0);
    desk.write("a.replay", extended(&sealed(LEGAL), 0x03, &word(4097)));
    desk.capped("verify a.replay").stops_at("4096 bytes in a line");
}

#[test]
fn events() {
    let limit = "200000 events in a log";
    let text = LEGAL.to_owned() + &"#\n".repeat(200_000 - 15);
    let (desk, full) = (Desk::with(&text), sealed(&text));
    desk.write("a.replay", &full);
    desk.capped("verify a.game a.replay").exits(0).says("2 legal");
    // Sealing adds the ruleset's events.
    desk.capped("seal a.game -o b.replay").stops_at(limit);
    desk.write("more", "time\n");
    desk.capped("record a.replay < more").stops_at(limit);
    assert!(desk.read("a.replay") == full);

    desk.write("a.game", text + "#\n");
    desk.capped("verify a.game").stops_at(limit);
    let one_note = [&[1, 5, 0xfc][..], &300_000_u32.to_le_bytes(), &[0]].concat();
    desk.write("a.replay", extended(&full, 0x04, &one_note));
    desk.capped("verify a.replay").stops_at(limit);
}

#[test]
fn signatures() {
    let (desk, key) = (Desk::new(), SigningKey::generate().unwrap());
    let sign = |file: Vec<u8>, _| provost_log::sign(&file, &key, Role::Judge, "jo").unwrap();
    let before = (0..63).fold(sealed(LEGAL), sign);
    desk.write("a.replay", &before);
    desk.keys(&["kit"]);
    desk.capped("sign a.replay --key kit --as kit").exits(0);
    desk.capped("verify a.replay").exits(0);

    let full = desk.read("a.replay");
    desk.capped("sign a.replay --key kit --as noor").stops_at("64 signatures");
    assert!(desk.read("a.replay") == full);
    let last = &full[before.len() + HEADER_BYTES..full.len() - CHECKPOINT_BYTES];
    desk.write("a.replay", extended(&full, 0x82, last));
    desk.capped("verify a.replay").stops_at("64 signatures");
}

#[test]
fn a_signers_name() {
    let desk = Desk::new();
    desk.write("a.replay", sealed(LEGAL));
    desk.keys(&["jo"]);
    let sign = |bytes| desk.capped(&format!("sign a.replay --key jo --as {}", "x".repeat(bytes)));
    sign(128).exits(0);
    sign(129).stops_at("128 bytes in a name");
}

#[test]
fn files_that_extend_each_other() {
    let (desk, limit) = (Desk::with(at_strength_six()), "8 ruleset files");
    desk.write("rules/1.toml", "extends = 'heresy-3'\nweapons.Carbine.RS = 6");
    for depth in 2..=9 {
        desk.write(&format!("rules/{depth}.toml"), format!("extends = '{}.toml'", depth - 1));
    }
    desk.write("loop.toml", "extends = 'loop.toml'");
    desk.capped("verify a.game --rules rules/8.toml").exits(0);
    desk.capped("verify a.game --rules rules/9.toml").stops_at(limit);
    desk.capped("verify a.game --rules loop.toml").stops_at(limit);
    desk.capped("simulate rules/9.toml -o out").stops_at(limit);

    desk.write("a.game", at_strength_six().replace("heresy-3", "rules/8.toml"));
    desk.capped("seal a.game -o a.replay").exits(0);
    desk.capped("verify a.replay").exits(0);
    desk.write("a.game", at_strength_six().replace("heresy-3", "rules/9.toml"));
    desk.capped("seal a.game -o b.replay").stops_at(limit);
}

#[test]
fn the_size_of_a_ruleset_file() {
    let (desk, start) = (Desk::with(LEGAL), "extends = 'heresy-3' #");
    let padded = |bytes: usize| start.to_owned() + &"x".repeat(bytes - start.len());
    desk.write("house.toml", padded(1 << 20));
    desk.capped("verify a.game --rules house.toml").exits(0);
    desk.write("house.toml", padded((1 << 20) + 1));
    desk.capped("verify a.game --rules house.toml").stops_at("1048576 bytes in a ruleset file");
}
