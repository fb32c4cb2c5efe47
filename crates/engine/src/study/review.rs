//! What each change between two rulesets does to a game by itself, beside what they do together.

use provost_log::Log;

use super::contrast::{Contrast, Effect, Reach, contrast};
use super::switches::Switch;
use super::{Focus, Shift, Studied};
use crate::game::Game;
use crate::problem::in_order;
use crate::replay::{Stage, met, rules_met};
use crate::rule::RuleId;
use crate::ruleset::Ruleset;

/// Each needs a reading of the log, so more than these take another replay.
const SINGLES_AT_ONCE: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Review {
    pub whole: Contrast,
    pub singles: Vec<Single>,
    /// Each unit's printed name, and its player's place.
    pub units: Vec<(String, usize)>,
}

/// One change, made to the old rules by itself.
#[derive(Clone, Debug)]
pub struct Single {
    pub switch: Switch,
    /// The changes to special rules that only this one puts in play. They are made with it.
    pub brings: Vec<Switch>,
    /// For a characteristic, the values that the log's profiles had.
    pub listed: Vec<String>,
    /// The old rules with this change; `None` if the game has nothing that it changes.
    pub rules: Option<Ruleset>,
    /// Or why the log can't be read with this change alone.
    pub effect: Result<Effect, String>,
}

/// How the action on a line differs, with no thought of each change.
pub(super) fn shift<G: Game>(log: &Log, rules: [&Ruleset; 2], line: u32) -> Studied<Option<Shift>> {
    let (from, to) = (Stage::<G>::set(log, rules[0])?, Stage::<G>::set(log, rules[1])?);
    let (mut whole, _) = contrast([&from, &to], &[], Focus::on(Some(line)), Reach::Action)?;
    from.put_away();
    Ok(whole.effect.shifts.pop())
}

pub(super) fn review<G: Game>(
    log: &Log,
    [old, new]: [&Ruleset; 2],
    focus: Focus,
) -> Studied<Review> {
    let (from, to) = (Stage::<G>::set(log, old)?, Stage::<G>::set(log, new)?);
    let (mut singles, brought) = singles(log, [old, new], [&from, &to]);
    let mut live: Vec<&mut Single> = singles.iter_mut().filter(|own| own.rules.is_some()).collect();
    // A setting is a measure of the table, and the table is as it was played.
    let is_of_dice = live.iter().any(|single| !single.switch.is_a_setting());
    let reach = if is_of_dice { Reach::OtherDice } else { Reach::Game };
    let mut whole = None;
    if let [only] = &mut live[..] {
        let (contrast, _) = contrast([&from, &to], &[], focus, reach)?;
        (only.effect, only.brings) = (Ok(contrast.effect.clone()), brought);
        whole = Some(contrast);
    } else {
        for batch in live.chunks_mut(SINGLES_AT_ONCE) {
            let stage = |single: &mut &mut Single| set_stage::<G>(log, single, &brought);
            let stages: Vec<Option<Stage<G>>> = batch.iter_mut().map(stage).collect();
            let staged: Vec<&Stage<G>> = stages.iter().flatten().collect();
            let (contrast, effects) = contrast([&from, &to], &staged, focus, reach)?;
            let tried = batch.iter_mut().filter(|single| single.effect.is_ok());
            tried.zip(effects).for_each(|(single, effect)| single.effect = Ok(effect));
            stages.into_iter().flatten().for_each(Stage::put_away);
            whole.get_or_insert(contrast);
        }
    }
    let whole = match whole {
        Some(whole) => whole,
        None => contrast([&from, &to], &[], focus, reach)?.0,
    };
    // A sealed game doesn't list the built-in rules that it never met. To learn of one is no change.
    singles.iter_mut().for_each(|single| single.brings.retain(|rule| !rule.only_makes_known()));
    let units = from.muster.units().map(|unit| &from.muster[unit]);
    let units = units
        .map(|unit| (unit.printed.as_ref().unwrap_or(&unit.name).clone(), unit.player.index()));
    let review = Review { whole, singles, units: units.collect() };
    [from, to].into_iter().for_each(Stage::put_away);
    Ok(review)
}

fn met_on<G: Game>(stage: &Stage<G>) -> Vec<RuleId> {
    met(&stage.muster, &stage.script)
}

/// Each change with no effect as yet; and apart, those to rules that only others put in play.
fn singles<G: Game>(
    log: &Log,
    [old, new]: [&Ruleset; 2],
    [from, to]: [&Stage<G>; 2],
) -> (Vec<Single>, Vec<Switch>) {
    let (met_before, met_after) = (met_on(from), met_on(to));
    let met = [&met_before[..], &met_after].concat();
    let is_brought = |switch: &Switch| {
        switch.special_rule(old, new).is_some_and(|id| {
            !met_before.contains(&id)
                && met_after.contains(&id)
                && !rules_met(log, &switch.thrown(old, new)).contains(&id)
        })
    };
    let (brought, others): (Vec<_>, Vec<_>) =
        Switch::between(old, new, &met).into_iter().partition(is_brought);
    let base = brought.iter().fold(old.clone(), |base, switch| switch.thrown(&base, new));
    let single = |switch: Switch| {
        let listed = switch.listed(&from.muster);
        let is_in_play = switch.special_rule(old, new).is_none_or(|id| met.contains(&id))
            && switch.finds_its_profile(&from.muster);
        let rules = is_in_play.then(|| switch.thrown(&base, new));
        Single { switch, brings: Vec::new(), listed, rules, effect: Ok(Effect::default()) }
    };
    (others.into_iter().map(single).collect(), brought)
}

/// Reads the log with one change, and notes what that brings into play, or why it can't be read.
fn set_stage<'a, G: Game>(
    log: &'a Log,
    single: &mut Single,
    brought: &[Switch],
) -> Option<Stage<'a, G>> {
    match Stage::<G>::set(log, single.rules.as_ref()?).map_err(in_order) {
        Ok(stage) => {
            let met = met_on(&stage);
            let own = brought.iter().filter(|rule| met.contains(&rule.name.as_str()));
            single.brings = own.cloned().collect();
            Some(stage)
        }
        Err(problems) => {
            let first = problems.into_iter().next();
            single.effect = Err(first.map(|problem| problem.message).unwrap_or_default());
            None
        }
    }
}
