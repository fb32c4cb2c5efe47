//! Step 3 of an attack: which models fire which weapons.

use provost_engine::{
    Arg, Changes, Cx, FamilyId, Flow, Held, ModelId, Party, Row, UnitId, WeaponId, say,
};
use smallvec::SmallVec;

use crate::Heresy;
use crate::action::{FireLine, Occasion};
use crate::core_rules::WEAPONS;
use crate::model::Is;
use crate::vocabulary::Value;
use crate::witness::Context;

/// Some of one model's weapons of one profile, on one `fire:` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Firer {
    pub line: usize,
    pub model: usize,
    pub weapon: WeaponId,
    pub count: i32,
}

pub type Firers = SmallVec<[Firer; 24]>;

/// Why a model can't fire one more of a weapon.
#[derive(Clone, Copy, Debug)]
enum Bar {
    NoneLeft,
    Spent(Held),
    Profiles(Option<Held>),
    Weapons(Option<Held>),
}

/// The picking of one attack's weapons.
pub struct Picker<'a> {
    pub game: &'a Heresy,
    pub unit: UnitId,
    pub occasion: Occasion,
    /// The row that says which models may fire.
    pub standing: Row,
    pub picked: Firers,
}

impl Picker<'_> {
    /// Gives a line's weapons to models that may fire them. Which models is the player's choice.
    pub fn pick(&mut self, cx: &mut Cx, index: usize, line: &FireLine) -> Flow {
        let (unit, first) = (self.unit, line.weapon.profiles[0]);
        if !line.weapon.carried {
            cx.faults().breach_at(line.weapon.place, WEAPONS, say!("{} has no {}", unit, first))?;
            return Err(cx.halt());
        }
        let mut places = self.places(cx, line);
        if let Some(targets) = self.game.whereabouts(cx, line.target).filter(|it| !it.is_empty()) {
            let all = places.clone();
            let (context, [own, theirs]) = (
                Context { occasion: Some(self.occasion), ..self.game.context() },
                self.occasion.moments(),
            );
            places.retain(|&mut (index, weapon)| {
                let model = ModelId { unit, index };
                let aim = context
                    .of(Party::model(cx.muster, model).with(weapon).during(own))
                    .against(Party::unit(line.target).during(theirs));
                !self.game.is_out_of_reach(cx, model, weapon, &aim, &targets)
            });
            let able = places
                .iter()
                .map(|&(model, weapon)| self.own(cx, model, weapon).max(1))
                .fold(0, i32::saturating_add);
            if places.len() < all.len() && line.count.unwrap_or(1) > able {
                let say =
                    say!("only {} of {}'s {} can reach and see {}", able, unit, first, line.target);
                cx.faults().breach_at(line.weapon.place, crate::core_rules::SHOOTING, say)?;
                places = all;
            }
        }
        let shared = line.weapon.profiles.iter().map(|&it| self.shared(cx, it)).sum::<i32>();
        let own = places
            .iter()
            .map(|&(model, weapon)| self.own(cx, model, weapon))
            .fold(0, i32::saturating_add);
        let carried = if places.is_empty() { 0 } else { own.saturating_add(shared) };
        if carried == 0 || line.count > Some(carried) {
            let say = say!("{} has {} {} left to fire", unit, carried, first);
            cx.faults().breach_at(line.weapon.place, WEAPONS, say)?;
            if carried == 0 {
                return Err(cx.halt());
            }
        }
        let wanted = line.count.unwrap_or(carried);
        if wanted as usize > MOST_WEAPONS {
            let say = say!("{} weapons are past the limit of 2000 dice in a pool", wanted);
            return Err(cx.faults().reject(line.weapon.place, WEAPONS, say));
        }
        let (start, all) = (self.picked.len(), wanted >= own.saturating_add(shared) && shared == 0);
        let (mut from, mut fired, mut bar) = (0, 0, Bar::NoneLeft);
        if start == 0 && (all || !cx.is_searching()) && self.is_one_each(cx, line, own, &places) {
            for &(model, weapon) in places.iter().take(wanted as usize) {
                self.picked.push(Firer { line: index, model, weapon, count: 1 });
                (from, fired) = (fired as usize, fired + 1);
            }
        }
        while fired < wanted {
            let mut able: SmallVec<[usize; 8]> = SmallVec::new();
            for (at, &(model, weapon)) in places.iter().enumerate().skip(from) {
                match self.bar(cx, model, weapon) {
                    Some(Bar::NoneLeft) => {}
                    Some(other) => bar = other,
                    None if able.iter().any(|&it| self.same(cx, places[it], (model, weapon))) => {}
                    None => able.push(at),
                }
                if !able.is_empty() && (all || !cx.is_searching()) {
                    break;
                }
            }
            let Some(&at) = able.get(cx.forks().option(able.len())) else { break };
            self.add(index, places[at]);
            (from, fired) = (at, fired + 1);
        }
        // With no number, the line means those that aren't spent, as long as there are some.
        if fired < wanted && (line.count.is_some() || fired == 0 || !matches!(bar, Bar::Spent(_))) {
            if wanted <= carried {
                self.fault(cx, line, bar)?;
            }
            places.sort_by_key(|place| self.picked[start..].iter().any(|it| it.model == place.0));
            places
                .iter()
                .cycle()
                .take((wanted - fired) as usize)
                .for_each(|&it| self.add(index, it));
        }
        Ok(())
    }

    /// Traces the rules that let models fire more than one thing, and spends limited weapons.
    pub fn commit(&self, cx: &mut Cx) {
        let busy = |it: &&Firer| {
            it.count > 1 || self.picked.iter().filter(|other| other.model == it.model).count() > 1
        };
        let may_be_busy = self.picked.iter().any(|it| it.count > 1 || it.line > 0);
        if let Some(firer) = may_be_busy.then(|| self.picked.iter().find(busy)).flatten() {
            self.overreach(cx, firer.model, None, true);
        }
        for &(weapon, row) in &self.game[self.unit].uses {
            let mut fired = self.picked.iter().filter(|firer| firer.weapon == weapon).peekable();
            if let Some((held, _)) =
                fired.peek().and_then(|firer| self.limit(cx, firer.model, weapon))
            {
                cx.working().fired(held.id, say!("{}: {} spends a use", held.printed, weapon));
            }
            for firer in fired {
                let holder = self.holder(cx, firer.model, weapon);
                cx.add(row.cell(holder), firer.count);
            }
        }
    }

    /// How many models fire a weapon of that name, in any group.
    pub fn wielders(&self, cx: &Cx, weapon: Option<WeaponId>) -> i32 {
        let name = |weapon: WeaponId| &cx.muster[weapon].profile.printed;
        let alike = self.picked.iter().filter(|firer| Some(name(firer.weapon)) == weapon.map(name));
        let mut models: Vec<usize> = alike.map(|firer| firer.model).collect();
        models.sort_unstable();
        models.dedup();
        models.len() as i32
    }

    /// The usual case, in which nothing can bar a model: each has one of the weapon, of unlimited use.
    fn is_one_each(
        &self,
        cx: &Cx,
        line: &FireLine,
        own: i32,
        places: &[(usize, WeaponId)],
    ) -> bool {
        let [weapon] = line.weapon.profiles[..] else { return false };
        own as usize == places.len() && self.shared(cx, weapon) == 0 && !self.is_limited(weapon)
    }

    /// Each standing model with each of the line's profiles that it could fire.
    fn places(&self, cx: &mut Cx, line: &FireLine) -> SmallVec<[(usize, WeaponId); 24]> {
        let standing: SmallVec<[i32; 32]> = SmallVec::from_slice(cx.row(self.standing));
        let mut places = SmallVec::new();
        for &weapon in &line.weapon.profiles {
            let shared = self.shared(cx, weapon) > 0;
            for (model, &wounds) in standing.iter().enumerate() {
                if wounds > 0 && (shared || self.own(cx, model, weapon) > 0) {
                    places.push((model, weapon));
                }
            }
        }
        places
    }

    #[inline]
    fn own(&self, cx: &Cx, model: usize, weapon: WeaponId) -> i32 {
        count_of(&cx.muster[self.unit].group(model).carries, cx.muster[weapon].family)
    }

    fn shared(&self, cx: &Cx, weapon: WeaponId) -> i32 {
        count_of(&cx.muster[self.unit].shared, cx.muster[weapon].family)
    }

    /// The uses of a weapon with no known bearer are kept on the unit's first model.
    fn holder(&self, cx: &Cx, model: usize, weapon: WeaponId) -> usize {
        if self.own(cx, model, weapon) > 0 { model } else { 0 }
    }

    fn add(&mut self, line: usize, (model, weapon): (usize, WeaponId)) {
        match self
            .picked
            .last_mut()
            .filter(|it| (it.line, it.model, it.weapon) == (line, model, weapon))
        {
            Some(firer) => firer.count += 1,
            None => self.picked.push(Firer { line, model, weapon, count: 1 }),
        }
    }

    /// Whether picking one or the other would come to the same.
    fn same(&self, cx: &mut Cx, one: (usize, WeaponId), other: (usize, WeaponId)) -> bool {
        let load = |model: usize| {
            self.picked.iter().filter(move |it| it.model == model).map(|it| (it.weapon, it.count))
        };
        let models = &cx.muster[self.unit].models;
        let is_limited = self.is_limited(one.1);
        one.1 == other.1
            && models[one.0] == models[other.0]
            && load(one.0).eq(load(other.0))
            && (!is_limited || cx.alike(self.unit, one.0, other.0))
    }

    fn is_limited(&self, weapon: WeaponId) -> bool {
        self.game[self.unit].uses.iter().any(|uses| uses.0 == weapon)
    }

    fn limit(&self, cx: &mut Cx, index: usize, weapon: WeaponId) -> Option<(Held, i32)> {
        self.game.limit(cx, ModelId { unit: self.unit, index }, weapon, self.occasion)
    }

    fn bar(&self, cx: &mut Cx, model: usize, weapon: WeaponId) -> Option<Bar> {
        let own = self.own(cx, model, weapon);
        let have = if own > 0 { own } else { self.shared(cx, weapon) };
        let counts = |it: &&Firer| it.weapon == weapon && (own == 0 || it.model == model);
        let firing: i32 = self.picked.iter().filter(counts).map(|it| it.count).sum();
        if firing >= have {
            return Some(Bar::NoneLeft);
        }
        if let Some(&(_, row)) = self.game[self.unit].uses.iter().find(|it| it.0 == weapon)
            && let Some((held, uses)) = self.limit(cx, model, weapon)
            && cx.get(row.cell(self.holder(cx, model, weapon))) + firing
                >= uses.saturating_mul(have)
        {
            return Some(Bar::Spent(held));
        }
        let is_busy = self.picked.iter().any(|it| it.model == model);
        is_busy.then(|| self.overreach(cx, model, Some(weapon), false)).flatten()
    }

    /// What forbids a model's weapons so far, and `more`, to be fired together.
    fn overreach(
        &self,
        cx: &mut Cx,
        model: usize,
        more: Option<WeaponId>,
        traced: bool,
    ) -> Option<Bar> {
        let mut load: SmallVec<[(WeaponId, i32); 4]> = SmallVec::new();
        let own = self.picked.iter().filter(|it| it.model == model).map(|it| (it.weapon, it.count));
        for (weapon, count) in own.chain(more.map(|weapon| (weapon, 1))) {
            match load.iter_mut().find(|it| it.0 == weapon) {
                Some(known) => known.1 += count,
                None => load.push((weapon, count)),
            }
        }
        load.sort_by_key(|&(weapon, _)| cx.muster[weapon].family);
        let (muster, id) = (cx.muster, ModelId { unit: self.unit, index: model });
        let mut weapons = 0;
        for profiles in load.chunk_by(|one, other| muster[one.0].family == muster[other.0].family) {
            let total: i32 = profiles.iter().map(|it| it.1).sum();
            let most = profiles.iter().map(|it| it.1).max().unwrap_or(0);
            let have = self.own(cx, model, profiles[0].0).max(1);
            let fewest = most.max((total + 1) / 2);
            let together = (Value::ProfilesFired, (total + have - 1) / have);
            weapons += match profiles.len() {
                1 => total,
                _ => match self.ask(cx, id, profiles, together, traced) {
                    Ok(()) => fewest,
                    Err(_) if total <= have => total,
                    Err(near) => return Some(Bar::Profiles(near)),
                },
            };
        }
        if weapons <= 1 || self.game.model(cx, id).is.meets(Is::VEHICLE.or(Is::WALKER)) {
            return None;
        }
        let several = (Value::WeaponsFired, weapons);
        self.ask(cx, id, &load, several, traced).err().map(Bar::Weapons)
    }

    /// Whether the rules let a model fire so many together, which has to hold for each weapon.
    /// If not, it gives any rule that came near.
    fn ask(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapons: &[(WeaponId, i32)],
        (value, count): (Value, i32),
        traced: bool,
    ) -> Result<(), Option<Held>> {
        let context = Context { occasion: Some(self.occasion), ..self.game.context() };
        let firer = Party::model(cx.muster, model).during(self.occasion.moments()[0]);
        let all: SmallVec<[Changes; 2]> = weapons
            .iter()
            .map(|weapon| cx.rules().changes(value, &context.of(firer.with(weapon.0))))
            .collect();
        if all.iter().any(|changes| changes.on(1) < count.max(2)) {
            return Err(all.iter().find_map(Changes::by));
        }
        for changes in all.iter().filter(|_| traced) {
            cx.rules().changed(changes, 1);
        }
        Ok(())
    }

    fn fault(&self, cx: &mut Cx, line: &FireLine, bar: Bar) -> Flow {
        let (unit, weapon) = (self.unit, Arg::Weapon(line.weapon.profiles[0]));
        let (near, say) = match bar {
            Bar::NoneLeft => {
                (None, say!("{} has already fired its {} in this attack", unit, weapon))
            }
            Bar::Spent(held) => {
                (Some(held), say!("{}'s {} is {} and has no use left", unit, weapon, held.printed))
            }
            Bar::Profiles(near) => {
                (near, say!("a model of {} would fire too many profiles of one weapon", unit))
            }
            Bar::Weapons(near) => {
                (near, say!("a model of {} would fire more weapons than it may", unit))
            }
        };
        if line.count.is_none() && matches!(bar, Bar::Weapons(_) | Bar::Profiles(_)) {
            cx.faults().hint("with no number, every such weapon in the unit fires; write `fire: 3 bolter` for fewer");
        }
        cx.faults().breach_at(line.weapon.place, near.map_or(WEAPONS, |held| held.id), say)
    }
}

