//! Nuncio-vox.

use provost_engine::{Cx, Takes, UnitId};

use crate::Heresy;
use crate::hook::{Fires, Hook, Rule, as_printed};
use crate::model::Is;
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.nuncio-vox",
    summary: "In its Start phase the unit may check to lose one status, on a friendly Command model's value.",
    source: "Horus Heresy, 3rd edition, Nuncio-vox (army-list data)",
    spellings: &["Nuncio-vox"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::EarlyRally(call)])],
};

fn call(game: &Heresy, cx: &mut Cx, unit: UnitId, status: Status) -> Fires<i32> {
    let (muster, mut values) = (cx.muster, Vec::new());
    for friend in muster.units().filter(|&it| muster[it].player == muster[unit].player) {
        if game.any(cx, friend, Is::COMMAND) {
            let commanders =
                game.living(cx, friend).into_iter().filter(|it| it.1.is.meets(Is::COMMAND));
            values.extend(commanders.filter_map(|it| it.1.nerve(status)));
        }
    }
    values.sort_by_key(|&value| std::cmp::Reverse(value));
    values.dedup();
    values.get(cx.option(values.len())).copied().ok_or("no Command model is left")
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_needs_a_commander_and_leaves_the_turn_to_play() {
        let turn = "unit squad: ada, 5 legionary, Nuncio-vox
            state squad pinned
            turn 2 ada
            rally squad pinned";
        check(&format!(
            "unit lord: ada, 1 centurion\n{turn}\nroll: 8\n=> squad not pinned\nmove squad 7"
        ));
        check(&format!("{turn}\nroll: 7\n=> squad not pinned\nmove squad 7  # breach"));
    }
}
