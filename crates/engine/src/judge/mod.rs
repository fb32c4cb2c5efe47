//! Judging one action: it is a breach only if no branch that the log allows is free of fault.

#[cfg(debug_assertions)]
mod audit;
mod budget;
mod caveats;
mod findings;
mod gaps;
mod inferences;
mod latitude;
mod outcomes;
mod reference;
mod run;
mod search;

use crate::game::Game;
use crate::play::{Cx, Extent, Lack, Mode, Note, NoteKind};
use crate::rule::log_rules;
use crate::say;
use crate::script::Entry;
use crate::table::{Basis, Grade};
use inferences::{Footing, Inferences};
use latitude::search_ever_wider;
use search::{Found, Proof, Refutation, Searched};

pub(crate) use budget::Budget;
pub(crate) use findings::{explanation, findings};
pub use reference::Reference;
pub(crate) use run::play;

/// Past this many faults in one action, the rest are passed over.
const MOST_FAULTS: usize = 8;

/// Plays the default branch alone. False if that doesn't show the action to be beyond doubt.
pub(crate) fn quickly<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx) -> bool {
    entry.header.questions.is_empty()
        && run::run(game, entry, cx).is_ok()
        && cx.run.notes.is_empty()
}

/// Follows every branch, and leaves the table and `cx.run` as the one that is kept left them.
/// The run's notes are then the reasons why the action is unchecked.
pub(crate) fn carefully<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
) {
    cx.search.established.clear();
    budget.next_action();
    let mut judge = Judge { game, entry, budget, proven: None };
    match judge.establish_faults(cx, Extent::Whole) {
        Ok(found) => judge.keep(cx, found, None),
        Err(glimpsed) => judge.after_giving_up(cx, glimpsed),
    }
    (cx.search.mode, cx.search.extent) = (Mode::Judging, Extent::Whole);
}

struct Judge<'a, G: Game> {
    game: &'a G,
    entry: &'a Entry<G::Action>,
    budget: &'a mut Budget,
    /// The last refutation of the whole action, which holds those before it.
    proven: Option<Refutation>,
}

