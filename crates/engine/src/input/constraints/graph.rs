//! The `graph` key: each item of a list is an edge, which is checked as it arrives.
//!
//! Only what needs every edge waits for the end of the list: `connected`, `strongly-connected`,
//! the least degree, and the cycles of a `dag`.
//!
//! [`GraphState`] knows nodes by their numbers from 0, and nothing of values or messages, so the
//! fast path can feed it directly. [`GraphChecker`] is the walk's way in: it works out the key's
//! expressions, and words what the state refuses.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{counted, quote};

use super::network::{self, Degrees, UnionFind};
use super::stores::{UniqueKeys, ValueRef};
use super::{Constraints, Location, Purpose, Span, as_counts};
use crate::spec::expr::{Interval, Value};
use crate::spec::format::{
    Degree, Demand, End, Formula, Graph, GraphDemand, GraphShape, List, ListId, Nodes, Variable,
};

/// So many edges have their nodes loaded together, so that the cache misses overlap.
pub(crate) const PREFETCHED_EDGES: usize = 128;
/// A count in the input may be false, so no more room than this is made ahead.
const MAX_RESERVED_EDGES: u64 = 1 << 21;

/// The graph of one list, being checked by a walk.
pub(super) struct GraphChecker<'c, 'f> {
    constraints: &'c mut Constraints<'f>,
    id: ListId,
    list: &'f List,
    graph: &'f Graph,
}

impl<'c, 'f> GraphChecker<'c, 'f> {
    pub(super) fn new(constraints: &'c mut Constraints<'f>, id: ListId, graph: &'f Graph) -> Self {
        Self {
            list: &constraints.format.lists[id],
            constraints,
            id,
            graph,
        }
    }

    fn state(&mut self) -> &mut GraphState {
        &mut self.constraints.graphs[self.id]
    }

    /// Works out the nodes, the bounds on degree and the root, where the list begins.
    pub(super) fn begin(mut self, location: Location) {
        let Some(nodes) = self.node_set(location) else {
            *self.state() = GraphState::default();
            return;
        };
        let edges = self.constraints.item_bounds(self.id).min;
        *self.state() = GraphState::new(nodes, edges, self.graph.shape);
        for (degree, limits) in &self.graph.degrees {
            if let Some(interval) = self.constraints.interval(limits, self.list.node, location) {
                let (least, most) = as_counts(&interval);
                let degrees = Degrees::new(*degree, least, most, nodes.count);
                self.state().degrees.push(degrees);
            }
        }
        if let Some(root) = &self.graph.root {
            self.state().root = self.node_number(root, Span::word_at(location));
        }
    }

    fn node_set(&mut self, location: Location) -> Option<NodeSet> {
        match &self.graph.nodes {
            Nodes::Pool(pool) => {
                let pool = &self.constraints.pools[*pool];
                let count = pool.len() as u64;
                (!pool.is_faulty).then_some(NodeSet { first: 0, count })
            }
            Nodes::Range(range) => {
                let (constraints, node) = (&mut *self.constraints, self.list.node);
                let interval = constraints.interval(range, node, location)?;
                let nodes = NodeSet::of_interval(&interval);
                if nodes.is_none() {
                    let message = format!("the nodes {interval} do not fit in 64 bits");
                    let span = Span::word_at(location);
                    constraints.add_violation(node, None, span, Diagnostic::error(message));
                }
                nodes
            }
        }
    }

    /// Takes the item that has just ended, at `span`, as an edge.
    pub(super) fn add_edge(mut self, span: Span) {
        // A builder takes back an item that has a violation, and a join cannot be taken back.
        if self.constraints.purpose == Purpose::Building && !self.constraints.violations.is_empty()
        {
            return;
        }
        let Graph { ends, shape, .. } = self.graph;
        let [Some(from), Some(to)] = ends.each_ref().map(|end| self.node_number(end, span)) else {
            self.state().is_faulty = true;
            return;
        };
        let edge = EdgeItem {
            ends: [from, to],
            item: self.constraints.items(self.id),
            span,
        };
        if let Err(fault) = self.state().insert(*shape, &edge) {
            self.state().is_faulty = true;
            self.reject_edge(&edge, fault);
        }
    }

    /// The number of the node that `end` names, in the item at `span`.
    fn node_number(&mut self, end: &Formula, span: Span) -> Option<u64> {
        let nodes = self.state().nodes?;
        let value = self.constraints.evaluate(self.list.item, end, span.start)?;
        let position = match self.graph.nodes {
            Nodes::Pool(pool) => {
                let position = self.constraints.pools[pool].position((&value).into());
                position.map(|position| position as i64)
            }
            Nodes::Range(_) => value.number().and_then(Number::to_i64),
        };
        let number = position.and_then(|position| nodes.number_of(position));
        if number.is_none() {
            self.reject_end(end, &value, span);
        }
        number
    }

