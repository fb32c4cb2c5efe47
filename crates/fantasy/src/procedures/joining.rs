//! Characters joining and leaving units.

use provost_engine::geometry::Answer;
use provost_engine::{Cx, Flow, Inches, Party, UnitId, say};

use super::movement::Moved;
use super::turn::{Phase, are_friends, dead_end, on_the_table};
use super::unlogged::otherwise;
use crate::Fantasy;
use crate::action::Action;
use crate::bookkeeping::Chore;
use crate::core_rules::JOINING;
use crate::positions::footings;
use crate::troop::Troop;
use crate::vocabulary::{Moment, Value};

impl Fantasy {
    /// The action as its units' hosts make it, once who is with whom is settled.
    pub(super) fn among_bands(&self, cx: &mut Cx, action: &Action) -> Action {
        let named = action.units();
        if !cx.is_complete() && cx.is_searching() {
            let is_an_attack = matches!(action, Action::Shoot(_) | Action::Fight(_));
            for &joiner in &self.joiners {
                if is_an_attack || !named.contains(&joiner) || !self.suppose_it_left(cx, joiner) {
                    self.suppose_a_host(cx, joiner, &named);
                }
            }
        }
        for unit in named {
            self.outlive_host(cx, unit);
        }
        action.of_hosts(|unit| self.host(cx, unit))
    }

    /// A character that is named for its whole unit may be alone by now. The action may well fit
    /// either way, so both are kept.
    fn suppose_it_left(&self, cx: &mut Cx, character: UnitId) -> bool {
        let why = say!("this fits only if {} had left its unit, unlogged", character);
        let has_left = self.has_joined(cx, character) && cx.forks().suppose(2, JOINING, why) == 1;
        if let Some(cell) = self[character].joined.filter(|_| has_left) {
            cx.suppose_was(cell, 0);
        }
        has_left
    }

    /// A partial log may have left out that a character joined or left a unit of this action.
    fn suppose_a_host(&self, cx: &mut Cx, character: UnitId, named: &[UnitId]) {
        let Some(cell) = self[character].joined else { return };
        let logged = self.host(cx, character);
        let is_concerned = named.contains(&character) || named.contains(&logged);
        let could_join = |unit: UnitId| {
            are_friends(cx, character, unit)
                && self[unit].size() > 1
                && !self[character].model(0).troop.keeps_apart()
        };
        let is_other = |&unit: &UnitId| {
            unit != logged
                && (unit == character || could_join(unit))
                && (is_concerned || named.contains(&unit))
        };
        let others: Vec<UnitId> = cx.muster.units().filter(is_other).collect();
        let why = say!("this fits only if {} had joined or left a unit, unlogged", character);
        if let Some(pick) = otherwise(cx, cell, others.len(), JOINING, why) {
            let host = Some(others[pick]).filter(|&host| host != character);
            cx.suppose_was(cell, host.map_or(0, UnitId::stored));
        }
    }

    pub(crate) fn join(&self, cx: &mut Cx, character: UnitId, unit: UnitId) -> Flow {
        if self.unit_when(character, Moment::Joining).has(cx, Value::Concealed)
            && self.moved(cx, character) == Moved::Not
            && !self.has_joined(cx, character)
        {
            // Which unit hid it is known only to its player.
            cx.forks().trust();
            self.attach(cx, character, unit, Moment::Deploying)?;
            return cx.declared();
        }
        let has_moved = !self.has_joined(cx, character)
            && matches!(self.moved(cx, character), Moved::Normally | Moved::Marched);
        match has_moved {
            true => self.act(cx, character, Phase::RemainingMoves, JOINING)?,
            false => {
                self.spend_move(cx, character, Moved::Normally, Phase::RemainingMoves, JOINING)?;
                self.must_be_free(cx, character, Moment::Changing.alone(), JOINING)?
            }
        }
        if self.is_engaged(cx, unit) {
            cx.faults().gap(JOINING, say!("{} is in close combat, so nobody can join it", unit))?;
        } else if cx.is(self[unit].fleeing) {
            cx.faults().breach(JOINING, say!("{} is fleeing, so nobody can join it", unit))?;
        } else if let Some([ours, theirs]) = footings(cx, [character, unit], JOINING) {
            let most = if has_moved { 1 } else { 2 * self.pace(cx, character, JOINING)? };
            if cx.at_most(ours.gap(&theirs), Inches::whole(most)) == Answer::No {
                let gap = ours.gap(&theirs);
                cx.faults().gap(
                    JOINING,
                    say!("{} is {} from {}, too far to join it", character, gap, unit),
                )?;
            }
        }
        self.attach(cx, character, unit, Moment::Moving)?;
        for member in [character, unit] {
            self.note(cx, member, Chore::Joined);
        }
        cx.declared()
    }

