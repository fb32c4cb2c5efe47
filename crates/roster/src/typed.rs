//! Necromunda set-up lines that name their equipment and leave its profiles to the armoury.

use crate::armoury::Arm;
use crate::known::Known;
use crate::muster::{Carried, Definition, Group, Weapon};
use crate::wargear::{rank, rules_of, wargear};
use crate::{Army, Error, lines, text};

/// A fighter's card as it is typed on one `unit` line.
#[derive(Clone, Debug, Default)]
pub struct Card<'a> {
    pub name: &'a str,
    pub printed: &'a str,
    pub player: &'a str,
    /// Such as `Road Captain`.
    pub kind: String,
    /// As notation: `WS 3+`.
    pub characteristics: Vec<String>,
    /// Weapons, ammunition, wargear and skills by name, each with how many there are.
    pub items: Vec<(String, usize)>,
}

impl Card<'_> {
    /// The `weapon`, `model` and `unit` lines that it stands for.
    ///
    /// `known_weapons` is as for [`crate::Roster::army`].
    pub fn lines(&self, known_weapons: &[(&str, &str)]) -> Result<Army, Error> {
        let known = Known::new(known_weapons);
        let mut items = self.items.clone();
        let is_equipment = known.find(&self.kind).is_some()
            || Arm::named(&self.kind).is_some()
            || wargear(&self.kind).is_some() && rank(&self.kind).is_none();
        let kind = if is_equipment { "" } else { &self.kind };
        items.extend(is_equipment.then(|| (self.kind.clone(), 1)));
        let carried = |(name, count): (String, usize)| {
            let weapon = wargear(&name).map_or(Weapon::NamedOrRule(name), Weapon::Wargear);
            Carried { count, weapon }
        };
        let profile = self.characteristics.iter().cloned().chain(rules_of(kind));
        let kind = if kind.is_empty() { "Fighter" } else { kind };
        let model = Definition::single(kind, kind, profile.collect());
        let group = Group { count: 1, model, weapons: items.into_iter().map(carried).collect() };
        lines::write_card(self, &group, &known)
    }
}

/// The `weapon` lines that define `name` from the armoury, if it has such a weapon.
pub fn weapon_lines(name: &str) -> Option<Vec<String>> {
    let profiles = Arm::named(&text::clean(name))?.definition().profiles;
    profiles.iter().map(|profile| lines::profile_line("weapon", name, profile).ok()).collect()
}

#[test]
fn wargear_and_injuries_are_written_as_often_as_they_are_listed() {
    let items = [("Mono-sight", 2), ("Eye Injury", 1), ("Eye Injury", 1), ("Respirator", 1)];
    let items = items.map(|(name, count)| (name.to_owned(), count)).into();
    let card = Card { name: "hask", player: "ada", items, ..Card::default() };
    let text = card.lines(&[]).unwrap().lines.concat();
    let counts = ["Mono-sight", "Eye Injury", "Respirator"].map(|name| text.matches(name).count());
    assert_eq!(counts, [2, 2, 1]);
}
