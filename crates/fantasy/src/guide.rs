//! What players are offered, and asked, while they log a game.

use provost_engine::Need::{Always, IfOpen};
use provost_engine::Prominence::{Owed, Rare, Reaction, Usual};
use provost_engine::{Cx, Enquiry, Guide, Prominence, Saying, UnitId, WeaponId};

use crate::Fantasy;
use crate::keys::*;
use crate::vocabulary::Moment;

type Offer = provost_engine::Offer<Fantasy>;

const NERVE: &[(&str, &str)] = &[("Holds", "{unit} not fleeing"), ("Flees", "{unit} fleeing")];

const fn attack(prominence: Prominence, verb: &'static str, label: &'static str) -> Offer {
    Offer::new(prominence, verb, label).causing_losses()
}

const fn test(word: &'static str, label: &'static str) -> Offer {
    Offer::new(Owed, "check", label).choosing(word).mentioning(const { &[&GENERAL] })
}

impl Fantasy {
    fn is_in_a_combat(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let host = self.host(cx, unit);
        cx.may_any_be_set(self[host].engaged)
    }

    fn has_a_range(&self, cx: &mut Cx, unit: UnitId, weapon: WeaponId) -> bool {
        let shooter = self.trooper(cx, unit);
        let scene = self.scene(self.attacker(shooter, Some(weapon), Moment::Shooting));
        self.range(cx, &scene).is_some()
    }

    fn is_in_flight(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.is(self[unit].fleeing)
    }

    fn has_won(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.is(self[unit].turn.owes_pursuit)
    }

    fn is_starting_its_turn(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.turns().active() == Some(self[unit].player) && cx.turns().phase() == 0
    }
}

static OFFERS: &[Offer] = &[
    test("break", "Break test")
        .when(|game, cx, unit| cx.is(game[unit].turn.owes_break))
        .ending(NERVE),
    test("panic", "Panic test")
        .when(|game, cx, unit| cx.is(game[unit].turn.owes_panic))
        .ending(NERVE),
    test("stupidity", "Stupidity test").when(Fantasy::is_starting_its_turn),
    test("animosity", "Animosity roll").when(Fantasy::is_starting_its_turn),
    Offer::new(Owed, "pursue", "Pursue")
        .when(Fantasy::has_won)
        .ending(&[("Caught them", "{target} left 0"), ("They got away", "{target} fleeing")]),
    Offer::new(Owed, "restrain", "Hold back").when(Fantasy::has_won),
    attack(Reaction, "stand-and-shoot", "Stand and shoot")
        .taking(Fantasy::has_a_range)
        .when(|game, cx, unit| cx.get(game.last_charge.target) == unit.stored())
        .mentioning(&[&COVER]),
    Offer::new(Usual, "rally", "Rally")
        .when(Fantasy::is_in_flight)
        .mentioning(&[&GENERAL])
        .ending(&[("Rallies", "{unit} not fleeing"), ("Keeps fleeing", "{unit} fleeing")]),
    Offer::new(Usual, "flee", "Flee").when(Fantasy::is_in_flight),
    attack(Usual, "impact", "Impact hits").when(Fantasy::is_in_a_combat),
    attack(Usual, "fight", "Fight").when(Fantasy::is_in_a_combat).or_unarmed("Its own weapons"),
    attack(Usual, "stomp", "Stomp").when(Fantasy::is_in_a_combat),
    Offer::new(Usual, "resolve", "Combat result")
        .when(|game, cx, unit| cx.is(game[unit].turn.step) && game.is_in_a_combat(cx, unit)),
    Offer::new(Usual, "charge", "Charge")
        .in_its_turn()
        .asking(&[&RANGE])
        .mentioning(&[&SIDE, &REACTION])
        .ending(&[("Made it", "{unit} engaged {target}"), ("Fell short", "{unit} not engaged")]),
    Offer::new(Usual, "move", "Move").in_its_turn(),
    attack(Usual, "shoot", "Shoot")
        .in_its_turn()
        .taking(Fantasy::has_a_range)
        .mentioning(&[&RANGE, &COVER]),
    Offer::new(Usual, "march", "March").in_its_turn(),
    Offer::new(Rare, "overrun", "Overrun"),
    attack(Rare, "breathe", "Breathe"),
    Offer::new(Rare, "reform", "Reform").asking(&[&FRONTAGE]),
    attack(Rare, "cast", "Cast a spell"),
    Offer::new(Rare, "challenge", "Challenge").when(Fantasy::is_in_a_combat),
    Offer::new(Rare, "join", "Join a unit"),
    Offer::new(Rare, "leave", "Leave its unit"),
    Offer::new(Rare, "arrive", "Arrive"),
    Offer::new(Rare, "check", "Frenzy test").choosing("frenzy"),
    Offer::new(Rare, "use", "Use a rule").mentioning(&[&RANGE]),
];

impl Guide for Fantasy {
    const OFFERS: &'static [Offer] = OFFERS;
    const ENQUIRIES: &'static [Enquiry] = &[
        Enquiry::new(&HIT, "To hit"),
        Enquiry::new(&WOUND, "To wound"),
        Enquiry::new(&SAVE, "Armour saves"),
        Enquiry::new(&WARD, "Ward saves"),
        Enquiry::new(&TEST, "Leadership test"),
        Enquiry::new(&TERROR, "Terror test"),
        Enquiry::new(&FLEE, "Flight"),
        Enquiry::new(&RANGE, "Range").needed(IfOpen),
        Enquiry::new(&COVER, "Cover"),
        Enquiry::new(&SIDE, "Side"),
        Enquiry::new(&REACTION, "Reaction"),
        Enquiry::new(&COVERED, "Models under it").needed(Always),
        Enquiry::new(&DIRECT, "Direct hit"),
        Enquiry::new(&ARTILLERY, "Artillery die").needed(Always),
        Enquiry::new(&CONTACT, "Models in contact"),
        Enquiry::new(&FRONTAGE, "New frontage"),
        Enquiry::new(&GENERAL, "General near"),
        Enquiry::new(&NEAR, "Units within 6\""),
        Enquiry::new(&EDGE, "Reached the edge"),
        Enquiry::new(&GROUND, "On higher ground"),
    ];

    fn states(&self, cx: &mut Cx, unit: UnitId) -> Vec<Saying> {
        let (muster, mut all) = (cx.muster, Vec::new());
        let (own, regiment) = (&muster[unit].name, &self[unit]);
        for other in muster.units().filter(|&other| other != unit) {
            let name = &muster[other].name;
            let (word, label, holds) = match () {
                () if !cx.survives(other) => continue,
                () if self[other].player != regiment.player => {
                    ("engaged", "in combat with", cx.is(regiment.engaged.cell(other.index())))
                }
                () if self.host(cx, unit) == other => {
                    all.push(Saying::new(
                        format!("not joined to {name}"),
                        format!("{own} not joined"),
                    ));
                    continue;
                }
                () if regiment.joined.is_none() || muster[other].size() < 2 => continue,
                () => ("joined", "joined to", false),
            };
            all.extend(Saying::both_ways(holds, (label, name), |not| {
                format!("{own} {not}{word} {name}")
            }));
        }
        all
    }
}
