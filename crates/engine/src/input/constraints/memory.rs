//! What keys remember from item to item.

use support::interner::Interner;

use super::{Seen, Slot, ValueRef};
use crate::spec::expr::Value;

/// What one `unique`, `order` or `same` key has seen in the current list, and on which line.
#[derive(Default)]
pub(super) struct Memory {
    /// The previous value for `order`, the first for `same`.
    pub kept: Option<KeptValue>,
    /// Whether a `same` has been reported.
    pub has_failed: bool,
    pub seen: Seen,
}

#[derive(Clone)]
pub(crate) struct KeptValue {
    pub value: Value,
    pub line: u64,
}

/// An earlier state of a [`Memory`]. The default is that of a new one.
#[derive(Default)]
pub(super) struct MemoryCheckpoint {
    kept: Option<KeptValue>,
    size: usize,
}

impl Memory {
    pub(super) fn checkpoint(&self) -> MemoryCheckpoint {
        MemoryCheckpoint {
            kept: self.kept.clone(),
            size: self.seen.len(),
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: &MemoryCheckpoint) {
        self.kept = checkpoint.kept.clone();
        self.has_failed = false;
        self.seen.truncate(checkpoint.size);
    }
}

/// The distinct live values of a rule, in the order they were read.
#[derive(Default)]
pub(super) struct Pool {
    values: Vec<Value>,
    positions: Interner,
    /// How many of the values count so far, if those of the current item don't.
    shown: Option<usize>,
    /// Whether a value that belongs here could not be read.
    pub is_faulty: bool,
}

impl Pool {
    /// With any that don't count yet.
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn values(&self) -> &[Value] {
        &self.values[..self.shown.unwrap_or(usize::MAX).min(self.len())]
    }

    /// Lets the values so far count, and no later ones.
    pub(super) fn show(&mut self) {
        self.shown = Some(self.len());
    }

    #[inline]
    pub(super) fn position(&self, value: ValueRef<'_>) -> Option<usize> {
        let position = value.with_bytes(|bytes| self.positions.find(bytes))?;
        (position < self.shown.unwrap_or(usize::MAX)).then_some(position)
    }

    /// False if it was there already.
    #[inline]
    pub(super) fn insert(&mut self, value: ValueRef<'_>) -> bool {
        let is_new = value.with_bytes(|bytes| self.positions.insert(bytes));
        if is_new {
            self.values.push(value.to_value());
        }
        is_new
    }

    pub(super) fn add(&mut self, slot: &Slot) {
        match slot {
            Slot::Value(value) => drop(self.insert(value.into())),
            Slot::Faulty => self.is_faulty = true,
            Slot::Nothing => {}
        }
    }

    pub(super) fn truncate(&mut self, size: usize) {
        while self.len() > size {
            self.values.pop();
            self.positions.pop();
        }
    }
}
