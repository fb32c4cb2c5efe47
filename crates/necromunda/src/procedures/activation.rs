//! Whose turn it is to act, and what a fighter's two actions may be.

mod kinds;

use super::{charge, interrupts, round};
use crate::fighter::{Combat, mark};
use crate::native;
use crate::prelude::*;
use crate::vocabulary::Quantity;

use kinds::Status;
pub use kinds::{Cost, Kind, Sequel};

pub const RULE: RuleId = "necromunda.activation";

pub const ACTIONS: RuleId = "necromunda.actions";

/// The count of actions made, once an activation has been cut short.
pub const ENDED: i32 = 9;

impl Necromunda {
    pub fn sequel(&self, cx: &mut Cx) -> Sequel {
        let all = [
            Sequel::Charged,
            Sequel::Closed,
            Sequel::Fought,
            Sequel::Finished,
            Sequel::Committed,
            Sequel::Couped,
        ];
        let stored = cx.get(self.turn.sequel);
        all.into_iter().find(|&it| it as i32 == stored).unwrap_or(Sequel::None)
    }

    /// Whether a fighter has made an action of one of these kinds in the activation in hand.
    pub fn has_made(&self, cx: &mut Cx, fighter: &Fighter, kinds: &[Kind]) -> bool {
        self.is_acting(cx, fighter)
            && kinds.iter().any(|kind| cx.get(self.turn.made) & kind.bit() != 0)
    }

    /// As [`Necromunda::has_made`]. A partial log may have left such an action out, if the
    /// activation has room for it.
    pub fn may_have_made(&self, cx: &mut Cx, fighter: &Fighter, kinds: &[Kind]) -> bool {
        self.has_made(cx, fighter, kinds)
            || self.is_acting(cx, fighter) && self.is_left_out(cx, fighter, kinds[0])
    }

    /// Whether a fighter has charged into contact and is yet to fight, for all that the log shows.
    pub fn may_have_charged(&self, cx: &mut Cx, fighter: &Fighter) -> bool {
        self.is_acting(cx, fighter) && self.sequel(cx) == Sequel::Charged
            || self.is_left_out(cx, fighter, Kind::Charge)
    }

    /// Whether a fighter has done nothing since its charge, which needn't have arrived.
    pub fn has_ended_a_charge(&self, cx: &mut Cx, fighter: &Fighter) -> bool {
        self.may_have_charged(cx, fighter)
            || self.has_made(cx, fighter, &[Kind::Charge])
                && !self.has_made(cx, fighter, &[Kind::Fight, Kind::Coup, Kind::Special])
    }

    /// Supposes, on one branch, that a partial log lacks an action that there is room for.
    pub fn is_left_out(&self, cx: &mut Cx, fighter: &Fighter, kind: Kind) -> bool {
        if cx.is_complete() {
            return false;
        }
        let used = if self.is_acting(cx, fighter) { cx.get(self.turn.actions) } else { 0 };
        let price = if kind == Kind::Charge { 2 } else { 1 };
        let why =
            say!("this fits only if {} had an unlogged action, to {}", fighter.id, kind.terms().0);
        used + price <= self.scene(fighter).value(cx, Value::Actions, 2)
            && cx.forks().once(("left out", fighter.id, kind.bit()), |cx| {
                cx.forks().suppose(2, ACTIONS, why)
            }) == 1
    }

    pub fn is_cut_short(&self, cx: &mut Cx) -> bool {
        cx.get(self.turn.actions) >= ENDED
    }

    pub fn is_acting(&self, cx: &mut Cx, fighter: &Fighter) -> bool {
        cx.get(self.turn.acting) == fighter.id.stored()
    }
}

/// The `activate` line.
pub fn activate(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    begin(game, cx, fighter)?;
    if cx.is(fighter.out) {
        cx.faults().breach(RULE, say!("{} is out of the battle", fighter.id))?;
    }
    measure::face(cx, fighter, RULE);
    cx.declared()?;
    native::before_actions(game, cx, fighter)
}

