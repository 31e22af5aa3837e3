//! Graphs where not every edge will do: bipartite, strongly connected, or of bounded degree.
//!
//! A *frame* comes first, to join the nodes as the shape asks. Random edges are then added, first
//! at the nodes that lack some.

use hashbrown::HashSet;

use super::{Edge, GraphKind, TreeForm};
use crate::spec::format::Degree;
use crate::testgen::generate::rng::Rng;

const TRIES: u32 = 8;
/// After so many refused edges in a row, an old one is split instead.
const MISSES_BEFORE_SPLIT: u64 = 16;
/// For each edge that is wanted. The last of a complete graph take the most.
const DRAWS_PER_EDGE: u64 = 60;
const FREE_DRAWS: u64 = 2000;

pub(super) fn edges(rng: &mut Rng, kind: &GraphKind, count: usize) -> Option<Vec<Edge>> {
    (0..TRIES).find_map(|tries| {
        let stride = stride(rng, kind, count as u64);
        let mut graph = Graph::new(kind, stride);
        if kind.shape.strongly_connected {
            graph.add_cycles(rng, count as u64)?;
        } else if kind.shape.connected || kind.shape.forest {
            // A path leaves the most room at each node.
            let form = if tries < TRIES / 2 {
                TreeForm::random(rng)
            } else {
                TreeForm::Path
            };
            graph.add_forest(rng, form, count)?;
        }
        graph.fill(rng, count)?;
        Some(graph.edges)
    })
}

/// Every so many nodes, one is on the first side.
fn stride(rng: &mut Rng, kind: &GraphKind, edges: u64) -> u64 {
    let stride = *rng.choose(&[2, 2, 3, 10, kind.nodes.max(2)]);
    let has_room = !kind.shape.simple || kind.edges_across(kind.nodes.div_ceil(stride)) >= edges;
    let may_be_uneven = kind.degrees.is_empty() && !kind.shape.strongly_connected;
    if has_room && may_be_uneven { stride } else { 2 }
}

struct Graph<'k> {
    kind: &'k GraphKind,
    stride: u64,
    edges: Vec<Edge>,
    taken: HashSet<Edge>,
    /// Of each node: how many edges start there, and how many end there.
    ends: Vec<[u64; 2]>,
}

impl<'k> Graph<'k> {
    fn new(kind: &'k GraphKind, stride: u64) -> Self {
        Self {
            kind,
            stride,
            edges: Vec::new(),
            taken: HashSet::new(),
            ends: vec![[0; 2]; kind.nodes as usize],
        }
    }

    fn is_on_first_side(&self, node: u64) -> bool {
        node.is_multiple_of(self.stride)
    }

    /// For each bound that this `end` of an edge counts for: the node's degree, and its bounds.
    fn degrees(&self, node: u64, end: usize) -> impl Iterator<Item = [u64; 3]> {
        let counts = move |degree: Degree| degree.counted(&[0, 1]).contains(&end);
        let bounds = self
            .kind
            .degrees
            .iter()
            .filter(move |bound| counts(bound.degree));
        bounds.map(move |bound| {
            let degree = bound.degree.counted(&self.ends[node as usize]).iter().sum();
            [degree, bound.least, bound.most]
        })
    }

    fn has_room(&self, node: u64, end: usize) -> bool {
        self.degrees(node, end)
            .all(|[degree, _, most]| degree < most)
    }

    fn lacks(&self, node: u64, end: usize) -> bool {
        self.degrees(node, end)
            .any(|[degree, least, _]| degree < least)
    }

    /// False if the edge is not allowed.
    fn add(&mut self, mut edge: Edge) -> bool {
        let shape = self.kind.shape;
        if self.kind.is_one_way() {
            edge.sort_unstable();
        }
        let [from, to] = edge;
        let is_within_side = self.is_on_first_side(from) == self.is_on_first_side(to);
        let is_refused = (from == to && (shape.simple || shape.dag))
            || (self.kind.needs_sides() && is_within_side)
            || !self.has_room(from, 0)
            || (shape.simple && !self.taken.insert(edge));
        if is_refused {
            return false;
        }
        self.edges.push(edge);
        // Counting one end first lets a loop count twice.
        self.ends[from as usize][0] += 1;
        let fits = self.has_room(to, 1);
        self.ends[to as usize][1] += 1;
        if !fits {
            self.remove(self.edges.len() - 1);
        }
        fits
    }

    fn remove(&mut self, position: usize) -> Edge {
        let edge = self.edges.swap_remove(position);
        self.taken.remove(&edge);
        self.ends[edge[0] as usize][0] -= 1;
        self.ends[edge[1] as usize][1] -= 1;
        edge
    }

    /// A tree, or with fewer edges a forest whose trees are of about one size.
    fn add_forest(&mut self, rng: &mut Rng, form: TreeForm, count: usize) -> Option<()> {
        let nodes = self.kind.nodes;
        let trees = nodes.saturating_sub(count as u64).max(1);
        for tree in 0..trees {
            let [root, end] = [tree, tree + 1].map(|tree| tree * nodes / trees);
            for child in 1..end - root {
                let liked = self.across(form.parent(rng, child, end - root), child);
                let parents = [liked, rng.up_to(child - 1), (child - 1) / 2, child - 1];
                parents
                    .into_iter()
                    .find(|parent| self.add([root + parent, root + child]))?;
            }
        }
        Some(())
    }

