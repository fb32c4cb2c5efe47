//! The claims that Fantasy adds to those of every game.

use provost_engine::{Claim, Phrase, Problem, UnitId};

use crate::Fantasy;
use crate::procedures::contact::SIDES;

impl Fantasy {
    pub(crate) fn read_claim(
        &self,
        unit: UnitId,
        model: Option<usize>,
        words: &mut Phrase,
    ) -> Result<Option<Vec<Claim>>, Problem> {
        let mut after_weapon = words.clone();
        after_weapon.word();
        after_weapon.eat("is");
        let unused = after_weapon.eat("not");
        if after_weapon.eat("used") && words.peek() != Some("not") {
            let claims = self.read_used(unit, model, words, !unused);
            *words = after_weapon;
            return claims.map(Some);
        }
        words.eat("is");
        let (regiment, holds) = (&self[unit], i32::from(!words.eat("not")));
        let claim = match words.word() {
            Some("engaged") => return self.read_engaged(unit, holds, words).map(Some),
            Some("joined") => {
                let message = "only a character that is a unit of its own joins another";
                let cell =
                    regiment.joined.ok_or_else(|| Problem::new(words.last_place(), message))?;
                let _ = words.eat("to") || words.eat("with");
                Claim::Is(cell, if holds == 0 { 0 } else { self.read_host(unit, words)?.stored() })
            }
            Some("charging") => Claim::Is(regiment.turn.charged, holds),
            Some("steadfast") => Claim::Is(regiment.turn.steadfast, holds),
            Some("total") if holds == 1 => Claim::Is(regiment.turn.total, words.number()?),
            Some("beaten") if holds == 0 => Claim::Is(regiment.turn.beaten, 0),
            Some("beaten") => {
                words.eat("by");
                Claim::Is(regiment.turn.beaten, words.number()?)
            }
            Some("frontage") if holds == 1 => {
                Claim::Is(regiment.frontage, words.number()?.min(regiment.size() as i32))
            }
            _ => return Ok(None),
        };
        Ok(Some(vec![claim]))
    }

    fn read_host(&self, character: UnitId, words: &mut Phrase) -> Result<UnitId, Problem> {
        let host = words.unit()?;
        match self[host].size() > 1 && self[host].player == self[character].player {
            true => Ok(host),
            false => Err(Problem::new(
                words.last_place(),
                "a character joins a friendly unit of several models",
            )),
        }
    }

    fn read_used(
        &self,
        unit: UnitId,
        model: Option<usize>,
        words: &mut Phrase,
        used: bool,
    ) -> Result<Vec<Claim>, Problem> {
        let name = words.weapon(unit)?;
        let models = model.map_or(0..self[unit].size(), |index| index..index + 1);
        let cells =
            models.flat_map(|it| name.profiles.iter().map(move |&id| self[unit].used(it, id)));
        let claims: Vec<Claim> = cells.flatten().map(|it| Claim::Is(it, used.into())).collect();
        match claims.is_empty() {
            true => Err(Problem::new(
                name.place,
                "this isn't a breath or a one-use weapon of that model",
            )),
            false => Ok(claims),
        }
    }

    fn read_engaged(
        &self,
        unit: UnitId,
        holds: i32,
        words: &mut Phrase,
    ) -> Result<Vec<Claim>, Problem> {
        let row = self[unit].engaged;
        if holds == 0 && words.is_done() {
            return Ok((0..self.regiments.len()).map(|it| Claim::Is(row.cell(it), 0)).collect());
        }
        words.eat("with");
        let enemy = words.unit()?;
        if enemy == unit {
            return Err(Problem::new(words.last_place(), "a unit can't be engaged with itself"));
        }
        // `tidy_contact` makes the other unit agree.
        let mut claims = vec![Claim::Is(row.cell(enemy.index()), holds)];
        if words.eat("in") {
            let side = words.choice(SIDES)? as i32;
            claims.push(Claim::Is(self[unit].sides.cell(enemy.index()), side));
        }
        Ok(claims)
    }
}
