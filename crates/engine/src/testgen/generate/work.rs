//! A count of what a generator has done, which is the same on every machine. A search pays for it.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Debug, Default)]
pub struct Work {
    /// The bytes of the inputs that were begun and given up, with a few more for each.
    pub wasted_bytes: Count,
    /// The steps of the asserts' loops, as each input was written. Reading it takes as many again.
    pub loop_steps: Count,
    /// The runs of the validator, and the bytes that it was given.
    pub validations: Count,
    pub validated_bytes: Count,
    /// The runs of the spec's `generator`.
    pub program_runs: Count,
}

#[derive(Debug, Default)]
pub struct Count(AtomicU64);

impl Count {
    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn add(&self, more: u64) {
        self.0.fetch_add(more, Ordering::Relaxed);
    }
}
