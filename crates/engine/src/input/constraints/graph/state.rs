//! What is known of a graph from its edges so far. Its nodes are numbered from 0.

use super::degrees::Degrees;
use super::union_find::UnionFind;
use crate::input::constraints::{Seen, Span, ValueRef};
use crate::spec::expr::Interval;
use crate::spec::format::{Degree, GraphShape};

/// A count in the input may be false, so no more room than this is made ahead.
const MAX_RESERVED_EDGES: u64 = 1 << 21;

#[derive(Default)]
pub(in crate::input::constraints) struct GraphState {
    /// Whether a fault has been reported that would make a verdict on the whole graph misleading.
    pub is_faulty: bool,
    /// `None` if they could not be worked out.
    pub nodes: Option<NodeSet>,
    pub root: Option<u64>,
    pub(super) components: UnionFind,
    /// For `bipartite`: two copies of each node, one for each side that it could be on.
    sides: UnionFind,
    /// For `simple`.
    edges: Seen,
    /// For `rooted`.
    parents: Option<Degrees>,
    pub(super) degrees: Vec<Degrees>,
    /// For `dag` and `strongly-connected`: every edge.
    pub(super) arcs: Vec<Edge>,
}

/// The nodes of a graph.
#[derive(Clone, Copy)]
pub(in crate::input::constraints) struct NodeSet {
    /// The value of node 0, if the nodes are a range.
    pub first: i64,
    pub count: u64,
}

impl NodeSet {
    /// `None` if they do not fit in 64 bits.
    pub(super) fn of_interval(interval: &Interval) -> Option<Self> {
        let first = interval.least(0)?.to_i64()?;
        let last = interval.greatest(0)?.to_i64()?;
        let count = last.checked_sub(first)?.checked_add(1)?;
        Some(Self {
            first,
            count: count.max(0).unsigned_abs(),
        })
    }

    #[inline]
    pub(super) fn number_of(self, value: i64) -> Option<u64> {
        let number = value.abs_diff(self.first);
        (value >= self.first && number < self.count).then_some(number)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Edge<Node = u64> {
    pub ends: [Node; 2],
    /// Its position in the list.
    pub item: u64,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum EdgeFault {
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

impl GraphState {
    /// For at least so many `edges`.
    pub(super) fn new(nodes: NodeSet, edges: u64, shape: GraphShape) -> Self {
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
    pub(super) fn insert(&mut self, shape: GraphShape, edge: &Edge) -> Result<(), EdgeFault> {
        let [from, to] = edge.ends;
        if from == to && (shape.simple || shape.forest || shape.dag) {
            return Err(EdgeFault::Loop);
        }
        let is_plain = !shape.rooted && !shape.bipartite && self.degrees.is_empty();
        if !is_plain {
            self.check_ends(shape, edge.ends)?;
        }
        if shape.forest {
            // A repeated edge is a cycle too.
            if !self.components.join(from, to) {
                return Err(EdgeFault::Cycle);
            }
        } else if shape.simple
            && !self
                .edges
                .insert(&key(shape, edge.ends), edge.span.start.line)
        {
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
    pub(super) fn is_connected(&self) -> bool {
        self.nodes
            .is_none_or(|nodes| self.components.joins + 1 >= nodes.count)
    }

    fn check_ends(&mut self, shape: GraphShape, ends: [u64; 2]) -> Result<(), EdgeFault> {
        let [from, to] = ends;
        if self.root == Some(to) {
            return Err(EdgeFault::IntoRoot);
        }
        if self
            .parents
            .as_ref()
            .is_some_and(|parents| parents.of(to) > 0)
        {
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

    /// Of the edge that `edge` repeats.
    pub(super) fn first_line(&self, shape: GraphShape, edge: &Edge) -> Option<u64> {
        self.edges.line_of(&key(shape, edge.ends))
    }
}

#[inline(always)]
fn key(shape: GraphShape, [from, to]: [u64; 2]) -> [ValueRef<'static>; 2] {
    let (first, second) = if shape.directed {
        (from, to)
    } else {
        (from.min(to), from.max(to))
    };
    [
        ValueRef::word(first as i64, 0),
        ValueRef::word(second as i64, 0),
    ]
}
