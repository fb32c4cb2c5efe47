use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use provost_log::{Kind, Log, open, seal};
use provost_notation::{decode, lines, parse, show, token_spans};

/// Everything that the lexer treats specially.
const PIECES: &[&str] = &[
    " ",
    " ",
    " ",
    "\t",
    "\u{a0}",
    "\n",
    "\r\n",
    "\u{2028}",
    "\nhit:",
    "\n=>",
    "\nmeta k:",
    "\ngo ",
    "unit",
    "meta",
    "a",
    "é",
    "李",
    "1",
    "7",
    "７",
    "?",
    "\"",
    "\"",
    "7\"",
    "“",
    "”",
    "″",
    "«",
    "„",
    "'",
    "’",
    "''",
    "(",
    ")",
    "[",
    "]",
    ":",
    "：",
    ",",
    "#",
    ">",
    "-",
    "–",
    "=",
    "→",
    "⇒",
    "@",
    "\\",
    "\u{301}",
    "\u{338}",
    "\u{200b}",
    "\u{200d}",
    "\u{feff}",
    "\u{37e}",
    "\u{7}",
];

fn texts() -> impl Strategy<Value = String> {
    prop_oneof![
        9 => vec(select(PIECES), 0..60).prop_map(|pieces| format!("go\n{}", pieces.concat())),
        1 => vec(any::<char>(), 0..60).prop_map(String::from_iter),
    ]
}

fn events(log: &Log) -> Vec<(Kind, u32, Vec<&str>)> {
    let spelt = |words: &[_]| words.iter().map(|&word| log.text(word)).collect();
    log.events().map(|event| (event.kind, event.line, spelt(event.words))).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn text_survives_sealing_and_showing(text in texts()) {
        let (log, _) = parse(&text);
        let shown = show(&open(&seal(&log, &[]).unwrap()).unwrap().log);
        let (again, errors) = parse(&shown);
        prop_assert_eq!(errors, []);
        prop_assert_eq!(events(&again), events(&log));
    }

    #[test]
    fn spans_lie_in_their_lines(text in texts()) {
        let (log, errors) = parse(&text);
        let lines: Vec<_> = lines(&text).collect();
        for error in errors {
            prop_assert!(lines[error.line as usize - 1].get(error.span).is_some());
        }
        for event in log.events().filter(|event| event.kind != Kind::Note) {
            let line = lines[event.line as usize - 1];
            let spans = token_spans(line);
            prop_assert_eq!(spans.len(), event.words.len());
            prop_assert!(spans.into_iter().all(|span| line.get(span).is_some_and(|s| !s.is_empty())));
        }
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes in vec(any::<u8>(), 0..12)) {
        let errors = decode(&bytes).map_or_else(|error| vec![error], |text| parse(&text).1);
        prop_assert!(errors.iter().all(|error| error.line >= 1));
    }
}
