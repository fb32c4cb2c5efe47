//! Expected amounts, as pages and the terminal print them.

use provost_audit::{Estimate, Expected};

fn decimals(value: f64) -> usize {
    match value.abs() {
        ..0.000_05 => 0,
        ..0.01 => 4,
        ..1.0 => 3,
        ..100.0 => 2,
        _ => 1,
    }
}

pub fn plain(value: f64) -> String {
    match decimals(value) {
        0 => "0".to_owned(),
        places => format!("{value:.places$}"),
    }
}

/// "+5.61", or for an estimate "+5.61 ±0.08".
pub fn change(change: Estimate) -> String {
    // What rounding leaves of a 0 has no sign.
    let value = if decimals(change.value) == 0 { 0.0 } else { change.value };
    let margin = change.margin();
    match (decimals(value.abs().max(margin.unwrap_or(0.0))), margin) {
        (0, _) => "0".to_owned(),
        (places, None) => format!("{value:+.places$}"),
        (places, Some(margin)) => {
            // Rounded up, so that no estimate looks exact.
            let scale = 10_f64.powi(places as i32);
            format!("{value:+.places$} ±{:.places$}", (margin * scale).ceil().max(1.0) / scale)
        }
    }
}

/// "4.10 → 6.02", and nothing where both are 0.
pub fn shift(expected: &Expected) -> String {
    match expected.is_nothing() {
        true => String::new(),
        false => format!("{} → {}", plain(expected.before.value), plain(expected.after.value)),
    }
}

/// A change against all that there was in the games as they were played.
pub fn share(change: Estimate, played: f64) -> String {
    if !change.is_clear() || played <= 0.0 {
        return String::new();
    }
    let whole = if played.fract() == 0.0 { played.to_string() } else { plain(played) };
    format!("{:+.1}% on the {whole} as played", 100.0 * change.value / played)
}
