//! Sealed files whose lines only a later Provost knows.

use provost_log::{Log, Word};

use crate::{Diagnostic, Refusal};

/// Fails on a set-up line that a replay would pass over, and so judge another game.
pub(crate) fn check_setup(log: &Log) -> Result<(), Refusal> {
    let mut firsts: Vec<(u32, Word)> =
        log.set_up().filter_map(|event| Some((event.line, *event.words.first()?))).collect();
    firsts.dedup_by_key(|first| first.1);
    let mut firsts = firsts.into_iter().map(|(line, word)| (line, log.text(word)));
    let Some((line, word)) = firsts.find(|first| !provost_notation::is_setup_word(first.1)) else {
        return Ok(());
    };
    let message = format!("needs a newer Provost: it uses the set-up line `{word}`");
    Err(Diagnostic::new(message).on_line(line).into())
}

/// Says on each error in a sealed file's set-up that it is unlikely to be a typing mistake.
pub(crate) fn suggest(mut refusal: Refusal) -> Refusal {
    if let Refusal::Unreadable(errors) = &mut refusal {
        let note = "it could be read when it was sealed, so it may need a newer Provost";
        errors.iter_mut().for_each(|it| _ = it.note.get_or_insert_with(|| note.to_owned()));
    }
    refusal
}
