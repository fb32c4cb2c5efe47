//! An attack in progress: what rules can see of it, and what is still to be resolved.

use provost_engine::{
    Arg, Ask, Cx, Flow, Held, Key, ModelId, Party, RuleId, Say, Situation, UnitId, WeaponId, say,
};
use smallvec::SmallVec;

use super::morale::Threat;
use super::recovery::Patient;
use crate::Heresy;
use crate::action::Occasion;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::weapon::Stats;
use crate::witness::{Attacking, Context};

/// A fire group as declared.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub section: usize,
    pub unit: UnitId,
    /// The unit that was aimed at.
    pub target: UnitId,
    /// What to call it.
    pub weapon: Arg,
    /// `None` for bare hands, a crash or an explosion.
    pub profile: Option<WeaponId>,
    /// The kind of model whose rules count; `None` if no model makes it.
    pub group: Option<usize>,
    /// The one model that makes it, where only one can.
    pub model: Option<usize>,
    /// In a challenge, the only model that can be hurt.
    pub duellist: Option<usize>,
    /// Damage that nothing modifies.
    pub fixed_damage: Option<i32>,
    /// The number of weapons fired.
    pub count: i32,
    /// The same, where strikers' Attacks have been pooled.
    pub bearers: i32,
    /// The models that fire this weapon in the attack, if a rule could ask.
    pub wielders: Option<i32>,
    /// Whether these are blows that a rule has given, at no Initiative step.
    pub is_extra: bool,
    /// The weapons of every fire group of the attack.
    pub weapons_fired: i32,
    /// The rule whose own hits these are.
    pub dealt_by: Option<Held>,
    /// The groups of the unit whose models fired, a bit each.
    pub firers: i32,
    pub skill: Option<i32>,
    /// Rules have settled its Range, Initiative and fixed Firepower. The rest hangs on each hit.
    pub stats: Stats,
    pub printed: Stats,
    /// Why it is Snap Shots, if it is.
    pub snap: Option<&'static str>,
    pub out_of_sight: bool,
}

impl Shot {
    /// One attack with no rules.
    pub fn plain(weapon: impl Into<Arg>, unit: UnitId, target: UnitId, stats: Stats) -> Shot {
        Shot {
            section: 0,
            unit,
            target,
            weapon: weapon.into(),
            profile: None,
            group: None,
            model: None,
            bearers: 1,
            wielders: None,
            is_extra: false,
            weapons_fired: 1,
            dealt_by: None,
            duellist: None,
            fixed_damage: None,
            count: 1,
            firers: 0,
            skill: None,
            stats,
            printed: stats,
            snap: None,
            out_of_sight: false,
        }
    }

    pub fn planned(&self) -> Planned {
        (self.section, self.profile, self.count, self.firers, self.stats, self.snap.is_some())
    }
}

/// Hits or wounds that are resolved together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Batch {
    pub unit: UnitId,
    pub labels: u32,
    /// Hits that are yet to roll to wound or to penetrate.
    pub hits: i32,
    /// Hits that wound with no roll.
    pub sure_hits: i32,
    /// Wounds or penetrating hits that are yet to be saved.
    pub wounds: i32,
    pub is_glancing: bool,
    pub extra_damage: i32,
    /// The clauses that its natural dice have set off.
    pub fired: u64,
    pub protection: Protection,
    /// The Strength of hits that have none of the weapon's rules.
    pub bare: Option<i32>,
}

/// What can stop a wound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Protection {
    #[default]
    Any,
    Invulnerable,
    None,
}

/// Whether one model takes all the wounds of a fire group, as it can once in an attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Martyr {
    #[default]
    NotYet,
    Now(Option<ModelId>),
    Spent,
}

/// What a fire group has done to one unit.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Struck {
    pub unit: UnitId,
    pub is_wounded: bool,
    /// It is counted only as far as a rule could ask.
    pub unsaved: i32,
    pub hits: i32,
    pub saved: i32,
}

