//! Skyfire.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Request, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.skyfire",
    summary: "Fire at a flyer is not Snap Shots for being so, unless the firing unit has a status.",
    source: "Horus Heresy, 3rd edition, Skyfire (full text)",
    spellings: &["Skyfire"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Permit(aim)])],
};

fn aim(_: &Held, request: Request) -> Option<Fires<()>> {
    let Request::AimAtFlyer { has_status } = request else { return None };
    Some(if has_status { Err("the unit has a status") } else { Ok(()) })
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_flyer_is_hit_normally_only_by_a_steady_unit() {
        let (flak, raptor) = ("R 48, FP 1, RS 8, AP 3, D 1, Skyfire", "unit raptor: bo, 1 gunship");
        shot(flak, raptor, "raptor", "hit: 4 3\npen: 5 5\n=> raptor took 2");
        shot(
            flak,
            &format!("{raptor}\nstate firers pinned"),
            "raptor",
            "hit: 5 4\npen: 5\n=> raptor took 1",
        );
        shot("R 48, FP 1, RS 8, AP 3, D 1", raptor, "raptor", "hit: 5 4\npen: 5\n=> raptor took 1");
    }

    #[test]
    fn an_intercept_of_anything_else_is_still_snap_shots() {
        check(
            "weapon flak: R 48, FP 2, RS 8, AP 3, D 1, Skyfire
     unit watcher: ada, 1 legionary with flak
     turn 2 bo
     arrive tactical
     intercept watcher at tactical with flak
       hit: 5 4
       wound: 2
       => tactical lost 1",
        );
    }
}
