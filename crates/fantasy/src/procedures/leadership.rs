//! Leadership tests.

use provost_engine::terms::Moments;
use provost_engine::{
    Ask, Cuts, Cx, Flow, Goal, Lack, ModelId, Party, Reroll, Rerolled, RuleId, UnitId, WeaponId,
    say,
};

use crate::Fantasy;
use crate::core_rules::LEADERSHIP;
use crate::keys::{AGAIN, GENERAL};
use crate::profile::Stat;
use crate::scene::Scene;
use crate::vocabulary::{Moment, Value};

#[derive(Clone, Copy)]
pub struct Test {
    pub unit: UnitId,
    /// What it is for.
    pub kind: Moments,
    pub ask: Ask,
    /// False for a unit that details have to name.
    pub is_actor: bool,
    /// The enemy that it is about.
    pub enemy: Option<Party>,
    /// A mount whose rules count too.
    pub mount: Option<WeaponId>,
}

impl Test {
    pub fn new(unit: UnitId, kind: Moment, ask: Ask) -> Test {
        let is_psychology = matches!(kind, Moment::Panic | Moment::Terror);
        let kind = kind.and(Moment::Testing).and_if(is_psychology, Moment::Psychology);
        Test { unit, kind, ask, is_actor: true, enemy: None, mount: None }
    }

    pub fn by_another(self) -> Test {
        Test { is_actor: false, ..self }
    }

    pub fn about(self, enemy: UnitId) -> Test {
        Test { enemy: Some(Party::unit(enemy)), ..self }
    }
}

fn lowest_two(faces: &mut [u8]) -> i32 {
    faces.sort_unstable();
    faces.iter().take(2).map(|&face| i32::from(face)).sum()
}

fn total(cx: &mut Cx, ask: Ask, dice: i32) -> Flow<i32> {
    if dice == 2 || cx.facts().is_one_number(ask) {
        return cx.rolls().total(ask, 2);
    }
    Ok(lowest_two(&mut cx.rolls().faces(ask, dice, Cuts::EVERY_FACE)?))
}

/// Rolls a test and any re-roll, which is written in place or as a second line.
fn roll(cx: &mut Cx, ask: Ask, dice: i32, leadership: i32, reroll: Option<Reroll>) -> Flow<bool> {
    let Some(reroll) = reroll else { return Ok(total(cx, ask, dice)? <= leadership) };
    let is_for = |passed: bool| match reroll.which {
        Rerolled::Any => true,
        Rerolled::Passed | Rerolled::Sixes => passed,
        Rerolled::Failed | Rerolled::Ones => !passed,
    };
    let is_written = cx.facts().pools_left(ask) > 0;
    let passed = total(cx, ask.rerolling(dice, None), dice)? <= leadership;
    if let Some(mut first) = cx.rolls().before_rerolls() {
        if !first.contains(&0) && !is_for(lowest_two(&mut first) <= leadership) {
            cx.faults().breach(LEADERSHIP, say!("no rule allows this test to be re-rolled"))?;
        } else if cx.rolls().is_partly_rerolled()
            && !reroll.is_single
            && !matches!(reroll.which, Rerolled::Ones | Rerolled::Sixes)
        {
            cx.faults().hint("write both faces of each die, as in `6>2 5>5`");
            cx.faults()
                .breach(LEADERSHIP, say!("all the dice of a test are re-rolled, or none"))?;
        }
        return Ok(passed);
    }
    let again = ask.labelled(AGAIN);
    // A second plain line may be the action's next test, unless the re-roll is owed.
    let is_logged = cx.facts().pools_left(again) > cx.facts().pools_left(ask)
        || cx.facts().pools_left(again) > 0 && cx.forks().option(2) == 1;
    if is_for(passed) && (reroll.is_compulsory || is_logged || !is_written && !passed) {
        return Ok(total(cx, again, dice)? <= leadership);
    }
    Ok(passed)
}

