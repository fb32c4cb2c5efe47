//! A unit's models, and its cells on the table.

use std::ops::Index;

use provost_engine::{
    Arg, Cell, Cx, Field, Held, Layout, ModelId, Muster, PlayerId, Problem, Row, UnitId, Unlogged,
    WeaponId,
};

use smallvec::SmallVec;

use crate::Fantasy;
use crate::bookkeeping::{Turn, flag};
use crate::core_rules::JOINING;
use crate::native::{frontage, has_animosity};
use crate::procedures::contact::Bout;
use crate::procedures::formation::narrowest;
use crate::profile::{Model, Weapon};
use crate::troop::Troop;
use crate::vocabulary::Value;

pub struct Regiment {
    unit: UnitId,
    pub player: PlayerId,
    groups: Vec<Model>,
    group_of: Vec<usize>,
    /// The first model of each group.
    firsts: Vec<usize>,
    /// For each group that has a choice of weapons: the one that it has chosen, from 1.
    kept_arms: Vec<(usize, Cell)>,
    /// The unit whose blows slew each model, where a rule asks.
    pub slayers: Option<Row>,
    /// Whether its lines give it a check for animosity.
    pub is_unruly: bool,
    /// The rule that gives its first frontage, if one does.
    pub deployed_in_ranks: Option<Held>,
    /// The unit that it has joined, if it is one that can.
    pub joined: Option<Cell>,
    pub fleeing: Cell,
    /// Models in the front rank; 0 while the log hasn't said.
    pub frontage: Cell,
    pub engaged: Row,
    /// Which side of each enemy it is fighting, as an index of `SIDES`.
    pub sides: Row,
    /// The breaths and one-use weapons of each model, and whether each has been used.
    used: Vec<(usize, WeaponId, Cell)>,
    /// The round in which each model last ran out of breath.
    pub winded: Row,
    /// A `Bout`.
    pub bout: Cell,
    /// Whether it pursued into a combat that is fought in the next turn.
    pub charges_on: Cell,
    /// Its model in a challenge, from 1, and the unit of that model's rival.
    pub duellist: Cell,
    pub rival: Cell,
    /// Whether its flight is a ruse that it hasn't yet tried to rally from.
    pub feigning: Cell,
    /// How many more of its own turns end before it may shoot again.
    pub silenced: Cell,
    /// The attacks that each kind of mount has made this turn.
    mounts: Vec<(WeaponId, Cell)>,
    pub turn: Turn,
}

impl Regiment {
    pub fn new(
        muster: &mut Muster,
        layout: &mut Layout,
        unit: UnitId,
        weapons: &[Weapon],
    ) -> Result<Regiment, Problem> {
        let (size, group_of) = (muster[unit].size(), muster[unit].models.clone());
        let groups: Vec<Model> = (0..muster[unit].groups.len())
            .map(|it| Model::read(muster, unit, it, weapons))
            .collect();
        let deployed_in_ranks = frontage::first_formation(muster, unit);
        let files = deployed_in_ranks.map(|held| held.x.min(size as i32));
        let least = narrowest(size as i32);
        if files.is_some_and(|files| files < least) {
            let message = format!("{} would have more ranks than files", muster[unit].name);
            let help = format!("{size} models stand at least {least} wide");
            return Err(Problem::new(muster[unit].place, message).help(help));
        }
        let frontage = Field::table("frontage").of(unit).up_to(size as i32);
        let frontage =
            layout.cell(if size > 1 { frontage.unlogged(Unlogged::Any) } else { frontage });
        layout.start_at(frontage, files.unwrap_or(0));
        let mut used = Vec::new();
        for (index, &group) in group_of.iter().enumerate() {
            for &id in &groups[group].weapons {
                let weapon = &weapons[id.index()];
                if weapon.is_breath() || weapon.one_use.is_some() {
                    let item = match size {
                        1 => Arg::Weapon(id),
                        _ => muster.intern(&format!("{} ({})", muster[id].short, index + 1)).into(),
                    };
                    let field = Field::table("used").of(unit).about(item).up_to(1);
                    used.push((index, id, layout.cell(field.unlogged(Unlogged::Up))));
                }
            }
        }
        let mut mounts: Vec<WeaponId> =
            groups.iter().flat_map(|model| &model.weapons).copied().collect();
        mounts.retain(|weapon| weapons[weapon.index()].is_mount);
        mounts.sort_unstable();
        mounts.dedup();
        let can_join = size == 1
            && (groups[0].is_character || groups[0].troop == Troop::Shrine)
            && muster.ruleset.revision_name(JOINING).is_some();
        let joined = can_join.then(|| layout.joining(Field::table("joined"), unit));
        // Nobody knows which models have the weapons that a unit shares.
        let choosy =
            groups.iter().filter(|model| model.arms.len() > 1 && muster[unit].shared.is_empty());
        let kept_arms = choosy
            .map(|model| {
                let field =
                    Field::control("choice of weapon").of(unit).up_to(model.arms.len() as i32 + 1);
                (model.group, layout.cell(field.unlogged(Unlogged::Down)))
            })
            .collect();
        let avenges = muster.could_change_for(unit, None, Value::LastBlow);
        let slayers = avenges.then(|| layout.row(Field::control("slayers").of(unit), size));
        let first = |group: usize| group_of.iter().position(|&own| own == group);
        let firsts = (0..groups.len()).filter_map(first).collect();
        let mut own = |field: Field| layout.cell(field.of(unit));
        Ok(Regiment {
            unit,
            player: muster[unit].player,
            joined,
            firsts,
            kept_arms,
            slayers,
            is_unruly: has_animosity(muster, unit),
            deployed_in_ranks,
            mounts: mounts
                .into_iter()
                .map(|mount| (mount, own(Field::control("mounts' attacks made"))))
                .collect(),
            bout: own(Field::control("rounds of combat").up_to(Bout::Later as i32)),
            charges_on: own(flag("pursuit into combat")),
            duellist: own(Field::control("challenge")),
            rival: own(Field::control("rival in a challenge")),
            feigning: own(flag("feigned flight")),
            silenced: own(Field::control("shots lost").up_to(2)),
            fleeing: layout.cell(Field::status("fleeing").of(unit)),
            engaged: layout.unit_row(Field::table("engaged").of(unit)),
            sides: layout.unit_row(Field::control("fighting in that side").of(unit)),
            winded: layout.row(Field::control("out of breath").of(unit), size),
            turn: Turn::new(layout, unit, size),
            frontage,
            used,
            groups,
            group_of,
        })
    }

