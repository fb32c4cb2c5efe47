//! The rules that one log can meet, each with what follows from its clauses and those that it grants.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, Index};
use std::sync::Arc;

use super::book::Book;
use super::mask::{Mask, Slot};
use super::rule::Rule;
use super::terms::{Id, Stance, TableKind, USED, Vocabulary};
use super::tree::{Body, Clause, Counter, EffectKind, Role, Scope};
use crate::game::GameDoc;
use crate::muster::{NameId, Rules, UnitId};
use crate::rule::{RuleId, stem};
use crate::schema::{self, Bearing, Key};

/// A rule as a weapon, a model, a unit or a player has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Held {
    pub id: RuleId,
    /// Its place among the rules in play.
    pub(crate) rule: u16,
    pub x: i32,
    /// What stood in the brackets, in lower case.
    pub text: NameId,
    /// The rule as printed, for sentences.
    pub printed: NameId,
}

impl Held {
    pub(crate) fn variant(&self) -> (u16, i32, NameId) {
        (self.rule, self.x, self.text)
    }

    /// A number that a cell can hold, from which [`Muster::rule_stored`](crate::Muster::rule_stored)
    /// gives the id again.
    pub fn stored(&self) -> i32 {
        i32::from(self.rule) + 1
    }
}

/// A rule that is built in, or one that lives as long as any ruleset with it.
#[derive(Clone, Debug)]
pub(crate) enum RuleRef {
    BuiltIn(&'static Rule),
    House(Arc<Rule>),
}

impl RuleRef {
    pub fn find(game: &'static GameDoc, house: &Book, id: &str) -> Option<RuleRef> {
        house
            .shared(id)
            .cloned()
            .map(RuleRef::House)
            .or_else(|| game.book().get(id).map(RuleRef::BuiltIn))
    }
}

impl Deref for RuleRef {
    type Target = Rule;

    #[inline]
    fn deref(&self) -> &Rule {
        match self {
            RuleRef::BuiltIn(rule) => rule,
            RuleRef::House(rule) => rule,
        }
    }
}

/// What a rule, or a line of them, can change: for anyone, for the rest of its unit, and afar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Masks {
    pub any: Mask,
    pub shared: Mask,
    pub afar: Mask,
}

impl Masks {
    pub fn add(&mut self, other: &Masks) {
        self.any |= other.any;
        self.shared |= other.shared;
        self.afar |= other.afar;
    }
}

/// What is known of a clause before it is tried.
#[derive(Debug)]
pub(crate) struct Outline {
    pub clause: usize,
    /// What it, or a rule that it grants, can change.
    pub may_lead: Mask,
    /// The bit of its natural die, if it is about one.
    pub die: u64,
}

#[derive(Debug)]
pub(crate) struct Played {
    pub rule: RuleRef,
    game: &'static GameDoc,
    pub revision: usize,
    /// Each rule that it mentions, if that is in play.
    pub mentions: Vec<Option<Held>>,
    /// The place among those in play of each counter that it names.
    pub counters: Vec<usize>,
    pub masks: Masks,
    /// Every rule that it can grant, by itself or through others.
    pub gives: Vec<u16>,
    /// The reach of what is unchecked in it and in those.
    pub unchecked: Vec<schema::Clause>,
    /// The ways in which it is held.
    pub variants: Vec<Held>,
    pub outlines: Vec<Outline>,
    pub label: u32,
    pub is_granted: bool,
    pub is_altered: bool,
    /// Whether it counts once for each source.
    pub adds_up: bool,
    /// That of its name.
    pub stem: String,
    /// The rules that it grants and that this log can't apply.
    pub lacks: Vec<RuleId>,
}

impl Played {
    #[inline]
    pub fn body(&self) -> &Body {
        self.rule.body(self.game, self.revision)
    }

    /// What its clauses for the units with one of its marks can change.
    pub fn for_the_marked(&self, mark: usize) -> Mask {
        let mut mask = Mask::default();
        for clause in
            self.body().clauses.iter().filter(|clause| clause.scope == Scope::Marked(mark))
        {
            mask |= if clause.mask.has(Slot::Grant) { self.masks.any } else { clause.mask };
        }
        mask
    }

    /// Takes on the reach of a rule that it grants, and that this log can't apply.
    pub fn lack(&mut self, reach: &[schema::Clause], id: Option<RuleId>) {
        let granting = self
            .body()
            .clauses
            .iter()
            .filter(|clause| clause.grants().any(|own| own == self.mentions.len()));
        let passed_on: Vec<_> = granting
            .flat_map(|by| reach.iter().map(move |&own| super::reach::granted(own, by)))
            .collect();
        self.unchecked.extend(passed_on);
        self.lacks.extend(id);
    }

    /// The rule that a clause grants to a holder of this one.
    #[inline]
    pub fn granted(&self, mention: usize, by: &Held) -> Option<Held> {
        let held = self.mentions[mention]?;
        Some(if self.body().mentions[mention].passes_x() {
            Held { x: by.x, text: by.text, ..held }
        } else {
            held
        })
    }

