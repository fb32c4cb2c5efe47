//! Tells profiles apart, and writes a model's.

use crate::muster::Definition;
use crate::text::{self, clean, key, words};
use crate::tree::Node;
use crate::{Error, limits};

/// The catalogue's columns that the notation names the same, case apart.
const CHARACTERISTICS: [&str; 26] = [
    "M", "WS", "BS", "S", "T", "W", "I", "A", "LD", "CL", "WP", "IN", "SAV", "INV", "Front",
    "Side", "Rear", "HP", "R", "FP", "RS", "AP", "D", "IM", "AM", "SM",
];

pub fn column(profile: &Node, wanted: &str) -> Option<String> {
    profile.all("characteristic").find(|c| key(c.name()) == wanted).map(|c| clean(&c.text))
}

pub fn is_weapon(profile: &Node) -> bool {
    let kind = key(profile.get("typeName"));
    kind.ends_with("rangedweapon")
        || kind.ends_with("meleeweapon")
        || column(profile, "ap").is_some() && column(profile, "d").is_some()
}

pub fn is_model(profile: &Node) -> bool {
    matches!(key(profile.get("typeName")).as_str(), "profile" | "vehicle" | "knight")
        || column(profile, "type").is_some() && column(profile, "m").is_some()
}

/// The columns as items, but for those that hold lists of names.
pub fn characteristics(profile: &Node) -> Vec<String> {
    let item = |column: &Node| {
        let (heading, value) = (key(column.name()), clean(&column.text));
        let short = heading.strip_suffix("armour").unwrap_or(&heading);
        match (CHARACTERISTICS.iter().find(|name| name.eq_ignore_ascii_case(short)), short) {
            (Some(name), _) => text::characteristic(name, &value),
            (_, "transportcapacity") => text::characteristic("Capacity", &value),
            (_, "type" | "specialrules" | "traits") => None,
            _ if text::is_none(&value) => None,
            (_, "accesspoints") => text::characteristic("Access", &value),
            _ => Some(text::rule(&format!("{} ({value})", column.name()))),
        }
    };
    profile.all("characteristic").filter_map(item).collect()
}

/// A model, with the words of its type.
pub fn model(
    selection: &Node,
    profile: Option<&Node>,
    mut rules: Vec<String>,
) -> Result<(Definition, Vec<String>), Error> {
    let listed = |heading| profile.and_then(|profile| column(profile, heading));
    let kind = listed("type").filter(|kind| !text::is_none(kind)).or_else(|| type_from(&rules));
    let types = words(kind.as_deref().unwrap_or_default());
    let mut items: Vec<_> = kind.iter().map(|kind| text::rule(kind)).collect();
    items.extend(profile.map(characteristics).unwrap_or_default());

    let columns = ["specialrules", "traits"].into_iter().filter_map(listed);
    rules.extend(columns.flat_map(|list| text::split_list(&list)));
    rules.retain(|rule| !is_said_by(rule, &types));
    items.extend(text::rules(&rules));
    let name = profile.map(Node::name).filter(|name| !name.is_empty()).unwrap_or(selection.name());
    // Checked early, since one long profile can serve thousands of selections.
    limits::check(limits::LINE_BYTES, name.len() + items.concat().len(), || selection.place())?;
    Ok((Definition::single(name, name, items), types))
}

/// The X of a rule `X Type` or `X Sub-Type`, and whether it is the latter.
fn type_rule(rule: &str) -> Option<(&str, bool)> {
    let (name, last) = rule.rsplit_once(' ')?;
    match key(last).as_str() {
        "type" => Some((name, false)),
        "subtype" => Some((name, true)),
        _ => None,
    }
}

/// Whether a rule only repeats a type. One that the type leaves out could bear on play.
pub fn is_said_by(rule: &str, types: &[String]) -> bool {
    type_rule(rule).is_some_and(|(name, _)| words(name).iter().all(|word| types.contains(word)))
}

/// The type of a model whose profile gives none.
fn type_from(rules: &[String]) -> Option<String> {
    let types = || rules.iter().filter_map(|rule| type_rule(rule));
    let (main, _) = types().find(|(_, sub)| !sub)?;
    let subs: Vec<_> = types().filter(|(_, sub)| *sub).map(|(name, _)| name).collect();
    Some(if subs.is_empty() { main.to_owned() } else { format!("{main} ({})", subs.join(", ")) })
}
