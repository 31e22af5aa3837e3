//! What keys remember of the values so far.
//!
//! | Store | Serves |
//! | --- | --- |
//! | [`RunningTotal`] | `sum(x)`, `count(x > 0)`, `distinct(name)` and the like |
//! | [`Memory`] | `order`, `same` and `unique` |
//! | [`ValuePool`] | `among`, `distinct`, and a graph whose nodes have names |
//! | [`SeriesState`] | `x[i]` and `cell[i][j]` |
//!
//! A store that grows keeps its values in the order of their coming, so the latest can be taken
//! back by cutting it to an earlier size. Both a builder and the fast path undo an item that way.

use std::ops::Range;

use support::number::Number;

use super::sets::{Interner, WordSet};
use super::{Location, ValueSlot};
use crate::spec::expr::{EvalFailure, TotalKind, Value};
use crate::spec::format::Variable;

/// A value that borrows its text, so that the fast path can look one up with no allocation.
#[derive(Clone, Copy)]
pub(super) enum ValueRef<'a> {
    /// The number `units / 10^scale`, with no needless zero at its end.
    Word {
        units: i64,
        scale: u32,
    },
    Big(&'a Number),
    Text(&'a [u8]),
}

impl<'a> From<&'a Value> for ValueRef<'a> {
    #[inline]
    fn from(value: &'a Value) -> Self {
        match value {
            &Value::Number(Number::Word { units, scale }) => Self::word(units, scale),
            Value::Number(big) => Self::Big(big),
            Value::Text(text) => Self::Text(text),
            &Value::Truth(truth) => Self::word(truth.into(), 0),
        }
    }
}

impl<'a> ValueRef<'a> {
    #[inline]
    pub(super) fn word(mut units: i64, mut scale: u32) -> Self {
        while scale > 0 && units % 10 == 0 {
            units /= 10;
            scale -= 1;
        }
        Self::Word { units, scale }
    }

    #[inline]
    pub(super) fn whole(self) -> Option<i64> {
        match self {
            Self::Word { units, scale: 0 } => Some(units),
            _ => None,
        }
    }

    pub(super) fn to_value(self) -> Value {
        match self {
            Self::Word { units, scale } => Value::Number(Number::Word { units, scale }),
            Self::Big(number) => Value::Number(number.clone()),
            Self::Text(text) => Value::Text(text.into()),
        }
    }

    /// Calls `work` with bytes that no other value of its type has.
    #[inline(always)]
    fn with_bytes<T>(self, work: impl FnOnce(&[u8]) -> T) -> T {
        match self {
            Self::Word { units, scale } => {
                let mut bytes = [scale as u8; 9];
                bytes[..8].copy_from_slice(&units.to_le_bytes());
                work(&bytes)
            }
            // The padding makes it longer than any word.
            Self::Big(number) => work(format!("{:>10}", number.ratio().to_string()).as_bytes()),
            Self::Text(text) => work(text),
        }
    }
}

/// The value of one total, within the current match of the rule that it is taken over.
#[derive(Default)]
pub(super) struct RunningTotal {
    pub value: ValueSlot,
    /// Where its term was false while the total was zero. In an `all`, that is the first exception.
    pub first_false: Location,
    /// Why a faulty total has no value. That is a fault only once a key needs the total.
    why_undefined: Option<String>,
}

impl RunningTotal {
    #[inline]
    pub(super) fn reset(&mut self, kind: TotalKind) {
        let start = kind.of_nothing().map(Value::Number);
        self.value = start.map_or(ValueSlot::Nothing, ValueSlot::Value);
        self.why_undefined = None;
    }

    pub(super) fn add(&mut self, kind: TotalKind, value: &Value) {
        if !matches!(self.value, ValueSlot::Faulty) {
            self.value = match kind.with(self.value.number(), value) {
                Some(total) => ValueSlot::Value(Value::Number(total.trimmed())),
                None => ValueSlot::Faulty,
            };
        }
    }

    /// Notes a term that has no value, such as a division by zero.
    pub(super) fn mark_undefined(&mut self, reason: String) {
        if !matches!(self.value, ValueSlot::Faulty) {
            self.why_undefined = Some(reason);
        }
        self.value = ValueSlot::Faulty;
    }

    /// What a key gets that reads the total while it is faulty.
    #[cold]
    pub(super) fn failure(&self) -> EvalFailure<Variable> {
        let reason = self.why_undefined.clone();
        reason.map_or(EvalFailure::Faulty, EvalFailure::Undefined)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.value.number().and_then(Number::to_i64) == Some(0)
    }

    /// Where the condition of an `all` first failed, if it did.
    pub(super) fn first_exception(&self, kind: TotalKind) -> Option<Location> {
        let has_failed = self.value.number().is_some() && !self.is_zero();
        (kind == TotalKind::Exceptions && has_failed).then_some(self.first_false)
    }
}

