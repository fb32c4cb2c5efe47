//! What a rule can change.

use provost_engine::terms::Scale::{self, Dice, Duty, Less, More, Permission, Property, Reroll};
use provost_engine::terms::{Stance, ValueKind};
use provost_engine::{Bearing as B, terms};

use super::NEVER_WOUNDS;
use super::moments::{ATTACKS, STRUCK};
use crate::profile::NO_SAVE;

const MOVES: B = B::MOVING.and(B::CHARGING).and(B::FLEEING);
const NERVE: B = B::CHECKS.and(B::RESULT);
const DREAD: B = B::RESULT.and(B::CHARGING).and(B::CHARGED);
const REACTS: B = B::CHARGED.and(B::REACTING);

const fn attack(scale: Scale, bears: B) -> ValueKind {
    ValueKind::new(scale, Stance::Attacker, bears).between(0, 1_000)
}

const fn defence(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Defender, STRUCK).between(0, 1_000)
}

const fn own(scale: Scale, bears: B) -> ValueKind {
    ValueKind::new(scale, Stance::Either, bears).between(0, 1_000)
}

const SAVE: ValueKind = defence(Scale::Score).between(1, NO_SAVE);
/// A reading of a core rule, which holds for everyone.
const READING: ValueKind = own(Property, B::ANYTHING);

