//! Rulesets by name, and the TOML files that extend them.

use std::ops::Range;
use std::path::Path;

use provost_engine::study::{self, Picked};
use provost_engine::{Changed, Problem, Ruleset, nearest};
use provost_log::Limit;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::files::{RULESET_BYTES, beside};
use crate::{Diagnostic, Files, Game, Refusal, RuleText, games};

const DEPTH: Limit = Limit { most: 8, what: "ruleset files that extend each other" };
const RULE_FILES: Limit = Limit { most: 32, what: "files of rules in a ruleset file" };
const KEYS: [&str; 7] =
    ["extends", "rules", "ignore", "revisions", "settings", "weapons", "models"];
/// Enough to fix in one sitting.
const MOST_ERRORS: usize = 200;

/// New rules to try on games that have rules of their own.
#[derive(Clone, Debug)]
pub struct Pack {
    /// With all that it extends.
    pub ruleset: Ruleset,
    /// `None` for a built-in ruleset.
    picked: Option<Picked>,
}

impl Game {
    /// A file changes only what it names in the log's own rules. A built-in ruleset takes their
    /// place, and so does any pack once they have been replaced.
    pub fn rules_under(&self, pack: &Pack) -> Result<Ruleset, Refusal> {
        self.check_is_of(&pack.ruleset)?;
        Ok(match pack.picked.as_ref().filter(|_| !self.rules_replaced) {
            Some(picked) => {
                study::overlay(self.counted_log(), &self.ruleset, &pack.ruleset, picked)
            }
            None => pack.ruleset.clone(),
        })
    }
}

/// A built-in ruleset, or else the ruleset file or the file of house rules at that path.
pub fn ruleset(name: &str, files: &dyn Files) -> Result<Ruleset, Refusal> {
    pack(name, files).map(|pack| pack.ruleset)
}

/// As [`ruleset`], for trying on games.
pub fn pack(name: &str, files: &dyn Files) -> Result<Pack, Refusal> {
    let mut picked = Picked::default();
    match resolve_at(name, Path::new(""), files, 1, &mut picked) {
        (Some(ruleset), errors) if errors.is_empty() => {
            Ok(Pack { ruleset, picked: games::built_in(name).is_none().then_some(picked) })
        }
        (_, errors) => Err(Refusal::Unreadable(errors)),
    }
}

/// As much of the ruleset as can be read, and the errors. One with no file is about `name`
/// itself, which the file `from` gave.
pub(crate) fn resolve(name: &str, from: &Path, files: &dyn Files) -> Resolved {
    resolve_at(name, from, files, 1, &mut Picked::default())
}

type Resolved = (Option<Ruleset>, Vec<Diagnostic>);
type Value<'a> = Spanned<DeValue<'a>>;

fn resolve_at(
    name: &str,
    from: &Path,
    files: &dyn Files,
    depth: usize,
    picked: &mut Picked,
) -> Resolved {
    if let Some(ruleset) = games::built_in(name) {
        return (Some(ruleset), Vec::new());
    }
    let path = beside(from, name);
    if is_of_rules(name) {
        return RuleText::named(&path, files)
            .map_or_else(|error| (None, vec![*error]), |rules| rules.ruleset());
    }
    let text = match read(name, &path, files, depth) {
        Ok(text) => text,
        Err(error) => return (None, vec![*error]),
    };
    tracing::debug!(path = ?path, "read a ruleset file");
    let mut file = File { path: &path, text: &text, errors: Vec::new(), picked };
    let (table, errors) = DeTable::parse_recoverable(&text);
    for error in &errors {
        file.report(error.span().unwrap_or(0..0), Diagnostic::new(error.message()));
    }
    let ruleset = if errors.is_empty() { file.read(table.get_ref(), files, depth) } else { None };
    (ruleset, file.errors)
}

/// Editors and mail programs add `.txt` to a name.
fn is_of_rules(name: &str) -> bool {
    name.to_lowercase().trim_end_matches(".txt").ends_with(".rules")
}

