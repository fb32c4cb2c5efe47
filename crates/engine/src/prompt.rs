//! What the rules need next, while a game is being recorded.

use provost_log::{Kind, Log};

use crate::game::Game;
use crate::guide::{Enquiry, Guide, Listing, Need, Objection, Tableside, sit};
use crate::judge;
use crate::muster::UnitId;
use crate::play::{
    Asking, Goal, Lack, Mode, NoteKind, Part, Reading, Reroll, Run, Search, Want, Wanted,
};
use crate::replay::{Bookmark, Stage};
use crate::ruleset::Ruleset;
use crate::schema::{Key, Shape, Signature, Timing, find_verb};
use crate::script::{Act, COMMON_VERBS, Entry};
use crate::simulate::heading;

/// A pool that is due.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Due {
    /// The key and its labels, as they stand before the colon.
    pub heading: String,
    pub key: &'static Key,
    pub dice: i32,
    /// The group of weapons that it is for, from 1; `usize::MAX` if it comes after them all.
    pub section: usize,
    pub reading: Reading,
    /// The face that passes, where the dice are a test; 7 if none does.
    pub score: Option<u8>,
    pub goal: Option<Goal>,
    /// How many may be re-rolled, and which.
    pub rerolls: Option<(i32, Reroll)>,
}

/// A table fact that an action looked for, and that its lines don't give.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unsaid {
    pub heading: String,
    pub key: &'static Key,
    /// As for a pool.
    pub section: usize,
    /// Whether the action can't be checked without it.
    pub is_needed: bool,
}

/// Which action to prompt for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// Its line; `None` for the log's last.
    pub action: Option<u32>,
    /// How many of its sections, counted from the last, aren't logged yet. Lines can still be put
    /// before them.
    pub unlogged: usize,
}

/// What an action still lacks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prompt {
    /// That action's line; 0 if the log has none.
    pub action: u32,
    /// The headings of facts and choices that come before the dice. They may not apply.
    pub questions: Vec<String>,
    /// Those and any other facts that can be given, the needed ones first.
    pub unsaid: Vec<Unsaid>,
    pub due: Option<Due>,
    /// The section that a line added now would be in.
    pub section: usize,
    /// Its verb, or that of the action that it resumes, and the units that it names.
    pub verb: Option<&'static Signature>,
    pub units: Vec<UnitId>,
    pub objection: Option<Objection>,
    /// Whether it is, or is a reaction to, an action that has dice to roll after a `resume`.
    pub awaits_resume: bool,
    /// The lines with more dice than turned out to be needed, each with how many were.
    pub surplus: Vec<(u32, i32)>,
}

/// How to record one game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Prompter {
    pub keys: &'static [&'static Key],
    /// The timing of the action whose line starts with this word.
    pub timing: fn(&str) -> Timing,
    pub enquiries: &'static [Enquiry],
    verbs: fn() -> Vec<&'static Signature>,
    listings: fn() -> Vec<&'static Listing>,
    prompt: fn(&Log, &Ruleset, &Bookmark, Focus) -> Option<Prompt>,
    sit: Sit,
}

type Sit = fn(&Log, &Ruleset, &Bookmark, Option<u32>, &mut dyn FnMut(&mut dyn Tableside));

impl Prompter {
    pub fn of<G: Guide>() -> Prompter {
        Prompter {
            keys: G::KEYS,
            timing: timing::<G>,
            enquiries: G::ENQUIRIES,
            verbs: || G::VERBS.iter().map(|verb| &verb.signature).collect(),
            listings: || G::OFFERS.iter().map(|offer| &offer.listing).collect(),
            prompt: prompt::<G>,
            sit: sit::<G>,
        }
    }

