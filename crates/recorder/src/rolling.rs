//! Rolling for the players, from a seed that the log commits to.

use std::ops::Range;

use provost_audit::seeded::{Commit, PLAIN, SCHEME, commitment, draw, is_dice, pool};
use provost_audit::{Diagnostic, Head, Refusal, Seeded, same_name, setup};
use provost_engine::{Dice, Key, Prompt, Shape, Timing};
use provost_log::{Kind, limits};

use crate::console::Outline;
use crate::{Recorder, Reply};

/// No action needs more pools than this.
const MOST_POOLS: usize = 400;

type Done = Result<(), Box<Diagnostic>>;

/// How far to roll.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Until {
    /// To where the players have something to say.
    Question,
    End,
}

impl Recorder<'_> {
    fn seeded(&self) -> Option<&Seeded> {
        self.judged.as_ref()?.audit.seeded.as_ref()
    }

    /// The commitment that this recording can draw from.
    fn own_commit(&self) -> Option<&Commit> {
        let open = self.seeded()?.open.as_ref().filter(|it| it.is_known_scheme);
        open.filter(|it| self.seed.as_ref().map(commitment) == Some(it.hash))
    }

    /// Whether the log has committed to a seed that it hasn't revealed: to this one, if one is given.
    pub fn awaits_seed(&self, seed: Option<&[u8; 32]>) -> bool {
        let open = self.seeded().and_then(|it| it.open.as_ref());
        open.is_some_and(|it| seed.is_none_or(|seed| commitment(seed) == it.hash))
    }

    /// Whether this recording has committed to a seed, rolled from one, or logged the game's end.
    pub fn has_played_on(&self) -> bool {
        let Some(log) = self.log() else { return false };
        log.events().skip(self.resumed_at).any(|event| {
            let words: Vec<String> =
                setup::words(log, event).take(2).map(str::to_lowercase).collect();
            match (event.kind, &words[..]) {
                (Kind::Setup, [dice, what]) => dice == "dice" && what != "nonce",
                (Kind::Action, [verb, ..]) => ["result", "concede", "time"].contains(&&**verb),
                _ => false,
            }
        })
    }

    /// Rolls from this seed, which must already be safe on disk. False if the log has revealed it.
    pub fn use_seed(&mut self, seed: [u8; 32]) -> bool {
        let is_secret = self.seeded().is_none_or(|it| !it.revealed.contains(&commitment(&seed)));
        self.seed = is_secret.then_some(seed);
        is_secret
    }

    /// Commits to the seed, unless the log has or can't yet.
    pub(crate) fn commit(&mut self) -> Done {
        match self.seed.filter(|_| self.judged.is_some() && self.own_commit().is_none()) {
            Some(seed) => {
                self.write_own(vec![format!("dice commit {SCHEME} {}", commitment(&seed))])
            }
            None => Ok(()),
        }
    }

    pub(crate) fn reveal(&mut self) -> Result<(), Refusal> {
        if self.own_commit().is_some() {
            self.roll_due(Until::End, &[]).unwrap_or_else(|error| self.refuse(*error));
            self.write_own(
                self.seed.iter().map(|&it| format!("dice reveal {}", Head(it))).collect(),
            )?;
            self.seed = None;
        }
        Ok(())
    }

    /// The players who may still give a nonce.
    pub(crate) fn without_nonce(&self) -> Vec<String> {
        let Some((commit, game)) =
            self.own_commit().filter(|it| it.pools.is_empty()).zip(self.game())
        else {
            return Vec::new();
        };
        let lacks = |player: &&str| !commit.nonces.iter().any(|it| same_name(&it.0, player));
        game.players().into_iter().filter(lacks).map(str::to_owned).collect()
    }

    fn require_seed(&mut self) -> Done {
        let help = "start the recording with `--dice seeded`";
        self.seed
            .ok_or_else(|| Diagnostic::new("the players are rolling their own dice").help(help))?;
        self.commit()
    }

    /// Commits to the seed, if there is one, and adds the words of each player who has any.
    pub fn add_nonces(&mut self, nonces: &[(String, String)]) -> Done {
        self.commit()?;
        let is_seeded = self.seed.is_some();
        let mut given =
            nonces.iter().filter(|nonce| is_seeded && nonce.1.contains(char::is_alphanumeric));
        given.try_for_each(|(player, words)| self.nonce(&format!("{player} {words}")))
    }

    pub(crate) fn nonce(&mut self, typed: &str) -> Done {
        self.require_seed()?;
        let (player, words) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        let words: String =
            words.trim().chars().filter(|&c| c.is_alphanumeric() || " -_.".contains(c)).collect();
        let due = self.without_nonce();
        match due.iter().find(|it| same_name(it, player)) {
            Some(player) if !words.is_empty() => {
                self.write_own(vec![format!("dice nonce {player} \"{words}\"")])
            }
            _ if due.is_empty() => {
                Err(Diagnostic::new("each player gives one nonce, before the first dice").into())
            }
            _ => Err(Diagnostic::new(format!(
                "write `nonce PLAYER WORDS`, for {}",
                due.join(" or ")
            ))
            .into()),
        }
    }

    /// `roll` for what is due, or `roll 2 firepower` for dice that the players choose to roll.
    pub(crate) fn roll_typed(&mut self, what: &str) -> Done {
        self.require_seed()?;
        if self.backlog.has_action() {
            return Err(
                Diagnostic::new("the action above wasn't logged, so nothing is rolled").into()
            );
        }
        if what.is_empty() {
            return self.roll_due(Until::Question, &[]);
        }
        let (count, heading) = what.split_once(char::is_whitespace).unwrap_or((what, ""));
        let (count, heading) =
            (count.trim_end_matches("d6").parse::<u16>(), heading.trim().trim_end_matches(':'));
        let key = heading.split(' ').next().and_then(|word| self.key(word)).unwrap_or(&PLAIN);
        match count {
            Ok(count @ 1..) if !heading.is_empty() && is_dice(key) => {
                limits::POOL_DICE.check(count.into()).map_err(Diagnostic::new)?;
                // It is tried without faces, since a refusal would show them.
                self.attempt(&[(self.line + 1, format!("{heading}: ?"))])?;
                self.close_nonces()?;
                let pool =
                    Pool { heading: heading.to_owned(), key, dice: count.into(), rerolls: None };
                self.write_own(self.draw(&[pool])?)
            }
            _ => Err(Diagnostic::new(
                "write `roll`, or a number of dice and their key: `roll 2 hit`",
            )
            .into()),
        }
    }

    /// An empty line says that the action is declared.
    pub(crate) fn roll_on(&mut self) -> Done {
        if self.seed.is_some() && !self.backlog.has_action() {
            self.roll_due(Until::Question, &[])
        } else {
            Ok(())
        }
    }

    /// Rolls what is due if this line moves play past it.
    pub(crate) fn roll_before(&mut self, text: &str, next: &Outline) -> Done {
        let Some((log, prompter)) = self.log().zip(self.prompter()).filter(|_| self.seed.is_some())
        else {
            return Ok(());
        };
        let first = |it| setup::words(log, it).next().unwrap_or_default().to_lowercase();
        let opens =
            |word: &str| prompter.key(word).is_some_and(|it| matches!(it.shape, Shape::Section));
        let own = log.events().rev().take_while(|it| it.kind != Kind::Action);
        let has_section = own.filter(|it| it.kind == Kind::Detail).any(|it| opens(&first(it)));
        let verb = log.events().rfind(|it| it.kind == Kind::Action).map(first).unwrap_or_default();
        let moves_on = match next.kind {
            Kind::Outcome => !self.backlog.has_action(),
            Kind::Detail => opens(&next.first) && !self.backlog.has_action() && has_section,
            Kind::Action => {
                let timings = [&verb, &next.first].map(|it| (prompter.timing)(it));
                !(next.is("correct")
                    || next.is("ruling")
                    || timings == [Timing::Split, Timing::Reaction])
            }
            _ => false,
        };
        let ahead = (next.kind == Kind::Detail).then(|| text.to_owned());
        if moves_on { self.roll_due(Until::End, ahead.as_slice()) } else { Ok(()) }
    }

    /// What is due once these lines are logged.
    fn prompt_after(&self, texts: &[String], ahead: &[String]) -> Result<Prompt, Box<Diagnostic>> {
        let log = self.extended(&self.numbered([texts, ahead].concat()))?;
        Ok(self.prompt_now(&log, ahead.iter().filter(|text| self.opens_a_section(text)).count()))
    }

    pub(crate) fn opens_a_section(&self, text: &str) -> bool {
        let detail = Outline::of(text).filter(|outline| outline.kind == Kind::Detail);
        let key = detail.and_then(|detail| self.prompter()?.key(&detail.first));
        key.is_some_and(|key| matches!(key.shape, Shape::Section))
    }

    /// Rolls each pool in turn. The lines `ahead` open sections that are yet to be logged, which
    /// may bear on these dice: a second pistol makes the first less sure.
    pub(crate) fn roll_due(&mut self, until: Until, ahead: &[String]) -> Done {
        let mut prompt = self.prompt_after(&[], ahead)?;
        if prompt.due.is_none() {
            return Ok(());
        }
        self.close_nonces()?;
        // How many dice a pool needs may hang on later ones, so none is logged until all are drawn.
        let (passed, mut pools) = (wanted(&prompt), Vec::<Pool>::new());
        for _ in 0..MOST_POOLS {
            let own =
                |&(line, dice): &(u32, i32)| Some((line.checked_sub(self.line + 2)? / 2, dice));
            let is_new = wanted(&prompt).iter().any(|heading| !passed.contains(heading));
            match (prompt.surplus.iter().find_map(own), prompt.due) {
                (Some((index, dice)), _) => pools[index as usize].dice = dice,
                (None, Some(due)) if until != Until::Question || !is_new => {
                    let rerolls = due
                        .rerolls
                        .map(|(most, reroll)| (most, reroll.worthwhile(due.score.unwrap_or(0))));
                    pools.push(Pool {
                        heading: due.heading,
                        key: due.key,
                        dice: due.dice,
                        rerolls,
                    });
                }
                _ => break,
            }
            prompt = self.prompt_after(&self.draw(&pools)?, ahead)?;
        }
        self.write_own(self.draw(&pools)?)
    }

    /// Logs that nobody else has a nonce to give.
    fn close_nonces(&mut self) -> Done {
        self.commit()?;
        let silent = self.without_nonce();
        if !silent.is_empty() {
            self.write_own(silent.iter().map(|it| format!("dice nonce {it} \"\"")).collect())?;
            let warning =
                format!("no nonce from {}, and the verdict will say so", silent.join(" or "));
            self.replies.push(Reply::Advice("note", warning));
        }
        Ok(())
    }

    /// The two lines of each of the log's next pools.
    fn draw(&self, pools: &[Pool]) -> Result<Vec<String>, Box<Diagnostic>> {
        let (Some(seed), Some(commit), Some(seeded)) =
            (self.seed, self.own_commit(), self.seeded())
        else {
            return Err(Diagnostic::new("the log needs its `game` line first").into());
        };
        let lines = (seeded.pools as u64 + 1..).zip(pools).flat_map(|(number, it)| {
            let dice = it.dice + i32::from(matches!(it.key.shape, Shape::Scatter));
            let drawn = || pool(&seed, &commit.nonces, number);
            let again = it.rerolled(drawn());
            let faces = draw(it.key, dice, &mut drawn(), |at| again.contains(&at));
            [format!("dice pool {number} {dice}d6"), format!("{}: {faces}", it.heading)]
        });
        Ok(lines.collect())
    }
}

/// The headings of what the players have to say before any more is rolled.
fn wanted(prompt: &Prompt) -> Vec<String> {
    let needed = prompt.unsaid.iter().filter(|fact| fact.is_needed).map(|fact| &fact.heading);
    prompt.questions.iter().chain(needed).cloned().collect()
}

struct Pool {
    heading: String,
    key: &'static Key,
    /// Besides any scatter die.
    dice: i32,
    /// How many may be re-rolled, and the faces that are worth it.
    rerolls: Option<(i32, Range<u8>)>,
}

impl Pool {
    /// The places of the dice to re-roll, highest first. It only ever helps whoever may ask for it.
    fn rerolled(&self, mut dice: Dice) -> Vec<usize> {
        let Some((most, worthwhile)) = self.rerolls.clone() else { return Vec::new() };
        let faces = (0..self.dice as usize).map(|at| (std::cmp::Reverse(dice.d6()), at));
        let mut allowed: Vec<_> = faces.filter(|(face, _)| worthwhile.contains(&face.0)).collect();
        allowed.sort();
        allowed.into_iter().take(most as usize).map(|it| it.1).collect()
    }
}
