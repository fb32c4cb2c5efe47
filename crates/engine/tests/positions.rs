//! Positions, through a game in which units walk 6" and zap what is within 12".

use provost_engine::terms::Vocabulary;
use std::sync::LazyLock;

use provost_engine::FindingKind::{Breach, Query, Unchecked};
use provost_engine::geometry::{Answer, Outline};
use provost_engine::*;

struct Tag;

enum Action {
    Walk(UnitId),
    Zap(UnitId, UnitId),
    Shove(UnitId, UnitId),
}

static RANGE: Key = Key::new("range", Shape::Length);
static AIM: Key = Key::new("aim", Shape::Bearing);
static GAME: LazyLock<GameDoc> = LazyLock::new(GameDoc::of::<Tag>);

const UNIT: Param = Param::Unit(Side::Either, Bearing::NOTHING);
const DETAILS: &[&[&Key]] = &[&[&TO, &RANGE, &AIM]];

impl Game for Tag {
    type Action = Action;

    const NAME: &'static str = "tag";
    const RULESETS: &'static [BuiltIn] = &[BuiltIn { name: "tag", summary: "", picks: &[] }];
    const SETTINGS: &'static [&'static Setting] = &[&TOLERANCE, &FLAME_LENGTH];
    const VOCABULARY: &'static Vocabulary = &Vocabulary::NONE;
    const RULES: &'static [RuleFile] = &[];
    const WEAPON_STATS: &'static [&'static str] = &[];
    const MODEL_STATS: &'static [&'static str] = &["W"];
    const KEYS: &'static [&'static Key] = &[&TO, &RANGE, &AIM];
    const VERBS: &'static [Verb<Tag>] = &[
        Verb::new("walk", "moves", &[UNIT], |_, args| Ok(Action::Walk(args.unit(0))))
            .taking(DETAILS),
        Verb::new("zap", "attacks", &[UNIT, UNIT], |_, args| {
            Ok(Action::Zap(args.unit(0), args.unit(1)))
        })
        .taking(DETAILS),
        Verb::new("shove", "moves", &[UNIT, UNIT], |_, args| {
            Ok(Action::Shove(args.unit(0), args.unit(1)))
        })
        .taking(DETAILS),
    ];

    fn set_up(_: &mut Muster, _: &mut Layout) -> Result<Tag, Vec<Problem>> {
        Ok(Tag)
    }

    fn play(&self, cx: &mut Cx, action: &Action) -> Flow {
        match *action {
            Action::Walk(unit) => match cx.positions().move_to(unit)? {
                Some(moved) if cx.at_most(moved.farthest, Inches::whole(6)) == Answer::No => {
                    cx.faults().breach("tag.walk", say!("{} goes {}", moved.model, moved.farthest))
                }
                _ => Ok(()),
            },
            Action::Zap(unit, target) => zap(cx, unit, target),
            Action::Shove(unit, target) => shove(cx, unit, target),
        }
    }

    fn writes(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        match *action {
            Action::Walk(unit) => cx.placed_cell(unit).into_iter().collect(),
            Action::Shove(unit, target) => {
                [unit, target].iter().filter_map(|&it| cx.placed_cell(it)).collect()
            }
            Action::Zap(_, target) => vec![cx.wounds(target).whole()],
        }
    }

    fn next_turn(&self, _: &mut Cx) {}

    fn check_owed(&self, _: &mut Cx) -> Flow {
        Ok(())
    }
}

/// Removes a model in range, unless the whole target is in a wood or a flame misses it.
fn zap(cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
    if let Some(measured) = cx.positions().distance(unit, target) {
        if let Some((declared, place)) = cx.facts().length(RANGE.by("tag.zap")) {
            cx.positions().agree(declared, measured, place, "tag.zap")?;
        }
        let (ours, theirs) =
            (cx.positions().footprints(unit).unwrap(), cx.positions().footprints(target).unwrap());
        let mut woods = cx.muster.terrain().iter().filter(|it| it.is("wood"));
        let hidden = woods.any(|wood| theirs.iter().all(|it| wood.outline.inset(&it.1) >= 0));
        let missed = cx.facts().number(AIM.by("tag.zap")).is_some_and(|aim| {
            let flame: Outline = cx.muster.flame();
            flame.at(ours[0].1.edge_point(aim), aim).nearest(theirs.iter().map(|it| &it.1))
                > Some(0)
        });
        if hidden || missed || !cx.positions().within(measured, Inches::whole(12)) {
            return Ok(());
        }
    }
    if let Some(index) = cx.pick_model(target, |_| true) {
        cx.hurt(ModelId { unit: target, index }, 1);
    }
    Ok(())
}

