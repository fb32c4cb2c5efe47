//! Telling the players what a line came to: findings, what is due next, and what is owed.

use std::collections::BTreeSet;

use provost_audit::{Finding, FindingKind, SEEDED, setup};
use provost_engine::{
    Certainty, Due, FactKind, Prompt, Reroll, Rerolled, Shape, TableView, Timing, Unsaid,
};
use provost_log::{Kind, limits};

use crate::recorder::is_play;
use crate::{Recorder, Reply};

/// What has been said already.
#[derive(Default)]
pub(crate) struct Told {
    findings: BTreeSet<(u32, String)>,
    looming: BTreeSet<(u32, String)>,
    facts: BTreeSet<(u32, String)>,
    /// The table before the last action.
    pub before: Option<TableView>,
    table: Vec<(&'static str, String)>,
}

fn identity(finding: &Finding) -> (u32, String) {
    (finding.place.line, format!("{} {}", finding.kind, finding.message))
}

impl Recorder<'_> {
    /// Findings that a file came with aren't news.
    pub(crate) fn take_as_told(&mut self) {
        let findings = self.judged.iter().flat_map(|it| &it.audit.findings);
        self.told.findings = findings.map(identity).collect();
    }

    /// Reports the findings that more lines won't change; with `all`, the rest too.
    pub(crate) fn report(&mut self, all: bool, are_dice_due: bool) {
        let (Some(judged), Some(prompter)) = (&self.judged, self.prompter()) else { return };
        let log = judged.game.log();
        let mut play = log.events().rev().filter(|it| is_play(it.kind)).peekable();
        let has_outcome = play.peek().is_some_and(|it| it.kind == Kind::Outcome);
        // A reaction leaves the action that it answers open, and so does going on with that.
        let is_aside = |verb: &str| verb == "resume" || (prompter.timing)(verb) == Timing::Reaction;
        let verb = |it| setup::words(log, it).next().unwrap_or_default().to_lowercase();
        let mut actions = play.filter(|it| it.kind == Kind::Action).peekable();
        let last = actions.peek().map_or(0, |it| it.line);
        let open = actions.find(|&it| !is_aside(&verb(it))).map_or(last, |it| it.line);
        let (mut found, mut has_breach) = (Vec::new(), false);
        for (at, finding) in judged.audit.findings.iter().enumerate() {
            let is_settled =
                finding.action < open || has_outcome && finding.action == last && open == last;
            if finding.rule == SEEDED && finding.action == 0 && !all
                || self.told.findings.contains(&identity(finding))
            {
                continue;
            }
            if all || is_settled || finding.rule == SEEDED {
                self.told.findings.insert(identity(finding));
                has_breach |= finding.kind == FindingKind::Breach;
                found.push((self.replies.len(), at));
                self.replies.push(Reply::Found(finding.clone()));
                continue;
            }
            // While dice are due, that is all that an unchecked finding would say.
            let matters = finding.kind == FindingKind::Breach || !are_dice_due;
            if matters && self.told.looming.insert(identity(finding)) {
                let notes: String = finding.notes.iter().map(|it| format!("; {it}")).collect();
                self.replies
                    .push(Reply::Looming(format!("{}: {}{notes}", finding.kind, finding.message)));
            }
        }
        // That takes whole replays, so it waits until there is a breach to tell of.
        if has_breach {
            let mut audit = judged.audit.clone();
            judged.game.try_other_readings(&mut audit);
            for (reply, at) in found {
                self.replies[reply] = Reply::Found(audit.findings[at].clone());
            }
        }
    }

    /// Says what the log has come to, and what it needs next.
    pub fn advise(&mut self) {
        let last = self.log().and_then(|log| log.events().rfind(|it| is_play(it.kind)));
        let is_over = last.is_none_or(|it| it.kind == Kind::Outcome);
        let (prompt, silent) =
            (if is_over { Prompt::default() } else { self.prompt() }, self.without_nonce());
        self.report(false, prompt.due.is_some());
        if !silent.is_empty() && prompt.due.is_some() {
            let text = format!(
                "wanted from {} before the first dice: type `nonce NAME` and any words",
                silent.join(" and ")
            );
            self.replies.push(Reply::Advice("nonce", text));
        }
        let mut facts_wanted = table_facts(&prompt);
        facts_wanted.retain(|fact| !self.told.facts.contains(&(prompt.action, fact.clone())));
        self.told.facts.extend(facts_wanted.iter().map(|fact| (prompt.action, fact.clone())));
        if !facts_wanted.is_empty() {
            self.replies.push(Reply::Advice("facts", facts_wanted.join("; ")));
        }
        self.replies.extend(next(&prompt, self.seed.is_some()).map(|it| Reply::Advice("next", it)));
        let now = self.judged.as_ref().and_then(|it| it.audit.replay.table.as_ref());
        let Some(now) = now.filter(|_| prompt.due.is_none()) else { return };
        let changed = self.told.before.as_ref().map_or_else(Vec::new, |before| {
            let old = states(before);
            states(now).into_iter().filter(|state| !old.contains(state)).collect()
        });
        let owed = facts(now, FactKind::Owed);
        let lists = [("table", changed), ("owed", owed)].into_iter().filter(|it| !it.1.is_empty());
        let table: Vec<_> = lists.map(|(label, all)| (label, all.join("; "))).collect();
        let fresh = table.iter().filter(|it| !self.told.table.contains(it));
        self.replies.extend(fresh.map(|(label, text)| Reply::Advice(label, text.clone())));
        self.told.table = table;
    }
}

