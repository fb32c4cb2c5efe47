//! A sealed file, through to the reducer.
#![no_main]

use std::path::Path;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use provost_audit::{NoFiles, load};
use provost_fuzz::{checks, put, records};
use provost_log::{Appender, open};

fuzz_target!(|file: &[u8]| {
    if let Ok((resumed, _)) = Appender::resume(file) {
        let whole = open(file).is_ok();
        assert!(!whole || resumed.bytes() == file, "resuming lost part of a whole file");
    }
    checks::game(load(file, Path::new("fuzz.replay"), &NoFiles), file.len());
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let rng = &mut fastrand::Rng::with_seed(seed.into());
    put(&records::mutate(&data[..size], rng), &mut data[..most])
});
