//! Rolling a check against a characteristic.

use provost_engine::{Arg, Ask, Cuts, Cx, Flow, Goal, Held, Party, RuleId, UnitId, View, say};
use smallvec::SmallVec;

use crate::Heresy;
use crate::core_rules::JOINING;
use crate::keys::ROLL;
use crate::model::{Is, Model};
use crate::status::Status;
use crate::vocabulary::{Fact, Moment, Value};
use crate::witness::Context;

/// A characteristic that is checked on two dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nerve {
    Leadership,
    Cool,
    Willpower,
    Intelligence,
}

impl Nerve {
    pub fn name(self) -> &'static str {
        ["Leadership", "Cool", "Willpower", "Intelligence"][self as usize]
    }

    pub fn of(self, model: &Model) -> Option<i32> {
        [model.leadership, model.cool, model.willpower, model.intelligence][self as usize]
    }

    fn value(self) -> Value {
        [Value::Leadership, Value::Cool, Value::Willpower, Value::Intelligence][self as usize]
    }
}

/// A check that is about to be rolled.
#[derive(Clone, Copy)]
pub struct Check {
    /// The unit that makes it, at the moments that it stands at.
    pub unit: Party,
    pub nerve: Nerve,
    pub status: Option<Status>,
    /// What a weapon's rule or a lost combat takes off.
    pub penalty: i32,
    pub bonus: i32,
    /// Whether it is against an enemy's power.
    pub is_resistance: bool,
    pub rule: RuleId,
    pub ask: Ask,
}

impl Check {
    pub fn against(unit: UnitId, status: Status, rule: RuleId) -> Check {
        Check { status: Some(status), ..Check::of(Party::unit(unit), status.nerve(), rule) }
    }

    pub fn of(unit: Party, nerve: Nerve, rule: RuleId) -> Check {
        Check {
            unit: unit.when(Moment::Checking),
            nerve,
            status: None,
            penalty: 0,
            bonus: 0,
            is_resistance: false,
            rule,
            ask: ROLL.by(rule),
        }
    }

    pub fn when(self, moment: Moment) -> Check {
        Check { unit: self.unit.when(moment), ..self }
    }
}

/// The models whose characteristic a check can be made on, and that characteristic as printed.
pub type Basis = (Party, i32);

/// How a check went.
pub struct Rolled {
    pub passed: bool,
    /// The face of both its dice, if the log gives them and they are the same.
    pub double: Option<u8>,
}

/// The dice of a rule's own check. A lone line of two is that check, and no later roll of the rule's.
fn own_dice(cx: &Cx, view: &View) -> Ask {
    let ask = cx.dice_of(view.rule, view.own.unit);
    ask.sole(cx.facts().pools_left(ask) == 1 && cx.facts().pool_size(ask) == Some(2))
}

impl Heresy {
    /// What a unit may check on, best first: its lowest, or any leader's in its place.
    pub(super) fn bases(&self, cx: &mut Cx, check: &Check) -> Flow<SmallVec<[Basis; 4]>> {
        let mut living: SmallVec<[(Party, &Model); 6]> = SmallVec::new();
        for member in self.band(cx, check.unit.unit) {
            living.extend(
                self.living(cx, member)
                    .iter()
                    .map(|group| (Party::group(member, group.0), group.1)),
            );
        }
        // Automata take no status, so it is the others who check against one.
        let is_flesh = |model: &Model| !model.is.meets(Is::AUTOMATA);
        if check.status.is_some() && living.iter().any(|group| is_flesh(group.1)) {
            living.retain(|group| is_flesh(group.1));
        }
        let lowest = living.iter().min_by_key(|group| check.nerve.of(group.1));
        let lowest = lowest.and_then(|group| Some((group.0, check.nerve.of(group.1)?)));
        let lowest = cx.faults().require(
            lowest,
            check.rule,
            say!("{} has no {} that can be read", check.unit.unit, check.nerve.name()),
        )?;
        let leaders = living
            .iter()
            .filter(|group| group.1.is.meets(Is::SERGEANT.or(Is::COMMAND).or(Is::PARAGON)));
        let all =
            leaders.filter_map(|group| Some((group.0, check.nerve.of(group.1)?))).chain([lowest]);
        Ok(self.distinct(cx, check.nerve, all.collect()))
    }

