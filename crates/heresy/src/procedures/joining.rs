//! Leaders who join units. A leader keeps its own name in the log, and is part of its host's band.

use provost_engine::{Cx, Flow, Party, UnitId, say};
use smallvec::SmallVec;

use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::{JOINING, STATUSES};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

/// A unit, and then the leaders that have joined it.
pub type Band = SmallVec<[UnitId; 3]>;

/// Whether a unit's side has one of another faction.
pub fn is_an_ally(muster: &provost_engine::Muster, unit: UnitId) -> bool {
    let mut friends = muster.units().filter(|&other| muster[other].player == muster[unit].player);
    friends.any(|friend| !muster.are_of_one_faction(unit, friend))
}

impl Heresy {
    /// The unit that this one has joined, while that has models; otherwise this one.
    #[inline]
    pub(crate) fn host(&self, cx: &mut Cx, unit: UnitId) -> UnitId {
        self.joined_to(cx, unit).filter(|&host| cx.survives(host)).unwrap_or(unit)
    }

    /// As [`Heresy::host`], when the action began.
    #[inline]
    pub(crate) fn host_before(&self, cx: &mut Cx, unit: UnitId) -> UnitId {
        self.joined_to(cx, unit).filter(|&host| cx.alive_before(host) > 0).unwrap_or(unit)
    }

    #[inline]
    fn joined_to(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        UnitId::from_stored(cx.get(self[unit].joined?)).filter(|&host| host != unit)
    }

    pub(crate) fn band(&self, cx: &mut Cx, unit: UnitId) -> Band {
        let host = self.host_before(cx, unit);
        self.band_of_host(cx, host)
    }

    pub(crate) fn band_of_host(&self, cx: &mut Cx, host: UnitId) -> Band {
        let mut band = Band::from_buf_and_len([host; 3], 1);
        for &(leader, cell) in cx.joiners() {
            if cx.get(cell) == host.stored() && leader != host && cx.alive_before(leader) > 0 {
                band.push(leader);
            }
        }
        band
    }

    /// A unit's band, with any part of it that the last attack or Initiative step wiped out.
    pub(crate) fn band_when_struck(&self, cx: &mut Cx, unit: UnitId) -> Band {
        let (mut band, host) = (self.band(cx, unit), self.joined_to(cx, unit).unwrap_or(unit));
        let last_blow = |cx: &mut Cx, unit: UnitId| {
            [self[unit].turn.attacked_by, self[unit].turn.struck_at].map(|cell| cx.get(cell))
        };
        for other in self.fallen_leaders(cx, host).into_iter().chain([host]) {
            if !band.contains(&other) && last_blow(cx, other) == last_blow(cx, unit) {
                band.push(other);
            }
        }
        band
    }

    /// The leaders who died while they were part of a unit.
    pub(super) fn fallen_leaders(&self, cx: &mut Cx, host: UnitId) -> Band {
        let has_fallen = |&leader: &UnitId| {
            self.joined_to(cx, leader) == Some(host) && cx.alive_before(leader) == 0
        };
        self.joiners.iter().copied().filter(has_fallen).collect()
    }

    pub(crate) fn is_joined_by_an_ally(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.has_allies && {
            let band = self.band(cx, unit);
            let differs =
                |one: UnitId| band.iter().any(|&other| !cx.muster.are_of_one_faction(one, other));
            band.iter().copied().any(differs)
        }
    }

    /// The number of living models in a unit and its leaders.
    pub(crate) fn band_size(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        self.band(cx, unit).iter().map(|&member| cx.alive(member)).sum()
    }

    /// Whether a unit and its leaders are all dead.
    #[inline]
    pub(crate) fn is_wiped_out(&self, cx: &mut Cx, unit: UnitId) -> bool {
        // A search has to meet the band's doubts here.
        (cx.is_searching() || cx.alive(unit) == 0) && self.band_size(cx, unit) == 0
    }

    /// The part of a unit's band that is still alive to take a check.
    pub(crate) fn survivor(&self, cx: &mut Cx, unit: UnitId) -> UnitId {
        self.band(cx, unit).into_iter().find(|&member| cx.survives(member)).unwrap_or(unit)
    }

