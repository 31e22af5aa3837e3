//! The ranges that the generator works with: a [`Window`] of numbers, which each key in turn
//! narrows, and a [`Quantity`] of things to write.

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

    /// Keeps the members that compare so with `bound`, unless that would leave none.
    pub(super) fn prefer(&mut self, comparison: Comparison, bound: &Number) {
        let mut narrower = self.clone();
        narrower.keep(comparison, bound);
        if !narrower.is_empty() {
            *self = narrower;
        }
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

/// The fewest and the most that there may be of something. The most may be [`UNBOUNDED`].
#[derive(Clone, Copy, Default)]
pub(super) struct Quantity {
    pub least: u64,
    pub most: u64,
}

impl Quantity {
    pub(super) fn new(least: u64, most: u64) -> Self {
        Self { least, most }
    }

    /// What both this and `other` allow.
    pub(super) fn intersection(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    /// What all of these `intervals` allow. An end that is too far out to count to is open.
    pub(super) fn within(intervals: impl IntoIterator<Item = Interval>) -> Self {
        let count = |end: Option<Number>| Some(end?.to_i64()?.max(0).unsigned_abs());
        let (mut least, mut most) = (0, UNBOUNDED);
        for interval in intervals {
            least = least.max(count(interval.least(0)).unwrap_or(0));
            most = most.min(count(interval.greatest(0)).unwrap_or(UNBOUNDED));
        }
        Self { least, most }
    }

    /// The most, unless there is no bound.
    pub(super) fn limit(self) -> Option<u64> {
        (self.most < UNBOUNDED).then_some(self.most)
    }

    pub(super) fn allows(self, count: u64) -> bool {
        (self.least..=self.most).contains(&count)
    }
}

/// A whole number as a count: none if it is negative, and no bound if it is huge.
pub(super) fn as_count(number: &Number) -> u64 {
    if number.is_negative() {
        return 0;
    }
    number.to_i64().map_or(UNBOUNDED, i64::unsigned_abs)
}
