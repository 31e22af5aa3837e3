//! A match of a rule: where it is in the input, and what value it has.

use std::sync::Arc;

use support::number::Number;

use crate::spec::expr::Value;

/// A place in the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
}

/// The part of the input that a message underlines.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: Location,
    /// The offset just past it. An empty span stands for the word at `start`.
    pub end: u64,
}

impl Span {
    #[inline]
    pub fn new(start: Location, end: u64) -> Self {
        Self { start, end }
    }

    /// Whatever word begins at `start`.
    pub(crate) fn word_at(start: Location) -> Self {
        Self::new(start, start.offset)
    }
}

/// A place for a value that keys may read.
#[derive(Clone, Debug, Default)]
pub enum Slot {
    #[default]
    Nothing,
    /// Its fault has been reported, so nothing that depends on it is checked.
    Faulty,
    Value(Value),
}

impl Slot {
    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Value(Value::Number(number)) => Some(number),
            _ => None,
        }
    }
}

/// One match of a rule.
#[derive(Clone, Debug, Default)]
pub struct Occurrence {
    pub location: Location,
    /// The offset just past it.
    pub end: u64,
    pub characters: u64,
    pub value: Slot,
    /// Its text, if the rule keeps that.
    pub text: Option<Arc<[u8]>>,
}

impl Occurrence {
    #[inline]
    pub(super) fn span(&self) -> Span {
        Span::new(self.location, self.end)
    }
}
