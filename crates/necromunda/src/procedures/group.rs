//! Activating friends along with a leader.

use super::activation::{self, RULE};
use super::targeting;
use crate::native;
use crate::prelude::*;

pub fn declare(game: &Necromunda, cx: &mut Cx, leader: &Fighter, led: &[UnitId]) -> Flow {
    activation::close(game, cx)?;
    activation::take_turn(game, cx, leader)?;
    let scene = game.scene(leader).when(Moment::Leading);
    let (most, by) = scene.value_by(cx, Value::GroupSize, 0);
    let (rule, range) =
        (by.map_or(RULE, |held| held.id), scene.inches(cx, Value::GroupRange, Inches::whole(3)));
    // Beasts come with their owners, on top of the group.
    let count = led.iter().filter(|&&friend| game[friend].pet.is_none()).count() as i32;
    let friends = Count(count, "friend");
    if count > most {
        cx.faults()
            .breach(rule, say!("{} can't lead {}: the most is {}", leader.id, friends, most))?;
    }
    targeting::check_present(cx, leader, RULE)?;
    cx.working().fired(rule, say!("{} activates with {}", leader.id, friends));
    cx.set(leader.grouped, true);
    for friend in led.iter().map(|&it| &game[it]) {
        if friend.player != leader.player || friend.id == leader.id {
            cx.faults().foul(RULE, say!("{} isn't one of {}'s friends", friend.id, leader.id))?;
        } else if cx.is(friend.activated) || cx.is(friend.out) {
            cx.faults().breach(RULE, say!("{} isn't Ready", friend.id))?;
        } else if let Some((rule, why)) = native::against_grouping(friend, leader.id, led) {
            cx.faults().breach(rule, why)?;
        } else if friend.pet.is_none() && facts::are_beyond(cx, leader, friend, range, rule)? {
            cx.faults()
                .breach(rule, say!("{} is more than {} from {}", friend.id, range, leader.id))?;
        }
        cx.set(friend.grouped, true);
    }
    cx.declared()
}

#[test]
fn a_group_acts_in_one_turn() {
    play(
        "model chief: M 5, Cl 6+, Group Activation (1)
         unit rex: ada, 1 chief
         round 1
         group rex with kade
         move kade
         move rex
         move mog # breach: necromunda.activation",
    );
    play(
        "model chief: M 5, Cl 6+, Group Activation (1)
         unit rex: ada, 1 chief
         round 1
         group rex with kade # breach: necromunda.group-activation
           apart kade: 4",
    );
}
