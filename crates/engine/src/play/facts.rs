//! Finding an action's details, and reading those that aren't dice.

use super::{Cx, Reroll, Rerolled};
use crate::evidence::{Body, Detail, Subject, Value, slice};
use crate::muster::{PlayerId, UnitId};
use crate::number::Inches;
use crate::problem::Place;
use crate::rule::RuleId;
use crate::schema::Key;

/// Which detail a rule wants.
#[derive(Clone, Copy, Debug)]
pub struct Ask {
    pub(super) key: &'static Key,
    pub(super) rule: RuleId,
    pub(super) subject: Subject,
    /// Whether a detail that names nobody will do.
    pub(super) unnamed: bool,
    pub(super) labels: u32,
    /// Labels that a detail may have as well.
    optional: u32,
    pub(super) anywhere: bool,
    pub(super) is_sole: bool,
    pub(super) rerolls: Rerolls,
}

/// Which dice of a pool may be re-rolled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rerolls {
    pub most: i32,
    /// Whether only dice that first passed, or only those that first failed, may be.
    pub passed: Option<bool>,
    /// The re-roll that a rule gives.
    pub by_rule: Option<Reroll>,
    /// One of other dice that a second rule allows.
    pub besides: Option<Reroll>,
}

impl Key {
    /// Asks for this detail on behalf of a rule.
    #[inline]
    pub fn by(&'static self, rule: RuleId) -> Ask {
        let (subject, rerolls) =
            (Subject::Nobody, Rerolls { most: 0, passed: None, by_rule: None, besides: None });
        Ask {
            key: self,
            rule,
            subject,
            unnamed: true,
            labels: 0,
            optional: 0,
            anywhere: false,
            is_sole: false,
            rerolls,
        }
    }
}

impl Ask {
    /// About a unit, which the detail has to name unless it is the action's target.
    #[inline]
    pub fn about(self, unit: UnitId, is_target: bool) -> Ask {
        Ask { subject: Subject::Unit(unit), unnamed: is_target, ..self }
    }

    /// About a player, whom the detail has to name.
    pub fn about_player(self, player: PlayerId) -> Ask {
        Ask { subject: Subject::Player(player), unnamed: false, ..self }
    }

    /// For a group with these labels. A detail fits if it has no others; the fullest is taken.
    #[inline]
    pub fn labelled(self, labels: u32) -> Ask {
        Ask { labels, ..self }
    }

    /// A detail may also have any of these labels, by which a player makes a choice.
    #[inline]
    pub fn maybe_labelled(self, optional: u32) -> Ask {
        Ask { optional, ..self }
    }

    /// In any section of the details.
    #[inline]
    pub fn anywhere(self) -> Ask {
        Ask { anywhere: true, ..self }
    }

    /// Says whether this is the section's only roll with the key, so that no line can be a later one's.
    #[inline]
    pub fn sole(self, is_sole: bool) -> Ask {
        Ask { is_sole, ..self }
    }

    /// Up to `most` dice may be re-rolled; with `passed`, only those that first did or didn't pass.
    pub fn rerolling(self, most: i32, passed: Option<bool>) -> Ask {
        Ask { rerolls: Rerolls { most, passed, by_rule: None, besides: None }, ..self }
    }

    /// With the re-roll that [`Dispatcher::reroll`](crate::Dispatcher::reroll) gives, if any.
    #[inline]
    pub fn rerolled(self, reroll: Option<Reroll>) -> Ask {
        let Some(own) = reroll else { return self };
        let passed = match own.which {
            Rerolled::Any => None,
            which => Some(matches!(which, Rerolled::Passed | Rerolled::Sixes)),
        };
        let most = if own.is_single { 1 } else { provost_log::limits::POOL_DICE.most as i32 };
        Ask { rerolls: Rerolls { most, passed, by_rule: reroll, besides: None }, ..self }
    }

    /// Allows a second rule's re-roll too. No die is re-rolled twice.
    pub fn or_rerolled(self, besides: Option<Reroll>) -> Ask {
        Ask { rerolls: Rerolls { besides, ..self.rerolls }, ..self }
    }