    /// Puts a character in a unit's front rank, if the two may be together.
    pub(crate) fn attach(&self, cx: &mut Cx, character: UnitId, unit: UnitId, how: Moment) -> Flow {
        let unit = self.host(cx, unit);
        on_the_table(cx, unit, JOINING)?;
        self.must_have_arrived(cx, unit)?;
        let Some(cell) = self[character].joined else {
            cx.faults()
                .hint("write `Character` on its line if it is one, and give it a unit of its own");
            return dead_end(cx, JOINING, say!("{} isn't a lone character", character));
        };
        if unit == character || !are_friends(cx, character, unit) {
            return dead_end(
                cx,
                JOINING,
                say!("{} can join only another friendly unit", character),
            );
        }
        self.may_join(cx, character, unit, how)?;
        cx.working().step(JOINING, say!("{} joins {}", character, unit));
        // Any that were left with it when their unit fell stay behind.
        self.pass_on_leaders(cx, character);
        cx.set(cell, unit.stored());
        cx.positions().unplace(character);
        self.dress_ranks(cx, unit);
        let scene =
            self.scene(Party::unit(character).when(how)).against(Party::unit(unit).when(how));
        scene.happen(cx, Moment::Entered)?;
        scene.turned().happen(cx, Moment::Reinforced)
    }

    fn may_join(&self, cx: &mut Cx, character: UnitId, unit: UnitId, how: Moment) -> Flow {
        let (own, trooper) = (self[character].model(0), self.trooper(cx, unit));
        let scene = self.unit_when(character, Moment::Joining).during(how.alone());
        let scene = scene.against(Party::unit(unit).during(Moment::Joined.and(how)));
        let sides = [scene, scene.turned()];
        let characters =
            self.everyone(cx, unit).into_iter().filter(|&model| self[model].is_character);
        let places = characters.count() as i32 + 1;
        if let Some(rule) = sides.iter().find_map(|side| side.denied(cx, Value::Join)) {
            return cx
                .faults()
                .breach(rule.id, say!("{}: {} can't join {}", rule.printed, character, unit));
        } else if self.frontage(cx, unit).is_some_and(|files| files < places) {
            return cx
                .faults()
                .gap(JOINING, say!("the front rank of {} has no room for {}", unit, character));
        }
        // An army list may allow any of the rest, in words that no log holds.
        if sides.iter().any(|side| side.has(cx, Value::Join)) {
            return Ok(());
        }
        let is_unfit = match (own.troop, self[trooper].troop) {
            (Troop::Shrine, theirs) => theirs != Troop::Infantry,
            (own, theirs) if own.keeps_apart() || theirs.keeps_apart() => own != theirs,
            (_, theirs) => {
                theirs == Troop::Swarm || own.unit_strength < self[trooper].unit_strength
            }
        };
        if let Some(rule) = sides.iter().find_map(|side| side.given(cx, Value::JoinsByLeave)) {
            let why = say!(
                "by {}, {} joins {} only if its army list says so",
                rule.printed,
                character,
                unit
            );
            cx.faults().omitted(rule.id, why)?;
        } else if is_unfit || cx.alive(unit) == 1 {
            let why =
                say!("{} joins a unit such as {} only if its army list says so", character, unit);
            cx.faults().omitted(JOINING, why)?;
        }
        Ok(())
    }

    pub(crate) fn leave(&self, cx: &mut Cx, character: UnitId) -> Flow {
        self.act(cx, character, Phase::RemainingMoves, JOINING)?;
        if !self.has_joined(cx, character) {
            cx.faults().gap(JOINING, say!("{} hasn't joined a unit", character))?;
        }
        self.step_out(cx, character, Moved::Normally)?;
        cx.declared()
    }

