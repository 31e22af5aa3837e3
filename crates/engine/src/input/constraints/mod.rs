//! Checking a spec's keys against the values of an input, as they arrive.
//!
//! `Constraints` never sees the input's bytes. Whoever walks the format, to read an input or to
//! build one, tells it where rules and lists begin and end, and collects the `Violation`s. For
//! `row = { x{2} }` the calls are:
//!
//! ```text
//! enter(row)
//!     begin_list
//!         begin_item, enter(x), leave(x, occurrence)
//!         begin_item, enter(x), leave(x, occurrence)
//!     end_list
//! leave(row, occurrence)
//! ```
//!
//! Three rules keep that cheap and its messages few.
//!
//! - **Only what some key will read is stored.** The format says, for each rule, which totals,
//!   pools and series its values go into, and for each list, what expires with an item. So memory
//!   stays flat unless a key such as `unique` needs every value.
//! - **One mistake is one violation.** While an input is read, a value that breaks its bounds
//!   becomes `ValueSlot::Faulty`, and every key that depends on it keeps silent.
//! - **A builder can try and take back.** It gets every violation, and returns to a `Checkpoint`
//!   before it tries another value.
//!
//! This file holds the state, and takes the calls above. The rest are passes over that state:
//!
//! | Module | Job |
//! | --- | --- |
//! | `checks` | Checks the keys of one match of a rule |
//! | `graph`, `polygon` | Check a list whose items are edges or vertices |
//! | `network` | Finds components, cycles and paths, for `graph` |
//! | `stores` | Holds the totals, sets and series that keys remember, in the tables of `sets` |
//! | `wording` | Words a violation, in the spec's own names |
//! | `coverage` | Notes how near each value comes to its bounds |
//! | `machine` | Takes the place of all the calls, for the plain items of a long list |

mod call_stack;
mod checks;
mod coverage;
mod graph;
pub(crate) mod machine;
mod network;
pub(crate) mod polygon;
mod sets;
mod stores;
mod wording;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use checks::KeyChecker;
pub use coverage::{Coverage, Reach};
pub(crate) use graph::PREFETCHED_EDGES;
use graph::{GraphChecker, GraphState};
use index_vec::{Idx, IndexVec};
use polygon::PolygonState;
use stores::{Memory, RunningTotal, SeriesState, ValueOnLine, ValuePool};
use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{counted, quote};
use wording::KeyWording;

use crate::spec::expr::{EvalFailure, Interval, Loops, TotalKind, Value, Values};
use crate::spec::format::{
    Constraint, Degree, Demand, Format, Formula, Graph, KeyBounds, List, ListId, MAX_NESTING,
    Measure, MemoryId, NodeId, Nodes, PoolId, RuleId, SeriesId, TotalId, UNBOUNDED, UseId,
    Variable, Written,
};

/// A place in the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
}

/// The part of the input that a message underlines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: Location,
    /// The offset just past the span. An empty span stands for the word at `start`.
    pub end: u64,
}

impl Span {
    #[inline]
    pub(crate) fn new(start: Location, end: u64) -> Self {
        Self { start, end }
    }

    /// The span of whatever word begins at `start`.
    pub(crate) fn word_at(start: Location) -> Self {
        Self::new(start, start.offset)
    }
}

/// A place for a value that keys may read.
#[derive(Clone, Debug, Default)]
pub(crate) enum ValueSlot {
    #[default]
    Nothing,
    /// The value's fault has been reported, so nothing that depends on the value is checked.
    Faulty,
    Value(Value),
}

impl ValueSlot {
    pub(crate) fn number(&self) -> Option<&Number> {
        match self {
            Self::Value(Value::Number(number)) => Some(number),
            _ => None,
        }
    }
}

/// One match of a rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrence {
    pub location: Location,
    /// The offset just past the match.
    pub end: u64,
    pub characters: u64,
    pub value: ValueSlot,
    /// The text of the match, if the rule keeps that.
    pub text: Option<Arc<[u8]>>,
}

impl Occurrence {
    #[inline]
    fn span(&self) -> Span {
        Span::new(self.location, self.end)
    }
}

/// How many items a list may have here.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemBounds {
    pub min: u64,
    pub max: u64,
    /// Whether `count` has a sound value. Without one, these are only the grammar's bounds.
    pub is_known: bool,
}