    /// Whether its dice can make a pool of their own, which its name then labels.
    pub fn splits(body: &Body, vocabulary: &Vocabulary) -> bool {
        let effects = body.clauses.iter().flat_map(|clause| &clause.effects);
        let mut values = effects.filter_map(|effect| effect.kind.value());
        !body.natives.is_empty()
            || body.clauses.iter().any(|clause| clause.die.is_some())
            || values.any(|value| vocabulary.values[value.index()].kind.splits)
    }
}

/// A clause that can change the table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Doing {
    pub rule: u16,
    pub clause: usize,
    /// The parts of play in which it can; `None` if only when its rule is used.
    pub parts: Option<Bearing>,
}

/// A mark or a counter that some rule in play names.
#[derive(Debug)]
pub(crate) struct Counted {
    pub counter: Counter,
    /// The rules that name it.
    pub rules: Vec<u16>,
}

#[derive(Debug, Default)]
pub(crate) struct InPlay {
    pub rules: Vec<Played>,
    by_id: BTreeMap<RuleId, u16>,
    /// The core rules that have clauses, and the mission.
    pub everyone: Rules,
    pub mission: Option<Held>,
    pub counters: Vec<Counted>,
    /// Each cell of each table, and the house rule that gave it.
    pub tables: Vec<Vec<(i32, Option<Held>)>>,
    /// What any rule can change.
    pub any: Mask,
    /// For each unit, what any can for someone in its army.
    pub of_army: Vec<Mask>,
    /// What any can for others than its bearer.
    pub wide: Mask,
    /// What any can for the rest of its bearer's unit.
    pub shared: Mask,
    /// The rules that some other grants.
    pub granted: Vec<u16>,
    /// What can change an attack, for each side of it.
    pub attacking: Mask,
    pub defending: Mask,
    /// For each unit, what the lines of its player, itself and its models can change.
    pub of_unit: Vec<Masks>,
    /// For each unit, what its weapons' lines can.
    pub carried: Vec<Mask>,
    /// What auras and marks can.
    pub afar: Mask,
    /// The units that have an aura.
    pub auras: Vec<UnitId>,
    /// The rules that have a clause for marked units, each with that mark.
    pub marking: Vec<(u16, usize)>,
    /// For each of those, what its clauses for that mark can change.
    pub of_mark: Vec<Mask>,
    /// The rules whose use can be shown by dice alone, each with the key of those.
    pub shown: Vec<(u16, &'static Key)>,
    /// The clauses that can change the table.
    pub doing: Vec<Doing>,
    /// The deeds that any rule has the game do.
    pub deeds: BTreeSet<usize>,
    /// The quantities that any rule reads, a bit each.
    pub quantities: u64,
}

impl Index<u16> for InPlay {
    type Output = Played;

    #[inline]
    fn index(&self, rule: u16) -> &Played {
        &self.rules[usize::from(rule)]
    }
}

impl InPlay {
    pub fn place_of(&self, id: &str) -> Option<u16> {
        self.by_id.get(id).copied()
    }

    /// The place of a rule, which is added if it is new.
    pub fn enter(&mut self, game: &'static GameDoc, rule: RuleRef, revision: usize) -> u16 {
        *self.by_id.entry(rule.id).or_insert_with(|| {
            let (mentions, counters, masks, gives, unchecked, variants) = Default::default();
            self.rules.push(Played {
                rule,
                game,
                revision,
                mentions,
                counters,
                masks,
                gives,
                unchecked,
                variants,
                outlines: Vec::new(),
                label: 0,
                is_granted: false,
                is_altered: false,
                adds_up: false,
                stem: String::new(),
                lacks: Vec::new(),
            });
            (self.rules.len() - 1) as u16
        })
    }

