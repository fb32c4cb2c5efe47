//! A Necromunda gang in YakTribe's JSON.

use serde_json::Value;

use crate::muster::{Carried, Definition, Group, Muster, Unit, Weapon};
use crate::text::{self, cite, key};
use crate::wargear::{rank, rules_of, wargear};
use crate::{Error, Roster, json, limits};

/// Each characteristic, and whether it is a roll to beat.
const CHARACTERISTICS: [(&str, bool); 12] = [
    ("M", false),
    ("WS", true),
    ("BS", true),
    ("S", false),
    ("T", false),
    ("W", false),
    ("I", true),
    ("A", false),
    ("Ld", true),
    ("Cl", true),
    ("Wil", true),
    ("Int", true),
];

/// Results of the injury table that leave nothing behind once the fighter is back.
const PASSING_INJURIES: [&str; 5] =
    ["outcold", "grievousinjury", "criticalinjury", "convalescence", "lessonlearned"];

pub fn read(gang: &Value) -> Result<Roster, Error> {
    let Some(fighters) = gang.get("gangers").and_then(Value::as_array) else {
        return Err(Error::at("gang.gangers", "expected the array of a YakTribe gang's fighters"));
    };
    let mut muster = Muster::default();
    let (mut points, mut rating) = (0.0, 0.0);
    for (index, value) in fighters.iter().enumerate() {
        let fighter = Fighter { value, index };
        if !value.is_object() {
            return Err(Error::at(format!("gang.gangers[{index}]"), "expected an object"));
        }
        let name = cite(&field(value, "name"));
        let cost = fighter.cost()?;
        let status = field(value, "status");
        match key(&status).as_str() {
            "dead" => muster.warn(format!("fighter {}, {name}, is dead and left out", index + 1)),
            "recovery" | "inrecovery" | "recovering" => {
                rating += cost;
                muster.warn(format!("fighter {}, {name}, is in recovery and left out", index + 1));
            }
            other => {
                if !matches!(other, "" | "alive") {
                    muster.warn(format!("{name} is included, with the status {}", cite(&status)));
                }
                rating += cost;
                points += cost;
                let unit = fighter.unit(&mut muster)?;
                muster.add(unit, || fighter.place("name"))?;
            }
        }
    }
    find_owners(&mut muster.units);
    if let Ok(declared) = field(gang, "gang_rating").parse::<f64>()
        && (declared - rating).abs() > 0.01
    {
        muster.warn(format!(
            "the gang's rating is {declared}, but its living fighters cost {rating}"
        ));
    }
    if muster.units.is_empty() {
        muster.warn("the gang has no fighters who can play".into());
    }
    limits::check(limits::NUMBER, points as usize, || "the gang's cost".into())?;
    let name = field(gang, "gang_name");
    Ok(Roster {
        game: "necromunda",
        name,
        points: points.round() as u32,
        points_limit: None,
        muster,
    })
}

/// A field as text; empty if it is absent.
fn field(value: &Value, key: &str) -> String {
    value.get(key).and_then(json::scalar).map_or_else(String::new, |text| unescaped(&text))
}

struct Fighter<'a> {
    value: &'a Value,
    index: usize,
}

