//! Which values a number may take, and how many items a list may have, so that what comes after
//! can still be written.
//!
//! A number's window starts as its `range`. It is narrowed by `graph` and `order`, by the asserts
//! through `steering`, and by what the lists that it counts can hold.

use std::collections::HashSet;

use support::number::{Number, POWERS_OF_TEN};
use support::text::{listed, quote};

use super::context::{Context, Forecast, Ordered};
use super::distribution::ValueSpan;
use super::graph::GraphKind;
use super::steering::Steering;
use super::window::{Quantity, Window, as_count};
use super::{DeadEnd, budget};
use crate::input::constraints::ItemBounds;
use crate::spec::expr::{Comparison, Interval, Value};
use crate::spec::format::{
    Format, Graph, KeyBounds, KeyCheck, Kind, List, ListId, NodeId, Nodes, NumberKind, UNBOUNDED,
    Use, Variable,
};

/// How far a number goes where its range leaves an end open.
const SMALL: i64 = 100;
/// What stands for an open end while a window is narrowed.
const FAR: i64 = 4_000_000_000_000_000_000;
/// How much longer than its least a `digits` gets, where its `length` has no greatest.
const SPARE_DIGITS: u64 = 3;
/// The decimal places of a number with no `decimals`.
const USUAL_PLACES: u32 = 2;
/// The most decimal places that are used where more are allowed.
pub(super) const ENOUGH_PLACES: u32 = 12;
/// How far on each side an acceptable neighbour is looked for.
const NEIGHBOURS: i64 = 256;

/// The values that the keys allow the number that is about to be written at `node`.
#[derive(Clone, Copy)]
pub(super) struct Allowed<'a> {
    pub context: &'a Context<'a>,
    pub node: NodeId,
    pub kind: NumberKind,
}

impl<'a> Allowed<'a> {
    pub(super) fn new(context: &'a Context<'a>, node: NodeId, kind: NumberKind) -> Self {
        Self {
            context,
            node,
            kind,
        }
    }

    /// The window to pick a new value from.
    pub(super) fn free_window(self) -> Result<Window, DeadEnd> {
        let mut window = self
            .window(self.scale(USUAL_PLACES))
            .or_else(|_| self.window(self.scale(ENOUGH_PLACES)))?;
        self.close_open_ends(&mut window);
        Ok(window)
    }

    /// A window that holds the values of every later item of `list`. The item's own bounds narrow it.
    pub(super) fn window_for_list(self, list: ListId) -> Option<Window> {
        let Self { context, node, .. } = self;
        let list = context.format.lists[list].node;
        let is_unsigned = self.kind == NumberKind::Digits;
        let mut window = Window {
            low: Number::int(if is_unsigned { 0 } else { -FAR }),
            high: Number::int(FAR),
            scale: self.scale(USUAL_PLACES),
        };
        let mut is_open = [!is_unsigned, true];
        for rule in context.format.rules_of(node) {
            let ranges = rule
                .range
                .iter()
                .map(|range| [range.value.low(), range.value.high()]);
            let values = rule.checks.iter().filter_map(|check| match check {
                KeyCheck::Equals(value) => Some([Some(&value.value); 2]),
                _ => None,
            });
            for (side, end) in ranges
                .chain(values)
                .flat_map(|ends| ends.into_iter().enumerate())
            {
                let Some(end) = end else { continue };
                is_open[side] = false;
                let changes = |&variable| context.format.changes_within(variable, list);
                if !end.variables().into_iter().any(changes) {
                    let comparison = [Comparison::AtLeast, Comparison::AtMost][side];
                    window.keep(comparison, &end.number(&context.constraints).ok()?);
                }
            }
        }
        let is_given = context.analysis.graph_end(node).is_some() || context.among(node).is_some();
        if is_open.contains(&true) && !is_given {
            self.close_open_ends(&mut window);
        }
        // What is still far out is bounded item by item.
        let far = Number::scaled(FAR, window.scale);
        window.keep(Comparison::AtLeast, &-&far);
        window.keep(Comparison::AtMost, &far);
        Some(window)
    }

