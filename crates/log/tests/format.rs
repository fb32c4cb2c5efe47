use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use provost_log::{Kind, Log, OpenError, StateMark, is_sealed, limits, open, seal};

/// Builds a file from `docs/format.md`, with none of the crate's code. Checkpoints get their hash.
fn craft(version: u8, records: &[(u8, &[u8])]) -> Vec<u8> {
    let mut file = vec![0x89, b'P', b'R', b'V', 0x0d, 0x0a, 0x1a, 0x0a, version, 0];
    for &(kind, body) in records {
        let hash = blake3::hash(&file);
        let body = if matches!(kind, 1 | 2) { hash.as_bytes() } else { body };
        let [a, b, c, d] = (body.len() as u32).to_le_bytes();
        file.extend([kind, a, b, c, d, 0xff ^ kind ^ a ^ b ^ c ^ d]);
        file.extend(body);
    }
    file
}

const CHECKPOINT: (u8, &[u8]) = (1, &[]);
const CLOSING: (u8, &[u8]) = (2, &[]);
const WORD: (u8, &[u8]) = (3, b"\x01\x04time");
const ACTION: (u8, &[u8]) = (4, &[1, 2, 7, 1, 0]);

fn mark(events: usize) -> StateMark {
    StateMark { events, scheme: 1, hash: [0xab; 32] }
}

fn events(log: &Log) -> Vec<(Kind, u32, Vec<&str>)> {
    let spelt = |words: &[_]| words.iter().map(|&word| log.text(word)).collect();
    log.events().map(|event| (event.kind, event.line, spelt(event.words))).collect()
}

#[test]
fn the_documented_example_is_what_seal_writes() {
    let mut log = Log::default();
    log.push(Kind::Setup, 1, ["player", "bo"]).unwrap();
    log.push(Kind::Action, 3, ["concede", "bo"]).unwrap();
    let file = seal(&log, &[mark(2)]).unwrap();

    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/format.md");
    let page = std::fs::read_to_string(page).unwrap();
    let dump = page.split("```hex").nth(1).unwrap().split("```").next().unwrap();
    let pairs = dump.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    assert_eq!(file, pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect::<Vec<_>>());

    let sealed = open(&file).unwrap();
    assert_eq!(sealed.length, 91);
    assert!(page.contains(blake3::Hash::from(sealed.head).to_hex().as_str()));
}

#[test]
fn damage_is_placed_after_the_last_good_checkpoint() {
    let mut file = craft(1, &[WORD, ACTION, CHECKPOINT, (4, &[1, 2, 9, 1, 0]), CLOSING]);
    let turn_end = 10 + 12 + 11 + 38;
    let cut = OpenError::Truncated { intact_bytes: turn_end, after_line: 7 };
    assert_eq!(open(&file[..turn_end]).unwrap_err(), cut);
    file[turn_end + 8] = 8;
    assert_eq!(open(&file).unwrap_err(), OpenError::Altered { checkpoint: 2, after_line: 7 });
}

#[test]
fn a_signature_leaves_the_head_and_anything_else_moves_it() {
    let head = |more: &[(u8, &[u8])]| {
        let sealed = open(&craft(1, &[&[WORD, ACTION, CLOSING], more].concat())).unwrap();
        (sealed.head, sealed.length)
    };
    assert_eq!(head(&[(0x82, b"signed"), CLOSING, CLOSING]), head(&[]));
    assert_ne!(head(&[(0xf0, b"skipped"), CLOSING]), head(&[]));
    assert_ne!(head(&[(0x82, b"signed"), CLOSING, ACTION, CLOSING]), head(&[]));
}

#[test]
fn intact_files_of_a_later_format_need_a_newer_reader() {
    let version = OpenError::Newer { what: "format version", number: 2 };
    assert_eq!(open(&craft(2, &[CLOSING])).unwrap_err(), version);
    let kind = OpenError::Newer { what: "record kind", number: 0x70 };
    assert_eq!(open(&craft(1, &[(0x70, b""), CLOSING])).unwrap_err(), kind);
}

#[test]
fn bad_content_under_good_hashes_is_malformed() {
    let bad: [(u8, &[u8]); 9] = [
        (3, b"\x01\x01\xff"),
        (3, b"\x01\xfd\0\0\0\0\0\x40\0\0"),
        (3, b"\xfc\xff\xff\xff\xff"),
        (4, &[1, 2, 7, 1, 0, 0]),
        (4, &[1, 2, 7, 1, 1]),
        (4, &[1, 6, 7, 1, 0]),
        (4, &[1, 2, 0, 1, 0]),
        (4, &[2, 2, 7, 0, 2, 6, 0]),
        (0x81, &[1, 2, 3]),
    ];
    for record in bad {
        let error = open(&craft(1, &[WORD, record, CLOSING])).unwrap_err();
        assert!(matches!(error, OpenError::Malformed { offset: 22, .. }), "{record:?}: {error}");
    }
    assert!(matches!(open(&craft(0, &[CLOSING])), Err(OpenError::Malformed { .. })));
}

