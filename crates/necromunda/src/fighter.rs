//! A fighter: profile, weapons, and the cells that hold its state.

use provost_engine::{Cell, Field, Layout, ModelId, Muster, Possible, Rules, Unlogged, WeaponId};

use crate::accessories::Fitting;
use crate::native::pets::Pet;
use crate::prelude::*;
use crate::procedures::darkness;
use crate::profile::Stats;
use crate::vocabulary::Deed;

/// The most missed attacks that are counted, so that a doubt about them can be listed.
pub const MOST_MISSES: i32 = 15;

pub struct Fighter {
    pub id: UnitId,
    pub player: PlayerId,
    pub stats: Stats,
    pub guns: Vec<Gun>,
    /// A weapon, such as a shield, whose rules protect whoever carries it.
    pub guard: Option<WeaponId>,
    pub fittings: Vec<Fitting>,
    pub pet: Option<Pet>,
    pub pets: Vec<UnitId>,
    /// For each enemy, whether their bases touch.
    pub contacts: Vec<(UnitId, Cell)>,
    pub pinned: Cell,
    pub down: Cell,
    pub out: Cell,
    pub fled: Cell,
    pub broken: Cell,
    pub burning: Cell,
    pub engaged: Cell,
    pub webbed: Cell,
    pub blind: Cell,
    pub concussed: Cell,
    pub disarmed: Cell,
    pub flesh: Cell,
    pub hidden: Cell,
    /// Whether it hid by an action, so that moving reveals it.
    pub lurking: Cell,
    /// Whether it is no longer Ready.
    pub activated: Cell,
    pub grouped: Cell,
    /// Whether it caught fire in this round.
    pub lit: Cell,
    /// Whether it was blinded after its activation, and so loses the next.
    pub dazzled: Cell,
    /// The attack dice of the last Fight against it that failed to hit.
    pub missed: Cell,
    /// The [`Done`] steps of this End phase.
    pub done: Cell,
    /// The [`Combat`] marks of this activation.
    pub combat: Cell,
    /// How many Nerve tests this activation's casualties could call for.
    pub shaken: Cell,
    pub nerve_owed: Cell,
}

/// The lines of a fighter's own card.
pub fn card(muster: &Muster, unit: UnitId) -> impl Iterator<Item = &Rules> {
    let unit = &muster[unit];
    unit.groups.iter().map(|group| &muster[group.kind].rules).chain([&unit.rules])
}

/// Whether the rules on a fighter's own card could have a say on a value.
pub fn has_a_say(muster: &Muster, fighter: &Fighter, value: Value) -> bool {
    card(muster, fighter.id).any(|line| line.could_change(value))
}

/// Those of them that could, each once.
pub fn rules_with_a_say(muster: &Muster, unit: UnitId, value: Value) -> Vec<Held> {
    if !card(muster, unit).any(|line| line.could_change(value)) {
        return Vec::new();
    }
    let changes = |(held, possible)| {
        matches!(possible, Possible::Change(own, _) if own == value.id()).then_some(held)
    };
    let mut all: Vec<Held> = muster.possible(unit).into_iter().filter_map(changes).collect();
    all.dedup();
    all
}

pub fn times_listed(muster: &Muster, unit: UnitId, rule: Held) -> usize {
    card(muster, unit).map(|line| line.times(rule.id)).sum()
}

/// One profile of a weapon that a fighter carries.
#[derive(Clone, Copy, Debug)]
pub struct Gun {
    pub weapon: WeaponId,
    /// 1 for the second of a pair.
    pub copy: usize,
    pub empty: Cell,
    pub jammed: Cell,
    /// Gone for the battle, though not jammed.
    pub spent: Cell,
    /// Only a weapon's first profile has it, and only if a rule in play marks weapons.
    pub marked: Option<Cell>,
}

#[derive(Clone, Copy)]
pub enum Done {
    Flee = 1,
    Recovery = 2,
    Rally = 4,
    Assist = 8,
    Upkeep = 16,
}

#[derive(Clone, Copy)]
pub enum Combat {
    MayReact = 1,
    /// The reaction answers a retreat, so it needs an Initiative test.
    Pursuing = 2,
    StoodUp = 4,
    Entangled = 8,
    Disarmed = 16,
    Reacted = 32,
    /// It has charged in an enemy's activation, and its Fight is due.
    Responding = 64,
    /// It has tried a Retreat that cost no action.
    Withdrew = 128,
    /// It was struck from beyond base contact.
    Reached = 256,
    /// It has charged and fought in an enemy's activation, and nothing has followed that.
    Responded = 512,
}

