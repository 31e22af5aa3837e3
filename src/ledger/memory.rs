//! What keys remember from item to item.

use std::collections::HashMap;

use super::Held;
use crate::expr::Value;

/// What one `unique`, `order` or `same` key has seen in the current list, and on which line.
#[derive(Default)]
pub(super) struct Memory {
    /// The previous value for `order`, the first for `same`.
    pub kept: Option<(Value, u64)>,
    pub has_failed: bool,
    /// Lone machine integers, which take a fraction of the room of any other key.
    words: HashMap<i64, u64>,
    others: HashMap<Vec<Value>, u64>,
}

fn as_word(key: &[Value]) -> Option<i64> {
    if let [Value::Number(number)] = key { number.to_i64() } else { None }
}

impl Memory {
    /// Remembers `key`, or returns the line where it was seen before.
    pub(super) fn remember(&mut self, key: &[Value], line: u64) -> Option<u64> {
        let known = self.words.len() + self.others.len();
        let first_line = match as_word(key) {
            Some(word) => *self.words.entry(word).or_insert(line),
            None => *self.others.entry(key.to_vec()).or_insert(line),
        };
        (self.words.len() + self.others.len() == known).then_some(first_line)
    }
}

/// The distinct live values of a rule, in the order they were read.
#[derive(Default)]
pub(super) struct Pool {
    values: Vec<Value>,
    positions: HashMap<Value, usize>,
    pub is_spoiled: bool,
}

impl Pool {
    pub(super) fn values(&self) -> &[Value] {
        &self.values
    }

    pub(super) fn position(&self, value: &Value) -> Option<usize> {
        self.positions.get(value).copied()
    }

    pub(super) fn add(&mut self, held: &Held) {
        match held {
            Held::Value(value) if self.position(value).is_none() => {
                self.positions.insert(value.clone(), self.values.len());
                self.values.push(value.clone());
            }
            Held::Spoiled => self.is_spoiled = true,
            _ => {}
        }
    }

    pub(super) fn truncate(&mut self, size: usize) {
        for value in self.values.drain(size.min(self.values.len())..) {
            self.positions.remove(&value);
        }
    }
}