    /// Sorts them best first, and drops those that would come to the same as another.
    pub(super) fn distinct(
        &self,
        cx: &Cx,
        nerve: Nerve,
        mut all: SmallVec<[Basis; 4]>,
    ) -> SmallVec<[Basis; 4]> {
        all.sort_by_key(|basis| std::cmp::Reverse(basis.1));
        let may_differ = cx.muster.could_change(nerve.value());
        all.dedup_by(|one, other| {
            one.1 == other.1
                && (!may_differ || (one.0.unit, one.0.group) == (other.0.unit, other.0.group))
        });
        all
    }

    pub(super) fn passes_check(&self, cx: &mut Cx, check: Check) -> Flow<bool> {
        let (unit, mut bases) = (check.unit.unit, self.bases(cx, &check)?);
        if !cx.is_complete() {
            let friends = self
                .joiners
                .iter()
                .filter(|&&leader| cx.muster[leader].player == cx.muster[unit].player);
            let groups = friends.flat_map(|&leader| {
                self[leader]
                    .models
                    .iter()
                    .enumerate()
                    .map(move |(group, model)| (Party::group(leader, group), model))
            });
            let others = groups.filter_map(|(party, model)| Some((party, check.nerve.of(model)?)));
            let others: SmallVec<[Basis; 4]> =
                others.filter(|other| bases.iter().all(|own| own.1 != other.1)).collect();
            let why = say!("this fits only if a leader joined {}, which the log doesn't say", unit);
            if let Some(pick) = cx.forks().suppose(1 + others.len(), check.rule, why).checked_sub(1)
            {
                bases = SmallVec::from_elem(others[pick], 1);
            }
        }
        let basis = bases[cx.forks().option(bases.len())];
        self.passes_on(cx, check, basis)
    }

    /// Rolls a check against a status, or to lose one, and lets rules answer to how it went.
    pub(super) fn passes_on(&self, cx: &mut Cx, check: Check, basis: Basis) -> Flow<bool> {
        let passed = self.roll_check(cx, check, basis, false)?.passed;
        self.answer_to_a_check(cx, check, passed).map(|()| passed)
    }

    pub(super) fn answer_to_a_check(&self, cx: &mut Cx, check: Check, passed: bool) -> Flow {
        let context = Context { nerve: Some(check.nerve), status: check.status, ..self.context() };
        let moment = if passed { Moment::PassesCheck } else { Moment::FailsCheck };
        self.happen(cx, moment, &context.of(check.unit))
    }

