//! What hangs on a change in one action: its toll under each ruleset, with every die rolled afresh.
//!
//! The dice as played can't say which actions a change touches. A shot that missed never reached
//! the save that was changed, and leaving such shots out would make the change look small. So each
//! action is first probed with loaded dice.

use std::collections::BTreeMap;

use super::odds::{Brancher, End, Shares};
use super::toll::{Toll, toll};
use crate::digest::{digest, mix};
use crate::game::Game;
use crate::muster::{UnitId, WeaponId};
use crate::play::{Afresh, Cx, Keep, Lean};
use crate::replay::Stage;
use crate::report::StepKind;
use crate::say::Arg;
use crate::table::Table;

/// These are for an effort of 1.
const WORK_A_GAME: usize = 30_000;
const MOST_SAMPLES: usize = 100;
const PROBES: usize = 6;
/// Large pools show every band of faces at once, so after two probes these are enough dice.
const PROBED_DICE: usize = 60;
/// However little of the work is left.
const FEWEST_SAMPLES: usize = 4;

/// An action that a change touches.
#[derive(Clone, Debug)]
pub struct Stake {
    pub line: u32,
    pub actor: Option<UnitId>,
    /// As printed, in order.
    pub weapons: Vec<String>,
    /// Or why it has no odds.
    pub weighed: Result<Weighed, String>,
}

#[derive(Clone, Debug)]
pub struct Weighed {
    pub tolls: Tolls,
    /// A fact that only other dice call for, and that takes its first value. To leave such an action
    /// out would leave out those that missed.
    pub guess: Option<String>,
}

/// Under the old rules and the new. Where only one allows the action, it has no toll under the other.
#[derive(Clone, Debug)]
pub enum Tolls {
    Exact([Shares<Toll>; 2]),
    /// Each pair is from one seed, and comes with the number of times that it was drawn.
    Sampled(BTreeMap<[Toll; 2], u32>),
}

/// One action under one ruleset.
pub(super) struct Side<'a, G: Game>(Brancher<'a, G>);

/// Loaded dice on which the old and the new rules part.
pub(super) struct Parting {
    probe: usize,
    pub old: u64,
    pub new: u64,
}

impl<'a, G: Game> Side<'a, G> {
    pub fn new(stage: &'a Stage<'a, G>, table: Table, index: usize) -> Self {
        let afresh = Afresh { all: true, ..Afresh::default() };
        Side(Brancher::new(stage, table, index, afresh, Keep::Tests))
    }

    /// A digest of all that happens on a parting's dice.
    pub fn course_at(&mut self, parting: &Parting) -> u64 {
        self.course(parting.probe).0
    }

    /// With the number of dice that were rolled.
    fn course(&mut self, probe: usize) -> (u64, usize) {
        let game = &self.0.stage().game;
        let lean = if probe.is_multiple_of(2) { Lean::Deadly } else { Lean::Even };
        let read = |cx: &mut Cx, _| digest((steps_digest(cx), cx.run.faults.len(), toll(game, cx)));
        let (course, roller) = self.0.roll(mix(1, probe as u64), lean, read);
        (mix(course, roller.chances), roller.dice)
    }

    fn reader(&self) -> impl Fn(&mut Cx, End) -> Toll + use<'a, G> {
        let game = &self.0.stage().game;
        move |cx, end| if let End::Snagged(_) = end { Toll::new() } else { toll(game, cx) }
    }

    fn list(&mut self, work: usize) -> Option<Shares<Toll>> {
        self.0.list(work, self.reader())
    }

    fn sample(&mut self, seed: u64, samples: usize) -> Vec<Toll> {
        let read = self.reader();
        (0..samples).map(|nth| self.0.roll(mix(seed, nth as u64), Lean::Fair, &read).0).collect()
    }
}

/// It is the same under two rulesets that take the same steps, however they number their texts.
fn steps_digest(cx: &Cx) -> u64 {
    let of_arg = |arg: Arg| match arg {
        Arg::Name(name) => digest(cx.muster.name(name)),
        Arg::Wording(rule, at) => digest(&*cx.muster.rules[rule].body().wordings[usize::from(at)]),
        Arg::Number(number) | Arg::Count(number, _) => number.cast_unsigned().into(),
        other => digest(other),
    };
    let steps = cx.run.steps.iter().filter(|step| step.kind != StepKind::Idle);
    steps.fold(0, |sum, step| {
        step.say.args().map(of_arg).fold(mix(sum, step.say.site.line().into()), mix)
    })
}

/// The weapons that an action names, or else those that its steps do.
pub(super) fn weapons(cx: &Cx) -> Vec<String> {
    let printed = |weapon: Option<WeaponId>| {
        weapon.map_or("unarmed", |id| &cx.muster[id].profile.printed).to_owned()
    };
    let mut all: Vec<_> = cx.header.weapons.iter().map(|named| named.1).collect();
    if all.is_empty() {
        let args = cx.run.steps.iter().flat_map(|step| step.say.args());
        all.extend(
            args.filter_map(|arg| if let Arg::Weapon(id) = arg { Some(Some(id)) } else { None }),
        );
    }
    let mut names: Vec<String> = all.into_iter().map(printed).collect();
    names.sort();
    names.dedup();
    names
}

