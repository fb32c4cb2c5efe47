//! What a unit can be doing, or having done to it.

use provost_engine::terms::{MomentKind, Moments, Stance};
use provost_engine::{Bearing as B, terms};

pub(super) const ATTACKS: B = B::SHOOTING.and(B::FIGHTING);
pub(super) const STRUCK: B = B::SHOT.and(B::FOUGHT);
const MELEE: B = B::FIGHTING.and(B::FOUGHT);

const fn attacker(bears: B) -> MomentKind {
    MomentKind::during(Stance::Attacker, bears)
}

const fn defender(bears: B) -> MomentKind {
    MomentKind::during(Stance::Defender, bears)
}

const fn either(bears: B) -> MomentKind {
    MomentKind::during(Stance::Either, bears)
}

terms! {
    pub enum Moment: MomentKind {
        Attacking ["attacking"] "Any attack, automatic hits too." = attacker(ATTACKS);
        Fighting ["fighting", "in close combat", "in melee"]
            "Ordinary attacks in close combat." = attacker(B::FIGHTING);
        Shooting ["shooting", "firing"] "Any shot with a missile weapon." = attacker(B::SHOOTING);
        Standing ["standing and shooting"] "A shot at a charger." = attacker(B::SHOOTING);
        QuickShot ["shooting on the charge"] "A charger's own shot." = attacker(B::SHOOTING);
        MultipleShots ["firing multiple shots"]
            "A volley in which each model fires more than once." = attacker(B::SHOOTING);
        Sniping ["sniping"] "A shot at a model that only a sniper can pick out."
            = attacker(B::SHOOTING);
        LongRange ["at long range"] "A shot past the weapon's effective range."
            = attacker(B::SHOOTING);
        DirectHit ["scoring a direct hit"] "The one hit under the middle of a war machine's shot."
            = attacker(B::SHOOTING);
        Breathing ["breathing"] "A breath, in or out of combat." = attacker(ATTACKS);
        Stomping ["stomping"] "A stomp." = attacker(B::FIGHTING);
        Impacting ["making impact hits"] "Impact hits." = attacker(B::FIGHTING);
        Charging ["charging"] "Declaring a charge and rolling for it." = attacker(B::CHARGING);

        Attacked ["being attacked", "attacked"] "Any attack on it." = defender(STRUCK);
        Fought ["being fought", "fought"] "Any attack on it in close combat." = defender(B::FOUGHT);
        Shot ["being shot", "shot at"] "Any missile attack on it, templates too."
            = defender(B::SHOT);
        Automatic ["hit automatically"] "Hits on it that took no roll." = defender(STRUCK);
        Template ["under a template"] "A template's hits on it." = defender(B::SHOT);
        NonPhysical ["hit by a non-physical attack"] "A breath or the like." = defender(STRUCK);
        Outpaced ["struck before it strikes"] "Blows that fall earlier than its own."
            = defender(B::FOUGHT);
        Charged ["being charged"] "A charge is declared against it."
            = defender(B::CHARGED.and(B::REACTING));

        First ["striking first"] "Its blows come before those that go by Initiative."
            = either(MELEE);
        Last ["striking last"] "Its blows come after those that go by Initiative." = either(MELEE);
        Quicker ["quicker"] "Its Initiative is above its enemy's, with every bonus." = either(MELEE);
        Slower ["slower"] "Its Initiative is below its enemy's, with every bonus." = either(MELEE);

        Deploying ["deploying"] "It is set up." = either(B::DEPLOYING);
        Arriving ["arriving"] "It rolls to come on to the table." = either(B::DEPLOYING);
        Moving ["moving"] "A move, a march or a reform." = either(B::MOVING);
        Marching ["marching"] "A march, and any test for it." = either(B::MOVING.and(B::CHECKS));
        Joining ["joining"] "It joins a unit, which is the target." = either(B::EMBARKING);
        Joined ["being joined"] "A character, who is the target, joins it." = either(B::EMBARKING);
        Changing ["changing units"] "The move by which a character joins or leaves a unit." = either(B::EMBARKING);
        Fleeing ["fleeing"] "Rolling to flee." = either(B::FLEEING);
        Pursuing ["pursuing"] "Rolling to pursue or overrun." = either(B::FLEEING);
        Scoring ["scoring a combat", "working out the combat result"]
            "Adding up the result of its combat." = either(B::RESULT);
        Duelling ["challenging"] "Issuing or answering a challenge." = either(B::DUELLING);
        Using ["using an ability"] "A `use` action." = either(B::ACTING.and(B::SHOOTING));
        Assailing ["shooting without a weapon"] "A `use` action at an enemy that it can see, in its own Shooting phase." = either(B::ACTING.and(B::SHOOTING));

        Testing ["taking a test", "taking a Leadership test", "testing"] "Any Leadership test."
            = either(B::CHECKS);
        Psychology ["taking a psychology test"] "A test for panic or for Terror."
            = either(B::CHECKS);
        Panic ["taking a panic test"] "A panic test." = either(B::CHECKS);
        Terror ["taking a terror test"] "A test to charge Terror, or to face its charge."
            = either(B::CHECKS);
        Break ["taking a break test"] "A break test." = either(B::CHECKS.and(B::RESULT));
        Rallying ["rallying"] "A test to rally." = either(B::CHECKS);
        Feigning ["rallying from a feigned flight"] "The first such test after fleeing on purpose."
            = either(B::CHECKS);
        Countering ["counter-charging"] "A test to counter-charge." = either(B::CHECKS);
        Redirecting ["redirecting"] "A test to charge another target." = either(B::CHECKS);
        Reforming ["reforming from defeat"] "A loser's test to reform." = either(B::CHECKS);
        Restraining ["restraining"] "A test to hold back from pursuit."
            = either(B::CHECKS.and(B::FLEEING));
        Supporting ["supporting"] "A test to shoot or charge for a friend." = either(B::CHECKS);
        Raging ["testing for Berserk Rage"] "A test to keep from charging." = either(B::CHECKS);
        Dull ["testing for Stupidity"] "The roll of that check." = either(B::CHECKS);
        Alarming ["alarming friends"]
            "It falls, breaks or flees near a friend, who is the target." = either(B::CHECKS);
        Alarmed ["being alarmed"] "A friend, who is the target, falls, breaks or flees near it."
            = either(B::CHECKS);

        Declared ["after declaring a charge"] "It has declared a charge."
            = MomentKind::event(Stance::Attacker, B::CHARGING);
        Hit ["after hitting"] "Its attack has scored at least one hit."
            = MomentKind::event(Stance::Attacker, ATTACKS);
        Wounded ["after wounding"] "Its attack has caused at least one unsaved wound."
            = MomentKind::event(Stance::Attacker, ATTACKS);
        Beaten ["after losing a combat"] "It has lost a round of combat."
            = MomentKind::event(Stance::Either, B::RESULT);
        Broken ["after breaking"] "Its unit has failed a break test, and has yet to run."
            = MomentKind::event(Stance::Either, B::RESULT.and(B::FLEEING));
        Crumbling ["crumbling"] "It is about to take wounds in place of a break test."
            = MomentKind::event(Stance::Either, B::RESULT);
        Stupidity ["checking for stupidity"] "A `check UNIT stupidity` action."
            = MomentKind::event(Stance::Either, B::CHECKS);
        Entered ["after joining"] "It has joined a unit, which is the target." = MomentKind::event(Stance::Either, B::EMBARKING.and(B::DEPLOYING));
        Reinforced ["after being joined"] "A character, who is the target, has joined it." = MomentKind::event(Stance::Either, B::EMBARKING.and(B::DEPLOYING));
        Fielded ["after taking the field"] "It has been set up, has arrived, or has moved." = MomentKind::event(Stance::Either, B::DEPLOYING.and(B::MOVING).and(B::CHARGING));
        Delayed ["after failing to arrive"] "It has failed that roll." = MomentKind::event(Stance::Either, B::DEPLOYING);
    }
}

impl Moment {
    /// A set with this one and that.
    pub fn and(self, other: Moment) -> Moments {
        self.alone().and(other)
    }

    pub fn alone(self) -> Moments {
        Moments::NONE.and(self)
    }
}
