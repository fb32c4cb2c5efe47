//! Refusing the verbs, keys and claims that no rule would read.

use provost_audit::Diagnostic;
use provost_engine::Cause;
use provost_notation::token_spans;

use crate::recorder::Judged;
use crate::staging::Line;

const UNMODELLED: &str = "for play that Provost doesn't model, type `other` and any words; under \
                          an action, `using: NAME` names a card or an ability, and `note: TEXT` is text";

/// The game, unless one of these lines has a word that can't be read.
pub(crate) fn refuse(judged: Judged, lines: &[Line]) -> Result<Judged, Box<Diagnostic>> {
    for finding in judged.audit.findings.iter().filter(|finding| finding.cause == Cause::Unread) {
        let place = finding.place;
        let Ok(index) = lines.binary_search_by_key(&place.line, |line| line.0) else { continue };
        let text = &lines[index].1;
        let spans = token_spans(text);
        let words = spans.get(place.from.into()..usize::from(place.to).min(spans.len()));
        let ends = words.and_then(|words| words.first().zip(words.last()));
        let span = ends.map_or(0..text.len(), |(first, last)| first.start..last.end);
        let (mut error, advice) =
            (Diagnostic::new(&finding.message), finding.notes.first().cloned());
        // The finding on a verb has its own advice: the verb that was meant, or else `other`.
        (error.note, error.help) = match place.line == finding.action && place.from == 0 {
            true => (None, advice),
            false => (advice, Some(UNMODELLED.to_owned())),
        };
        return Err(error.at(place.line, text, span).into());
    }
    Ok(judged)
}
