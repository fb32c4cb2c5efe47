//! Reaping Blow (X).

use provost_engine::Takes;

use crate::action::Occasion;
use crate::hook::{Change, Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.reaping-blow",
    summary: "A model whose side is outnumbered in a fight has X more Attacks, but not in a challenge.",
    source: "Horus Heresy, 3rd edition, Reaping Blow (X) (fan transcription)",
    spellings: &["Reaping Blow"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Profile(outnumbered)])],
};

fn outnumbered(rule: &Held, scene: &mut Scene) -> Fires<Change> {
    if scene.occasion != Occasion::Melee {
        return Err("it applies only in a fight");
    }
    let (game, unit) = (scene.game, scene.shot.unit);
    let (host, player) = (game.host(scene.cx, unit), scene.cx.muster[unit].player);
    let (mut own, mut friends, mut enemies) = (0, 0, 0);
    for other in game.combat(scene.cx, unit) {
        let bulk = game.bulk(scene.cx, other).0;
        own += if other == host { bulk } else { 0 };
        *if scene.cx.muster[other].player == player { &mut friends } else { &mut enemies } += bulk;
    }
    // The texts at hand don't say when the models are counted, or whether other friends are. So
    // once blows have been struck, or with a friend alongside, either answer is legal.
    let is_unclear = enemies > own && enemies <= friends || scene.cx.is(game[host].turn.step);
    let is_outnumbered = (enemies > own) != (is_unclear && scene.cx.option(2) == 1);
    if is_outnumbered { Ok(Change::MoreAttacks(rule.x)) } else { Err("the unit isn't outnumbered") }
}

#[cfg(test)]
mod tests {
    use crate::bench::strike;

    #[test]
    fn it_counts_bulk_and_forbids_precision() {
        let scythe = "IM I, AM A, SM S, AP 4, D 1, Precision (6+) Reaping Blow (2)";
        strike(scythe, "", "tactical", "hit: 6 1 1 1 1 1\nwound: 1");
        strike(scythe, "unit two: bo, 2 legionary", "two", "hit: 1 1");
        strike(scythe, "unit big: bo, 2 legionary, Bulky (2)", "big", "hit: 0 of 6");
    }
}
