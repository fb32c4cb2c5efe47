use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_audit::Diagnostic;
use provost_tournament::{DRAWS, Event, Gravity, Paired, Request, Setup};
use serde_json::json;

use super::edit::{self, Edit};
use super::folder::{self, Replays};
use super::output;
use crate::disk::Disk;
use crate::json;
use crate::terminal::{Failure, Page, Terminal};

/// Pair the next round, from the results and the event's seed
///
/// It only shows the round until you add --save. A round that is paired and not yet begun is shown as it stands.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event pair siege --save
  provost event pair siege --save --redo --match ada,bo --reason \"a grudge match\"
  provost event pair siege --save --cut 4")]
pub struct Pair {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Keep the round in pairings.json, so that it is published and can be recomputed
    #[arg(long)]
    save: bool,
    /// Pair the saved round again, if it has no result yet
    #[arg(long)]
    redo: bool,
    /// End the Swiss rounds, and start a knock-out of the top N
    #[arg(long, value_name = "N")]
    cut: Option<u32>,
    /// Override: these two meet
    #[arg(long = "match", value_name = "A,B")]
    games: Vec<String>,
    /// Override: this player has a bye
    #[arg(long = "bye", value_name = "PLAYER")]
    byes: Vec<String>,
    /// Why you override the pairing. It is published
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// If every pairing has a rematch or a second bye, take one with the fewest
    #[arg(long)]
    allow_rematches: bool,
    /// Pair though results are missing or in doubt
    #[arg(long)]
    anyway: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Pair {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut page = Page::default();
        let done = self.pair(&mut page);
        if let Some(failure) = done.as_ref().err().filter(|_| self.json) {
            json::refused(&mut page, failure.file.as_ref(), &failure.refusal);
        }
        terminal.print(&page);
        done
    }

    fn pair(&self, page: &mut Page) -> Result<(), Failure> {
        let mut edit =
            (self.save || self.cut.is_some()).then(|| Edit::open(&self.folder)).transpose()?;
        let replays = if self.save { Replays::NewAndNote } else { Replays::New };
        let setup = || Setup::read(&self.folder, &Disk);
        let (mut event, strays) = folder::event_in(&self.folder, setup, self.jobs, replays)?;
        if let Some((cut, edit)) = self.cut.zip(edit.as_mut()) {
            self.plan_cut(cut, &event, edit)?;
            event = edit.event(self.jobs)?;
        }
        let (request, next) = (self.request()?, event.last_round() + u32::from(!self.redo));
        let paired = event.pair(&request);
        // Those of earlier rounds were shown when they were new.
        let findings =
            strays.iter().chain(event.findings()).filter(|finding| match finding.gravity {
                Gravity::Note => false,
                Gravity::Warning => finding.round.is_none_or(|round| round + 1 == next),
                _ => true,
            });
        findings.for_each(|finding| page.remark(finding.to_string()));
        let paired = match paired {
            Ok(paired) => paired,
            Err(why) if why.gravity == Gravity::Unreadable => {
                return Err(Diagnostic::new(why.message).into());
            }
            Err(why) => {
                page.remark(why.to_string());
                page.exit = output::exit([&*why], false);
                if self.json {
                    let refused = json!({ "kind": why.kind, "message": why.message });
                    json::print(
                        page,
                        &json!({ "round": next, "pairings": [], "refused": refused }),
                    );
                }
                return Ok(());
            }
        };
        if let Some((mut edit, file)) = edit.filter(|_| self.save).zip(paired.file.clone()) {
            edit.put(DRAWS, file);
            edit.save(true)?;
        }
        self.show(page, &event, &paired);
        Ok(())
    }

    fn plan_cut(&self, cut: u32, event: &Event, edit: &mut Edit) -> Result<(), Failure> {
        let (last, swiss) = (event.last_round(), event.last_swiss_round());
        let is_first_stage_again = self.redo && last == swiss + 1;
        let why = match event.round(last).iter().any(|pairing| pairing.waiting) {
            _ if swiss == 0 => "a cut comes after a Swiss round".to_owned(),
            _ if last > swiss && !is_first_stage_again => "the cut has begun".to_owned(),
            true if !self.redo && last > event.last_begun() => {
                format!("round {last} is paired already: add --redo to start the cut in its place")
            }
            _ => {
                let method = edit.table(&["pairing"])?;
                edit::set(method, "rounds", i64::from(if self.redo { last - 1 } else { last }));
                edit::set(method, "cut", i64::from(cut));
                if self.redo {
                    edit.put(DRAWS, event.draws_before(last).map_err(Diagnostic::new)?);
                }
                return Ok(());
            }
        };
        Err(Diagnostic::new(why).into())
    }

    fn request(&self) -> Result<Request, Failure> {
        let games = self.games.iter().map(|game| match game.split_once(',') {
            Some((one, other)) => Ok(vec![one.to_owned(), other.to_owned()]),
            None => Err(Diagnostic::new(format!(
                "--match takes two players with a comma between, not `{game}`"
            ))
            .into()),
        });
        let fixed = games.chain(self.byes.iter().map(|player| Ok(vec![player.clone()])));
        Ok(Request {
            fixed: fixed.collect::<Result<_, Failure>>()?,
            reason: self.reason.clone(),
            // With a new cut, the round has been taken out already.
            redo: self.redo && self.cut.is_none(),
            allow_rematches: self.allow_rematches,
            anyway: self.anyway,
        })
    }

    fn show(&self, page: &mut Page, event: &Event, paired: &Paired) {
        paired.remarks.iter().for_each(|remark| page.remark(format!("warning: {remark}")));
        if self.json {
            return json::print(page, &json!({ "round": paired.round, "pairings": paired.tables }));
        }
        let mission = event.mission(paired.round).map(|mission| format!(": {mission}"));
        page.line(format!(
            "{}, {}{}",
            event.name(),
            paired.title.to_lowercase(),
            mission.unwrap_or_default()
        ));
        page.line("");
        let names = output::names(event);
        let rows = paired.tables.iter().map(|table| {
            let number =
                if table.players.len() == 1 { "bye".to_owned() } else { table.table.to_string() };
            let mut players = table.players.iter().map(|id| names[id.as_str()].clone());
            vec![
                number,
                players.next().unwrap_or_default(),
                players.next().map(|other| format!("v  {other}")).unwrap_or_default(),
            ]
        });
        output::columns(page, "><<", ["table", "", ""].map(str::to_owned).to_vec(), rows);
        page.line("");
        page.line(match (&paired.file, self.save) {
            (None, _) => "This round was paired already, and is shown as it stands.",
            (_, true) => "Saved. Publish now, so that the players can find their tables.",
            (_, false) => "Nothing is saved yet: add --save to keep this round.",
        });
    }
}
