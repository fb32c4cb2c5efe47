//! Agreeing to a sealed game.

use std::fmt;

use provost_audit::Diagnostic;
use provost_log::SigningKey;

use crate::Error;

/// A private Ed25519 key.
pub struct Key(SigningKey);

impl Key {
    /// The key that follows from 32 secret, random bytes.
    pub fn from_seed(seed: &[u8; 32]) -> Key {
        Key(SigningKey::from_seed(seed))
    }

    /// Reads a key file as OpenSSH and `provost keygen` write it.
    pub fn from_bytes(bytes: impl AsRef<[u8]>, passphrase: Option<&str>) -> Result<Key, Error> {
        let key = SigningKey::read(bytes.as_ref(), passphrase);
        key.map(Key).map_err(|why| Error::of(Diagnostic::new(why).into()))
    }

    /// Its public half, as `ssh-ed25519 AAAA...`.
    pub fn public(&self) -> String {
        self.0.public().to_string()
    }

    /// A sealed game with a signature added: the player's of this name, or else a judge's.
    pub fn sign(&self, sealed: &[u8], name: &str) -> Result<Vec<u8>, Error> {
        let signed = provost_recorder::signing::sign(sealed, &self.0, name);
        signed.map(|signed| signed.bytes).map_err(Error::of)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&self.public()).finish()
    }
}
