//! One Use.

use provost_engine::{Cx, Flow, ModelId, Takes, WeaponId, say};

use crate::Fantasy;
use crate::hook::{Rule, as_printed};
use crate::profile::has;

pub static RULE: Rule = Rule {
    id: "fantasy.one-use",
    summary: "The weapon can be used once in a game.",
    source: "Warhammer Armies Project 3 army books (in part)",
    spellings: &["One Use Only"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[])],
};

/// Spends a weapon that has the rule, for each of these models.
pub fn spend(game: &Fantasy, cx: &mut Cx, models: &[ModelId], weapon: WeaponId) -> Flow {
    if !has(&game[weapon].rules, &RULE) {
        return Ok(());
    }
    let cells: Vec<_> =
        models.iter().filter_map(|it| game[it.unit].used(it.index, weapon)).collect();
    if cells.iter().all(|&it| cx.is(it)) {
        cx.breach(RULE.id, say!("{} has had its one use", weapon))?;
    }
    cx.fired(RULE.id, say!("{} is now spent", weapon));
    cells.into_iter().for_each(|it| cx.set(it, true));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn a_second_use_is_a_breach() {
        check(
            "weapon elixir: S 4, Breath Weapon, One Use
             unit hero: ada, 1 orc with elixir
             state hero elixir used
             breathe hero at spears with elixir  # breach: fantasy.one-use
               breath: 4
               covered: 1
               wound: 1",
        );
    }
}
