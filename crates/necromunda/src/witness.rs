//! The answers to the conditions of rules.

use provost_engine::geometry::Answer;
use provost_engine::terms::{FactKind, Id};
use provost_engine::{Key, View, Witness};
use smallvec::SmallVec;

use crate::accessories::{self, has_rule};
use crate::fighter::{Combat, times_listed};
use crate::native::pets;
use crate::prelude::*;
use crate::procedures::activation::{self, Kind};
use crate::procedures::checks::{self, Test};
use crate::procedures::{aiming, interrupts};
use crate::profile::Range;
use crate::vocabulary::{Fact, Quantity};

/// What a fighter does or undergoes that is no part of an activation of its own.
const OUT_OF_TURN: [Moment; 9] = {
    use Moment::*;
    [Attacked, BeingCharged, Picked, Reacting, Falling, Nerve, Staying, Recovering, Rallying]
};

impl Witness for Scene<'_> {
    fn is_so(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> bool {
        let (game, fighter, rule) = (self.game, &self.game[view.own.unit], view.rule.id);
        let arm = view.own.weapon.map(|weapon| game.arm(weapon));
        let other = view.other.map(|other| &game[other.unit]);
        let enemies = || fighter.contacts.iter().map(|contact| &game[contact.0]);
        let strike = self.strike.as_ref();
        let shot = strike.filter(|strike| strike.is_ranged());
        let delivery = strike.map(|strike| strike.delivery);
        match fact.into() {
            // Both of two pistols fire at the target as it stood before either hit.
            Fact::Active if shot.is_some() => {
                !aiming::was_prone(cx, fighter) && !game.is_engaged(cx, fighter)
            }
            Fact::Active => game.is_active(cx, fighter),
            Fact::Engaged => game.is_engaged(cx, fighter),
            Fact::Pinned if shot.is_some() => {
                aiming::was_prone(cx, fighter) && cx.is(fighter.pinned)
            }
            Fact::Pinned => cx.is(fighter.pinned),
            Fact::Down => cx.is(fighter.down),
            Fact::Prone if shot.is_some() => aiming::was_prone(cx, fighter),
            Fact::Prone => fighter.is_prone(cx),
            Fact::Out => cx.is(fighter.out),
            Fact::Ready => !cx.is(fighter.activated),
            Fact::Broken => cx.is(fighter.broken),
            Fact::Burning => cx.is(fighter.burning),
            Fact::Webbed => cx.is(fighter.webbed),
            Fact::Blind => cx.is(fighter.blind),
            Fact::Concussed => cx.is(fighter.concussed),
            Fact::Disarmed => fighter.is_marked(cx, Combat::Disarmed) || cx.is(fighter.disarmed),
            Fact::Entangled => fighter.is_marked(cx, Combat::Entangled),
            Fact::Bottled => cx.is(game.gangs[fighter.player.index()].bottled),
            Fact::Hidden => cx.is(fighter.hidden),
            Fact::Acting => game.is_acting(cx, fighter),
            Fact::Ordered => interrupts::order_for(game, cx, fighter).is_some(),
            Fact::FirstAction
                if OUT_OF_TURN.into_iter().any(|moment| view.own.moments.has(moment)) =>
            {
                false
            }
            Fact::FirstAction if activation::would_begin(game, cx, fighter) => {
                !cx.is(fighter.activated) || interrupts::order_for(game, cx, fighter).is_some()
            }
            Fact::FirstAction => {
                !cx.is(game.turn.made) && !game.may_have_made(cx, fighter, Kind::MOVES)
            }
            Fact::MovedTwice => {
                game.has_made(cx, fighter, &[Kind::SecondMove])
                    || game.is_left_out(cx, fighter, Kind::SecondMove)
            }
            Fact::FiredDouble => {
                !activation::would_begin(game, cx, fighter)
                    && cx.get(game.turn.made) == Kind::Shoot.bit() | Kind::DoubleShot.bit()
            }
            Fact::MadeACharge => {
                fighter.is_marked(cx, Combat::Responded)
                    || game.may_have_made(cx, fighter, &[Kind::Charge])
            }
            Fact::EndedACharge => game.has_ended_a_charge(cx, fighter),
            Fact::HasStrength => strike.is_none_or(|strike| strike.arm.strength.is_some()),
            Fact::InTheDark => game.visibility.is_some(),
            Fact::InTheWastes => game.visibility.is_some_and(|dark| dark.is_outdoors),
            Fact::OtherSense => {
                let why =
                    say!("this hangs on which rule {}'s {} is", fighter.id, view.rule.printed);
                cx.forks().once(("sense", rule, fighter.id), |cx| cx.forks().unstated(2, rule, why))
                    == 1
            }
            Fact::Followed => {
                cx.forks().once(("followed", rule, fighter.id), |cx| cx.forks().option(2)) == 0
            }
            Fact::Unanswered => !enemies().any(|enemy| enemy.is_marked(cx, Combat::Reacted)),
            Fact::ClearOfEnemies => {
                enemies().all(|enemy| !self.is_crowded_by(cx, fighter, enemy, number))
            }
            Fact::InSight => {
                other.is_none_or(|other| !facts::is_unseen(cx, other, (fighter, false), rule))
            }
            Fact::InContact => other.is_none_or(|other| is_in_contact(game, cx, fighter, other)),
            Fact::Helping => other.is_none_or(|other| other.player == fighter.player),
            Fact::WithItsOwner => other.is_some_and(|other| other.pets.contains(&fighter.id)),
            Fact::NearItsOwner => pets::is_near_its_owner(cx, self, fighter, number, rule),
            Fact::Attended => pets::is_attended(cx, self, fighter, number),
            Fact::Aimed => game.may_have_made(cx, fighter, &[Kind::Aim]),
            Fact::Moved => game.may_have_made(cx, fighter, &[Kind::Move]),
            Fact::Stationary => !game.may_have_made(cx, fighter, Kind::MOVES),
            Fact::RunAndGun => game.may_have_made(cx, fighter, &[Kind::RunAndGun]),
            Fact::JustCharged => game.may_have_charged(cx, fighter),
            Fact::JustEngaged => game.opponents(cx, fighter).into_iter().any(|enemy| {
                game.is_acting(cx, &game[enemy]) && game.sequel(cx) == activation::Sequel::Charged
            }),
            Fact::Unarmed => arm.is_none() && view.own.moments.has(Moment::Fighting),
            Fact::HeavyGun => fighter.guns.iter().any(|gun| {
                game.arm(gun.weapon).is_ranged()
                    && cx.muster[gun.weapon].profile.rules.could_change(Value::IsDouble)
            }),
            Fact::FromTheFront => strike.is_some_and(|strike| is_frontal(cx, strike, rule)),
            Fact::FromBehind => strike.is_some_and(|strike| is_from_behind(cx, strike, rule)),
            Fact::ShortRange => strike.is_some_and(|strike| aiming::is_short(cx, strike)),
            Fact::LongRange => shot.is_some_and(|shot| !aiming::is_short(cx, shot)),
            Fact::HasShortRange => arm.is_some_and(|arm| arm.short != Some(Range::None)),
            Fact::InTheOpen => shot.is_some_and(|shot| shot.cover == 0),
            Fact::PartialCover => shot.is_some_and(|shot| shot.cover == 1),
            Fact::FullCover => shot.is_some_and(|shot| shot.cover == 2),
            Fact::UnderBlast => delivery == Some(Delivery::Blast),
            Fact::UnderTemplate => delivery == Some(Delivery::Template),
            Fact::FirstHit => strike.is_some_and(|strike| strike.nth == 0 && strike.is_target),
            Fact::Nominated => strike.is_some_and(|strike| is_nominated(cx, strike, view)),
            Fact::Fitted => view.own.weapon.is_some_and(|weapon| {
                accessories::is_fitted(cx, &game.scene(fighter), weapon, view.rule)
            }),
            Fact::WeaponMarked => view
                .own
                .weapon
                .is_some_and(|weapon| accessories::is_marked(cx, fighter, weapon, view.rule)),
            Fact::Nearby => other.is_some_and(|other| {
                let shown = game.scene(other).is_within(cx, fighter.id, other.id, number);
                shown.unwrap_or_else(|| cx.rules().is_nearby(fighter.id, other.id, view.rule))
            }),
            Fact::Unamended => is_unamended(cx, view),
            Fact::Within => view.other.is_some_and(|other| {
                self.is_within(cx, fighter.id, other.unit, number).unwrap_or_else(|| {
                    cx.forks().trust();
                    true
                })
            }),
            Fact::PassesInitiative
            | Fact::PassesLeadership
            | Fact::PassesCool
            | Fact::PassesWillpower
            | Fact::PassesIntelligence
            | Fact::PassesToughness
            | Fact::TriesInitiative
            | Fact::TriesWillpower
            | Fact::EitherDie => false,
        }
    }

    fn rolls_for(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> Flow<bool> {
        let (scene, held) = (Scene { own: view.own, other: view.other, ..*self }, view.rule);
        let test = match fact.into() {
            Fact::PassesInitiative => Test::Initiative,
            Fact::PassesLeadership => Test::Leadership,
            Fact::PassesCool => Test::Cool,
            Fact::PassesWillpower => Test::Willpower,
            Fact::PassesIntelligence => Test::Intelligence,
            Fact::PassesToughness => return checks::on_toughness(cx, &scene, held),
            Fact::TriesInitiative => return checks::may_try(cx, &scene, Test::Initiative, held),
            Fact::TriesWillpower => return checks::may_try(cx, &scene, Test::Willpower, held),
            Fact::EitherDie => return checks::on_either_die(cx, view.own.unit, number, held),
            _ => return Ok(false),
        };
        checks::for_rule(cx, &scene, test, held)
    }

    fn quantity(&self, cx: &mut Cx, quantity: Id<()>, view: &View) -> Option<i32> {
        let (game, fighter) = (self.game, &self.game[view.own.unit]);
        let arm = self.strike.map(|strike| strike.arm).or(view.own.weapon.map(|id| game.arm(id)));
        let (stats, alone) = (&fighter.stats, game.scene(fighter));
        let current = |cx: &mut Cx, value, printed: Option<i32>| {
            printed.map(|printed| cx.rules().with_facts(|cx| alone.value(cx, value, printed)))
        };
        let inches = stats.movement.map(|inches| inches.0 / survey::INCH);
        match quantity.into() {
            Quantity::Movement => inches,
            Quantity::WeaponSkill => stats.weapon_skill,
            Quantity::BallisticSkill => stats.ballistic_skill,
            Quantity::OwnStrength => stats.strength,
            Quantity::Toughness => Some(stats.toughness? - cx.get(fighter.flesh)),
            Quantity::Initiative => stats.initiative,
            Quantity::Attacks => stats.attacks,
            Quantity::Leadership => stats.leadership,
            Quantity::Cool => stats.cool,
            Quantity::Willpower => stats.willpower,
            Quantity::Intelligence => stats.intelligence,
            Quantity::CurrentMovement => current(cx, Value::Movement, inches),
            Quantity::CurrentStrength => current(cx, Value::OwnStrength, stats.strength),
            Quantity::CurrentToughness => stats
                .toughness
                .and_then(|_| cx.rules().with_facts(|cx| alone.toughness(cx, view.rule.id).ok())),
            Quantity::CurrentCool => current(cx, Value::Cool, stats.cool),
            Quantity::CurrentIntelligence => current(cx, Value::Intelligence, stats.intelligence),
            Quantity::Listed => Some(times_listed(cx.muster, fighter.id, view.rule).max(1) as i32),
            Quantity::Wounds => stats.wounds.map(|_| cx.wounds_of(fighter.model())),
            Quantity::Flesh => Some(cx.get(fighter.flesh)),
            Quantity::Piercing => arm.map_or(Some(0), |arm| arm.piercing),
            Quantity::Damage => arm.map_or(Some(1), |arm| arm.damage),
            Quantity::Missed => Some(cx.get(fighter.missed)),
            Quantity::Armed => {
                let armed = fighter.guns.iter().filter(|gun| has_rule(cx, gun.weapon, view.rule));
                Some(armed.count() as i32)
            }
            Quantity::Round => Some(cx.turns().round()),
        }
    }

    fn combat(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 4]> {
        let (mut all, mut next) = (SmallVec::from_elem(unit, 1), 0);
        while let Some(&member) = all.get(next) {
            let mut others = self.game.opponents(cx, &self.game[member]);
            others.retain(|other| !all.contains(other));
            all.extend(others);
            next += 1;
        }
        all
    }

    fn is_on_the_table(&self, cx: &mut Cx, unit: UnitId) -> bool {
        !cx.is(self.game[unit].out)
    }

    fn is_within(&self, cx: &mut Cx, one: UnitId, other: UnitId, inches: i32) -> Option<bool> {
        let limit = Inches::whole(inches);
        match self.stated_gap(cx, one, other) {
            Some(apart) => Some(apart <= limit),
            None => measure::between(cx, &self.game[one], &self.game[other])
                .map(|apart| cx.positions().within(apart, limit)),
        }
    }
}

impl Scene<'_> {
    /// `apart F:` is measured from the fighter whom the action is about, and so is `range:`.
    fn stated_gap(&self, cx: &Cx, one: UnitId, other: UnitId) -> Option<Inches> {
        let far = [(one, other), (other, one)].into_iter().find(|pair| pair.0 == self.own.unit)?.1;
        let is_target = self.other.is_some_and(|target| target.unit == far);
        let stated = |key: &'static Key, unnamed| cx.facts().length(key.by("").about(far, unnamed));
        let range = || stated(&keys::RANGE, true).filter(|_| is_target);
        Some(stated(&keys::APART, false).or_else(range)?.0)
    }

    fn is_crowded_by(&self, cx: &mut Cx, fighter: &Fighter, enemy: &Fighter, inches: i32) -> bool {
        let least = Inches::whole(inches);
        let is_near = match self.stated_gap(cx, fighter.id, enemy.id) {
            Some(apart) => apart < least,
            None => measure::between(cx, fighter, enemy)
                .is_some_and(|apart| cx.at_most(apart, least) == Answer::Yes),
        };
        is_near && !cx.is(enemy.out)
    }
}