/// A fire group's section, weapon, size, firers, profile and whether it is Snap Shots.
pub type Planned = (usize, Option<WeaponId>, i32, i32, Stats, bool);

/// Everything that differs between an attack's branches, and that the rest of it reads.
#[derive(Debug, Default, Hash)]
pub struct Progress {
    /// A digest of the fire groups as declared.
    pub plan: SmallVec<[Planned; 4]>,
    /// The number of fire groups begun.
    pub begun: usize,
    pub batches: SmallVec<[Batch; 4]>,
    pub struck: SmallVec<[Struck; 2]>,
    /// The clauses that any of this fire group's dice have set off for its end, and how many did.
    pub fired: u64,
    pub dice_counted: i32,
    /// What this fire group has settled of each unit: its cover and the facing that is hit.
    pub covers: SmallVec<[(UnitId, i32); 2]>,
    pub facings: SmallVec<[(UnitId, usize); 2]>,

    /// The `allocate:` lines of this fire group that have been drawn on.
    pub allocated: SmallVec<[(u32, usize); 2]>,
    pub glances: SmallVec<[(UnitId, i32); 2]>,
    /// Statuses to be gained when the attack ends.
    pub shocks: SmallVec<[(UnitId, Status); 2]>,
    pub threats: SmallVec<[Threat; 2]>,
    /// Characteristics to be lowered when the attack ends.
    pub withered: SmallVec<[(UnitId, i32); 1]>,
    pub martyr: Martyr,

    pub patients: SmallVec<[Patient; 1]>,
    /// Whether the last group wounded anyone.
    pub has_wounded: bool,
    /// The number of hit tests that missed, in a challenge.
    pub misses: i32,
}

pub struct Scene<'s, 'c> {
    pub game: &'s Heresy,
    pub cx: &'s mut Cx<'c>,
    pub occasion: Occasion,
    pub shot: Shot,
    /// The unit whose hits are being resolved.
    pub victim: UnitId,
    pub progress: &'s mut Progress,
}

