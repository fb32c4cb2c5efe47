//! The core rules. Their procedures are in `procedures/`.

use provost_engine::{Cx, Revision, core_rules};

use crate::hook::{Hook, Rule, as_printed};

pub const RULEBOOK: &str = "Warhammer Armies Project 3.11 (from a fan edition built on it)";
const PRINTED: &[Revision<Hook>] = &[as_printed(&[])];
const YES: &[Hook] = &[Hook::Reading(true)];
const NO: &[Hook] = &[Hook::Reading(false)];
const BREATH_IS_SILENT: &str =
    "Warhammer Armies Project, Breath Weapons, leaves it open (inferred)";

core_rules! {
    Rule, RULEBOOK, PRINTED;

    FORMATION "fantasy.formation" "A unit stands in a block with no more ranks than files.";
    MOVEMENT "fantasy.movement" "A free unit moves once a turn, up to M less its manoeuvres, or reforms.";
    MARCH "fantasy.march" "A march is up to twice M with no manoeuvre, and needs a Leadership test near a strong enemy.";
    CHARGE "fantasy.charge" "A unit charges an enemy that it can see and might reach, and arrives if its range is enough.";
    CHARGE_RANGE "fantasy.charge-range" "A charge reaches M plus the roll of two dice.",
        "Warhammer Armies Project 3.11 (fan edition) and 2.2 (online index); 2.3 is unknown",
        "3.11" YES "From M 6 the dice are added; below it the higher counts.",
        "2.2" NO "The higher die counts at any M.";
    FAILED_CHARGE "fantasy.failed-charge" "A charge that falls short moves only what the dice gave.",
        "Warhammer Armies Project 3.11 (fan edition), whose chart and example disagree",
        "chart" YES "The dice count as they did for the charge.",
        "example" NO "Only the higher die counts.";
    REACTIONS "fantasy.charge-reactions" "A charged unit holds, shoots, counter-charges or flees; an engaged one holds.";
    STAND_AND_SHOOT "fantasy.stand-and-shoot" "A unit charged from beyond the least charge range may shoot once, at -1.";
    COUNTER_CHARGE "fantasy.counter-charge" "A unit charged in the front from afar may test Leadership to advance D6\" and count as charging.",
        "Warhammer Armies Project 3.11 (fan edition); the contents of 2.3 don't list it (inferred)",
        "3.11" YES "It is allowed.",
        "2.3" NO "There is no such reaction.";
    MAGIC "fantasy.magic" "Spells aren't checked; what the players say they did is applied.";
    SHOOTING "fantasy.shooting" "The first two ranks shoot once at one unengaged enemy, unless the unit marched, reformed, rallied or charged.";
    SHOOTING_TO_HIT "fantasy.shooting-to-hit" "A shot needs 7 less BS, with penalties; past 6 it needs a 6 and a second roll.",
        "Warhammer Armies Project 3.11 (fan edition), whose chart and prose disagree",
        "chart" YES "7, 8, 9 and 10 need a 6 and then 2+, 3+, 4+ and 5+.",
        "prose" NO "7, 8 and 9 need a 6 and then 4+, 5+ and 6; 10 can't hit. Only the 8 is printed.";
    COMBAT "fantasy.combat" "Models in contact attack once a turn, and the second rank supports to the front.";
    INITIATIVE "fantasy.initiative" "Blows fall from the highest Initiative down, ties together; a charge adds 1.";
    COMBAT_TO_HIT "fantasy.combat-to-hit" "An attack hits by Weapon Skill against Weapon Skill.";
    TO_WOUND "fantasy.to-wound" "A hit wounds by Strength against the target's commonest Toughness.",
        "Warhammer Armies Project 3.11 (fan edition) and an earlier online index; 2.3 is unknown",
        "3.11" YES "Toughness 3 or more above Strength needs a 6 and a second roll; 8 above can't be hurt.",
        "earlier" NO "A 6 always wounds.";
    ALLOCATION "fantasy.allocation" "Five rank and file shield the characters among them; fewer share the hits evenly. Wounds remove whole models.";
    ARMOUR "fantasy.armour-save" "Armour adds up, worsens by Strength above 3, and never saves on a 1.";
    WARDS "fantasy.ward" "A ward is rolled after armour and ignores Strength. Wards add up as far as 4+.";
    COMBAT_RESULT "fantasy.combat-result" "Each side adds up wounds, charges, ranks, numbers, flanks and ground; the lower total loses.";
    STEADFAST "fantasy.steadfast" "A steadfast unit that isn't disrupted ignores the margin of defeat on its own Leadership.",
        "Warhammer Armies Project 3.11 (fan edition) and 2.3 (online index, in part)",
        "3.11" YES "It needs more full ranks behind the first than each enemy unit.",
        "2.3" NO "It needs a full rank, and a Unit Strength of 10 or more that is above each enemy unit's.";
    BREAK "fantasy.break-test" "A beaten unit tests Leadership less the margin, and flees if it fails.",
        "Warhammer Armies Project 3.11 (fan edition); for 2.3 the lowest scores are unknown",
        "3.11" YES "With no Leadership left it breaks without a roll.",
        "double-one" NO "A double 1 always holds, as in Warhammer's 8th edition.";
    LEADERSHIP "fantasy.leadership" "Two dice must not exceed the unit's best Leadership, or that of a general nearby.";
    PANIC "fantasy.panic" "An unengaged unit tests once a phase for losing a quarter of its strength, or for strong friends falling or running nearby.";
    FLIGHT "fantasy.flight" "A fleeing unit runs M and a die each turn, and is lost at the table's edge.";
    PURSUIT "fantasy.pursuit" "Winners pursue M and a die unless they test to hold back; a unit caught takes a wound for each point of their Unit Strength.";
    RALLY "fantasy.rally" "From the turn after it fled, a unit clear of strong enemies may test to stop; at a quarter of its models Leadership is halved.";
    BREATH_ROUND "fantasy.breath-round" "How long a model stays out of breath.", BREATH_IS_SILENT,
        "player-turn" YES "Until the end of that player turn.",
        "game-turn" NO "Until both players have had that turn.";
    BREATH_TIMING "fantasy.breath-timing" "When a breath strikes in combat.", BREATH_IS_SILENT,
        "own-initiative" YES "At the model's Initiative.",
        "any-time" NO "At any point before the combat result.";
    BREATH_BARS "fantasy.breath-bars" "Whether a model may breathe after a rally or a failed charge.", BREATH_IS_SILENT,
        "as-shooting" YES "No: only marching and reforming are excepted.",
        "none" NO "Yes.";
    BREATH_CAP "fantasy.breath-cap" "Which models count where a breath hits each at most once.", BREATH_IS_SILENT,
        "every-model" YES "Every model in the unit.",
        "rank-and-file" NO "Only the rank and file, while they shield the characters.";
}

/// The ruleset's answer to a core rule's question.
pub fn reading(cx: &Cx, rule: &'static Rule) -> bool {
    let hooks = cx.muster.ruleset.hooks(rule);
    hooks.iter().for_each(|hook| cx.hooked(rule.id, hook));
    matches!(hooks, [Hook::Reading(true)])
}
