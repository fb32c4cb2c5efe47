//! The size of a change, drawn.

use maud::{Markup, html};
use provost_audit::{Exchange, Expected, Size};
use provost_engine::study::Measure;

use super::amounts;

/// Of the winners, of the losers and of the weapons, so many are drawn.
const MOST_DRAWN: usize = 5;

fn width(part: f64, whole: f64) -> String {
    format!("width:{:.1}%", if whole > 0.0 { 100.0 * part.abs() / whole } else { 0.0 })
}

/// `played` is what the games came to as they were played.
pub(super) fn html(size: &Size, played: [f64; 4], per: &str) -> Markup {
    let measures = Measure::ALL.into_iter().filter(|&measure| !size.total[measure].is_nothing());
    html! {
        @if !size.total.is_nothing() {
            h3 { "Expected in those actions, " (per) }
            div.pairs {
                @for measure in measures {
                    @let expected = &size.total[measure];
                    @let share = amounts::share(expected.change, played[measure as usize]);
                    (pair(measure.words(), expected, larger(expected), &share))
                }
            }
        }
        @if let Some(measure) = size.lead() {
            div.halves { div { (units(size, measure)) } div { (weapons(size, measure)) } }
            (every_unit(size))
        }
    }
}

fn larger(expected: &Expected) -> f64 {
    expected.before.value.max(expected.after.value)
}

/// Before and after, as two bars that are full at `top`.
fn pair(name: &str, expected: &Expected, top: f64, remark: &str) -> Markup {
    html! {
        div.pair {
            p { span.name { (name) } b { (amounts::change(expected.change)) } }
            @for (colour, label, amount) in [("old", "Was", expected.before), ("new", "Now", expected.after)] {
                div class={ "track " (colour) } {
                    small { (label) }
                    div { div.bar style=(width(amount.value.max(0.0), top)) {} }
                    span { (amounts::plain(amount.value)) }
                }
            }
            @if !remark.is_empty() { small { (remark) } }
        }
    }
}

fn units(size: &Size, measure: Measure) -> Markup {
    let [winners, losers] = size.winners_and_losers(measure);
    let drawn = || winners.iter().take(MOST_DRAWN).chain(losers.iter().take(MOST_DRAWN).rev());
    let top = drawn().map(|(_, unit)| unit.gain(measure).value.abs()).fold(0.0, f64::max);
    html! {
        @if top > 0.0 {
            h3 { "Winners and losers" }
            p.faint { "The change in " (measure.words()) " dealt, less that in " (measure.words()) " taken." }
            @for (name, unit) in drawn() {
                @let gain = unit.gain(measure);
                div.pair {
                    p { span { (name) } b { (amounts::change(gain)) } }
                    div.scales { div class=(if gain.value > 0.0 { "bar gain" } else { "bar loss" }) style=(width(gain.value, 2.0 * top)) {} }
                    small { (exchange(unit, measure)) }
                }
            }
        }
    }
}

fn exchange(unit: &Exchange, measure: Measure) -> String {
    let sides = [("deals", &unit.dealt[measure]), ("takes", &unit.taken[measure])].into_iter();
    let sides = sides.filter(|(_, expected)| !expected.is_nothing());
    let each = sides.map(|(verb, expected)| format!("{verb} {}", amounts::shift(expected)));
    each.collect::<Vec<_>>().join("; ")
}

fn weapons(size: &Size, measure: Measure) -> Markup {
    let all = size.changed_weapons(measure);
    let top = all.iter().take(MOST_DRAWN).map(|(_, dealt)| larger(dealt)).fold(0.0, f64::max);
    html! {
        @if !all.is_empty() {
            h3 { "Weapons" }
            p.faint { "The " (measure.words()) " that each deals." }
            @for (name, dealt) in all.iter().take(MOST_DRAWN) { (pair(name, dealt, top, "")) }
        }
    }
}

fn every_unit(size: &Size) -> Markup {
    let units = size.units.iter().flat_map(|(name, unit)| {
        [(format!("{name} deals"), &unit.dealt), (format!("{name} takes"), &unit.taken)]
    });
    let weapons = size.weapons.iter().map(|(name, dealt)| (format!("{name} deals"), dealt));
    let rows = units.chain(weapons).filter(|(_, figures)| !figures.is_nothing());
    let measures = || Measure::ALL.into_iter().filter(|&own| !size.total[own].is_nothing());
    html! {
        details {
            summary { "Every unit and weapon" }
            div.sheet {
                table.figures {
                    thead { tr { th {} @for measure in measures() { th { (measure.words()) } } } }
                    tbody {
                        @for (name, figures) in rows {
                            tr {
                                td { (name) }
                                @for measure in measures() {
                                    td { (amounts::change(figures[measure].change)) small { (amounts::shift(&figures[measure])) } }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