/// Shares one game's work among the actions that a change touches.
#[derive(Clone)]
pub(super) struct Sizer {
    effort: usize,
    /// It is the log's own, so that the errors of many games' estimates are independent.
    seed: u64,
    work_left: usize,
    actions: usize,
    touched: usize,
}

impl Sizer {
    pub fn new<G: Game>(stage: &Stage<G>, effort: usize) -> Sizer {
        let (script, work_left) = (&stage.script, WORK_A_GAME.saturating_mul(effort));
        let faces = script.evidence.faces.iter().map(|die| die.face.into());
        let lines = script.entries.iter().map(|entry| entry.header.line.into());
        let seed = faces.chain(lines).fold(0, mix);
        Sizer { effort, seed, work_left, actions: script.entries.len(), touched: 0 }
    }

    /// The probes on which two sides part, up to so many.
    pub fn partings<G: Game>(&self, [old, new]: [&mut Side<G>; 2], most: usize) -> Vec<Parting> {
        let (mut found, mut dice, times) = (Vec::new(), 0, self.effort.isqrt());
        for probe in 0..PROBES * times {
            let ((old, old_dice), (new, new_dice)) = (old.course(probe), new.course(probe));
            found.extend((old != new).then_some(Parting { probe, old, new }));
            dice += old_dice.max(new_dice);
            if found.len() >= most || dice == 0 || probe > 0 && dice >= PROBED_DICE * times {
                break;
            }
        }
        found
    }

    /// Weighs each of the later sides against the first, whose own tolls serve for them all.
    pub fn weigh<G: Game>(
        &mut self,
        index: usize,
        sides: &mut [Side<G>],
    ) -> Vec<Result<Weighed, String>> {
        // The rest of the game is expected to be touched as often as it has been so far.
        self.touched += 1;
        let to_come = (self.actions - index - 1).saturating_mul(self.touched) / (index + 2);
        let work = self.work_left / (1 + to_come) / sides.len();
        let spent = |sides: &[Side<G>]| sides.iter().map(|side| side.0.work).sum::<usize>();
        let before = spent(sides);
        drop_what_follows_dice(sides);
        let mut tolls = self.list_or_sample(index, sides, work);
        if drop_what_follows_dice(sides) {
            tolls = self.list_or_sample(index, sides, work);
        }
        self.work_left = self.work_left.saturating_sub(spent(sides) - before);
        tolls
    }

    fn list_or_sample<G: Game>(
        &self,
        index: usize,
        sides: &mut [Side<G>],
        work: usize,
    ) -> Vec<Result<Weighed, String>> {
        let Some((old, news)) = sides.split_first_mut() else { return Vec::new() };
        let (gauge, seed) = (old.0.gauge(), mix(self.seed, index as u64));
        // The number is fixed beforehand: stopping when the work ran out would favour cheap rolls.
        let samples = (work / gauge.work).clamp(FEWEST_SAMPLES, MOST_SAMPLES * self.effort);
        let listed = gauge.may_be_listed(work).then(|| old.list(work)).flatten();
        let mut sampled = None;
        let against = |new: &mut Side<G>| {
            let exact = listed.as_ref().and_then(|was| Some([was.clone(), new.list(2 * work)?]));
            let tolls = exact.map_or_else(
                || {
                    let was = sampled.get_or_insert_with(|| old.sample(seed, samples));
                    let mut pairs = BTreeMap::new();
                    for pair in was.iter().cloned().zip(new.sample(seed, samples)) {
                        *pairs.entry(pair.into()).or_default() += 1;
                    }
                    Tolls::Sampled(pairs)
                },
                Tolls::Exact,
            );
            old.0.finish();
            new.0.finish();
            let sides = [&old.0, &new.0];
            let barred = (0..2).find(|&side| sides[side].is_barred && !sides[1 - side].is_barred);
            let mut allowed = (0..2).filter(|&side| Some(side) != barred);
            match allowed.find_map(|side| sides[side].obstacle.clone()) {
                Some(why) => Err(why),
                None => Ok(Weighed {
                    tolls: barred.into_iter().fold(tolls, Tolls::with_none_under),
                    guess: sides.iter().find_map(|side| side.guess.clone()),
                }),
            }
        };
        news.iter_mut().map(against).collect()
    }
}

/// If what is written below the dice doesn't suit one side's, every side goes without it.
fn drop_what_follows_dice<G: Game>(sides: &mut [Side<G>]) -> bool {
    let drop = |side: &mut Side<G>| side.0.drop_what_follows_dice().len();
    sides.iter().any(|side| side.0.is_upset()) && sides.iter_mut().map(drop).sum::<usize>() > 0
}

impl Tolls {
    fn with_none_under(self, side: usize) -> Tolls {
        match self {
            Tolls::Exact(mut shares) => {
                shares[side].each.clear();
                Tolls::Exact(shares)
            }
            Tolls::Sampled(pairs) => {
                let mut left = BTreeMap::new();
                for (mut pair, times) in pairs {
                    pair[side].clear();
                    *left.entry(pair).or_default() += times;
                }
                Tolls::Sampled(left)
            }
        }
    }
}
