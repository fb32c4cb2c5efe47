//! The stock profiles that this crate's tests are written with.

use std::sync::LazyLock;

use provost_engine::GameDoc;
use provost_testing::Bench;

static GAME: LazyLock<GameDoc> = LazyLock::new(GameDoc::of::<crate::Heresy>);

pub static BENCH: Bench = Bench {
    game: &GAME,
    ruleset: "heresy-3",
    stock: "
        player ada
        player bo
        weapon bolter: R 24, FP 2, RS 4, AP 5, D 1
        weapon krak: R 24, FP 1, RS 6, AP 3, D 1
        model legionary: Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, WP 7, SAV 3+
        model sergeant: Infantry (Sergeant), M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 8, CL 7, SAV 3+
        model terminator: Infantry, M 6, WS 4, BS 4, S 4, T 5, W 2, I 4, A 2, LD 8, CL 8, SAV 2+, INV 4+
        model centurion: Infantry (Command), M 7, WS 5, BS 5, S 4, T 4, W 3, I 5, A 4, LD 9, CL 8, WP 8, SAV 2+, INV 5+
        model dreadnought: Walker, M 8, WS 4, BS 4, S 7, T 7, W 6, I 4, A 4, LD 12, CL 10, SAV 2+, INV 5+
        model rhino: Vehicle (Transport), M 12, BS 4, Front 12, Side 11, Rear 10, HP 5, Capacity 12
        model gunship: Vehicle (Flyer), M 18, BS 4, Front 12, Side 12, Rear 12, HP 6
        unit tactical: bo, 10 legionary with bolter
        unit guard: bo, 5 terminator
        unit carrier: bo, 1 rhino
    ",
};

/// Asserts that a log's findings are those marked in its comments.
#[track_caller]
pub fn check(text: &str) {
    BENCH.check(text);
}

/// Checks one attack by `firers`, two legionaries who each carry a `gun` with this profile.
/// `before` comes ahead of it in ada's turn, and a mark may follow the `target`.
#[track_caller]
pub fn shot(profile: &str, before: &str, target: &str, details: &str) {
    let (target, mark) = target
        .split_once('#')
        .map_or((target, String::new()), |(unit, mark)| (unit, format!("#{mark}")));
    check(&format!(
        "weapon gun: {profile}
         unit firers: ada, 2 legionary with gun
         turn 2 ada
         {before}
         shoot firers at {target} with gun {mark}
         {details}"
    ));
}

/// As [`shot`], for `fighters` who each strike with a `blade`, in combat with the target.
#[track_caller]
pub fn strike(profile: &str, before: &str, target: &str, details: &str) {
    let (target, mark) = target
        .split_once('#')
        .map_or((target, String::new()), |(unit, mark)| (unit, format!("#{mark}")));
    check(&format!(
        "weapon blade: {profile}
         unit fighters: ada, 2 legionary with blade
         turn 2 ada
         {}
         fight fighters at {target} with blade {mark}
         {details}",
        if before.contains("charge") {
            before.to_owned()
        } else {
            format!("state fighters engaged {target}\n{before}")
        }
    ));
}

/// A battle of Take and Hold up to its tally, in which the unit `prize` is dead from the start.
pub const TO_THE_END: &str = "
    meta mission: Take and Hold
    unit one: ada, 1 legionary
    state prize dead
    turn 1 ada\nturn 1 bo\nturn 2 ada\nturn 2 bo\nturn 3 ada\nturn 3 bo\nturn 4 ada\nturn 4 bo
    victory";
