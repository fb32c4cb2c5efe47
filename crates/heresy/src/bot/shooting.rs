//! The bot's shooting.

use provost_engine::{ModelId, PlayerId, UnitId, WeaponId};

use super::Battle;
use crate::action::Occasion;
use crate::model::Is;
use crate::vocabulary::{Moment, Native, Use, Value};
use crate::weapon::Range;

impl Battle<'_, '_> {
    pub(super) fn shooting_phase(&mut self, player: PlayerId) {
        for unit in self.hosts(|it| it == player) {
            self.use_powers(unit, Moment::ShootingPhase);
            let mut targets = self.enemies_of(unit);
            self.sim.look(|game, cx| targets.retain(|&it| game.locked_with(cx, it).is_none()));
            targets.truncate(3);
            self.sim.dice.shuffle(&mut targets);
            let Some(target) =
                targets.into_iter().find(|&it| self.fire(Occasion::Shooting, unit, it))
            else {
                continue;
            };
            if !self.react(target, unit) && self.sim.dice.chance(25) {
                self.fire(Occasion::ReturnFire, target, unit);
            }
            self.take_extras(target, unit);
            self.pay_debts(false);
            self.claim_vanguard(unit, target);
        }
        self.pay_debts(true);
    }

    pub(super) fn claim_vanguard(&mut self, unit: UnitId, victim: UnitId) {
        let Some(briefing) = &self.sim.game.mission.briefing else { return };
        let markers = super::field::markers(briefing.markers.len());
        let on =
            markers.iter().position(|marker| marker.distance(self.spots[victim.index()]) < 6_000);
        if let Some(marker) = on.filter(|_| self.sim.look(|game, cx| cx.is(game[unit].turn.broke)))
        {
            self.sim.act(&format!("vanguard {} at {}", self.name(unit), marker + 1));
        }
    }

    /// An attack by a unit, and then by each leader who has joined it.
    pub(super) fn fire(&mut self, occasion: Occasion, unit: UnitId, target: UnitId) -> bool {
        let mut band = self.sim.look(|game, cx| game.band(cx, unit)).into_iter();
        let fired = band.next().is_some_and(|host| self.fire_alone(occasion, host, target));
        for leader in band.filter(|_| fired && occasion == Occasion::Shooting) {
            self.fire_alone(occasion, leader, target);
        }
        if fired && occasion != Occasion::Shooting {
            self.pay_debts(false);
        }
        fired
    }

    fn fire_alone(&mut self, occasion: Occasion, unit: UnitId, target: UnitId) -> bool {
        let verb = match occasion {
            Occasion::ReturnFire => "return-fire",
            Occasion::Intercept => "intercept",
            Occasion::Overwatch => "overwatch",
            Occasion::Volley => "volley",
            Occasion::GunDown => "gun-down",
            _ => "shoot",
        };
        let (range, is_measured) = self.apart(unit, target);
        let weapons = self.choose_weapons(occasion, unit, range);
        let mut head = format!(
            "{verb} {} at {}{}",
            self.name(unit),
            self.name(target),
            self.range_line(unit, target)
        );
        if !is_measured && self.sim.game[target].can_be(Is::VEHICLE) {
            head += &format!(
                "\nfacing: {}",
                self.sim.dice.pick(&["front", "front", "side", "rear"]).unwrap_or_default()
            );
        }
        if !self.sim.look(|_, cx| cx.positions().is_placed(target)) && self.sim.dice.chance(25) {
            head += &format!("\ncover: {}+", self.sim.dice.between(4, 6));
        }
        if weapons.iter().any(|it| self.sim.game[it.0].has(Native::OneSelection)) {
            head += &format!(
                "\nselect: {}",
                self.sim.dice.pick(crate::keys::SELECTIONS).unwrap_or_default()
            );
        }
        let lines: Vec<String> = weapons
            .iter()
            .map(|&(weapon, count)| self.fire_line(unit, target, weapon, count, is_measured))
            .collect();
        let named =
            (occasion == Occasion::Shooting).then(|| self.using(target, Use::Reaction)).flatten();
        let named = named.or_else(|| self.using(unit, Use::Ability));
        let all = lines.concat();
        // If the whole volley is turned down, one weapon alone may not be.
        let fewer = lines.iter().filter(|_| lines.len() > 1).map(|line| format!("{head}{line}"));
        let mut attempts = named
            .map(|named| format!("{head}{named}{all}"))
            .into_iter()
            .chain([format!("{head}{all}")])
            .chain(fewer);
        !lines.is_empty() && attempts.any(|text| self.act_alone(&text))
    }

    fn changes(&self, weapon: WeaponId, value: Value) -> bool {
        self.sim.muster[weapon].profile.rules.could_change(value)
    }

