//! A unit's rules, and its cells on the table.

use std::ops::Index;

use provost_engine::{
    Cell, Claim, Cx, Drift, Field, KindId, Layout, ModelId, Muster, Phrase, Problem, Row, UnitId,
    WeaponId,
};
use smallvec::SmallVec;

use crate::Heresy;
use crate::hook::{Held, Hook};
use crate::model::{Is, Model};
use crate::status::Status;
use crate::weapon::Weapon;

/// How a unit has moved this turn.
pub mod moved {
    pub const NOT_SAID: i32 = 0;
    pub const HELD: i32 = 1;
    pub const MOVED: i32 = 2;
    pub const RUSHED: i32 = 3;
}

pub struct Squad {
    /// For each of the unit's groups, the rules of its models, of the unit and of its player.
    pub rules: Vec<Vec<Held>>,
    /// The types that any of its models has.
    is: Is,
    /// Whether all its models have the same types.
    is_uniform: bool,
    pub statuses: [Cell; 4],
    pub in_reserve: Cell,
    pub engaged: Row,
    /// The uses of each limited profile, by each model.
    pub uses: Vec<(WeaponId, Row)>,
    /// The check that is owed against each status.
    pub checks: [Cell; 4],
    /// The weapon that last came to cause each check.
    pub check_causes: [Cell; 4],
    pub misfires: Vec<Misfires>,
    /// Whether the log has shown it on the table.
    pub seen: Cell,
    pub turn: ThisTurn,
    /// Its models' wounds when it was last shot at.
    pub standing: Row,
}

/// The Misfire Group that one profile owes.
pub struct Misfires {
    pub weapon: WeaponId,
    pub owed: Cell,
    /// The groups of the unit whose models fired it, a bit each.
    pub firers: Cell,
}

/// What is forgotten when a turn ends.
pub struct ThisTurn {
    pub moved: Cell,
    pub arrived: Cell,
    pub shot: Cell,
    pub reacted: Cell,
    /// The unit that last shot at it or charged it.
    pub attacked_by: Cell,
    /// The statuses that it gained in that attack, a bit each.
    pub just_gained: Cell,
    /// The statuses that it has tried to lose, a bit each.
    pub rallied: Cell,
    /// Whether a reaction has hidden it in smoke.
    pub screened: Cell,
}

impl ThisTurn {
    pub fn cells(&self) -> [Cell; 8] {
        let ThisTurn { moved, arrived, shot, reacted, attacked_by, just_gained, rallied, screened } =
            *self;
        [moved, arrived, shot, reacted, attacked_by, just_gained, rallied, screened]
    }
}

impl Squad {
    pub fn new(
        muster: &Muster,
        layout: &mut Layout,
        id: UnitId,
        weapons: &[Weapon],
        models: &[Model],
    ) -> Squad {
        let unit = &muster[id];
        let mut common = muster.held(&unit.rules, crate::rules::ALL);
        if muster.players().len() > 0 {
            common.extend(muster.held(&muster[unit.player].rules, crate::rules::ALL));
        }
        let kinds = || unit.groups.iter().map(|group| &models[group.kind.index()]);
        let rules: Vec<Vec<Held>> =
            kinds().map(|model| [&model.rules[..], &common].concat()).collect();
        let is = kinds().fold(Is::default(), |all, model| all.or(model.is));
        let mut carried: Vec<WeaponId> =
            unit.carried().flat_map(|it| muster[it].profiles.clone()).collect();
        carried.sort();
        carried.dedup();
        let having = |wanted: fn(&Hook) -> bool| {
            let (rules, carried) = (&rules, carried.clone());
            carried.into_iter().filter(move |weapon| {
                let mut all = weapons[weapon.index()].rules.iter().chain(rules.iter().flatten());
                all.any(|held| held.hooks.iter().any(wanted))
            })
        };
        let uses = having(|hook| matches!(hook, Hook::Uses(_)))
            .map(|weapon| (weapon, layout.model_row(Field::table("uses").about(weapon), id)))
            .collect();
        let misfires = having(|hook| matches!(hook, Hook::Misfire(_)))
            .map(|weapon| Misfires {
                weapon,
                owed: layout.cell(Field::owed("misfire").of(id).about(weapon)),
                firers: layout.cell(Field::control("firers").of(id)),
            })
            .collect();
        let mut control =
            |name: &'static str, most: i32| layout.cell(Field::control(name).of(id).up_to(most));
        Squad {
            is_uniform: kinds().all(|model| model.is == is),
            check_causes: Status::ALL.map(|_| control("cause of a check", i32::MAX)),
            seen: control("on the table", 1),
            turn: ThisTurn {
                moved: control("movement", moved::RUSHED),
                arrived: control("arrival", 1),
                shot: control("shooting", 1),
                reacted: control("reaction", 1),
                attacked_by: control("attacker", i32::MAX),
                just_gained: control("new statuses", 15),
                rallied: control("rallying", 31),
                screened: layout.cell(Field::control("smoke").of(id).up_to(1).drifts(Drift::Up)),
            },
            statuses: Status::NAMES.map(|name| layout.cell(Field::status(name).of(id))),
            in_reserve: layout.cell(Field::status("reserve").of(id)),
            engaged: layout.unit_row(Field::table("engaged").of(id)),
            checks: ["routed check", "pinned check", "stunned check", "suppressed check"]
                .map(|name| layout.cell(Field::owed(name).of(id))),
            standing: layout.row(Field::control("models that may react").of(id), unit.size()),
            rules,
            is,
            uses,
            misfires,
        }
    }
}

