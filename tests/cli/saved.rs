//! Files as people save and paste them.

use crate::desk::{Desk, Run};

/// Each way of saving a text that leaves its meaning alone.
fn copies(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut copies = vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|c| u8::try_from(c).expect("a sample is in Latin-1")).collect(),
    ];
    let fenced = format!("```text\n{text}\n```\n");
    copies.extend(
        [marked, text.replace('\n', "\r\n"), text.replace('\n', "\r"), fenced].map(Vec::from),
    );
    copies
}

/// Holds each copy of a demo file, and each retyping of it, to the clean file's result.
fn check(desk: &Desk, file: &str, args: &str, retypings: &[&[(&str, &str)]]) {
    let result = |run: Run| (run.code, run.out);
    let (text, clean) = (desk.text(file), result(desk.run(args)));
    assert!(clean.0 < 2 && !clean.1.is_empty());
    let retyped = retypings.iter().map(|changes| {
        let typed = changes.iter().fold(text.clone(), |text, it| text.replace(it.0, it.1));
        assert_ne!(typed, text);
        typed.into_bytes()
    });
    for copy in copies(&text).into_iter().chain(retyped) {
        desk.write(file, &copy);
        assert_eq!(result(desk.run(args)), clean, "{}", String::from_utf8_lossy(&copy));
    }
    desk.write(file, text);
}

const TOML: &[&[(&str, &str)]] =
    &[&[(" = ", "\u{a0}=\u{a0}")], &[("= \"", "= “"), ("\"\n", "”\n")]];

#[test]
fn a_log() {
    let desk = Desk::new();
    desk.write("a.game", crate::desk::LEGAL.replace("noor", "zoë"));
    check(&desk, "a.game", "verify a.game", &[&[(" ", "\u{a0}")], &[("=>", "→"), ("hit", "HIT")]]);
}

#[test]
fn a_ruleset_file() {
    check(&Desk::demo(), "house.toml", "verify round2.game --rules house.toml", TOML);
}

#[test]
fn an_army_list() {
    let desk = Desk::new();
    desk.copy_roster("sump-rats.json", "gang.json");
    desk.write("gang.json", desk.text("gang.json").replace("Sump Rats", "Égouts"));
    check(&desk, "gang.json", "import gang.json", &[&[(": 3,", ": 3.0,"), (": 1,", ": 1e0,")]]);
}

#[test]
fn an_event() {
    let desk = Desk::demo();
    check(&desk, "event/event.toml", "event standings event", TOML);
    let sheet: &[&[_]] =
        &[&[("14", "１４"), ("2,eli", "２,ｅｌｉ")], &[("score2\n", "score2\n-,,-,,-\n")]];
    check(&desk, "event/results.csv", "event standings event", sheet);
    desk.write("event/results.csv", desk.text("event/results.csv") + "1E+00,ada,1,bo,2\n");
    desk.run("event standings event").exits(2).complains("write a whole number from 1");
}
