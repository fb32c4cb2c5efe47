//! Bringing in the lists that `army` lines name.

use std::collections::BTreeMap;

use provost_engine::{Place, Problem, nearest};
use provost_log::limits;
use provost_roster::{ARMY_BYTES, Army};

use crate::files::{beside, file_name};
use crate::load::Loader;
use crate::setup::{self, Replacement, SetupLine, unquoted};

impl Loader<'_> {
    /// `game` is `None` when the `game` line failed; the lists are still read for their errors.
    pub fn armies(&mut self, game: Option<&str>) {
        let mut lines = setup::lines(self.log, "army").peekable();
        if lines.peek().is_none() {
            return;
        }
        let declared = setup::lines(self.log, "player");
        let players: Vec<String> = declared
            .filter_map(|it| Some(it.words.get(1)?.to_lowercase()))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut given = BTreeMap::new();
        for line in lines {
            let player = line.words.get(1).map(|it| it.to_lowercase()).unwrap_or_default();
            let loaded = self
                .check_line(&line, &player, &players, &mut given)
                .and_then(|()| if players.is_empty() { self.player(&line) } else { Ok(()) })
                .and_then(|()| self.army(&line, game));
            if let Err(problem) = loaded {
                self.lost.army(&player);
                self.report(problem);
            }
        }
    }

    fn check_line(
        &mut self,
        line: &SetupLine,
        player: &str,
        players: &[String],
        given: &mut BTreeMap<String, u32>,
    ) -> Result<(), Problem> {
        let known = || players.iter().take(limits::PLAYERS.most).map(String::as_str);
        if line.words.len() < 3 || player.starts_with('"') || line.words[2] == ":" {
            known().for_each(|player| self.lost.army(player));
            return Err(Problem::new(Place::line(line.line), "write `army PLAYER \"FILE\"`"));
        }
        if !players.is_empty() && players.binary_search_by(|it| it.as_str().cmp(player)).is_err() {
            let help = match nearest(player, known()) {
                Some(meant) => {
                    self.lost.army(meant);
                    format!("did you mean `{meant}`?")
                }
                None => format!("add the line `player {player}`"),
            };
            let message = format!("there is no player `{player}`");
            return Err(Problem::new(line.word(1), message).help(help));
        }
        if let Some(first) = given.get(player) {
            let message = format!("{player} already has an army, from line {first}");
            let help = "put all of a player's forces in one list, or add `unit` lines";
            return Err(Problem::new(line.word(1), message).help(help));
        }
        given.insert(player.to_owned(), line.line);
        limits::PLAYERS.check(given.len()).map_err(|it| Problem::new(line.word(1), it.to_string()))
    }

    /// A log with no `player` line takes its players from its `army` lines.
    fn player(&mut self, line: &SetupLine) -> Result<(), Problem> {
        let declared = self.embed(line.line, &[format!("player {}", line.words[1])]);
        declared.map_err(|message| Problem::new(line.word(1), format!("this name {message}")))
    }

    fn army(&mut self, line: &SetupLine, game: Option<&str>) -> Result<(), Problem> {
        let (player, written) = (line.words[1], self.named_file(line, 2));
        let (path, name) = (beside(self.path, &written), file_name(&written));
        let fault = |message: String| Problem::new(line.rest(2), message);
        let bytes = self.files.read(&path, ARMY_BYTES).map_err(|error| {
            fault(format!("can't read the army list {}: {error}", path.display()))
                .help("a path is taken from the log's own folder")
        })?;
        let roster = provost_roster::read(&bytes).map_err(|it| fault(format!("{name}: {it}")))?;
        if let Some(game) = game.filter(|&game| game != roster.game()) {
            let other = roster.game();
            return Err(fault(format!("{name} is a {other} list, and this is a {game} game")));
        }
        let army = roster.army(player, &self.weapons());
        let army = army.map_err(|it| fault(format!("{name}: {it}")))?;
        self.embed(line.line, &army.lines).map_err(|message| fault(format!("{name} {message}")))?;
        tracing::debug!(path = ?path, units = army.units.len(), "read an army list");
        self.warnings.extend(warnings(&army).map(|it| format!("{name}: {it}")));
        let comment = format!("army {player} \"{name}\"");
        self.edits.replaced.insert(line.line, Replacement { words: Vec::new(), comment });
        Ok(())
    }

    /// Adds set-up lines on behalf of one of the log's.
    pub fn embed(&mut self, line: u32, lines: &[String]) -> Result<(), String> {
        let (events, errors) = provost_notation::parse(&lines.join("\n"));
        if let Some(error) = errors.first() {
            return Err(format!("gives a line that can't be read: {error}"));
        }
        for event in events.events() {
            let words = setup::words(&events, event).map(str::to_owned).collect();
            self.edits.embedded.push((line, words));
        }
        Ok(())
    }

    /// The name and printed name of each weapon that the log itself defines.
    pub fn weapons(&self) -> Vec<(&str, &str)> {
        let named = setup::lines(self.log, "weapon").filter_map(|line| match line.words[1..] {
            [name, printed, ..] if printed.starts_with('"') => Some((name, unquoted(printed))),
            [name, ..] => Some((name, name)),
            [] => None,
        });
        named.collect()
    }
}

pub(crate) fn warnings(army: &Army) -> impl Iterator<Item = String> {
    let missing = (!army.missing_weapons.is_empty()).then(|| {
        let names = army.missing_weapons.join(", ");
        format!("no profile for {names}; an attack with one is unchecked")
    });
    army.warnings.iter().cloned().chain(missing)
}