    /// In a partial log, a leader who is said to be hurt by an attack on a unit may have joined it.
    pub(crate) fn suppose_joined(&self, cx: &mut Cx, host: UnitId) {
        if cx.is_complete() || !cx.is_searching() {
            return;
        }
        for &leader in self.joiners.iter().filter(|&&leader| leader != host) {
            let is_friend = cx.muster[leader].player == cx.muster[host].player;
            let Some(cell) = self[leader].joined.filter(|_| is_friend) else { continue };
            let is_joined = cx.get(cell) == host.stored();
            // A leader who isn't mentioned may have been there too, and made every save.
            let why = say!(
                "this fits only if {} joined or left {}, which the log doesn't say",
                leader,
                host
            );
            if (is_joined || cx.claims_wounds_of(leader) || cx.facts().names_model_of(leader))
                && cx.forks().suppose(2, JOINING, why) == 1
            {
                cx.suppose_was(cell, if is_joined { 0 } else { host.stored() });
            }
        }
    }

    /// In a partial log, a leader who acts in his own name may have left his unit.
    pub(crate) fn suppose_left(&self, cx: &mut Cx, leader: UnitId) {
        let why = say!("this fits only if {} left his unit, which the log doesn't say", leader);
        if let Some(cell) = self[leader].joined
            && !cx.is_complete()
            && cx.is(cell)
            && cx.forks().suppose(2, JOINING, why) == 1
        {
            cx.suppose_was(cell, 0);
        }
    }

    /// An attack that names a leader falls on his unit only on a branch where he hasn't left it.
    pub(crate) fn still_leads(&self, cx: &mut Cx, named: UnitId, target: UnitId) -> Flow {
        let has_left = named != target && self.joined_to(cx, named) != Some(target);
        if has_left { Err(cx.impossible()) } else { Ok(()) }
    }

    pub(crate) fn join(&self, cx: &mut Cx, leader: UnitId, host: UnitId) -> Flow {
        self.begin_regrouping(cx, leader)?;
        self.on_the_table(cx, host, JOINING)?;
        if cx.muster[host].player != cx.muster[leader].player || host == leader {
            cx.faults()
                .foul(JOINING, say!("{} can join only another unit of its own side", leader))?;
            return Err(cx.halt());
        }
        let Some(cell) = self[leader].joined else {
            cx.faults()
                .breach(JOINING, say!("only Command, Specialist and Paragon models join units"))?;
            return Err(cx.halt());
        };
        if self.any(cx, host, Is::VEHICLE) {
            cx.faults().breach(JOINING, say!("{} is a vehicle, which nobody joins", host))?;
        }
        let (own, theirs) =
            (Party::unit(leader).when(Moment::Joining), Party::unit(host).when(Moment::Joined));
        self.forbid(cx, Value::Join, own, Some(theirs), "join that unit")?;
        if !self.any(cx, host, Is::VEHICLE)
            && !self.are_of_one_type(cx, leader, host)
            && cx.rules().given(Value::Join, &self.context().of(own).against(theirs)).is_none()
        {
            cx.faults().breach(
                JOINING,
                say!("{} and {} differ in type, and no rule lets them join", leader, host),
            )?;
        }
        // Joining would spare him the fall back that he owes.
        if self.has(cx, leader, Status::Routed) {
            cx.faults().gap(STATUSES, say!("{} is routed and has to fall back", leader))?;
        }
        let host = self.host(cx, host);
        cx.reset(cell, host.stored());
        cx.working().step(JOINING, say!("{} is now part of {}", leader, host));
        Ok(())
    }

    /// Paragons and Infantry mix as if they were.
    fn are_of_one_type(&self, cx: &mut Cx, leader: UnitId, host: UnitId) -> bool {
        let on_foot = Is::INFANTRY.or(Is::PARAGON);
        let mut types = Is::TYPES.iter().map(|kind| kind.1).chain([on_foot]);
        types.any(|is| self.all(cx, leader, is) && self.all(cx, host, is))
    }

    pub(crate) fn leave(&self, cx: &mut Cx, leader: UnitId) -> Flow {
        self.begin_regrouping(cx, leader)?;
        if self.joined_to(cx, leader).is_none() {
            cx.faults().gap(JOINING, say!("{} hasn't joined a unit", leader))?;
        }
        self[leader].joined.into_iter().for_each(|cell| cx.reset(cell, 0));
        cx.working().step(JOINING, say!("{} is a unit of its own", leader));
        Ok(())
    }

