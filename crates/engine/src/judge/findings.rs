//! Putting the kept branch of an action into words.

use crate::evidence::{Body, slice};
use crate::muster::PlayerId;
use crate::play::{Code, Cx, Excuse, Fault, Guess, Lack, Note, NoteKind, Source, Spot, Step};
use crate::problem::{Place, Problem, nearest};
use crate::report::{Cause, Explanation, Finding, FindingKind, Remark, StepKind};
use crate::rule::{RuleId, key, log_rules};
use crate::ruleset::Changed;
use crate::say;
use crate::script::Question;

/// The action's findings, or the problem that makes it unreadable.
pub(crate) fn findings(cx: &Cx, is_play: bool) -> Result<Vec<Finding>, Problem> {
    let run = &cx.run;
    let mut all: Vec<Finding> =
        cx.header.questions.iter().map(|asked| of_question(cx, asked)).collect();
    for fault in &run.faults {
        // One mistake may be met once for each group of models.
        let finding = of_fault(cx, fault)?;
        let is_told =
            |other: &Finding| (other.place, &other.message) == (finding.place, &finding.message);
        if !all.iter().any(is_told) {
            all.push(finding);
        }
    }
    // A claim that nothing could make true is a breach, whatever else is missing.
    let is_impossible =
        run.faults.iter().any(|fault| fault.accuses() && fault.place.line != cx.header.line);
    // A question says all that there is to say, and what is missing says more than which of its
    // values a branch happened to take.
    let weight = |note: &Note| (note.kind.is_question(), !note.kind.is_open());
    let heaviest = run.notes.iter().map(weight).max();
    for note in run.notes.iter().filter(|note| Some(weight(note)) == heaviest) {
        let finding = of_note(cx, note);
        let is_asked = note.kind == NoteKind::Inferred && !all.is_empty();
        let is_told = is_asked || all.iter().any(|other| other.message == finding.message);
        if !is_told && (!is_impossible || note.kind.is_question()) {
            all.push(finding);
        }
    }
    let is_accepted = all.iter().all(|finding| finding.kind == FindingKind::Unchecked);
    let is_modelled = cx.header.signature.is_some();
    if is_play && is_modelled && is_accepted && cx.has_unimplemented() {
        all.extend(cx.rules_passed_over().into_iter().map(|source| passed_over(cx, source)));
    }
    Ok(all)
}

fn finding(
    cx: &Cx,
    kind: FindingKind,
    cause: Cause,
    (rule, place): (RuleId, Place),
    message: String,
) -> Finding {
    Finding {
        kind,
        cause,
        player: None,
        place,
        action: cx.header.line,
        rule,
        involved: Vec::new(),
        message,
        working: Vec::new(),
        notes: Vec::new(),
    }
}

fn name(cx: &Cx, player: Option<PlayerId>) -> Option<String> {
    player.map(|player| cx.muster[player].name.clone())
}

fn of_question(cx: &Cx, question: &Question) -> Finding {
    let (cause, rule, Problem { place, message, help }) = match question {
        Question::Unread(problem) => (Cause::Unread, log_rules::UNKNOWN, problem.clone()),
        Question::Unfounded(problem) => (Cause::Unfounded, log_rules::FACTS, problem.clone()),
    };
    Finding {
        player: name(cx, cx.stated_by(place).or(cx.header.player)),
        notes: help.into_iter().collect(),
        ..finding(cx, FindingKind::Query, cause, (rule, place), message)
    }
}

