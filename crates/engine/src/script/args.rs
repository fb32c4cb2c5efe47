//! Reading the words after a verb, as its signature lays them out.

use smallvec::SmallVec;

use super::Header;
use super::scene::Scene;
use crate::muster::{Muster, PlayerId, UnitId};
use crate::phrase::{Lean, Phrase};
use crate::problem::{Place, Problem};
use crate::schema::{Args, Bearing, Named, Param, Signature, WeaponGroup, With};

pub(super) fn read<'a>(
    signature: &Signature,
    muster: &'a Muster,
    scene: &Scene,
    words: &mut Phrase,
) -> Result<Args<'a>, Problem> {
    let mut args = Args {
        muster,
        named: SmallVec::new(),
        player: PlayerId::default(),
        number: 0,
        inches: None,
        choice: 0,
        flag: false,
        rule: None,
        groups: SmallVec::new(),
        end: words.last_place(),
    };
    let left_out = scene.answered(signature, words);
    for &param in signature.params {
        if let Some(units) = left_out.filter(|_| words.is_done() || words.peek() == Some("with")) {
            match param {
                Param::Word(_) => continue,
                Param::Unit(_, bears) | Param::Piece(_, bears) => {
                    args.name((units[args.named.len().min(1)], None), bears, words);
                    let names = || args.units(0).into_iter().map(|unit| &*muster[unit].name);
                    let head = Place { from: 0, ..words.last_place() };
                    words.spell_out(head, || {
                        format!("{} {}", signature.name, names().collect::<Vec<_>>().join(" at "))
                    });
                    continue;
                }
                _ => {}
            }
        }
        if let Param::Unit(side, _)
        | Param::Model(side, _)
        | Param::Piece(side, _)
        | Param::Units(side, _)
        | Param::UnitOr(_, side, _) = param
            && !words.at_piece()
        {
            words.lean = scene.lean(signature, &args, side, words);
        }
        args.read(param, words)?;
    }
    let is_armed = signature.has_groups() && !args.groups.is_empty();
    words.end().map_err(|problem| if is_armed { problem.help(ONE_EACH) } else { problem })?;
    args.end = words.last_place();
    Ok(args)
}

const ONE_EACH: &str = "give each weapon a `fire:` or `strike:` line of its own";

