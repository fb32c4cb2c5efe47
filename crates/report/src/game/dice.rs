//! A pool, drawn as dice.

use maud::{Markup, html};
use provost_engine::study::{Pool, Thrown};

/// `written` is the line after its colon. A count or a total has no faces to draw.
pub fn pool(pool: &Pool, written: &str) -> Markup {
    let passed = |it: &Thrown| it.need.map(|need| it.face >= need);
    let tested = pool.dice.iter().filter_map(passed);
    let need = |&need: &u8| if need > 6 { "more than 6".to_owned() } else { format!("{need}+") };
    html! {
        span {
            @if pool.dice.is_empty() {
                code { (written.trim()) }
            } @else if let Some(on_target) = pool.on_target {
                kbd { (if on_target { "hit" } else { "arrow" }) }
            }
            @for thrown in &pool.dice {
                @if let Some(first) = thrown.first {
                    del title="Re-rolled" { (die(pool, written, first, None)) }
                }
                (die(pool, written, thrown.face, passed(thrown)))
            }
            @if !pool.needs.is_empty() {
                small {
                    "needs " (pool.needs.iter().map(need).collect::<Vec<_>>().join(", then "))
                    @if !pool.dice.is_empty() {
                        ": " (tested.clone().filter(|&it| it).count()) " of " (tested.count())
                    }
                }
            }
        }
    }
}

/// A plain die keeps its number as text, under the pips that the stylesheet draws.
fn die(pool: &Pool, written: &str, face: u8, passed: Option<bool>) -> Markup {
    let special = pool.die.map(|die| {
        let name = die.names.iter().find(|it| it.1 == face);
        let name =
            name.filter(|it| written.to_lowercase().contains(it.0)).map(|it| it.0.to_owned());
        let numeral = die.numerals.iter().position(|&it| it == face).map(|at| (at + 1).to_string());
        name.or(numeral).unwrap_or("?".to_owned())
    });
    let result = passed.map_or("", |passed| if passed { " y" } else { " n" });
    html! {
        @match special {
            Some(label) => kbd { (label) },
            None if face == 0 => kbd title="Forgotten" { "?" },
            None => i class={ "d" (face) (result) } { (face) },
        }
    }
}
