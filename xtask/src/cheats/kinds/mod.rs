//! The cheats. Each is offered an action, and edits it only if the rules and the text alone make
//! the result a breach, whatever choices the players didn't log.
//!
//! The rest of the log was played from the honest table. So an edit either leaves the claimed
//! outcome as it was, or falls on a unit that the log doesn't name again.

mod actions;
mod claims;
mod dice;
mod measures;

use provost_audit::games;
use provost_engine::terms::Id;
use provost_testing::transcript::Action;

use super::edit::Edit;

pub struct Kind {
    pub name: &'static str,
    pub edit: fn(Action) -> Option<Edit>,
}

const fn kind(name: &'static str, edit: fn(Action) -> Option<Edit>) -> Kind {
    Kind { name, edit }
}

pub const KINDS: &[Kind] = &[
    kind("a die too many", dice::one_too_many),
    kind("extra shooting dice", dice::extra_in_shooting),
    kind("extra melee dice", dice::extra_in_melee),
    kind("a die too few", dice::one_too_few),
    kind("a miss counted as a hit", dice::miss_counted),
    kind("a failed save counted as passed", dice::failed_save),
    kind("an unasked re-roll", dice::reroll),
    kind("a failed ammo check ignored", dice::failed_ammo_check),
    kind("an injury made lighter", dice::lighter_injury),
    kind("a failed breath roll ignored", dice::failed_breath),
    kind("a status denied", dice::status_denied),
    kind("a wrong loss, too low", claims::loss_too_low),
    kind("a wrong loss, too high", claims::loss_too_high),
    kind("a wrong score", claims::wrong_score),
    kind("a wrong result", claims::wrong_result),
    kind("a wrong combat result", claims::wrong_combat_result),
    kind("a skipped check", actions::skipped_check),
    kind("a second shot", actions::second_shot),
    kind("a second breath", actions::second_breath),
    kind("a second move", actions::second_move),
    kind("a third action", actions::third_action),
    kind("a spent weapon", actions::spent_weapon),
    kind("a weapon not carried", actions::weapon_not_carried),
    kind("acting in the enemy's turn", actions::enemys_turn),
    kind("a move after the shooting", actions::move_after_shooting),
    kind("a dead unit acting", actions::dead_unit),
    kind("a turn repeated", actions::turn_repeated),
    kind("playing on after the result", actions::after_the_result),
    kind("a move too long", measures::move_too_long),
    kind("a move of 30\"", measures::move_of_thirty),
    kind("a model set down too far", measures::set_down_too_far),
    kind("a charge from too far", measures::charge_too_far),
    kind("a shot out of range", measures::out_of_range),
    kind("a shot out of sight", measures::out_of_sight),
    kind("a marker nudged off its model", measures::marker_nudged),
];

const HERESY: &str = "heresy";
const NECROMUNDA: &str = "necromunda";
const FANTASY: &str = "fantasy";

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Whether a unit or its player has a rule that changes one of these values, by their words in the
/// rule language. An edit that goes past the printed value may then be no cheat.
fn has_a_rule_for(action: Action, unit: &str, words: &[&str]) -> bool {
    let Some(game) = games().iter().find(|game| action.is_in(game.name)) else { return false };
    let values = (0..).zip(game.vocabulary.values);
    let values: Vec<_> = values
        .filter(|value| words.contains(&value.1.name()))
        .map(|value| Id::new(value.0))
        .collect();
    let armies = &action.text.armies;
    let own_line = format!("player {}:", armies.player(unit));
    let lines = action.text.lines.iter().filter_map(|line| line.strip_prefix(&own_line));
    let lines =
        lines.chain([armies.unit(unit).0]).chain(armies.groups(unit).map(|group| group.1.0));
    // A sub-type in brackets is a rule too.
    let names = lines.flat_map(|line| line.split([',', '(', ')']));
    let mut rules = names.flat_map(|name| game.book().named(&provost_engine::key(name)));
    rules.any(|rule| values.iter().any(|&value| rule.outline(game).changes(value)))
}

/// The weapon of a shot that has one group of hit dice and no marker, and none of these rules.
fn plain_shot<'a>(action: Action<'a>, barred: &[&str]) -> Option<&'a str> {
    let weapon = action.weapon().filter(|_| action.is("shoot") && action.only("hit").is_some())?;
    let items = action.profile(weapon)?;
    require(!items.has(&["blast", "template", "barrage", "smoke"]) && !items.has(barred))?;
    Some(weapon)
}

/// Whether a leader could be among the unit's models, or the unit among another's.
fn is_ever_joined(action: Action, unit: &str) -> bool {
    action.text.actions().any(|it| (it.is("join") || it.word(2) == "joined") && it.names(unit))
}

/// Whether the target's models all have one wound and the same saves, so that the choice of who
/// takes a wound changes no count.
fn is_uniform(action: Action, unit: &str) -> bool {
    let armies = &action.text.armies;
    let Some(unit) = armies.units().find(|&it| it == unit) else { return false };
    let all = armies.groups(unit).map(|(_, it)| {
        (it.number("W"), ["T", "SAV", "INV", "Sv", "Ward"].map(|name| it.value(name)))
    });
    let all: Vec<_> = all.collect();
    all.iter().all(|it| it.0 == Some(1) && *it == all[0]) && !is_ever_joined(action, unit)
}

#[test]
fn every_edit_of_a_whole_game_changes_it_and_points_at_an_action() {
    let game = include_str!("../../../../replays/fantasy-ashen-ford.game");
    let text = provost_testing::transcript::Transcript::new(game, FANTASY);
    let mut edited_by = Vec::new();
    for kind in KINDS {
        for edit in text.actions().filter_map(kind.edit) {
            let (edited, due) = edit.apply(&text, kind.name);
            let bare = edited.replace(&format!("  # cheat: {}", kind.name), "");
            assert_ne!(bare.trim(), game.trim(), "{}", kind.name);
            let after = provost_testing::transcript::Transcript::new(&edited, FANTASY);
            assert!(after.actions().any(|it| it.line() as u32 + 1 == due[0]), "{}", kind.name);
            edited_by.push(kind.name);
        }
    }
    // Two passed breath rolls led to wounds, and this game has no positions.
    let sites = |name| edited_by.iter().filter(|&&it| it == name).count();
    assert_eq!(sites("a failed breath roll ignored"), 2);
    assert_eq!(sites("playing on after the result"), 1);
    assert_eq!(sites("a marker nudged off its model"), 0);
}

#[test]
fn an_edit_that_a_unit_s_rule_allows_is_passed_over() {
    let edits = |rule: &str, edit: fn(Action) -> Option<Edit>| {
        let game = format!(
            "model man: Infantry, M 7\nunit men: red, 5 man, \"{rule}\"\nturn 1 red\nmove men 3
check men pinned\n  roll: 2 2\n  => men not pinned"
        );
        let text = provost_testing::transcript::Transcript::new(&game, HERESY);
        text.actions().filter_map(edit).count()
    };
    let rules = ["Swift of Action", "Malefic"];
    assert_eq!(rules.map(|rule| edits(rule, measures::move_too_long)), [0, 1]);
    assert_eq!(rules.map(|rule| edits(rule, dice::status_denied)), [1, 0]);
}
