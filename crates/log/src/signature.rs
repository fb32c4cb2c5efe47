//! Signature records. Their bodies are text, so that `grep` and `ssh-keygen` can check them.

use std::fmt;

use crate::frame::{self, Writer};
use crate::{OpenError, PublicKey, Sealed, SigningKey, limits, open};

const LABEL: &str = "provost-signature-";
const VERSION: &str = "1";

/// In which capacity someone signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    Player,
    Judge,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Role::Player => "player",
            Role::Judge => "judge",
        })
    }
}

/// A signature that holds. Whose key it is takes a list of [`Signers`](crate::Signers) to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    pub role: Role,
    pub name: String,
    pub key: PublicKey,
    /// The signature itself, as `ssh-keygen -Y sign` writes it.
    pub armour: String,
    /// The head that the file had when it was signed.
    pub head: [u8; 32],
    /// The last line that it covers, and how many events.
    pub line: u32,
    pub events: usize,
    /// Whether that head is still the file's.
    pub is_final: bool,
}

/// A signature record, and what came before it.
#[derive(Clone, Debug)]
pub(crate) struct Unchecked {
    pub body: Vec<u8>,
    /// `None` if no checkpoint covers the records before it.
    pub head: Option<([u8; 32], usize)>,
    pub line: u32,
    pub events: usize,
}

/// The line that is signed, up to the name.
fn statement((head, length): ([u8; 32], usize), role: Role) -> String {
    format!("{LABEL}{VERSION} head={} length={length} role={role} name=", blake3::Hash::from(head))
}

impl Unchecked {
    fn is_of_a_later_version(&self) -> bool {
        let label = self.body.strip_prefix(b"\n").and_then(|it| it.strip_prefix(LABEL.as_bytes()));
        let version = label.and_then(|it| it.split(|&byte| byte == b' ').next());
        let version = version.and_then(|it| str::from_utf8(it).ok()?.parse::<u32>().ok());
        version.is_some_and(|it| it > 1)
    }

    fn check(&self, last_head: [u8; 32]) -> Option<Signature> {
        let text = str::from_utf8(&self.body).ok()?.strip_prefix('\n')?;
        let (message, armour) = text.split_at(text.find('\n')? + 1);
        let head = self.head?;
        let (role, name) = [Role::Player, Role::Judge]
            .into_iter()
            .find_map(|role| Some((role, message.strip_prefix(&statement(head, role))?)))?;
        Some(Signature {
            role,
            name: name.trim_end_matches('\n').to_owned(),
            key: PublicKey::that_signed(message.as_bytes(), armour.as_bytes())?,
            armour: armour.to_owned(),
            head: head.0,
            line: self.line,
            events: self.events,
            is_final: head.0 == last_head,
        })
    }
}

impl Sealed {
    /// Checks every signature, and gives them in order, but for those of a later version.
    pub fn signatures(&self) -> Result<Vec<Signature>, OpenError> {
        let known = (1..).zip(&self.signed).filter(|(_, it)| !it.is_of_a_later_version());
        let checked = known.map(|(number, it)| {
            it.check(self.head).ok_or(OpenError::Forged { signature: number, after_line: it.line })
        });
        checked.collect()
    }

    /// How many signatures only a newer Provost can check.
    pub fn newer_signatures(&self) -> usize {
        self.signed.iter().filter(|it| it.is_of_a_later_version()).count()
    }
}

/// The sealed file with one more signature. Its head stays the same.
pub fn sign(file: &[u8], key: &SigningKey, role: Role, name: &str) -> Result<Vec<u8>, OpenError> {
    sign_with(file, role, name, |message| key.sign(message))
}

/// The same, where `signature` gives the armoured signature of a message. It isn't checked.
pub fn sign_with(
    file: &[u8],
    role: Role,
    name: &str,
    signature: impl FnOnce(&[u8]) -> String,
) -> Result<Vec<u8>, OpenError> {
    let sealed = open(file)?;
    limits::SIGNATURES.check(sealed.signed.len() + 1)?;
    let name = name.replace(char::is_control, " ");
    limits::NAME_BYTES.check(name.len())?;
    let message = format!("{}{name}\n", statement((sealed.head, sealed.length), role));
    let body = format!("\n{message}{}", signature(message.as_bytes()));
    let mut writer = Writer::after(file);
    writer.record(frame::SIGNATURE, body.as_bytes())?;
    Ok(writer.close()?)
}
