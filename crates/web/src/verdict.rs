//! A game's verdict, in the words of `provost verify`.

use std::path::Path;

use provost_audit::{Audit, Diagnostic, Game, Head, Refusal, load, same_name, setup};
use provost_engine::Watch;
use provost_log::{Kind, limits};
use provost_recorder::guide::{Labels, Remark};
use provost_recorder::{Recorder, signing};
use provost_report::{Answer, Grounds, Length};
use serde::Serialize;

use crate::file::{File, Folder};

/// A page with more than this of either would be no use, and slow.
const MOST_FINDINGS: usize = 500;
const MOST_ACTIONS: usize = 3_000;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Verdict {
    /// `legal`, `unproven`, `queried` or `illegal`.
    pub verdict: String,
    /// "1 breach, 2 unchecked".
    pub counts: String,
    /// The actions that were checked, and all that were played.
    pub checked: (usize, usize),
    /// What it rests on: each a label, which may be empty, and a sentence.
    pub grounds: Vec<(String, String)>,
    /// The breaches and the queries.
    pub faults: Vec<Remark>,
    /// The other findings, summed up by cause.
    pub summaries: Vec<String>,
    pub actions: Vec<Action>,
    pub players: Vec<Signer>,
    /// The signatures over all of it.
    pub signatures: Vec<Signature>,
    pub is_sealed: bool,
    /// For text, the head that sealing would give. A game in progress has none.
    pub head: Option<String>,
    pub state_hash: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Action {
    pub line: u32,
    /// Its own line, and those under it.
    pub lines: Vec<String>,
    /// Whether a correction or a ruling has taken it back.
    pub is_withdrawn: bool,
    pub findings: Vec<Remark>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Signer {
    pub name: String,
    pub label: String,
    /// In the stated result.
    pub score: Option<i32>,
    pub has_signed: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Signature {
    pub name: String,
    pub fingerprint: String,
    /// Why it doesn't count, if it doesn't.
    pub doubt: Option<String>,
    /// To carry it to another copy.
    pub code: String,
}

fn opened(file: &File, beside: &[File]) -> Result<(Game, Audit), Refusal> {
    let bytes = file.bytes.read()?;
    limits::FILE_BYTES.check(bytes.len())?;
    let game = load(&bytes, Path::new(&file.name), &Folder(beside))?;
    let audit = game.verify(&Watch::default())?;
    Ok((game, audit))
}

pub fn verify(file: &File, beside: &[File]) -> Result<Verdict, Refusal> {
    let (game, audit) = opened(file, beside)?;
    let head = game.head().map_or_else(|| game.seal().map(|sealed| sealed.head), |own| Ok(own.0));
    Ok(Verdict {
        head: head.ok().map(|head| head.to_string()),
        ..Verdict::of(&game, &audit, &Labels::default())
    })
}

pub fn report(file: &File, beside: &[File]) -> Result<String, Refusal> {
    let (game, audit) = &opened(file, beside)?;
    provost_report::game_page(&Grounds { game, audit, matched: false, replaced: false })
}

pub fn so_far(recorder: &Recorder) -> Result<Verdict, Refusal> {
    let judged = recorder.game().zip(recorder.audit());
    let (game, audit) = judged.ok_or_else(|| Diagnostic::new("nothing is logged"))?;
    let mut verdict = Verdict::of(game, audit, &recorder.labels()?);
    verdict.grounds.retain(|(label, _)| !["file", "head"].contains(&&**label));
    Ok(verdict)
}

impl Verdict {
    fn of(game: &Game, audit: &Audit, labels: &Labels) -> Verdict {
        let (grounds, answer) =
            (Grounds { game, audit, matched: false, replaced: false }, Answer::of(audit));
        let faults = answer.breaches.iter().chain(&answer.queries).take(MOST_FINDINGS);
        let left_out = (!answer.left_out.is_empty()).then(|| answer.left_out_summary());
        let groups =
            answer.groups.iter().map(|group| format!("{}: {}", group.kind, group.summary()));
        let signature = |own: &provost_log::Signature| Signature {
            name: own.name.clone(),
            fingerprint: own.key.fingerprint(),
            doubt: game.doubt(own),
            code: signing::code(own),
        };
        Verdict {
            verdict: audit.verdict.to_string(),
            counts: grounds.findings(),
            checked: (audit.replay.checked, audit.replay.actions),
            grounds: grounds
                .rows(Length::Short)
                .into_iter()
                .map(|(label, text)| (label.to_owned(), text))
                .collect(),
            faults: faults.map(|finding| Remark::of(finding, labels)).collect(),
            summaries: left_out.into_iter().chain(groups).collect(),
            actions: actions(game, audit, labels),
            players: game.players().into_iter().map(|name| signer(game, audit, name)).collect(),
            signatures: game
                .signatures()
                .iter()
                .filter(|own| own.is_final)
                .map(signature)
                .collect(),
            is_sealed: game.head().is_some(),
            head: None,
            state_hash: Head(audit.replay.state_hash).to_string(),
        }
    }
}

fn signer(game: &Game, audit: &Audit, name: &str) -> Signer {
    let shown = setup::lines(game.log(), "player").find_map(|line| match line.words[1..] {
        [own, shown, ..] if same_name(own, name) && shown.starts_with('"') => {
            Some(setup::unquoted(shown))
        }
        _ => None,
    });
    Signer {
        name: name.to_owned(),
        label: shown.unwrap_or(name).to_owned(),
        score: audit.replay.result.iter().find(|own| same_name(&own.0, name)).map(|own| own.1),
        has_signed: game.signed().iter().any(|own| same_name(own, name)),
    }
}

fn actions(game: &Game, audit: &Audit, labels: &Labels) -> Vec<Action> {
    let (source, replay) = (game.source(), &audit.replay);
    let action = |line: u32| {
        let texts = source.action(line).map(|line| source.line(line).trim());
        let texts = texts.filter(|text| !text.is_empty() && !text.starts_with("dice "));
        let own = audit.findings.iter().filter(|finding| finding.action == line);
        Action {
            line,
            lines: texts.map(|text| labels.prose(text)).collect(),
            is_withdrawn: replay.interventions.iter().any(|change| change.replaced == Some(line))
                || replay.taken_back.iter().any(|taken| taken.0 == line),
            findings: own.take(MOST_FINDINGS).map(|finding| Remark::of(finding, labels)).collect(),
        }
    };
    let all = game.log().events().filter(|event| event.kind == Kind::Action);
    all.take(MOST_ACTIONS).map(|event| action(event.line)).collect()
}
