//! Which of a fighter's weapons has an accessory, and what a weapon has used up.

use provost_engine::{Cell, Field, Layout, Muster, WeaponId};

use crate::fighter::{rules_with_a_say, times_listed};
use crate::prelude::*;

/// Among more weapons than this, an accessory's place isn't kept from one action to the next.
const MOST_HOSTS: usize = 8;

/// An accessory on a fighter's own line.
pub struct Fitting {
    rule: Held,
    /// A bit for each weapon that has it, of those that it fits; 0 until that has mattered.
    hosts: Cell,
}

impl Fitting {
    pub fn lay_out(muster: &Muster, layout: &mut Layout, unit: UnitId) -> Vec<Fitting> {
        let fitting = |held: Held| {
            let field = Field::control("fitting").of(unit).about(held.printed);
            Fitting { rule: held, hosts: layout.cell(field.up_to((1 << MOST_HOSTS) - 1)) }
        };
        rules_with_a_say(muster, unit, Value::BeFitted).into_iter().map(fitting).collect()
    }
}

pub fn has_rule(cx: &Cx, weapon: WeaponId, rule: Held) -> bool {
    cx.muster[weapon].profile.rules.times(rule.id) > 0
}

fn fits(cx: &mut Cx, bearer: &Scene, weapon: WeaponId, rule: Held) -> bool {
    !cx.rules().is_said_by(rule, Value::BeFitted, &bearer.with(Some(weapon)).situation())
}

/// The first profile of a weapon, which stands for them all.
fn whole(muster: &Muster, weapon: WeaponId) -> WeaponId {
    muster[muster[weapon].family].profiles[0]
}

/// The weapons that an accessory on its bearer's line could be on, with the one in use.
fn hosts(cx: &mut Cx, bearer: &Scene, weapon: WeaponId, rule: Held) -> Vec<WeaponId> {
    let mut hosts = Vec::new();
    for other in bearer.fighter().guns.iter().map(|gun| gun.weapon).chain([weapon]) {
        let host = whole(cx.muster, other);
        if !hosts.contains(&host) && !has_rule(cx, other, rule) && fits(cx, bearer, other, rule) {
            hosts.push(host);
        }
    }
    hosts
}

/// The weapons on which another gunsight is known to be, if this accessory is one.
fn sighted(cx: &mut Cx, bearer: &Scene, weapon: WeaponId, rule: Held) -> Vec<WeaponId> {
    let (muster, fighter) = (cx.muster, bearer.fighter());
    let is_a_sight =
        |cx: &mut Cx, rule| cx.rules().is_said_by(rule, Value::Gunsight, &bearer.situation());
    if !is_a_sight(cx, rule) {
        return Vec::new();
    }
    let has_one = |gun: &&Gun| muster[gun.weapon].profile.rules.could_change(Value::Gunsight);
    let mut all: Vec<WeaponId> =
        fighter.guns.iter().filter(has_one).map(|gun| whole(muster, gun.weapon)).collect();
    for other in fighter.fittings.iter().filter(|other| other.rule.id != rule.id) {
        if is_a_sight(cx, other.rule) {
            let (hosts, known) = (hosts(cx, bearer, weapon, other.rule), cx.get(other.hosts));
            let is_on_all = times_listed(muster, fighter.id, other.rule) >= hosts.len();
            let places = hosts.into_iter().take(MOST_HOSTS).enumerate();
            all.extend(
                places
                    .filter(|(place, _)| is_on_all || known >> place & 1 == 1)
                    .map(|(_, host)| host),
            );
        }
    }
    all
}

/// A list gives a fighter's accessories without saying which of its weapons each is on.
pub fn is_fitted(cx: &mut Cx, bearer: &Scene, weapon: WeaponId, rule: Held) -> bool {
    let (muster, fighter) = (cx.muster, bearer.fighter());
    if !fits(cx, bearer, weapon, rule) {
        return false;
    }
    if has_rule(cx, weapon, rule) {
        return true;
    }
    let hosts = hosts(cx, bearer, weapon, rule);
    let owned = times_listed(muster, fighter.id, rule).max(1);
    if owned >= hosts.len() {
        return true;
    }
    let own = hosts.iter().position(|&host| host == whole(muster, weapon));
    let Some(own) = own.filter(|_| hosts.len() <= MOST_HOSTS).map(|place| 1 << place) else {
        return cx.forks().once(("fitted", rule.id, weapon), |cx| cx.forks().option(2)) == 0;
    };
    let cell = fighter.fittings.iter().find(|fitting| fitting.rule.id == rule.id);
    let cell = cell.map(|fitting| fitting.hosts);
    let choose = |cx: &mut Cx| {
        let all = 0..1_usize << hosts.len();
        let mut ways: Vec<usize> = all.filter(|way| way.count_ones() as usize == owned).collect();
        // Two gunsights share a weapon only where no other would do.
        let sighted = sighted(cx, bearer, weapon, rule);
        let is_clear = |way: &usize| {
            hosts
                .iter()
                .enumerate()
                .all(|(place, host)| way >> place & 1 == 0 || !sighted.contains(host))
        };
        if ways.iter().any(is_clear) {
            ways.retain(is_clear);
        }
        ways.sort_by_key(|way| way & own == 0);
        ways[cx.forks().option(ways.len())]
    };
    let way = match cell.map_or(0, |cell| cx.get(cell)) {
        0 => cx.forks().once(("fitting", rule.id, fighter.id), choose),
        known => known as usize,
    };
    cell.into_iter().for_each(|cell| cx.set(cell, way as i32));
    way & own != 0
}

/// One for each copy of a weapon that the fighter carries.
fn marks(muster: &Muster, fighter: &Fighter, weapon: WeaponId) -> Vec<Cell> {
    let alike =
        fighter.guns.iter().filter(|gun| muster[gun.weapon].family == muster[weapon].family);
    alike.filter_map(|gun| gun.marked).collect()
}

pub fn mark(cx: &mut Cx, fighter: &Fighter, weapon: WeaponId) {
    if let Some(fresh) = marks(cx.muster, fighter, weapon).into_iter().find(|&cell| !cx.is(cell)) {
        cx.set(fresh, true);
    }
}

/// Whether every copy of a weapon that can have the rule is marked.
pub fn is_marked(cx: &mut Cx, fighter: &Fighter, weapon: WeaponId, rule: Held) -> bool {
    let mut marks = marks(cx.muster, fighter, weapon);
    if !has_rule(cx, weapon, rule) {
        marks.truncate(times_listed(cx.muster, fighter.id, rule).max(1));
    }
    !marks.is_empty() && marks.into_iter().all(|cell| cx.is(cell))
}
