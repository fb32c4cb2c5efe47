//! Reading one revision of a rule, line by line.

use super::file::after;
use super::heading::KEYWORDS;
use super::words::{self, Kind, QUOTES, Token, Words, uncommented};
use super::{Context, Read, RuleProblem};
use crate::number;
use crate::problem::nearest;
use crate::rule::{key, slug};
use crate::rules::interned;
use crate::rules::limits::{CLAUSE_WORDS, CLAUSES, NUMBER};
use crate::rules::rule::Rule;
use crate::rules::takes::Takes;
use crate::rules::terms::{Id, TableKind, Term, Vocabulary};
use crate::rules::tree::{Amount, Body, Clause, Wording};
use crate::schema::{self, Key, Shape};

/// The other words that start a line.
const STARTS: [&str; 16] = [
    "always",
    "when",
    "while",
    "after",
    "for",
    "if",
    "unless",
    "unchecked",
    "no bearing",
    "native",
    "played by",
    "table",
    "dice",
    "one variant counts",
    "test",
    "rule",
];

pub(super) struct Reader<'a> {
    pub context: Context<'a>,
    pub vocabulary: &'static Vocabulary,
    pub rule: &'a Rule,
    pub body: Body,
    /// Whether a line has said that it has no bearing on play.
    is_idle: bool,
    /// The table whose rows are being read; `Some(None)` if the game has no such table.
    table: Option<Option<Id<TableKind>>>,
}

pub(in crate::rules) fn body(
    context: Context,
    rule: &Rule,
    revision: usize,
) -> (Body, Vec<RuleProblem>) {
    let (vocabulary, body) = (context.game.vocabulary, Body::default());
    let mut reader = Reader { context, vocabulary, rule, body, is_idle: false, table: None };
    rule.counters.iter().for_each(|counter| reader.body.counters.push(counter.clone()));
    let (mut problems, mut tokens, mut under) = (Vec::new(), Vec::new(), None::<usize>);
    // A sealed game keeps no blank line or comment, so they can't mean anything.
    let lines = rule.text.lines().zip(rule.line..).skip(1);
    let mut lines = lines.filter(|line| !uncommented(line.0).is_empty()).peekable();
    while let Some((whole, number)) = lines.next() {
        let line = uncommented(whole);
        if tokens.is_empty() && KEYWORDS.iter().any(|word| after(line, word).is_some()) {
            under = after(line, "revision").map(|_| under.map_or(0, |index| index + 1)).or(under);
        } else if under.is_none_or(|index| index == revision) {
            let is_last = lines.peek().is_none();
            let read = reader.line((whole, number), &mut tokens, is_last);
            problems.extend(read.inspect_err(|_| tokens.clear()).err());
        }
    }
    if !tokens.is_empty() {
        problems.extend(reader.statement(&mut Words::new(&tokens)).err());
    }
    if problems.is_empty() {
        problems.extend(reader.finish().err());
    }
    let placed = |problem: RuleProblem| RuleProblem {
        file: rule.file.to_string(),
        ..problem.or_help(format!(
            "`provost rules words {}` lists what a rule can say",
            context.game.name
        ))
    };
    let problems = problems.into_iter().map(placed).collect();
    (reader.body, problems)
}

impl<'a> Reader<'a> {
    /// `tokens` holds the start of a clause that goes on over several lines.
    fn line(
        &mut self,
        (whole, number): (&'a str, u32),
        tokens: &mut Vec<Token<'a>>,
        is_last: bool,
    ) -> Read<()> {
        let line = uncommented(whole);
        if tokens.is_empty() {
            if let Some(rest) = after(line, "unchecked") {
                return self.unchecked(rest, number);
            }
            if let Some(table) = self.table.filter(|_| !self.starts_a_statement(line)) {
                return table.map_or(Ok(()), |table| self.row(table, line, number));
            }
        }
        self.table = None;
        words::split(whole, number, tokens)?;
        CLAUSE_WORDS
            .check(tokens.len())
            .map_err(|limit| RuleProblem::on(number, limit.to_string()))?;
        let Some(last) = tokens.last() else { return Ok(()) };
        let goes_on =
            matches!(last.kind, Kind::Comma | Kind::Colon) || last.is("and") || last.is("or");
        if goes_on && !is_last && !tokens[0].is("table") {
            return Ok(());
        }
        self.statement(&mut Words::new(&std::mem::take(tokens)))?;
        CLAUSES
            .check(self.body.clauses.len())
            .map_err(|limit| RuleProblem::on(number, limit.to_string()))
    }

    fn starts(&self) -> impl Iterator<Item = &'static str> + use<> {
        STARTS.into_iter().chain(self.vocabulary.uses.iter().flat_map(|term| term.words).copied())
    }

