//! The verdict, what it rests on, and the findings.

use maud::{Markup, html};
use provost_audit::{Finding, Verdict};

use super::story::{GRAVEST_FIRST, Story};
use crate::layout::{prose, verdict};
use crate::{Grounds, count};

/// Any more are folded away, so that the game itself stays in reach.
const MOST_LISTED: usize = 6;

pub fn card(grounds: &Grounds, story: &Story) -> Markup {
    let (audit, found) = (story.audit, grounds.findings());
    let meaning = match audit.verdict {
        Verdict::Legal if audit.replay.complete => {
            "Every action was checked, and no breach stands."
        }
        Verdict::Legal => {
            "Every logged action was checked, and no breach stands. The log is partial, so this says \
             nothing of what it leaves out."
        }
        Verdict::Illegal => {
            "As logged, a rule was broken, and no judge waived it. That doesn't show that anybody meant to."
        }
        _ if audit.replay.checked == 0 => {
            "No action could be checked. That is held against nobody."
        }
        _ => {
            "No breach was found, but not everything could be checked. That is held against nobody."
        }
    };
    html! {
        section #verdict class={ "banner " (audit.verdict) } {
            div {
                h2 { (audit.verdict) }
                @if !found.is_empty() { p.lead { (found) } }
                p { (meaning) }
            }
            dl {
                @for (label, text) in grounds.rows() { dt { (label) } dd { (prose(&text)) } }
                @if let Some(player) = &audit.replay.conceded { dt { "conceded" } dd { (player) } }
            }
        }
    }
}

pub fn findings(story: &Story) -> Markup {
    let of_kind = |kind| story.audit.findings.iter().filter(move |it| it.kind == kind);
    let all: Vec<&Finding> = GRAVEST_FIRST.into_iter().flat_map(of_kind).collect();
    let (first, rest) = all.split_at(all.len().min(MOST_LISTED));
    let list = |findings: &[&Finding]| {
        html! {
            @for it in findings {
                @if story.has_scene(it.action) {
                    a href={ "#L" (it.action) } {
                        (verdict(&it.kind.to_string()))
                        span { (prose(&it.message)) }
                        small { "line " (it.place.line) " · " (story.source.words(it.action)) }
                    }
                } @else {
                    (finding(story, it))
                }
            }
        }
    };
    html! {
        @if !all.is_empty() {
            section #findings {
                h2 { "Findings" }
                div.sheet {
                    (list(first))
                    @if !rest.is_empty() {
                        details { summary { (count(rest.len(), "more finding")) } (list(rest)) }
                    }
                }
            }
        }
    }
}

/// One finding in full.
pub fn finding(story: &Story, finding: &Finding) -> Markup {
    let rule = story.game.ruleset().game().rules.iter().find(|it| it.id == finding.rule);
    html! {
        div class={ "finding " (finding.kind) } {
            p { b { (finding.kind) ", line " (finding.place.line) ": " } (prose(&finding.message)) }
            @for note in &finding.notes { p.faint { (prose(note)) } }
            p.faint {
                code { (finding.rule) }
                @if let Some(revision) = finding.revision { " (" (revision) ")" }
                @if let Some(rule) = rule { ": " (prose(rule.summary)) " Source: " (rule.source) }
            }
        }
    }
}
