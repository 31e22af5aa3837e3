//! How near an input comes to each bound, which `validate --coverage` shows.

use std::collections::BTreeMap;

use support::number::Number;

use super::Constraints;
use crate::spec::expr::{Bounds, Interval};
use crate::spec::format::{Constraint, Demand, End, Format, KeyBounds, Measure, NumberKind, UseId};

/// One end of one range in the spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeEnd {
    pub constraint: Constraint,
    pub measure: Measure,
    pub end: End,
    /// The end as the spec writes it.
    pub text: String,
}

impl RangeEnd {
    /// Every bound of `format`, in the order of `spec.toml`.
    fn all(format: &Format) -> Vec<Self> {
        let mut by_place = BTreeMap::new();
        for id in format.uses.indices() {
            for (measure, limits) in format.bounds_of(id) {
                for (end, text) in written_ends(limits) {
                    let constraint = format.constraint(id, Demand::Bound(measure, end));
                    let bound = Self {
                        constraint,
                        measure,
                        end,
                        text,
                    };
                    by_place.insert((limits.span.start, end), bound);
                }
            }
        }
        by_place.into_values().collect()
    }
}

/// The ends that a range has, as written. One exact value has none to come near.
fn written_ends(limits: &KeyBounds) -> Vec<(End, String)> {
    let Bounds::Between {
        low,
        high,
        excludes_high,
    } = &limits.value
    else {
        return Vec::new();
    };
    let (before, after) = limits.text.split_once("..").unwrap_or_default();
    let mut ends = Vec::new();
    if low.is_some() {
        ends.push((End::Min, before.trim().to_owned()));
    }
    if high.is_some() {
        let below = if *excludes_high { "below " } else { "" };
        let after = after.trim_start_matches('=').trim();
        ends.push((End::Max, format!("{below}{after}")));
    }
    ends
}

/// The value that came nearest to a bound, and by how much it fell short.
#[derive(Clone, Debug)]
pub struct NearestValue {
    pub value: Number,
    pub gap: Number,
}

/// How near one input comes to each bound.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    nearest: BTreeMap<Constraint, NearestValue>,
}

impl Coverage {
    /// Notes a `value` that `interval` bounds at the rule `id`.
    pub(super) fn note(
        &mut self,
        constraints: &Constraints<'_>,
        id: UseId,
        measure: Measure,
        interval: &Interval,
        value: &Number,
    ) {
        let places = match measure {
            Measure::Range => most_places(constraints, id),
            _ => Some(0),
        };
        let (low, high) = match places {
            Some(places) => (interval.least(places), interval.greatest(places)),
            None => (interval.low.clone(), interval.high.clone()),
        };
        for (end, bound) in [(End::Min, low), (End::Max, high)] {
            let Some(bound) = bound else { continue };
            let constraint = constraints
                .format
                .constraint(id, Demand::Bound(measure, end));
            let gap = (&bound - value).abs();
            let known = self.nearest.get(&constraint);
            if known.is_none_or(|known| gap < known.gap) {
                let value = value.clone();
                self.nearest.insert(constraint, NearestValue { value, gap });
            }
        }
    }
}

/// How many decimal places a number may have, if that is bounded.
fn most_places(constraints: &Constraints<'_>, id: UseId) -> Option<u32> {
    let rule = &constraints.format.uses[id];
    if rule.number.is_none_or(NumberKind::is_whole) {
        return Some(0);
    }
    let decimals = rule.decimals.as_ref()?;
    let interval = decimals.value.interval(constraints).ok()?;
    let most = interval.greatest(0)?.to_i64()?;
    u32::try_from(most).ok()
}

/// How near a set of inputs comes to one bound.
pub struct Reach<'a, N> {
    pub bound: RangeEnd,
    /// The first input that comes nearest, by its name.
    pub nearest: Option<(&'a N, &'a NearestValue)>,
}

impl<'a, N> Reach<'a, N> {
    /// How near these named inputs come to each bound of `format`.
    pub fn all(format: &Format, inputs: &'a [(N, Coverage)]) -> Vec<Self> {
        let bounds = RangeEnd::all(format).into_iter();
        bounds.map(|bound| Self::of(bound, inputs)).collect()
    }

    fn of(bound: RangeEnd, inputs: &'a [(N, Coverage)]) -> Self {
        let candidates = inputs.iter().filter_map(|(name, coverage)| {
            let value = coverage.nearest.get(&bound.constraint)?;
            Some((name, value))
        });
        let nearest = candidates.min_by_key(|(_, value)| &value.gap);
        Self { bound, nearest }
    }

    pub fn is_reached(&self) -> bool {
        self.nearest
            .is_some_and(|(_, value)| value.gap == Number::ZERO)
    }
}
