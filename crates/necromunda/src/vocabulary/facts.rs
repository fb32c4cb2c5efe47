//! What a rule's conditions can ask.

use provost_engine::terms;
use provost_engine::terms::FactKind::{self, Rolled, Seen};

terms! {
    pub enum Fact: FactKind {
        Active ["Active"] "It is standing and not Engaged." = Seen;
        Engaged ["Engaged"] "It is in base contact with a standing enemy." = Seen;
        Pinned ["Pinned"] "It is Pinned." = Seen;
        Down ["Seriously Injured", "down"] "It is Seriously Injured." = Seen;
        Prone ["Prone"] "It is Pinned or Seriously Injured." = Seen;
        Out ["Out of Action"] "It has left the battle." = Seen;
        Ready ["Ready"] "It has yet to activate in this round." = Seen;
        Broken ["Broken"] "It is Broken." = Seen;
        Burning ["on fire", "burning"] "It is on fire." = Seen;
        Webbed ["Webbed"] "It is Webbed." = Seen;
        Blind ["Blind"] "It is Blind." = Seen;
        Concussed ["concussed"] "It is concussed." = Seen;
        Disarmed ["disarmed"] "It is disarmed." = Seen;
        Entangled ["entangled"] "It is entangled." = Seen;
        Bottled ["bottled"] "Its gang has bottled." = Seen;
        Hidden ["Hidden"] "It is Hidden." = Seen;
        InTheDark ["in the dark"] "The battle has a `meta visibility:`." = Seen;
        InTheWastes ["in the ash wastes"] "That line says `ash wastes`." = Seen;
        Acting ["acting"] "Its activation is the one in hand." = Seen;
        Ordered ["under orders"] "It is acting on a friend's order." = Seen;
        FirstAction ["yet to act"] "Its activation is starting, or could start now." = Seen;
        Aimed ["aimed"] "It has made an Aim action in this activation." = Seen;
        Moved ["moved"] "It has made a Move action in this activation." = Seen;
        MovedTwice ["moved twice"] "It has made two Move actions in this activation." = Seen;
        FiredDouble ["spent both actions on a shot"]
            "Its activation so far is one Shoot action that was Double." = Seen;
        MadeACharge ["made a charge"] "It has made a Charge action in this activation, its own or an enemy's." = Seen;
        Unanswered ["yet to face a reaction"] "No enemy has reacted in this activation." = Seen;
        Stationary ["stationary"] "It has made no action that moves it in this activation." = Seen;
        RunAndGun ["running and gunning"] "It is making a Run and Gun action." = Seen;
        JustCharged ["just charged"] "It has charged, and is yet to fight." = Seen;
        EndedACharge ["just ended a charge"] "Its last action was a Charge, which needn't have arrived." = Seen;
        JustEngaged ["newly Engaged"]
            "An enemy has charged into contact with it, and is yet to fight." = Seen;
        Unarmed ["unarmed"] "It is fighting with no weapon." = Seen;
        HeavyGun ["carrying a heavy gun"] "It has a gun whose own rules make firing it Double." = Seen;
        FromTheFront ["attacked from the front"]
            "The victim is standing, with the attacker in its vision arc." = Seen;
        FromBehind ["attacked from behind"]
            "The attacker is outside the victim's vision arc." = Seen;
        ShortRange ["at Short range"]
            "The attack is made within Short range, or in close combat." = Seen;
        LongRange ["at Long range"] "The shot is made beyond Short range." = Seen;
        HasShortRange ["Short range"] "Its weapon has a Short range." = Seen;
        InTheOpen ["in the open"] "The target of the shot has no cover." = Seen;
        PartialCover ["in partial cover"] "The target of the shot has partial cover." = Seen;
        FullCover ["in full cover"] "The target of the shot has full cover." = Seen;
        UnderBlast ["under a blast"] "The victim is under a Blast marker." = Seen;
        UnderTemplate ["under a template"] "The victim is under the Flame template." = Seen;
        HasStrength ["attacked with a Strength"] "The attack's profile gives a Strength." = Seen;
        FirstHit ["first hit"] "This is the first of a weapon's hits on its target." = Seen;
        Nominated ["nominated hit"]
            "This is the one hit of the action that its player picked, which isn't logged." = Seen;
        Fitted ["fitted"]
            "The weapon has this rule, or may be the one that its bearer's accessory is on."
            = Seen;
        WeaponMarked ["using a marked weapon"]
            "A rule has marked the weapon, or both of a pair that have this rule." = Seen;
        Unamended ["unamended"]
            "Its characteristics leave out its lasting injuries, as `card:` says." = Seen;
        Within ["within #"]
            "The other fighter is this near, which is taken on trust unless the log shows." = Seen;
        Nearby ["near the other by #"]
            "It is this near to the other fighter, as `within:` or a distance has to show." = Seen;
        ClearOfEnemies ["clear of enemies by #"]
            "No enemy is nearer than this, which is taken on trust in the same way." = Seen;
        InSight ["in sight"] "The other fighter can see it, which is taken on trust too." = Seen;
        InContact ["in base contact"] "It is Engaged with the other fighter." = Seen;
        Helping ["helping a friend"] "The other fighter is in its gang." = Seen;
        OtherSense ["in its other sense"] "Of two rules with one name, it has the second. What hangs on that is unchecked." = Seen;
        Followed ["followed"] "Of those who have the rule, the friend's player picks this one, which isn't logged." = Seen;
        WithItsOwner ["guarding its owner"] "It is a beast, and the other fighter owns it." = Seen;
        NearItsOwner ["near its owner by #"]
            "It is a beast this near to its owner, as `within:` or a distance shows." = Seen;
        Attended ["attended by a beast within #"]
            "A beast of its own is this near, which is taken on trust unless the log shows." = Seen;
        PassesInitiative ["passes an Initiative test"]
            "It rolls a D6, logged as `initiative:`." = Rolled;
        PassesLeadership ["passes a Leadership test"]
            "It rolls 2D6, logged as `leadership:`." = Rolled;
        PassesCool ["passes a Cool test"] "It rolls 2D6, logged as `cool:`." = Rolled;
        PassesWillpower ["passes a Willpower test"]
            "It rolls 2D6, logged as `willpower:`." = Rolled;
        PassesIntelligence ["passes an Intelligence test"]
            "It rolls 2D6, logged as `intelligence:`." = Rolled;
        PassesToughness ["passes a Toughness test"]
            "It rolls its Toughness or less on a D6, under the rule's name." = Rolled;
        TriesInitiative ["passes an optional Initiative test"]
            "As an Initiative test, if the log has its die." = Rolled;
        TriesWillpower ["passes an optional Willpower test"]
            "As a Willpower test, if the log has its dice." = Rolled;
        EitherDie ["rolls # or more on either of two dice"]
            "It rolls two D6 under the rule's name, once in an action." = Rolled;
    }
}

