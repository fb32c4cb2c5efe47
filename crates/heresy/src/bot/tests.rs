use provost_engine::{Dice, FindingKind, Ruleset, Simulator, Unplayed};

use super::factions;
use crate::Heresy;
use crate::bench::BENCH;

fn simulated(seed: u64, positions: bool) -> String {
    dressed_and_simulated(seed, positions, |armies, _| armies)
}

fn dressed_and_simulated(
    seed: u64,
    positions: bool,
    dress: impl Fn(String, &mut Dice) -> String,
) -> String {
    let (simulator, dice) = (Simulator::of::<Heresy>(), &mut Dice::new(seed, 0));
    let armies = (simulator.set_up_lines)(&["red", "blue"], positions, dice);
    let set_up = format!("player red\nplayer blue\n{}", dress(armies, dice));
    let (log, _) = provost_notation::parse(&format!("complete\n{set_up}"));
    let ruleset = Ruleset::built_in(BENCH.game, "heresy-3").unwrap();
    set_up + &simulator.play(&log, &ruleset, positions, dice).unwrap()
}

fn findings(text: &str) -> Vec<provost_engine::Finding> {
    let (whole, watch) =
        (if text.starts_with("# partial") { "" } else { "complete\n" }, Default::default());
    let (log, _) = provost_notation::parse(&format!("{whole}{text}"));
    let ruleset = Ruleset::built_in(BENCH.game, "heresy-3").unwrap();
    provost_engine::replay(&log, &ruleset, &watch).unwrap().findings
}

#[test]
fn simulated_battles_are_legal_and_whole() {
    for (seed, positions) in [(1, false), (2, false), (3, true), (4, true)] {
        let text = simulated(seed, positions);
        assert_eq!(findings(&text), [], "seed {seed}");
        assert!(text.contains("\nvictory\n") && text.contains("\nresult "), "seed {seed}");
    }
}

#[test]
fn every_factions_army_fights_a_battle_with_no_fault() {
    let all = factions::all();
    assert!(all.len() >= 26, "{all:?}");
    for (pair, seed) in all.chunks(2).zip(1..) {
        let text = dressed_and_simulated(seed, false, |armies, dice| {
            let sides = ["red", "blue"].into_iter().zip(pair);
            sides.fold(armies, |armies, (player, faction)| {
                factions::dressed(&armies, player, faction, dice)
            })
        });
        let mut found = findings(&text);
        found.retain(|finding| finding.kind != FindingKind::Unchecked);
        assert_eq!(found, [], "{pair:?}");
    }
}

#[test]
fn a_combat_that_nobody_can_fight_is_a_dead_end() {
    // With no Weapon Skill, no blow can be checked.
    let set_up = "complete\nplayer red\nplayer blue
        weapon blade: IM I, AM A, SM S, AP 5, D 1
        model brute: Infantry, M 12, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7
        unit one: red, 5 brute with blade
        unit two: blue, 5 brute with blade";
    let (log, _) = provost_notation::parse(set_up);
    let ruleset = Ruleset::built_in(BENCH.game, "heresy-3").unwrap();
    let played = Simulator::of::<Heresy>().play(&log, &ruleset, false, &mut Dice::new(1, 0));
    let Err(Unplayed::DeadEnd(end)) = played else { panic!("{played:?}") };
    assert!(end.why.contains("combat can't be played"), "{}", end.why);
    assert!(end.played.contains("one engaged two") && !end.played.contains("\nresult"));
}

#[test]
fn a_psyker_who_declines_to_use_force_still_strikes() {
    assert!((1..=12).any(|seed| simulated(seed, false).contains("\n  force: none\n")));
}

#[test]
fn the_same_seed_gives_the_same_battle() {
    assert_eq!(simulated(5, false), simulated(5, false));
    assert_ne!(simulated(5, false), simulated(6, false));
}

#[test]
fn the_built_in_armies_carry_every_rule_that_all_armies_share() {
    let lists = provost_engine::key(&(Simulator::of::<Heresy>().set_up_lines)(
        &["red", "blue"],
        false,
        &mut Dice::new(0, 0),
    ));
    for rule in BENCH
        .game
        .book()
        .rules()
        .filter(|rule| ["weapons.rules", "models.rules"].contains(&&*rule.file))
    {
        assert!(lists.contains(&provost_engine::key(&rule.names[0])), "{}", rule.id);
    }
}

#[test]
fn a_battle_that_is_not_said_to_be_complete_has_no_breach() {
    let partial = format!("# partial\n{}", simulated(7, false));
    assert!(findings(&partial).iter().all(|it| it.kind != FindingKind::Breach));
}
