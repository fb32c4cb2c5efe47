//! The hash of what is on the table. `docs/architecture.md` specifies it.

use std::borrow::Cow;
use std::ops::Range;

use crate::lexicon::fold;
use crate::muster::{Muster, PlayerId, UnitId};
use crate::table::{Field, Holds, Layout, Owner, Table};

/// The number of the way in which state hashes are made.
pub const STATE_SCHEME: u32 = 1;

pub(crate) struct StateHasher {
    /// The visible fields that have been seen to change, in the order of their headings.
    changed: Vec<(String, u32)>,
    /// The other visible fields, most of which never need a heading, each with its cells.
    untouched: Vec<(u32, Range<usize>)>,
    text: String,
}

impl StateHasher {
    pub fn new(layout: &Layout) -> StateHasher {
        let visible = layout.fields.iter().zip(0..).filter(|(field, _)| field.role.is_visible());
        let untouched = visible.map(|(field, index)| (index, field.span())).collect();
        StateHasher { changed: Vec::new(), untouched, text: String::new() }
    }

    /// Fields that are as they started are left out, so a build that tracks more doesn't drift.
    pub fn hash(&mut self, muster: &Muster, layout: &Layout, table: &Table) -> [u8; 32] {
        let has_changed = |cells: &Range<usize>| match cells.len() {
            1 => table.values[cells.start] != layout.initial[cells.start],
            _ => table.values[cells.clone()] != layout.initial[cells.clone()],
        };
        let mut next = 0;
        while let Some(found) = self.untouched[next..].iter().position(|it| has_changed(&it.1)) {
            next += found;
            let (index, _) = self.untouched.swap_remove(next);
            let entry = (heading(muster, &layout.fields[index as usize]), index);
            self.changed.insert(self.changed.partition_point(|it| *it < entry), entry);
        }
        let text = &mut self.text;
        text.clear();
        text.push_str("provost state");
        show_number(STATE_SCHEME as i32, text);
        text.push('\n');
        for (heading, index) in &self.changed {
            let field = &layout.fields[*index as usize];
            if has_changed(&field.span()) {
                text.push_str(heading);
                let values = &table.values[field.span()];
                match field.holds {
                    Holds::Number => values.iter().for_each(|&it| show_number(it, text)),
                    _ => text.push_str(&fold(&shown(muster, field, values))),
                }
                text.push('\n');
            }
        }
        blake3::hash(text.as_bytes()).into()
    }
}

fn heading(muster: &Muster, field: &Field) -> String {
    let mut text = String::with_capacity(48);
    let (kind, name) = match field.owner {
        Owner::Game => ("game", ""),
        Owner::Player(player) => ("player ", &*muster[player].name),
        Owner::Unit(unit) => ("unit ", &*muster[unit].name),
    };
    text.push_str(kind);
    text.push_str(name);
    if let Some(item) = field.item {
        text.push(' ');
        item.write(muster, &mut text);
    }
    text.push(' ');
    text.push_str(field.name);
    text.push(':');
    if let Cow::Owned(folded) = fold(&text) { folded } else { text }
}

fn show_number(number: i32, text: &mut String) {
    text.push(' ');
    match u8::try_from(number) {
        Ok(digit @ 0..10) => text.push(char::from(b'0' + digit)),
        _ => text.push_str(&number.to_string()),
    }
}

/// A field's values as numbers or names, each after a space.
pub(crate) fn shown(muster: &Muster, field: &Field, values: &[i32]) -> String {
    let player = |&value: &i32| PlayerId::from_stored(value).map(|it| muster[it].name.as_str());
    let unit = |&value: &i32| UnitId::from_stored(value).map(|it| muster[it].name.as_str());
    let names: Vec<Option<&str>> = match field.holds {
        Holds::Stances => return crate::positions::shown(values),
        Holds::Number => {
            let mut text = String::new();
            values.iter().for_each(|&it| show_number(it, &mut text));
            return text;
        }
        Holds::Player => values.iter().map(player).collect(),
        Holds::Unit => values.iter().map(unit).collect(),
        Holds::Units => {
            let held = values.iter().zip(1..).filter(|(value, _)| **value != 0);
            let mut names: Vec<_> = held.map(|(_, stored)| unit(&stored)).collect();
            names.sort_by_key(|name| name.map(fold));
            names
        }
    };
    let mut text = String::with_capacity(32);
    for name in names {
        text.push(' ');
        text.push_str(name.unwrap_or("-"));
    }
    text
}
