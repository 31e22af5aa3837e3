//! Checking edges in batches on the fast path, so that their cache misses overlap.

use super::Edge;
use crate::input::constraints::{Constraints, Span};
use crate::spec::format::ListId;

const BATCH_EDGES: usize = 128;

impl Constraints<'_> {
    /// Until `end_batch`, the edges of the list are checked in batches, if it has a graph.
    pub(crate) fn begin_batch(&mut self, id: ListId) {
        if self.format.lists[id].graph.is_some() {
            self.graphs[id].batch = Some(Vec::with_capacity(BATCH_EDGES));
        }
    }

    /// Takes a whole item that is nothing but an edge into the batch. False if an end is no node.
    #[inline]
    pub(crate) fn add_plain_edge(&mut self, id: ListId, from: i64, to: i64, span: Span) -> bool {
        let Some(nodes) = self.graphs[id].nodes else {
            return false;
        };
        let is_node = |end: i64| end >= nodes.first && end.abs_diff(nodes.first) < nodes.count;
        if !is_node(from) || !is_node(to) {
            return false;
        }
        self.skip_items(id, 1);
        let edge = Edge {
            from: from.abs_diff(nodes.first),
            to: to.abs_diff(nodes.first),
            item: self.items(id),
            span,
        };
        self.add_to_batch(id, edge);
        true
    }

    #[inline]
    pub(super) fn add_to_batch(&mut self, id: ListId, edge: Edge) {
        let Some(batch) = &mut self.graphs[id].batch else {
            return;
        };
        batch.push(edge);
        if batch.len() == BATCH_EDGES {
            self.end_batch(id);
            self.begin_batch(id);
        }
    }

    /// Checks the edges that are waiting.
    pub(crate) fn end_batch(&mut self, id: ListId) {
        let Some(graph) = &self.format.lists[id].graph else {
            return;
        };
        let Some(batch) = self.graphs[id].batch.take() else {
            return;
        };
        let nodes = batch.iter().flat_map(|edge| [edge.from, edge.to]);
        self.graphs[id].components.prefetch(nodes);
        for edge in &batch {
            self.check_edge(id, graph, edge);
        }
    }
}
