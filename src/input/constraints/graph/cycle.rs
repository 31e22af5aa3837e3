//! Finding the arc that first closes a cycle in a directed graph.

use std::collections::HashMap;

struct Arc {
    from: usize,
    to: usize,
}

/// The position of the first arc, given as `(from, to)`, that closes a directed cycle.
pub(super) fn first_cycle(arcs: impl Iterator<Item = (u64, u64)>) -> Option<usize> {
    // Only the nodes that arcs touch get an index, since there may be very many others.
    let mut indices: HashMap<u64, usize> = HashMap::new();
    let mut index_of = |node: u64| {
        let next = indices.len();
        *indices.entry(node).or_insert(next)
    };
    let indexed = |(from, to)| Arc {
        from: index_of(from),
        to: index_of(to),
    };
    let arcs: Vec<Arc> = arcs.map(indexed).collect();
    let nodes = indices.len();
    if is_acyclic(&arcs, nodes) {
        return None;
    }
    // A binary search for the shortest prefix that has a cycle.
    let positions: Vec<usize> = (0..arcs.len()).collect();
    Some(positions.partition_point(|&last| is_acyclic(&arcs[..=last], nodes)))
}

/// Kahn's method: nodes with no arc in are removed until none is left.
fn is_acyclic(arcs: &[Arc], nodes: usize) -> bool {
    let mut in_degrees = vec![0usize; nodes];
    let mut targets = vec![Vec::new(); nodes];
    for arc in arcs {
        in_degrees[arc.to] += 1;
        targets[arc.from].push(arc.to);
    }
    let mut sources: Vec<usize> = (0..nodes).filter(|&node| in_degrees[node] == 0).collect();
    while let Some(node) = sources.pop() {
        for &target in &targets[node] {
            in_degrees[target] -= 1;
            if in_degrees[target] == 0 {
                sources.push(target);
            }
        }
    }
    in_degrees.iter().all(|&degree| degree == 0)
}