    fn node_value(&self, node: u64) -> Value {
        self.constraints.node_value(self.id, self.graph, node)
    }

    /// Checks what needs every edge, where the list ends.
    pub(super) fn end(mut self, location: Location) {
        let shape = self.graph.shape;
        let state = self.state();
        let Some(NodeSet { count, .. }) = state.nodes else {
            return;
        };
        let edges = std::mem::take(&mut state.arcs);
        let ends = |edge: &EdgeItem| edge.ends.map(|end| end as usize);
        let arcs: Vec<_> = edges.iter().map(ends).collect();
        if !state.is_faulty {
            if shape.connected && !state.is_connected() {
                self.reject_disconnected(count, location);
            } else if shape.strongly_connected
                && let Some(ends) = network::missing_path(&arcs, count as usize)
            {
                self.reject_missing_path(ends, location);
            }
            self.check_least_degrees(count, location);
        }
        if shape.dag
            && let Some(closing) = network::first_cycle(arcs, count as usize)
        {
            self.reject_edge(&edges[closing], EdgeFault::Cycle);
        }
    }

    fn check_least_degrees(&mut self, nodes: u64, location: Location) {
        for degrees in std::mem::take(&mut self.state().degrees) {
            if let Some(node) = degrees.underfilled(nodes) {
                let message = format!(
                    "the {} of {} is {}, below its minimum of {}",
                    degrees.degree.name(),
                    self.node_value(node),
                    degrees.of(node),
                    degrees.least
                );
                let demand = GraphDemand::Degree(degrees.degree, End::Min);
                self.reject_graph(demand, location, Diagnostic::error(message));
            }
        }
    }

    /// Reports that the `value` of one `end` of an edge is no node.
    #[cold]
    fn reject_end(&mut self, end: &Formula, value: &Value, item: Span) {
        let name = quote(&end.text);
        let diagnostic = match &self.graph.nodes {
            Nodes::Pool(pool) => self.constraints.wording().not_among(&name, value, *pool),
            Nodes::Range(range) => {
                let (wording, variables) = (self.constraints.wording(), range.value.variables());
                let message = format!("{name} is {value}, which is not a node");
                Diagnostic::error(message).note(wording.key_note(range, &variables))
            }
        };
        let span = match end.value.variable() {
            Some(Variable::Latest(rule)) => Span::word_at(self.constraints.latest[*rule].location),
            _ => item,
        };
        self.reject_item(GraphDemand::Nodes, span, diagnostic);
    }

    #[cold]
    fn reject_edge(&mut self, edge: &EdgeItem, fault: EdgeFault) {
        let shape = self.graph.shape;
        let [from, to] = edge.ends.map(|end| self.node_value(end));
        let ends = if shape.directed {
            format!("from {from} to {to}")
        } else {
            format!("between {from} and {to}")
        };
        let problem = match fault {
            EdgeFault::Loop => "is a loop".to_owned(),
            EdgeFault::Cycle => "closes a cycle".to_owned(),
            EdgeFault::OddCycle => "closes a cycle of odd length".to_owned(),
            EdgeFault::IntoRoot => "leads into the root".to_owned(),
            EdgeFault::SecondParent => format!("gives {to} a second parent"),
            EdgeFault::Repeat => {
                let line = self.state().edges.line_of(&key(shape, edge.ends));
                format!("repeats the one on line {}", line.unwrap_or_default())
            }
            EdgeFault::TooMany { degree, node, most } => {
                let (degree, node) = (degree.name(), self.node_value(node));
                format!("takes the {degree} of {node} above its maximum of {most}")
            }
        };
        let mut message = format!("the edge {ends} {problem}");
        if !matches!(fault, EdgeFault::TooMany { .. }) {
            message += &format!(", and the graph must be {}", fault.requirement(shape));
        }

        // The note names the current item, and the list may have moved on since this edge.
        let current = self.constraints.lists[self.id].items;
        self.constraints.lists[self.id].items = edge.item;
        self.reject_item(fault.demand(), edge.span, Diagnostic::error(message));
        self.constraints.lists[self.id].items = current;
    }

    fn reject_item(&mut self, demand: GraphDemand, span: Span, diagnostic: Diagnostic) {
        let node = self.constraints.format.item_node(self.id);
        self.constraints
            .add_violation(node, Some(Demand::Graph(demand)), span, diagnostic);
    }