    /// With `shows_doubles`, each die's face matters.
    pub(crate) fn roll_check(
        &self,
        cx: &mut Cx,
        check: Check,
        (models, base): Basis,
        shows_doubles: bool,
    ) -> Flow<Rolled> {
        let fact = (shows_doubles && !check.is_resistance).then_some(Fact::PsychicCheck);
        let context =
            Context { nerve: Some(check.nerve), status: check.status, fact, ..self.context() };
        let (unit, name) = (context.of(check.unit), check.nerve.name());
        if let Some(by) = cx.rules().given(Value::PassesChecks, &unit) {
            cx.rolls().allow(check.ask);
            cx.working().step(by.id, say!("{} passes with no roll", check.unit.unit));
            return Ok(Rolled { passed: true, double: None });
        }
        let changes =
            cx.rules().changes(check.nerve.value(), &context.of(models.during(check.unit.moments)));
        let base = base - i32::from(self.is_unsettled_by_allies(cx, check.nerve, models.unit));
        let penalty = if check.penalty > 0 {
            cx.rules().value(Value::CheckPenalty, check.penalty, &unit)
        } else {
            0
        };
        let value = cx.rules().changed(&changes, base) + check.bonus - penalty;
        let value = cx.rules().floored(&changes, value).max(0);
        let modifier = cx
            .rules()
            .settle(Moment::BeforeChecking, 0, &unit, &mut |cx, done| self.perform(cx, done))?;
        let sure = cx.rules().value(Value::SureTotal, 0, &unit);
        if value <= 0 && sure == 0 {
            cx.rolls().allow(check.ask);
            cx.working().step(check.rule, say!("a check on {} 0 fails with no roll", name));
            return Ok(Rolled { passed: cx.checked(check.unit.unit, false), double: None });
        }
        let (dice, ask) = (
            cx.rules().value(Value::CheckDice, 2, &unit),
            check.ask.rerolled(cx.rules().reroll(Value::CheckRolls, &unit)),
        );
        // Two 1s always pass, and two 6s never do.
        let most = (value.max(sure) - modifier).clamp(2, 11);
        let goal = Some(Goal::AtMost(most, name));
        let (total, double) = match dice > 2 || shows_doubles {
            false => (cx.rolls().towards(goal, |cx| cx.rolls().total(ask, 2))?, None),
            true => {
                let roll = |cx: &mut Cx| cx.rolls().faces(ask, dice, Cuts::EVERY_FACE);
                let mut faces = cx.rolls().towards(goal, roll)?;
                faces.sort_unstable();
                if cx.rules().given(Value::HighestCheckDice, &unit).is_some() {
                    faces.reverse();
                } else if cx.rules().given(Value::PicksCheckDice, &unit).is_some() {
                    for kept in 0..2 {
                        let pick = kept + cx.forks().option(faces.len() - kept);
                        faces.swap(kept, pick);
                    }
                }
                (i32::from(faces[0] + faces[1]), Some(faces[0]).filter(|&face| face == faces[1]))
            }
        };
        let passed = total <= most;
        let outcome = Arg::Text(if passed { "passes" } else { "fails" });
        cx.working()
            .step(check.rule, say!("{} {} against {} {}", total + modifier, outcome, name, value));
        Ok(Rolled { passed: cx.checked(check.unit.unit, passed), double })
    }

    /// Models of two factions in one unit all lose a point of Leadership and of Cool.
    fn is_unsettled_by_allies(&self, cx: &mut Cx, nerve: Nerve, unit: UnitId) -> bool {
        let is_unsettled = matches!(nerve, Nerve::Leadership | Nerve::Cool)
            && self.is_joined_by_an_ally(cx, unit)
            && cx
                .rules()
                .given(Value::MixesFactions, &self.context().unit(unit, Moment::Checking))
                .is_none();
        if is_unsettled {
            cx.working().step(
                JOINING,
                say!("{} has models of two factions, so 1 less {}", unit, nerve.name()),
            );
        }
        is_unsettled
    }

    /// The best of a party's models to make a check on.
    pub(crate) fn best_basis(&self, cx: &mut Cx, check: &Check) -> Flow<Basis> {
        let (unit, mut all) = (check.unit.unit, SmallVec::<[Party; 4]>::new());
        if check.unit.group.is_some() {
            return self.best_of(cx, check, &[check.unit]);
        }
        for member in self.band(cx, unit) {
            all.extend(self.living(cx, member).iter().map(|group| Party::group(member, group.0)));
        }
        // The fallen answer an attack before they are removed.
        if all.is_empty() {
            all.extend((0..self[unit].models.len()).map(|group| Party::group(unit, group)));
        }
        self.best_of(cx, check, &all)
    }

    fn best_of(&self, cx: &mut Cx, check: &Check, all: &[Party]) -> Flow<Basis> {
        let bases =
            all.iter().filter_map(|&models| Some((models, self.printed_nerve(cx, check, models)?)));
        let bases = bases.collect();
        let bases = self.distinct(cx, check.nerve, bases);
        let basis = bases.get(cx.forks().option(bases.len())).copied();
        let why = say!("{} has no {} that can be read", check.unit.unit, check.nerve.name());
        cx.faults().require(basis, check.rule, why)
    }

