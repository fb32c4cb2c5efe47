//! Simulated games. A bot proposes actions as text with no dice; the reducer asks for each pool
//! that the rules need, and an action is logged only once it replays with no finding.

mod dice;
mod draft;
mod outcome;

use provost_log::Log;

use crate::evidence::{Evidence, Subject, slice};
use crate::game::Game;
use crate::judge;
use crate::lexicon::Lexicon;
use crate::muster::{Muster, UnitId};
use crate::play::{Cx, Mode, Run, Search, Want, Wanted};
use crate::problem::Problem;
use crate::ruleset::Ruleset;
use crate::schema::Key;
use crate::script::{self, Header};
use crate::table::{Layout, Table};
use draft::Draft;

pub use dice::Dice;

/// A game that can play itself.
pub trait Bot: Game {
    /// Set-up lines for a battle of the real size: `meta` lines, and the built-in army of each of
    /// these players. With `positions`, bases and terrain too.
    fn set_up_lines(players: &[&str], positions: bool, dice: &mut Dice) -> String;

    /// Those lines, with each player's army given rules of one of the game's factions.
    fn with_factions(set_up: String, _players: &[&str], _dice: &mut Dice) -> String {
        set_up
    }

    /// Plays a whole battle with whatever armies the set-up gave.
    fn battle(sim: &mut Sim<Self>) -> Result<(), DeadEnd>;

    /// The word for one of the bits that [`Game::label`] gives.
    fn label_word(&self, _bit: u32) -> String {
        String::new()
    }

    /// Further claims about the action just played, beyond losses, statuses and scores.
    fn claims(&self, _cx: &mut Cx) -> Vec<String> {
        Vec::new()
    }
}

/// A table fact or a choice that the rules asked for in the middle of an action.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub key: &'static Key,
    pub unit: Option<UnitId>,
    /// What the procedure passed to [`Forks::ask_the_table`](crate::Forks::ask_the_table).
    pub clue: i32,
}

/// Play that the rules call for, and that the bot found no legal way to make.
#[derive(Clone, Debug)]
pub struct DeadEnd {
    /// What couldn't be played, and why.
    pub why: String,
    /// The actions up to there.
    pub played: String,
}

/// Why a battle wasn't played to its end.
#[derive(Debug)]
pub enum Unplayed {
    SetUp(Vec<Problem>),
    DeadEnd(DeadEnd),
}

/// A game being simulated.
pub struct Sim<'a, G> {
    pub game: &'a G,
    pub muster: &'a Muster,
    pub dice: &'a mut Dice,
    /// Whether the log is to have positions.
    pub positions: bool,
    layout: &'a Layout,
    table: Table,
    run: Run,
    text: String,
    refusal: String,
}

/// No action needs more pools than this.
const MOST_ROUNDS: usize = 400;

/// What came of one run through a draft.
enum Tried {
    Played(Vec<String>),
    Wants(Want, u32),
    Refused(String),
}

