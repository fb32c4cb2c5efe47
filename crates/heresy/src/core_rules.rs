//! The core rules. Their procedures are in `procedures/`.

use provost_engine::{Cx, Revision, core_rules};

use crate::hook::{Hook, Rule, as_printed};

const RULEBOOK: &str = "Horus Heresy, 3rd edition, core rules (fan transcription)";
const PRINTED: &[Revision<Hook>] = &[as_printed(&[])];
const YES: &[Hook] = &[Hook::Reading(true)];
const NO: &[Hook] = &[Hook::Reading(false)];

core_rules! {
    Rule, RULEBOOK, PRINTED;

    MOVEMENT "heresy.movement" "A unit moves once a turn, up to M; a Rush adds I and gives up shooting.";
    RESERVES "heresy.reserves" "A unit in reserve arrives on a 3+ and counts as having moved.";
    SHOOTING "heresy.shooting" "A unit shoots once a phase, at one enemy unit that it can see and reach.";
    WEAPONS "heresy.weapons" "A model fires one profile of one weapon; a vehicle or walker fires every weapon.";
    HIT_TEST "heresy.hit-test" "Each point of Firepower is a die that hits by Ballistic Skill; above BS 5, high dice are critical.";
    SNAP_SHOTS "heresy.snap-shots" "Hurried fire uses a worse row of the hit table, which has no criticals.";
    WOUND_TEST "heresy.wound-test" "Each hit is a die that wounds by Strength against the target's commonest Toughness.";
    ALLOCATION "heresy.allocation" "The defender picks who is hurt, starting with a model already hurt. Spare Damage is lost.";
    SAVES "heresy.saves" "A wound meets one save, armour only if the AP is worse, and then one mitigation test.";
    PENETRATION "heresy.penetration" "A die plus Strength glances a vehicle if it equals the armour and penetrates above it.",
        "Horus Heresy, 3rd edition, core rules and FAQ (fan transcription)",
        "faq" YES "A natural 1 fails whatever the total.",
        "2025" NO "Only the total counts.";
    GLANCING "heresy.glancing" "A glancing hit does no Damage, but rolls for a status; a repeated one costs a hull point.",
        "Horus Heresy, 3rd edition, core rules (two fan transcriptions; the change is inferred from them)",
        "errata" YES "It can be saved and mitigated.",
        "2025" NO "It can't be saved or mitigated.";
    REACTION_GLANCING "heresy.reaction-glancing" "A glancing hit from a reaction gives no status.",
        "Horus Heresy, 3rd edition, FAQ (fan transcription); it doesn't speak of hull points",
        "harmless" NO "It never costs a hull point.",
        "repeats-cost" YES "It costs a hull point where any other would.";
    MORALE "heresy.morale" "After the shooting, a unit checks once against each status that threatens it, Routed first. Losing a quarter of its models to one attack threatens Routed.";
    STATUSES "heresy.statuses" "Pinned units don't move, Stunned ones don't react, Suppressed ones fire Snap Shots, and Routed ones fall back.";
    RALLY "heresy.rally" "In its End phase a unit checks once to lose each status; a vehicle repairs one on a 6.";
    REACTIONS "heresy.reactions" "In the enemy's turn a unit may react once, for a point from an allotment that the game's size sets.";
    RETURN_FIRE "heresy.return-fire" "A unit that is shot at shoots back, with the models that the attack killed.";
    INTERCEPT "heresy.intercept" "A unit fires Snap Shots at an enemy that has just arrived.";
    REPOSITION "heresy.reposition" "When an enemy ends a move within 12 inches, a unit moves up to its Initiative.";
    EVADE "heresy.evade" "A charged unit of Light or Cavalry models moves its Initiative before the charge roll.";
    DEATH_OR_GLORY "heresy.death-or-glory" "One model hits the front of a vehicle that drives through its unit, and dies unless that stops it.";
    NULLIFY "heresy.nullify" "A psyker cancels a curse by passing a Willpower check.";
    FLYERS "heresy.flyers" "A flyer comes on for one turn, less readily each time, and its assignment sets its move and its weapons.";
    TRANSPORTS "heresy.transports" "A transport carries one unit of infantry up to its capacity. Passengers of a wreck check Cool or are Pinned.";
    JOINING "heresy.joining" "A Command, Specialist or Paragon model may join a unit, and is then part of it.";
    TERRAIN "heresy.terrain" "Difficult ground takes 2 inches off a move. In dangerous ground, each 1 is also a wound.";
    COLLISIONS "heresy.collisions" "A vehicle that drives through a unit gives it D6 Strength 6 hits.";
    CHARGES "heresy.charges" "From 12 inches, a unit makes a set-up move and then covers the higher of two dice. If it falls short it checks Cool or is Stunned.";
    VOLLEYS "heresy.volleys" "Before a charge roll, each side may fire its Assault weapons as Snap Shots, which give no status.";
    FIGHT "heresy.fight" "Models strike once each, by Weapon Skill, from the highest Initiative down. Those of one step strike together.";
    CHALLENGES "heresy.challenges" "Two leaders fight apart. The better Focus strikes first with an extra attack, and the winner earns combat points.";
    GAMBITS "heresy.gambits" "In each round of a challenge, each duellist may pick one of nine gambits, and not the same one.",
        "Horus Heresy, 3rd edition, core rules (fan digest)";
    RESOLUTION "heresy.resolution" "Kills, numbers and glory decide a combat. The loser checks Leadership, less the difference, or is Routed.";
    AFTERMATH "heresy.aftermath" "After a combat, units hold, disengage or fall back. If every enemy has gone, they pursue, gun down or consolidate.";
    OBJECTIVES "heresy.objectives" "In the Victory sub-phase a player scores each marker at which one of their units is the strongest.";
    SECONDARIES "heresy.secondaries" "A mission also pays for a commander, a giant, a kill in the first turn and having more units left.";
    OVERWATCH "heresy.overwatch" "A charged unit fires at full skill, and neither cover nor Shrouded helps against it.";
}

/// The ruleset's answer to a core rule's open question.
pub fn reading(cx: &Cx, rule: &'static Rule) -> bool {
    let hooks = cx.muster.ruleset.hooks(rule);
    hooks.iter().for_each(|hook| cx.hooked(rule.id, hook));
    matches!(hooks, [Hook::Reading(true)])
}
