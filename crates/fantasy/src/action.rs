//! Reading an action's words.

use provost_engine::{Inches, ModelId, Phrase, Problem, UnitId, WeaponId};

use crate::Fantasy;

pub const VERBS: &[&str] = &[
    "deploy",
    "move",
    "march",
    "reform",
    "charge",
    "stand-and-shoot",
    "shoot",
    "fight",
    "breathe",
    "stomp",
    "resolve",
    "check",
    "pursue",
    "overrun",
    "restrain",
    "flee",
    "rally",
    "cast",
];

pub enum Action {
    Deploy(UnitId),
    Move(UnitId, Option<Inches>),
    March(UnitId, Option<Inches>),
    Reform(UnitId),
    Charge(UnitId, UnitId),
    Shoot(Attack),
    Fight(Attack),
    Breathe(Attack),
    Stomp(Attack),
    Resolve(UnitId),
    Break(UnitId),
    Panic(UnitId),
    /// With no quarry, an overrun.
    Pursue(UnitId, Option<UnitId>),
    Restrain(UnitId),
    Flee(UnitId),
    Rally(UnitId),
    /// The units that the spell is cast at.
    Cast(Vec<UnitId>),
}

pub struct Attack {
    pub unit: UnitId,
    /// The one model that attacks, if it is named or alone.
    pub model: Option<ModelId>,
    pub target: UnitId,
    /// The model that is picked out of a larger unit.
    pub victim: Option<ModelId>,
    pub weapon: Option<WeaponId>,
    /// How many models shoot, if the log says.
    pub count: Option<i32>,
    pub is_reaction: bool,
}

impl Fantasy {
    pub(crate) fn read_action(
        &self,
        verb: &str,
        words: &mut Phrase,
    ) -> Result<Option<Action>, Problem> {
        let at = |words: &mut Phrase| words.expect("at").and_then(|()| words.unit());
        let action = match verb {
            "deploy" => Action::Deploy(words.unit()?),
            "move" => Action::Move(words.unit()?, words.inches()?),
            "march" => Action::March(words.unit()?, words.inches()?),
            "reform" => Action::Reform(words.unit()?),
            "charge" => Action::Charge(words.unit()?, at(words)?),
            "shoot" | "stand-and-shoot" | "fight" | "breathe" | "stomp" => {
                self.read_attack(verb, words)?
            }
            "resolve" => Action::Resolve(words.unit()?),
            "check" => {
                let unit = words.unit()?;
                [Action::Panic, Action::Break][words.choice(&["panic", "break"])?](unit)
            }
            "pursue" => Action::Pursue(words.unit()?, Some(at(words)?)),
            "overrun" => Action::Pursue(words.unit()?, None),
            "restrain" => Action::Restrain(words.unit()?),
            "flee" => Action::Flee(words.unit()?),
            "rally" => {
                let unit = words.unit()?;
                words.eat("fleeing");
                Action::Rally(unit)
            }
            "cast" => Action::Cast(spell_targets(words)?),
            _ => return Ok(None),
        };
        words.end().map(|()| Some(action))
    }

    fn read_attack(&self, verb: &str, words: &mut Phrase) -> Result<Action, Problem> {
        let mut subject = words.clone();
        let (unit, index) = words.piece()?;
        let index = index.or((self[unit].size() == 1).then_some(0));
        words.expect("at")?;
        let (target, victim) = words.piece()?;
        let victim = victim.filter(|_| self[target].size() > 1);
        let picked_out = victim.map(|_| words.last_place());
        let mut attack = Attack {
            unit,
            model: index.map(|index| ModelId { unit, index }),
            target,
            victim: victim.map(|index| ModelId { unit: target, index }),
            weapon: None,
            count: None,
            is_reaction: verb == "stand-and-shoot",
        };
        if verb != "stomp" && (verb != "fight" || !words.is_done()) {
            words.expect("with")?;
            attack.count = if verb.ends_with("shoot") { words.count()? } else { None };
            attack.weapon = Some(words.weapon_profile(unit)?.profiles[0]);
        }
        let breathes = verb == "breathe" || attack.weapon.is_some_and(|it| self[it].is_breath());
        if breathes || verb == "stomp" {
            // As a reaction a breath is a breach, whichever model it came from.
            attack.model = match attack.is_reaction {
                true => attack.model.or(Some(ModelId { unit, index: 0 })),
                false => Some(subject.model()?),
            };
            if let Some(place) = picked_out {
                return Err(Problem::new(place, "automatic hits fall on a unit, not on one model"));
            }
        }
        Ok(match verb {
            _ if breathes => Action::Breathe(attack),
            "stomp" => Action::Stomp(attack),
            "fight" => Action::Fight(attack),
            _ => Action::Shoot(attack),
        })
    }
}

/// A spell's line is free text, in which the units after `at` or `on` are its targets.
fn spell_targets(words: &mut Phrase) -> Result<Vec<UnitId>, Problem> {
    let (mut targets, mut aimed) = (Vec::new(), false);
    while !words.is_done() {
        if aimed && words.at_piece() {
            targets.push(words.piece()?.0);
        } else {
            aimed |= matches!(words.word(), Some("at" | "on"));
        }
    }
    Ok(targets)
}
