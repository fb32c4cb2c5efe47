//! What players are offered, and asked, while they log a game.

use provost_engine::Need::{Always, IfOpen};
use provost_engine::Prominence::{Owed, Rare, Reaction, Usual};
use provost_engine::{Cx, Enquiry, Guide, Prominence, Saying, UnitId};

use crate::Heresy;
use crate::keys::*;
use crate::model::Is;
use crate::status::Status;

type Offer = provost_engine::Offer<Heresy>;

const CONTACT: &[(&str, &str)] =
    &[("Made it", "{unit} engaged {target}"), ("Fell short", "{unit} not engaged {target}")];

const fn attack(prominence: Prominence, verb: &'static str, label: &'static str) -> Offer {
    Offer::new(prominence, verb, label).causing_losses()
}

const fn shooting(prominence: Prominence, verb: &'static str, label: &'static str) -> Offer {
    attack(prominence, verb, label).mixing_weapons().mentioning(const { &[&RANGE, &COVER] })
}

macro_rules! check {
    ($status:ident, $word:literal, $label:literal) => {
        Offer::new(Owed, "check", $label)
            .choosing($word)
            .when(|game, cx, unit| game.may_owe(cx, unit, Status::$status))
            .ending(&[
                ("Passed", concat!("{unit} not ", $word)),
                ("Failed", concat!("{unit} ", $word)),
            ])
    };
}

macro_rules! rally {
    ($status:ident, $word:literal, $label:literal) => {
        Offer::new(Usual, "rally", $label)
            .choosing($word)
            .when(|game, cx, unit| cx.is(game[unit].statuses[Status::$status as usize]))
            .ending(&[
                ("Passed", concat!("{unit} not ", $word)),
                ("Failed", concat!("{unit} ", $word)),
            ])
    };
}

impl Heresy {
    /// Dice that weren't logged may have called for a check, which only the players know.
    fn may_owe(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        let check = self[unit].checks[status as usize];
        cx.is(check) || self.may_answer(cx, unit) && cx.may_be_set(check)
    }

    fn may_answer(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.is(self.provoker) && cx.get(self[unit].turn.attacked_by) == cx.get(self.provoker)
    }

    fn is_in_a_charge(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let charger = UnitId::from_stored(cx.get(self.provoker));
        charger.is_some_and(|charger| {
            let target = cx.get(self[charger].turn.charging);
            target != 0 && (unit == charger || unit.stored() == target)
        })
    }

    fn is_engaged(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let host = self.host(cx, unit);
        cx.may_any_be_set(self[host].engaged)
    }

    fn has_a_result(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.is(self[unit].turn.outcome)
    }

    fn is_in_reserve(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.is(self[unit].in_reserve)
    }
}

static OFFERS: &[Offer] = &[
    check!(Routed, "routed", "Morale check"),
    check!(Pinned, "pinned", "Pinning check"),
    check!(Stunned, "stunned", "Stun check"),
    check!(Suppressed, "suppressed", "Suppression check"),
    attack(Owed, "misfire", "Misfire")
        .when(|game, cx, unit| game[unit].misfires.iter().any(|gun| cx.is(gun.owed))),
    Offer::new(Owed, "explode", "Explosion")
        .when(|game, cx, unit| cx.is(game[unit].explosion))
        .ending(&[("No explosion", "nothing")]),
    shooting(Reaction, "return-fire", "Return fire").when(Heresy::may_answer),
    shooting(Reaction, "volley", "Volley").when(Heresy::is_in_a_charge),
    shooting(Reaction, "overwatch", "Overwatch").when(Heresy::is_in_a_charge),
    Offer::new(Reaction, "evade", "Evade").when(Heresy::is_in_a_charge),
    Offer::new(Usual, "reserves", "Reserves roll").when(Heresy::is_in_reserve),
    Offer::new(Usual, "arrive", "Arrive").when(Heresy::is_in_reserve).mentioning(&[&BY]),
    Offer::new(Usual, "fall-back", "Fall back").when(|game, cx, unit| {
        cx.is(game[unit].statuses[Status::Routed as usize]) || game.has_a_result(cx, unit)
    }),
    Offer::new(Usual, "disembark", "Disembark").when(|game, cx, unit| cx.is(game[unit].aboard)),
    Offer::new(Usual, "move", "Move").in_its_turn().mentioning(&[&TERRAIN]),
    shooting(Usual, "shoot", "Shoot").in_its_turn(),
    Offer::new(Usual, "charge", "Charge").in_its_turn().asking(&[&RANGE]).ending(CONTACT),
    attack(Usual, "strike", "Strike").when(|game, cx, unit| cx.is(game[unit].turn.to_strike)),
    Offer::new(Usual, "face-off", "Face off")
        .when(|game, cx, unit| cx.is(game[unit].turn.duellist)),
    attack(Usual, "fight", "Fight").when(Heresy::is_engaged),
    Offer::new(Usual, "resolve", "Combat result")
        .when(|game, cx, unit| cx.is(game[unit].turn.step) && game.is_engaged(cx, unit)),
    Offer::new(Usual, "pursue", "Pursue")
        .when(Heresy::has_a_result)
        .asking(&[&RANGE])
        .ending(CONTACT),
    shooting(Usual, "gun-down", "Gun down").when(Heresy::has_a_result),
    Offer::new(Usual, "consolidate", "Consolidate").when(Heresy::has_a_result),
    rally!(Routed, "routed", "Rally"),
    rally!(Pinned, "pinned", "Unpin"),
    rally!(Stunned, "stunned", "Shake off stun"),
    rally!(Suppressed, "suppressed", "End suppression"),
    Offer::new(Rare, "rush", "Rush").mentioning(&[&TERRAIN]),
    Offer::new(Rare, "hold", "Stay still"),
    Offer::new(Rare, "embark", "Embark"),
    Offer::new(Rare, "join", "Join a unit"),
    Offer::new(Rare, "leave", "Leave its unit"),
    attack(Rare, "drive", "Drive through"),
    Offer::new(Rare, "challenge", "Challenge").when(Heresy::is_engaged),
    Offer::new(Rare, "heroic-intervention", "Heroic intervention").when(Heresy::is_engaged),
    Offer::new(Rare, "disengage", "Disengage").when(Heresy::has_a_result),
    shooting(Rare, "intercept", "Intercept"),
    Offer::new(Rare, "reposition", "Reposition").mentioning(&[&RANGE]),
    attack(Rare, "death-or-glory", "Death or glory"),
    Offer::new(Rare, "nullify", "Nullify"),
    Offer::new(Rare, "use", "Use a rule").mentioning(&[&RANGE]),
    Offer::new(Rare, "vanguard", "Vanguard points").numbered(markers),
    Offer::new(Rare, "objective", "Score an objective").numbered(markers),
    Offer::new(Rare, "victory", "Secondary objectives")
        .numbered(|game, _| 1..=game.mission.is_named().into()),
    Offer::new(Rare, "seize", "Seize the initiative"),
];