    /// Everything that the game can offer.
    pub fn listings(&self) -> Vec<&'static Listing> {
        (self.listings)()
    }

    /// Visits the table before the action on a line, or else after the last. `None` for a log
    /// that can't be read.
    pub fn at_the_table<T>(
        &self,
        (log, ruleset, bookmark): (&Log, &Ruleset, &Bookmark),
        before: Option<u32>,
        visit: impl FnOnce(&mut dyn Tableside) -> T,
    ) -> Option<T> {
        let (mut visit, mut seen) = (Some(visit), None);
        (self.sit)(log, ruleset, bookmark, before, &mut |table| {
            seen = visit.take().map(|visit| visit(table));
        });
        seen
    }

    /// Every verb, with its synonyms.
    pub fn verbs(&self) -> impl Iterator<Item = &'static str> {
        let synonyms = (self.verbs)().into_iter().flat_map(|verb| verb.synonyms);
        self.verb_names().chain(synonyms.copied())
    }

    /// Every verb, as it is written in full.
    pub fn verb_names(&self) -> impl Iterator<Item = &'static str> {
        (self.verbs)().into_iter().map(|verb| verb.name).chain(COMMON_VERBS)
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        Key::find(&name.to_lowercase(), self.keys.iter().copied().chain([&crate::WITHIN]))
    }

    /// `None` for a log that can't be read or has no action.
    pub fn prompt(
        &self,
        (log, ruleset, bookmark): (&Log, &Ruleset, &Bookmark),
        focus: Focus,
    ) -> Option<Prompt> {
        (self.prompt)(log, ruleset, bookmark, focus)
    }
}

fn timing<G: Game>(first: &str) -> Timing {
    // A verb may be typed with spaces for its hyphens.
    let starts = |name: &str| name.split('-').next() == Some(first);
    let verb = find_verb::<G>([first].into_iter()).map(|found| found.0);
    let verb = verb.or_else(|| G::VERBS.iter().find(|verb| starts(verb.signature.name)));
    verb.map_or(Timing::Plain, |verb| verb.signature.timing)
}

fn prompt<G: Guide>(
    log: &Log,
    ruleset: &Ruleset,
    bookmark: &Bookmark,
    focus: Focus,
) -> Option<Prompt> {
    let stage = Stage::<G>::set(log, ruleset).ok()?;
    let prompt = Asker { stage: &stage, bookmark }.prompt(focus);
    stage.put_away();
    prompt
}

struct Asker<'a, G: Game> {
    stage: &'a Stage<'a, G>,
    bookmark: &'a Bookmark,
}

