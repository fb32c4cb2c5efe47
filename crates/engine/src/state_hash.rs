//! The hash of what is on the table. `docs/architecture.md` specifies it.

use crate::muster::{Muster, PlayerId, UnitId};
use crate::table::{Field, Holds, Layout, Owner, Table};

/// The number of the way in which state hashes are made.
pub const STATE_SCHEME: u32 = 1;

/// The visible fields, each with its heading, in the order that they are hashed.
pub(crate) struct StateHasher {
    fields: Vec<(String, u32)>,
}

impl StateHasher {
    pub fn new(muster: &Muster, layout: &Layout) -> StateHasher {
        let visible = layout.fields.iter().zip(0..).filter(|(field, _)| field.role.is_visible());
        let mut fields: Vec<(String, u32)> =
            visible.map(|(field, index)| (heading(muster, field), index)).collect();
        fields.sort();
        StateHasher { fields }
    }

    /// Fields that are as they started are left out, so a build that tracks more doesn't drift.
    pub fn hash(&self, muster: &Muster, layout: &Layout, table: &Table) -> [u8; 32] {
        let mut text = format!("provost state {STATE_SCHEME}\n");
        for (heading, index) in &self.fields {
            let field = &layout.fields[*index as usize];
            let values = &table.values[field.span()];
            if *values != layout.initial[field.span()] {
                text.push_str(heading);
                text.push_str(&shown(muster, field, values).to_lowercase());
                text.push('\n');
            }
        }
        blake3::hash(text.as_bytes()).into()
    }
}

fn heading(muster: &Muster, field: &Field) -> String {
    let mut text = match field.owner {
        Owner::Game => "game".to_owned(),
        Owner::Player(player) => format!("player {}", muster[player].name),
        Owner::Unit(unit) => format!("unit {}", muster[unit].name),
    };
    if let Some(item) = field.item {
        text.push(' ');
        item.write(muster, &mut text);
    }
    format!("{text} {}:", field.name).to_lowercase()
}

/// A field's values as numbers or names, each after a space.
pub(crate) fn shown(muster: &Muster, field: &Field, values: &[i32]) -> String {
    if field.holds == Holds::Stances {
        return crate::positions::shown(values);
    }
    let name = |name: Option<&String>| format!(" {}", name.map_or("-", String::as_str));
    let one = |(index, &value): (usize, &i32)| match field.holds {
        Holds::Number | Holds::Stances => format!(" {value}"),
        Holds::Player => name(PlayerId::from_stored(value).map(|player| &muster[player].name)),
        Holds::Unit => name(UnitId::from_stored(value).map(|unit| &muster[unit].name)),
        Holds::Units if value == 0 => String::new(),
        Holds::Units => name(Some(&muster[UnitId(index as u32)].name)),
    };
    let mut all: Vec<String> = values.iter().enumerate().map(one).collect();
    if field.holds == Holds::Units {
        all.sort_by_key(|name| name.to_lowercase());
    }
    all.concat()
}
