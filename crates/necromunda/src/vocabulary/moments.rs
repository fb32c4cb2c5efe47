//! The stretches of play during which a rule changes values, and the instants at which it acts.

use provost_engine::terms::MomentKind;
use provost_engine::terms::Stance::{Attacker, Defender, Either};
use provost_engine::{Bearing as B, terms};

use super::Value;

pub const ATTACKING: B = B::SHOOTING.and(B::FIGHTING);
pub const ATTACKED: B = B::SHOT.and(B::FOUGHT);

const fn doing(bears: B) -> MomentKind {
    MomentKind::during(Either, bears)
}

terms! {
    pub enum Moment: MomentKind {
        Attacking ["attacking"] "It is shooting or fighting."
            = MomentKind::during(Attacker, ATTACKING);
        Shooting ["shooting", "firing"] "It is making a ranged attack."
            = MomentKind::during(Attacker, B::SHOOTING);
        Fighting ["fighting", "in close combat"] "It is making close combat or reaction attacks."
            = MomentKind::during(Attacker, B::FIGHTING);
        Reacting ["reacting", "making reaction attacks"] "It is making reaction attacks."
            = MomentKind::during(Attacker, B::FIGHTING.and(B::REACTING));
        Charging ["charging"] "It is making a charge, or the Fight that follows one."
            = MomentKind::during(Attacker, B::CHARGING.and(B::FIGHTING));
        Attacked ["being attacked", "being hit"] "It is attacked, or hit by fire or a fall."
            = MomentKind::during(Defender, ATTACKED);
        Shot ["being shot", "being shot at", "shot at"] "It is the victim of a ranged attack."
            = MomentKind::during(Defender, B::SHOT);
        Fought ["being fought"] "It is the victim of close combat or reaction attacks."
            = MomentKind::during(Defender, B::FOUGHT);
        BeingCharged ["being charged"] "An enemy is charging it."
            = MomentKind::during(Defender, B::CHARGED);
        Picked ["being picked"] "A rule is used on it, or a Coup de Grace." = doing(B::NOTHING);
        Moving ["moving"] "It is making a Move action." = doing(B::MOVING);
        Crawling ["crawling"] "It is crawling." = doing(B::MOVING);
        TakingCover ["taking cover"] "It is making a Take Cover action." = doing(B::MOVING);
        Retreating ["retreating"] "It is making a Retreat action."
            = doing(B::MOVING.and(B::FLEEING));
        Running ["running for cover"] "It is Broken, and running." = doing(B::FLEEING);
        Consolidating ["consolidating"] "It is moving on from a fight that it won."
            = doing(B::FLEEING);
        Standing ["standing up"] "It is making a Stand Up action." = doing(B::MOVING);
        OperatingSimple ["making a Simple scenery action"] "It is opening a door or carrying a casket."
            = doing(B::MOVING);
        OperatingBasic ["making a Basic scenery action"]
            "It is forcing a door, using a terminal or opening a casket." = doing(B::MOVING);
        Dazzled ["being dazzled"] "It is testing against a burst of light that is no weapon's."
            = doing(ATTACKING.and(ATTACKED));
        Aiming ["aiming"] "It is making an Aim action." = doing(B::SHOOTING);
        Reloading ["reloading"] "It is making a Reload action." = doing(B::SHOOTING);
        Falling ["falling"] "It is falling from a height." = doing(B::MOVING.and(B::SHOT));
        Leading ["leading a group"] "It is starting a group activation." = doing(B::ACTING);
        Nerve ["testing its nerve", "taking a Nerve test"] "It is taking a Nerve test."
            = doing(B::CHECKS);
        Rallying ["rallying"] "It is testing to rally." = doing(B::CHECKS);
        Bottle ["testing to bottle", "taking a Bottle test"] "Its gang is taking a Bottle test."
            = doing(B::CHECKS);
        Staying ["testing to stay"] "Its gang has bottled, and it is testing not to flee."
            = doing(B::CHECKS);
        Recovering ["recovering"] "It is rolling for Recovery." = doing(B::CHECKS);
        Assisting ["assisting"] "It is helping with a friend's Recovery roll." = doing(B::CHECKS);

        RoundStarts ["round starts", "round begins"] "Everyone has just become Ready."
            = MomentKind::event(Either, B::DEPLOYING);
        Activated ["activated"] "Its activation starts." = MomentKind::event(Either, B::ANYTHING);
        Aims ["after aiming"] "It has made an Aim action." = MomentKind::event(Either, B::SHOOTING);
        Moves ["after moving"] "It has made a Move action." = MomentKind::event(Either, B::MOVING);
        Stirs ["after changing place"] "It has moved in any way, other than by being pushed or falling."
            = MomentKind::event(Either, B::ANYTHING);
        Runs ["after running for cover"] "It is Broken, and has run." = MomentKind::event(Either, B::FLEEING);
        Charged ["charged"] "An enemy has declared a charge at it, and not yet moved."
            = MomentKind::event(Defender, B::CHARGED);
        Targeted ["targeted"] "An enemy has picked it to shoot at."
            = MomentKind::event(Defender, B::SHOT);
        AboutToFight ["about to fight"] "Its attack dice are yet to be counted."
            = MomentKind::event(Attacker, B::FIGHTING);
        Rerolls ["after re-rolling a miss"] "It has re-rolled a hit die."
            = MomentKind::event(Attacker, ATTACKING);
        Hit ["hit"] "It is hit, once for each hit, before any wound roll."
            = MomentKind::event(Defender, ATTACKED);
        Hits ["scoring a hit"] "It hits, once for each hit, before any wound roll."
            = MomentKind::event(Attacker, ATTACKING);
        AboutToBePinned ["about to be Pinned"] "A shot or a fall is going to Pin it."
            = MomentKind::event(Defender, B::SHOT);
        Wounded ["wounded"] "It is wounded, once for each wound, before any save."
            = MomentKind::event(Defender, ATTACKED);
        SaveDue ["after a save is due"] "Its save against a wound that allows armour has been worked out."
            = MomentKind::event(Defender, ATTACKED);
        FieldSaves ["after a field save"] "Its field has stopped a hit or a wound."
            = MomentKind::event(Defender, ATTACKED);
        Unsaved ["after an unsaved wound"] "One of its wounds has gone unsaved."
            = MomentKind::event(Attacker, ATTACKING);
        Injures ["after causing an Injury roll"] "Its attack has called for Injury dice."
            = MomentKind::event(Attacker, ATTACKING);
        Injured ["after an Injury roll"] "Injury dice have been rolled for it."
            = MomentKind::event(Defender, ATTACKED);
        AfterHitting ["after hitting"] "One weapon's hits on a fighter are resolved."
            = MomentKind::event(Attacker, ATTACKING);
        AfterBeingHit ["after being hit"] "One weapon's hits on it are resolved."
            = MomentKind::event(Defender, ATTACKED);
        GoesOut ["after going Out of Action"] "An injury or a Coup de Grace has removed it."
            = MomentKind::event(Either, ATTACKED.and(B::CHECKS));
        ShrugsOff ["after shrugging off an injury"] "A grave result has counted as a Flesh Wound."
            = MomentKind::event(Either, ATTACKED.and(B::CHECKS));
        Upkeep ["rolling for upkeep"] "The End phase starts, and its `upkeep` line is played."
            = MomentKind::event(Either, B::CHECKS);
        FailsCool ["after failing a Cool test"] "It has failed a Cool test of any kind."
            = MomentKind::event(Either, B::CHECKS);
        FriendFailsCool ["after a friend fails a Cool test"]
            "The other fighter has failed a Cool test, and no friend has yet passed it instead."
            = MomentKind::event(Either, B::CHECKS);
        AfterNerve ["after a Nerve test"] "It has taken a Nerve test."
            = MomentKind::event(Either, B::CHECKS);
        AboutToRecover ["about to recover"] "Its Recovery dice are yet to be counted."
            = MomentKind::event(Either, B::CHECKS).settling(Value::RecoveryDice.id());
    }
}
