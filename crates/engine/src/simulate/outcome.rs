//! Stating what an action did, as a player would.

use crate::play::Cx;

use crate::table::{Owner, Role};

/// The claims that the engine itself can read back: losses, statuses and scores.
pub(super) fn claims(cx: &Cx, removed_at_zero: bool, positions: bool) -> Vec<String> {
    let muster = cx.muster;
    let mut touches: Vec<_> = cx.run.touches.iter().filter(|touch| cx.differs(touch)).collect();
    touches.sort_by_key(|touch| touch.field);
    let mut claims = Vec::new();
    for touch in touches {
        let field = &cx.layout.fields[touch.field as usize];
        let (now, before) =
            (&cx.table.values[field.span()], &cx.run.befores[touch.before..][..field.len as usize]);
        let total = |wounds: &[i32]| wounds.iter().sum::<i32>();
        let living = |wounds: &[i32]| wounds.iter().filter(|&&left| left > 0).count() as i32;
        match (field.role, field.owner) {
            (Role::Wounds, Owner::Unit(unit)) => {
                let (name, took) = (&muster[unit].name, total(before) - total(now));
                let lost = living(before) - living(now);
                // A rule has given wounds back, and no claim counts those.
                if took < 0 || lost < 0 {
                    claims.push(match now.len() == 1 || !removed_at_zero {
                        true => format!("{name} wounds {}", total(now)),
                        false => format!("{name} left {}", living(now)),
                    });
                    continue;
                }
                if now.len() == 1 || !removed_at_zero {
                    claims.extend([
                        format!("{name} took {took}"),
                        format!("{name} wounds {}", total(now)),
                    ]);
                    continue;
                }
                claims.extend((took != lost).then(|| format!("{name} took {took}")));
                claims.extend([
                    format!("{name} lost {lost}"),
                    format!("{name} left {}", living(now)),
                ]);
                // Which models fell matters even off the table, as the rest may be placed again.
                if positions && cx.placed_cell(unit).is_some() && living(now) > 0 {
                    let fallen =
                        (0..now.len()).filter(|&index| before[index] > 0 && now[index] == 0);
                    claims.extend(fallen.map(|index| format!("{name}.{} dead", index + 1)));
                }
            }
            (Role::Status, Owner::Unit(unit)) if field.item.is_none() => {
                let not = if now[0] == 0 { "not " } else { "" };
                claims.push(format!("{} {not}{}", muster[unit].name, field.name));
            }
            (_, Owner::Player(player))
                if cx.score(player).field == touch.field && now[0] > before[0] =>
            {
                claims.push(format!("{} scores {}", muster[player].name, now[0] - before[0]));
            }
            _ => {}
        }
    }
    claims
}
