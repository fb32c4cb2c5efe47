//! When a clause can apply.

use provost_engine::terms::MomentKind;
use provost_engine::terms::Stance::{Attacker, Defender, Either};
use provost_engine::{Bearing as B, terms};

use super::Value;

pub(super) const ATTACKING: B = B::SHOOTING.and(B::FIGHTING);
pub(super) const ATTACKED: B = B::SHOT.and(B::FOUGHT);
pub(super) const ANY_MOVE: B = B::MOVING.and(B::FLEEING).and(B::CHARGING).and(B::DEPLOYING);
const DUEL: B = B::DUELLING.and(B::FIGHTING).and(B::FOUGHT);
/// A check can be part of most things.
pub(super) const ANY_CHECK: B =
    B::CHECKS.and(B::RESULT).and(B::FLEEING).and(ATTACKING).and(B::DUELLING);

const fn during(bears: B) -> MomentKind {
    MomentKind::during(Either, bears)
}

const fn event(bears: B) -> MomentKind {
    MomentKind::event(Either, bears)
}

terms! {
    pub enum Moment: MomentKind {
        Attacking ["attacking", "attacks", "rolling to hit", "rolling to wound"] "It makes any attack." = MomentKind::during(Attacker, ATTACKING);
        Shooting ["shooting", "shoots", "firing"] "It makes a ranged attack, as a volley or a reaction too." = MomentKind::during(Attacker, B::SHOOTING.and(B::REACTING));
        Fighting ["fighting", "fights", "in melee", "striking", "attacking in melee", "rolling to hit in melee", "rolling to wound in melee"] "It strikes blows, in a challenge too." = MomentKind::during(Attacker, B::FIGHTING);
        Attacked ["being attacked", "attacked"] "It is hit by anything, an explosion or the ground too." = MomentKind::during(Defender, ATTACKED);
        Shot ["being shot", "being shot at", "shot at", "shot"] "A ranged attack is made against it." = MomentKind::during(Defender, B::SHOT.and(B::REACTING));
        Fought ["being fought", "being struck", "being attacked in melee", "fought"] "Blows are struck against it, in a challenge too." = MomentKind::during(Defender, B::FOUGHT);
        Duelling ["duelling", "in a challenge", "in a duel"] "The model is in a challenge: its face-off, and the blows either way." = during(DUEL);
        Challenging ["challenging or challenged"] "A challenge is being issued by the model or to it." = during(B::DUELLING);
        Moving ["moving", "moves"] "It makes an ordinary move or a Rush, arrives or disembarks." = during(B::MOVING.and(B::DEPLOYING));
        Rushing ["rushing"] "It makes a Rush." = during(B::MOVING);
        Charging ["charging", "charges"] "It declares or makes a charge." = MomentKind::during(Attacker, B::CHARGING);
        Charged ["being charged"] "An enemy charges it." = MomentKind::during(Defender, B::CHARGED.and(B::REACTING));
        FallingBack ["falling back"] "It falls back." = during(B::FLEEING);
        Pursuing ["pursuing"] "It pursues, or guns down, an enemy that fell back." = during(B::FLEEING);
        Pursued ["being pursued"] "An enemy pursues it or guns it down." = during(B::FLEEING);
        Sidestepping ["making a special move"] "It disengages, consolidates, or moves by a reaction or a rule." = during(B::MOVING.and(B::FLEEING));
        Driving ["driving through", "ramming"] "The vehicle moves through an enemy unit." = MomentKind::during(Attacker, B::MOVING);
        OwnHits ["dealing its own hits"] "The hits or wounds of this rule's own deed are resolved. Such a clause stands above any line of use." = MomentKind::during(Attacker, B::ANYTHING);
        Checking ["checking", "making a check", "taking a check"] "It makes any check of a characteristic." = during(ANY_CHECK);
        Rallying ["rallying"] "It checks or repairs to lose a status." = during(B::CHECKS);
        Arriving ["arriving"] "It rolls to come on from reserve, or comes on." = during(B::DEPLOYING.and(B::MOVING));
        Embarking ["embarking"] "It boards a transport, which is then `the target`." = during(B::EMBARKING);
        Carrying ["taking on passengers", "carrying"] "A unit, which is then `the target`, boards it or leaves it." = during(B::EMBARKING);
        Joining ["joining"] "The leader joins a unit, which is then `the target`." = during(B::EMBARKING);
        Joined ["being joined"] "A leader, who is then `the target`, joins it." = during(B::EMBARKING);
        Reacting ["reacting"] "It declares a reaction, and `the enemy` is the unit that it answers." = during(B::REACTING.and(B::SHOOTING).and(B::MOVING));
        Resolving ["resolving a combat"] "Its combat's result is worked out, with the loser's check." = during(B::RESULT);
        Scoring ["scoring"] "Objectives or secondaries are scored." = during(B::SCORING);
        StartPhase ["in its Start phase"] "For the line of a use: its own turn hasn't got past that phase." = during(B::ANYTHING);
        MovementPhase ["in its Movement phase"] "Likewise." = during(B::ANYTHING);
        ShootingPhase ["in its Shooting phase"] "Likewise." = during(B::ANYTHING);
        AssaultPhase ["in its Assault phase"] "Likewise." = during(B::ANYTHING);
        EndPhase ["in its End phase"] "Likewise. A `use` line that needs it comes last in the turn." = during(B::ANYTHING);
        JustShot ["it has just been shot at"] "For a `use` line after a shooting attack on it." = during(B::ANYTHING);
        EnemyMoved ["an enemy has moved", "an enemy moves"] "For the line of a use: `the enemy` has just ended a move or a fall back." = during(B::ANYTHING);
        EnemyArrived ["an enemy has arrived", "an enemy arrives"] "For the line of a use: `the enemy` has just come on from reserve." = during(B::ANYTHING);
        FriendShot ["a friend is shot at"] "For the line of a use: `the enemy` has just shot at another unit." = during(B::ANYTHING);
        FriendCharged ["a friend is charged"] "For the line of a use: `the enemy` is charging another unit." = during(B::ANYTHING);
        Spared ["a charge at it has fallen short"] "For the line of a use: it is then no longer `being charged`." = during(B::ANYTHING);
        Overrun ["a charge roll has reached it"] "For the line of a use: the charger made contact by its roll, and not by its set-up move." = during(B::ANYTHING);

        BeforeAttacking ["about to attack"] "A fire group or a strike group is declared." = MomentKind::event(Attacker, ATTACKING);
        Hits ["it hits"] "A group has been resolved, and hit `the enemy` at least once." = MomentKind::event(Attacker, ATTACKING);
        Wounds ["it wounds"] "Likewise, and wounded it, even if every wound was saved." = MomentKind::event(Attacker, ATTACKING);
        Hurts ["it causes an unsaved wound"] "Likewise, and a wound got through." = MomentKind::event(Attacker, ATTACKING);
        Penetrates ["it causes a penetrating hit"] "Likewise, and a penetrating hit on a vehicle got through." = MomentKind::event(Attacker, ATTACKING);
        AfterAttacking ["after attacking"] "A group has been resolved, whatever came of it." = MomentKind::event(Attacker, ATTACKING);
        Destroys ["it destroys the enemy"] "A group has wiped out a unit, or slain the other duellist." = MomentKind::event(Attacker, ATTACKING);
        IsHit ["it is hit"] "An enemy's group has been resolved, and hit it." = MomentKind::event(Defender, ATTACKED);
        IsHurt ["it suffers an unsaved wound"] "Likewise, and a wound got through." = MomentKind::event(Defender, ATTACKED);
        IsDestroyed ["it is destroyed"] "A group has wiped it out, or slain the duellist." = MomentKind::event(Defender, ATTACKED);
        AfterAttacked ["after being attacked"] "An enemy's group has been resolved, even with no hit." = MomentKind::event(Defender, ATTACKED);
        AttackEnds ["the attack on it ends"] "Every group of a shooting attack or of a `fight` line has been resolved." = MomentKind::event(Defender, ATTACKED);
        TakingDamage ["taking Damage", "it takes Damage"] "One unsaved wound or penetrating hit is about to hurt the model. It settles `Damage taken`." = MomentKind::event(Defender, ATTACKED).settling(Value::DamageTaken.id());
        Glanced ["it suffers a glancing hit"] "Once for each that isn't saved." = MomentKind::event(Defender, ATTACKED);
        PassesSave ["it passes a save"] "The model has just passed an armour or an invulnerable save." = MomentKind::event(Defender, ATTACKED);
        Mishap ["after a mishap"] "Hits or wounds that no enemy's weapon made have been resolved: an explosion's, a misfire's or a rule's." = event(B::ANYTHING);
        Perils ["it suffers Perils"] "A psychic check for this rule has rolled a double. The clause takes the place of the usual result, and stands above any line of use." = event(ANY_CHECK.and(B::ACTING));
        Reacts ["it reacts"] "It has declared a reaction against `the enemy`, and is about to pay." = event(B::REACTING.and(B::ACTING).and(B::SHOT).and(B::CHARGED));
        PassengerLeaves ["a passenger leaves"] "`The target` disembarks from it." = event(B::EMBARKING);
        GainingStatus ["about to gain a status"] "Unless it is immune to that status." = event(ANY_CHECK.and(ATTACKED));
        AfterMoving ["after moving"] "It has ended a move of any kind but a charge, a pursuit or a consolidation." = event(B::MOVING.and(B::FLEEING));
        AfterArriving ["after arriving"] "It has come on from reserve." = event(B::DEPLOYING);
        ChargeSucceeds ["its charge succeeds"] "It has reached `the enemy`." = MomentKind::event(Attacker, B::CHARGING);
        ChargeFails ["its charge fails"] "It has fallen short." = MomentKind::event(Attacker, B::CHARGING);
        Threatened ["a charge is declared against it"] "Before the set-up move." = MomentKind::event(Defender, B::CHARGED);
        Reached ["a charge reaches it"] "`The enemy` has charged it and made contact." = MomentKind::event(Defender, B::CHARGED);
        BeforeChecking ["about to check"] "Before the dice of any check. It settles `check roll`." = event(ANY_CHECK).settling(Value::CheckRoll.id());
        PassesCheck ["it has passed a check"] "A check against a status, or to lose one." = event(B::CHECKS.and(B::RESULT).and(B::FLEEING));
        FailsCheck ["it has failed a check"] "Likewise, before any status is gained." = event(B::CHECKS.and(B::RESULT).and(B::FLEEING));
        NextFaceOff ["the next face-off begins"] "The last one's gambits still count, and no new one is picked yet." = event(B::DUELLING);
        FacingOff ["about to roll for Focus"] "In a face-off. It settles `Focus`." = event(B::DUELLING).settling(Value::Focus.id());
        RolledFocus ["after rolling for Focus"] "It settles `Focus total`." = event(B::DUELLING).settling(Value::FocusTotal.id());
        BlowsOver ["its blows are over"] "A duellist's are, and the other lives. It settles `further blows`." = MomentKind::event(Attacker, B::DUELLING.and(B::FIGHTING)).settling(Value::FurtherBlows.id());
        StrikesOver ["the strikes are over"] "For both duellists, a slain one too, once a round's last `strike` is resolved." = event(DUEL);
        IsDisgraced ["it is Disgraced"] "It has refused `the enemy`'s challenge." = event(B::DUELLING);
        WinsChallenge ["it wins a challenge"] "Its duellist has won glory, when the combat is resolved." = event(B::RESULT);
        FightBegins ["the fight begins"] "For each unit of a combat, before its first `fight`." = event(B::FIGHTING.and(B::FOUGHT));
        FightEnds ["the fight ends"] "Likewise at `resolve`, before points are counted." = event(B::RESULT);
        Nullified ["a curse is nullified"] "For the unit that the curse was cast on, once a `nullify` has passed." = event(B::CHECKS);
        Consolidated ["it consolidates"] "It has done so." = event(B::FLEEING);
        AboutToScore ["about to score"] "It holds a marker. It settles `objective points`." = event(B::SCORING).settling(Value::ObjectivePoints.id());
        Raided ["it scores for clearing an objective"] "With `vanguard`." = event(B::SCORING);
        TurnEnds ["a turn ends"] "Either player's. A `turn` line has no dice." = event(B::ANYTHING);
        BattleEnds ["the battle ends"] "At `victory`, for every unit, destroyed ones too." = event(B::SCORING);
        WinsCombat ["it wins a combat"] "The result has been worked out." = event(B::RESULT);
        LosesCombat ["it loses a combat"] "Likewise, before the loser's check." = event(B::RESULT);
    }
}
