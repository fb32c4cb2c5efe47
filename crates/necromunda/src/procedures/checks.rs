//! Tests against a characteristic.

use provost_engine::{Ask, Bearing, Goal, Key, Muster};

use crate::fighter::{card, rules_with_a_say};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Initiative,
    Leadership,
    Cool,
    Willpower,
    Intelligence,
}

/// How a test is named, logged and changed.
struct Terms {
    name: &'static str,
    letters: &'static str,
    key: &'static Key,
    score: Value,
    modifier: Value,
    dice: Value,
}

impl Test {
    fn terms(self) -> Terms {
        use Value::*;
        let terms = |name, letters, key, [score, modifier, dice]: [Value; 3]| Terms {
            name,
            letters,
            key,
            score,
            modifier,
            dice,
        };
        match self {
            Test::Initiative => terms(
                "an Initiative",
                "I",
                &keys::INITIATIVE,
                [Initiative, InitiativeTest, InitiativeDie],
            ),
            Test::Leadership => terms(
                "a Leadership",
                "Ld",
                &keys::LEADERSHIP,
                [Leadership, LeadershipTest, LeadershipDice],
            ),
            Test::Cool => terms("a Cool", "Cl", &keys::COOL, [Cool, CoolTest, CoolDice]),
            Test::Willpower => terms(
                "a Willpower",
                "Wil",
                &keys::WILLPOWER,
                [Willpower, WillpowerTest, WillpowerDice],
            ),
            Test::Intelligence => terms(
                "an Intelligence",
                "Int",
                &keys::INTELLIGENCE,
                [Intelligence, IntelligenceTest, IntelligenceDice],
            ),
        }
    }

    fn printed(self, fighter: &Fighter) -> Option<i32> {
        match self {
            Test::Initiative => fighter.stats.initiative,
            Test::Leadership => fighter.stats.leadership,
            Test::Cool => fighter.stats.cool,
            Test::Willpower => fighter.stats.willpower,
            Test::Intelligence => fighter.stats.intelligence,
        }
    }
}

/// Rolls the dice that `ask` names, with a bonus from the core rules.
pub fn passes(
    cx: &mut Cx,
    scene: &Scene,
    test: Test,
    (ask, rule): (Ask, RuleId),
    bonus: i32,
) -> Flow<bool> {
    let (fighter, terms) = (scene.fighter(), test.terms());
    let printed = fighter.stat(cx, test.printed(fighter), terms.letters, rule)?;
    let need = scene.value(cx, terms.score, printed);
    let bonus = bonus + scene.value(cx, terms.modifier, 0);
    let reroll = scene.reroll(cx, terms.dice);
    if test == Test::Initiative {
        let (ask, need) = (ask.rerolled(reroll), (need - bonus).clamp(2, 7) as u8);
        // Several hits can be read as calling for one test, or for one each.
        let hits = scene
            .strike
            .filter(|strike| strike.victim.id == fighter.id)
            .map_or(1, |strike| strike.hits);
        let passed = match hits > 1 && cx.facts().pool_size(ask) == Some(hits as i32) {
            true => cx.rolls().test(ask, hits as i32, need, Cuts::NONE)?.at_most(need - 1) == 0,
            false => cx.rolls().passes(ask, need)?,
        };
        return Ok(cx.checked(fighter.id, passed));
    }
    // Both dice are rolled again, whatever each showed.
    let ask = if reroll.is_some() { ask.rerolling(2, None) } else { ask };
    let goal =
        Goal::AtLeast(need - bonus, terms.name.trim_start_matches(char::is_lowercase).trim());
    let total = cx.rolls().towards(Some(goal), |cx| cx.rolls().total(ask, 2))? + bonus;
    cx.working().step(
        rule,
        match total >= need {
            true => {
                say!("{} passes {} test, with {} against {}+", fighter.id, terms.name, total, need)
            }
            false => {
                say!("{} fails {} test, with {} against {}+", fighter.id, terms.name, total, need)
            }
        },
    );
    let passed = total >= need
        || test == Test::Cool
            && (scene.happen(cx, Moment::FailsCool)?.passes || is_steadied(cx, scene)?);
    Ok(cx.checked(fighter.id, passed))
}

/// Lets each friend try to pass a failed Cool test instead, those who have dice first.
fn is_steadied(cx: &mut Cx, scene: &Scene) -> Flow<bool> {
    let (game, fighter, muster) = (scene.game, scene.fighter(), cx.muster);
    if !cx.awaits(Moment::FriendFailsCool, fighter.id) {
        return Ok(false);
    }
    let awaits = |friend: &&Fighter| {
        card(muster, friend.id).any(|line| line.awaits(Moment::FriendFailsCool))
    };
    let dice = |friend: &Fighter| keys::LEADERSHIP.by("").about(friend.id, false);
    let mut friends: Vec<&Fighter> = game.friends(fighter).filter(awaits).collect();
    friends.sort_by_key(|friend| cx.facts().pool_size(dice(friend)).is_none());
    let mut has_passed = false;
    for friend in friends {
        if has_passed {
            cx.rolls().allow(dice(friend));
        } else {
            let scene = game.scene(friend).against(Some(fighter.id));
            has_passed = scene.happen(cx, Moment::FriendFailsCool)?.passes;
        }
    }
    Ok(has_passed)
}

