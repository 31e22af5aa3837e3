//! Making up a graph with a given number of nodes and edges.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::plan::Network;
use super::rng::{Deck, Rng};
use crate::spec::format::{GraphShape, UNBOUNDED};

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

/// How many edges such a graph can have.
pub(super) fn edge_counts(nodes: u64, shape: GraphShape) -> RangeInclusive<u64> {
    let fewest = if shape.connected {
        nodes.saturating_sub(1)
    } else {
        0
    };
    let ordered_pairs = nodes.saturating_mul(nodes.saturating_sub(1));
    let most = match nodes {
        0 => 0,
        _ if shape.forest => nodes - 1,
        _ if shape.simple && shape.directed && !shape.dag => ordered_pairs,
        _ if shape.simple => ordered_pairs / 2,
        1 if shape.dag => 0,
        _ => UNBOUNDED,
    };
    fewest..=most
}

/// `count` edges, unless no such graph has that many.
pub(super) fn edges(
    rng: &mut Rng,
    nodes: u64,
    count: u64,
    shape: GraphShape,
    labels: Labels,
) -> Option<Vec<Edge>> {
    if !edge_counts(nodes, shape).contains(&count) {
        return None;
    }
    if count == 0 {
        return Some(Vec::new());
    }
    let used = used_nodes(rng, nodes, count, shape);
    let mut edges = Vec::new();
    if shape.connected || shape.forest || rng.one_in(2) {
        edges = tree(rng, used);
    }
    if labels == Labels::Unrooted {
        // Labels are put in order, since that is what keeps a dag free of cycles.
        relabel(rng, &mut edges, used, used);
        sort_ends(&mut edges);
    }
    if rng.one_in(2) {
        rng.shuffle(&mut edges);
    }
    edges.truncate(count as usize);
    add_edges(rng, &mut edges, used, count as usize, shape);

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

/// The same, in the form of this `network`. Any more edges join near nodes, so that it stays long.
pub(super) fn network(
    rng: &mut Rng,
    nodes: u64,
    count: u64,
    shape: GraphShape,
    network: Network,
) -> Option<Vec<Edge>> {
    const LONGEST_HOP: u64 = 8;
    if !edge_counts(nodes, shape).contains(&count) {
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
    add_edges(rng, &mut edges, nodes, count as usize, shape);
    if network == Network::BackwardPath {
        edges.reverse();
    }
    Some(edges)
}

/// Gives the first `used` nodes different random numbers below `nodes`.
fn relabel(rng: &mut Rng, edges: &mut [Edge], used: u64, nodes: u64) {
    let mut deck = Deck::new(nodes);
    let labels: Vec<u64> = (0..used).filter_map(|_| deck.deal(rng)).collect();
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
fn used_nodes(rng: &mut Rng, nodes: u64, edges: u64, shape: GraphShape) -> u64 {
    if shape.connected {
        return nodes;
    }
    let widest = nodes.min(2 * edges + 1);
    if !rng.one_in(3) {
        return widest;
    }
    let simple = GraphShape {
        simple: true,
        ..shape
    };
    let has_room = |&few: &u64| *edge_counts(few, simple).end() >= edges;
    let tightest = (1..widest).find(has_room).unwrap_or(widest);
    tightest + rng.up_to(widest - tightest)
}

/// A path, a star, a binary tree, a broom, a deep tree or a random one, from parent to child.
fn tree(rng: &mut Rng, nodes: u64) -> Vec<Edge> {
    let kind = rng.up_to(6);
    let mut parent = |child: u64| match kind {
        0 | 1 => child - 1,
        2 => 0,
        3 => (child - 1) / 2,
        4 => (child - 1).min(nodes / 2),
        5 => child - 1 - rng.up_to((child - 1).min(3)),
        _ => rng.up_to(child - 1),
    };
    (1..nodes).map(|child| [parent(child), child]).collect()
}

fn add_edges(rng: &mut Rng, edges: &mut Vec<Edge>, nodes: u64, count: usize, shape: GraphShape) {
    if edges.len() >= count {
        return;
    }
    let is_one_way = shape.dag || !shape.directed;
    let mut taken: HashSet<Edge> = HashSet::new();
    if shape.simple {
        taken.extend(edges.iter());
    }
    // In a dense graph most random pairs are taken, so the free ones are listed instead.
    if shape.simple && count as u64 > edge_counts(nodes, shape).end() / 2 {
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
