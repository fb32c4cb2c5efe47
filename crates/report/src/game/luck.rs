//! Each player's dice against what fair dice would give.

use maud::{Markup, html};
use provost_audit::{Fortune, Luck};

use super::story::{Story, colour};

pub fn table(story: &Story, luck: &Luck) -> Option<Markup> {
    let mut all: Vec<_> = luck.players().collect();
    let place = |name: &str| story.chronicle.players.iter().position(|it| it == name).unwrap_or(0);
    all.sort_by_key(|it| place(&it.player));
    (!all.is_empty()).then(|| {
        html! {
            div.cards {
                @for it in &all {
                    section class=(colour(place(&it.player))) {
                        h3 { (story.player(place(&it.player))) }
                        table.luck {
                            thead { tr { th { "Roll" } th { "Passed" } th { "Expected" } th { "Usual range" } } }
                            tbody { @for (kind, it) in it.kinds.iter().chain([&("all", it.all)]) { (row(kind, it)) } }
                        }
                    }
                }
            }
            p.faint {
                "The dot is what was rolled, and the band is where fair dice fall 95 times in 100. So up to one dot "
                "in 20 is outside its band by chance alone, and that is no sign of cheating."
            }
        }
    })
}

fn row(kind: &str, fortune: &Fortune) -> Markup {
    let Fortune { dice, passed, expected, usual: (least, most), .. } = *fortune;
    let share = |some: u64| format!("{:.1}%", 100.0 * some as f64 / dice.max(1) as f64);
    html! {
        tr {
            th scope="row" { (kind) }
            td { (passed) " of " (dice) }
            td { (format!("{expected:.1}")) }
            td {
                div.range {
                    span style={ "left:" (share(least)) ";width:" (share(most - least)) } {}
                    b style={ "left:" (share(passed)) } {}
                }
                small { (least) " to " (most) }
            }
        }
    }
}
