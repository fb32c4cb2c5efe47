//! Immunity (X).

use provost_engine::{KindId, Muster, Takes, key};

use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.immunity",
    summary: "A non-physical attack with X does nothing to the model; a physical one only loses X.",
    source: "Warhammer Armies Project 2.3 (online index, in part) and 3.11 (fan edition)",
    spellings: &["Immune"],
    takes: Takes::Text,
    revisions: &[as_printed(&[Hook::Defence(shrug_off)])],
};

/// Sets X to the place, from 1, of the special rule that the brackets name.
pub fn resolve(muster: &mut Muster, kind: KindId, held: &mut Held) {
    if held.id != RULE.id {
        return;
    }
    let text = muster.name(held.text);
    let is_named = |rule: &&Rule| {
        let own = rule.id.trim_start_matches("fantasy.");
        [own].iter().chain(rule.spellings).any(|name| key(name) == text)
    };
    held.x = super::ALL.iter().position(is_named).map_or(0, |index| index as i32 + 1);
    if ["psychology", "panic", "fear", "terror"].iter().any(|it| text.contains(it)) {
        muster.unknown_on(kind, "Immune to Psychology");
    }
}

/// Whether a model with these rules is immune to an attack's rule.
pub fn cancels(rules: &[Held], other: &Held) -> bool {
    let names = |it: &Held| it.x > 0 && super::ALL[it.x as usize - 1].id == other.id;
    rules.iter().any(|it| it.id == RULE.id && names(it))
}

fn shrug_off(rule: &Held, blow: &Blow) -> Fires<Effect> {
    match blow.rules.iter().any(|it| cancels(&[*rule], it)) {
        true => Ok(Effect::Harmless),
        false if blow.is_physical => Err("a physical attack still hurts"),
        false => Err("the attack is of another kind"),
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::{breath, melee};

    #[test]
    fn it_stops_a_breath_of_that_kind() {
        breath("S 4, Flaming Attacks", "Immunity (Flaming Attacks)", "=> them lost 0");
        breath("S 4", "Immunity (Breath Weapons)", "=> them lost 0");
        breath("S 4", "Immunity (Flaming Attacks)", "wound: 3 3 1\n=> them lost 2");
    }

    #[test]
    fn a_physical_attack_only_loses_its_effect() {
        melee(
            "Flaming Attacks",
            "Immunity (Flaming Attacks), Regeneration (4+)",
            "hit: 4 4 1\nwound: 4 4\nward: 4 3\n=> them lost 1",
        );
    }
}
