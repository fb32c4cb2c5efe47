use crate::prelude::*;
use crate::procedures::saves::Armour;

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.field-armour",
    summary: "A save of X+ that AP and cover don't change, taken in place of armour \
              when it is better.",
    source: RULEBOOK,
    spellings: &["Field", "Field Armor"],
    takes: Takes::Number,
    revisions: &[Revision::only("2023", &[Hook::Armour(shield)])],
};

fn shield(_: &mut Cx, _: &Strike, save: i32, armour: &mut Armour) -> Flow<Say> {
    if save > 0 {
        armour.field = armour.field.min(save);
    }
    Ok(say!("the field saves on {}+", armour.field))
}

#[test]
fn it_saves_as_printed() {
    saves_on(5, "Field Armour (5+)", "Template", "cover: partial");
}
