//! The answers to the conditions in rules.

use crate::bookkeeping::Feat;
use crate::procedures::presence::{Presence, measured};
use provost_engine::terms::{FactKind, Id};
use provost_engine::{
    Cx, Flow, Held, Inches, ModelId, Party, Rules, UnitId, View, Witness, key, say,
};
use smallvec::SmallVec;

use crate::core_rules::{ARMOUR, MOVEMENT, SHOOTING};
use crate::keys::{self, RANGE, SIDE};
use crate::positions::footings;
use crate::procedures::arms::Arm;
use crate::procedures::contact::{FLANK, FRONT, REAR, side_index};
use crate::procedures::leadership::Test;
use crate::procedures::movement::Moved;
use crate::procedures::unlogged::happened;
use crate::profile::{Model, NO_SAVE, Stat};
use crate::race::Race;
use crate::scene::Scene;

use crate::vocabulary::{Fact, Moment, Quantity, Value};

impl Witness for Scene<'_> {
    fn wields(&self, cx: &mut Cx, party: &Party, name: &str) -> bool {
        let (game, model) = (self.game, self.model(cx, *party));
        let held = match party.moments.has(Moment::Shooting) {
            true => game[model]
                .missiles
                .iter()
                .filter(|missile| missile.line.is_none())
                .map(|missile| missile.rule)
                .find(|rule| cx.muster.is_called(rule, name)),
            false => game[model].arms.iter().find_map(|arm| match *arm {
                Arm::Rule(rule) if cx.muster.is_called(rule, name) => Some(rule),
                _ => None,
            }),
        };
        held.is_some_and(|rule| game.wields(cx, model, None, rule))
    }

    fn is_so(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> bool {
        let (game, unit) = (self.game, self.game.host(cx, view.own.unit));
        let turn = &game[unit].turn;
        match Fact::from(fact) {
            Fact::Charged => game.has_charged(cx, unit),
            Fact::Quarry => view.other.is_some_and(|other| game.is_quarry_of(cx, unit, other.unit)),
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
            Fact::Touching => view.other.is_none_or(|other| {
                let enemy = game.host(cx, other.unit);
                game.in_contact(cx, unit).contains(&enemy)
            }),
            Fact::Duelling => game.duellist(cx, unit) == Some(self.model(cx, view.own)),
            Fact::Alone => {
                !view.own.moments.has(Moment::Joining)
                    && (game[unit].size() == 1 || cx.alive_before(unit) == 1)
                    && self.band(cx, unit).len() == 1
            }
            Fact::Mounted => game[self.model(cx, view.own)].is_mounted(),
            Fact::OnFoot => !game[self.model(cx, view.own)].is_mounted(),
            Fact::Front => self.side_struck(cx, view) == FRONT,
            Fact::Flank => !matches!(self.side_struck(cx, view), FRONT | REAR),
            Fact::Rear => self.side_struck(cx, view) == REAR,
            Fact::Wielding => {
                let model = self.model(cx, view.own);
                game.wields(cx, model, view.own.weapon, view.rule.id)
                    && (view.own.moments.has(Moment::Shooting) || !game.has_swapped(cx, model))
            }
            Fact::Doubled => self.is_doubled(cx, view),
            Fact::BothHands => {
                cx.rules().with_facts(|cx| game.scene(view.own).has(cx, Value::TwoHanded))
                    && !self.has_swapped(cx, view.own)
            }
            Fact::Gripping => game.grips(cx, view.own),
            Fact::Pistols => {
                let (model, muster) = (self.model(cx, view.own), cx.muster);
                let carried =
                    game[model].weapons.iter().map(|&weapon| &muster[weapon].profile.rules);
                carried
                    .chain([&muster[muster.kind_of(model)].rules, &muster[model.unit].rules])
                    .any(|line| line.could_change(Value::Sidearm))
            }
            Fact::Paired => self.times_carried(cx, view) > 1,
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
            Fact::Daemon => self.is_shown_to_be(cx, view, "daemon"),
            Fact::Spirit => self.is_shown_to_be(cx, view, "spirit"),
            Fact::Vampire => self.is_shown_to_be(cx, view, "vampire"),
            Fact::Kin => self
                .pair(cx, view)
                .is_none_or(|[own, other]| own.race.is_kin(other.race) != Some(false)),
            Fact::Alike => self.pair(cx, view).is_none_or(|[own, other]| own.troop == other.troop),
            Fact::Schism => view.other.is_some_and(|other| {
                let muster = cx.muster;
                let differs = |held: &Held| {
                    held.id == view.rule.id
                        && held.text != view.rule.text
                        && [held, &view.rule].iter().all(|one| !muster.name(one.text).is_empty())
                };
                let kinds = game.kinds(cx, other.unit);
                kinds.into_iter().any(|(model, _)| printed_on(cx, model).any(differs))
            }),
            Fact::Borne => self.is_borne(cx, view),
            Fact::Armed => view.own.weapon.is_some_and(|weapon| {
                cx.muster[weapon]
                    .profile
                    .rules
                    .held()
                    .iter()
                    .any(|held| (held.id, held.text) == (view.rule.id, view.rule.text))
            }),
            Fact::Commanded => game.general(unit).is_none_or(|general| {
                printed_on(cx, general)
                    .chain(cx.muster[game[unit].player].rules.held())
                    .any(|held| held.id == view.rule.id)
            }),
            Fact::Handled => {
                game.scene(Party::unit(unit)).has(cx, Value::Herded) && game.has_handlers(cx, unit)
            }
            Fact::Driven => {
                game.scene(Party::unit(unit)).has(cx, Value::Herded)
                    && game
                        .pacesetters(cx, unit)
                        .into_iter()
                        .all(|(model, _)| printed_on(cx, model).any(|held| held.id == view.rule.id))
            }
            Fact::Heeds => {
                let scene = game.scene(view.own);
                cx.rules().with_facts(|cx| scene.allows(cx, Value::Borrow))
            }
            Fact::Steadies => game.is_in_presence(
                cx,
                [view.own.unit, self.own.unit],
                Presence::Steadying,
                view.rule,
            ),
            Fact::Inspires => game.is_in_presence(
                cx,
                [view.own.unit, self.own.unit],
                Presence::Inspiring,
                view.rule,
            ),
            Fact::Necromancer => {
                let band = game.band(cx, unit);
                game.has_necromancer(cx, band)
            }
            Fact::Sustained => {
                let friends =
                    cx.muster.units().filter(|&other| game[other].player == game[unit].player);
                game.has_necromancer(cx, friends)
            }
            Fact::Bereaved => {
                game.general(unit).is_some_and(|general| game.has_done(cx, general, Feat::Fell))
            }
            Fact::InFull => game.in_full,
            Fact::Retired => game
                .retired(cx, unit)
                .is_some_and(|model| printed_on(cx, model).any(|held| held.id == view.rule.id)),
            Fact::Led => game.general(unit).is_none_or(|general| {
                cx.wounds_of(general) > 0 && game.host(cx, general.unit) == unit
            }),
            Fact::NearGeneral => game.general(unit).is_some_and(|general| {
                cx.wounds_of(general) > 0
                    && (game.host(cx, general.unit) == unit
                        || game.is_near_general(cx, unit, general, true))
            }),
            Fact::NearStandard => game.battle_standard(cx, unit).is_some_and(|bearer| {
                let near = self.is_within(cx, bearer.unit, unit, number);
                near.unwrap_or_else(|| cx.rules().is_nearby(bearer.unit, unit, view.rule))
            }),
            Fact::Leaderless => game.general(unit).is_none_or(|general| cx.wounds_of(general) == 0),
            Fact::Within => view.other.is_some_and(|other| {
                let stated = cx.facts().length(RANGE.by(view.rule.id)).map(|range| range.0);
                let near = stated.map(|range| range <= Inches::whole(number));
                let units = [unit, game.host(cx, other.unit)];
                near.or_else(|| measured(cx, units, number)).unwrap_or_else(|| {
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
        let kind = if view.own.moments.has(Moment::Dull) { Moment::Dull } else { Moment::Testing };
        self.game.tests(cx, Test::new(unit, kind, ask))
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
                return cx.rules().with_facts(|cx| game.own_leadership(cx, unit));
            }
            Quantity::Ld => {
                let model = self.model(cx, view.own);
                return cx.rules().with_facts(|cx| game.leadership_of(cx, model));
            }
            Quantity::TestLeadership => {
                let test = Test::new(unit, Moment::Testing, keys::ROLL.by(view.rule.id));
                return cx.rules().with_facts(|cx| game.leadership(cx, &test)).ok();
            }
            Quantity::Pace => {
                return cx.rules().with_facts(|cx| game.pace(cx, unit, MOVEMENT)).ok();
            }
            Quantity::FlightDice => {
                return Some(game.last_charge.flight_dice.map_or(0, |cell| cx.get(cell)));
            }
            Quantity::CheckDie => return self.die.map(i32::from),
            Quantity::Bearers => {
                let mut kinds = game.kinds(cx, unit);
                kinds.retain(|kind| kind.0.unit == view.own.unit);
                let all: i32 = kinds.iter().map(|kind| kind.1).sum();
                kinds.retain(|kind| printed_on(cx, kind.0).any(|held| held.id == view.rule.id));
                // A rule on no model's line may be on a mount's.
                return Some(kinds.iter().map(|kind| kind.1).sum::<i32>().max(all.min(1)));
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
        cx.alive_before(unit) > 0 && self.game.away(cx, unit).is_none()
    }

    fn is_within(&self, cx: &mut Cx, one: UnitId, other: UnitId, inches: i32) -> Option<bool> {
        self.game.is_near(cx, one, other, inches)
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

    fn has_swapped(&self, cx: &mut Cx, party: Party) -> bool {
        self.game[party.unit].model(0).may_swap && {
            let model = self.model(cx, party);
            self.game.has_swapped(cx, model)
        }
    }

    fn is_borne(&self, cx: &mut Cx, view: &View) -> bool {
        let (model, muster) = (self.model(cx, view.own), cx.muster);
        let times = |line: &Rules| line.times(view.rule.id);
        // A rule that it shares is on its rider's line once already.
        self.game[model].mount.is_some_and(|mount| times(&muster[mount].profile.rules) > 0)
            && times(&muster[muster.kind_of(model)].rules) + times(&muster[model.unit].rules) < 2
    }

    /// How often a weapon's rule is on a model's lines, or among what it carries.
    fn times_carried(&self, cx: &mut Cx, view: &View) -> usize {
        let (model, muster) = (self.model(cx, view.own), cx.muster);
        let times = |line: &Rules| line.times(view.rule.id);
        let carried =
            muster[model.unit].group(model.index).carries.iter().map(|&(family, count)| {
                let lines =
                    muster[family].profiles.iter().map(|&weapon| &muster[weapon].profile.rules);
                count as usize * lines.map(times).max().unwrap_or(0)
            });
        let own = [&muster[muster.kind_of(model)].rules, &muster[model.unit].rules];
        own.map(times).into_iter().chain([carried.sum()]).max().unwrap_or(0)
    }

    fn is_shown_to_be(&self, cx: &mut Cx, view: &View, race: &str) -> bool {
        self.game[self.model(cx, view.own)].race.is_among(Race::read(race)) == Some(true)
    }

    fn is_doubled(&self, cx: &mut Cx, view: &View) -> bool {
        let (model, muster) = (self.model(cx, view.own), cx.muster);
        let foe = view.other.map(|other| self.game[self.model(cx, other)].race);
        // Other brackets make it another rule, unless they too name this foe.
        let is_it = |held: &Held| {
            let brackets = muster.name(held.text);
            held.id == view.rule.id
                && (held.text == view.rule.text
                    || brackets.is_empty()
                    || foe.is_some_and(|foe| {
                        brackets.split(',').any(|one| foe.is_among(Race::read(one)) == Some(true))
                    }))
        };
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
