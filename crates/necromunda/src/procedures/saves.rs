//! Armour and field saves.

use crate::prelude::*;
use crate::profile::NO_SAVE;

pub static RULE: Rule<Hook> = core_rule(
    "necromunda.saves",
    "A wound allows one save: armour, changed by AP, or a field. A natural 1 fails, and no armour \
     counts as 7+.",
    &[
        Revision {
            name: "2023",
            note: "Cover adds 1 or 2 to armour against templates and blasts.",
            hooks: &[],
        },
        Revision {
            name: "no-cover",
            note: "Cover never improves a save, as the 2017 rules are remembered.",
            hooks: &[Hook::Reads(Reading::CoverNeverSaves)],
        },
    ],
);

/// What a fighter has against one attack, before AP.
#[derive(Clone, Copy, Hash)]
pub struct Armour {
    /// `None` if the profile's own save isn't known.
    pub save: Option<i32>,
    pub bonus: i32,
    pub field: i32,
}

pub fn worn(game: &Necromunda, cx: &mut Cx, strike: &Strike) -> Flow<Armour> {
    let mut armour = Armour { save: strike.victim.stats.save, bonus: 0, field: NO_SAVE };
    for (held, hook) in hooks!(strike.victim.rules, Hook::Armour) {
        let effect = hook(cx, strike, held.x, &mut armour)?;
        trace(cx, held.id, Hook::Armour(hook), Ok(effect));
    }
    let area = matches!(strike.delivery, Delivery::Template | Delivery::Blast);
    if area && !game.reads(cx, Reading::CoverNeverSaves) {
        let cover = match strike.attacker.filter(|_| strike.delivery == Delivery::Template) {
            Some(firer) => facts::cover(game, cx, firer, strike.whom(), RULE.id)?,
            None => facts::shelter(cx, strike.victim, strike.whom(), RULE.id),
        };
        if cover > 0 {
            cx.step(RULE.id, say!("cover adds {} to {}'s save", cover, strike.victim.id));
        }
        armour.bonus += cover;
    }
    Ok(armour)
}

impl Armour {
    /// Puts on armour with this save.
    pub fn wear(&mut self, save: i32) -> Say {
        self.save = Some(self.save.map_or(save, |own| own.min(save)));
        say!("the armour saves on {}+", save)
    }

    /// As [`Armour::wear`], for armour that is a point better from the front.
    pub fn wear_plated(
        &mut self,
        cx: &mut Cx,
        strike: &Strike,
        save: i32,
        rule: RuleId,
    ) -> Flow<Say> {
        if strike.attacker.is_none() {
            return Ok(self.wear(save));
        }
        let front = facts::from_the_front(cx, strike, rule)?;
        if front.is_none() {
            cx.ask_the_table(strike.ask(&keys::FACING, rule), 0)?;
        }
        let why = say!("this hangs on `facing:`, which the log doesn't give");
        let front = front.unwrap_or_else(|| cx.unstated(2, rule, why) == 0);
        Ok(self.wear(save - i32::from(front)))
    }

    /// The score that saves a wound, if any does.
    pub fn against(self, cx: &mut Cx, strike: &Strike, blow: &Blow) -> Flow<Option<u8>> {
        let victim = strike.victim;
        let mut need = if blow.field_saves { self.field } else { NO_SAVE };
        if blow.armour_saves {
            let save = victim.stat(cx, self.save, "Sv", RULE.id)?;
            need = need.min(save.min(NO_SAVE) - self.bonus - blow.piercing);
        }
        let need = (need < NO_SAVE).then(|| need.max(2) as u8);
        cx.step(
            RULE.id,
            match need {
                Some(need) => say!("{} saves on {}+ against AP {}", victim.id, need, blow.piercing),
                None => say!("{} has no save", victim.id),
            },
        );
        Ok(need)
    }
}
