//! Reading a detail's labels and values.

use provost_log::limits;

use crate::evidence::{Body, Detail, Die, Evidence, Face, Key, Shape, Subject, Value};
use crate::game::Game;
use crate::muster::Muster;
use crate::number;
use crate::phrase::Phrase;
use crate::positions;
use crate::problem::{Place, Problem};

/// Reads the labels up to the colon. `None` if one of them is neither a name nor the game's.
pub(super) fn read_labels<G: Game>(
    game: &G,
    muster: &Muster,
    words: &mut Phrase,
) -> Result<Option<(Subject, u32)>, Problem> {
    let (mut subject, mut labels) = (Subject::Nobody, 0);
    while !words.eat(":") {
        let Some(word) = words.peek() else { return Err(words.expected("`:`")) };
        if let Some(bit) = (!words.at_piece()).then(|| game.label(word)).flatten() {
            labels |= bit;
            words.word();
        } else if word == "," {
            words.word();
        } else if subject != Subject::Nobody {
            return Ok(None);
        } else if words.at_piece() {
            subject = Subject::Unit(words.piece()?.0);
        } else if muster.names.players.contains_key(muster.names.unalias(word)) {
            subject = Subject::Player(words.player()?);
        } else {
            return Ok(None);
        }
    }
    Ok(Some((subject, labels)))
}

impl Evidence {
    /// Reads the values after the colon and keeps the detail.
    pub(super) fn read(
        &mut self,
        key: &'static Key,
        (subject, labels): (Subject, u32),
        section: usize,
        mut words: Phrase,
    ) -> Result<(), Problem> {
        // A key with nothing after it is a blank that nobody filled in.
        if words.is_done() {
            return Ok(());
        }
        let (place, mut on_target) = (words.rest_place(), false);
        let body = match key.shape {
            Shape::Dice(die) => self.read_pool(die, words)?,
            Shape::Scatter if words.peek().is_some_and(number::is_none) => Body::NotRolled,
            Shape::Scatter => {
                on_target = words.choice(&["hit", "arrow"])? == 0;
                self.read_pool(&crate::D6, words)?
            }
            _ => {
                let start = self.values.len() as u32;
                self.read_values(&key.shape, words)?;
                Body::Values(start..self.values.len() as u32)
            }
        };
        self.details.push(Detail { key, subject, labels, section, place, body, on_target });
        Ok(())
    }

    fn read_values(&mut self, shape: &Shape, mut words: Phrase) -> Result<(), Problem> {
        let is_none = words.peek().is_some_and(number::is_none);
        let one = match shape {
            Shape::Length => {
                let length = words.inches()?;
                Value::Length(length.ok_or_else(|| words.expected("a length in inches"))?)
            }
            Shape::Bearing => positions::read::bearing(&mut words)?,
            Shape::YesNo => {
                let index = words.choice(&["no", "yes", "n", "y", "false", "true", "none"]);
                Value::Number(index.map_err(|_| words.expected("`yes` or `no`"))? as i32 % 2)
            }
            Shape::Choice(choices) => {
                let index = words.choice(choices)?;
                // A rule may be named with its brackets, as in `select: Breaching (4+)`.
                if words.peek().is_some_and(|word| word.starts_with('(')) {
                    words.word();
                }
                Value::Number(index as i32)
            }
            Shape::Target => {
                let need = words.peek().and_then(number::target).filter(|it| (2..=6).contains(it));
                let need = need.or(is_none.then_some(7));
                let need = need.ok_or_else(|| words.expected("2+ to 6+, or `none`"))?;
                words.word();
                Value::Number(need)
            }
            _ if is_none && !words.at_piece() => {
                words.word();
                self.values.extend(matches!(shape, Shape::Numbers).then_some(Value::Number(0)));
                return words.end();
            }
            _ => return self.read_list(shape, words),
        };
        self.values.push(one);
        words.end()
    }

    fn read_list(&mut self, shape: &Shape, mut words: Phrase) -> Result<(), Problem> {
        while !words.is_done() {
            if [",", "[", "]", "and"].iter().any(|word| words.eat(word)) {
                continue;
            }
            self.values.push(match shape {
                Shape::Models => Value::Model(words.model()?),
                Shape::Points => positions::read::point(&mut words)?,
                Shape::Units => Value::Unit(words.unit()?),
                Shape::Shares => Value::Share(words.unit()?, words.number()?),
                _ => Value::Number(words.number()?),
            });
        }
        Ok(())
    }