/// Leaves the acting fighter no action.
pub fn end_early(game: &Necromunda, cx: &mut Cx) {
    cx.reset(game.turn.actions, ENDED);
}

/// Ends the activation in hand, if there is one.
pub fn close(game: &Necromunda, cx: &mut Cx) -> Flow {
    if cx.is(game.turn.acting) {
        charge::check_fought(game, cx)?;
        forget(game, cx);
    }
    Ok(())
}

pub fn forget(game: &Necromunda, cx: &mut Cx) {
    let turn = &game.turn;
    let spent =
        [turn.acting, turn.actions, turn.made, turn.basics, turn.special, turn.burnt, turn.sequel];
    for cell in
        spent.into_iter().chain([turn.charged_unseen, turn.order, turn.order_rule, turn.ordered])
    {
        cx.reset(cell, 0);
    }
    if let Some((first, last)) = game.fighters.first().zip(game.fighters.last()) {
        cx.forget_all(first.combat, last.shaken);
    }
    if cx.muster.could_read(Quantity::Missed) {
        game.fighters.iter().for_each(|fighter| cx.reset(fighter.missed, 0));
    }
}

pub fn begin(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    let order = interrupts::order_for(game, cx, fighter).filter(|_| !game.is_acting(cx, fighter));
    close(game, cx)?;
    if let Some(order) = order {
        interrupts::address(game, cx, order, Some(fighter.id));
        cx.set(game.turn.order, true);
        cx.working().fired(order.id, say!("{} acts on the order", fighter.id));
    } else {
        if cx.is(fighter.grouped) {
            round::enter_action_phase(cx)?;
        } else if !native::shares_a_turn(game, cx, fighter)? {
            take_turn(game, cx, fighter)?;
        }
        cx.reset(fighter.grouped, false);
        cx.reset(fighter.activated, true);
        native::bring_along(game, cx, fighter);
        cx.working().step(RULE, say!("{} activates", fighter.id));
    }
    cx.set(game.turn.acting, fighter.id.stored());
    measure::forget_facing(cx, fighter);
    game.scene(fighter).happen(cx, Moment::Activated).map(drop)
}

/// Uses a player's turn to activate on a fighter, alone or at the head of a group.
pub fn take_turn(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    round::enter_action_phase(cx)?;
    for other in &game.fighters {
        // What is left of a group has passed.
        if cx.is(other.grouped) {
            cx.set(other.grouped, false);
            cx.reset(other.activated, true);
        }
    }
    let in_round = cx.is(game.turn.in_round);
    if cx.is(fighter.activated) {
        cx.faults().hint("a `round N` line starts each round");
        cx.faults().out_of_order(RULE, say!("{} is no longer Ready in this round", fighter.id))?;
        if in_round {
            return Ok(());
        }
        round::ready_all(game, cx);
    }
    if in_round {
        alternate(game, cx, fighter.player)?;
    }
    Ok(())
}

fn alternate(game: &Necromunda, cx: &mut Cx, player: PlayerId) -> Flow {
    let turn = &game.turn;
    let last = PlayerId::from_stored(cx.get(turn.last));
    cx.set(turn.last, player.stored());
    let first = if last.is_none() { PlayerId::from_stored(cx.get(turn.priority)) } else { None };
    if last.is_none() && first.is_none() && cx.is_complete() {
        cx.set(turn.priority, player.stored());
    }
    if last != Some(player) && first.is_none_or(|it| it == player) {
        return Ok(());
    }
    // One activation out of order shouldn't also fault the one that puts it right.
    if cx.get(turn.skipped) == player.stored() {
        cx.set(turn.skipped, 0);
        return Ok(());
    }
    // Nobody writes down that a Seriously Injured fighter stayed where it lay.
    let mut rivals = game
        .fighters
        .iter()
        .filter(|it| first.map_or(it.player != player, |first| it.player == first));
    let Some(waiting) = rivals
        .find(|rival| rival.pet.is_none() && !cx.is(rival.activated) && !rival.is_casualty(cx))
    else {
        return Ok(());
    };
    cx.faults()
        .hint("write `activate FIGHTER` for one that does nothing, or `group LEADER with FIGHTER`");
    cx.faults().gap(
        RULE,
        say!("it is {}'s turn to activate, and {} is Ready", waiting.player, waiting.id),
    )?;
    cx.set(turn.skipped, waiting.player.stored());
    Ok(())
}

