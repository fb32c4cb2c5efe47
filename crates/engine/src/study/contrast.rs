//! One log under two rulesets, each action from the same table as played. The same replay can try
//! each of their differences by itself, and size them all.

use super::Focus;
use super::Studied;
use super::bridge::Bridge;
use super::desk::Desk;
use super::ending::{Ending, Onward};
use super::lane::{Lane, Played, Shift, take_back};
use super::stakes::{Parting, Side, Sizer, Stake, weapons};
use super::toll::{Harm, toll};
use super::trace::Class;
use crate::game::Game;
use crate::play::{Cx, Part};
use crate::replay::{Observer, Stage};
use crate::report::Watch;
use crate::script::Act;
use crate::table::Table;

/// What one change does to a game, or what they all do. Actions that were taken back don't count.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// The actions that differ as they were played, in order.
    pub shifts: Vec<Shift>,
    /// Those, and the ones that would differ on other dice. It is empty unless sizes are wanted.
    pub stakes: Vec<Stake>,
}

#[derive(Clone, Debug, Default)]
pub struct Contrast {
    pub effect: Effect,
    /// The number of actions of play that don't differ.
    pub same: usize,
    /// What the actions did as they were played, if sizes are wanted.
    pub played: Harm,
    pub ending: Ending,
    /// Those of the new ruleset, such as a changed profile that matches nothing.
    pub warnings: Vec<String>,
}

/// How far a contrast looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// No further than the action in focus, so that it has no ending.
    Action,
    /// At the whole game, with the dice as they fell.
    Game,
    /// Also for actions that differ only on other dice.
    OtherDice,
}

struct Contraster<'a, G: Game> {
    old: Desk<'a, G>,
    /// The new rules, and then each change by itself.
    lanes: Vec<Lane<'a, G>>,
    onward: Onward<'a, G>,
    bridge: &'a Bridge<'a>,
    focus: Focus,
    reach: Reach,
    sizer: Sizer,
    /// For each lane.
    stakes: Vec<Vec<(usize, Stake)>>,
    /// Whether each action counts as the same, and what it did.
    actions: Vec<(usize, (bool, Harm))>,
}

/// Gives the effect of each of `singles` too, whose changes have to be among those of `to`.
pub(super) fn contrast<'a, G: Game>(
    [from, to]: [&'a Stage<'a, G>; 2],
    singles: &[&'a Stage<'a, G>],
    focus: Focus,
    reach: Reach,
) -> Studied<(Contrast, Vec<Effect>)> {
    let stages = || [to].into_iter().chain(singles.iter().copied());
    let bridge = |new: &'a Stage<'a, G>| {
        Bridge::new([(&from.muster, &from.layout), (&new.muster, &new.layout)])
    };
    let bridges: Vec<Bridge> = stages().map(bridge).collect();
    let lane = |(nth, (stage, bridge))| {
        Lane::new(stage, bridge, Focus { odds: focus.odds && nth == 0, ..focus })
    };
    let mut contraster = Contraster {
        old: Desk::new(from),
        lanes: stages().zip(&bridges).enumerate().map(lane).collect(),
        onward: Onward::new(to, &bridges[0]),
        bridge: &bridges[0],
        focus,
        reach,
        sizer: Sizer::new(from, focus.effort),
        stakes: Vec::new(),
        actions: Vec::new(),
    };
    let result = from.play(&Watch::default(), Some(&mut contraster))?.result;
    let Contraster { lanes, onward, stakes, actions, .. } = contraster;
    let mut effects = lanes.into_iter().zip(stakes).map(|(lane, stakes)| Effect {
        shifts: lane.shifts.into_iter().map(|(_, shift)| shift).collect(),
        stakes: stakes.into_iter().map(|(_, stake)| stake).collect(),
    });
    let whole = Contrast {
        effect: effects.next().unwrap_or_default(),
        same: actions.iter().filter(|(_, (is_same, _))| *is_same).count(),
        played: sum(actions.iter().map(|(_, (_, harm))| *harm)),
        ending: onward.ending(&result),
        warnings: to.muster.warnings.clone(),
    };
    Ok((whole, effects.collect()))
}

fn sum(harms: impl Iterator<Item = Harm>) -> Harm {
    harms.fold(Harm::default(), |sum, harm| {
        std::array::from_fn(|at| sum[at].saturating_add(harm[at]))
    })
}

