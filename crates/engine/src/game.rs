//! What a game supplies to the engine.

use crate::replay::{Bookmark, Shelf};
use crate::rule::RuleId;
use std::sync::OnceLock;

use provost_log::Log;

use crate::claim::Claim;
use crate::muster::{Muster, PlayerId, UnitId};
use crate::phrase::Phrase;
use crate::play::{Cx, Flow};
use crate::problem::Problem;
use crate::report::{Replay, Watch};
use crate::rules::terms::{Id, Vocabulary};
use crate::rules::{Book, RuleFile};
use crate::ruleset::{BuiltIn, Changed, Ruleset, Setting};
use crate::schema::{Key, Signature, Verb};
use crate::spelling::Spellings;
use crate::study::Studies;
use crate::table::{Cell, Layout};

/// A game's rules and both armies, resolved once a log. What changes in play lives in the table,
/// in the cells that [`Game::set_up`] lays out.
pub trait Game: Sized + Send + 'static {
    type Action;

    /// The start of its rule ids.
    const NAME: &'static str;
    const RULESETS: &'static [BuiltIn];
    const SETTINGS: &'static [&'static Setting] = &[];
    /// What its rules can speak of.
    const VOCABULARY: &'static Vocabulary;
    const RULES: &'static [RuleFile];
    /// Players and profiles that the tests beside a rule can use.
    const STOCK: &'static str = "";
    const WEAPON_STATS: &'static [&'static str];
    /// `W` or `HP` gives a model's starting wounds.
    const MODEL_STATS: &'static [&'static str];
    /// Items of a profile that describe it and aren't rules, such as a model's type.
    const MARKS: &'static [&'static str] = &[];
    /// The details that it reads.
    const KEYS: &'static [&'static Key];
    const VERBS: &'static [Verb<Self>];
    /// Whether a round is made of one turn for each player.
    const PLAYER_TURNS: bool = true;
    /// Whether a model with no wounds left is off the table.
    const REMOVED_AT_ZERO: bool = true;

    /// Adds to the lines what their characteristics imply, before the rules are linked.
    fn prepare(_muster: &mut Muster) {}

    fn set_up(muster: &mut Muster, layout: &mut Layout) -> Result<Self, Vec<Problem>>;

    /// The bit that a word stands for among a detail's labels.
    fn label(&self, _word: &str) -> Option<u32> {
        None
    }

    /// Reads the words after a claim's subject; `None` leaves it to the engine, which knows `lost`,
    /// `took`, `left`, `dead`, `wounds` and every status by its name.
    fn claim(
        &self,
        _unit: UnitId,
        _model: Option<usize>,
        _words: &mut Phrase,
    ) -> Result<Option<Vec<Claim>>, Problem> {
        Ok(None)
    }

    /// Puts one of the engine's claims in the game's own terms.
    fn restate(&self, claim: Claim) -> Claim {
        claim
    }

    /// Plays an action: first its legality and costs, then [`Cx::declared`], then its dice.
    fn play(&self, cx: &mut Cx, action: &Self::Action) -> Flow;

    /// Notes what is now owed, from the table as played.
    fn settle(&self, _cx: &mut Cx, _action: &Self::Action) {}

    /// Every cell that the action could change after it is declared, whatever the dice.
    fn writes(&self, cx: &Cx, action: &Self::Action) -> Vec<Cell>;

    /// Every cell that a rule could change by having a deed done to a unit.
    fn writes_of_deed(&self, _cx: &Cx, _deed: Id<()>, _unit: UnitId) -> Vec<Cell> {
        Vec::new()
    }

    /// Faults what the turn should have held and didn't.
    fn check_owed(&self, cx: &mut Cx) -> Flow;

    /// Clears what lasts a turn, or a round in a game that has no player turns.
    fn next_turn(&self, cx: &mut Cx);

    /// The most victory points that a player could have by now, if the log names a known mission.
    fn most_points(&self, _cx: &mut Cx, _player: PlayerId) -> Option<i32> {
        None
    }

    /// Tidies the table after claims were made true, where one fact implies another.
    fn imposed(&self, _cx: &mut Cx, _unit: UnitId) {}

    /// The models that a unit has lost in this action.
    fn lost(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        cx.alive_before(unit) - cx.alive(unit)
    }

    /// The checks that a unit has come to owe in this action.
    fn checks_due(&self, _cx: &Cx, _unit: UnitId) -> i32 {
        0
    }
}

