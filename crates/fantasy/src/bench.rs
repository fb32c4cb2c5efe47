//! The stock profiles that this crate's tests are written with.

use std::sync::LazyLock;

use provost_engine::GameDoc;
use provost_testing::Bench;

static GAME: LazyLock<GameDoc> = LazyLock::new(GameDoc::of::<crate::Fantasy>);

pub static BENCH: Bench = Bench {
    game: &GAME,
    ruleset: "fantasy-2.3",
    stock: "
        player ada
        player bo
        weapon flame: R -, S 4, Breath Weapon
        weapon fumes: R -, S 2, Breath Weapon
        weapon bow: R 24, S 3
        model dragon: M 6, WS 5, BS 0, S 6, T 5, W 5, I 6, A 4, Ld 8, Sv 3+
        model spearman: M 4, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, Ld 7, Sv 5+
        model orc: M 4, WS 3, BS 3, S 3, T 4, W 1, I 2, A 1, Ld 7
        model ogre: Monstrous Infantry, M 6, WS 3, BS 2, S 4, T 4, W 3, I 2, A 3, Ld 7
        unit drake: ada, 1 dragon with flame and fumes
        unit mob: ada, 20 orc
        unit spears: bo, 20 spearman
        unit archers: bo, 10 spearman with bow
        unit bulls: bo, 3 ogre
    ",
};

/// Asserts that a log's findings are those marked in its comments.
#[track_caller]
pub fn check(text: &str) {
    BENCH.check(text);
}

/// Checks a breath with this profile that covers three of `them`: T 3, W 1 and `defence`.
#[track_caller]
pub fn breath(profile: &str, defence: &str, details: &str) {
    check(&format!(
        "weapon gust: {profile}, Breath Weapon
         model victim: T 3, W 1, {defence}
         unit worm: ada, 1 dragon with gust
         unit them: bo, 20 victim
         breathe worm at them with gust
         covered: 3
         {details}"
    ));
}

/// Checks three attacks at WS 3 and S 3 with these rules on `them`: WS 3, T 3, W 1 and `defence`.
#[track_caller]
pub fn melee(rules: &str, defence: &str, details: &str) {
    check(&format!(
        "model hero: WS 3, S 3, I 3, A 3, {rules}
         model victim: WS 3, T 3, W 1, {defence}
         unit us: ada, 1 hero
         unit them: bo, 20 victim
         state us engaged them
         fight us at them
         {details}"
    ));
}
