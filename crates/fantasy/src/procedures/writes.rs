//! What an action may change once it is declared, the game's own bookkeeping included. All of it is
//! in doubt after an action that can't be worked out.

use super::turn::are_friends;
use provost_engine::{Cell, Cx, Key, UnitId};

use super::reform::is_tested;
use crate::Fantasy;
use crate::action::{Action, Attack};
use crate::core_rules::FORMATION;
use crate::keys::{self, COVERED, INTO, REDIRECT, THROUGH};
use crate::positions::template::Template;
use crate::vocabulary::{Deed, Value};

/// A list of cells in the making. It reads the table without opening any doubt.
struct Writes<'w, 'c> {
    game: &'w Fantasy,
    cx: &'w Cx<'c>,
    cells: Vec<Cell>,
}

impl Fantasy {
    pub(crate) fn writes_of(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        let mut writes = Writes { game: self, cx, cells: Vec::new() };
        writes.action(&action.of_hosts(|unit| self.likely_host(cx, unit)));
        self.joiners.iter().for_each(|&character| writes.claims_about(character));
        writes.cells
    }

    pub(crate) fn writes_of_harm(&self, cx: &Cx, unit: UnitId) -> Vec<Cell> {
        let mut writes = Writes { game: self, cx, cells: Vec::new() };
        writes.harm(self.likely_host(cx, unit));
        writes.cells
    }
}

impl Writes<'_, '_> {
    fn add(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.cells.extend(cells);
    }

    fn add_if(&mut self, applies: bool, cells: impl IntoIterator<Item = Cell>) {
        self.add(cells.into_iter().filter(|_| applies));
    }

    fn listed(&self, key: &'static Key) -> Vec<UnitId> {
        keys::units(self.cx, key, FORMATION)
    }

    fn mentions(&self, key: &'static Key) -> bool {
        self.cx.facts().mentions(key)
    }

    fn could_have(&self, unit: UnitId, value: Value) -> bool {
        self.game.could_have(self.cx, unit, value)
    }

    fn action(&mut self, action: &Action) {
        let game = self.game;
        match *action {
            Action::Deploy(_)
            | Action::Join(..)
            | Action::Leave(_)
            | Action::Use(..)
            | Action::Challenge { .. }
            | Action::Stupidity(_) => {}
            Action::March(unit, _) => self.spending(unit),
            Action::Arrive(unit, _) => {
                self.place(unit);
                self.spending(unit);
                self.add([game[unit].turn.moved]);
            }
            Action::Move(unit, _) => {
                if self.could_have(unit, Value::RandomMove) {
                    self.place(unit);
                }
                self.spending(unit);
                self.meetings(unit);
            }
            Action::Reform(unit) => self.reform(unit),
            Action::Rage(unit) => self.add([game[unit].turn.goaded]),
            Action::Animosity(unit) => {
                let turn = &game[unit].turn;
                self.harm(unit);
                self.add([turn.moved, turn.squabbling, turn.surging]);
            }
            Action::Flee(unit) => self.run(unit),
            Action::Charge(unit, target) => self.charge(unit, target),
            Action::Shoot(ref attack) => self.shot(attack),
            Action::Breathe(ref attack) => {
                self.attack(attack);
                self.bystanders(attack.unit);
            }
            Action::Fight(ref attack) | Action::Stomp(ref attack) | Action::Impact(ref attack) => {
                self.attack(attack);
                self.arms([attack.unit, attack.target]);
            }
            Action::Resolve(unit) => {
                for member in game.possible_combat(self.cx, unit) {
                    self.result(member);
                    if game.may_crumble(self.cx, member) {
                        self.harm(member);
                    }
                }
            }
            Action::Break(unit) | Action::Panic(unit) | Action::Morale(unit) => {
                self.flight(unit);
                let is_machine = game.is_machine(unit);
                self.add_if(is_machine, [game[unit].silenced]);
                if is_machine
                    || game.may_crumble(self.cx, unit)
                    || self.cx.muster.could_do(Deed::Dies)
                {
                    self.wounds(unit);
                    let has_characters = self.band(unit).iter().any(|&member| {
                        game[member].first_with(|model| model.is_character).is_some()
                    });
                    self.add_if(
                        has_characters,
                        [game[unit].turn.owes_break, game[unit].turn.tested_break],
                    );
                }
            }
            Action::Pursue(unit, quarry) => {
                self.place(unit);
                if let Some(quarry) = quarry {
                    self.place(quarry);
                    self.harm(quarry);
                    self.add_if(self.mentions(&keys::FLEE), [game[quarry].turn.flight]);
                }
                self.meetings(unit);
                let (regiment, turn) = (&game[unit], &game[unit].turn);
                self.add_if(self.mentions(&INTO), [regiment.charges_on, turn.fought_twice]);
                self.add_if(self.mentions(&INTO), regiment.of_its_combat());
            }
            Action::Restrain(unit) => {
                self.place(unit);
                self.add([game[unit].turn.owes_pursuit, game[unit].turn.chase]);
            }
            Action::Rally(unit) => {
                let (regiment, turn) = (&game[unit], &game[unit].turn);
                self.place(unit);
                self.fleeing(unit);
                self.add_if(self.mentions(&keys::FRONTAGE), [regiment.frontage]);
                let may_feign = self.could_have(unit, Value::Feign);
                self.add_if(may_feign, [regiment.feigning, turn.moved, turn.regrouped]);
            }
            Action::Cast(ref targets) => {
                for &target in targets {
                    self.place(target);
                    self.add([self.cx.wounds(target).whole()]);
                }
            }
        }
    }