impl<'s> Scene<'s, '_> {
    /// What a rule's conditions can see of the attack.
    #[inline]
    pub fn context(&self) -> Context<'s> {
        self.context_of(None)
    }

    /// The same for hits on a vehicle, which glanced or didn't.
    #[inline]
    pub fn context_of(&self, is_glancing: Option<bool>) -> Context<'s> {
        let facing =
            self.progress.facings.iter().find(|known| known.0 == self.victim).map(|known| known.1);
        let attack = Attacking {
            shot: self.shot,
            victim: self.victim,
            facing,
            is_glancing,
            dice_counted: self.progress.dice_counted,
            struck: Struck::default(),
            damage: 0,
        };
        Context { occasion: Some(self.occasion), attack: Some(attack), ..self.game.context() }
    }

    #[inline]
    pub fn attacker(&self) -> Party {
        let Shot { unit, group, model, profile, .. } = self.shot;
        let (brought, moments) = (self.shot.dealt_by, self.occasion.moments()[0]);
        Party { group, model, brought, ..Party::unit(unit) }
            .with(profile)
            .during(moments.and_if(brought.is_some(), Moment::OwnHits))
    }

    /// The unit being hit, or the other duellist.
    #[inline]
    pub fn defender(&self) -> Party {
        match self.shot.duellist.filter(|_| self.victim == self.shot.target) {
            Some(index) => self.defending(ModelId { unit: self.victim, index }),
            None => Party::unit(self.victim).during(self.occasion.moments()[1]),
        }
    }

    #[inline]
    pub fn defending(&self, model: ModelId) -> Party {
        Party::model(self.cx.muster, model).during(self.occasion.moments()[1])
    }

    /// The attacker's side of it.
    #[inline]
    pub fn aim<'w>(&self, context: &'w Context) -> Situation<'w> {
        context.of(self.attacker()).against(self.defender())
    }

    /// The attacker's side of some hits, which may be of those that have none of its rules.
    #[inline]
    pub fn hitting<'w>(
        &self,
        context: &'w Context,
        batch: &Batch,
        defender: Party,
    ) -> Situation<'w> {
        let attacker =
            if batch.bare.is_some() { Party::unit(self.shot.unit) } else { self.attacker() };
        context.of(attacker).against(defender).firing(batch.fired)
    }

    /// The defender's side of them.
    #[inline]
    pub fn hit_by<'w>(
        &self,
        context: &'w Context,
        batch: &Batch,
        defender: Party,
    ) -> Situation<'w> {
        let attacker = self.hitting(context, batch, defender).own;
        context.of(defender).against(attacker).firing(batch.fired)
    }

    /// A number of the attacker's, as the rules leave it.
    #[inline]
    pub fn value(&mut self, value: Value, base: i32) -> i32 {
        if !self.cx.muster.could_change(value) {
            return base;
        }
        let context = self.context();
        let aim = self.aim(&context);
        self.cx.rules().value(value, base, &aim)
    }

    /// What the rules say of one of the attacker's switches, where that isn't the `usual`.
    #[inline]
    pub fn overruled(&mut self, value: Value, usual: bool) -> Option<Held> {
        if !self.cx.muster.could_change(value) {
            return None;
        }
        let context = self.context();
        let aim = self.aim(&context);
        self.cx.rules().is_on(value, usual, &aim).1
    }

    /// Whether the rules give the defender a property.
    pub fn defender_has(&mut self, value: Value) -> bool {
        self.cx.muster.could_change(value) && {
            let context = self.context();
            let hit = self.hit_by(&context, &Batch::default(), self.defender());
            self.cx.rules().given(value, &hit).is_some()
        }
    }

    /// Whether the unit being hit has a model of one of these types.
    pub fn target_is(&mut self, is: Is) -> bool {
        match self.shot.duellist {
            Some(index) => self
                .game
                .model(self.cx, provost_engine::ModelId { unit: self.victim, index })
                .is
                .meets(is),
            None => self.game.any(self.cx, self.victim, is),
        }
    }

    /// Whether the attacker had a status when it began to shoot.
    pub fn attacker_has(&mut self, status: Status) -> bool {
        self.game.had(self.cx, self.shot.unit, status, self.occasion)
    }

    /// Asks for a detail about the unit being hit.
    #[inline]
    pub fn ask(&self, key: &'static Key, rule: RuleId) -> Ask {
        key.by(rule).about(
            self.victim,
            self.victim == self.shot.target && self.occasion != Occasion::Explosion,
        )
    }

    /// A characteristic of the weapon, without which the action is unchecked.
    #[inline]
    pub fn needs<T>(&mut self, value: Option<T>, stat: &'static str, rule: RuleId) -> Flow<T> {
        self.cx.faults().require(
            value,
            rule,
            say!("{} has no {} that can be read", self.shot.weapon, stat),
        )
    }

    /// Adds hits or wounds to those waiting, joining any that are just like them.
    pub fn queue(&mut self, batch: Batch) {
        if batch.hits + batch.sure_hits + batch.wounds == 0 {
            return;
        }
        let kind = |it: &Batch| (Batch { hits: 0, sure_hits: 0, wounds: 0, ..*it }, it.wounds > 0);
        match self.progress.batches.iter_mut().find(|other| kind(other) == kind(&batch)) {
            Some(other) => {
                other.hits = other.hits.saturating_add(batch.hits);
                other.sure_hits = other.sure_hits.saturating_add(batch.sure_hits);
                other.wounds = other.wounds.saturating_add(batch.wounds);
            }
            None => self.progress.batches.push(batch),
        }
    }

    /// Lets branches join, given the caller's own locals.
    #[inline]
    pub fn join(&mut self, locals: impl std::hash::Hash) -> Flow {
        self.cx.forks().join((&*self.progress, locals))
    }

    #[inline]
    pub fn step(&mut self, rule: RuleId, say: Say) {
        self.cx.working().step(rule, say);
    }
}
