//! What a condition can ask.

use provost_engine::terms;
use provost_engine::terms::FactKind::{self, Rolled, Seen};

terms! {
    pub enum Fact: FactKind {
        Stationary ["Stationary", "stood still"] "It has the benefits of standing still: it didn't move in its Movement phase, or it is reacting, and it has no status." = Seen;
        Moved ["moved", "moved this turn", "move"] "It has moved, rushed or arrived this turn." = Seen;
        Rushed ["rushed", "rushed this turn"] "It has made a Rush this turn." = Seen;
        Arrived ["arrived this turn", "arrived"] "It has come on from reserve this turn." = Seen;
        DeepStruck ["made a deep strike"] "It has come on in that way this turn." = Seen;
        Disembarked ["disembarked this turn", "disembarked"] "It has left a transport this turn." = Seen;
        HasShot ["shot this turn"] "It has made its shooting attack this turn." = Seen;
        MadeACharge ["charged this turn", "charged", "made a charge"] "It has made a successful charge in good order this turn." = Seen;
        WasCharged ["been charged this turn", "been charged"] "An enemy that it is locked with has charged it this turn." = Seen;
        DeclaredCharge ["declared a charge"] "This turn, whatever came of it." = Seen;
        ChargesTheOther ["charging the enemy"] "The other unit is the target of its charge." = Seen;
        FoughtOut ["fought out its combat"] "Both sides have struck blows this turn, or one has and the other can't." = Seen;
        HadChallenge ["had a challenge"] "Its combat has had one this turn, even one that was refused." = Seen;
        Unfinished ["in an unfinished challenge"] "It has a duellist, who is alive and so is the other." = Seen;
        LockedWithShaken ["locked with a unit that has a status"] "An enemy that it is engaged with has one." = Seen;
        OwesCasualtyCheck ["owes a Leadership check"] "As for losing a quarter of its models." = Seen;
        Withered ["lost a point of Toughness"] "For the rest of the battle." = Seen;
        Defensive ["Defensive"] "The weapon is, by its mount, its trait or its Strength." = Seen;
        InCombat ["in combat", "locked in combat", "engaged"] "It is locked in combat." = Seen;
        Outnumbered ["outnumbered"] "Its side of the combat has fewer models, each counted by its size." = Seen;
        Outnumbering ["outnumbering", "outnumbering the enemy"] "Its side has more." = Seen;
        WonCombat ["won its combat"] "This turn." = Seen;
        LostCombat ["lost its combat"] "This turn." = Seen;
        FellBack ["fallen back from combat"] "This turn." = Seen;
        Routed ["routed"] "It has that status." = Seen;
        Pinned ["pinned"] "Likewise." = Seen;
        Stunned ["stunned"] "Likewise." = Seen;
        Suppressed ["suppressed"] "Likewise." = Seen;
        HasStatus ["a status", "any status"] "It has any of the four." = Seen;
        Embarked ["embarked"] "It is aboard a transport." = Seen;
        OnTheTable ["on the table", "on the battlefield"] "It has models left, and is neither in reserve nor embarked." = Seen;
        InReserve ["in reserve"] "It is waiting to come on." = Seen;
        WithLeader ["joined", "led"] "It has joined a unit, or a leader has joined it." = Seen;
        OwnTurn ["in its own turn", "its own turn"] "Its player is the Active player." = Seen;
        Friendly ["friendly"] "It is on the same side as the other unit, as in `the target is friendly`." = Seen;
        Within ["within #"] "The two units are that near: by `range:`, by the positions, or by being in combat." = Seen;
        NearAnEnemy ["within # of an enemy"] "Any enemy unit is that near. Where nothing shows it, `within:` says." = Seen;
        InCover ["in cover"] "The log gives `cover:` for the attack." = Seen;

        OrdinaryShot ["an ordinary shooting attack"] "The attack is one of the Shooting phase, and no reaction or volley." = Seen;
        Volley ["a volley"] "The attack is a volley or a gun down." = Seen;
        Reaction ["a reaction"] "The attack, or the reaction that is being declared, is a reaction." = Seen;
        Overwatch ["Overwatch"] "It is that reaction." = Seen;
        ReturnFire ["Return Fire"] "Likewise." = Seen;
        Intercept ["an Intercept"] "Likewise." = Seen;
        DeathOrGlory ["Death or Glory"] "Likewise." = Seen;
        Explosion ["an explosion"] "The hits come from one." = Seen;
        Misfire ["a misfire"] "The hits come from the unit's own weapon." = Seen;
        SnapShots ["Snap Shots"] "The attack is made as Snap Shots." = Seen;
        OutOfSight ["out of sight"] "The attack is at a unit that can't be seen." = Seen;
        Penetrating ["a penetrating hit"] "The hit that is being saved or is doing Damage is one." = Seen;
        Glancing ["a glancing hit"] "The hit that is being saved is one." = Seen;
        Front ["hit in the front"] "The vehicle's facing is that." = Seen;
        Side ["hit in the side"] "Likewise." = Seen;
        Rear ["hit in the rear"] "Likewise." = Seen;

        FirstFaceOff ["in the first round of the challenge"] "It is the challenge's first face-off, or the strikes that follow it." = Seen;
        Challenger ["the challenger"] "It issues the challenge that is being made." = Seen;
        HeroicIntervention ["a Heroic Intervention"] "The reaction that is being paid for is that." = Seen;
        Advantage ["Challenge Advantage"] "The duellist has it." = Seen;
        AgainstRouting ["a Leadership check", "about Routed"] "The check, or the status that is being gained, is that." = Seen;
        CoolCheck ["a Cool check"] "It is against, or to lose, any of the other three." = Seen;
        AgainstPinning ["about Pinned"] "It is against, or to lose, that one." = Seen;
        AgainstStunning ["about Stunned"] "Likewise." = Seen;
        AgainstSuppression ["about Suppressed"] "Likewise." = Seen;
        WillpowerCheck ["a Willpower check"] "The check is that." = Seen;
        PsychicCheck ["a psychic check"] "It is one to manifest a power, or for Force." = Seen;
        Rupture ["a Warp Rupture"] "Its Willpower is being read for one." = Seen;
        FirstReservesRoll ["the first reserves roll of the turn"] "No other unit has rolled or arrived." = Seen;
        IntelligenceCheck ["an Intelligence check"] "Likewise." = Seen;
        EarlyRally ["an early rally"] "The check is one to lose a status in the Start phase." = Seen;
        MoraleSubPhase ["in the Morale sub-phase"] "The check is one that shooting has caused." = Seen;
        PastMovement ["past the Movement phase"] "Play has reached the Shooting phase, or a later one." = Seen;
        AssaultPhase ["in the Assault phase"] "Play has reached that phase and not passed it." = Seen;

        PassesLeadership ["passes a Leadership check", "pass a Leadership check"] "Two dice, logged under the rule's name." = Rolled;
        PassesCool ["passes a Cool check", "pass a Cool check"] "Likewise." = Rolled;
        PassesWillpower ["passes a Willpower check", "pass a Willpower check"] "Likewise." = Rolled;
        PassesIntelligence ["passes an Intelligence check", "pass an Intelligence check"] "Likewise." = Rolled;
        PassesPsychic ["passes a psychic check", "pass a psychic check"] "A Willpower check on which a double brings Perils of the Warp." = Rolled;
        PassesResistance ["passes a resistance check", "pass a resistance check"] "The target's Willpower check, on which a double brings Perils to the caster." = Rolled;
    }
}

