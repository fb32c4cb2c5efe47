//! Answering the conditions of rules, from the table and from what a procedure is in the middle of.

use crate::model::Is;
use provost_engine::say;
use provost_engine::terms::{FactKind, Id, UseKind};
use provost_engine::{Cx, Flow, Party, Situation, UnitId, View, Witness};
use smallvec::SmallVec;

use crate::Heresy;
use crate::action::Occasion;
use crate::keys::{COVER, ROLL};
use crate::procedures::aftermath::{DISENGAGED, FELL_BACK};
use crate::procedures::checks::Nerve;
use crate::procedures::reserves::DROPPED;
use crate::procedures::resolution::{LOST, WON};
use crate::procedures::scene::{Progress, Scene, Shot, Struck};
use crate::procedures::turn::Phase;
use crate::squad::moved;
use crate::status::Status;
use crate::vocabulary::{Fact, Moment, Use, Value};
use crate::weapon::DEFENSIVE_STRENGTH;

/// What a procedure knows that the table doesn't show.
#[derive(Clone, Copy)]
pub struct Context<'g> {
    pub game: &'g Heresy,
    /// The kind of attack or of reaction.
    pub occasion: Option<Occasion>,
    pub attack: Option<Attacking>,
    pub nerve: Option<Nerve>,
    /// The status that is being checked against, lost or gained.
    pub status: Option<Status>,
    /// A fact of the procedure's own that holds.
    pub fact: Option<Fact>,
    /// The Focus die that has been kept, and what was taken off it.
    pub focus: Option<(i32, i32)>,
    /// Whether the duellists' gambits are set aside.
    pub is_before_gambits: bool,
    /// Whether an advanced reaction is being declared.
    pub names_a_reaction: bool,
}

/// An attack, as far as it has got.
#[derive(Clone, Copy)]
pub struct Attacking {
    pub shot: Shot,
    pub victim: UnitId,
    pub facing: Option<usize>,
    /// For hits on a vehicle, whether they glanced.
    pub is_glancing: Option<bool>,
    pub dice_counted: i32,
    pub struck: Struck,
    /// The Damage that a model is about to take.
    pub damage: i32,
}

impl Heresy {
    #[inline]
    pub(crate) fn context(&self) -> Context<'_> {
        Context {
            game: self,
            occasion: None,
            attack: None,
            nerve: None,
            status: None,
            fact: None,
            focus: None,
            is_before_gambits: false,
            names_a_reaction: false,
        }
    }
}

