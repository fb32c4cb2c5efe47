//! Seeded dice, as `docs/recording.md` gives them.

const M: u128 = 0x2360ed051fc65da44385df649fccf645;

/// The faces of a pool, without end.
pub fn faces(seed: &[u8], nonces: &[&str], pool: u64) -> impl Iterator<Item = u64> + use<> {
    let pool = pool.to_le_bytes();
    let nonces = nonces.iter().map(|nonce| nonce.as_bytes());
    let mut hasher = blake3::Hasher::new();
    for part in [seed].into_iter().chain(nonces).chain([&pool[..]]) {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let hash = *hasher.finalize().as_bytes();
    let [state, stream] =
        [&hash[..16], &hash[16..]].map(|half| u128::from_le_bytes(half.try_into().unwrap()));
    let increment = stream << 1 | 1;
    let step = move |state: u128| state.wrapping_mul(M).wrapping_add(increment);
    let mut state = step(state.wrapping_add(increment));
    std::iter::repeat_with(move || {
        state = step(state);
        ((state >> 64) as u64 ^ state as u64).rotate_right((state >> 122) as u32)
    })
    .filter(|&draw| draw < u64::MAX - 3)
    .map(|draw| draw % 6 + 1)
}