impl<G: Bot> Sim<'_, G> {
    /// Reads the table. Nothing that `read` writes is kept.
    pub fn look<T>(&mut self, read: impl FnOnce(&G, &mut Cx) -> T) -> T {
        let (evidence, header, moment) =
            (Evidence::default(), Header::default(), self.table.moment());
        self.run.reset(0);
        let (muster, layout, search) = (self.muster, self.layout, &mut Search::default());
        let (table, run) = (&mut self.table, &mut self.run);
        let cx = &mut Cx {
            muster,
            layout,
            evidence: &evidence,
            header: &header,
            details: &[],
            table,
            search,
            run,
        };
        let seen = read(self.game, cx);
        self.table.undo_to(moment);
        seen
    }

    /// Plays an action line and any details under it, rolling whatever it needs. False, with nothing
    /// changed, if it has a fault or anything unchecked.
    pub fn act(&mut self, text: &str) -> bool {
        self.act_answering(text, |_, _| None)
    }

    /// As [`Sim::act`]. `answer` gives the whole lines, such as `scattered: 2`, that settle a question.
    pub fn act_answering(
        &mut self,
        text: &str,
        mut answer: impl FnMut(Question, &mut Dice) -> Option<String>,
    ) -> bool {
        let mut draft = Draft::new(text, G::KEYS);
        let written = draft.len();
        for _ in 0..MOST_ROUNDS {
            let (want, line) = match self.attempt(&draft) {
                Tried::Wants(want, line) => (want, line),
                Tried::Refused(why) => {
                    self.refusal = why;
                    return false;
                }
                Tried::Played(claims) => {
                    draft.write(&mut self.text);
                    if !claims.is_empty() || draft.has_dice(written) {
                        let claims = if claims.is_empty() {
                            "nothing".to_owned()
                        } else {
                            claims.join(", ")
                        };
                        self.text.push_str(&format!("  => {claims}\n"));
                    }
                    return true;
                }
            };
            match want.what {
                Wanted::Dice(count) => {
                    let faces = draft::roll(want.key, count, self.dice);
                    let faces = want
                        .again
                        .map_or(faces.clone(), |again| draft::reroll(&faces, again, self.dice));
                    draft.add(
                        want.section,
                        format!("{}: {faces}", heading(self.game, self.muster, &want)),
                    );
                }
                Wanted::Fewer(_, dice) => draft.trim(line, dice as usize),
                Wanted::Fact(clue) if std::ptr::eq(want.key, &crate::WITHIN) => {
                    let near = UnitId::from_stored(clue).filter(|_| self.dice.chance(50));
                    draft.add(
                        0,
                        format!("within: {}", near.map_or("none", |unit| &self.muster[unit].name)),
                    );
                }
                Wanted::Fact(clue) => {
                    let unit =
                        if let Subject::Unit(unit) = want.subject { Some(unit) } else { None };
                    let Some(lines) = answer(Question { key: want.key, unit, clue }, self.dice)
                    else {
                        break;
                    };
                    lines.lines().for_each(|line| draft.add(want.section, line.to_owned()));
                }
            }
        }
        self.refusal = "a question went unanswered".to_owned();
        false
    }

    /// Plays an action that the game can't go on without.
    pub fn require(&mut self, text: &str) -> Result<(), DeadEnd> {
        if self.act(text) {
            return Ok(());
        }
        Err(self.dead_end(&format!("`{}`", text.lines().next().unwrap_or(""))))
    }

    /// The error for play that is due, when the last try at it has just been refused.
    pub fn dead_end(&self, due: &str) -> DeadEnd {
        let why = format!("{due} can't be played: {}", self.refusal);
        DeadEnd { why, played: self.text.clone() }
    }

    /// Writes a blank line, or a comment if there is any text.
    pub fn remark(&mut self, text: &str) {
        self.text.push_str(&if text.is_empty() { "\n".to_owned() } else { format!("# {text}\n") });
    }

    fn attempt(&mut self, draft: &Draft) -> Tried {
        let Some(log) = draft.log() else { return Tried::Refused("it is too long".to_owned()) };
        let (lexicon, mut problems) = (Lexicon::new(&log), Vec::new());
        let (game, muster, layout) = (self.game, self.muster, self.layout);
        let script = script::read(game, muster, layout, &lexicon, &mut problems);
        let ([entry], []) = (&script.entries[..], &problems[..]) else {
            return Tried::Refused(
                problems.first().map_or("it isn't one action", |it| &it.message).to_owned(),
            );
        };
        let (evidence, header, moment) = (&script.evidence, &entry.header, self.table.moment());
        let details = slice(&evidence.details, &header.details);
        let search = &mut Search { mode: Mode::Rolling, ..Search::default() };
        let (table, run) = (&mut self.table, &mut self.run);
        let cx = &mut Cx { muster, layout, evidence, header, details, table, search, run };
        let mut clean = judge::quickly(game, entry, cx);
        let want = cx.run.marks.want;
        if clean && want.is_none() {
            // A reader matches pools to groups more loosely, and has to come to the same.
            cx.table.undo_to(moment);
            cx.search.mode = Mode::Judging;
            clean = judge::quickly(game, entry, cx);
        }
        if clean && want.is_none() {
            let mut claims = outcome::claims(cx, G::REMOVED_AT_ZERO, self.positions);
            claims.extend(game.claims(cx));
            return Tried::Played(if entry.is_boundary || entry.act.is_agreed() {
                Vec::new()
            } else {
                claims
            });
        }
        cx.table.undo_to(moment);
        match want {
            Some(want @ Want { what: Wanted::Fewer(index, _), .. }) => {
                Tried::Wants(want, details[index].place.line)
            }
            Some(want) => Tried::Wants(want, 0),
            None => {
                let why = cx.run.faults.first().map(|it| it.say).or(cx
                    .run
                    .notes
                    .first()
                    .map(|it| it.say));
                let unknown = || {
                    header
                        .questions
                        .first()
                        .map_or(String::new(), |asked| asked.problem().message.clone())
                };
                Tried::Refused(why.map_or_else(unknown, |say| say.render(muster)))
            }
        }
    }
}