/// What one `unique`, `order` or `same` key has seen in the current list, and on which line.
#[derive(Default)]
pub(super) struct Memory {
    /// What the next value is compared with: the previous for `order`, and the first for `same`.
    pub reference: Option<ValueOnLine>,
    /// Whether a `same` has been reported.
    pub has_failed: bool,
    pub seen: UniqueKeys,
}

#[derive(Clone)]
pub(super) struct ValueOnLine {
    pub value: Value,
    pub line: u64,
}

impl Memory {
    pub(super) fn clear(&mut self) {
        self.reference = None;
        self.has_failed = false;
        self.seen.truncate(0);
    }
}

/// Whole numbers from 0 up to this get a bit each, which is far quicker than hashing.
const MAX_SMALL: u64 = 1 << 22;
/// This stands for a key that is no whole number.
const OTHER: i64 = i64::MIN;

/// The keys that must not repeat, with the line of each.
#[derive(Default)]
pub(super) struct UniqueKeys {
    /// Each key or [`OTHER`] with its line, in the order of their coming.
    entries: Vec<(i64, u64)>,
    small: Vec<u64>,
    large: WordSet,
    others: Interner,
}

impl UniqueKeys {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Makes room at once for so many large keys.
    pub(super) fn reserve(&mut self, keys: usize) {
        self.entries.reserve(keys);
        self.large.reserve(keys);
    }