/// A `state` line may say that a fighter is Engaged and not with whom.
fn is_in_contact(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, other: &Fighter) -> bool {
    fighter.contact(other.id).is_some_and(|contact| {
        cx.is(contact) || cx.is(fighter.engaged) && game.opponents(cx, fighter).is_empty()
    })
}

fn is_frontal(cx: &mut Cx, strike: &Strike, rule: RuleId) -> bool {
    // A Prone fighter has no vision arc.
    if strike.delivery == Delivery::Hazard || aiming::was_prone(cx, strike.victim) {
        return false;
    }
    let side = |cx: &mut Cx| match facts::from_the_front(cx, strike, rule) {
        Some(is_front) => usize::from(!is_front),
        None if cx.forks().ask_the_table(strike.ask(&keys::FACING, rule), 0).is_err() => 0,
        None => cx.forks().unstated(
            2,
            rule,
            say!("this hangs on `facing:`, which the log doesn't give"),
        ),
    };
    cx.forks().once(("front", strike.victim.id), side) == 0
}

fn is_from_behind(cx: &mut Cx, strike: &Strike, rule: RuleId) -> bool {
    let why = say!("this fits only if {} was attacked from behind", strike.victim.id);
    let side = |cx: &mut Cx| match facts::from_the_front(cx, strike, rule) {
        Some(is_front) => usize::from(!is_front),
        None => cx.forks().suppose_if_partial(2, rule, why),
    };
    cx.forks().once(("behind", strike.victim.id), side) == 1
}

