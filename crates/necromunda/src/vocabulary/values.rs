//! The numbers, permissions and re-rolls that a rule can change.

use provost_engine::terms::Scale::{self, *};
use provost_engine::terms::{Stance, ValueKind};
use provost_engine::{Bearing as B, terms};

use super::moments::{ATTACKED, ATTACKING};

const MOVES: B = B::MOVING.and(B::CHARGING).and(B::FLEEING);

const fn own(scale: Scale, bears: B) -> ValueKind {
    ValueKind::new(scale, Stance::Either, bears)
}

const fn attack(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Attacker, ATTACKING)
}

const fn defence(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Defender, ATTACKED)
}

terms! {
    pub enum Value: ValueKind {
        // A fighter's characteristics.
        Movement ["M", "Movement"] "Its Movement, in inches." = own(More, MOVES);
        WeaponSkill ["WS", "Weapon Skill"] "Its Weapon Skill." = own(Score, B::FIGHTING);
        BallisticSkill ["BS", "Ballistic Skill"] "Its Ballistic Skill." = own(Score, B::SHOOTING);
        OwnStrength ["S", "own Strength"] "The fighter's own Strength." = own(More, B::ANYTHING);
        Toughness ["T", "Toughness"]
            "Its Toughness, before Flesh Wounds."
            = own(More, ATTACKED.and(B::CHECKS)).between(1, 100);
        Initiative ["I", "Initiative"] "Its Initiative." = own(Score, B::ANYTHING);
        Attacks ["A", "Attacks"]
            "Its Attacks, before any for charging or two weapons."
            = own(More, B::FIGHTING).between(0, 100);
        Leadership ["Ld", "Leadership"] "Its Leadership." = own(Score, B::ANYTHING);
        Cool ["Cl", "Cool"] "Its Cool." = own(Score, B::ANYTHING);
        Willpower ["Wil", "Willpower"] "Its Willpower." = own(Score, B::ANYTHING);
        Intelligence ["Int", "Intelligence"] "Its Intelligence." = own(Score, B::ANYTHING);

        // Tests.
        InitiativeTest ["Initiative test", "Initiative check"]
            "What is added to an Initiative test." = own(More, B::ANYTHING).signed();
        LeadershipTest ["Leadership test", "Leadership check"]
            "What is added to a Leadership test." = own(More, B::ANYTHING).signed();
        CoolTest ["Cool test", "Cool check"]
            "What is added to a Cool test." = own(More, B::ANYTHING).signed();
        WillpowerTest ["Willpower test", "Willpower check"]
            "What is added to a Willpower test." = own(More, B::ANYTHING).signed();
        IntelligenceTest ["Intelligence test", "Intelligence check"]
            "What is added to an Intelligence test." = own(More, B::ANYTHING).signed();
        InitiativeDie ["Initiative test", "Initiative check"]
            "The die of an Initiative test." = own(Reroll, B::ANYTHING);
        LeadershipDice ["Leadership test", "Leadership check"]
            "The dice of a Leadership test." = own(Reroll, B::ANYTHING);
        CoolDice ["Cool test", "Cool check"] "The dice of a Cool test." = own(Reroll, B::ANYTHING);
        WillpowerDice ["Willpower test", "Willpower check"]
            "The dice of a Willpower test." = own(Reroll, B::ANYTHING);
        IntelligenceDice ["Intelligence test", "Intelligence check"]
            "The dice of an Intelligence test." = own(Reroll, B::ANYTHING);
        IdleCool ["log a Cool test"]
            "Writing down a Cool test that decides nothing." = own(Permission, B::NOTHING);
        IdleLeadership ["log a Leadership test"]
            "Writing down a Leadership test that decides nothing." = own(Permission, B::NOTHING);
        KeepsItsNerve ["keeps its nerve", "passes Nerve tests"]
            "It passes a Nerve test with no roll." = own(Property, B::CHECKS);
        NerveRange ["Nerve range"]
            "How near to it a friend has to be for its fall to call for a Nerve test."
            = own(Less, B::CHECKS.and(ATTACKED));
        ShakesItsKind ["shakes only its own kind"]
            "Its fall calls for Nerve tests only from friends with the same rule."
            = own(Property, B::CHECKS.and(ATTACKED));
        BottleTest ["Bottle test", "Bottle check"]
            "What it adds to its gang's Bottle test, where less is better."
            = own(Less, B::CHECKS).signed();
        BottleDie ["Bottle test", "Bottle check"]
            "The die of a Bottle test." = own(Reroll, B::CHECKS);
        BottlesOut ["its gang bottles"]
            "Its gang fails a Bottle test with no roll." = own(Property, B::CHECKS);
        BeSteadied ["be steadied"]
            "Staying by a friend's passed test, with none of its own." = own(Permission, B::CHECKS);
        Upkeep ["roll for upkeep"]
            "An `upkeep` line as the End phase starts." = own(Duty, B::CHECKS);
        SteadyingRange ["steadying range"]
            "How far its passed test to stay holds its friends." = own(More, B::CHECKS);
        RecoveryDice ["Recovery dice"]
            "The Injury dice of a Recovery roll, of which one is kept."
            = own(More, B::CHECKS).between(0, 12);
        RecoveryRoll ["Recovery roll", "Recovery test"]
            "The dice of a Recovery roll." = own(Reroll, B::CHECKS);
        Assist ["assist"] "Helping with a friend's Recovery roll." = own(Permission, B::CHECKS);

        // Actions.
        Actions ["actions"] "The actions of one activation." = own(More, B::ANYTHING).between(0, 6);
        MakeTheAction ["make the action", "do so"]
            "The action that it has declared." = own(Permission, B::ANYTHING);
        IsFree ["the action is free"]
            "The action uses up neither of its two." = own(Property, B::ANYTHING);
        IsSimple ["the action is Simple"]
            "A Basic action may be repeated." = own(Property, B::ANYTHING);
        IsBasic ["the action is Basic"]
            "A Simple action may not be repeated." = own(Property, B::ANYTHING);
        IsDouble ["takes both actions", "the action is Double"]
            "The action takes both of its two." = own(Property, B::ANYTHING);
        Interrupts ["interrupts"]
            "Its shot, charge, Fight or Retreat is made during the enemy's activation."
            = own(Property, B::SHOOTING.and(B::CHARGING).and(B::FIGHTING).and(B::FLEEING));
        AnswersAnAttack ["interrupts after an attack"]
            "It answers an attack that is over, so its target needn't be the one acting."
            = own(Property, B::SHOOTING.and(B::FIGHTING));
        AnswersACharge ["interrupts only a charge"]
            "The enemy whom it interrupts has to have declared a charge." = own(Property, B::SHOOTING);
        ReplacesFight ["is free after a charge"]
            "The rule's own action may take the place of a charge's Fight." = own(Property, B::ACTING);
        OwnActionIsFree ["its own action is free"]
            "The rule's own action uses up neither of its two." = own(Property, B::ACTING);
        GroupSize ["group size"]
            "The friends that it can activate along with itself." = own(More, B::ACTING);
        GroupRange ["group range"] "How near those friends have to be." = own(More, B::ACTING);

        // Moves.
        MoveDistance ["move distance"]
            "How far a move of any kind but a charge goes, after its dice." = own(More, MOVES);
        ChargeDistance ["charge distance", "charge range"]
            "How far a charge goes, after its die." = own(More, B::CHARGING);
        DistanceDice ["distance roll", "charge roll"]
            "The dice for a charge, a retreat or a run for cover." = own(Reroll, MOVES);
        RollForCharge ["roll for its charge"] "Adding a D3 to a charge." = own(Permission, B::CHARGING);
        RunAndGun ["run and gun"]
            "Moving twice M and then shooting, as one Double action."
            = own(Permission, B::MOVING.and(B::SHOOTING));
        ConsolidateAfterCoup ["consolidate after a Coup de Grace"]
            "Consolidating once it has finished an enemy off." = own(Permission, B::FLEEING);
        FallHeight ["height fallen", "fall height"]
            "The inches that a fall counts as." = own(Less, B::MOVING.and(B::SHOT));

        // Weapons.
        Melee ["is a close combat weapon"]
            "The weapon is used to fight, and isn't fired." = attack(Property);
        Sidearm ["is a pistol"]
            "The weapon is fired, and also makes one attack in close combat." = attack(Property);
        Fires ["be fired"] "Shooting with a close combat weapon." = attack(Permission);
        Reaches ["reaches to its Long range"]
            "The weapon fights past base contact, in its bearer's activation." = attack(Property);
        TwoHanded ["takes both hands"]
            "No other weapon is used with it in close combat." = attack(Property);
        Handless ["takes no hand"]
            "The weapon makes one more attack, besides those of two others." = attack(Property);
        Paired ["counts as two weapons"]
            "The weapon gives the attack for a second weapon by itself." = attack(Property);
        BeFitted ["be fitted"]
            "This accessory's being on the weapon, which `fitted` asks." = attack(Permission);
        Gunsight ["is a gunsight"] "This accessory shares no weapon with another such." = attack(Property);
        IsAnyones ["is used by anyone"] "A fighter who doesn't carry the weapon may fire and reload it." = attack(Property);
        ShortRange ["Short range"] "The weapon's Short range." = attack(More);
        LongRange ["Long range", "range"] "The weapon's Long range." = attack(More);
        ShortAccuracy ["Short accuracy"]
            "The weapon's Accuracy at Short range." = attack(More).signed();
        LongAccuracy ["Long accuracy"]
            "The weapon's Accuracy at Long range." = attack(More).signed();
        UsesShortAccuracy ["uses its Short accuracy"]
            "The Short Accuracy counts at Long range too." = attack(Property);
        Ammo ["Ammo"] "The score of the weapon's Ammo test." = attack(Score);
        AmmoDice ["Ammo dice"]
            "The dice of one Ammo test, of which the worst counts." = attack(Less).between(1, 6);
        AmmoTest ["Ammo test", "Ammo check", "Ammo roll"]
            "The dice of an Ammo test." = attack(Reroll);
        FirepowerDice ["Firepower dice"]
            "The most Firepower dice of a burst." = attack(More).between(1, 100);
        FirepowerRoll ["Firepower dice", "Firepower roll"] "The Firepower dice." = attack(Reroll);
        AlwaysTests ["always tests its ammunition"]
            "Each attack has an Ammo test, and no Firepower die." = attack(Property);
        Empties ["fires three and runs dry"]
            "One Firepower die is set to 3, and an Ammo test counts as failed." = attack(Property);
        OwnAmmo ["has its own ammunition"]
            "The weapon's other profiles don't run out with it." = attack(Property);
        Jams ["jams"] "Two failed Ammo tests at once end the weapon's battle." = attack(Property);
        JamsWhole ["jams as a whole"]
            "A jam stops the weapon's other profiles too." = attack(Property);
        LostWhenEmpty ["is lost when empty"]
            "A failed Ammo test ends this profile's battle." = attack(Property);
        OneUse ["is used once"] "The weapon makes one attack in a battle." = attack(Property);
        Reload ["be reloaded"] "Reloading the weapon." = attack(Permission);
        TestToReload ["test to reload"] "The Ammo test of a Reload action." = attack(Duty);
        Mishap ["mishap"]
            "The highest face on which overheating takes the firer Out of Action."
            = attack(Less).between(0, 6);

        // Targets.
        ShootNearest ["shoot the nearest enemy"] "Target priority." = attack(Duty);
        RandomTarget ["picks its target at random"]
            "The target may be anyone in sight." = attack(Property);
        TwoTargets ["split its pistols"]
            "Firing two Sidearms at different targets." = attack(Permission);
        BeTargeted ["be targeted"] "Being picked as the target of a shot." = defence(Permission);
        BeNearest ["count as the nearest enemy"]
            "Being the target that a shooter has to pick." = defence(Permission);
        BeHitByStrays ["be hit by a stray shot"] "Being at risk from a miss." = defence(Permission);
        BeFinished ["be finished off"] "Being the victim of a Coup de Grace." = defence(Permission);
        SplitRange ["split range"]
            "How near to the target a burst's other victims have to be." = attack(More);

        // Darkness.
        BeHidden ["be Hidden"] "Being Hidden." = own(Permission, B::SHOT.and(B::CHARGED));
        BeChargedHidden ["be charged while Hidden"]
            "Being charged from farther than the enemy sees." = own(Permission, B::CHARGED);
        NightSight ["night sight"]
            "The inches that it sees past the battle's visibility."
            = own(More, B::SHOOTING.and(B::CHARGING)).between(0, 1_000);
        GivesAway ["gives its bearer away"]
            "The attack reveals a Hidden fighter, as a shot does unless it never does." = attack(Property);

        // Hitting.
        HitRoll ["hit roll", "to hit", "hit"]
            "What is added to a hit roll." = attack(More).signed();
        ScoreToHit ["score to hit"] "The face that hits, after every modifier." = attack(Score);
        HitDice ["hit roll", "hit", "roll to hit"] "The dice to hit." = attack(Reroll);
        AimBonus ["aim bonus"] "What aiming adds to hit." = attack(More);
        CoverPenalty ["cover penalty"]
            "What the target's cover takes from the hit roll." = attack(Less).between(0, 12);
        EngagedPenalty ["engaged penalty"]
            "What the target's being Engaged takes from a shot's hit roll." = attack(Less);
        PronePenalty ["prone penalty"]
            "What the target's being Prone at Long range takes from the hit roll." = attack(Less);
        PistolPenalty ["twin pistol penalty"]
            "What firing two Sidearms takes from each hit roll." = attack(Less);
        BlindFirePenalty ["blind fire penalty"]
            "What firing blind takes from the hit roll." = attack(Less);
        PointPenalty ["point penalty"]
            "What aiming at a point takes from the hit roll." = attack(Less);
        TurningPenalty ["turning penalty"]
            "What turning to face takes from the hit roll." = attack(Less);
        Assists ["assists"] "What friends in the combat add to hit." = attack(More);
        Interference ["interference"]
            "What other enemies in the combat take from the hit roll." = attack(Less);
        AlwaysAssists ["always assists"]
            "It assists a friend however many enemies it is Engaged with."
            = own(Property, B::FIGHTING);
        AttackDice ["attack dice", "attack die"]
            "All the dice of its close combat attacks." = attack(More).between(0, 100);
        Hands ["hands"] "The weapons that it can fight with at once." = attack(More).between(1, 6);
        UseWeapons ["use weapons"] "Fighting other than unarmed." = attack(Permission);
        React ["react", "make reaction attacks"]
            "Making reaction attacks." = own(Permission, B::REACTING.and(B::FIGHTING));
        ReactWhileDown ["react while Seriously Injured"]
            "Making reaction attacks from the ground."
            = own(Permission, B::REACTING.and(B::FIGHTING));
        Parry ["parry"]
            "Having a hit re-rolled, which each of two weapons can do once." = defence(Permission);
        Parries ["extra parries", "extra parry"]
            "The hits that it can have re-rolled, besides those for its weapons."
            = defence(More).between(0, 6);

        // Wounding.
        Strength ["Strength", "Str"] "The Strength of a hit." = attack(More);
        Piercing ["AP", "Armour Piercing"]
            "The AP of a hit, where lower is better." = attack(Less).signed();
        Damage ["Damage", "D"]
            "The Damage of a hit. At 0 it goes straight to an Injury die."
            = attack(More).between(0, 100);
        WoundRolls ["wound rolls per hit"]
            "The wound rolls that one hit makes. Any dice are logged as `scattershot:`."
            = attack(Dice);
        BestOfTwo ["keeps the better of two dice for wound rolls"]
            "A die for the number of wound rolls may be rolled twice." = attack(Property);
        WoundRoll ["wound roll", "to wound", "wound"]
            "What is added to a wound roll." = attack(More).signed();
        WoundDice ["wound roll", "wound", "roll to wound"] "The dice to wound." = attack(Reroll);
        AlwaysWounds ["wounds automatically"] "The hit needs no wound roll." = attack(Property);
        AgainstToughness ["wounds against Toughness"]
            "The hit wounds on a roll of the victim's Toughness, or a 6." = attack(Property);
        AgainstStrength ["wounds against Strength"]
            "The hit wounds on a roll over the victim's Strength, or a 6." = attack(Property);
        BePinned ["be Pinned"] "Being Pinned by a shot." = defence(Permission);
        AlwaysPins ["always Pins"] "Nothing keeps the victim on its feet." = attack(Property);
        Shoves ["moves its victim"] "The hit may push or pull a fighter." = attack(Property);
        PushesOnModifiedRoll ["pushes on the modified roll"]
            "A push is by the hit roll after its modifiers, and not by the natural one." = attack(Property);
        BeMoved ["be moved"] "Being pushed or pulled by a hit." = defence(Permission);
        Ignition ["ignition"]
            "The score on which a fighter who is hit catches fire." = attack(Score);
        CatchFire ["catch fire"] "Catching fire." = defence(Permission);
        BeIrradiated ["be irradiated"] "Taking Flesh Wounds from radiation." = defence(Permission);

        // Saves.
        ArmourSave ["armour save", "save", "Sv"]
            "Its armour's save, before modifiers." = defence(Score);
        SaveRoll ["save roll", "to save"]
            "What is added to an armour save." = defence(More).signed();
        ModifiedSave ["modified save"]
            "Its armour save, after AP and every modifier." = defence(Score);
        FieldSave ["field save"]
            "A save that nothing modifies, taken when it is the better." = defence(Score);
        WearsAField ["wears a field"]
            "Its field save may be rolled as it is hit, and its player picks between that and armour."
            = defence(Property);
        FieldDice ["field dice"]
            "The dice of one field save, of which the worst counts." = defence(Less).between(1, 3);
        SaveDice ["save", "save roll", "armour save"] "The dice to save." = defence(Reroll);
        TakeArmourSave ["take an armour save"] "The armour save." = defence(Permission);
        TakeFieldSave ["take a field save"] "The field save." = defence(Permission);

        // Injuries.
        NoDamage ["does no Damage"]
            "An unsaved wound takes no Wound and rolls no Injury die." = attack(Property);
        TakesOut ["takes its victim Out of Action"]
            "Each Injury die is Out of Action without being rolled." = attack(Property);
        NoInjury ["rolls no Injury dice"]
            "The Injury dice that are due aren't rolled." = attack(Property);
        InjuryDice ["Injury dice", "Injury die"]
            "The dice of one Injury roll. Below 1, more are rolled and its player keeps one."
            = defence(Less).between(-5, 200);
        InjuryRoll ["Injury roll", "Injury dice"]
            "The Injury dice that it causes." = attack(Reroll);
        ShrugsOff ["shrugs off an injury"]
            "One Serious Injury or Out of Action result counts as a Flesh Wound."
            = own(Property, ATTACKED.and(B::CHECKS));
        KeepsToughness ["keeps its Toughness"]
            "Flesh Wounds don't make it easier to wound." = defence(Property);

        // Readings of the core rules, which hold for everyone.
        HitByHit ["Toughness falls between hits"]
            "A Flesh Wound counts for the next hit of the same attack." = own(Property, ATTACKED);
        CoverNeverSaves ["cover never improves a save"]
            "Cover does nothing against templates and blasts." = own(Property, ATTACKED);
        SeriousAddsNoFlesh ["a second Serious Injury adds nothing"]
            "A fighter who is down takes no Flesh Wound for another." = own(Property, ATTACKED);
        RecoveryAddsNoFlesh ["staying down adds nothing"]
            "A failed Recovery roll gives no Flesh Wound." = own(Property, B::CHECKS);
        FightIsOptional ["a charge needs no Fight"]
            "The Fight after a charge may be declined." = own(Property, B::CHARGING);
        NerveAfterFreeCoup ["a free Coup de Grace shakes friends"]
            "It calls for a second Nerve test." = own(Property, B::CHECKS);
    }
}
