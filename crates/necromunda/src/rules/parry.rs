use crate::prelude::*;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.parry",
    summary: "Each Parry weapon can make an enemy re-roll one close combat hit.",
    source: BOTH_EDITIONS,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Is(Quality::Parries)])],
};

/// A pool of hit dice that a defender may parry, as a bot is told of it.
pub struct Parries {
    pub dice: i32,
    pub need: u8,
    pub parries: i32,
}

impl Parries {
    pub fn clue(&self) -> i32 {
        100 * self.dice + 10 * i32::from(self.need) + self.parries
    }

    pub fn from_clue(clue: i32) -> Parries {
        Parries { dice: clue / 100, need: (clue / 10 % 10) as u8, parries: clue % 10 }
    }
}

/// How many hits the defender can have re-rolled in a whole fight.
pub fn most(game: &Necromunda, defender: &Fighter) -> i32 {
    let carried = defender.guns.iter().map(|gun| game.arm(gun.weapon));
    carried.filter(|arm| arm.blank || arm.is(Quality::Parries)).count().min(2) as i32
}

/// How many of one weapon's hits the defender can have re-rolled.
pub fn available(game: &Necromunda, cx: &mut Cx, strike: &Strike) -> i32 {
    let carried = || strike.victim.guns.iter().map(|gun| game.arm(gun.weapon));
    // A weapon with no profile may be a sword.
    let unknown = carried().filter(|arm| arm.blank).count();
    let blades = || carried().filter(|arm| arm.has(cx, Quality::Parries));
    let able = |arm: &&Arm| {
        !strike.arm.has(cx, Quality::Unparriable)
            && (arm.has(cx, Quality::Powered) || !strike.arm.has(cx, Quality::Powered))
    };
    let parries = blades().filter(able).count().min(2) as i32;
    if parries > 0 {
        cx.fired(RULE.id, say!("{} may parry {}", strike.victim.id, Count(parries, "hit")));
    } else if blades().next().is_some() {
        cx.idle(RULE.id, say!("{} can't be parried", strike.arm.name));
    }
    (parries + unknown as i32).min(2)
}

#[test]
fn one_sword_parries_one_hit() {
    blade(
        "",
        "fight kade at grim with it
           hit: 5>2
           => nothing",
    );
    blade(
        "",
        "fight kade at grim with it # breach: necromunda.parry
           hit: 2>5
           wound: 1",
    );
    armed(
        "knife",
        "charge kade at grim
           d3: 1
         fight kade at grim with knife # breach: necromunda.parry
           hit: 4>1 5>1",
    );
}

#[test]
fn one_sword_parries_once_in_a_fight_however_many_weapons_strike() {
    let rows = [("4>1", "1", ""), ("1", "4>1", ""), ("4>1", "4>1", "# breach: necromunda.parry")];
    for (first, second, mark) in rows {
        armed(
            "knife and sword",
            &format!(
                "state kade engaged grim\nfight kade at grim {mark}
                 strike: knife\nhit: {first}\nstrike: sword\nhit: {second}"
            ),
        );
    }
}
