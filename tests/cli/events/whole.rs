//! Whole events, through the commands alone.

use std::collections::BTreeMap;

use provost_tournament::{Briefing, Seating, Site};
use serde_json::{Value, json};

use crate::desk::{Desk, each, in_repository};
use crate::manual::examples;

#[test]
fn the_organisers_guide_runs_with_no_warning() {
    let (desk, guide) =
        (Desk::demo(), std::fs::read_to_string(in_repository("docs/organiser.md")).unwrap());
    for example in examples(&guide) {
        let is_a_mistake = example.shown.iter().any(|line| line.starts_with("error"));
        let run = desk.shell(&example.script);
        assert!(
            is_a_mistake == (run.code != 0) && !run.err.contains("warning"),
            "{}\n{run:?}",
            example.script
        );
    }
    let report =
        desk.run("event verify site --signer organiser.pub --strict --json").exits(0).json();
    assert_eq!(each(&report["recomputed"], "saved"), json!([true, true, true, true]));
    assert_eq!(report["cut"][0]["place"], 1);
}

const PLAYERS: [&str; 7] = ["ada", "bo", "cy", "dee", "eli", "fay", "gus"];

/// The guide's walk, with bots for players and each game started from the published file.
struct Simulated {
    desk: Desk,
    publications: usize,
    /// Each player's points from games, counted apart from Provost's scoring.
    points: BTreeMap<String, i64>,
}

impl Simulated {
    fn run(&self, args: &str) -> crate::desk::Run {
        self.desk.run(args).exits(0)
    }

    /// A stranger rechecks the site, and the one file against every copy that they have kept.
    fn publish(&mut self) -> Value {
        let run = self.run("event publish cup -o site --key host --force --no-reports");
        assert!(!run.err.contains("warning"), "{}", run.err);
        self.publications += 1;
        self.desk
            .write(&format!("{}.zip", self.publications), self.desk.read("site/publication.zip"));
        let last = (self.publications - 1).max(1);
        self.run(&format!("event verify site --signer host.pub --strict --since {last}.zip --json"))
            .json()
    }

    /// What a phone learns from the last publication.
    fn briefing(&self) -> Briefing {
        let key = self.desk.text("host.pub").parse().unwrap();
        Site::unpack(self.desk.read("site/publication.zip"), &key).unwrap().briefing().unwrap()
    }

    /// Has bots play a table, and sends the game in. Gives their scores.
    fn play(&self, briefing: &Briefing, seating: &Seating) -> [i64; 2] {
        let (round, [red, blue]) =
            (briefing.round.as_ref().unwrap().number, [0, 1].map(|at| &*seating.players[at]));
        let seed = 10 * round + seating.table.unwrap();
        self.run(&format!(
            "simulate cup/house.toml --army list.ros --army list.ros --text --seed {seed} -o {seed}"
        ));
        let file =
            std::fs::read_dir(self.desk.path(&seed.to_string())).unwrap().next().unwrap().unwrap();
        let text = std::fs::read_to_string(file.path()).unwrap();
        let is_set_up = |line: &&str| {
            ["game ", "ruleset ", "player ", "weapon ", "model ", "unit "]
                .iter()
                .any(|word| line.starts_with(word))
        };
        let play = text.lines().filter(|line| !is_set_up(line)).collect::<Vec<_>>().join("\n");
        let play: String = play
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .map(|piece| match piece.trim_end_matches(|c: char| !c.is_alphanumeric()) {
                "red" => piece.replacen("red", red, 1),
                "blue" => piece.replacen("blue", blue, 1),
                _ => piece.to_owned(),
            })
            .collect();
        self.desk.enter(
            &format!("../inbox/{round}-{red}.replay.txt"),
            &(briefing.set_up(seating) + &play),
            &[red, blue],
        );
        let result: Vec<&str> =
            play.lines().rfind(|line| line.starts_with("result ")).unwrap().split(' ').collect();
        [red, blue].map(|id| {
            result[result.iter().position(|word| *word == id).unwrap() + 1].parse().unwrap()
        })
    }