impl Args<'_> {
    fn read(&mut self, param: Param, words: &mut Phrase) -> Result<(), Problem> {
        match param {
            Param::UnitOr(word, ..) if !words.at_piece() && words.eat(word) => self.flag = true,
            Param::Unit(_, bears) | Param::UnitOr(_, _, bears) => {
                self.name((words.unit()?, None), bears, words);
            }
            Param::Model(_, bears) => {
                let model = words.model()?;
                self.name((model.unit, Some(model.index)), bears, words);
            }
            Param::Piece(_, bears) => self.name(words.piece()?, bears, words),
            Param::Units(_, bears) => self.read_units(bears, words)?,
            Param::Player(_) => self.player = words.player()?,
            Param::Word(spellings) => drop(words.one_of(&[spellings])?),
            Param::Flag(word) => self.flag = words.eat(word),
            Param::ChoiceOrFirst(_) if words.is_done() => {}
            Param::Choice(choices) | Param::ChoiceOrFirst(choices) => {
                self.choice = words.one_of(choices)?;
            }
            Param::Number => self.number = words.number()?,
            Param::Inches => self.inches = words.inches()?,
            Param::Weapon => self.read_group(With { whole: true, ..With::ONE }, 0, words)?,
            Param::With(with) if words.eat("with") => self.read_group(with, 0, words)?,
            Param::With(_) => {}
            Param::Rule(bears) => self.read_rule(bears, words)?,
            Param::Text(bears) => {
                while words.word().is_some_and(|word| !matches!(word, "at" | "on")) {}
                for unit in words.units_in_text() {
                    self.name((unit, None), bears, words);
                }
            }
        }
        Ok(())
    }

    fn name(&mut self, (unit, model): (UnitId, Option<usize>), bears: Bearing, words: &Phrase) {
        self.named.push(Named { unit, model, bears, place: words.last_place() });
    }

    fn read_rule(&mut self, bears: Bearing, words: &mut Phrase) -> Result<(), Problem> {
        let _ = words.eat(":") | words.eat("uses");
        let mut name: Vec<&str> = Vec::new();
        while let Some(word) = words.written().next() {
            let mut ahead = words.clone();
            // A rule's own name may have one of these words.
            if !name.is_empty()
                && ahead.eat_any(&["on", "at", "against"])
                && ahead.written().count() == 1
                && ahead.clone().piece().is_ok()
            {
                *words = ahead;
                self.name(words.piece()?, bears, words);
                break;
            }
            name.push(crate::phrase::unquoted(word));
            words.word();
        }
        self.rule = Some(name.join(" "));
        if name.is_empty() { Err(words.expected("the name of a rule")) } else { Ok(()) }
    }

    fn read_units(&mut self, bears: Bearing, words: &mut Phrase) -> Result<(), Problem> {
        let start = self.named.len();
        loop {
            let unit = words.unit()?;
            if self.named[start..].iter().any(|named| named.unit == unit) {
                return Err(Problem::new(words.last_place(), "this unit is named twice"));
            }
            self.name((unit, None), bears, words);
            if words.is_done() {
                return Ok(());
            }
            let _ = words.eat(",") | words.eat("and");
        }
    }

    fn read_group(
        &mut self,
        with: With,
        section: usize,
        words: &mut Phrase,
    ) -> Result<(), Problem> {
        let count = if with.counted { words.count()? } else { None };
        if count.is_some_and(|count| count < with.least) {
            return Err(Problem::new(words.last_place(), "a group has at least one weapon"));
        }
        let bearer = self.unit(with.of);
        let weapon = match () {
            () if with.melee && !words.at_weapon() && words.eat("unarmed") => None,
            () if with.whole => Some(words.weapon(bearer)?),
            () => Some(words.weapon_profile(bearer)?),
        };
        words.lean = Lean { side: Some((self.muster[bearer].player, false)), ..Lean::default() };
        let has_target = section > 0 && with.counted && words.eat("at");
        let target = has_target.then(|| words.unit()).transpose()?;
        self.groups.push(WeaponGroup { section, of: with.of, count, weapon, target });
        Ok(())
    }

    /// Reads the lines that start groups of weapons.
    pub(super) fn read_groups(
        &mut self,
        signature: &Signature,
        lines: &mut [Phrase],
    ) -> Result<(), Problem> {
        let Some(first) = lines.first() else { return Ok(()) };
        let Some(&Param::With(with)) = signature.params.last().filter(|_| signature.has_groups())
        else {
            let message = format!("`{}` has no groups of weapons", signature.name);
            return Err(Problem::new(first.rest_place(), message));
        };
        for (section, words) in (1..).zip(lines) {
            self.read_group(with, section, words)?;
            words.end().map_err(|problem| problem.help(ONE_EACH))?;
        }
        Ok(())
    }

    /// Says who takes part, and with what.
    pub(super) fn fill(&self, signature: &Signature, header: &mut Header) {
        header.parties.clear();
        self.named.iter().for_each(|named| header.parties.push((named.unit, named.bears)));
        header.side = signature.params.iter().find_map(|param| match *param {
            Param::Player(bears) => Some((self.player, bears)),
            _ => None,
        });
        let has_actor = !matches!(signature.params.first(), Some(Param::Text(_)));
        if let Some((actor, bears)) = header.parties.first_mut().filter(|_| has_actor) {
            *bears = *bears | Bearing::ACTING;
            header.player = Some(self.muster[*actor].player);
        }
        header.player = header.player.or(header.side.map(|side| side.0));
        header.weapons.clear();
        for group in &self.groups {
            let bearer = self.unit(group.of);
            match &group.weapon {
                Some(name) => {
                    name.profiles.iter().for_each(|&id| header.weapons.push((bearer, Some(id))))
                }
                None => header.weapons.push((bearer, None)),
            }
            group.target.into_iter().for_each(|unit| header.parties.push((unit, signature.others)));
        }
    }
}
