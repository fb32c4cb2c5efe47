//! What players are offered, and asked, while they log a game.

use provost_engine::Need::{Always, IfOpen};
use provost_engine::Prominence::{Boundary, Owed, Rare, Reaction, Usual};
use provost_engine::{Enquiry, Guide, Prominence, Saying};

use crate::keys::*;
use crate::prelude::*;
use crate::procedures::bottle;

type Offer = provost_engine::Offer<Necromunda>;

const NERVE: &[(&str, &str)] = &[("Passed", "{unit} not broken"), ("Failed", "{unit} broken")];

const fn shooting(prominence: Prominence, verb: &'static str, label: &'static str) -> Offer {
    let offer =
        Offer::new(prominence, verb, label).mixing_weapons().ending_as(Necromunda::injuries);
    offer.mentioning(const { &[&RANGE, &COVER] })
}

const fn blows(prominence: Prominence, verb: &'static str, label: &'static str) -> Offer {
    Offer::new(prominence, verb, label).mixing_weapons().ending_as(Necromunda::injuries)
}

impl Necromunda {
    fn injuries(&self, cx: &mut Cx, unit: UnitId) -> Vec<Saying> {
        let (name, flesh) = (&cx.muster[unit].name, cx.get(self[unit].flesh));
        let standing = format!("{name} not down, {name} not out");
        let mut all = vec![Saying::new("No effect", "nothing")];
        if !cx.is(self[unit].down) {
            let unhurt = format!("{name} pinned, {name} took 0, {name} flesh {flesh}");
            all.extend((!self.is_engaged(cx, &self[unit])).then(|| Saying::new("Pinned", unhurt)));
            for took in 1..cx.wounds_of(self[unit].model()).min(4) {
                let label = format!("{took} Wound{} lost", if took > 1 { "s" } else { "" });
                all.push(Saying::new(label, format!("{name} took {took}, {standing}")));
            }
            let scarred = format!("{name} flesh {}, {standing}", flesh + 1);
            all.push(Saying::new("Flesh Wound", scarred));
        }
        all.push(Saying::new("Seriously Injured", format!("{name} down")));
        all.push(Saying::new("Out of Action", format!("{name} out")));
        all
    }

    fn is_in_a_fight(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.is_engaged(cx, &self[unit])
    }

    /// Whether nobody is left to activate, or the players have gone on without them.
    fn is_at_the_end_phase(&self, cx: &mut Cx) -> bool {
        cx.turns().phase() > 0
            || self.fighters.iter().all(|other| cx.is(other.activated) || other.is_casualty(cx))
    }
}

static OFFERS: &[Offer] = &[
    Offer::new(Boundary, "round", "Round").numbered(|_, cx| {
        let next = cx.written_round().saturating_add(1);
        next..=next
    }),
    Offer::new(Owed, "nerve", "Nerve test")
        .when(|game, cx, unit| cx.is(game[unit].nerve_owed))
        .mentioning(&[&FRIENDS])
        .ending(NERVE),
    Offer::new(Owed, "upkeep", "End phase roll").when(|game, cx, _| game.is_at_the_end_phase(cx)),
    Offer::new(Owed, "bottle", "Bottle test").when(|game, cx, unit| {
        game.is_at_the_end_phase(cx) && bottle::is_owed(game, cx, game[unit].player)
    }),
    Offer::new(Owed, "flee", "Test to stay")
        .when(|game, cx, unit| {
            game.is_at_the_end_phase(cx) && cx.is(game.gangs[game[unit].player.index()].bottled)
        })
        .ending(&[("Stays", "{unit} not fled"), ("Flees", "{unit} fled")]),
    Offer::new(Owed, "recover", "Recovery roll")
        .when(|game, cx, unit| cx.is(game[unit].down) && game.is_at_the_end_phase(cx))
        .mentioning(&[&ASSIST])
        .ending(&[
            ("Recovers", "{unit} not down, {unit} not out"),
            ("Stays down", "{unit} down"),
            ("Out of Action", "{unit} out"),
        ]),
    Offer::new(Owed, "rally", "Rally test")
        .when(|game, cx, unit| cx.is(game[unit].broken) && game.is_at_the_end_phase(cx))
        .mentioning(&[&FRIENDS])
        .ending(NERVE),
    blows(Reaction, "react", "Reaction attack").when(Necromunda::is_in_a_fight),
    Offer::new(Usual, "activate", "Burn").when(|game, cx, unit| cx.is(game[unit].burning)),
    Offer::new(Usual, "run", "Run for cover").when(|game, cx, unit| cx.is(game[unit].broken)),
    Offer::new(Usual, "stand", "Stand up").when(|game, cx, unit| cx.is(game[unit].pinned)),
    blows(Usual, "fight", "Fight").when(Necromunda::is_in_a_fight),
    Offer::new(Usual, "move", "Move"),
    shooting(Usual, "shoot", "Shoot"),
    Offer::new(Usual, "charge", "Charge")
        .asking(&[&RANGE])
        .ending(&[("Made it", "{unit} engaged {target}"), ("Fell short", "{unit} not engaged")]),
    Offer::new(Usual, "aim", "Aim"),
    Offer::new(Usual, "coup", "Coup de grace"),
    Offer::new(Usual, "retreat", "Retreat").when(Necromunda::is_in_a_fight),
    Offer::new(Usual, "crawl", "Crawl"),
    Offer::new(Rare, "reload", "Reload"),
    Offer::new(Rare, "take-cover", "Take cover"),
    Offer::new(Rare, "consolidate", "Consolidate"),
    Offer::new(Rare, "group", "Group activation"),
    Offer::new(Rare, "activate", "Do nothing"),
    Offer::new(Rare, "operate", "Use a door or a terminal"),
    shooting(Rare, "blind-fire", "Blind fire"),
    shooting(Rare, "overwatch", "Overwatch"),
    Offer::new(Rare, "fall", "Fall").measured().ending_as(Necromunda::injuries),
    Offer::new(Rare, "use", "Use a rule").mentioning(&[&RANGE]),
    Offer::new(Rare, "bottle", "Bottle out by choice").choosing("voluntarily"),
    Offer::new(Rare, "smoke", "Roll for smoke"),
];

