//! Making up a graph with a given number of nodes and edges.

mod kind;
mod restricted;

use hashbrown::HashSet;

pub(super) use kind::{DegreeBound, GraphKind};

use super::plan::Network;
use super::rng::{Deck, Rng};

/// Its two nodes, numbered from 0.
type Edge = [u64; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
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
    labels: Labels,
) -> Option<Vec<Edge>> {
    let &GraphKind { nodes, shape, .. } = kind;
    if !kind.edge_counts().contains(&count) {
        return None;
    }
    if count == 0 {
        return Some(Vec::new());
    }
    let may_turn_edges = !shape.directed || !(kind.is_restricted() || shape.rooted);
    let labels = if may_turn_edges { labels } else { Labels::Any };
    let used = used_nodes(rng, kind, count);
    let mut edges = if kind.is_restricted() {
        restricted::edges(rng, &kind.with_nodes(used), count as usize)?
    } else {
        free_edges(rng, &kind.with_nodes(used), count as usize, labels)
    };

    if labels == Labels::Ascending {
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

fn free_edges(rng: &mut Rng, kind: &GraphKind, count: usize, labels: Labels) -> Vec<Edge> {
    let &GraphKind { nodes, shape, .. } = kind;
    let mut edges = Vec::new();
    if shape.connected || shape.forest || rng.one_in(2) {
        let form = TreeForm::random(rng);
        edges.extend((1..nodes).map(|child| [form.parent(rng, child, nodes), child]));
    }
    if labels == Labels::Unrooted {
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
pub(super) fn move_root(edges: &mut [Edge], root: u64) {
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

/// The same as [`edges`], in the form of this `network`. Any more edges join near nodes, so that it stays long.
pub(super) fn network(
    rng: &mut Rng,
    kind: &GraphKind,
    count: u64,
    network: Network,
) -> Option<Vec<Edge>> {
    const LONGEST_HOP: u64 = 8;
    let &GraphKind { nodes, shape, .. } = kind;
    if kind.is_restricted() {
        return edges(rng, kind, count, Labels::Any);
    }
    if !kind.edge_counts().contains(&count) {
        return None;
    }
    let mut edges: Vec<Edge> = Vec::new();
    if network == Network::Diamonds && !shape.connected && !shape.forest {
        let diamond = |top: u64| {
            [
                [top, top + 1],
                [top, top + 2],
                [top + 1, top + 3],
                [top + 2, top + 3],
            ]
        };
        edges.extend(
            (0..nodes.saturating_sub(3))
                .step_by(3)
                .flat_map(diamond)
                .take(count as usize),
        );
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
fn relabel(rng: &mut Rng, edges: &mut [Edge], used: u64, nodes: u64) {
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

fn sort_ends(edges: &mut [Edge]) {
    for edge in edges {
        edge.sort_unstable();
    }
}

/// The edges may crowd into a few nodes, or spread over as many as they can reach.
fn used_nodes(rng: &mut Rng, kind: &GraphKind, edges: u64) -> u64 {
    if kind.shape.connected || kind.degrees.iter().any(|bound| bound.least > 0) {
        return kind.nodes;
    }
    let widest = kind.nodes.min(2 * edges + 1);
    if !rng.one_in(3) {
        return widest;
    }
    let mut simple = kind.clone();
    simple.shape.simple = true;
    let has_room = |&few: &u64| *simple.with_nodes(few).edge_counts().end() >= edges;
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

    /// An earlier node.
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

fn add_edges(rng: &mut Rng, edges: &mut Vec<Edge>, kind: &GraphKind, count: usize) {
    let &GraphKind { nodes, shape, .. } = kind;
    if edges.len() >= count {
        return;
    }
    let is_one_way = kind.is_one_way();
    let mut taken: HashSet<Edge> = HashSet::new();
    if shape.simple {
        taken.reserve(count);
        taken.extend(edges.iter());
    }
    // In a dense graph most random pairs are taken, so the free ones are listed instead.
    if shape.simple && count as u64 > kind.edge_counts().end() / 2 {
        let is_allowed = |&[from, to]: &Edge| from < to || (from > to && !is_one_way);
        let pairs = (0..nodes).flat_map(|from| (0..nodes).map(move |to| [from, to]));
        let mut free: Vec<Edge> = pairs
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
