//! A bot that plays whole battles. It keeps a map of its own, so its ranges are those of a real
//! table whether or not the log has positions.

mod characters;
mod charges;
mod combat;
mod compulsion;
mod field;
mod flight;
mod moves;
mod shooting;

use provost_engine::{Bot, Cx, DeadEnd, Dice, PlayerId, Sim};

use crate::Fantasy;
use field::Battle;

const TURNS: i32 = 6;

/// Invented armies. Each model's base is the last item of its line.
const ARMIES: [&str; 2] = [include_str!("warband.game"), include_str!("garrison.game")];

const TERRAIN: &str = "\
terrain tower: blocking, (34, 22) (38, 22) (38, 26) (34, 26)
terrain wood: soft cover, (8, 19) (16, 18) (18, 24) (15, 30) (9, 29)
terrain wall: hard cover, (52, 23.5) (60, 23.5) (60, 24.5) (52, 24.5)
";

impl Bot for Fantasy {
    fn set_up_lines(players: &[&str], positions: bool, dice: &mut Dice) -> String {
        let mut text = String::new();
        if positions {
            text = format!("meta battlefield: 72x48\n{TERRAIN}");
        }
        for (player, army) in players.iter().zip(ARMIES.iter().cycle().skip(dice.below(2))) {
            for line in army.lines() {
                let line =
                    line.split_once(", base ").filter(|_| !positions).map_or(line, |it| it.0);
                text += &line.replace("PLAYER", player);
                text.push('\n');
            }
        }
        text
    }

    fn battle(sim: &mut Sim<Fantasy>) -> Result<(), DeadEnd> {
        let mut players: Vec<PlayerId> = sim.muster.players().collect();
        let mut battle = Battle::deploy(sim);
        battle.sim.dice.shuffle(&mut players);
        for round in 1..=TURNS {
            for &player in &players {
                battle.sim.remark("");
                battle.require(&format!("turn {round} {}", battle.muster[player].name))?;
                battle.charges(player);
                battle.animosity(player);
                battle.compulsory_moves(player);
                battle.stupidity(player);
                battle.leave_units(player);
                battle.remaining_moves(player);
                battle.join_units(player);
                battle.shooting(player);
                battle.combats()?;
            }
        }
        let scores = battle.muster.players().map(|player| {
            format!(" {} {}", battle.muster[player].name, battle.victory_points(player))
        });
        let result = format!("result{}", scores.collect::<String>());
        sim.remark("");
        sim.require(&result)
    }

    fn label_word(&self, _: u32) -> String {
        "again".to_owned()
    }

    fn claims(&self, cx: &mut Cx) -> Vec<String> {
        let (muster, mut claims) = (cx.muster, Vec::new());
        for unit in muster.units() {
            let (name, regiment) = (&muster[unit].name, &self[unit]);
            if cx.has_changed(regiment.turn.moved) && cx.has_changed(regiment.engaged.whole()) {
                let enemies = self.in_contact(cx, unit).into_iter();
                claims.extend(enemies.map(|it| format!("{name} engaged {}", muster[it].name)));
            }
            if regiment.joined.is_some_and(|cell| cx.has_changed(cell)) {
                let host = Some(self.host(cx, unit)).filter(|&host| host != unit);
                claims.extend(
                    host.filter(|&host| muster[host].size() > 1)
                        .map(|host| format!("{name} joined {}", muster[host].name)),
                );
            }
            if cx.has_changed(regiment.turn.decided)
                && regiment.joined.is_none_or(|cell| !cx.has_changed(cell))
                && cx.alive(unit) > 0
            {
                claims.push(format!("{name} total {}", cx.get(regiment.turn.total)));
                let margin = cx.get(regiment.turn.beaten);
                claims.extend((margin > 0).then(|| format!("{name} beaten {margin}")));
            }
        }
        claims
    }
}

impl Battle<'_, '_> {
    /// Units have no points values, so each enemy wound taken scores ten.
    fn victory_points(&mut self, player: PlayerId) -> i32 {
        let enemies = self.muster.units().filter(|&it| self.muster[it].player != player);
        let lost = self.sim.look(|_, cx| {
            let models = enemies.flat_map(|unit| {
                (0..cx.muster[unit].size())
                    .map(move |index| provost_engine::ModelId { unit, index })
            });
            let models: Vec<_> = models.collect();
            models
                .into_iter()
                .map(|it| cx.full_wounds(it) - cx.wounds_of(it))
                .fold(0, i32::saturating_add)
        });
        lost.min(100_000) * 10
    }
}
