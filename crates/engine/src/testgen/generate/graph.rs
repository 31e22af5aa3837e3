//! Making up a graph with a given number of nodes and edges.
//!
//! Most graphs are a tree of some telling form, such as a path or a star, with random edges added.
//! Their nodes are then relabelled and their edges shuffled.
//!
//! In a *restricted* graph not every edge will do: it is bipartite, strongly connected, or of
//! bounded degree. There a *frame* comes first, to join the nodes as the shape asks. Random edges
//! are then added, first at the nodes that lack some.

use hashbrown::HashSet;

use super::Network;
use super::distribution::{Deck, Rng};
use super::window::Quantity;
use crate::spec::format::{Degree, GraphShape, UNBOUNDED};

const TRIES: u32 = 8;
/// The refused edges in a row after which an old one is split instead.
const MISSES_BEFORE_SPLIT: u64 = 16;
/// How many draws each wanted edge may take. The last of a complete graph take the most.
const DRAWS_PER_EDGE: u64 = 60;
const FREE_DRAWS: u64 = 2000;

/// The two nodes of an edge, numbered from 0.
type NodePair = [u64; 2];

/// What a graph must be like.
#[derive(Clone)]
pub(super) struct GraphKind {
    pub nodes: u64,
    pub shape: GraphShape,
    /// Each bound on a degree, with its least and its most.
    pub degrees: Vec<(Degree, u64, u64)>,
}

impl GraphKind {
    fn with_nodes(&self, nodes: u64) -> Self {
        Self {
            nodes,
            ..self.clone()
        }
    }

    /// Whether every edge can be made to go from a lower node to a higher.
    fn is_one_way(&self) -> bool {
        self.shape.dag || !self.shape.directed
    }

    /// Whether the edges must be kept between two sides. Every forest has two sides, whatever its
    /// edges.
    fn needs_sides(&self) -> bool {
        self.shape.bipartite && !self.shape.forest
    }

    /// Whether a tree with random edges added may fail to be such a graph.
    fn is_restricted(&self) -> bool {
        self.needs_sides() || self.shape.strongly_connected || !self.degrees.is_empty()
    }

    pub(super) fn edge_counts(&self) -> Quantity {
        let mut fewest = self.fewest_by_shape();
        let mut most = self.most_by_shape();
        for &(degree, low, high) in &self.degrees {
            let ends = if degree == Degree::All { 2 } else { 1 };
            fewest = fewest.max(self.nodes.saturating_mul(low).div_ceil(ends));
            most = most.min(self.nodes.saturating_mul(high) / ends);
        }
        Quantity::new(fewest, most)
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
    fn edges_across(&self, side: u64) -> u64 {
        self.edges_of_pairs(side.saturating_mul(self.nodes - side))
    }

    fn edges_of_pairs(&self, pairs: u64) -> u64 {
        pairs.saturating_mul(if self.is_one_way() { 1 } else { 2 })
    }
}

/// How the numbers of the nodes go with the directions of the edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labelling {
    Any,
    /// The spanning tree's edges point either way, rather than away from one root.
    Unrooted,
    /// Each edge goes from a lower node to a higher.
    Ascending,
}

/// `count` edges, unless no such graph was found.
pub(super) fn edges(
    rng: &mut Rng,
    kind: &GraphKind,
    count: u64,
    mut labelling: Labelling,
) -> Option<Vec<NodePair>> {
    let &GraphKind { nodes, shape, .. } = kind;
    if !kind.edge_counts().allows(count) {
        return None;
    }
    if count == 0 {
        return Some(Vec::new());
    }
    let may_turn_edges = !shape.directed || !(kind.is_restricted() || shape.rooted);
    if !may_turn_edges {
        labelling = Labelling::Any;
    }
    let used = used_nodes(rng, kind, count);
    let mut edges = if kind.is_restricted() {
        restricted_edges(rng, &kind.with_nodes(used), count as usize)?
    } else {
        free_edges(rng, &kind.with_nodes(used), count as usize, labelling)
    };

    if labelling == Labelling::Ascending {
        sort_ends(&mut edges);
        return Some(edges);
    }
    if !rng.one_in(4) {
        relabel(rng, &mut edges, used, nodes);
        rng.shuffle(&mut edges);
    }
    if !shape.directed && !rng.one_in(4) {
        for edge in &mut edges {
            if rng.one_in(2) {
                edge.reverse();
            }
        }
    }
    Some(edges)
}