    /// Works out what follows from the clauses, once every rule has been entered and its mentions
    /// found. Gives the number of clauses about natural dice.
    pub fn derive(&mut self, vocabulary: &Vocabulary) -> usize {
        let (mut dice, mut counters) = (0, BTreeMap::<String, usize>::new());
        // By id, so that the order of the set-up lines changes nothing.
        let mut labels = vocabulary.label_bits.clone().skip(1).cycle();
        for &index in self.by_id.values() {
            let played = &mut self.rules[usize::from(index)];
            let rule = played.rule.clone();
            let body = rule.body(played.game, played.revision);
            for (at, clause) in body.clauses.iter().enumerate() {
                let die = clause.die.as_ref().map_or(0, |_| 1_u64.unbounded_shl(dice as u32));
                played.outlines.push(Outline { clause: at, may_lead: clause.mask, die });
                dice += usize::from(clause.die.is_some());
            }
            if Played::splits(body, vocabulary) {
                played.label = labels.next().map_or(0, |bit| 1 << bit);
            }
            for counter in &body.counters {
                let at = *counters.entry(counter.name.clone()).or_insert(self.counters.len());
                if at == self.counters.len() {
                    self.counters.push(Counted { counter: counter.clone(), rules: Vec::new() });
                }
                self.counters[at].rules.push(index);
                played.counters.push(at);
            }
            for clause in &body.clauses {
                if let Scope::Marked(mark) = clause.scope
                    && !self.marking.contains(&(index, mark))
                {
                    self.marking.push((index, mark));
                }
            }
            played.unchecked.extend(&body.unchecked);
            self.quantities |= body.quantities;
            let shown_by = body.using.as_ref().and_then(|using| using.shown_by);
            self.shown.extend(shown_by.map(|key| (index, key)));
            played.adds_up = body.clauses.iter().any(|clause| clause.is_for_each_source);
            played.stem = stem(&rule.names[0]);
            for (at, clause) in body.clauses.iter().enumerate() {
                let is_of_use = clause.role == Role::Use || clause.moments.has(USED);
                let parts = (!is_of_use).then(|| super::reach::bears(played.game, clause));
                if clause.is_event || clause.role == Role::Use {
                    self.doing.push(Doing { rule: index, clause: at, parts });
                }
                for effect in &clause.effects {
                    if let EffectKind::Deed(deed, _) = effect.kind {
                        self.deeds.insert(deed.index());
                    }
                }
            }
        }
        self.shown.sort_by_key(|shown| shown.0);
        // Each pass follows grants one step further.
        for _ in 0..=super::limits::GRANT_DEPTH {
            if !(0..self.rules.len())
                .fold(false, |has_grown, index| self.follow_grants(index) | has_grown)
            {
                break;
            }
        }
        for index in 0..self.rules.len() {
            let played = &self.rules[index];
            let granted = |clause: &Clause| {
                let all = clause.grants().filter_map(|mention| played.mentions[mention]);
                all.map(|held| self[held.rule].masks.any).collect()
            };
            let granted: Vec<Vec<Mask>> = played.body().clauses.iter().map(granted).collect();
            for (outline, masks) in self.rules[index].outlines.iter_mut().zip(granted) {
                masks.into_iter().for_each(|mask| outline.may_lead |= mask);
            }
        }
        for (played, index) in self.rules.iter().zip(0..) {
            self.granted.extend(played.is_granted.then_some(index));
            self.shared |= played.masks.shared;
            self.any |= played.masks.any;
            self.wide |= played.masks.shared;
            self.wide |= if self.marking.iter().any(|own| own.0 == index) {
                played.masks.any
            } else {
                played.masks.afar
            };
        }
        (self.attacking, self.defending) =
            (vocabulary.mask_of(Stance::Attacker), vocabulary.mask_of(Stance::Defender));
        dice
    }

    /// Says whether anything was learnt.
    fn follow_grants(&mut self, index: usize) -> bool {
        let played = &self.rules[index];
        let (mut masks, mut gives, mut unchecked) =
            (played.masks, played.gives.clone(), played.unchecked.clone());
        if !played.body().natives.is_empty() {
            masks.any |= Mask::of(Slot::Native);
        }
        for clause in &played.body().clauses {
            let mut own = Masks { any: clause.mask, ..Masks::default() };
            for held in clause.grants().filter_map(|mention| played.mentions[mention]) {
                let granted = &self[held.rule];
                own.add(&granted.masks);
                gives.extend(granted.gives.iter().chain([&held.rule]));
                let passed_on =
                    granted.unchecked.iter().map(|reach| super::reach::granted(*reach, clause));
                unchecked.extend(
                    passed_on.filter(|reach| !unchecked.contains(reach)).collect::<Vec<_>>(),
                );
            }
            match clause.scope {
                Scope::Unit => own.shared = own.any,
                Scope::Aura(..) => own.afar = own.any,
                Scope::Bearer | Scope::Marked(_) => {}
            }
            masks.add(&own);
        }
        gives.sort_unstable();
        gives.dedup();
        let played = &mut self.rules[index];
        let has_grown = (masks, gives.len(), unchecked.len())
            != (played.masks, played.gives.len(), played.unchecked.len());
        (played.masks, played.gives, played.unchecked) = (masks, gives, unchecked);
        has_grown && played.is_granted
    }

    /// Fills the tables from a rule's rows.
    pub fn fill_tables(
        &mut self,
        vocabulary: &Vocabulary,
        cells: &[(Id<TableKind>, usize, i32)],
        by: Option<Held>,
    ) {
        if self.tables.is_empty() {
            let empty = |kind: &TableKind| vec![(kind.none, None); kind.rows.len() * kind.width()];
            self.tables = vocabulary.tables.iter().map(|term| empty(&term.kind)).collect();
        }
        cells.iter().for_each(|&(table, at, cell)| self.tables[table.index()][at] = (cell, by));
    }

    /// Whether a counter can be set on a unit other than one that has its rule.
    pub fn is_put_on_others(&self, counted: usize) -> bool {
        self.counters[counted].rules.iter().map(|&rule| &self[rule]).any(|played| {
            played.body().clauses.iter().any(|clause| {
                let is_afar = matches!(clause.scope, Scope::Aura(..) | Scope::Marked(_))
                    && clause.role != Role::Use;
                clause.effects.iter().any(|effect| match effect.kind {
                    EffectKind::Mark(own, _) | EffectKind::Count(own, ..) => {
                        played.counters[own] == counted && (effect.is_theirs || is_afar)
                    }
                    _ => false,
                })
            })
        })
    }
}