terms! {
    pub enum Quantity: () {
        Movement ["M", "Movement"] "Its printed Movement, in whole inches." = ();
        WeaponSkill ["WS", "Weapon Skill"] "Its printed Weapon Skill." = ();
        BallisticSkill ["BS", "Ballistic Skill"] "Its printed Ballistic Skill." = ();
        OwnStrength ["S", "own Strength"] "Its printed Strength." = ();
        Toughness ["T", "Toughness"] "Its printed Toughness, less Flesh Wounds." = ();
        Initiative ["I", "Initiative"] "Its printed Initiative." = ();
        Attacks ["A", "Attacks"] "Its printed Attacks." = ();
        Leadership ["Ld", "Leadership"] "Its printed Leadership." = ();
        Cool ["Cl", "Cool"] "Its printed Cool." = ();
        Willpower ["Wil", "Willpower"] "Its printed Willpower." = ();
        Intelligence ["Int", "Intelligence"] "Its printed Intelligence." = ();
        CurrentMovement ["current M"] "Its Movement as the rules leave it, in whole inches." = ();
        CurrentStrength ["current S"] "Its Strength as the rules leave it." = ();
        CurrentToughness ["current T"] "Its Toughness as the rules and its Flesh Wounds leave it." = ();
        CurrentCool ["current Cl"] "Its Cool as the rules leave it." = ();
        CurrentIntelligence ["current Int"] "Its Intelligence as the rules leave it." = ();
        Wounds ["Wounds left", "W"] "The Wounds that it has left." = ();
        Flesh ["Flesh Wounds"] "Its Flesh Wounds." = ();
        Piercing ["AP"] "The printed AP of the attack." = ();
        Damage ["Damage", "D"] "The printed Damage of the attack." = ();
        Missed ["attacks that missed it"]
            "The attack dice of the last Fight against it that didn't hit." = ();
        Armed ["weapons with this rule"] "The weapons that it carries which have the rule." = ();
        Listed ["times listed"] "How often the rule is written on the fighter." = ();
        Round ["round"] "The number of the round, or 0 if the log gives none." = ();
    }
}