    /// Names two nodes that no path joins.
    fn reject_disconnected(&mut self, node_count: u64, location: Location) {
        let components = &mut self.state().components;
        let parts = counted(node_count - components.joins, "part");
        let first_root = components.root(0);
        let unreached = (1..node_count).find(|&node| components.root(node) != first_root);

        let first = self.node_value(0);
        let other = self.node_value(unreached.unwrap_or_default());
        let message = format!("the graph must be connected, and no path joins {first} and {other}");
        let diagnostic = Diagnostic::error(message).note(format!("it falls into {parts}"));
        self.reject_graph(GraphDemand::Connected, location, diagnostic);
    }

    fn reject_missing_path(&mut self, ends: network::DirectedEdge, location: Location) {
        let [from, to] = ends.map(|end| self.node_value(end as u64));
        let message =
            format!("the graph must be strongly connected, and no path leads from {from} to {to}");
        let demand = GraphDemand::StronglyConnected;
        self.reject_graph(demand, location, Diagnostic::error(message));
    }

    fn reject_graph(&mut self, demand: GraphDemand, location: Location, diagnostic: Diagnostic) {
        let (node, span) = (self.list.node, Span::word_at(location));
        self.constraints
            .add_violation(node, Some(Demand::Graph(demand)), span, diagnostic);
    }
}

/// What is known of a graph from its edges so far.
#[derive(Default)]
pub(super) struct GraphState {
    /// Whether a fault has been reported that would make a verdict on the whole graph misleading.
    pub is_faulty: bool,
    /// The nodes, unless they could not be worked out.
    pub nodes: Option<NodeSet>,
    pub root: Option<u64>,
    components: UnionFind,
    /// Two copies of each node, one for each side of a `bipartite` graph that it could be on.
    sides: UnionFind,
    /// The edges of a `simple` graph.
    edges: UniqueKeys,
    /// How many parents each node of a `rooted` tree has.
    parents: Option<Degrees>,
    pub degrees: Vec<Degrees>,
    /// Every edge of a `dag` or a `strongly-connected` graph.
    arcs: Vec<EdgeItem>,
}

/// The nodes of a graph.
#[derive(Clone, Copy)]
pub(super) struct NodeSet {
    /// The value of node 0, if the nodes are a range.
    pub first: i64,
    pub count: u64,
}

impl NodeSet {
    /// The whole numbers of `interval`, unless they do not fit in 64 bits.
    fn of_interval(interval: &Interval) -> Option<Self> {
        let first = interval.least(0)?.to_i64()?;
        let last = interval.greatest(0)?.to_i64()?;
        let count = last.checked_sub(first)?.checked_add(1)?;
        Some(Self {
            first,
            count: count.max(0).unsigned_abs(),
        })
    }

    #[inline]
    fn number_of(self, value: i64) -> Option<u64> {
        let number = value.abs_diff(self.first);
        (value >= self.first && number < self.count).then_some(number)
    }
}

/// An item of a list, taken as an edge.
#[derive(Clone, Copy)]
pub(super) struct EdgeItem<Node = u64> {
    pub ends: [Node; 2],
    /// Its position in the list.
    pub item: u64,
    pub span: Span,
}

#[derive(Clone, Copy)]
enum EdgeFault {
    Loop,
    Cycle,
    OddCycle,
    Repeat,
    IntoRoot,
    SecondParent,
    TooMany {
        degree: Degree,
        node: u64,
        most: u64,
    },
}

impl EdgeFault {
    fn demand(self) -> GraphDemand {
        match self {
            Self::Loop => GraphDemand::NoLoop,
            Self::Cycle => GraphDemand::NoCycle,
            Self::OddCycle => GraphDemand::Bipartite,
            Self::Repeat => GraphDemand::NoRepeat,
            Self::IntoRoot | Self::SecondParent => GraphDemand::Rooted,
            Self::TooMany { degree, .. } => GraphDemand::Degree(degree, End::Max),
        }
    }

    /// What a graph of this `shape` must be, that rules the edge out.
    fn requirement(self, shape: GraphShape) -> &'static str {
        match self {
            Self::OddCycle => "bipartite",
            Self::IntoRoot | Self::SecondParent => "a rooted tree",
            _ if shape.forest && shape.connected => "a tree",
            _ if shape.forest => "a forest",
            Self::Loop | Self::Cycle if shape.dag => "a dag",
            _ => "simple",
        }
    }
}

