//! The `graph` key: each item of a list is an edge, which is checked as it arrives.
//!
//! Only what needs every edge waits for the end of the list: `connected`, `strongly-connected`,
//! the least degree, and the cycles of a `dag`.

mod degrees;
mod faults;
mod paths;
mod state;
mod union_find;

use degrees::Degrees;
pub(crate) use state::Edge;
pub(super) use state::GraphState;
use state::{EdgeFault, NodeSet};

use super::{Constraints, Location, Occurrence, Purpose, Span};
use crate::spec::expr::Value;
use crate::spec::format::{Degree, Formula, Graph, ListId, Nodes, UNBOUNDED};
use support::diagnostic::Diagnostic;
use support::number::Number;

/// So many edges have their nodes loaded together, so that the cache misses overlap.
pub(crate) const PREFETCHED_EDGES: usize = 128;

impl Constraints<'_> {
    pub(super) fn begin_graph(&mut self, id: ListId, graph: &Graph, location: Location) {
        let Some(nodes) = self.node_set(id, graph, location) else {
            self.graphs[id] = GraphState::default();
            return;
        };
        self.graphs[id] = GraphState::new(nodes, self.item_bounds(id).min, graph.shape);
        let list_node = self.format.lists[id].node;
        for (degree, limits) in &graph.degrees {
            if let Some(interval) = self.interval(limits, list_node, location) {
                let count = |end: Number| end.max(Number::ZERO).to_i64().map(i64::unsigned_abs);
                let least = interval
                    .least(0)
                    .map_or(Some(0), count)
                    .unwrap_or(UNBOUNDED);
                let most = interval.greatest(0).and_then(count).unwrap_or(UNBOUNDED);
                let degrees = Degrees::new(*degree, least, most, nodes.count);
                self.graphs[id].degrees.push(degrees);
            }
        }
        if let Some(root) = &graph.root {
            let occurrence = Occurrence {
                location,
                end: location.offset,
                ..Occurrence::default()
            };
            self.graphs[id].root = self.node_number(id, graph, root, &occurrence);
        }
    }

    fn node_set(&mut self, id: ListId, graph: &Graph, location: Location) -> Option<NodeSet> {
        match &graph.nodes {
            Nodes::Pool(pool) => {
                let pool = &self.pools[*pool];
                if pool.is_faulty {
                    return None;
                }
                let count = pool.len() as u64;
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
            ends: [from, to],
            item: self.items(id),
            span: occurrence.span(),
        };
        if let Err(fault) = self.graphs[id].insert(graph.shape, &edge) {
            self.graphs[id].is_faulty = true;
            self.reject_edge(id, graph, &edge, fault);
        }
    }

    /// Loads what adding the edges between these nodes will look at.
    pub(crate) fn prefetch_edges(&self, id: ListId, edges: &[[u64; 2]]) {
        if let Some(graph) = &self.format.lists[id].graph {
            self.graphs[id].prefetch(graph.shape, edges);
        }
    }

    /// Adds up to `count` edges, and says how many came before the first that is wrong. Their ends
    /// are as the input has them, or else positions in the pool of nodes.
    #[inline]
    pub(in crate::input) fn add_sound_edges(
        &mut self,
        id: ListId,
        count: usize,
        edge_at: impl Fn(usize) -> Edge<i64>,
    ) -> usize {
        let state = &mut self.graphs[id];
        let (Some(graph), Some(nodes)) = (&self.format.lists[id].graph, state.nodes) else {
            return 0;
        };
        for position in 0..count {
            if position.is_multiple_of(PREFETCHED_EDGES) && count > 1 {
                let mut coming = [[0; 2]; PREFETCHED_EDGES];
                let coming = &mut coming[..PREFETCHED_EDGES.min(count - position)];
                let number = |end: i64| end.wrapping_sub(nodes.first) as u64;
                for (ahead, ends) in coming.iter_mut().enumerate() {
                    let [from, to] = edge_at(position + ahead).ends;
                    *ends = [number(from), number(to)];
                }
                state.prefetch(graph.shape, coming);
            }
            let Edge { ends, item, span } = edge_at(position);
            let (Some(from), Some(to)) = (nodes.number_of(ends[0]), nodes.number_of(ends[1]))
            else {
                return position;
            };
            let ends = [from, to];
            if state
                .insert(graph.shape, &Edge { ends, item, span })
                .is_err()
            {
                return position;
            }
        }
        count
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
        let position = match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool]
                .position((&value).into())
                .map(|at| at as i64),
            Nodes::Range(_) => value.number().and_then(Number::to_i64),
        };
        let number = position.and_then(|position| nodes.number_of(position));
        if number.is_none() {
            self.reject_end(id, graph, end, &value, occurrence);
        }
        number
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
    pub fn root_node(&self, id: ListId) -> Option<u64> {
        self.graphs[id].root
    }

    /// Each bound on degree, with its least and its most.
    pub(crate) fn degree_bounds(&self, id: ListId) -> Vec<(Degree, u64, u64)> {
        let all = self.graphs[id].degrees.iter();
        all.map(|degrees| (degrees.degree, degrees.least, degrees.most))
            .collect()
    }

    pub(super) fn end_graph(&mut self, id: ListId, graph: &Graph, location: Location) {
        let state = &mut self.graphs[id];
        let Some(NodeSet { count, .. }) = state.nodes else {
            return;
        };
        let edges = std::mem::take(&mut state.arcs);
        let arcs: Vec<paths::Arc> = edges
            .iter()
            .map(|edge| edge.ends.map(|end| end as usize))
            .collect();
        if !state.is_faulty {
            if graph.shape.connected && !state.is_connected() {
                self.reject_disconnected(id, graph, count, location);
            } else if graph.shape.strongly_connected
                && let Some(ends) = paths::missing_path(&arcs, count as usize)
            {
                self.reject_missing_path(id, graph, ends, location);
            }
            self.check_least_degrees(id, graph, count, location);
        }
        if graph.shape.dag
            && let Some(closing) = paths::first_cycle(arcs, count as usize)
        {
            self.reject_edge(id, graph, &edges[closing], EdgeFault::Cycle);
        }
    }
}