impl Context<'_> {
    #[inline]
    pub fn of(&self, party: Party) -> Situation<'_> {
        Situation::new(self, party)
    }

    /// A whole unit at one moment.
    #[inline]
    pub fn unit(&self, unit: UnitId, moment: Moment) -> Situation<'_> {
        self.of(Party::unit(unit).when(moment))
    }

    fn has(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        self.game.had(cx, unit, status, self.occasion.unwrap_or(Occasion::Shooting))
// A status that blows give comes only as their step ends.
&& !self.is_at_the_step(cx, self.game[unit].turn.shaken_at)
    }

    fn has_a_status(&self, cx: &mut Cx, unit: UnitId) -> bool {
        Status::ALL.into_iter().any(|status| self.has(cx, unit, status))
    }

    fn is_stationary(&self, cx: &mut Cx, view: &View) -> bool {
        let (game, unit) = (self.game, view.own.unit);
        let occasion = self.occasion.filter(|_| view.own.moments.has(Moment::Attacking));
        if cx
            .rules()
            .with_facts(|cx| {
                cx.rules().given(Value::Stationary, &self.of(view.own).against(view.other))
            })
            .is_some()
        {
            return true;
        }
        let either_way =
            |cx: &mut Cx| cx.forks().once(("stationary", unit), |cx| cx.forks().option(2)) == 1;
        let is_own_turn = cx.turns().active().is_none_or(|active| active == cx.muster[unit].player);
        let stood = match occasion {
            Some(reaction) if reaction.is_reaction() => true,
            // The text says to use the weapon's profile, and not whether as printed or as fired.
            Some(Occasion::Misfire) if either_way(cx) => false,
            // A misfire in the enemy's turn came of a reaction.
            Some(Occasion::Misfire) if cx.is(game[unit].turn.reacted) => true,
            _ if !is_own_turn => match game.last_move(cx, unit) {
                Some(inches)
                    if inches == 0 || !game.all(cx, unit, Is::STABLE.or(Is::SUPER_HEAVY)) =>
                {
                    inches == 0
                }
                None if occasion.is_none() => {
                    let why = say!("this hangs on whether {} moved in its own turn", unit);
                    let unknown = |cx: &mut Cx| cx.forks().unstated(2, view.rule.id, why);
                    cx.forks().once(("stationary", unit), unknown) == 1
                }
                // How the unit moved in its own turn isn't known, so either way is legal.
                _ => either_way(cx),
            },
            _ => game.stood_still(cx, unit),
        };
        stood && !self.has_a_status(cx, unit)
    }

    /// The models on a unit's side of its combat and on the other, each counted by its size.
    pub(crate) fn numbers(&self, cx: &mut Cx, unit: UnitId) -> (i32, i32) {
        let (mut friends, mut enemies) = (0, 0);
        for other in self.game.combat(cx, unit) {
            let is_friend = cx.muster[other].player == cx.muster[unit].player;
            *if is_friend { &mut friends } else { &mut enemies } += self.game.bulk(cx, other).0;
        }
        (friends, enemies)
    }

    /// The texts at hand don't say when the models are counted. So once blows have been struck and
    /// the numbers have changed, either answer is legal.
    fn by_numbers(&self, cx: &mut Cx, unit: UnitId, holds: fn(i32, i32) -> bool) -> bool {
        let (friends, enemies) = self.numbers(cx, unit);
        let combat = self.game.combat(cx, unit);
        let has_losses = combat.iter().any(|&other| cx.before(self.game[other].turn.slain) != 0);
        cx.forks().once(("numbers", unit, holds(0, 1)), |cx| {
            usize::from(holds(friends, enemies) != (has_losses && cx.forks().option(2) == 1))
        }) == 1
    }
}

