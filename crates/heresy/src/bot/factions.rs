//! Invented armies of every faction: the built-in armies, with rules drawn from one faction's file.

use std::sync::LazyLock;

use provost_engine::{Dice, GameDoc, Rule, RuleStatus, key};

use crate::Heresy;
use crate::vocabulary::{Use, Value};

pub static GAME: LazyLock<GameDoc> = LazyLock::new(GameDoc::of::<Heresy>);

/// The files that belong to no faction. Any army may draw on the first few.
const SHARED: [&str; 11] = [
    "special",
    "general",
    "wargear",
    "psychic",
    "core",
    "gambits",
    "missions",
    "weapons",
    "models",
    "traits",
    "fortifications",
];
const DRAWN_ON: usize = 4;

/// The checked rules that any unit can be given.
static PLAYABLE: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
    // The bot sees to a duty that comes of using a rule, and not to one to charge or to challenge.
    let is_a_burden = |rule: &Rule| {
        let outline = rule.outline(&GAME);
        outline.changes(Value::Pending) && outline.used_as().is_none()
    };
    let burdens = GAME.book().rules().filter(|rule| is_a_burden(rule));
    let marks: Vec<&str> = burdens.flat_map(|rule| rule.outline(&GAME).marks()).collect();
    let is_open =
        |rule: &Rule| matches!(rule.status(&GAME), RuleStatus::Partly | RuleStatus::Unchecked);
    let is_playable = |rule: &&Rule| {
        let outline = rule.outline(&GAME);
        let mut granted = outline.grants().flat_map(|name| GAME.book().named(&key(name)));
        rule.is_special()
            && rule.status(&GAME) == RuleStatus::Checked
            && !is_a_burden(rule)
            && !granted.any(|other| is_open(other) || is_a_burden(other))
            && !outline.marks().any(|mark| marks.contains(&mark))
            && !outline.gives_a_type()
            && !outline.changes(Value::Strides)
            && !outline.changes(Value::ArriveByEdge)
    };
    GAME.book().rules().filter(is_playable).collect()
});

fn file(rule: &Rule) -> &str {
    rule.file.trim_end_matches(".rules")
}

fn is_a(rule: &Rule, kind: Use) -> bool {
    rule.outline(&GAME).used_as() == Some(kind.id())
}

/// The factions, by the names of their files.
pub fn all() -> Vec<&'static str> {
    let mut factions: Vec<&str> =
        PLAYABLE.iter().map(|rule| file(rule)).filter(|name| !SHARED.contains(name)).collect();
    factions.dedup();
    factions
}

/// The lines of the units that only one faction fields.
fn own_units(faction: &str) -> impl Iterator<Item = &str> {
    let lines = include_str!("factions.game").lines();
    let below = lines.skip_while(move |line| line.strip_prefix("# ") != Some(faction)).skip(1);
    below.take_while(|line| !line.starts_with('#'))
}

/// Set-up lines in which a player's army is one faction's. The army has the faction's gambits and a
/// few of its reactions, its commander has powers, and each unit has the faction's trait, one of its
/// rules and one that any may have.
pub fn dressed(army: &str, player: &str, faction: &str, dice: &mut Dice) -> String {
    let drawn_from = |is_wanted: &dyn Fn(&Rule) -> bool| -> Vec<&Rule> {
        PLAYABLE.iter().copied().filter(|rule| is_wanted(rule)).collect()
    };
    let own = drawn_from(&|rule| file(rule) == faction);
    let shared = drawn_from(&|rule| SHARED[..DRAWN_ON].contains(&file(rule)));
    let powers =
        drawn_from(&|rule| is_a(rule, Use::Power) && [faction, "psychic"].contains(&file(rule)));
    let badge = GAME
        .book()
        .rules()
        .find(|rule| file(rule) == "traits" && key(&rule.names[0]).contains(&key(faction)));

    let of_kind = |kind: Use| own.iter().copied().filter(move |rule| is_a(rule, kind));
    let mut reactions: Vec<&Rule> = of_kind(Use::Reaction).collect();
    dice.shuffle(&mut reactions);
    let army_wide: Vec<&Rule> = of_kind(Use::Gambit).chain(reactions.into_iter().take(3)).collect();
    let items = |rules: &[&Rule]| -> String {
        rules.iter().map(|rule| format!(", \"{}\"", rule.example())).collect()
    };

    let own_units = own_units(faction).map(|line| line.replace('@', player));
    let (mut text, own_unit) =
        (format!("# {player}'s army has rules of {faction}\n"), format!("unit {player}-"));
    for line in army.lines().map(str::to_owned).chain(own_units) {
        text += &line;
        if line.starts_with(&own_unit) {
            let is_commander = line.contains("High Command");
            let pools = [&own, &shared, &powers, &powers];
            let drawn = pools[..if is_commander { 4 } else { 2 }]
                .iter()
                .filter_map(|rules| dice.pick(rules));
            text += &items(&badge.into_iter().chain(drawn).collect::<Vec<_>>());
        }
        text.push('\n');
    }
    match items(&army_wide).strip_prefix(',') {
        Some(rules) => format!("{text}player {player}:{rules}\n"),
        None => text,
    }
}
