//! Each action's findings, and what the judges' rulings make of them.

use provost_log::Log;

use super::agreement::{Agreements, Heard};
use super::bookmark;
use crate::muster::{Muster, PlayerId};
use crate::play::Part;
use crate::problem::{Place, Problem};
use crate::report::{Cause, Finding, FindingKind, Intervention, PlayedAction, Replay};
use crate::rule::RuleId;
use crate::script::{Act, Decision, Ruling, Script};
use crate::table::{Layout, Table};

/// The rule of a finding about a change that nobody had the authority to make.
pub const AUTHORITY: RuleId = "log.authority";

#[derive(Default)]
struct Page {
    /// The table's moment before the action.
    moment: usize,
    findings: Vec<Finding>,
    trusted: usize,
    taken_back: bool,
    /// The `resume` entries that go on with it.
    resumed_by: Vec<usize>,
}

pub(super) struct Ledger<'a, A> {
    muster: &'a Muster,
    layout: &'a Layout,
    script: &'a Script<A>,
    log: &'a Log,
    pages: Vec<Page>,
    /// The actions that stand, in order; rulings are never among them.
    standing: Vec<usize>,
    /// Each player's penalties, and those of them that came after the result.
    penalties: Vec<(i32, i32)>,
    result: Option<usize>,
    interventions: Vec<Intervention>,
    agreements: Agreements,
    taken_back: Vec<(u32, u32)>,
    warnings: Vec<String>,
}

