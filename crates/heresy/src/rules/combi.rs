//! Combi.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Request, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.combi",
    summary: "A weapon may fire two of its profiles at once if both have this rule.",
    source: "Horus Heresy, 3rd edition, Combi (full text)",
    spellings: &["Combi"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Permit(two_profiles)])],
};

fn two_profiles(_: &Held, request: Request) -> Option<Fires<()>> {
    let Request::Profiles { count, all_have_it } = request else { return None };
    Some(match count {
        _ if !all_have_it => Err("both profiles have to have it"),
        ..=2 => Ok(()),
        _ => Err("it allows two profiles and no more"),
    })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    fn both(second: &str, mark: &str, again: &str) {
        check(&format!(
            "weapon twin/bolter: R 24, FP 2, RS 4, AP 5, D 1, Combi
     weapon twin/melta: R 12, FP 1, RS 8, AP 2, D 3, {second}
     unit chosen: ada, 1 legionary with twin
     turn 1 ada
     shoot chosen at tactical {mark}
       fire: twin/bolter
       hit: 1 2
       fire: twin/melta
       hit: 1
     turn 1 bo
     turn 2 ada
     {again}"
        ));
    }

    #[test]
    fn both_profiles_must_have_it() {
        both("Combi", "", "");
        both("-", "# breach: heresy.combi", "");
    }

    #[test]
    fn a_limited_profile_is_spent_by_itself() {
        both("Combi, Limited (1)", "", "shoot chosen at tactical with twin/bolter\nhit: 1 2");
        let again = "shoot chosen at tactical  # breach: heresy.limited\nfire: twin/bolter\nhit: 1 2\nfire: twin/melta\nhit: 1";
        both("Combi, Limited (1)", "", again);
    }

    #[test]
    fn one_profile_is_not_fired_twice() {
        both(
            "Combi",
            "",
            "shoot chosen at tactical  # breach\nfire: twin/melta\nhit: 1\nfire: twin/melta\nhit: 1",
        );
    }
}
