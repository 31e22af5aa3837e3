//! The `graph` key: nodes are numbered from 0, and each edge is checked as it arrives.

use std::collections::HashMap;

use super::union_find::{UnionFind, first_cycle};
use super::{Constraints, Location, Occurrence};
use crate::spec::expr::Value;
use crate::spec::format::{Demand, Formula, Graph, GraphDemand, ListId, Nodes, Variable};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{counted, quote};

const BATCH: usize = 128;

#[derive(Default)]
pub(super) struct GraphState {
    /// Whether a fault has been reported that would make any word on the whole graph misleading.
    pub is_faulty: bool,
    /// The first node's value and how many nodes there are, unless that could not be worked out.
    pub nodes: Option<(i64, u64)>,
    components: UnionFind,
    /// For `simple`: the line of each edge.
    lines: HashMap<(u64, u64), u64>,
    /// For `dag`: every edge.
    arcs: Vec<Edge>,
    /// Edges waiting to be checked together, while the reader allows that.
    batch: Option<Vec<Edge>>,
}

#[derive(Clone, Copy)]
struct Edge {
    ends: [u64; 2],
    /// Its position in the list, and its place in the input.
    item: u64,
    location: Location,
    end: u64,
}

enum EdgeFault {
    Loop,
    Cycle,
    Repeat { line: u64 },
}

