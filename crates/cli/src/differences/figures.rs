//! The size of a change, as tables of text and as JSON.

use provost_audit::{Estimate, Expected, Figures, Size};
use provost_engine::study::Measure;
use provost_report::amounts;
use serde_json::{Value, json};

use crate::columns::row;

/// Its first row is the headings.
pub type Table = Vec<Vec<String>>;

/// The whole, the winners and losers, and the weapons, with up to `most` of each of those.
pub fn tables(size: &Size, played: [f64; 4], per: &str, most: usize) -> Vec<Table> {
    let whole = |measure: Measure| {
        let Expected { before, after, change } = size.total[measure];
        let share = amounts::share(change, played[measure as usize]);
        let [before, after] = [before, after].map(|amount| amounts::plain(amount.value));
        row![measure.words(), before, after, amounts::change(change), share]
    };
    let measures = Measure::ALL.into_iter().filter(|&measure| !size.total[measure].is_nothing());
    let headed = |headings: Vec<String>, rows: Vec<Vec<String>>| [vec![headings], rows].concat();
    let headings = row![format!("expected {per}"), "before", "after", "change", ""];
    let mut tables = vec![headed(headings, measures.map(whole).collect())];
    if let Some(measure) = size.lead() {
        let [winners, losers] = size.winners_and_losers(measure);
        let units = winners.iter().take(most).chain(losers.iter().take(most).rev());
        let units = units.map(|(name, unit)| {
            let [dealt, taken] =
                [&unit.dealt, &unit.taken].map(|own| amounts::shift(&own[measure]));
            row![name, dealt, taken, amounts::change(unit.gain(measure))]
        });
        let [dealt, taken] = ["dealt", "taken"].map(|verb| format!("{} {verb}", measure.words()));
        tables.push(headed(row!["winners and losers", dealt, taken, "gain"], units.collect()));
        let weapons = size.changed_weapons(measure).into_iter().take(most);
        let weapons =
            weapons.map(|(name, own)| row![name, amounts::shift(own), amounts::change(own.change)]);
        tables.push(headed(row!["weapons", dealt, "change"], weapons.collect()));
    }
    tables.retain(|table| table.len() > 1);
    tables
}

pub fn json(size: &Size) -> Value {
    let units = size.units.iter().map(|(name, unit)| {
        json!({ "name": name, "dealt": measures(&unit.dealt, false), "taken": measures(&unit.taken, false) })
    });
    let weapons = size
        .weapons
        .iter()
        .map(|(name, dealt)| json!({ "name": name, "dealt": measures(dealt, false) }));
    json!({
        "touched": size.touched,
        "unweighed": size.unweighed.actions,
        "guessed": size.guessed.actions,
        "exact": size.is_exact(),
        "total": measures(&size.total, true),
        "units": units.collect::<Value>(),
        "weapons": weapons.collect::<Value>(),
    })
}

fn measures(figures: &Figures, with_zeros: bool) -> Value {
    let interval =
        |own: Estimate| own.margin().map(|margin| [own.value - margin, own.value + margin]);
    let entry = |measure: Measure| {
        let Expected { before, after, change } = figures[measure];
        let intervals = interval(change).map(|change| {
            json!({ "before": interval(before), "after": interval(after), "change": change })
        });
        let (before, after, change) = (before.value, after.value, change.value);
        let figure =
            json!({ "before": before, "after": after, "change": change, "intervals": intervals });
        (measure.words().replace(' ', "-"), figure)
    };
    let wanted = Measure::ALL.into_iter().filter(|&own| with_zeros || !figures[own].is_nothing());
    wanted.map(entry).collect()
}
