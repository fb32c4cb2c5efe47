//! Firing Protocols (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Request, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.firing-protocols",
    summary: "A model may fire X weapons.",
    source: "Horus Heresy, 3rd edition, Firing Protocols (X) (fan transcription)",
    spellings: &["Firing Protocols"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Permit(several_weapons)])],
};

fn several_weapons(rule: &Held, request: Request) -> Option<Fires<()>> {
    let Request::Weapons { count, .. } = request else { return None };
    Some(if count <= rule.x { Ok(()) } else { Err("that is more weapons than it allows") })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_allows_x_weapons() {
        let attack = "unit gunner: ada, 1 legionary with 3 krak, Firing Protocols (2)\nturn 1 ada";
        check(&format!("{attack}\nshoot gunner at tactical with 2 krak\nhit: 1 2"));
        check(&format!(
            "{attack}\nshoot gunner at tactical with 3 krak  # breach: heresy.firing-protocols\nhit: 1 2 1"
        ));
    }
}
