//! Reading the claims of an outcome or a `state` line.

use smallvec::{SmallVec, smallvec};

use crate::claim::Claim;
use crate::game::Game;
use crate::muster::{ModelId, Muster, UnitId};
use crate::number;
use crate::phrase::Phrase;
use crate::problem::Problem;
use crate::table::Layout;

type Claims = SmallVec<[Claim; 1]>;

/// Reads one claim; `None` if the game has no such claim.
pub(super) fn read<G: Game>(
    game: &G,
    muster: &Muster,
    layout: &Layout,
    mut words: Phrase,
) -> Result<Option<Claims>, Problem> {
    let mut rest = words.clone();
    let first = rest.word();
    if first == Some("nothing") && rest.is_done() {
        return Ok(Some(smallvec![Claim::Nothing]));
    }
    if rest.eat("scores") {
        let cell = layout.common.scores[words.player()?.index()];
        let amount = rest.number()?;
        return rest.end().map(|()| Some(smallvec![Claim::Gains(cell, amount)]));
    }
    if !words.at_piece() {
        // Only a claim of a known shape shows that its subject is a misspelt name.
        let known =
            |unit: UnitId| !matches!(about(game, muster, layout, (unit, None), rest), Ok(None));
        let is_player = first.is_some_and(|name| muster.names.players.contains_key(name));
        if is_player || !muster.units().next().is_some_and(known) {
            return Ok(None);
        }
    }
    let piece = words.piece()?;
    about(game, muster, layout, piece, words)
}

fn about<G: Game>(
    game: &G,
    muster: &Muster,
    layout: &Layout,
    (unit, model): (UnitId, Option<usize>),
    mut words: Phrase,
) -> Result<Option<Claims>, Problem> {
    let subject = words.last_place();
    let mut own = words.clone();
    if let Some(claims) = game.claim(unit, model, &mut own)? {
        return own.end().map(|()| Some(claims.into()));
    }
    let (name, alone) = (&muster[unit].name, muster[unit].size() <= 1);
    let model = model.or(alone.then_some(0)).map(|index| ModelId { unit, index });
    let _ = words.eat("is");
    let negated = words.eat("not");
    let claim = match (words.word().unwrap_or_default(), model) {
        (word @ ("lost" | "took" | "left"), Some(_)) if !alone => {
            let message = format!("`{word}` is said of a whole unit");
            return Err(Problem::new(subject, message).help(format!("write `{name} {word} ...`")));
        }
        ("lost", _) if !negated => Claim::Lost(unit, counted(&mut words)?),
        ("took", _) if !negated => Claim::Took(unit, counted(&mut words)?),
        ("left", _) if !negated => Claim::Left(unit, counted(&mut words)?),
        ("dead", Some(model)) if !negated => Claim::Wounds(model, 0),
        ("dead", None) if !negated => Claim::Left(unit, 0),
        ("wounds", Some(model)) if !negated => Claim::Wounds(model, counted(&mut words)?),
        ("wounds", None) => {
            let message = "`wounds` is said of one model";
            return Err(Problem::new(subject, message).help(format!("name one, as in `{name}.1`")));
        }
        (status, _) => match layout.status(unit, status).filter(|_| words.is_done()) {
            Some(cell) => Claim::Is(cell, i32::from(!negated)),
            None => return Ok(None),
        },
    };
    words.end().map(|()| Some(smallvec![claim]))
}

/// A number, and the noun that people add to it.
fn counted(words: &mut Phrase) -> Result<i32, Problem> {
    if words.peek().is_some_and(number::is_none) {
        words.word();
        return Ok(0);
    }
    let number = words.number()?;
    let _ = ["models", "model", "wounds", "wound", "hp"].iter().any(|noun| words.eat(noun));
    Ok(number)
}