fn of_fault(cx: &Cx, fault: &Fault) -> Result<Finding, Problem> {
    let (mut said, help) = (fault.say.render(cx.muster), fault.hint.map(str::to_owned));
    let mut notes = Vec::new();
    if cx.search.established.iter().any(|known| known.key == fault.key && known.varies) {
        let claim = cx.header.claims.iter().find(|claim| claim.0 == fault.place);
        // After an unchecked action no reading is likelier than another, so none gives its figure.
        said = match claim.filter(|_| fault.code == Code::Claim && !cx.run.notes.is_empty()) {
            Some(&(_, claim)) => cx.impossibility(claim).render(cx.muster),
            None => format!("on the likeliest reading, {said}"),
        };
        notes
            .push("other readings of the log give other figures, and none of them fits".to_owned());
    }
    let (kind, cause, message) = match (fault.code, fault.excuse) {
        (Code::Input, _) => {
            return Err(Problem { place: fault.place, message: fault.say.render(cx.muster), help });
        }
        (Code::Unfounded, _) => (FindingKind::Query, Cause::Unfounded, said),
        (Code::Omitted, None) => {
            (FindingKind::Query, Cause::LeftOut, format!("{said}; was that agreed?"))
        }
        (_, None) => (FindingKind::Breach, Cause::Broken, said),
        (_, Some(Excuse::Rule(source))) => {
            notes.extend(misspelling(cx, source));
            let rule = cx.name_of(source);
            (
                FindingKind::Query,
                Cause::Unimplemented(rule.to_owned()),
                format!("{said}; does {rule} change that?"),
            )
        }
        (_, Some(Excuse::Guess(guess))) => {
            let (cause, question, advice) = match guess {
                Guess::Side => (
                    Cause::LeftOut,
                    "is a `turn` line missing above it, so that it means the other side's unit",
                    "add that line, or write the name in full; or add `complete` if nothing is missing",
                ),
                Guess::Weapon => (
                    Cause::NoFact,
                    "which weapons were used",
                    "no one weapon fits; add `with WEAPON`, or a line for each",
                ),
                Guess::Gaps => (
                    Cause::FarFetched,
                    "does something left out of the log explain it",
                    "it rests on how the table stood, which was worked out across the log's gaps",
                ),
                Guess::NothingLeftOut if cx.muster.complete => (
                    Cause::TooMany,
                    "does something that is no longer known of the table explain it",
                    "there is too much to try; say how the table stands, with a `state` or `place` line",
                ),
                Guess::NothingLeftOut => (
                    Cause::TooMany,
                    "does something left out of the log explain it",
                    "there is too much to try; if the log leaves nothing out, add the line `complete`",
                ),
            };
            notes.push(advice.to_owned());
            (FindingKind::Query, cause, format!("{said}; {question}?"))
        }
        (_, Some(Excuse::Field(field, since))) => {
            let but_for = unknown_since(cx, field, since);
            (
                FindingKind::Unchecked,
                Cause::Earlier,
                format!("would be a breach but for {but_for}: {said}"),
            )
        }
    };
    notes.extend(help);
    Ok(Finding {
        player: name(cx, fault.player).filter(|_| kind != FindingKind::Unchecked),
        involved: involved(cx, fault.rule),
        working: working(cx, fault),
        notes,
        ..finding(cx, kind, cause, (fault.rule, fault.place), message)
    })
}

fn of_note(cx: &Cx, note: &Note) -> Finding {
    let said = note.say.render(cx.muster);
    let (cause, message) = match note.kind {
        NoteKind::Excused(source) => {
            let rule = cx.name_of(source);
            (Cause::Unimplemented(rule.to_owned()), format!("{said}; did {rule} change that?"))
        }
        NoteKind::Inferred => (
            Cause::FarFetched,
            format!("{said}, which was worked out across gaps in the log; how did it stand?"),
        ),
        NoteKind::FarFetched => (Cause::FarFetched, format!("{said}; is that what happened?")),
        NoteKind::Open => (Cause::Earlier, said),
        NoteKind::Unstated => (Cause::NoFact, said),
        NoteKind::Assumed(Lack::Fact) => (Cause::LeftOut, said),
        NoteKind::Assumed(lack) | NoteKind::Invented(lack) => (cause_of(lack), said),
    };
    let is_question = note.kind.is_question();
    let kind = if is_question { FindingKind::Query } else { FindingKind::Unchecked };
    let plain = cx.search.plain_fault.filter(|_| is_question);
    let message = match plain {
        Some(fault) => format!("as the log stands, {}; {message}", fault.say.render(cx.muster)),
        None => message,
    };
    Finding {
        player: name(cx, plain.map_or(cx.header.player, |fault| fault.player))
            .filter(|_| is_question),
        involved: involved(cx, note.rule),
        notes: note.hint.into_iter().map(str::to_owned).collect(),
        ..finding(cx, kind, cause, (note.rule, note.place), message)
    }
}

fn cause_of(lack: Lack) -> Cause {
    match lack {
        Lack::Dice => Cause::NoDice,
        Lack::Faces => Cause::NoFaces,
        Lack::Fact => Cause::NoFact,
        Lack::Characteristic => Cause::NoCharacteristic,
        Lack::Action => Cause::LeftOut,
        Lack::Outcome => Cause::Earlier,
        Lack::Detail => Cause::TooMany,
        Lack::Procedure => Cause::NotModelled,
    }
}

fn passed_over(cx: &Cx, source: Source) -> Finding {
    let rule = cx.name_of(source);
    let (cause, message) = (
        Cause::Unimplemented(rule.to_owned()),
        match cx.is_in_no_army(source) {
            true => format!(
                "this player's army doesn't have {rule}; to have it applied, add it to a `player` or `unit` line"
            ),
            false => format!("{}, and can bear on this", cx.shortfall_of(source)),
        },
    );
    Finding {
        notes: misspelling(cx, source).into_iter().collect(),
        ..finding(cx, FindingKind::Unchecked, cause, (log_rules::UNKNOWN, cx.here()), message)
    }
}