#[test]
fn limits_hold_on_reading() {
    let past = |records: &[(u8, &[u8])]| match open(&craft(1, &[records, &[CLOSING]].concat())) {
        Err(OpenError::Limit(limit)) => limit.what,
        other => panic!("{:?}", other.err()),
    };
    let many = [&[252, 0x41, 0x0d, 3, 0], &*[5, 1, 0].repeat(200_001)].concat();
    assert_eq!(past(&[(4, &many)]), limits::EVENTS.what);
    let long_line = [&[1, 2, 1, 251, 1, 4][..], &[0; 1025]].concat();
    assert_eq!(past(&[WORD, (4, &long_line)]), limits::LINE_BYTES.what);
    assert_eq!(past(&[(4, &[1, 5, 252, 0, 0, 0, 1, 0])]), "bytes in a log as text");
    assert_eq!(past(&[(0x82, &[][..]); 65]), limits::SIGNATURES.what);
    assert_eq!(open(&vec![0; (16 << 20) + 1]).unwrap_err(), limits::FILE_BYTES.into());
}

#[test]
fn limits_hold_on_writing() {
    let past = |lines: &[u32], word: &str, marks: &[StateMark]| {
        let mut log = Log::default();
        lines.iter().for_each(|&line| log.push(Kind::Action, line, [word]).unwrap());
        seal(&log, marks).unwrap_err().what
    };
    assert_eq!(past(&[1], &"a".repeat(4097), &[]), limits::LINE_BYTES.what);
    assert_eq!(past(&[1; 4096], &"a".repeat(4096), &[]), "bytes in a log as text");
    assert_eq!(past(&[u32::MAX], "a", &[]), "bytes in a log as text");
    assert_eq!(past(&[2, 1], "a", &[]), "events out of line order");
    assert_eq!(past(&[1], "a", &[mark(2)]), "events before a state hash");
    assert_eq!(past(&[1], "a", &vec![mark(1); 220_000]), limits::FILE_BYTES.what);
}

#[test]
fn an_opened_log_goes_on_with_the_same_words() {
    let mut log = open(&craft(1, &[WORD, ACTION, CLOSING])).unwrap().log;
    log.push(Kind::Action, 8, ["up", "time", "up"]).unwrap();
    assert_eq!(log.words().collect::<Vec<_>>(), ["time", "up"]);
}

#[test]
fn text_is_not_taken_for_a_sealed_file() {
    assert!(!is_sealed(b""));
    for other in [&b"g"[..], b"game heresy-3\r\n", b"\x89PNG\r\n\x1a\n"] {
        assert_eq!(open(other).unwrap_err(), OpenError::NotSealed);
    }
}

fn games() -> impl Strategy<Value = (Log, Vec<StateMark>)> {
    use Kind::*;
    let kind = proptest::sample::select(vec![Setup, Embedded, Action, Detail, Outcome, Note]);
    vec((kind, 0..200u32, vec("[a-c]|\\PC{0,5}", 0..5), 0..4u8), 0..8).prop_map(|drawn| {
        let (mut log, mut marks, mut line) = (Log::default(), Vec::new(), 1);
        for (kind, step, words, turn) in drawn {
            line += step;
            let at = if kind == Embedded { step } else { line };
            log.push(kind, at, words.iter().map(String::as_str)).unwrap();
            marks.extend((turn == 0).then(|| mark(log.events().len())));
        }
        (log, marks)
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_log_survives_sealing((log, marks) in games()) {
        let file = seal(&log, &marks).unwrap();
        let sealed = open(&file).unwrap();
        prop_assert_eq!(events(&sealed.log), events(&log));
        prop_assert_eq!(&sealed.marks, &marks);
        prop_assert_eq!(sealed.length, file.len() - 38);
        prop_assert_eq!(blake3::hash(&file[..sealed.length]), sealed.head);
        prop_assert_eq!(seal(&sealed.log, &marks).unwrap(), file);
    }

    #[test]
    fn every_changed_byte_is_altered((log, marks) in games(), mask in 1..=255u8) {
        let file = seal(&log, &marks).unwrap();
        // 3 turns a closing checkpoint's kind into a plain one's.
        for (at, mask) in (0..file.len()).flat_map(|at| [(at, mask), (at, 3), (at, 0x80)]) {
            let mut changed = file.clone();
            changed[at] ^= mask;
            let altered = matches!(open(&changed), Err(OpenError::Altered { .. }));
            prop_assert!(altered && is_sealed(&changed), "byte {}", at);
        }
    }

    #[test]
    fn every_cut_is_truncated((log, marks) in games()) {
        let file = seal(&log, &marks).unwrap();
        for length in 0..file.len() {
            let truncated = matches!(open(&file[..length]), Err(OpenError::Truncated { .. }));
            prop_assert!(truncated && is_sealed(&file[..length.max(1)]), "length {}", length);
        }
    }

    #[test]
    fn appended_bytes_do_not_verify((log, marks) in games(), tail in vec(any::<u8>(), 1..50)) {
        let error = open(&[seal(&log, &marks).unwrap(), tail].concat()).unwrap_err();
        let damaged = matches!(error, OpenError::Altered { .. } | OpenError::Truncated { .. });
        prop_assert!(damaged);
    }

    #[test]
    fn any_content_under_good_hashes_is_read_or_refused(
        bodies in vec(vec(prop_oneof![4 => 0..4u8, 1 => any::<u8>()], 0..12), 50),
    ) {
        for (body, kind) in bodies.iter().flat_map(|body| [3, 4, 0x81].map(|kind| (body, kind))) {
            let result = open(&craft(1, &[WORD, (kind, body), CLOSING]));
            let judged = matches!(result, Ok(_) | Err(OpenError::Malformed { .. } | OpenError::Limit(_)));
            prop_assert!(judged);
        }
    }
}
