//! Implacable Advance.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Request, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.implacable-advance",
    summary: "The model may fire any weapon in a volley that is neither Heavy nor Ordnance.",
    source: "Horus Heresy, 3rd edition, Implacable Advance (army-list data)",
    spellings: &["Implacable Advance"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Permit(volley)])],
};

fn volley(_: &Held, request: Request) -> Option<Fires<()>> {
    let Request::Volley { is_braced } = request else { return None };
    Some(if is_braced { Err("the weapon is Heavy or Ordnance") } else { Ok(()) })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_frees_only_light_weapons() {
        let volley = |rules: &str, mark: &str| {
            check(&format!(
                "weapon gun: R 24, FP 1, RS 4, AP 5, D 1, Traits (Bolt), {rules}
         unit brute: ada, 1 terminator with gun, Implacable Advance
         turn 1 ada
         charge brute at tactical
           range: 6
           roll: 6 6
         volley brute at tactical with gun {mark}
           hit: 1"
            ));
        };
        volley("-", "");
        volley("Heavy (D)", "# breach: heresy.implacable-advance");
    }
}
