//! Registered lists, and the games that are held against them.

use serde_json::json;

use super::{cup, game};
use crate::desk::Desk;

const LIST: &str = "\
weapon kit.carbine \"Carbine\": R 24\", FP 1, RS 4, AP 5, D 1
model kit.trooper \"Trooper\": Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, SAV 3+, INV -
unit first: kit, 4 kit.trooper with kit.carbine
unit second: kit, 6 kit.trooper, Line (2)
";

fn registered() -> Desk {
    let desk = cup("ruleset = 'heresy-3'\n", "");
    desk.write("list.txt", LIST);
    desk.run("event register cup kit --list list.txt").exits(0);
    desk.run("event register cup noor").exits(0);
    desk
}

#[test]
fn a_game_may_spell_its_army_otherwise_and_leave_units_out() {
    let desk = registered();
    desk.keys(&["host"]);
    desk.enter("a.replay", &game(1).replace("M 7, WS 4", "ws: 4, M7"), &[]);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --strict").exits(0);
    let page = desk.text("site/working.html");
    let link = page.split('"').find(|part| part.starts_with("lists/")).unwrap();
    assert_eq!(desk.text(&format!("site/{link}")), LIST);
}

#[test]
fn any_other_army_is_an_error_that_names_the_difference() {
    let desk = registered();
    for (from, to, why) in [
        ("M 7", "M 9", "has M 9, where the list has M 7"),
        ("RS 4", "RS 5", "Carbine has RS 5"),
        ("\"Carbine\"", "\"Carbine II\"", "Carbine II isn't in the list"),
        ("kit, 4 trooper", "kit, 5 trooper", "there are 5 of"),
        ("D 1\n", "D 1, Shred (6+)\n", "also has Shred (6+)"),
        (", SAV 3+", "", "lacks SAV 3+"),
        ("with carbine\nunit", "with carbine, Line (2)\nunit", "the unit also has Line (2)"),
        ("player kit", "player kit: Loyalist", "the army also has Loyalist"),
        ("unit blue", "unit more: kit, 4 trooper with carbine\nunit blue", "in more (line 8)"),
    ] {
        desk.enter("a.replay", &game(1).replacen(from, to, 1), &[]);
        desk.standings().exits(1).complains("kit's army isn't their list").complains(why);
    }
    desk.plan(
        "[[exception]]\nkind = 'list'\nround = 1\nplayer = 'kit'\nreason = 'a proxy'\nby = 'jo'",
    );
    desk.run("event standings cup --strict").exits(0);
}

#[test]
fn an_exported_list_is_published_without_its_rules_text_and_fits_an_army_line() {
    let desk = cup("ruleset = 'heresy-3'\n", "");
    desk.copy_roster("ash-patrol.ros", "cup/kit.ros");
    desk.copy_roster("ash-patrol.json", "mine.json");
    desk.plan("player = [{ id = 'kit', list = 'kit.ros' }, { id = 'noor' }]");
    let log = "game heresy-3\nmeta event: Cup\nmeta round: 1\nplayer kit\nplayer noor\narmy kit \"mine.json\"\nresult kit 1 noor 0\n";
    desk.enter("a.replay", log, &[]);
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --strict").exits(0);
    assert!(!desk.text("site/manifest.b3").contains(".ros"));
    desk.enter("a.replay", &format!("{log}amend kit-centurion-1: M 9\n"), &[]);
    assert_eq!(desk.kinds(), json!(["amendment"]));
}

#[test]
fn a_weapon_cannot_be_renamed_out_of_an_erratum() {
    let desk = cup("ruleset = 'errata.toml'\n", "");
    desk.write("cup/errata.toml", "extends = 'heresy-3'\n[weapons.Carbine]\nAP = 6\n");
    let honest = game(1).replace("heresy-3", "cup/errata.toml");
    desk.enter("a.replay", &honest, &[]);
    desk.run("event standings cup --strict").exits(0);
    desk.enter("a.replay", &honest.replace("carbine", "rifle").replace("Carbine", "Rifle"), &[]);
    desk.run("event standings cup --strict")
        .exits(1)
        .complains("\"Carbine\" has AP 6, but that changes nothing");

    desk.plan("exception = [{ kind = 'unmatched', reason = 'a general pack', by = 'jo' }]");
    desk.run("event standings cup --strict").exits(0);
    desk.write("list.txt", LIST);
    desk.run("event register cup kit --list list.txt").exits(0);
    desk.standings().exits(1).complains("Rifle isn't in the list");
    assert_eq!(desk.kinds(), json!(["list"]));
}

#[test]
fn a_replaced_list_holds_for_the_rounds_before() {
    let desk = registered();
    desk.enter("a.replay", &game(1), &[]);
    desk.write("list.txt", LIST.replace("M 7", "M 6"));
    desk.run("event register cup kit --list list.txt").exits(2).complains("--reason");
    desk.run("event register cup kit --list list.txt --reason misprint")
        .exits(0)
        .says("through round 1");
    desk.run("event standings cup --strict").exits(0);
    desk.enter("b.replay", &game(2).replace("hit: 5", "hit: 6"), &[]);
    desk.standings().exits(1).complains("round 2: kit v noor: kit's army isn't");
}

#[test]
fn a_bad_list_is_refused_and_nothing_is_changed() {
    let desk = registered();
    let plan = desk.text("cup/event.toml");
    desk.copy_roster("sump-rats.json", "gang.json");
    desk.run("event register cup noor --list gang.json").exits(2).complains("necromunda");
    for (text, why) in [
        ("10 Tactical Marines [120 pts]", "no line of an army list"),
        ("ruleset ignore: Bulky", "no line of an army list"),
        (LIST, "list.txt:3"),
        ("# soon", "no unit"),
    ] {
        desk.write("list.txt", text);
        desk.run("event register cup noor --list list.txt").exits(2).complains(why);
    }
    assert_eq!(desk.text("cup/event.toml"), plan);
    desk.write("list.txt", LIST.replace(": kit", ": noor"));
    desk.run("event register cup noor --list list.txt")
        .exits(0)
        .complains("one log can't hold both");
}
