use provost_engine::{Dice, FindingKind, Ruleset, Simulator};

use crate::Heresy;
use crate::bench::BENCH;

fn simulated(seed: u64, positions: bool) -> String {
    let (simulator, dice) = (Simulator::of::<Heresy>(), &mut Dice::new(seed, 0));
    let set_up = format!(
        "player red\nplayer blue\n{}",
        (simulator.set_up_lines)(&["red", "blue"], positions, dice)
    );
    let (log, _) = provost_notation::parse(&format!("complete\n{set_up}"));
    let ruleset = Ruleset::built_in(BENCH.game, "heresy-3").unwrap();
    set_up + &simulator.play(&log, &ruleset, positions, dice).unwrap()
}

fn findings(text: &str) -> Vec<provost_engine::Finding> {
    provost_testing::Bench { stock: "", ..BENCH }.replay(text).findings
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
fn the_same_seed_gives_the_same_battle() {
    assert_eq!(simulated(5, false), simulated(5, false));
    assert_ne!(simulated(5, false), simulated(6, false));
}

#[test]
fn the_built_in_armies_carry_every_special_rule() {
    let lists = provost_engine::key(&(Simulator::of::<Heresy>().set_up_lines)(
        &["red", "blue"],
        false,
        &mut Dice::new(0, 0),
    ));
    for rule in crate::rules::ALL {
        assert!(lists.contains(&provost_engine::key(rule.spellings[0])), "{}", rule.id);
    }
}

#[test]
fn a_battle_that_is_not_said_to_be_complete_has_no_breach() {
    let partial = format!("# partial\n{}", simulated(7, false));
    assert!(findings(&partial).iter().all(|it| it.kind != FindingKind::Breach));
}
