//! The words after a verb: what could fill each slot, and which of those the rules leave open.

use std::collections::VecDeque;

use provost_engine::{
    Listing, Objection, Param, Prominence, Side, Signature, TableView, Tableside, UnitId, With,
};

use super::labels::{self, Labels, capitalised, spelt_out};

/// Stands in for a length that has to be given, while an offer is being tried.
const SOME_INCHES: &str = "3";

/// The table before an action, and all that is needed to speak of it.
pub(super) struct Scene<'t> {
    pub table: &'t mut dyn Tableside,
    pub view: TableView,
    pub labels: Labels,
    pub listings: Vec<&'static Listing>,
    /// By unit.
    pub is_gone: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) enum Slot {
    Param(Param),
    /// The unit that a rule is used on, if any is.
    On,
}

/// One way to fill a slot.
#[derive(Clone, Default)]
pub(super) struct Pick {
    /// Empty to leave the slot out.
    pub text: String,
    pub label: String,
    pub unit: Option<UnitId>,
}

/// An offer, for one unit.
pub(super) struct Attempt {
    pub offer: usize,
    pub listing: &'static Listing,
    pub verb: &'static Signature,
    pub actor: Option<UnitId>,
    pub slots: Vec<Slot>,
}

impl Pick {
    fn word(text: &str) -> Pick {
        Pick { text: text.to_owned(), label: spelt_out(text), unit: None }
    }
}

impl Attempt {
    pub fn line(&self, picks: &[Pick]) -> String {
        let words = picks.iter().map(|pick| &*pick.text).filter(|text| !text.is_empty());
        [self.verb.name].into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }
}

/// Whether a verb starts with one of the player's units.
pub(super) fn is_of_a_unit(verb: &Signature) -> bool {
    matches!(verb.params.first(), Some(Param::Unit(..) | Param::Piece(..) | Param::Model(..)))
}

