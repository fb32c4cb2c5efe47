//! Characters joining units and leaving them.

use provost_engine::{PlayerId, UnitId};

use super::field::{Battle, INCH};

impl Battle<'_, '_> {
    /// Whether a character fits into a unit's front rank without changing its shape.
    fn fits_in(&self, character: UnitId, unit: UnitId) -> bool {
        let (own, theirs) = (self.field[character].ranks, self.field[unit].ranks);
        self.game[character].joined.is_some()
            && self.field.are_friends(character, unit)
            && own.base == theirs.base
            && theirs.models > theirs.files
            && theirs.models % theirs.files != 0
    }

    /// Sets a character up inside one of these units, if it will and may.
    pub fn deploy_in_a_unit(&mut self, character: UnitId, among: &[UnitId]) -> bool {
        let hosts: Vec<_> =
            among.iter().copied().filter(|&unit| self.fits_in(character, unit)).collect();
        self.field.pieces[character.index()].is_logged = self.sim.positions;
        let host = self.sim.dice.pick(&hosts).filter(|_| self.sim.dice.chance(75));
        host.is_some_and(|host| {
            self.act(&format!("deploy {}\ninto: {}", self.name(character), self.name(host)))
        })
    }

    /// Now and then a character steps out ahead of its unit.
    pub fn leave_units(&mut self, player: PlayerId) {
        for host in self.units_of(player) {
            let leaders = self.sim.look(|game, cx| game.leaders(cx, host));
            let Some(&character) = leaders.first() else { continue };
            if self.is_free(host) && self.sim.dice.chance(25) {
                let block = self.field[character].block;
                self.go(character, "move", block.shifted(block.bearing, 3 * INCH), "3");
            }
        }
    }

    /// Lone characters take shelter in a unit that is at hand.
    pub fn join_units(&mut self, player: PlayerId) {
        for character in self.units_of(player) {
            let hosts = self.units_of(player).into_iter();
            let mut hosts =
                hosts.filter(|&unit| self.is_free(unit) && self.fits_in(character, unit));
            let host =
                hosts.find(|&unit| self.field.gap(character, unit) <= self.field[character].pace);
            if let Some(host) = host.filter(|_| self.is_free(character)) {
                self.act(&format!("join {} to {}", self.name(character), self.name(host)));
            }
        }
    }

    /// Whether a lone character would rather wait, and join a unit once that has moved.
    pub fn waits_to_join(&mut self, character: UnitId) -> bool {
        let mut hosts = self.field.living().filter(|&unit| self.fits_in(character, unit));
        hosts.any(|unit| self.field.gap(character, unit) <= self.field[character].pace)
            && self.sim.dice.chance(60)
    }

    /// The name of a character among a unit's troops, if it has one.
    pub fn character_in(&mut self, unit: UnitId) -> Option<String> {
        let models = self.sim.look(|game, cx| game.everyone(cx, unit));
        let character = models.iter().find(|&&model| self.game[model].is_character);
        character.filter(|_| models.len() > 1).map(|&model| self.model_name(model))
    }
}
