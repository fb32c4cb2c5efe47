//! Sealed files whose lines only a later Provost knows.

use provost_log::{Kind, Log};

use crate::{Diagnostic, Refusal, setup};

/// Fails on a set-up line that a replay would pass over, and so judge another game.
pub(crate) fn check_setup(log: &Log) -> Result<(), Refusal> {
    let lines = log.events().filter(|it| matches!(it.kind, Kind::Setup | Kind::Embedded));
    let mut firsts = lines.filter_map(|it| Some((it.line, setup::words(log, it).next()?)));
    let Some((line, word)) = firsts.find(|it| !provost_notation::is_setup_word(it.1)) else {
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
