//! Holding one build's output against another's.

use serde_json::Value;

/// What a command did.
#[derive(Clone)]
pub struct Answer {
    pub question: &'static str,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub text: String,
    pub errors: String,
}

impl Answer {
    fn exits(&self, due: Option<i32>) -> Result<(), String> {
        let Answer { question, code, errors, .. } = self;
        let shown = |code: Option<i32>| code.map_or("a signal".into(), |it| format!("exit {it}"));
        if *code == due {
            return Ok(());
        }
        let (code, due) = (shown(*code), shown(due));
        Err(format!("`provost {question}` ended with {code}, not {due}\n{errors}"))
    }
}

/// Two builds that fail alike prove nothing, so the host's answers must be good ones.
pub fn check(answers: &[Answer], codes: &[i32]) -> Result<(), String> {
    answers.iter().zip(codes).try_for_each(|(answer, &code)| answer.exits(Some(code)))
}

/// Fails at the first line that differs.
pub fn same(due: &[Answer], found: &[Answer]) -> Result<(), String> {
    for (due, found) in due.iter().zip(found) {
        found.exits(due.code)?;
        let [here, there] = [due, found].map(|it| it.text.lines().chain(["nothing more"]));
        if let Some((here, there)) = here.zip(there).find(|(here, there)| here != there) {
            let question = due.question;
            return Err(format!("`provost {question}` differs\n   here: {here}\n  there: {there}"));
        }
    }
    Ok(())
}

/// How much the answers hold.
pub fn tally(answers: &[Answer]) -> String {
    let objects = |command: &str| -> Vec<Value> {
        let answers = answers.iter().filter(|it| it.question.starts_with(command));
        answers.flat_map(|it| it.text.lines()).flat_map(serde_json::from_str).collect()
    };
    let hashes = objects("hash");
    let heads = hashes.iter().filter(|it| it["head"].is_string()).count();
    let states: usize = hashes.iter().filter_map(|it| it["each"].as_array()).map(Vec::len).sum();
    format!("{heads} heads, {states} state hashes, {} verdicts", objects("verify").len())
}

#[test]
fn another_line_a_lost_line_and_a_crash_are_each_a_difference() {
    let answer = |code, text: &str| {
        [Answer { question: "hash", code, text: text.into(), errors: String::new() }]
    };
    let due = answer(Some(0), "a\nb\n");
    assert_eq!(same(&due, &due), Ok(()));
    for (found, why) in [
        (answer(Some(0), "a\nc\n"), "there: c"),
        (answer(Some(0), "a\n"), "there: nothing more"),
        (answer(Some(0), "a\nb\nc\n"), "here: nothing more"),
        (answer(None, "a\nb\n"), "a signal, not exit 0"),
    ] {
        assert!(same(&due, &found).unwrap_err().contains(why), "{why}");
    }
}