    /// The window in machine words, if it fits them.
    pub(super) fn span(self, window: &Window) -> Option<ValueSpan> {
        let Self { context, node, .. } = self;
        let interesting = context
            .interesting(node)
            .filter_map(|value| value.units(window.scale));
        let interesting: Vec<i64> = interesting.collect();
        Some(ValueSpan {
            low: window.low.units(window.scale)?,
            high: window.high.units(window.scale)?,
            one: *POWERS_OF_TEN.get(window.scale as usize)?,
            interesting: (!interesting.is_empty()).then(|| interesting.into()),
        })
    }

    /// The decimal places to draw with, which are the `usual` ones unless a key says otherwise.
    fn scale(self, usual: u32) -> u32 {
        let decimals = self.context.decimals(self.node);
        match (self.kind, decimals.limit()) {
            (NumberKind::Scientific, _) => usual.max(self.places_named()),
            (NumberKind::Decimal, Some(most)) => {
                most.min(ENOUGH_PLACES.into()).max(decimals.least) as u32
            }
            (NumberKind::Decimal, None) => usual.max(decimals.least as u32),
            _ => 0,
        }
    }

    /// The most decimal places that the number's bounds and its `interesting` values have.
    fn places_named(self) -> u32 {
        let Self { context, node, .. } = self;
        let ends = context
            .ranges(node)
            .flat_map(|range| [range.low, range.high]);
        let named = ends.flatten().chain(context.interesting(node));
        let places = named.filter_map(|number| number.places());
        places.fold(USUAL_PLACES, u32::max)
    }

    fn close_open_ends(self, window: &mut Window) {
        let Self { context, node, .. } = self;
        let is_far =
            |end: &Number| (FAR / 2..=FAR).contains(&end.abs().floor(0).to_i64().unwrap_or(0));
        let mut reach = SMALL;
        // A list of different values needs room for them all.
        if let Some(list) = context.format.lists_around(node).next()
            && (context.unique_memory(node).is_some() || context.order(node).is_some())
        {
            reach += 2 * context.lists[list].length as i64;
        }
        let reach = Number::int(reach);

        if is_far(&window.low) && context.ranges(node).all(|range| range.low.is_none()) {
            window.low = &window.high.clone().min(Number::ZERO) - &reach;
        }
        if !is_far(&window.high) || context.ranges(node).any(|range| range.high.is_some()) {
            return;
        }
        if context.analysis.is_size(node) {
            budget::narrow_open_size(context, node, window);
        } else {
            window.high = &window.low.clone().max(Number::ZERO) + &reach;
        }
    }

    /// The acceptable value that is nearest to `old`, which was written with `old_places`.
    pub(super) fn repaired(self, old: &Number, old_places: u32) -> Result<Number, DeadEnd> {
        let Self { context, node, .. } = self;
        let scale = match (self.kind, context.decimals(node).limit()) {
            (NumberKind::Scientific, _) => old_places.max(self.places_named()),
            (NumberKind::Decimal, Some(most)) => {
                most.min(old_places.max(ENOUGH_PLACES).into()) as u32
            }
            (NumberKind::Decimal, None) => old_places.max(USUAL_PLACES),
            _ => 0,
        };
        let mut window = self.window(scale)?;
        // An open end is no limit on a value that is already there.
        let far = Number::int(FAR);
        let is_open = window.high == far || window.low == -&far;
        if is_open && old.abs() > far && context.ranges(node).all(|range| range.contains(old)) {
            window.low = old.clone();
            window.high = old.clone();
        }
        self.near(&window, old)
    }

    /// The acceptable member of `window` that is nearest to `wanted`, if one is near.
    pub(super) fn near(self, window: &Window, wanted: &Number) -> Result<Number, DeadEnd> {
        let start = window.clamp(wanted);
        let offsets = (0..=NEIGHBOURS)
            .flat_map(|offset| [offset, -offset])
            .skip(1);
        offsets
            .map(|offset| &start + &(&window.step() * &Number::int(offset)))
            .find(|value| window.contains(value) && self.accepts(value))
            .ok_or_else(|| self.no_value())
    }

