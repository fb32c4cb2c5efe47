//! Seeded dice: drawing a pool, and checking every pool of a log against its seed.

use std::collections::BTreeMap;

use provost_engine::{D6, Dice, Key, Place, Replay, Shape};
use provost_log::{Event, Kind, limits};

use crate::setup::{self, unquoted};
use crate::{Diagnostic, Game, Head, Refusal};

/// The one scheme so far. Its dice never change.
pub const SCHEME: &str = "1";
/// For a detail that the game doesn't know.
pub static PLAIN: Key = Key::new("", Shape::Dice(&D6));

pub fn commitment(seed: &[u8; 32]) -> Head {
    Head(blake3::hash(seed).into())
}

pub fn pool(seed: &[u8; 32], nonces: &[(String, String)], number: u64) -> Dice {
    let (mut hasher, number) = (blake3::Hasher::new(), number.to_le_bytes());
    let nonces = nonces.iter().map(|it| it.1.as_bytes());
    for part in [&seed[..]].into_iter().chain(nonces).chain([&number[..]]) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    Dice::keyed(hasher.finalize().into())
}

pub fn is_dice(key: &Key) -> bool {
    matches!(key.shape, Shape::Dice(_) | Shape::Scatter)
}

/// How far a log's seeded dice can be trusted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Seeded {
    /// Each recording that is left and taken up again has its own.
    pub seeds: usize,
    pub pools: usize,
    /// Those whose every face was recomputed.
    pub recomputed: usize,
    /// The players who added nothing to a seed that was used.
    pub without_nonce: Vec<String>,
    /// Each line with dice that can't be recomputed, its action's line, and why.
    pub(crate) doubts: Vec<(u32, u32, &'static str)>,
    /// Each correction or ruling that takes back dice which were rolled, and their action, by line.
    pub(crate) withdrawals: BTreeMap<u32, u32>,
    /// The seed that hasn't been revealed.
    pub open: Option<Commit>,
    pub revealed: Vec<Head>,
}

/// A seed that the log has committed to, and what has been drawn from it.
#[derive(Clone, Debug)]
pub struct Commit {
    line: u32,
    pub hash: Head,
    pub is_known_scheme: bool,
    /// Each player and their words, in the order of the log.
    pub nonces: Vec<(String, String)>,
    pub pools: Vec<u64>,
}

struct Pool {
    line: u32,
    action: u32,
    /// The action's words and the detail's, in lower case.
    words: [Vec<String>; 2],
    dice: i32,
}

struct Checker<'a> {
    game: &'a Game,
    replay: &'a Replay,
    seeded: Seeded,
    pools: BTreeMap<u64, Pool>,
    /// The last action's line and words, and the line of the one before it.
    action: (u32, Vec<String>, u32),
}

impl Game {
    /// `None` for a log with no `dice` line.
    pub(crate) fn check_dice(&self, replay: &Replay) -> Result<Option<Seeded>, Refusal> {
        if setup::lines(self.counted_log(), "dice").next().is_none() {
            return Ok(None);
        }
        let (seeded, pools, action) = Default::default();
        let mut checker = Checker { game: self, replay, seeded, pools, action };
        let mut events = self.counted_log().events().filter(|it| it.kind != Kind::Note).peekable();
        while let Some(event) = events.next() {
            match event.kind {
                Kind::Action => {
                    checker.action = (event.line, checker.lower(event), checker.action.0)
                }
                Kind::Detail => checker.typed(event),
                _ if setup::starts_with(self.counted_log(), event, "dice") => {
                    let is_pool = checker.lower(event).get(1).is_some_and(|it| it == "pool");
                    checker.line(event, events.next_if(|it| is_pool && it.kind == Kind::Detail))?;
                }
                _ => {}
            }
        }
        if let Some(open) = checker.seeded.open.clone() {
            checker.give_up(&open);
        }
        checker.seeded.pools = checker.pools.len();
        // A pool that a correction repeats has moved to the new action.
        let changes = replay.interventions.iter();
        let corrected = changes.filter_map(|change| Some((change.replaced?, change.line)));
        let gone: BTreeMap<u32, u32> = corrected.chain(replay.taken_back.iter().copied()).collect();
        let pools = checker.pools.values();
        checker.seeded.withdrawals =
            pools.filter_map(|pool| Some((*gone.get(&pool.action)?, pool.action))).collect();
        Ok(Some(checker.seeded))
    }
}

