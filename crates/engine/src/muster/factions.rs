//! Factions, and keeping the rules of a `player` line from that player's allies.

use super::{Muster, PlayerId, UnitId};

impl Muster {
    /// The factions whose traits a unit or its models have.
    fn factions_of(&self, unit: UnitId) -> impl Iterator<Item = &str> + Clone {
        let models = self[unit].groups.iter().map(|group| &self[group.kind].rules);
        let held = models.chain([&self[unit].rules]).flat_map(|line| &line.held);
        let rules = held.map(|held| &*self.rules[held.rule].rule);
        rules.filter(|rule| rule.is_a_trait).filter_map(|rule| rule.faction.as_deref())
    }

    /// A unit with no faction's trait may be of any.
    fn may_be_of(&self, unit: UnitId, faction: &str) -> bool {
        let mut own = self.factions_of(unit).peekable();
        own.peek().is_none() || own.any(|own| own == faction)
    }

    /// Whether two units share a faction, as far as their traits show.
    pub fn are_of_one_faction(&self, one: UnitId, other: UnitId) -> bool {
        let mut own = self.factions_of(one).peekable();
        own.peek().is_none() || own.any(|faction| self.may_be_of(other, faction))
    }

    /// Where an army has allies, a faction's rules move from its line to those of that faction's units.
    pub(super) fn keep_rules_from_allies(&mut self, player: PlayerId) {
        let army = || self.units().filter(|&unit| self[unit].player == player);
        let mut moved = Vec::new();
        for &held in &self[player].rules.held {
            let Some(faction) = &self.rules[held.rule].rule.faction else { continue };
            if army().any(|unit| !self.may_be_of(unit, faction)) {
                let own = army().filter(|&unit| self.may_be_of(unit, faction));
                moved.push((held, own.collect::<Vec<_>>()));
            }
        }
        for (held, units) in moved {
            self.players[player.index()].rules.held.retain(|own| *own != held);
            units.into_iter().for_each(|unit| self.units[unit.index()].rules.add(held));
        }
    }
}