    pub fn size(&self) -> usize {
        self.group_of.len()
    }

    pub fn model(&self, index: usize) -> &Model {
        &self.groups[self.group_of[index]]
    }

    pub fn first_with(&self, is_it: fn(&Model) -> bool) -> Option<ModelId> {
        let group = self.groups.iter().position(is_it)?;
        self.one_of_each().nth(group)
    }

    /// The first model of each group.
    pub fn one_of_each(&self) -> impl Iterator<Item = ModelId> + Clone {
        self.firsts.iter().map(|&index| ModelId { unit: self.unit, index })
    }

    /// Whether all its models are of one group.
    pub fn is_uniform(&self) -> bool {
        self.groups.len() == 1
    }

    /// If it is herded, the groups of its troops but for the largest creatures, or else the most.
    pub fn handlers(&self) -> impl Iterator<Item = usize> {
        let troops = self.groups.iter().filter(|model| !model.is_character);
        let number = |group: usize| self.group_of.iter().filter(|&&own| own == group).count();
        let herd = troops.clone().max_by_key(|model| (model.unit_strength, number(model.group)));
        let herd = herd.map(|model| model.group);
        troops.map(|model| model.group).filter(move |&group| Some(group) != herd)
    }

    pub fn kept_arm(&self, group: usize) -> Option<Cell> {
        self.kept_arms.iter().find(|kept| kept.0 == group).map(|kept| kept.1)
    }

    pub fn kept_arms(&self) -> impl Iterator<Item = Cell> {
        self.kept_arms.iter().map(|kept| kept.1)
    }

    /// The attacks that its mounts of one kind have made this turn.
    pub fn mount_attacks(&self, weapon: WeaponId) -> Option<Cell> {
        self.mounts.iter().find(|mount| mount.0 == weapon).map(|mount| mount.1)
    }

    /// The cells that a round of combat fills.
    fn combat_cells(&self) -> impl Iterator<Item = Cell> {
        let turn = &self.turn;
        let cells = [
            turn.step,
            turn.attacks,
            turn.suffered,
            turn.inflicted,
            turn.overkill,
            turn.unanswered,
            turn.decided,
            turn.total,
            turn.won,
            turn.chase,
        ];
        cells.into_iter().chain(self.mounts.iter().map(|mount| mount.1))
    }

    fn combat_rows(&self) -> [Row; 5] {
        let turn = &self.turn;
        [turn.feats, turn.own_attacks, turn.fell, turn.parted, turn.struck]
    }

    /// All that [`Regiment::forget_combat`] writes.
    pub fn of_its_combat(&self) -> impl Iterator<Item = Cell> {
        self.combat_cells().chain(self.combat_rows().map(Row::whole))
    }

    /// Forgets the round of combat that it has fought.
    pub fn forget_combat(&self, cx: &mut Cx) {
        self.combat_cells().for_each(|cell| cx.reset(cell, 0));
        self.combat_rows().into_iter().for_each(|row| cx.clear(row));
    }

