//! Games that are logged by nothing but choosing among what is offered.

use provost_audit::{FindingKind, Verdict};
use provost_engine::Dice;
use provost_recorder::Recorder;
use provost_recorder::guide::{
    Answer, Entry, Goal, Group, Input, Offer, Pool, Question, Reading, Start, Step,
};

use crate::{RULESETS, parted, recorder, simulated, verified};

const SKIRMISH: &str = "game heresy-3
player ada
player bo
weapon bolter: R 24, FP 2, RS 4, AP 5, D 1
weapon plasma: R 24, FP 2, RS 6, AP 4, D 1, Breaching (6+)
model legionary: Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, SAV 3+
unit tactical \"Tactical Squad\": ada, 10 legionary with bolter
unit support: ada, 3 legionary with plasma
unit line: bo, 10 legionary with bolter
unit reserve: bo, 5 legionary
turn 1 ada";

fn offer(recorder: &Recorder, unit: &str, label: &str) -> Offer {
    let offers = recorder.sheet(unit).unwrap().unit.offers;
    offers.into_iter().find(|offer| offer.label == label).unwrap()
}

fn chosen(question: &Question, label: &str) -> Answer {
    let (Input::List { choices } | Input::Grid { choices }) = &question.input else {
        panic!("{question:?}")
    };
    choices.iter().find(|choice| choice.label == label).unwrap().answer.clone()
}

fn aimed(recorder: &mut Recorder, unit: &str, label: &str) -> Entry {
    let entry = offer(recorder, unit, label).entry;
    let target = chosen(&recorder.step(&entry).unwrap().question.unwrap(), "Line");
    entry.and(target)
}

fn typed(lines: &str) -> Entry {
    Entry { start: Start::Typed { text: lines.to_owned() }, answers: Vec::new(), logged: None }
}

fn pool(step: Step) -> Pool {
    let Some(Question { input: Input::Dice { pool }, .. }) = step.question else {
        panic!("{step:?}")
    };
    pool
}

#[test]
fn an_attack_is_asked_for_by_counts_and_leaves_a_check_owed() {
    let mut recorder = recorder(SKIRMISH);
    let mut entry = aimed(&mut recorder, "tactical", "Shoot");
    for (dice, score, passed) in [(20, 3, 14), (14, 4, 8), (8, 3, 5)] {
        let due = pool(recorder.step(&entry).unwrap());
        assert_eq!((due.dice, due.score, due.reading), (dice, Some(score), Reading::Count));
        entry = entry.and(Answer::Count { spot: due.spot, passed, of: dice });
    }
    let outcome = recorder.step(&entry).unwrap().outcome.unwrap();
    assert!(outcome.changes[0].what.starts_with("loses 3 models, 7 left"), "{outcome:?}");
    recorder.append(&entry).unwrap();
    let next = recorder.next().unwrap();
    assert_eq!((&*next.owed[0].label, &*next.reactions[0].label), ("Morale check", "Return fire"));
    assert_eq!(verified(&recorder).verdict, Verdict::Legal);
    assert!(
        offer(&recorder, "tactical", "Shoot")
            .barred
            .unwrap()
            .contains("Tactical Squad has already shot")
    );
}

#[test]
fn faces_are_asked_for_only_where_a_rule_needs_them() {
    let mut recorder = recorder(SKIRMISH);
    let entry = aimed(&mut recorder, "support", "Shoot");
    let hits = pool(recorder.step(&entry).unwrap());
    assert_eq!(hits.reading, Reading::Count);
    let entry = entry.and(Answer::Count { spot: hits.spot, passed: 4, of: 6 });
    assert_eq!(pool(recorder.step(&entry).unwrap()).reading, Reading::Tally);
}

#[test]
fn an_impossible_result_is_warned_of_and_logged() {
    let mut recorder = recorder(SKIRMISH);
    let entry = aimed(&mut recorder, "support", "Shoot");
    let losses = chosen(&recorder.step(&entry).unwrap().results[0], "3");
    let hits = pool(recorder.step(&entry).unwrap());
    let entry = entry.and(Answer::Count { spot: hits.spot, passed: 2, of: 6 }).and(losses);
    assert!(recorder.step(&entry).unwrap().outcome.unwrap().findings[0].is_pressing);
    recorder.append(&entry).unwrap();
    assert_eq!(recorder.next().unwrap().faults, 1);
}

