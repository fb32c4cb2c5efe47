//! Checking that a sealed game belongs in an event: its name, its rules and its signatures.

use provost_engine::Ruleset;
use provost_log::Signers;

use crate::played::Replayed;
use crate::roll::{Roll, folded};
use crate::{Finding, GameFile, Gravity, Pairing, Side};

/// What the event asks of every game.
pub(crate) struct Terms<'a> {
    pub name: &'a str,
    pub ruleset: Option<&'a Ruleset>,
    pub judges: &'a Roll,
}

impl Terms<'_> {
    /// The name of another event that the game says it is from.
    pub fn other_event<'g>(&self, game: &'g Replayed) -> Option<&'g str> {
        game.meta("event").find(|it| folded(it) != folded(self.name))
    }

    /// The game as a pairing, with its players' ids. Adds what is wrong with it to `found`.
    pub fn admit(
        &self,
        mut played: Replayed,
        round: u32,
        roll: &mut Roll,
        found: &mut Vec<Finding>,
    ) -> Result<(Pairing, Replayed), String> {
        let names: Vec<String> = played.game.players().into_iter().map(str::to_owned).collect();
        let ids = names.iter().map(|it| roll.admit(it)).collect::<Result<Vec<_>, _>>()?;
        let versus = ids.join(" v ");
        let mut report = |gravity, kind, players: &[String], message: String| {
            let finding = Finding::new(gravity, kind, format!("{versus}: {message}"));
            found.push(finding.about(round, players.iter().map(String::as_str)));
        };
        let keys = ids.iter().map(|id| roll.get(id).and_then(|it| it.key.clone()));
        let players = names.iter().zip(keys).filter_map(|(name, key)| Some((name.clone(), key?)));
        let judges = self.judges.all().filter_map(|it| Some((it.id.clone(), it.key.clone()?)));
        let signers: Vec<_> = players.chain(judges).collect();
        played.game = played.game.with_signers(&signers.iter().cloned().collect::<Signers>());

        let mut signed = Vec::new();
        for (name, id) in names.iter().zip(&ids) {
            if played.is_signed_by(name) {
                signed.push(id.clone());
            } else if roll.get(id).is_some_and(|it| it.key.is_some()) {
                let message = format!("{id} hasn't signed all of it with the key listed for them");
                report(Gravity::Tampered, "unsigned", std::slice::from_ref(id), message);
            }
        }
        let replay = &played.audit.replay;
        for ruling in replay.interventions.iter().filter(|it| !played.game.is_signed(it, replay)) {
            if let (Some(judge), line) = (&ruling.judge, ruling.line) {
                let message =
                    format!("{judge}'s ruling on line {line} isn't signed by a listed judge");
                report(Gravity::Warning, "unsigned-ruling", &ids, message);
            }
        }
        if played.meta("event").next().is_none() {
            let message = "the game has no `meta event` line, so it could be from any event";
            report(Gravity::Warning, "no-event", &ids, message.to_owned());
        }
        if let Some((gravity, how)) = self.other_rules(played.game.ruleset()) {
            report(gravity, "ruleset", &ids, how);
        }

        let sides = names.iter().zip(&ids).map(|(name, id)| {
            let score = replay.result.iter().find(|it| it.0 == *name).map(|it| it.1.into());
            Side::new(id.clone(), score, replay.conceded.as_ref() == Some(name))
        });
        let head = played.head();
        let game = GameFile {
            file: format!("games/round-{round}/{}-{}.replay", slug(&versus), &head[..12]),
            head,
            verdict: played.audit.verdict.to_string(),
            actions: replay.actions,
            checked: replay.checked,
            signed,
        };
        Ok((Pairing { round, sides: sides.collect(), game: Some(game) }, played))
    }

    fn other_rules(&self, own: &Ruleset) -> Option<(Gravity, String)> {
        let changes = own.differences();
        let Some(due) = self.ruleset else {
            let how = format!("the game changes {}: {}", own.base(), changes.join("; "));
            return (!changes.is_empty()).then_some((Gravity::Warning, how));
        };
        let only_in = |some: &[String], others: &[String], whose: &str| -> Vec<String> {
            let alone =
                some.iter().filter(|it| !others.iter().any(|other| folded(other) == folded(it)));
            alone.map(|it| format!("only in the {whose}'s, {it}")).collect()
        };
        let how = match (own.base() == due.base(), due.differences()) {
            (true, due) => {
                [only_in(&changes, &due, "game"), only_in(&due, &changes, "event")].concat()
            }
            (false, _) => vec![format!("it uses {}, not {}", own.base(), due.base())],
        };
        let message = format!("the game's ruleset isn't the event's: {}", how.join("; "));
        (!how.is_empty()).then_some((Gravity::Conflict, message))
    }
}

/// Part of a file's name that is safe on any system and in a link.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(48).collect()
}
