//! What a condition can ask of the table.

use provost_engine::terms;
use provost_engine::terms::FactKind::{self, Rolled, Seen};

terms! {
    pub enum Fact: FactKind {
        Charged ["charged this turn", "charged"] "It made a charge that counts this turn." = Seen;
        Quarry ["the unit that it charged"] "The other charged it this turn, or the log doesn't show whom the other charged." = Seen;
        Braced ["braced", "charged in the front"]
            "It stood to take a charge in its front this turn." = Seen;
        FirstRound ["in the first round", "in the first round of combat"]
            "It wasn't in combat when the last round ended." = Seen;
        Moved ["moved"] "It has moved in any way this turn." = Seen;
        Stationary ["stationary"] "It hasn't moved this turn." = Seen;
        Marched ["marched"] "It has marched this turn." = Seen;
        Fleeing ["fleeing"] "It has fled and not rallied." = Seen;
        Engaged ["engaged"] "It is in base contact with an enemy." = Seen;
        Touching ["in base contact"] "It touches the other unit." = Seen;
        Duelling ["in a challenge"] "The model is fighting a challenge." = Seen;
        Alone ["alone"] "Its unit is one model, and isn't joining another." = Seen;
        Mounted ["mounted"] "It is cavalry of either kind or a chariot, or has a mount." = Seen;
        OnFoot ["on foot"] "It isn't mounted." = Seen;
        Front ["struck in the front"] "The attack comes from its front arc." = Seen;
        Flank ["struck in the flank"] "The attack comes from either flank." = Seen;
        Rear ["struck in the rear"] "The attack comes from its rear arc." = Seen;
        Wielding ["wielding this weapon"]
            "The rule is that of the weapon in use, on its line or on the model's." = Seen;
        Doubled ["from two sources"] "Two of the model, its weapon and its other rules give it the rule." = Seen;
        BothHands ["using both hands"] "Its close combat weapon leaves no hand free." = Seen;
        Gripping ["gripping it in both hands"] "Its unit has chosen to, which holds for the round." = Seen;
        Pistols ["carrying a pistol"] "One of its lines or its weapons' serves as a pistol." = Seen;
        Paired ["carrying a pair"] "The model has this weapon twice." = Seen;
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
        Spirit ["of Forest Spirit race"] "Its line shows it to be a Forest Spirit." = Seen;
        Vampire ["of Vampire race"] "Its line shows it to be a Vampire." = Seen;
        Kin ["among its own kind"] "It is of the other's race and kind, if their lines give those." = Seen;
        Alike ["among its own troop type"] "It is of the other's troop type." = Seen;
        Schism ["among another sort"] "The other's unit has this rule with something else in its brackets, and both have some." = Seen;
        Borne ["given this by its mount"] "The rule is on the line of its mount, and isn't its rider's too." = Seen;
        Armed ["given this by its weapon"] "The rule, with these brackets, is on the line of the weapon in use." = Seen;
        Commanded ["given this by its general"] "The general has the rule, or no model is marked as that." = Seen;
        Handled ["with its handlers"] "It is herded, and a handler lives or none is listed." = Seen;
        Driven ["sharing this with its handlers"] "It is herded, and every model but its handlers has the rule." = Seen;
        Heeds ["able to borrow Leadership"] "No rule forbids that." = Seen;
        Steadies ["near enough to steady it"] "The unit that tests is within its steadying reach, or 6 more from a Line of Sight value of 4." = Seen;
        Inspires ["near enough to inspire it"] "The same, for its inspiring reach." = Seen;
        Necromancer ["with a necromancer"] "A wizard in it has the Lore of Necromancy, or names no lore." = Seen;
        Sustained ["in an army with a necromancer"] "Such a wizard lives in any friendly unit." = Seen;
        Retired ["retired"] "The character that has the rule hides from a challenge." = Seen;
        Led ["led by its general"] "The general is in it, or no model is marked as that." = Seen;
        NearGeneral ["near its general"] "The general is in it, or the log shows it to be within the general's reach." = Seen;
        NearStandard ["within # of its battle standard"]
            "Its army's battle standard is that near." = Seen;
        Leaderless ["without a general"] "Its army's general has been slain." = Seen;
        Bereaved ["newly without a general"] "Its army's general was slain this turn." = Seen;
        InFull ["in a log with formations"] "Some unit has a frontage, so every check is logged." = Seen;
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
        Ld ["Ld", "Leadership"] "Its personal Leadership; for a unit, the best." = ();
        TestLeadership ["best Leadership"] "What its unit would test on, with any that is lent." = ();
        AttackStrength ["Strength of the attack"] "The Strength of the hits being saved." = ();
        Save ["unmodified save"] "The best close combat armour save in its unit; 7 for none." = ();
        Models ["models left", "number of models"] "The living models of its unit." = ();
        Bearers ["number of bearers"] "The living models of its unit that have this rule, leaving out any that joined it." = ();
        Pace ["pace"] "What its unit moves by: the slowest M with every change, or its flight if it chooses." = ();
        FlightDice ["dice of its flight"] "How many it rolled to flee from the charge just declared." = ();
        CheckDie ["check die"] "The one die of a check for stupidity." = ();
        UnitStrength ["Unit Strength"] "That of its whole unit." = ();
        OwnStrength ["individual Unit Strength"] "That of the one model." = ();
        Height ["Line of Sight value"] "As its troop type or its line gives it." = ();
        RankBonus ["rank bonus"] "Its full ranks behind the first, up to 3." = ();
        Round ["round", "game turn"] "The number of the game turn." = ();
    }
}