impl ItemBounds {
    /// The number of items, if only one is allowed.
    #[inline]
    pub(crate) fn exact(self) -> Option<u64> {
        (self.min == self.max).then_some(self.max)
    }
}

/// A key that does not hold.
pub(crate) struct Violation {
    pub node: NodeId,
    /// What it demands, or `None` if the key's expression has no usable value.
    pub constraint: Option<Constraint>,
    pub span: Span,
    pub diagnostic: Diagnostic,
}

/// What is known of an input so far, and which keys it violates.
pub(crate) struct Constraints<'f> {
    format: &'f Format,
    purpose: Purpose,
    latest: IndexVec<RuleId, Latest>,
    /// What `prev(x)` reads.
    previous: IndexVec<RuleId, ValueSlot>,
    totals: IndexVec<TotalId, RunningTotal>,
    lists: IndexVec<ListId, OpenList>,
    graphs: IndexVec<ListId, GraphState>,
    polygons: IndexVec<ListId, PolygonState>,
    memories: IndexVec<MemoryId, Memory>,
    pools: IndexVec<PoolId, ValuePool>,
    pub series: IndexVec<SeriesId, SeriesState>,
    loops: Loops,
    /// How many calls of each recursive rule are open.
    depths: IndexVec<UseId, u64>,
    /// How many recursive calls are open in all.
    nesting: u64,
    /// The offsets of the recursive calls that a machine has left to the walk.
    abandoned_calls: BTreeSet<u64>,
    /// The last fault at each node: its summary, and its item in the list around the node.
    last_faults: HashMap<NodeId, (String, u64)>,
    pub coverage: Option<Coverage>,
    pub violations: Vec<Violation>,
    /// A fault of the spec's own, such as a key that read a name with no value.
    pub broken_spec: Option<Diagnostic>,
}

/// Why the format is being walked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// A fault that only follows from an earlier one is left out.
    Reading,
    /// Every violation is reported, a faulty value counts as sound, and items may be taken back.
    Building,
}

/// The most recent value of a rule.
#[derive(Clone, Default)]
struct Latest {
    value: ValueSlot,
    location: Location,
}

/// The state of a list that has begun.
#[derive(Clone, Default)]
struct OpenList {
    /// How many items have begun.
    items: u64,
    bounds: ItemBounds,
    /// The offset where the list began.
    start: u64,
    /// The size of each of its expiring pools when the list began.
    pool_sizes: Vec<usize>,
}

/// What an outer level of a recursive rule gets back when the inner call ends.
pub(crate) struct OuterLevel {
    target: UseId,
    lists: Vec<OpenList>,
    latest: Vec<Latest>,
}

/// Everything that a builder's second try would not overwrite by itself.
pub(crate) struct Checkpoint {
    totals: Vec<ValueSlot>,
    references: Vec<Option<ValueOnLine>>,
    sizes: Vec<usize>,
}

/// The calls of a walk.
impl<'f> Constraints<'f> {
    /// Makes the constraints for reading an input.
    pub(crate) fn new(format: &'f Format) -> Self {
        Self {
            format,
            purpose: Purpose::Reading,
            latest: defaults(format.rules.len()),
            previous: defaults(format.rules.len()),
            totals: defaults(format.totals.len()),
            lists: defaults(format.lists.len()),
            graphs: defaults(format.lists.len()),
            memories: defaults(format.memories.len()),
            pools: defaults(format.pools.len()),
            polygons: defaults(format.lists.len()),
            series: defaults(format.series.len()),
            loops: Loops::default(),
            depths: defaults(format.uses.len()),
            abandoned_calls: BTreeSet::new(),
            nesting: 0,
            last_faults: HashMap::new(),
            coverage: None,
            violations: Vec::new(),
            broken_spec: None,
        }
    }

    /// Makes constraints that report every violation, and go on as if the faulty value were sound.
    pub(crate) fn for_building(format: &'f Format) -> Self {
        Self {
            purpose: Purpose::Building,
            ..Self::new(format)
        }
    }

    /// Resets the totals that are taken over a rule that is about to begin.
    #[inline]
    pub(crate) fn enter(&mut self, id: UseId) {
        for &id in &self.format.uses[id].resets {
            let total = &self.format.totals[id];
            self.totals[id].reset(total.total);
            if let Some(pool) = total.pool {
                self.pools[pool].truncate(0);
            }
        }
    }

