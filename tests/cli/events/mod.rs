//! Tournaments. Every event here is invented, and each expected figure is worked out beside it.

mod amendments;
mod authority;
mod collecting;
mod cuts;
mod effects;
mod games;
mod lists;
mod mistakes;
mod pairing;
mod scoring;
mod sheets;
mod site;
mod whole;

use serde_json::Value;

use crate::desk::{Desk, LEGAL, Run, each};

const HEADINGS: &str = "round,player1,score1,player2,score2\n";

/// The folder `cup`, with these lines after its name and these rows.
fn cup(plan: &str, rows: &str) -> Desk {
    let desk = Desk::new();
    desk.write("cup/event.toml", format!("name = \"Cup\"\n{plan}"));
    desk.write("cup/results.csv", format!("{HEADINGS}{rows}"));
    desk
}

impl Desk {
    fn standings(&self) -> Run {
        self.run("event standings cup")
    }

    /// Each row of the table as its player and these fields, between spaces.
    fn table(&self, fields: &str) -> Vec<String> {
        let report = self.run("event standings cup --json").json();
        let cell = |it: &Value| it.as_str().map_or(it.to_string(), str::to_owned);
        let row = |row: &Value| {
            let cells = fields.split(' ').map(|it| row["exact"].get(it).unwrap_or(&row[it]));
            [&row["player"]].into_iter().chain(cells).map(cell).collect::<Vec<_>>().join(" ")
        };
        report["standings"].as_array().unwrap().iter().map(row).collect()
    }

    fn kinds(&self) -> Value {
        each(&self.run("event standings cup --json").json()["findings"], "kind")
    }

    /// Adds lines to `event.toml`.
    fn plan(&self, more: &str) {
        self.write("cup/event.toml", format!("{}\n{more}\n", self.text("cup/event.toml")));
    }

    fn replace(&self, file: &str, from: &str, to: &str) {
        let text = self.text(file);
        assert!(text.contains(from), "no `{from}` in {text}");
        self.write(file, text.replacen(from, to, 1));
    }

    /// Each table of the next round, as its players between spaces.
    fn pair(&self, options: &str) -> Vec<String> {
        let report =
            self.run(format!("event pair cup --json {options}").trim_end()).exits(0).json();
        let tables: Vec<Vec<String>> =
            serde_json::from_value(each(&report["pairings"], "players")).unwrap();
        tables.iter().map(|players| players.join(" ")).collect()
    }

    /// Seals a game into the event's folder.
    fn enter(&self, path: &str, game: &str, signers: &[&str]) {
        self.write("a.game", game);
        self.run("seal a.game -o a.replay --force").exits(0);
        self.sign("a.replay", signers);
        self.write(&format!("cup/{path}"), self.read("a.replay"));
    }
}

/// A line of `event.toml` that lists these players.
fn listing(ids: &str) -> String {
    let players: Vec<String> = ids.split(' ').map(|id| format!("{{ id = '{id}' }}")).collect();
    format!("player = [{}]\n", players.join(", "))
}

/// Kit beats Noor by 9 to 4.
fn game(round: u32) -> String {
    format!("{LEGAL}result kit 9 noor 4\nmeta event: Cup\nmeta round: {round}\n")
}

/// An event with keys, whose first round is one signed game and one row.
fn signed_cup() -> Desk {
    let plan = "ruleset = 'heresy-3'
        player = [{ id = 'kit', key = '../kit.pub' }, { id = 'noor', key = '../noor.pub' },
                  { id = \"ash\" }, { id = 'bay' }]
        judge = [{ id = 'jo', key = '../jo.pub' }]\n";
    let desk = cup(plan, "1,ash,3,bay,3\n");
    desk.keys(&["kit", "noor", "jo", "host"]);
    desk.enter("one.replay", &game(1), &["kit", "noor"]);
    desk
}
