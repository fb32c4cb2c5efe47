//! The findings that an organiser has seen and allowed.

use provost_audit::Diagnostic;

use crate::plan::{Exception, Plan};
use crate::roll::{Roll, folded};
use crate::{Finding, Gravity};

pub(crate) const UNSIGNED_RULING: &str = "unsigned-ruling";
/// The one kind that is about no round and no player.
pub(crate) const UNMATCHED: &str = "unmatched";

/// The rest would make the table wrong.
pub(crate) const EXCUSABLE: [&str; 20] = [
    "rematch",
    "second-bye",
    "bye-order",
    "absent",
    "after-drop",
    "missing-result",
    "override",
    "paired-otherwise",
    "score",
    "winner",
    "unsigned",
    UNSIGNED_RULING,
    "addition",
    "unauthorised",
    "no-event",
    "ruleset",
    "mission",
    "list",
    "amendment",
    UNMATCHED,
];

/// The mistakes that show before the players are known.
pub(crate) fn check(plan: &Plan) -> impl Iterator<Item = Diagnostic> {
    plan.exception.iter().filter_map(|written| {
        let Exception { kind, round, player, line, .. } = written.get_ref();
        let why = if !EXCUSABLE.contains(&kind.as_str()) {
            format!("an exception's kind is one of {}", EXCUSABLE.join(", "))
        } else if line.is_some() && kind != UNSIGNED_RULING {
            format!("only an `{UNSIGNED_RULING}` exception takes a `line`")
        } else if kind != UNMATCHED && (round.is_none() || player.is_none()) {
            "this exception needs a `round` and a `player`".to_owned()
        } else {
            return None;
        };
        Some(plan.error(written.span(), why))
    })
}

/// Turns the findings that are allowed into notes. They must be in the order of rounds.
pub(crate) fn allow(plan: &Plan, roll: &Roll, findings: &mut [Finding]) {
    // Vouching for a ruling changes its game, so it is done as the game is examined.
    let exceptions = plan.exception.iter().map(|written| written.get_ref());
    for exception in exceptions.filter(|exception| exception.kind != UNSIGNED_RULING) {
        let round = exception.round.filter(|_| exception.kind != UNMATCHED);
        let from = findings.partition_point(|finding| finding.round < round);
        let own = findings[from..].iter_mut().take_while(|finding| finding.round == round);
        own.filter(|finding| finding.kind == exception.kind && finding.gravity > Gravity::Note)
            .filter(|finding| round.is_none() || exception.is_for(&finding.players, roll))
            .for_each(|finding| exception.allow(finding));
    }
}

impl Exception {
    /// Whether its player is one of these.
    pub fn is_for(&self, players: &[String], roll: &Roll) -> bool {
        self.player.iter().any(|written| {
            let id = folded(&roll.find(written).ok().flatten().unwrap_or_else(|| written.clone()));
            players.iter().any(|player| folded(player) == id)
        })
    }
}
