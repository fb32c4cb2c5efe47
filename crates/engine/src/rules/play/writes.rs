//! What the rules in reach could change in an action, derived from their clauses.

use crate::game::Game;
use crate::muster::UnitId;
use crate::play::Cx;
use crate::rules::in_play::Doing;
use crate::rules::tree::{Clause, EffectKind, Scope};
use crate::schema::Bearing;

use crate::table::Cell;

impl Cx<'_> {
    pub(crate) fn writes_of_rules<G: Game>(&self, game: &G) -> Vec<Cell> {
        let (rules, mut cells, mut parties) = (&self.muster.rules, Vec::new(), None);
        for &Doing { rule, clause, parts } in &rules.doing {
            let is_named = self.header.names_the_use_of(rule);
            let Some(parts) = parts.or(is_named.then_some(Bearing::ANYTHING)) else { continue };
            let parties = parties.get_or_insert_with(|| self.parties());
            for &(unit, _) in parties.iter().filter(|party| party.1.overlaps(parts)) {
                let clause = &rules[rule].body().clauses[clause];
                if !is_named && !self.may_have(unit, rule, clause) {
                    continue;
                }
                for effect in &clause.effects {
                    let others = parties.iter().map(|party| party.0);
                    let others = others.filter(|&other| (other != unit) == effect.is_theirs);
                    let others =
                        others.chain(rules.auras.iter().copied().filter(|_| effect.is_bearers));
                    for member in
                        others.flat_map(|other| self.companions(other).into_iter().chain([other]))
                    {
                        match effect.kind {
                            EffectKind::Count(own, ..) | EffectKind::Mark(own, _) => cells.extend(
                                self.layout.counters.cell(rules[rule].counters[own], member),
                            ),
                            EffectKind::Deed(deed, _) => {
                                cells.extend(game.writes_of_deed(self, deed, member))
                            }
                            _ => {}
                        }
                    }
                }
            }
        }
        cells
    }

    /// Whether a clause could apply to a unit, whatever its conditions.
    fn may_have(&self, unit: UnitId, rule: u16, clause: &Clause) -> bool {
        let (muster, rules) = (self.muster, &self.muster.rules);
        let companions = self.companions(unit);
        let holders = companions.iter().chain([&unit]).chain(&rules.auras).copied();
        let is_own = |holder: UnitId| holder == unit || companions.contains(&holder);
        let could = |holder: &UnitId| {
            let (lines, weapons) = (&rules.of_unit[holder.index()], &rules.carried[holder.index()]);
            lines.any.overlaps(&clause.mask) || weapons.overlaps(&clause.mask)
        };
        matches!(clause.scope, Scope::Marked(_))
            || rules.marking.iter().any(|marking| rules[marking.0].gives.contains(&rule))
            || holders.filter(could).any(|holder| {
                let lines = muster
                    .lines_of(holder)
                    .filter(|line| line.1.is_none_or(|weapon| self.may_use(holder, weapon)));
                lines.flat_map(|line| &line.0.held).any(|held| {
                    let reaches =
                        is_own(holder) || rules[held.rule].masks.afar.overlaps(&clause.mask);
                    reaches && (held.rule == rule || rules[held.rule].gives.contains(&rule))
                })
            })
    }
}
