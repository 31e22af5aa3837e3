//! Following the direction of a graph's edges: cycles, and which nodes lead to which.

use hashbrown::HashMap;

/// From one node to another.
pub(super) type Arc = [usize; 2];

/// For each node, where its arcs lead.
struct Targets {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Targets {
    fn new(arcs: impl Iterator<Item = Arc> + Clone, nodes: usize) -> Self {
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
pub(super) fn first_cycle(mut arcs: Vec<Arc>, mut nodes: usize) -> Option<usize> {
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

/// Kahn's method: nodes with no arc in are removed until none is left.
fn is_acyclic(arcs: &[Arc], nodes: usize) -> bool {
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
pub(super) fn missing_path(arcs: &[Arc], nodes: usize) -> Option<Arc> {
    if let Some(node) = unreached(&Targets::new(arcs.iter().copied(), nodes), nodes) {
        return Some([0, node]);
    }
    let backwards = arcs.iter().map(|&[from, to]| [to, from]);
    Some([unreached(&Targets::new(backwards, nodes), nodes)?, 0])
}

/// From node 0.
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
