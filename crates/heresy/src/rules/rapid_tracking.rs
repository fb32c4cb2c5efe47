//! Rapid Tracking.

use provost_engine::Takes;

use crate::action::Occasion;
use crate::hook::{Fires, Held, Hook, Request, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.rapid-tracking",
    summary: "A vehicle may Intercept with this weapon though it is not Defensive.",
    source: "Horus Heresy, 3rd edition, Rapid Tracking (full text)",
    spellings: &["Rapid Tracking"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Permit(intercept)])],
};

fn intercept(_: &Held, request: Request) -> Option<Fires<()>> {
    let Request::BattleWeapon(occasion) = request else { return None };
    Some(if occasion == Occasion::Intercept {
        Ok(())
    } else {
        Err("it applies only to an Intercept")
    })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_serves_an_intercept_and_no_other_reaction() {
        let armies = "weapon flak: R 48, FP 2, RS 7, AP 4, D 1, Rapid Tracking
              unit tank: ada, 1 rhino with flak
              turn 2 bo";
        check(&format!(
            "{armies}\narrive tactical\nintercept tank at tactical with flak\nhit: 5 4\nwound: 2\nsave: 1\n=> tactical lost 1"
        ));
        check(&format!(
            "{armies}
     shoot tactical at tank with bolter
       hit: 0 of 20
     return-fire tank at tactical with flak  # breach: heresy.rapid-tracking
       hit: 1 1"
        ));
    }
}
