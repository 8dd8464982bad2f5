//! Chance, for particles, agents and scripts. Its whole state is one number, which a saved game holds.

/// The next of a run of numbers that is the same everywhere, from 0 up to 1.
pub fn random(state: &mut u64) -> f64 {
    *state = state.wrapping_add(1);
    (xxhash_rust::xxh3::xxh3_64(&state.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64
}

/// Any number from the one up to the other.
pub fn between(state: &mut u64, from: f64, to: f64) -> f64 {
    from + random(state) * (to - from)
}

/// One of the whole numbers from the first to the last.
pub fn whole_between(state: &mut u64, from: i64, to: i64) -> i64 {
    let count = from.abs_diff(to) as f64 + 1.0;
    from.min(to).saturating_add((random(state) * count) as i64)
}
