//! Making up a graph with a given number of nodes and edges.

use std::collections::HashSet;

use super::rng::{Deck, Rng};
use crate::spec::format::{GraphShape, UNBOUNDED};

/// The fewest and the most edges that such a graph can have.
pub(super) fn edge_counts(nodes: u64, shape: GraphShape) -> (u64, u64) {
    let most = match nodes {
        0 => 0,
        _ if shape.forest => nodes - 1,
        _ if shape.simple => {
            nodes.saturating_mul(nodes - 1) / if shape.directed && !shape.dag { 1 } else { 2 }
        }
        1 if shape.dag => 0,
        _ => UNBOUNDED,
    };
    (
        if shape.connected {
            nodes.saturating_sub(1)
        } else {
            0
        },
        most,
    )
}

/// `count` edges between nodes numbered from 0. If `is_tidy`, each goes from a lower node to a higher.
pub(super) fn edges(
    rng: &mut Rng,
    nodes: u64,
    count: u64,
    shape: GraphShape,
    is_tidy: bool,
) -> Option<Vec<[u64; 2]>> {
    let (fewest, most) = edge_counts(nodes, shape);
    if count < fewest || count > most {
        return None;
    }
    if count == 0 {
        return Some(Vec::new());
    }
    // The edges may crowd into a few nodes, or spread over as many as they can reach.
    let widest = nodes.min(2 * count + 1);
    let tightest = (1..widest)
        .find(|&few| {
            edge_counts(
                few,
                GraphShape {
                    simple: true,
                    ..shape
                },
            )
            .1 >= count
        })
        .unwrap_or(widest);
    let used = if shape.connected {
        nodes
    } else if rng.one_in(3) {
        tightest + rng.up_to(widest - tightest)
    } else {
        widest
    };

    let mut edges = if shape.connected || shape.forest || rng.one_in(2) {
        tree(rng, used)
    } else {
        Vec::new()
    };
    if rng.one_in(2) {
        rng.shuffle(&mut edges);
    }
    edges.truncate(count as usize);
    add_edges(rng, &mut edges, used, count as usize, shape);
    if is_tidy {
        edges.iter_mut().for_each(|edge| edge.sort_unstable());
        return Some(edges);
    }
    if !rng.one_in(4) {
        let mut deck = Deck::new(nodes);
        let labels: Vec<u64> = (0..used).filter_map(|_| deck.deal(rng)).collect();
        edges
            .iter_mut()
            .flatten()
            .for_each(|node| *node = labels[*node as usize]);
        rng.shuffle(&mut edges);
    }
    if !shape.directed && !rng.one_in(4) {
        edges
            .iter_mut()
            .filter(|_| rng.one_in(2))
            .for_each(|edge| edge.reverse());
    }
    Some(edges)
}

/// A path, a star, a binary tree, a broom, a deep tree or a random one; each edge from parent to child.
fn tree(rng: &mut Rng, nodes: u64) -> Vec<[u64; 2]> {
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

fn add_edges(
    rng: &mut Rng,
    edges: &mut Vec<[u64; 2]>,
    nodes: u64,
    count: usize,
    shape: GraphShape,
) {
    let is_one_way = shape.dag || !shape.directed;
    let mut taken: HashSet<[u64; 2]> = if shape.simple && edges.len() < count {
        edges.iter().copied().collect()
    } else {
        HashSet::new()
    };
    // In a dense graph most random pairs are taken, so the free ones are listed instead.
    if shape.simple && edges.len() < count && count as u64 > edge_counts(nodes, shape).1 / 2 {
        let pairs = (0..nodes).flat_map(|from| (0..nodes).map(move |to| [from, to]));
        let mut free: Vec<[u64; 2]> = pairs
            .filter(|&[from, to]| {
                (from < to || (from > to && !is_one_way)) && !taken.contains(&[from, to])
            })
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
