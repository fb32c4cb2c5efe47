use crate::prelude::*;
use crate::procedures::saves::Armour;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.armoured-undersuit",
    summary: "It improves the wearer's save by 1.",
    source: "Necromunda Core Rulebook (2023), from memory",
    spellings: &["Armored Undersuit"],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2023", &[Hook::Armour(pad)])],
};

fn pad(_: &mut Cx, _: &Strike, _: i32, armour: &mut Armour) -> Flow<Say> {
    armour.bonus += 1;
    Ok(say!("the undersuit adds 1 to the save"))
}

#[test]
fn it_saves_as_printed() {
    saves_on(4, "Armored undersuit, Mesh Armour", "", "");
    saves_on(6, "Armoured Undersuit", "", "");
}
