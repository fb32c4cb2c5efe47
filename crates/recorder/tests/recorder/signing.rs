//! A signature that is carried from one copy of a game to another.

use provost_log::SigningKey;
use provost_recorder::signing::{code, countersign, sign};

use crate::recorder;

fn slip(score: i32) -> Vec<u8> {
    recorder(&format!("game heresy-3\nplayer ada\nplayer bo\nresult ada {score} bo 7"))
        .closed()
        .unwrap()
}

fn code_of_bo(file: &[u8]) -> String {
    code(&sign(file, &SigningKey::from_seed(&[2; 32]), "Bo").unwrap().signature)
}

#[test]
fn a_code_gives_the_bytes_that_signing_would() {
    let by_ada = sign(&slip(12), &SigningKey::from_seed(&[1; 32]), "ada").unwrap().bytes;
    let both = countersign(&by_ada, &format!("here: {}\n", code_of_bo(&slip(12)))).unwrap();
    assert_eq!(both.game.signed(), ["ada", "bo"]);
    assert_eq!(both.bytes, sign(&by_ada, &SigningKey::from_seed(&[2; 32]), "bo").unwrap().bytes);
    assert!(!countersign(&both.bytes, &code_of_bo(&slip(12))).unwrap().is_new);
}

#[test]
fn a_code_fits_no_other_game_and_no_other_name() {
    let refusal = |file: &[u8], code: &str| countersign(file, code).unwrap_err().to_string();
    let code = code_of_bo(&slip(12));
    assert!(refusal(&slip(13), &code).contains("another game"));
    assert!(
        refusal(&slip(12), &format!("{}ada", &code[..code.len() - 2]))
            .contains("isn't ada's signature")
    );
    assert!(refusal(&slip(12), "hello").contains("isn't the code"));
}
