//! What happens when a list or an item begins: `count` is worked out, and old values expire.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::quote;

use super::memory::MemoryCheckpoint;
use super::polygon::PolygonState;
use super::{Constraints, Location, Slot, Span};
use crate::spec::expr::{Bounds, Interval, Value};
use crate::spec::format::{Limits, List, ListId, Measure, UNBOUNDED};

/// How many items a list may have here.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemBounds {
    pub min: u64,
    pub max: u64,
    /// False if `count` has no sound value, which leaves only the grammar's bounds.
    pub is_known: bool,
}

impl ItemBounds {
    /// The number of items, if only one is allowed.
    #[inline]
    pub(crate) fn exact(self) -> Option<u64> {
        (self.min == self.max).then_some(self.max)
    }
}

/// The state of a list that is being read.
#[derive(Clone, Default)]
pub(super) struct ListState {
    /// How many items have begun.
    pub items: u64,
    bounds: ItemBounds,
    /// The offset where it began.
    pub start: u64,
    /// The size of each of its expiring pools when it began.
    pool_sizes: Vec<usize>,
}

impl Constraints<'_> {
    /// How many items of `list` have begun.
    #[inline]
    pub fn items(&self, list: ListId) -> u64 {
        self.lists[list].items
    }

    pub(crate) fn item_bounds(&self, list: ListId) -> ItemBounds {
        self.lists[list].bounds
    }

    pub(crate) fn begin_list(&mut self, id: ListId, location: Location) -> ItemBounds {
        let list = &self.format.lists[id];
        let bounds = self.bounds_of_count(list, location).unwrap_or(ItemBounds {
            min: list.min,
            max: list.max,
            is_known: !list.is_driven,
        });

        let state = &mut self.lists[id];
        state.items = 0;
        state.bounds = bounds;
        state.start = location.offset;
        state.pool_sizes.clear();
        for &pool in &list.expiring_pools {
            state.pool_sizes.push(self.pools[pool].len());
        }
        for &memory in &list.memories {
            self.memories[memory].roll_back(&MemoryCheckpoint::default());
        }
        for &series in &list.series {
            self.series[series].clear();
        }
        if list.polygon.is_some() {
            self.polygons[id] = PolygonState::default();
        }
        if let Some(graph) = &list.graph {
            self.begin_graph(id, graph, location);
        }
        bounds
    }

    /// The bounds that `count` gives, if it drives the list and has a sound value.
    fn bounds_of_count(&mut self, list: &List, location: Location) -> Option<ItemBounds> {
        if !list.is_driven {
            return None;
        }
        let count = list.count.as_ref()?;
        let interval = self.interval(count, list.node, location)?;
        let min = interval.least(0).map_or(0, as_item_count);
        let max = interval.greatest(0).map_or(UNBOUNDED, as_item_count);
        let bounds = ItemBounds {
            min: min.max(list.min),
            max: max.min(list.max),
            is_known: true,
        };
        let reason = if !has_whole_ends(&interval) {
            "which is not a whole number".to_owned()
        } else if interval.is_below(&Number::ZERO) || interval.is_empty(0) || min == UNBOUNDED {
            "which no list can have".to_owned()
        } else if bounds.min > bounds.max {
            let pattern = quote(self.format.written(list.node));
            format!("which the grammar's {pattern} cannot match")
        } else {
            return Some(bounds);
        };
        let diagnostic = self.impossible_count(list, count, &interval, &reason);
        self.add_violation(list.node, None, Span::word_at(location), diagnostic);
        None
    }

    fn impossible_count(
        &self,
        list: &List,
        count: &Limits,
        interval: &Interval,
        reason: &str,
    ) -> Diagnostic {
        let item = quote(self.format.name(list.item));
        let found = match (&count.value, &interval.low) {
            (Bounds::Exactly(_), Some(exact)) => Value::Number(exact.clone()).to_string(),
            _ => interval.to_string(),
        };
        Diagnostic::error(format!("the count of {item} comes to {found}, {reason}"))
            .note(self.key_note(count, &count.value.variables()))
    }

    #[inline(always)]
    pub(crate) fn begin_item(&mut self, id: ListId) {
        let list = &self.format.lists[id];
        let state = &mut self.lists[id];
        state.items += 1;
        let has_previous = state.items > 1;
        for &rule in &list.recalled {
            self.previous[rule] = if has_previous {
                self.latest[rule].value.clone()
            } else {
                Slot::Nothing
            };
        }
        for &rule in &list.expiring {
            let latest = &mut self.latest[rule];
            if latest.location.offset >= state.start && has_previous {
                latest.value = Slot::Nothing;
            }
        }
        for (&pool, &size) in list.expiring_pools.iter().zip(&state.pool_sizes) {
            self.pools[pool].truncate(size);
        }
        for &pool in &list.delayed_pools {
            self.pools[pool].show();
        }
        for &series in &list.expiring_series {
            self.series[series].clear();
        }
        for &series in &list.series {
            if self.format.series[series].has_rows {
                self.series[series].begin_row();
            }
        }
    }

    /// Counts items that the fast path has dealt with.
    pub(crate) fn skip_items(&mut self, list: ListId, items: u64) {
        self.lists[list].items += items;
    }

    pub(crate) fn end_list(&mut self, id: ListId, location: Location) {
        let list = &self.format.lists[id];
        if let Some(graph) = &list.graph {
            self.end_graph(id, graph, location);
        }
        if let Some(polygon) = &list.polygon {
            self.end_polygon(id, polygon, location);
        }
        if list.count.is_some() && self.coverage.is_some() {
            let ListState { items, bounds, .. } = self.lists[id];
            let interval = Interval {
                low: Some(bounds.min.into()),
                high: Some(bounds.max.into()),
                excludes_high: false,
            };
            self.cover(list.item, Measure::Count, &interval, &items.into());
        }
    }
}

/// One end of a `count`. What does not fit in a machine word is no bound.
fn as_item_count(end: Number) -> u64 {
    match end.to_i64() {
        Some(end) => end.max(0).unsigned_abs(),
        None => UNBOUNDED,
    }
}

fn has_whole_ends(interval: &Interval) -> bool {
    let is_whole = |end: &Option<Number>| end.as_ref().is_none_or(Number::is_integer);
    is_whole(&interval.low) && is_whole(&interval.high)
}
