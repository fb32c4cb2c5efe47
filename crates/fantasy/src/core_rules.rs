//! The ids of the core rules, whose entries are in `rules/core.rules`.

use provost_engine::RuleId;

pub const FORMATION: RuleId = "fantasy.formation";
pub const TROOP_TYPES: RuleId = "fantasy.troop-types";
pub const MOVEMENT: RuleId = "fantasy.movement";
pub const JOINING: RuleId = "fantasy.joining";
pub const MARCH: RuleId = "fantasy.march";
pub const CHARGE: RuleId = "fantasy.charge";
pub const CHARGE_RANGE: RuleId = "fantasy.charge-range";
pub const FAILED_CHARGE: RuleId = "fantasy.failed-charge";
pub const REACTIONS: RuleId = "fantasy.charge-reactions";
pub const STAND_AND_SHOOT: RuleId = "fantasy.stand-and-shoot";
pub const COUNTER_CHARGE: RuleId = "fantasy.counter-charge";
pub const MAGIC: RuleId = "fantasy.magic";
pub const SHOOTING: RuleId = "fantasy.shooting";
pub const SHOOTING_TO_HIT: RuleId = "fantasy.shooting-to-hit";
pub const MISFIRE: RuleId = "fantasy.misfire";
pub const COMBAT: RuleId = "fantasy.combat";
pub const INITIATIVE: RuleId = "fantasy.initiative";
pub const CHALLENGE: RuleId = "fantasy.challenge";
pub const COMBAT_TO_HIT: RuleId = "fantasy.combat-to-hit";
pub const TO_WOUND: RuleId = "fantasy.to-wound";
pub const ALLOCATION: RuleId = "fantasy.allocation";
pub const ARMOUR: RuleId = "fantasy.armour-save";
pub const WARDS: RuleId = "fantasy.ward";
pub const COMBAT_RESULT: RuleId = "fantasy.combat-result";
pub const STEADFAST: RuleId = "fantasy.steadfast";
pub const BREAK: RuleId = "fantasy.break-test";
pub const COMBAT_REFORM: RuleId = "fantasy.combat-reform";
pub const LEADERSHIP: RuleId = "fantasy.leadership";
pub const PANIC: RuleId = "fantasy.panic";
pub const FLIGHT: RuleId = "fantasy.flight";
pub const PURSUIT: RuleId = "fantasy.pursuit";
pub const RALLY: RuleId = "fantasy.rally";
pub const BREATH_ROUND: RuleId = "fantasy.breath-round";
pub const BREATH_BARS: RuleId = "fantasy.breath-bars";
