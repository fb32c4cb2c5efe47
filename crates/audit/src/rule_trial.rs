//! Running the tests that stand beside the rules of some files.

use provost_engine::{Book, GameDoc, Rule, RuleFile, RuleProblem, Ruleset, has_key, key};

use crate::{Diagnostic, RuleText, TestedRule, games};

/// What to test, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial<'a> {
    /// In place of what each file's `game` line names.
    pub game: Option<&'a Ruleset>,
    /// The name or the id of the only rule to test.
    pub only: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tried {
    pub rules: usize,
    pub passed: usize,
    pub tested: Vec<TestedRule>,
    /// What can't be read.
    pub errors: Vec<Diagnostic>,
    /// One for each test that failed.
    pub failures: Vec<Diagnostic>,
    /// Where a rule's tests show less than they should.
    pub lacks: Vec<Diagnostic>,
}

impl Trial<'_> {
    /// Each file may use the rules of those before it.
    pub fn as_house_rules(&self, files: &[RuleText]) -> Tried {
        let (mut tried, mut last) = (Tried::default(), None::<Ruleset>);
        for file in files {
            let base = self.game.cloned().map_or_else(|| Ok(file.bases()?.remove(0)), Ok);
            let loaded = base.map_err(|error: Box<Diagnostic>| vec![*error]).and_then(|base| {
                let mut ruleset =
                    last.clone().filter(|last| last.base() == base.base()).unwrap_or(base);
                file.add_to(&mut ruleset).map(|()| ruleset)
            });
            match loaded {
                Ok(ruleset) => {
                    let own = ruleset.house_rules().rules().filter(|rule| rule.file == file.name());
                    own.filter(|rule| self.wants(rule))
                        .for_each(|rule| tried.run(&ruleset, rule, file));
                    last = Some(ruleset);
                }
                Err(errors) => tried.errors.extend(errors),
            }
        }
        tried
    }

    /// Reads the files in place of the game's own of the same names, or else after them. They stay
    /// in memory for good, as built-in rules do.
    pub fn as_built_in(&self, files: &[RuleText]) -> Tried {
        let mut tried = Tried::default();
        let Some(base) = self.game.cloned().or_else(|| files.iter().find_map(base_of)) else {
            let error = Diagnostic::new("nothing says which game these rules are for");
            tried.errors.push(error.help("add --game, with a ruleset such as heresy-3"));
            return tried;
        };
        let game = with_files(base.game(), files);
        let file_of = |name: &str| files.iter().rfind(|file| file.name() == name);
        let is_wanted = |rule: &Rule| file_of(&rule.file).is_some() && self.wants(rule);
        let problems = Book::problems_among(game, is_wanted);
        let ruleset = Ruleset::built_in(game, base.base()).unwrap_or(base);
        let rules: Vec<&Rule> = game.book().rules().collect();
        for (index, &rule) in rules.iter().enumerate().filter(|(_, rule)| is_wanted(rule)) {
            let next = rules.get(index + 1).filter(|next| next.file == rule.file);
            let lines = rule.line..next.map_or(u32::MAX, |next| next.line);
            let is_own =
                |problem: &RuleProblem| problem.file == rule.file && lines.contains(&problem.line);
            if let Some(file) = file_of(&rule.file).filter(|_| !problems.iter().any(is_own)) {
                tried.run(&ruleset, rule, file);
            }
        }
        tried.errors.extend(problems.into_iter().map(|problem| match file_of(&problem.file) {
            Some(file) => file.diagnose(problem),
            None => {
                Diagnostic::new(format!("{}:{}: {}", problem.file, problem.line, problem.message))
            }
        }));
        tried
    }

    fn wants(&self, rule: &Rule) -> bool {
        self.only.is_none_or(|only| {
            let wanted = key(only.split('(').next().unwrap_or(only));
            let mut names = rule.names.iter().map(String::as_str).chain([rule.id, rule.slug()]);
            names.any(|name| has_key(name, &wanted))
        })
    }
}

/// By its `game` line, or else a folder that it is in, or else the one game that has its name.
fn base_of(file: &RuleText) -> Option<Ruleset> {
    let whole = std::path::absolute(&file.path).ok()?;
    let by_folder =
        whole.iter().rev().find_map(|folder| games().iter().find(|game| folder == game.name));
    let mut owners =
        games().iter().filter(|game| game.files.iter().any(|own| own.name == file.name()));
    let game = by_folder.or(owners.next().filter(|_| owners.next().is_none()));
    let named = file.bases().ok().map(|mut bases| bases.remove(0));
    named.or_else(|| games::built_in(game?.rulesets.first()?.name))
}

fn with_files(game: &GameDoc, files: &[RuleText]) -> &'static GameDoc {
    let mut all = game.files.to_vec();
    for file in files {
        let new = RuleFile { name: file.name().leak(), text: file.text.clone().leak() };
        match all.iter_mut().find(|old| old.name == new.name) {
            Some(old) => *old = new,
            None => all.push(new),
        }
    }
    Box::leak(Box::new(game.with_files(all.leak())))
}

impl Tried {
    fn run(&mut self, ruleset: &Ruleset, rule: &Rule, file: &RuleText) {
        let report = provost_rule_tests::run(ruleset, rule, crate::armoury::supply);
        (self.rules, self.passed) = (self.rules + 1, self.passed + report.passed);
        self.tested.push(TestedRule { ruleset: ruleset.clone(), id: rule.id });
        for failure in report.failures {
            let mut lines = failure.message.lines().map(str::trim);
            let error =
                Diagnostic::new(format!("{}: {}", rule.name, lines.next().unwrap_or_default()));
            let note = lines.map(str::to_owned).reduce(|steps, step| steps + "; " + &step);
            self.failures.push(file.point(failure.line, 0..0, Diagnostic { note, ..error }));
        }
        let lacks =
            report.lacks.iter().map(|lack| Diagnostic::new(format!("{}: {lack}", rule.name)));
        self.lacks.extend(lacks.map(|lack| file.point(rule.line, 0..0, lack)));
    }
}