/// The target gives way, and the unit takes its first model's spot, facing as that did.
fn shove(cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
    let facing = cx.positions().facing(ModelId { unit: target, index: 0 });
    cx.positions().move_other(target)?;
    match cx.positions().footprints_before(target) {
        Some(old) => cx.positions().put(ModelId { unit, index: 0 }, old[0].1.point(), facing),
        None => cx.positions().unplace(unit),
    }
    Ok(())
}

const STOCK: &str = "
player ada
player bo
model runner: W 1, base 1\"
model cart: W 1, hull 2x4in
model ghost: W 1
unit ann: ada, 1 runner
unit pair: bo, 2 runner
unit van: bo, 1 cart
unit spook: bo, 1 ghost
meta battlefield: 72x48
terrain hills: a few, here and there
terrain copse: dense wood, cover (5+), (30, 30) (40, 30) (40, 40) (30, 40)
";

const START: &str = "place ann; to: (10, 10) | place pair; to: (10, 20) (10, 30) | ";

/// `|` parts actions and `;` the lines of one.
fn replayed(text: &str) -> Result<Replay, Vec<Problem>> {
    let text = text.replace("| ", "\n").replace("; ", "\n  ");
    let (log, errors) = provost_notation::parse(&format!("{text}\n{STOCK}"));
    assert!(errors.is_empty(), "{errors:?}");
    let ruleset = ruleset_of(&log, Ruleset::built_in(&GAME, "tag").unwrap())?;
    replay(&log, &ruleset, &Watch { table_at: Some(u32::MAX), marks: true, ..Watch::default() })
}

/// The findings of a complete log that goes on from [`START`].
#[track_caller]
fn check(text: &str, expected: &[(FindingKind, &str)]) {
    check_log(&format!("complete | {START}{text}"), expected);
}