    /// The node nearest to `parent` that the later node `child` may be joined to.
    fn across(&self, parent: u64, child: u64) -> u64 {
        if !self.kind.needs_sides() {
            parent
        } else if self.is_on_first_side(child) {
            parent + u64::from(self.is_on_first_side(parent))
        } else {
            parent - parent % self.stride
        }
    }

    /// A cycle, and then paths through new nodes that leave the old ones and come back to them.
    fn add_cycles(&mut self, rng: &mut Rng, count: u64) -> Option<()> {
        let nodes = self.kind.nodes;
        if nodes < 2 {
            return Some(());
        }
        let is_free = !self.kind.needs_sides() && self.kind.degrees.is_empty();
        let mut starts = vec![nodes];
        if is_free && rng.one_in(2) {
            let paths = rng.up_to((count - nodes).min(nodes - 2));
            starts.extend((0..paths).map(|_| 2 + rng.up_to(nodes - 3)));
        } else if self.kind.needs_sides() && nodes % 2 == 1 {
            starts.push(nodes - 1);
        }
        starts.sort_unstable();
        starts.dedup();

        self.add_path((0..starts[0]).chain([0]))?;
        for path in starts.windows(2) {
            let [from, to] = [(); 2].map(|()| self.across(rng.up_to(path[0] - 1), path[0]));
            self.add_path([from].into_iter().chain(path[0]..path[1]).chain([to]))?;
        }
        Some(())
    }

    fn add_path(&mut self, mut nodes: impl Iterator<Item = u64>) -> Option<()> {
        let first = nodes.next()?;
        nodes
            .try_fold(first, |from, to| self.add([from, to]).then_some(to))
            .map(drop)
    }

    fn fill(&mut self, rng: &mut Rng, count: usize) -> Option<()> {
        let frame = self.edges.len();
        let mut candidates = [0, 1].map(|end| Candidates::new(self.kind.nodes, end));
        let mut misses = 0;
        for _ in 0..FREE_DRAWS + DRAWS_PER_EDGE * count as u64 {
            if self.edges.len() >= count {
                break;
            }
            let is_stuck = misses >= MISSES_BEFORE_SPLIT;
            let from = candidates[0].draw(rng, self, misses < 3 * MISSES_BEFORE_SPLIT)?;
            let to = candidates[1].draw(rng, self, misses < 2 * MISSES_BEFORE_SPLIT)?;
            let edge = self.moved_across(rng, [from, to]);
            let is_added = self.add(edge) || (is_stuck && self.split(rng, frame, edge));
            misses = if is_added { 0 } else { misses + 1 };
        }
        let lacks_any = |node: u64| self.lacks(node, 0) || self.lacks(node, 1);
        (self.edges.len() == count && !(0..self.kind.nodes).any(lacks_any)).then_some(())
    }

    /// Where one side is small, a random pair of nodes would seldom lie across.
    fn moved_across(&self, rng: &mut Rng, mut edge: Edge) -> Edge {
        if self.stride > 2 && self.kind.needs_sides() {
            let node = &mut edge[rng.up_to(1) as usize];
            *node -= *node % self.stride;
        }
        edge
    }

    /// Replaces an edge after the `frame` by two: `from` to its end, and its start `to`. No degree
    /// changes but those that the refused edge would have raised.
    fn split(&mut self, rng: &mut Rng, frame: usize, [from, to]: Edge) -> bool {
        let Some(last) = (self.edges.len() - frame).checked_sub(1) else {
            return false;
        };
        let old = self.remove(frame + rng.up_to(last as u64) as usize);
        if self.add([from, old[1]]) {
            if self.add([old[0], to]) {
                return true;
            }
            self.remove(self.edges.len() - 1);
        }
        self.add(old);
        false
    }
}

/// The nodes that may be at one end of a new edge. A node is dropped when it is found unfit.
struct Candidates {
    end: usize,
    lacking: Vec<u64>,
    with_room: Vec<u64>,
}

impl Candidates {
    fn new(nodes: u64, end: usize) -> Self {
        let all: Vec<u64> = (0..nodes).collect();
        Self {
            end,
            lacking: all.clone(),
            with_room: all,
        }
    }

    fn draw(&mut self, rng: &mut Rng, graph: &Graph<'_>, prefers_lacking: bool) -> Option<u64> {
        let end = self.end;
        if prefers_lacking
            && let Some(node) = draw_fit(rng, &mut self.lacking, |node| graph.lacks(node, end))
        {
            return Some(node);
        }
        draw_fit(rng, &mut self.with_room, |node| graph.has_room(node, end))
    }
}

fn draw_fit(rng: &mut Rng, nodes: &mut Vec<u64>, is_fit: impl Fn(u64) -> bool) -> Option<u64> {
    loop {
        let position = rng.up_to(nodes.len().checked_sub(1)? as u64) as usize;
        if is_fit(nodes[position]) {
            return Some(nodes[position]);
        }
        nodes.swap_remove(position);
    }
}
