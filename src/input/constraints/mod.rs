//! What is known of an input so far, and the checks of a spec's keys against it.
//!
//! The ledger never sees the input's bytes. Whoever walks the format tells it where rules and lists
//! begin and end, and collects the [`Violation`]es.

mod checkpoint;
mod checks;
mod coverage;
mod graph;
mod memory;
mod union_find;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::{Idx, IndexVec};

pub(crate) use coverage::{Coverage, Reach};
use graph::GraphState;
use memory::{Memory, Pool};

use crate::spec::expr::{Bounds, Failure, Interval, Total, Value, Values};
use crate::spec::format::{
    Check, Constraint, Demand, Format, Limits, ListId, Measure, MemoryId, NodeId, PoolId, RuleId,
    TotalId, UNBOUNDED, UseId, Variable, Written,
};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::quote;

/// A place in the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Slot {
    #[default]
    Nothing,
    /// Its fault has been reported, so nothing that depends on it is checked.
    Faulty,
    Value(Value),
}

impl Slot {
    fn number(&self) -> Option<&Number> {
        if let Self::Value(Value::Number(number)) = self {
            Some(number)
        } else {
            None
        }
    }
}

/// One match of a rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrence {
    pub location: Location,
    /// The offset just past it.
    pub end: u64,
    pub characters: u64,
    pub value: Slot,
    /// Its text, if the rule keeps that.
    pub text: Option<Arc<[u8]>>,
    /// Whether `range` has been checked already.
    pub is_in_range: bool,
}

/// A key that does not hold.
pub(crate) struct Violation {
    pub node: NodeId,
    /// `None` if the key's expression has no usable value.
    pub constraint: Option<Constraint>,
    pub location: Location,
    pub end: u64,
    pub diagnostic: Diagnostic,
}

/// How many items a list may have here.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemBounds {
    pub min: u64,
    pub max: u64,
    /// False if `count` has no sound value, which leaves only the grammar's bounds.
    pub is_known: bool,
}

/// The state of a list that is being read.
#[derive(Clone, Default)]
struct Frame {
    items: u64,
    item_bounds: ItemBounds,
    start: u64,
    /// The size of each of its expiring pools when it began.
    pool_sizes: Vec<usize>,
}

pub(crate) struct Constraints<'f> {
    format: &'f Format,
    latest: IndexVec<RuleId, (Slot, Location)>,
    previous: IndexVec<RuleId, Slot>,
    totals: IndexVec<TotalId, Slot>,
    frames: IndexVec<ListId, Frame>,
    graphs: IndexVec<ListId, GraphState>,
    memories: IndexVec<MemoryId, Memory>,
    pools: IndexVec<PoolId, Pool>,
    /// The last fault at each node, and at which item of the list around it.
    last_faults: HashMap<NodeId, (String, u64)>,
    is_building: bool,
    pub coverage: Option<Coverage>,
    pub violations: Vec<Violation>,
    /// Set when the fault is the spec's: a key read a name that had no value.
    pub broken_spec: Option<Diagnostic>,
}

impl Values<Variable> for Constraints<'_> {
    #[inline]
    fn value(&self, variable: &Variable) -> Result<Value, Failure<Variable>> {
        let slot = match *variable {
            Variable::Latest(rule) => &self.latest[rule].0,
            Variable::Previous(rule) => &self.previous[rule],
            Variable::Total(total) => &self.totals[total],
            Variable::Index(list) => return Ok(Value::Number(self.frames[list].items.into())),
        };
        match slot {
            Slot::Value(value) => Ok(value.clone()),
            Slot::Faulty => Err(Failure::Faulty),
            Slot::Nothing => Err(Failure::Unset(*variable)),
        }
    }
}

impl<'f> Constraints<'f> {
    pub(crate) fn new(format: &'f Format) -> Self {
        fn defaults<I: Idx, T: Default>(count: usize) -> IndexVec<I, T> {
            std::iter::repeat_with(T::default).take(count).collect()
        }
        Self {
            format,
            latest: defaults(format.rules.len()),
            previous: defaults(format.rules.len()),
            totals: defaults(format.totals.len()),
            frames: defaults(format.lists.len()),
            graphs: defaults(format.lists.len()),
            memories: defaults(format.memories.len()),
            pools: defaults(format.pools.len()),
            last_faults: HashMap::new(),
            is_building: false,
            coverage: None,
            violations: Vec::new(),
            broken_spec: None,
        }
    }

    /// How many items of `list` have begun.
    #[inline]
    pub(crate) fn items(&self, list: ListId) -> u64 {
        self.frames[list].items
    }

    pub(crate) fn item_bounds(&self, list: ListId) -> ItemBounds {
        self.frames[list].item_bounds
    }

    #[inline]
    pub(crate) fn has_faults(&self) -> bool {
        !self.violations.is_empty() || self.broken_spec.is_some()
    }