/// A detail's key and labels, as they stand before its colon.
pub(crate) fn heading<G: Bot>(game: &G, muster: &Muster, want: &Want) -> String {
    let mut words = vec![want.key.name.to_owned()];
    words.extend(
        (0..32)
            .map(|bit| 1 << bit)
            .filter(|bit| want.labels & bit != 0)
            .map(|bit| muster.label_word(bit).map_or_else(|| game.label_word(bit), str::to_owned)),
    );
    match want.subject {
        Subject::Unit(unit) if !want.unnamed => words.push(muster[unit].name.clone()),
        Subject::Player(player) => words.push(muster[player].name.clone()),
        _ => {}
    }
    words.join(" ")
}

/// How to simulate one game.
#[derive(Clone, Copy, Debug)]
pub struct Simulator {
    /// See [`Bot::set_up_lines`].
    pub set_up_lines: fn(&[&str], bool, &mut Dice) -> String,
    /// See [`Bot::with_factions`].
    pub with_factions: fn(String, &[&str], &mut Dice) -> String,
    battle: Battle,
}

type Battle = fn(&Log, &Ruleset, bool, &mut Dice) -> Result<String, Unplayed>;

impl Simulator {
    pub fn of<G: Bot>() -> Simulator {
        Simulator {
            set_up_lines: G::set_up_lines,
            with_factions: G::with_factions,
            battle: battle::<G>,
        }
    }

    /// Plays a battle between the armies that a log sets up, and gives its actions as text.
    pub fn play(
        &self,
        set_up: &Log,
        ruleset: &Ruleset,
        positions: bool,
        dice: &mut Dice,
    ) -> Result<String, Unplayed> {
        (self.battle)(set_up, ruleset, positions, dice)
    }
}

fn battle<G: Bot>(
    log: &Log,
    ruleset: &Ruleset,
    positions: bool,
    dice: &mut Dice,
) -> Result<String, Unplayed> {
    let mut problems = Vec::new();
    let armies = crate::replay::muster::<G>(&Lexicon::new(log), ruleset, &mut problems);
    let Some((game, muster, layout)) = armies.filter(|_| problems.is_empty()) else {
        return Err(Unplayed::SetUp(problems));
    };
    let (table, run) = (Table::new(&layout), Run::new(&layout));
    let (text, refusal) = (String::new(), String::new());
    let mut sim = Sim {
        game: &game,
        muster: &muster,
        dice,
        positions,
        layout: &layout,
        table,
        run,
        text,
        refusal,
    };
    G::battle(&mut sim).map_err(Unplayed::DeadEnd)?;
    Ok(sim.text)
}
