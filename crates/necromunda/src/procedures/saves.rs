//! Armour and field saves.

use crate::prelude::*;
use crate::profile::NO_SAVE;

pub const RULE: RuleId = "necromunda.saves";

/// The score that saves one wound.
#[derive(Clone, Copy, Hash)]
pub struct Save {
    pub need: u8,
    pub is_field: bool,
    /// The dice that are rolled, all of which have to pass.
    pub dice: i32,
}

/// What cover adds to the victim's armour.
pub fn shelter(cx: &mut Cx, strike: &Strike) -> Flow<i32> {
    if !matches!(strike.delivery, Delivery::Template | Delivery::Blast)
        || cx.reading(Value::CoverNeverSaves)
    {
        return Ok(0);
    }
    let cover = match strike.attacker.filter(|_| strike.delivery == Delivery::Template) {
        Some(firer) => facts::cover(strike.game, cx, firer, strike.whom(), RULE)?,
        None => facts::shelter(cx, strike.victim, strike.whom(), RULE),
    };
    if cover > 0 {
        cx.working().step(RULE, say!("cover adds {} to {}'s save", cover, strike.victim.id));
    }
    Ok(cover)
}

/// The better of the victim's saves, if a die can make either.
pub fn against(cx: &mut Cx, strike: &Strike, blow: &Blow, shelter: i32) -> Flow<Option<Save>> {
    let (victim, scene) = (strike.victim, strike.sides(blow).1);
    let field = if blow.field_saves { scene.value(cx, Value::FieldSave, NO_SAVE) } else { NO_SAVE };
    let mut armour = NO_SAVE;
    if blow.armour_saves {
        let printed = victim.stat(cx, victim.stats.save, "Sv", RULE)?.min(NO_SAVE);
        let worn = scene.value(cx, Value::ArmourSave, printed).min(NO_SAVE);
        let bonus = shelter + scene.value(cx, Value::SaveRoll, 0);
        armour = scene.value(cx, Value::ModifiedSave, worn - bonus - blow.piercing);
    }
    let dice = if field < armour { scene.value(cx, Value::FieldDice, 1) } else { 1 };
    // A field that needs several dice may be the worse bet.
    let is_field = field < armour && (dice == 1 || armour >= NO_SAVE || cx.forks().option(2) == 0);
    let (need, dice) = if is_field { (field.max(2), dice) } else { (armour.max(2), 1) };
    cx.working().step(
        RULE,
        match need {
            ..NO_SAVE => say!("{} saves on {}+ against AP {}", victim.id, need, blow.piercing),
            _ => say!("{} has no save", victim.id),
        },
    );
    scene.happen(cx, Moment::SaveDue)?;
    Ok((need < NO_SAVE).then_some(Save { need: need as u8, is_field, dice }))
}