/// The nominated die may have missed, so by default it is none of the hits.
fn is_nominated(cx: &mut Cx, strike: &Strike, view: &View) -> bool {
    let groups = if cx.facts().is_in_a_section() { 3 } else { 1 };
    let group =
        cx.forks().once(("nominated group", view.rule.id), |cx| cx.forks().option(groups + 1));
    group == strike.section.max(1)
        && strike.nth
            == cx.forks().once(("nominated", view.rule.id), |cx| cx.forks().option(strike.hits))
}

/// Players are meant to amend the card for a lasting injury, and many don't.
fn is_unamended(cx: &mut Cx, view: &View) -> bool {
    let (unit, rule) = (view.own.unit, view.rule);
    let ask = keys::CARD.by(rule.id).about(unit, true).anywhere();
    let card = |cx: &mut Cx| match cx.facts().number(ask) {
        Some(stated) => stated as usize,
        None if cx.forks().ask_the_table(ask, 0).is_err() => 0,
        None => {
            cx.faults().hint(
                "write `card: amended` or `card: unamended`, or settle it with an `amend` line",
            );
            let why = say!("this hangs on whether {}'s profile shows its {}", unit, rule.printed);
            cx.forks().unstated(2, rule.id, why)
        }
    };
    cx.forks().once(("card", unit), card) == 1
}
