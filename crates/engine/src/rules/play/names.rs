//! Whether models and weapons have a type, a trait, a rule or a name.

use crate::Dispatcher;
use crate::script::NamedKind;
use smallvec::SmallVec;

use super::conditions::Reading;
use super::found::{Goal, Source, Wanted};
use super::{Party, Situation};
use crate::muster::{Rules, UnitId};
use crate::play::Cx;
use crate::rule::{RuleId, stem};
use crate::rules::in_play::Held;
use crate::rules::mask::Slot;
use crate::rules::takes::names_in;
use crate::rules::terms::Id;
use crate::rules::tree::{Name, Share, Who, Whose};

impl Dispatcher<'_, '_> {
    /// The kinds of model that have a rule, in a party's unit and among its leaders.
    pub fn bearers(&mut self, rule: Held, situation: &Situation) -> SmallVec<[Party; 4]> {
        self.cx.bearers(&Reading { situation, held: rule, origin: situation.own.unit })
    }

    /// The rules that give a party this variant of a rule here and now, but not always.
    pub fn granting(&mut self, rule: Held, situation: &Situation) -> SmallVec<[RuleId; 2]> {
        let rules = &self.cx.muster.rules;
        let wanted = Wanted::new(Slot::Grant, Goal::Holding(Some(rule.rule)));
        let mut all = SmallVec::new();
        if !rules[rule.rule].is_granted || !self.cx.could_answer(&situation.own, wanted) {
            return all;
        }
        let found = self.with_facts(|cx| cx.gather(situation, wanted));
        for (held, source) in found.holdings.iter().zip(found.sources) {
            if let Source::Rule(giver) = source
                && held.variant() == rule.variant()
                && !all.contains(&rules[giver].rule.id)
            {
                all.push(rules[giver].rule.id);
            }
        }
        all
    }

    /// Whether a party could have a rule for which the game has code of its own.
    #[inline]
    pub fn could_have_natives(&self, party: &Party) -> bool {
        self.cx.could_answer(party, Wanted::new(Slot::Native, Goal::Holding(None)))
    }

    /// The rules of a party for which the game has code of its own, each with what that is.
    #[inline]
    pub fn natives(&mut self, situation: &Situation) -> SmallVec<[(Id<()>, Held); 2]> {
        if !self.could_have_natives(&situation.own) {
            return SmallVec::new();
        }
        let found = self.cx.gather(situation, Wanted::new(Slot::Native, Goal::Holding(None)));
        let mut all = SmallVec::new();
        for &held in &found.holdings {
            self.cx.muster.rules[held.rule]
                .body()
                .natives
                .iter()
                .for_each(|&id| all.push((id, held)));
        }
        all
    }
}

