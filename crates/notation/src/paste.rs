//! Rolls pasted from a chat's dice bot.

use provost_log::limits;

/// The faces in a dice bot's message, between spaces, with `?` for each that it left out.
/// `None` if the text isn't one. The error says why its dice can't be logged.
///
/// ```
/// let message = "🎲 **ada** Request: `3d6` Roll: `[6, 4, 1]` = **11**";
/// assert_eq!(provost_notation::pasted_roll(message), Some(Ok("6 4 1".to_owned())));
/// ```
pub fn pasted_roll(text: &str) -> Option<Result<String, String>> {
    let lower = text.to_lowercase().replace(['`', '*'], "");
    // A reason is free text, and may hold anything.
    let text = lower.split("reason:").next().unwrap_or_default();
    let asked = text.rsplit_once("request:").map(|it| it.1);
    let (request, roll) = match (asked, text.rsplit_once("roll:")) {
        (Some(asked), _) => asked.split_once("roll:").unwrap_or((asked, asked)),
        (None, Some((_, roll))) if roll.contains("result:") || text.contains('🎲') => ("", roll),
        // `3d6 (6, 4, 1) = 11`
        _ => {
            let (before, _) =
                text.split_once('(').filter(|it| it.1.contains(')') && it.1.contains('='))?;
            let request = before.split_whitespace().last().filter(|it| size(it).is_some())?;
            (request, &text[before.len()..])
        }
    };
    let has_faces = text.contains("roll:") || asked.is_none();
    Some(faces(request, if has_faces { roll } else { "" }))
}

/// The number of dice and their sides, from `3d6` or `d6`.
fn size(word: &str) -> Option<(usize, u32)> {
    let (count, sides) = word.split_once('d')?;
    Some((if count.is_empty() { 1 } else { count.parse().ok()? }, sides.parse().ok()?))
}

fn faces(request: &str, roll: &str) -> Result<String, String> {
    let words: Vec<&str> = request.split([' ', '[', ']']).filter(|it| !it.is_empty()).collect();
    let asked =
        words.iter().find_map(|word| size(word.split(['+', '-', 'k', 't', 'r', 'e']).next()?));
    if let Some((_, sides)) = asked.filter(|it| it.1 != 6 && it.1 != 3) {
        return Err(format!("these dice have {sides} sides, not 6"));
    }
    let (listed, total) = roll.split_once('=').or(roll.split_once("result:")).unwrap_or((roll, ""));
    // Every other stretch is struck out: dice that were dropped.
    let kept: String = listed.split("~~").step_by(2).collect();
    let groups = kept.split(['[', '(']).skip(1).filter_map(|it| it.split([']', ')']).next());
    let mut faces = Vec::new();
    for face in groups.flat_map(|it| it.split([',', ' '])).filter(|it| !it.is_empty()) {
        let number = face.parse::<u32>().ok().filter(|it| (1..=6).contains(it));
        faces.push(number.ok_or(format!("a die has no face `{face}`"))?);
    }
    if faces.is_empty() {
        let (count, _) =
            asked.ok_or("this roll gives neither its faces nor how many dice there were")?;
        limits::POOL_DICE.check(count).map_err(|it| it.to_string())?;
        return Ok(vec!["?"; count].join(" "));
    }
    // With anything else in the request, the total may be a count or have a bonus.
    let is_plain = words.len() <= 1 && words.iter().all(|it| size(it).is_some());
    let total = total.split_whitespace().next().and_then(|it| it.parse::<u32>().ok());
    let sum: u32 = faces.iter().sum();
    if let Some(total) = total.filter(|&it| is_plain && it != sum) {
        return Err(format!("these faces add up to {sum}, but the roll says {total}"));
    }
    Ok(faces.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
}

#[test]
fn each_kind_of_message_gives_its_faces() {
    for (message, faces) in [
        ("🎲 **kit** Request: `3d6` Roll: `[6, 4, 1]` = **11** Reason: `roll: [2] #1`", "6 4 1"),
        ("kit Roll: [5, 5, 2] Result: 12", "5 5 2"),
        ("🎲 kit Request: `3d6 k2` Roll: `[6, 4]` ~~[3]~~ = **10**", "6 4"),
        ("kit Request: [4d6 t4] Roll: [6, 4, 2, 1] Result: 2", "6 4 2 1"),
        ("🎲 kit Request: `4d6` = **14**", "? ? ? ?"),
        ("**Result**: 2d6 (**6**, 3) = `9`", "6 3"),
    ] {
        assert_eq!(pasted_roll(message), Some(Ok(faces.to_owned())), "{message}");
    }
    for wrong in ["Roll: [0, 4] Result: 4", "Roll: [1, 4] Result: 6", "Request: `1d20` Roll: `[4]`"]
    {
        assert!(pasted_roll(wrong).unwrap().is_err(), "{wrong}");
    }
    for plain in ["roll: [3, 4]", "to: (10, 5)", "hit: 6 5"] {
        assert_eq!(pasted_roll(plain), None, "{plain}");
    }
}
