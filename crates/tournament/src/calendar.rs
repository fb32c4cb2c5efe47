//! Which rounds are Swiss, and which are the stages of a cut.

use provost_log::Limit;

use crate::Finding;
use crate::plan::{MOST_IN_A_CUT, Method};
use crate::sheet::whole;

pub(crate) const ROUNDS: Limit = Limit { most: 1_000, what: "rounds" };

/// A round as someone wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Round(u32),
    /// The places left in the bracket: 2 in the final.
    Stage(u32),
}

impl When {
    /// Reads `2`, `R2`, `Round 2` or `round-2`; or `Final`, `Semi-final`, `Top 8` and the like.
    pub fn read(text: &str) -> Result<When, String> {
        let lower = text.to_lowercase();
        if let Some(stage) = stage(&lower) {
            return Ok(When::Stage(stage));
        }
        let digits = lower.strip_prefix("round").or(lower.strip_prefix('r'));
        let digits = digits.map_or(&*lower, |rest| rest.trim_start_matches([' ', '-', '_']));
        match whole(digits).and_then(|number| u32::try_from(number).ok()) {
            Some(round @ 1..) => match ROUNDS.check(round as usize) {
                Ok(()) => Ok(When::Round(round)),
                Err(limit) => Err(limit.to_string()),
            },
            _ if text.is_empty() => Err("this row has no round".to_owned()),
            _ => Err(format!(
                "`{text}` isn't a round: write a whole number from 1, or a stage such as `Final`"
            )),
        }
    }
}

fn stage(lower: &str) -> Option<u32> {
    match lower.replace([' ', '-', '_'], "").trim_end_matches('s') {
        "final" | "grandfinal" => Some(2),
        "semifinal" | "semi" | "sf" => Some(4),
        "quarterfinal" | "quarter" | "qf" => Some(8),
        other => {
            let mut prefixes = ["top", "last", "roundof"].into_iter();
            let players: u32 =
                prefixes.find_map(|prefix| other.strip_prefix(prefix))?.parse().ok()?;
            (2..=MOST_IN_A_CUT).contains(&players).then(|| players.next_power_of_two())
        }
    }
}

/// A round as people call it.
pub fn title(round: u32, stage: Option<u32>) -> String {
    match stage {
        None => format!("Round {round}"),
        Some(2) => "Final".to_owned(),
        Some(4) => "Semi-final".to_owned(),
        Some(8) => "Quarter-final".to_owned(),
        Some(places) => format!("Top {places}"),
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Calendar {
    /// The last Swiss round, if there is a cut.
    pub swiss: u32,
    /// The players in the cut; 0 for none.
    pub cut: u32,
    /// Whether `event.toml` gives the Swiss rounds. If not, only its name puts a round in the cut.
    pub is_planned: bool,
}

impl Calendar {
    /// What the plan leaves out comes from the rounds that are written down.
    pub fn of(method: &Method, written: impl Iterator<Item = When>) -> Calendar {
        let (mut last, mut widest) = (0, 0);
        for when in written {
            match when {
                When::Round(round) => last = last.max(round),
                When::Stage(places) => widest = widest.max(places),
            }
        }
        Calendar {
            swiss: method.rounds.as_ref().map_or(last, |rounds| *rounds.get_ref()),
            cut: method.cut.as_ref().map_or(widest, |cut| *cut.get_ref()),
            is_planned: method.rounds.is_some(),
        }
    }

    fn places(self) -> u32 {
        self.cut.next_power_of_two()
    }

    /// The places in the bracket, for a round of the cut.
    pub fn stage(self, round: u32) -> Option<u32> {
        let before = round.checked_sub(self.swiss + 1)?;
        self.places().checked_shr(before).filter(|&places| places > 1)
    }

    /// Has the findings about a round of the cut call it by its name.
    pub fn name_stages(self, findings: &mut [Finding]) {
        for finding in findings {
            finding.stage = finding.round.and_then(|round| self.stage(round));
        }
    }

    /// The round after which the event is over, if that is known.
    pub fn last(self) -> Option<u32> {
        (self.is_planned || self.cut > 0).then(|| self.swiss + self.places().ilog2())
    }

    pub fn number(self, when: When) -> Result<u32, String> {
        const PLAN_IT: &str = "give `rounds` and `cut` under [pairing] in event.toml";
        match when {
            When::Round(round) if self.cut == 0 || round <= self.swiss => Ok(round),
            When::Round(round) if !self.is_planned => {
                Err(format!("round {round} may be Swiss or in the cut: {PLAN_IT}"))
            }
            When::Round(round) => self
                .stage(round)
                .map(|_| round)
                .ok_or_else(|| format!("round {round} would come after the final")),
            When::Stage(places) if places <= self.places() => {
                Ok(self.swiss + 1 + (self.places() / places).ilog2())
            }
            When::Stage(places) => Err(format!(
                "the event has no {}: {PLAN_IT}",
                title(0, Some(places)).to_lowercase()
            )),
        }
    }
}
