//! The table, for people to read.

use crate::muster::{Muster, PlayerId};
use crate::report::{FactView, PlayerView, TableView, UnitView};
use crate::state_hash::shown;
use crate::table::{Doubt, Grade, Layout, Owner, Role, Table};

pub(crate) fn view(muster: &Muster, layout: &Layout, table: &Table, line: u32) -> TableView {
    let (common, value) = (&layout.common, |cell: crate::Cell| table.values[cell.at as usize]);
    let shown_apart = [common.round, common.active].map(|cell| cell.field);
    let facts_of = |owner: Owner| -> Vec<FactView> {
        let is_score = |index: u32| common.scores.iter().any(|cell| cell.field == index);
        let fields = (0..layout.fields.len() as u32).filter(|&index| {
            layout.fields[index as usize].owner == owner
                && !shown_apart.contains(&index)
                && !is_score(index)
        });
        fields.filter_map(|index| fact(muster, layout, table, index)).collect()
    };
    let player = |id: PlayerId| PlayerView {
        name: muster[id].name.clone(),
        score: value(common.scores[id.index()]).saturating_sub(value(common.penalties[id.index()])),
        facts: facts_of(Owner::Player(id)),
    };
    let units = muster.units().map(|id| {
        let row = layout.wounds(id).first.field;
        let span = layout.fields[row as usize].span();
        let facts =
            layout.of_unit[id.index()].iter().filter_map(|&it| fact(muster, layout, table, it));
        UnitView {
            name: muster[id].name.clone(),
            player: muster[muster[id].player].name.clone(),
            wounds: span.map(|at| (table.values[at], layout.initial[at])).collect(),
            wounds_unknown: is_unknown(table, row),
            removed_at_zero: muster.ruleset.game.removed_at_zero,
            facts: facts.collect(),
        }
    });
    TableView {
        line,
        round: Some(value(common.round)).filter(|&round| round > 0),
        active: PlayerId::from_stored(value(common.active)).map(|it| muster[it].name.clone()),
        players: muster.players().map(player).collect(),
        units: units.collect(),
        facts: facts_of(Owner::Game),
    }
}

pub(crate) fn is_unknown(table: &Table, field: u32) -> bool {
    match table.doubt(field) {
        Some(Doubt::OneOf { alternatives, .. }) => alternatives[0].terms.grade == Grade::Open,
        Some(Doubt::Unknown { loud, .. }) => *loud,
        None => false,
    }
}

pub(crate) fn fact(
    muster: &Muster,
    layout: &Layout,
    table: &Table,
    index: u32,
) -> Option<FactView> {
    let field = &layout.fields[index as usize];
    let (values, unknown) = (&table.values[field.span()], is_unknown(table, index));
    let as_it_started = *values == layout.initial[field.span()];
    if matches!(field.role, Role::Wounds | Role::Control) || as_it_started && !unknown {
        return None;
    }
    let mut text = if field.role == Role::Owed { "owes ".to_owned() } else { String::new() };
    if let Some(item) = field.item {
        item.write(muster, &mut text);
        text.push(' ');
    }
    text.push_str(field.name);
    if field.role != Role::Owed && field.most != Some(1) && !unknown {
        text.push_str(&shown(muster, field, values));
    }
    Some(FactView { text, unknown })
}
