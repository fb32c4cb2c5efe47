//! Real outputs and files, against the schemas that the binary prints.

use boon::{Compiler, Schemas};
use serde_json::{Value, json};

use crate::desk::{Desk, documented, in_repository};

/// Published schemas allow new fields. Here a field that its schema lacks is a fault.
fn close(schema: &mut Value) {
    match schema {
        Value::Array(all) => all.iter_mut().for_each(close),
        Value::Object(fields) => {
            fields.values_mut().for_each(close);
            if fields.get("type").is_some_and(|it| *it == "object" || it[0] == "object") {
                fields.insert("unevaluatedProperties".into(), false.into());
            }
        }
        _ => {}
    }
}

/// Says why a value doesn't fit.
fn validator(name: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let text = Desk::new().run(&format!("schema {name}")).exits(0).out;
    let mut schema = serde_json::from_str(&text).unwrap();
    close(&mut schema);
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:provost:schema", schema).unwrap();
    let index = compiler.compile("urn:provost:schema", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).map_err(|it| format!("{it:#}\nin {value}"))
}

/// Checks every line of every run, and gives them all as text.
fn check(desk: &Desk, command: &str, runs: &[&str]) -> String {
    let (fits, mut all) = (validator(&command.replace(' ', "-")), String::new());
    for args in runs {
        let run = desk.run(&format!("{command} {args} --json"));
        assert!(!run.out.is_empty(), "{command} {args}: {}", run.err);
        for mut object in run.objects() {
            fits(&object).unwrap_or_else(|why| panic!("{command} {args}: {why}"));
            object["surprise"] = json!(1);
            assert!(fits(&object).is_err());
        }
        all += &run.out;
    }
    all
}

#[test]
fn verdicts_fit() {
    let desk = Desk::demo();
    desk.write("a.game", desk.text("round2.game") + "ruling stand @31 by jo \"late\"\n");
    desk.write("bad.game", "game heresy-3\nhit: 6\n");
    desk.write("cut.replay", "");
    desk.write("signers", desk.keys(&["ada", "bo", "jo"]));
    desk.run("seal a.game -o a.replay").exits(0);
    desk.sign("a.replay", &["ada", "bo", "jo"]);
    desk.write("queried.game", crate::answer::queried());
    desk.write("unproven.game", crate::desk::unproven());
    let logs = "dispute.game queried.game unproven.game a.replay bad.game cut.replay";
    let all = check(&desk, "verify", &[logs, "a.replay --signers signers --rules house.toml"]);
    assert!(["fingerprint", "waived", "truncated", "column"].iter().all(|it| all.contains(it)));
    desk.write("house.rules", documented("house-rules.md", "rule \""));
    desk.write("amended.game", desk.text("dispute.game") + "amend plasma: add Shred (6+)\n");
    let all = check(&desk, "verify", &["amended.game --rules house.rules"]);
    assert!(all.contains("add Shred") && all.contains("wound die"));
    check(&desk, "hash", &[logs, "a.game --each"]);
    check(&desk, "import", &["list.ros", "bad.game"]);
}

#[test]
fn studies_fit() {
    let desk = Desk::demo();
    desk.write("a.game", crate::desk::LEGAL);
    desk.write("rapid.toml", "extends = 'heresy-3'\nweapons.plasma.FP = 3");
    desk.run("baseline dispute.game -o base.txt").exits(0);
    let runs = [
        "a.game round2.game none.game replays/necromunda-measured.game --to house.toml",
        "dispute.game --to rapid.toml",
        "round2.game --baseline base.txt",
    ];
    let all = check(&desk, "diff", &runs);
    assert!(
        ["\"same", "\"outcome", "\"skipped", "\"mean", "\"new"].iter().all(|it| all.contains(it))
    );
    let runs = ["dispute.game --to rapid.toml", "dispute.game --samples 100", "none.game"];
    check(&desk, "odds", &runs);
    check(&desk, "coverage", &["dispute.game"]);
    check(&desk, "rules", &["heresy", "dice"]);
    check(&desk, "luck", &["round2.game"]);
}

