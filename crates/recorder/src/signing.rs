//! Signing a sealed game, and carrying a signature from one copy of it to another.

use std::path::Path;

use provost_audit::{Diagnostic, Game, Head, NoFiles, Refusal, load, same_name};
use provost_log::{Role, Signature, SigningKey};

const CODE: &str = "provost-signed-1";
/// Enough of the head to tell someone that they hold another game. The signature proves the rest.
const HEAD_DIGITS: usize = 12;
const ARMOUR: [&str; 2] = ["-----BEGIN SSH SIGNATURE-----", "-----END SSH SIGNATURE-----"];
const ARMOUR_WIDTH: usize = 70;

/// A file with a signature on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signed {
    pub bytes: Vec<u8>,
    pub game: Game,
    pub signature: Signature,
    /// False if the file had this very signature, and is unchanged.
    pub is_new: bool,
}

/// Reads a sealed file. Text is refused, since it has no head to sign.
pub fn sealed(bytes: &[u8]) -> Result<Game, Refusal> {
    if !bytes.is_empty() && !provost_log::is_sealed(bytes) {
        let help = "seal it first: provost seal GAME -o REPLAY";
        return Err(Diagnostic::new("only a sealed file can be signed").help(help).into());
    }
    load(bytes, Path::new("game.replay"), &NoFiles)
}

/// Signs as the player of this name, or else as a judge.
pub fn sign(bytes: &[u8], key: &SigningKey, name: &str) -> Result<Signed, Refusal> {
    let game = sealed(bytes)?;
    let (role, name) = signer(&game, name)?;
    added(bytes, game, provost_log::sign(bytes, key, role, &name)?)
}

fn signer(game: &Game, typed: &str) -> Result<(Role, String), Refusal> {
    // Read as the log's own names were, so that accents compare alike.
    let (log, errors) = provost_notation::parse(&format!("player \"{}\"", typed.trim()));
    let written = log.words().nth(1).unwrap_or_default().trim_matches('"');
    if written.is_empty() || !errors.is_empty() || log.words().len() != 2 {
        return Err(Diagnostic::new("signing takes a name, as it is written in the log").into());
    }
    let player = game.players().into_iter().find(|player| same_name(player, written));
    Ok(player.map_or((Role::Judge, written.to_owned()), |name| (Role::Player, name.to_owned())))
}

fn added(old: &[u8], before: Game, new: Vec<u8>) -> Result<Signed, Refusal> {
    let after = sealed(&new)?;
    let signature = after.signatures().last().cloned();
    let signature = signature.ok_or_else(|| Diagnostic::new("the signature can't be read"))?;
    let is_new = !before.signatures().contains(&signature);
    let (bytes, game) = if is_new { (new, after) } else { (old.to_vec(), before) };
    Ok(Signed { bytes, game, signature, is_new })
}

/// A signature as one line, short enough for a QR code.
pub fn code(signature: &Signature) -> String {
    let Signature { name, head, armour, .. } = signature;
    let blob: String = armour.lines().filter(|line| !ARMOUR.contains(line)).collect();
    format!("{CODE} {} {blob} {name}", &Head(*head).to_string()[..HEAD_DIGITS])
}

/// Adds the signature that a [`code`] holds.
pub fn countersign(bytes: &[u8], code: &str) -> Result<Signed, Refusal> {
    let words: Vec<&str> = code.split_whitespace().skip_while(|&word| word != CODE).collect();
    let [_, head, blob, name @ ..] = &words[..] else {
        return Err(Diagnostic::new("this isn't the code of a Provost signature").into());
    };
    let game = sealed(bytes)?;
    if !game.head().is_some_and(|(own, _)| own.to_string().starts_with(head)) {
        let error = Diagnostic::new("this signature is for another game, or another version of it");
        return Err(error.help("send the game as it is now, and have that copy signed").into());
    }
    let (role, name) = signer(&game, &name.join(" "))?;
    let lines = blob.as_bytes().chunks(ARMOUR_WIDTH).map(String::from_utf8_lossy);
    let lines = [ARMOUR[0].into()].into_iter().chain(lines).chain([ARMOUR[1].into()]);
    let armour: String = lines.map(|line| format!("{line}\n")).collect();
    let signed = provost_log::sign_with(bytes, role, &name, |_| armour)?;
    added(bytes, game, signed)
        .map_err(|_| Diagnostic::new(format!("this isn't {name}'s signature of this game")).into())
}