impl Fighter<'_> {
    fn place(&self, key: &str) -> String {
        format!("gang.gangers[{}].{key} ({})", self.index, cite(&field(self.value, "name")))
    }

    fn cost(&self) -> Result<f64, Error> {
        match field(self.value, "cost").as_str() {
            "" => Ok(0.0),
            cost => limits::cost(cost, || self.place("cost")),
        }
    }

    fn unit(&self, muster: &mut Muster) -> Result<Unit, Error> {
        let kind = field(self.value, "type");
        let name = Some(field(self.value, "name")).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| kind.clone());

        let mut rules = rules_of(&kind);
        rules.extend(self.list("skills")?.into_iter().map(|(skill, _)| skill));
        // The file doesn't say whether an injury has been taken off the characteristics.
        let mut injuries = self.list("injuries")?;
        injuries.retain(|(injury, _)| !PASSING_INJURIES.contains(&key(injury).as_str()));
        for (injury, _) in &injuries {
            let (name, cited) = (cite(&name), cite(injury));
            muster.warn(format!("{name} has {cited}, which the characteristics may not show"));
        }
        let injuries = text::repeated(injuries.iter().map(|(injury, count)| (injury, *count)));
        let items = [self.characteristics(), text::rules(&rules), injuries].concat();

        let equipment = self.list("equipment")?.into_iter();
        let weapons = equipment.map(|(name, count)| Carried { count, weapon: classify(name) });
        let model = Definition::single(&name, &kind, items);
        Ok(Unit {
            short: text::slug(&name),
            printed: text::printed(&name),
            groups: vec![Group { count: 1, model, weapons: weapons.collect() }],
            copies: 1,
            ..Unit::default()
        })
    }

    fn characteristics(&self) -> Vec<String> {
        let item = |&(name, roll): &(&str, bool)| {
            let value = field(self.value, &name.to_lowercase());
            match value.parse::<u32>() {
                Ok(0) if roll => text::characteristic(name, "-"),
                Ok(score) if roll => text::characteristic(name, &format!("{score}+")),
                _ => text::characteristic(name, &value),
            }
        };
        CHARACTERISTICS.iter().filter_map(item).collect()
    }

    /// The names in a list, with their quantities. An entry is a name or `{name, qty}`.
    fn list(&self, key: &str) -> Result<Vec<(String, usize)>, Error> {
        let entries = match &self.value[key] {
            Value::Null => return Ok(Vec::new()),
            Value::Array(entries) => entries,
            _ => return Err(Error::at(self.place(key), "expected an array")),
        };
        let mut list = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let place = || self.place(&format!("{key}[{index}]"));
            let name = json::scalar(entry.get("name").unwrap_or(entry));
            let name = unescaped(&name.ok_or_else(|| Error::at(place(), "expected a name"))?);
            let count = match field(entry, "qty").as_str() {
                "" => 1,
                quantity => limits::count(quantity, place)?,
            };
            limits::check(limits::NUMBER, count, place)?;
            if count > 0 && !name.is_empty() {
                list.push((name, count));
            }
        }
        Ok(list)
    }
}

fn classify(name: String) -> Weapon {
    wargear(&name).map_or(Weapon::Named(name), Weapon::Wargear)
}

/// A beast is a fighter of its own, and also an item of its owner's equipment. Where two fighters
/// own the same kind of beast, the file doesn't say whose is whose.
fn find_owners(units: &mut [Unit]) {
    let kind = |unit: &Unit| unit.groups[0].model.profiles[0].printed.clone();
    let is_beast = |name: &str| rank(name) == Some("Exotic Beast");
    let beasts = |unit: &Unit| -> Vec<String> {
        let names = unit.groups[0].weapons.iter().filter_map(|carried| match &carried.weapon {
            Weapon::Named(name) | Weapon::Wargear(name) => is_beast(name).then(|| key(name)),
            _ => None,
        });
        names.collect()
    };
    let owned: Vec<Vec<String>> = units.iter().map(beasts).collect();
    for unit in units {
        let kind = kind(unit);
        if is_beast(&kind) {
            let kind = key(&kind);
            let mut owners = (0..owned.len()).filter(|&owner| owned[owner].contains(&kind));
            unit.owner = owners.next().filter(|_| owners.next().is_none());
        } else {
            let is_pet = |carried: &Carried| matches!(&carried.weapon, Weapon::Named(name) if is_beast(name));
            unit.groups[0].weapons.retain(|carried| !is_pet(carried));
        }
    }
}

/// YakTribe writes its text for a web page.
fn unescaped(text: &str) -> String {
    const ENTITIES: [(&str, char); 13] = [
        ("quot", '"'),
        ("ldquo", '"'),
        ("rdquo", '"'),
        ("apos", '\''),
        ("lsquo", '\''),
        ("rsquo", '\''),
        ("amp", '&'),
        ("lt", '<'),
        ("gt", '>'),
        ("nbsp", ' '),
        ("ndash", '-'),
        ("mdash", '-'),
        ("hellip", '…'),
    ];
    let character = |name: &str| match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => number.parse().ok()?,
        }),
        None => ENTITIES.iter().find(|entity| entity.0 == name).map(|entity| entity.1),
    };
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let entity = part.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest)));
        let (first, rest) = entity.unwrap_or(('&', part));
        plain.push(first);
        plain.push_str(rest);
    }
    text::clean(&plain)
}
