//! An army list as set-up lines, and what the engine makes of them.

use provost_engine::{Ruleset, UnknownRule, Watch};

use crate::{Diagnostic, Refusal, army, games};

/// One player's army.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    pub game: &'static str,
    pub name: String,
    pub points: u32,
    /// What an `army` line would bring in.
    pub lines: Vec<String>,
    /// Each unit's name and number of models.
    pub units: Vec<(String, u32)>,
    /// The special rules in the list that the engine implements, as printed.
    pub known: Vec<String>,
    /// The rules in the list that the engine doesn't implement.
    pub unknown: Vec<UnknownRule>,
    pub warnings: Vec<String>,
    /// Lines that the engine can't read, and that have to be corrected before use.
    pub errors: Vec<Diagnostic>,
}

/// Reads an army list, of any format that an `army` line takes.
pub fn import(bytes: &[u8], player: &str) -> Result<Import, Refusal> {
    let roster = provost_roster::read(bytes).map_err(Diagnostic::new)?;
    let army = roster.army(player, &[]).map_err(Diagnostic::new)?;
    let mut import = Import {
        game: roster.game(),
        name: roster.name().to_owned(),
        points: roster.points(),
        warnings: army::warnings(&army).collect(),
        units: army.units.into_iter().map(|it| (it.name, it.models)).collect(),
        lines: army.lines,
        known: Vec::new(),
        unknown: Vec::new(),
        errors: Vec::new(),
    };
    let game = games().iter().find(|it| it.name == import.game);
    match game.and_then(|game| Ruleset::built_in(game, game.rulesets.first()?.name)) {
        Some(ruleset) => import.try_out(player, &ruleset),
        None => {
            let game = import.game;
            import.warnings.push(format!("this build has no {game} rules to check the list by"));
        }
    }
    Ok(import)
}

impl Import {
    fn try_out(&mut self, player: &str, ruleset: &Ruleset) {
        let text = format!("player {player}\n{}", self.lines.join("\n"));
        let (log, errors) = provost_notation::parse(&text);
        let mut faults: Vec<_> = errors.into_iter().map(|it| (it.line, it.message)).collect();
        match provost_engine::replay(&log, ruleset, &Watch::default()) {
            Ok(replay) => (self.known, self.unknown) = (replay.known_rules, replay.unknown_rules),
            Err(problems) => {
                faults.extend(problems.into_iter().map(|it| (it.place.line, it.message)))
            }
        }
        for (line, message) in faults {
            let line = (line as usize).checked_sub(2).and_then(|index| self.lines.get(index));
            let note = line.map(|line| format!("the list gives `{line}`"));
            self.errors.push(Diagnostic { note, ..Diagnostic::new(message) });
        }
    }
}
