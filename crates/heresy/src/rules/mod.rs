//! The special rules, a file each. To add one, write its file and list it here.

use crate::hook::Rule;

macro_rules! special_rules {
    ($($name:ident,)*) => {
        $(pub mod $name;)*
        pub const ALL: &[&Rule] = &[$(&$name::RULE),*];
    };
}

special_rules! {
    angels_of_death,
    armourbane,
    auto_repair,
    barrage,
    blast,
    breaching,
    combi,
    critical_hit,
    deflagrate,
    eternal_warrior,
    feel_no_pain,
    firing_protocols,
    fury_of_the_legion,
    heavy,
    limited,
    melta,
    nuncio_vox,
    ordnance,
    overload,
    panic,
    pinning,
    pistol,
    poisoned,
    precision,
    rapid_tracking,
    rending,
    shock,
    shot_selector,
    shred,
    shrouded,
    skyfire,
    smokescreen,
    stun,
    suppressive,
    template,
}