impl GraphState {
    /// Makes the state of a graph that will have at least so many `edges`.
    fn new(nodes: NodeSet, edges: u64, shape: GraphShape) -> Self {
        let tracked = |is_needed: bool| if is_needed { nodes.count } else { 0 };
        let mut state = Self {
            nodes: Some(nodes),
            components: UnionFind::new(tracked(shape.connected || shape.forest)),
            sides: UnionFind::new(2 * tracked(shape.bipartite && !shape.forest)),
            parents: shape
                .rooted
                .then(|| Degrees::new(Degree::In, 0, 1, nodes.count)),
            ..Self::default()
        };
        if shape.simple && !shape.forest {
            state.edges.reserve(edges.min(MAX_RESERVED_EDGES) as usize);
        }
        state
    }

    /// Adds an edge, or else changes nothing and says what is wrong with it.
    #[inline(always)]
    fn insert(&mut self, shape: GraphShape, edge: &EdgeItem) -> Result<(), EdgeFault> {
        let [from, to] = edge.ends;
        if from == to && (shape.simple || shape.forest || shape.dag) {
            return Err(EdgeFault::Loop);
        }
        let line = edge.span.start.line;
        let is_plain = !shape.rooted && !shape.bipartite && self.degrees.is_empty();
        if !is_plain {
            self.check_ends(shape, edge.ends)?;
        }
        if shape.forest {
            // A repeated edge is a cycle too.
            if !self.components.join(from, to) {
                return Err(EdgeFault::Cycle);
            }
        } else if shape.simple && !self.edges.insert(&key(shape, edge.ends), line) {
            return Err(EdgeFault::Repeat);
        } else if shape.connected && !self.is_connected() {
            self.components.join(from, to);
        }
        if !is_plain {
            self.count_ends(shape, edge.ends);
        }
        if shape.dag || shape.strongly_connected {
            self.arcs.push(*edge);
        }
        Ok(())
    }

    /// Adds up to `count` edges, and says how many came before the first that is wrong. Their ends
    /// are as the input has them, or else positions in the pool of nodes.
    #[inline]
    pub(super) fn add_sound_edges(
        &mut self,
        shape: GraphShape,
        count: usize,
        edge_at: impl Fn(usize) -> EdgeItem<i64>,
    ) -> usize {
        let Some(nodes) = self.nodes else {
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
                self.prefetch(shape, coming);
            }
            let EdgeItem { ends, item, span } = edge_at(position);
            let (Some(from), Some(to)) = (nodes.number_of(ends[0]), nodes.number_of(ends[1]))
            else {
                return position;
            };
            let ends = [from, to];
            if self.insert(shape, &EdgeItem { ends, item, span }).is_err() {
                return position;
            }
        }
        count
    }

    /// Loads what adding these `edges` will look at.
    #[inline]
    pub(super) fn prefetch(&self, shape: GraphShape, edges: &[[u64; 2]]) {
        if !self.is_connected() {
            self.components.prefetch(edges.as_flattened());
        }
        if shape.simple && !shape.forest {
            self.edges
                .prefetch(edges.iter().map(|&ends| key(shape, ends)));
        }
    }

    #[inline]
    fn is_connected(&self) -> bool {
        self.nodes
            .is_none_or(|nodes| self.components.joins + 1 >= nodes.count)
    }

    fn check_ends(&mut self, shape: GraphShape, ends: [u64; 2]) -> Result<(), EdgeFault> {
        let [from, to] = ends;
        if self.root == Some(to) {
            return Err(EdgeFault::IntoRoot);
        }
        let parents = self.parents.as_ref();
        if parents.is_some_and(|parents| parents.of(to) > 0) {
            return Err(EdgeFault::SecondParent);
        }
        for degrees in &self.degrees {
            if let Some(node) = degrees.overfilled(ends) {
                let Degrees { degree, most, .. } = *degrees;
                return Err(EdgeFault::TooMany { degree, node, most });
            }
        }
        if shape.bipartite && !shape.forest && self.sides.root(2 * from) == self.sides.root(2 * to)
        {
            return Err(EdgeFault::OddCycle);
        }
        Ok(())
    }

    fn count_ends(&mut self, shape: GraphShape, ends: [u64; 2]) {
        for degrees in self.parents.iter_mut().chain(&mut self.degrees) {
            degrees.add(ends);
        }
        if shape.bipartite && !shape.forest {
            let [from, to] = ends;
            self.sides.join(2 * from, 2 * to + 1);
            self.sides.join(2 * from + 1, 2 * to);
        }
    }
}

/// What tells an edge from every other, for `simple`.
#[inline(always)]
fn key(shape: GraphShape, [from, to]: [u64; 2]) -> [ValueRef<'static>; 2] {
    let (first, second) = if shape.directed {
        (from, to)
    } else {
        (from.min(to), from.max(to))
    };
    [first, second].map(|end| ValueRef::word(end as i64, 0))
}
