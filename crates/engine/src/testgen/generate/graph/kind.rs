//! What a graph must be like, and how many edges that allows.

use std::ops::RangeInclusive;

use crate::spec::format::{Degree, GraphShape, UNBOUNDED};

#[derive(Clone)]
pub(crate) struct GraphKind {
    pub nodes: u64,
    pub shape: GraphShape,
    pub degrees: Vec<DegreeBound>,
}

#[derive(Clone, Copy)]
pub(crate) struct DegreeBound {
    pub degree: Degree,
    pub least: u64,
    pub most: u64,
}

impl GraphKind {
    pub(super) fn with_nodes(&self, nodes: u64) -> Self {
        Self {
            nodes,
            ..self.clone()
        }
    }

    /// Whether every edge can be made to go from a lower node to a higher.
    pub(super) fn is_one_way(&self) -> bool {
        self.shape.dag || !self.shape.directed
    }

    /// Every forest has two sides, whatever its edges.
    pub(super) fn needs_sides(&self) -> bool {
        self.shape.bipartite && !self.shape.forest
    }

    /// Whether a tree with random edges added may fail to be such a graph.
    pub(super) fn is_restricted(&self) -> bool {
        self.needs_sides() || self.shape.strongly_connected || !self.degrees.is_empty()
    }

    pub(crate) fn edge_counts(&self) -> RangeInclusive<u64> {
        let mut fewest = self.fewest_by_shape();
        let mut most = self.most_by_shape();
        for bound in &self.degrees {
            let ends = if bound.degree == Degree::All { 2 } else { 1 };
            fewest = fewest.max(self.nodes.saturating_mul(bound.least).div_ceil(ends));
            most = most.min(self.nodes.saturating_mul(bound.most) / ends);
        }
        fewest..=most
    }

    fn fewest_by_shape(&self) -> u64 {
        match self.nodes {
            0 | 1 => 0,
            // Between two sides, a cycle has an even length.
            nodes if self.shape.strongly_connected && self.shape.bipartite => {
                nodes.saturating_add(nodes % 2)
            }
            nodes if self.shape.strongly_connected => nodes,
            nodes if self.shape.connected => nodes - 1,
            _ => 0,
        }
    }

    fn most_by_shape(&self) -> u64 {
        let Self { nodes, shape, .. } = *self;
        match nodes {
            0 => 0,
            _ if shape.forest => nodes - 1,
            _ if shape.simple && shape.bipartite => self.edges_across(nodes / 2),
            _ if shape.simple => self.edges_of_pairs(nodes.saturating_mul(nodes - 1) / 2),
            1 if shape.dag || shape.bipartite => 0,
            _ => UNBOUNDED,
        }
    }

    /// How many different edges join so many nodes to the others.
    pub(super) fn edges_across(&self, side: u64) -> u64 {
        self.edges_of_pairs(side.saturating_mul(self.nodes - side))
    }

    fn edges_of_pairs(&self, pairs: u64) -> u64 {
        pairs.saturating_mul(if self.is_one_way() { 1 } else { 2 })
    }
}
