//! Odds on a terminal, and in JSON.

use provost_audit::{Distribution, Figure};
use serde_json::{Value, json};

const BAR: usize = 20;
/// A longer fraction helps nobody on a terminal; `--json` has it.
const LONGEST_FRACTION: usize = 15;

pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        0.0 => "0%".to_owned(),
        100.0 => "100%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        share => format!("{share:.1}%"),
    }
}

/// A bar that is full at the chance `top`.
pub fn bar(chance: f64, top: f64) -> String {
    let eighths = (chance / top * (8 * BAR) as f64).round() as usize;
    let end = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    "█".repeat(eighths / 8) + end
}

/// The fraction of an exact chance, or the interval of an estimated one.
pub fn precision(chance: &Figure) -> String {
    match chance.interval {
        Some((low, high)) => format!("{:.1} to {:.1}%", low * 100.0, high * 100.0),
        None => short_fraction(chance).unwrap_or_default().to_owned(),
    }
}

fn short_fraction(figure: &Figure) -> Option<&str> {
    figure.fraction.as_deref().filter(|it| it.len() <= LONGEST_FRACTION && it.contains('/'))
}

pub fn mean(figure: &Figure) -> String {
    match (figure.interval, short_fraction(figure)) {
        (Some((low, high)), _) => format!("{:.3} ({low:.3} to {high:.3})", figure.value),
        (None, Some(fraction)) => format!("{:.3} ({fraction})", figure.value),
        (None, None) => format!("{:.3}", figure.value),
    }
}

/// How the figures were reached.
pub fn method(odds: &Distribution) -> String {
    match odds.samples {
        Some(samples) => format!("estimated from {samples} samples, with 95% intervals"),
        None => "exact".to_owned(),
    }
}

pub fn json(odds: &Distribution) -> Value {
    let with = |mut object: Value, chance: &Figure| {
        (object["p"], object["fraction"]) = (json!(chance.value), json!(chance.fraction));
        object["interval"] = json!(chance.interval);
        object
    };
    let both = |of: fn(&Figure) -> Value| json!({ "took": of(&odds.mean_took), "lost": of(&odds.mean_lost) });
    let outcomes = odds
        .losses
        .iter()
        .map(|((took, lost), it)| with(json!({ "took": took, "lost": lost }), it));
    let changes = odds.changes.iter().map(|(change, it)| with(json!({ "change": change }), it));
    json!({
        "exact": odds.samples.is_none(),
        "samples": odds.samples,
        "mean": both(|it| json!(it.value)),
        "mean-fraction": both(|it| json!(it.fraction)),
        "mean-interval": both(|it| json!(it.interval)),
        "outcomes": outcomes.collect::<Value>(),
        "changes": changes.collect::<Value>(),
        "assumes": odds.assumes,
    })
}

#[test]
fn a_chance_is_never_rounded_to_a_certainty() {
    let shown = [0.0, 0.0001, 0.125, 0.9999, 1.0].map(percent);
    assert_eq!(shown, ["0%", "<0.1%", "12.5%", ">99.9%", "100%"]);
}