fn read(
    name: &str,
    path: &Path,
    files: &dyn Files,
    depth: usize,
) -> Result<String, Box<Diagnostic>> {
    let unreadable = |why: String| {
        Diagnostic::new(format!("can't read the ruleset file {}: {why}", path.display()))
    };
    let bytes = files.read(path, RULESET_BYTES).map_err(|error| {
        let lower = name.to_lowercase();
        if lower.contains(['/', '\\']) || lower.ends_with(".toml") {
            return unreadable(error.to_string());
        }
        let known = games::built_in_names();
        let help = match nearest(&lower, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("name a ruleset file, or one that is built in: {}", known.join(", ")),
        };
        Diagnostic::new(format!("there is no ruleset `{name}`")).help(help)
    })?;
    let help = "if a file extends itself through others, break the loop";
    DEPTH.check(depth).map_err(|limit| Diagnostic::new(limit).help(help))?;
    let text = provost_notation::decode(&bytes).map_err(|_| unreadable("it isn't text".into()))?;
    Ok(crate::plain_toml(text))
}

struct File<'a> {
    path: &'a Path,
    text: &'a str,
    errors: Vec<Diagnostic>,
    picked: &'a mut Picked,
}

/// A key, where it stands, and its value.
struct Entry<'a> {
    key: &'a str,
    span: Range<usize>,
    value: &'a Value<'a>,
}

/// In the order written.
fn entries<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let all =
        table.iter().map(|(key, value)| Entry { key: key.get_ref(), span: key.span(), value });
    let mut all: Vec<Entry> = all.collect();
    all.sort_by_key(|it| it.span.start);
    all
}

/// The items of a list, or a value by itself.
fn listed<'v>(value: &'v Value<'v>) -> &'v [Value<'v>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |all| &all[..])
}

