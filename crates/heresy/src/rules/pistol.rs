//! Pistol.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Request, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.pistol",
    summary: "A model may fire two weapons if both are pistols.",
    source: "Horus Heresy, 3rd edition, Pistol (full text)",
    spellings: &["Pistol"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Permit(two_pistols)])],
};

fn two_pistols(_: &Held, request: Request) -> Option<Fires<()>> {
    let Request::Weapons { count, all_have_it } = request else { return None };
    Some(match count {
        _ if !all_have_it => Err("both weapons have to be pistols"),
        ..=2 => Ok(()),
        _ => Err("it allows two weapons and no more"),
    })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    fn duellist(weapons: &str, mark: &str, fire: &str) {
        check(&format!(
            "weapon pistol: R 12, FP 1, RS 4, AP 5, D 1, Pistol
     weapon serpenta: R 10, FP 2, RS 5, AP 5, D 1, Pistol
     unit duellist: ada, 1 legionary with {weapons}
     turn 1 ada
     shoot duellist at tactical {mark}
     {fire}"
        ));
    }

    #[test]
    fn two_pistols_of_any_kinds_fire_together() {
        duellist("2 pistol", "", "fire: pistol\nhit: 1 2");
        duellist("pistol and serpenta", "", "fire: pistol\nhit: 1\nfire: serpenta\nhit: 1 2");
    }

    #[test]
    fn a_third_pistol_or_another_kind_of_weapon_does_not() {
        duellist(
            "2 pistol and serpenta",
            "# breach: heresy.pistol",
            "fire: pistol\nhit: 1 2\nfire: serpenta\nhit: 1 2",
        );
        duellist(
            "pistol and bolter",
            "# breach: heresy.pistol",
            "fire: bolter\nhit: 1 2\nfire: pistol\nhit: 1",
        );
    }
}
