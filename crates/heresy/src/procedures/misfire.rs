//! Resolving a Misfire Group, which a low hit die has made owed.

use provost_engine::{Arg, Cx, Flow, Lack, RuleId, UnitId, WeaponName, say};

use super::scene::{Progress, Scene, Shot};
use crate::Heresy;
use crate::action::Occasion;
use crate::core_rules::WEAPONS;
use crate::squad::Misfires;

impl Heresy {
    pub(crate) fn misfire(&self, cx: &mut Cx, unit: UnitId, named: Option<&WeaponName>) -> Flow {
        let rule = self[unit].misfires.first().map_or(WEAPONS, |group| group.rule);
        cx.working().caused_by(rule);
        let mut groups: Vec<(&Misfires, i32)> = Vec::new();
        for group in self[unit]
            .misfires
            .iter()
            .filter(|it| named.is_none_or(|name| name.profiles.contains(&it.weapon)))
        {
            groups.extend(Some((group, cx.get(group.owed))).filter(|it| it.1 > 0));
            cx.reset(group.owed, 0);
        }
        cx.declared()?;
        if groups.is_empty() {
            if !cx.turns().opened_mid_turn() || cx.turns().has_begun() {
                cx.faults().gap(rule, say!("{} owes no misfire", unit))?;
            }
            return Err(
                match cx.is_complete() && (cx.turns().has_begun() || !cx.turns().opened_mid_turn())
                {
                    true => cx.halt(),
                    false => cx.faults().need(
                        Lack::Action,
                        rule,
                        say!("the attack that misfired isn't in the log"),
                    ),
                },
            );
        }
        let progress = &mut Progress::default();
        while !groups.is_empty() {
            let (group, hits) = groups.remove(cx.forks().option(groups.len()));
            let (weapon, firers) = (&self[group.weapon], cx.get(group.firers));
            let shot = Shot {
                profile: Some(group.weapon),
                firers,
                group: Some(
                    (firers.trailing_zeros() as usize).min(cx.muster[unit].groups.len() - 1),
                ),
                ..Shot::plain(group.weapon, unit, unit, weapon.stats)
            };
            progress.plan.push((
                groups.len(),
                Some(group.weapon),
                hits,
                firers,
                weapon.stats,
                false,
            ));
            let mut scene =
                Scene { game: self, cx, occasion: Occasion::Misfire, shot, victim: unit, progress };
            scene.check_profile(rule)?;
            scene.cx.working().fired(
                rule,
                say!("{} takes {} from its own {}", unit, Arg::Count(hits, "hit"), group.weapon),
            );
            scene.land_plain(unit, hits);
            scene.resolve_batches()?;
        }
        self.finish_attack(cx, unit, Occasion::Misfire, progress)?;
        self.after_a_mishap(cx, unit)
    }

    pub(super) fn fault_owed_misfires(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        for group in &self[unit].misfires {
            let owed = cx.get(group.owed);
            if owed == 0 {
                continue;
            }
            let firers = cx.get(group.firers);
            if self.living(cx, unit).iter().any(|it| firers >> it.0.min(30) & 1 == 1) {
                let say = say!(
                    "{} never resolved {} of {}",
                    unit,
                    Arg::Count(owed, "misfire"),
                    group.weapon
                );
                cx.faults().gap(group.rule, say)?;
            }
        }
        Ok(())
    }
}

impl Scene<'_, '_> {
    fn check_profile(&mut self, rule: RuleId) -> Flow {
        if self.shot.profile.is_some_and(|weapon| self.game[weapon].is_melee) {
            return Err(self.cx.faults().need(
                Lack::Procedure,
                rule,
                say!("a melee weapon's misfire has its bearer's Strength, which isn't kept"),
            ));
        }

        Ok(())
    }
}
