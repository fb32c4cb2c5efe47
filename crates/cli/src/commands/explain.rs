use std::path::PathBuf;

use provost_audit::{Diagnostic, Source};
use provost_engine::{Explanation, Lines, Remark, StepKind, Watch};

use crate::disk;
use crate::render::Subject;
use crate::terminal::{Failure, InFile, Page, Terminal, name};

/// Go through an action step by step: what was needed, what was rolled, and by which rule
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost explain round2.game --line 12")]
pub struct Explain {
    /// A log, or - for standard input
    log: PathBuf,
    /// Any line of the action [default: every action]
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Judge by this built-in ruleset or ruleset file, in place of the log's own
    #[arg(long, value_name = "R")]
    rules: Option<String>,
}

impl Explain {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let ruleset = disk::ruleset(self.rules.as_deref())?;
        let game = disk::load(&self.log).and_then(|it| disk::judged_by(it, ruleset.as_ref()));
        let game = game.in_file(&self.log)?;
        let watch = Watch { explain: self.line.map_or(Lines::All, Lines::One), ..Watch::default() };
        let audit = game.verify(&watch).in_file(&self.log)?;
        let (source, file) = (&game.source(), &name(&self.log));
        let explanations = &audit.replay.explanations;

        let mut page = Page::default();
        page.warnings(&audit.replay.warnings);
        if explanations.is_empty() {
            if let Some(line) = self.line {
                let error = Diagnostic::new(format!("no action is played at line {line}"));
                return Err(error.help("without --line, every action is explained"))
                    .in_file(&self.log);
            }
            page.line("this log has no action to explain");
        }
        let mut findings = std::collections::BTreeMap::<u32, Vec<_>>::new();
        audit.findings.iter().for_each(|it| findings.entry(it.action).or_default().push(it));
        for (index, explanation) in explanations.iter().enumerate() {
            if index > 0 {
                page.line("");
            }
            write(&mut page, source, explanation);
            // An action that is played in two parts has its findings after the last.
            let goes_on = explanations.get(index + 1).is_some_and(|it| it.line == explanation.line);
            let own = if goes_on { None } else { findings.remove(&explanation.line) };
            for finding in own.into_iter().flatten() {
                let subject = Subject { file, source, rules: None, hint: false };
                page.line("");
                page.rendered(&terminal.styles.out.finding(&subject, finding));
            }
        }
        terminal.print(&page);
        Ok(())
    }
}

fn write(page: &mut Page, source: &Source, explanation: &Explanation) {
    let width = explanation.last_line.to_string().len();
    for number in source.action(explanation.line).filter(|&it| !source.line(it).is_empty()) {
        page.line(format!("{number:>width$} | {}", source.line(number)));
    }
    for step in &explanation.steps {
        let indent = if step.kind == StepKind::Die { "  " } else { "" };
        let (dice, Remark { text, rule, .. }) = (dice(source, step), step);
        let idle = if step.kind == StepKind::Idle { ", no effect" } else { "" };
        page.line(format!("{:width$} {indent}- {dice}{text}  [{rule}{idle}]", ""));
    }
    if !explanation.whole {
        let rest = "the remaining steps need dice or facts that the log doesn't give";
        page.line(format!("{:width$} - {rest}", ""));
    } else if explanation.steps.is_empty() {
        page.line(format!("{:width$} - nothing to work out", ""));
    }
}

/// The line and the words that a step is about.
fn dice(source: &Source, step: &Remark) -> String {
    step.place.map_or(String::new(), |place| {
        format!("line {}, `{}`: ", place.line, &source.line(place.line)[source.span(place)])
    })
}
