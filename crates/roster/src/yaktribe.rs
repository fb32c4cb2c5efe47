//! A Necromunda gang in YakTribe's JSON.

use serde_json::Value;

use crate::muster::{Carried, Definition, Group, Muster, Unit, Weapon};
use crate::text::{self, cite, key, words};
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

const RANKS: [&str; 4] = ["Leader", "Champion", "Juve", "Prospect"];

/// Results of the injury table that leave nothing behind once the fighter is back.
const PASSING_INJURIES: [&str; 5] =
    ["outcold", "grievousinjury", "criticalinjury", "convalescence", "lessonlearned"];

/// How the names of armour and other wargear end.
const WARGEAR: &str = "armour carapace suit undersuit plate plates armourweave cloak coat field \
    respirator goggles plugs booster scanner medicae kit rig grapnel-launcher third-arm familiar \
    sight suspensor suspensors stabiliser hotshot-las-pack mastercrafted master-crafted skinblade \
    lho-sticks photo-lumens stimm-slug-stash chem-synth cult-icon magnacles harness overlay \
    ammo-cache cameleoline-elixir grav-chute";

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
    value.get(key).and_then(json::scalar).map_or_else(String::new, |text| text::clean(&text))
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

        let kind_words = words(&kind);
        let ranks = RANKS.iter().filter(|rank| kind_words.contains(&rank.to_lowercase()));
        let mut rules: Vec<String> = ranks.map(|&rank| rank.into()).collect();
        rules.extend(self.list("skills")?.into_iter().map(|(skill, _)| skill));
        // The file doesn't say whether an injury has been taken off the characteristics.
        for (injury, _) in self.list("injuries")? {
            if !PASSING_INJURIES.contains(&key(&injury).as_str()) {
                let (name, cited) = (cite(&name), cite(&injury));
                muster.warn(format!("{name} has {cited}, which the characteristics may not show"));
                rules.push(injury);
            }
        }
        let items = [self.characteristics(), text::rules(&rules)].concat();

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
            let name = text::clean(&name.ok_or_else(|| Error::at(place(), "expected a name"))?);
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
    // YakTribe has both spellings; the rules have one.
    let british = name.replace("Armor", "Armour").replace("armor", "armour");
    // "Lasgun w/ infra-sight" is a lasgun.
    let mut head = words(british.split(['(', '+']).next().unwrap_or_default());
    head.truncate(head.iter().position(|word| word == "w" || word == "with").unwrap_or(head.len()));
    let head = format!("-{}", head.join("-"));
    if WARGEAR.split(' ').any(|ending| head.ends_with(&format!("-{ending}"))) {
        Weapon::Wargear(british)
    } else {
        Weapon::Named(name)
    }
}
