//! Who wins a combat, and by how much.

use super::allocation::Counts;
use provost_engine::{Cx, Flow, Held, Lack, Party, UnitId, WeaponId, say};
use smallvec::{SmallVec, smallvec};

use super::contact::{FRONT, LEFT, REAR, RIGHT};
use super::formation::STRONG;
use super::turn::{Phase, are_friends};
use crate::Fantasy;
use crate::core_rules::{COMBAT_RESULT, STEADFAST};
use crate::keys::{self, GROUND};
use crate::scene::Scene;
use crate::vocabulary::{Moment, Value};

const MOST_OVERKILL: i32 = 3;

/// A unit in a combat, and its full ranks.
pub type Ranked = (UnitId, i32);

pub type Side = SmallVec<[Ranked; 4]>;

/// The two sides of a combat, that of the unit asked about first.
pub struct Sides {
    pub own: Side,
    pub enemy: Side,
}

impl Fantasy {
    pub(crate) fn resolve(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.enter(cx, Phase::Combat)?;
        if cx.is(self[unit].turn.decided) {
            cx.faults()
                .repeated(COMBAT_RESULT, say!("the combat that {} is in has been decided", unit))?;
        } else if self.opponents(cx, unit).is_empty() {
            cx.faults().gap(COMBAT_RESULT, say!("{} isn't in close combat", unit))?;
        }
        cx.declared()?;
        if cx.forks().suppose_if_partial(
            2,
            COMBAT_RESULT,
            say!("this fits only if part of the combat is unlogged"),
        ) == 1
        {
            return Err(cx.faults().need(
                Lack::Action,
                COMBAT_RESULT,
                say!("the combat result may rest on unlogged blows"),
            ));
        }
        let sides = self.decide(cx, unit)?;
        // With no test to roll, players log a crumbling unit's losses here as often as in one.
        for &(loser, _) in sides.own.iter().chain(&sides.enemy) {
            let turn = &self[loser].turn;
            if self.may_crumble(cx, loser) && cx.is(turn.owes_break) && cx.forks().option(2) == 1 {
                let (margin, is_steadfast) = (cx.get(turn.beaten), cx.is(turn.steadfast));
                self.crumble(cx, loser, margin, is_steadfast)?;
            }
        }
        Ok(())
    }

