//! The numbers that a rule can read.

use crate::procedures::rally::REPAIR;
use crate::status::Status;
use provost_engine::{Cx, ModelId, Party, Rules, UnitId, View, WeaponId, Witness};

use crate::model::{Is, Model, NONE};
use crate::squad::moved;
use crate::vocabulary::{Moment, Quantity, Value};
use crate::witness::Context;

impl Context<'_> {
    pub(crate) fn count(&self, cx: &mut Cx, quantity: Quantity, view: &View) -> Option<i32> {
        let (game, own, stats) =
            (self.game, view.own, self.attack.map(|attack| attack.shot.printed));
        let stat: fn(&Model) -> Option<i32> = match quantity {
            Quantity::Movement => |model| model.movement,
            Quantity::WeaponSkill => |model| model.weapon_skill,
            Quantity::BallisticSkill => |model| model.ballistic_skill,
            Quantity::Strength => |model| model.strength,
            Quantity::Toughness => |model| model.toughness,
            Quantity::Wounds => |model| model.wounds,
            Quantity::Initiative => |model| model.initiative,
            Quantity::Attacks => |model| model.attacks,
            Quantity::Leadership => |model| model.leadership,
            Quantity::Cool => |model| model.cool,
            Quantity::Willpower => |model| model.willpower,
            Quantity::Intelligence => |model| model.intelligence,
            Quantity::Invulnerable => |model| model.invulnerable_save,
            Quantity::Size => {
                let groups: Vec<(UnitId, usize)> = match own.group {
                    Some(group) => vec![(own.unit, group)],
                    None => game
                        .band(cx, own.unit)
                        .into_iter()
                        .flat_map(|member| {
                            game.living(cx, member).into_iter().map(move |group| (member, group.0))
                        })
                        .collect(),
                };
                return groups
                    .into_iter()
                    .map(|(unit, group)| game.size_of(cx, unit, group))
                    .max()
                    .or(Some(1));
            }
            Quantity::WoundsLeft => return Some(self.wounds(cx, own, |left, _| left)),
            Quantity::WoundsLost => return Some(self.wounds(cx, own, |left, full| full - left)),
            Quantity::Models => return Some(game.band_size(cx, own.unit)),
            Quantity::ModelsLost => {
                return Some(cx.muster[own.unit].size() as i32 - cx.alive(own.unit));
            }
            Quantity::LostInCombat => {
                let host = game.host_before(cx, own.unit);
                return Some(cx.get(game[host].turn.slain));
            }
            Quantity::ModelsInCombat => return Some(self.numbers(cx, own.unit).0),
            Quantity::QuickestOpponent => {
                return self.best_opponent(cx, view, |model| model.initiative);
            }
            Quantity::ToughestOpponent => {
                return self.best_opponent(cx, view, |model| model.toughness);
            }
            Quantity::BestOpponent => {
                return self.best_opponent(cx, view, |model| model.weapon_skill);
            }
            Quantity::LeastDuellist => {
                let band = game.band(cx, own.unit).into_iter();
                let models = band.flat_map(|member| game.living(cx, member)).map(|group| group.1);
                let duellists = models.filter(|model| model.is.meets(Is::DUELLIST));
                let least = duellists.map(|model| model.weapon_skill).min();
                return least.unwrap_or_else(|| self.highest(cx, own, |model| model.weapon_skill));
            }
            Quantity::CurrentSkill => {
                let printed = self.highest(cx, own, |model| model.weapon_skill)?;
                return Some(
                    cx.rules()
                        .with_facts(|cx| {
                            cx.rules()
                                .changes(Value::WeaponSkill, &self.of(own).against(view.other))
                        })
                        .on(printed),
                );
            }
            Quantity::SkillBeforeGambits => {
                let before = Context { is_before_gambits: true, ..*self };
                return before.count(cx, Quantity::CurrentSkill, view);
            }
            Quantity::CurrentWillpower => {
                let (printed, checking) =
                    (self.highest(cx, own, |model| model.willpower)?, own.when(Moment::Checking));
                return Some(
                    cx.rules()
                        .with_facts(|cx| {
                            cx.rules()
                                .changes(Value::Willpower, &self.of(checking).against(view.other))
                        })
                        .on(printed),
                );
            }
            Quantity::RepairScore => {
                let repairing = self.of(Party::unit(own.unit).when(Moment::Rallying));
                return Some(
                    cx.rules()
                        .with_facts(|cx| cx.rules().changes(Value::RepairScore, &repairing))
                        .on(REPAIR),
                );
            }
            Quantity::Support => return Some(cx.get(game[own.unit].turn.supported)),
            Quantity::Bearers => {
                let band = game.band(cx, own.unit);
                return Some(self.bearers_among(cx, &band, view));
            }
            Quantity::OwnBearers => return Some(self.bearers_among(cx, &[own.unit], view)),
            Quantity::OpposingBearers => {
                let opponents = game.opponents(cx, own.unit).into_iter();
                let mut members: Vec<UnitId> =
                    opponents.flat_map(|host| game.band(cx, host)).collect();
                members.sort_unstable();
                members.dedup();
                return Some(self.bearers_among(cx, &members, view));
            }
            Quantity::NearBearers => return Some(self.near_bearers(cx, view)),
            Quantity::SideDuellists => {
                let mut side = Witness::combat(self, cx, own.unit);
                side.retain(|&mut other| {
                    cx.muster[other].player == cx.muster[own.unit].player
                        && !game.has(cx, other, Status::Routed)
                });
                return Some(self.models_among(cx, &side, |is| is.meets(Is::DUELLIST)));
            }
            Quantity::LargePassengers | Quantity::VehiclesAboard => {
                let mut aboard: Vec<UnitId> = cx.muster.units().collect();
                aboard.retain(|&unit| game.transport(cx, unit) == Some(own.unit));
                return Some(self.models_among(cx, &aboard, |is| match quantity {
                    Quantity::VehiclesAboard => is.meets(Is::VEHICLE),
                    _ => !is.meets(Is::INFANTRY.or(Is::PARAGON).or(Is::VEHICLE)),
                }));
            }
            Quantity::LikeWeapons => return Some(self.like_weapons(cx, own, |_| 1)),
            Quantity::LikeDice => {
                let dice =
                    |weapon: WeaponId| game[weapon].stats.firepower.map_or(0, |dice| dice.plus);
                return Some(self.like_weapons(cx, own, dice));
            }
            Quantity::LowestWounds => {
                let models =
                    game.band(cx, own.unit).into_iter().flat_map(|member| game.living(cx, member));
                return models.map(|group| group.1.wounds).min().unwrap_or(Some(0));
            }
            Quantity::FastestOpponent => {
                let enemies = self.opponents(cx, view);
                let pace = |model: &Model| {
                    if model.is.meets(Is::VEHICLE) { Some(0) } else { model.movement }
                };
                return enemies
                    .into_iter()
                    .map(|enemy| self.highest(cx, Party::unit(enemy), pace))
                    .max()
                    .flatten()
                    .or(Some(0));
            }
            Quantity::BearersLeadership => {
                return self
                    .band_bearers(cx, view)
                    .iter()
                    .map(|group| group.0.leadership)
                    .max()
                    .unwrap_or(Some(0));
            }
            Quantity::BearersCool => {
                return self
                    .band_bearers(cx, view)
                    .iter()
                    .map(|group| group.0.cool)
                    .max()
                    .unwrap_or(Some(0));
            }
            Quantity::OwnModels => return Some(cx.alive(own.unit)),
            Quantity::OwnSize => {
                let groups = game.living(cx, own.unit).into_iter();
                return Some(
                    groups
                        .map(|group| group.2.saturating_mul(game.size_of(cx, own.unit, group.0)))
                        .fold(0, i32::saturating_add),
                );
            }
            Quantity::Commanders => {
                let (muster, mut count) = (cx.muster, 0);
                for friend in muster.units().filter(|&other| {
                    muster[other].player == muster[own.unit].player
                        && game[other].can_be(Is::COMMAND)
                        && muster.are_of_one_faction(own.unit, other)
                }) {
                    let commanders: i32 = game
                        .living(cx, friend)
                        .iter()
                        .filter(|group| group.1.is.meets(Is::COMMAND))
                        .map(|group| group.2)
                        .sum();
                    count += (commanders - i32::from(friend == own.unit)).max(0)
                        * i32::from(self.is_on_the_table(cx, friend));
                }
                return Some(count);
            }
            Quantity::InchesMoved => return Some(self.inches_moved(cx, own.unit)),
            Quantity::ModelsJustLost => {
                return Some(
                    self.just_lost(cx, own.unit, |before, now| i32::from(before > 0 && now == 0)),
                );
            }
            Quantity::WoundsJustLost => {
                return Some(self.just_lost(cx, own.unit, |before, now| before - now));
            }
            Quantity::WoundsTaken => {
                return Some(
                    game.band(cx, own.unit).into_iter().map(|member| cx.wounds_taken(member)).sum(),
                );
            }
            Quantity::FocusDie => return Some(self.focus?.0),
            Quantity::FocusPenalty => return Some(self.focus?.1),
            Quantity::OwnPenetration | Quantity::OwnDamage => {
                let weapon =
                    own.weapon.or(WeaponId::from_stored(cx.get(game[own.unit].turn.duel_weapon)));
                let (ap, damage) = weapon.map_or((Some(NONE), Some(1)), |weapon| {
                    (game[weapon].stats.ap, game[weapon].stats.damage)
                });
                return if quantity == Quantity::OwnDamage { damage } else { ap };
            }
            Quantity::Hits => return Some(self.attack?.struck.hits),
            Quantity::Saved => return Some(self.attack?.struck.saved),
            Quantity::Dice => {
                return Some(
                    self.attack?.shot.stats.firepower?.plus.saturating_mul(self.attack?.shot.count),
                );
            }
            Quantity::Firers => {
                let shot = self.attack?.shot;
                return Some(shot.wielders.unwrap_or(shot.bearers));
            }
            Quantity::WeaponsFired => return Some(self.attack?.shot.weapons_fired),
            Quantity::DamageComing => return Some(self.attack?.damage),
            Quantity::Round => return Some(cx.turns().round()).filter(|&round| round > 0),
            Quantity::WeaponStrength => return stats?.strength,
            Quantity::WeaponDamage => return stats?.damage,
            Quantity::WeaponPenetration => return stats?.ap,
            Quantity::Triggers => return Some(self.attack?.dice_counted),
            Quantity::Unsaved => return Some(self.attack?.struck.unsaved),
        };
        // A vehicle has no Toughness, and that is no gap in its profile.
        self.highest(cx, own, |model| stat(model).or(model.is.meets(Is::VEHICLE).then_some(0)))
    }

    /// The living models of some units that have the rule: each kind, and its number.
    fn bearers(&self, cx: &mut Cx, units: &[UnitId], view: &View) -> Vec<(&Model, i32)> {
        let (muster, mut all) = (cx.muster, Vec::new());
        let has_it = |line: &Rules| line.held().iter().any(|held| held.id == view.rule.id);
        for &member in units {
            for (group, model, count) in self.game.living(cx, member) {
                let lines =
                    [&muster[member].rules, &muster[muster[member].groups[group].kind].rules];
                all.extend(lines.into_iter().any(has_it).then_some((model, count)));
            }
        }
        all
    }

    fn band_bearers(&self, cx: &mut Cx, view: &View) -> Vec<(&Model, i32)> {
        let band = self.game.band(cx, view.own.unit);
        self.bearers(cx, &band, view)
    }

    fn bearers_among(&self, cx: &mut Cx, units: &[UnitId], view: &View) -> i32 {
        self.bearers(cx, units, view).iter().map(|group| group.1).sum()
    }

    fn near_bearers(&self, cx: &mut Cx, view: &View) -> i32 {
        let (muster, unit) = (cx.muster, view.own.unit);
        let is_near = |&enemy: &UnitId| {
            muster[enemy].player != muster[unit].player
                && self.bearers_among(cx, &[enemy], view) > 0
                && self.is_on_the_table(cx, enemy)
                && self
                    .is_within(cx, enemy, unit, 12)
                    .unwrap_or_else(|| cx.rules().is_nearby(enemy, unit, view.rule))
        };
        muster.units().filter(is_near).count() as i32
    }

    fn models_among(&self, cx: &mut Cx, units: &[UnitId], counts: impl Fn(Is) -> bool) -> i32 {
        let groups = units.iter().flat_map(|&unit| self.game.living(cx, unit));
        groups.filter(|group| counts(group.1.is)).map(|group| group.2).sum()
    }

    /// Sums over the rest of a band's models that have a weapon of the same name as the party's.
    fn like_weapons(&self, cx: &mut Cx, party: Party, worth: impl Fn(WeaponId) -> i32) -> i32 {
        let (muster, mut sum) = (cx.muster, 0_i32);
        let is_alike = |other: &WeaponId| {
            party
                .weapon
                .is_some_and(|own| muster[own].profile.printed == muster[*other].profile.printed)
        };
        for member in
            self.game.band(cx, party.unit).into_iter().filter(|&member| member != party.unit)
        {
            for (group, _, count) in self.game.living(cx, member) {
                let carried = muster[member].groups[group].carries.iter();
                let weapon =
                    carried.flat_map(|carried| &muster[carried.0].profiles).copied().find(is_alike);
                sum = sum.saturating_add(count.saturating_mul(weapon.map_or(0, &worth)));
            }
        }
        sum
    }

    /// The enemy units of a party's combat, and the one that it is dealing with.
    fn opponents(&self, cx: &mut Cx, view: &View) -> Vec<UnitId> {
        let mut enemies = self.game.combat(cx, view.own.unit).to_vec();
        enemies.retain(|other| cx.muster[*other].player != cx.muster[view.own.unit].player);
        enemies.extend(view.other.map(|other| other.unit));
        enemies
    }

    /// A unit that fell in an earlier Initiative step no longer counts.
    fn best_opponent(
        &self,
        cx: &mut Cx,
        view: &View,
        stat: fn(&Model) -> Option<i32>,
    ) -> Option<i32> {
        let mut enemies = self.opponents(cx, view);
        enemies.retain(|&enemy| {
            view.other.is_some_and(|other| other.unit == enemy)
                || self.game.band_size(cx, enemy) > 0
                || self.is_at_the_step(cx, self.game[enemy].turn.struck_at)
        });
        enemies
            .into_iter()
            .map(|enemy| self.highest(cx, Party::unit(enemy), stat))
            .max()
            .flatten()
            .or(Some(0))
    }

    /// What the last attack of the turn took from a unit and its leaders, by each model's wounds before and after.
    fn just_lost(&self, cx: &mut Cx, unit: UnitId, lost: fn(i32, i32) -> i32) -> i32 {
        let (game, mut sum) = (self.game, 0);
        for member in game.band_when_struck(cx, unit) {
            let (squad, turn) = (&game[member], &game[member].turn);
            let was_attacked =
                cx.is(turn.attacked_by) || cx.is(turn.struck_at) || cx.is(turn.charging);
            for index in (0..cx.muster[member].size()).filter(|_| was_attacked) {
                sum += lost(
                    cx.get(squad.standing.cell(index)),
                    cx.wounds_of(ModelId { unit: member, index }),
                )
                .max(0);
            }
        }
        sum
    }

    /// A move that the log gives no length for was as short or as long as suits.
    fn inches_moved(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        let (game, host) = (self.game, self.game.host_before(cx, unit));
        let known = if cx.turns().active().is_some_and(|active| active != cx.muster[unit].player) {
            game.last_move(cx, unit)
        } else if game.movement_of(cx, unit) <= moved::HELD && !cx.is(game[unit].turn.arrived) {
            Some(0)
        } else {
            Some(cx.get(game[host].turn.inches) - 1).filter(|&inches| inches >= 0)
        };
        known.unwrap_or_else(|| {
            cx.forks().trust();
            [1, 100][cx.forks().once(("inches moved", host), |cx| cx.forks().option(2))]
        })
    }

    /// The highest of a characteristic among a party's living models.
    pub fn highest(
        &self,
        cx: &mut Cx,
        party: Party,
        stat: impl Fn(&Model) -> Option<i32>,
    ) -> Option<i32> {
        let squad = &self.game[party.unit];
        match (party.group, &squad.models[..]) {
            (Some(group), all) => stat(&all[group]),
            _ => {
                let band = self.game.band(cx, party.unit);
                let living = band
                    .into_iter()
                    .flat_map(|member| self.game.living(cx, member))
                    .map(|group| stat(group.1))
                    .max();
                living.unwrap_or_else(|| squad.models.iter().map(&stat).max().flatten())
            }
        }
    }

    fn wounds(&self, cx: &mut Cx, party: Party, count: fn(i32, i32) -> i32) -> i32 {
        let models = party.model.map_or(0..cx.muster[party.unit].size(), |index| index..index + 1);
        let of = |model: ModelId| count(cx.wounds_of(model), cx.full_wounds(model));
        models.map(|index| ModelId { unit: party.unit, index }).map(of).fold(0, i32::saturating_add)
    }
}
