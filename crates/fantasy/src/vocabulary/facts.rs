//! What a condition can ask of the table.

use provost_engine::terms;
use provost_engine::terms::FactKind::{self, Rolled, Seen};

terms! {
    pub enum Fact: FactKind {
        Charged ["charged this turn", "charged"] "It made a charge that counts this turn." = Seen;
        Braced ["braced", "charged in the front"]
            "It stood to take a charge in its front this turn." = Seen;
        FirstRound ["in the first round", "in the first round of combat"]
            "It wasn't in combat when the last round ended." = Seen;
        Moved ["moved"] "It has moved in any way this turn." = Seen;
        Stationary ["stationary"] "It hasn't moved this turn." = Seen;
        Marched ["marched"] "It has marched this turn." = Seen;
        Fleeing ["fleeing"] "It has fled and not rallied." = Seen;
        Engaged ["engaged"] "It is in base contact with an enemy." = Seen;
        Duelling ["in a challenge"] "The model is fighting a challenge." = Seen;
        Alone ["alone"] "Its unit is one model." = Seen;
        Mounted ["mounted"] "It is cavalry of either kind or a chariot, or has a mount." = Seen;
        OnFoot ["on foot"] "It isn't mounted." = Seen;
        Front ["struck in the front"] "The attack comes from its front arc." = Seen;
        Flank ["struck in the flank"] "The attack comes from either flank." = Seen;
        Rear ["struck in the rear"] "The attack comes from its rear arc." = Seen;
        Wielding ["wielding this weapon"]
            "The rule is that of the weapon in use, on its line or on the model's." = Seen;
        Doubled ["from two sources"] "Two of the model, its weapon and its other rules give it the rule." = Seen;
        BothHands ["using both hands"] "Its close combat weapon leaves no hand free." = Seen;
        HandWeapon ["using a hand weapon"] "It fights with a plain hand weapon." = Seen;
        Foe ["a named foe"] "It is of a race in the rule's brackets, if they name any." = Seen;
        Elf ["of Elven race"] "It is an Elf of any kind." = Seen;
        DarkElf ["of Dark Elf race"] "It is a Dark Elf." = Seen;
        Orc ["of Orc race"] "It is an Orc of any kind." = Seen;
        Goblin ["of Goblin race"] "It is a Goblin or a Snotling." = Seen;
        Skaven ["of Skaven race"] "It is one of the Skaven." = Seen;
        BlackOrc ["of Black Orc race"] "It is a Black Orc." = Seen;
        CommonOrc ["of Common Orc race"] "It is an Orc of no other kind." = Seen;
        Daemon ["of Daemon race"] "Its line shows it to be a Daemon." = Seen;
        Kin ["among its own kind"] "It is of the other's race and kind, if their lines give those." = Seen;
        Alike ["among its own troop type"] "It is of the other's troop type." = Seen;
        Schism ["among another sort"] "The other's unit has this rule with something else in its brackets." = Seen;
        Borne ["given this by its mount"] "The rule is on the line of its mount." = Seen;
        Retired ["retired"] "The character that has the rule hides from a challenge." = Seen;
        Led ["led by its general"] "The general is in it, or no model is marked as that." = Seen;
        NearGeneral ["near its general"] "The general is in it, or `general: yes` is logged." = Seen;
        NearStandard ["within # of its battle standard"]
            "Its army's battle standard is that near." = Seen;
        Leaderless ["without a general"] "Its army's general has been slain." = Seen;
        Within ["within #", "within # of the enemy"] "The other unit is that near." = Seen;
        Opening ["in the opening turn"] "It is the first player's first turn." = Seen;
        Blooded ["wounded an enemy in combat"] "It has caused a wound in this round." = Seen;
        Slew ["slew a model"] "The enemy has lost a model in this action." = Seen;
        Passes ["passes a Leadership test"] "It takes a Leadership test, and passes." = Rolled;
    }
}

terms! {
    pub enum Quantity: () {
        M ["M", "Movement"] "As printed." = ();
        Ws ["WS", "Weapon Skill"] "As printed." = ();
        Bs ["BS", "Ballistic Skill"] "As printed." = ();
        S ["S", "Strength"] "As printed for the model." = ();
        T ["T", "Toughness"] "As printed." = ();
        W ["W", "Wounds"] "As printed." = ();
        I ["I", "Initiative"] "As printed." = ();
        A ["A", "Attacks"] "As printed." = ();
        Ld ["Ld", "Leadership"] "As printed." = ();
        TestLeadership ["best Leadership"] "What its unit would test on, with any general." = ();
        AttackStrength ["Strength of the attack"] "The Strength of the hits being saved." = ();
        Save ["unmodified save"] "The best close combat armour save in its unit; 7 for none." = ();
        Models ["models left", "number of models"] "The living models of its unit." = ();
        UnitStrength ["Unit Strength"] "That of its whole unit." = ();
        OwnStrength ["individual Unit Strength"] "That of the one model." = ();
        Height ["Line of Sight value"] "As its troop type or its line gives it." = ();
        RankBonus ["rank bonus"] "Its full ranks behind the first, up to 3." = ();
        Round ["round", "game turn"] "The number of the game turn." = ();
    }
}