#[test]
fn a_charge_waits_for_overwatch() {
    let mut recorder = recorder(SKIRMISH);
    let entry = aimed(&mut recorder, "tactical", "Charge");
    let range = chosen(&recorder.step(&entry).unwrap().question.unwrap(), "7");
    let entry = entry.and(range);
    let pause = recorder.step(&entry).unwrap().question.unwrap().pass.unwrap().answer;
    recorder.append(&entry.and(pause)).unwrap();
    let dice = &mut Dice::new(1, 1);
    let reactions = recorder.next().unwrap().reactions;
    play(
        &mut recorder,
        reactions.into_iter().find(|offer| offer.label == "Overwatch").unwrap().entry,
        dice,
    );
    let next = recorder.next().unwrap();
    assert_eq!(next.faults, 0);
    let resume = next.owed.last().unwrap().entry.clone();
    let roll = pool(recorder.step(&resume).unwrap());
    recorder
        .append(
            &resume.and(Answer::Values { spot: roll.spot, values: vec!["6".into(), "6".into()] }),
        )
        .unwrap();
    assert_eq!(recorder.next().unwrap().players[0].units[0].facts, ["engaged Line"]);
    assert_eq!(verified(&recorder).verdict, Verdict::Legal);
}

#[test]
fn a_check_and_a_charge_say_what_they_need() {
    let goal = |text: &str, lines: &str| {
        let mut recorder = recorder(text);
        let due = pool(recorder.step(&typed(lines)).unwrap());
        due.goal.map(|Goal { number, is_most, note }| (number, is_most, note))
    };
    let heresy = format!("{SKIRMISH}\nshoot tactical at line with bolter\n  => line lost 3");
    assert_eq!(goal(&heresy, "check line routed"), Some((7, true, "Leadership".to_owned())));
    // Initiative 4 and Movement 7 give a set-up move of 3 inches.
    assert_eq!(goal(SKIRMISH, "charge tactical at line\n  range: 8").unwrap().0, 5);
    assert_eq!(goal(SKIRMISH, "shoot tactical at line with bolter"), None);
    let gang = "game necromunda-2023\nplayer ada\nplayer bo
model ganger: M 5, WS 4+, BS 4+, S 3, T 3, W 1, I 4+, A 1, Ld 6+, Cl 8+, Wil 7+, Int 7+
unit kade: ada, 1 ganger\nunit grim: bo, 1 ganger\nround 1";
    assert_eq!(goal(gang, "nerve kade"), Some((8, false, "Cool".to_owned())));
    let hosts = "game fantasy-3.11\nplayer ada\nplayer bo
model man: Infantry, M 4, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, Ld 6
unit levy: ada, 10 man\nunit mob: bo, 10 man\nturn 1 ada";
    assert_eq!(goal(hosts, "check levy panic"), Some((6, true, "Leadership".to_owned())));
    assert_eq!(goal(hosts, "charge levy at mob\n  range: 9").unwrap().0, 5);
}

#[test]
fn an_entry_is_logged_the_same_whether_or_not_it_was_tried_first() {
    let [mut tried, mut untried] = [SKIRMISH; 2].map(recorder);
    let [first, second] = ["move tactical", "move support"].map(typed);
    tried.step(&first).unwrap();
    tried.append(&first).unwrap();
    // What was tried before the undo no longer holds.
    tried.step(&second).unwrap();
    tried.undo(true).unwrap();
    tried.append(&second).unwrap();
    untried.append(&first).unwrap();
    untried.undo(true).unwrap();
    untried.append(&second).unwrap();
    assert_eq!(tried.bytes(), untried.bytes());
}

#[test]
fn what_is_in_doubt_can_be_settled_either_way() {
    let play = "shoot tactical at reserve\n  => reserve lost 2\ncheck reserve routed\nstate tactical engaged line";
    let recorder = recorder(&format!("{SKIRMISH}\n{play}"));
    let [line, reserve] = ["line", "reserve"].map(|unit| recorder.sheet(unit).unwrap());
    let has = |offers: &[Offer], label: &str| offers.iter().any(|offer| offer.label == label);
    assert!(has(&reserve.statuses, "Routed") && has(&reserve.statuses, "Not routed"));
    assert!(!line.unit.is_in_doubt && !has(&line.statuses, "Not routed"));
    assert!(has(&line.states, "Still in combat with Tactical Squad"));
    assert!(has(&line.states, "Not in combat with Tactical Squad"));
}

