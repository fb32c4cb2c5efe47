//! Putting armies that were written apart into one log.

use std::collections::BTreeMap;

use crate::army::{Words, is, is_prefixed, owner_at};

/// Gives an army's lines to a player, and adds them to those of the armies before it. A name
/// that is taken for something else gets the player's before it.
pub fn add(all: &mut Vec<Words>, mut army: Vec<Words>, owner: &str, player: &str) {
    for words in &mut army {
        for word in words.iter_mut().skip(1) {
            let (open, name) = word.split_at(usize::from(word.starts_with('(')));
            if let Some(rest) = name.get(owner.len()..).filter(|_| is_prefixed(name, owner)) {
                *word = format!("{open}{player}{rest}");
            }
        }
        // This comes last, since the player's name may itself start with the owner's.
        if let Some(at) = owner_at(words) {
            player.clone_into(&mut words[at]);
        }
    }
    let (taken, mut renamed) = (definitions(all), BTreeMap::new());
    for (name, lines) in definitions(&army) {
        match taken.get(&name) {
            Some(same) if *same == lines && name.0 != "unit" => {
                army.retain(|words| !lines.contains(words))
            }
            Some(_) => {
                let link = if name.0 == "unit" { '-' } else { '.' };
                renamed.insert(name.1.clone(), format!("{player}{link}{}", name.1));
            }
            None => {}
        }
    }
    army.iter_mut().for_each(|words| rename(words, &renamed));
    all.extend(army);
}

/// The lines that define each unit, model and weapon, by its keyword and its name.
fn definitions(lines: &[Words]) -> BTreeMap<(String, String), Vec<Words>> {
    let mut all: BTreeMap<_, Vec<Words>> = BTreeMap::new();
    for words in
        lines.iter().filter(|words| ["unit", "model", "weapon"].iter().any(|own| is(words, own)))
    {
        let family = words[1].split('/').next().unwrap_or_default();
        all.entry((words[0].to_lowercase(), family.to_lowercase()))
            .or_default()
            .push(words.clone());
    }
    all
}

/// Renames a word only where a name can stand, since a rule may be spelt as a model is.
fn rename(words: &mut Words, renamed: &BTreeMap<String, String>) {
    let lists_names = is(words, "crew") || is(words, "alias");
    for at in 1..words.len() {
        let (word, before) = (words[at].to_lowercase(), words[at - 1].to_lowercase());
        let is_carried = is(words, "unit")
            && (before.parse::<u32>().is_ok() || before == "with" || before == "and");
        let (family, profile) = word.split_at(word.find('/').unwrap_or(word.len()));
        let bracketed = word.strip_prefix('(').and_then(|word| word.strip_suffix(')'));
        if let Some(name) = renamed.get(family).filter(|_| at == 1 || lists_names || is_carried) {
            words[at] = format!("{name}{profile}");
        } else if let Some(name) =
            bracketed.and_then(|name| renamed.get(name)).filter(|_| is(words, "unit"))
        {
            words[at] = format!("({name})");
        }
    }
}

#[test]
fn only_names_that_clash_are_changed() {
    let army = |text| crate::army::lines(text);
    let mut all = Vec::new();
    let first = "weapon axe: S 4\nmodel leader: M 4\nunit mob: x, 1 leader with axe\nunit x-pack: x, 2 leader";
    add(&mut all, army(first), "x", "ada");
    let second = "weapon axe: S 4\nmodel leader: M 5\nunit mob: x, 1 leader with axe, Leader\namend mob: T 5";
    add(&mut all, army(second), "x", "bo");
    let lines: Vec<String> = all.iter().skip(3).map(|words| words.join(" ")).collect();
    let expected = [
        "unit ada-pack : ada , 2 leader",
        "model bo.leader : M 5",
        "unit bo-mob : bo , 1 bo.leader with axe , Leader",
        "amend bo-mob : T 5",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_player_may_be_named_after_the_owner() {
    let mut all = Vec::new();
    add(&mut all, crate::army::lines("unit x-pack: x, 2 x.dog"), "x", "x-1");
    assert_eq!(all[0].join(" "), "unit x-1-pack : x-1 , 2 x-1.dog");
}
