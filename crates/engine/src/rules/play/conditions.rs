//! Reading a clause's conditions and amounts through the table, so that what is unknown forks.

use super::{Party, Situation, View};
use crate::Dispatcher;
use crate::muster::UnitId;
use crate::play::{Ask, Cuts, Cx, Flow, Lack, Stream};
use crate::rules::in_play::Held;
use crate::rules::takes::{Rolled, Takes};
use crate::rules::terms::{FactKind, Moments};
use crate::rules::tree::{Amount, Comparison, Condition, Operand, Test, TestKind, Whose};
use crate::say;

/// One rule, as it is being read in a situation.
#[derive(Clone, Copy)]
pub(super) struct Reading<'r> {
    pub situation: &'r Situation<'r>,
    pub held: Held,
    /// The unit that has the rule.
    pub origin: UnitId,
}

impl Reading<'_> {
    /// Whose [`Reading::view`] it is, and that party's moments.
    #[inline]
    fn party(&self, whose: Whose) -> Option<(UnitId, Moments)> {
        let Situation { own, other, .. } = self.situation;
        match whose {
            Whose::Enemy => other.as_ref().map(|other| (other.unit, other.moments)),
            Whose::Bearer if self.origin != own.unit => Some((self.origin, Moments::NONE)),
            _ => Some((own.unit, own.moments)),
        }
    }

    /// `None` where there is no enemy.
    #[inline]
    pub fn view(&self, whose: Whose) -> Option<View> {
        let Situation { own, other, .. } = *self.situation;
        let (own, other) = match whose {
            Whose::Enemy => (other?, Some(own)),
            Whose::Bearer if self.origin != own.unit => (Party::unit(self.origin), Some(own)),
            _ => (own, other),
        };
        Some(View { own, other, rule: self.held, is_of_the_model: whose == Whose::Model })
    }
}

impl Dispatcher<'_, '_> {
    /// Rolls a number. A D3 is written as the D6 rolled.
    pub fn roll(&mut self, ask: Ask, rolled: Rolled) -> Flow<i32> {
        let dice = match rolled {
            Rolled { dice: 0, .. } => 0,
            Rolled { dice, halved: false, .. } => self.cx.rolls().total(ask, dice)?,
            Rolled { dice, .. } => {
                let faces = self.cx.rolls().faces(ask, dice, Cuts::NONE.at(3).at(5))?;
                faces.into_iter().map(|face| i32::from(face.div_ceil(2))).sum()
            }
        };
        Ok(dice + rolled.plus)
    }
}