    pub(crate) fn scoring(&self, unit: UnitId) -> Scene<'_> {
        self.unit_when(unit, Moment::Scoring)
    }

    /// The sides of a unit's combat. `pick` chooses among the depths that a unit may have.
    pub(crate) fn sides(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        pick: impl Fn(&mut Cx, bool, usize) -> usize,
    ) -> Sides {
        let mut sides = Sides { own: Side::new(), enemy: Side::new() };
        for member in self.combat(cx, unit) {
            let (mut depths, is_own) = (self.full_ranks(cx, member), are_friends(cx, unit, member));
            if depths[0] > 0 && !self.scoring(member).allows(cx, Value::Ranks) {
                depths = smallvec![0];
            }
            let ranked = (member, depths[pick(cx, is_own, depths.len())]);
            if is_own { sides.own.push(ranked) } else { sides.enemy.push(ranked) }
        }
        sides
    }

    /// Works out the result of a unit's combat, and who owes a break test.
    pub(crate) fn decide(&self, cx: &mut Cx, unit: UnitId) -> Flow<Sides> {
        let sides = self.sides(cx, unit, |cx, _, depths| {
            if depths > 1 {
                cx.forks().trust();
            }
            cx.forks().option(depths)
        });
        let both = [(&sides.own, &sides.enemy), (&sides.enemy, &sides.own)];
        let totals = both.map(|(own, enemy)| self.total(cx, own, enemy));
        let lead = self.lead(cx, &sides, totals);
        for ((own, enemy), (total, lead)) in
            both.into_iter().zip([(totals[0], lead), (totals[1], -lead)])
        {
            let overall = if self.side_strength(cx, enemy) > 0 { (-lead).max(0) } else { 0 };
            for &ranked in own {
                let (unit, turn) = (ranked.0, &self[ranked.0].turn);
                let margin = self.own_margin(cx, ranked, own, enemy, overall);
                let tests = margin > 0 && cx.alive(unit) > 0;
                let steadfast = self.is_steadfast(cx, ranked, enemy);
                let owes = tests && self.must_answer_for_defeat(cx, unit);
                if tests {
                    cx.working().step(COMBAT_RESULT, say!("{} loses by {}", unit, margin));
                    self.scoring(unit).happen(cx, Moment::Beaten)?;
                }
                cx.reset(turn.decided, true);
                cx.reset(turn.total, total);
                cx.reset(turn.beaten, margin);
                cx.reset(turn.won, lead.max(0));
                cx.reset(turn.steadfast, steadfast);
                cx.reset(turn.owes_break, owes);
            }
        }
        Ok(sides)
    }

    /// How far the first side is ahead, once any tie is broken.
    pub(crate) fn lead(&self, cx: &mut Cx, sides: &Sides, totals: [i32; 2]) -> i32 {
        if totals[0] != totals[1] {
            return totals[0].saturating_sub(totals[1]);
        }
        let mut breaks = |side: &[Ranked]| {
            i32::from(side.iter().any(|&(unit, _)| {
                self.scoring(unit).has(cx, Value::BreaksTies) && cx.alive(unit) > 0
            }))
        };
        breaks(&sides.own) - breaks(&sides.enemy)
    }

    /// One of several losers answers only for its own fight, and for no more than its side lost by.
    pub(crate) fn own_margin(
        &self,
        cx: &mut Cx,
        ranked: Ranked,
        own: &[Ranked],
        enemy: &[Ranked],
        overall: i32,
    ) -> i32 {
        // A character that outlives its unit answers for the fight of both.
        let is_alone = |cx: &mut Cx| {
            self[ranked.0].joined.is_some()
                && own.iter().all(|other| other.0 == ranked.0 || cx.alive(other.0) == 0)
        };
        if overall == 0 || own.len() == 1 || is_alone(cx) || cx.alive(ranked.0) == 0 {
            return overall;
        }
        let (turn, touched) = (&self[ranked.0].turn, self.opponents(cx, ranked.0));
        let facing: Side =
            enemy.iter().copied().filter(|other| touched.contains(&other.0)).collect();
        cx.working().step(COMBAT_RESULT, say!("the fight of {} is scored by itself", ranked.0));
        let (caused, taken) = (cx.get(turn.inflicted), cx.get(turn.suffered));
        let outnumbers = [self.outnumbers(cx, own, enemy), self.outnumbers(cx, enemy, own)];
        let ours = self.score(cx, &[ranked], &facing, caused, outnumbers[0]);
        (self.score(cx, &facing, &[ranked], taken, outnumbers[1]) - ours).clamp(0, overall)
    }

    pub(crate) fn side_strength(&self, cx: &mut Cx, side: &[Ranked]) -> i32 {
        let fighting = self.still_fighting(cx, side).into_iter();
        fighting.map(|ranked| self.unit_strength(cx, ranked.0)).sum()
    }

    /// The living units of a side, but for any whose foes are gone while its friends fight on.
    fn still_fighting(&self, cx: &mut Cx, side: &[Ranked]) -> Side {
        let mut living = Side::from_slice(side);
        living.retain(|ranked| cx.alive(ranked.0) > 0);
        if living.len() > 1 && living.iter().any(|ranked| self.is_engaged(cx, ranked.0)) {
            living.retain(|ranked| self.is_engaged(cx, ranked.0));
        }
        living
    }

    pub(crate) fn suffered(&self, cx: &mut Cx, side: &[Ranked]) -> i32 {
        side.iter().map(|ranked| cx.get(self[ranked.0].turn.suffered)).fold(0, i32::saturating_add)
    }

    fn outnumbers(&self, cx: &mut Cx, own: &[Ranked], enemy: &[Ranked]) -> bool {
        self.side_strength(cx, own) > self.side_strength(cx, enemy)
            && enemy.iter().all(|ranked| self.scoring(ranked.0).allows(cx, Value::Outnumber))
    }

    pub(crate) fn total(&self, cx: &mut Cx, own: &[Ranked], enemy: &[Ranked]) -> i32 {
        let (wounds, outnumbers) = (self.suffered(cx, enemy), self.outnumbers(cx, own, enemy));
        self.score(cx, own, enemy, wounds, outnumbers)
    }

    fn score(
        &self,
        cx: &mut Cx,
        own: &[Ranked],
        enemy: &[Ranked],
        wounds: i32,
        outnumbers: bool,
    ) -> i32 {
        let Some(&(first, _)) = own.first() else { return 0 };
        let standing = self.still_fighting(cx, own);
        let (mut flanks, mut rear) = (0, 0);
        for &(target, _) in enemy.iter().filter(|ranked| !self.is_machine(ranked.0)) {
            let mut attackers = self.in_contact(cx, target);
            attackers.retain(|attacker| own.iter().any(|ranked| ranked.0 == *attacker));
            let sides: Counts = attackers.iter().map(|&unit| self.side(cx, unit, target)).collect();
            let both = sides.contains(&LEFT) && sides.contains(&RIGHT);
            let one = sides.iter().any(|&side| side != FRONT && side != REAR);
            flanks = flanks.max(i32::from(one) + i32::from(both));
            rear = rear.max(2 * i32::from(sides.contains(&REAR)));
        }
        let higher = keys::units(cx, &GROUND, COMBAT_RESULT)
            .iter()
            .any(|unit| own.iter().any(|own| own.0 == *unit));
        let parts = [
            (wounds, "wounds"),
            (
                standing.iter().filter(|ranked| self.has_charged(cx, ranked.0)).count() as i32,
                "charging",
            ),
            (self.rank_bonus(cx, &standing), "ranks"),
            (i32::from(outnumbers), "outnumbering"),
            (flanks, "flank attacks"),
            (rear, "a rear attack"),
            (i32::from(higher), "higher ground"),
            (
                own.iter().map(|ranked| cx.get(self[ranked.0].turn.unanswered)).sum(),
                "a challenge refused",
            ),
            (
                own.iter()
                    .map(|ranked| cx.get(self[ranked.0].turn.overkill).min(MOST_OVERKILL))
                    .sum(),
                "overkill",
            ),
        ];
        let mut total = self.bonuses(cx, &standing, enemy);
        for (points, cause) in parts.into_iter().filter(|part| part.0 > 0) {
            let player = cx.muster[first].player;
            cx.working().step(COMBAT_RESULT, say!("{} scores {} for {}", player, points, cause));
            total = total.saturating_add(points);
        }
        total
    }

    /// The best unit's ranks count in each arc of an enemy.
    fn rank_bonus(&self, cx: &mut Cx, own: &[Ranked]) -> i32 {
        let mut arcs = SmallVec::<[(_, i32); 4]>::new();
        for &(unit, full) in own {
            if full < 2 || self.is_disrupted(cx, unit) {
                continue;
            }
            let bonus = (full - 1).min(3 - cx.get(self[unit].turn.charged));
            let arc =
                self.opponents(cx, unit).first().map(|&enemy| (enemy, self.side(cx, unit, enemy)));
            match arcs.iter_mut().find(|known| known.0 == arc) {
                Some(known) => known.1 = known.1.max(bonus),
                None => arcs.push((arc, bonus)),
            }
        }
        arcs.iter().map(|arc| arc.1).sum()
    }

    /// What special rules add to a side's total.
    fn bonuses(&self, cx: &mut Cx, own: &[Ranked], enemy: &[Ranked]) -> i32 {
        let (mut each, mut best) = (0, 0);
        for &(unit, _) in own {
            let scene = Scene {
                other: enemy.first().map(|ranked| Party::unit(ranked.0).when(Moment::Scoring)),
                ..self.scoring(unit)
            };
            each += scene.value(cx, Value::Result, 0);
            best = best.max(scene.value(cx, Value::SideResult, 0));
        }
        each + best + self.fear(cx, own, enemy)
    }

    /// 1 if any enemy is afraid, and 2 if those that it fears have twice the enemy's strength.
    fn fear(&self, cx: &mut Cx, own: &[Ranked], enemy: &[Ranked]) -> i32 {
        if !cx.muster.could_change(Value::Fear) && !cx.muster.could_change(Value::Terror) {
            return 0;
        }
        let (mut strength, mut cause) = (0, None);
        for &(unit, _) in own {
            for (model, count) in self.kinds(cx, unit) {
                let party = self.party(model).with(self.in_hand(cx, model)).when(Moment::Scoring);
                let muster = cx.muster;
                let is_fearsome =
                    |&mount: &WeaponId| muster[mount].profile.rules.could_change(Value::Fear);
                let mount = self[model].mount.filter(is_fearsome).map(|mount| party.with(mount));
                let mut fear_of = |party: Party| {
                    enemy.iter().find_map(|ranked| self.frightens(cx, party, ranked.0))
                };
                if let Some(rule) = fear_of(party).or_else(|| fear_of(mount?)) {
                    (strength, cause) = (strength + count * self[model].unit_strength, Some(rule));
                }
            }
        }
        let Some(rule) = cause else { return 0 };
        let points = 1 + i32::from(strength >= 2 * self.side_strength(cx, enemy));
        cx.working().fired(rule.id, say!("{}: +{} for fear", rule.printed, points));
        points
    }

    fn frightens(&self, cx: &mut Cx, party: Party, enemy: UnitId) -> Option<Held> {
        (cx.alive(enemy) > 0).then_some(())?;
        let trooper = self.trooper(cx, enemy);
        let scene = self.scene(party).against(self.party(trooper).when(Moment::Scoring));
        [(Value::Fear, Value::NoFear), (Value::Terror, Value::NoTerror)].into_iter().find_map(
            |(cause, immunity)| {
                scene.given(cx, cause).filter(|_| scene.turned().most(cx, immunity).is_none())
            },
        )
    }

    /// Whether enemies in its flanks and rear come to half its Unit Strength.
    fn is_disrupted(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let mut round = self.in_contact(cx, unit);
        round.retain(|enemy| self.side(cx, *enemy, unit) != FRONT);
        let strength: i32 = round.iter().map(|&enemy| self.unit_strength(cx, enemy)).sum();
        strength > 0
            && 2 * strength >= self.unit_strength(cx, unit)
            && self.scoring(unit).allows(cx, Value::Disrupt)
    }

    fn is_steadfast(&self, cx: &mut Cx, (unit, full): Ranked, enemy: &[Ranked]) -> bool {
        if self.scoring(unit).most(cx, Value::Steadfast).is_some() {
            return true;
        }
        let touched = self.opponents(cx, unit);
        let mut enemy = enemy.iter().filter(|ranked| touched.contains(&ranked.0));
        cx.consulted(STEADFAST);
        let earned = if cx.reading(Value::SteadfastByRanks) {
            full > 1 && enemy.all(|ranked| full > ranked.1)
        } else {
            let strength = self.unit_strength(cx, unit);
            full > 0
                && strength >= STRONG
                && enemy.all(|ranked| strength > self.unit_strength(cx, ranked.0))
        };
        earned && !self.is_disrupted(cx, unit)
    }
}
