//! Whether a game was played by the event's rules, on its mission and with the registered lists.

use provost_engine::{ArmySheets, key};

use crate::played::Replayed;
use crate::roll::folded;
use crate::{Gravity, Setup};

impl Setup {
    /// The game's armies as the event's ruleset leaves them, or else its own.
    pub(super) fn armies(&self, played: &Replayed) -> ArmySheets {
        let own = played.game.ruleset();
        let due = self.open_ruleset.as_ref().filter(|due| due.game().name == own.game().name);
        played.game.army_sheets(due.unwrap_or(own))
    }

    /// How a player's army differs from their list, unless it fits one that they had in the round.
    pub(super) fn other_army(
        &self,
        id: &str,
        army: &provost_engine::ArmySheet,
        round: u32,
    ) -> Vec<String> {
        let lists = self.roll.get(id).into_iter().flat_map(|entrant| entrant.lists(round));
        lists.map(|list| list.differences(army)).min_by_key(Vec::len).unwrap_or_default()
    }

    pub(super) fn other_mission(&self, played: &Replayed, round: u32) -> Option<String> {
        let (own, due) = (played.meta("mission").last()?, self.plan.mission(round)?);
        let plain = |name| key(name).trim_start_matches("the").to_owned();
        (plain(own) != plain(due))
            .then(|| format!("the game's mission is {own}, and the round's is {due}"))
    }

    /// The rules of its armies that a game was sealed without, as by an older build.
    pub(super) fn missing_rules(&self, played: &Replayed) -> Option<(Gravity, String)> {
        let mut missing = played.game.ruleset().lacking(&played.audit.replay.rules_met);
        missing
            .retain(|id| self.ruleset.as_ref().is_none_or(|due| due.revision_name(id).is_some()));
        let message = format!(
            "the game was sealed without {}, which it leaves unchecked",
            missing.join(", ")
        );
        (!missing.is_empty()).then_some((Gravity::Warning, message))
    }

    pub(super) fn other_rules(&self, played: &Replayed) -> Option<(Gravity, String)> {
        let (own, mut changes) = (played.game.ruleset(), played.game.ruleset().differences());
        changes.extend(
            played
                .closes_its_own_ruleset()
                .then(|| "the log picks which rules it knows".to_owned()),
        );
        let Some(due) = &self.ruleset else {
            let how = format!("the game changes {}: {}", own.base(), changes.join("; "));
            return (!changes.is_empty()).then_some((Gravity::Warning, how));
        };
        let only_in = |some: &[String], others: &[String], whose: &str| -> Vec<String> {
            let alone =
                some.iter().filter(|it| !others.iter().any(|other| folded(other) == folded(it)));
            alone.map(|it| format!("only in the {whose}'s, {it}")).collect()
        };
        let how = match (own.base() == due.base(), due.differences()) {
            (true, asked) => {
                let reworded = own
                    .reworded_in(due)
                    .map(|rule| format!("the house rule \"{}\" has other words", rule.name));
                [
                    only_in(&changes, &asked, "game"),
                    only_in(&asked, &changes, "event"),
                    reworded.collect(),
                ]
                .concat()
            }
            (false, _) => vec![format!("it uses {}, not {}", own.base(), due.base())],
        };
        let message = format!("the game's ruleset isn't the event's: {}", how.join("; "));
        (!how.is_empty()).then_some((Gravity::Conflict, message))
    }
}
