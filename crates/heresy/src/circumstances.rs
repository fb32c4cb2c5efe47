//! The conditions that hang on where units stand, and on how far play has got.

use provost_engine::{Cell, Cx, Inches, Party, UnitId, View, WITHIN, Witness, say};

use crate::action::Occasion;
use crate::core_rules::SHOOTING;
use crate::keys::{COVER, RANGE, SIGHT};
use crate::model::{Is, NONE};
use crate::procedures::measure::{Gap, cover_of};
use crate::witness::Context;

impl Context<'_> {
    /// Whether two pairs of units are the same, once leaders are taken with their units.
    fn is_one_pair(&self, cx: &mut Cx, one: [UnitId; 2], other: [UnitId; 2]) -> bool {
        let [one, other] =
            [one, other].map(|pair| pair.map(|unit| self.game.host_before(cx, unit)));
        one == other || one == [other[1], other[0]]
    }

    /// Whether the action's `range:` and `sight:` speak of two units.
    fn is_stated_of(&self, cx: &mut Cx, pair: [UnitId; 2]) -> bool {
        cx.principals().is_none_or(|named| self.is_one_pair(cx, named, pair))
    }

    /// The distance between two units, if the log or the table shows it.
    pub(crate) fn gap(&self, cx: &mut Cx, one: UnitId, other: UnitId) -> Option<Gap> {
        let (game, stated) = (self.game, |inches: Inches| Gap { inches, is_measured: false });
        let hosts = [one, other].map(|unit| game.host_before(cx, unit));
        if hosts[0] == hosts[1] || game.opponents(cx, one).contains(&hosts[1]) {
            return Some(stated(Inches(0)));
        }
        match self.attack {
            Some(attack) if self.is_one_pair(cx, [attack.shot.unit, attack.victim], hosts) => {
                self.scene(cx, |scene| scene.range())
            }
            _ => game.measured(cx, one, other).or_else(|| {
                let (inches, _) = cx.facts().length(RANGE.by(SHOOTING).anywhere())?;
                self.is_stated_of(cx, hosts).then_some(stated(inches))
            }),
        }
    }

    pub(crate) fn is_near_the_other(&self, cx: &mut Cx, inches: i32, view: &View) -> bool {
        let (unit, Some(other)) = (view.own.unit, view.other.map(|other| other.unit)) else {
            return false;
        };
        let player = cx.muster[unit].player;
        let is_reacting = self.names_a_reaction
            && cx.muster[other].player != player
            && cx.turns().active() != Some(player);
        let seems_farther =
            is_reacting.then(|| self.game.apparent(cx, Inches(0), Party::unit(other), view.own));
        let inches = inches - seems_farther.map_or(0, Inches::rounded_up);
        self.is_within(cx, unit, other, inches).unwrap_or_else(|| {
            let unknown = |cx: &mut Cx| {
                // Whoever declares a reaction or an ability has measured for it.
                if self.attack.is_none() && cx.names_a_use() {
                    cx.forks().trust();
                    return 1;
                }
                cx.faults().hint("add `range:` with the distance in inches");
                let target = self.attack.map_or(other, |attack| attack.victim);
                let why = say!("{} hangs on the range to {}", view.rule.printed, target);
                cx.forks().unstated(2, view.rule.id, why)
            };
            cx.forks().once(("within", unit.min(other), unit.max(other), inches), unknown) == 1
        })
    }

    /// Players round a distance up, so within the last inch either answer is legal.
    pub(crate) fn is_nearer_than(&self, cx: &mut Cx, inches: i32, view: &View) -> bool {
        let gap = view.other.and_then(|other| self.gap(cx, view.own.unit, other.unit));
        match gap.filter(|gap| gap.inches.rounded_up() == inches) {
            Some(gap) if gap.is_measured || gap.inches < Inches::whole(inches) => {
                cx.forks().once(("nearer", view.own.unit, inches), |cx| cx.forks().option(2)) == 0
            }
            _ => self.is_near_the_other(cx, inches - 1, view),
        }
    }

    /// The enemy units that are on the table and can be charged, or were before they fought.
    pub(crate) fn enemies(&self, cx: &mut Cx, unit: UnitId) -> Vec<UnitId> {
        let (muster, game) = (cx.muster, self.game);
        let is_about = |&other: &UnitId| {
            muster[other].player != muster[unit].player
                && !game[other].can_be(Is::FLYER)
                && (self.is_on_the_table(cx, other) || cx.is(game[other].turn.step))
        };
        muster.units().filter(is_about).collect()
    }

    pub(crate) fn is_near_an_enemy(
        &self,
        cx: &mut Cx,
        inches: i32,
        view: &View,
        counts: impl Fn(&mut Cx, UnitId) -> bool,
    ) -> bool {
        let (unit, mut unknown) = (view.own.unit, Vec::new());
        for enemy in self.enemies(cx, unit) {
            if !counts(cx, enemy) {
                continue;
            }
            // One that has fought is no longer where it was when charges were declared.
            let has_fought =
                cx.is(self.game[enemy].turn.step) || cx.is(self.game[enemy].turn.outcome);
            match (!has_fought).then(|| self.is_within(cx, enemy, unit, inches)).flatten() {
                Some(true) => return true,
                Some(false) => {}
                None => unknown.push(enemy),
            }
        }
        unknown.into_iter().any(|enemy| cx.rules().is_nearby(enemy, unit, view.rule))
    }

    /// The unit that the other has shot at this turn, on its own line or on a leader's.
    fn victim(&self, cx: &mut Cx, view: &View) -> Option<UnitId> {
        let band = self.game.band(cx, view.other?.unit);
        band.into_iter().find_map(|member| UnitId::from_stored(cx.get(self.game[member].turn.shot)))
    }

    pub(crate) fn answers_for_an_ally(&self, cx: &mut Cx, view: &View) -> bool {
        self.victim(cx, view).is_some_and(|victim| {
            let band = self.game.band_when_struck(cx, victim);
            band.into_iter().any(|member| !cx.muster.are_of_one_faction(view.own.unit, member))
        })
    }

    pub(crate) fn is_near_the_victim(&self, cx: &mut Cx, inches: i32, view: &View) -> bool {
        let (unit, Some(victim)) = (view.own.unit, self.victim(cx, view)) else { return false };
        match self.game.measured(cx, unit, victim).filter(|_| cx.survives(victim)) {
            Some(gap) => !gap.is_over(cx, inches),
            None if cx.facts().mentions(&WITHIN) => cx.rules().is_nearby(victim, unit, view.rule),
            None => {
                cx.forks().trust();
                true
            }
        }
    }

    pub(crate) fn is_the_nearest_enemy(&self, cx: &mut Cx, view: &View) -> bool {
        let Some(seeker) = view.other.map(|other| other.unit) else { return false };
        let Some(own) = self.game.measured(cx, seeker, view.own.unit) else {
            cx.forks().trust();
            return true;
        };
        let slack = 2 * cx.muster.tolerance().0;
        self.enemies(cx, seeker).into_iter().all(|enemy| {
            self.game
                .measured(cx, seeker, enemy)
                .is_none_or(|gap| gap.inches.0 + slack >= own.inches.0)
        })
    }

    pub(crate) fn is_out_of_sight(&self, cx: &mut Cx, view: &View) -> bool {
        if let Some(attack) = self.attack {
            return attack.shot.out_of_sight;
        }
        let Some(other) = view.other else { return false };
        let pair = [view.own.unit, other.unit].map(|unit| self.game.host_before(cx, unit));
        let is_denied = cx.facts().number(SIGHT.by(view.rule.id).anywhere()) == Some(0);
        pair[0] != pair[1]
            && (is_denied && self.is_stated_of(cx, pair)
                || self.game.is_surely_hidden(cx, pair[0], pair[1]))
    }

    /// A log needn't give a cover save that nobody takes, so its silence shows nothing.
    pub(crate) fn is_mostly_in_cover(&self, cx: &mut Cx, view: &View) -> bool {
        let (muster, unit) = (cx.muster, view.own.unit);
        let ask = COVER.by(view.rule.id).about(unit, true).anywhere();
        if let Some(save) = cx.facts().number(ask) {
            return save < NONE;
        }
        if let Some(models) =
            self.game.whereabouts(cx, unit).filter(|_| !muster.terrain().is_empty())
        {
            let cover = || muster.terrain().iter().filter(|piece| cover_of(piece) < NONE);
            let covered = models.iter().filter(|model| {
                cover().any(|piece| piece.outline.gap(model) <= muster.tolerance().0)
            });
            return 2 * covered.count() > models.len();
        }
        let unknown = |cx: &mut Cx| {
            cx.faults().hint("add `cover:` with the unit's cover save");
            cx.forks().unstated(
                2,
                view.rule.id,
                say!("{} hangs on whether {} is in cover", view.rule.printed, unit),
            )
        };
        cx.forks().once(("in cover", unit), unknown) == 0
    }

    pub(crate) fn has_picked_out(&self, cx: &mut Cx, view: &View) -> bool {
        let Some(other) = view.other else { return false };
        let [unit, other] = [view.own.unit, other.unit].map(|unit| self.game.host_before(cx, unit));
        let Some(picked) = self.game[unit].picked else { return false };
        let unlogged = |cx: &mut Cx| {
            let why = say!(
                "this fits only if {} used {} on {}, which the log doesn't say",
                unit,
                view.rule.printed,
                other
            );
            cx.forks().suppose_if_partial(2, view.rule.id, why)
        };
        cx.is(picked.cell(other.index())) || cx.forks().once(("picked", unit, other), unlogged) == 1
    }

    /// Whether a cell that holds an Initiative step, plus 1, holds that of the blows being struck.
    pub(crate) fn is_at_the_step(&self, cx: &mut Cx, cell: Cell) -> bool {
        let blows = self.attack.filter(|_| self.occasion == Some(Occasion::Melee));
        blows.is_some_and(|attack| {
            let (step, shot) = (cx.get(cell) - 1, attack.shot);
            step > 0 && self.game.slowed(cx, shot.unit, shot.stats.initiative) == Some(step)
        })
    }
}
