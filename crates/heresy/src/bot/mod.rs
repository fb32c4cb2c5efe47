//! A bot that plays whole battles. It plays legally and plausibly, not well: it proposes what looks
//! useful, and the reducer turns down whatever the rules forbid.

mod assault;
mod factions;
mod field;
mod movement;
mod shooting;
mod uses;

use provost_engine::geometry::Point;
use provost_engine::{Bot, Cx, DeadEnd, Dice, PlayerId, Sim, UnitId};

use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::{Heresy, keys};

const ARMIES: [&str; 2] = [include_str!("first.game"), include_str!("second.game")];
/// Each with its number of markers.
const MISSIONS: [(&str, usize); 3] =
    [("The Heart of Battle", 3), ("The Crucible of War", 4), ("Take and Hold", 2)];
const TERRAIN: &str = "\
meta battlefield: 72x48
terrain wood: light, (14, 20) (22, 20) (22, 27) (14, 27)
terrain ruin: medium, (48, 19) (57, 19) (57, 28) (48, 28)
terrain bunker: heavy, (33, 15) (38, 15) (38, 18) (33, 18)
";

impl Bot for Heresy {
    fn set_up_lines(players: &[&str], positions: bool, dice: &mut Dice) -> String {
        let (mission, markers) = MISSIONS[dice.below(MISSIONS.len())];
        let mut text = format!("meta points: 3000\nmeta mission: {mission}\n");
        if positions {
            let markers = field::markers(markers).into_iter().zip(1..);
            text.extend(
                markers.map(|(at, number): (_, i32)| format!("meta marker {number}: {at}\n")),
            );
            text.push_str(TERRAIN);
        }
        for line in include_str!("profiles.game").lines().filter(|_| !players.is_empty()) {
            let sized = [", base ", ", hull "].iter().find_map(|size| line.find(size));
            text.extend([&line[..sized.filter(|_| !positions).unwrap_or(line.len())], "\n"]);
        }
        let swap = dice.below(2);
        text.extend(
            players
                .iter()
                .enumerate()
                .map(|(at, player)| ARMIES[(at + swap) % 2].replace('@', player)),
        );
        text
    }

    fn with_factions(set_up: String, players: &[&str], dice: &mut Dice) -> String {
        let mut factions = factions::all();
        dice.shuffle(&mut factions);
        let armies = players.iter().zip(factions);
        armies.fold(set_up, |set_up, (player, faction)| {
            factions::dressed(&set_up, player, faction, dice)
        })
    }

    fn battle(sim: &mut Sim<Heresy>) -> Result<(), DeadEnd> {
        let mut order: Vec<PlayerId> = sim.muster.players().collect();
        sim.dice.shuffle(&mut order);
        let spots = vec![Point::new(0, 0); sim.muster.units().len()];
        Battle { sim, spots }.play(order)
    }

    fn claims(&self, cx: &mut Cx) -> Vec<String> {
        let (muster, mut claims) = (cx.muster, Vec::new());
        // A leader who takes over a fallen unit's combat does so after the outcome is stated.
        if muster.units().any(|unit| cx.has_changed(cx.wounds(unit).whole())) {
            return claims;
        }
        for unit in muster.units() {
            let row = self[unit].engaged;
            for other in muster.units().filter(|&other| unit < other) {
                let cell = row.cell(other.index());
                if cx.has_changed(cell) && cx.is(cell) && cx.before(cell) == 0 {
                    claims.push(format!("{} engaged {}", muster[unit].name, muster[other].name));
                }
            }
        }
        claims
    }

    fn label_word(&self, bit: u32) -> String {
        crate::labels::word(bit).to_owned()
    }
}

struct Battle<'s, 'a> {
    sim: &'s mut Sim<'a, Heresy>,
    /// Roughly where each unit is, which keeps ranges plausible when the log has no positions.
    spots: Vec<Point>,
}

