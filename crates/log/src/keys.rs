//! OpenSSH Ed25519 keys and their signatures. No other module knows the `ssh-key` crate.

use std::fmt;
use std::str::FromStr;

use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, SshSig};

pub(crate) const NAMESPACE: &str = "provost";

/// Why a key can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    #[error("this isn't an OpenSSH private key")]
    NotPrivate,
    #[error("this isn't an OpenSSH public key, which starts with `ssh-ed25519`")]
    NotPublic,
    #[error("this is a public key, and signing takes the private one, without `.pub`")]
    PublicForPrivate,
    #[error("this is a private key: keep it to yourself, and give the `.pub` file")]
    PrivateForPublic,
    #[error("this key is {0}, and Provost uses Ed25519: make one with `provost keygen`")]
    OtherKind(String),
    #[error("this key has a passphrase")]
    Locked,
    #[error("the passphrase is wrong")]
    WrongPassphrase,
    #[error("the key can't be used: {0}")]
    Unusable(String),
}

fn unusable(error: impl fmt::Display) -> KeyError {
    KeyError::Unusable(error.to_string())
}

fn only_ed25519(algorithm: Algorithm) -> Result<(), KeyError> {
    match algorithm {
        Algorithm::Ed25519 => Ok(()),
        other => Err(KeyError::OtherKind(other.to_string())),
    }
}

/// The half of a key that checks signatures. As text, it is a `.pub` file without its comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(ssh_key::PublicKey);

impl PublicKey {
    /// As `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    /// The key that made this armoured signature, if it holds for the message.
    pub fn that_signed(message: &[u8], signature: &[u8]) -> Option<PublicKey> {
        let signature = SshSig::from_pem(signature).ok()?;
        let key = ssh_key::PublicKey::from(signature.public_key().clone());
        only_ed25519(key.algorithm()).ok()?;
        key.verify(NAMESPACE, message, &signature).ok().map(|()| PublicKey(key))
    }
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<PublicKey, KeyError> {
        if text.contains("PRIVATE KEY-----") {
            return Err(KeyError::PrivateForPublic);
        }
        let words: Vec<&str> =
            text.trim_start_matches('\u{feff}').split_whitespace().take(2).collect();
        let key = ssh_key::PublicKey::from_openssh(&words.join(" "));
        let key = key.map_err(|_| match words.first() {
            Some(&kind) if kind.starts_with("ecdsa-") => KeyError::OtherKind(kind.to_owned()),
            _ => KeyError::NotPublic,
        })?;
        only_ed25519(key.algorithm()).map(|()| PublicKey(key))
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.to_openssh().map_err(|_| fmt::Error)?.trim_end())
    }
}

/// The half of a key that signs.
pub struct SigningKey(PrivateKey);

impl SigningKey {
    /// A new key, from the system's randomness.
    #[cfg(not(target_os = "unknown"))]
    pub fn generate() -> Result<SigningKey, KeyError> {
        let mut seed = [0; 32];
        ssh_key::getrandom::fill(&mut seed).map_err(unusable)?;
        Ok(SigningKey::from_seed(&seed))
    }

    /// The key that 32 secret, random bytes make.
    pub fn from_seed(seed: &[u8; 32]) -> SigningKey {
        SigningKey(ssh_key::private::Ed25519Keypair::from_seed(seed).into())
    }

    /// Reads a private key file. With no passphrase, one that has it is [`KeyError::Locked`].
    pub fn read(file: &[u8], passphrase: Option<&str>) -> Result<SigningKey, KeyError> {
        let text = String::from_utf8_lossy(file);
        let key = PrivateKey::from_openssh(text.trim_start_matches('\u{feff}').trim());
        let key = key.map_err(|error| match error {
            _ if text.parse::<PublicKey>().is_ok() => KeyError::PublicForPrivate,
            ssh_key::Error::AlgorithmUnknown | ssh_key::Error::AlgorithmUnsupported { .. } => {
                KeyError::OtherKind("of another kind".to_owned())
            }
            _ => KeyError::NotPrivate,
        })?;
        only_ed25519(key.algorithm())?;
        if !key.is_encrypted() {
            return Ok(SigningKey(key));
        }
        let opened = key.decrypt(passphrase.ok_or(KeyError::Locked)?);
        opened.map(SigningKey).map_err(|_| KeyError::WrongPassphrase)
    }

    /// The text of a private key file, locked by the passphrase if there is one.
    pub fn to_file(&self, passphrase: Option<&str>) -> Result<String, KeyError> {
        let key = match passphrase {
            #[cfg(not(target_os = "unknown"))]
            Some(passphrase) => {
                &self.0.encrypt(&mut ssh_key::getrandom::SysRng, passphrase).map_err(unusable)?
            }
            #[cfg(target_os = "unknown")]
            Some(_) => return Err(unusable("there is no randomness here to lock it with")),
            None => &self.0,
        };
        Ok(key.to_openssh(LineEnding::LF).map_err(unusable)?.to_string())
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.public_key().key_data().clone().into())
    }

    /// What `ssh-keygen -Y sign -n provost` would write for this message.
    pub fn sign(&self, message: &[u8]) -> String {
        let signature = self.0.sign(NAMESPACE, HashAlg::Sha512, message);
        signature.and_then(|it| it.to_pem(LineEnding::LF)).expect("an open Ed25519 key signs")
    }
}
