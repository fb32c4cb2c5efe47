//! The table, for people to read. Where several values fit the log, none is given as the true one.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::muster::{Muster, PlayerId, UnitId};
use crate::report::{Certainty, FactKind, FactView, PlayerView, Strength, TableView, UnitView};
use crate::state_hash::shown;
use crate::table::{
    Basis, Belief, Cell, Grade, Holds, Layout, Owner, Role, Table, standing as living,
};

/// A fact with more possible values than this is only said not to be known.
const MOST_VALUES_SHOWN: usize = 4;

pub(crate) fn view(muster: &Muster, layout: &Layout, table: &Table, line: u32) -> TableView {
    let (common, value) = (&layout.common, |cell: Cell| table.values[cell.at as usize]);
    let known = |cell: Cell| known_value(layout, table, cell);
    let heading = [common.round, common.active].into_iter().filter(|&cell| known(cell).is_some());
    let shown_apart: Vec<u32> =
        heading.chain(common.scores.iter().copied()).map(|cell| cell.field).collect();
    let facts_of = |owner: Owner| -> Vec<FactView> {
        let fields = (0..layout.fields.len() as u32).filter(|&field| {
            layout.fields[field as usize].owner == owner && !shown_apart.contains(&field)
        });
        fields.filter_map(|field| fact(muster, layout, table, field)).collect()
    };
    let player = |id: PlayerId| PlayerView {
        name: muster[id].name.clone(),
        score: value(common.scores[id.index()]).saturating_sub(value(common.penalties[id.index()])),
        score_certainty: certainty(table, common.scores[id.index()].field),
        facts: facts_of(Owner::Player(id)),
    };
    let units = muster.units().map(|id| {
        let span = layout.fields[layout.wounds(id).first.field as usize].span();
        let fields = layout.of_unit[id.index()].iter();
        UnitView {
            name: muster[id].name.clone(),
            player: muster[muster[id].player].name.clone(),
            wounds: span.map(|at| (table.values[at], layout.initial[at])).collect(),
            strength: strength(layout, table, id),
            removed_at_zero: muster.ruleset.game.removed_at_zero,
            facts: fields.filter_map(|&field| fact(muster, layout, table, field)).collect(),
        }
    });
    // A turn that was only supposed to have begun isn't given as the one in play.
    let is_supposed = value(common.written_round) > 0
        && (value(common.round), value(common.active))
            != (value(common.written_round), value(common.written_active));
    let known = |cell: Cell| known(cell).filter(|_| !is_supposed);
    let active = known(common.active).and_then(PlayerId::from_stored);
    TableView {
        line,
        round: known(common.round).filter(|&round| round > 0),
        active: active.map(|player| muster[player].name.clone()),
        players: muster.players().map(player).collect(),
        units: units.collect(),
        facts: facts_of(Owner::Game),
    }
}

pub(crate) fn certainty(table: &Table, field: u32) -> Certainty {
    let is_open = match table.belief(field) {
        None => return Certainty::Known,
        Some(Belief::OneOf(all)) => all.values().all(|terms| terms.grade == Grade::Open),
        Some(Belief::Anything { basis, .. }) => *basis == Basis::Guess,
    };
    if is_open { Certainty::Open } else { Certainty::Usual }
}

/// Every value of a field that fits the log; `None` if it may be anything.
fn possible<'a>(layout: &Layout, table: &'a Table, field: u32) -> Option<Vec<&'a [i32]>> {
    match table.belief(field) {
        None => Some(vec![&table.values[layout.fields[field as usize].span()]]),
        Some(Belief::OneOf(all)) => Some(all.keys().map(|values| &**values).collect()),
        Some(Belief::Anything { .. }) => None,
    }
}

/// A cell's value, if no other fits the log. The rest of its row may still be in doubt.
pub(crate) fn known_value(layout: &Layout, table: &Table, cell: Cell) -> Option<i32> {
    let index = (cell.at - layout.fields[cell.field as usize].start) as usize;
    only(&bounds(possible(layout, table, cell.field)?.iter().map(|row| row[index])))
}

/// The value of a range that has just one.
pub fn only(range: &RangeInclusive<i32>) -> Option<i32> {
    (range.start() == range.end()).then_some(*range.start())
}

fn bounds(values: impl Iterator<Item = i32> + Clone) -> RangeInclusive<i32> {
    values.clone().min().unwrap_or(0)..=values.max().unwrap_or(0)
}

fn total(wounds: &[i32]) -> i32 {
    wounds.iter().fold(0, |sum, &left| sum.saturating_add(left.max(0)))
}

pub(crate) fn strength(layout: &Layout, table: &Table, unit: UnitId) -> Strength {
    let field = layout.wounds(unit).first.field;
    let (span, certainty) = (layout.fields[field as usize].span(), certainty(table, field));
    if let Some(rows) = possible(layout, table, field) {
        return Strength {
            models: bounds(rows.iter().map(|row| living(row))),
            wounds: bounds(rows.iter().map(|row| total(row))),
            each: (0..span.len()).map(|model| bounds(rows.iter().map(|row| row[model]))).collect(),
            certainty,
        };
    }
    let mut full = layout.initial[span.clone()].to_vec();
    let standing = table.belief(field).and_then(Belief::standing);
    let (least, most) = standing.map_or((0, living(&full)), RangeInclusive::into_inner);
    let each = full.iter().map(|&wounds| i32::from(least == living(&full))..=wounds).collect();
    full.sort_unstable_by(|one, other| other.cmp(one));
    Strength {
        models: least..=most,
        wounds: least..=total(&full[..most as usize]),
        each,
        certainty,
    }
}

/// How far the log settles where a unit's models stand.
pub(crate) fn position_certainty(layout: &Layout, table: &Table, unit: UnitId) -> Certainty {
    let Some(position) = layout.position(unit) else { return Certainty::Known };
    certainty(table, position.placed.field).max(certainty(table, position.stances.first.field))
}

pub(crate) fn fact(
    muster: &Muster,
    layout: &Layout,
    table: &Table,
    index: u32,
) -> Option<FactView> {
    let field = &layout.fields[index as usize];
    let certainty = match (field.holds, field.owner) {
        (Holds::Stances, Owner::Unit(unit)) => position_certainty(layout, table, unit),
        _ => certainty(table, index),
    };
    let as_it_started = table.values[field.span()] == layout.initial[field.span()];
    let is_known = certainty == Certainty::Known;
    if matches!(field.role, Role::Wounds | Role::Control) || as_it_started && is_known {
        return None;
    }
    let mut text = if field.role == Role::Owed { "owes ".to_owned() } else { String::new() };
    if let Some(item) = field.item {
        item.write(muster, &mut text);
        text.push(' ');
    }
    text.push_str(field.name);
    let has_values = field.role != Role::Owed
        && field.most != Some(1)
        && (is_known || field.holds != Holds::Stances);
    let rows = possible(layout, table, index).filter(|rows| rows.len() <= MOST_VALUES_SHOWN);
    if let Some(rows) = rows.filter(|_| has_values) {
        let in_order = rows.into_iter().collect::<BTreeSet<_>>().into_iter();
        let values = in_order.map(|row| match shown(muster, field, row) {
            nobody if nobody.is_empty() && !is_known => " -".to_owned(),
            value => value,
        });
        text.push_str(&values.collect::<Vec<_>>().join(" or"));
    }
    let kind = match (field.holds, field.role) {
        (Holds::Stances, _) => FactKind::Position,
        (_, Role::Owed) => FactKind::Owed,
        _ => FactKind::State,
    };
    Some(FactView { kind, text, certainty, holds: !as_it_started })
}