impl<G: Game> Judge<'_, G> {
    /// Searches again and again, each time playing through one more fault that no branch avoids,
    /// until the rest fits. The error is what had been found when the search gave up.
    fn establish_faults(&mut self, cx: &mut Cx, extent: Extent) -> Result<Box<Found>, Box<Found>> {
        cx.search.extent = extent;
        loop {
            let mut refutation = match search_ever_wider(self.game, self.entry, cx, self.budget) {
                Searched::Fits(found) => return Ok(found),
                Searched::GaveUp(found) => return Err(found),
                Searched::Refuted(_) if cx.search.established.len() >= MOST_FAULTS => {
                    return Err(Box::default());
                }
                Searched::Refuted(refutation) => refutation,
            };
            gaps::question_what_rests_on_them(
                self.game,
                self.entry,
                cx,
                self.budget,
                &mut refutation,
            );
            cx.search.established.push(refutation.established());
            if extent == Extent::Whole {
                self.proven = Some(refutation);
            }
        }
    }

    /// The branches that were never followed may have written anything. So the declaration is
    /// searched apart, with its writes unknown and its claims applied, and the two are joined.
    fn after_giving_up(&mut self, cx: &mut Cx, mut glimpsed: Box<Found>) {
        let established = cx.search.established.clone();
        if glimpsed.best.as_ref().is_some_and(|best| best.rank.proof == Proof::Whole) {
            // One branch fits and supposes nothing, which is proof enough of this action.
            cx.search.extent = Extent::Declaration;
            let declared = self.declaration(cx);
            glimpsed.outcomes.allow_for_unfollowed(declared.outcomes, cx.layout);
            (cx.search.mode, cx.search.extent) = (Mode::Judging, Extent::Whole);
            cx.search.established = established;
            return self.keep(cx, glimpsed, None);
        }
        let reasons = glimpsed
            .best
            .as_ref()
            .map_or_else(|| too_many(cx, &glimpsed), |best| best.notes.clone());
        let mut declared = self.declaration(cx);
        declared.outcomes.allow_for_glimpsed(glimpsed.outcomes);
        self.keep(cx, declared, Some(reasons));
    }

    fn declaration(&mut self, cx: &mut Cx) -> Box<Found> {
        let mut found = match self.establish_faults(cx, Extent::Declaration) {
            Ok(found) => return found,
            Err(found) if found.best.is_some() => found,
            Err(_) => search::salvage(self.game, self.entry, cx),
        };
        found.outcomes.doubt_what_varies(cx.layout);
        found
    }

    /// Plays the best branch once more, and records what the others leave in doubt. `reasons` says
    /// why, if the action was followed only as far as its declaration.
    fn keep(&mut self, cx: &mut Cx, mut found: Box<Found>, reasons: Option<Vec<Note>>) {
        let best = found.best.take();
        let is_faulty = best.as_ref().is_some_and(|best| best.rank.faults > 0);
        let mut unsure = Vec::new();
        // The search stopped at the first latitude that fitted, and the true branch may need more.
        let supposes =
            |note: &Note| matches!(note.kind, NoteKind::Assumed(Lack::Action | Lack::Fact));
        let is_supposed = best.as_ref().is_some_and(|best| best.notes.iter().any(supposes));
        if found.has_excused || is_faulty || is_supposed {
            unsure = found.outcomes.rule_nothing_out(cx);
        }
        // The known rules' result stands if it fits. What only a rule that we lack allows is a caveat.
        let excuse = found.only_excuse().filter(|_| best.is_some() && !is_faulty);
        if found.has_excused && excuse.is_none() {
            found.outcomes.widen_fields(&unsure);
        }
        let lacks_dice = |note: &Note| note.kind == NoteKind::Invented(Lack::Dice);
        if !cx.muster.complete
            && best.as_ref().is_some_and(|best| best.notes.iter().any(lacks_dice))
        {
            found.outcomes.allow_for_no_losses(cx);
        }
        found.outcomes.add_the_rest(cx);
        let is_whole = best.as_ref().is_some_and(|best| best.rank.proof == Proof::Whole);
        let is_cut_short =
            found.has_other_excuse || !found.is_exhausted && (!is_whole || reasons.is_some());
        let is_open = best.as_ref().is_some_and(|best| best.rank.proof == Proof::Open);
        cx.search.latitude = found.latitude;
        cx.search.forks = best.map(|best| best.forks).unwrap_or_default();
        cx.search.joins.clear();
        // This branch was followed before, so it ends the same way.
        let moment = cx.table.moment();
        let _ = run::run(self.game, self.entry, cx);
        if cx.run.notes.iter().any(|note| note.kind == NoteKind::Assumed(Lack::Action)) {
            cx.table.put(cx.layout.common.omits.at, 1);
        }
        let mut kept = outcomes::grade(cx);
        let is_unstated = cx.run.notes.iter().any(|note| note.kind == NoteKind::Unstated);
        // An action that only lacked something was still followed to its end on every branch.
        let is_approximate =
            reasons.is_some() || cx.run.touches.iter().any(|touch| touch.unknown.is_some());
        if let Some(reasons) = reasons {
            (cx.run.notes, kept) = (reasons, Basis::Guess.grade());
            // No branch avoided these faults, however many ways there are to go on from them.
            self.proven.take().into_iter().for_each(|refutation| refutation.report(cx));
        } else if is_open && !found.hangs_on_open_values(is_unstated) {
            cx.run.notes.clear();
        }
        let inferences = Inferences::of(cx, moment, Footing::of(cx, is_cut_short));
        let is_derived = kept != Grade::Open;
        caveats::update(self.game, self.entry, cx, &found.outcomes, is_derived);
        excuse.into_iter().for_each(|source| caveats::add(cx, &unsure, source));
        if is_approximate && found.outcomes.has_guesses() && self.entry.act.is_play() {
            cx.table.put(cx.layout.common.guessed.at, cx.header.line as i32);
        }
        found.outcomes.keep(cx, kept);
        inferences.keep(cx);
    }
}

fn too_many(cx: &Cx, found: &Found) -> Vec<Note> {
    let hint = "there are too many possibilities to tell whether the outcome is one of them";
    vec![match found.missing {
        Some(note) => Note { hint: Some(hint), ..note },
        None => Note {
            kind: NoteKind::Invented(Lack::Detail),
            rule: log_rules::UNKNOWN,
            say: say!("the log leaves too much open to check this"),
            place: cx.here(),
            hint: None,
        },
    }]
}
