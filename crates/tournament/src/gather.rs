//! Making one list of pairings from the rows of the sheet, the sealed games and the saved tables.

use std::collections::{BTreeMap, BTreeSet};

use provost_audit::{Diagnostic, Refusal};

use crate::ceiling::Ceilings;
use crate::draw::DRAWS;
use crate::pairing::meeting;
use crate::plan::placed;
use crate::played::{Examined, Kept};
use crate::setup::refuse;
use crate::sheet::{MOST_ERRORS, SHEET};
use crate::{Finding, Gravity, Outcome, Pairing, Played, Setup, Side};

#[derive(Default)]
pub(crate) struct Gathered {
    /// In the order of rounds; nobody is in two of one round.
    pub pairings: Vec<Pairing>,
    /// The sealed games, by their paths in the published site.
    pub games: BTreeMap<String, Kept>,
    /// The last round that has a row or a game.
    pub last_entered: u32,
    pub findings: Vec<Finding>,
}

/// A pairing, and its line if it came from the sheet.
struct Claim {
    pairing: Pairing,
    line: Option<u32>,
}

/// Whether a row states something else than its game, which has a result.
pub(crate) fn disagrees(row: &Pairing, game: &Pairing) -> bool {
    row.sides.iter().any(|said| {
        game.side(&said.player).is_none_or(|own| {
            said.conceded && !own.conceded
                || own.conceded && said.declared.is_some_and(|said| said != Outcome::Lost)
                || said.score.zip(own.score).is_some_and(|(said, own)| said != own)
        })
    })
}

/// Takes the rows out of the set-up.
pub(crate) fn gather(setup: &mut Setup, games: Vec<Played>) -> Result<Gathered, Refusal> {
    let mut all = Gathered::default();
    let games = all.in_order(games, setup);
    if !setup.leniency.takes_any_row {
        all.turn_away_unlisted(&games, setup)?;
    }
    // Backwards, so that the first of two games for one meeting is the one that a row gets.
    let mut unmatched: BTreeMap<_, usize> = games
        .iter()
        .enumerate()
        .rev()
        .map(|(at, game)| ((game.round, game.meeting()), at))
        .collect();
    let mut games: Vec<Option<Pairing>> = games.into_iter().map(Some).collect();
    let rows = std::mem::take(&mut setup.rows).into_iter().map(|row| {
        let mut claim = Claim { pairing: row.pairing, line: Some(row.line) };
        let own = unmatched.remove(&(claim.pairing.round, claim.pairing.meeting()));
        own.and_then(|at| games[at].take())
            .into_iter()
            .for_each(|game| all.merge(&mut claim, game));
        claim
    });
    let mut claims: Vec<Claim> = rows.collect();
    claims.extend(games.into_iter().flatten().map(|pairing| Claim { pairing, line: None }));
    claims.sort_by_key(|claim| claim.pairing.round);
    all.last_entered = claims.last().map_or(0, |claim| claim.pairing.round);

    let last = setup.draws.keys().copied().fold(all.last_entered, u32::max);
    let (mut claims, mut ceilings) = (claims.into_iter().peekable(), Ceilings::new(setup));
    for round in 1..=last {
        let (from, mut seated) = (all.pairings.len(), BTreeSet::new());
        while let Some(claim) = claims.next_if(|claim| claim.pairing.round == round) {
            all.seat(claim, &mut seated, (!setup.leniency.takes_any_row).then_some(&mut ceilings));
        }
        all.lay_tables(setup, round, from, &seated);
        if round == last {
            mark_waiting(
                &mut all.pairings[from..],
                setup.draws.contains_key(&round),
                round > all.last_entered,
            );
        }
    }
    Ok(all)
}

/// In the last round, a game with no score is still to be played if Provost paired the round, or
/// if no game of it has a result. A bye that Provost gave waits for the round to begin.
fn mark_waiting(round: &mut [Pairing], is_drawn: bool, is_untouched: bool) {
    let has_begun = round.iter().any(|pairing| !pairing.is_bye() && pairing.has_result());
    let is_untouched = is_untouched && round.iter().any(|pairing| !pairing.is_bye());
    for pairing in round {
        let is_blank =
            !pairing.has_result() && pairing.sides.iter().all(|side| side.score.is_none());
        pairing.waiting = is_untouched || is_blank && (is_drawn || !has_begun);
    }
}

impl Gathered {
    /// The games that can count, in an order that doesn't hang on their files' names.
    fn in_order(&mut self, games: Vec<Played>, setup: &mut Setup) -> Vec<Pairing> {
        let mut sound = Vec::new();
        for Played { path, read } in games {
            match read {
                Ok(examined) => sound.push(examined),
                Err(finding) => self.findings.push(finding.at(path)),
            }
        }
        sound.sort_by_cached_key(|Examined { pairing, .. }| {
            (pairing.round, pairing.table, pairing.game.as_ref().map(|game| game.head.clone()))
        });
        let (mut seen, mut pairings) = (BTreeMap::<[u8; 32], String>::new(), Vec::new());
        for Examined { mut pairing, mut findings, kept } in sound {
            let first = seen.entry(kept.identity).or_insert_with(|| kept.path.clone());
            let path = kept.path.clone();
            if *first != path {
                let message =
                    format!("this game is used twice: it is also {first}, and counts once");
                let finding = Finding::new(Gravity::Conflict, "game-reused", message);
                findings = vec![finding.about(pairing.round, pairing.players())];
            } else if let Err(why) = enrol(&mut pairing, setup) {
                findings = vec![Finding::new(Gravity::Unreadable, "unreadable", why)];
            } else {
                self.games.extend(pairing.game.as_ref().map(|game| (game.file.clone(), kept)));
                pairings.push(pairing);
            }
            self.findings.extend(findings.into_iter().map(|finding| finding.at(&path)));
        }
        pairings
    }

