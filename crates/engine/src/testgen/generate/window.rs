//! A range of candidate numbers, which each key in turn narrows.

use support::number::Number;

use crate::spec::expr::{Comparison, Interval};
use crate::spec::format::UNBOUNDED;

/// The numbers from `low` to `high` that have at most `scale` decimal places.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub low: Number,
    pub high: Number,
    pub scale: u32,
}

impl Window {
    pub(super) fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub(super) fn contains(&self, number: &Number) -> bool {
        self.low <= *number && *number <= self.high
    }

    /// The distance between two neighbours.
    pub(super) fn step(&self) -> Number {
        Number::scaled(1, self.scale)
    }

    pub(super) fn clamp(&self, number: &Number) -> Number {
        number
            .floor(self.scale)
            .clamp(self.low.clone(), self.high.clone())
    }

    /// Keeps the members that compare so with `bound`.
    pub(super) fn keep(&mut self, comparison: Comparison, bound: &Number) {
        let floor = bound.floor(self.scale);
        let ceiling = bound.ceil(self.scale);
        match comparison {
            Comparison::Unequal => {}
            Comparison::Less => self.lower_high(&ceiling - &self.step()),
            Comparison::AtMost => self.lower_high(floor),
            Comparison::Greater => self.raise_low(&floor + &self.step()),
            Comparison::AtLeast => self.raise_low(ceiling),
            Comparison::Equal => {
                self.raise_low(ceiling);
                self.lower_high(floor);
            }
        }
    }

    fn raise_low(&mut self, low: Number) {
        self.low = self.low.clone().max(low);
    }

    fn lower_high(&mut self, high: Number) {
        self.high = self.high.clone().min(high);
    }

    /// Keeps the members that pass a `test` whose answer changes at most once along the window.
    pub(super) fn keep_where(&mut self, test: impl Fn(&Number) -> bool) {
        let low_passes = test(&self.low);
        if self.is_empty() || low_passes == test(&self.high) {
            return;
        }
        let half = Number::scaled(5, 1);
        let mut below = self.low.clone();
        let mut above = self.high.clone();
        while &above - &below > self.step() {
            let middle = (&(&below + &above) * &half).floor(self.scale);
            if test(&middle) == low_passes {
                below = middle;
            } else {
                above = middle;
            }
        }
        if low_passes {
            self.high = below;
        } else {
            self.low = above;
        }
    }
}

/// A whole number as a count: none if it is negative, and no bound if it is huge.
pub(super) fn as_count(number: &Number) -> u64 {
    if number.is_negative() {
        return 0;
    }
    number.to_i64().map_or(UNBOUNDED, i64::unsigned_abs)
}

/// How much a count must still grow.
pub(super) fn needed(room: &Interval) -> u64 {
    room.least(0).as_ref().map_or(0, as_count)
}