impl<'a> Battle<'_, 'a> {
    fn play(&mut self, mut order: Vec<PlayerId>) -> Result<(), DeadEnd> {
        self.deploy();
        if let [_, second] = order[..] {
            self.sim.act(&format!("seize {}", self.sim.muster[second].name));
            if self.sim.look(|game, cx| cx.get(game.mission.first)) == second.stored() {
                order.reverse();
            }
        }
        for round in 1..=self.sim.game.mission.last_turn() {
            order.iter().try_for_each(|&player| self.turn(round, player))?;
            if order.iter().any(|&player| !self.sim.look(|game, cx| game.muster_roll(cx, player).1))
            {
                break;
            }
        }
        self.sim.remark("");
        self.sim.require("victory")?;
        let mut result = "result".to_owned();
        for player in self.sim.muster.players() {
            let score = self.sim.look(|_, cx| cx.get(cx.score(player)));
            result += &format!(" {} {score}", self.sim.muster[player].name);
        }
        self.sim.require(&result)
    }

    fn turn(&mut self, round: i32, player: PlayerId) -> Result<(), DeadEnd> {
        self.sim.remark("");
        self.sim.require(&format!("turn {round} {}", self.sim.muster[player].name))?;
        self.rally(player, true);
        self.hosts(|own| own == player)
            .into_iter()
            .for_each(|unit| self.use_powers(unit, Moment::StartPhase));
        self.movement_phase(player);
        self.shooting_phase(player);
        self.assault_phase(player)?;
        self.pay_debts(false);
        self.rally(player, false);
        self.hosts(|own| own == player).into_iter().for_each(|unit| self.close_the_turn(unit));
        self.see_to_duties();
        self.score(player);
        Ok(())
    }

    fn name(&self, unit: UnitId) -> &'a str {
        &self.sim.muster[unit].name
    }

    /// The units that are on the table and out in the open, leaders who have joined one included.
    fn present(&mut self, wanted: impl Fn(PlayerId) -> bool) -> Vec<UnitId> {
        self.sim.look(|game, cx| {
            let muster = cx.muster;
            let is_present = |&unit: &UnitId| {
                let host = game.host(cx, unit);
                wanted(muster[unit].player)
                    && cx.alive(unit) > 0
                    && !cx.is(game[host].in_reserve)
                    && game.transport(cx, unit).is_none()
            };
            muster.units().filter(is_present).collect()
        })
    }

    /// As [`Battle::present`], without the leaders who have joined a unit.
    fn hosts(&mut self, wanted: impl Fn(PlayerId) -> bool) -> Vec<UnitId> {
        let mut units = self.present(wanted);
        self.sim.look(|game, cx| units.retain(|&unit| game.host(cx, unit) == unit));
        units
    }

    /// Whether a unit's rules give it a way of arriving.
    fn may_arrive(&mut self, unit: UnitId, way: Value) -> bool {
        self.sim.look(|game, cx| {
            cx.rules().given(way, &game.context().unit(unit, Moment::Arriving)).is_some()
        })
    }

    /// Plays an action, and then whatever it leaves to be done at once.
    fn act(&mut self, text: &str) -> bool {
        let done = self.act_alone(text);
        if done {
            self.pay_debts(false);
        }
        done
    }

    fn act_alone(&mut self, text: &str) -> bool {
        let muster = self.sim.muster;
        self.sim.act_answering(text, |question, dice| {
            let is = |key: &provost_engine::Key| std::ptr::eq(question.key, key);
            Some(match () {
                () if is(&keys::SCATTERED) => {
                    format!("scattered: {}", i32::from(dice.between(1, 6) > question.clue))
                }
                () if is(&keys::BEARING) => format!("bearing: {}", dice.below(360)),
                () if is(&keys::EDGE) => {
                    format!("edge: {}", if dice.chance(15) { "yes" } else { "no" })
                }
                () if is(&keys::FORCE) && dice.chance(70) => {
                    format!("force: {} {}", dice.d6(), dice.d6())
                }
                () if is(&keys::FORCE) => "force: none".to_owned(),
                () if is(&keys::ROLL) => format!("roll: {} {}", dice.d6(), dice.d6()),
                () if is(&keys::FACING) => format!("facing {}: side", muster[question.unit?].name),
                () if is(&provost_engine::WITHIN) => "within: none".to_owned(),
                () if is(&keys::CAUGHT) => "caught: none".to_owned(),
                () => return None,
            })
        })
    }

    /// Resolves misfires, explosions and checks. Those of the Morale sub-phase wait for `morale`.
    fn pay_debts(&mut self, morale: bool) {
        // One explosion may bring another, but each needs a unit to be destroyed.
        for _ in 0..=self.spots.len() {
            let mut paid = false;
            for unit in self.sim.muster.units() {
                let name = self.name(unit);
                if self.sim.look(|game, cx| game[unit].misfires.iter().any(|it| cx.is(it.owed))) {
                    paid |= self.act_alone(&format!("misfire {name}"));
                }
                if self.sim.look(|game, cx| cx.is(game[unit].explosion)) {
                    let caught = self.caught_by(unit);
                    paid |= self.act_alone(&format!("explode {name}\ncaught: {caught}"));
                }
                for status in Status::ALL {
                    if self.sim.look(|game, cx| game.owes_check(cx, unit, status, morale)) {
                        paid |= self.act_alone(&format!("check {name} {}", status.name()));
                    }
                }
            }
            if !paid {
                break;
            }
        }
    }

    fn rally(&mut self, player: PlayerId, early: bool) {
        for unit in self.hosts(|it| it == player) {
            for status in Status::ALL {
                let is_due = self.sim.look(|game, cx| {
                    game.has(cx, unit, status) && early == game.can_rally_early(cx, unit, status)
                });
                if is_due {
                    self.sim.act(&format!("rally {} {}", self.name(unit), status.name()));
                }
            }
        }
    }

    fn score(&mut self, player: PlayerId) {
        let Some(briefing) = &self.sim.game.mission.briefing else { return };
        let units = self.hosts(|_| true);
        for (marker, number) in field::markers(briefing.markers.len()).into_iter().zip(1_i32..) {
            let (mut text, mut is_held) = (format!("objective {number}"), false);
            for &unit in units.iter().filter(|it| self.spots[it.index()].distance(marker) < 6_000) {
                let (size, is_placed) = self.sim.look(|game, cx| {
                    (game.band_size(cx, unit), game.whereabouts(cx, unit).is_some())
                });
                if !is_placed {
                    text += &format!(
                        "\nnear {}: {}",
                        self.sim.muster[unit].name,
                        self.sim.dice.between(1, size)
                    );
                }
                is_held |= self.sim.muster[unit].player == player;
            }
            if is_held {
                self.sim.act(&text);
            }
        }
    }
}

#[cfg(test)]
mod tests;