    /// Checks and stores a rule that has just ended. A value that is out of bounds becomes faulty.
    #[inline(always)]
    pub(crate) fn leave(&mut self, id: UseId, occurrence: &mut Occurrence) {
        let checker = KeyChecker {
            rule: &self.format.uses[id],
            constraints: self,
            id,
            occurrence,
        };
        checker.check_all();
    }

    /// Puts a value wherever later keys will look for it.
    #[inline(always)]
    fn store(&mut self, id: UseId, value: &ValueSlot, location: Location) {
        let rule = &self.format.uses[id];
        if let Some(name) = rule.rule
            && rule.is_stored
        {
            self.latest[name] = Latest {
                value: value.clone(),
                location,
            };
        }
        for &total in &rule.feeds {
            let kind = self.format.totals[total].total;
            match value {
                // A rule is counted even if its value is faulty.
                _ if kind == TotalKind::Count => self.totals[total].add(kind, &Value::Truth(true)),
                ValueSlot::Value(value) => self.totals[total].add(kind, value),
                _ => self.totals[total].value = ValueSlot::Faulty,
            }
        }
        for &pool in &rule.pools {
            self.pools[pool].add(value);
        }
        for &series in &rule.series {
            self.series[series].add(value);
        }
    }

    /// Gives up on every value inside `node`, since some could not be read.
    pub(crate) fn mark_faulty(&mut self, node: NodeId, location: Location) {
        let format = self.format;
        for id in format.uses_within(node) {
            self.store(id, &ValueSlot::Faulty, location);
            let rule = &format.uses[id];
            let of_terms = rule.terms.iter().map(|(total, _)| total);
            for &total in rule.feeds.iter().chain(of_terms) {
                self.totals[total].value = ValueSlot::Faulty;
            }
            for &series in &rule.series {
                self.series[series].is_faulty = true;
            }
            if let Some(list) = format.list_of(id) {
                self.graphs[list].is_faulty = true;
                self.polygons[list].is_faulty = true;
            }
        }
    }

