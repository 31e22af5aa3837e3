//! The values that `x[i]` and `cell[i][j]` pick from.

use std::ops::Range;

use support::number::Number;
use support::text::{counted, quote};

use super::{Constraints, Slot, ValueRef};
use crate::spec::expr::{Failure, Value};
use crate::spec::format::{SeriesId, Variable};

#[derive(Default)]
pub struct SeriesState {
    /// The values, up to the first that is no machine integer. They take a third of the room.
    wholes: Vec<i64>,
    rest: Vec<Slot>,
    /// How many values came before each row.
    row_starts: Vec<usize>,
    /// Whether a part of the list could not be read, so that no position is sure.
    pub is_faulty: bool,
}

impl SeriesState {
    pub fn len(&self) -> usize {
        self.wholes.len() + self.rest.len()
    }

    pub(super) fn clear(&mut self) {
        self.truncate(0);
        self.row_starts.clear();
        self.is_faulty = false;
    }

    pub fn truncate(&mut self, size: usize) {
        self.rest.truncate(size.saturating_sub(self.wholes.len()));
        self.wholes.truncate(size);
    }

    pub(super) fn begin_row(&mut self) {
        self.row_starts.push(self.len());
    }

    #[inline(always)]
    pub fn push(&mut self, value: ValueRef<'_>) {
        match value.whole() {
            Some(whole) if self.rest.is_empty() => self.wholes.push(whole),
            _ => self.rest.push(Slot::Value(value.to_value())),
        }
    }

    pub(super) fn add(&mut self, slot: &Slot) {
        match slot {
            Slot::Value(value @ Value::Number(_)) => self.push(value.into()),
            _ => self.rest.push(slot.clone()),
        }
    }

    /// The indices that the next value will have: its row, and its place in that.
    pub(crate) fn next_indices(&self) -> [i64; 2] {
        let row_start = self.row_starts.last().copied().unwrap_or(0);
        [self.row_starts.len(), self.len() - row_start + 1].map(|index| index as i64)
    }

    #[inline]
    fn row(&self, index: i64) -> Option<Range<usize>> {
        let row = usize::try_from(index).ok()?.checked_sub(1)?;
        let end = self.row_starts.get(row + 1).copied().unwrap_or(self.len());
        Some(*self.row_starts.get(row)?..end)
    }

    /// `None` if nothing has been read there.
    #[inline(always)]
    fn position(&self, indices: &[i64]) -> Option<usize> {
        let (mut row, index) = match *indices {
            [row, index] => (self.row(row)?, index),
            _ => (0..self.len(), indices[0]),
        };
        row.nth(usize::try_from(index).ok()?.checked_sub(1)?)
    }

    pub fn has(&self, indices: &[i64]) -> bool {
        self.position(indices).is_some()
    }

    /// `None` unless it is among the machine integers.
    #[inline(always)]
    pub(super) fn whole(&self, indices: &[i64]) -> Option<i64> {
        self.wholes
            .get(self.position(indices).filter(|_| !self.is_faulty)?)
            .copied()
    }

    /// `None` if it is not there, or is faulty.
    #[inline]
    pub fn get(&self, indices: &[i64]) -> Option<Value> {
        let position = self.position(indices).filter(|_| !self.is_faulty)?;
        if let Some(&whole) = self.wholes.get(position) {
            return Some(Value::Number(Number::int(whole)));
        }
        match &self.rest[position - self.wholes.len()] {
            Slot::Value(value) => Some(value.clone()),
            _ => None,
        }
    }
}

impl Constraints<'_> {
    #[cold]
    pub(super) fn missing_element(&self, id: SeriesId, indices: &[i64]) -> Failure<Variable> {
        let series = &self.series[id];
        if series.is_faulty || series.has(indices) {
            return Failure::Faulty;
        }
        let mut name = self.format.variable_name(Variable::Series(id));
        name.extend(indices.iter().map(|index| format!("[{index}]")));
        let read = match (indices, series.row(indices[0])) {
            ([row, _], Some(values)) => format!("row {row} has {}", counted(values.len(), "value")),
            ([_, _], None) => format!("there are {}", counted(series.row_starts.len(), "row")),
            _ => format!("the list has {}", counted(series.len(), "value")),
        };
        Failure::Undefined(format!(
            "there is no {}: so far {read}, counted from 1",
            quote(name)
        ))
    }
}
