//! One type of id for each table of a [`Format`](super::Format), so that none indexes another's.

use index_vec::define_index_type;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            // The limits on a grammar keep every table far smaller.
            DISABLE_MAX_INDEX_CHECK = true;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    };
}

id!(
    /// A node of the format's tree. Nodes are numbered in the order of the text they match.
    NodeId
);
id!(
    /// A rule of the grammar.
    RuleId
);
id!(
    /// One place where a rule is called.
    UseId
);
id!(
    /// A repetition of one item.
    ListId
);
id!(
    /// A running `sum`, `count`, `min` or `max`.
    TotalId
);
id!(
    /// All the values of one rule in one list, which `x[i]` picks from.
    SeriesId
);
id!(
    /// What one `unique`, `order` or `same` remembers.
    MemoryId
);
id!(
    /// The values that one `among` or one graph chooses from, or that one `distinct` counts.
    PoolId
);

/// The root of the tree: the rule `file`, then the end of the input.
pub(crate) const ROOT: NodeId = NodeId::from_raw_unchecked(0);
/// The one use of the rule `file`.
pub const FILE: UseId = UseId::from_raw_unchecked(0);

/// The nodes from `start` up to, and without, `end`.
#[derive(Clone, Debug)]
pub(crate) struct NodeRange {
    pub start: NodeId,
    pub end: NodeId,
}

impl NodeRange {
    pub(crate) fn new(start: NodeId, end: NodeId) -> Self {
        Self { start, end }
    }

    pub(crate) fn contains(&self, node: &NodeId) -> bool {
        (self.start..self.end).contains(node)
    }
}

impl Iterator for NodeRange {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        let node = self.start;
        if node >= self.end {
            return None;
        }
        self.start += 1;
        Some(node)
    }
}
