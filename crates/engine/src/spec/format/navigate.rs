//! Finding the way around a format's tree: what lies inside a node, and what lies around it.
//!
//! A node is numbered before those inside it, so a subtree is a range of ids.

use std::iter::successors;

use super::{ByteSet, END, Format, Kind, ListId, NodeId, NodeRange, RuleId, Use, UseId, Variable};

impl Format {
    /// `node` and everything inside it.
    pub(crate) fn subtree(&self, node: NodeId) -> NodeRange {
        NodeRange::new(node, self.nodes[node].end)
    }

    /// Whether `inner` is `outer`, or lies inside it.
    pub fn is_within(&self, inner: NodeId, outer: NodeId) -> bool {
        self.subtree(outer).contains(&inner)
    }

    /// What encloses `node`, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// The nodes that a match of `node` is made of. A lookahead has none: it consumes nothing.
    pub fn parts(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let end = if self.is_lookahead(node) {
            node
        } else {
            self.nodes[node].end
        };
        let if_inside = move |part: NodeId| (part < end).then_some(part);
        let first = if_inside(node + 1);
        successors(first, move |&part| if_inside(self.nodes[part].end))
    }

    pub(crate) fn as_use(&self, node: NodeId) -> Option<UseId> {
        match self.nodes[node].kind {
            Kind::Rule(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn as_list(&self, node: NodeId) -> Option<ListId> {
        match self.nodes[node].kind {
            Kind::List(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn is_lookahead(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].kind, Kind::Lookahead { .. })
    }

    /// The places where `rule` is called.
    pub(crate) fn uses_of(&self, rule: RuleId) -> impl Iterator<Item = UseId> {
        let all = self.uses.indices();
        all.filter(move |&id| self.uses[id].rule == Some(rule))
    }

    pub(crate) fn uses_within(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.subtree(node).filter_map(|node| self.as_use(node))
    }

    pub(crate) fn uses_around(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.ancestors(node).filter_map(|node| self.as_use(node))
    }

    /// The rules that are this number node and nothing else, innermost first: `x`, then `a`, with
    /// `a = { x }` and `x = { int }`.
    pub(crate) fn number_rules(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.ancestors(node).map_while(|node| self.as_use(node))
    }

    pub(super) fn lists_within(&self, node: NodeId) -> impl Iterator<Item = ListId> {
        self.subtree(node).filter_map(|node| self.as_list(node))
    }

    pub(crate) fn lists_around(&self, node: NodeId) -> impl Iterator<Item = ListId> {
        self.ancestors(node).filter_map(|node| self.as_list(node))
    }

    /// The nearest list around `place` that can have a second item.
    pub(crate) fn nearest_list(&self, place: UseId) -> Option<ListId> {
        self.lists_around(self.uses[place].node)
            .find(|&list| self.lists[list].max > 1)
    }

    /// The nearest list around `node` whose item is `rule`.
    pub(super) fn nearest_list_of(&self, rule: RuleId, node: NodeId) -> Option<ListId> {
        self.lists_around(node)
            .find(|&list| self.uses[self.lists[list].item].rule == Some(rule))
    }

    pub(crate) fn item_node(&self, list: ListId) -> NodeId {
        self.uses[self.lists[list].item].node
    }

    /// The list that `id` is the item of.
    pub(crate) fn list_of(&self, id: UseId) -> Option<ListId> {
        let parent = self.nodes[self.uses[id].node].parent?;
        let list = self.as_list(parent)?;
        (self.lists[list].item == id).then_some(list)
    }

    /// Whether `variable` can change while `node` is read.
    pub(crate) fn changes_within(&self, variable: Variable, node: NodeId) -> bool {
        let is_changed_by = |rule: &Use| match variable {
            Variable::Latest(name) | Variable::Previous(name) => rule.rule == Some(name),
            Variable::Total(total) => rule.adds_to(total) || rule.resets.contains(&total),
            Variable::Series(series) => rule.series.contains(&series),
            Variable::Index(list) => rule.node == self.item_node(list),
        };
        self.uses_within(node)
            .any(|id| is_changed_by(&self.uses[id]))
    }

    /// The fewest characters that `nodes` match in turn.
    pub(crate) fn shortest_of(&self, nodes: &[NodeId]) -> u64 {
        let each = nodes.iter().map(|&node| self.nodes[node].shortest);
        each.fold(0, u64::saturating_add)
    }

    /// Whether the grammar spells out a line end inside `node`.
    pub(crate) fn has_line_end(&self, node: NodeId) -> bool {
        match &self.nodes[node].kind {
            Kind::Literal(bytes) => bytes.contains(&b'\n'),
            Kind::Recursion(_) => self.reach(node).any(|inner| {
                matches!(self.nodes[inner].kind, Kind::Literal(_)) && self.has_line_end(inner)
            }),
            _ => self.parts(node).any(|part| self.has_line_end(part)),
        }
    }

    /// Whether anything but the end of the input can follow byte `position` of the literal `node`.
    pub(crate) fn has_more_after(&self, node: NodeId, position: usize) -> bool {
        let node = &self.nodes[node];
        if let Kind::Literal(bytes) = &node.kind
            && position + 1 < bytes.len()
        {
            return true;
        }
        node.follow != ByteSet::from_iter([END])
    }
}