    #[inline]
    pub(crate) fn enter(&mut self, id: UseId) {
        for &total in &self.format.uses[id].resets {
            self.totals[total] = match self.format.totals[total].total {
                Total::Sum | Total::Count => Slot::Value(Value::Number(Number::ZERO)),
                Total::Least | Total::Greatest => Slot::Nothing,
            };
        }
    }

    /// Checks and records a rule that has just ended. A value that is out of bounds is spoiled.
    #[inline(always)]
    pub(crate) fn leave(&mut self, id: UseId, occurrence: &mut Occurrence) {
        let rule = &self.format.uses[id];
        if let Some(range) = rule.range.as_ref().filter(|_| !occurrence.is_in_range) {
            self.check_range(id, range, occurrence);
        }
        if let Some(length) = &rule.length {
            self.check_length(id, length, occurrence);
        }
        // These two say what the value must be, so they come before it counts as read.
        let is_early = |check: &&Check| matches!(check, Check::Equals(_) | Check::Among(_));
        let early = rule.checks.iter().take_while(is_early).count();
        for check in &rule.checks[..early] {
            self.check(id, check, occurrence);
        }
        self.record(id, &occurrence.value, occurrence.location);
        for check in &rule.checks[early..] {
            self.check(id, check, occurrence);
        }
    }

    #[inline(always)]
    fn record(&mut self, id: UseId, value: &Slot, location: Location) {
        let rule = &self.format.uses[id];
        if let Some(name) = rule.rule.filter(|_| rule.is_stored) {
            self.latest[name] = (value.clone(), location);
        }
        for &total in &rule.feeds {
            self.feed(total, value);
        }
        for &pool in &rule.pools {
            self.pools[pool].add(value);
        }
    }

    fn feed(&mut self, id: TotalId, value: &Slot) {
        let total = match (
            self.format.totals[id].total,
            &self.totals[id],
            value.number(),
        ) {
            (Total::Count, ..) => return self.add_to_count(id, 1),
            (Total::Sum, Slot::Value(Value::Number(sum)), Some(number)) => sum + number,
            (Total::Least, Slot::Value(Value::Number(least)), Some(number)) => {
                least.min(number).clone()
            }
            (Total::Greatest, Slot::Value(Value::Number(greatest)), Some(number)) => {
                greatest.max(number).clone()
            }
            (_, Slot::Nothing, Some(number)) => number.clone(),
            _ => return self.totals[id] = Slot::Faulty,
        };
        self.totals[id] = Slot::Value(Value::Number(total));
    }

    pub(crate) fn add_to_count(&mut self, id: TotalId, more: u64) {
        if let Slot::Value(Value::Number(count)) = &mut self.totals[id] {
            *count = &*count + &more.into();
        }
    }

    pub(crate) fn begin_list(&mut self, id: ListId, location: Location) -> ItemBounds {
        let list = &self.format.lists[id];
        let grammars = ItemBounds {
            min: list.min,
            max: list.max,
            is_known: !list.is_driven,
        };
        let item_bounds = list
            .count
            .as_ref()
            .filter(|_| list.is_driven)
            .and_then(|count| self.driven_item_bounds(id, count, location))
            .unwrap_or(grammars);
        let frame = &mut self.frames[id];
        (frame.items, frame.item_bounds, frame.start) = (0, item_bounds, location.offset);
        frame.pool_sizes.clear();
        frame.pool_sizes.extend(
            list.expiring_pools
                .iter()
                .map(|&pool| self.pools[pool].values().len()),
        );
        for &memory in &list.memories {
            self.memories[memory] = Memory::default();
        }
        if let Some(graph) = &list.graph {
            self.begin_graph(id, graph, location);
        }
        item_bounds
    }

    fn driven_item_bounds(
        &mut self,
        id: ListId,
        count: &Limits,
        location: Location,
    ) -> Option<ItemBounds> {
        let list = &self.format.lists[id];
        let interval = self.interval(count, list.node, location)?;
        let end = |end: Number| {
            end.to_i64()
                .map_or(UNBOUNDED, |end| end.max(0).unsigned_abs())
        };
        let (min, max) = (
            interval.least(0).map_or(0, end),
            interval.greatest(0).map_or(UNBOUNDED, end),
        );
        let item_bounds = ItemBounds {
            min: min.max(list.min),
            max: max.min(list.max),
            is_known: true,
        };
        let failure = if [&interval.low, &interval.high]
            .into_iter()
            .flatten()
            .any(|end| !end.is_integer())
        {
            "which is not a whole number".to_owned()
        } else if interval.is_below(&Number::ZERO) || interval.is_empty(0) || min == UNBOUNDED {
            "which no list can have".to_owned()
        } else if item_bounds.min > item_bounds.max {
            format!(
                "which the grammar's {} cannot match",
                quote(self.format.written(list.node))
            )
        } else {
            return Some(item_bounds);
        };
        let found = match (&count.value, &interval.low) {
            (Bounds::Exactly(_), Some(count)) => Value::Number(count.clone()).to_string(),
            _ => interval.to_string(),
        };
        let message = format!(
            "the count of {} comes to {found}, {failure}",
            quote(self.format.name(list.item))
        );
        self.violation(
            list.node,
            None,
            location,
            location.offset,
            Diagnostic::error(message).note(self.working(count, &count.value.variables())),
        );
        None
    }

