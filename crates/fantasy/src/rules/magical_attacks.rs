//! Magical Attacks.

use provost_engine::Takes;

use crate::hook::{Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.magical-attacks",
    summary: "A kind of attack that a model may be immune to.",
    source: "Warhammer Armies Project names it; the effect is that of Warhammer's 8th edition (inferred)",
    spellings: &["Magical"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[])],
};

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn the_immune_ignore_a_magical_breath() {
        breath("S 4, Magical Attacks", "Immunity (Magical Attacks)", "=> them lost 0");
    }
}
