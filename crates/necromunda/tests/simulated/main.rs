//! Games that the bot plays.

mod support;

use provost_engine::{Dice, FindingKind, Game, Lines, Simulator, key};
use provost_necromunda::Necromunda;
use support::{RULESETS, battle, replay, simulate, thin};

fn kinds() -> impl Iterator<Item = (&'static str, bool)> {
    RULESETS.into_iter().flat_map(|ruleset| [(ruleset, false), (ruleset, true)])
}

#[test]
fn games_are_legal_and_use_every_verb() {
    let mut unused: Vec<&str> = Necromunda::VERBS.iter().map(|verb| verb.signature.name).collect();
    unused.retain(|&verb| verb != "coup-de-grace");
    for (ruleset, positions) in kinds() {
        for seed in 0..4 {
            let text = simulate(ruleset, positions, seed);
            let findings = replay(&text, Lines::None).findings;
            assert!(findings.is_empty(), "{ruleset}, seed {seed}: {findings:#?}");
            assert!(text.lines().last().unwrap().starts_with("result"));
            assert_eq!(text.matches("\nplace ").count(), if positions { 20 } else { 0 });
            unused.retain(|verb| !text.contains(&format!("\n{verb}")));
        }
    }
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn a_seed_gives_the_same_bytes() {
    assert_eq!(simulate(RULESETS[0], true, 7), simulate(RULESETS[0], true, 7));
    assert_ne!(simulate(RULESETS[0], false, 7), simulate(RULESETS[0], false, 8));
}

#[test]
fn the_gangs_name_every_native_trait() {
    let lines = Simulator::of::<Necromunda>().set_up_lines;
    let text = lines(&["ada", "bo"], false, &mut Dice::new(0, 0));
    let items = text.split([',', '\n']).map(|it| key(it.split('(').next().unwrap()));
    let items: Vec<String> = items.collect();
    // A beast needs an owner, so it is played with the other rules below.
    let rules = support::GAME.book().rules().filter(|rule| rule.id != "necromunda.exotic-beast");
    for rule in rules.filter(|rule| rule.is_special() && rule.is_native(&support::GAME)) {
        assert!(items.contains(&key(&rule.names[0])), "{}", rule.id);
    }
    assert_eq!(text.matches("unit ada-").count(), 10);
    assert_eq!(text.matches("unit bo-").count(), 10);
}

#[test]
fn other_gangs_are_played_with_or_without_bases() {
    let game = include_str!("../../../../replays/necromunda-pump-house.game");
    let set_up = &game[game.find("game necromunda").unwrap()..game.find("\nround 1").unwrap()];
    for set_up in [set_up.to_owned(), set_up.replace("Int 7+", "Int 7+, base 25mm")] {
        let text = battle(&set_up, true, &mut Dice::new(1, 0));
        let findings = replay(&text, Lines::None).findings;
        assert!(findings.is_empty(), "{findings:#?}");
        assert!(text.matches("\nshoot ").count() > 10);
    }
}

#[test]
fn thinning_gives_no_breach() {
    for (seed, (ruleset, positions)) in (0..).zip(kinds()) {
        let text = simulate(ruleset, positions, seed);
        // Two rounds keep the search quick.
        let text = text.split("\nround 3").next().unwrap();
        for partial in [false, true] {
            let thinned = thin(text, 5, partial, &mut Dice::new(seed, 1));
            let mut findings = replay(&thinned, Lines::None).findings;
            assert!(!findings.is_empty());
            findings.retain(|it| it.kind == FindingKind::Breach);
            assert!(findings.is_empty(), "{ruleset}, seed {seed}: {findings:#?}");
        }
    }
}

/// The built-in gangs, with every `every`th of the rules in some files dealt out among `lines`.
fn dealt(files: &[&str], lines: &[&str], first: usize, every: usize) -> String {
    let rules = files.iter().flat_map(|file| file.split("\nrule \"").skip(1));
    let checked = rules.filter(|rule| rule.contains("\n  test \""));
    let names =
        checked.filter_map(|rule| Some(rule.split_once('"')?.0)).filter(|name| !name.contains('('));
    let amendments = names.skip(first).step_by(every).zip(lines.iter().cycle());
    amendments.map(|(name, line)| format!("amend {line}: add \"{name}\"\n")).collect()
}

#[test]
fn every_checked_skill_and_item_is_played_and_thinned_without_a_breach() {
    const FILES: [&str; 7] = [
        include_str!("../../rules/darkness.rules"),
        include_str!("../../rules/skills.rules"),
        include_str!("../../rules/gang-skills.rules"),
        include_str!("../../rules/legends.rules"),
        include_str!("../../rules/armour.rules"),
        include_str!("../../rules/wargear.rules"),
        include_str!("../../rules/injuries.rules"),
    ];
    const GAMES: usize = 8;
    for (game, (ruleset, positions)) in kinds().chain(kinds()).enumerate() {
        let dice = &mut Dice::new(game as u64, 2);
        let gangs = (Simulator::of::<Necromunda>().set_up_lines)(&["ada", "bo"], positions, dice);
        let units: Vec<&str> = gangs
            .lines()
            .filter_map(|line| line.strip_prefix("unit ")?.split(':').next())
            .collect();
        let rules =
            dealt(&FILES, &units, game, GAMES) + "amend ada-wick: add Exotic Beast (ada-rex)\n";
        let set_up = format!("game {ruleset}\ncomplete\nplayer ada\nplayer bo\n{gangs}{rules}");
        let text = battle(&set_up, positions, dice);
        let opening = text.split("\nround 3").next().unwrap();
        for log in [text.clone(), thin(opening, 5, game % 2 == 0, dice)] {
            let mut findings = replay(&log, Lines::None).findings;
            findings.retain(|finding| finding.kind == FindingKind::Breach);
            assert!(findings.is_empty(), "game {game}: {findings:#?}\n{rules}");
        }
    }
}
