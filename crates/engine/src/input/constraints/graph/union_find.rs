//! Which nodes a graph's edges join so far: union by rank, with path halving.

use std::hint::black_box;

use hashbrown::HashMap;

/// With more nodes than this, only those that edges touch get a place in memory.
pub(super) const MAX_DENSE_NODES: u64 = 1 << 24;

#[derive(Default)]
pub(super) struct UnionFind {
    /// A parent's place plus one, or at a root minus its rank. All zero at first, which costs no
    /// memory.
    links: Vec<i32>,
    /// The place of each node, when there are too many to give one to all.
    places: Option<HashMap<u64, usize>>,
    /// How many times two components have become one.
    pub joins: u64,
}

impl UnionFind {
    pub(super) fn new(nodes: u64) -> Self {
        if nodes > MAX_DENSE_NODES {
            return Self {
                places: Some(HashMap::new()),
                ..Self::default()
            };
        }
        Self {
            links: vec![0; nodes as usize],
            ..Self::default()
        }
    }

    /// The place that stands for the component of `node`.
    #[inline(always)]
    pub(super) fn root(&mut self, node: u64) -> usize {
        let mut place = self.place_of(node);
        while self.links[place] > 0 {
            let parent = self.links[place] as usize - 1;
            if self.links[parent] > 0 {
                self.links[place] = self.links[parent];
            }
            place = self.links[place] as usize - 1;
        }
        place
    }

    #[inline(always)]
    fn place_of(&mut self, node: u64) -> usize {
        let Some(places) = &mut self.places else {
            return node as usize;
        };
        *places.entry(node).or_insert_with(|| {
            self.links.push(0);
            self.links.len() - 1
        })
    }

    /// Loads the links of `nodes` and of their parents into the cache, with no branch between the
    /// loads.
    pub(super) fn prefetch(&self, nodes: &[u64]) {
        let link = |place: usize| self.links.get(place).copied().unwrap_or(0);
        let parent = |node: u64| (link(node as usize).max(1) - 1) as usize;
        black_box(nodes.iter().fold(0, |all, &node| all ^ link(node as usize)));
        black_box(nodes.iter().fold(0, |all, &node| all ^ link(parent(node))));
    }

    /// Joins two nodes; false if a path joined them already.
    #[inline]
    pub(super) fn join(&mut self, a: u64, b: u64) -> bool {
        let a = self.root(a);
        let b = self.root(b);
        if a == b {
            return false;
        }
        let (taller, shorter) = if self.links[a] <= self.links[b] {
            (a, b)
        } else {
            (b, a)
        };
        // The rank grows only when both are equal.
        self.links[taller] -= i32::from(self.links[taller] == self.links[shorter]);
        self.links[shorter] = taller as i32 + 1;
        self.joins += 1;
        true
    }
}