fn free_edges(
    rng: &mut Rng,
    kind: &GraphKind,
    count: usize,
    labelling: Labelling,
) -> Vec<NodePair> {
    let &GraphKind { nodes, shape, .. } = kind;
    let mut edges = Vec::new();
    if shape.connected || shape.forest || rng.one_in(2) {
        let form = TreeForm::random(rng);
        edges.extend((1..nodes).map(|child| [form.parent(rng, child, nodes), child]));
    }
    if labelling == Labelling::Unrooted {
        // Labels are put in order, since that is what keeps a dag free of cycles.
        relabel(rng, &mut edges, nodes, nodes);
        sort_ends(&mut edges);
    }
    if rng.one_in(2) {
        rng.shuffle(&mut edges);
    }
    edges.truncate(count);
    add_edges(rng, &mut edges, kind, count);
    edges
}

/// Makes `root` the node that the edges of a rooted tree point away from.
pub(super) fn move_root(edges: &mut [NodePair], root: u64) {
    // Each node but the root is the end of one edge.
    let all = (0..=edges.len() as u64).fold(0, |all, node| all ^ node);
    let old_root = edges.iter().fold(all, |rest, [_, child]| rest ^ child);
    for node in edges.iter_mut().flatten() {
        if *node == old_root {
            *node = root;
        } else if *node == root {
            *node = old_root;
        }
    }
}

/// `count` edges in the form of this `network`. Any more edges join near nodes, so that it stays
/// long.
pub(super) fn network(
    rng: &mut Rng,
    kind: &GraphKind,
    count: u64,
    network: Network,
) -> Option<Vec<NodePair>> {
    const LONGEST_HOP: u64 = 8;
    const DIAMOND: [NodePair; 4] = [[0, 1], [0, 2], [1, 3], [2, 3]];
    let &GraphKind { nodes, shape, .. } = kind;
    if kind.is_restricted() {
        return edges(rng, kind, count, Labelling::Any);
    }
    if !kind.edge_counts().allows(count) {
        return None;
    }
    let mut edges: Vec<NodePair> = Vec::new();
    if network == Network::Diamonds && !shape.connected && !shape.forest {
        let diamond = |top: u64| DIAMOND.map(|edge| edge.map(|node| top + node));
        let tops = (0..nodes.saturating_sub(3)).step_by(3);
        edges.extend(tops.flat_map(diamond).take(count as usize));
    } else {
        let hops = |length: u64| (length..nodes).map(move |end| [end - length, end]);
        edges.extend((1..=LONGEST_HOP).flat_map(hops).take(count as usize));
    }
    add_edges(rng, &mut edges, kind, count as usize);
    if network == Network::BackwardPath {
        edges.reverse();
    }
    Some(edges)
}

/// Gives the first `used` nodes different random numbers below `nodes`.
fn relabel(rng: &mut Rng, edges: &mut [NodePair], used: u64, nodes: u64) {
    let labels: Vec<u64> = if used == nodes {
        let mut left: Vec<u64> = (0..nodes).collect();
        (0..nodes)
            .rev()
            .map(|last| left.swap_remove(rng.up_to(last) as usize))
            .collect()
    } else {
        let mut deck = Deck::new(nodes);
        (0..used).filter_map(|_| deck.deal(rng)).collect()
    };
    for node in edges.iter_mut().flatten() {
        *node = labels[*node as usize];
    }
}