    /// The profiles to fire, each with its number.
    fn choose_weapons(
        &mut self,
        occasion: Occasion,
        unit: UnitId,
        range: i32,
    ) -> Vec<(WeaponId, i32)> {
        let (game, muster) = (self.sim.game, self.sim.muster);
        let groups: Vec<(usize, i32)> = self.sim.look(|game, cx| {
            let row = if occasion == Occasion::ReturnFire {
                game[unit].standing
            } else {
                cx.wounds(unit)
            };
            game.fighting(cx, unit, row).iter().map(|it| (it.0, it.2)).collect()
        });
        let mut chosen: Vec<(WeaponId, i32)> = Vec::new();
        for (group, models) in groups {
            let mut options: Vec<Vec<(WeaponId, i32)>> = Vec::new();
            for &(family, each) in &muster[unit].groups[group].carries {
                let reaches = |it: &WeaponId| match game[*it].stats.range {
                    Some(Range::Between(least, most)) => (least..=most).contains(&range),
                    Some(Range::Template) => range <= 6,
                    None => false,
                };
                let is_spent = |battle: &mut Self, weapon: WeaponId| {
                    let uses = game[unit].uses.iter().find(|it| it.0 == weapon);
                    uses.is_some_and(|it| {
                        battle.sim.look(|_, cx| cx.row(it.1).iter().any(|&used| used > 0))
                    })
                };
                let mut profiles: Vec<WeaponId> =
                    muster[family].profiles.iter().copied().filter(reaches).collect();
                profiles.retain(|&it| {
                    !is_spent(self, it)
                        && (!occasion.is_volley()
                            || game[it].is_assault != Some(false)
                            || self.changes(it, Value::ProfilesFired))
                });
                self.sim.dice.shuffle(&mut profiles);
                profiles.truncate(
                    if profiles.iter().all(|&it| self.changes(it, Value::ProfilesFired)) {
                        2
                    } else {
                        1
                    },
                );
                let fires_all = game[unit].can_be(Is::VEHICLE.or(Is::WALKER));
                let count = |it: WeaponId| {
                    models
                        * if fires_all {
                            each
                        } else if self.changes(it, Value::WeaponsFired) {
                            each.min(2)
                        } else {
                            1
                        }
                };
                options.extend(
                    (!profiles.is_empty())
                        .then(|| profiles.iter().map(|&it| (it, count(it))).collect()),
                );
            }
            // A pistol is the last resort.
            options.sort_by_key(|option| self.changes(option[0].0, Value::WeaponsFired));
            let lines = [&muster[muster[unit].groups[group].kind].rules, &muster[unit].rules];
            let several = lines.iter().any(|line| line.could_change(Value::WeaponsFired));
            options.truncate(if game[unit].can_be(Is::VEHICLE.or(Is::WALKER)) {
                usize::MAX
            } else {
                1 + usize::from(several)
            });
            for (weapon, count) in options.concat() {
                match chosen.iter_mut().find(|it| muster[it.0].short == muster[weapon].short) {
                    Some(known) => known.1 += count,
                    None => chosen.push((weapon, count)),
                }
            }
        }
        chosen
    }

    /// A `fire:` line, with what its marker or templates cover.
    fn fire_line(
        &mut self,
        unit: UnitId,
        target: UnitId,
        weapon: WeaponId,
        count: i32,
        is_measured: bool,
    ) -> String {
        let name = &self.sim.muster[weapon].short;
        let size = self.sim.look(|game, cx| game.band_size(cx, target)).min(4);
        let targets = self.sim.look(|game, cx| game.whereabouts(cx, target)).unwrap_or_default();
        if self.sim.game[weapon].stats.range == Some(Range::Template) {
            return match self.lay_template(unit, weapon, &targets) {
                Some(template) => format!("\nfire: 1 {name}\ntemplate: {template}"),
                None => {
                    let covered: String = (0..count)
                        .map(|_| format!(" {}", self.sim.dice.between(1, size)))
                        .collect();
                    format!("\nfire: {count} {name}\ncovered:{covered}")
                }
            };
        }
        // With positions and no number, those that can reach the target fire.
        let mut line =
            if is_measured { format!("\nfire: {name}") } else { format!("\nfire: {count} {name}") };
        if self.sim.game[weapon].has(Native::Barrage) && !is_measured && self.sim.dice.chance(50) {
            line += "\nsight: no";
        }
        if self.sim.game[weapon].has(Native::Blast) {
            line += &match targets.get(self.sim.dice.below(targets.len())) {
                Some(model) => format!("\nmarker: {}", model.point()),
                None => format!("\ncovered: {}", self.sim.dice.between(1, size)),
            };
        }
        line
    }

    /// A template from the bearer nearest to the target, towards its nearest model.
    fn lay_template(
        &mut self,
        unit: UnitId,
        weapon: WeaponId,
        targets: &[provost_engine::geometry::Footprint],
    ) -> Option<String> {
        let (muster, family) = (self.sim.muster, self.sim.muster[weapon].family);
        let mut bearers = self.sim.look(|_, cx| cx.positions().footprints(unit))?;
        bearers.retain(|it| {
            muster[unit].group(it.0).carries.iter().any(|carried| carried.0 == family)
        });
        let pairs = bearers.iter().flat_map(|from| targets.iter().map(move |to| (from, to)));
        let ((index, from), to) = pairs.min_by_key(|(from, to)| from.1.gap(to))?;
        muster.base(ModelId { unit, index: *index })?;
        let bearing = from.point().bearing_to(to.point());
        Some(format!("{}, {bearing})", from.edge_point(bearing).to_string().trim_end_matches(')')))
    }
}