pub fn mark(cx: &mut Cx, cell: Cell, bits: i32) {
    let marks = cx.get(cell);
    cx.set(cell, marks | bits);
}

/// Gives a status that the fighter may have already. In a partial log it is read first, as an
/// unlogged action may be why the outcome shows no change.
pub fn put_status(cx: &mut Cx, cell: Cell, value: bool) {
    if !cx.is_complete() {
        cx.get(cell);
    }
    cx.reset(cell, value);
}

impl Fighter {
    pub fn lay_out(
        muster: &Muster,
        layout: &mut Layout,
        id: UnitId,
        stats: Stats,
        [combat, shaken]: [Cell; 2],
    ) -> Fighter {
        let (unit, fittings) = (&muster[id], Fitting::lay_out(muster, layout, id));

        let mut cell = |field: Field| layout.cell(field.of(id));
        let mut guns: Vec<Gun> = Vec::new();
        let carried = unit.groups.iter().flat_map(|group| &group.carries).chain(&unit.shared);
        // Nobody uses more than two weapons at once.
        for &(family, count) in carried {
            for &weapon in (0..count.min(2)).flat_map(|_| &muster[family].profiles) {
                let copy = guns.iter().filter(|gun| gun.weapon == weapon).count();
                let names = [
                    ["empty", "jammed", "spent"],
                    ["(second) empty", "(second) jammed", "(second) spent"],
                ];
                let Some(&[empty, jammed, spent]) = names.get(copy) else { continue };
                let mut flag =
                    |name, drift| cell(Field::table(name).about(weapon).up_to(1).unlogged(drift));
                let (empty, jammed) = (flag(empty, Unlogged::Any), flag(jammed, Unlogged::Up));
                let spent = flag(spent, Unlogged::Up);
                let has_a_mark =
                    weapon == muster[family].profiles[0] && muster.could_do(Deed::MarksWeapon);
                let marked =
                    has_a_mark.then(|| cell(Field::control("mark").about(weapon).up_to(1)));
                guns.push(Gun { weapon, copy, empty, jammed, spent, marked });
            }
        }
        let protects = |weapon: &WeaponId| {
            [Value::ArmourSave, Value::SaveRoll, Value::FieldSave]
                .into_iter()
                .any(|save| muster[*weapon].profile.rules.could_change(save))
        };
        let guard = guns.iter().map(|gun| gun.weapon).find(protects);
        let most_flesh = stats.toughness.unwrap_or(10).max(2);
        Fighter {
            id,
            player: unit.player,
            stats,
            guns,
            guard,
            fittings,
            pet: None,
            pets: Vec::new(),
            contacts: Vec::new(),
            pinned: cell(Field::status("pinned")),
            down: cell(Field::status("down")),
            out: cell(Field::status("out").unlogged(Unlogged::Up)),
            fled: cell(Field::status("fled").unlogged(Unlogged::Up)),
            broken: cell(Field::status("broken")),
            burning: cell(Field::status("burning")),
            engaged: cell(Field::status("engaged")),
            webbed: cell(Field::status("webbed")),
            blind: cell(Field::status("blind")),
            concussed: cell(Field::status("concussed")),
            disarmed: cell(Field::status("disarmed")),
            flesh: cell(Field::table("flesh").up_to(most_flesh).unlogged(Unlogged::Up)),
            activated: cell(
                Field::table("activated").claimed_as("not ready").up_to(1).unlogged(Unlogged::Up),
            ),
            hidden: cell(Field::table("hidden").up_to(1).unlogged(Unlogged::Any)),
            lurking: cell(Field::control("hiding place").up_to(1)),
            grouped: cell(Field::control("group activation").up_to(1)),
            lit: cell(Field::control("fire").up_to(1)),
            dazzled: cell(Field::control("blindness").up_to(1)),
            missed: cell(
                Field::control("missed attacks").up_to(MOST_MISSES).unlogged(Unlogged::Any),
            ),
            done: cell(Field::control("End phase")),
            combat,
            shaken,
            nerve_owed: cell(Field::owed("a Nerve test")),
        }
    }

    pub fn model(&self) -> ModelId {
        ModelId { unit: self.id, index: 0 }
    }

    pub fn stat<T>(
        &self,
        cx: &mut Cx,
        value: Option<T>,
        name: &'static str,
        rule: RuleId,
    ) -> Flow<T> {
        cx.faults().require(value, rule, say!("the log doesn't give {}'s {}", self.id, name))
    }

    pub fn ignite(&self, cx: &mut Cx) {
        put_status(cx, self.burning, true);
        cx.reset(self.lit, true);
        darkness::reveal(cx, self);
    }