    /// Takes a character out of any unit that it is in, as it moves or charges by itself.
    pub(super) fn step_out(&self, cx: &mut Cx, character: UnitId, how: Moved) -> Flow {
        let (host, Some(cell)) = (self.host(cx, character), self[character].joined) else {
            return Ok(());
        };
        if host == character {
            return Ok(());
        }
        let moved = self.moved(cx, host);
        if self.has_had(cx, character, Chore::Joined) {
            cx.faults().repeated(JOINING, say!("{} joined {} this turn", character, host))?;
        } else if self.is_engaged(cx, host) {
            cx.faults().gap(
                JOINING,
                say!("{} can't leave {}, which is in close combat", character, host),
            )?;
        } else if cx.is(self[host].fleeing) {
            cx.faults()
                .breach(JOINING, say!("{} can't leave {}, which is fleeing", character, host))?;
        } else if moved != Moved::Not {
            cx.faults().gap(
                JOINING,
                say!("{} has {}, so {} can't leave it", host, moved.words(), character),
            )?;
        } else if how == Moved::Charged && !self.note(cx, host, Chore::ChargedOutOf) {
            cx.faults().gap(JOINING, say!("a character has already charged out of {}", host))?;
        } else if how != Moved::Charged && !self.may_move(cx, host) {
            cx.faults()
                .gap(JOINING, say!("{} can't move, so {} can't leave it", host, character))?;
        }
        cx.working().step(JOINING, say!("{} leaves {}", character, host));
        cx.set(cell, 0);
        cx.set(self[character].fleeing, false);
        self.dress_ranks(cx, host);
        Ok(())
    }

    fn may_move(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let scene = self.unit_when(unit, Moment::Moving).during(Moment::Changing.alone());
        scene.allows(cx, Value::Move) && !cx.is(self[unit].turn.squabbling)
    }

    /// Requires that no character's coming or going has cost a unit this move.
    pub(super) fn unless_held_up(&self, cx: &mut Cx, unit: UnitId, how: Moved) -> Flow {
        if self.has_had(cx, unit, Chore::Joined) {
            cx.faults().repeated(
                JOINING,
                say!("a character has joined {}, which ends its moving", unit),
            )?;
        } else if how == Moved::Charged && self.has_had(cx, unit, Chore::ChargedOutOf) {
            cx.faults().gap(
                JOINING,
                say!("a character has charged out of {}, so it can't charge", unit),
            )?;
        }
        Ok(())
    }

    /// Makes a new unit of a host's characters, and gives the first, to which the rest are joined.
    fn pass_on_leaders(&self, cx: &mut Cx, host: UnitId) -> Option<UnitId> {
        let leaders = self.leaders(cx, host);
        let heir = *leaders.first()?;
        for leader in leaders {
            cx.set(self[leader].joined?, if leader == heir { 0 } else { heir.stored() });
        }
        Some(heir)
    }

    /// Where all the rank and file have fallen, their characters go on in their place. Gives the
    /// one that now stands for them.
    pub(crate) fn outlive_host(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        let host = self.host(cx, unit);
        if self.band(cx, host).len() == 1 || cx.alive(host) > 0 {
            return None;
        }
        let heir = self.pass_on_leaders(cx, host)?;
        cx.working().step(JOINING, say!("{} is all that is left of {}", heir, host));
        self[host].bequeath(cx, &self[heir]);
        for enemy in self.in_contact(cx, host) {
            let sides = [self.side(cx, host, enemy), self.side(cx, enemy, host)];
            self.set_engaged(cx, heir, enemy, sides[0]);
            cx.set(self[enemy].sides.cell(heir.index()), sides[1]);
        }
        self.disengage(cx, host);
        Some(heir)
    }

    /// Only hosts need be in contact, and a character outlives its host once the claims are known.
    /// Players may state either sooner, so this makes it so where they do.
    pub(super) fn as_players_say(&self, cx: &mut Cx, character: UnitId) {
        let Some(cell) = self[character].joined.filter(|&cell| cx.may_be_set(cell)) else { return };
        if cx.is_claimed(cell, 0) {
            self.outlive_host(cx, character);
        }
        if !cx.is_searching() && cx.peeks_clear(self[self.likely_host(cx, character)].engaged) {
            return;
        }
        for enemy in cx.muster.units().filter(|&enemy| self[enemy].player != self[character].player)
        {
            if self.is_said_to_touch(cx, character, enemy) {
                let hosts = [character, enemy].map(|unit| self.host(cx, unit));
                if self.in_contact(cx, hosts[0]).contains(&hosts[1]) {
                    self.set_contact(cx, character, enemy, true);
                }
            }
        }
    }

    /// Ends a turn for a character: one that has fallen is in no unit.
    pub(super) fn review_joining(&self, cx: &mut Cx, character: UnitId) {
        let Some(cell) = self[character].joined.filter(|&cell| cx.may_be_set(cell)) else { return };
        self.outlive_host(cx, character);
        if cx.alive(character) == 0 {
            cx.set(cell, 0);
        }
    }
}