    /// Pairs, publishes, plays and collects a round. Gives each game's players and scores.
    fn round(&mut self, options: &str) -> Vec<(Vec<String>, [i64; 2])> {
        self.desk.pair(&format!("--save{options}"));
        self.publish();
        let (briefing, mut games) = (self.briefing(), Vec::new());
        let round = briefing.round.as_ref().unwrap();
        for seating in &round.tables {
            let scores =
                if seating.players.len() == 2 { self.play(&briefing, seating) } else { [1, 0] };
            games.push((seating.players.clone(), scores));
            if round.title.starts_with("Round") {
                self.count(&seating.players, scores, 1);
            }
        }
        self.run("event collect cup inbox").says("0 left out").says("no result is missing");
        std::fs::rename(self.desk.path("inbox"), self.desk.path(&format!("sent-{}", round.number)))
            .unwrap();
        games
    }

    fn count(&mut self, players: &[String], [one, other]: [i64; 2], times: i64) {
        let earned = |lead: i64| [0, 1, 3][(lead.signum() + 1) as usize];
        for (player, lead) in players.iter().zip([one - other, other - one]) {
            *self.points.entry(player.clone()).or_default() += times * earned(lead);
        }
    }
}

#[test]
fn a_simulated_event_is_published_and_rechecked_after_each_round() {
    let mut event = Simulated { desk: Desk::new(), publications: 0, points: BTreeMap::new() };
    event.desk.copy_roster("ash-patrol.ros", "list.ros");
    event.desk.keys(&[&PLAYERS[..], &["kim", "host"]].concat());
    event.run("event init cup --name Siege#1,2 --ruleset heresy-3 --seed s --rounds 3 --cut 4 --fresh-tables");
    // The list has two invented rules, which would leave every action unchecked.
    event
        .desk
        .write("cup/house.toml", "extends = 'heresy-3'\nignore = ['Ashen Resolve', 'Low Guard']\n");
    event.desk.replace("cup/event.toml", "heresy-3", "house.toml");
    event.run("event register cup kim --judge --key kim.pub");
    PLAYERS.iter().for_each(|id| {
        _ = event.run(&format!("event register cup {id} --key {id}.pub --list list.ros"))
    });
    event.run("event award cup painting --max 10");

    let first = event.round("");
    assert_eq!(first[3].0.len(), 1, "seven players have a bye");
    event.run("event drop cup gus");
    event.round("");

    // A ruling on round 1 turns a game, after round 2 was paired from it.
    let (players, scores) = first[0].clone();
    let ahead = usize::from(scores[1] > scores[0]);
    let penalty = (scores[0] - scores[1]).abs() + 1;
    let file = format!("sent-1/1-{}.replay.txt", players[0]);
    let ruling = format!("ruling penalty {} {penalty} by kim \"slow play\"\n", players[ahead]);
    event.desk.feed(&format!("record {file}"), ruling.as_bytes()).exits(0);
    event.desk.sign(&file, &["kim"]);
    event.run(&format!("event collect cup {file}")).says("updated");
    event.count(&players, scores, -1);
    event.count(&players, [ahead as i64, 1 - ahead as i64], 1);
    assert!(event.publish()["findings"].to_string().contains("slow play"));

    event.run("event drop cup fay");
    assert_eq!(event.round("").len(), 3);
    let swiss = event.publish();
    let rows = swiss["standings"].as_array().unwrap();
    let points = rows.iter().map(|row| {
        (row["player"].as_str().unwrap().to_owned(), row["game-points"].as_i64().unwrap())
    });
    assert_eq!(points.collect::<BTreeMap<_, _>>(), event.points);

    let semi_finals = event.round("");
    let fifth = PLAYERS[..5]
        .iter()
        .find(|id| semi_finals.iter().all(|game| !game.0.contains(&id.to_string())))
        .unwrap();
    assert!(
        semi_finals
            .iter()
            .flat_map(|game| &game.0)
            .all(|id| event.points[id] >= event.points[*fifth])
    );
    let [(finalists, scores)] = <[_; 1]>::try_from(event.round("")).unwrap();
    event.run("event award cup painting ada 8 gus 10");
    let last = event.publish();
    assert!(
        scores[0] == scores[1]
            || last["cut"][0]["player"] == finalists[usize::from(scores[1] > scores[0])]
    );
    assert_eq!(each(&last["cut"], "place"), json!([1, 2, 3, 3]));
    assert_eq!(each(&last["recomputed"], "overrides"), json!([[], [], [], [], []]));
    assert_eq!(each(&last["results"], "result-only"), json!(vec![false; 4 + 3 + 3 + 2 + 1]));
    event
        .run("event verify site --signer host.pub --strict --since 1.zip")
        .says("11 signed by both");
}