    /// Gets ready for these keys, so that their cache misses overlap.
    #[inline]
    pub(super) fn prefetch<'k>(&self, keys: impl Iterator<Item = [ValueRef<'k>; 2]>) {
        self.large.prefetch(keys.filter_map(|key| as_whole(&key)));
    }

    /// Adds `key`, and says whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, key: &[ValueRef<'_>], line: u64) -> bool {
        let whole = as_whole(key);
        let is_new = match whole {
            Some(whole) => self.insert_whole(whole),
            None => with_bytes(key, |bytes| self.others.insert(bytes)),
        };
        if is_new {
            self.entries.push((whole.unwrap_or(OTHER), line));
        }
        is_new
    }

    #[inline(always)]
    fn insert_whole(&mut self, key: i64) -> bool {
        let Some((word, bit)) = bit_of(key) else {
            return self.large.insert(key);
        };
        if word >= self.small.len() {
            self.small.resize(word + 1, 0);
        }
        let is_new = self.small[word] & bit == 0;
        self.small[word] |= bit;
        is_new
    }

    pub(super) fn has(&self, key: &[ValueRef<'_>]) -> bool {
        let Some(whole) = as_whole(key) else {
            return with_bytes(key, |bytes| self.others.find(bytes).is_some());
        };
        match bit_of(whole) {
            Some((word, bit)) => self.small.get(word).is_some_and(|word| word & bit != 0),
            None => self.large.contains(whole),
        }
    }

    /// Where `key` was seen. This is slow, and only for a message.
    pub(super) fn line_of(&self, key: &[ValueRef<'_>]) -> Option<u64> {
        let (wanted, skipped) = match as_whole(key) {
            Some(whole) => (whole, 0),
            None => (OTHER, with_bytes(key, |bytes| self.others.find(bytes))?),
        };
        let mut entries = self.entries.iter().filter(|(key, _)| *key == wanted);
        entries.nth(skipped).map(|&(_, line)| line)
    }

    pub(super) fn truncate(&mut self, size: usize) {
        for (key, _) in self.entries.drain(size.min(self.entries.len())..) {
            match bit_of(key) {
                Some((word, bit)) => self.small[word] &= !bit,
                None if key == OTHER => self.others.pop(),
                None => self.large.pop(),
            }
        }
    }
}

/// One whole number that stands for `key`, if it is one or two that are short enough.
#[inline(always)]
fn as_whole(key: &[ValueRef<'_>]) -> Option<i64> {
    let short = |value: &ValueRef<'_>| i32::try_from(value.whole()?).ok();
    let whole = match key {
        [only] => only.whole()?,
        [first, second] => i64::from(short(first)?) << 32 | i64::from(short(second)? as u32),
        _ => return None,
    };
    (whole != OTHER).then_some(whole)
}

#[inline]
fn with_bytes<T>(key: &[ValueRef<'_>], work: impl FnOnce(&[u8]) -> T) -> T {
    if let [only] = key {
        return only.with_bytes(work);
    }
    let mut joined = Vec::with_capacity(64);
    for value in key {
        value.with_bytes(|bytes| {
            joined.extend((bytes.len() as u32).to_le_bytes());
            joined.extend(bytes);
        });
    }
    work(&joined)
}

/// The word of `small` that has the bit of `key`, and that bit.
#[inline]
fn bit_of(key: i64) -> Option<(usize, u64)> {
    ((key as u64) < MAX_SMALL).then(|| (key as usize / 64, 1 << (key % 64)))
}

/// The distinct live values of a rule, in the order they were read.
#[derive(Default)]
pub(super) struct ValuePool {
    values: Vec<Value>,
    positions: Interner,
    /// How many of the values count so far, if those of the current item don't.
    shown: Option<usize>,
    /// Whether a value that belongs here could not be read.
    pub is_faulty: bool,
}

impl ValuePool {
    /// How many values it has, with any that don't count yet.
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

    /// Adds `value`, and says whether it is new.
    #[inline]
    pub(super) fn insert(&mut self, value: ValueRef<'_>) -> bool {
        let is_new = value.with_bytes(|bytes| self.positions.insert(bytes));
        if is_new {
            self.values.push(value.to_value());
        }
        is_new
    }

    pub(super) fn add(&mut self, slot: &ValueSlot) {
        match slot {
            ValueSlot::Value(value) => drop(self.insert(value.into())),
            ValueSlot::Faulty => self.is_faulty = true,
            ValueSlot::Nothing => {}
        }
    }

    pub(super) fn truncate(&mut self, size: usize) {
        while self.len() > size {
            self.values.pop();
            self.positions.pop();
        }
    }
}

/// The values of one rule in order, perhaps in rows, which `x[i]` and `cell[i][j]` pick from.
#[derive(Default)]
pub(crate) struct SeriesState {
    /// The values, up to the first that is no machine integer. They take a third of the room.
    wholes: Vec<i64>,
    rest: Vec<ValueSlot>,
    /// How many values came before each row.
    row_starts: Vec<usize>,
    /// Whether a part of the list could not be read, so that no position is sure.
    pub is_faulty: bool,
}

impl SeriesState {
    pub(super) fn len(&self) -> usize {
        self.wholes.len() + self.rest.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.row_starts.len()
    }

    pub(super) fn clear(&mut self) {
        self.truncate(0);
        self.row_starts.clear();
        self.is_faulty = false;
    }

    pub(super) fn truncate(&mut self, size: usize) {
        self.rest.truncate(size.saturating_sub(self.wholes.len()));
        self.wholes.truncate(size);
    }

    pub(super) fn begin_row(&mut self) {
        self.row_starts.push(self.len());
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: ValueRef<'_>) {
        match value.whole() {
            Some(whole) if self.rest.is_empty() => self.wholes.push(whole),
            _ => self.rest.push(ValueSlot::Value(value.to_value())),
        }
    }

    pub(super) fn add(&mut self, slot: &ValueSlot) {
        match slot {
            ValueSlot::Value(value @ Value::Number(_)) => self.push(value.into()),
            _ => self.rest.push(slot.clone()),
        }
    }

    /// The indices that the next value will have: its row, and its place in that.
    pub(crate) fn next_indices(&self) -> [i64; 2] {
        let row_start = self.row_starts.last().copied().unwrap_or(0);
        [self.row_starts.len(), self.len() - row_start + 1].map(|index| index as i64)
    }

    #[inline]
    pub(super) fn row(&self, index: i64) -> Option<Range<usize>> {
        let row = usize::try_from(index).ok()?.checked_sub(1)?;
        let end = self.row_starts.get(row + 1).copied().unwrap_or(self.len());
        Some(*self.row_starts.get(row)?..end)
    }

    /// The position of the element at `indices`, unless nothing has been read there.
    #[inline(always)]
    fn position(&self, indices: &[i64]) -> Option<usize> {
        let (mut row, index) = match *indices {
            [row, index] => (self.row(row)?, index),
            _ => (0..self.len(), indices[0]),
        };
        row.nth(usize::try_from(index).ok()?.checked_sub(1)?)
    }

    pub(crate) fn has(&self, indices: &[i64]) -> bool {
        self.position(indices).is_some()
    }

    /// The element at `indices`, if it is among the machine integers.
    #[inline(always)]
    pub(super) fn whole(&self, indices: &[i64]) -> Option<i64> {
        if self.is_faulty {
            return None;
        }
        self.wholes.get(self.position(indices)?).copied()
    }

    /// The element at `indices`, unless it is not there or is faulty.
    #[inline]
    pub(crate) fn get(&self, indices: &[i64]) -> Option<Value> {
        if self.is_faulty {
            return None;
        }
        let position = self.position(indices)?;
        if let Some(&whole) = self.wholes.get(position) {
            return Some(Value::Number(Number::int(whole)));
        }
        match &self.rest[position - self.wholes.len()] {
            ValueSlot::Value(value) => Some(value.clone()),
            _ => None,
        }
    }
}