    fn starts_a_statement(&self, line: &str) -> bool {
        self.starts().any(|word| after(line, word).is_some())
    }

    fn statement(&mut self, words: &mut Words) -> Read<()> {
        let vocabulary = self.vocabulary;
        if words.eat("no bearing") {
            self.is_idle = true;
        } else if words.eat("played by") {
            words.eat_kind(Kind::Colon);
            self.mention(words, false)?;
            self.body.mentions.pop();
            self.body.is_played_by_another = true;
        } else if words.eat("one variant counts") {
            self.body.has_one_variant = true;
        } else if words.eat("native") {
            words.eat_kind(Kind::Colon);
            let native =
                self.known(words, vocabulary.natives, "something that the game does itself")?;
            self.body.natives.push(native);
        } else if words.eat("table") {
            words.eat_kind(Kind::Colon);
            let table = self.known(words, vocabulary.tables, "a table of this game");
            self.table = Some(table.as_ref().ok().copied());
            let names: Vec<&str> = vocabulary.tables.iter().map(Term::name).collect();
            table.map_err(|problem| {
                problem.or_help(format!(
                    "a rule can change `{}`, and can't add a table",
                    names.join("`, `")
                ))
            })?;
            words.eat_kind(Kind::Colon);
            if self.rule.is_special() {
                let problem = words.problem_since(0, "a table holds for everyone");
                return Err(problem
                    .help("start the rule with `core rule` or `mission`, in place of `rule`"));
            }
        } else if words.eat("dice") {
            words.eat_kind(Kind::Colon);
            let name = words.take_kind(Kind::Word).or_else(|| words.take_kind(Kind::Name));
            let name = name.map(slug).filter(|name| !name.is_empty());
            let name =
                name.ok_or_else(|| words.expected("the word that its dice are logged under"))?;
            self.body.dice =
                Some(self.dice_key(&name).map_err(|why| words.problem_since(words.at - 1, why))?);
        } else if let Some((kind, _)) = self.term(words, vocabulary.uses) {
            self.using(kind, words)?;
        } else if ["always", "when", "while", "after", "for", "if", "unless"]
            .iter()
            .any(|word| { *words }.eat(word))
        {
            self.clause(words)?;
        } else {
            let problem =
                words.unknown("how a line of a rule starts", self.starts().chain(KEYWORDS));
            return Err(problem.or_help("a clause starts with `always`, `when`, `after`, `for` or `if`, and a test with `test \"NAME\"`"));
        }
        words.end()
    }