    /// Whether `value` meets what narrowing a window cannot express.
    pub(super) fn accepts(self, value: &Number) -> bool {
        let memory = self.context.unique_memory(self.node);
        self.steering().allows(value)
            && self.context.is_new(memory, || Value::Number(value.clone()))
            && self.gives_whole_counts(value)
    }

    fn steering(self) -> Steering<'a> {
        Steering {
            context: self.context,
            here: self.node,
        }
    }

    /// The dead end that names the keys which leave the number no value.
    pub(super) fn no_value(self) -> DeadEnd {
        let Self { context, node, .. } = self;
        let format = context.format;
        let mut keys = Vec::new();
        for rule in context.format.rules_of(node) {
            keys.extend(rule.range.iter().map(|range| format!("`{range}`")));
            for check in &rule.checks {
                match check {
                    KeyCheck::Unique { .. } => keys.push("`unique`".to_owned()),
                    KeyCheck::Order { order, .. } => {
                        keys.push(format!("`order = \"{}\"`", order.name))
                    }
                    _ => {}
                }
            }
        }
        let facts = context.facts(node);
        let total_goals = facts.total_goals.iter().map(|(_, goal)| goal);
        let owners = facts.goals.iter().chain(total_goals).map(|goal| goal.owner);
        for owner in owners.chain(facts.clauses.iter().map(|clause| clause.owner)) {
            for check in &format.uses[owner].checks {
                if let KeyCheck::Assert { formula, .. } = check {
                    keys.push(format!("`{formula}`"));
                }
            }
        }
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
        let name = format
            .number_rules(node)
            .next()
            .map_or("number", |id| format.field_name(id));
        let (name, keys) = (quote(name), listed(keys, "and"));
        DeadEnd(format!("no value of {name} is left by {keys}"))
    }

    /// Every value that the keys allow here, with `±FAR` for an open end.
    fn window(self, scale: u32) -> Result<Window, DeadEnd> {
        let Self { context, node, .. } = self;
        let mut window = self.range_window(scale);
        if self.kind == NumberKind::Digits {
            window.keep(Comparison::AtLeast, &Number::ZERO);
            let length = context.length(node);
            let is_open = context.ranges(node).all(|range| range.high.is_none());
            let digits = match length.limit() {
                None if is_open && length.least > 1 => Some(length.least + SPARE_DIGITS),
                most => most,
            };
            if let Some(past) = digits.and_then(|digits| Number::int(10).power(digits as i64)) {
                if is_open {
                    window.high = past.clone();
                }
                window.keep(Comparison::Less, &past);
            }
        }
        self.narrow_by_graph(&mut window);
        let steering = self.steering();
        match context.order(node) {
            Some(order) => self.narrow_by_order(order, &mut window),
            None => {
                for goal in steering.decided_goals() {
                    steering.narrow_by_goal(goal, &mut window);
                }
            }
        }
        steering.narrow_by_clauses(&mut window);
        self.narrow_by_lists(&mut window);
        steering.narrow_by_totals(&mut window);
        if window.is_empty() {
            return Err(self.no_value());
        }
        Ok(window)
    }

    fn range_window(self, scale: u32) -> Window {
        let ranges: Vec<Interval> = self.context.ranges(self.node).collect();
        let low = ranges.iter().filter_map(|range| range.least(scale)).max();
        let high = ranges
            .iter()
            .filter_map(|range| range.greatest(scale))
            .min();
        // An open end must lie beyond the other one, however far out that is.
        let open_end = |other: &Option<Number>, sign: i64| match other {
            Some(other) if other.abs() >= Number::int(FAR) => other + &Number::int(sign * SMALL),
            _ => Number::int(sign * FAR),
        };
        Window {
            low: low.clone().unwrap_or_else(|| open_end(&high, -1)),
            high: high.unwrap_or_else(|| open_end(&low, 1)),
            scale,
        }
    }

    /// Leaves room for the later values of an `order`. A goal on the last of them bounds the others
    /// on one side.
    fn narrow_by_order(self, order: Ordered, window: &mut Window) {
        let Self { context, node, .. } = self;
        let steering = self.steering();
        let before_goals = window.clone();
        let goals = &context.facts(node).goals;
        for goal in goals {
            steering.narrow_by_goal(goal, window);
        }
        let is_early = goals.iter().any(|goal| !steering.decides(goal));
        let room = if order.is_strict() {
            &window.step() * &order.later.into()
        } else {
            Number::ZERO
        };
        if order.is_ascending() {
            window.high = &window.high - &room;
            if is_early {
                window.low = before_goals.low;
            }
        } else {
            window.low = &window.low + &room;
            if is_early {
                window.high = before_goals.high;
            }
        }
        if let Some(Value::Number(previous)) = context.constraints.reference(order.memory) {
            window.keep(order.step, previous);
        }
    }

    fn narrow_by_graph(self, window: &mut Window) {
        let Self { context, node, .. } = self;
        let Some((list, graph, end)) = context.analysis.graph_end(node) else {
            return;
        };
        let count = context.constraints.node_count(list);
        if count == 0 || !matches!(graph.nodes, Nodes::Range(_)) {
            return;
        }
        let ends =
            [0, count - 1].map(|position| context.constraints.node_value(list, graph, position));
        let [Value::Number(first), Value::Number(last)] = ends else {
            return;
        };
        window.keep(Comparison::AtLeast, &first);
        window.keep(Comparison::AtMost, &last);

        // In an array of parents, an earlier node can never close a cycle.
        let other = &graph.ends[1 - end].value;
        if context.is_random
            && context.is_cautious
            && other.variable().is_none()
            && let Ok(child) = other.number(&context.constraints)
            && child > first
        {
            window.keep(Comparison::Less, &child);
        }
    }

    /// Narrows a size, so that each list and text that it governs can be filled.
    fn narrow_by_lists(self, window: &mut Window) {
        let (context, here) = (self.context, self.node);
        for &node in context.analysis.governed(here) {
            let limits = match context.format.nodes[node].kind {
                Kind::List(list) => &context.format.lists[list].count,
                Kind::Rule(id) => &context.format.uses[id].length,
                _ => &None,
            };
            let Some(limits) = limits else { continue };
            let may_be_empty = context.format.nodes[node].start.may_be_empty;
            let count_and_capacity = |value: &Number| {
                let forecast = context.forecast(here, Some(value)).until(node);
                let count = limits.value.interval(&forecast).ok()?;
                let capacity = match context.format.as_list(node) {
                    Some(list) => capacity(list, forecast),
                    None => Quantity::new(u64::from(!may_be_empty), UNBOUNDED),
                };
                Some((count, capacity))
            };
            window.keep_where(|value| {
                count_and_capacity(value)
                    .is_none_or(|(count, capacity)| !count.is_below(&capacity.least.into()))
            });
            window.keep_where(|value| {
                count_and_capacity(value)
                    .is_none_or(|(count, capacity)| !count.is_above(&capacity.most.into()))
            });
        }
    }

    /// Whether every count that depends on the number would be whole if it were `value`.
    fn gives_whole_counts(self, value: &Number) -> bool {
        let (context, here) = (self.context, self.node);
        let least_count = |&node: &NodeId| {
            let list = &context.format.lists[context.format.as_list(node)?];
            let forecast = context.forecast(here, Some(value)).until(node);
            list.count.as_ref()?.value.low()?.number(&forecast).ok()
        };
        let governed = context.analysis.governed(here).iter();
        governed
            .filter_map(least_count)
            .all(|count| count.is_integer())
    }
}

