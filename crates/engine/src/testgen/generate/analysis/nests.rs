//! The parts of an input that hold a recursion, and what bounds their size.

use index_vec::{IndexVec, index_vec};

use super::Goal;
use crate::spec::format::{Format, Kind, Layout, NodeId, TotalId, UNBOUNDED, UseId};

/// A rule or a list around a recursion, whose size is chosen as a whole.
#[derive(Default)]
pub(crate) struct Nest<'f> {
    /// The rules inside that call themselves.
    pub recursive: Vec<UseId>,
    pub count: Option<Counted<'f>>,
}

/// A `count(…)` that gives the size of a nest.
pub(crate) struct Counted<'f> {
    pub total: TotalId,
    pub goals: Vec<Goal<'f>>,
    /// The least that each node adds to it.
    pub least: IndexVec<NodeId, u64>,
}

/// The node of the nest that the recursive rule at `target` is in.
pub(super) fn root_of(format: &Format, target: NodeId) -> NodeId {
    let outwards = || [target].into_iter().chain(format.ancestors(target));
    let is_target = |&node: &NodeId| {
        format
            .as_use(node)
            .is_some_and(|id| format.uses[id].recursive.is_some())
    };
    let has_length = |&node: &NodeId| {
        format
            .as_use(node)
            .is_some_and(|id| format.uses[id].length.is_some())
    };
    let outermost = outwards()
        .filter(|node| is_target(node) || has_length(node))
        .last()
        .unwrap_or(target);
    // In `group*`, the groups side by side are as much one text as those inside each other.
    let lists = format.lists_around(outermost).map(|id| &format.lists[id]);
    let open_lists = lists.take_while(|list| {
        list.layout == Layout::Inline && list.count.is_none() && !has_length(&outermost)
    });
    open_lists.last().map_or(outermost, |list| list.node)
}

pub(super) fn least_counts(format: &Format, total: TotalId) -> IndexVec<NodeId, u64> {
    let mut least = index_vec![UNBOUNDED; format.nodes.len()];
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        for node in format.nodes.indices().rev() {
            let parts = || format.parts(node).map(|part| least[part]);
            let sum = || parts().fold(0, u64::saturating_add);
            let count = match format.nodes[node].kind {
                Kind::Choice(_) => parts().min().unwrap_or(0),
                Kind::Recursion(target) => least[target],
                Kind::List(id) => sum().saturating_mul(format.lists[id].min),
                Kind::Rule(id) => {
                    sum().saturating_add(format.uses[id].feeds.contains(&total).into())
                }
                _ => sum(),
            };
            has_changed |= count != least[node];
            least[node] = count;
        }
    }
    least
}