/// An honest answer, which for a length is a short one.
fn answer(Question { input, pass, .. }: Question, dice: &mut Dice) -> Answer {
    match input {
        Input::List { choices } => {
            let open = choices.iter().filter(|choice| choice.barred.is_none()).count();
            choices[dice.below(open)].answer.clone()
        }
        Input::Grid { choices } => choices[choices.len().min(2) - 1].answer.clone(),
        Input::Weapons { armoury } => {
            let alone = || vec![armoury.weapons[0].name.clone()];
            let names = armoury.together.first().cloned().unwrap_or_else(alone);
            Answer::Weapons {
                groups: names.into_iter().map(|name| Group { name, count: None }).collect(),
            }
        }
        Input::Dice { pool } if pool.reading == Reading::Count => {
            let passed = (0..pool.dice).filter(|_| Some(dice.d6()) >= pool.score).count() as i32;
            Answer::Count { spot: pool.spot, passed, of: pool.dice }
        }
        Input::Dice { pool } => {
            let lead = pool.lead.first().cloned();
            let faces = (0..pool.dice).map(|_| pool.faces[dice.below(pool.faces.len())].clone());
            Answer::Values { spot: pool.spot, values: lead.into_iter().chain(faces).collect() }
        }
        _ => pass.unwrap().answer,
    }
}

/// Answers every question, and logs the action unless its dice come to a fault.
fn play(recorder: &mut Recorder, mut entry: Entry, dice: &mut Dice) {
    for _ in 0..200 {
        entry = match recorder.step(&entry).unwrap().question {
            None => return recorder.append(&entry).unwrap(),
            Some(Question { input: Input::Dice { pool }, .. }) if pool.is_seeded => {
                recorder.roll(&entry).unwrap()
            }
            Some(question) => entry.and(answer(question, dice)),
        };
    }
    panic!("the questions never end: {entry:?}");
}

fn play_a_game(ruleset: &str, seed: u64, is_seeded: bool) -> Recorder<'static> {
    let text = simulated(ruleset, seed).replace("complete\n", "");
    let (mut recorder, dice) = (recorder(parted(&text).0), &mut Dice::new(seed, 0));
    if is_seeded {
        recorder.use_seed([seed as u8; 32]);
        recorder.add_nonces(&[]).unwrap();
    }
    for _ in 0..16 {
        let next = recorder.next().unwrap();
        let units = next.players.iter().flat_map(|player| &player.units);
        let usual: Vec<&Offer> =
            units.flat_map(|unit| &unit.offers).filter(|_| next.round > 0).collect();
        let usual = usual.get(dice.below(usual.len())).copied();
        let reaction = next.reactions.first().filter(|_| dice.chance(50));
        let offer = reaction.or(next.owed.first()).or(usual).unwrap_or(&next.turns[0]);
        play(&mut recorder, offer.entry.clone(), dice);
    }
    recorder.close(true).unwrap();
    recorder
}

#[test]
fn following_the_offers_and_the_prompts_breaks_no_rule() {
    let mut faults = Vec::new();
    for (ruleset, is_seeded) in RULESETS.into_iter().flat_map(|name| [(name, false), (name, true)])
    {
        let recorder = play_a_game(ruleset, 5 + u64::from(is_seeded), is_seeded);
        let (audit, source) = (verified(&recorder), recorder.game().unwrap().source());
        assert!(
            audit.replay.checked * 2 > audit.replay.actions,
            "{ruleset}: {:?}",
            audit.tallies()
        );
        assert_eq!(
            audit.seeded.is_some_and(|dice| dice.pools > 0 && dice.pools == dice.recomputed),
            is_seeded
        );
        for finding in
            audit.findings.iter().filter(|finding| finding.kind != FindingKind::Unchecked)
        {
            let lines: Vec<&str> =
                source.action(finding.action).map(|line| source.line(line)).collect();
            faults.push(format!("{ruleset}: {}\n{}", finding.message, lines.join("\n")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
