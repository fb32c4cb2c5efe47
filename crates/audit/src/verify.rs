//! The verdict on a game, and the findings behind it.

use std::collections::BTreeSet;
use std::fmt;

use provost_engine::{
    self as engine, Cause, Lines, Place, Remark, Replay, Revision, Rule, RuleId, Watch,
};
use provost_log::Kind;

use crate::game::Origin;
use crate::{Game, Memory, Refusal, Seeded};

/// The rule of a drift finding.
pub const DRIFT: RuleId = "log.drift";
/// The rule of a finding about seeded dice that can't be recomputed.
pub const SEEDED: RuleId = "log.seeded-dice";
/// Each other revision takes a replay. Past this, only rules that a breach names are worth one.
const MOST_WORK_TO_REPEAT: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Legal,
    /// No breach, but something is unchecked, or nothing could be checked.
    Unproven,
    /// No breach, but a person must look at something.
    Queried,
    Illegal,
    Unreadable,
    Altered,
    Truncated,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Verdict::Legal => "legal",
            Verdict::Unproven => "unproven",
            Verdict::Queried => "queried",
            Verdict::Illegal => "illegal",
            Verdict::Unreadable => "unreadable",
            Verdict::Altered => "altered",
            Verdict::Truncated => "truncated",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    Breach,
    /// A person must look.
    Query,
    Unchecked,
    Waived,
    /// This build's rules give another table than the sealing build's did.
    Drift,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FindingKind::Breach => "breach",
            FindingKind::Query => "query",
            FindingKind::Unchecked => "unchecked",
            FindingKind::Waived => "waived",
            FindingKind::Drift => "drift",
        })
    }
}

/// Something that a judge should know about one action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub kind: FindingKind,
    pub cause: Cause,
    /// The player who answers for a breach or a query, if one does.
    pub player: Option<String>,
    pub place: Place,
    /// The line of the action that it belongs to; 0 for a finding that belongs to none.
    pub action: u32,
    pub rule: RuleId,
    /// The rule's revision in force, if the ruleset lists it.
    pub revision: Option<&'static str>,
    pub involved: Vec<RuleId>,
    pub message: String,
    pub working: Vec<Remark>,
    pub notes: Vec<String>,
}

impl Finding {
    /// One that no rule of the game is behind.
    fn of_the_file(
        kind: FindingKind,
        cause: Cause,
        rule: RuleId,
        line: u32,
        action: u32,
        message: &str,
    ) -> Finding {
        let (place, message) = (Place::line(line), message.to_owned());
        let (player, involved, working, notes) = Default::default();
        Finding {
            kind,
            cause,
            player,
            place,
            action,
            rule,
            revision: None,
            involved,
            message,
            working,
            notes,
        }
    }
}

/// A game that could be replayed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// Legal, unproven, queried or illegal.
    pub verdict: Verdict,
    /// In line order.
    pub findings: Vec<Finding>,
    /// Its findings have moved to `findings`, and its warnings include the army lists'.
    pub replay: Replay,
    /// `None` if the players rolled all their own dice.
    pub seeded: Option<Seeded>,
    /// The weapons whose profiles are the built-in armoury's.
    pub armoury: Vec<&'static str>,
    unsigned_rulings: usize,
}

impl Audit {
    pub fn count(&self, kind: FindingKind) -> usize {
        self.findings.iter().filter(|it| it.kind == kind).count()
    }

    /// Whether the game is legal with no drift and no unsigned ruling.
    pub fn passes_strictly(&self) -> bool {
        self.verdict == Verdict::Legal
            && self.count(FindingKind::Drift) == 0
            && self.unsigned_rulings == 0
    }
}

impl Game {
    /// Replays the game and judges it. `watch` asks for more than the findings.
    pub fn verify(&self, watch: &Watch) -> Result<Audit, Refusal> {
        let replay =
            self.replay(&Watch { marks: watch.marks || self.has_marks(), ..watch.clone() })?;
        let mut audit = self.audit(replay, &mut Memory::default())?;
        self.try_other_readings(&mut audit);
        Ok(audit)
    }

    /// As [`Game::verify`] with the last table, judging only the actions that are new.
    /// It leaves out [`Game::try_other_readings`], which takes whole replays.
    pub fn verify_from(&self, explain: Lines, memory: &mut Memory) -> Result<Audit, Refusal> {
        let replay = self
            .study(|log| engine::replay_from(log, &self.ruleset, explain, &mut memory.bookmark))?;
        self.audit(replay, memory)
    }

    /// Says so on each breach that another revision of one rule would remove.
    pub fn try_other_readings(&self, audit: &mut Audit) {
        if audit.verdict == Verdict::Illegal {
            self.note_other_readings(&mut audit.findings, &audit.replay);
        }
    }

    /// Whether it was sealed under these rules, so that its state hashes should hold.
    fn has_marks(&self) -> bool {
        self.head().is_some() && !self.rules_replaced
    }