    /// What the outcome says of a character in a unit, and what follows from that.
    fn claims_about(&mut self, character: UnitId) {
        let (game, cx) = (self.game, self.cx);
        let Some(joined) = game[character].joined else { return };
        let outlives = cx.is_claimed(joined, 0) && cx.may_be_set(joined);
        for enemy in cx.muster.units() {
            let inherits =
                outlives && self.touching(game.likely_host(cx, character)).contains(&enemy);
            self.add_if(
                inherits || game.is_said_to_touch(cx, character, enemy),
                self.contact(character, enemy),
            );
        }
        if outlives {
            self.parting(character);
            for regiment in self.band(character).into_iter().map(|member| &game[member]) {
                self.add(
                    regiment.joined.into_iter().chain([regiment.fleeing, regiment.turn.owes_break]),
                );
            }
        }
    }

    /// A unit and those that may be with it.
    fn band(&self, unit: UnitId) -> Vec<UnitId> {
        self.cx.companions(unit).into_iter().chain([unit]).collect()
    }

    fn wounds(&mut self, unit: UnitId) {
        let cx = self.cx;
        self.add(self.band(unit).into_iter().map(|member| cx.wounds(member).whole()));
    }

    fn fleeing(&mut self, unit: UnitId) {
        let game = self.game;
        self.add(self.band(unit).into_iter().map(|member| game[member].fleeing));
    }

    /// What is left of a move matters only to a unit that can reform with it.
    fn spending(&mut self, unit: UnitId) {
        self.add_if(self.could_have(unit, Value::ReformCost), [self.game[unit].turn.spent]);
    }

    /// Where a unit stands, and the nerve of the friends that it runs through.
    fn place(&mut self, unit: UnitId) {
        for friend in keys::listed(self.cx, THROUGH.by(FORMATION).about(unit, true)) {
            let turn = &self.game[friend].turn;
            self.add([turn.may_panic, turn.owes_panic]);
        }
        self.add(self.cx.placed_cell(unit));
    }

    fn run(&mut self, unit: UnitId) {
        self.place(unit);
        self.add([self.game[unit].turn.flight]);
        let crossed = keys::listed(self.cx, THROUGH.by(FORMATION).about(unit, true));
        if self.mentions(&keys::EDGE)
            || crossed.iter().any(|&other| !are_friends(self.cx, unit, other))
        {
            self.wounds(unit);
        }
    }

    fn flight(&mut self, unit: UnitId) {
        let regiment = &self.game[unit];
        self.run(unit);
        self.parting(unit);
        self.fleeing(unit);
        self.add([regiment.turn.began_flight]);
        self.add_if(self.could_have(unit, Value::Feign), [regiment.feigning]);
    }

    /// One that is wiped out leaves its combat, unless the claims say what is left of it.
    fn harm(&mut self, unit: UnitId) {
        let unit = self.game.likely_host(self.cx, unit);
        let (cx, turn) = (self.cx, &self.game[unit].turn);
        self.wounds(unit);
        self.add([turn.suffered, turn.losses, turn.may_panic]);
        self.add_if(cx.muster.could_do(Deed::Panics), [turn.owes_panic]);
        self.add_if(cx.muster.could_change(Value::Scorches), [turn.scorched]);
        let is_untold = cx.may_be_set(turn.step) && !cx.claims_wounds_of(unit);
        self.add_if(is_untold, [turn.fell.whole()]);
        self.add_if(is_untold, self.game[unit].slayers.map(|row| row.whole()));
        if !cx.claims_survivors_of(unit) {
            self.parting(unit);
        }
    }

    /// Doubt about contact is doubt on both sides of it.
    fn contact(&self, one: UnitId, other: UnitId) -> [Cell; 2] {
        [(one, other), (other, one)].map(|(own, enemy)| self.game[own].engaged.cell(enemy.index()))
    }

    /// Each side is believed apart, so leaving a combat may clear one that the other denies. A
    /// former opponent counts as one in contact does, so this doubt covers that too.
    fn parting(&mut self, unit: UnitId) {
        let cx = self.cx;
        for member in self.band(unit) {
            for other in cx.muster.units() {
                self.add(
                    self.contact(member, other).into_iter().filter(|&cell| cx.may_be_set(cell)),
                );
            }
        }
    }

    fn engaging(&mut self, unit: UnitId, enemy: UnitId) {
        let (own, theirs) = (&self.game[unit], &self.game[enemy]);
        self.add(self.contact(unit, enemy));

        self.add([own.turn.charged, own.bout, theirs.bout]);
        self.arms([unit, enemy]);
        self.add_if(self.mentions(&keys::SIDE), [own.sides.whole()]);
    }