impl<G: Guide> Asker<'_, G> {
    fn prompt(&self, focus: Focus) -> Option<Prompt> {
        let (log, entries) = (self.stage.lexicon.log, &self.stage.script.entries);
        let is_in_focus =
            |entry: &Entry<_>| focus.action.is_none_or(|own| own == entry.header.line);
        let found = entries.iter().enumerate().filter(|(_, entry)| is_in_focus(entry));
        let (last, entry) = found.max_by_key(|(_, entry)| entry.header.line)?;
        let (action, awaits_resume) = (entry.header.line, self.awaits_resume());
        // After a withdrawal, no action is open to more lines.
        let written = log.events().rfind(|event| event.kind == Kind::Action)?.line;
        if focus.action.is_none() && written != action {
            return Some(Prompt { action, awaits_resume, ..Prompt::default() });
        }
        let resumed = &entries[entry.resumes.unwrap_or(last)].header;
        let opens = |word: &str| {
            let key = Key::find(word, G::KEYS.iter().copied());
            key.is_some_and(|key| matches!(key.shape, Shape::Section))
        };
        let is_own = |line: u32| {
            [&entry.header, resumed].iter().any(|own| (own.line..=own.last_line).contains(&line))
        };
        let details = log.events().filter(|event| event.kind == Kind::Detail && is_own(event.line));
        let keys = details.filter_map(|detail| detail.words.first());
        let sections = keys.filter(|&&key| opens(self.stage.lexicon.folded(key))).count();
        let index = entry.resumes.filter(|_| matches!(entry.act, Act::Claims)).unwrap_or(last);
        let prompt = self.ask(index, sections.saturating_sub(focus.unlogged))?;
        Some(Prompt { action, awaits_resume, ..prompt })
    }

    fn awaits_resume(&self) -> bool {
        let entries = &self.stage.script.entries;
        let timing = |entry: &Entry<_>| entry.header.signature.map(|verb| verb.timing);
        let last = entries.iter().rposition(|entry| {
            !matches!(timing(entry), Some(Timing::Reaction | Timing::Provoking))
                && !matches!(entry.act, Act::Ruling(_))
        });
        last.is_some_and(|index| {
            let entry = &entries[index];
            timing(entry) == Some(Timing::Split)
                && entry.header.part == Part::Whole
                && entry.header.claims.is_empty()
                && self.ask(index, 0).is_some_and(|prompt| prompt.due.is_some())
        })
    }

    /// Plays an action down its default branch, through any fault, up to the first dice it lacks.
    fn ask(&self, index: usize, section: usize) -> Option<Prompt> {
        let Stage { game, muster, layout, script, .. } = self.stage;
        let (entry, evidence) = (&script.entries[index], &script.evidence);
        let mut table = self.bookmark.table_before(self.stage, index)?;
        let (table, run) = (&mut table, &mut Run::new(layout));
        let objection = self.stage.objection((table, run), entry, evidence);
        let mode = Mode::Asking(Box::new(Asking { section, ..Asking::default() }));
        let mut search = Search { mode, ..Search::default() };
        let is_open =
            self.stage.try_out((table, run), (&entry.header, evidence), &mut search, |cx| {
                judge::quickly(game, entry, cx);
                let notes = cx.run.notes.iter().map(|note| note.kind);
                let mut known = notes.take_while(|&kind| kind != NoteKind::Invented(Lack::Dice));
                known
                    .any(|kind| matches!(kind, NoteKind::Unstated | NoteKind::Invented(Lack::Fact)))
            });
        let Mode::Asking(asking) = search.mode else { return None };
        let Asking { facts, unsaid, surplus, pool, score, goal, rerolls, reading, .. } = *asking;
        let heading = |want: &Want| heading(game, muster, want);
        let mut questions: Vec<String> = Vec::new();
        for question in facts.iter().map(heading) {
            questions.extend((!questions.contains(&question)).then_some(question));
        }
        let due = pool.and_then(|want| {
            let Want { key, section, what: Wanted::Dice(dice), .. } = want else { return None };
            Some(Due { heading: heading(&want), key, dice, section, reading, score, goal, rerolls })
        });
        Some(Prompt {
            questions,
            unsaid: self.unsaid(&unsaid.into_inner(), &facts, is_open),
            due,
            section,
            surplus,
            objection,
            verb: entry.header.signature,
            units: entry.header.parties.iter().map(|party| party.0).collect(),
            ..Prompt::default()
        })
    }

    /// Of the facts that were looked for, those that the game asks its players about.
    fn unsaid(&self, missed: &[Want], asked: &[Want], is_open: bool) -> Vec<Unsaid> {
        let declared =
            |want: &Want| G::ENQUIRIES.iter().find(|own| std::ptr::eq(own.key, want.key));
        let missed = missed.iter().filter_map(|want| Some((declared(want)?.need, want)));
        let asked = asked.iter().filter(|want| !want.key.is_pool());
        let asked = asked.map(|want| (declared(want).map_or(Need::Always, |own| own.need), want));
        let mut wants: Vec<(Need, &Want)> = asked.chain(missed).collect();
        wants.sort_by_key(|want| want.0);
        let mut all: Vec<Unsaid> = Vec::new();
        for (need, want) in wants {
            let heading = heading(&self.stage.game, &self.stage.muster, want);
            let is_shared = declared(want).is_some_and(|own| own.is_shared);
            let section = if is_shared { 0 } else { want.section };
            let is_needed = need == Need::Always || need == Need::IfOpen && is_open;
            if !all.iter().any(|other| other.heading == heading && other.section == section) {
                all.push(Unsaid { heading, key: want.key, section, is_needed });
            }
        }
        all
    }
}
