//! Resolving the rules on the set-up lines, and working out whom they can reach.

use super::{Muster, NameId, Profile, Rules, Unapplied};
use crate::lexicon::fold;
use crate::problem::{Place, Problem};
use crate::report::UnknownRule;
use crate::rule::{has_key, key, stem, unbracketed};
use crate::rules::limits::{COUNTER_CELLS, DIE_CLAUSES, RULES_IN_PLAY};
use crate::rules::tree::EffectKind;
use crate::rules::{Held, Mask, Masks, Placement, Rule, RuleKind, RuleRef};
use crate::schema::{Clause, Reach};

/// The names that a line answers to, as stems.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    /// Its types, sub-types and traits.
    pub traits: Vec<String>,
    pub rules: Vec<String>,
    pub printed: Vec<String>,
}

impl Muster {
    /// A rule as a line has it; or else, if this log can't apply it, how far it reaches.
    pub(super) fn hold(
        &mut self,
        rule: RuleRef,
        brackets: &str,
        printed: &str,
    ) -> Result<Held, Unapplied> {
        let (game, brackets, printed) = (self.ruleset.game, fold(brackets), self.intern(printed));
        let is_inert = !rule.body(game, 0).is_live();
        let revision = self.ruleset.revision_of(&rule).or(is_inert.then_some(0));
        let x = rule.takes.read(&brackets).or(is_inert.then_some(0));
        let has_room = self.rules.rules.len() <= RULES_IN_PLAY.most;
        let Some((revision, x)) = revision.zip(x).filter(|_| has_room) else {
            return Err(Unapplied { printed, id: Some(rule.id), clauses: rule.reach(game).into() });
        };
        let (id, text) = (rule.id, self.intern(&brackets));
        let held = Held { id, rule: self.rules.enter(game, rule, revision), x, text, printed };
        let variants = &mut self.rules.rules[usize::from(held.rule)].variants;
        if variants.len() < 16 && variants.iter().all(|known| known.variant() != held.variant()) {
            variants.push(held);
        }
        Ok(held)
    }

    fn hold_general(&mut self, rule: &Rule) -> Option<Held> {
        let rule = RuleRef::find(self.ruleset.game, &self.ruleset.house, rule.id)?;
        let name = rule.name.clone();
        self.hold(rule, "", &name).ok()
    }

    /// Puts in play the core rules that have clauses, and the mission.
    fn hold_for_everyone(&mut self) {
        let (game, house, vocabulary) =
            (self.ruleset.game, self.ruleset.house.clone(), self.vocabulary());
        let plain = |name: &str| key(name).trim_start_matches("the").to_owned();
        let named = self.meta("mission").map(|(name, _)| plain(name));
        let missions =
            house.general(RuleKind::Mission).chain(game.book().general(RuleKind::Mission));
        let mission = { missions }
            .find(|rule| rule.names.iter().any(|name| named.as_ref() == Some(&plain(name))));
        let mission = mission.map(|rule| house.get(rule.id).unwrap_or(rule));
        self.rules.fill_tables(vocabulary, &[], None);
        let core = game.book().general(RuleKind::Core);
        for rule in core.chain(mission).chain(house.general(RuleKind::Core)) {
            let body = rule.body(game, self.ruleset.revision_of(rule).unwrap_or(0));
            // A core rule that is replaced still gives the rows that the house rule doesn't.
            let is_replaced = !rule.is_house && house.get(rule.id).is_some();
            let is_wanted = body.is_live() || !body.unchecked.is_empty();
            let held = (is_wanted && !is_replaced).then(|| self.hold_general(rule)).flatten();
            self.rules.fill_tables(vocabulary, &body.cells, held.filter(|_| rule.is_house));
            self.rules
                .everyone
                .held
                .extend(held.filter(|_| !body.clauses.is_empty() || !body.unchecked.is_empty()));
            self.rules.mission =
                self.rules.mission.or(held.filter(|_| rule.kind == RuleKind::Mission));
        }
    }

