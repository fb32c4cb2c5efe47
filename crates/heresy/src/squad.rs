//! A unit's profiles, and its cells on the table.

use crate::procedures::mission;
use std::ops::Index;

use provost_engine::{
    Cell, Claim, Cx, Field, Held, Layout, ModelId, Muster, Phrase, Possible, Problem, Row, RuleId,
    UnitId, Unlogged, WeaponId,
};
use smallvec::SmallVec;

use crate::Heresy;
use crate::model::{Is, Model};
use crate::procedures::deeds::{self, Doing};
use crate::procedures::extras::Extras;
use crate::status::Status;
use crate::vocabulary::{Deed, Fact, Quantity, Value};
use crate::weapon::Weapon;

/// How a unit has moved this turn.
pub mod moved {
    pub const NOT_SAID: i32 = 0;
    pub const HELD: i32 = 1;
    pub const MOVED: i32 = 2;
    pub const RUSHED: i32 = 3;
}

pub struct Squad {
    /// The profile of each of the unit's groups.
    pub models: Vec<Model>,
    /// For each status, the modifiers of the checks that its rules can cause, a bit each.
    pub threats: [i32; 4],
    /// The rule by which any of its models can explode.
    pub explodes: Option<Held>,
    pub makes_ground_dangerous: bool,
    pub extras: Extras,
    /// What its rules could do to the score.
    pub scoring: Vec<(Held, Possible)>,
    /// Whether it is a vehicle that fights as other models do.
    pub strides: bool,
    pub blocks_sight: bool,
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
    /// The last weapon fired at it this turn that can cause a check.
    pub last_weapon: Cell,
    pub misfires: Vec<Misfires>,
    /// Whether the log has shown it on the table.
    pub seen: Cell,
    pub turn: ThisTurn,
    /// A flyer's sorties so far.
    pub sorties: Cell,
    /// The transport that it is in.
    pub aboard: Cell,
    /// The unit that it has joined, if it is one that can.
    pub joined: Option<Cell>,
    /// Its lowered characteristics, if anything in the game can lower them.
    pub withered: Option<Cell>,
    /// The units that it has picked out this turn, if any rule can have it do so.
    pub picked: Option<Row>,
    /// The inches that it moved in the last turn plus 1, if a rule could ask and the log gave them.
    pub last_move: Option<Cell>,
    pub explosion: Cell,
    /// Whether it began its turn routed, in a mission.
    pub must_flee: Cell,
    pub fought: Row,
    /// Its models' wounds before the attack, or the Initiative step, that last struck it.
    pub standing: Row,
}

/// The Misfire Group that one profile owes.
pub struct Misfires {
    pub weapon: WeaponId,
    pub rule: RuleId,
    pub owed: Cell,
    /// The groups of the unit whose models fired it, a bit each.
    pub firers: Cell,
}

