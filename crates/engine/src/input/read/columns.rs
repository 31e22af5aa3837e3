//! Getting the fast path ready: the keys of each field of a row, as bounds in machine integers.

use support::number::{MAX_SCALE, Number};

use super::Reader;
use super::integers::IntegerColumn;
use super::scan::Column;
use crate::spec::expr::Interval;
use crate::spec::format::fast_path::{Field, Notation, Row};
use crate::spec::format::{Format, Limits, NumberKind};

/// The places that a decimal may have on the fast path when `decimals` sets no limit.
const DEFAULT_SCALE: u32 = 9;
const FEWEST_ROWS_TO_PREPARE: u64 = 500;

/// A row's fields with their bounds as machine integers.
#[derive(Default)]
pub(super) struct Columns {
    pub columns: Vec<Column>,
    /// The same, if they are all integers and have been worth preparing so.
    pub integers: Option<Vec<IntegerColumn>>,
    /// Whether the bounds are the same every time the list is read.
    pub are_constant: bool,
}

impl Columns {
    /// For a list that has `room` for so many more rows.
    pub(super) fn prepare_integers(&mut self, room: u64) {
        if self.integers.is_none() && (self.are_constant || room >= FEWEST_ROWS_TO_PREPARE) {
            self.integers = self.columns.iter().map(IntegerColumn::new).collect();
        }
    }
}

/// Inclusive bounds.
#[derive(Clone, Copy)]
struct IntegerBounds {
    min: i64,
    max: i64,
}

impl IntegerBounds {
    const ANY: Self = Self {
        min: i64::MIN,
        max: i64::MAX,
    };
    const NOT_NEGATIVE: Self = Self {
        min: 0,
        max: i64::MAX,
    };

    /// The ends of `interval` in units of `10^-scale`, or `None` if it holds no machine integer.
    fn of_interval(interval: &Interval, scale: u32) -> Option<Self> {
        Some(Self {
            min: end_in_units(interval.least(scale), scale, i64::MIN)?,
            max: end_in_units(interval.greatest(scale), scale, i64::MAX)?,
        })
    }

    fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }
}

/// One end of an interval. It is `widest` if there is none, or if it lies beyond that.
fn end_in_units(end: Option<Number>, scale: u32, widest: i64) -> Option<i64> {
    let Some(end) = end else {
        return Some(widest);
    };
    match end.units(scale) {
        None if end.is_negative() == widest.is_negative() => Some(widest),
        units => units,
    }
}

impl Reader<'_> {
    /// `None` if some bound has no value now, or none that the fast path can use.
    pub(super) fn columns_of(&self, row: &Row) -> Option<Columns> {
        let columns = row.fields.iter().map(|field| self.column(field));
        let is_constant = |field| has_constant_bounds(self.format, field);
        Some(Columns {
            columns: columns.collect::<Option<_>>()?,
            integers: None,
            are_constant: row.fields.iter().all(is_constant),
        })
    }

    fn column(&self, field: &Field) -> Option<Column> {
        let places = self.allowed_places(field)?;
        let scale = match field.kind {
            NumberKind::Decimal if places.max <= MAX_SCALE.into() => {
                u32::try_from(places.max).ok()?
            }
            NumberKind::Decimal => DEFAULT_SCALE,
            _ => 0,
        };
        let units = self.allowed_units(field, scale)?;
        Some(Column {
            notation: Notation {
                kind: field.kind,
                scale,
                least_places: u32::try_from(places.min).ok()?,
                most_places: scale,
            },
            min: units.min,
            max: units.max,
            after: field.after,
            follow: self.format.nodes[field.node].follow,
        })
    }

    /// What every `decimals` key of the field allows.
    fn allowed_places(&self, field: &Field) -> Option<IntegerBounds> {
        let mut places = IntegerBounds::NOT_NEGATIVE;
        for &rule in &field.rules {
            if let Some(decimals) = &self.format.uses[rule].decimals {
                places = places.intersection(self.integer_bounds(decimals, 0)?);
            }
        }
        Some(places)
    }

    /// What every `range` key of the field allows, in units of `10^-scale`.
    fn allowed_units(&self, field: &Field, scale: u32) -> Option<IntegerBounds> {
        let mut units = match field.kind {
            NumberKind::Digits => IntegerBounds::NOT_NEGATIVE,
            _ => IntegerBounds::ANY,
        };
        for &rule in &field.rules {
            if let Some(range) = &self.format.uses[rule].range {
                units = units.intersection(self.integer_bounds(range, scale)?);
            }
        }
        Some(units)
    }

    fn integer_bounds(&self, limits: &Limits, scale: u32) -> Option<IntegerBounds> {
        let interval = limits.value.interval(&self.constraints).ok()?;
        IntegerBounds::of_interval(&interval, scale)
    }
}

fn has_constant_bounds(format: &Format, field: &Field) -> bool {
    field.rules.iter().all(|&id| {
        let rule = &format.uses[id];
        rule.range.iter().chain(&rule.decimals).all(is_constant)
    })
}

fn is_constant(limits: &Limits) -> bool {
    let ends = [limits.value.low(), limits.value.high()];
    ends.iter().flatten().all(|end| end.constant().is_some())
}