    /// Puts in play every rule that those in play grant, and finds those that they alter.
    fn follow_mentions(&mut self) {
        let mut next = 0;
        while let Some(played) = self.rules.rules.get(next) {
            let (rule, revision) = (played.rule.clone(), played.revision);
            for mention in &rule.body(self.ruleset.game, revision).mentions {
                let name = key(&mention.name);
                let other = self
                    .ruleset
                    .special(&name, None)
                    .filter(|_| mention.is_granted && !self.ruleset.ignores(&name));
                let own = self.rules.rules[next].variants[0];
                let (brackets, printed) = match (&*mention.brackets, mention.passes_x()) {
                    ("", _) => (String::new(), mention.name.clone()),
                    (_, true) if own.text == NameId::default() => {
                        (own.x.to_string(), mention.name.clone())
                    }
                    (_, true) => (self.name(own.text).to_owned(), mention.name.clone()),
                    (brackets, _) => {
                        (brackets.to_owned(), format!("{} ({brackets})", mention.name))
                    }
                };
                let held = other.and_then(|other| {
                    let held = self.hold(other, &brackets, &printed);
                    held.map_err(|lacked| self.rules.rules[next].lack(&lacked.clauses, lacked.id))
                        .ok()
                });
                held.iter()
                    .for_each(|held| self.rules.rules[usize::from(held.rule)].is_granted = true);
                self.rules.rules[next].mentions.push(held);
            }
            next += 1;
        }
        for index in 0..self.rules.rules.len() {
            let played = &self.rules.rules[index];
            let altered = played
                .body()
                .mentions
                .iter()
                .enumerate()
                .filter(|(_, mention)| !mention.is_granted);
            let place =
                |name: &str| self.rules.place_of(self.ruleset.special(&key(name), None)?.id);
            for (at, other) in altered
                .filter_map(|(at, mention)| Some((at, place(&mention.name)?)))
                .collect::<Vec<_>>()
            {
                self.rules.rules[usize::from(other)].is_altered = true;
                self.rules.rules[index].mentions[at] = Some(self.rules[other].variants[0]);
            }
        }
    }

    /// Finishes the rules, once the game has added its own to the lines.
    pub(crate) fn link_rules(&mut self) -> Result<(), Problem> {
        self.players().for_each(|player| self.keep_rules_from_allies(player));
        self.hold_for_everyone();
        self.follow_mentions();
        let vocabulary = self.vocabulary();
        let dice = self.rules.derive(vocabulary);
        let cells = self.rules.counters.len() * self.units.len();
        let within = DIE_CLAUSES
            .check(dice)
            .and(RULES_IN_PLAY.check(self.rules.rules.len()))
            .and(COUNTER_CELLS.check(cells));
        within.map_err(|limit| Problem::past(Place::default(), limit))?;
        let tests_names = self.rules.rules.iter().any(|played| played.body().tests_names);
        let (mut weapons, mut kinds) =
            (std::mem::take(&mut self.weapons), std::mem::take(&mut self.kinds));
        let (mut units, mut players) =
            (std::mem::take(&mut self.units), std::mem::take(&mut self.players));
        let mut everyone = std::mem::take(&mut self.rules.everyone);
        for profile in weapons.iter_mut().map(|weapon| &mut weapon.profile).chain(&mut kinds) {
            if tests_names {
                tag(profile);
            }
            self.link_line(&mut profile.rules, tests_names);
        }
        for unit in &mut units {
            unit.rules
                .tags
                .printed
                .extend(tests_names.then(|| stem(unit.printed.as_ref().unwrap_or(&unit.name))));
            self.link_line(&mut unit.rules, tests_names);
        }
        players.iter_mut().for_each(|player| self.link_line(&mut player.rules, tests_names));
        self.link_line(&mut everyone, tests_names);
        (self.weapons, self.kinds, self.units, self.players) = (weapons, kinds, units, players);
        self.rules.everyone = everyone;
        self.link_units();
        self.warn_of_misspelt_names();
        self.unknown_rules.sort_by(|one, other| one.name.cmp(&other.name));
        self.unknown_rules.dedup();
        let texts = &self.texts;
        self.known_rules.sort_unstable_by_key(|name| &texts[name.0 as usize]);
        self.known_rules.dedup();
        Ok(())
    }

