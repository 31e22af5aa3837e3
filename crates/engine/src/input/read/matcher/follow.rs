//! Whether the input fits what the format has after a list, which tells if the list may end.
//!
//! This climbs from the list towards the root, and matches what is left of each node on the way.

use super::{Fit, Matcher};
use crate::spec::format::{Kind, List, NodeId};

impl Matcher<'_, '_> {
    /// Whether the input at `at` fits what comes after a list that ends with `done` items.
    pub(super) fn fits_after_list(&mut self, list: &List, done: u64, at: u64) -> bool {
        let close = if done > 0 { list.close } else { None };
        self.fits_then(close.as_slice(), at, |this, at| {
            this.fits_after(list.node, at)
        })
    }

    /// Whether the input at `at` fits what the format has after `node`.
    fn fits_after(&mut self, node: NodeId, at: u64) -> bool {
        let format = self.format;
        let Some(parent) = format.nodes[node].parent else {
            return true;
        };
        // What follows a recursive rule depends on which call this is.
        if format
            .as_use(node)
            .is_some_and(|id| format.uses[id].recursive.is_some())
        {
            let next = self.token_start(at);
            let follow = &format.nodes[node].follow;
            return follow.contains(self.input.at(at))
                || follow.contains(self.input.at(next))
                || (self.forgives_slips() && self.input.is_gap(at));
        }
        match &format.nodes[parent].kind {
            Kind::Sequence(nodes) => {
                let rest = nodes_after(node, nodes).unwrap_or(nodes);
                self.fits_then(rest, at, |this, at| this.fits_after(parent, at))
            }
            &Kind::List(id) => {
                let list = &format.lists[id];
                let Some(rest) = list.steps.iter().find_map(|step| nodes_after(node, step)) else {
                    return self.fits_after(parent, at);
                };
                self.fits_then(rest, at, |this, at| this.fits_after_step(list, at))
            }
            _ => self.fits_after(parent, at),
        }
    }

    /// After an item, the list may end or have another.
    fn fits_after_step(&mut self, list: &List, at: u64) -> bool {
        if self.fits_after_list(list, 1, at) {
            return true;
        }
        list.max > 1 && self.fits_then(list.step(1), at, |this, at| this.fits_after_step(list, at))
    }

    /// Whether `nodes` match at `at`, and `rest` holds where they end.
    fn fits_then(
        &mut self,
        nodes: &[NodeId],
        at: u64,
        rest: impl FnOnce(&mut Self, u64) -> bool,
    ) -> bool {
        match self.fit_all(nodes, at) {
            Fit::To(end) => rest(self, end),
            Fit::SoFar => true,
            Fit::No => false,
        }
    }
}

/// The part of `nodes` after `node`, if that is one of them.
fn nodes_after(node: NodeId, nodes: &[NodeId]) -> Option<&[NodeId]> {
    let position = nodes.iter().position(|&other| other == node)?;
    Some(&nodes[position + 1..])
}