    #[inline(always)]
    pub(crate) fn begin_item(&mut self, id: ListId) {
        let (list, frame) = (&self.format.lists[id], &mut self.frames[id]);
        frame.items += 1;
        for &rule in &list.recalled {
            self.previous[rule] = if frame.items > 1 {
                self.latest[rule].0.clone()
            } else {
                Slot::Nothing
            };
        }
        for &rule in &list.expiring {
            let (value, location) = &mut self.latest[rule];
            if location.offset >= frame.start && frame.items > 1 {
                *value = Slot::Nothing;
            }
        }
        for (&pool, &size) in list.expiring_pools.iter().zip(&frame.pool_sizes) {
            self.pools[pool].truncate(size);
        }
    }

    /// Counts items that nothing else needs to hear of.
    pub(crate) fn skip_items(&mut self, list: ListId, items: u64) {
        self.frames[list].items += items;
    }

    pub(crate) fn end_list(&mut self, id: ListId, location: Location) {
        let list = &self.format.lists[id];
        if let Some(graph) = &list.graph {
            self.end_graph(id, graph, location);
        }
        if list.count.is_some() && self.coverage.is_some() {
            let Frame {
                items, item_bounds, ..
            } = self.frames[id];
            let interval = Interval {
                low: Some(item_bounds.min.into()),
                high: Some(item_bounds.max.into()),
                excludes_high: false,
            };
            self.cover(list.item, Measure::Count, &interval, &items.into());
        }
    }

    /// Gives up on every value inside `node`, since some could not be read.
    pub(crate) fn mark_faulty(&mut self, node: NodeId, location: Location) {
        let format = self.format;
        for id in format.uses_within(node) {
            self.record(id, &Slot::Faulty, location);
            for &total in &format.uses[id].feeds {
                self.totals[total] = Slot::Faulty;
            }
            if let Some(list) = format.list_of(id) {
                self.graphs[list].is_faulty = true;
            }
        }
    }

    /// Whether this fault only repeats the last item's, as each row does when `m` is wrong.
    pub(crate) fn is_repeat(&mut self, node: NodeId, fault: String) -> bool {
        let item = self
            .format
            .lists_around(node)
            .next()
            .map_or(0, |list| self.items(list));
        let last = self.last_faults.insert(node, (fault.clone(), item));
        !self.is_building
            && last.is_some_and(|(last, last_item)| last == fault && last_item + 1 == item)
    }

    pub(crate) fn interval(
        &mut self,
        limits: &Limits,
        node: NodeId,
        location: Location,
    ) -> Option<Interval> {
        let outcome = limits.value.interval(self);
        self.settle(outcome, limits, node, location)
    }

    /// The value of a key's expression, or else `None` with the reason on record.
    #[inline]
    fn settle<T, K>(
        &mut self,
        outcome: Result<T, Failure<Variable>>,
        key: &Written<K>,
        node: NodeId,
        location: Location,
    ) -> Option<T> {
        outcome
            .map_err(|failure| self.fail(failure, key, node, location))
            .ok()
    }

    #[cold]
    fn fail<K>(
        &mut self,
        failure: Failure<Variable>,
        key: &Written<K>,
        node: NodeId,
        location: Location,
    ) {
        match failure {
            Failure::Faulty => {}
            Failure::Undefined(reason) => {
                self.violation(
                    node,
                    None,
                    location,
                    location.offset,
                    Diagnostic::error(format!("`{key}` has no value here: {reason}")),
                );
            }
            Failure::Unset(variable) => {
                let message = format!(
                    "{} has no value at line {} of the input",
                    quote(self.format.variable_name(variable)),
                    location.line
                );
                let advice = match variable {
                    Variable::Previous(_) => {
                        "the first item has no previous one; begin with a guard such as `index(row) == 1 ||`"
                    }
                    _ => {
                        "a value may be absent, and expires when the next item of its list begins; begin with a guard such as `count(x) == 0 ||`"
                    }
                };
                self.broken_spec
                    .get_or_insert(self.format.manifest.error(&key.span, message).note(advice));
            }
        }
    }

    #[cold]
    fn violation(
        &mut self,
        node: NodeId,
        demand: Option<Demand>,
        location: Location,
        end: u64,
        diagnostic: Diagnostic,
    ) {
        let constraint = demand.and_then(|demand| {
            let item = self
                .format
                .as_list(node)
                .map(|list| self.format.lists[list].item);
            let id = self.format.as_use(node).or(item)?;
            Some(self.format.constraint(id, demand))
        });
        self.violations.push(Violation {
            node,
            constraint,
            location,
            end,
            diagnostic: diagnostic.note(self.context(node)),
        });
    }
}