fn sort_ends(edges: &mut [NodePair]) {
    for edge in edges {
        edge.sort_unstable();
    }
}

/// How many nodes get edges. The edges may crowd into a few nodes, or spread over as many as they
/// can reach.
fn used_nodes(rng: &mut Rng, kind: &GraphKind, edges: u64) -> u64 {
    if kind.shape.connected || kind.degrees.iter().any(|&(_, least, _)| least > 0) {
        return kind.nodes;
    }
    let widest = kind.nodes.min(2 * edges + 1);
    if !rng.one_in(3) {
        return widest;
    }
    let mut simple = kind.clone();
    simple.shape.simple = true;
    let has_room = |&few: &u64| simple.with_nodes(few).edge_counts().most >= edges;
    let tightest = (1..widest).find(has_room).unwrap_or(widest);
    tightest + rng.up_to(widest - tightest)
}

#[derive(Clone, Copy)]
enum TreeForm {
    Path,
    Star,
    Binary,
    Broom,
    Deep,
    Random,
}

impl TreeForm {
    fn random(rng: &mut Rng) -> Self {
        use TreeForm::*;
        *rng.choose(&[Path, Path, Star, Binary, Broom, Deep, Random])
    }

    /// The parent of `child`, which is an earlier node.
    fn parent(self, rng: &mut Rng, child: u64, nodes: u64) -> u64 {
        match self {
            Self::Path => child - 1,
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Broom => (child - 1).min(nodes / 2),
            Self::Deep => child - 1 - rng.up_to((child - 1).min(3)),
            Self::Random => rng.up_to(child - 1),
        }
    }
}

fn add_edges(rng: &mut Rng, edges: &mut Vec<NodePair>, kind: &GraphKind, count: usize) {
    let &GraphKind { nodes, shape, .. } = kind;
    if edges.len() >= count {
        return;
    }
    let is_one_way = kind.is_one_way();
    let mut taken: HashSet<NodePair> = HashSet::new();
    if shape.simple {
        taken.reserve(count);
        taken.extend(edges.iter());
    }
    // In a dense graph most random pairs are taken, so the free ones are listed instead.
    if shape.simple && count as u64 > kind.edge_counts().most / 2 {
        let is_allowed = |&[from, to]: &NodePair| from < to || (from > to && !is_one_way);
        let pairs = (0..nodes).flat_map(|from| (0..nodes).map(move |to| [from, to]));
        let mut free: Vec<NodePair> = pairs
            .filter(|edge| is_allowed(edge) && !taken.contains(edge))
            .collect();
        rng.shuffle(&mut free);
        edges.extend(&free[..count - edges.len()]);
    }
    while edges.len() < count {
        let mut edge = [(); 2].map(|()| rng.up_to(nodes - 1));
        if is_one_way {
            edge.sort_unstable();
        }
        let is_refused_loop = edge[0] == edge[1] && (shape.simple || shape.dag);
        if !is_refused_loop && (!shape.simple || taken.insert(edge)) {
            edges.push(edge);
        }
    }
}

