//! What keys remember from item to item.

use std::collections::HashMap;

use super::Slot;
use crate::spec::expr::Value;

/// What one `unique`, `order` or `same` key has seen in the current list, and on which line.
#[derive(Default)]
pub(super) struct Memory {
    /// The previous value for `order`, the first for `same`.
    pub kept: Option<(Value, u64)>,
    pub has_failed: bool,
    /// Lone machine integers, which take a fraction of the room of any other key.
    words: HashMap<i64, u64>,
    others: HashMap<Vec<Value>, u64>,
    /// The keys in the order they came, if they may have to be forgotten.
    journal: Vec<Vec<Value>>,
}

fn as_word(key: &[Value]) -> Option<i64> {
    if let [Value::Number(number)] = key {
        number.to_i64()
    } else {
        None
    }
}

impl Memory {
    /// Remembers `key`, or returns the line where it was seen before.
    pub(super) fn remember(&mut self, key: &[Value], line: u64, may_forget: bool) -> Option<u64> {
        let known = self.size();
        let first_line = match as_word(key) {
            Some(word) => *self.words.entry(word).or_insert(line),
            None => *self.others.entry(key.to_vec()).or_insert(line),
        };
        if may_forget && self.size() > known {
            self.journal.push(key.to_vec());
        }
        (self.size() == known).then_some(first_line)
    }

    pub(super) fn size(&self) -> usize {
        self.words.len() + self.others.len()
    }

    pub(super) fn has(&self, key: &[Value]) -> bool {
        as_word(key).map_or_else(
            || self.others.contains_key(key),
            |word| self.words.contains_key(&word),
        )
    }

    pub(super) fn forget_after(&mut self, size: usize) {
        for key in self.journal.drain(size.min(self.journal.len())..) {
            match as_word(&key) {
                Some(word) => self.words.remove(&word),
                None => self.others.remove(&key),
            };
        }
    }
}

/// The distinct live values of a rule, in the order they were read.
#[derive(Default)]
pub(super) struct Pool {
    values: Vec<Value>,
    positions: HashMap<Value, usize>,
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
        for value in self.values.drain(size.min(self.values.len())..) {
            self.positions.remove(&value);
        }
    }
}