pub fn on_toughness(cx: &mut Cx, scene: &Scene, held: Held) -> Flow<bool> {
    cx.involve(Bearing::CHECKS);
    let toughness = scene.toughness(cx, held.id)?.min(6) as u8;
    let ask = cx.dice_of(held, scene.own.unit);
    let passed = cx.rolls().die(ask, Cuts::NONE.at(toughness + 1))? <= toughness;
    Ok(cx.checked(scene.own.unit, passed))
}

/// A test that a fighter's rule may call for where it can change nothing that Provost tracks.
pub struct IdleTest {
    unit: UnitId,
    rule: Held,
    key: &'static Key,
    permission: Value,
}

impl IdleTest {
    pub fn all(muster: &Muster) -> Vec<IdleTest> {
        let mut all = Vec::new();
        for (key, permission) in
            [(&keys::COOL, Value::IdleCool), (&keys::LEADERSHIP, Value::IdleLeadership)]
        {
            for unit in muster.units().filter(|_| muster.could_change(permission)) {
                let rules = rules_with_a_say(muster, unit, permission).into_iter();
                all.extend(rules.map(|rule| IdleTest { unit, rule, key, permission }));
            }
        }
        all
    }
}

/// Accepts such dice, once the action has taken all that it needs.
pub fn allow_idle_tests(game: &Necromunda, cx: &mut Cx) {
    for &IdleTest { unit, rule, key, permission } in &game.idle_tests {
        for ask in [key.by(rule.id).about(unit, true).anywhere(), cx.dice_of(rule, unit)] {
            if cx.facts().pools_left(ask) > 0 && game.scene(&game[unit]).has(cx, permission) {
                while cx.rolls().allow(ask) {}
            }
        }
    }
}

/// An Initiative test that a core step calls for.
pub fn passes_initiative(cx: &mut Cx, scene: &Scene, rule: RuleId) -> Flow<bool> {
    let ask = keys::INITIATIVE.by(rule).about(scene.own.unit, true);
    passes(cx, scene, Test::Initiative, (ask, rule), 0)
}

/// The line that holds a rule's test: under the rule's name, or under the characteristic's.
fn line_for(cx: &Cx, scene: &Scene, test: Test, held: Held) -> (Ask, bool) {
    let unit = scene.own.unit;
    let unnamed = scene.strike.is_none_or(|strike| strike.is_target || strike.victim.id != unit);
    let plain = |unnamed| test.terms().key.by(held.id).about(unit, unnamed);
    let asks = [cx.dice_of(held, unit).about(unit, unnamed), plain(false), plain(unnamed)];
    let written = asks.into_iter().find(|&ask| cx.facts().pool_size(ask).is_some());
    (written.unwrap_or(plain(unnamed)), written.is_some())
}

pub fn for_rule(cx: &mut Cx, scene: &Scene, test: Test, held: Held) -> Flow<bool> {
    passes(cx, scene, test, (line_for(cx, scene, test, held).0, held.id), 0)
}

/// A test that the player may do without.
pub fn may_try(cx: &mut Cx, scene: &Scene, test: Test, held: Held) -> Flow<bool> {
    let (ask, is_written) = line_for(cx, scene, test, held);
    if cx.facts().is_declined(ask) && cx.rolls().allow(ask) {
        return Ok(false);
    }
    if !is_written {
        cx.forks().ask_the_table(ask, 1)?;
        let why = say!("this fits only if {} used {}", scene.own.unit, held.printed);
        if cx.forks().suppose(2, held.id, why) == 0 {
            return Ok(false);
        }
    }
    // It has one try in an action, however many weapons strike.
    let section = scene.strike.map_or(0, |strike| strike.section);
    if cx.forks().once(("tried", held.id, scene.own.unit), |_| section) != section {
        return Ok(false);
    }
    passes(cx, scene, test, (ask, held.id), 0)
}

/// Several clauses may ask about the one roll.
pub fn on_either_die(cx: &mut Cx, unit: UnitId, need: i32, held: Held) -> Flow<bool> {
    let (ask, need, mut stop) = (cx.dice_of(held, unit), need.clamp(1, 7) as u8, None);
    let passed = cx.forks().once(("either die", held.id, unit), |cx| {
        let tally = cx.rolls().test(ask, 2, need, Cuts::NONE).map_err(|why| stop = Some(why));
        usize::from(tally.is_ok_and(|tally| tally.at_least(need) > 0))
    });
    stop.map_or(Ok(passed == 1), Err)
}