/// Whether a fighter's next action would open an activation. An order leaves a Ready fighter its
/// own, which may come straight after.
pub fn would_begin(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> bool {
    !game.is_acting(cx, fighter)
        || cx.get(game.turn.ordered) == fighter.id.stored()
            && cx.is(game.turn.order)
            && cx.get(game.turn.actions) >= 2
            && game.sequel(cx) == Sequel::None
            && !cx.is(fighter.activated)
}

/// Activates a fighter whose first action implies it.
pub fn enter(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    if would_begin(game, cx, fighter) {
        begin(game, cx, fighter)?;
        native::before_first_action(game, cx, fighter)?;
    }
    Ok(())
}

/// The type of an action, as the rules leave it.
pub fn cost_of(cx: &mut Cx, scene: &Scene, printed: Cost) -> Cost {
    match printed {
        Cost::Free | Cost::Double => printed,
        _ if scene.has(cx, Value::IsDouble) => Cost::Double,
        Cost::Basic if scene.has(cx, Value::IsSimple) => Cost::Simple,
        Cost::Simple if scene.has(cx, Value::IsBasic) => Cost::Basic,
        _ => printed,
    }
}

/// Activates the fighter if that is implied, and pays for an action.
pub fn spend(cx: &mut Cx, scene: &Scene, kind: Kind, cost: Cost) -> Flow {
    let (game, fighter, turn) = (scene.game, scene.fighter(), &scene.game.turn);
    enter(game, cx, fighter)?;
    measure::face(cx, fighter, RULE);
    let (used, made, name) = (cx.get(turn.actions), cx.get(turn.made), kind.terms().0);
    let basics = cx.get(turn.basics);
    let (cost, most) = (cost_of(cx, scene, cost), scene.value(cx, Value::Actions, 2));
    let price = if scene.has(cx, Value::IsFree) { 0 } else { [0, 1, 1, 2][cost as usize] };
    if !check_status(cx, scene, kind)? {
        // One fault is enough.
    } else if game.is_cut_short(cx) {
        cx.faults().repeated(ACTIONS, say!("{}'s activation has been cut short", fighter.id))?;
    } else if price > 0 && used + price > most {
        let say = match cost {
            Cost::Double => {
                say!("{} needs both actions to {}, and has made {}", fighter.id, name, used)
            }
            _ => say!("{} has no action left to {}", fighter.id, name),
        };
        cx.faults().repeated(ACTIONS, say)?;
    } else if kind != Kind::Charge && price > 0 && game.sequel(cx) == Sequel::Committed {
        cx.faults().gap(ACTIONS, say!("{} has declared a charge", fighter.id))?;
    } else if made & kind.bit() != 0
        && (cost == Cost::Basic || price > 0 && basics & kind.bit() != 0)
    {
        cx.faults()
            .repeated(ACTIONS, say!("{} can {} only once in an activation", fighter.id, name))?;
    } else if made & Kind::RunAndGun.bit() != 0 && kind != Kind::Shoot && price > 0 {
        // Where the distance wasn't logged, another branch has an ordinary Move.
        cx.faults().breach(ACTIONS, say!("{} ran too far to do anything but shoot", fighter.id))?;
    }
    cx.set(turn.actions, (used + price).min(ENDED));
    let is_double_shot = kind == Kind::Shoot && cost == Cost::Double;
    cx.set(turn.made, made | kind.bit() | if is_double_shot { Kind::DoubleShot.bit() } else { 0 });
    if cost == Cost::Basic {
        cx.set(turn.basics, basics | kind.bit());
    }
    cx.reset(turn.sequel, Sequel::None as i32);
    Ok(())
}

/// Pays for the action of a rule, which may be one that can't be repeated.
pub fn spend_on_rule(
    cx: &mut Cx,
    scene: &Scene,
    rule: Held,
    (actions, is_single): (i32, bool),
) -> Flow {
    let (game, fighter) = (scene.game, scene.fighter());
    let replaces_fight =
        scene.given(cx, Value::ReplacesFight).is_some_and(|held| held.id == rule.id);
    if replaces_fight && fighter.take_mark(cx, Combat::Responding) {
        return check_status(cx, scene, Kind::Special).map(drop);
    }
    let is_free = replaces_fight && game.may_have_charged(cx, fighter)
        || cx.rules().is_said_by(rule, Value::OwnActionIsFree, &scene.situation());
    let cost = [Cost::Free, Cost::Simple, Cost::Double]
        [if is_free { 0 } else { actions.clamp(0, 2) as usize }];
    spend(cx, scene, Kind::Special, cost)?;
    if is_single {
        let bit = bit_of(cx, fighter, rule);
        if cx.get(game.turn.special) & bit != 0 {
            let why = say!("{} can use {} only once in an activation", fighter.id, rule.printed);
            cx.faults().repeated(rule.id, why)?;
        }
        mark(cx, game.turn.special, bit);
    }
    Ok(())
}

/// A rule's bit among a fighter's own. Any that come too late in the list share the last.
fn bit_of(cx: &Cx, fighter: &Fighter, rule: Held) -> i32 {
    const LAST: usize = 30;
    let mut own: Vec<RuleId> =
        cx.muster.possible(fighter.id).iter().map(|(held, _)| held.id).collect();
    own.dedup();
    1 << own.iter().take(LAST).position(|&id| id == rule.id).unwrap_or(LAST)
}

/// Faults an action that the fighter's status rules out.
pub fn check_status(cx: &mut Cx, scene: &Scene, kind: Kind) -> Flow<bool> {
    let (game, fighter) = (scene.game, scene.fighter());
    let (who, (name, allowed)) = (fighter.id, kind.terms());
    let (rule, say) = if cx.is(fighter.out) {
        return cx.faults().breach(ACTIONS, say!("{} is out of the battle", who)).map(|()| false);
    } else if let Some(objection) = native::against_acting(game, cx, fighter, name) {
        objection
    } else if let Some(ban) = scene.denied(cx, Value::MakeTheAction) {
        (ban.id, say!("{} can't {} here", who, name))
    } else if cx.is(fighter.broken) != (kind == Kind::RunForCover) {
        match kind {
            Kind::RunForCover => {
                cx.faults().hint(
                    "`run` is a Broken fighter's flight; for a double move, write `move` twice",
                );
                (ACTIONS, say!("{} isn't Broken", who))
            }
            _ => (ACTIONS, say!("{} is Broken, and can only run for cover", who)),
        }
    } else {
        let (status, word) = match () {
            _ if cx.is(fighter.down) => (Status::Down, "Seriously Injured"),
            _ if cx.is(fighter.pinned) => (Status::Pinned, "Pinned"),
            _ if game.is_engaged(cx, fighter) => (Status::Engaged, "Engaged"),
            _ => (Status::Active, "standing and unengaged"),
        };
        if allowed.contains(&status) {
            return Ok(true);
        }
        if status == Status::Pinned {
            // As played, the fighter is on its feet.
            cx.set(fighter.pinned, false);
        }
        (ACTIONS, say!("{} is {}, and can't {}", who, word, name))
    };
    cx.faults().breach(rule, say).map(|()| false)
}

#[cfg(test)]
mod tests;