impl Guide for Necromunda {
    const OFFERS: &'static [Offer] = OFFERS;
    const ENQUIRIES: &'static [Enquiry] = &[
        Enquiry::new(&HIT, "To hit"),
        Enquiry::new(&WOUND, "To wound"),
        Enquiry::new(&SAVE, "Saves"),
        Enquiry::new(&AMMO, "Ammo check"),
        Enquiry::new(&RANGE, "Range").needed(IfOpen).shared(),
        Enquiry::new(&COVER, "Cover").shared().among(3),
        Enquiry::new(&FACING, "Attacked from").needed(IfOpen).shared().among(3),
        Enquiry::new(&COVERED, "Fighters under it").needed(Always),
        Enquiry::new(&SCATTERED, "Fighters under it now").needed(Always),
        Enquiry::new(&SPLIT, "Share out the hits"),
        Enquiry::new(&RISK, "At risk of a stray shot"),
        Enquiry::new(&CLOSER, "Nearer enemies").shared(),
        Enquiry::new(&NEAR, "Friends within 3\"").needed(Always),
        Enquiry::new(&FRIENDS, "Friends within 3\""),
        Enquiry::new(&HELPERS, "Friends who help"),
        Enquiry::new(&ASSIST, "Assisted by"),
        Enquiry::new(&TURNED, "Turned to face").shared(),
        Enquiry::new(&BLOCKED, "Pushed into something"),
        Enquiry::new(&DROP, "Drops and rolls"),
        Enquiry::new(&CARD, "Is the card amended for its injury?").needed(IfOpen),
    ];

    fn is_gone(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.is(self[unit].out)
    }

    fn states(&self, cx: &mut Cx, unit: UnitId) -> Vec<Saying> {
        let (muster, fighter) = (cx.muster, &self[unit]);
        let (own, flesh) = (&muster[unit].name, cx.get(fighter.flesh));
        let mut all =
            vec![Saying::new("one more Flesh Wound", format!("{own} flesh {}", flesh + 1))];
        let fewer = || Saying::new("one Flesh Wound fewer", format!("{own} flesh {}", flesh - 1));
        all.extend((flesh > 0).then(fewer));
        for gun in
            fighter.guns.iter().filter(|gun| gun.copy == 0 && self.arm(gun.weapon).melee.is_none())
        {
            let (name, not) =
                (&muster[gun.weapon].short, if cx.is(gun.empty) { "not " } else { "" });
            all.push(Saying::new(format!("{name} {not}empty"), format!("{own} {name} {not}empty")));
        }
        for &(enemy, contact) in &fighter.contacts {
            let name = &muster[enemy].name;
            let claims = |not: &str| format!("{own} {not}engaged {name}");
            let sayings = Saying::both_ways(cx.is(contact), ("engaged with", name), claims);
            all.extend(sayings.into_iter().filter(|_| !cx.is(self[enemy].out)));
        }
        all
    }
}
