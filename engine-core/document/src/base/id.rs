//! Random 64-bit identities. Counters would collide when two branches of a project merge.

use super::cause::ParseError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{BuildHasher, RandomState};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[schemars(extend("pattern" = "^[0-9a-fA-F]{1,16}$"))]
pub struct Id(u64);

impl Id {
    /// The id of something that is known by this text alone.
    pub fn of(text: &str) -> Self {
        Self::of_bytes(text.as_bytes())
    }

    #[inline]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(bytes))
    }

    /// The id that a prefab's entity has in the instance with this id.
    pub fn part(self, source: Id) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(&source.0.to_le_bytes(), self.0))
    }

    /// Which of so many equal ranges of ids it lies in.
    #[inline]
    pub(crate) fn share_of(self, ranges: usize) -> usize {
        ((u128::from(self.0) * ranges as u128) >> 64) as usize
    }

    /// The id of something that is known by its name under this one.
    pub fn named(self, name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), !self.0))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        match u64::from_str_radix(&text, 16) {
            Ok(number) => Ok(Self(number)),
            Err(_) => Err(ParseError::Id(text)),
        }
    }
}

/// Makes ids. It is handed to whatever creates entities, so that tests can seed it.
#[derive(Clone, Debug)]
pub struct IdSource(fastrand::Rng);

impl IdSource {
    pub fn seeded(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Seeded by the operating system.
    pub fn random() -> Self {
        Self::seeded(RandomState::new().hash_one(0u8))
    }

    pub fn fresh(&mut self) -> Id {
        Id(self.0.u64(..))
    }

    /// An independent source that takes no id from this one.
    #[must_use]
    pub fn beside(&self) -> Self {
        Self::seeded(self.clone().fresh().named("beside").0)
    }

    /// An independent source, for work on another thread.
    #[must_use]
    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }
}
