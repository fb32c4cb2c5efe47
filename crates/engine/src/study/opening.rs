//! The table in the middle of a game, as the lines that would open a log there.

use provost_log::{Kind, Log};

use super::Studied;
use super::changes::owner;
use crate::claim::Claim;
use crate::cx::Cx;
use crate::game::Game;
use crate::lexicon::Lexicon;
use crate::muster::{PlayerId, UnitId};
use crate::replay::{Onlooker, Stage};
use crate::report::Watch;
use crate::ruleset::Ruleset;
use crate::script;
use crate::state_hash::shown;
use crate::table::{Cell, Field, Holds, Owner, Role, Table};

/// As much of the table as the notation can state.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// The line of the action that comes next.
    pub line: u32,
    /// For `state` lines.
    pub claims: Vec<String>,
    /// Each placed unit, with the points for its `to:` line.
    pub places: Vec<(String, String)>,
}

struct Opener<'a, G: Game> {
    stage: &'a Stage<'a, G>,
    lines: &'a [u32],
    openings: Vec<Opening>,
}

pub(super) fn openings<G: Game>(
    log: &Log,
    ruleset: &Ruleset,
    lines: &[u32],
) -> Studied<Vec<Opening>> {
    let stage = &Stage::<G>::set(log, ruleset)?;
    let mut opener = Opener { stage, lines, openings: Vec::new() };
    stage.play(&Watch::default(), Some(&mut opener))?;
    Ok(opener.openings)
}

impl<G: Game> Onlooker for Opener<'_, G> {
    fn start(&mut self) {
        self.openings.clear();
    }

    fn played(&mut self, _: usize, cx: &mut Cx, moment: usize) {
        if self.lines.contains(&cx.header.line) {
            let table = &cx.table.at(moment);
            let places = cx.muster.units().filter_map(|unit| self.place(table, unit)).collect();
            self.openings.push(Opening {
                line: cx.header.line,
                claims: self.claims(table),
                places,
            });
        }
    }
}

impl<G: Game> Opener<'_, G> {
    fn claims(&self, table: &Table) -> Vec<String> {
        let (layout, mut claims) = (&self.stage.layout, Vec::new());
        for (field, index) in layout.fields.iter().zip(0..).filter(|it| it.0.role.is_visible()) {
            let (now, start) = (&table.values[field.span()], &layout.initial[field.span()]);
            let changed = (0..now.len()).filter(|&at| now[at] != start[at]);
            let name = owner(&self.stage.muster, field);
            if field.role == Role::Wounds {
                claims.extend(self.wounds(name, now, start));
            } else if field.holds != Holds::Stances {
                let cell = |at: usize| Cell { field: index, at: field.start + at as u32 };
                claims.extend(changed.filter_map(|at| self.claim(field, cell(at), now[at])));
            }
        }
        claims
    }

    fn wounds(&self, unit: &str, now: &[i32], start: &[i32]) -> Vec<String> {
        let left = now.iter().filter(|&&it| it > 0).count();
        // `left` takes models from the end of the list.
        let by_count = G::REMOVED_AT_ZERO && now[..left].iter().all(|&it| it > 0);
        let mut claims = Vec::new();
        claims.extend((by_count && left < now.len()).then(|| format!("{unit} left {left}")));
        for at in (0..now.len()).filter(|&at| now[at] != start[at] && (at < left || !by_count)) {
            let model = if now.len() == 1 { unit.to_owned() } else { format!("{unit}.{}", at + 1) };
            claims.push(match now[at] {
                0 if G::REMOVED_AT_ZERO => format!("{model} dead"),
                wounds => format!("{model} wounds {wounds}"),
            });
        }
        claims
    }

    /// The first of the usual shapes of a claim that the game reads as giving a cell this value.
    fn claim(&self, field: &Field, cell: Cell, value: i32) -> Option<String> {
        let muster = &self.stage.muster;
        let (own, word) = (owner(muster, field), field.claimed_as.unwrap_or(field.name));
        let of_player = |player: PlayerId| muster.units().find(|&it| muster[it].player == player);
        let unit = match field.owner {
            Owner::Player(player) if self.stage.layout.common.scores[player.index()] == cell => {
                return Some(format!("{own} scores {value}"));
            }
            Owner::Player(player) => &muster[of_player(player)?].name,
            _ => own,
        };
        let item = field.item.map_or(String::new(), |it| crate::say!("{}", it).render(muster));
        let object = match field.holds {
            Holds::Units => muster[UnitId(cell.at - field.start)].name.clone(),
            _ => shown(muster, field, &[value]),
        };
        let bare = item.split(' ').next().unwrap_or_default();
        let mut shapes = vec![
            format!("{unit} {item} {word}"),
            format!("{unit} second {item} {word}"),
            format!("{unit} {word} {item}"),
            format!("{unit} {word} {object}"),
        ];
        if let (Owner::Unit(id), true) = (field.owner, bare != item) {
            shapes.extend(
                (1..=muster[id].size()).map(|model| format!("{unit}.{model} {bare} {word}")),
            );
        }
        let found = shapes.iter().find(|shape| self.reads_as(shape, Claim::Is(cell, value)))?;
        Some(found.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn reads_as(&self, text: &str, claim: Claim) -> bool {
        let (Stage { game, muster, layout, .. }, mut log) = (self.stage, Log::default());
        let pushed =
            log.push(Kind::Action, 1, ["state"].into_iter().chain(text.split_whitespace()));
        let mut problems = Vec::new();
        let script = script::read(game, muster, layout, &Lexicon::new(&log), &mut problems);
        let mut claims = script.entries.iter().flat_map(|it| &it.header.claims);
        pushed.is_ok() && problems.is_empty() && claims.any(|it| it.1 == claim)
    }

    fn place(&self, table: &Table, unit: UnitId) -> Option<(String, String)> {
        let Stage { muster, layout, .. } = self.stage;
        let position =
            layout.position(unit).filter(|it| table.values[it.placed.at as usize] != 0)?;
        let row = |field: u32| &table.values[layout.fields[field as usize].span()];
        let (stances, wounds) =
            (row(position.stances.first.field), row(layout.wounds(unit).first.field));
        let standing = stances.chunks(3).zip(wounds).filter(|it| *it.1 > 0 || !G::REMOVED_AT_ZERO);
        let points: String = standing.map(|it| crate::positions::shown(it.0)).collect();
        (!points.is_empty()).then(|| (muster[unit].name.clone(), points.trim().to_owned()))
    }
}
