//! How many edges each node has so far.

use hashbrown::HashMap;

use super::union_find::MAX_DENSE_NODES;
use crate::spec::format::Degree;

/// For one of a graph's bounds on degree.
pub(super) struct Degrees {
    pub degree: Degree,
    pub least: u64,
    pub most: u64,
    dense: Vec<u32>,
    /// With too many nodes to give a place to all.
    sparse: HashMap<u64, u32>,
}

impl Degrees {
    pub(super) fn new(degree: Degree, least: u64, most: u64, nodes: u64) -> Self {
        let places = if nodes <= MAX_DENSE_NODES { nodes } else { 0 };
        Self {
            degree,
            least,
            most,
            dense: vec![0; places as usize],
            sparse: HashMap::new(),
        }
    }

    #[inline]
    pub(super) fn of(&self, node: u64) -> u64 {
        let count = self
            .dense
            .get(node as usize)
            .or_else(|| self.sparse.get(&node));
        count.map_or(0, |&count| count.into())
    }

    /// The one of an edge's `ends` that it would give too many edges.
    #[inline]
    pub(super) fn overfilled(&self, ends: [u64; 2]) -> Option<u64> {
        let counted = self.degree.counted(&ends);
        let added = if ends[0] == ends[1] {
            counted.len() as u64
        } else {
            1
        };
        counted
            .iter()
            .copied()
            .find(|&node| self.of(node) + added > self.most)
    }

    #[inline]
    pub(super) fn add(&mut self, ends: [u64; 2]) {
        for &node in self.degree.counted(&ends) {
            match self.dense.get_mut(node as usize) {
                Some(count) => *count += 1,
                None => *self.sparse.entry(node).or_default() += 1,
            }
        }
    }

    /// The first of so many `nodes` that has too few.
    pub(super) fn underfilled(&self, nodes: u64) -> Option<u64> {
        if self.least == 0 {
            return None;
        }
        (0..nodes).find(|&node| self.of(node) < self.least)
    }
}
