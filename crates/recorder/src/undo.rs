//! Taking something back, by appending a correction.

use provost_audit::{Diagnostic, setup};
use provost_log::Kind;
use provost_notation::show_event;

use crate::recorder::is_play;
use crate::{Recorder, Reply};

impl Recorder<'_> {
    /// Withdraws the last action, or with `whole` false logs it again without its last line.
    pub fn undo(&mut self, whole: bool) -> Result<(), Box<Diagnostic>> {
        // What was never logged needs no correction.
        if self.backlog.has_action() && self.drop_held(false) {
            let text = "that action was never logged, and is forgotten".to_owned();
            self.replies.push(Reply::Advice("note", text));
            return Ok(());
        }
        let action = self.prompt().action;
        let Some(log) = self.log().filter(|_| action > 0) else {
            let help =
                "a set-up line can't be taken back: define what you meant under another name";
            return Err(Diagnostic::new("there is no action to undo").help(help).into());
        };
        let from = log.events().skip_while(|it| it.kind != Kind::Action || it.line != action);
        let own = from.take_while(|it| it.kind != Kind::Action || it.line == action);
        let is_pool = |it| {
            setup::starts_with(log, it, "dice")
                && setup::words(log, it).nth(1).is_some_and(|it| it.eq_ignore_ascii_case("pool"))
        };
        let mut kept: Vec<_> = own.filter(|&it| is_play(it.kind) || is_pool(it)).collect();
        kept.pop();
        if whole || kept.is_empty() {
            return self.write_own(vec![format!("correct @{action} withdrawn")]);
        }
        if kept.last().copied().is_some_and(is_pool) {
            let help = "`undo` withdraws the whole action, and its dice stay in the log";
            return Err(Diagnostic::new("seeded dice can't be taken back by themselves")
                .help(help)
                .into());
        }
        let again = kept.into_iter().map(|it| show_event(log, it));
        self.write_own([format!("correct @{action}")].into_iter().chain(again).collect())
    }
}
