//! A hash map for the look-ups that each of thousands of rules makes in a tick.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// For keys that are a random number already, as ids and `TypeId`s are. No step may go by its order.
pub(crate) type RandomKeyMap<K, V> = HashMap<K, V, BuildHasherDefault<RandomKeyHasher>>;

#[derive(Default)]
pub(crate) struct RandomKeyHasher(u64);

impl Hasher for RandomKeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.write_u64((*byte).into());
        }
    }

    /// The product spreads ids that someone has counted up in a file.
    fn write_u64(&mut self, key: u64) {
        self.0 = (self.0 ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
