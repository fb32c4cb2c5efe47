//! Picking a weapon and a target, and saying who is under a template or marker.

use provost_engine::geometry::{Answer, Footprint, Outline};
use provost_engine::{Dice, FLAME_LENGTH, Question};

use super::map::{Map, Piece};
use super::{Play, native};
use crate::native::blast;
use crate::prelude::*;
use crate::profile::Range;
use crate::survey::{self, INCH};

fn cover(map: &Map, who: UnitId, target: &Piece) -> i32 {
    survey::cover(map.muster, &map[who].base, &target.base).0
}

fn is_visible(map: &Map, who: UnitId, target: &Piece) -> bool {
    survey::sight(map.muster, &map[who].base, &target.base) == Answer::Yes
        && !(target.is_prone() && cover(map, who, target) > 0)
        && map.makes_out(who, target.id)
}

fn hit_by(map: &Map, shape: &Footprint, source: &Footprint) -> Vec<UnitId> {
    map.all(|it| survey::under(map.muster, (shape, source), 0, &it.base) == Answer::Yes)
}

impl Play<'_, '_> {
    /// The enemies that could be shot at, in the order of target priority.
    pub(super) fn targets(&self, who: UnitId) -> impl Iterator<Item = UnitId> {
        let mut enemies = self.map.enemies(who);
        enemies.sort_by_key(|&it| self.map[it].down);
        enemies.into_iter().filter(move |&it| is_visible(&self.map, who, &self.map[it]))
    }

    pub(super) fn has(&self, arm: &Arm, part: Native) -> bool {
        native(self.map.muster, arm, part).is_some()
    }

    fn reach(&self, who: UnitId, gun: &Gun) -> Option<i32> {
        let arm = self.game.arm(gun.weapon);
        if !arm.is_ranged() {
            return None;
        }
        match arm.long? {
            Range::Fixed(inches) => Some(inches.0),
            Range::TimesStrength(times) => Some(times * self.game[who].stats.strength? * INCH),
            Range::Template => Some(self.map.muster.ruleset.setting(&FLAME_LENGTH).0 - INCH),
            Range::None | Range::Engaged => None,
        }
    }

    fn in_reach(&mut self, who: UnitId, target: UnitId) -> Vec<Gun> {
        let mut guns = self.loaded(who);
        guns.retain(|it| self.reach(who, it) >= Some(self.map.gap(who, target)));
        guns
    }

    pub(super) fn has_a_shot(&mut self, who: UnitId) -> bool {
        let nearest = self.targets(who).next();
        nearest.is_some_and(|it| !self.in_reach(who, it).is_empty())
    }

    pub(super) fn faces(&self, who: UnitId, target: UnitId) -> String {
        match self.map[who].placed && matches!(self.map[who].base.outline(), Outline::Round { .. })
        {
            true => format!("faces: {}\n", self.map.bearing(who, target)),
            false => String::new(),
        }
    }

    /// The friends who would have to test their nerve, where the log can't measure it.
    pub(super) fn near(&self, victim: UnitId) -> String {
        let friends = self.map.friends(victim, 3, |it| !it.down);
        match friends.is_empty() || self.map[victim].placed {
            true => String::new(),
            false => format!("near {}: {}\n", self.name(victim), self.map.names(&friends)),
        }
    }

    /// `both_actions` says that the fighter has made none yet.
    pub(super) fn shoot(&mut self, who: UnitId, blind: bool, both_actions: bool) -> bool {
        self.fire(who, if blind { "blind-fire" } else { "shoot" }, both_actions, None)
    }