    fn read_pool(&mut self, die: &Die, mut words: Phrase) -> Result<Body, Problem> {
        if let Some(faces) = self.read_numerals(die, &words) {
            return Ok(faces);
        }
        let place = words.rest_place();
        if words.peek().is_some_and(number::is_none) {
            words.word();
            return words.end().map(|()| Body::NotRolled);
        }
        if let Some(count) = read_count(words.clone())? {
            return Ok(count);
        }
        let start = self.faces.len();
        let mut lone = words.clone();
        let lone = lone.word().filter(|_| lone.is_done()).and_then(number::count);
        while let Some(word) = words.word() {
            let place = words.last_place();
            if let Err(bad) = self.read_faces(die, word, place.from) {
                // A lone number may yet be a count or a total.
                if lone.is_none_or(|it| it as usize > limits::POOL_DICE.most) {
                    return Err(no_such_face(die, bad, place));
                }
                self.faces.truncate(start);
            }
        }
        limits::POOL_DICE.check(self.faces.len() - start).map_err(|it| Problem::past(place, it))?;
        Ok(Body::Faces { faces: start as u32..self.faces.len() as u32, lone })
    }

    /// The usual pool, with a word for each face, which needs no look at its text.
    fn read_numerals(&mut self, die: &Die, words: &Phrase) -> Option<Body> {
        let (start, mut last) = (self.faces.len(), 0);
        limits::POOL_DICE.check(words.numerals().len()).ok()?;
        for (word, numeral) in words.numerals() {
            let Some(&face) = die.numerals.get(usize::from(numeral).wrapping_sub(1)) else {
                self.faces.truncate(start);
                return None;
            };
            self.faces.push(Face { face, rerolls: 0, first: 0, word: word as u16 });
            last = numeral;
        }
        let lone = (self.faces.len() == start + 1).then_some(last.into());
        Some(Body::Faces { faces: start as u32..self.faces.len() as u32, lone })
    }

    /// Fails with the text that isn't a face.
    fn read_faces<'w>(&mut self, die: &Die, text: &'w str, word: u16) -> Result<(), &'w str> {
        let face = |text: &'w str| match text.as_bytes() {
            [b'?'] => Ok(0),
            &[digit @ b'1'..=b'9'] => {
                die.numerals.get(usize::from(digit - b'1')).copied().ok_or(text)
            }
            _ => die.names.iter().find(|it| it.0 == text).map(|it| it.1).ok_or(text),
        };
        let plain = |face: u8| Face { face, rerolls: 0, first: 0, word };
        if let Ok(face) = face(text) {
            self.faces.push(plain(face));
        } else if let Some((first, rest)) = text.split_once('>') {
            let mut die = Face { first: face(first)?, ..plain(0) };
            for next in rest.split('>') {
                (die.face, die.rerolls) = (face(next)?, die.rerolls.saturating_add(1));
            }
            self.faces.push(die);
        } else if text.bytes().all(|it| it.is_ascii_digit() || it == b'?') {
            for at in 0..text.len() {
                self.faces.push(plain(face(&text[at..=at])?));
            }
        } else if !matches!(text, "," | "[" | "]" | "+") {
            return Err(text);
        }
        Ok(())
    }
}

/// Reads `12 of 20` or `3 failed of 10`.
fn read_count(mut words: Phrase) -> Result<Option<Body>, Problem> {
    let place = words.rest_place();
    let mut ahead = words.clone();
    ahead.word();
    let failed = ["failed", "fail", "fails", "missed", "misses"].iter().any(|it| ahead.eat(it));
    let _ = failed || ["passed", "saved", "hit", "hits", "wounds"].iter().any(|it| ahead.eat(it));
    ahead.eat("out");
    if !ahead.eat("of") {
        return Ok(None);
    }
    let (some, of) = (words.number()?, ahead.number()?);
    ahead.end()?;
    limits::POOL_DICE.check(of as usize).map_err(|it| Problem::past(place, it))?;
    if some > of {
        return Err(Problem::new(place, format!("{some} is more than the {of} rolled")));
    }
    Ok(Some(Body::Count { passed: if failed { of - some } else { some }, of }))
}

fn no_such_face(die: &Die, text: &str, place: Place) -> Problem {
    let names: String = die.names.iter().map(|(name, _)| format!(", `{name}`")).collect();
    let most = die.numerals.len();
    Problem::new(place, format!("this die has no face `{text}`"))
        .help(format!("write faces (1 to {most}{names}, or `?`), or a count as in `7 of 12`"))
}