    /// Leaves how it stands, and its part in this turn, to a character that outlives it.
    pub fn bequeath(&self, cx: &mut Cx, heir: &Regiment) {
        let shared = |own: &Regiment| {
            let turn = &own.turn;
            [
                own.fleeing,
                own.bout,
                own.charges_on,
                own.feigning,
                turn.moved,
                turn.charged,
                turn.quarry,
                turn.disordered,
                turn.began_flight,
                turn.ran,
                turn.flight,
                turn.step,
                turn.decided,
                turn.total,
                turn.beaten,
                turn.won,
                turn.steadfast,
            ]
        };
        let passed = |own: &Regiment| {
            let turn = &own.turn;
            [turn.inflicted, turn.suffered, turn.overkill, turn.unanswered, turn.owes_break]
        };
        let cells = |own: &Regiment| shared(own).into_iter().chain(passed(own));
        for (from, to) in cells(self).zip(cells(heir)) {
            let value = cx.get(from);
            cx.set(to, value);
        }
        passed(self).into_iter().for_each(|cell| cx.reset(cell, 0));
    }

    pub fn forget_mounts(&self, cx: &mut Cx) {
        self.mounts.iter().for_each(|mount| cx.reset(mount.1, 0));
    }

    /// Whether the model has used the weapon before, for a weapon where that matters.
    pub fn used(&self, model: usize, weapon: WeaponId) -> Option<Cell> {
        self.used.iter().find(|it| (it.0, it.1) == (model, weapon)).map(|it| it.2)
    }

    /// One of these models from their largest group: the rank and file.
    pub fn commonest(&self, among: &[ModelId]) -> Option<ModelId> {
        self.commonest_of(among.iter().map(|model| model.index))
    }

    fn commonest_of(
        &self,
        mut among: impl DoubleEndedIterator<Item = usize> + Clone,
    ) -> Option<ModelId> {
        if self.is_uniform() {
            return among.next_back().map(|index| ModelId { unit: self.unit, index });
        }
        let mut counts = SmallVec::<[i32; 8]>::from_elem(0, self.groups.len());
        let counts = &mut counts[..];
        among.clone().for_each(|index| counts[self.group_of[index]] += 1);
        let rank = |group: usize| (!self.groups[group].is_character, counts[group]);
        let best = (0..counts.len()).filter(|&group| counts[group] > 0).map(rank).max()?;
        among
            .rfind(|&index| rank(self.group_of[index]) == best)
            .map(|index| ModelId { unit: self.unit, index })
    }
}

impl Index<UnitId> for Fantasy {
    type Output = Regiment;

    fn index(&self, id: UnitId) -> &Regiment {
        &self.regiments[id.index()]
    }
}

impl Fantasy {
    pub(crate) fn living(&self, cx: &mut Cx, unit: UnitId) -> Vec<ModelId> {
        let mut living = Vec::with_capacity(self[unit].size());
        self.add_living(cx, unit, &mut living);
        living
    }

    pub(crate) fn add_living(&self, cx: &mut Cx, unit: UnitId, models: &mut Vec<ModelId>) {
        let wounds = cx.row(cx.wounds(unit));
        // Casualties usually come off the end, which leaves a run that is copied with no test.
        let run = wounds.iter().position(|&left| left <= 0).unwrap_or(wounds.len());
        let model = |index: usize| ModelId { unit, index };
        models.extend((0..run).map(model));
        models.extend((run..wounds.len()).filter(|&index| wounds[index] > 0).map(model));
    }

    /// A model of the unit's rank and file, dead if all are.
    pub(crate) fn trooper(&self, cx: &mut Cx, unit: UnitId) -> ModelId {
        let wounds = cx.row(cx.wounds(unit));
        let living = (0..wounds.len()).filter(|&index| wounds[index] > 0);
        self[unit].commonest_of(living).unwrap_or(ModelId { unit, index: 0 })
    }

    /// Whether a herd has a handler left. One that lists none is taken to.
    pub(crate) fn has_handlers(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let counts = self.head_count(cx, unit);
        let mut handlers = self[unit].handlers().peekable();
        handlers.peek().is_none() || handlers.any(|group| counts[group] > 0)
    }

    /// The living models of each group.
    pub(crate) fn head_count(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[i32; 4]> {
        if self[unit].is_uniform() {
            return smallvec::smallvec![cx.alive(unit)];
        }
        let mut counts = SmallVec::<[i32; 4]>::from_elem(0, self[unit].groups.len());
        let tally = &mut counts[..];
        let models = cx.row(cx.wounds(unit)).iter().zip(&self[unit].group_of);
        models.for_each(|(&left, &group)| tally[group] += i32::from(left > 0));
        counts
    }
}
