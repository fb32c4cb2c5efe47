//! What can be said of the rules in play without a situation: for laying out the table, for bounds
//! and for bots.

use smallvec::SmallVec;

use super::{KindId, Muster, Rules, UnitId, WeaponId};
use crate::rule::{RuleId, key, stem};
use crate::rules::terms::{
    FactKind, Id, MomentKind, Stance, TableKind, UseKind, ValueKind, Vocabulary,
};
use crate::rules::tree::{Amount, Clause, EffectKind, Name, Operand, TestKind, Who, Whose};
use crate::rules::{Held, Placement, Played, Slot};
use crate::schema::Key;

/// Something that a rule could do, with its first amount if that is known beforehand.
#[derive(Clone, Copy, Debug)]
pub enum Possible {
    Change(Id<ValueKind>, Option<i32>),
    Deed(Id<()>, Option<i32>),
}

impl Rules {
    /// The rules that are printed on the line, and those that they always grant.
    pub fn held(&self) -> &[Held] {
        &self.held
    }

    /// How often the line has a rule, which counts once unless the game asks this.
    pub fn times(&self, rule: RuleId) -> usize {
        let ids = self.held.iter().map(|held| held.id).chain(self.repeats.iter().copied());
        ids.filter(|&id| id == rule).count()
    }

    /// Whether a rule has given the line a type or a trait.
    pub fn counts_as(&self, name: &str) -> bool {
        !self.tags.traits.is_empty() && self.tags.traits.contains(&stem(name))
    }

    /// Whether any of its rules could have a say on one of its bearer's values.
    #[inline]
    pub fn could_change(&self, value: impl Into<Id<ValueKind>>) -> bool {
        self.masks.any.has(Slot::Value(value.into()))
    }

    /// Whether any could answer to an event.
    pub fn awaits(&self, moment: impl Into<Id<crate::terms::MomentKind>>) -> bool {
        self.masks.any.has(Slot::Event(moment.into()))
    }

    pub(crate) fn add(&mut self, held: Held) {
        if self.held.iter().all(|own| own.variant() != held.variant()) {
            self.held.push(held);
        }
    }
}

