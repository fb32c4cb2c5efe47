//! The messages as the app sends them, with no browser.

use base64ct::{Base64, Encoding};
use provost_web::Service;
use serde_json::{Value, json};

fn answer(service: &mut Service, request: &Value) -> Value {
    serde_json::from_str(&service.handle(&request.to_string())).unwrap()
}

/// From a service that has just started, so that it can have kept nothing.
fn ask(request: Value) -> Value {
    let reply = answer(&mut Service::default(), &request);
    assert_eq!(reply["Ok"]["kind"], request["kind"], "{reply}");
    reply["Ok"]["value"].clone()
}

fn set_up(system: &Value, armies: [usize; 2]) -> Value {
    let side = |name: &str, army: usize| {
        let army = &system["armies"][army];
        json!({ "name": name, "army": army, "benched": [], "amendments": [], "nonce": "" })
    };
    json!({
        "rules": { "kind": "Named", "ruleset": system["rulesets"][0][0], "house": [] },
        "sides": [side("Ada L.", armies[0]), side("Zoë", armies[1])],
        "meta": [], "is_complete": false,
    })
}

#[test]
fn two_players_can_field_the_same_army_in_every_game() {
    for system in ask(json!({ "kind": "Catalogue" }))["games"].as_array().unwrap() {
        let begun = ask(json!({ "kind": "Begin", "set_up": set_up(system, [0, 0]) }));
        let size = |list: &Value| list.as_array().unwrap().len();
        for player in begun["next"]["players"].as_array().unwrap() {
            assert_eq!(size(&player["units"]), size(&system["armies"][0]["units"]));
        }
    }
}

#[test]
fn a_result_is_signed_on_two_devices() {
    let system = &ask(json!({ "kind": "Catalogue" }))["games"][0];
    let begun = ask(json!({ "kind": "Begin", "set_up": set_up(system, [0, 1]) }));
    let scores = json!([{ "name": "ada-l", "number": 3 }, { "name": "zoë", "number": 1 }]);
    let start = json!({ "kind": "Result", "scores": scores, "ending": { "kind": "PlayedOut" } });
    let entry = json!({ "start": start, "answers": [] });
    let ended = ask(json!({ "kind": "Append", "game": begun["game"], "entry": entry }));
    let signed = |seed: u8, name: &str| {
        let key = ask(json!({ "kind": "NewKey", "seed": Base64::encode_string(&[seed; 32]) }));
        ask(json!({ "kind": "Sign", "file": ended["game"]["bytes"], "key": key, "name": name }))
    };
    let verified = |bytes: Value| {
        ask(json!({ "kind": "Verify", "file": { "name": "game", "bytes": bytes }, "beside": [] }))
    };
    let code = &verified(signed(2, "zoë"))["signatures"][0]["code"];
    let both = ask(json!({ "kind": "Countersign", "file": signed(1, "ada-l"), "codes": [code] }));
    let players = &verified(both)["players"];
    assert_eq!([&players[0]["has_signed"], &players[1]["has_signed"]], [true, true]);
}

#[test]
fn a_request_that_makes_no_sense_gets_a_failure() {
    let service = &mut Service::default();
    let junk = Base64::encode_string(b"not a game");
    for request in [
        json!("Next"),
        json!({ "kind": "Next", "game": { "bytes": "?" } }),
        json!({ "kind": "Next", "game": { "bytes": "" } }),
        json!({ "kind": "Undo", "game": { "bytes": junk } }),
        json!({ "kind": "NewKey", "seed": junk }),
        json!({ "kind": "Armies", "file": { "name": "list", "bytes": junk }, "game": "heresy" }),
    ] {
        assert!(answer(service, &request)["Err"]["faults"][0]["message"].is_string(), "{request}");
    }
}