impl<'a, A> Ledger<'a, A> {
    pub fn new(
        muster: &'a Muster,
        layout: &'a Layout,
        script: &'a Script<A>,
        log: &'a Log,
    ) -> Self {
        Ledger {
            muster,
            layout,
            script,
            log,
            pages: Vec::with_capacity(script.entries.len()),
            standing: Vec::with_capacity(script.entries.len()),
            penalties: vec![(0, 0); muster.players().len()],
            result: None,
            interventions: script.corrections.clone(),
            agreements: Agreements::default(),
            taken_back: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn open(&mut self, index: usize, moment: usize) {
        let entry = &self.script.entries[index];
        self.pages.push(Page { moment, ..Page::default() });
        if let Some(resumed) = entry.resumes {
            self.pages[resumed].resumed_by.push(index);
        }
        if matches!(entry.act, Act::Result(_)) {
            self.result = Some(index);
            self.penalties.iter_mut().for_each(|(_, after)| *after = 0);
        }
        if !matches!(entry.act, Act::Ruling(_)) {
            self.standing.push(index);
        }
    }

    pub fn record(&mut self, index: usize, findings: Vec<Finding>) {
        self.pages[index].findings = findings;
    }

    pub fn trust(&mut self, index: usize, facts: usize) {
        self.pages[index].trusted = facts;
    }

    /// An action's findings and its facts on trust, before any later ruling.
    pub fn recorded(&self, index: usize) -> (Vec<Finding>, usize) {
        (self.pages[index].findings.clone(), self.pages[index].trusted)
    }

    /// Enters an action that an earlier replay judged.
    pub fn recall(&mut self, index: usize, page: &bookmark::Page) {
        self.open(index, page.moments[0]);
        if let Act::Ruling(ruling) = &self.script.entries[index].act {
            // It has had its effect on the real table, and was no problem then.
            let _ = self.rule(index, ruling, &mut Table::new(self.layout));
        } else {
            self.record(index, page.findings.clone());
            self.trust(index, page.trusted);
        }
    }

    /// Applies a ruling. For a rewind, gives the first action that it takes back.
    pub fn rule(
        &mut self,
        index: usize,
        ruling: &Ruling,
        table: &mut Table,
    ) -> Result<Option<usize>, Problem> {
        let (line, mut back_to) = (self.script.entries[index].header.line, None);
        let (judge, is_penalty) =
            (ruling.by.join(" and "), matches!(ruling.decision, Decision::Penalty(..)));
        let target = if is_penalty { None } else { Some(self.target(index, ruling)?) };
        let counts = !self.log.is_annulled(line) && self.has_authority(index, ruling, target);
        let text = match (&ruling.decision, target) {
            (Decision::Penalty(player, points), _) if counts => {
                let (all, after) = &mut self.penalties[player.index()];
                (*all, *after) = (all.saturating_add(*points), after.saturating_add(*points));
                crate::say!("{} loses {}", *player, crate::Arg::Count(*points, "victory point"))
                    .render(self.muster)
            }
            (Decision::Stand(rule), Some(target)) if counts => {
                let at = self.script.entries[target].header.line;
                if self.let_stand(target, rule.as_deref(), &judge, at > line) == 0 {
                    self.warnings.push(format!(
                        "the ruling on line {line} finds no such breach on line {at}"
                    ));
                }
                format!("the action on line {at} stands")
            }
            (Decision::Rewind, Some(target)) if counts => {
                if self.pages[target].taken_back {
                    return Err(Problem::new(
                        Place::line(line),
                        "that action is already taken back",
                    ));
                }
                self.take_back(target, &judge, line);
                back_to = Some(target);
                table.undo_to(self.pages[target].moment);
                format!("play returns to before line {}", self.script.entries[target].header.line)
            }
            _ => "it has no effect by itself".to_owned(),
        };
        // A penalty outlasts any rewind.
        for (cell, (all, _)) in self.layout.common.penalties.iter().zip(&self.penalties) {
            table.put(cell.at, *all);
        }
        let text = if ruling.why.is_empty() { text } else { format!("{text}: {}", ruling.why) };
        self.interventions.push(Intervention { line, judge: Some(judge), replaced: None, text });
        Ok(back_to)
    }

    /// A ruling that lacks it is a query, until the other players say the same.
    fn has_authority(&mut self, index: usize, ruling: &Ruling, target: Option<usize>) -> bool {
        match self.agreements.hear(self.muster, index, ruling, target) {
            Heard::Counts(earlier) => {
                earlier.into_iter().for_each(|entry| self.pages[entry].findings.clear());
                true
            }
            Heard::OneSided(player) => {
                self.pages[index].findings = vec![self.one_sided(index, player)];
                false
            }
        }
    }

    fn one_sided(&self, index: usize, player: PlayerId) -> Finding {
        let (line, name) = (self.script.entries[index].header.line, &self.muster[player].name);
        let everyone: Vec<&str> = self.muster.players().map(|id| &*self.muster[id].name).collect();
        let everyone = everyone.join(" and ");
        Finding {
            kind: FindingKind::Query,
            cause: Cause::Unauthorised,
            player: Some(name.clone()),
            place: Place::line(line),
            action: line,
            rule: AUTHORITY,
            involved: Vec::new(),
            message: format!("who else agreed to this ruling? {name} plays in this game"),
            working: Vec::new(),
            notes: vec![format!("it has no effect unless it is by a judge, or `by {everyone}`")],
        }
    }

    fn target(&self, index: usize, ruling: &Ruling) -> Result<usize, Problem> {
        let entries = &self.script.entries;
        let target = ruling.target.or(self.standing.last().copied());
        let target = target.filter(|&it| it < index && !matches!(entries[it].act, Act::Ruling(_)));
        let place = Place::line(entries[index].header.line);
        let target =
            target.ok_or(Problem::new(place, "a ruling needs an earlier action of play"))?;
        Ok(entries[target].resumes.unwrap_or(target))
    }

    /// Waives an action's breaches, or one rule's, and gives their number. If the action was
    /// corrected after the ruling, the judge never saw them, and they are queries.
    fn let_stand(
        &mut self,
        target: usize,
        rule: Option<&str>,
        judge: &str,
        is_corrected: bool,
    ) -> usize {
        let names =
            |id: &str, name: &str| id == name || id.split_once('.').is_some_and(|it| it.1 == name);
        let pages = [vec![target], self.pages[target].resumed_by.clone()].concat();
        let mut waived = 0;
        // A rule that is only involved will do, if no breach is of that very rule.
        for loosely in [false, true] {
            for &page in pages.iter().filter(|_| waived == 0).collect::<Vec<_>>() {
                for finding in &mut self.pages[page].findings {
                    let is_named = |name: &str| {
                        names(finding.rule, name)
                            || loosely && finding.involved.iter().any(|it| names(it, name))
                    };
                    if is_fault(finding) && rule.is_none_or(is_named) {
                        if is_corrected {
                            (finding.kind, finding.cause) =
                                (FindingKind::Query, Cause::Unauthorised);
                            let note = format!(
                                "{judge} let the action stand before it was corrected: does it still?"
                            );
                            finding.notes.push(note);
                        } else {
                            waive(finding, format!("{judge} ruled that it stands"));
                        }
                        waived += 1;
                    }
                }
            }
        }
        waived
    }

    fn take_back(&mut self, target: usize, judge: &str, line: u32) {
        while let Some(index) = self.standing.pop_if(|index| *index >= target) {
            self.taken_back.push((self.script.entries[index].header.line, line));
            let page = &mut self.pages[index];
            page.taken_back = true;
            page.findings.retain(|finding| finding.kind != FindingKind::Unchecked);
            for finding in page.findings.iter_mut().filter(|finding| is_fault(finding)) {
                waive(finding, format!("{judge} had it taken back"));
            }
        }
    }

    pub fn close(mut self, replay: &mut Replay) {
        for &index in &self.standing {
            let (entry, page) = (&self.script.entries[index], &self.pages[index]);
            replay.trusted += page.trusted;
            if let Act::End(Some(player)) = entry.act {
                replay.conceded.get_or_insert_with(|| self.muster[player].name.clone());
            }
            let is_play = entry.act.is_play();
            if is_play && !entry.is_boundary && entry.header.part != Part::Rest {
                let parts = [&index].into_iter().chain(&page.resumed_by);
                let mut findings = parts.flat_map(|&part| &self.pages[part].findings);
                replay.actions += 1;
                let open = [FindingKind::Query, FindingKind::Unchecked];
                let unchecked =
                    findings.find(|it| open.contains(&it.kind)).map(|it| it.cause.clone());
                replay.checked += usize::from(unchecked.is_none());
                let line = entry.header.line;
                replay.played.push(PlayedAction { line, kind: entry.header.kind(), unchecked });
            }
        }
        if let Some(index) = self.result.filter(|&index| !self.pages[index].taken_back)
            && let Act::Result(scores) = &self.script.entries[index].act
        {
            for &(player, score) in scores {
                let score = score.saturating_sub(self.penalties[player.index()].1);
                replay.result.push((self.muster[player].name.clone(), score));
            }
        }
        replay.findings = self.pages.into_iter().flat_map(|page| page.findings).collect();
        replay.findings.sort_by_key(|finding| finding.place.line);
        self.interventions.sort_by_key(|it| it.line);
        replay.taken_back = self.taken_back;
        (replay.interventions, replay.warnings) = (self.interventions, self.warnings);
    }
}

/// A ruling answers a query as it does a breach.
fn is_fault(finding: &Finding) -> bool {
    matches!(finding.kind, FindingKind::Breach | FindingKind::Query)
}

fn waive(finding: &mut Finding, note: String) {
    finding.kind = FindingKind::Waived;
    finding.notes.push(note);
}
