//! Falls.

use super::hits;
use crate::prelude::*;
use crate::profile::Strength;
use crate::vocabulary::Table;

pub const RULE: RuleId = "necromunda.falling";

/// Strength, AP and Damage.
fn chart(cx: &mut Cx, inches: i32) -> Option<[i32; 3]> {
    let row = [3, 6, 8, 10].iter().rposition(|&least| inches >= least)?;
    Some([0, 1, 2].map(|column| cx.rules().look_up(Table::Falling, row, column)))
}

pub fn fall(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, height: Inches) -> Flow {
    super::targeting::check_present(cx, fighter, RULE)?;
    super::paths::arrive(cx, fighter)?;
    cx.declared()?;
    let scene = game.scene(fighter).when(Moment::Falling);
    let inches = scene.value(cx, Value::FallHeight, height.rounded_up());
    let may_pin = if let Some([strength, piercing, damage]) = chart(cx, inches) {
        cx.working().step(
            RULE,
            say!(
                "a fall of {} is Strength {}, AP {}, Damage {}",
                height,
                strength,
                piercing,
                damage
            ),
        );
        game.disengage(cx, fighter);
        let arm = Arm::plain("the fall", Strength::Fixed(strength), piercing, damage.max(0));
        hits::resolve(cx, &Strike::hazard(game, fighter, &arm), &[0])?;
        true
    } else {
        cx.working().step(RULE, say!("a fall of {} does no harm", height));
        // A rule that tests to stay standing can be read as testing after any fall.
        cx.would_answer(Moment::AboutToBePinned, &scene.situation()) && cx.forks().option(2) == 1
    };
    if may_pin && !fighter.is_casualty(cx) && !scene.happen(cx, Moment::AboutToBePinned)?.avoids {
        put_status(cx, fighter.pinned, true);
    }
    Ok(())
}

#[test]
fn the_falling_chart() {
    // The least die that wounds Toughness 3, the least save from a 2+, and the Damage.
    let rows = [
        ("2.1", 4, 2, 1),
        ("5", 4, 2, 1),
        ("5.1", 3, 3, 1),
        ("8", 2, 4, 2),
        ("9", 2, 4, 2),
        ("10", 2, 5, 3),
    ];
    for (height, wound, save, damage) in rows {
        let fall = format!("model clad: T 3, W 9, Sv 2+\nunit tin: bo, 1 clad\nfall tin {height}");
        play(&format!("{fall}\nwound: {}\n=> tin took 0", wound - 1));
        play(&format!("{fall}\nwound: {wound}\nsave: {save}\n=> tin took 0"));
        play(&format!("{fall}\nwound: {wound}\nsave: {}\n=> tin took {damage}", save - 1));
    }
    play("fall grim 2\n=> nothing");
    play("fall grim 8\nwound: 2\n=> grim took 2, grim pinned");
}