pub(crate) fn explanation(cx: &Cx) -> Explanation {
    let steps =
        &cx.run.steps[..cx.run.marks.invented.unwrap_or(usize::MAX).min(cx.run.steps.len())];
    Explanation {
        line: cx.header.line,
        last_line: cx.header.last_line,
        whole: cx.run.notes.is_empty() && cx.header.questions.is_empty(),
        steps: steps.iter().map(|step| remark(cx, step)).collect(),
    }
}

/// The steps before a fault that a judge needs in order to follow it.
fn working(cx: &Cx, fault: &Fault) -> Vec<Remark> {
    let known = fault.steps.min(cx.run.marks.invented.unwrap_or(usize::MAX));
    let steps = cx.run.steps.iter().take(known).filter(|step| step.kind != StepKind::Idle);
    let mut remarks: Vec<Remark> = steps.map(|step| remark(cx, step)).collect();
    // Where single dice are pointed out, the summary of their pool would only crowd them.
    let line_of = |it: &Remark| it.place.map(|place| place.line);
    let pointed: Vec<_> =
        remarks.iter().filter(|step| !step.kind.is_pool()).filter_map(line_of).collect();
    remarks.retain(|it| match (it.kind, line_of(it)) {
        (kind, Some(line)) if kind.is_pool() => !pointed.contains(&line),
        (StepKind::Die, None) => false,
        _ => true,
    });
    remarks.dedup();
    remarks
}

fn remark(cx: &Cx, step: &Step) -> Remark {
    let matching = |index: usize, wanted: &dyn Fn(u8) -> bool| {
        let detail = &cx.details[index];
        let Body::Faces { faces, .. } = &detail.body else { return detail.place };
        let faces = slice(&cx.evidence.faces, faces);
        let Some(first) = faces.iter().position(|die| wanted(die.face)) else {
            return detail.place;
        };
        let run = faces[first..].iter().take_while(|die| wanted(die.face)).count();
        let last = cx.place_of(index, &faces[first + run - 1]);
        Place { from: faces[first].word, ..last }
    };
    let place = match step.spot {
        Spot::Nowhere => None,
        Spot::Word(place) => Some(place),
        Spot::Pool(index) => Some(cx.details[index].place),
        Spot::AtLeast(index, least) => Some(matching(index, &|face| face >= least)),
        Spot::AtMost(index, most) => Some(matching(index, &|face| face <= most)),
    };
    Remark { kind: step.kind, rule: step.rule, place, text: step.say.render(cx.muster) }
}

fn involved(cx: &Cx, broken: RuleId) -> Vec<RuleId> {
    let held = cx.rules_in_play();
    let traced =
        cx.run.steps.iter().filter(|it| matches!(it.kind, StepKind::Fired | StepKind::Idle));
    let mut all: Vec<RuleId> = held.into_iter().chain(traced.map(|it| it.rule)).collect();
    all.extend(&cx.run.causes);
    all.sort_unstable();
    all.dedup();
    all.retain(|&rule| rule != broken);
    all
}

fn unknown_since(cx: &Cx, field: u32, since: u32) -> String {
    let (owner, name) = cx.describe(field);
    say!("{} ({}) being unknown since line {}", owner, name, since as i32).render(cx.muster)
}

/// A hint, if a rule that excuses a fault looks like a slip for a name that the game knows.
fn misspelling(cx: &Cx, source: Source) -> Option<String> {
    let (game, name) = (cx.muster.ruleset.game, cx.name_of(source).split(" (").next()?);
    let written = key(name);
    if cx.muster.ruleset.named(&written).is_some() {
        return None;
    }
    let stats = [Changed::Model, Changed::Weapon].into_iter().flat_map(|of| game.stats(of));
    let stats = stats.filter(|_| matches!(source, Source::Profile(_)));
    let rules = cx.muster.ruleset.rules().filter(|rule| rule.is_special());
    let mut known: Vec<(String, &str)> =
        stats.copied().chain(rules.map(|rule| rule.slug())).map(|name| (key(name), name)).collect();
    // `Sv` is as near to `S` as to `SAV`, but people shorten names more often than they add to them.
    known.sort_by_key(|it| std::cmp::Reverse(it.0.len()));
    let near = nearest(&written, known.iter().map(|it| it.0.as_str()))?;
    let is_slip = near != written;
    let (_, meant) = known.iter().find(|it| is_slip && it.0 == near)?;
    Some(format!("`{name}` isn't known; did you mean `{meant}`?"))
}
