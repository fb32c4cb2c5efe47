use provost_log::{Kind, Log, limits};
use provost_notation::{decode, lines, parse, show, show_event, token_spans};

fn events(log: &Log) -> Vec<(u32, Kind, String)> {
    let joined = |words: &[_]| words.iter().map(|&w| log.text(w)).collect::<Vec<_>>().join("|");
    log.events().map(|event| (event.line, event.kind, joined(event.words))).collect()
}

#[track_caller]
fn reads(line: &str, kind: Kind, words: &str) {
    let (log, errors) = parse(&format!("act\n{line}"));
    assert_eq!(errors, []);
    assert_eq!(events(&log)[1], (2, kind, words.into()));
    assert_eq!(events(&parse(&show(&log)).0), events(&log));
}

#[test]
fn the_kind_shows_from_the_shape() {
    reads("WEAPON gun: R 24", Kind::Setup, "WEAPON|gun|:|R|24");
    reads("ruleset extends x", Kind::Setup, "ruleset|extends|x");
    reads("terrain: difficult", Kind::Detail, "terrain|:|difficult");
    reads("meta : a b", Kind::Detail, "meta|:|a|b");
    reads("save:", Kind::Detail, "save|:");
    reads("hit [a: 3", Kind::Detail, "hit|[|a|:|3");
    reads(r#"say "a: #b" (c: d) [e: f] @x"#, Kind::Action, r#"say|"a: #b"|(c: d)|[|e|:|f|]|@x"#);
    for arrow in ["=>", "-> ", "→", " ⇒ ", "–>"] {
        reads(&format!("{arrow}a lost 1"), Kind::Outcome, "a|lost|1");
    }
}

#[test]
fn what_phones_type_is_made_plain() {
    reads("\u{feff}hit：\u{a0}６，\t5\u{200b}\u{200e}", Kind::Detail, "hit|:|6|,|5");
    reads("a–b —1 −2 ‑3 ada’s e\u{301}", Kind::Action, "a-b|-1|-2|-3|ada's|é");
    reads("می\u{200c}رود \u{200d} a\u{200d}", Kind::Action, "می\u{200c}رود|a");
    reads("x 1\" 2″ 3” 4'' 5’’ 1,5", Kind::Action, r#"x|1"|2"|3"|4"|5"|1|,|5"#);
    reads("x “a” „b“ «c»", Kind::Action, r#"x|"a"|"b"|"c""#);
}

#[test]
fn a_quote_after_a_digit_closes_unless_a_later_one_must() {
    reads(r#"x "moved 7" too far""#, Kind::Action, r#"x|"moved 7" too far""#);
    reads(r#"x "moved 7" too far" # not 6""#, Kind::Action, r#"x|"moved 7" too far""#);
    reads(r#"x "Squad 2" "Squad 3""#, Kind::Action, r#"x|"Squad 2"|"Squad 3""#);
    reads(r#"weapon w "Mk 2": R 18""#, Kind::Setup, r#"weapon|w|"Mk 2"|:|R|18""#);
    reads(r#"x "7″ not 6""#, Kind::Action, r#"x|"7" not 6""#);
}

#[test]
fn a_file_name_stays_as_typed() {
    reads(r#"army a "C:\Ada’s – 2\""#, Kind::Setup, r#"army|a|"C:\Ada’s – 2\""#);
}

#[test]
fn a_bracket_group_is_one_token() {
    reads("x Shred(5+) ( A,   B ) (3”)", Kind::Action, r#"x|Shred|(5+)|(A, B)|(3")"#);
    reads("x Breaching (6+ , Pistol", Kind::Action, "x|Breaching|(6+|,|Pistol");
    reads("x (6+, Shred (5+), (a # b)", Kind::Action, "x|(6+|,|Shred|(5+)|,|(a");
}

#[test]
fn a_reroll_is_one_token_in_a_detail_alone() {
    reads("hit: 1>4 1 > 4 1->4 1→4 ? >2> 3", Kind::Detail, "hit|:|1>4|1>4|1>4|1>4|?>2>3");
    reads("weapon w2: R >30-45, 1 > 4", Kind::Setup, "weapon|w2|:|R|>30-45|,|1|>|4");
}

#[test]
fn a_meta_value_is_free_text() {
    reads("Meta title:  A: b, \"c (d  # e", Kind::Setup, "Meta|title|:|A: b, \"c (d");
    reads("meta title: \"Game #3\" # e", Kind::Setup, "meta|title|:|\"Game #3\"");
    reads("meta title: ", Kind::Setup, "meta|title|:");
}

#[test]
fn comments_are_notes() {
    let expected = [
        (1, Kind::Note, " a b".into()),
        (2, Kind::Action, "x".into()),
        (2, Kind::Note, "\"c".into()),
        (3, Kind::Note, String::new()),
    ];
    assert_eq!(events(&parse("# a\u{1b}b \nx#\"c\n#").0), expected);
}

#[test]
fn every_line_end_counts_once() {
    let split: Vec<_> = lines("a\r\nb\rc\n\nd\u{85}e\u{2028}f\u{2029}").collect();
    assert_eq!(split, ["a", "b", "c", "", "d", "e", "f"]);
}

#[test]
fn every_error_is_reported_and_the_rest_is_kept() {
    let text = "hit: 1\n=> a\nsay \"a\n hit: 2\nplayer p\ngo\n: 3\na: 1 b: 2\n=>\nk: \u{7}\nk: 4";
    let (log, errors) = parse(text);
    let found: Vec<_> = errors.iter().map(|e| (e.line, e.span.clone(), &*e.message)).collect();
    let expected = [
        (1, 0..4, "this detail has no action above it"),
        (2, 0..2, "this outcome has no action above it"),
        (3, 4..5, "this quote is never closed"),
        (7, 0..1, "this detail has no key before its colon"),
        (8, 6..7, "a second colon in one detail"),
        (9, 0..2, "this outcome claims nothing"),
        (10, 3..4, "a control character, U+0007"),
    ];
    assert_eq!(found, expected);
    assert_eq!(log.events().map(|event| event.line).collect::<Vec<_>>(), [5, 6, 11]);
}

#[test]
fn a_limit_stops_the_reading() {
    let stops = |text: String, line, limit: limits::Limit| {
        let last = parse(&text).1.pop().unwrap();
        assert_eq!((last.line, last.message), (line, limit.to_string()));
    };
    stops(format!("a\n{}\n:", "a".repeat(4097)), 2, limits::LINE_BYTES);
    stops("a\n".repeat(200_002), 200_001, limits::EVENTS);
    stops(":\n".repeat(200_002), 200_001, limits::EVENTS);
    stops("\n".repeat((16 << 20) + 1), 1, limits::FILE_BYTES);
    assert!(decode(&vec![b'a'; (16 << 20) + 1]).unwrap_err().message.contains("limit"));
}

#[test]
fn spans_point_into_the_raw_line() {
    let typed = |line: &'static str| -> Vec<_> {
        token_spans(line).into_iter().map(|span| &line[span]).collect()
    };
    assert_eq!(typed("  hit：６ 1 → 4 # x"), ["hit", "：", "６", "1 → 4"]);
    assert_eq!(typed("→a “b c” 3''"), ["a", "“b c”", "3''"]);
    assert_eq!(typed(" # x "), [" x"]);
}

#[test]
fn show_keeps_lines_and_moves_embedded_events_last() {
    let (mut log, _) = parse("army a \"f\"\n\n\ngo#x\nhit [a]:1,2\n->ok");
    log.push(Kind::Embedded, 1, ["unit", "u", ":", "a"]).unwrap();
    let expected = "army a \"f\"\n\n\ngo  #x\n  hit [a]: 1, 2\n  => ok\n\
                    # Copied in from army lists and the ruleset\nunit u: a\n";
    assert_eq!(show(&log), expected);
}

#[test]
fn a_line_at_the_limit_is_shown_within_it() {
    reads(
        &format!("hi:{}6", "6,".repeat(2046)),
        Kind::Detail,
        &format!("hi|:|{}6", "6|,|".repeat(2046)),
    );
}

#[test]
fn crafted_words_add_no_line_or_control_character() {
    let mut log = Log::default();
    log.push(Kind::Action, 1, ["a\nb\u{1b}[0m\u{2028}\u{202e}"]).unwrap();
    assert_eq!(show(&log), "a?b?[0m??\n");
    assert_eq!(show_event(&log, log.events().next().unwrap()), "a?b?[0m??");
}

#[test]
fn text_is_decoded_from_what_editors_save() {
    let text = "player Zoë “李”\r\n";
    for marked in [text.to_string(), format!("\u{feff}{text}")] {
        let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), text);
        }
    }
    assert_eq!(decode(b"player Zo\xeb \x93Z\x94\x85").unwrap(), "player Zoë “Z”…");
    assert_eq!(decode(b"").unwrap(), "");
}

#[test]
fn junk_and_damaged_text_are_refused() {
    for junk in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &[0; 64], b"PK\x03\x04\x14\0\0\0\x08\0"] {
        assert!(decode(junk).unwrap_err().message.contains("binary"), "{junk:?}");
    }
    let error = decode(b"player Zo\xc3\xab\n\xc3 is cut").unwrap_err();
    assert_eq!((error.line, &*error.message), (2, "this line isn't valid UTF-8"));
}