    /// Blinds it. One that is blinded late loses the next round's activation.
    pub fn dazzle(&self, cx: &mut Cx, is_late: bool) {
        put_status(cx, self.blind, true);
        cx.reset(self.dazzled, is_late);
        cx.reset(self.activated, true);
    }

    pub fn is_prone(&self, cx: &mut Cx) -> bool {
        cx.is(self.pinned) || cx.is(self.down)
    }

    /// Whether it is Seriously Injured or off the table.
    pub fn is_casualty(&self, cx: &mut Cx) -> bool {
        cx.is(self.out) || cx.is(self.down)
    }

    pub fn has_done(&self, cx: &mut Cx, step: Done) -> bool {
        cx.get(self.done) & step as i32 != 0
    }

    pub fn is_marked(&self, cx: &mut Cx, combat: Combat) -> bool {
        cx.get(self.combat) & combat as i32 != 0
    }

    /// Whether it has a mark, which is then used up.
    pub fn take_mark(&self, cx: &mut Cx, combat: Combat) -> bool {
        let had = cx.may_be_set(self.combat) && self.is_marked(cx, combat);
        if had {
            let marks = cx.get(self.combat);
            cx.set(self.combat, marks & !(combat as i32));
        }
        had
    }

    pub fn contact(&self, enemy: UnitId) -> Option<Cell> {
        self.contacts.iter().find(|it| it.0 == enemy).map(|it| it.1)
    }

    pub fn copies(&self, weapon: WeaponId) -> impl Iterator<Item = &Gun> {
        self.guns.iter().filter(move |gun| gun.weapon == weapon)
    }
}

impl Necromunda {
    /// The rest of a fighter's gang.
    pub fn friends<'a>(&'a self, of: &'a Fighter) -> impl Iterator<Item = &'a Fighter> {
        self.gang(of.player).filter(|it| it.id != of.id)
    }

    pub fn gang(&self, player: PlayerId) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(move |it| it.player == player)
    }

    /// The standing enemies in base contact.
    pub fn opponents(&self, cx: &mut Cx, fighter: &Fighter) -> Vec<UnitId> {
        let touching = |it: &&(UnitId, _)| cx.is(it.1) && !self[it.0].is_casualty(cx);
        fighter.contacts.iter().filter(touching).map(|it| it.0).collect()
    }

    /// A `state` line may say that a fighter is Engaged and not with whom.
    pub fn is_engaged(&self, cx: &mut Cx, fighter: &Fighter) -> bool {
        cx.is(fighter.engaged)
            && (!self.opponents(cx, fighter).is_empty()
                || fighter.contacts.iter().all(|it| !cx.is(it.1)))
    }

    pub fn is_active(&self, cx: &mut Cx, fighter: &Fighter) -> bool {
        !cx.is(fighter.out) && !fighter.is_prone(cx) && !self.is_engaged(cx, fighter)
    }

    pub fn engage(&self, cx: &mut Cx, one: &Fighter, other: &Fighter) {
        let cells = one.contact(other.id).into_iter().chain([one.engaged, other.engaged]);
        cells.for_each(|cell| cx.reset(cell, true));
    }

    pub fn part(&self, cx: &mut Cx, one: &Fighter, other: &Fighter) {
        one.contact(other.id).into_iter().for_each(|cell| cx.reset(cell, false));
        for fighter in [one, other] {
            let engaged = !self.opponents(cx, fighter).is_empty();
            cx.set(fighter.engaged, engaged);
        }
    }

    pub fn disengage(&self, cx: &mut Cx, fighter: &Fighter) {
        for &(enemy, contact) in &fighter.contacts {
            if cx.is(contact) {
                self.part(cx, fighter, &self[enemy]);
            }
        }
        cx.reset(fighter.engaged, false);
    }

    pub fn put_down(&self, cx: &mut Cx, fighter: &Fighter) {
        cx.reset(fighter.down, true);
        cx.reset(fighter.pinned, false);
        self.disengage(cx, fighter);
    }

    /// Takes a fighter off the table, and its beasts with it.
    pub fn remove(&self, cx: &mut Cx, fighter: &Fighter) {
        self.take_off(cx, fighter);
        fighter.pets.iter().for_each(|&beast| self.take_off(cx, &self[beast]));
    }

    fn take_off(&self, cx: &mut Cx, fighter: &Fighter) {
        cx.reset(fighter.out, true);
        cx.positions().unplace(fighter.id);
        for cell in [fighter.pinned, fighter.down, fighter.burning, fighter.broken, fighter.webbed]
        {
            cx.reset(cell, false);
        }
        self.disengage(cx, fighter);
    }
}
