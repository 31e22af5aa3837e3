//! The `graph` key: nodes are numbered from 0, and each edge is checked as it arrives.

use std::collections::HashMap;

use super::{Ledger, Mark, Reading};
use crate::diagnostic::Diagnostic;
use crate::expr::Value;
use crate::format::{Formula, Graph, ListId, Nodes};
use crate::number::Number;
use crate::text::{counted, quote};

/// With more nodes than this, only those that edges touch get a place in memory.
const MAX_DENSE_NODES: u64 = 1 << 24;

#[derive(Default)]
pub(super) struct GraphState {
    /// Whether a fault has been reported that would make any word on the whole graph misleading.
    pub is_spoiled: bool,
    /// The first node's value and how many nodes there are, unless that could not be worked out.
    nodes: Option<(i64, u64)>,
    components: Components,
    /// For `simple`: the line of each edge.
    lines: HashMap<(u64, u64), u64>,
    /// For `dag`: every edge, and where it starts and ends in the input.
    arcs: Vec<([u64; 2], Mark, u64)>,
}

impl Ledger<'_> {
    pub(super) fn begin_graph(&mut self, id: ListId, graph: &Graph, mark: Mark) {
        let node = self.format.lists[id].node;
        let nodes = match &graph.nodes {
            Nodes::Pool(pool) => (!self.pools[*pool].is_spoiled).then(|| (0, self.pools[*pool].values().len() as u64)),
            Nodes::Range(range) => self.interval(range, node, mark).and_then(|interval| {
                let ends = interval
                    .least(0)
                    .zip(interval.greatest(0))
                    .and_then(|(first, last)| first.to_i64().zip(last.to_i64()));
                let nodes = ends.and_then(|(first, last)| {
                    Some((first, last.checked_sub(first)?.checked_add(1)?.max(0).unsigned_abs()))
                });
                if nodes.is_none() {
                    self.breach(
                        node,
                        mark,
                        mark.offset,
                        Diagnostic::error(format!("the nodes {interval} do not fit in 64 bits")),
                    );
                }
                nodes
            }),
        };
        let tracked = nodes.map_or(0, |(_, count)| if graph.shape.connected || graph.shape.forest { count } else { 0 });
        self.graphs[id] = GraphState { nodes, components: Components::new(tracked), ..GraphState::default() };
    }

    #[inline]
    pub(super) fn add_edge(&mut self, id: ListId, reading: &Reading) {
        let list = &self.format.lists[id];
        let Some(graph) = &list.graph else { return };
        let (Some(from), Some(to)) =
            (self.node_at(id, graph, &graph.ends[0], reading), self.node_at(id, graph, &graph.ends[1], reading))
        else {
            self.graphs[id].is_spoiled = true;
            return;
        };
        let (shape, state) = (graph.shape, &mut self.graphs[id]);
        let pair = if shape.directed { (from, to) } else { (from.min(to), from.max(to)) };
        let fault = if from == to && (shape.simple || shape.forest || shape.dag) {
            "is a loop".to_owned()
        } else if (shape.connected || shape.forest) && !state.components.join(from, to) && shape.forest {
            "closes a cycle".to_owned()
        } else if let Some(line) =
            (shape.simple && !shape.forest).then(|| state.lines.insert(pair, reading.mark.line)).flatten()
        {
            format!("repeats the one on line {line}")
        } else {
            if shape.dag {
                state.arcs.push(([from, to], reading.mark, reading.end));
            }
            return;
        };
        state.is_spoiled = true;
        let diagnostic = self.edge_fault(id, graph, [from, to], &fault);
        self.breach(self.format.uses[list.item].node, reading.mark, reading.end, diagnostic);
    }

    /// The number of the node that `end` names.
    #[inline]
    fn node_at(&mut self, id: ListId, graph: &Graph, end: &Formula, reading: &Reading) -> Option<u64> {
        let (first, count) = self.graphs[id].nodes?;
        let item = self.format.uses[self.format.lists[id].item].node;
        let outcome = end.value.value(self);
        let value = self.settle(outcome, end, item, reading.mark)?;
        let node = match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool].position(&value).map(|position| position as u64),
            Nodes::Range(_) => {
                value.number().and_then(|number| u64::try_from(number.to_i64()?.checked_sub(first)?).ok())
            }
        };
        if node.is_none_or(|node| node >= count) {
            self.reject_end(id, graph, end, &value, reading);
            return None;
        }
        node
    }

    #[cold]
    fn reject_end(&mut self, id: ListId, graph: &Graph, end: &Formula, value: &Value, reading: &Reading) {
        let diagnostic = match &graph.nodes {
            Nodes::Pool(pool) => self.stranger(&quote(&end.text), value, *pool),
            Nodes::Range(range) => Diagnostic::error(format!("{} is {value}, which is not a node", quote(&end.text)))
                .note(self.working(range, &range.value.variables())),
        };
        let (mark, until) = match end.value.variable() {
            Some(crate::format::Variable::Latest(rule)) => (self.latest[*rule].1, 0),
            _ => (reading.mark, reading.end),
        };
        self.breach(self.format.uses[self.format.lists[id].item].node, mark, until, diagnostic);
    }

    pub(super) fn end_graph(&mut self, id: ListId, graph: &Graph, mark: Mark) {
        let node = self.format.lists[id].node;
        let state = &mut self.graphs[id];
        let Some((_, count)) = state.nodes else { return };
        if graph.shape.connected && !state.is_spoiled && state.components.joins + 1 < count {
            let (parts, first) = (count - state.components.joins, state.components.root(0));
            let apart = (1..count).find(|&other| state.components.root(other) != first).unwrap_or_default();
            let [first, apart] = [0, apart].map(|node| self.node_value(id, graph, node));
            let diagnostic =
                Diagnostic::error(format!("the graph must be connected, and no path joins {first} and {apart}"));
            self.breach(node, mark, mark.offset, diagnostic.note(format!("it falls into {}", counted(parts, "part"))));
        }
        let arcs = std::mem::take(&mut self.graphs[id].arcs);
        if let Some(closing) = first_cycle(arcs.iter().map(|arc| arc.0)) {
            let (ends, mark, end) = arcs[closing];
            self.breach(node, mark, end, self.edge_fault(id, graph, ends, "closes a cycle"));
        }
    }

    /// The value that the input gives to node number `node`.
    pub(crate) fn node_value(&self, id: ListId, graph: &Graph, node: u64) -> Value {
        match graph.nodes {
            Nodes::Pool(pool) => self.pools[pool].values()[node as usize].clone(),
            Nodes::Range(_) => {
                Value::Number(&Number::int(self.graphs[id].nodes.map_or(0, |(first, _)| first)) + &node.into())
            }
        }
    }

    #[cold]
    fn edge_fault(&self, id: ListId, graph: &Graph, ends: [u64; 2], fault: &str) -> Diagnostic {
        let [from, to] = ends.map(|node| self.node_value(id, graph, node));
        let edge =
            if graph.shape.directed { format!("from {from} to {to}") } else { format!("between {from} and {to}") };
        let must_be = match graph.shape {
            shape if shape.forest && shape.connected => "a tree",
            shape if shape.forest => "a forest",
            shape if shape.dag && !fault.starts_with("repeats") => "a dag",
            _ => "simple",
        };
        Diagnostic::error(format!("the edge {edge} {fault}, and the graph must be {must_be}"))
    }
}