impl<G: Game> Observer for Contraster<'_, G> {
    fn start(&mut self) {
        self.lanes.iter_mut().for_each(Lane::start);
        self.onward = Onward::new(self.lanes[0].desk.stage, self.bridge);
        self.sizer = Sizer::new(self.old.stage, self.focus.effort);
        (self.stakes, self.actions) = (vec![Vec::new(); self.lanes.len()], Vec::new());
    }

    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize) {
        let from = self.old.stage;
        let (entry, is_covered) = (&from.script.entries[index], self.focus.covers(cx.header));
        if self.reach == Reach::Action && !is_covered && !self.actions.is_empty() {
            return;
        }
        let is_sized = is_covered
            && self.focus.effort > 0
            && matches!(entry.act, Act::Play(_) | Act::Turn(..) | Act::EndTurn);
        let played = &mut Played::new(index, moment, &mut self.old);
        let (whole, singles) = self.lanes.split_at_mut(1);
        let (had_its_own, whole) = (whole[0].keeps_its_own, &mut whole[0]);
        let before = is_sized.then(|| whole.desk.table.at(usize::MAX));
        let onward = (self.reach != Reach::Action).then_some(&mut self.onward);
        let differs = whole.follow(played, cx, onward) != Class::Same;

        let is_probed = self.reach == Reach::OtherDice
            && (cx.search.is_careful() || cx.details.iter().any(|detail| detail.size().is_some()));
        let mut sides = before.filter(|_| differs || is_probed).map(|table| {
            [Side::new(from, cx.table.at(moment), index), Side::new(whole.desk.stage, table, index)]
        });
        // One parting shows that the action is touched, but not by which changes.
        let wanted = if singles.is_empty() { usize::from(!differs) } else { usize::MAX };
        let partings = match &mut sides {
            Some(sides) if wanted > 0 => self.sizer.partings(sides.each_mut(), wanted),
            _ => Vec::new(),
        };
        let sides = sides.filter(|_| differs || !partings.is_empty());

        let is_quiet = !differs && sides.is_none() && !had_its_own && !whole.keeps_its_own;
        let mut suspects = Vec::new();
        for (lane, nth) in singles.iter_mut().zip(1..) {
            if !is_quiet || !lane.skips() {
                lane.catch_up(cx, moment);
                let before = sides.is_some().then(|| lane.desk.table.at(usize::MAX));
                let is_touched = lane.follow(played, cx, None) != Class::Same;
                let side = before.map(|table| Side::new(lane.desk.stage, table, index));
                suspects.extend(side.map(|side| Suspect { lane: nth, side, is_touched }));
            }
        }
        if let Some([old, new]) = sides {
            let is_of_one = interrogate(&mut suspects, &partings);
            suspects.retain(|suspect| suspect.is_touched);
            self.size(index, cx, [old, new], suspects, is_of_one);
        }
        if is_covered {
            let is_counted = entry.act.is_play() && !entry.is_boundary && cx.part() != Part::Rest;
            let toll = if is_sized { toll(&from.game, cx) } else { Vec::new() };
            let harm = sum(toll.into_iter().map(|(_, harm)| harm));
            self.actions.push((index, (is_counted && !differs, harm)));
        }
    }

    fn ruled(&mut self, index: usize, table: &Table, taken_back: Option<usize>) {
        self.lanes.iter_mut().for_each(|lane| lane.ruled(table, taken_back));
        self.stakes.iter_mut().for_each(|stakes| take_back(stakes, taken_back));
        take_back(&mut self.actions, taken_back);
        self.onward.ruled(index, taken_back);
    }
}

/// A change that may touch an action.
struct Suspect<'a, G: Game> {
    lane: usize,
    side: Side<'a, G>,
    is_touched: bool,
}

/// Finds the changes behind each parting. True if one change accounts for them all.
fn interrogate<G: Game>(suspects: &mut [Suspect<G>], partings: &[Parting]) -> bool {
    let mut is_each_of_one = true;
    for parting in partings {
        suspects.sort_by_key(|suspect| !suspect.is_touched);
        is_each_of_one &= suspects.iter_mut().any(|suspect| {
            let course = suspect.side.course_at(parting);
            suspect.is_touched |= course != parting.old;
            course == parting.new
        });
    }
    is_each_of_one && suspects.iter().filter(|suspect| suspect.is_touched).count() == 1
}

impl<'a, G: Game> Contraster<'a, G> {
    /// If the difference `is_of_one` change, that one's odds are the whole ruleset's too.
    fn size(
        &mut self,
        index: usize,
        cx: &Cx,
        [old, new]: [Side<'a, G>; 2],
        guilty: Vec<Suspect<'a, G>>,
        is_of_one: bool,
    ) {
        let lanes: Vec<usize> = guilty.iter().map(|suspect| suspect.lane).chain([0]).collect();
        let singles = guilty.into_iter().map(|suspect| suspect.side);
        let mut sides: Vec<_> =
            [old].into_iter().chain(singles).chain((!is_of_one).then_some(new)).collect();
        let weighed = self.sizer.weigh(index, &mut sides);
        let (line, actor) = (cx.header.line, cx.header.parties.first().map(|party| party.0));
        for (lane, weighed) in lanes.into_iter().zip(weighed.into_iter().cycle()) {
            self.stakes[lane].push((index, Stake { line, actor, weapons: weapons(cx), weighed }));
        }
    }
}