    /// Works out the list's `count`, and forgets what its keys knew of its last match.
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
            self.memories[memory].clear();
        }
        for &series in &list.series {
            self.series[series].clear();
        }
        if list.polygon.is_some() {
            self.polygons[id] = PolygonState::default();
        }
        if let Some(graph) = &list.graph {
            GraphChecker::new(self, id, graph).begin(location);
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
        let (min, max) = as_counts(&interval);
        let bounds = ItemBounds {
            min: min.max(list.min),
            max: max.min(list.max),
            is_known: true,
        };
        let is_whole = |end: &Option<Number>| end.as_ref().is_none_or(Number::is_integer);
        let reason = if !is_whole(&interval.low) || !is_whole(&interval.high) {
            "is not a whole number".to_owned()
        } else if interval.is_below(&Number::ZERO) || interval.is_empty(0) || min == UNBOUNDED {
            "no list can have".to_owned()
        } else if bounds.min > bounds.max {
            let pattern = quote(self.format.written(list.node));
            format!("the grammar's {pattern} cannot match")
        } else {
            return Some(bounds);
        };
        let diagnostic = self
            .wording()
            .impossible_count(list, count, &interval, &reason);
        self.add_violation(list.node, None, Span::word_at(location), diagnostic);
        None
    }

    /// Counts another item, and lets the values of the one before expire.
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
                ValueSlot::Nothing
            };
        }
        for &rule in &list.expiring {
            let latest = &mut self.latest[rule];
            if latest.location.offset >= state.start && has_previous {
                latest.value = ValueSlot::Nothing;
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

    /// Adds to a `count(…)` the cells that the fast path has counted.
    pub(crate) fn add_to_count(&mut self, id: TotalId, count: u64) {
        if let ValueSlot::Value(Value::Number(total)) = &mut self.totals[id].value {
            *total = &*total + &count.into();
        }
    }

    /// Checks what needs every item of the list.
    pub(crate) fn end_list(&mut self, id: ListId, location: Location) {
        let list = &self.format.lists[id];
        if let Some(graph) = &list.graph {
            GraphChecker::new(self, id, graph).end(location);
        }
        if let Some(polygon) = &list.polygon {
            let vertices = std::mem::take(&mut self.polygons[id]);
            if self.items(id) >= self.item_bounds(id).min
                && let Some((demand, diagnostic)) = vertices.violation(polygon.shape)
            {
                let span = Span::word_at(location);
                self.add_violation(list.node, Some(Demand::Polygon(demand)), span, diagnostic);
            }
        }
        if list.count.is_some() && self.coverage.is_some() {
            let OpenList { items, bounds, .. } = self.lists[id];
            let interval = Interval {
                low: Some(bounds.min.into()),
                high: Some(bounds.max.into()),
                excludes_high: false,
            };
            self.cover(list.item, Measure::Count, &interval, &items.into());
        }
    }

    /// Begins another match of the recursive rule at `target`, with counts and latest values of
    /// its own. Past the limit on nesting it gives `None`, with a violation.
    pub(crate) fn descend(&mut self, target: NodeId, location: Location) -> Option<OuterLevel> {
        let id = self.format.as_use(target)?;
        let rule = &self.format.uses[id];
        let recursive = rule.recursive.as_ref()?;
        let span = Span::new(location, location.offset + 1);
        if self.nesting == MAX_NESTING {
            let name = self.wording().name(id);
            let message = format!("{name} is nested deeper than the limit of {MAX_NESTING} levels");
            self.add_violation(target, None, span, Diagnostic::error(message));
            return None;
        }
        let depth = self.depths[id];
        if rule.depth == Some(depth) {
            let name = self.wording().name(id);
            let levels = counted(depth + 1, "level");
            let message = format!("{name} is nested {levels} deep, above its maximum of {depth}");
            let diagnostic = Diagnostic::error(message);
            self.add_violation(target, Some(Demand::Depth), span, diagnostic);
        }
        self.nesting += 1;
        self.depths[id] += 1;
        let (lists, rules) = (recursive.lists.iter(), recursive.rules.iter());
        Some(OuterLevel {
            target: id,
            lists: lists.map(|&list| self.lists[list].clone()).collect(),
            latest: rules.map(|&rule| self.latest[rule].clone()).collect(),
        })
    }

    /// Ends the match that [`descend`](Self::descend) began.
    pub(crate) fn ascend(&mut self, level: OuterLevel) {
        self.nesting -= 1;
        self.depths[level.target] -= 1;
        let Some(recursive) = &self.format.uses[level.target].recursive else {
            return;
        };
        for (&list, state) in recursive.lists.iter().zip(level.lists) {
            self.lists[list] = state;
        }
        for (&rule, latest) in recursive.rules.iter().zip(level.latest) {
            self.latest[rule] = latest;
        }
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        let memories = self.memories.iter();
        let mut sizes = Vec::new();
        self.note_sizes(&mut sizes);
        Checkpoint {
            totals: self.totals.iter().map(|own| own.value.clone()).collect(),
            references: memories.map(|own| own.reference.clone()).collect(),
            sizes,
        }
    }

    /// Takes back the values and the violations that have come since `checkpoint`.
    pub(crate) fn roll_back(&mut self, checkpoint: &Checkpoint) {
        for (total, value) in self.totals.iter_mut().zip(&checkpoint.totals) {
            total.value.clone_from(value);
        }
        for (memory, reference) in self.memories.iter_mut().zip(&checkpoint.references) {
            memory.reference.clone_from(reference);
            memory.has_failed = false;
        }
        self.truncate_to(&checkpoint.sizes);
        for graph in &mut self.graphs {
            graph.is_faulty = false;
        }
        self.violations.clear();
    }

    /// Adds to `sizes` how many values each memory, pool and series has.
    #[inline]
    fn note_sizes(&self, sizes: &mut Vec<usize>) {
        sizes.extend(self.memories.iter().map(|memory| memory.seen.len()));
        sizes.extend(self.pools.iter().map(ValuePool::len));
        sizes.extend(self.series.iter().map(SeriesState::len));
    }

    /// Takes back the values that have come since [`note_sizes`](Self::note_sizes) gave `sizes`.
    fn truncate_to(&mut self, sizes: &[usize]) {
        let mut sizes = sizes.iter().copied();
        for (memory, size) in self.memories.iter_mut().zip(&mut sizes) {
            memory.seen.truncate(size);
        }
        for (pool, size) in self.pools.iter_mut().zip(&mut sizes) {
            pool.truncate(size);
        }
        for (series, size) in self.series.iter_mut().zip(&mut sizes) {
            series.truncate(size);
        }
    }
}

/// Working out keys, and recording those that do not hold.
impl Constraints<'_> {
    pub(super) fn wording(&self) -> KeyWording<'_> {
        KeyWording {
            format: self.format,
            known: self,
        }
    }

    #[inline]
    pub(crate) fn has_faults(&self) -> bool {
        !self.violations.is_empty() || self.broken_spec.is_some()
    }

    #[cold]
    fn add_violation(
        &mut self,
        node: NodeId,
        demand: Option<Demand>,
        span: Span,
        diagnostic: Diagnostic,
    ) {
        let format = self.format;
        // A list's keys are written on the rule of its item.
        let item = || Some(format.lists[format.as_list(node)?].item);
        let rule = format.as_use(node).or_else(item);
        let context = self.wording().context(node);
        self.violations.push(Violation {
            node,
            constraint: rule
                .zip(demand)
                .map(|(id, demand)| format.constraint(id, demand)),
            span,
            diagnostic: diagnostic.note(context),
        });
    }

    /// Whether this fault only repeats the last item's, as each row does when `m` is wrong.
    pub(super) fn is_repeat(&mut self, node: NodeId, summary: String) -> bool {
        let list = self.format.lists_around(node).next();
        let item = list.map_or(0, |list| self.items(list));
        let last = self.last_faults.insert(node, (summary.clone(), item));
        self.purpose == Purpose::Reading
            && last.is_some_and(|(last, last_item)| last == summary && last_item + 1 == item)
    }

    /// What a key's bounds come to, or else `None` with the reason on record.
    pub(crate) fn interval(
        &mut self,
        limits: &KeyBounds,
        node: NodeId,
        location: Location,
    ) -> Option<Interval> {
        let outcome = limits.value.interval(self);
        let report = |failure| self.report_failure(failure, limits, node, location);
        outcome.map_err(report).ok()
    }

    /// What a key's formula comes to at the rule `id`, or else `None` with the reason on record.
    #[inline]
    fn evaluate(&mut self, id: UseId, formula: &Formula, location: Location) -> Option<Value> {
        let outcome = formula.value.value(self);
        let node = self.format.uses[id].node;
        let report = |failure| self.report_failure(failure, formula, node, location);
        outcome.map_err(report).ok()
    }

    #[cold]
    fn report_failure<K>(
        &mut self,
        failure: EvalFailure<Variable>,
        key: &Written<K>,
        node: NodeId,
        location: Location,
    ) {
        let of_spec = match failure {
            // The value that the key read has been reported.
            EvalFailure::Faulty => return,
            EvalFailure::Undefined(reason) => {
                let diagnostic = Diagnostic::error(format!("`{key}` has no value here: {reason}"));
                return self.add_violation(node, None, Span::word_at(location), diagnostic);
            }
            EvalFailure::TooManySteps => self.wording().too_many_steps(key),
            EvalFailure::Unset(variable) => self.wording().unset(key, variable, location),
        };
        self.broken_spec.get_or_insert(of_spec);
    }

    /// Notes a `value` that `interval` bounds at the rule `id`, if coverage is wanted.
    #[inline]
    pub(super) fn cover(
        &mut self,
        id: UseId,
        measure: Measure,
        interval: &Interval,
        value: &Number,
    ) {
        if let Some(mut coverage) = self.coverage.take() {
            coverage.note(self, id, measure, interval, value);
            self.coverage = Some(coverage);
        }
    }
}