/// Which nodes are joined so far: union by rank, with path halving.
#[derive(Default)]
pub(crate) struct Components {
    /// A parent's place plus one, or at a root minus its rank. All zero at first, which costs no memory.
    links: Vec<i32>,
    /// The place of each node, when there are too many to give one to all.
    places: Option<HashMap<u64, usize>>,
    pub joins: u64,
}

impl Components {
    pub(crate) fn new(nodes: u64) -> Self {
        match nodes {
            0..=MAX_DENSE_NODES => Self { links: vec![0; nodes as usize], ..Self::default() },
            _ => Self { places: Some(HashMap::new()), ..Self::default() },
        }
    }

    #[inline]
    pub(crate) fn root(&mut self, node: u64) -> usize {
        let mut place = match &mut self.places {
            None => node as usize,
            Some(places) => *places.entry(node).or_insert_with(|| {
                self.links.push(0);
                self.links.len() - 1
            }),
        };
        while self.links[place] > 0 {
            let parent = self.links[place] as usize - 1;
            if self.links[parent] > 0 {
                self.links[place] = self.links[parent];
            }
            place = self.links[place] as usize - 1;
        }
        place
    }

    /// Joins two nodes; false if a path joined them already.
    #[inline]
    pub(crate) fn join(&mut self, a: u64, b: u64) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return false;
        }
        let (taller, shorter) = if self.links[a] <= self.links[b] { (a, b) } else { (b, a) };
        self.links[taller] -= i32::from(self.links[taller] == self.links[shorter]);
        self.links[shorter] = taller as i32 + 1;
        self.joins += 1;
        true
    }
}

/// The position of the first arc that closes a directed cycle.
fn first_cycle(arcs: impl Iterator<Item = [u64; 2]>) -> Option<usize> {
    let mut places: HashMap<u64, usize> = HashMap::new();
    let mut place = |node: u64| {
        let next = places.len();
        *places.entry(node).or_insert(next)
    };
    let arcs: Vec<[usize; 2]> = arcs.map(|arc| arc.map(&mut place)).collect();
    if is_acyclic(&arcs, places.len()) {
        return None;
    }
    let lasts: Vec<usize> = (0..arcs.len()).collect();
    Some(lasts.partition_point(|&last| is_acyclic(&arcs[..=last], places.len())))
}

/// Kahn's method: nodes with no arc in are removed until none is left.
fn is_acyclic(arcs: &[[usize; 2]], nodes: usize) -> bool {
    let (mut arcs_in, mut targets) = (vec![0usize; nodes], vec![Vec::new(); nodes]);
    for &[from, to] in arcs {
        arcs_in[to] += 1;
        targets[from].push(to);
    }
    let mut free: Vec<usize> = (0..nodes).filter(|&node| arcs_in[node] == 0).collect();
    while let Some(node) = free.pop() {
        for &target in &targets[node] {
            arcs_in[target] -= 1;
            if arcs_in[target] == 0 {
                free.push(target);
            }
        }
    }
    arcs_in.iter().all(|&left| left == 0)
}
