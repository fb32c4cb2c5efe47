mod describe;
mod mutate;
mod test;
mod words;

use provost_audit::{DRIFT, Diagnostic, games};
use provost_engine::{AUTHORITY, GameDoc, Rule, Ruleset, has_key, key, nearest};
use serde::Serialize;

use crate::terminal::{Failure, Page, Terminal};
use crate::{disk, json};

/// The rules of the file, which no game's book has.
const FILE_RULES: [(&str, &str); 2] = [
    (AUTHORITY, "Nobody judges their own game, or alone changes what was signed or seen."),
    (
        DRIFT,
        "This build must reach the state hashes that a sealed file holds, or its rules have drifted.",
    ),
];

/// List the games and their rules, print one rule's clauses, or test a file of rules
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "\
Examples:
  provost rules
  provost rules heresy.breaching
  provost rules necromunda --json
  provost rules words heresy
  provost rules test house.rules
  provost rules mutate house.rules"
)]
pub struct Rules {
    #[command(subcommand)]
    command: Option<Command>,
    /// A rule's id or name, a ruleset, a setting or a game
    id: Option<String>,
    /// Look in this ruleset file or file of house rules, in place of the built-in games
    #[arg(long, value_name = "R")]
    rules: Option<String>,
    /// Print one JSON object a rule
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Test(test::Test),
    Mutate(mutate::Mutate),
    Words(words::Words),
}

/// `schemas/rules.json` describes it.
#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    game: &'a str,
    names: Vec<&'a str>,
    special: bool,
    status: &'a str,
    form: &'a str,
}

/// What was asked for, as a key. A rule may be given as it is printed: `Breaching (6+)`.
struct Wanted(String);

impl Wanted {
    fn is(&self, name: &str) -> bool {
        has_key(name, &self.0)
    }

    fn is_id(&self, id: &str) -> bool {
        self.is(id) || self.is(bare(id))
    }

    fn is_rule(&self, rule: &Rule) -> bool {
        self.is_id(rule.id) || rule.names.iter().any(|name| self.is(name))
    }

    fn is_game(&self, game: &GameDoc) -> bool {
        self.is(game.name) || game.rulesets.iter().any(|ruleset| self.is(ruleset.name))
    }
}

impl Rules {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        match &self.command {
            Some(Command::Test(test)) => return test.run(terminal),
            Some(Command::Mutate(mutate)) => return mutate.run(terminal),
            Some(Command::Words(words)) => return words.run(terminal),
            None => {}
        }
        let built_in =
            games().iter().filter_map(|game| Ruleset::built_in(game, game.rulesets[0].name));
        let rulesets: Vec<Ruleset> = match disk::ruleset(self.rules.as_deref())? {
            Some(own) => vec![own],
            None => built_in.collect(),
        };
        let wanted = self.id.as_ref().map(|id| Wanted(key(id.split('(').next().unwrap_or(id))));
        let mut page = Page::default();
        match &wanted {
            _ if self.json => print_json(&mut page, &rulesets, wanted.as_ref()),
            Some(wanted) => describe::matches(&mut page, &rulesets, wanted),
            None => describe::overview(&mut page, &rulesets),
        }
        if let Some(id) = self.id.as_ref().filter(|_| page.text().is_empty()) {
            return Err(unknown(id, &rulesets).into());
        }
        terminal.print(&page);
        Ok(())
    }
}

fn bare(id: &str) -> &str {
    id.split_once('.').map_or(id, |(_, name)| name)
}

/// Each rule with its ruleset. Those of keeping a log come once.
fn all_rules(rulesets: &[Ruleset]) -> impl Iterator<Item = (&Ruleset, &Rule)> {
    rulesets.iter().enumerate().flat_map(|(index, ruleset)| {
        let rules = ruleset.rules().filter(move |rule| index == 0 || !rule.is_keeping());
        rules.map(move |rule| (ruleset, rule))
    })
}

fn print_json(page: &mut Page, rulesets: &[Ruleset], wanted: Option<&Wanted>) {
    for (ruleset, rule) in all_rules(rulesets) {
        let game = ruleset.game();
        if wanted
            .is_none_or(|wanted| wanted.is_rule(rule) || wanted.is_game(game) && !rule.is_keeping())
        {
            let entry = Entry {
                id: rule.id,
                game: if rule.is_keeping() { "log" } else { game.name },
                names: rule.names.iter().map(String::as_str).collect(),
                special: rule.is_special(),
                status: rule.status(game).word(),
                form: if rule.is_native(game) { "native" } else { "data" },
            };
            json::print(page, &entry);
        }
    }
    for (id, _) in
        FILE_RULES.into_iter().filter(|(id, _)| wanted.is_none_or(|wanted| wanted.is_id(id)))
    {
        let (game, names, status, form) = ("log", vec![bare(id)], "checked", "native");
        json::print(page, &Entry { id, game, names, special: false, status, form });
    }
}

fn unknown(id: &str, rulesets: &[Ruleset]) -> Diagnostic {
    let ids = || all_rules(rulesets).map(|(_, rule)| rule.id);
    let names = games().iter().flat_map(|game| game.rulesets).map(|ruleset| ruleset.name);
    let settings = games().iter().flat_map(|game| game.settings).map(|setting| setting.name);
    let written = id.to_lowercase();
    let near = nearest(bare(&written), ids().map(bare))
        .and_then(|name| ids().find(|id| bare(id) == name))
        .or_else(|| nearest(&written, names.chain(settings)));
    let help = near
        .map_or("`provost rules GAME` lists them".into(), |near| format!("did you mean `{near}`?"));
    Diagnostic::new(format!("there is no rule `{id}`")).help(help)
}
