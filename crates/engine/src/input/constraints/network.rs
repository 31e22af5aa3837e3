//! Algorithms on a graph whose nodes are numbered from 0: components, degrees, cycles and paths.
//!
//! An input may name a billion nodes and touch ten. So each structure here takes room for every
//! node only up to [`MAX_DENSE_NODES`], and past that only for the nodes that edges touch.

use std::hint::black_box;

use hashbrown::HashMap;

use crate::spec::format::Degree;

const MAX_DENSE_NODES: u64 = 1 << 24;

/// Which nodes the edges so far have joined, by union by rank with path halving.
#[derive(Default)]
pub(super) struct UnionFind {
    /// The place of each node's parent plus one, or at a root minus its rank. They are all zero at
    /// first, which costs no memory.
    links: Vec<i32>,
    /// The place of each node, when there are too many to give one to all.
    places: Option<HashMap<u64, usize>>,
    /// How many times two components have become one.
    pub joins: u64,
}

impl UnionFind {
    pub(super) fn new(nodes: u64) -> Self {
        let is_dense = nodes <= MAX_DENSE_NODES;
        Self {
            links: vec![0; if is_dense { nodes as usize } else { 0 }],
            places: (!is_dense).then(HashMap::new),
            joins: 0,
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

    /// Joins two nodes, and says whether they were apart.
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

/// How many edges each node has so far, as one of a graph's bounds on degree counts them.
pub(super) struct Degrees {
    pub degree: Degree,
    pub least: u64,
    pub most: u64,
    dense: Vec<u32>,
    /// The counts when there are too many nodes to give a place to each.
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
        let count = self.dense.get(node as usize);
        let count = count.or_else(|| self.sparse.get(&node));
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
        let mut counted = counted.iter().copied();
        counted.find(|&node| self.of(node) + added > self.most)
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

/// An edge from its first node to its second.
pub(super) type DirectedEdge = [usize; 2];

/// The nodes that each node's arcs lead to.
struct Targets {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Targets {
    fn new(arcs: impl Iterator<Item = DirectedEdge> + Clone, nodes: usize) -> Self {
        let mut starts = vec![0; nodes + 1];
        for [from, _] in arcs.clone() {
            starts[from] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        // Each node's share is filled from its end, which leaves `starts` at its start.
        let mut targets = vec![0; starts[nodes]];
        for [from, to] in arcs {
            starts[from] -= 1;
            targets[starts[from]] = to;
        }
        Self { starts, targets }
    }

    fn of(&self, node: usize) -> &[usize] {
        &self.targets[self.starts[node]..self.starts[node + 1]]
    }
}

/// The position of the first of the `arcs` that closes a cycle.
pub(super) fn first_cycle(mut arcs: Vec<DirectedEdge>, mut nodes: usize) -> Option<usize> {
    // There may be very many nodes that no arc touches.
    if nodes > 2 * arcs.len() {
        let mut numbers = HashMap::new();
        for node in arcs.iter_mut().flatten() {
            let next = numbers.len();
            *node = *numbers.entry(*node).or_insert(next);
        }
        nodes = numbers.len();
    }
    if is_acyclic(&arcs, nodes) {
        return None;
    }
    // A binary search for the shortest prefix that has a cycle.
    let positions: Vec<usize> = (0..arcs.len()).collect();
    Some(positions.partition_point(|&last| is_acyclic(&arcs[..=last], nodes)))
}

/// Whether the arcs have no cycle. By Kahn's method, nodes with no arc in are removed in turn.
fn is_acyclic(arcs: &[DirectedEdge], nodes: usize) -> bool {
    let targets = Targets::new(arcs.iter().copied(), nodes);
    let mut in_degrees = vec![0usize; nodes];
    for &[_, to] in arcs {
        in_degrees[to] += 1;
    }
    let mut sources: Vec<usize> = (0..nodes).filter(|&node| in_degrees[node] == 0).collect();
    while let Some(node) = sources.pop() {
        for &target in targets.of(node) {
            in_degrees[target] -= 1;
            if in_degrees[target] == 0 {
                sources.push(target);
            }
        }
    }
    in_degrees.iter().all(|&degree| degree == 0)
}

/// Two nodes such that no path leads from the first to the second, if there are any.
pub(super) fn missing_path(arcs: &[DirectedEdge], nodes: usize) -> Option<DirectedEdge> {
    if let Some(node) = unreached(&Targets::new(arcs.iter().copied(), nodes), nodes) {
        return Some([0, node]);
    }
    let backwards = arcs.iter().map(|&[from, to]| [to, from]);
    Some([unreached(&Targets::new(backwards, nodes), nodes)?, 0])
}

/// The first node that no path from node 0 reaches.
fn unreached(targets: &Targets, nodes: usize) -> Option<usize> {
    let mut is_reached = vec![false; nodes];
    *is_reached.first_mut()? = true;
    let mut waiting = vec![0];
    while let Some(node) = waiting.pop() {
        for &target in targets.of(node) {
            if !std::mem::replace(&mut is_reached[target], true) {
                waiting.push(target);
            }
        }
    }
    is_reached.iter().position(|is_reached| !is_reached)
}
