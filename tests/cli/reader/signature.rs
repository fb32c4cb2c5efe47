//! A signature record's body, as `docs/format.md` gives it.

use base64ct::{Base64, Encoding};
use ed25519_dalek::{Signature, VerifyingKey};
use sha2::{Digest, Sha512};

use super::file::take;

fn string<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = u32::from_be_bytes(take(bytes, 4).try_into().unwrap());
    take(bytes, length as usize)
}

fn ed25519<const N: usize>(mut blob: &[u8]) -> [u8; N] {
    assert_eq!(string(&mut blob), b"ssh-ed25519");
    string(&mut blob).try_into().unwrap()
}

/// The statement and the key as a `.pub` file has it. Panics unless that key signed it.
pub fn check(body: &str) -> (&str, String) {
    let (statement, armour) = body.strip_prefix('\n').unwrap().split_once('\n').unwrap();
    let base64 = armour
        .strip_prefix("-----BEGIN SSH SIGNATURE-----\n")
        .and_then(|rest| rest.strip_suffix("-----END SSH SIGNATURE-----\n"))
        .unwrap();
    let blob = Base64::decode_vec(&base64.replace('\n', "")).unwrap();
    let blob = &mut &blob[..];
    assert_eq!(take(blob, 10), b"SSHSIG\0\0\0\x01");
    let [key, namespace, reserved, hash, signature] = [(); 5].map(|()| string(blob));
    assert_eq!([namespace, hash], [&b"provost"[..], b"sha512"]);

    let digest = Sha512::digest(format!("{statement}\n"));
    let mut signed = b"SSHSIG".to_vec();
    for part in [namespace, reserved, hash, &digest[..]] {
        signed.extend((part.len() as u32).to_be_bytes());
        signed.extend(part);
    }
    VerifyingKey::from_bytes(&ed25519(key))
        .unwrap()
        .verify_strict(&signed, &Signature::from_bytes(&ed25519(signature)))
        .unwrap();
    (statement, Base64::encode_string(key))
}