impl Heresy {
    /// How often a model's weapon can be used in a battle, and by which rule.
    pub(super) fn limit(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: WeaponId,
        occasion: Occasion,
    ) -> Option<(Held, i32)> {
        let user = Party::model(cx.muster, model).with(weapon).during(occasion.moments()[0]);
        let changes = cx.rules().changes(Value::Uses, &self.context().of(user));
        Some((changes.by()?, changes.on(0)))
    }
}

const MOST_WEAPONS: usize = 2_000;

#[inline]
fn count_of(carried: &[(FamilyId, i32)], family: FamilyId) -> i32 {
    carried.iter().filter(|it| it.0 == family).map(|it| it.1).fold(0, i32::saturating_add)
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    const MIXED: &str = "
        weapon melta: R 12, FP 1, RS 8, AP 2, D 3
        unit mixed: ada, 2 legionary with bolter and melta, 2 legionary with bolter
        turn 1 ada";

    #[test]
    fn weapons_go_to_whichever_models_make_the_attack_legal() {
        check(&format!(
            "{MIXED}
             shoot mixed at tactical
               fire: 2 bolter
               hit: 1 1 2 2
               fire: 2 melta
               hit: 1 2"
        ));
    }

    #[test]
    fn no_model_fires_two_weapons() {
        check(&format!(
            "{MIXED}
             shoot mixed at tactical  # breach: heresy.weapons
               fire: 3 bolter
               hit: 1 1 2 2 1 1
               fire: 2 melta
               hit: 1 2"
        ));
    }

    #[test]
    fn a_unit_fires_only_what_it_carries() {
        check(&format!("{MIXED}\nshoot mixed at tactical with 3 melta  # breach\nhit: 1 1 1"));
        check(&format!("{MIXED}\nshoot mixed at tactical with krak  # breach\nhit: 1"));
    }

    #[test]
    fn walkers_and_vehicles_fire_everything() {
        check(
            "unit ancient: ada, 1 dreadnought with 2 bolter and krak
             turn 1 ada
             shoot ancient at tactical
               fire: bolter
               hit: 1 1 2 2
               fire: krak
               hit: 2",
        );
    }

    #[test]
    fn gear_with_no_known_bearer_takes_one_models_hands() {
        let unit = "unit pair: ada, 2 legionary with bolter, with 1 krak\nturn 1 ada";
        check(&format!(
            "{unit}\nshoot pair at tactical\nfire: krak\nhit: 1\nfire: 1 bolter\nhit: 1 2"
        ));
        check(&format!(
            "{unit}\nshoot pair at tactical  # breach\nfire: krak\nhit: 1\nfire: bolter\nhit: 1 2 1 2"
        ));
    }
}
