//! How each list lies on lines: within one, one line for each step, or neither.

use super::{Format, Kind, Layout, List, NodeId};

pub(super) fn compute(format: &mut Format) {
    for id in format.lists.indices() {
        format.lists[id].layout = layout_of(format, &format.lists[id]);
    }
}

fn layout_of(format: &Format, list: &List) -> Layout {
    if !any_line_end(format, list.later_step()) {
        Layout::Inline
    } else if list.steps.iter().all(|step| are_one_line(format, step)) {
        Layout::Lines
    } else {
        Layout::Blocks
    }
}

fn any_line_end(format: &Format, nodes: &[NodeId]) -> bool {
    nodes.iter().any(|&node| format.has_line_end(node))
}

/// Whether `nodes`, in turn, always end in a line end and have no other.
fn are_one_line(format: &Format, nodes: &[NodeId]) -> bool {
    match nodes {
        [] => false,
        [others @ .., last] => is_one_line(format, *last) && !any_line_end(format, others),
    }
}

fn is_one_line(format: &Format, node: NodeId) -> bool {
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => matches!(&bytes[..], [line @ .., b'\n'] if !line.contains(&b'\n')),
        Kind::Sequence(parts) => are_one_line(format, parts),
        Kind::Rule(_) | Kind::Choice(_) => format.parts(node).all(|part| is_one_line(format, part)),
        _ => false,
    }
}