/// The lengths that the keys leave to the list about to be written.
pub(super) fn list_lengths(
    context: &Context<'_>,
    id: ListId,
    bounds: ItemBounds,
) -> Result<Quantity, DeadEnd> {
    let format = context.format;
    let list = &format.lists[id];
    let capacity = capacity(id, context.forecast(list.node, None));
    let Quantity { least, most } = capacity.intersection(Quantity::new(bounds.min, bounds.max));
    let mut window = Window {
        low: least.into(),
        high: most.into(),
        scale: 0,
    };

    // Only where each item counts once is the list's length what a `count(…)` gains.
    let inside = || format.subtree(format.item_node(id));
    if inside().all(|inner| format.as_list(inner).is_none()) {
        let here = list.node;
        Steering { context, here }.narrow_by_totals(&mut window);
        let may_not_count = |inner: NodeId| {
            matches!(format.nodes[inner].kind, Kind::Choice(_))
                && !context.facts(inner).total_goals.is_empty()
        };
        if inside().any(may_not_count) {
            window.high = most.into();
        }
    }
    let length = context.length(list.node);
    window.keep(Comparison::AtLeast, &length.least.into());
    window.keep(Comparison::AtMost, &length.most.into());

    if window.is_empty() {
        let name = quote(format.name(list.item));
        return Err(DeadEnd(format!(
            "no number of {name} items meets every key"
        )));
    }
    Ok(Quantity::new(as_count(&window.low), as_count(&window.high)))
}