    /// `using` is a rule that the shot is made by.
    pub(super) fn fire(
        &mut self,
        who: UnitId,
        verb: &str,
        both_actions: bool,
        using: Option<&str>,
    ) -> bool {
        let blind = verb == "blind-fire";
        let targets: Vec<UnitId> = self.targets(who).take(2).collect();
        let Some(&nearest) = targets.first() else { return false };
        let mut guns = self.in_reach(who, nearest);
        guns.retain(|it| both_actions || !self.fires_with(who, it, Value::IsDouble));
        let Some(gun) = self.sim.dice.pick(&guns) else { return false };
        let (arm, reach) = (self.game.arm(gun.weapon), self.reach(who, &gun).unwrap_or(0));
        let (mut target, mut facts) = (nearest, String::new());
        if self.fires_with(who, &gun, Value::RandomTarget) {
            let near = |it: &Piece| it.base.is_within(&self.map[who].base, reach);
            let anyone = self.map.around(who, |it| near(it) && is_visible(&self.map, who, it));
            target = self.sim.dice.pick(&anyone).unwrap_or(nearest);
        } else if let Some(&farther) = targets.get(1)
            && let Some(cool) = self.game[who].stats.cool
            && arm.long != Some(Range::Template)
            && !self.has(arm, Native::Smoke)
            && !self.map[farther].down
            && self.map.gap(who, farther) <= reach
            && self.chance(15)
        {
            let (first, second) = (self.sim.dice.d6(), self.sim.dice.d6());
            facts = format!("cool: {first} {second}\n");
            if i32::from(first + second) >= cool {
                target = farther;
                if !self.map[who].placed {
                    facts += &format!("closer: {}\n", self.name(nearest));
                    facts +=
                        &self.map.declared(&format!("range {}", self.name(nearest)), who, nearest);
                }
            }
        }
        facts += &if blind { String::new() } else { self.faces(who, target) };
        let at_point = self.has(arm, Native::Smoke)
            || self.has(arm, Native::Blast) && self.chance(10) && !facts.contains("cool:");
        facts += &self.aiming(who, target, arm, at_point);
        let using =
            using.or_else(|| self.shooting_rule(who, Some(target).filter(|_| !at_point), arm));
        facts.extend(using.map(|rule| format!("using: {rule}\n")));

        let head = format!(
            "{verb} {} at {}",
            self.name(who),
            if at_point { "point" } else { self.name(target) }
        );
        let weapon = self.weapon(gun.weapon);
        let pair =
            arm.sidearm.is_some() && guns.iter().filter(|it| it.weapon == gun.weapon).count() > 1;
        let text = match pair {
            true => format!("{head}\n{facts}fire: {weapon}\nfire: {weapon}"),
            false => format!("{head} with {weapon}\n{facts}"),
        };
        let burst = Burst { who, target, arm, neighbour: self.neighbour(who, target, arm, &facts) };
        self.act_with(&text, Some(who), |map, question, dice| burst.answer(map, question, dice))
    }

    /// The table facts of an attack that are known before its dice.
    fn aiming(&mut self, who: UnitId, target: UnitId, arm: &Arm, at_point: bool) -> String {
        let sheltered = self.map.muster.terrain().is_empty() && self.chance(25);
        let (map, muster) = (&self.map, self.map.muster);
        let (from, to, mut facts) = (&map[who].base, &map[target].base, String::new());
        if arm.long == Some(Range::Template) {
            let bearing = map.bearing(who, target);
            let mut covered = hit_by(map, &survey::flame(muster, from, bearing), from);
            covered.retain(|&it| it != who);
            facts += &if map[who].placed { format!("bearing: {bearing}\n") } else { String::new() };
            return facts + &format!("covered: {}\n", map.names(&covered)) + &self.near(target);
        }
        if !(at_point && map[who].placed) {
            facts += &map.declared("range", who, target);
        }
        if sheltered && !at_point && !map[target].is_prone() {
            facts +=
                if target.index().is_multiple_of(3) { "cover: full\n" } else { "cover: partial\n" };
        }
        if self.has(arm, Native::Blast) || self.has(arm, Native::Smoke) {
            facts +=
                &if map[who].placed { format!("marker: {}\n", to.point()) } else { String::new() };
        }
        if self.has(arm, Native::Smoke) {
            return facts;
        }
        if self.has(arm, Native::Blast) {
            let centre = survey::dot(to.point());
            let marker = Burst::marker(map, arm).at(to.point(), 0);
            facts += &format!("covered: {}\n", map.names(&hit_by(map, &marker, &centre)));
        } else {
            let risk = map.around(who, |it| {
                it.opponents.contains(&target)
                    || it.id != target && survey::in_line(muster, from, to, &it.base) == Answer::Yes
            });
            facts += &if risk.is_empty() {
                String::new()
            } else {
                format!("risk: {}\n", map.names(&risk))
            };
        }
        if self.has(arm, Native::Impale) {
            let beyond = to.point().moved(map.bearing(who, target), 2 * INCH);
            let behind = map.around(target, |it| {
                it.id != who && it.base.gap_to_segment(to.point(), beyond) < 0
            });
            facts.extend(behind.first().map(|&it| format!("behind: {}\n", self.name(it))));
        }
        facts + &self.near(target)
    }

