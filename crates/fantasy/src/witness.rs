//! The answers to the conditions in rules.

use provost_engine::geometry::Answer;
use provost_engine::terms::{FactKind, Id};
use provost_engine::{
    Cx, Flow, Held, Inches, ModelId, Party, UnitId, View, WITHIN, Witness, key, say,
};
use smallvec::SmallVec;

use crate::core_rules::{ARMOUR, LEADERSHIP, SHOOTING};
use crate::keys::{self, GENERAL, NEAR, RANGE, SIDE};
use crate::positions::{NEARBY, footings};
use crate::procedures::contact::{FLANK, FRONT, REAR, side_index};
use crate::procedures::leadership::Test;
use crate::procedures::movement::Moved;
use crate::procedures::unlogged::happened;
use crate::profile::{Model, NO_SAVE, Stat};
use crate::race::Race;
use crate::scene::Scene;

use crate::vocabulary::{Fact, Moment, Quantity, Value};

/// From this Line of Sight value a model's presence may reach 6" farther.
const TOWERING: i32 = 4;

impl Witness for Scene<'_> {
    fn is_so(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> bool {
        let (game, unit) = (self.game, self.game.host(cx, view.own.unit));
        let turn = &game[unit].turn;
        match Fact::from(fact) {
            Fact::Charged => game.has_charged(cx, unit),
            Fact::Braced => {
                let opponents = game.opponents(cx, unit);
                let in_front = |enemy: UnitId| {
                    cx.is(game[enemy].turn.charged) && game.side(cx, enemy, unit) == FRONT
                };
                opponents.into_iter().any(in_front) && !cx.is(turn.charged)
            }
            Fact::FirstRound => game.is_first_round(cx, unit),
            Fact::Moved => game.has_moved(cx, view.own.unit),
            Fact::Stationary => !game.has_moved(cx, view.own.unit),
            Fact::Marched => match game.moved(cx, view.own.unit) {
                Moved::Not => {
                    let why = say!("this fits only if {} had marched", unit);
                    happened(cx, ("marched", unit), view.rule.id, why)
                }
                moved => moved == Moved::Marched,
            },
            Fact::Fleeing => cx.is(game[unit].fleeing),
            Fact::Engaged => game.is_engaged(cx, unit),
            Fact::Duelling => game.duellist(cx, unit) == Some(self.model(cx, view.own)),
            Fact::Alone => {
                (game[unit].size() == 1 || cx.alive_before(unit) == 1)
                    && self.band(cx, unit).len() == 1
            }
            Fact::Mounted => game[self.model(cx, view.own)].is_mounted(),
            Fact::OnFoot => !game[self.model(cx, view.own)].is_mounted(),
            Fact::Front => self.side_struck(cx, view) == FRONT,
            Fact::Flank => !matches!(self.side_struck(cx, view), FRONT | REAR),
            Fact::Rear => self.side_struck(cx, view) == REAR,
            Fact::Wielding => {
                self.is_wielding(cx, view)
                    && (view.own.moments.has(Moment::Shooting) || !self.has_swapped(cx, view.own))
            }
            Fact::Doubled => self.is_doubled(cx, view),
            Fact::BothHands => {
                game.scene(view.own).has(cx, Value::TwoHanded) && !self.has_swapped(cx, view.own)
            }
            Fact::HandWeapon => {
                self.has_swapped(cx, view.own) || self.has_hand_weapon(cx, view.own)
            }
            Fact::Foe => {
                let foes = cx.muster.name(view.rule.text);
                foes.is_empty() || self.is_of_race(cx, view, foes)
            }
            Fact::Elf => self.is_of_race(cx, view, "elf"),
            Fact::DarkElf => self.is_of_race(cx, view, "dark elf"),
            Fact::Orc => self.is_of_race(cx, view, "orc"),
            Fact::Goblin => self.is_of_race(cx, view, "goblin"),
            Fact::Skaven => self.is_of_race(cx, view, "skaven"),
            Fact::BlackOrc => game[self.model(cx, view.own)].race == Race::read("black orc"),
            Fact::CommonOrc => {
                game[self.model(cx, view.own)].race.is_kin(Race::read("orc")) != Some(false)
            }
            Fact::Daemon => {
                game[self.model(cx, view.own)].race.is_among(Race::read("daemon")) == Some(true)
            }
            Fact::Kin => self
                .pair(cx, view)
                .is_none_or(|[own, other]| own.race.is_kin(other.race) != Some(false)),
            Fact::Alike => self.pair(cx, view).is_none_or(|[own, other]| own.troop == other.troop),
            Fact::Schism => view.other.is_some_and(|other| {
                let differs = |held: &Held| held.id == view.rule.id && held.text != view.rule.text;
                let kinds = game.kinds(cx, other.unit);
                kinds.into_iter().any(|(model, _)| printed_on(cx, model).any(differs))
            }),
            Fact::Borne => game[self.model(cx, view.own)].mount.is_some_and(|mount| {
                cx.muster[mount].profile.rules.held().iter().any(|held| held.id == view.rule.id)
            }),
            Fact::Retired => game
                .retired(cx, unit)
                .is_some_and(|model| printed_on(cx, model).any(|held| held.id == view.rule.id)),
            Fact::Led => game.general(cx, unit).is_none_or(|general| {
                cx.wounds_of(general) > 0 && game.host(cx, general.unit) == unit
            }),
            Fact::NearGeneral => game.general(cx, unit).is_some_and(|general| {
                cx.wounds_of(general) > 0
                    && (game.host(cx, general.unit) == unit
                        || game.is_said_to_be_near_general(cx, unit, true))
            }),
            Fact::NearStandard => game.battle_standard(cx, unit).is_some_and(|bearer| {
                let near = self.is_within(cx, bearer.unit, unit, number);
                near.unwrap_or_else(|| cx.rules().is_nearby(bearer.unit, unit, view.rule))
            }),
            Fact::Leaderless => {
                game.general(cx, unit).is_none_or(|general| cx.wounds_of(general) == 0)
            }
            Fact::Within => view.other.is_some_and(|other| {
                let stated = cx.facts().length(RANGE.by(view.rule.id)).map(|range| range.0);
                let near = stated.map(|range| range <= Inches::whole(number));
                let units = [unit, game.host(cx, other.unit)];
                near.or_else(|| measured(cx, units, number, 0)).unwrap_or_else(|| {
                    cx.forks().trust();
                    cx.forks().once(("within", unit, number), |cx| cx.forks().option(2)) == 0
                })
            }),
            Fact::Opening => {
                cx.turns().round() == 1
                    && cx.turns().opened_at_the_start()
                    && !cx.is(game.turns_played)
            }
            Fact::Blooded => {
                let why = say!("this fits only if unlogged blows of {} had wounded", unit);
                cx.is(turn.inflicted) || happened(cx, ("blooded", unit), view.rule.id, why)
            }
            Fact::Slew => {
                view.other.is_some_and(|other| cx.alive(other.unit) < cx.alive_before(other.unit))
            }
            Fact::Passes => false,
        }
    }

    fn rolls_for(&self, cx: &mut Cx, _: Id<FactKind>, _: i32, view: &View) -> Flow<bool> {
        let (unit, ask) = (view.own.unit, keys::ROLL.by(view.rule.id));
        let ask = if cx.facts().mentions(&keys::TEST) { keys::TEST.by(view.rule.id) } else { ask };
        self.game.tests(cx, Test::new(unit, Moment::Testing, ask))
    }

    fn quantity(&self, cx: &mut Cx, quantity: Id<()>, view: &View) -> Option<i32> {
        let (game, unit) = (self.game, self.game.host(cx, view.own.unit));
        let stat = match Quantity::from(quantity) {
            Quantity::M => Stat::M,
            Quantity::Ws => Stat::Ws,
            Quantity::Bs => Stat::Bs,
            Quantity::S => Stat::S,
            Quantity::T => Stat::T,
            Quantity::W => Stat::W,
            Quantity::I => Stat::I,
            Quantity::A => Stat::A,
            Quantity::Ld if view.own.group.is_none() && view.own.unit == unit => {
                return game.own_leadership(cx, unit);
            }
            Quantity::Ld => Stat::Ld,
            Quantity::TestLeadership => {
                let is_led = game.general(cx, unit).filter(|general| cx.wounds_of(*general) > 0);
                let is_led = is_led.filter(|_| game.is_said_to_be_near_general(cx, unit, true));
                let lent = is_led.and_then(|general| game[general].stats.get(Stat::Ld));
                return game.own_leadership(cx, unit).map(|own| own.max(lent.unwrap_or(0)));
            }
            Quantity::AttackStrength => return self.strength.or(Some(0)),
            Quantity::Save => {
                let kinds = game.kinds(cx, unit);
                let save = |(model, _): (ModelId, i32)| {
                    let scene = game.scene(game.party(model).when(Moment::Attacked));
                    game.armour(cx, &scene, model)
                };
                return kinds.into_iter().filter_map(save).min().or(Some(NO_SAVE));
            }
            Quantity::Models => return Some(game.models_left(cx, unit)),
            Quantity::UnitStrength => return Some(game.unit_strength(cx, unit)),
            Quantity::OwnStrength => return Some(game[self.model(cx, view.own)].unit_strength),
            Quantity::Height => return Some(game[self.model(cx, view.own)].height),
            Quantity::RankBonus => {
                let depths = game.full_ranks(cx, unit);
                let pick = cx.forks().once(("depth", unit), |cx| cx.forks().option(depths.len()));
                return depths.get(pick).map(|full| (full - 1).clamp(0, 3));
            }
            Quantity::Round => return Some(cx.turns().round()).filter(|&round| round > 0),
        };
        game[self.model(cx, view.own)].stats.get(stat)
    }

    fn band(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 3]> {
        let mut band = self.game.band(cx, unit);
        let host = band[0];
        band.retain(|member| [unit, host].contains(member) || cx.alive_before(*member) > 0);
        band
    }

    fn combat(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 4]> {
        let host = self.game.host(cx, unit);
        self.game.combat(cx, host).into_iter().flat_map(|member| self.band(cx, member)).collect()
    }

    fn is_on_the_table(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.alive_before(unit) > 0
    }

    /// A unit that nothing shows to be near is taken not to be, as the general is.
    fn is_within(&self, cx: &mut Cx, one: UnitId, other: UnitId, inches: i32) -> Option<bool> {
        let (game, bearer) = (self.game, one);
        let (one, other) = (game.host(cx, one), game.host(cx, other));
        if one == other {
            return Some(true);
        }
        let towers = game[bearer].one_of_each().any(|model| game[model].height >= TOWERING - 1);
        let beyond = if towers { 6 } else { 0 };
        if cx.facts().mentions(&WITHIN) {
            // A character is as near as the unit that it is in.
            let is_listed = keys::units(cx, &WITHIN, LEADERSHIP).contains(&one);
            return measured(cx, [one, other], inches, beyond).or(is_listed.then_some(true));
        }
        let is_general = game.general(cx, other).is_some_and(|general| general.unit == bearer);
        let stated = cx.facts().number(GENERAL.by(LEADERSHIP).about(other, true));
        let is_listed = keys::units(cx, &NEAR, LEADERSHIP).contains(&one);
        if is_listed && Inches::whole(inches) >= NEARBY || is_general && stated == Some(1) {
            return Some(true);
        }
        measured(cx, [one, other], inches, beyond).or_else(|| {
            let suppose = |cx: &mut Cx| {
                let why =
                    say!("this fits only if {} was near {}: say so with `within:`", one, other);
                cx.forks().suppose(2, LEADERSHIP, why)
            };
            Some(cx.forks().once(("near", one, other), suppose) == 1)
        })
    }
}