fn restricted_edges(rng: &mut Rng, kind: &GraphKind, count: usize) -> Option<Vec<NodePair>> {
    (0..TRIES).find_map(|tries| {
        let mut graph = PartialGraph {
            kind,
            stride: stride(rng, kind, count as u64),
            edges: Vec::new(),
            taken: HashSet::new(),
            ends: vec![[0; 2]; kind.nodes as usize],
        };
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

/// The distance between two nodes of a bipartite graph's first side.
fn stride(rng: &mut Rng, kind: &GraphKind, edges: u64) -> u64 {
    let stride = *rng.choose(&[2, 2, 3, 10, kind.nodes.max(2)]);
    let has_room = !kind.shape.simple || kind.edges_across(kind.nodes.div_ceil(stride)) >= edges;
    let may_be_uneven = kind.degrees.is_empty() && !kind.shape.strongly_connected;
    if has_room && may_be_uneven { stride } else { 2 }
}

/// A restricted graph, as far as it has been made.
struct PartialGraph<'k> {
    kind: &'k GraphKind,
    stride: u64,
    edges: Vec<NodePair>,
    taken: HashSet<NodePair>,
    /// How many edges start at each node, and how many end there.
    ends: Vec<[u64; 2]>,
}

impl PartialGraph<'_> {
    fn is_on_first_side(&self, node: u64) -> bool {
        node.is_multiple_of(self.stride)
    }

    /// The node's degree with its least and its most, for each bound that this `end` counts for.
    fn degrees(&self, node: u64, end: usize) -> impl Iterator<Item = [u64; 3]> {
        let bounds = self.kind.degrees.iter();
        let bounds = bounds.filter(move |(degree, ..)| degree.counted(&[0, 1]).contains(&end));
        bounds.map(move |&(degree, least, most)| {
            let degree = degree.counted(&self.ends[node as usize]).iter().sum();
            [degree, least, most]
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

    /// Adds `edge` if it is allowed, and says whether it is.
    fn add(&mut self, mut edge: NodePair) -> bool {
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

    fn remove(&mut self, position: usize) -> NodePair {
        let edge = self.edges.swap_remove(position);
        self.taken.remove(&edge);
        self.ends[edge[0] as usize][0] -= 1;
        self.ends[edge[1] as usize][1] -= 1;
        edge
    }

    /// Adds a tree, or with fewer edges a forest whose trees are of about one size.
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

    /// Adds a cycle, and then paths through new nodes that leave the old ones and come back to
    /// them.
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
        // These nodes may be at each end of a new edge. A node is dropped when it is found unfit.
        let mut lacking = [(); 2].map(|()| Vec::from_iter(0..self.kind.nodes));
        let mut with_room = lacking.clone();
        let mut misses = 0;
        for _ in 0..FREE_DRAWS + DRAWS_PER_EDGE * count as u64 {
            if self.edges.len() >= count {
                break;
            }
            let is_stuck = misses >= MISSES_BEFORE_SPLIT;
            let mut draw = |end: usize, prefers_lacking: bool| {
                let lacks = |node| self.lacks(node, end);
                if prefers_lacking && let Some(node) = draw_fit(rng, &mut lacking[end], lacks) {
                    return Some(node);
                }
                draw_fit(rng, &mut with_room[end], |node| self.has_room(node, end))
            };
            let from = draw(0, misses < 3 * MISSES_BEFORE_SPLIT)?;
            let to = draw(1, misses < 2 * MISSES_BEFORE_SPLIT)?;
            let edge = self.moved_across(rng, [from, to]);
            let is_added = self.add(edge) || (is_stuck && self.split(rng, frame, edge));
            misses = if is_added { 0 } else { misses + 1 };
        }
        let lacks_any = |node: u64| self.lacks(node, 0) || self.lacks(node, 1);
        (self.edges.len() == count && !(0..self.kind.nodes).any(lacks_any)).then_some(())
    }

    /// `edge`, with one end moved to the first side. Where that side is small, a random pair of
    /// nodes would seldom lie across.
    fn moved_across(&self, rng: &mut Rng, mut edge: NodePair) -> NodePair {
        if self.stride > 2 && self.kind.needs_sides() {
            let node = &mut edge[rng.up_to(1) as usize];
            *node -= *node % self.stride;
        }
        edge
    }

    /// Replaces an edge after the `frame` by two: `from` to its end, and its start `to`. No degree
    /// changes but those that the refused edge would have raised.
    fn split(&mut self, rng: &mut Rng, frame: usize, [from, to]: NodePair) -> bool {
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

fn draw_fit(rng: &mut Rng, nodes: &mut Vec<u64>, is_fit: impl Fn(u64) -> bool) -> Option<u64> {
    loop {
        let position = rng.position(nodes.len())?;
        if is_fit(nodes[position]) {
            return Some(nodes[position]);
        }
        nodes.swap_remove(position);
    }
}