impl Index<UnitId> for Heresy {
    type Output = Squad;

    fn index(&self, unit: UnitId) -> &Squad {
        &self.squads[unit.index()]
    }
}

impl Index<WeaponId> for Heresy {
    type Output = Weapon;

    fn index(&self, weapon: WeaponId) -> &Weapon {
        &self.weapons[weapon.index()]
    }
}

impl Index<KindId> for Heresy {
    type Output = Model;

    fn index(&self, kind: KindId) -> &Model {
        &self.models[kind.index()]
    }
}

impl Heresy {
    pub(crate) fn model(&self, cx: &Cx, model: ModelId) -> &Model {
        &self[cx.muster.kind_of(model)]
    }

    /// The rules of a model, its unit and its player.
    pub(crate) fn rules_of(&self, cx: &Cx, model: ModelId) -> &[Held] {
        &self[model.unit].rules[cx.muster[model.unit].models[model.index]]
    }

    /// Each of the unit's groups that has living models: its index, their profile and their number.
    pub(crate) fn living(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[(usize, &Model, i32); 6]> {
        let listed = &cx.muster[unit];
        let mut groups: SmallVec<[(usize, &Model, i32); 6]> = listed
            .groups
            .iter()
            .enumerate()
            .map(|(index, group)| (index, &self[group.kind], 0))
            .collect();
        for (&wounds, &group) in cx.row(cx.wounds(unit)).iter().zip(&listed.models) {
            groups[group].2 += i32::from(wounds > 0);
        }
        groups.retain(|group| group.2 > 0);
        groups
    }

    /// Whether any living model has one of these types.
    pub(crate) fn any(&self, cx: &mut Cx, unit: UnitId, is: Is) -> bool {
        let squad = &self[unit];
        squad.is.meets(is)
            && (squad.is_uniform || self.living(cx, unit).iter().any(|it| it.1.is.meets(is)))
    }

    /// Whether every living model has one of these types.
    pub(crate) fn all(&self, cx: &mut Cx, unit: UnitId, is: Is) -> bool {
        let squad = &self[unit];
        squad.is.meets(is)
            && (squad.is_uniform || self.living(cx, unit).iter().all(|it| it.1.is.meets(is)))
    }

    /// An enemy that the unit is locked in combat with.
    pub(crate) fn locked_with(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        let flags: SmallVec<[i32; 64]> = cx.row(self[unit].engaged).into();
        cx.muster.units().find(|other| flags[other.index()] != 0 && cx.alive(*other) > 0)
    }

    pub(crate) fn read_claim(
        &self,
        unit: UnitId,
        words: &mut Phrase,
    ) -> Result<Option<Vec<Claim>>, Problem> {
        let value = i32::from(!words.eat("not"));
        if words.eat("in") && words.eat("reserve") {
            return Ok(Some(vec![Claim::Is(self[unit].in_reserve, value)]));
        }
        if !words.eat("engaged") {
            return Ok(None);
        }
        words.eat("with");
        let other = words.unit()?;
        let flag = |of: UnitId, with: UnitId| Claim::Is(self[of].engaged.cell(with.index()), value);
        Ok(Some(vec![flag(unit, other), flag(other, unit)]))
    }
}
