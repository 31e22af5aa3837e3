//! How a program decides which alternative to take, and whether another item comes.

use super::super::{Separator, Test};
use crate::spec::format::{Format, Kind, List, NodeId};

/// For each of `alternatives`. Only one that begins like a later one needs a trial.
pub(super) fn of_alternatives(format: &Format, alternatives: &[NodeId]) -> Vec<Test> {
    let mut tests: Vec<Test> = alternatives
        .iter()
        .map(|&node| of_start(format, node))
        .collect();
    for (position, &node) in alternatives.iter().enumerate() {
        let is_alike = |later: &Test| may_both_pass(&tests[position], later);
        if tests[position + 1..].iter().any(is_alike) {
            tests[position].trial.push(node);
        }
    }
    tests
}

pub(super) fn of_lookahead(format: &Format, pattern: NodeId) -> Test {
    Test {
        trial: vec![pattern],
        ..of_start(format, pattern)
    }
}

/// For the step that comes after `done` items.
pub(super) fn of_step(format: &Format, list: &List, done: u64) -> Test {
    let step = list.step(done);
    let start = *list.step_start(done);
    let after = match list.close {
        Some(close) if done > 0 => &format.nodes[close].start.bytes,
        _ => &format.nodes[list.node].follow,
    };
    let trial = if list.is_guarded {
        &step[..1]
    } else if start.bytes.meets(after) {
        step
    } else {
        &[]
    };
    let mut prefix = Separator::default();
    let _ = extend(&mut prefix, format, step);
    Test {
        start,
        prefix,
        trial: trial.to_vec(),
    }
}

fn of_start(format: &Format, node: NodeId) -> Test {
    let mut prefix = Separator::default();
    let _ = extend(&mut prefix, format, &[node]);
    Test {
        start: format.nodes[node].start,
        prefix,
        trial: Vec::new(),
    }
}

/// Adds the literals that `nodes` begin with. `None` once something else has come.
fn extend(prefix: &mut Separator, format: &Format, nodes: &[NodeId]) -> Option<()> {
    nodes
        .iter()
        .try_for_each(|&node| match &format.nodes[node].kind {
            Kind::Literal(bytes) => bytes.iter().try_for_each(|&byte| prefix.push(byte)),
            Kind::Sequence(parts) => extend(prefix, format, parts),
            Kind::Rule(_) | Kind::Text(_) => extend(prefix, format, &[node + 1]),
            _ => None,
        })
}

fn may_both_pass(one: &Test, other: &Test) -> bool {
    let in_both = one.prefix.mask & other.prefix.mask;
    let may_be_empty = one.start.may_be_empty || other.start.may_be_empty;
    (one.prefix.word ^ other.prefix.word) & in_both == 0
        && (may_be_empty || one.start.bytes.meets(&other.start.bytes))
}