/// The fewest and most items that the grammar, a shape and distinct values allow a list.
fn capacity(id: ListId, forecast: Forecast<'_>) -> Quantity {
    let format = forecast.context.format;
    let list = &format.lists[id];
    let mut items = Quantity::new(list.min, list.max);
    if let Some(graph) = &list.graph
        && let Some(nodes) = node_count(list, &graph.nodes, forecast)
    {
        items = items.intersection(kind_of(graph, nodes, forecast.until(list.node)).edge_counts());
    }
    if list.polygon.is_some() {
        items.least = items.least.max(3);
    }
    for inner in format.uses_within(list.node) {
        let rule = &format.uses[inner];
        if let Some(range) = &rule.range
            && differs_in_each_item(format, rule, list)
            && let Some(values) = integers_in(range, forecast.until(rule.node))
        {
            items.most = items.most.min(values);
        }
    }
    items
}

fn node_count(list: &List, nodes: &Nodes, forecast: Forecast<'_>) -> Option<u64> {
    let context = forecast.context;
    match *nodes {
        Nodes::Range(ref range) => integers_in(range, forecast.until(list.node)),
        Nodes::Pool(pool) => {
            let source = Variable::Latest(context.format.pools[pool]);
            let is_complete = context
                .analysis
                .is_settled(&source, forecast.here, list.node);
            is_complete.then(|| context.constraints.pool(pool).len() as u64)
        }
    }
}

/// Whether every item of `list` has an integer of `rule` that no other item has.
fn differs_in_each_item(format: &Format, rule: &Use, list: &List) -> bool {
    let is_distinct = rule.checks.iter().any(|check| match check {
        KeyCheck::Unique { fields, memory } => fields.is_empty() && list.memories.contains(memory),
        KeyCheck::Order { order, memory } => {
            matches!(order.step, Comparison::Less | Comparison::Greater)
                && list.memories.contains(memory)
        }
        _ => false,
    });
    let mut between = format
        .ancestors(rule.node)
        .take_while(|&outer| outer != list.node);
    rule.number == Some(NumberKind::Int)
        && is_distinct
        && between.all(|outer| !matches!(format.nodes[outer].kind, Kind::Choice(_) | Kind::List(_)))
}

/// The kind of `graph` with so many `nodes`, and with the bounds on degree that are known by now.
fn kind_of(graph: &Graph, nodes: u64, forecast: Forecast<'_>) -> GraphKind {
    let degrees = graph.degrees.iter().filter_map(|(degree, limits)| {
        let interval = limits.value.interval(&forecast).ok()?;
        let least = interval.least(0).as_ref().map_or(0, as_count);
        let most = interval.greatest(0).as_ref().map_or(UNBOUNDED, as_count);
        Some((*degree, least, most))
    });
    GraphKind {
        nodes,
        shape: graph.shape,
        degrees: degrees.collect(),
    }
}

fn integers_in(range: &KeyBounds, forecast: Forecast<'_>) -> Option<u64> {
    let interval = range.value.interval(&forecast).ok()?;
    let width = &interval.greatest(0)? - &interval.least(0)?;
    Some(as_count(&(&width + &Number::ONE)))
}
