//! What keys remember from item to item.

use std::collections::HashMap;

use super::{Purpose, Slot};
use crate::spec::expr::Value;

/// What one `unique`, `order` or `same` key has seen in the current list, and on which line.
#[derive(Default)]
pub(super) struct Memory {
    /// The previous value for `order`, the first for `same`.
    pub kept: Option<KeptValue>,
    /// Whether a `same` has been reported.
    pub has_failed: bool,
    /// Keys that are one machine integer, which take a fraction of the room of any other.
    integers: HashMap<i64, u64>,
    others: HashMap<Vec<Value>, u64>,
    /// The keys in the order they came, if they may have to be forgotten.
    journal: Vec<Vec<Value>>,
}

#[derive(Clone)]
pub(super) struct KeptValue {
    pub value: Value,
    pub line: u64,
}

/// An earlier state of a [`Memory`].
pub(super) struct MemoryCheckpoint {
    kept: Option<KeptValue>,
    size: usize,
}

impl Memory {
    /// Remembers `key`, or returns the line where it was seen before.
    pub(super) fn remember(&mut self, key: &[Value], line: u64, purpose: Purpose) -> Option<u64> {
        let size_before = self.size();
        let first_line = match as_integer(key) {
            Some(integer) => *self.integers.entry(integer).or_insert(line),
            None => *self.others.entry(key.to_vec()).or_insert(line),
        };
        if self.size() == size_before {
            return Some(first_line);
        }
        if purpose == Purpose::Building {
            self.journal.push(key.to_vec());
        }
        None
    }

    /// How many different keys it has seen.
    pub(super) fn size(&self) -> usize {
        self.integers.len() + self.others.len()
    }

    pub(super) fn has(&self, key: &[Value]) -> bool {
        match as_integer(key) {
            Some(integer) => self.integers.contains_key(&integer),
            None => self.others.contains_key(key),
        }
    }

    pub(super) fn checkpoint(&self) -> MemoryCheckpoint {
        MemoryCheckpoint {
            kept: self.kept.clone(),
            size: self.size(),
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: &MemoryCheckpoint) {
        self.kept = checkpoint.kept.clone();
        self.has_failed = false;
        let size = checkpoint.size.min(self.journal.len());
        for key in self.journal.drain(size..) {
            match as_integer(&key) {
                Some(integer) => self.integers.remove(&integer),
                None => self.others.remove(&key),
            };
        }
    }
}

fn as_integer(key: &[Value]) -> Option<i64> {
    match key {
        [Value::Number(number)] => number.to_i64(),
        _ => None,
    }
}

/// The distinct live values of a rule, in the order they were read.
#[derive(Default)]
pub(super) struct Pool {
    values: Vec<Value>,
    positions: HashMap<Value, usize>,
    /// Whether a value that belongs here could not be read.
    pub is_faulty: bool,
}

impl Pool {
    pub(super) fn values(&self) -> &[Value] {
        &self.values
    }

    pub(super) fn position(&self, value: &Value) -> Option<usize> {
        self.positions.get(value).copied()
    }

    pub(super) fn add(&mut self, slot: &Slot) {
        match slot {
            Slot::Value(value) if self.position(value).is_none() => {
                self.positions.insert(value.clone(), self.values.len());
                self.values.push(value.clone());
            }
            Slot::Faulty => self.is_faulty = true,
            _ => {}
        }
    }

    pub(super) fn truncate(&mut self, size: usize) {
        let size = size.min(self.values.len());
        for value in self.values.drain(size..) {
            self.positions.remove(&value);
        }
    }
}
