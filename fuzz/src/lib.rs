//! What the fuzz targets share. `docs/robustness.md` says how to run them.

pub mod checks;
pub mod records;
pub mod words;

use std::io;
use std::path::Path;

use provost_audit::Files;
use provost_log::Limit;

/// A disk on which every path leads to these bytes.
pub struct OneFile<'a>(pub &'a [u8]);

impl Files for OneFile<'_> {
    fn read(&self, _: &Path, limit: Limit) -> io::Result<Vec<u8>> {
        limit.check(self.0.len()).map_err(io::Error::other)?;
        Ok(self.0.to_vec())
    }
}

/// Hands libFuzzer a new input, cut to the room that it has.
pub fn put(input: &[u8], room: &mut [u8]) -> usize {
    let size = input.len().min(room.len());
    room[..size].copy_from_slice(&input[..size]);
    size
}

/// One of libFuzzer's own mutations.
pub fn scramble(bytes: &mut Vec<u8>) {
    let size = bytes.len();
    bytes.resize(size + 32, 0);
    let size = libfuzzer_sys::fuzzer_mutate(bytes, size, size + 32);
    bytes.truncate(size);
}

/// Has a target's inputs mutated as [`words`].
#[macro_export]
macro_rules! mutate_as_text {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let rng = &mut fastrand::Rng::with_seed(seed.into());
            $crate::put(&$crate::words::mutate(&data[..size], rng), &mut data[..most])
        });

        libfuzzer_sys::fuzz_crossover!(|text: &[u8], other: &[u8], out: &mut [u8], seed: u32| {
            let rng = &mut fastrand::Rng::with_seed(seed.into());
            $crate::put(&$crate::words::cross(text, other, rng), out)
        });
    };
}