fn wrong(line: u32, why: impl std::fmt::Display) -> Refusal {
    Refusal::Altered(format!("its seeded dice are wrong on line {line}: {why}"))
}

impl Checker<'_> {
    fn lower(&self, event: Event) -> Vec<String> {
        setup::words(&self.game.log, event).map(str::to_lowercase).collect()
    }

    fn key(&self, words: &[String]) -> Option<&'static Key> {
        self.game.key(self.replay, words.first()?)
    }

    fn typed(&mut self, detail: Event) {
        let (words, action) = (self.lower(detail), self.action.0);
        let is_corrected = self.replay.interventions.iter().any(|it| it.replaced == Some(action));
        if self.key(&words).is_some_and(is_dice)
            && !is_corrected
            && !matches!(&*faces(&words), "" | "none" | "-" | "0")
        {
            self.seeded.doubts.push((
                detail.line,
                action,
                "these dice weren't drawn from the log's seed",
            ));
        }
    }

    fn line(&mut self, event: Event, detail: Option<Event>) -> Result<(), Refusal> {
        let (game, line, lower) = (self.game, event.line, self.lower(event));
        let unreadable = || {
            let error = Diagnostic::new("this `dice` line can't be read");
            let error =
                error.help("only `provost record` writes them; this may be from a newer one");
            Refusal::from(game.source().point(Place::line(line), error))
        };
        let hash = |hex: &str| hex.parse::<Head>().ok().ok_or_else(unreadable);
        match lower.iter().map(String::as_str).collect::<Vec<_>>()[1..] {
            ["commit", scheme, hex] => {
                let (hash, nonces, pools) = (hash(hex)?, Vec::new(), Vec::new());
                if self.seeded.revealed.contains(&hash) {
                    return Err(wrong(line, "this seed is already revealed"));
                }
                let commit =
                    Commit { line, hash, is_known_scheme: scheme == SCHEME, nonces, pools };
                self.seeded.seeds += 1;
                self.seeded.open.replace(commit).inspect(|lost| self.give_up(lost));
            }
            ["nonce", player, _] => {
                let open = self.seeded.open.as_mut().filter(|it| it.pools.is_empty());
                let open = open.filter(|it| it.nonces.iter().all(|it| it.0 != player));
                let why =
                    "a player gives one nonce, after the commitment and before its first dice";
                let words = setup::words(&game.log, event).last().map_or("", unquoted);
                open.ok_or_else(|| wrong(line, why))?
                    .nonces
                    .push((player.to_owned(), words.to_owned()));
            }
            ["pool", number, size] => {
                let dice = size.strip_suffix("d6").and_then(|it| it.parse::<u16>().ok());
                let dice = dice.filter(|&it| limits::POOL_DICE.check(it.into()).is_ok() && it > 0);
                let (number, dice) = number.parse().ok().zip(dice).ok_or_else(unreadable)?;
                let detail = detail.ok_or_else(|| wrong(line, "no dice follow it"))?;
                let words = [self.action.1.clone(), self.lower(detail)];
                self.pool(
                    number,
                    Pool { line: detail.line, action: self.action.0, words, dice: dice.into() },
                )?;
            }
            ["reveal", hex] => self.reveal(line, &hash(hex)?.0)?,
            _ => return Err(unreadable()),
        }
        Ok(())
    }

    fn pool(&mut self, number: u64, pool: Pool) -> Result<(), Refusal> {
        let due = self.pools.len() as u64 + 1;
        // A correction that only mends another line of an action keeps its dice.
        let is_copy = |old: &Pool| {
            let corrects = |it: &provost_engine::Intervention| {
                (it.line, it.replaced) == (self.action.2, Some(old.action))
            };
            (&old.words, old.dice) == (&pool.words, pool.dice)
                && self.replay.interventions.iter().any(corrects)
        };
        match (self.pools.get(&number), &mut self.seeded.open) {
            (Some(old), _) if is_copy(old) => {}
            _ if number != due => {
                return Err(wrong(pool.line, format!("pool {due} is due, not {number}")));
            }
            (_, None) => return Err(wrong(pool.line, "no secret seed is committed to here")),
            (_, Some(open)) => open.pools.push(number),
        }
        self.pools.insert(number, pool);
        Ok(())
    }

    fn reveal(&mut self, line: u32, seed: &[u8; 32]) -> Result<(), Refusal> {
        let open = self.seeded.open.take();
        if let Some(later) = open.as_ref().filter(|it| !it.is_known_scheme) {
            self.give_up(later);
            return Ok(());
        }
        let open = open.filter(|it| it.hash == commitment(seed));
        let open =
            open.ok_or_else(|| wrong(line, "this isn't the seed that the log committed to"))?;
        for number in &open.pools {
            let Pool { line, words: [_, words], dice, .. } = &self.pools[number];
            let key = self.key(words).filter(|it| is_dice(it)).unwrap_or(&PLAIN);
            let mut drawn = pool(seed, &open.nonces, *number);
            let written = words.iter().skip_while(|it| *it != ":").skip(1);
            let written: Vec<&String> = written.filter(|it| !is_mark(it)).collect();
            let due = draw(key, *dice, &mut drawn, |at| {
                written.get(at).is_some_and(|it| it.contains('>'))
            });
            if due.replace(' ', "") != faces(words) {
                return Err(wrong(*line, format!("the seed gives `{due}`")));
            }
        }
        self.seeded.recomputed += open.pools.len();
        self.seeded.revealed.push(open.hash);
        for player in self.game.players().into_iter().filter(|_| !open.pools.is_empty()) {
            let gave =
                open.nonces.iter().any(|it| it.0 == player.to_lowercase() && !it.1.is_empty());
            if !gave && !self.seeded.without_nonce.iter().any(|it| it == player) {
                self.seeded.without_nonce.push(player.to_owned());
            }
        }
        Ok(())
    }

    fn give_up(&mut self, commit: &Commit) {
        let why = match commit.is_known_scheme {
            true => "this seed was never revealed, so its dice can't be recomputed",
            false => "only a newer Provost can recompute the dice of this seed",
        };
        self.seeded.doubts.push((commit.line, 0, why));
    }
}

fn is_mark(word: &str) -> bool {
    matches!(word, "," | "[" | "]")
}

/// A detail's values, run together.
fn faces(words: &[String]) -> String {
    words
        .iter()
        .skip_while(|it| *it != ":")
        .skip(1)
        .filter(|it| !is_mark(it))
        .map(String::as_str)
        .collect()
}

/// The faces of a pool of `count` dice, of which a scatter die is the first. Those that `again`
/// picks by their place are then re-rolled, in order.
pub fn draw(
    key: &Key,
    count: i32,
    dice: &mut Dice,
    mut again: impl FnMut(usize) -> bool,
) -> String {
    let scatters = matches!(key.shape, Shape::Scatter);
    let first = dice.faces(key, count - i32::from(scatters));
    let faces = first.split(' ').enumerate().map(|(at, face)| match !scatters && again(at) {
        true => format!("{face}>{}", dice.faces(key, 1)),
        false => face.to_owned(),
    });
    faces.collect::<Vec<_>>().join(" ")
}