    fn link_line(&mut self, line: &mut Rules, tests_names: bool) {
        for held in &line.held {
            let played = &self.rules[held.rule];
            let (is_live, clauses) =
                (played.body().is_live(), played.unchecked.iter().copied().collect());
            if is_live && played.rule.is_special() {
                self.known_rules.push(held.printed);
            }
            if !is_live || !played.unchecked.is_empty() {
                line.unimplemented.push(Unapplied {
                    printed: held.printed,
                    id: Some(held.id),
                    clauses,
                });
            }
        }
        for rule in &line.unimplemented {
            let (name, reach) = (self.name(rule.printed).to_owned(), Reach(rule.clauses.to_vec()));
            let is_partly = line
                .held
                .iter()
                .any(|held| held.printed == rule.printed && self.rules[held.rule].body().is_live());
            let (bears, needs_naming) = (reach.bears(), reach.needs_naming());
            self.unknown_rules.push(UnknownRule {
                name,
                id: rule.id,
                bears,
                needs_naming,
                is_partly,
            });
        }
        let mut next = 0;
        while let Some(&held) = line.held.get(next) {
            let played = &self.rules[held.rule];
            line.masks.add(&played.masks);
            for effect in played
                .body()
                .clauses
                .iter()
                .filter(|clause| clause.is_standing())
                .flat_map(|clause| &clause.effects)
            {
                match &effect.kind {
                    EffectKind::Become(name) => line.tags.traits.push(name.clone()),
                    EffectKind::Grant(mention) => {
                        played.granted(*mention, &held).into_iter().for_each(|held| line.add(held))
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        if tests_names {
            let held = line.held.iter().map(|held| stem(&self.rules[held.rule].rule.names[0]));
            let lacked =
                line.unimplemented.iter().map(|rule| stem(unbracketed(self.name(rule.printed))));
            line.tags.rules = held.chain(lacked).collect();
        }
    }

    fn link_units(&mut self) {
        let mut for_player = vec![Mask::default(); self.players.len().max(1)];
        let (mut of_unit, mut carried, mut auras) = (Vec::new(), Vec::new(), Vec::new());
        let mut afar = Mask::default();
        self.rules.marking.iter().for_each(|marking| afar |= self.rules[marking.0].masks.any);
        for unit in self.units() {
            let (mut masks, mut of_weapons) = (Masks::default(), Mask::default());
            for (line, weapon) in self.lines_of(unit) {
                for_player[self[unit].player.index()] |= line.masks.any;
                match weapon {
                    Some(_) => of_weapons |= line.masks.any,
                    None => masks.add(&line.masks),
                }
            }
            auras.extend((masks.afar != Mask::default()).then_some(unit));
            afar |= masks.afar;
            of_unit.push(masks);
            carried.push(of_weapons);
        }
        for_player.iter_mut().for_each(|mask| *mask |= afar);
        let of_army = self.units().map(|unit| for_player[self[unit].player.index()]).collect();
        let of_mark = |&(rule, mark): &(u16, usize)| self.rules[rule].for_the_marked(mark);
        self.rules.of_mark = self.rules.marking.iter().map(of_mark).collect();
        let rules = &mut self.rules;
        (rules.of_army, rules.of_unit, rules.carried) = (of_army, of_unit, carried);
        (rules.auras, rules.afar) = (auras, afar);
    }

    /// Adds a rule by its name to a line, where it means what it does on that kind of line.
    pub(super) fn add_named(
        &mut self,
        name: &str,
        brackets: &str,
        on: Placement,
        line: &mut Rules,
    ) -> bool {
        let printed =
            if brackets.is_empty() { name.to_owned() } else { format!("{name} ({brackets})") };
        let Some(rule) = self.ruleset.special(&key(name), Some(on)) else { return false };
        match self.hold(rule, brackets, &printed) {
            Ok(held) if line.held.iter().any(|own| own.variant() == held.variant()) => {
                line.repeats.push(held.id)
            }
            Ok(held) => line.add(held),
            Err(lacked) => line.unimplemented.push(lacked),
        }
        true
    }

    /// A name that is in no book may bear on anything, for anyone.
    pub(super) fn add_unknown(&mut self, printed: &str, line: &mut Rules) {
        line.unimplemented.push(Unapplied {
            printed: self.intern(printed),
            id: None,
            clauses: Clause::UNLISTED.into(),
        });
    }

    /// Takes a rule off a line, by any of its names. False if the line lacks it.
    pub(super) fn remove_named(&self, name: &str, line: &mut Rules) -> bool {
        let (name, before) = (key(unbracketed(name)), line.held.len() + line.unimplemented.len());
        let books = [&*self.ruleset.house, self.ruleset.game.book()];
        let is_it = |id: Option<&str>, printed: NameId| {
            has_key(unbracketed(self.name(printed)), &name)
                || books.iter().flat_map(|book| book.named(&name)).any(|rule| Some(rule.id) == id)
        };
        line.held.retain(|held| !is_it(Some(held.id), held.printed));
        line.repeats.retain(|&id| line.held.iter().any(|held| held.id == id));
        line.unimplemented.retain(|rule| !is_it(rule.id, rule.printed));
        line.held.len() + line.unimplemented.len() < before
    }
}

fn tag(profile: &mut Profile) {
    let marks = profile.marks.iter().flat_map(|(mark, words)| words.iter().chain([mark]));
    profile.rules.tags.traits.extend(marks.map(|word| stem(word)).collect::<Vec<_>>());
    profile.rules.tags.printed = profile.spellings().map(stem).collect();
}