    fn kept(&self, pairing: &Pairing) -> Option<&Kept> {
        self.games.get(&pairing.game.as_ref()?.file)
    }

    /// A table with a misspelt name in it would mislead, so there is none.
    fn turn_away_unlisted(&self, games: &[Pairing], setup: &Setup) -> Result<(), Refusal> {
        let Some(first) = setup.roll.all().find(|entrant| setup.is_unlisted(&entrant.id)) else {
            return Ok(());
        };
        let rows = setup.rows.iter().map(|row| (&row.pairing, Some(row)));
        let claims = rows.chain(games.iter().map(|game| (game, None)));
        let seats =
            claims.flat_map(|(pairing, row)| pairing.players().map(move |id| (id, pairing, row)));
        let seated: BTreeSet<(u32, &str)> =
            seats.clone().map(|(id, pairing, _)| (pairing.round, id)).collect();
        let in_file = |file: &str, why: String| {
            let mut error = Diagnostic::new(why);
            error.file = Some(file.into());
            error
        };
        let errors = seats.filter(|seat| setup.is_unlisted(seat.0)).map(|(id, pairing, row)| {
            let why =
                setup.no_such_player(id, pairing.round, |id| seated.contains(&(pairing.round, id)));
            match row {
                Some(row) => placed(&setup.sheet, row.span.clone(), why),
                None => in_file(self.kept(pairing).map_or("", |kept| &kept.path), why),
            }
        });
        let mut errors: Vec<Diagnostic> = errors.take(MOST_ERRORS).collect();
        if errors.is_empty() {
            errors.push(in_file(DRAWS, format!("there is no player `{}`", first.id)));
        }
        let help = "correct the name, or list them with `provost event register`";
        Err(refuse(&setup.path, SHEET, errors.into_iter().map(|error| error.help(help))))
    }

    /// Gives a row its game. Where both state a result, the game's counts.
    fn merge(&mut self, row: &mut Claim, mut game: Pairing) {
        game.table = row.pairing.table.or(game.table);
        if !game.has_result() {
            (row.pairing.table, row.pairing.game) = (game.table, game.game);
            return;
        }
        if disagrees(&row.pairing, &game) {
            let message = format!("the row says {}, but the sealed game says {game}", row.pairing);
            let finding = Finding::new(Gravity::Conflict, "disagreement", message);
            self.findings.push(finding.about(game.round, game.players()).at(self.place(row)));
        } else {
            // A log can't say who won a game with level scores.
            for side in &mut game.sides {
                side.declared = row.pairing.side(&side.player).and_then(|said| said.declared);
            }
            game.drop_plain_declaration();
        }
        row.pairing = game;
    }

    fn place(&self, claim: &Claim) -> String {
        match claim.line {
            Some(line) => format!("{SHEET}:{line}"),
            None => self.kept(&claim.pairing).map(|kept| kept.path.clone()).unwrap_or_default(),
        }
    }

    fn seat(
        &mut self,
        claim: Claim,
        seated: &mut BTreeSet<String>,
        ceilings: Option<&mut Ceilings>,
    ) {
        let pairing = &claim.pairing;
        let again = pairing.players().enumerate().find(|&(index, player)| {
            seated.contains(player) || pairing.players().take(index).any(|other| other == player)
        });
        if let Some((_, player)) = again {
            let message =
                format!("{player} is paired twice in this round; {pairing} isn't counted");
            let finding = Finding::new(Gravity::Conflict, "paired-twice", message);
            return self
                .findings
                .push(finding.about(pairing.round, [player]).at(self.place(&claim)));
        }
        for finding in
            ceilings.map(|ceilings| ceilings.check(pairing, self.kept(pairing))).unwrap_or_default()
        {
            self.findings.push(finding.at(self.place(&claim)));
        }
        seated.extend(pairing.players().map(str::to_owned));
        self.pairings.push(claim.pairing);
    }

    /// Numbers the round's pairings, which start at `from`, and adds those that were saved and have
    /// no result yet. A saved table gives way to a result with either of its players.
    fn lay_tables(&mut self, setup: &Setup, round: u32, from: usize, seated: &BTreeSet<String>) {
        let Some(draw) = setup.draws.get(&round) else { return };
        let tables = draw.tables.iter().filter(|table| table.players.len() == 2);
        let numbers: BTreeMap<_, u32> =
            tables.map(|table| (meeting(&table.players), table.table)).collect();
        for table in
            draw.tables.iter().filter(|table| !table.players.iter().any(|id| seated.contains(id)))
        {
            let sides = table.players.iter().map(|id| Side::new(id.clone(), None, false)).collect();
            self.pairings.push(Pairing { round, stage: draw.stage, sides, ..Pairing::default() });
        }
        for pairing in &mut self.pairings[from..] {
            pairing.table = numbers.get(&pairing.meeting()).copied().or(pairing.table);
        }
        self.pairings[from..]
            .sort_by_key(|pairing| (pairing.is_bye(), pairing.table.unwrap_or(u32::MAX)));
    }
}

/// Enters a game's new players, and spells each as the event does.
fn enrol(pairing: &mut Pairing, setup: &mut Setup) -> Result<(), String> {
    let game = pairing.game.as_deref_mut().into_iter();
    let named = game.flat_map(|game| {
        let penalised = game.rulings.iter_mut().map(|ruling| &mut ruling.penalised);
        game.breaches.iter_mut().chain(&mut game.queries).chain(penalised).flatten()
    });
    for player in pairing.sides.iter_mut().map(|side| &mut side.player).chain(named) {
        *player = setup.roll.admit(player)?;
    }
    Ok(())
}