#[track_caller]
fn check_log(text: &str, expected: &[(FindingKind, &str)]) {
    let found = replayed(text).unwrap().findings;
    let fits = |(it, want): (&Finding, &(FindingKind, &str))| {
        it.kind == want.0 && it.message.contains(want.1)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{found:#?}");
}

#[test]
fn a_move_is_too_long_only_past_the_tolerance() {
    check("walk ann; to: (16.125, 10)", &[]);
    check("walk ann; to: (16.126, 10) | walk ann; to: (22, 10)", &[(Breach, "ann goes 6.126\"")]);
    check("walk pair; to: (13, 24) (10, 37)", &[(Breach, "pair.2 goes 7\"")]);
    check("ruleset setting tolerance: 0.5 | walk ann; to: (16.5, 10)", &[]);
}

#[test]
fn bases_keep_on_the_table_and_off_each_other() {
    check("place van; to: (11.4, 10)", &[]);
    check("place van; to: (11.4, 10, 90)", &[(Breach, "van overlaps ann by 1.1\"")]);
    check("place van; to: (71.5, 10)", &[(Breach, "0.5\" over the edge")]);
    check("walk pair; to: (10, 25) (10, 25.5)", &[(Breach, "pair.1 overlaps pair.2 by 0.5\"")]);
    check("place van; to: (15, 10, 90) | walk van; to: (12, 10)", &[(Breach, "overlaps ann")]);
}

#[test]
fn a_declared_range_must_agree() {
    check("zap ann pair; range: 9.1; => pair lost 1", &[]);
    check("zap ann pair; range: 8; => pair lost 1", &[(Breach, "make this 9\", not 8\"")]);
}

#[test]
fn a_borderline_range_may_go_either_way() {
    let zap =
        |y: &str, lost: i32| format!("place van; to: (10, {y}) | zap ann van; => van lost {lost}");
    for (y, lost) in [("24.4", 0), ("24.4", 1), ("24.6", 0), ("24.6", 1), ("24.7", 0)] {
        check(&zap(y, lost), &[]);
    }
    check(&zap("24.7", 1), &[(Breach, "")]);
    check(&zap("24.3", 0), &[(Breach, "")]);
}

#[test]
fn terrain_and_the_flame_reach_the_game() {
    check(
        "place van; to: (35, 35) | walk ann | place ann; to: (28, 35) | zap ann van; => van lost 0",
        &[],
    );
    check("zap ann pair; aim: 0; => pair lost 0", &[]);
    check("ruleset setting flame-length: 9.5 | zap ann pair; aim: 360; => pair lost 1", &[]);
}

#[test]
fn an_unlogged_move_explains_any_mismatch() {
    for text in ["walk ann; to: (30, 10)", "zap ann pair; range: 2", "place van; to: (10, 10)"] {
        check_log(&format!("{START}{text}"), &[(Unchecked, "unlogged")]);
    }
}

#[test]
fn a_unit_that_goes_nobody_knows_where_is_not_measured() {
    check("walk ann | walk ann; to: (50, 10) | walk ann; to: (60, 10)", &[(Breach, "goes 10\"")]);
    check("teleport ann | place van; to: (10, 10)", &[(Query, "teleport")]);
    check("other teleport ann | place van; to: (10, 10)", &[(Unchecked, "")]);
    assert!(
        replayed(&format!("{START}teleport ann")).unwrap().table.unwrap().units[0].facts.is_empty()
    );
    check(
        "walk pair; to: (9, 20) | walk pair; to: (50, 5) (52, 5)",
        &[(Unchecked, "gives 1 point")],
    );
    check("place spook; to: (1, 1)", &[(Unchecked, "no base")]);
}

#[test]
fn placing_again_is_free_only_before_play() {
    check("place ann; to: (50, 10)", &[]);
    check("walk ann; to: (11, 10) | place ann; to: (50, 10)", &[(Breach, "already on the table")]);
}

#[test]
fn no_fault_rests_on_which_model_fell_unless_the_log_says() {
    check("zap ann pair; => pair lost 1 | walk pair; to: (10, 35)", &[(Unchecked, "")]);
    check("zap ann pair; => pair.1 dead | walk pair; to: (10, 35)", &[]);
    check("zap ann pair; => pair.2 dead | walk pair; to: (10, 35)", &[(Breach, "goes 15\"")]);
}

#[test]
fn rules_can_move_other_units_and_derive_moves() {
    let text = "place van; to: (5, 5, 45) | shove ann van; to van: (9, 9)";
    let table = replayed(text).unwrap().table.unwrap();
    assert_eq!(table.units[0].facts[1].text, "at (5, 5, 45)");
    assert_eq!(table.units[2].facts[1].text, "at (9, 9, 45)");
}

#[test]
fn positions_are_shown_and_hashed() {
    let table = replayed("place pair; to: (1.5, 2) (4, 2, -90)").unwrap().table.unwrap();
    let facts: Vec<&str> = table.units[1].facts.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(facts, ["placed", "at (1.5, 2) (4, 2, 270)"]);
    let hash = |text: &str| replayed(text).unwrap().marks.last().unwrap().hash;
    assert_ne!(hash("walk ann; to: (5, 5)"), hash("walk ann; to: (5, 5.001)"));
    assert_eq!(hash("walk ann; to: (5, 5) | walk ann"), hash("walk spook"));
}

#[test]
fn bad_geometry_is_an_error_with_its_place() {
    for (text, message) in [
        ("model m: base 32xmm", "size can't be read"),
        ("model m: hull 75mm", "size can't be read"),
        ("model m: base 32mm, base 40mm", "given twice"),
        ("terrain t: wood, (0, 0) (1, 1)", "encloses nothing"),
        ("terrain t: wood, (0, 0) (1, 1) (1 0)", "expected a point"),
        ("place ann; to: 10, 5", "expected a point"),
        ("place ann; to: (10, 2000000)", "expected a point"),
        ("zap ann pair; aim: 400", "expected a bearing"),
    ] {
        let problems = replayed(text).err().unwrap_or_default();
        assert!(
            problems.iter().any(|it| it.message.contains(message) && it.place.line > 0),
            "{text}"
        );
    }
}