    #[inline]
    pub(super) fn fits(&self, detail: &Detail) -> bool {
        std::ptr::eq(detail.key, self.key)
            && detail.labels & !(self.labels | self.optional) == 0
            && (detail.subject == self.subject || self.unnamed && detail.subject == Subject::Nobody)
    }

    /// Dice for another unit than the target may be written after every section.
    #[inline]
    pub(super) fn fits_section(&self, detail: &Detail, section: usize) -> bool {
        detail.section == section || self.anywhere || !self.unnamed && detail.section > section
    }
}

/// What the log gives for an action. Looking at it changes nothing and forks nothing.
#[derive(Clone, Copy)]
pub struct Facts<'c, 'a> {
    pub(super) cx: &'c Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn facts(&self) -> Facts<'_, 'a> {
        Facts { cx: self }
    }

    /// Moves to a section of the details. Section 0 is what comes before the first.
    #[inline]
    pub fn enter(&mut self, section: usize) {
        self.run.marks.section = section;
    }
}

impl<'a> Facts<'_, 'a> {
    /// The values of a table fact: this section's, or else those given for the whole action.
    pub fn get(self, ask: Ask) -> Option<(&'a [Value], Place)> {
        let section = self.cx.run.marks.section;
        let rank = |it: &Detail| (it.section == section, it.labels.count_ones());
        let mut best: Option<&Detail> = None;
        for it in self.cx.details.iter().filter(|it| ask.fits(it)) {
            let is_near = it.section == section || it.section == 0 || ask.anywhere;
            if is_near && best.is_none_or(|other| rank(it) >= rank(other)) {
                best = Some(it);
            }
        }
        if best.is_none() {
            self.cx.miss(ask);
        }
        best.map(|detail| (self.values(detail), detail.place)).or_else(|| self.supposed(ask.key))
    }

    /// What this run takes an unstated fact to be, if anything.
    fn supposed(self, key: &Key) -> Option<(&'a [Value], Place)> {
        let fact = self.cx.run.supposed.iter().find(|fact| std::ptr::eq(fact.key, key))?;
        let bystanders = slice(&self.cx.evidence.values, &self.cx.header.bystanders);
        Some((fact.value.map_or(bystanders, std::slice::from_ref), self.cx.here()))
    }

    /// Every line that [`Facts::get`] could give with the same labels as the one that it does, in order.
    pub fn lines(self, ask: Ask) -> impl Iterator<Item = (&'a [Value], Place)> {
        let place = self.get(ask).map(|fact| fact.1);
        let best = self.cx.details.iter().find(|detail| Some(detail.place) == place);
        let is_alike = move |detail: &&Detail| {
            ask.fits(detail)
                && best.is_some_and(|best| {
                    (best.section, best.labels) == (detail.section, detail.labels)
                })
        };
        self.cx
            .details
            .iter()
            .filter(is_alike)
            .map(move |detail| (self.values(detail), detail.place))
    }

    /// A fact whose key is a number, a target, a choice, or yes (1) or no (0).
    #[inline]
    pub fn number(self, ask: Ask) -> Option<i32> {
        self.get(ask)?.0.first().map(|value| value.number())
    }

    #[inline]
    pub fn length(self, ask: Ask) -> Option<(Inches, Place)> {
        match self.get(ask)? {
            (&[Value::Length(length)], place) => Some((length, place)),
            _ => None,
        }
    }

    /// Every line of this section with the key, whomever it names, in order.
    pub fn each(
        self,
        key: &'static Key,
    ) -> impl Iterator<Item = (Option<UnitId>, &'a [Value], Place)> + use<'a> {
        let (section, evidence) = (self.cx.run.marks.section, self.cx.evidence);
        let wanted = move |it: &&Detail| std::ptr::eq(it.key, key) && it.section == section;
        self.cx.miss(key.by(crate::rule::log_rules::FACTS));
        self.cx.details.iter().filter(wanted).map(move |detail| {
            let unit = if let Subject::Unit(unit) = detail.subject { Some(unit) } else { None };
            let values = match &detail.body {
                Body::Values(range) => slice(&evidence.values, range),
                _ => &[],
            };
            (unit, values, detail.place)
        })
    }

    /// The units that the action's lines with this key name, in any section.
    #[inline]
    pub fn units_under(self, key: &'static Key) -> impl Iterator<Item = UnitId> + use<'a> {
        self.cx
            .details
            .iter()
            .filter(move |it| std::ptr::eq(it.key, key))
            .filter_map(|it| if let Subject::Unit(unit) = it.subject { Some(unit) } else { None })
    }

    /// The units that the action's dice and claims speak of, besides those that it names.
    pub fn bystanders(self) -> impl Iterator<Item = UnitId> + use<'a> {
        slice(&self.cx.evidence.values, &self.cx.header.bystanders).iter().filter_map(Value::unit)
    }

    /// Whether any detail lists one of the unit's models.
    pub fn names_model_of(self, unit: UnitId) -> bool {
        let mut values = self.cx.details.iter().flat_map(|detail| self.values(detail));
        values.any(|value| matches!(value, Value::Model(model) if model.unit == unit))
    }

    /// The labels on this section's lines, together.
    pub fn labels_written(self) -> u32 {
        let section = self.cx.run.marks.section;
        self.cx.details.iter().filter(|it| it.section == section).fold(0, |all, it| all | it.labels)
    }

    /// The first line of this section that has exactly these labels.
    pub fn line_labelled(self, labels: u32) -> Option<u32> {
        let section = self.cx.run.marks.section;
        let found = self.cx.details.iter().find(|it| it.section == section && it.labels == labels);
        found.map(|detail| detail.place.line)
    }

    /// Whether the action has any line with the key.
    #[inline]
    pub fn mentions(self, key: &'static Key) -> bool {
        self.cx.details.iter().any(|detail| std::ptr::eq(detail.key, key))
            || self.supposed(key).is_some()
    }

    #[inline]
    fn values(self, detail: &Detail) -> &'a [Value] {
        match &detail.body {
            Body::Values(range) => slice(&self.cx.evidence.values, range),
            _ => &[],
        }
    }

    /// The number of dice in the pool that would be read next, where a player chooses how many.
    pub fn pool_size(self, ask: Ask) -> Option<i32> {
        let detail = &self.cx.details
            [self.cx.find(ask, false).filter(|&it| !self.cx.has_lost_its_size(it))?];
        detail.size().filter(|_| detail.rest().is_none())
    }

    /// Whether the pool that would be read next is one number, which may be a total.
    pub fn is_one_number(self, ask: Ask) -> bool {
        let body = self.cx.find(ask, false).map(|index| &self.cx.details[index].body);
        matches!(body, Some(Body::Faces { lone: Some(_), .. }))
    }

    /// Whether the pool that would be read next has a die that was re-rolled.
    pub fn is_rerolled(self, ask: Ask) -> bool {
        self.rerolled_faces(ask).next().is_some()
    }

    /// What its re-rolled dice first showed; 0 where the log doesn't say.
    pub fn rerolled_faces(self, ask: Ask) -> impl Iterator<Item = u8> + use<'a> {
        let dice = self.cx.find(ask, false).map_or(&[][..], |index| self.cx.faces_of(index));
        dice.iter().filter(|die| die.rerolls > 0).map(|die| die.first)
    }

    /// The number of unread pools that fit.
    pub fn pools_left(self, ask: Ask) -> usize {
        let fits = |it: &Detail| ask.fits(it) && ask.fits_section(it, self.cx.run.marks.section);
        self.cx
            .details
            .iter()
            .zip(&self.cx.run.taken)
            .filter(|it| fits(it.0) && !it.1.opened)
            .count()
    }

    /// Whether a section is being played, as one is for each weapon that has a line of its own.
    pub fn is_in_a_section(self) -> bool {
        self.cx.run.marks.section > 0
    }

    /// Whether the pool that would be read next is written as `none`.
    pub fn is_declined(self, ask: Ask) -> bool {
        self.cx
            .find(ask, false)
            .is_some_and(|it| matches!(self.cx.details[it].body, Body::NotRolled))
    }
}
