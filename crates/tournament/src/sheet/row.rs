//! One row's cells, as a pairing.

use provost_log::limits;

use crate::roll::{Roll, folded, narrow};
use crate::{Outcome, Pairing, Side};

/// What a `winner` cell may say of a draw.
pub(crate) const DRAWS: [&str; 4] = ["draw", "tie", "drawn", "tied"];

/// `12.0` and `12,00` are whole, but `12.000` may be twelve thousand.
pub(crate) fn whole(text: &str) -> Option<i64> {
    let text = &narrow(text);
    let digits = match text.split_once(['.', ',']) {
        Some((digits, "0" | "00")) => digits,
        _ => text,
    };
    digits.replace(['−', '–'], "-").parse().ok()
}

/// The score, and whether the cell says that the player conceded.
pub(super) fn score(text: &str) -> Result<(Option<i64>, bool), String> {
    match (text.to_lowercase().as_str(), whole(text)) {
        ("" | "-" | "–", _) => Ok((None, false)),
        ("concede" | "conceded" | "forfeit", _) => Ok((None, true)),
        (_, Some(score)) => {
            let size = usize::try_from(score.unsigned_abs()).unwrap_or(usize::MAX);
            limits::NUMBER.check(size).map(|()| (Some(score), false)).map_err(|it| it.to_string())
        }
        _ => Err(format!("`{text}` isn't a score: write a whole number, `conceded`, or nothing")),
    }
}

pub(super) fn pairing(cells: [&str; 8], roll: &mut Roll) -> Result<Pairing, String> {
    let [_, first, first_score, second, second_score, conceded, winner, table] = cells;
    let mut sides = Vec::with_capacity(2);
    let is_bye = |it: &str| ["", "-", "–", "bye", "(bye)"].contains(&it.to_lowercase().as_str());
    let is_nobody = [first, second].map(|it| is_bye(it) && roll.get(it).is_none());
    for (index, (player, written)) in
        [(first, first_score), (second, second_score)].iter().enumerate()
    {
        if !is_nobody[index] {
            let (score, conceded) =
                if is_nobody[1 - index] { (None, false) } else { score(written)? };
            sides.push(Side::new(roll.admit(player)?, score, conceded));
        } else if player.is_empty() && !is_bye(written) && whole(written) != Some(0) {
            return Err(format!("the score `{written}` has no player"));
        }
    }
    match place_of(conceded, &sides, roll)? {
        Some(at) => sides[at].conceded = true,
        None if conceded.is_empty() => {}
        None if folded(conceded) == "both" => {
            sides.iter_mut().for_each(|side| side.conceded = true)
        }
        None => return Err(format!("`{conceded}` conceded, but isn't a player in this row")),
    }
    match &sides[..] {
        [] => return Err("this row has no player".to_owned()),
        [alone] if alone.conceded => return Err("a concession needs an opponent".to_owned()),
        [_] => {}
        _ => declare(winner, &mut sides, roll)?,
    }
    // A double forfeit has no score.
    if sides.iter().all(|side| side.conceded) {
        sides.iter_mut().for_each(|side| side.score = None);
    }
    // A table with a name of another kind is no concern of the pairing.
    let table = whole(table).and_then(|number| u32::try_from(number).ok());
    let mut pairing =
        Pairing { table: table.filter(|_| sides.len() == 2), sides, ..Pairing::default() };
    pairing.drop_plain_declaration();
    Ok(pairing)
}

fn place_of(written: &str, sides: &[Side], roll: &Roll) -> Result<Option<usize>, String> {
    let player = roll.find(written)?;
    Ok(sides.iter().position(|side| Some(&side.player) == player.as_ref()))
}

/// Reads the `winner` cell of a game.
fn declare(written: &str, sides: &mut [Side], roll: &Roll) -> Result<(), String> {
    let is_blank = sides.iter().all(|side| side.score.is_none());
    let winner = match (place_of(written, sides, roll)?, &*folded(written).replace(' ', "")) {
        (Some(at), _) => Some(at),
        (_, "" | "-" | "–" | "none" | "n/a") => return Ok(()),
        (_, "1" | "p1" | "player1") => Some(0),
        (_, "2" | "p2" | "player2") => Some(1),
        // A formula calls two empty cells a draw.
        (_, word) if DRAWS.contains(&word) && is_blank => return Ok(()),
        (_, word) if DRAWS.contains(&word) => None,
        _ => {
            let (one, other) = (&sides[0].player, &sides[1].player);
            return Err(format!(
                "`{written}` can't be the winner: write {one}, {other}, `draw` or nothing"
            ));
        }
    };
    for (at, side) in sides.iter_mut().enumerate() {
        side.declared = Some(match winner {
            None => Outcome::Drawn,
            Some(winner) if winner == at => Outcome::Won,
            Some(_) => Outcome::Lost,
        });
        if side.conceded && side.declared != Some(Outcome::Lost) {
            return Err(format!(
                "{} conceded, but the winner is given as `{written}`",
                side.player
            ));
        }
    }
    Ok(())
}