impl Cx<'_> {
    /// Whether a condition with no dice holds; `None` if it can't be read here.
    pub(super) fn meets(&mut self, reading: &Reading, condition: &Condition) -> Option<bool> {
        for test in &condition.any_of {
            let answer = self.test(reading, &test.kind)?;
            if self.heeded(reading, &test.kind, answer) != test.is_denied {
                return Some(!condition.is_denied);
            }
        }
        Some(condition.is_denied)
    }

    pub(super) fn test(&mut self, reading: &Reading, test: &TestKind) -> Option<bool> {
        let (held, witness) = (reading.held, reading.situation.witness);
        Some(match test {
            TestKind::Moment(whose, moments) => {
                reading.party(*whose).is_some_and(|party| party.1.overlaps(*moments))
            }
            TestKind::Fact(..) if self.run.asked.layer.is_witnessing => return None,
            TestKind::Fact(whose, fact, number) => {
                let (number, view) = (self.amount(reading, number)?, reading.view(*whose));
                view.is_some_and(|view| {
                    self.in_layer(
                        |layer| layer.is_witnessing = true,
                        |cx| {
                            let question =
                                (fact.index(), number, view.other.map(|other| other.unit));
                            cx.unless_ties_differ(question, view.own.unit, |cx| {
                                witness.is_so(cx, *fact, number, &view)
                            })
                        },
                    )
                })
            }
            TestKind::Named(who, names) => self.is_named(reading, *who, names),
            TestKind::Marked(whose, mark) => {
                let counter = self.muster.rules[held.rule].counters[*mark];
                reading.party(*whose).is_some_and(|party| self.counted_on(counter, party.0) > 0)
            }
            TestKind::Compare(left, comparison, right) => {
                comparison.holds(self.amount(reading, left)?, self.amount(reading, right)?)
            }
            TestKind::Variant(bits) => held.x & bits != 0,
            TestKind::Choice(bits) => {
                bits << 1 >> self.choice_in_use(held.rule, reading.origin) & 1 == 1
            }
            TestKind::Logged(key, bits) => {
                let stated = self.facts().number(key.by(held.id).anywhere());
                stated.is_some_and(|choice| bits >> choice & 1 == 1)
            }
            TestKind::Chosen => {
                let own = reading.situation.own;
                self.forks()
                    .once(("chosen", held.rule, own.unit, own.weapon), |cx| cx.forks().option(2))
                    == 0
            }
        })
    }

    /// An amount with no dice; `None` if it can't be read here.
    pub(super) fn amount(&mut self, reading: &Reading, amount: &Amount) -> Option<i32> {
        if amount.is_witnessed() && self.run.asked.layer.is_witnessing {
            return None;
        }
        amount.0.iter().try_fold(0_i32, |sum, &(factor, operand)| {
            Some(sum.saturating_add(self.operand(reading, operand)?.saturating_mul(factor)))
        })
    }

    fn operand(&mut self, reading: &Reading, operand: Operand) -> Option<i32> {
        let held = reading.held;
        match operand {
            Operand::One => Some(1),
            Operand::X => Some(held.x),
            Operand::Dice { .. } => None,
            Operand::Counter(whose, counter) => Some(self.counted_on(
                self.muster.rules[held.rule].counters[counter],
                reading.party(whose)?.0,
            )),
            Operand::Quantity(whose, quantity) => {
                let (view, witness) = (reading.view(whose)?, reading.situation.witness);
                let found = self.in_layer(
                    |layer| layer.is_witnessing = true,
                    |cx| witness.quantity(cx, quantity, &view),
                );
                if found.is_none() {
                    let name = self.muster.vocabulary().quantities[quantity.index()].name();
                    let why = say!(
                        "{} needs {}'s {}, which can't be read",
                        held.printed,
                        view.own.unit,
                        name
                    );
                    self.faults().unchecked(Lack::Characteristic, held.id, why);
                }
                found
            }
        }
    }

    /// As [`Cx::meets`], for a condition that rolls.
    pub(super) fn rolls_to_meet(&mut self, reading: &Reading, condition: &Condition) -> Flow<bool> {
        for test in &condition.any_of {
            let answer = self.rolled_test(reading, test)?;
            if answer
                .is_some_and(|answer| self.heeded(reading, &test.kind, answer) != test.is_denied)
            {
                return Ok(!condition.is_denied);
            }
        }
        Ok(condition.is_denied)
    }

    fn rolled_test(&mut self, reading: &Reading, test: &Test) -> Flow<Option<bool>> {
        Ok(match &test.kind {
            TestKind::Fact(whose, fact, number)
                if self.muster.vocabulary().facts[fact.index()].kind == FactKind::Rolled =>
            {
                let Some((number, view)) = self.amount(reading, number).zip(reading.view(*whose))
                else {
                    return Ok(None);
                };
                Some(reading.situation.witness.rolls_for(self, *fact, number, &view)?)
            }
            TestKind::Compare(left, Comparison::AtLeast, right)
                if left.0[..] == [(1, Operand::Dice { count: 1, halved: false })]
                    && !right.rolls() =>
            {
                let Some(need) = self.amount(reading, right) else { return Ok(None) };
                // One line may hold a die for each time that the rule comes up.
                let mut stream =
                    Stream::new(self.dice_of(reading.held, reading.situation.own.unit), 1, true);
                let passed = self.rolls().next(&mut stream, need.clamp(1, 7) as u8)?;
                self.rolls().pause(stream);
                Some(passed)
            }
            TestKind::Compare(left, comparison, right) => {
                let left = self.rolled_amount(reading, left)?;
                left.zip(self.rolled_amount(reading, right)?)
                    .map(|(left, right)| comparison.holds(left, right))
            }
            other => self.test(reading, other),
        })
    }

    pub(super) fn rolled_amount(
        &mut self,
        reading: &Reading,
        amount: &Amount,
    ) -> Flow<Option<i32>> {
        let takes_dice = matches!(self.muster.rules[reading.held.rule].rule.takes, Takes::Dice(_));
        let mut sum = 0_i32;
        for &(factor, operand) in &amount.0 {
            let rolled = match operand {
                Operand::Dice { count, halved } => Rolled { dice: count, halved, plus: 0 },
                Operand::X if takes_dice => Rolled::from_stored(reading.held.x),
                _ => {
                    let Some(plain) = self.amount(reading, &Amount([(1, operand)].into())) else {
                        return Ok(None);
                    };
                    Rolled::fixed(plain)
                }
            };
            let ask = self.dice_of(reading.held, reading.situation.own.unit);
            sum = sum.saturating_add(self.rules().roll(ask, rolled)?.saturating_mul(factor));
        }
        Ok(Some(sum))
    }

    /// Asks for a rule's own dice, which a log gives under the rule's name.
    pub fn dice_of(&self, rule: Held, unit: UnitId) -> Ask {
        let key = self.muster.rules[rule.rule].body().dice.unwrap_or(&crate::schema::UNREAD);
        key.by(rule.id).about(unit, true).anywhere()
    }
}