#[test]
fn events_fit() {
    let desk = Desk::demo();
    desk.keys(&["host"]);
    desk.write("event/results.csv", desk.text("event/results.csv") + "3,ada,,bo,\n");
    let plan = desk.text("event/event.toml").replace("\"margin\"", "\"opponent-win-rate\"");
    desk.write("event/event.toml", plan);
    desk.run("event publish event -o site --key host").exits(0);
    let all = check(&desk, "event standings", &["event", "event --explain ada"]);
    assert!(all.contains("rematch"));
    check(&desk, "event verify", &["site --signer host.pub", "event --signer host.pub"]);
    desk.run("seal round2.game -o sent.txt").exits(0);
    check(&desk, "event collect", &["event sent.txt list.ros", "nowhere"]);
    desk.run("event score event ada 1 bo 1 --winner bo").exits(0);
    desk.run("event register event ada --side Loyalist").exits(0);
    desk.run("event award event painting ada 5 --max 10").exits(0);
    let all = check(
        &desk,
        "event pair",
        &["event", "event --cut 2 --save", "event --bye ada", "nowhere"],
    );
    assert!(all.contains("pairings"));
    assert!(check(&desk, "event standings", &["event"]).contains("soft.painting"));
    validator("event")(&toml::from_str(&desk.text("event/event.toml")).unwrap()).unwrap();
}

#[test]
fn every_command_with_json_has_a_schema() {
    let desk = Desk::new();
    desk.run("man -o .").exits(0);
    let mut commands = 0;
    for page in std::fs::read_dir(desk.path(".")).unwrap() {
        let page = page.unwrap().file_name().into_string().unwrap();
        if desk.text(&page).contains(r"\fB\-\-json\fR") {
            desk.run(&format!("schema {}", &page["provost-".len()..page.len() - 2])).exits(0);
            commands += 1;
        }
    }
    assert!(commands >= 9);
}

#[test]
fn ruleset_and_event_files_fit_and_bad_ones_do_not() {
    let desk = Desk::demo();
    desk.run("event init cup").exits(0);
    let read = |text: &str| toml::from_str::<Value>(text).unwrap();
    let (ruleset, event) = (validator("ruleset"), validator("event"));
    let kept = std::fs::read_to_string(in_repository("fixtures/heresy/first-printing.toml"));
    let shown = documented("commands.md", "extends =");
    for text in [desk.text("house.toml"), desk.text("blaze.toml"), kept.unwrap(), shown] {
        ruleset(&read(&text)).unwrap();
    }
    for bad in
        ["ignore = []", "extends = 'heresy-3'\nguns = 1", "extends = 'heresy-3'\nmodels.a = 1"]
    {
        desk.write("bad.toml", bad);
        desk.run("new bad.toml").exits(2);
        assert!(ruleset(&read(bad)).is_err(), "{bad}");
    }

    let template = desk.text("cup/event.toml");
    let is_example = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let filled = template.lines().map(|it| it.strip_prefix("# ").filter(is_example).unwrap_or(it));
    let shown = [
        "[columns]",
        "margin = 2001",
        "[[adjustment]]",
        "[[exception]]",
        "[pairing]",
        "[[player.replaced]]",
        "[[correction]]",
    ]
    .map(|it| format!("name = 'Cup'\n{}", documented("events.md", it)));
    let own = [Vec::from_iter(filled).join("\n"), desk.text("event/event.toml")];
    own.iter().chain(&shown).for_each(|text| event(&read(text)).unwrap());
    for bad in ["", "name = 'a'\nrank-by = ['luck']", "name = 'a'\nscoring.bye.pts = 1"] {
        desk.write("cup/event.toml", bad);
        desk.run("event standings cup").exits(2);
        assert!(event(&read(bad)).is_err(), "{bad}");
    }
}