type Replayer = fn(&Log, &Ruleset, &Watch, Option<&mut Bookmark>) -> Result<Replay, Vec<Problem>>;

/// A game with its type erased.
#[derive(Debug)]
pub struct GameDoc {
    pub name: &'static str,
    pub rulesets: &'static [BuiltIn],
    pub settings: &'static [&'static Setting],
    pub vocabulary: &'static Vocabulary,
    pub verbs: Vec<&'static Signature>,
    pub keys: &'static [&'static Key],
    pub stock: &'static str,
    pub files: &'static [RuleFile],
    /// Indexed on first use, since a run seldom has logs of every game.
    book: OnceLock<Book>,
    pub(crate) shelf: Shelf,
    pub(crate) marks: Vec<String>,
    pub(crate) removed_at_zero: bool,
    weapon_stats: &'static [&'static str],
    model_stats: &'static [&'static str],
    pub(crate) replay: Replayer,
    pub(crate) rules_met: fn(&Log, &Ruleset) -> Vec<RuleId>,
    pub(crate) spell_out: fn(&Log, &Ruleset) -> Result<Spellings, Vec<Problem>>,
    pub(crate) studies: Studies,
}

impl GameDoc {
    pub fn of<G: Game>() -> GameDoc {
        GameDoc {
            name: G::NAME,
            rulesets: G::RULESETS,
            settings: G::SETTINGS,
            vocabulary: G::VOCABULARY,
            verbs: G::VERBS.iter().map(|verb| &verb.signature).collect(),
            keys: G::KEYS,
            stock: G::STOCK,
            files: G::RULES,
            book: OnceLock::new(),
            shelf: Shelf::default(),
            marks: G::MARKS.iter().map(|name| crate::key(name)).collect(),
            removed_at_zero: G::REMOVED_AT_ZERO,
            weapon_stats: G::WEAPON_STATS,
            model_stats: G::MODEL_STATS,
            replay: crate::replay::run::<G>,
            rules_met: crate::replay::meet::<G>,
            spell_out: crate::spelling::run::<G>,
            studies: Studies::of::<G>(),
        }
    }

    /// The same game with other files of rules built in.
    pub fn with_files(&self, files: &'static [RuleFile]) -> GameDoc {
        let (verbs, marks) = (self.verbs.clone(), self.marks.clone());
        GameDoc { files, book: OnceLock::new(), shelf: Shelf::default(), verbs, marks, ..*self }
    }

    /// The same game with other text for one built-in rule; `None` if that can't be read.
    pub(crate) fn reworded(&self, id: &str, text: &str) -> Option<GameDoc> {
        // A rule that was first read against the new text would keep that for the old game too.
        for rule in self.book().rules() {
            (0..rule.revisions.len()).for_each(|revision| _ = rule.body(self, revision));
        }
        let book = self.book().reworded(self, id, text)?.into();
        Some(GameDoc { book, ..self.with_files(self.files) })
    }

    /// Its built-in rules, and those of keeping a log.
    #[inline]
    pub fn book(&self) -> &Book {
        self.book.get_or_init(|| Book::built_in(self.name, self.files))
    }

    /// The characteristics of a weapon or of a model.
    #[inline]
    pub fn stats(&self, of: Changed) -> &'static [&'static str] {
        match of {
            Changed::Weapon => self.weapon_stats,
            Changed::Model => self.model_stats,
        }
    }
}
