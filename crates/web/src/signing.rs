//! The device's key, and signatures.

use provost_audit::{Diagnostic, Refusal};
use provost_log::SigningKey;
use provost_recorder::signing;
use serde::{Deserialize, Serialize};

use crate::file::Bytes;

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Key {
    /// As OpenSSH's two files have them.
    pub private: String,
    pub public: String,
    pub fingerprint: String,
}

impl Key {
    fn of(key: &SigningKey) -> Result<Key, Refusal> {
        let (private, public) = (key.to_file(None).map_err(Diagnostic::new)?, key.public());
        Ok(Key { private, fingerprint: public.fingerprint(), public: public.to_string() })
    }
}

pub fn new_key(seed: &Bytes) -> Result<Key, Refusal> {
    Key::of(&SigningKey::from_seed(&seed.seed()?))
}

pub fn read_key(file: &Bytes, passphrase: Option<&str>) -> Result<Key, Refusal> {
    Key::of(&SigningKey::read(&file.read()?, passphrase).map_err(Diagnostic::new)?)
}

pub fn sign(file: &Bytes, key: &Key, name: &str) -> Result<Bytes, Refusal> {
    let key = SigningKey::read(key.private.as_bytes(), None).map_err(Diagnostic::new)?;
    Ok(Bytes::of(&signing::sign(&file.read()?, &key, name)?.bytes))
}

pub fn countersign(file: &Bytes, codes: &[String]) -> Result<Bytes, Refusal> {
    let add =
        |bytes: Vec<u8>, code: &String| Ok::<_, Refusal>(signing::countersign(&bytes, code)?.bytes);
    Ok(Bytes::of(&codes.iter().try_fold(file.read()?, add)?))
}
