//! Quick digests, which are compared within one replay and never kept.

use std::hash::{BuildHasherDefault, Hash, Hasher};

/// A map that is quick to look names up in, and whose order is that of insertion on every machine.
pub(crate) type Index<K, V> = indexmap::IndexMap<K, V, BuildHasherDefault<Digest>>;

/// SplitMix64's finaliser.
#[inline]
pub(crate) fn mix(digest: u64, value: u64) -> u64 {
    let mut bits = (digest ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut digest = Digest::default();
    value.hash(&mut digest);
    digest.finish()
}

/// Each word is mixed with its place and not with the words before it, so they are mixed in parallel.
#[derive(Default)]
pub(crate) struct Digest {
    sum: u64,
    words: u64,
}

impl Hasher for Digest {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.words = self.words.wrapping_add(0xd1b5_4a32_d192_ed03);
        self.sum = self.sum.wrapping_add(mix(self.words, word));
    }

    fn finish(&self) -> u64 {
        mix(self.sum, self.words)
    }
}