/// Whether the positions put two units within a distance, which may be up to `slack` more.
fn measured(cx: &mut Cx, units: [UnitId; 2], inches: i32, slack: i32) -> Option<bool> {
    let [ours, theirs] = footings(cx, units, LEADERSHIP)?;
    let gap = ours.gap(&theirs);
    match [inches, inches + slack].map(|inches| cx.at_most(gap, Inches::whole(inches))) {
        [Answer::Yes, _] => Some(true),
        [_, Answer::No] => Some(false),
        _ => None,
    }
}

/// The rules on a model's line and on its unit's.
fn printed_on<'a>(cx: &Cx<'a>, model: ModelId) -> impl Iterator<Item = &'a Held> + use<'a> {
    let muster = cx.muster;
    muster[muster.kind_of(model)].rules.held().iter().chain(muster[model.unit].rules.held())
}

impl Scene<'_> {
    /// The party's model, or one that stands for it.
    fn model(&self, cx: &mut Cx, Party { unit, model, group, .. }: Party) -> ModelId {
        let of_group = || self.game[unit].one_of_each().nth(group?);
        let named = model.map(|index| ModelId { unit, index }).or_else(of_group);
        named.unwrap_or_else(|| self.game.trooper(cx, unit))
    }

    /// A model of each party.
    fn pair(&self, cx: &mut Cx, view: &View) -> Option<[&Model; 2]> {
        Some([view.own, view.other?].map(|party| &self.game[self.model(cx, party)]))
    }

    fn side_struck(&self, cx: &mut Cx, view: &View) -> i32 {
        let Some(enemy) = view.other.map(|other| self.game.host(cx, other.unit)) else {
            return FRONT;
        };
        let unit = self.game.host(cx, view.own.unit);
        if !view.own.moments.has(Moment::Shot) {
            return self.game.side(cx, enemy, unit);
        }
        if let Some(side) = cx.facts().number(SIDE.by(SHOOTING).about(unit, true)) {
            return side;
        }
        let guess = |cx: &mut Cx| {
            let is_charging = view.other.is_some_and(|other| other.moments.has(Moment::Standing));
            let both = footings(cx, [enemy, unit], SHOOTING).filter(|_| !is_charging);
            if let Some([ours, theirs]) = both
                && let Some((own, block)) = ours.block.zip(theirs.block)
            {
                let sides =
                    block.sides_open_to(&own.front_rank(&ours.bases), cx.muster.tolerance().0);
                return sides
                    .get(cx.forks().option(sides.len()))
                    .map_or(0, |&side| side_index(side) as usize);
            }
            let why = say!("this fits only if {} was shot in the flank or the rear", unit);
            [FRONT, FLANK, REAR][cx.forks().suppose_if_partial(3, ARMOUR, why)] as usize
        };
        cx.forks().once(("side", unit), guess) as i32
    }

    /// A model that has several weapons as rules uses one of them.
    fn is_wielding(&self, cx: &mut Cx, view: &View) -> bool {
        if let Some(weapon) = view.own.weapon {
            return cx.muster[weapon]
                .profile
                .rules
                .held()
                .iter()
                .any(|held| held.id == view.rule.id);
        }
        let model = &self.game[self.model(cx, view.own)];
        let rivals =
            [&model.arms, &model.missiles].into_iter().find(|all| all.contains(&view.rule.id));
        rivals.is_none_or(|all| {
            let pick = cx
                .forks()
                .once(("wielding", view.own.unit, all), |cx| cx.forks().option(all.len()));
            all[pick] == view.rule.id
        })
    }

    /// Whether it has chosen its hand weapon over another.
    fn has_swapped(&self, cx: &mut Cx, party: Party) -> bool {
        self.game.scene(party).has(cx, Value::SwapWeapon)
            && cx.forks().once(("swapped", party.unit), |cx| cx.forks().option(2)) == 1
    }

    fn is_doubled(&self, cx: &mut Cx, view: &View) -> bool {
        let (model, muster) = (self.model(cx, view.own), cx.muster);
        let is_it = |held: &Held| held.id == view.rule.id;
        let carried =
            view.own.weapon.as_ref().map_or(&self.game[model].weapons[..], std::slice::from_ref);
        // What a mount has is its own, or is one source with its rider's.
        let wielded = carried.iter().filter(|&&weapon| !self.game[weapon].is_mount);
        let on_weapons = wielded.flat_map(|&weapon| muster[weapon].profile.rules.held());
        let is_on_a_weapon = on_weapons.clone().any(is_it);
        let scene = Scene { own: view.own, other: view.other, ..*self };
        let mut givers = cx.rules().granting(view.rule, &scene.situation());
        // A weapon's line may spell out what its name gives it.
        givers
            .retain(|giver| !(is_on_a_weapon && on_weapons.clone().any(|held| held.id == *giver)));
        let is_on_the_model = printed_on(cx, model).any(is_it);
        usize::from(is_on_the_model) + usize::from(is_on_a_weapon) + givers.len() > 1
    }

    /// A weapon with a profile of its own may be a hand weapon too, as magic ones are.
    fn has_hand_weapon(&self, cx: &mut Cx, party: Party) -> bool {
        let scene = self.game.scene(party);
        if scene.has(cx, Value::SpecialWeapon) || scene.has(cx, Value::TwoHanded) {
            return false;
        }
        party.weapon.is_none_or(|weapon| {
            self.game[weapon].is_plain
                || cx.forks().once(("hand weapon", weapon), |cx| cx.forks().option(2)) == 0
        })
    }

    fn is_of_race(&self, cx: &mut Cx, view: &View, wanted: &str) -> bool {
        let model = self.model(cx, view.own);
        let (printed, unit) = (&cx.muster[cx.muster.kind_of(model)].printed, model.unit);
        if key(wanted).trim_end_matches('s') == key(printed).trim_end_matches('s') {
            return true;
        }
        let race = self.game[model].race;
        let answers: Vec<_> = wanted.split(',').map(|one| race.is_among(Race::read(one))).collect();
        let is_shown = answers.contains(&Some(true)) || !answers.contains(&None);
        if is_shown {
            return answers.contains(&Some(true));
        }
        let why = say!("this hangs on the race of {}: give it, as in `Infantry (Orc)`", unit);
        cx.forks().once(("race", unit, wanted), |cx| cx.forks().suppose(2, view.rule.id, why)) == 1
    }
}
