//! The `graph` key: each item of a list is an edge, which is checked as it arrives.
//!
//! Whatever the input calls its nodes, here they are numbered from 0. Only `connected`, and the
//! cycles of a `dag`, wait for the end of the list.

mod batch;
mod cycle;
mod faults;
mod union_find;

use std::collections::HashMap;

use faults::EdgeFault;
use union_find::UnionFind;

use super::{Constraints, Location, Occurrence, Purpose, Span};
use crate::spec::expr::{Interval, Value};
use crate::spec::format::{Formula, Graph, GraphShape, ListId, Nodes};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;

#[derive(Default)]
pub(super) struct GraphState {
    /// Whether a fault has been reported that would make a verdict on the whole graph misleading.
    pub is_faulty: bool,
    /// `None` if they could not be worked out.
    pub nodes: Option<NodeSet>,
    components: UnionFind,
    /// For `simple`: the line of each edge, by its ends.
    lines: HashMap<(u64, u64), u64>,
    /// For `dag`: every edge.
    arcs: Vec<Edge>,
    /// Edges waiting to be checked together, while the reader allows that.
    batch: Option<Vec<Edge>>,
}

/// The nodes of a graph.
#[derive(Clone, Copy)]
pub(super) struct NodeSet {
    /// The value of node 0, if the nodes are a range.
    first: i64,
    pub count: u64,
}

impl NodeSet {
    /// `None` if they do not fit in 64 bits.
    fn of_interval(interval: &Interval) -> Option<Self> {
        let first = interval.least(0)?.to_i64()?;
        let last = interval.greatest(0)?.to_i64()?;
        let count = last.checked_sub(first)?.checked_add(1)?;
        Some(Self {
            first,
            count: count.max(0).unsigned_abs(),
        })
    }
}

#[derive(Clone, Copy)]
struct Edge {
    from: u64,
    to: u64,
    /// Its position in the list.
    item: u64,
    span: Span,
}

impl GraphState {
    /// Adds an edge, and says what is wrong with it, if anything is.
    #[inline(always)]
    fn insert(&mut self, shape: GraphShape, edge: &Edge) -> Option<EdgeFault> {
        let Edge { from, to, .. } = *edge;
        let joins_components = needs_components(shape) && self.components.join(from, to);
        if from == to && (shape.simple || shape.forest || shape.dag) {
            return Some(EdgeFault::Loop);
        }
        if shape.forest && !joins_components {
            return Some(EdgeFault::Cycle);
        }
        // In a forest, a repeated edge has been caught as a cycle.
        if shape.simple && !shape.forest {
            let ends = if shape.directed {
                (from, to)
            } else {
                (from.min(to), from.max(to))
            };
            if let Some(line) = self.lines.insert(ends, edge.span.start.line) {
                return Some(EdgeFault::Repeat { line });
            }
        }
        if shape.dag {
            self.arcs.push(*edge);
        }
        None
    }
}

#[inline(always)]
fn needs_components(shape: GraphShape) -> bool {
    shape.connected || shape.forest
}

impl Constraints<'_> {
    pub(super) fn begin_graph(&mut self, id: ListId, graph: &Graph, location: Location) {
        let nodes = self.node_set(id, graph, location);
        let tracked = match nodes {
            Some(nodes) if needs_components(graph.shape) => nodes.count,
            _ => 0,
        };
        self.graphs[id] = GraphState {
            nodes,
            components: UnionFind::new(tracked),
            ..GraphState::default()
        };
    }

    fn node_set(&mut self, id: ListId, graph: &Graph, location: Location) -> Option<NodeSet> {
        match &graph.nodes {
            Nodes::Pool(pool) => {
                let pool = &self.pools[*pool];
                if pool.is_faulty {
                    return None;
                }
                let count = pool.values().len() as u64;
                Some(NodeSet { first: 0, count })
            }
            Nodes::Range(range) => {
                let list_node = self.format.lists[id].node;
                let interval = self.interval(range, list_node, location)?;
                let nodes = NodeSet::of_interval(&interval);
                if nodes.is_none() {
                    let message = format!("the nodes {interval} do not fit in 64 bits");
                    let span = Span::word_at(location);
                    self.add_violation(list_node, None, span, Diagnostic::error(message));
                }
                nodes
            }
        }
    }

    /// Takes the item that has just ended as an edge.
    #[inline]
    pub(super) fn add_edge(&mut self, id: ListId, occurrence: &Occurrence) {
        let Some(graph) = &self.format.lists[id].graph else {
            return;
        };
        // A builder takes back an item that has a violation, and a join cannot be taken back.
        if self.purpose == Purpose::Building && !self.violations.is_empty() {
            return;
        }
        let from = self.node_number(id, graph, &graph.ends[0], occurrence);
        let to = self.node_number(id, graph, &graph.ends[1], occurrence);
        let (Some(from), Some(to)) = (from, to) else {
            self.graphs[id].is_faulty = true;
            return;
        };
        let edge = Edge {
            from,
            to,
            item: self.items(id),
            span: occurrence.span(),
        };
        if self.graphs[id].batch.is_some() {
            self.add_to_batch(id, edge);
        } else {
            self.check_edge(id, graph, &edge);
        }
    }

    #[inline]
    fn check_edge(&mut self, id: ListId, graph: &Graph, edge: &Edge) {
        let state = &mut self.graphs[id];
        if let Some(fault) = state.insert(graph.shape, edge) {
            state.is_faulty = true;
            self.reject_edge(id, graph, edge, fault);
        }
    }

    /// The number of the node that `end` names.
    fn node_number(
        &mut self,
        id: ListId,
        graph: &Graph,
        end: &Formula,
        occurrence: &Occurrence,
    ) -> Option<u64> {
        let nodes = self.graphs[id].nodes?;
        let value = self.evaluate(self.format.lists[id].item, end, occurrence)?;
        let number = match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool].position(&value).map(|at| at as u64),
            Nodes::Range(_) => distance_from(nodes.first, &value),
        };
        if number.is_none_or(|number| number >= nodes.count) {
            self.reject_end(id, graph, end, &value, occurrence);
            return None;
        }
        number
    }

    /// The value that the input gives to node number `node`.
    pub(crate) fn node_value(&self, id: ListId, graph: &Graph, node: u64) -> Value {
        match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool].values()[node as usize].clone(),
            Nodes::Range(_) => {
                let first = self.graphs[id].nodes.map_or(0, |nodes| nodes.first);
                Value::Number(&Number::int(first) + &node.into())
            }
        }
    }

    pub(super) fn end_graph(&mut self, id: ListId, graph: &Graph, location: Location) {
        let state = &self.graphs[id];
        let Some(nodes) = state.nodes else {
            return;
        };
        if graph.shape.connected && !state.is_faulty && state.components.joins + 1 < nodes.count {
            self.reject_disconnected(id, graph, nodes.count, location);
        }
        let arcs = std::mem::take(&mut self.graphs[id].arcs);
        let ends = arcs.iter().map(|arc| (arc.from, arc.to));
        if let Some(closing) = cycle::first_cycle(ends) {
            self.reject_edge(id, graph, &arcs[closing], EdgeFault::Cycle);
        }
    }
}

/// How far `value` is above `first`, if it is a whole number and not below.
#[inline(always)]
fn distance_from(first: i64, value: &Value) -> Option<u64> {
    let distance = value.number()?.to_i64()?.checked_sub(first)?;
    u64::try_from(distance).ok()
}