    /// An enemy beside the target who is plainly no harder to hit.
    fn neighbour(&self, who: UnitId, target: UnitId, arm: &Arm, facts: &str) -> Option<UnitId> {
        let map = &self.map;
        let limits =
            [arm.short, arm.long].map(|it| if let Some(Range::Fixed(it)) = it { it.0 } else { 0 });
        let band = |gap: i32| limits.map(|limit| Answer::at_most(gap, limit, INCH / 4));
        let way = map.bearing(who, target);
        let alike = |it: &Piece| {
            let bands = band(map.gap(who, it.id));
            it.is_active()
                && it.id != who
                && bands == band(map.gap(who, target))
                && !bands.contains(&Answer::Borderline)
                && survey::in_arc(map.muster, &map[who].base, way, &it.base) == Answer::Yes
                && is_visible(map, who, it)
                && cover(map, who, it) == 0
        };
        let bursts = self.has(arm, Native::Burst) && !facts.contains("cover:");
        bursts.then(|| map.friends(target, 3, alike).first().copied()).flatten()
    }
}

/// What the bot needs to know once an attack's dice are rolled.
struct Burst<'a> {
    who: UnitId,
    target: UnitId,
    arm: &'a Arm,
    neighbour: Option<UnitId>,
}

impl Burst<'_> {
    fn marker(map: &Map, arm: &Arm) -> Outline {
        Outline::Round {
            across: native(map.muster, arm, Native::Blast)
                .and_then(|held| blast::width(map.muster, held))
                .unwrap_or(3 * INCH),
        }
    }

    fn answer(&self, map: &Map, question: Question, dice: &mut Dice) -> Option<String> {
        let (target, clue) = (map.name(self.target), question.clue);
        Some(match (question.key.name, self.neighbour) {
            ("firepower", _) => {
                let faces = ["ammo", "1", "1", "2", "2", "3"];
                let rolled: Vec<&str> = (0..clue).map(|_| faces[dice.below(6)]).collect();
                format!("firepower: {}", rolled.join(" "))
            }
            ("split", None) => format!("split: {target} {clue}"),
            ("split", Some(other)) => {
                let (name, spared) = (map.name(other), clue / 2);
                format!("split: {target} {}, {name} {spared}\n", clue - spared)
                    + &map.declared(&format!("apart {name}"), self.target, other)
                    + &map.declared(&format!("range {name}"), self.who, other)
            }
            ("range", _) => map.declared(
                &format!("range {}", map.name(question.unit?)),
                self.who,
                question.unit?,
            ),
            ("scattered", _) => {
                // A misfire goes off on the firer, and scatters no distance.
                let from = map[if clue == 0 { self.who } else { self.target }].base.point();
                let bearing = dice.between(0, 359);
                let under = |centre| {
                    hit_by(map, &Burst::marker(map, self.arm).at(centre, 0), &survey::dot(centre))
                };
                let hit = survey::scattered(map.muster, from, bearing, clue * INCH).map(under);
                let way = if map[self.who].placed && clue > 0 {
                    format!("bearing: {bearing}\n")
                } else {
                    String::new()
                };
                format!("{way}scattered: {}", map.names(&hit.unwrap_or_default()))
            }
            _ => return None,
        })
    }
}