impl Cx<'_> {
    pub(super) fn is_named(&mut self, reading: &Reading, who: Who, names: &[Name]) -> bool {
        let (muster, situation) = (self.muster, reading.situation);
        let seen_as = |whose: Whose| {
            let view = reading.view(whose)?;
            Some(Situation { own: view.own, other: view.other, ..*situation })
        };
        match who {
            Who::Model(whose) => seen_as(whose).is_some_and(|seen| match seen.own.group {
                Some(_) => {
                    let own = seen.own.with(None).apart_if(false);
                    self.party_has(reading, &Situation { own, ..seen }, names)
                }
                None => {
                    // Of a rule that is used, `the model` is the one that uses it.
                    let is_used = muster.rules[reading.held.rule].body().using.is_some();
                    let bearers = (is_used && whose == Whose::Own).then(|| self.bearers(reading));
                    match bearers.filter(|bearers| !bearers.is_empty()) {
                        Some(bearers) => bearers
                            .into_iter()
                            .any(|own| self.party_has(reading, &Situation { own, ..seen }, names)),
                        None => self.is_named(reading, Who::Unit(whose, Share::Any), names),
                    }
                }
            }),
            Who::Unit(whose, share) => seen_as(whose).is_some_and(|seen| {
                let mut band = self.fellows(situation.witness, seen.own.unit, |_| true);
                band.push(seen.own.unit);
                self.share_has(reading, &seen, &band, share, names)
            }),
            Who::Weapon(whose) => seen_as(whose).is_some_and(|seen| {
                names.iter().any(|name| match (seen.own.weapon, name) {
                    (Some(weapon), _) => {
                        self.line_has(reading, &muster[weapon].profile.rules, name, true)
                    }
                    (None, Name::Other(name)) => situation.witness.wields(self, &seen.own, name),
                    (None, _) => false,
                })
            }),
            Who::Attack => {
                let attacking = [seen_as(Whose::Own), seen_as(Whose::Enemy)]
                    .into_iter()
                    .flatten()
                    .find(|seen| self.is_attacking(seen.own));
                attacking.is_some_and(|seen| self.party_has(reading, &seen, names))
            }
            Who::Opponents(share) => {
                let mut combat = situation.witness.combat(self, situation.own.unit);
                combat.retain(|unit| muster[*unit].player != muster[situation.own.unit].player);
                combat.extend(
                    situation.other.map(|other| other.unit).filter(|unit| !combat.contains(unit)),
                );
                self.share_has(
                    reading,
                    &situation.turned().unwrap_or(*situation),
                    &combat,
                    share,
                    names,
                )
            }
            Who::Friend | Who::Army => {
                let friends = muster
                    .units()
                    .filter(|&unit| muster[unit].player == muster[situation.own.unit].player);
                friends.into_iter().any(|unit| {
                    let alone = Situation::new(situation.witness, Party::unit(unit));
                    self.share_has(reading, &alone, &[unit], Share::Any, names)
                        && (who == Who::Army || situation.witness.is_on_the_table(self, unit))
                })
            }
        }
    }

    /// Where the action names a unit of the band as the rule's user, only that unit's count.
    fn bearers(&mut self, reading: &Reading) -> SmallVec<[Party; 4]> {
        let (muster, situation, mut all) =
            (self.muster, reading.situation, SmallVec::<[Party; 4]>::new());
        for unit in situation.witness.band(self, situation.own.unit) {
            for (index, group) in muster[unit].groups.iter().enumerate() {
                let own = Party::group(unit, index).during(situation.own.moments);
                if self.has_kind(unit, group.kind)
                    && self.party_has(reading, &Situation { own, ..*situation }, &[Name::ThisRule])
                {
                    all.push(own);
                }
            }
        }
        let user = self.header.named.iter().find_map(|named| match named.kind {
            NamedKind::Use(named) if named.rule == reading.held.rule => named.user,
            _ => None,
        });
        if all.iter().any(|models| Some(models.unit) == user) {
            all.retain(|models| Some(models.unit) == user);
        }
        all
    }

    fn is_attacking(&self, party: Party) -> bool {
        let terms = self.muster.vocabulary().moments;
        let mut stances =
            party.moments.each().filter_map(|moment| Some(terms.get(moment.index())?.kind.stance));
        stances.any(|stance| stance == crate::terms::Stance::Attacker)
    }

    /// Whether so many of some units' models have one of the names. Those that have all died
    /// count as they were.
    fn share_has(
        &mut self,
        reading: &Reading,
        seen: &Situation,
        units: &[UnitId],
        share: Share,
        names: &[Name],
    ) -> bool {
        let muster = self.muster;
        // For each group of each unit in turn.
        let mut having: SmallVec<[bool; 16]> = SmallVec::new();
        for &unit in units {
            for group in 0..muster[unit].groups.len() {
                let own = Party::group(unit, group).during(seen.own.moments);
                having.push(self.party_has(reading, &Situation { own, ..*seen }, names));
            }
        }
        let (some, mut rest) = (having.contains(&true), &having[..]);
        if !some || !having.contains(&false) {
            return some;
        }
        let (mut living, mut listed) = ((0, 0), (0, 0));
        for &unit in units {
            let having = rest.split_off(..muster[unit].groups.len()).unwrap_or_default();
            for (&left, &group) in
                self.row_before(self.wounds(unit)).iter().zip(&muster[unit].models)
            {
                let (has, is_alive) = (i32::from(having[group]), i32::from(left > 0));
                (listed, living) = (
                    (listed.0 + has, listed.1 + 1),
                    (living.0 + has * is_alive, living.1 + is_alive),
                );
            }
        }
        let (having, of) = if living.1 > 0 { living } else { listed };
        match share {
            Share::Any => having > 0,
            Share::Most => 2 * having > of,
            Share::All => having == of,
        }
    }

    /// Whether some models, or the weapon that they are using, have one of the names.
    fn party_has(&mut self, reading: &Reading, seen: &Situation, names: &[Name]) -> bool {
        let (muster, own) = (self.muster, seen.own);
        let (unit, group) =
            (&muster[own.unit], own.group.map(|group| &muster[own.unit].groups[group]));
        let lines = [
            Some(&unit.rules),
            Some(&muster[unit.player].rules),
            group.map(|group| &muster[group.kind].rules),
        ];
        let carried = group
            .into_iter()
            .flat_map(|group| &group.carries)
            .chain(&unit.shared)
            .filter(|_| own.weapon.is_none());
        let carried = carried
            .flat_map(|carried| &muster[carried.0].profiles)
            .map(|&weapon| &muster[weapon].profile.rules.tags);
        for name in names {
            if matches!(name, Name::X) && wanted_by(muster.name(reading.held.text)).1 {
                return !lines
                    .into_iter()
                    .flatten()
                    .any(|line| self.line_has(reading, line, name, false))
                    && !self.is_granted(reading, seen, name);
            }
            if !own.is_apart
                && lines.into_iter().flatten().any(|line| self.line_has(reading, line, name, false))
                || own.weapon.is_some_and(|weapon| {
                    self.line_has(reading, &muster[weapon].profile.rules, name, true)
                })
                || matches!(name, Name::Other(_) | Name::Part(_))
                    && carried.clone().any(|tags| is_printed(&tags.printed, name))
                || self.is_granted(reading, seen, name)
            {
                return true;
            }
        }
        false
    }

    fn line_has(&self, reading: &Reading, line: &Rules, name: &Name, is_weapon: bool) -> bool {
        let tags = &line.tags;
        let has = |name: &String| {
            tags.traits.contains(name) || tags.rules.contains(name) || tags.printed.contains(name)
        };
        match name {
            Name::Type(name) => !is_weapon && tags.traits.contains(name),
            Name::Other(name) => has(name),
            Name::Variant(name, x) => line
                .held
                .iter()
                .any(|held| held.x == *x && self.muster.rules[held.rule].stem == *name),
            Name::Part(_) => is_printed(&tags.printed, name),
            Name::X => names_in(wanted_by(self.muster.name(reading.held.text)).0)
                .any(|name| has(&stem(name))),
            Name::ThisRule => line.held.iter().any(|held| held.rule == reading.held.rule),
        }
    }

    /// Whether another rule gives the party one that has this name, here and now.
    fn is_granted(&mut self, reading: &Reading, seen: &Situation, name: &Name) -> bool {
        let any_grant = Wanted::new(Slot::Grant, Goal::Clauses);
        if self.run.asked.layer.is_granting || !self.could_answer(&seen.own, any_grant) {
            return false;
        }
        let (muster, rules) = (self.muster, &self.muster.rules);
        let is_it = |&rule: &u16| match name {
            Name::ThisRule => rule == reading.held.rule,
            Name::Other(name) | Name::Variant(name, _) => rules[rule].stem == *name,
            Name::X => names_in(wanted_by(muster.name(reading.held.text)).0)
                .any(|name| rules[rule].stem == stem(name)),
            _ => false,
        };
        rules.granted.iter().copied().filter(is_it).any(|rule| {
            let wanted = Wanted::new(Slot::Grant, Goal::Holding(Some(rule)));
            let Name::Variant(_, x) = *name else {
                return !self.gather(seen, wanted).holdings.is_empty();
            };
            let unaltered =
                self.in_layer(|layer| layer.is_altering = true, |cx| cx.gather(seen, wanted));
            unaltered.holdings.iter().any(|held| held.x == x)
        })
    }
}

fn is_printed(printed: &[String], name: &Name) -> bool {
    match name {
        Name::Other(name) => printed.contains(name),
        Name::Part(part) => {
            printed.iter().any(|whole| whole.contains(part.strip_suffix('s').unwrap_or(part)))
        }
        _ => false,
    }
}

/// The names in a rule's brackets, and whether it means those who lack them, as in
/// `all models that do not have the Automata type`.
fn wanted_by(brackets: &str) -> (&str, bool) {
    let lacked = ["not have the ", "not have ", "without the ", "non-"]
        .iter()
        .find_map(|words| brackets.split_once(words));
    let names = lacked.map_or(brackets, |parts| parts.1);
    let bare = [" sub-type", " type", " trait"].iter().find_map(|end| names.strip_suffix(end));
    (bare.unwrap_or(names), lacked.is_some())
}