impl Fantasy {
    pub(crate) fn testing(&self, test: &Test) -> Scene<'_> {
        Scene {
            other: test.enemy,
            ..self.scene(Party::unit(test.unit).with(test.mount).during(test.kind))
        }
    }

    /// Whether the test comes to `leadership` or less. A hopeless one needs no dice.
    pub(crate) fn passes(&self, cx: &mut Cx, test: Test, leadership: i32) -> Flow<bool> {
        let scene = self.testing(&test);
        let is_sure = scene.has(cx, Value::Passes);
        if is_sure || leadership <= 1 {
            cx.rolls().allow(test.ask);
            if !is_sure {
                cx.working().step(LEADERSHIP, say!("no roll passes on Leadership {}", leadership));
            }
            return Ok(cx.checked(test.unit, is_sure));
        }
        let reroll = scene.reroll(cx, Value::Tests);
        let dice = if scene.has(cx, Value::DropsHighest) { 3 } else { 2 };
        let goal = Some(Goal::AtMost(leadership, "Leadership"));
        let passed = cx.rolls().towards(goal, |cx| roll(cx, test.ask, dice, leadership, reroll))?;
        let verdict = if passed { "passed" } else { "failed" };
        cx.working().step(LEADERSHIP, say!("the test on Leadership {} is {}", leadership, verdict));
        Ok(cx.checked(test.unit, passed))
    }

    pub(crate) fn tests(&self, cx: &mut Cx, test: Test) -> Flow<bool> {
        let leadership = self.leadership(cx, &test)?;
        self.passes(cx, test, leadership)
    }

    /// What a model brings to a test, its own unit's or a friend's.
    #[inline]
    pub(crate) fn leadership_of(&self, cx: &mut Cx, model: ModelId) -> Option<i32> {
        let printed = self[model].stats.get(Stat::Ld)?;
        Some(match cx.muster.could_change(Value::OwnLd) {
            true => self.scene(self.party(model)).value(cx, Value::OwnLd, printed),
            false => printed,
        })
    }

    /// The best among its models; `None` if one of them has none.
    pub(crate) fn own_leadership(&self, cx: &mut Cx, unit: UnitId) -> Option<i32> {
        let (mut kinds, retired) = (self.kinds(cx, unit), self.retired(cx, unit));
        let is_alone = kinds.len() == 1;
        kinds.retain(|&mut (model, count)| {
            let is_retired = retired
                .is_some_and(|one| (one.unit, self[one].group) == (model.unit, self[model].group));
            count > i32::from(is_retired)
                && (is_alone || self.scene(self.party(model)).allows(cx, Value::Lend))
        });
        kinds
            .into_iter()
            .try_fold(0, |best, (model, _)| Some(self.leadership_of(cx, model)?.max(best)))
    }

    fn required_leadership(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow<i32> {
        let own = self.own_leadership(cx, unit);
        let best =
            cx.faults().require(own, rule, say!("{} has no Ld that can be used here", unit))?;
        // A test that fits either way still decides what the unit may do next.
        let kinds = self[unit].one_of_each().filter_map(|model| self[model].stats.get(Stat::Ld));
        let mut lower: Vec<i32> = kinds.filter(|&other| other < best).collect();
        lower.dedup();
        let why = say!("this fits only if {} had lost its best Leadership, unlogged", unit);
        let suppose = |cx: &mut Cx| cx.forks().suppose_if_partial(1 + lower.len(), rule, why);
        let pick =
            if lower.is_empty() { 0 } else { cx.forks().once(("leaderless", unit), suppose) };
        Ok(pick.checked_sub(1).map_or(best, |pick| lower[pick]))
    }

    /// What a steadfast unit may always test on.
    pub(crate) fn unaided_leadership(&self, cx: &mut Cx, test: &Test) -> Flow<i32> {
        let own = self.required_leadership(cx, test.unit, LEADERSHIP)?;
        Ok(self.testing(test).value(cx, Value::Ld, own))
    }

    /// The unit's own Leadership, or another's where that is near and better.
    pub(crate) fn leadership(&self, cx: &mut Cx, test: &Test) -> Flow<i32> {
        let (scene, own) =
            (self.testing(test), self.required_leadership(cx, test.unit, LEADERSHIP)?);
        let lent = self.lent_by_general(cx, test)?;
        let lent = scene.value(cx, Value::Borrowed, lent);
        let best = if lent > own && scene.allows(cx, Value::Borrow) { lent } else { own };
        Ok(scene.value(cx, Value::Ld, best))
    }

    fn lent_by_general(&self, cx: &mut Cx, test: &Test) -> Flow<i32> {
        let (unit, player) = (test.unit, cx.muster[test.unit].player);
        let Some(general) = self.general(unit) else {
            return match cx.facts().number(GENERAL.by(LEADERSHIP).about(unit, test.is_actor)) {
                Some(1) => Err(cx.faults().need(
                    Lack::Characteristic,
                    LEADERSHIP,
                    say!("no model of {} is marked `General`", player),
                )),
                _ => Ok(0),
            };
        };
        if !self.is_near_general(cx, unit, general, test.is_actor) {
            if cx.facts().number(GENERAL.by(LEADERSHIP).about(unit, test.is_actor)) == Some(1) {
                match cx.wounds_of(general) {
                    0 => cx.faults().breach(LEADERSHIP, say!("{}'s general is dead", player))?,
                    _ => cx.faults().gap(
                        LEADERSHIP,
                        say!("the positions put {} out of the reach of {}", unit, general),
                    )?,
                }
            }
            return Ok(0);
        }
        let host = self.host(cx, general.unit);
        if cx.is(self[host].fleeing)
            || self.retired(cx, general.unit) == Some(general)
            || self.away(cx, host).is_some()
        {
            cx.working()
                .step(LEADERSHIP, say!("{} is in no state to lend its Leadership", general));
            return Ok(0);
        }
        let lent = self.leadership_of(cx, general);
        let lent = lent.map_or_else(|| self.stat(cx, general, Stat::Ld, LEADERSHIP), Ok)?;
        cx.working().step(LEADERSHIP, say!("{} lends {} Leadership {}", general, unit, lent));
        Ok(lent)
    }
}