impl<'t> Scene<'t> {
    pub fn new(table: &'t mut dyn Tableside, listings: Vec<&'static Listing>) -> Scene<'t> {
        let is_gone = table.muster().units().map(|unit| table.is_gone(unit)).collect();
        Scene { view: table.view(), labels: Labels::of(table.muster()), listings, is_gone, table }
    }

    pub fn unit_named(&self, name: &str) -> Option<UnitId> {
        let muster = self.table.muster();
        muster.units().find(|&unit| muster[unit].name == name)
    }

    pub fn units_present(&self) -> Vec<UnitId> {
        self.table.muster().units().filter(|unit| !self.is_gone[unit.index()]).collect()
    }

    pub fn attempt(&self, offer: usize, actor: Option<UnitId>) -> Option<Attempt> {
        let (listing, verbs) = (self.listings[offer], &self.table.muster().ruleset.game().verbs);
        let verb = *verbs.iter().find(|verb| verb.name == listing.verb)?;
        let mut slots: Vec<Slot> = verb.params.iter().copied().map(Slot::Param).collect();
        slots.extend(matches!(verb.params.last(), Some(Param::Rule(_))).then_some(Slot::On));
        Some(Attempt { offer, listing, verb, actor, slots })
    }

    /// Whatever could fill the slot after these, open or not.
    pub fn picks(&mut self, attempt: &Attempt, before: &[Pick]) -> Vec<Pick> {
        let (listing, muster) = (attempt.listing, self.table.muster());
        let units: Vec<UnitId> = before.iter().filter_map(|pick| pick.unit).collect();
        let param = match attempt.slots[before.len()] {
            Slot::Param(param) => param,
            Slot::On => return self.aimed("", "on", "No target"),
        };
        match param {
            Param::Unit(side, _)
            | Param::Piece(side, _)
            | Param::Model(side, _)
            | Param::Units(side, _)
            | Param::UnitOr(_, side, _) => {
                self.pieces(attempt, param, side, units.first().copied())
            }
            Param::Player(_) => {
                let own = attempt.actor.map(|unit| muster[unit].player);
                let players = muster.players().filter(|&id| own.is_none_or(|own| own == id));
                let pick = |id| Pick {
                    label: self.labels.player(id).into(),
                    ..Pick::word(&muster[id].name)
                };
                players.map(pick).collect()
            }
            Param::Word(words) => vec![Pick::word(words[0])],
            Param::Choice(all) | Param::ChoiceOrFirst(all) if listing.choice.is_none() => {
                all.iter().map(|words| Pick::word(words[0])).collect()
            }
            Param::Choice(_) | Param::ChoiceOrFirst(_) | Param::Flag(_) => {
                vec![Pick::word(listing.choice.unwrap_or_default())]
            }
            Param::Number => self
                .table
                .numbers(attempt.offer)
                .map(|number| Pick::word(&number.to_string()))
                .collect(),
            Param::Inches => vec![Pick::word(if listing.is_measured { SOME_INCHES } else { "" })],
            Param::Weapon => {
                units.first().map_or_else(Vec::new, |&unit| self.weapon_picks(attempt, unit, ""))
            }
            Param::With(with) => {
                units.get(with.of).map_or_else(Vec::new, |&unit| self.arms(attempt, with, unit))
            }
            Param::Text(_) => self.aimed("spell ", "at", "No target"),
            Param::Rule(_) => {
                let pick = |name: String| Pick { label: name.clone(), text: name, unit: None };
                muster.usable_rules().into_iter().map(pick).collect()
            }
        }
    }

    fn pieces(
        &self,
        attempt: &Attempt,
        param: Param,
        side: Side,
        first: Option<UnitId>,
    ) -> Vec<Pick> {
        let muster = self.table.muster();
        let mut units = first.map_or(Vec::from_iter(attempt.actor), |_| self.units_present());
        if let Some(first) = first {
            let is_friend = |unit: UnitId| muster[unit].player == muster[first].player;
            units.retain(|&unit| unit != first && is_friend(unit) == (side == Side::Friend));
        }
        let mut picks = Vec::new();
        for unit in units {
            let label = self.labels.unit(unit).to_owned();
            let whole = Pick { text: muster[unit].name.clone(), label, unit: Some(unit) };
            let is_mixed = muster[unit].groups.len() > 1;
            match param {
                Param::Model(..) if muster[unit].size() > 1 => picks.extend(self.models(unit)),
                Param::Piece(..) if is_mixed && first.is_none() => {
                    picks.extend([whole].into_iter().chain(self.models(unit)));
                }
                _ => picks.push(whole),
            }
        }
        if let Param::UnitOr(word, ..) = param {
            picks.push(Pick::word(word));
        }
        picks
    }

    /// One standing model of each kind.
    fn models(&self, id: UnitId) -> Vec<Pick> {
        let muster = self.table.muster();
        let (unit, wounds) = (&muster[id], &self.view.units[id.index()].wounds);
        let first_of = |group: usize| {
            let at = (0..unit.size()).find(|&at| unit.models[at] == group && wounds[at].0 > 0)?;
            let kind = labels::printed(
                &muster[unit.groups[group].kind].printed,
                &muster[unit.player].name,
            );
            let label = format!("{}: {kind}", self.labels.unit(id));
            Some(Pick { text: format!("{}.{}", unit.name, at + 1), label, unit: Some(id) })
        };
        (0..unit.groups.len()).filter_map(first_of).collect()
    }

    /// Some words by themselves, and then with each unit.
    fn aimed(&self, lead: &str, link: &str, unaimed: &str) -> Vec<Pick> {
        let at = |unit: UnitId| {
            let name = &self.table.muster()[unit].name;
            Pick {
                text: format!("{lead}{link} {name}"),
                label: self.labels.prose(name),
                unit: Some(unit),
            }
        };
        let alone = Pick { text: lead.trim().to_owned(), label: unaimed.to_owned(), unit: None };
        [alone].into_iter().chain(self.units_present().into_iter().map(at)).collect()
    }

    fn weapon_picks(&mut self, attempt: &Attempt, unit: UnitId, lead: &str) -> Vec<Pick> {
        let mut weapons = self.weapons_of(unit);
        weapons.retain(|&(weapon, _)| self.table.takes(attempt.offer, unit, weapon));
        let muster = self.table.muster();
        let pick = |weapon| {
            let label = labels::weapon(muster, unit, weapon);
            Pick { text: format!("{lead}{}", muster[weapon].short), label, unit: None }
        };
        weapons.into_iter().map(|(weapon, _)| pick(weapon)).collect()
    }

    fn arms(&mut self, attempt: &Attempt, with: With, unit: UnitId) -> Vec<Pick> {
        let mut picks = self.weapon_picks(attempt, unit, "with ");
        let unnamed = attempt.listing.unarmed.unwrap_or("What it has");
        match with.melee {
            true => picks.push(Pick { label: "Unarmed".to_owned(), ..Pick::word("with unarmed") }),
            false if attempt.listing.mixes_weapons => {}
            false => {
                // Where the game has a name for it, it is the usual choice.
                let at = attempt.listing.unarmed.map_or(picks.len(), |_| 0);
                picks.insert(at, Pick { label: unnamed.to_owned(), ..Pick::default() });
            }
        }
        picks
    }

    pub fn try_lines(&mut self, lines: &[String]) -> Option<Objection> {
        self.table.objection(&provost_notation::parse(&lines.join("\n")).0)
    }

    /// `None` if some way of filling the remaining slots is open.
    pub fn objection(&mut self, attempt: &Attempt, before: &mut Vec<Pick>) -> Option<Objection> {
        if before.len() == attempt.slots.len() {
            return self.try_lines(&[attempt.line(before)]);
        }
        // These are tried for every unit at every turn, so they have to fail quickly.
        let is_common =
            attempt.listing.prominence == Prominence::Usual && !attempt.listing.is_narrowed;
        let is_arming = matches!(attempt.slots[before.len()], Slot::Param(Param::With(_)));
        let mut plainest: Option<Objection> = None;
        let mut picks = VecDeque::from(self.picks(attempt, before));
        while let Some(pick) = picks.pop_front() {
            let target = pick.unit.filter(|_| is_common && !before.is_empty());
            before.push(pick);
            let found = self.objection(attempt, before);
            before.pop();
            let found = found?;
            // What is wrong is the target, and so no other weapon would do.
            let is_of_the_target =
                |pick: &Pick| pick.unit.is_some_and(|unit| found.units.contains(&unit));
            if is_arming && !found.is_of_a_weapon && before.iter().skip(1).any(is_of_the_target) {
                return Some(found);
            }
            // What is wrong isn't this target. So only one that it names could be any better.
            if target.is_some_and(|unit| !found.units.contains(&unit)) {
                picks.retain(|pick| pick.unit.is_some_and(|unit| found.units.contains(&unit)));
                plainest = None;
            }
            plainest = Some(match plainest {
                Some(old) if old.is_of_a_weapon && !found.is_of_a_weapon => found,
                Some(old) => Objection { units: [old.units, found.units].concat(), ..old },
                None => found,
            });
        }
        let why = "there is nothing to do that with".to_owned();
        plainest.or(Some(Objection { why, units: Vec::new(), is_of_a_weapon: true }))
    }

    /// Each way to fill the next slot, with why it isn't open.
    pub fn judged(&mut self, attempt: &Attempt, before: &[Pick]) -> Vec<(Pick, Option<String>)> {
        let picks = self.picks(attempt, before).into_iter();
        let judge = |pick: Pick| {
            let objection =
                self.objection(attempt, &mut [before, std::slice::from_ref(&pick)].concat());
            (pick, objection.map(|objection| self.reason(&objection)))
        };
        picks.map(judge).collect()
    }

    pub fn reason(&self, objection: &Objection) -> String {
        capitalised(&self.labels.prose(&objection.why))
    }
}