impl File<'_> {
    fn report(&mut self, span: Range<usize>, error: Diagnostic) {
        if self.errors.len() >= MOST_ERRORS {
            return;
        }
        let before = &self.text[..self.text.floor_char_boundary(span.start)];
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = before.matches('\n').count() as u32 + 1;
        let text = self.text[start..].lines().next().unwrap_or_default();
        let error = error.at(line, text, before.len() - start..span.end.max(before.len()) - start);
        self.errors.push(Diagnostic { file: Some(self.path.to_owned()), ..error });
    }

    fn check(&mut self, span: Range<usize>, result: Result<(), Problem>) {
        if let Err(Problem { message, help, .. }) = result {
            self.report(span, Diagnostic { help, ..Diagnostic::new(message) });
        }
    }

    fn read(&mut self, table: &DeTable, files: &dyn Files, depth: usize) -> Option<Ruleset> {
        let entries = entries(table);
        let mut ruleset = self.base(entries.iter().find(|it| it.key == "extends"), files, depth);
        // The other keys may name these rules.
        if let Some((entry, ruleset)) =
            entries.iter().find(|entry| entry.key == "rules").zip(ruleset.as_mut())
            && !self.house_rules(entry.value, files, ruleset)
        {
            return None;
        }
        for entry in &entries {
            match (entry.key, &mut ruleset) {
                ("ignore", Some(ruleset)) => self.ignore(entry.value, ruleset),
                ("revisions", Some(ruleset)) => self.revisions(entry, ruleset),
                ("settings", Some(ruleset)) => self.settings(entry, ruleset),
                ("weapons", Some(ruleset)) => self.profiles(entry, Changed::Weapon, ruleset),
                ("models", Some(ruleset)) => self.profiles(entry, Changed::Model, ruleset),
                (key, _) if KEYS.contains(&key) => {}
                (key, _) => {
                    let help = match nearest(&key.to_lowercase(), KEYS) {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!("it has {}", KEYS.join(", ")),
                    };
                    let error = Diagnostic::new(format!("a ruleset file has no key `{key}`"));
                    self.report(entry.span.clone(), error.help(help));
                }
            }
        }
        ruleset
    }

    fn base(&mut self, entry: Option<&Entry>, files: &dyn Files, depth: usize) -> Option<Ruleset> {
        let Some(entry) = entry else {
            let example = games::built_in_names().first().copied().unwrap_or("NAME");
            let help = format!("start it with a line such as `extends = \"{example}\"`");
            self.report(0..0, Diagnostic::new("this ruleset file extends nothing").help(help));
            return None;
        };
        let name = self.scalar(entry.value)?;
        let (ruleset, errors) = resolve_at(&name, self.path, files, depth + 1, self.picked);
        for error in errors {
            match error.file {
                // Round a loop, the same file's errors come up again.
                Some(_) if self.errors.contains(&error) => {}
                Some(_) => self.errors.push(error),
                None => self.report(entry.value.span(), error),
            }
        }
        ruleset
    }

    /// Says whether they could all be read.
    fn house_rules(&mut self, value: &Value, files: &dyn Files, ruleset: &mut Ruleset) -> bool {
        let (names, before) = (listed(value), self.errors.len());
        if let Err(limit) = RULE_FILES.check(names.len()) {
            self.report(value.span(), Diagnostic::new(limit));
            return false;
        }
        for name in names {
            let Some(written) = self.scalar(name) else { continue };
            match RuleText::named(&beside(self.path, &written), files) {
                Ok(rules) => self.errors.extend(rules.add_to(ruleset).err().into_iter().flatten()),
                Err(error) => self.report(name.span(), *error),
            }
        }
        self.errors.len() == before
    }

    fn ignore(&mut self, value: &Value, ruleset: &mut Ruleset) {
        for name in listed(value) {
            if let Some(text) = self.scalar(name) {
                self.check(name.span(), ruleset.ignore(&text));
            }
        }
    }

    fn revisions(&mut self, entry: &Entry, ruleset: &mut Ruleset) {
        for rule in self.table(entry) {
            // Without quotes, TOML reads `heresy.blast` as a table with one key.
            let picks = match rule.value.get_ref().as_table() {
                Some(table) => entries(table)
                    .into_iter()
                    .map(|inner| (format!("{}.{}", rule.key, inner.key), inner))
                    .collect(),
                None => vec![(rule.key.to_owned(), rule)],
            };
            for (id, pick) in picks {
                let Some(revision) = self.scalar(pick.value) else { continue };
                let known = ruleset.rule(&id.to_lowercase()).map(|rule| rule.id);
                self.picked.revisions.extend(known);
                let span = if known.is_some() { pick.value.span() } else { pick.span };
                self.check(span, ruleset.revise(&id, &revision));
            }
        }
    }

    fn settings(&mut self, entry: &Entry, ruleset: &mut Ruleset) {
        for Entry { key, span, value } in self.table(entry) {
            if let Some(text) = self.scalar(value) {
                let names = ruleset.game().settings.iter().map(|setting| setting.name);
                self.picked.settings.extend(names.filter(|name| name.eq_ignore_ascii_case(key)));
                self.check(span.start..value.span().end, ruleset.set(key, &text));
            }
        }
    }

    fn profiles(&mut self, entry: &Entry, of: Changed, ruleset: &mut Ruleset) {
        for profile in self.table(entry) {
            for Entry { key, span, value } in self.table(&profile) {
                let is_of_rules = ["add", "remove"].contains(&&*key.to_lowercase());
                for value in if is_of_rules { listed(value) } else { std::slice::from_ref(value) } {
                    let span = if is_of_rules { value.span() } else { span.clone() };
                    if let Some(text) = self.scalar(value) {
                        self.check(span, ruleset.change(of, profile.key, key, &text));
                    }
                }
            }
        }
    }

    fn table<'v>(&mut self, entry: &Entry<'v>) -> Vec<Entry<'v>> {
        entry.value.get_ref().as_table().map(entries).unwrap_or_else(|| {
            let error = Diagnostic::new(format!("`{}` must be a table", entry.key));
            let help = "head its lines as in `[revisions]` or `[weapons.\"Heavy bolter\"]`";
            self.report(entry.span.clone(), error.help(help));
            Vec::new()
        })
    }

    /// A string, or a number as it is written: `2.10` names another revision than `2.1`.
    /// Once no more errors are reported, nothing more is read.
    fn scalar(&mut self, value: &Value) -> Option<String> {
        if self.errors.len() >= MOST_ERRORS {
            return None;
        }
        let found = match value.get_ref() {
            DeValue::String(text) if text.trim().is_empty() => "an empty string",
            DeValue::String(text) => return Some(text.to_string()),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
                return self.text.get(value.span()).map(|it| it.replace('_', ""));
            }
            DeValue::Boolean(_) => "true or false",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        let message = format!("expected a string or a number, not {found}");
        self.report(value.span(), Diagnostic::new(message));
        None
    }
}