    /// The game's own key of this name, or else one for this rule.
    fn dice_key(&self, name: &str) -> Result<&'static Key, String> {
        match Key::find(name, self.context.game.keys.iter().copied()) {
            Some(key) if matches!(key.shape, Shape::Dice(_)) => Ok(key),
            None if !matches!(name, "note" | "using" | "within" | "to") => Ok(interned::dice(name)),
            _ => Err(format!(
                "`{name}:` means something else in a log; give the rule's dice another word with `dice: WORD`"
            )),
        }
    }

    fn unchecked(&mut self, rest: &str, line: u32) -> Read<()> {
        let reach = rest.rsplit(QUOTES).next().unwrap_or(rest).trim().trim_start_matches(':');
        for text in reach.split(';') {
            let clause = schema::Clause::read(&text.to_lowercase()).ok_or_else(|| {
                RuleProblem::on(
                    line,
                    format!("`{}` doesn't say what the rest can bear on", text.trim()),
                )
                .help(schema::Clause::usage())
            })?;
            self.body.unchecked.push(clause);
        }
        CLAUSES
            .check(self.body.unchecked.len())
            .map_err(|limit| RuleProblem::on(line, limit.to_string()))
    }

    fn row(&mut self, table: Id<TableKind>, line: &str, number: u32) -> Read<()> {
        let term = &self.vocabulary.tables[table.index()];
        let line = line.to_lowercase().replace(['–', '—', '−'], "-");
        let (name, cells) = line.split_once(':').unwrap_or((&line, ""));
        let signed = |name: &str| (name.trim_start().starts_with('-'), key(name));
        let Some(row) = term.kind.rows.iter().position(|row| signed(row) == signed(name)) else {
            let help = match nearest(name.trim(), term.kind.rows.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("its rows are `{}`", term.kind.rows.join("`, `")),
            };
            let message = format!("the table `{}` has no row `{}`", term.name(), name.trim());
            return Err(RuleProblem::on(number, message).help(help));
        };
        let cell = |text: &str| match text {
            "-" | "never" | "none" => Some(term.kind.none),
            _ => number::signed(text.trim_end_matches(['+', '"']))
                .filter(|cell| NUMBER.check(cell.unsigned_abs() as usize).is_ok()),
        };
        let cells: Option<Vec<i32>> =
            cells.split([' ', '\t', ',']).filter(|text| !text.is_empty()).map(cell).collect();
        let width = term.kind.width();
        let Some(cells) = cells.filter(|cells| cells.len() == width) else {
            let count =
                if width == 1 { "one number".to_owned() } else { format!("{width} numbers") };
            let problem = RuleProblem::on(number, format!("this row takes {count}"));
            return Err(problem.help(
                "write a colon and then, for each, a number, a score such as `4+`, or `-` for none",
            ));
        };
        self.body.cells.retain(|cell| cell.0 != table || cell.1 / width != row);
        self.body
            .cells
            .extend(cells.into_iter().zip(row * width..).map(|(cell, at)| (table, at, cell)));
        Ok(())
    }

    fn finish(&mut self) -> Read<()> {
        let (body, line) = (&self.body, self.rule.line);
        let says_something = body.is_live() || !body.unchecked.is_empty();
        if self.is_idle && says_something {
            return Err(RuleProblem::on(line, "a rule with `no bearing` has no clause"));
        }
        if !self.is_idle && !says_something && (self.rule.is_special() || self.rule.is_house) {
            return Err(RuleProblem::on(line, format!("{} does nothing", self.rule.name))
                .help("give it a clause, or the line `no bearing` if it changes nothing in play"));
        }
        let may_roll_x = matches!(self.rule.takes, Takes::Dice(_));
        let rolls = |clause: &Clause| super::clause::rolls(clause) || may_roll_x && clause.is_event;
        if body.dice.is_none() && body.clauses.iter().any(rolls) {
            let key = self.dice_key(self.rule.slug()).map_err(|why| RuleProblem::on(line, why))?;
            self.body.dice = Some(key);
        }
        Ok(())
    }

    pub fn wording(&mut self, text: String) -> Wording {
        self.body.wordings.push(text);
        (self.body.wordings.len() - 1) as Wording
    }

    /// The term with the most of the next words, and the amounts in it.
    pub fn term<K>(
        &mut self,
        words: &mut Words,
        terms: &[Term<K>],
    ) -> Option<(Id<K>, Vec<Amount>)> {
        self.term_among(words, terms, |_| true)
    }

    pub fn term_among<K>(
        &mut self,
        words: &mut Words,
        terms: &[Term<K>],
        is_wanted: impl Fn(&K) -> bool,
    ) -> Option<(Id<K>, Vec<Amount>)> {
        let mut best: Option<(Words, Id<K>, Vec<Amount>)> = None;
        let mut bare = *words;
        bare.skip_articles();
        for (term, index) in terms.iter().zip(0..).filter(|(term, _)| is_wanted(&term.kind)) {
            for phrase in term.words.iter().filter(|phrase| bare.may_start(phrase)) {
                let mut ahead = *words;
                let Some(amounts) = self.phrase(&mut ahead, phrase) else { continue };
                if best.as_ref().is_none_or(|best| best.0.at < ahead.at) {
                    best = Some((ahead, Id::new(index), amounts));
                }
            }
        }
        let (ahead, id, amounts) = best?;
        *words = ahead;
        Some((id, amounts))
    }

    fn phrase(&mut self, words: &mut Words, phrase: &str) -> Option<Vec<Amount>> {
        let mut amounts = Vec::new();
        for (index, piece) in phrase.split('#').enumerate() {
            if index > 0 {
                let none = |words: &mut Words| words.eat_kind(Kind::Minus).then(Amount::default);
                amounts.push(self.amount(words).or_else(|| none(words))?);
            }
            words.eat(piece).then_some(())?;
        }
        Some(amounts)
    }

    fn known<K>(&mut self, words: &mut Words, terms: &[Term<K>], what: &str) -> Read<Id<K>> {
        let found = self.term(words, terms).map(|term| term.0);
        found.ok_or_else(|| words.unknown(what, phrases(terms)))
    }
}

pub(super) fn phrases<K>(terms: &[Term<K>]) -> impl Iterator<Item = &'static str> {
    terms.iter().flat_map(|term| term.words).copied()
}