/// "20 dice to hit, 3+".
fn pool(due: &Due) -> String {
    let dice = format!("{} {}", due.dice, if due.dice == 1 { "die" } else { "dice" });
    let dice = match (&due.key.shape, due.dice) {
        (Shape::Scatter, 0) => "a scatter die".to_owned(),
        (Shape::Scatter, _) => format!("a scatter die and {dice}"),
        _ => dice,
    };
    let is_verb = ["hit", "wound", "save", "roll", "scatter"].contains(&due.key.name);
    let mut text = format!("{dice} {} {}", if is_verb { "to" } else { "for" }, due.heading);
    text.extend(due.score.map(|it| {
        if it > 6 { ", where no face is enough".to_owned() } else { format!(", {it}+") }
    }));
    text
}

/// "up to 2 that fail may be re-rolled".
pub(crate) fn rerolls(most: i32, reroll: Reroll) -> String {
    let is_any = most as usize >= limits::POOL_DICE.most;
    let which = match reroll.which {
        Rerolled::Any => "",
        Rerolled::Failed => " that fail",
        Rerolled::Passed => " that pass",
        Rerolled::Ones => " that show 1",
        Rerolled::Sixes => " that show 6",
    };
    let count = if is_any { "any".to_owned() } else { format!("up to {most}") };
    format!("{count}{which} {} be re-rolled", if reroll.is_compulsory { "must" } else { "may" })
}

/// "`range:` in inches (needed)", for each fact that [`next`] doesn't name.
fn table_facts(prompt: &Prompt) -> Vec<String> {
    let unasked = prompt.unsaid.iter().filter(|fact| !prompt.questions.contains(&fact.heading));
    let words = |fact: &Unsaid| {
        let values = match fact.key.shape {
            Shape::Length => "in inches".to_owned(),
            Shape::YesNo => "yes or no".to_owned(),
            Shape::Choice(words) => words.join("/"),
            Shape::Target => "such as 5+".to_owned(),
            Shape::Units => "with units' names".to_owned(),
            _ => "with numbers".to_owned(),
        };
        format!("`{}:` {values}{}", fact.heading, if fact.is_needed { " (needed)" } else { "" })
    };
    unasked.map(words).collect()
}

fn next(prompt: &Prompt, is_seeded: bool) -> Option<String> {
    let is_own = |it: &&String| prompt.due.as_ref().is_some_and(|due| due.heading == **it);
    let (own, others): (Vec<_>, Vec<_>) = prompt.questions.iter().partition(is_own);
    let others = others.iter().map(|it| format!("`{it}:`")).collect::<Vec<_>>().join(", ");
    let Some(due) = &prompt.due else {
        return (!others.is_empty()).then(|| format!("if it applies, {others}"));
    };
    let mut text = pool(due);
    text.extend(due.rerolls.map(|(most, reroll)| format!("; {}", rerolls(most, reroll))));
    if !own.is_empty() && due.rerolls.is_none() {
        text += ", or more where the rules give a choice";
    }
    text.extend((!others.is_empty()).then(|| format!("; first, if it applies, {others}")));
    text.extend(is_seeded.then_some("; Enter rolls"));
    Some(text)
}

/// What is known of the table that players would want read out. Positions are there to be seen.
fn states(table: &TableView) -> Vec<String> {
    let mut all = Vec::new();
    for unit in table.units.iter().filter(|unit| unit.strength.certainty != Certainty::Open) {
        all.push(match unit.wounds[..] {
            [(left, of)] => format!("{} has {left} of {of} wounds", unit.name),
            _ => {
                let living = unit.wounds.iter().filter(|it| it.0 > 0);
                let hurt = living.clone().map(|it| it.1 - it.0).sum::<i32>();
                let hurt = if hurt > 0 {
                    format!(", with {hurt} of their wounds lost")
                } else {
                    String::new()
                };
                format!("{} has {} left{hurt}", unit.name, living.count())
            }
        });
    }
    all.extend(facts(table, FactKind::State));
    all
}

/// The facts of one kind that hold, each with its owner.
fn facts(table: &TableView, kind: FactKind) -> Vec<String> {
    let mut all = Vec::new();
    let units = table.units.iter().map(|it| (&it.name[..], &it.facts));
    let owners = units.chain(table.players.iter().map(|it| (&it.name[..], &it.facts)));
    for (name, facts) in owners.chain([("the game", &table.facts)]) {
        let known = facts
            .iter()
            .filter(|fact| fact.holds && fact.certainty != Certainty::Open && fact.kind == kind);
        all.extend(known.map(|it| format!("{name} {}", it.text)));
    }
    all
}
