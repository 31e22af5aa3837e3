//! How many items a list can hold, and what that leaves of the sizes that count it.

use std::ops::RangeInclusive;

use support::number::Number;
use support::text::quote;

use crate::input::constraints::ItemBounds;
use crate::spec::expr::Comparison;
use crate::spec::format::{
    Check, Graph, Kind, Limits, List, ListId, NodeId, Nodes, NumberKind, UNBOUNDED, Use, Variable,
};
use crate::testgen::generate::builder::Built;
use crate::testgen::generate::context::{Context, Forecast};
use crate::testgen::generate::graph::{DegreeBound, GraphKind};
use crate::testgen::generate::window::{Window, as_count};

impl Context<'_> {
    /// The lengths that the keys leave to the list about to be written.
    pub(in crate::testgen::generate) fn list_lengths(
        &self,
        id: ListId,
        bounds: ItemBounds,
    ) -> Built<RangeInclusive<u64>> {
        let format = self.format;
        let list = &format.lists[id];
        let capacity = self.capacity(id, self.forecast(list.node, None));
        let least = bounds.min.max(*capacity.start());
        let most = bounds.max.min(*capacity.end());
        let mut window = Window {
            low: least.into(),
            high: most.into(),
            scale: 0,
        };

        // Only where each item counts once is the list's length what a `count(…)` gains.
        let inside = || format.subtree(format.item_node(id));
        if inside().all(|inner| format.as_list(inner).is_none()) {
            self.narrow_by_totals(list.node, &mut window);
            let may_not_count = |inner: NodeId| {
                matches!(format.nodes[inner].kind, Kind::Choice(_))
                    && !self.analysis.places[inner].total_goals.is_empty()
            };
            if inside().any(may_not_count) {
                window.high = most.into();
            }
        }
        let length = self.length(list.node);
        window.keep(Comparison::AtLeast, &length.least.into());
        window.keep(Comparison::AtMost, &length.most.unwrap_or(UNBOUNDED).into());

        if window.is_empty() {
            return Err(format!(
                "no number of {} items meets every key",
                quote(format.name(list.item))
            ));
        }
        Ok(as_count(&window.low)..=as_count(&window.high))
    }

    /// Narrows a size, so that each list and text that it governs can be filled.
    pub(super) fn narrow_by_lists(&self, here: NodeId, window: &mut Window) {
        for &node in self.analysis.governed(here) {
            let limits = match self.format.nodes[node].kind {
                Kind::List(list) => &self.format.lists[list].count,
                Kind::Rule(id) => &self.format.uses[id].length,
                _ => &None,
            };
            let Some(limits) = limits else { continue };
            let count_and_capacity = |value: &Number| {
                let forecast = self.forecast(here, Some(value)).until(node);
                let count = limits.value.interval(&forecast).ok()?;
                let capacity = match self.format.as_list(node) {
                    Some(list) => self.capacity(list, forecast),
                    None => u64::from(!self.format.nodes[node].start.may_be_empty)..=UNBOUNDED,
                };
                Some((count, capacity))
            };
            window.keep_where(|value| {
                count_and_capacity(value)
                    .is_none_or(|(count, capacity)| !count.is_below(&(*capacity.start()).into()))
            });
            window.keep_where(|value| {
                count_and_capacity(value)
                    .is_none_or(|(count, capacity)| !count.is_above(&(*capacity.end()).into()))
            });
        }
    }

    /// Whether every count that depends on the number at `here` would be whole.
    pub(super) fn gives_whole_counts(&self, here: NodeId, value: &Number) -> bool {
        let least_count = |&node: &NodeId| {
            let count = self.format.lists[self.format.as_list(node)?]
                .count
                .as_ref()?;
            count
                .value
                .low()?
                .number(&self.forecast(here, Some(value)).until(node))
                .ok()
        };
        self.analysis
            .governed(here)
            .iter()
            .filter_map(least_count)
            .all(|count| count.is_integer())
    }

    /// The fewest and most items that the grammar, a shape and distinct values allow a list.
    fn capacity(&self, id: ListId, forecast: Forecast<'_>) -> RangeInclusive<u64> {
        let list = &self.format.lists[id];
        let mut least = list.min;
        let mut most = list.max;
        if let Some(graph) = &list.graph
            && let Some(nodes) = self.node_count(list, &graph.nodes, forecast)
        {
            let edges = kind_of(graph, nodes, forecast.until(list.node)).edge_counts();
            least = least.max(*edges.start());
            most = most.min(*edges.end());
        }
        if list.polygon.is_some() {
            least = least.max(3);
        }
        for inner in self.format.uses_within(list.node) {
            let rule = &self.format.uses[inner];
            if let Some(range) = &rule.range
                && self.differs_in_each_item(rule, list)
                && let Some(values) = integers_in(range, forecast.until(rule.node))
            {
                most = most.min(values);
            }
        }
        least..=most
    }

    fn node_count(&self, list: &List, nodes: &Nodes, forecast: Forecast<'_>) -> Option<u64> {
        match *nodes {
            Nodes::Range(ref range) => integers_in(range, forecast.until(list.node)),
            Nodes::Pool(pool) => {
                let source = Variable::Latest(self.format.pools[pool]);
                let is_complete = self.analysis.is_settled(&source, forecast.here, list.node);
                is_complete.then(|| self.constraints.pool(pool).len() as u64)
            }
        }
    }

    /// Whether every item of `list` has an integer of `rule` that no other item has.
    fn differs_in_each_item(&self, rule: &Use, list: &List) -> bool {
        let is_distinct = rule.checks.iter().any(|check| match check {
            Check::Unique { fields, memory } => fields.is_empty() && list.memories.contains(memory),
            Check::Order { order, memory } => {
                matches!(order.step, Comparison::Less | Comparison::Greater)
                    && list.memories.contains(memory)
            }
            _ => false,
        });
        let mut between = self
            .format
            .ancestors(rule.node)
            .take_while(|&outer| outer != list.node);
        rule.number == Some(NumberKind::Int)
            && is_distinct
            && between.all(|outer| {
                !matches!(
                    self.format.nodes[outer].kind,
                    Kind::Choice(_) | Kind::List(_)
                )
            })
    }
}

/// With the bounds on degree that are known by now.
fn kind_of(graph: &Graph, nodes: u64, forecast: Forecast<'_>) -> GraphKind {
    let degrees = graph.degrees.iter().filter_map(|(degree, limits)| {
        let interval = limits.value.interval(&forecast).ok()?;
        Some(DegreeBound {
            degree: *degree,
            least: interval.least(0).as_ref().map_or(0, as_count),
            most: interval.greatest(0).as_ref().map_or(UNBOUNDED, as_count),
        })
    });
    GraphKind {
        nodes,
        shape: graph.shape,
        degrees: degrees.collect(),
    }
}

fn integers_in(range: &Limits, forecast: Forecast<'_>) -> Option<u64> {
    let interval = range.value.interval(&forecast).ok()?;
    let width = &interval.greatest(0)? - &interval.least(0)?;
    Some(as_count(&(&width + &Number::ONE)))
}