    /// It is 0 for a profile that lacks the characteristic, where a rule sets that.
    fn printed_nerve(&self, cx: &mut Cx, check: &Check, models: Party) -> Option<i32> {
        check.nerve.of(&self[models.unit].models[models.group?]).or_else(|| {
            let context = Context { nerve: Some(check.nerve), ..self.context() };
            let checking = context.of(models.during(check.unit.moments));
            let changes = cx.rules().changes(check.nerve.value(), &checking);
            (changes.on(0) > 0 && changes.on(0) == changes.on(1)).then_some(0)
        })
    }

    /// A check that is a condition of a rule, on that rule's own dice.
    pub(crate) fn checks_for_a_rule(
        &self,
        cx: &mut Cx,
        view: &View,
        nerve: Nerve,
        has_perils: bool,
    ) -> Flow<bool> {
        let check = Check { ask: own_dice(cx, view), ..Check::of(view.own, nerve, view.rule.id) };
        let basis = self.basis_for_a_rule(cx, &check, view)?;
        let Rolled { passed, double } = self.roll_check(cx, check, basis, has_perils)?;
        self.perils(cx, view.own, double.filter(|_| has_perils), view.rule)?;
        Ok(passed)
    }

    /// A Leadership check on any model of the other unit's faction that has so much Weapon Skill.
    pub(crate) fn checks_on_a_veteran(&self, cx: &mut Cx, view: &View, skill: i32) -> Flow<bool> {
        let (unit, rule) = (view.own.unit, view.rule);
        let check =
            Check { ask: own_dice(cx, view), ..Check::of(view.own, Nerve::Leadership, rule.id) };
        let mut veterans = SmallVec::<[Party; 4]>::new();
        for member in self.band(cx, unit) {
            if view.other.is_none_or(|other| cx.muster.are_of_one_faction(other.unit, member)) {
                let groups = self.living(cx, member).into_iter();
                let skilled = groups.filter(|group| group.1.weapon_skill >= Some(skill));
                veterans.extend(skilled.map(|group| Party::group(member, group.0)));
            }
        }
        if veterans.is_empty() {
            cx.faults()
                .breach(rule.id, say!("{} has no model that can lend its Leadership", unit))?;
            return Err(cx.halt());
        }
        let basis = self.best_of(cx, &check, &veterans)?;
        Ok(self.roll_check(cx, check, basis, false)?.passed)
    }

    /// `The model` checks on the value of one that has the rule, and a unit as it usually does.
    fn basis_for_a_rule(&self, cx: &mut Cx, check: &Check, view: &View) -> Flow<Basis> {
        if view.own.group.is_some() || self.band_size(cx, view.own.unit) == 0 {
            return self.best_basis(cx, check);
        }
        if !view.is_of_the_model {
            let bases = self.bases(cx, check)?;
            return Ok(bases[cx.forks().option(bases.len())]);
        }
        match &cx.rules().bearers(view.rule, &self.context().of(view.own).against(view.other))[..] {
            [] => self.best_basis(cx, check),
            bearers => self.best_of(cx, check, bearers),
        }
    }

    /// The check of a power's target, which is the view's own party.
    pub(crate) fn resists(&self, cx: &mut Cx, view: &View) -> Flow<bool> {
        let caster = view.other.unwrap_or(view.own);
        let check = Check {
            ask: own_dice(cx, view),
            is_resistance: true,
            ..Check::of(Party::unit(view.own.unit), Nerve::Willpower, view.rule.id)
        };
        let bases = self.bases(cx, &check)?;
        let basis = bases[cx.forks().option(bases.len())];
        let Rolled { passed, double } = self.roll_check(cx, check, basis, true)?;
        self.perils(cx, caster, double, view.rule)?;
        Ok(passed)
    }

    /// A rule's own clause for Perils takes the place of the usual result.
    fn perils(&self, cx: &mut Cx, psyker: Party, double: Option<u8>, by: Held) -> Flow {
        let (Some(face), context) = (double, self.context()) else { return Ok(()) };
        if cx.rules().happen_for(by, Moment::Perils, &context.of(psyker), &mut |cx, done| {
            self.perform(cx, done)
        })? {
            return Ok(());
        }
        match face {
            1 | 6 => self.rupture(cx, psyker, by),
            _ => self.gain(cx, psyker.unit, Status::Stunned),
        }
    }
}