    /// The weapons that two units have chosen.
    fn arms(&mut self, units: [UnitId; 2]) {
        let game = self.game;
        for unit in units {
            self.add(self.band(unit).into_iter().flat_map(|member| game[member].kept_arms()));
        }
    }

    /// The enemies that a move runs into.
    fn meetings(&mut self, unit: UnitId) {
        for named in self.listed(&INTO) {
            let met = self.game.likely_host(self.cx, named);
            self.engaging(unit, met);
            if self.cx.may_be_set(self.game[met].fleeing) {
                self.harm(met);
            }
        }
    }

    fn charge(&mut self, unit: UnitId, first: UnitId) {
        let (game, cx, last) = (self.game, self.cx, &self.game.last_charge);
        let (turn, targets) = (&game[unit].turn, [self.listed(&REDIRECT), vec![first]].concat());
        self.place(unit);
        self.meetings(unit);
        self.add([last.sudden]);
        self.add_if(targets.len() > 1, [last.target]);
        self.add_if(self.mentions(&keys::RANGE), [last.nearest]);
        for target in targets {
            let (theirs, reacts) = (&game[target], self.mentions(&keys::REACTION));
            self.place(target);
            self.engaging(unit, target);
            self.add_if(self.could_have(target, Value::Terror), [turn.moved, turn.balked]);
            let may_counter = reacts || self.could_have(target, Value::CounterTest);
            self.add_if(may_counter, [theirs.turn.charged, theirs.turn.reacted]);
            // Only a flight hurts the target, and a partial log may leave out its start.
            let may_flee = reacts
                || self.mentions(&keys::FLEE)
                || self.mentions(&keys::TERROR)
                || cx.claims_wounds_of(target)
                || self.could_have(unit, Value::Terror)
                || cx.may_be_set(theirs.fleeing);
            if may_flee {
                self.flight(target);
                self.wounds(target);
                self.add([theirs.turn.may_panic, turn.may_reform]);
                self.add(last.flight_dice);
                self.add_if(game.is_machine(target), [theirs.silenced]);
            }
        }
    }

    /// The enemies that may be in contact with a unit.
    fn touching(&self, unit: UnitId) -> Vec<UnitId> {
        let is_touching = |&other: &UnitId| {
            self.contact(unit, other).iter().all(|&cell| self.cx.may_be_set(cell))
        };
        self.cx.muster.units().filter(is_touching).collect()
    }

    fn reform(&mut self, unit: UnitId) {
        let (game, cx, enemies) = (self.game, self.cx, self.touching(unit));
        let turn = &game[unit].turn;
        let has_fought = cx.may_be_set(turn.step) || cx.may_be_set(turn.decided);
        if is_tested(cx) || has_fought || !enemies.is_empty() {
            self.place(unit);
        }
        self.add([game[unit].frontage]);
        for enemy in enemies {
            let side = game[enemy].sides.cell(unit.index());
            self.add_if(cx.may_be_set(side), [side]);
        }
        if has_fought && (cx.peek(turn.decided) == 0 || !cx.is_certain(turn.decided)) {
            game.possible_combat(cx, unit).into_iter().for_each(|member| self.result(member));
        }
    }

    fn result(&mut self, unit: UnitId) {
        let turn = &self.game[unit].turn;
        self.add([
            turn.decided,
            turn.total,
            turn.beaten,
            turn.won,
            turn.steadfast,
            turn.owes_break,
        ]);
    }

    fn attack(&mut self, attack: &Attack) {
        let (cx, own) = (self.cx, &self.game[attack.unit]);
        self.add([own.turn.inflicted]);
        self.add_if(
            cx.may_be_set(self.game[attack.model.map_or(attack.unit, |model| model.unit)].duellist),
            [own.turn.overkill],
        );
        let under = Template::logged(cx, FORMATION).map_or(Vec::new(), |flame| flame.near(cx));
        let under = under.into_iter().filter(|&unit| unit != attack.unit);
        for unit in cx.facts().units_under(&COVERED).chain(under).chain([attack.target]) {
            self.harm(unit);
        }
    }

    fn bystanders(&mut self, attacker: UnitId) {
        let others = self.cx.facts().bystanders().filter(|&unit| unit != attacker);
        others.for_each(|unit| self.harm(unit));
    }

    fn shot(&mut self, attack: &Attack) {
        self.attack(attack);
        self.bystanders(attack.unit);
        if self.game.may_backfire(self.cx, attack.unit) {
            self.harm(attack.unit);
            self.add([self.game[attack.unit].silenced]);
        }
        let guards =
            if self.mentions(&keys::LOOK_OUT) { self.listed(&keys::NEAR) } else { Vec::new() };
        let at_risk = if attack.is_reaction { Vec::new() } else { self.touching(attack.target) };
        let others = guards.into_iter().chain(at_risk).filter(|&unit| unit != attack.unit);
        others.for_each(|unit| self.harm(unit));
    }
}
