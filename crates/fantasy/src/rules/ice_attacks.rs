//! Ice Attacks.

use provost_engine::Takes;

use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.ice-attacks",
    summary: "A kind of attack that a model may be immune to. A physical one is unchecked.",
    source: "Warhammer Armies Project 3 army books (the name only)",
    spellings: &["Ice"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Attack(chill)])],
};

fn chill(_: &Held, blow: &Blow) -> Fires<Effect> {
    if blow.is_physical { Ok(Effect::Unknown) } else { Err("it only matters to the immune") }
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn the_immune_ignore_an_icy_breath() {
        breath("S 4, Ice Attacks", "Immunity (Ice Attacks)", "=> them lost 0");
    }
}
