//! The odds of one action of a log.

use provost_log::Log;

use super::bridge::Bridge;
use super::changes::{Outcome, outcome};
use super::desk::Desk;
use super::odds::{Odds, Weigher};
use super::trace::Mark;
use super::{Focus, Studied};
use crate::game::Game;
use crate::play::{Afresh, Cx};
use crate::replay::{Observer, Stage};
use crate::report::Watch;
use crate::ruleset::Ruleset;
use crate::script::Question;

/// An action, before its dice.
#[derive(Clone, Debug)]
pub struct Prospect {
    pub line: u32,
    /// The unit that it is aimed at, or else the one that acts.
    pub target: Option<String>,
    /// The odds, or why there are none.
    pub odds: Result<Odds, String>,
    /// What came of it, if the log has all its dice. They were then all rolled afresh.
    pub happened: Option<Outcome>,
    /// Why the rules forbid it or its dice, if they do.
    pub barred: Vec<String>,
    pub warnings: Vec<String>,
}

struct Prospector<'a, G: Game> {
    from: &'a Stage<'a, G>,
    to: &'a Stage<'a, G>,
    index: usize,
    focus: Focus,
    found: Option<Prospect>,
}

impl<G: Game> Observer for Prospector<'_, G> {
    fn start(&mut self) {}

    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize) {
        if index != self.index {
            return;
        }
        let (from, to) = (self.from, self.to);
        let (mut old, mut new) = (Desk::on(from, cx.table.at(moment)), Desk::new(to));
        let bridge = Bridge::new([(&from.muster, &from.layout), (&to.muster, &to.layout)]);
        bridge.carry(&old.table, &mut new.table, &[]);
        let before = new.table.at(usize::MAX);
        let (played, derived) = (old.derive(index, cx), new.derive(index, cx));
        let has_dice = cx.details.iter().any(|it| it.size().is_some());
        let all = has_dice && (!played.trace.has(Mark::Lacks) || played.misfit.is_some());
        let afresh = Afresh {
            all,
            is_given: true,
            pools: Vec::from_iter(derived.misfit),
            counted_on: Some(played.counts),
        };
        let is_misrolled = played.misfit.is_some() && derived.misfit.is_some() && cx.is_complete();
        let wrong_size = derived.trace.marked(Mark::Lacks).filter(|_| is_misrolled);
        let target = from.parties(index).map(|it| it.1);
        self.found = Some(Prospect {
            line: cx.header.line,
            target: target.map(|it| from.muster[it].name.clone()),
            odds: Weigher::new(to, before, index, afresh).odds(self.focus),
            happened: (all && played.misfit.is_none() && !played.trace.has(Mark::Barred))
                .then(|| outcome(&from.game, cx, target)),
            barred: derived
                .trace
                .marked(Mark::Barred)
                .chain(wrong_size)
                .map(|it| it.text.clone())
                .collect(),
            warnings: to.muster.warnings.clone(),
        });
    }
}

pub(super) fn prospect<G: Game>(
    log: &Log,
    rules: [&Ruleset; 2],
    focus: Focus,
) -> Studied<Option<Prospect>> {
    let (from, to) = (&Stage::<G>::set(log, rules[0])?, &Stage::<G>::set(log, rules[1])?);
    let index =
        from.script.entries.iter().rposition(|it| it.act.is_play() && focus.covers(&it.header));
    let Some(index) = index else { return Ok(None) };
    let mut prospector = Prospector { from, to, index, focus, found: None };
    from.play(&Watch::default(), Some(&mut prospector))?;
    if let (Some(found), Some(Question::Unread(unknown))) =
        (&mut prospector.found, from.script.entries[index].header.questions.first())
    {
        found.odds = Err(unknown.message.clone());
    }
    Ok(prospector.found)
}