terms! {
    /// A characteristic is the printed one: the model's, or the highest in the unit.
    pub enum Quantity: () {
        Movement ["M", "Movement"] "As printed: the model's, or the highest in the unit." = ();
        WeaponSkill ["WS", "Weapon Skill"] "Likewise." = ();
        BallisticSkill ["BS", "Ballistic Skill"] "Likewise." = ();
        Strength ["S"] "Likewise." = ();
        Toughness ["T", "Toughness"] "Likewise." = ();
        Wounds ["W", "starting wounds"] "Likewise, with hull points for a vehicle." = ();
        Initiative ["I", "Initiative"] "Likewise." = ();
        Attacks ["A"] "Likewise." = ();
        Leadership ["LD", "Leadership"] "Likewise." = ();
        Cool ["CL", "Cool"] "Likewise." = ();
        Willpower ["WP", "Willpower"] "Likewise." = ();
        Intelligence ["IN", "Intelligence"] "Likewise." = ();
        Invulnerable ["INV"] "Likewise, and 7 for none." = ();
        Size ["size"] "The greatest in the unit, by the rules that change it." = ();
        WoundsLeft ["wounds left"] "The model's, or the unit's in all." = ();
        WoundsLost ["wounds lost"] "Likewise." = ();
        Models ["number of models"] "The living models of the unit and its leaders." = ();
        ModelsLost ["number of models lost"] "Those that it has lost in the battle." = ();
        LostInCombat ["losses in this combat"] "What its dead are worth so far in this turn's fight." = ();
        ModelsInCombat ["number of models in the combat"] "Those of its side, each counted by its size." = ();
        QuickestOpponent ["highest Initiative among its opponents"] "As printed." = ();
        ToughestOpponent ["highest Toughness among its opponents"] "Likewise." = ();
        BestOpponent ["highest WS among its opponents"] "Likewise." = ();
        LeastDuellist ["lowest WS among its duellists"] "As printed, of the models of the unit and its leaders that could accept a challenge." = ();
        CurrentSkill ["current WS"] "The model's Weapon Skill, as rules leave it." = ();
        SkillBeforeGambits ["WS before gambits"] "The same, as if neither duellist had picked one." = ();
        CurrentWillpower ["current WP"] "Likewise its Willpower." = ();
        RepairScore ["score to repair"] "What its repair roll needs, as rules leave it." = ();
        Support ["support claimed"] "The outside support that its duellist had at the last face-off." = ();
        Bearers ["number of models with this rule"] "The living ones of the unit and its leaders." = ();
        BearersLeadership ["LD of the models with this rule"] "The highest among those, as printed." = ();
        BearersCool ["CL of the models with this rule"] "Likewise." = ();
        OwnModels ["number of its own models"] "The living ones, without its leaders." = ();
        OwnSize ["size of its own models"] "The same, each counted by its size." = ();
        Commanders ["number of friendly commanders"] "The other friendly Command models on the table." = ();
        InchesMoved ["inches moved"] "By its move of this turn." = ();
        ModelsJustLost ["models lost to the last attack"] "To the last shooting attack, volley or Initiative step that struck it this turn." = ();
        WoundsJustLost ["wounds lost to the last attack"] "Likewise." = ();
        WoundsTaken ["wounds lost in this action"] "So far." = ();
        FocusDie ["Focus die"] "The natural die that it has kept, `after rolling for Focus`." = ();
        FocusPenalty ["Focus penalty"] "All that has been taken off that roll." = ();
        OwnPenetration ["AP of its weapon"] "That of the weapon that it duels with, as printed, and 7 for none." = ();
        OwnDamage ["Damage of its weapon"] "Likewise." = ();
        Round ["round", "Battle Turn"] "Its number." = ();
        WeaponStrength ["printed Strength"] "That of the attack, before any rule." = ();
        WeaponDamage ["printed Damage"] "Likewise." = ();
        WeaponPenetration ["printed AP"] "Likewise, and 7 for none." = ();
        Triggers ["number of dice that set it off"] "For `after attacking`: the hit dice that a clause about the `rolled hit die` has counted." = ();
        Unsaved ["number of unsaved wounds"] "Those of the group that has just been resolved, penetrating hits too." = ();
        Hits ["number of hits"] "Likewise." = ();
        Saved ["number of saves passed"] "Likewise." = ();
        Dice ["number of dice in the group", "number of hit dice"] "Its attacks, where they aren't rolled for." = ();
        Firers ["number of models firing"] "The weapons of the group." = ();
        WeaponsFired ["number of weapons fired"] "Those of every group of the unit's attack." = ();
        DamageComing ["Damage being taken"] "When `taking Damage`." = ();
    }
}