    fn begin_regrouping(&self, cx: &mut Cx, leader: UnitId) -> Flow {
        self.own_turn(cx, leader)?;
        self.enter(cx, Phase::Move)?;
        self.on_the_table(cx, leader, JOINING)?;
        self.out_of_combat(cx, leader, JOINING)
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    const LED: &str = "unit lord: bo, 1 centurion with bolter\nunit four: bo, 4 legionary with bolter\nstate lord joined four";
    const KRAK: &str = "R 24, FP 1, RS 6, AP 3, D 1";

    #[test]
    fn a_leader_may_take_the_units_wounds_on_his_own_save() {
        shot(
            KRAK,
            LED,
            "four",
            "hit: 3 3\nwound: 2 2\nallocate: lord\nsave: 2 1\n=> lord took 1, four lost 0",
        );
        shot(KRAK, LED, "lord", "hit: 3 1\nwound: 2\n=> four lost 1, lord took 0");
    }

    #[test]
    fn a_count_of_saves_will_do_while_he_takes_none_of_them() {
        let (bolter, dice) =
            ("R 24, FP 2, RS 4, AP 5, D 1", "hit: 4 of 4\nwound: 3 of 4\nsave: 1 failed of 3");
        shot(bolter, LED, "four", &format!("{dice}\n=> four lost 1"));
    }

    #[test]
    fn he_counts_towards_the_quarter_and_lends_his_leadership() {
        shot(KRAK, LED, "four", "hit: 3 1\nwound: 2\n=> four lost 1\nturn 2 bo");
        let check = "check four routed\nroll: 9\n=> four not routed";
        shot(KRAK, LED, "four", &format!("hit: 3 3\nwound: 2 2\n=> four lost 2\n{check}"));
        let check = "check four routed\nroll: 10\n=> four routed, lord routed";
        shot(KRAK, LED, "four", &format!("hit: 3 3\nwound: 2 2\n=> four lost 2\n{check}"));
    }

    #[test]
    fn he_shoots_at_his_units_target_until_he_leaves() {
        let enemies =
            format!("unit one: ada, 5 legionary\nunit two: ada, 5 legionary\n{LED}\nturn 1 bo");
        let (first, second) =
            ("shoot four at one with bolter\nhit: 0 of 8", "shoot lord at two with bolter");
        check(&format!("{enemies}\n{first}\n{second}  # breach\nhit: 1 1"));
        check(&format!("{enemies}\nleave lord\n{first}\n{second}\nhit: 1 1"));
    }

    #[test]
    fn a_routed_leader_falls_back_and_joins_nobody() {
        check(
            "unit lord: bo, 1 centurion\nstate lord routed\nturn 2 bo
             join lord to guard  # breach: heresy.statuses",
        );
    }

    #[test]
    fn a_leader_joins_its_own_type_and_a_paragon_joins_infantry() {
        for (own, theirs, mark) in [
            ("Infantry (Command)", "Walker", "# breach: heresy.joining"),
            ("Infantry (Command)", "Cavalry", "# breach: heresy.joining"),
            ("Paragon", "Cavalry", "# breach: heresy.joining"),
            ("Cavalry (Command)", "Cavalry", ""),
            ("Paragon", "Infantry", ""),
            ("Infantry (Command)", "Paragon", ""),
        ] {
            check(&format!(
                "model chief: {own}, M 7, W 3\nmodel other: {theirs}, M 7, W 3
                 unit lord: bo, 1 chief\nunit others: bo, 1 other
                 turn 1 bo\njoin lord to others {mark}"
            ));
        }
    }

    #[test]
    fn only_leaders_join_and_only_their_own_infantry() {
        check("unit lord: bo, 1 centurion\nturn 1 bo\njoin lord to guard\n=> lord joined guard");
        check("turn 1 bo\njoin tactical to guard  # breach: heresy.joining");
        check(
            "unit lord: bo, 1 centurion\nturn 1 bo\njoin lord to carrier  # breach: heresy.joining",
        );
    }
}