impl Guide for Heresy {
    const OFFERS: &'static [Offer] = OFFERS;
    const ENQUIRIES: &'static [Enquiry] = &[
        Enquiry::new(&HIT, "To hit"),
        Enquiry::new(&WOUND, "To wound"),
        Enquiry::new(&SAVE, "Saves"),
        Enquiry::new(&PEN, "Armour penetration"),
        Enquiry::new(&MITIGATE, "Damage mitigation"),
        Enquiry::new(&GLANCE, "Glancing hits"),
        Enquiry::new(&RANGE, "Range").needed(IfOpen).shared(),
        Enquiry::new(&COVER, "Cover").shared(),
        Enquiry::new(&FACING, "Facing").needed(Always).shared(),
        Enquiry::new(&SELECT, "Shot Selector").needed(Always).shared(),
        Enquiry::new(&COVERED, "Models under it").needed(Always),
        Enquiry::new(&SCATTERED, "Models under it now").needed(Always),
        Enquiry::new(&TERRAIN, "Terrain"),
        Enquiry::new(&EDGE, "Reached the edge"),
        Enquiry::new(&BY, "Arriving by"),
        Enquiry::new(&ASSIGNMENT, "Assignment").needed(Always),
        Enquiry::new(&GAP, "Inches left to cover"),
        Enquiry::new(&REFUSED, "Refused"),
        Enquiry::new(&SUPPORT, "Support bonus"),
        Enquiry::new(&CAUGHT, "Units in the blast").needed(Always),
        Enquiry::new(&NEAR, "Models within 3\"").needed(Always).by_unit(),
    ];

    fn states(&self, cx: &mut Cx, unit: UnitId) -> Vec<Saying> {
        let (muster, mut all) = (cx.muster, Vec::new());
        let (own, squad) = (&muster[unit].name, &self[unit]);
        for other in muster.units().filter(|&other| other != unit) {
            let (name, is_friend) =
                (&muster[other].name, muster[other].player == muster[unit].player);
            let (word, label, holds) = match () {
                () if !cx.survives(other) => continue,
                () if !is_friend => {
                    ("engaged", "in combat with", cx.is(squad.engaged.cell(other.index())))
                }
                () if self.any(cx, unit, Is::VEHICLE) => continue,
                () if self.any(cx, other, Is::TRANSPORT) => {
                    ("embarked", "aboard", cx.get(squad.aboard) == other.stored())
                }
                () if squad.joined.is_none() || self.any(cx, other, Is::VEHICLE) => continue,
                () => ("joined", "joined to", self.host(cx, unit) == other),
            };
            let claims = |not: &str| format!("{own} {not}{word} {name}");
            all.extend(Saying::both_ways(holds, (label, name), claims));
        }
        all
    }
}

fn markers(game: &Heresy, _: &mut Cx) -> std::ops::RangeInclusive<i32> {
    1..=game.mission.briefing.as_ref().map_or(0, |briefing| briefing.markers.len() as i32)
}