impl Witness for Context<'_> {
    fn is_so(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> bool {
        let (game, unit, attack) = (self.game, view.own.unit, self.attack);
        let is = |occasion: Occasion| self.occasion == Some(occasion);
        let of_host = |cx: &mut Cx, cell: fn(&crate::squad::ThisTurn) -> provost_engine::Cell| {
            let host = game.host_before(cx, unit);
            cx.get(cell(&game[host].turn))
        };
        match Fact::from(fact) {
            Fact::Stationary => self.is_stationary(cx, view),
            Fact::Moved => {
                cx.is(game[unit].turn.arrived) || game.movement_of(cx, unit) > moved::HELD
            }
            Fact::Rushed => game.has_rushed(cx, unit),
            Fact::Arrived => cx.is(game[unit].turn.arrived),
            Fact::DeepStruck => cx.get(game[unit].turn.arrived) == DROPPED,
            Fact::Disembarked => of_host(cx, |turn| turn.disembarked) != 0,
            Fact::HasShot => cx.before(game[unit].turn.shot) != 0,
            Fact::MadeACharge => cx.is(game[unit].turn.impetus),
            Fact::WasCharged => game.was_charged(cx, unit),
            Fact::DeclaredCharge => of_host(cx, |turn| turn.charging) != 0,
            Fact::CouldCharge => self.could_charge(cx, None, view),
            Fact::CouldChargeNear => self.could_charge(cx, Some(number), view),
            Fact::CouldChallenge => self.could_challenge(cx, view),
            Fact::CouldMove => self.could_move(cx, unit),
            Fact::ChargesTheOther => view.other.is_some_and(|other| {
                of_host(cx, |turn| turn.charging) == game.host_before(cx, other.unit).stored()
            }),
            Fact::FoughtOut => {
                let (combat, player) = (Witness::combat(self, cx, unit), cx.muster[unit].player);
                let mut sides = [(false, false); 2];
                for other in combat {
                    let (has_struck, could) =
                        &mut sides[usize::from(cx.muster[other].player == player)];
                    *has_struck |= cx.is(game[other].turn.struck);
                    *could |= cx.alive(other) > i32::from(cx.is(game[other].turn.duellist))
                        && !game.is_a_hull(cx, other);
                }
                !cx.is_complete() || sides.iter().all(|&(has_struck, could)| has_struck || !could)
            }
            Fact::HadChallenge => game.has_had_a_challenge(cx, unit),
            Fact::Unfinished => game
                .duel(cx, unit)
                .is_some_and(|duel| duel.into_iter().all(|model| cx.wounds_of(model) > 0)),
            Fact::LockedWithShaken => game.enemies_in_combat(cx, unit).into_iter().any(|enemy| {
                cx.survives(enemy)
                    && (self.has_a_status(cx, enemy) || game.has_a_disgraced_model(cx, enemy))
            }),
            Fact::LockedWithAnother => {
                let other = view.other.map(|other| game.host(cx, other.unit));
                game.locked_with_any_but(cx, unit, other).is_some()
            }
            Fact::SameCombat => view.other.is_some_and(|other| {
                let (own, other) =
                    (of_host(cx, |turn| turn.combat), game.host_before(cx, other.unit));
                own != 0 && own == cx.get(game[other].turn.combat)
            }),
            Fact::StruckThisStep => self.is_at_the_step(cx, game[unit].turn.struck_at),
            Fact::ExtraFight => attack.is_some_and(|attack| attack.shot.is_extra),
            Fact::Disordered => view.other.is_some_and(|other| {
                cx.rules().with_facts(|cx| game.is_disordered(cx, unit, other.unit))
            }),
            // A simulation starts the action again with a roll.
            Fact::RollLogged => {
                cx.facts().mentions(&ROLL)
                    || cx.forks().ask_the_table(ROLL.by(view.rule.id), 0).is_err()
            }
            Fact::PickedOut => self.has_picked_out(cx, view),
            Fact::NearestEnemy => self.is_the_nearest_enemy(cx, view),
            Fact::SameFaction => {
                view.other.is_some_and(|other| cx.muster.are_of_one_faction(unit, other.unit))
            }
            Fact::JoinedByAnAlly => game.is_joined_by_an_ally(cx, unit),
            Fact::AvengesAnAlly => self.answers_for_an_ally(cx, view),
            Fact::NearTheVictim => self.is_near_the_victim(cx, number, view),
            Fact::LostAWarlord => game.has_just_lost_a_prize(cx, unit, Value::IsWarlord),
            Fact::LostAGiant => game.has_just_lost_a_prize(cx, unit, Value::IsGiant),
            Fact::OwesCasualtyCheck => {
                let survivor = game.survivor(cx, unit);
                game.owes_check(cx, survivor, Status::Routed, true)
            }
            Fact::Withered => game.is_withered(cx, unit, crate::model::withered::TOUGHNESS),
            Fact::Defensive => view.own.weapon.is_some_and(|weapon| {
                game[weapon].is_defensive || game[weapon].stats.strength <= Some(DEFENSIVE_STRENGTH)
            }),
            own @ (Fact::PsychicCheck | Fact::Rupture | Fact::StoppedShort | Fact::Outflanking) => {
                self.fact == Some(own)
            }
            Fact::Challenger => {
                cx.principals().is_some_and(|pair| pair[0] == unit)
                    && view.own.moments.has(Moment::Challenging)
            }
            Fact::HeroicIntervention => {
                is(Occasion::Challenge) && view.own.moments.has(Moment::Reacting)
            }
            Fact::FirstReservesRoll => !cx.muster.units().any(|other| {
                other != unit
                    && (cx.is(game[other].turn.called) || cx.before(game[other].turn.arrived) != 0)
            }),
            Fact::InCombat => game.locked_with(cx, unit).is_some(),
            Fact::Outnumbered => self.by_numbers(cx, unit, |friends, enemies| friends < enemies),
            Fact::Outnumbering => self.by_numbers(cx, unit, |friends, enemies| friends > enemies),
            Fact::WonCombat => of_host(cx, |turn| turn.outcome) == WON,
            Fact::LostCombat => of_host(cx, |turn| turn.outcome) == LOST,
            Fact::FellBack => of_host(cx, |turn| turn.aftermath) == FELL_BACK,
            Fact::Disengaged => of_host(cx, |turn| turn.aftermath) == DISENGAGED,
            Fact::Routed => self.has(cx, unit, Status::Routed),
            Fact::Pinned => self.has(cx, unit, Status::Pinned),
            Fact::Stunned => self.has(cx, unit, Status::Stunned),
            Fact::Suppressed => self.has(cx, unit, Status::Suppressed),
            Fact::HasStatus => self.has_a_status(cx, unit),
            Fact::Embarked => game.transport(cx, unit).is_some(),
            Fact::OnTheTable => self.is_on_the_table(cx, unit),
            Fact::InReserve => {
                let bearer = game.transport(cx, unit).unwrap_or_else(|| game.host(cx, unit));
                cx.is(game[unit].in_reserve) || cx.is(game[bearer].in_reserve)
            }
            Fact::WithLeader => game.band(cx, unit).len() > 1,
            Fact::OwnTurn => {
                cx.turns().active().is_none_or(|active| active == cx.muster[unit].player)
            }
            Fact::Friendly => view
                .other
                .is_some_and(|other| cx.muster[other.unit].player == cx.muster[unit].player),
            Fact::Within => self.is_near_the_other(cx, number, view),
            Fact::NearerThan => self.is_nearer_than(cx, number, view),
            Fact::MostlyInCover => self.is_mostly_in_cover(cx, view),
            Fact::NearAnEnemy => self.is_near_an_enemy(cx, number, view, |_, _| true),
            Fact::InCover => cx
                .facts()
                .number(COVER.by(view.rule.id).about(unit, true))
                .is_some_and(|save| save < crate::model::NONE),
            Fact::OrdinaryShot => is(Occasion::Shooting),
            Fact::Volley => self.occasion.is_some_and(Occasion::is_volley),
            Fact::Reaction => {
                self.occasion.is_some_and(Occasion::is_reaction)
                    || is(Occasion::DeathOrGlory)
                    || view.own.moments.has(Moment::Reacting)
            }
            Fact::Overwatch => is(Occasion::Overwatch),
            Fact::ReturnFire => is(Occasion::ReturnFire),
            Fact::Intercept => is(Occasion::Intercept),
            Fact::DeathOrGlory => is(Occasion::DeathOrGlory),
            Fact::Explosion => is(Occasion::Explosion),
            Fact::Misfire => is(Occasion::Misfire),
            Fact::SnapShots => attack.is_some_and(|attack| attack.shot.snap.is_some()),
            Fact::OutOfSight => self.is_out_of_sight(cx, view),
            Fact::Penetrating => attack.is_some_and(|attack| attack.is_glancing == Some(false)),
            Fact::Glancing => attack.is_some_and(|attack| attack.is_glancing == Some(true)),
            facing @ (Fact::Front | Fact::Side | Fact::Rear) => attack.is_some_and(|attack| {
                let hit =
                    attack.facing.or_else(|| self.scene(cx, |scene| scene.facing_for(view.rule)));
                hit == Some(facing as usize - Fact::Front as usize)
            }),
            Fact::FirstFaceOff => {
                cx.before(game[unit].turn.face_offs)
                    <= i32::from(
                        is(Occasion::Challenge)
                            && cx.before(game[unit].turn.to_strike)
                                + view
                                    .other
                                    .map_or(0, |other| cx.before(game[other.unit].turn.to_strike))
                                > 0,
                    )
            }
            Fact::Advantage => cx.is(game[unit].turn.advantage),
            Fact::WantedForThisRoll => {
                cx.forks().once(("this roll", unit, self.focus), |cx| cx.forks().option(2)) == 0
            }
            Fact::AgainstRouting => {
                self.status == Some(Status::Routed) || self.nerve == Some(Nerve::Leadership)
            }
            Fact::CoolCheck => self.nerve == Some(Nerve::Cool),
            Fact::AgainstPinning => self.status == Some(Status::Pinned),
            Fact::AgainstStunning => self.status == Some(Status::Stunned),
            Fact::AgainstSuppression => self.status == Some(Status::Suppressed),
            Fact::WillpowerCheck => self.nerve == Some(Nerve::Willpower),
            Fact::IntelligenceCheck => self.nerve == Some(Nerve::Intelligence),
            Fact::EarlyRally => {
                view.own.moments.has(Moment::Rallying)
                    && cx.turns().phase() == Phase::Start as usize
            }
            Fact::MoraleSubPhase => cx.turns().phase() == Phase::Morale as usize,
            Fact::PastReserves => cx.turns().phase() > Phase::Reserves as usize,
            Fact::ChargesBegun => {
                let phase = cx.turns().phase();
                phase > Phase::Charge as usize
                    || phase == Phase::Charge as usize && game.has_anyone_charged(cx)
            }
            Fact::LastRound => cx.turns().round() >= game.mission.last_turn(),
            Fact::PastMovement => cx.turns().phase() > Phase::Rout as usize,
            Fact::AssaultPhase => {
                (Phase::Charge as usize..=Phase::Resolution as usize).contains(&cx.turns().phase())
            }
            Fact::PassesLeadership
            | Fact::PassesOnAVeteran
            | Fact::PassesCool
            | Fact::PassesWillpower
            | Fact::PassesIntelligence
            | Fact::PassesPsychic
            | Fact::PassesResistance => false,
        }
    }

    fn rolls_for(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> Flow<bool> {
        let nerve = match Fact::from(fact) {
            Fact::PassesResistance => return self.game.resists(cx, view),
            Fact::PassesOnAVeteran => return self.game.checks_on_a_veteran(cx, view, number),
            Fact::PassesLeadership => Nerve::Leadership,
            Fact::PassesCool => Nerve::Cool,
            Fact::PassesIntelligence => Nerve::Intelligence,
            _ => Nerve::Willpower,
        };
        self.game.checks_for_a_rule(cx, view, nerve, Fact::from(fact) == Fact::PassesPsychic)
    }

    fn quantity(&self, cx: &mut Cx, quantity: Id<()>, view: &View) -> Option<i32> {
        self.count(cx, quantity.into(), view)
    }

    fn band(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 3]> {
        self.game.band(cx, unit)
    }

    fn combat(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 4]> {
        let hosts = self.game.combat(cx, unit);
        hosts.into_iter().flat_map(|host| self.game.band(cx, host)).collect()
    }

    fn feels(&self, kind: Id<UseKind>, party: &Party) -> bool {
        kind != Use::Gambit.id() || party.moments.has(Moment::Duelling) && !self.is_before_gambits
    }

    fn is_on_the_table(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let game = self.game;
        cx.survives(unit) && !cx.is(game[unit].in_reserve) && game.transport(cx, unit).is_none()
    }

    fn is_within(&self, cx: &mut Cx, one: UnitId, other: UnitId, inches: i32) -> Option<bool> {
        let gap = self.gap(cx, one, other)?;
        if gap.inches.0 == 0 && !gap.is_measured {
            return Some(true);
        }
        let [one, other] = [one, other].map(|unit| self.game.host_before(cx, unit));
        let question = ("gap", one.min(other), one.max(other), gap.inches, inches);
        Some(cx.forks().once(question, |cx| usize::from(!gap.is_over(cx, inches))) == 1)
    }
}

impl Context<'_> {
    /// Looks at the attack as its own procedures do.
    pub(crate) fn scene<T>(
        &self,
        cx: &mut Cx,
        look: impl FnOnce(&mut Scene) -> Option<T>,
    ) -> Option<T> {
        let (Attacking { shot, victim, .. }, occasion) = self.attack.zip(self.occasion)?;
        look(&mut Scene {
            game: self.game,
            cx,
            occasion,
            shot,
            victim,
            progress: &mut Progress::default(),
        })
    }
}
