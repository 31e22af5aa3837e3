//! Which nodes a graph's edges join, and where they first close a cycle.

use std::collections::HashMap;

/// With more nodes than this, only those that edges touch get a place in memory.
const MAX_DENSE_NODES: u64 = 1 << 24;

/// Which nodes are joined so far: union by rank, with path halving.
#[derive(Default)]
pub(crate) struct UnionFind {
    /// A parent's place plus one, or at a root minus its rank. All zero at first, which costs no memory.
    links: Vec<i32>,
    /// The place of each node, when there are too many to give one to all.
    places: Option<HashMap<u64, usize>>,
    pub joins: u64,
}

impl UnionFind {
    pub(crate) fn new(nodes: u64) -> Self {
        match nodes {
            0..=MAX_DENSE_NODES => Self {
                links: vec![0; nodes as usize],
                ..Self::default()
            },
            _ => Self {
                places: Some(HashMap::new()),
                ..Self::default()
            },
        }
    }

    #[inline(always)]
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

    /// Loads the links of `nodes` and of their parents into the cache, with no branch between the loads.
    pub(super) fn warm_up(&self, nodes: impl Iterator<Item = u64> + Clone) {
        let link = |place: usize| self.links.get(place).copied().unwrap_or(0);
        std::hint::black_box(nodes.clone().fold(0, |all, node| all ^ link(node as usize)));
        std::hint::black_box(nodes.fold(0, |all, node| {
            all ^ link((link(node as usize).max(1) - 1) as usize)
        }));
    }

    /// Joins two nodes; false if a path joined them already.
    #[inline]
    pub(crate) fn join(&mut self, a: u64, b: u64) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return false;
        }
        let (taller, shorter) = if self.links[a] <= self.links[b] {
            (a, b)
        } else {
            (b, a)
        };
        self.links[taller] -= i32::from(self.links[taller] == self.links[shorter]);
        self.links[shorter] = taller as i32 + 1;
        self.joins += 1;
        true
    }
}

/// The position of the first arc that closes a directed cycle.
pub(super) fn first_cycle(arcs: impl Iterator<Item = [u64; 2]>) -> Option<usize> {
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
