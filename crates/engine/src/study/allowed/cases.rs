//! Playing one action again and again from the same table, each time with something changed.

use std::ops::Range;

use crate::evidence::{Detail, Evidence, Face, Value, slice};
use crate::game::Game;
use crate::muster::{Muster, PlayerId};
use crate::play::{Code, Cx, Heeded, Keep, Latitude, Mode, Pass, Run, Search};
use crate::replay::Stage;
use crate::report::StepKind;
use crate::rule::RuleId;
use crate::say::Say;
use crate::script::Header;
use crate::study::changes::owner;
use crate::study::desk;
use crate::table::{Layout, Role, Table};

/// An action's table, and the branch that the replay kept.
pub(super) struct Start {
    pub index: usize,
    table: Table,
    pub branch: Branch,
}

#[derive(Clone)]
pub(super) struct Branch {
    pub pass: Pass,
    pub latitude: Latitude,
    pub forks: Vec<(usize, usize)>,
}

impl Start {
    pub fn of(index: usize, cx: &Cx, moment: usize) -> Start {
        let Search { pass, latitude, ref forks, .. } = *cx.search;
        let branch = Branch { pass, latitude, forks: forks.clone() };
        Start { index, table: cx.table.at(moment), branch }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Step,
    /// The rules forbid it.
    Bar,
    /// It lacks or supposes something, or has the wrong dice.
    Gap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Said {
    pub kind: Kind,
    pub rule: RuleId,
    pub say: Say,
}

impl Said {
    /// Whether it is the same sentence, whatever its figures.
    pub fn is_like(&self, other: &Said) -> bool {
        (self.rule, self.say.site) == (other.rule, other.say.site)
    }
}

/// How one case went. Why a rule did nothing is left out, as it only quotes the rule.
#[derive(Clone)]
pub(super) struct Course {
    pub said: Vec<Said>,
    /// Each field that changed, with its values.
    pub changes: Vec<(u32, Vec<i32>)>,
    pub remarks: Remarks,
    pub heeded: Vec<Heeded>,
    pub forks: Vec<(usize, usize)>,
}

/// What a verdict tells of an action besides its steps and faults.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Remarks {
    /// The facts taken on trust, and the cells left unknown.
    counts: [usize; 2],
    /// Who answers for each fault.
    players: Vec<PlayerId>,
    /// Advice, and the rules that called for the action.
    words: Vec<&'static str>,
}

impl Remarks {
    fn of(run: &Run) -> Remarks {
        let hints =
            run.faults.iter().map(|fault| fault.hint).chain(run.notes.iter().map(|note| note.hint));
        let causes = run.causes.iter().copied();
        Remarks {
            counts: [run.marks.trusted, run.widened.len()],
            players: run.faults.iter().filter_map(|fault| fault.player).collect(),
            words: hints.flatten().chain(causes).collect(),
        }
    }

    pub fn text(&self) -> String {
        let numbers =
            self.counts.into_iter().chain(self.players.iter().map(|player| player.index()));
        numbers.fold(self.words.join(" "), |text, number| format!("{text} {number}"))
    }
}

pub(super) struct Cases<'a> {
    pub muster: &'a Muster,
    pub layout: &'a Layout,
    pub header: &'a Header,
    pub details: &'a [Detail],
    pub branch: Branch,
    pub run: Run,
    /// A copy of the log's, to which the cases' own dice and facts are added.
    evidence: &'a mut Evidence,
    table: Table,
    play: Box<dyn Fn(&mut Cx) + 'a>,
}

impl<'a> Cases<'a> {
    pub fn new<G: Game>(stage: &'a Stage<G>, start: Start, evidence: &'a mut Evidence) -> Self {
        let (Start { index, table, branch }, Stage { muster, layout, script, .. }) = (start, stage);
        let header = &script.entries[index].header;
        let (details, run) = (slice(&script.evidence.details, &header.details), Run::new(layout));
        let play = Box::new(move |cx: &mut Cx| _ = desk::play(stage, index, cx));
        Cases { muster, layout, header, details, branch, run, evidence, table, play }
    }

    /// Plays the action as it is logged.
    pub fn as_logged(&mut self) -> Course {
        self.course(self.details, self.branch.clone(), Keep::Limits)
    }

    /// Plays it a second time, from the table that the first left.
    pub fn repeated(&mut self) -> Course {
        self.course(self.details, self.branch.clone(), Keep::Steps);
        self.go_on(self.details, self.branch.clone(), Keep::Steps)
    }

