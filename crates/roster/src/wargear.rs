//! What a Necromunda card says besides weapons: wargear, and the rank that goes with a type.

use crate::armoury::{Arm, without_bearer};
use crate::text::words;

/// How the names of armour and other wargear end.
const WARGEAR: &str = "armour carapace suit undersuit plate plates armourweave cloak coat field \
    respirator goggles plugs booster scanner medicae kit rig grapnel-launcher third-arm familiar \
    sight suspensor suspensors stabiliser las-pack lasgun-pack laspistol-pack mastercrafted \
    master-crafted skinblade lho-sticks photo-lumens stimm-slug-stash chem-synth cult-icon \
    magnacles harness overlay ammo-cache cameleoline-elixir grav-chute flak bodyglove shroud \
    gunshroud las-projector psi-amplifier auspex hardcase raiments furs jewellery hide legs \
    armour-spikes mantle scales ceramite-shield scrap-shield aegis solvent skull slaught frenzon \
    ghast kalma obscura spur icrotic-slime stinger-mould wild-snake second-best falsehood \
    bomb-delivery-rats book-of-the-redemption";

/// Each rank, with words in the names of the types that have it. The first that fits counts.
const RANKS: [(&str, &str); 5] = [
    (
        "Exotic Beast",
        "exotic-beast mastiff sumpkroc familiar phyrr-cat phelynx psychoteric-wyrm psychoteric-worm \
         sheen-bird cephalopod cherub-servitor cyberarachnid cyberachnid caryatid grapplehawk \
         gyrinx giant-rat techmite tehcmite",
    ),
    (
        "Leader",
        "leader captain tyrant queen master-of-shadow master-of-shadows prime word-keeper \
         redemptor-priest cult-adept cult-alpha demagogue butcher overboss charter-master",
    ),
    (
        "Champion",
        "champion sergeant arms-master forge-boss stimmer matriarch death-maiden phantom nacht-ghul \
         augmek archeotek firebrand deacon acolyte disciple witch cutter underboss drill-master",
    ),
    ("Prospect", "prospect wrecker forge-born wyld-runner psy-gheist neotek way-brethren"),
    (
        "Juve",
        "juve greenhorn bully little-sister shadow subtek bonepicker zealot initiate rookie digger",
    ),
];

/// The rules that come with a kind of beast, which a list doesn't repeat on its card.
const INNATE: [(&str, &str); 9] = [
    ("hardcase", "Hardcase, Tenacious, Faithful Protector"),
    ("hacked-cyber-mastiff", "Tenacious"),
    ("mastiff", "Loyal Protector"),
    ("familiar", "Precognition"),
    ("caryatid", "Precognition, Flight, Omen of Fortune"),
    ("giant-rat", "Small Target, Nimble"),
    ("cherub-servitor", "Small Target, Nimble, Flight"),
    ("gyrinx", "Small Target"),
    ("grapplehawk", "Flight, Grapple"),
];

/// An item's name as the rules spell it, if it is wargear.
pub fn wargear(name: &str) -> Option<String> {
    // YakTribe has both spellings; the rules have one.
    let british = without_bearer(name).replace("Armor", "Armour").replace("armor", "armour");
    // "Lasgun w/ infra-sight" is a lasgun, and "Carapace Armour - Light" is armour.
    let head = british.split(['(', '+']).next().unwrap_or_default();
    let mut head = words(head.split(" - ").next().unwrap_or_default());
    head.truncate(head.iter().position(|word| word == "w" || word == "with").unwrap_or(head.len()));
    let head = format!("-{}", head.join("-"));
    let is_wargear = WARGEAR.split(' ').any(|ending| head.ends_with(&format!("-{ending}")));
    (is_wargear && Arm::named(name).is_none()).then_some(british)
}

/// The entry of a table for a type of fighter.
fn look_up<T>(kind: &str, table: impl IntoIterator<Item = (&'static str, T)>) -> Option<T> {
    let kind = format!("-{}-", words(kind).join("-"));
    let fits = |types: &str| types.split(' ').any(|name| kind.contains(&format!("-{name}-")));
    table.into_iter().find(|(types, _)| fits(types)).map(|entry| entry.1)
}

/// The rank of a type of fighter, unless it is a plain ganger or a hireling.
pub fn rank(kind: &str) -> Option<&'static str> {
    look_up(kind, RANKS.map(|(rank, types)| (types, rank)))
}

/// The rank of a type of fighter, and the rules that every one of its kind has.
pub fn rules_of(kind: &str) -> Vec<String> {
    let innate = look_up(kind, INNATE).into_iter().flat_map(|rules| rules.split(", "));
    rank(kind).into_iter().chain(innate).map(String::from).collect()
}
