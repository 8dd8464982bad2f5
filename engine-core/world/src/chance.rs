//! Chance, for particles, agents and scripts. Its whole state is one number, which a saved game holds.

/// The next of a run of numbers that is the same everywhere, from 0 up to 1.
pub fn random(state: &mut u64) -> f64 {
    *state = state.wrapping_add(1);
    (xxhash_rust::xxh3::xxh3_64(&state.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64
}