impl Muster {
    #[inline]
    pub(crate) fn vocabulary(&self) -> &'static Vocabulary {
        self.ruleset.game.vocabulary
    }

    /// Gives a model a rule by its name, as for a sub-type that the game has no code for.
    pub fn add_to_model(&mut self, kind: KindId, printed: &str) {
        let mut rules = std::mem::take(&mut self.kinds[kind.index()].rules);
        self.add_printed(printed, Placement::Models, &mut rules);
        self.kinds[kind.index()].rules = rules;
    }

    pub fn add_to_weapon(&mut self, weapon: WeaponId, printed: &str) {
        let mut rules = std::mem::take(&mut self.weapons[weapon.index()].profile.rules);
        self.add_printed(printed, Placement::Weapons, &mut rules);
        self.weapons[weapon.index()].profile.rules = rules;
    }

    /// Gives some groups, each a unit and a place among its groups, a copy of a model's line, so
    /// that a rule can be added for them alone.
    pub fn set_apart(&mut self, kind: KindId, groups: &[(UnitId, usize)]) -> KindId {
        let copy = KindId(self.kinds.len() as u32);
        self.kinds.push(self[kind].clone());
        for &(unit, group) in groups {
            self.units[unit.index()].groups[group].kind = copy;
        }
        copy
    }

    /// Gives a model the type that it has when its line names none.
    pub fn add_type(&mut self, kind: KindId, name: &str) {
        self.kinds[kind.index()].marks.push((key(name), Vec::new()));
    }

    /// Whether any rule in play could have a say on a value.
    #[inline]
    pub fn could_change(&self, value: impl Into<Id<ValueKind>>) -> bool {
        let value = value.into();
        self.rules.any.has(Slot::Value(value)) || self.rules.any.has(Slot::Theirs(value))
    }

    /// Whether any could for a unit, or for its attacks with a weapon.
    #[inline]
    pub fn could_change_for(
        &self,
        unit: UnitId,
        weapon: Option<WeaponId>,
        value: impl Into<Id<ValueKind>>,
    ) -> bool {
        let (value, rules) = (value.into(), &self.rules);
        let own = Slot::Value(value);
        self.could_change(value)
            && (weapon.is_some_and(|weapon| self[weapon].profile.rules.masks.any.has(own))
                || rules.of_unit[unit.index()].any.has(own)
                || rules.any.has(Slot::Theirs(value))
                || rules.wide.has(own))
    }

    /// Whether two kinds of a unit's models have the same rules for their attacks.
    pub fn attack_alike(&self, unit: UnitId, one: KindId, other: KindId) -> bool {
        if one == other {
            return true;
        }
        let attacks =
            |held: &&Held| self.rules[held.rule].masks.any.overlaps(&self.rules.attacking);
        let of = |kind: KindId| self[kind].rules.held.iter().filter(attacks).map(Held::variant);
        let lines = self.lines_of(unit).flat_map(|line| line.0.held.iter().filter(attacks));
        let tests =
            lines.flat_map(|held| &self.rules[held.rule].body().clauses).flat_map(Clause::tests);
        let mut names = tests.flat_map(|test| match &test.kind {
            TestKind::Named(Who::Model(Whose::Own), names) => &names[..],
            _ => &[],
        });
        let has = |kind: KindId, name: &String| {
            let tags = &self[kind].rules.tags;
            [&tags.traits, &tags.rules, &tags.printed].into_iter().any(|all| all.contains(name))
        };
        of(one).eq(of(other))
            && names.all(|name| match name {
                Name::Type(name) | Name::Other(name) => has(one, name) == has(other, name),
                _ => false,
            })
    }

    /// Whether two kinds of model have the same rules, leaving aside those that change nothing for a
    /// model that is attacked.
    pub fn defend_alike(&self, one: KindId, other: KindId) -> bool {
        let defends =
            |held: &&Held| self.rules[held.rule].masks.any.overlaps(&self.rules.defending);
        let of = |kind: KindId| self[kind].rules.held.iter().filter(defends).map(Held::variant);
        one == other || of(one).eq(of(other))
    }

    /// What a line's standing clauses say of a switch, whatever the situation.
    pub(crate) fn standing_switch(
        &self,
        line: &Rules,
        value: Id<ValueKind>,
    ) -> Option<(bool, Held, &Clause)> {
        line.held
            .iter()
            .rev()
            .filter(|held| self.rules[held.rule].masks.any.has(Slot::Value(value)))
            .find_map(|&held| {
                self.rules[held.rule]
                    .body()
                    .clauses
                    .iter()
                    .filter(|clause| clause.is_standing())
                    .find_map(|clause| {
                        clause.effects.iter().find_map(|effect| match effect.kind {
                            EffectKind::Switch(own, is_on) if own == value && !effect.is_theirs => {
                                Some((is_on, held, clause))
                            }
                            _ => None,
                        })
                    })
            })
    }

    /// The rule on a line that turns a switch on with `always`. It serves for what a profile is, as
    /// opposed to what it does.
    pub fn always(&self, line: &Rules, value: impl Into<Id<ValueKind>>) -> Option<Held> {
        self.standing_switch(line, value.into()).filter(|found| found.0).map(|found| found.1)
    }

    /// The rules on a line for which the game has code of its own, each with what that is.
    pub fn natives_on<'m>(&'m self, line: &'m Rules) -> impl Iterator<Item = (Id<()>, Held)> {
        line.held.iter().flat_map(|&held| {
            self.rules[held.rule].body().natives.iter().map(move |&native| (native, held))
        })
    }

    /// A core rule or a mission as everyone has it, if it has clauses.
    pub fn core(&self, id: RuleId) -> Option<Held> {
        self.rules.everyone.held.iter().find(|held| held.id == id).copied()
    }

    /// The mission that the log names, if the ruleset has it.
    pub fn mission(&self) -> Option<Held> {
        self.rules.mission
    }

    /// A table's cell, with nothing traced.
    pub fn cell(&self, table: impl Into<Id<TableKind>>, row: usize, column: usize) -> i32 {
        let table = table.into().index();
        self.rules.tables[table][row * self.vocabulary().tables[table].kind.width() + column].0
    }

    /// The rule that [`Held::stored`] stands for.
    pub fn rule_stored(&self, stored: i32) -> Option<Held> {
        Some(self.rules.rules.get(usize::try_from(stored - 1).ok()?)?.variants[0])
    }

    /// The bit by which a rule's name labels a pool; 0 if it makes none.
    #[inline]
    pub fn label_of(&self, held: Held) -> u32 {
        self.rules[held.rule].label
    }

    /// The label that a word stands for, if it is the name of such a rule.
    pub(crate) fn rule_label(&self, word: &str) -> Option<u32> {
        let (game, bits) = (self.ruleset.game, &self.vocabulary().label_bits);
        let rule = self.ruleset.special(&key(word), None).filter(|_| !bits.is_empty())?;
        match self.rules.place_of(rule.id) {
            Some(place) => Some(self.rules[place].label).filter(|&label| label != 0),
            // The first bit stands for any rule that nobody has.
            None => Played::splits(rule.body(game, 0), game.vocabulary).then_some(1 << bits.start),
        }
    }

    pub(crate) fn label_word(&self, bit: u32) -> Option<&'static str> {
        self.rules.rules.iter().find(|played| played.label == bit).map(|played| played.rule.slug())
    }

    /// Whether a rule in play has a name, as a clause's condition holds it.
    pub fn is_called(&self, rule: crate::RuleId, name: &str) -> bool {
        self.rules.place_of(rule).is_some_and(|place| self.rules[place].stem == name)
    }

    /// The key of some rule's own dice.
    pub(crate) fn rule_key(&self, name: &str) -> Option<&'static Key> {
        let dice = |played: &Played| played.body().dice;
        Key::find(name, self.rules.rules.iter().filter_map(dice)).or_else(|| {
            let wanted = key(name);
            let is_it =
                |played: &&Played| played.rule.names.iter().any(|own| crate::has_key(own, &wanted));
            self.rules.rules.iter().filter(is_it).find_map(dice)
        })
    }

    /// The rules of a unit's lines and those that they can grant, each once.
    fn rules_of(&self, lines: &mut dyn Iterator<Item = &Rules>) -> SmallVec<[Held; 8]> {
        let mut all: SmallVec<[Held; 8]> = lines.flat_map(|line| &line.held).copied().collect();
        let mut next = 0;
        while let Some(&held) = all.get(next) {
            let played = &self.rules[held.rule];
            for granted in played
                .body()
                .clauses
                .iter()
                .flat_map(Clause::grants)
                .filter_map(|mention| played.granted(mention, &held))
            {
                if all.iter().all(|own| own.variant() != granted.variant()) {
                    all.push(granted);
                }
            }
            next += 1;
        }
        all
    }

    /// What the rules of a unit, its weapons and its player could do, whatever their conditions.
    pub fn possible(&self, unit: UnitId) -> Vec<(Held, Possible)> {
        let mut all = Vec::new();
        for held in self.rules_of(&mut self.lines_of(unit).map(|line| line.0)) {
            let known = |amount: &Amount| {
                amount.0.iter().try_fold(0_i32, |sum, &(factor, operand)| match operand {
                    Operand::One => Some(sum.saturating_add(factor)),
                    Operand::X => Some(sum.saturating_add(held.x.saturating_mul(factor))),
                    _ => None,
                })
            };
            let effects =
                self.rules[held.rule].body().clauses.iter().flat_map(|clause| &clause.effects);
            all.extend(effects.filter_map(|effect| match &effect.kind {
                EffectKind::Change(value, _, amount) => {
                    Some((held, Possible::Change(*value, known(amount))))
                }
                EffectKind::Switch(value, is_on) => {
                    Some((held, Possible::Change(*value, Some((*is_on).into()))))
                }
                EffectKind::Deed(deed, amounts) => {
                    Some((held, Possible::Deed(*deed, amounts.first().map_or(Some(0), known))))
                }
                _ => None,
            }));
        }
        all
    }

    /// Whether any rule in play can have the game do a deed.
    pub fn could_do(&self, deed: impl Into<Id<()>>) -> bool {
        self.rules.deeds.contains(&deed.into().index())
    }

    /// Whether any rule in play reads a quantity.
    #[inline]
    pub fn could_read(&self, quantity: impl Into<Id<()>>) -> bool {
        let bit = 1_u64.unbounded_shl(quantity.into().index() as u32);
        self.rules.quantities & bit != 0
    }

    /// Whether any rule in play asks a fact of a unit that isn't attacking.
    pub fn could_ask_of_the_attacked(&self, fact: impl Into<Id<FactKind>>) -> bool {
        let (wanted, terms) = (fact.into(), self.vocabulary().moments);
        let attacks = |moment: Id<MomentKind>| {
            terms.get(moment.index()).is_some_and(|term| term.kind.stance == Stance::Attacker)
        };
        self.rules.rules.iter().flat_map(|played| &played.body().clauses).any(|clause| {
            let mut tests = clause.conditions.iter().flat_map(|condition| &condition.any_of);
            tests.any(|test| {
                matches!(test.kind, TestKind::Fact(whose, fact, _) if fact == wanted
                    && (whose == Whose::Enemy || !clause.moments.each().any(attacks)))
            })
        })
    }

    /// Whether any rule in play has a condition that takes a roll.
    pub fn could_roll_for_facts(&self) -> bool {
        let mut clauses = self.rules.rules.iter().flat_map(|played| &played.body().clauses);
        clauses.any(|clause| clause.conditions.iter().any(|condition| condition.rolls))
    }

    /// The rules of some kind that a unit could use, each as a `using:` line would name it.
    pub fn usable(&self, unit: UnitId, kind: impl Into<Id<UseKind>>) -> Vec<String> {
        let (kind, mut all) = (kind.into(), Vec::new());
        for held in self.rules_of(&mut self.lines_of(unit).map(|line| line.0)) {
            let (played, slug) = (&self.rules[held.rule], self.rules[held.rule].rule.slug());
            match played
                .body()
                .using
                .as_ref()
                .filter(|using| using.kind == kind && played.unchecked.is_empty())
            {
                Some(using) if using.choices.is_empty() => all.push(slug.to_owned()),
                Some(using) => {
                    let named = using.choices.iter().filter(|choice| !choice.is_empty());
                    all.extend(named.map(|choice| format!("{slug} ({choice})")))
                }
                None => {}
            }
        }
        all
    }
}

impl Vocabulary {
    /// What can change an attack, for the side of it that has this stance.
    pub(crate) fn mask_of(&self, stance: Stance) -> crate::rules::Mask {
        let values =
            self.values.iter().zip(0..).filter_map(|(term, index)| match term.kind.stance {
                Stance::Either => None,
                own if own == stance => Some(Slot::Value(Id::new(index))),
                _ => Some(Slot::Theirs(Id::new(index))),
            });
        let moments = self.moments.iter().zip(0..).filter(|(term, _)| term.kind.stance == stance);
        let events = moments.map(|(_, index)| Slot::Event(Id::new(index)));
        let own =
            [Slot::Alter].into_iter().chain((stance == Stance::Attacker).then_some(Slot::Native));
        values
            .chain(events)
            .chain(own)
            .fold(Default::default(), |mask: crate::rules::Mask, slot| mask.and(slot))
    }
}