macro_rules! this_turn {
    ($($(#[$doc:meta])* $name:ident: $words:literal up to $most:expr $(, $drift:ident)?;)*) => {
        /// What is forgotten when a turn ends.
        pub struct ThisTurn {
            $($(#[$doc])* pub $name: Cell,)*
        }

        impl ThisTurn {
            fn new(layout: &mut Layout, unit: UnitId) -> ThisTurn {
                ThisTurn {
                    $($name: layout.cell(Field::control($words).of(unit).up_to($most)$(.unlogged(Unlogged::$drift))?),)*
                }
            }

            pub fn forget(&self, cx: &mut Cx) {
                let [first, .., last] = [$(self.$name),*];
                cx.forget_all(first, last);
            }
        }
    };
}

const ANY: i32 = i32::MAX;

this_turn! {
    moved: "movement" up to moved::RUSHED;
    /// The inches of that move plus 1, if a rule could ask and the log gave them.
    inches: "distance moved" up to ANY;
    /// 1 from the table's edge; 2 in a way that forbids a charge, 3 in one that forbids moving too.
    arrived: "arrival" up to 3;
    /// How its reserves roll went.
    called: "reserves roll" up to 3;
    /// Whether a unit has disembarked from it.
    unloaded: "unloading" up to 1;
    assignment: "assignment" up to 4, Any;
    /// 1 if it may still charge in good order, and 2 if not.
    disembarked: "disembarking" up to 2, Up;
    /// Whether it has climbed out of a wreck, and no `disembark` line has said so.
    spilled: "escape from a wreck" up to 1;
    /// The unit that it shot at.
    shot: "shooting" up to ANY;
    reacted: "reaction" up to 1;
    /// The advanced reaction that it has named under another action, and the enemy in that action.
    answer: "named reaction" up to ANY;
    answer_to: "cause of its reaction" up to ANY;
    /// The unit that last shot at it or charged it.
    attacked_by: "attacker" up to ANY;
    /// The statuses that it gained in that attack, a bit each.
    just_gained: "new statuses" up to 15;
    /// The statuses that it has tried to lose, a bit each.
    rallied: "rallying" up to 31;
    /// 1 if it has rallied on a commander's value, and 2 on a vox's.
    hailed: "call for help" up to 2;
    /// How many such calls it has answered.
    answered: "calls answered" up to 3;

    /// The unit that it declared a charge at.
    charging: "charge" up to ANY;
    /// What its charge had to cover when it was declared, in thousandths of an inch plus 1.
    /// Below 0, the charge has ended with no roll.
    measured: "charge distance" up to ANY;
    /// 1 if its charge was Disordered when declared, and 2 if it became so after the set-up move.
    disordered: "disorder" up to 2;
    /// How its charge ended.
    charge_end: "end of the charge" up to 4;
    /// Whether it made a charge in good order.
    impetus: "successful charge" up to 1, Up;
    /// The unit whose charge it last volleyed in, or -1 if that charge allows it none.
    volleyed: "volley" up to ANY;
    /// The Initiative step that its combat has reached, plus 1.
    step: "Initiative step" up to ANY;
    /// The step at which it was last struck, plus 1.
    struck_at: "step of the last blow" up to ANY;
    /// The step, plus 1, whose blows gave it a status when it had none.
    shaken_at: "step of its first status" up to ANY;
    /// Whether it has struck in the Fight sub-phase.
    struck: "fighting" up to 1;
    /// What its losses in the fight are worth to the enemy.
    slain: "losses in the fight" up to ANY;
    /// How its combat was resolved, and what it did about it.
    outcome: "combat result" up to 3;
    aftermath: "aftermath" up to 3;
    /// The first unit of the combat that was resolved.
    combat: "combat" up to ANY;
    /// Whether it has destroyed or broken a unit.
    broke: "kills" up to 1, Up;
    /// What their rules take off the points for those units, a bit for each amount.
    discounts: "worth of its kills" up to ANY;
    holds: "objective" up to 1;
    /// Its model that is in a challenge, plus 1, and the unit of that model's foe.
    duellist: "duellist" up to ANY;
    foe: "challenge" up to ANY;
    /// Its model that refused a challenge, plus 1.
    disgraced: "disgrace" up to ANY;
    /// Counted only as far as the second.
    face_offs: "face-offs" up to 2, Up;
    duel_weapon: "duelling weapon" up to ANY;
    /// 1 if its duellist is to strike second, 2 if first, and 0 once it has.
    to_strike: "turn to strike" up to 2;
    advantage: "Challenge Advantage" up to 1;
    /// Extra Attacks from the crowd, and a bonus to the next Focus roll.
    cheered: "outside support" up to ANY;
    poised: "guard" up to ANY;
    /// Its duellist's outside support, if a rule could ask.
    supported: "support claimed" up to ANY;
    /// The wounds that its duellist has dealt.
    dealt: "wounds dealt" up to ANY;
}

/// The cells that units have only where some rule in play can write them.
#[derive(Clone, Copy)]
pub struct Needs {
    withered: bool,
    picked: bool,
    last_move: bool,
    extras: [bool; 6],
}

impl Needs {
    pub fn of(muster: &Muster) -> Needs {
        Needs {
            withered: deeds::can_wither(muster),
            picked: muster.could_do(Deed::PickOut),
            last_move: muster.could_read(Quantity::InchesMoved)
                || muster.could_ask_of_the_attacked(Fact::Stationary),
            extras: Extras::given(muster),
        }
    }
}

/// The modifiers of the checks against a status that some rules can cause, a bit each.
fn threats(possible: &[(Held, Possible)], status: Status) -> i32 {
    let bits = |possible: &(Held, Possible)| match possible.1 {
        Possible::Deed(deed, amount) if matches!(Doing::of(deed), Doing::Threaten(own) if own == status) => {
            amount.map_or(0b1_1111, |amount| 1 << amount.saturating_neg().clamp(0, 13))
        }
        _ => 0,
    };
    possible.iter().map(bits).fold(0, |all, bits| all | bits)
}

impl Squad {
    pub fn new(
        muster: &Muster,
        layout: &mut Layout,
        id: UnitId,
        kinds: &[Model],
        needs: Needs,
    ) -> Squad {
        let (unit, possible) = (&muster[id], muster.possible(id));
        let given = Is::given_by(&unit.rules).or(Is::given_by(&muster[unit.player].rules));
        let own = unit.groups.iter().map(|group| kinds[group.kind.index()]);
        let models: Vec<Model> =
            own.map(|model| Model { is: model.is.or(given), ..model }).collect();
        let changing = |value: Value| {
            let found = possible
                .iter()
                .find(|own| matches!(own.1, Possible::Change(own, _) if own == value.id()));
            found.map(|found| found.0)
        };
        let kinds = || models.iter();
        let is = kinds().fold(Is::default(), |all, model| all.or(model.is));
        let mut carried: Vec<WeaponId> =
            unit.carried().flat_map(|it| &muster[it].profiles).copied().collect();
        carried.sort();
        carried.dedup();
        let having = |value: Value| {
            carried
                .iter()
                .copied()
                .filter(move |&weapon| muster.could_change_for(id, Some(weapon), value))
        };
        let uses = having(Value::Uses)
            .map(|weapon| (weapon, layout.model_row(Field::table("uses").about(weapon), id)))
            .collect();
        let misfires = having(Value::MisfireNumber)
            .map(|weapon| Misfires {
                weapon,
                rule: changing(Value::MisfireNumber)
                    .map_or(crate::core_rules::WEAPONS, |held| held.id),
                owed: layout.cell(Field::owed("misfire").of(id).about(weapon)),
                firers: layout.cell(Field::control("firers").of(id)),
            })
            .collect();
        let is_always = |value: Value| {
            let models = unit.groups.iter().map(|group| &muster[group.kind].rules);
            models.chain([&unit.rules]).any(|line| muster.always(line, value).is_some())
        };
        let strides = is_always(Value::Strides);
        let mut control =
            |name: &'static str, most: i32| layout.cell(Field::control(name).of(id).up_to(most));
        Squad {
            is_uniform: kinds().all(|model| model.is == is),
            seen: control("on the table", 1),
            sorties: control("sorties", 3),
            must_flee: control("rout", 1),
            last_weapon: control("cause of a check", i32::MAX),
            last_move: needs.last_move.then(|| control("last move", i32::MAX)),
            turn: ThisTurn::new(layout, id),
            aboard: layout.cell(Field::table("embarked").of(id).holds_unit()),
            joined: kinds()
                .all(|model| model.is.meets(Is::COMMAND.or(Is::PARAGON).or(Is::SPECIALIST)))
                .then(|| layout.joining(Field::table("joined"), id)),
            withered: needs.withered.then(|| {
                layout.cell(Field::table("withered").of(id).up_to(15).unlogged(Unlogged::Up))
            }),
            picked: needs.picked.then(|| layout.unit_row(Field::control("picked out").of(id))),
            explosion: layout.cell(Field::owed("explosion roll").of(id).up_to(1)),
            fought: layout.model_row(Field::control("models that have fought"), id),
            statuses: Status::NAMES.map(|name| layout.cell(Field::status(name).of(id))),
            in_reserve: layout.cell(Field::status("reserve").of(id)),
            engaged: layout.unit_row(Field::table("engaged").of(id)),
            checks: ["routed check", "pinned check", "stunned check", "suppressed check"]
                .map(|name| layout.cell(Field::owed(name).of(id))),
            standing: layout.row(Field::control("models that may react").of(id), unit.size()),
            threats: Status::ALL.map(|status| threats(&possible, status)),
            makes_ground_dangerous: possible.iter().any(|own| matches!(own.1, Possible::Change(value, Some(1)) if value == Value::DangerousTests.id())),
explodes: changing(Value::Explosion),
            scoring: possible
                .iter()
                .copied()
                .filter(|own| mission::bears_on_points(own.1))
                .collect(),
            strides,
            blocks_sight: is.meets(Is::VEHICLE) && (!strides || is_always(Value::BlocksSight)),
            extras: Extras::new(layout, id, needs.extras),
            models,
            is,
            uses,
            misfires,
        }
    }
}

impl Squad {
    /// Whether any of the models that it started with has one of these types.
    pub fn can_be(&self, is: Is) -> bool {
        self.is.meets(is)
    }
}

impl Index<UnitId> for Heresy {
    type Output = Squad;

    #[inline]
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

impl Heresy {
    #[inline]
    pub(crate) fn model(&self, cx: &Cx, model: ModelId) -> &Model {
        &self[model.unit].models[cx.muster[model.unit].models[model.index]]
    }

    /// Each of the unit's groups that has living models: its index, their profile and their number.
    pub(crate) fn living(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[(usize, &Model, i32); 6]> {
        self.count(cx, unit, cx.wounds(unit), None)
    }

    /// As [`Heresy::living`] by a row of wounds, without a model that is away in a challenge.
    pub(crate) fn fighting(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        wounds: Row,
    ) -> SmallVec<[(usize, &Model, i32); 6]> {
        let away = self.duellist(cx, unit);
        self.count(cx, unit, wounds, away)
    }

    fn count(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        wounds: Row,
        away: Option<usize>,
    ) -> SmallVec<[(usize, &Model, i32); 6]> {
        let listed = &cx.muster[unit];
        let mut groups: SmallVec<[(usize, &Model, i32); 6]> = SmallVec::new();
        for (index, model) in self[unit].models.iter().enumerate() {
            groups.push((index, model, 0));
        }
        let counts = &mut groups[..];
        for (index, (&wounds, &group)) in cx.row(wounds).iter().zip(&listed.models).enumerate() {
            counts[group].2 += i32::from(wounds > 0 && away != Some(index));
        }
        if counts.iter().any(|group| group.2 == 0) {
            groups.retain(|group| group.2 > 0);
        }
        groups
    }

    /// Whether any living model has one of these types.
    #[inline]
    pub(crate) fn any(&self, cx: &mut Cx, unit: UnitId, is: Is) -> bool {
        let squad = &self[unit];
        squad.is.meets(is)
            && (squad.is_uniform || self.living(cx, unit).iter().any(|it| it.1.is.meets(is)))
    }

    /// Whether every living model has one of these types.
    #[inline]
    pub(crate) fn all(&self, cx: &mut Cx, unit: UnitId, is: Is) -> bool {
        let squad = &self[unit];
        squad.is.meets(is)
            && (squad.is_uniform || self.living(cx, unit).iter().all(|it| it.1.is.meets(is)))
    }

    /// Whether it is a vehicle that can't charge or strike.
    pub(crate) fn is_a_hull(&self, cx: &mut Cx, unit: UnitId) -> bool {
        !self[unit].strides && self.any(cx, unit, Is::VEHICLE)
    }

    pub(crate) fn is_withered(&self, cx: &mut Cx, unit: UnitId, stat: i32) -> bool {
        self[unit].withered.is_some_and(|cell| cx.get(cell) & stat != 0)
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
        for (word, cell) in [("embarked", Some(self[unit].aboard)), ("joined", self[unit].joined)] {
            if !words.eat(word) {
                continue;
            }
            let only_leaders = || {
                Problem::new(
                    words.last_place(),
                    "only Command, Specialist and Paragon models join units",
                )
            };
            let cell = cell.ok_or_else(only_leaders)?;
            let _ = words.eat("in") || words.eat("on") || words.eat("to");
            return Ok(Some(vec![Claim::Is(
                cell,
                if value == 0 { 0 } else { words.unit()?.stored() },
            )]));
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