    fn audit(&self, mut replay: Replay, memory: &mut Memory) -> Result<Audit, Refusal> {
        replay.warnings.splice(0..0, self.warnings.iter().cloned());
        let found = std::mem::take(&mut replay.findings);
        let mut findings: Vec<Finding> = found.into_iter().map(|it| self.finding(it)).collect();
        let seeded = self.check_dice(&replay)?;
        for &(line, action, why) in seeded.iter().flat_map(|it| &it.doubts) {
            let before = findings.partition_point(|it| it.place.line <= line);
            findings.insert(
                before,
                Finding::of_the_file(
                    FindingKind::Unchecked,
                    Cause::Unseeded,
                    SEEDED,
                    line,
                    action,
                    why,
                ),
            );
        }
        findings.extend(self.unauthorised(&replay, seeded.as_ref(), memory));
        findings.sort_by_key(|finding| finding.place.line);
        let any = |kind| findings.iter().any(|it| it.kind == kind);
        let verdict = if any(FindingKind::Breach) {
            Verdict::Illegal
        } else if any(FindingKind::Query) {
            Verdict::Queried
        } else if any(FindingKind::Unchecked) || replay.checked == 0 {
            Verdict::Unproven
        } else {
            Verdict::Legal
        };
        if self.has_marks()
            && let Some(drift) = self.drift(&replay)
        {
            let before = findings.partition_point(|it| it.place.line <= drift.place.line);
            findings.insert(before, drift);
        }
        let rulings = replay.interventions.iter().filter(|it| it.judge.is_some());
        let unsigned_rulings = rulings.filter(|it| !self.is_signed(it)).count();
        let armoury = crate::armoury::supplied(&self.log, self.ruleset.game());
        Ok(Audit { verdict, findings, replay, seeded, armoury, unsigned_rulings })
    }

    fn finding(&self, found: engine::Finding) -> Finding {
        let engine::Finding {
            kind,
            cause,
            player,
            place,
            action,
            rule,
            involved,
            message,
            working,
            notes,
        } = found;
        let kind = match kind {
            engine::FindingKind::Breach => FindingKind::Breach,
            engine::FindingKind::Query => FindingKind::Query,
            engine::FindingKind::Unchecked => FindingKind::Unchecked,
            engine::FindingKind::Waived => FindingKind::Waived,
        };
        let revision = self.ruleset.revision_name(rule);
        Finding {
            kind,
            cause,
            player,
            place,
            action,
            rule,
            revision,
            involved,
            message,
            working,
            notes,
        }
    }

    fn note_other_readings(&self, findings: &mut [Finding], replay: &Replay) {
        let breaches = findings.iter().filter(|it| it.kind == FindingKind::Breach);
        let named: BTreeSet<RuleId> =
            breaches.clone().flat_map(|it| it.involved.iter().copied().chain([it.rule])).collect();
        let own_faults: BTreeSet<u32> = breaches.map(|it| it.action).collect();
        let is_met = |rule: &&Rule| {
            rule.is_always_in_play(self.ruleset.game()) || replay.rules_met.contains(&rule.id)
        };
        let rules = self.ruleset.rules().filter(|rule| rule.revisions.len() > 1).filter(is_met);
        let is_cheap = replay.work <= MOST_WORK_TO_REPEAT;
        for rule in rules.filter(|rule| is_cheap || named.contains(rule.id)) {
            let Some(own) = self.ruleset.revision_name(rule.id) else { continue };
            for Revision { name, note, .. } in
                rule.revisions.iter().filter(|other| other.name != own)
            {
                let Some(faulted) = self.faulted_under(rule.id, name) else { continue };
                let how = if note.is_empty() { String::new() } else { format!(": {note}") };
                // After a breach of its own, the revision is judging another game.
                let until = faulted.difference(&own_faults).next().copied().unwrap_or(u32::MAX);
                let cleared = findings.iter_mut().filter(|it| {
                    it.kind == FindingKind::Breach
                        && it.action < until
                        && !faulted.contains(&it.action)
                });
                for finding in cleared {
                    let id = rule.id;
                    finding.notes.push(format!("no breach under revision `{name}` of {id}{how}"));
                }
            }
        }
    }

    /// The actions with a breach when one rule is at another revision.
    fn faulted_under(&self, rule: RuleId, revision: &str) -> Option<BTreeSet<u32>> {
        tracing::debug!(rule, revision, "trying another reading");
        let mut ruleset = self.ruleset.clone();
        ruleset.revise(rule, revision).ok()?;
        let replay = engine::replay(self.counted_log(), &ruleset, &Watch::default()).ok()?;
        let breaches = replay.findings.iter().filter(|it| it.kind == engine::FindingKind::Breach);
        Some(breaches.map(|it| it.action).collect())
    }

    /// The first sealed state hash that this build doesn't reproduce.
    fn drift(&self, replay: &Replay) -> Option<Finding> {
        let Origin::Sealed { marks, .. } = &self.origin else { return None };
        let mut ours = replay.marks.clone();
        ours.sort_by_key(|it| it.events);
        // Later ones were taken with lines that don't count.
        let intact = self.authority.intact.unwrap_or(usize::MAX);
        let mark = marks.iter().filter(|sealed| sealed.events <= intact).find(|sealed| {
            let from = ours.partition_point(|it| it.events < sealed.events);
            let partners = ours[from..].iter().take_while(|it| it.events == sealed.events);
            let mut partners = partners.filter(|it| it.scheme == sealed.scheme).peekable();
            partners.peek().is_some() && partners.all(|it| it.hash != sealed.hash)
        })?;
        let last = self.log.events().take(mark.events).rfind(|it| it.kind == Kind::Action);
        let action = last.map_or(0, |it| it.line);
        let message = "by here, the table differs from the one that was sealed";
        let note = "the file is intact; the build that sealed it applied some rule differently";
        let drift = Finding::of_the_file(
            FindingKind::Drift,
            Cause::Drift,
            DRIFT,
            action.max(1),
            action,
            message,
        );
        Some(Finding { notes: vec![note.to_owned()], ..drift })
    }
}
