//! What a clause can change.

use provost_engine::terms::Scale::{self, Duty, Less, More, Permission, Property, Reroll, Score};
use provost_engine::terms::{Stance, ValueKind};
use provost_engine::{Bearing as B, terms};

use super::moments::{ANY_CHECK, ANY_MOVE, ATTACKED, ATTACKING};

const fn own(scale: Scale, bears: B) -> ValueKind {
    ValueKind::new(scale, Stance::Either, bears)
}

const fn attack(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Attacker, ATTACKING)
}

const fn shot(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Attacker, B::SHOOTING)
}

const fn defence(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Defender, ATTACKED)
}

const fn charge(scale: Scale) -> ValueKind {
    ValueKind::new(scale, Stance::Attacker, B::CHARGING)
}

const BLOWS: B = B::FIGHTING.and(B::DUELLING);
const STATUS: B = ANY_CHECK.and(ATTACKED).and(B::CHARGING);

terms! {
    pub enum Value: ValueKind {
        Movement ["M", "Movement"] "A model's Movement." = own(More, ANY_MOVE);
        WeaponSkill ["WS", "Weapon Skill"] "A model's Weapon Skill, as it strikes or is struck." = own(More, BLOWS.and(B::FOUGHT)).between(1, 10);
        BallisticSkill ["BS", "Ballistic Skill"] "A model's Ballistic Skill." = own(More, B::SHOOTING).between(1, 10);
        ModelStrength ["S"] "A model's own Strength, before its weapon's modifier." = own(More, BLOWS);
        Toughness ["T", "Toughness"] "A model's Toughness." = own(More, ATTACKED).between(1, 100);
        Initiative ["I", "Initiative"] "A model's Initiative, for moves and for blows." = own(More, ANY_MOVE.and(BLOWS));
        ModelAttacks ["A"] "A model's own Attacks, before its weapon's modifier." = own(More, BLOWS);
        Leadership ["LD", "Leadership"] "A model's Leadership. A floor holds against the check's penalty too." = own(More, ANY_CHECK);
        Cool ["CL", "Cool"] "A model's Cool. Likewise." = own(More, ANY_CHECK);
        Willpower ["WP", "Willpower"] "A model's Willpower." = own(More, ANY_CHECK);
        Intelligence ["IN", "Intelligence"] "A model's Intelligence." = own(More, ANY_CHECK);
        Capacity ["Transport Capacity", "Capacity"] "A transport's room." = own(More, B::EMBARKING);
        Size ["size"] "How many models one counts as, aboard a transport and in being outnumbered." = own(More, B::EMBARKING.and(B::FIGHTING)).between(1, 1_000);

        Range ["Range", "R"] "The farthest that the weapon reaches." = shot(More);
        Firepower ["FP", "Firepower", "shots"] "The dice that one ranged weapon rolls." = shot(More);
        Attacks ["Attacks"] "The blows that a model strikes with its weapon." = ValueKind::new(More, Stance::Attacker, BLOWS);
        Strength ["Strength", "RS"] "The Strength of a hit, ranged or melee." = attack(More);
        Penetration ["AP"] "The AP of a hit." = attack(Score).between(2, 7);
        Damage ["Damage", "D"] "The Damage of a hit." = attack(More);
        CombatInitiative ["Combat Initiative"] "The step at which a model strikes, which also adds to its Focus." = own(More, BLOWS).between(1, 100);
        HitRoll ["hit roll", "hit test", "hit"] "What is added to each hit die. A natural 1 still misses." = attack(More).signed();
        WoundRoll ["wound roll", "wound test", "wound"] "What is added to each wound die. A natural 1 still fails." = attack(More).signed();
        PenetrationRoll ["penetration roll", "armour penetration", "penetrate"] "What is added to each die against a vehicle's armour." = attack(More).signed();
        HitScore ["hit score", "hits on"] "The natural roll that hits, once modifiers are counted." = attack(Score).between(2, 7);
        WoundScore ["wound score", "wounds on"] "The natural roll that wounds, once modifiers are counted." = attack(Score).between(2, 7);
        BreakingScore ["extra Damage roll"] "The score of a `break:` die for each penetrating hit, which adds 1 to its Damage." = attack(Score).between(2, 7).splitting();
        FurtherHits ["Strength of further hits"] "Above 0, each unsaved wound brings one more hit, with no AP, 1 Damage and no rules." = attack(More).splitting();
        Scatter ["scatter distance"] "The inches that its marker moves." = shot(Less);
        MisfireNumber ["misfire number"] "The highest natural hit die that is a misfire." = attack(Less).between(0, 6);
        Uses ["uses in a battle"] "Above 0, how many attacks or combats a weapon can be used in." = attack(More);
        WeaponsFired ["weapons fired"] "How many weapons a model may fire. It has to hold for each of them." = shot(More);
        ProfilesFired ["profiles fired"] "How many profiles of one weapon fire at once. It has to hold for each of them." = shot(More);
        CollisionHits ["collision hits"] "The hits that a vehicle gives a unit that it drives through." = ValueKind::new(More, Stance::Attacker, B::MOVING);
        HitsAutomatically ["hits automatically"] "No hit dice are rolled." = attack(Property);
        WoundsAutomatically ["wounds automatically"] "The hit needs no wound roll, and counts as a 6. A vehicle is still rolled for." = attack(Property);
        Critical ["is a critical hit", "is critical"] "As that, with 1 more Damage." = attack(Property);
        WoundsRegardless ["wounds whatever the Toughness"] "For a clause about the wound die: that die wounds." = attack(Property);
        AttackerAllocates ["attacker allocates"] "The attacker picks the model that takes the wound." = attack(Property);
        NeverGlances ["penetrates on an equal total"] "A total equal to the armour penetrates." = attack(Property).splitting();
        PoolsFurtherHits ["rolls further hits last"] "The further hits of every part of a group are rolled together." = attack(Property);
        StrikesSide ["strikes the side armour"] "A vehicle's facing is its side, wherever the attacker stands." = attack(Property);
        StrikesRear ["strikes the rear armour"] "Likewise its rear." = attack(Property);
        Stationary ["counts as Stationary"] "It has the benefits of standing still, however it moved." = shot(Property);
        SnapShots ["fire Snap Shots"] "`needn't` lifts every cause but the target's being a flyer." = shot(Duty);
        AlwaysAims ["always aims"] "It needn't fire Snap Shots even where another rule says that it must." = shot(Property);
        TriggerRange ["trigger range"] "Above 0, how near the target of `gets a shooting attack` has to be, by the attack's own `range:`." = shot(More);
        AimAtFlyers ["aim at flyers"] "Fire at a flyer without Snap Shots." = shot(Permission);
        FireOutOfSight ["fire out of sight"] "Fire at a unit that it can't see." = shot(Permission);
        FireInVolley ["fire the weapon in a volley"] "As a weapon with the Assault trait may." = shot(Permission);
        ReactWithWeapon ["react with the weapon"] "As a vehicle may with a Defensive weapon." = shot(Permission);
        SplitFire ["split its fire"] "Shoot at several units, with no Snap Shots for that." = shot(Permission);
        UseWeapon ["use the weapon", "attack"] "Make this attack at all." = attack(Permission);
        ShootFriends ["shoot at friends"] "Pick a friendly unit as a target." = shot(Permission);
        HurriesOthers ["other weapons fire Snap Shots"] "The attack's other fire groups do." = shot(Property);
        SpillsWounds ["spills wounds"] "Wounds that are left when the other duellist dies go to its unit." = attack(Property);
        SingleBlow ["strikes a single blow"] "A duellist makes one attack, whatever is added." = attack(Property);
        OpensWithOneBlow ["opens with one blow"] "A duellist's first attack is a group of its own, and the rest follow only if it wounds." = attack(Property);
        HitRolls ["hit rolls", "hit tests", "hits", "rolls to hit", "hit dice"] "The dice under `hit:`." = attack(Reroll);
        WoundRolls ["wound rolls", "wound tests", "wounds", "rolls to wound", "wound dice"] "The dice under `wound:`." = attack(Reroll);
        PenetrationRolls ["penetration rolls", "armour penetration rolls"] "The dice under `pen:`." = attack(Reroll);

        ArmourSave ["armour save", "SAV", "save"] "A model's armour save. One that it lacks doesn't improve." = defence(Score).between(2, 7);
        InvulnerableSave ["invulnerable save", "INV"] "Likewise its invulnerable save." = defence(Score).between(2, 7);
        CoverSave ["cover save"] "Likewise its cover save." = defence(Score).between(2, 7);
        Mitigation ["damage mitigation", "mitigation"] "The score of its one test to discard an unsaved wound." = defence(Score).between(2, 7);
        Recovery ["recovery roll"] "When the attack ends, a die under the rule's `dice:` for each model that it hurt. A pass takes 1 off the Damage." = defence(Score).between(2, 7);
        LeastWoundDie ["least wound die"] "A natural wound die below it fails, whatever else would let it wound." = defence(More).between(0, 7);
        ApparentDistance ["apparent distance"] "Inches added to the distance to it for an enemy's shooting, charge or Reposition." = own(More, B::SHOT.and(B::CHARGED).and(B::REACTING).and(B::MOVING));
        Martyr ["one model takes a group"] "For one fire group of its owner's choice, every wound goes to one model, and the rest are lost when it dies." = defence(Property);
        BeCursed ["be the target of a power"] "Or of a rite." = own(Permission, B::ANYTHING);
        DamageTaken ["Damage taken"] "What one wound takes from the model, once its Damage is settled." = defence(Less);
        Armour ["armour value"] "A vehicle's armour on the facing that is hit." = defence(More);
        GlanceCost ["hull points lost to a glancing hit"] "Besides any that the table costs." = defence(Less);
        Explosion ["explosion roll"] "The score on which a destroyed model blows up." = own(Score, ATTACKED).between(1, 7);
        BePicked ["be picked by the attacker"] "Take a wound that the attacker allocates." = defence(Permission);
        TakesWoundsFirst ["take wounds first"] "Be picked before the models that needn't." = defence(Duty);
        SetsMajority ["counts as the majority"] "Its Toughness is the unit's." = defence(Property);
        BeShot ["be shot at"] "Be picked as a target." = ValueKind::new(Permission, Stance::Defender, B::SHOT);
        PickAgain ["pick another target"] "Once its target has moved away, an attack with no dice, and with `sight: no`, `hit: none` or too long a `range:`, isn't made. With `can't`, it is lost." = shot(Permission);
        SaveRolls ["saves", "save rolls", "saving throws"] "The dice under `save:`, of any kind." = defence(Reroll);
        ArmourRolls ["armour saves", "armour save rolls"] "Those for an armour save." = defence(Reroll);
        InvulnerableRolls ["invulnerable saves", "invulnerable save rolls"] "Those for an invulnerable save." = defence(Reroll);
        CoverRolls ["cover saves", "cover save rolls"] "Those for a cover save." = defence(Reroll);
        MitigationRolls ["mitigation rolls", "damage mitigation rolls"] "The dice under `mitigate:`." = defence(Reroll);

        Distance ["move distance", "distance"] "Inches added to the unit's move, Rush, fall back or pursuit." = own(More, ANY_MOVE).signed();
        FallBackDice ["fall back dice"] "Dice rolled besides the usual ones, and as many discarded by choice." = own(More, B::FLEEING).between(0, 3);
        SetUpMove ["set-up move"] "The inches of a charge's set-up move." = charge(More);
        ChargeRoll ["charge roll", "charge distance", "charge"] "What is added to the die that a charge keeps." = charge(More).signed();
        ChargeDice ["charge dice"] "The dice of a charge, of which the highest counts." = charge(More).between(1, 6);
        ReservesRoll ["reserves roll"] "What is added to the roll to come on. At +6 no die is needed." = own(More, B::DEPLOYING).signed();
        Strides ["strides"] "With `always`, a vehicle charges, strikes, is struck and Rushes by its characteristics, blocks no sight and drives through nobody, as a walker does." = own(Property, B::ANYTHING);
        BlocksSight ["blocks sight"] "With `always`, it does so though it strides." = own(Property, B::ANYTHING);
        FallBackByChoice ["fall back from combat"] "When it isn't routed." = own(Permission, B::FLEEING);
        Move ["move"] "Make any move but a fall back." = own(Permission, ANY_MOVE);
        Rush ["rush"] "Make a Rush." = own(Permission, B::MOVING);
        Shoot ["shoot"] "Shoot in its own Shooting phase." = own(Permission, B::SHOOTING);
        ShootAfterRushing ["shoot after rushing"] "With Snap Shots, as Light models may." = own(Permission, B::SHOOTING);
        Charge ["declare a charge", "charge"] "Charge at all." = charge(Permission);
        ChargeAfterRushing ["charge after rushing"] "In the same turn." = charge(Permission);
        ChargeAfterArriving ["charge after arriving"] "In the turn of a Deep Strike or an Outflank." = charge(Permission);
        Disordered ["charge Disordered"] "With no set-up move, no volley and no bonus for charging." = charge(Duty);
        DeclineChargeRoll ["decline the charge roll"] "End the charge after the volleys, and owe no check." = charge(Permission);
        LowestChargeDie ["keeps the lowest charge die"] "In place of the highest." = charge(Property);
        CarrySeveral ["carry several units"] "Up to its Capacity in all." = own(Permission, B::EMBARKING);
        PassengersCharge ["passengers charge in good order"] "In the turn that they leave this transport." = own(Property, B::EMBARKING);
        BeSlowed ["be slowed by difficult terrain"] "Lose 2 inches of a move." = own(Permission, ANY_MOVE);
        DangerousTests ["take dangerous terrain tests"] "Roll for each model." = own(Duty, ANY_MOVE);
        Outflank ["outflank"] "Arrive by another table edge." = own(Permission, B::DEPLOYING);
        DeepStrike ["deep strike"] "Arrive anywhere." = own(Permission, B::DEPLOYING);
        DeepStrikeEarly ["deep strike in the first turn"] "In the first Battle Turn." = own(Permission, B::DEPLOYING);
        DeepStrikeAgain ["deep strike after another unit"] "In the same turn." = own(Permission, B::DEPLOYING);
        ArriveByEdge ["arrive by the table edge"] "Come on in the ordinary way." = own(Permission, B::DEPLOYING);
        Embark ["embark"] "Board the transport. `may` lets any type of model do so." = own(Permission, B::EMBARKING);
        Join ["join"] "Join the unit." = own(Permission, B::EMBARKING);
        MixesFactions ["mixes factions freely"] "It loses no Leadership or Cool for being `joined by an ally`." = own(Property, ANY_CHECK);
        React ["react"] "Make a reaction. `may` lets Automata do so." = own(Permission, B::REACTING);
        Volley ["make volley attacks", "volley"] "Fire a volley in a charge." = own(Permission, B::SHOOTING);
        Pursue ["pursue"] "After a combat." = own(Permission, B::FLEEING);
        GunDown ["gun down"] "After a combat." = own(Permission, B::FLEEING.and(B::SHOOTING));
        Disengage ["disengage"] "After a combat. `may` lets one that didn't lose do so." = own(Permission, B::FLEEING);
        Consolidate ["consolidate"] "After a combat." = own(Permission, B::FLEEING);
        ChargeRolls ["charge rolls", "charge dice"] "The dice of a charge." = charge(Reroll);
        ReservesRolls ["reserves rolls"] "The die to come on." = own(Reroll, B::DEPLOYING);

        CheckRoll ["check roll"] "What is added to the total of a check's dice." = own(Less, ANY_CHECK).signed();
        CheckPenalty ["check penalty"] "What a weapon's rule, or losing a combat, takes off the characteristic." = own(Less, ANY_CHECK);
        SidePenalty ["check penalty for the side"] "What comes off the losers' one check after a combat, whichever of them makes it." = own(Less, B::RESULT);
        CheckDice ["check dice"] "The dice of a check, of which the lowest two count." = own(More, ANY_CHECK).between(2, 4);
        HighestCheckDice ["keeps the highest check dice"] "In place of the lowest two." = own(Property, ANY_CHECK);
        PicksCheckDice ["picks its check dice"] "Any two of them." = own(Property, ANY_CHECK);
        SureTotal ["highest sure total"] "A check passes on this total or less, whatever the characteristic." = own(More, ANY_CHECK);
        PassesChecks ["passes the check", "pass the check"] "With no dice." = own(Property, ANY_CHECK);
        CheckRolls ["checks", "check rolls"] "The dice of a check." = own(Reroll, ANY_CHECK);
        BeRouted ["be routed"] "With `can't`, it takes no such check either." = own(Permission, STATUS);
        BePinned ["be pinned"] "Likewise." = own(Permission, STATUS);
        BeStunned ["be stunned"] "Likewise." = own(Permission, STATUS);
        BeSuppressed ["be suppressed"] "Likewise." = own(Permission, STATUS);
        GainStatuses ["gain statuses", "gain the status", "gain a status"] "With `can't`, it still takes its checks." = own(Permission, STATUS);
        CheckForCasualties ["check for casualties"] "After losing a quarter of its models to one attack." = own(Duty, B::SHOT.and(B::CHECKS));
        RepairScore ["repair roll", "repair score"] "The score on which a vehicle loses a status." = own(Score, B::CHECKS).between(2, 7);
        Repairs ["repair tests"] "How many a vehicle makes in one Statuses sub-phase." = own(More, B::CHECKS);
        RallyEarly ["rally in the Start phase"] "Try to lose one status then, besides in the End phase." = own(Permission, B::CHECKS);
        RallyOutOfTurn ["rally in the enemy's turn"] "Once, at any point of it." = own(Permission, B::CHECKS);
        RalliesOnCommander ["rallies on a commander's value"] "That early check is on any friendly Command model on the table." = own(Property, B::CHECKS);
        RalliesOnVox ["rallies on a vox's value"] "It is on any model of a friendly unit on the table that `answers a vox`." = own(Property, B::CHECKS);
        AnswersVox ["answers a vox"] "See the last." = own(Property, B::CHECKS);
        ReactsAtVolleys ["reacts at the volleys"] "The rule is used at that step of a charge or later, which a set-up move into contact skips." = own(Property, B::CHARGED.and(B::CHARGING));
        Pending ["has something left to do"] "If it holds as a turn ends, the log has left out something that the rule demands." = own(Property, B::ANYTHING);
        ReactionCost ["reaction cost"] "The points that a reaction costs." = own(Less, B::REACTING);
        ReactionPoints ["reaction points"] "Points that the player has besides the game's allotment." = own(More, B::REACTING).signed();

        Challenge ["take part in a challenge"] "Issue one or accept one." = own(Permission, B::DUELLING);
        RefuseChallenge ["refuse a challenge"] "And be Disgraced." = own(Permission, B::DUELLING);
        BeDisgraced ["be Disgraced"] "For refusing a challenge." = own(Permission, B::DUELLING);
        SwapDuellists ["swap duellists"] "A face-off may name any other model of its unit, which takes over." = own(Permission, B::DUELLING);
        PickGambit ["pick another gambit"] "Any but this rule." = own(Permission, B::DUELLING);
        BarsAGambit ["bars a gambit"] "The other duellist can't pick the one that `bars` names. Only the duellist who picks first can." = own(Property, B::DUELLING);
        WinsFocus ["strikes first with no Focus roll"] "Unless the other duellist does too." = own(Property, B::DUELLING);
        StrikesWhenSlain ["strikes when slain"] "A duellist who falls before its turn to strike still makes that strike." = own(Property, B::DUELLING);
        FocusTotal ["Focus total"] "The die and all that is added to it." = own(More, B::DUELLING).signed();
        Focus ["Focus", "Focus roll"] "What is added to a duellist's Focus." = own(More, B::DUELLING).signed();
        FocusDice ["Focus dice"] "Dice rolled besides the first. The highest is kept, or below 0 the lowest." = own(More, B::DUELLING).between(-3, 3);
        FocusFromInitiative ["Focus from Initiative"] "What its Combat Initiative adds." = own(More, B::DUELLING);
        FocusLost ["Focus lost to wounds"] "One for each wound that it lacks." = own(Less, B::DUELLING);
        Support ["outside support"] "What its friends add to Focus." = own(More, B::DUELLING);
        SupportAsAttacks ["turns outside support into Attacks"] "It adds to those and not to Focus." = own(Property, B::DUELLING);
        FocusPerMiss ["Focus for each enemy miss"] "What each blow that misses it adds to its next Focus roll." = own(More, B::DUELLING).between(0, 100);
        FurtherBlows ["further blows"] "A strike group of their own, whose Damage is 1 whatever the weapon." = ValueKind::new(More, Stance::Attacker, BLOWS);
        DenyGlory ["end the challenge with no glory"] "For either duellist, while both live." = own(Permission, B::RESULT.and(B::DUELLING));
        SupportWeight ["weight for outside support"] "How many models one counts as among those friends." = own(More, B::DUELLING);
        Glory ["glory"] "The combat resolution points that a duellist has won, if any." = own(More, B::RESULT.and(B::DUELLING));
        ResolutionPoints ["combat resolution", "combat resolution points", "combat result"] "What the unit adds to its side's points." = own(More, B::RESULT).signed();
        SideResolutionPoints ["combat resolution for the side"] "As that, but it counts for only one unit of a side." = own(More, B::RESULT);
        LossPoints ["points for its losses"] "What the unit's dead are worth to the enemy in a combat's result." = own(Less, B::RESULT);

        TacticalStrength ["Tactical Strength"] "What one model counts for at an objective." = own(More, B::SCORING);
        ObjectivePoints ["objective points"] "What the unit scores for the marker that it holds." = own(More, B::SCORING);
        RaidPoints ["points for clearing an objective"] "Above 0, what the unit scores with `vanguard`." = own(More, B::SCORING);
        Bounty ["points for destroying it"] "What a secondary pays for its loss." = own(Less, B::SCORING.and(ATTACKED));
        Hold ["hold objectives"] "Hold or contest one. `may` lets vehicles, Cavalry and Automata do so." = own(Permission, B::SCORING);
        HoldWithStatus ["hold objectives with a status"] "With any but Routed." = own(Permission, B::SCORING);
        HoldWhileRouted ["hold objectives while routed"] "With that one." = own(Permission, B::SCORING);
        WarlordPoints ["points for Slay the Warlord"] "What its player scores for that secondary, if anything. The best of the army's counts." = own(More, B::SCORING);
        GiantPoints ["points for Giant Killer"] "Likewise." = own(More, B::SCORING);
        SurvivorPoints ["points for Last Man Standing"] "Likewise." = own(More, B::SCORING);
        FirstStrikePoints ["points for First Strike"] "Likewise." = own(More, B::SCORING);
        IsWarlord ["counts for Slay the Warlord"] "With `always`, its loss pays that secondary." = own(Property, B::SCORING);
        IsGiant ["counts for Giant Killer"] "Likewise." = own(Property, B::SCORING);

        OneFailsToPenetrate ["a natural 1 fails to penetrate"] "For a core rule." = own(Property, ATTACKING);
        GlancesAreSaved ["glancing hits can be saved"] "For a core rule, or for a vehicle." = own(Property, ATTACKED);
        ReactionGlancesCost ["a reaction's glancing hits cost hull points"] "For a core rule." = own(Property, ATTACKED);
    }
}