/// What is known so far, by which a builder steers.
impl Constraints<'_> {
    /// How many items of `list` have begun.
    #[inline]
    pub(crate) fn items(&self, list: ListId) -> u64 {
        self.lists[list].items
    }

    pub(crate) fn item_bounds(&self, list: ListId) -> ItemBounds {
        self.lists[list].bounds
    }

    /// How many matches of the rule `id` are open inside the outermost.
    pub(crate) fn depth(&self, id: UseId) -> u64 {
        self.depths[id]
    }

    /// How many recursive calls are open.
    pub(crate) fn nesting(&self) -> u64 {
        self.nesting
    }

    pub(crate) fn loop_steps(&self) -> u64 {
        self.loops.steps()
    }

    pub(crate) fn steps_ahead(&self) -> u64 {
        self.loops.steps_ahead()
    }

    /// The previous value of an `order`, or the first of a `same`.
    pub(crate) fn reference(&self, memory: MemoryId) -> Option<&Value> {
        Some(&self.memories[memory].reference.as_ref()?.value)
    }

    pub(crate) fn has_seen(&self, memory: MemoryId, value: &Value) -> bool {
        self.memories[memory].seen.has(&[value.into()])
    }

    /// How many different values a `unique` has seen.
    pub(crate) fn seen(&self, memory: MemoryId) -> usize {
        self.memories[memory].seen.len()
    }

    pub(crate) fn pool(&self, pool: PoolId) -> &[Value] {
        self.pools[pool].values()
    }

    pub(crate) fn is_in_pool(&self, pool: PoolId, value: &Value) -> bool {
        self.pools[pool].position(value.into()).is_some()
    }

    /// How many nodes the graph of `list` has.
    pub(crate) fn node_count(&self, list: ListId) -> u64 {
        self.graphs[list].nodes.map_or(0, |nodes| nodes.count)
    }

    /// The value that the input gives to node number `node`.
    pub(crate) fn node_value(&self, id: ListId, graph: &Graph, node: u64) -> Value {
        match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool].values()[node as usize].clone(),
            Nodes::Range(_) => Value::Number(&Number::int(self.first_node(id)) + &node.into()),
        }
    }

    /// The value of node 0, if the nodes are a range.
    pub(crate) fn first_node(&self, id: ListId) -> i64 {
        self.graphs[id].nodes.map_or(0, |nodes| nodes.first)
    }

    /// The number of the root, if the spec names one.
    pub(crate) fn root_node(&self, id: ListId) -> Option<u64> {
        self.graphs[id].root
    }

    /// The graph's bounds on degree, each with its least and its most.
    pub(crate) fn degree_bounds(&self, id: ListId) -> Vec<(Degree, u64, u64)> {
        let all = self.graphs[id].degrees.iter();
        all.map(|degrees| (degrees.degree, degrees.least, degrees.most))
            .collect()
    }

    /// Loads what adding the edges between these nodes will look at.
    pub(crate) fn prefetch_edges(&self, id: ListId, edges: &[[u64; 2]]) {
        if let Some(graph) = &self.format.lists[id].graph {
            self.graphs[id].prefetch(graph.shape, edges);
        }
    }
}

