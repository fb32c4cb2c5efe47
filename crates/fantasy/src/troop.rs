//! Troop types.

use crate::hook::{Amount, Rule};
use crate::rules::{fear, stomp, swarm, terror, unstable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Troop {
    Infantry,
    MonstrousInfantry,
    Cavalry,
    MonstrousCavalry,
    WarBeast,
    MonstrousBeast,
    Swarm,
    MonstrousCreature,
    Monster,
}

use Troop::*;

impl Troop {
    pub const NAMES: &[(&str, Troop)] = &[
        ("Infantry", Infantry),
        ("Monstrous Infantry", MonstrousInfantry),
        ("Cavalry", Cavalry),
        ("Monstrous Cavalry", MonstrousCavalry),
        ("War Beast", WarBeast),
        ("War Beasts", WarBeast),
        ("Monstrous Beast", MonstrousBeast),
        ("Monstrous Beasts", MonstrousBeast),
        ("Swarm", Swarm),
        ("Swarms", Swarm),
        ("Monstrous Creature", MonstrousCreature),
        ("Monster", Monster),
    ];

    /// The models that make a full rank, for the types that form ranks.
    pub fn full_rank(self) -> Option<i32> {
        match self {
            Infantry | Cavalry | WarBeast => Some(5),
            MonstrousInfantry | MonstrousCavalry | MonstrousBeast | Swarm => Some(3),
            MonstrousCreature | Monster => None,
        }
    }

    /// The most attacks that a model makes from the second rank.
    pub fn supporting_attacks(self) -> i32 {
        match self {
            Infantry | Cavalry | MonstrousCavalry | WarBeast => 1,
            MonstrousInfantry | MonstrousBeast => 3,
            Swarm => 5,
            MonstrousCreature | Monster => 0,
        }
    }

    pub fn unit_strength(self, starting_wounds: i32) -> i32 {
        match self {
            Infantry | WarBeast => 1,
            MonstrousInfantry | Cavalry | MonstrousBeast => 2,
            MonstrousCavalry | Swarm => 3,
            MonstrousCreature => 4,
            Monster => 2 * starting_wounds,
        }
    }

    /// The rules that come with the type: each with its X and its printed name.
    pub fn built_in(self) -> Vec<(&'static Rule, i32, &'static str)> {
        let terror = (&terror::RULE, 0, "Terror");
        match self {
            Infantry | Cavalry | WarBeast => Vec::new(),
            MonstrousInfantry | MonstrousCavalry | MonstrousBeast => vec![(&fear::RULE, 0, "Fear")],
            Swarm => vec![(&unstable::RULE, 0, "Unstable"), (&swarm::RULE, 0, "Swarm")],
            MonstrousCreature => vec![(&stomp::RULE, Amount::D3.0, "Stomp (D3)"), terror],
            Monster => vec![(&stomp::RULE, Amount::D6.0, "Stomp (D6)"), terror],
        }
    }
}