impl Constraints<'_> {
    pub(super) fn begin_graph(&mut self, id: ListId, graph: &Graph, location: Location) {
        let node = self.format.lists[id].node;
        let nodes = match &graph.nodes {
            Nodes::Pool(pool) => {
                (!self.pools[*pool].is_faulty).then(|| (0, self.pools[*pool].values().len() as u64))
            }
            Nodes::Range(range) => self.interval(range, node, location).and_then(|interval| {
                let ends = interval
                    .least(0)
                    .zip(interval.greatest(0))
                    .and_then(|(first, last)| first.to_i64().zip(last.to_i64()));
                let nodes = ends.and_then(|(first, last)| {
                    Some((
                        first,
                        last.checked_sub(first)?
                            .checked_add(1)?
                            .max(0)
                            .unsigned_abs(),
                    ))
                });
                if nodes.is_none() {
                    self.violation(
                        node,
                        None,
                        location,
                        location.offset,
                        Diagnostic::error(format!("the nodes {interval} do not fit in 64 bits")),
                    );
                }
                nodes
            }),
        };
        let tracked = nodes.map_or(0, |(_, count)| {
            if graph.shape.connected || graph.shape.forest {
                count
            } else {
                0
            }
        });
        self.graphs[id] = GraphState {
            nodes,
            components: UnionFind::new(tracked),
            ..GraphState::default()
        };
    }

    #[inline]
    pub(super) fn add_edge(&mut self, id: ListId, occurrence: &Occurrence) {
        let list = &self.format.lists[id];
        // A writer takes back an item that has a breach, and a join cannot be taken back.
        let Some(graph) = list
            .graph
            .as_ref()
            .filter(|_| !self.is_building || self.violations.is_empty())
        else {
            return;
        };
        let (Some(from), Some(to)) = (
            self.node_at(id, graph, &graph.ends[0], occurrence),
            self.node_at(id, graph, &graph.ends[1], occurrence),
        ) else {
            self.graphs[id].is_faulty = true;
            return;
        };
        let edge = Edge {
            ends: [from, to],
            item: self.items(id),
            location: occurrence.location,
            end: occurrence.end,
        };
        if self.graphs[id].batch.is_some() {
            self.add_to_batch(id, edge)
        } else {
            self.check_edge(id, graph, &edge)
        }
    }

    /// Takes a whole item that is nothing but an edge into the batch, unless an end is no node.
    #[inline]
    pub(crate) fn add_plain_edge(
        &mut self,
        id: ListId,
        ends: [i64; 2],
        location: Location,
        end: u64,
    ) -> bool {
        let is_node = |&(first, count): &(i64, u64)| {
            ends.iter()
                .all(|&end| end >= first && end.abs_diff(first) < count)
        };
        let Some((first, _)) = self.graphs[id].nodes.filter(is_node) else {
            return false;
        };
        self.skip_items(id, 1);
        self.add_to_batch(
            id,
            Edge {
                ends: ends.map(|end| end.abs_diff(first)),
                item: self.items(id),
                location,
                end,
            },
        );
        true
    }

    #[inline]
    fn add_to_batch(&mut self, id: ListId, edge: Edge) {
        let Some(batch) = &mut self.graphs[id].batch else {
            return;
        };
        batch.push(edge);
        if batch.len() == BATCH {
            self.end_batch(id);
            self.batch_edges(id);
        }
    }

    /// Until `end_batch`, edges are checked in batches, so that their cache misses overlap.
    pub(crate) fn batch_edges(&mut self, id: ListId) {
        self.graphs[id].batch = self.format.lists[id]
            .graph
            .as_ref()
            .map(|_| Vec::with_capacity(BATCH));
    }

    pub(crate) fn end_batch(&mut self, id: ListId) {
        let (Some(graph), Some(batch)) =
            (&self.format.lists[id].graph, self.graphs[id].batch.take())
        else {
            return;
        };
        self.graphs[id]
            .components
            .warm_up(batch.iter().flat_map(|edge| edge.ends));
        batch
            .iter()
            .for_each(|edge| self.check_edge(id, graph, edge));
    }

    #[inline]
    fn check_edge(&mut self, id: ListId, graph: &Graph, edge: &Edge) {
        let (shape, state, [from, to]) = (graph.shape, &mut self.graphs[id], edge.ends);
        let pair = if shape.directed {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        };
        let joins_parts = (shape.connected || shape.forest) && state.components.join(from, to);
        let fault = if from == to && (shape.simple || shape.forest || shape.dag) {
            EdgeFault::Loop
        } else if shape.forest && !joins_parts {
            EdgeFault::Cycle
        } else if let Some(line) = (shape.simple && !shape.forest)
            .then(|| state.lines.insert(pair, edge.location.line))
            .flatten()
        {
            EdgeFault::Repeat { line }
        } else {
            if shape.dag {
                state.arcs.push(*edge);
            }
            return;
        };
        state.is_faulty = true;
        self.reject_edge(id, graph, edge, fault);
    }

    /// The number of the node that `end` names.
    fn node_at(
        &mut self,
        id: ListId,
        graph: &Graph,
        end: &Formula,
        occurrence: &Occurrence,
    ) -> Option<u64> {
        let (first, count) = self.graphs[id].nodes?;
        let item = self.format.uses[self.format.lists[id].item].node;
        let outcome = end.value.value(self);
        let value = self.settle(outcome, end, item, occurrence.location)?;
        let node = match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool]
                .position(&value)
                .map(|position| position as u64),
            Nodes::Range(_) => value
                .number()
                .and_then(|number| u64::try_from(number.to_i64()?.checked_sub(first)?).ok()),
        };
        if node.is_none_or(|node| node >= count) {
            self.reject_end(id, graph, end, &value, occurrence);
            return None;
        }
        node
    }

    #[cold]
    fn reject_end(
        &mut self,
        id: ListId,
        graph: &Graph,
        end: &Formula,
        value: &Value,
        occurrence: &Occurrence,
    ) {
        let diagnostic = match &graph.nodes {
            Nodes::Pool(pool) => self.not_among(&quote(&end.text), value, *pool),
            Nodes::Range(range) => Diagnostic::error(format!(
                "{} is {value}, which is not a node",
                quote(&end.text)
            ))
            .note(self.working(range, &range.value.variables())),
        };
        let (location, until) = match end.value.variable() {
            Some(Variable::Latest(rule)) => (self.latest[*rule].1, 0),
            _ => (occurrence.location, occurrence.end),
        };
        self.violation(
            self.format.uses[self.format.lists[id].item].node,
            Some(Demand::Graph(GraphDemand::Nodes)),
            location,
            until,
            diagnostic,
        );
    }

    pub(super) fn end_graph(&mut self, id: ListId, graph: &Graph, location: Location) {
        let node = self.format.lists[id].node;
        let state = &mut self.graphs[id];
        let Some((_, count)) = state.nodes else {
            return;
        };
        if graph.shape.connected && !state.is_faulty && state.components.joins + 1 < count {
            let (parts, first) = (count - state.components.joins, state.components.root(0));
            let apart = (1..count)
                .find(|&other| state.components.root(other) != first)
                .unwrap_or_default();
            let [first, apart] = [0, apart].map(|node| self.node_value(id, graph, node));
            let diagnostic = Diagnostic::error(format!(
                "the graph must be connected, and no path joins {first} and {apart}"
            ));
            self.violation(
                node,
                Some(Demand::Graph(GraphDemand::Connected)),
                location,
                location.offset,
                diagnostic.note(format!("it falls into {}", counted(parts, "part"))),
            );
        }
        let arcs = std::mem::take(&mut self.graphs[id].arcs);
        if let Some(closing) = first_cycle(arcs.iter().map(|arc| arc.ends)) {
            self.reject_edge(id, graph, &arcs[closing], EdgeFault::Cycle);
        }
    }

    /// The value that the input gives to node number `node`.
    pub(crate) fn node_value(&self, id: ListId, graph: &Graph, node: u64) -> Value {
        match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool].values()[node as usize].clone(),
            Nodes::Range(_) => Value::Number(
                &Number::int(self.graphs[id].nodes.map_or(0, |(first, _)| first)) + &node.into(),
            ),
        }
    }

    #[cold]
    fn reject_edge(&mut self, id: ListId, graph: &Graph, edge: &Edge, fault: EdgeFault) {
        let [from, to] = edge.ends.map(|node| self.node_value(id, graph, node));
        let ends = if graph.shape.directed {
            format!("from {from} to {to}")
        } else {
            format!("between {from} and {to}")
        };
        let must_be = match graph.shape {
            shape if shape.forest && shape.connected => "a tree",
            shape if shape.forest => "a forest",
            shape if shape.dag && !matches!(fault, EdgeFault::Repeat { .. }) => "a dag",
            _ => "simple",
        };
        let (demand, fault) = match fault {
            EdgeFault::Loop => (GraphDemand::NoLoop, "is a loop".to_owned()),
            EdgeFault::Cycle => (GraphDemand::NoCycle, "closes a cycle".to_owned()),
            EdgeFault::Repeat { line } => (
                GraphDemand::NoRepeat,
                format!("repeats the one on line {line}"),
            ),
        };
        let diagnostic = Diagnostic::error(format!(
            "the edge {ends} {fault}, and the graph must be {must_be}"
        ));
        // The list may have moved on since this edge.
        let current = std::mem::replace(&mut self.frames[id].items, edge.item);
        self.violation(
            self.format.uses[self.format.lists[id].item].node,
            Some(Demand::Graph(demand)),
            edge.location,
            edge.end,
            diagnostic,
        );
        self.frames[id].items = current;
    }
}
