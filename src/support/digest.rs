//! A short stand-in for a value, the same in every run of one build.

use std::hash::{DefaultHasher, Hash, Hasher};

/// It tells values apart, but is no defence against someone who wants two to collide.
pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
