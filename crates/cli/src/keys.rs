//! Key files, passphrases and lists of signers.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::SystemTime;

use provost_audit::Diagnostic;
use provost_log::{KeyError, Limit, PublicKey, Signers, SigningKey};

use crate::disk;
use crate::terminal::{Failure, InFile, name};

const KEY_BYTES: Limit = Limit { most: 1 << 16, what: "bytes in a key file" };
const SIGNERS_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a list of signers" };
const PASSPHRASE: &str = "PROVOST_PASSPHRASE";

pub fn signing_key(path: &Path) -> Result<SigningKey, Failure> {
    let file = disk::read(path, KEY_BYTES).in_file(path)?;
    let key = match SigningKey::read(&file, None) {
        Err(KeyError::Locked) => {
            let passphrase = passphrase(&format!("Passphrase for {}: ", name(path)), false);
            SigningKey::read(&file, Some(&passphrase.in_file(path)?))
        }
        other => other,
    };
    key.map_err(Diagnostic::new).in_file(path)
}

pub fn public_key(path: &Path) -> Result<PublicKey, Failure> {
    text(path, KEY_BYTES)?.parse().map_err(Diagnostic::new).in_file(path)
}

pub fn signers(path: &Path) -> Result<Signers, Failure> {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_secs());
    let signers = Signers::read(&text(path, SIGNERS_BYTES)?, &calendar(seconds));
    signers.map_err(|it| Diagnostic::new(it.message).on_line(it.line)).in_file(path)
}

fn text(path: &Path, limit: Limit) -> Result<String, Failure> {
    let text = provost_notation::decode(&disk::read(path, limit).in_file(path)?);
    text.map_err(|_| Diagnostic::new("this isn't a text file")).in_file(path)
}

/// From the environment, or else the terminal, or else the first line of standard input.
pub fn passphrase(prompt: &str, twice: bool) -> Result<String, Box<Diagnostic>> {
    let ask = || -> io::Result<String> {
        if !io::stdin().is_terminal() {
            return io::stdin().lines().next().unwrap_or(Ok(String::new()));
        }
        let first = rpassword::prompt_password(prompt)?;
        match twice && rpassword::prompt_password("The same again: ")? != first {
            true => Err(io::Error::other("the two differ")),
            false => Ok(first),
        }
    };
    let why = match std::env::var(PASSPHRASE).or_else(|_| ask()) {
        Ok(passphrase) if !passphrase.is_empty() => return Ok(passphrase),
        Ok(_) => "none was given".to_owned(),
        Err(error) => error.to_string(),
    };
    let help = format!("type it at a terminal, pipe it in, or set {PASSPHRASE}");
    Err(Diagnostic::new(format!("a passphrase is needed, but {why}")).help(help).into())
}

/// Seconds since 1970 as `YYYYMMDDHHMMSS`.
fn calendar(seconds: u64) -> String {
    let (mut year, mut month, mut days) = (1970, 1, seconds / 86_400);
    loop {
        let leaps = u64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        let length = [31, 28 + leaps, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
        let Some(left) = days.checked_sub(length) else { break };
        (year, month, days) = (year + month / 12, month % 12 + 1, left);
    }
    let clock = [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map(|it| format!("{it:02}"));
    format!("{year}{month:02}{:02}{}", days + 1, clock.concat())
}

#[test]
fn the_calendar_agrees_with_date() {
    assert_eq!(calendar(0), "19700101000000");
    assert_eq!(calendar(1_709_210_096), "20240229123456");
    assert_eq!(calendar(4_102_444_799), "20991231235959");
}