    pub fn course(&mut self, details: &[Detail], branch: Branch, keep: Keep) -> Course {
        self.table.undo_to(0);
        self.go_on(details, branch, keep)
    }

    fn go_on(&mut self, details: &[Detail], branch: Branch, keep: Keep) -> Course {
        let Branch { pass, latitude, forks } = branch;
        let mut search =
            Search { pass, latitude, forks, keep, mode: Mode::Deriving, ..Search::default() };
        let Cases { muster, layout, header, evidence, table, run, play, .. } = self;
        let search = &mut search;
        let cx = &mut Cx { muster, layout, evidence, header, details, table, search, run };
        play(cx);
        let mut changes: Vec<(u32, Vec<i32>)> = (cx.run.touches.iter())
            .filter(|touch| cx.differs(touch))
            .map(|touch| (touch.field, layout.fields[touch.field as usize].span()))
            .map(|(field, span)| (field, cx.table.values[span].to_vec()))
            .collect();
        changes.sort();
        let forks = cx.search.forks.iter().copied().take(cx.run.marks.forks).collect();
        let (said, remarks, heeded) =
            (said(cx.run), Remarks::of(cx.run), cx.run.watched.heeded.take());
        Course { said, changes, remarks, heeded, forks }
    }

    /// Asks something of the table as it was before the action.
    pub fn before<T>(&mut self, ask: impl FnOnce(&Cx) -> T) -> T {
        self.table.undo_to(0);
        self.run.reset(self.details.len());
        let Cases { muster, layout, header, details, evidence, table, run, .. } = self;
        let search = &mut Search::default();
        ask(&Cx { muster, layout, evidence, header, details, table, search, run })
    }

    pub fn values(&self, range: &Range<u32>) -> &[Value] {
        slice(&self.evidence.values, range)
    }

    pub fn add_values(&mut self, values: &[Value]) -> Range<u32> {
        appended(&mut self.evidence.values, values.iter().copied())
    }

    pub fn add_faces(&mut self, faces: impl Iterator<Item = u8>) -> Range<u32> {
        let dice = faces.map(|face| Face { face, rerolls: 0, first: 0, word: 0 });
        appended(&mut self.evidence.faces, dice)
    }

    /// The changes that players would see or owe, or else those to the reducer's own notes.
    pub fn changes<'c>(
        &self,
        course: &'c Course,
        are_seen: bool,
    ) -> impl Iterator<Item = &'c (u32, Vec<i32>)> + use<'a, 'c> {
        let fields = &self.layout.fields;
        let is_seen = move |field: u32| fields[field as usize].role != Role::Control;
        course.changes.iter().filter(move |change| is_seen(change.0) == are_seen)
    }

    pub fn field_name(&self, field: u32) -> String {
        let field = &self.layout.fields[field as usize];
        let mut name = format!("{} {} ", owner(self.muster, field), field.name);
        field.item.into_iter().for_each(|item| item.write(self.muster, &mut name));
        name
    }

    pub fn change_text(&self, (field, values): &(u32, Vec<i32>)) -> String {
        values.iter().fold(self.field_name(*field), |text, value| format!("{text} {value}"))
    }
}

fn appended<T>(all: &mut Vec<T>, more: impl Iterator<Item = T>) -> Range<u32> {
    let start = all.len() as u32;
    all.extend(more);
    start..all.len() as u32
}

fn said(run: &Run) -> Vec<Said> {
    let mut all = Vec::with_capacity(run.steps.len() + run.faults.len() + run.notes.len());
    let mut faults = run.faults.iter().peekable();
    for index in 0..=run.steps.len() {
        let step = run.steps.get(index);
        while let Some(fault) = faults.next_if(|fault| fault.steps <= index || step.is_none()) {
            let is_of_dice = matches!(fault.code, Code::Size(_)) || fault.rule.starts_with("log.");
            let kind = if is_of_dice { Kind::Gap } else { Kind::Bar };
            all.push(Said { kind, rule: fault.rule, say: fault.say.unquoted() });
        }
        if let Some(step) = step.filter(|step| step.kind != StepKind::Idle) {
            all.push(Said { kind: Kind::Step, rule: step.rule, say: step.say });
        }
    }
    all.extend(run.notes.iter().map(|note| Said {
        kind: Kind::Gap,
        rule: note.rule,
        say: note.say,
    }));
    all
}