terms! {
    pub enum Value: ValueKind {
        M ["M", "Movement"] "Its Movement, on the ground or flying." = own(More, MOVES);
        Ws ["WS", "Weapon Skill"] "Its Weapon Skill." = own(More, B::FIGHTING.and(B::FOUGHT));
        Bs ["BS", "Ballistic Skill"] "Its Ballistic Skill." = attack(More, B::SHOOTING);
        S ["S", "Strength"] "The Strength of its attack." = attack(More, ATTACKS);
        T ["T", "Toughness"] "Its Toughness." = defence(More);
        I ["I", "Initiative"] "The Initiative that it strikes at." = attack(More, B::FIGHTING);
        A ["A", "Attacks"] "Its Attacks." = attack(More, B::FIGHTING);
        Ld ["Ld", "Leadership"] "The Leadership that it tests on." = own(More, B::CHECKS);
        OwnLd ["personal Leadership"] "That of the one model, which its unit and its friends may test on."
            = own(More, B::CHECKS);

        WeaponStrength ["fixed Strength"]
            "The Strength of a weapon whose line gives none; 0 for the wielder's."
            = attack(More, ATTACKS);
        StrengthBonus ["Strength bonus"] "What a weapon adds to its wielder's S, unless its line gives more or a fixed S."
            = attack(More, ATTACKS).signed();
        InitiativeBonus ["Initiative bonus"] "The same for I." = attack(More, B::FIGHTING).signed();
        AttacksBonus ["Attacks bonus"] "The same for A." = attack(More, B::FIGHTING).signed();
        Reach ["weapon range"] "How far a weapon shoots, unless its line says."
            = attack(More, B::SHOOTING);
        ShortRange ["effective range"] "Where its long range starts, unless its line gives a range."
            = attack(More, B::SHOOTING);
        LeastRange ["minimum range"] "The nearest that it can shoot, unless its line gives a range."
            = attack(Less, B::SHOOTING);
        Range ["range"] "How far it shoots." = attack(More, B::SHOOTING);
        TwoHanded ["takes both hands"] "The weapon leaves no hand for a shield."
            = own(Property, B::FOUGHT);
        SpecialWeapon ["replaces the hand weapon"] "It is a close combat weapon of another kind."
            = own(Property, B::FOUGHT);

        SwapWeapon ["choose its hand weapon"] "Whether it may, though it has a weapon of another kind."
            = own(Permission, B::FIGHTING.and(B::FOUGHT));
        Sidearm ["serves as a pistol"] "It can be fired along with another pistol." = attack(Property, B::SHOOTING);

        HitRoll ["to hit", "hit roll", "roll to hit"] "A modifier to its rolls to hit."
            = attack(More, ATTACKS).signed();
        HitScore ["score to hit"] "What it needs to hit, after modifiers."
            = attack(Scale::Score, ATTACKS).between(1, 10);
        WoundRoll ["to wound", "wound roll", "roll to wound"] "A modifier to its rolls to wound."
            = attack(More, ATTACKS).signed();
        WoundScore ["score to wound"] "What it needs to wound, after modifiers."
            = attack(Scale::Score, ATTACKS).between(2, NEVER_WOUNDS);
        AlwaysHits ["hits automatically"] "It needs no roll to hit." = attack(Property, ATTACKS);
        AlwaysWounds ["wounds automatically"]
            "It needs no roll to wound; or that face wounds, whatever the Toughness."
            = attack(Property, ATTACKS);
        Slays ["slays outright"] "An unsaved wound kills the model."
            = attack(Property, ATTACKS).splitting();
        Piercing ["armour piercing", "AP"] "How much worse armour is, on top of Strength."
            = attack(More, ATTACKS);
        Damage ["damage"] "The Wounds that each unsaved wound takes." = attack(Dice, ATTACKS);
        Scorches ["scorches"] "Panic tests for its casualties are at -1." = attack(Property, ATTACKS);
        Ghostly ["non-physical"] "Its shot isn't a physical attack." = attack(Property, B::SHOOTING);

        First ["strikes first"] "It strikes before Initiative order." = attack(Property, B::FIGHTING);
        Last ["strikes last"] "It strikes after Initiative order." = attack(Property, B::FIGHTING);
        FightingRanks ["supporting ranks"] "The ranks behind the first that fight."
            = attack(More, B::FIGHTING);
        Support ["supporting attacks"] "The most attacks of each model in them."
            = attack(More, B::FIGHTING);
        FurtherAttacks ["further attacks"] "The attacks that one hit die brings on, which bring none."
            = attack(More, B::FIGHTING);
        LastBlow ["strikes as it falls"] "The attacks are one for each slain model, made at once."
            = attack(Property, B::FIGHTING);
        RandomAttacks ["random attacks"] "The dice that stand in for its A." = attack(Dice, B::FIGHTING);
        Stomp ["stomp hits"] "The hits of its stomp." = own(Dice, B::FIGHTING);
        StompHeight ["stomp height"] "The highest Line of Sight value that it can stomp."
            = own(More, B::FIGHTING);
        Impact ["impact hits"] "The hits that each model makes as it charges home."
            = own(Dice, B::FIGHTING);
        MoreImpact ["extra impact hits"] "A number added to those." = own(More, B::FIGHTING);

        Shots ["shots"] "How often each model may fire, in place of once." = attack(More, B::SHOOTING);
        MultiplePenalty ["penalty for multiple shots"] "The penalty to hit for firing more than once."
            = attack(Less, B::SHOOTING);
        Indirect ["shoot indirectly"] "Whether it may fire at what it can't see."
            = attack(Permission, B::SHOOTING);
        IntoCombat ["shoot into combat"] "Whether it may, from close by." = attack(Permission, B::SHOOTING);
        Aim ["aim at any model"] "Whether it may be laid on a model that doesn't stand out."
            = attack(Permission, B::SHOOTING);
        RandomShots ["random shots"] "The dice that give its shots, with an artillery die."
            = attack(Dice, B::SHOOTING);
        HitsEach ["hits for each hit"] "What each hit is multiplied into." = attack(Dice, B::SHOOTING);
        ShootingRanks ["shooting ranks"] "The ranks that may fire." = attack(More, B::SHOOTING);
        RearPenalty ["penalty for rear ranks"] "The penalty to hit from the third rank back."
            = attack(Less, B::SHOOTING);
        Stones ["throws stones"] "It misfires as a stone thrower." = attack(Property, B::SHOOTING);
        Flame ["throws a flame"] "It may aim at any distance, and covers only as far as its weapon range past any range on its line."
            = attack(Property, B::SHOOTING);
        OneARank ["hits one model a rank"] "Its shot covers no more, or one a file from the flank." = attack(Property, B::SHOOTING);
        Shoot ["shoot"] "Whether it may fire." = attack(Permission, B::SHOOTING);
        ShootMarching ["shoot after marching"] "Whether it may fire in a turn that it marched."
            = attack(Permission, B::SHOOTING);
        ShootReformed ["shoot after reforming"] "Whether it may fire in a turn that it reformed."
            = attack(Permission, B::SHOOTING);
        ShootCharging ["shoot on the charge"] "Whether it may fire as it charges."
            = attack(Permission, B::SHOOTING);
        CloseIn ["come within range"] "Whether a shot on the charge needs the charge to bring it that near." = attack(Duty, B::SHOOTING);
        Stand ["stand and shoot"] "Whether it may fire at a charger." = attack(Permission, B::SHOOTING);
        StandClose ["shoot at a close charger"] "Whether it may, however near the charge starts."
            = attack(Permission, B::SHOOTING);
        FireAndFlee ["fire and flee"] "Whether it may fire at a charger that it flees from."
            = attack(Permission, B::SHOOTING);
        Snipe ["pick out a model"] "Whether it may aim at any model, with no Look Out, Sir."
            = attack(Permission, B::SHOOTING);
        OneHitEach ["hits each model once"] "A breath in combat hits no model twice."
            = attack(Property, B::FIGHTING);
        FreeIfTemporary ["needs no roll when temporary"] "Such a breath is never out of breath."
            = attack(Property, ATTACKS);

        Sv ["Sv"] "The armour save on its line." = SAVE;
        BodyArmour ["body armour"] "The save of the suit that it wears." = SAVE;
        Armour ["armour"] "The points that a shield or the like adds." = defence(More).signed();
        Hide ["natural armour"] "The save of its hide, which adds to what it wears." = SAVE;
        Save ["armour save", "save"] "Its armour save, after every modifier." = SAVE;
        Ward ["ward", "ward save"] "The ward on its line." = SAVE;
        Invulnerable ["invulnerable save"] "A ward that adds to the others." = SAVE;
        MagicalWard ["magical ward"] "The same, which magical attacks weaken." = SAVE;
        Regeneration ["regeneration"] "The same, which some attacks stop." = SAVE;
        Parry ["parry save"] "The same, from its weapons." = SAVE;
        Dodge ["dodge save"] "The same, from its speed." = SAVE;
        TakeArmour ["take armour saves"] "Whether it has an armour save."
            = defence(Permission).splitting();
        UseWorn ["use worn armour"] "Whether armour counts that isn't natural." = defence(Permission);
        TakeWards ["take wards", "take invulnerable saves"] "Whether it has any ward."
            = defence(Permission).splitting();
        Regenerate ["regenerate"] "Whether regeneration counts." = defence(Permission);
        Unharmed ["takes no harm"] "The attack does nothing to it." = defence(Property);
        PassHits ["pass hits to friends"] "Whether a 4+ moves a missile hit to a unit nearby."
            = own(Permission, B::SHOT);

        Fly ["flying distance"] "What it may use in place of its Movement." = own(More, MOVES);
        RandomMove ["random movement"] "The dice that it moves by." = own(Dice, MOVES);
        Herded ["herded"] "Its handlers neither slow it nor take its hits."
            = own(Property, MOVES.and(B::SHOT));
        Move ["move"] "Whether it may move by choice." = own(Permission, B::MOVING);
        Veer ["pivot before a random move"] "Otherwise it goes straight ahead." = own(Permission, B::MOVING);
        March ["march"] "Whether it may march." = own(Permission, B::MOVING);
        MarchTest ["test to march"] "Whether an enemy nearby calls for that test."
            = own(Duty, B::MOVING);
        TurnCost ["cost of a turn"] "In quarters of its Movement." = own(Less, B::MOVING);
        RedressCost ["cost of redressing"] "In quarters of its Movement." = own(Less, B::MOVING);
        ReformCost ["cost of a reform"] "In quarters of its Movement." = own(Less, B::MOVING);
        Manoeuvres ["manoeuvres"] "How many it may make in a move." = own(More, B::MOVING);
        ManoeuvreMarching ["manoeuvre on the march"] "Whether it may do more than wheel."
            = own(Permission, B::MOVING);
        Arrival ["score to arrive"] "What brings it on to the table; 1 needs no roll."
            = own(Scale::Score, B::DEPLOYING).between(1, NO_SAVE);
        Away ["waits off the table"] "It can't be attacked or joined, and does nothing for its friends."
            = own(Property, B::DEPLOYING);
        Clearance ["distance from the enemy"] "The least at which it is set up." = own(Less, B::DEPLOYING);

        Join ["join", "be joined"] "Whether the two may be one unit. `may` lifts the limits of troop types."
            = own(Permission, B::EMBARKING);
        JoinsByLeave ["needs leave to join"] "Only an army list can let the two be one unit."
            = own(Property, B::EMBARKING);
        Concealed ["starts concealed"] "It joins a unit by being revealed in it, with no move."
            = own(Property, B::EMBARKING);
        OwnStrength ["has a Unit Strength of its own"] "The rule's brackets give it."
            = own(Property, B::RESULT);
        OwnHeight ["has a height of its own"] "The rule's brackets give its Line of Sight value."
            = own(Property, B::FOUGHT);
        Towers ["towers over others"] "Its Line of Sight value is at least 4, unless its line gives one." = own(Property, B::FOUGHT.and(B::CHECKS));

        Charge ["charge"] "Whether it may declare a charge." = own(Permission, B::CHARGING);
        ChargeDice ["charge dice"] "How many it rolls." = own(More, B::CHARGING).between(1, 6);
        AddsDice ["adds its two best charge dice"] "Otherwise only the best counts."
            = own(Property, B::CHARGING);
        ChargeRange ["charge range", "charge distance"] "Inches added to its charge."
            = own(More, B::CHARGING).signed();
        React ["react to a charge"] "Whether it may do anything but hold." = own(Permission, REACTS);
        Flee ["flee from a charge"] "Whether it may choose to." = own(Permission, REACTS);
        Counter ["counter-charge"] "Whether it may meet a charge." = own(Permission, REACTS);
        Feign ["feign flight"] "Whether fleeing from a charge is a ruse."
            = own(Permission, REACTS.and(B::CHECKS));
        Aid ["support its friends"] "Whether it may shoot or charge for a like unit that is charged."
            = own(Permission, REACTS.and(B::CHARGING).and(B::SHOOTING));
        RageTest ["test to keep from charging"] "Whether it charges unless it passes a test."
            = own(Duty, B::CHARGING.and(B::CHECKS));
        CounterTest ["test to keep from counter-charging"] "The same, when it is charged."
            = own(Duty, REACTS);
        StupidityCheck ["check for stupidity"] "Whether it owes that check in each of its turns."
            = own(Duty, B::CHECKS);
        StupidityDie ["rolls one die for stupidity"] "That check is a D6, which fails below 4." = own(Property, B::CHECKS);
        AnimosityCheck ["check for animosity"] "Whether it owes that check, which is a native." = own(Duty, B::CHECKS);
        OwesUse ["use this rule"] "Whether its own turn may not end before it has." = own(Duty, B::ACTING);
        OwesUseNow ["use this rule at once"] "The same, in the other player's turn." = own(Duty, B::ACTING);
        Supported ["be supported"] "Whether a friend may shoot or charge for it." = own(Permission, REACTS);
        Quells ["quells animosity"] "It beats order into a unit that fails that check."
            = own(Property, B::CHECKS);
        SquabbleRoll ["roll on the animosity table"] "What is added to that die." = own(More, B::CHECKS);
        FlightDice ["flight dice"] "How many it rolls to flee or pursue. The best two count."
            = own(More, B::FLEEING).between(1, 6);
        DiceAlone ["runs by its dice alone"] "It adds no Movement to flight or pursuit."
            = own(Property, B::FLEEING);
        Flight ["flight distance", "pursuit distance"] "Inches added to either."
            = own(More, B::FLEEING).signed();
        Restrain ["restrain"] "Whether it may test to hold back." = own(Permission, B::FLEEING);
        Hasty ["restrains at a penalty"] "That test is worse by the margin that it won by."
            = own(Property, B::CHECKS.and(B::FLEEING));
        CombatReform ["reform in combat"] "Whether it may, after a round."
            = own(Permission, B::MOVING);

        Result ["combat result", "combat resolution"] "What the unit adds to its side's total."
            = own(More, B::RESULT).signed();
        SideResult ["bonus for the side"] "The same, where only the best unit's counts."
            = own(More, B::RESULT);
        BreaksTies ["breaks ties"] "Its side wins a draw by 1, unless the other does too."
            = own(Property, B::RESULT);
        Ranks ["count its ranks"] "Whether they add to the result and make it steadfast."
            = own(Permission, B::RESULT);
        Disrupt ["be disrupted"] "Whether flank and rear attacks can." = own(Permission, B::RESULT);
        Outnumber ["be outnumbered"] "Whether the enemy may score for it." = own(Permission, B::RESULT);
        Margin ["margin of defeat"] "What its break test is worse by." = own(Less, NERVE);
        Crumble ["wounds for crumbling"] "What it takes in place of a break test."
            = own(Less, B::RESULT);
        Steadfast ["always steadfast"] "It is steadfast if most of its models are."
            = own(Property, NERVE);
        Holds ["passes break tests"] "It needs no roll, if most of its models need none."
            = own(Property, NERVE);
        Crumbles ["crumbles"] "It takes wounds in place of a break test, if most of its models do."
            = own(Property, B::RESULT);
        Fear ["causes fear"] "It adds to the result against an enemy that isn't immune."
            = own(Property, B::RESULT);
        Terror ["causes terror"] "Enemies test to charge it and to face it." = own(Property, DREAD);
        NoFear ["immune to fear"] "So is the unit, if most of its models are." = own(Property, DREAD);
        NoTerror ["immune to terror"] "So is the unit, if most of its models are."
            = own(Property, DREAD);
        NoPanic ["immune to panic"] "So is the unit, if most of its models are."
            = own(Property, B::CHECKS);
        Unmissed ["causes no panic"] "Its fall or flight calls for no test by that friend."
            = own(Property, B::CHECKS);
        Calm ["stays calm"] "That friend's fall or flight calls for no test." = own(Property, B::CHECKS);
        DropsHighest ["drops its highest die"] "It tests on the lowest two of three dice."
            = own(Property, B::CHECKS);
        Passes ["passes the test"] "The test needs no roll." = own(Property, B::CHECKS);
        Borrowed ["borrowed Leadership"] "A Leadership that it may use in place of its own."
            = own(More, B::CHECKS);
        Borrow ["borrow Leadership"] "Whether it may use another's." = own(Permission, B::CHECKS);
        Lend ["lend its Leadership"] "Whether others may test on it." = own(Permission, B::CHECKS);
        Steadying ["steadying reach"] "The inches that all such clauses on its lines add up to, whatever their conditions." = own(More, B::CHECKS);
        Inspiring ["inspiring reach"] "The same, and 12 more for a general." = own(More, B::CHECKS);
        Character ["acts as a character"] "It can fight challenges, and isn't rank and file."
            = own(Property, B::DUELLING);
        BattleStandard ["carries the battle standard"] "Rules that speak of that mean this model."
            = own(Property, B::RESULT);
        Refuse ["refuse a challenge"] "Whether it may." = own(Permission, B::DUELLING);

        HitRolls ["hit rolls", "rolls to hit", "hits"] "Its dice to hit." = attack(Reroll, ATTACKS);
        WoundRolls ["wound rolls", "rolls to wound", "wounds"] "Its dice to wound."
            = attack(Reroll, ATTACKS);
        DamageRolls ["damage rolls"] "Its dice for Multiple Wounds." = attack(Reroll, ATTACKS);
        SaveRolls ["armour saves", "saves"] "Its armour saves." = defence(Reroll);
        WardRolls ["wards", "ward saves", "invulnerable saves"] "Its wards." = defence(Reroll);
        Tests ["tests", "Leadership tests"] "A Leadership test, whole." = own(Reroll, B::CHECKS);
        ChargeRolls ["charge rolls"] "Its dice to charge." = own(Reroll, B::CHARGING);
        FlightRolls ["flight rolls", "pursuit rolls"] "Its dice to flee or pursue."
            = own(Reroll, B::FLEEING);

        FastUnitsAdd ["fast units add both charge dice"] "From M 6 they are added." = READING;
        ShortByBothDice ["a failed charge counts its dice alike"] "As they counted for it." = READING;
        CounterCharges ["units can counter-charge"] "That reaction exists." = READING;
        HalfRange ["long range starts at half range"] "For a weapon with one range." = READING;
        SixesWound ["a natural six wounds"] "No second roll is made." = READING;
        SteadfastByRanks ["steadfast goes by ranks"] "Otherwise by Unit Strength." = READING;
        DoubleOne ["a double one holds"] "Whatever a break test's Leadership." = READING;
        WindedForRound ["a failed breath lasts the game turn"] "Not only the player turn." = READING;
        BreathAtInitiative ["a breath strikes at Initiative"] "Not at any time." = READING;
        BreathAsShooting ["a breath is barred as shooting is"] "But for a march or a reform." = READING;
        CapByEveryModel ["every model counts towards the cap"] "Characters too." = READING;
    }
}
