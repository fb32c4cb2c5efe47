//! Files that Provost 0.1 wrote. They are never made afresh: every later build must read them.
//!
//! The pages lost their stylesheet, and OpenSSH signed the site again.

use serde_json::json;

use crate::desk::{Desk, Run, in_repository};

fn run(args: &str) -> Run {
    let desk = Desk::new();
    Run::of(
        desk.command().current_dir(in_repository("fixtures/released/0.1")).args(args.split(' ')),
        b"",
    )
}

#[test]
fn a_recorded_game_keeps_its_signatures_and_its_seeded_dice() {
    let report = run("verify site/games --signers site/allowed_signers --json").exits(0).json();
    assert_eq!((&report["verdict"], &report["dice"]), (&json!("legal"), &json!("seeded")));
    assert_eq!(report["signed"], json!(["kit", "noor"]));
}

#[test]
fn a_published_site_still_verifies() {
    run("event verify site --signer organiser.pub").exits(0).says("it follows from the results");
}