impl Values<Variable> for Constraints<'_> {
    #[inline]
    fn value(&self, variable: &Variable) -> Result<Value, EvalFailure<Variable>> {
        let slot = match *variable {
            Variable::Latest(rule) => &self.latest[rule].value,
            Variable::Previous(rule) => &self.previous[rule],
            Variable::Total(total) => &self.totals[total].value,
            Variable::Index(list) => return Ok(Value::Number(self.items(list).into())),
            Variable::Series(_) => &ValueSlot::Faulty,
        };
        match slot {
            ValueSlot::Value(value) => Ok(value.clone()),
            ValueSlot::Faulty => Err(match *variable {
                Variable::Total(id) => self.totals[id].failure(),
                _ => EvalFailure::Faulty,
            }),
            ValueSlot::Nothing => Err(EvalFailure::Unset(*variable)),
        }
    }

    #[inline]
    fn element(
        &self,
        variable: &Variable,
        indices: &[i64],
    ) -> Result<Value, EvalFailure<Variable>> {
        let &Variable::Series(id) = variable else {
            return Err(EvalFailure::Faulty);
        };
        let element = self.series[id].get(indices);
        element.ok_or_else(|| self.wording().missing_element(id, indices))
    }

    #[inline]
    fn loops(&self) -> Option<&Loops> {
        Some(&self.loops)
    }
}

fn defaults<I: Idx, T: Default>(count: usize) -> IndexVec<I, T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

/// The least and the greatest count in `interval`. What does not fit in a machine word is no bound.
#[inline]
fn as_counts(interval: &Interval) -> (u64, u64) {
    let lower = |end: Number| match end.to_i64() {
        Some(end) => end.max(0).unsigned_abs(),
        None if end < Number::ZERO => 0,
        None => UNBOUNDED,
    };
    let least = interval.least(0).map_or(0, lower);
    (least, interval.greatest(0).map_or(UNBOUNDED, lower))
}
